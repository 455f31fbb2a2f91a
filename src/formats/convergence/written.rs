//! A record written as labelled Markdown. Only what is written there is judged.

use std::collections::BTreeSet;

use super::entry::{LabelledValue, answers_none, entries, is_not_applicable};
use super::{Field, FieldState, Ground, Item, Layer, Record, Unresolved, WrittenLink};
use crate::text::markdown::{Block, Section, Table, Text, fold, is_placeholder};
use crate::text::prose::quote;
use crate::text::source::{Source, Span};
use crate::text::vocabulary::{Vocabulary, strip_word};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Slot {
    Field(Field),
    Speculative,
    Open,
    Carrier,
}

fn slot(label: &str) -> Option<Slot> {
    Some(match label {
        "outcome" | "confirmed outcome" | "converged outcome" => Slot::Field(Field::Outcome),
        "requirements" | "current requirements" | "desired future requirements" | "in scope" => {
            Slot::Field(Field::Requirements)
        }
        "non goals" | "nongoals" | "non goals and speculative requirements" | "out of scope" => {
            Slot::Field(Field::NonGoals)
        }
        "cost" => Slot::Field(Field::Cost),
        "speculative" | "speculative requirements" | "deferred" => Slot::Speculative,
        "open questions" | "left open by the owner" | "open fields" | "open requirement fields" => {
            Slot::Open
        }
        "prd path"
        | "prd or convergence carrier"
        | "convergence carrier"
        | "requirement carrier" => Slot::Carrier,
        _ => return None,
    })
}

pub(super) fn labels(blocks: &[Block]) -> Vec<LabelledValue<'_>> {
    entries(blocks, |label| slot(label).is_some())
}

pub(super) fn outcome(blocks: &[Block]) -> Option<LabelledValue<'_>> {
    entries(blocks, |label| slot(label) == Some(Slot::Field(Field::Outcome))).into_iter().next()
}

/// The paragraph or item that opens a section, when it says `N/A`.
pub(super) fn waiver<'a>(section: Section<'a>) -> Option<&'a Text> {
    section.blocks.first().map(|block| &block.text).filter(|text| is_not_applicable(text))
}

impl Record {
    pub(super) fn written(source: &Source, section: Section, entries: &[LabelledValue]) -> Self {
        let mut record = Self::at(section.heading.text.span());
        entries.iter().for_each(|entry| record.take(entry));
        section.tables().for_each(|table| record.take_layers(table));
        if let Some(text) = waiver(section) {
            let state = record.elsewhere(text, text);
            record.waive(state, text.span());
        }
        record.require_carrier(source);
        record
    }

    /// A field that is handed to a PRD which no path names cannot be checked.
    fn require_carrier(&mut self, source: &Source) {
        let handed = self.fields.values().find(|(state, _)| *state == FieldState::InPrd);
        let Some(&(_, span)) = handed.filter(|_| self.carriers.is_empty()) else { return };
        let message = "this is said to be in a PRD, but no path names one";
        let is_placeholder = source.slice(span).ends_with([']', '>']);
        let report = if is_placeholder { Self::fault } else { Self::nit };
        report(self, span, "carrier", message, "give the PRD's path");
    }

    /// Settles the two labels that a design's record must have, where they are not written.
    fn waive(&mut self, state: FieldState, span: Span) {
        for field in [Field::Outcome, Field::NonGoals] {
            self.fields.entry(field).or_insert((state, span));
        }
    }

    /// Reads a value that starts with `N/A`.
    fn elsewhere(&mut self, text: &Text, value: &str) -> FieldState {
        let folded = fold(value);
        let held = ["n a covered by", "n a stored in", "n a prd", "n a see prd"];
        if !held.iter().any(|start| folded.starts_with(start)) {
            return FieldState::NotApplicable;
        }
        self.carriers.extend(WrittenLink::all(text, value).into_iter().take(1));
        FieldState::InPrd
    }

    pub(super) fn take(&mut self, entry: &LabelledValue) {
        let Some(slot) = slot(&entry.label) else { return };
        let fill_in = "fill it in, or write `None`";
        let (name, help) = match slot {
            Slot::Field(Field::Outcome) => ("outcome", "state the one observable result"),
            Slot::Field(Field::NonGoals) => {
                ("non-goals", "list the user's exclusions, or write `None` once they confirm none")
            }
            Slot::Field(field) => (field.word(), fill_in),
            _ => (entry.label.as_str(), fill_in),
        };
        let first = entry.parts().next();
        let span = first.map_or(entry.label_span, |(text, value)| text.span_of(value));
        if let Slot::Field(field) = slot {
            self.fields.insert(field, (FieldState::Stated, span));
        }
        let Some((text, value)) = first else {
            if matches!(slot, Slot::Field(Field::Outcome | Field::NonGoals)) {
                self.fault(span, name, &format!("the {name} label is empty"), help);
            }
            return;
        };
        // An open question may well read `TBD`.
        let unfilled = is_placeholder(value) && (slot != Slot::Open || value.starts_with('['));
        match slot {
            _ if unfilled => {
                let message = format!("the {name} label holds the placeholder {}", quote(value));
                self.fault(span, name, &message, help);
            }
            _ if is_not_applicable(value) => match (self.elsewhere(text, value), slot) {
                (state, Slot::Field(field)) => drop(self.fields.insert(field, (state, span))),
                (state, Slot::Carrier) if is_exempt(value) => self.waive(state, span),
                _ => {}
            },
            Slot::Field(Field::Outcome) => self.outcome = Some(crate::text::prose::one_line(value)),
            _ if answers_none(value) => {}
            Slot::Field(Field::NonGoals) => self.exclude(entry, Ground::NonGoal),
            Slot::Speculative => self.exclude(entry, Ground::Speculative),
            Slot::Open => self.open.extend(entry.items().into_iter().flat_map(open)),
            Slot::Carrier => self.carriers.extend(carrier(text, value)),
            Slot::Field(Field::Requirements | Field::Cost) => {}
        }
    }

    fn exclude(&mut self, entry: &LabelledValue, ground: Ground) {
        self.excluded.extend(entry.items().into_iter().map(|item| (item, ground)));
    }

    /// A `State` column is about layers only when some row names one.
    fn take_layers(&mut self, table: &Table) {
        let (item, state) = (table.column(&["requirement"]), table.column(&["state", "layer"]));
        let cells = table.rows.iter().filter_map(|row| row.cell(item).zip(row.cell(state)));
        let is_layered = table.column(&["layer"]).is_some()
            || cells.clone().any(|(_, state)| Layer::leading(state.value()).is_some());
        for (item, state) in cells.filter(|_| is_layered) {
            self.fields.entry(Field::Requirements).or_insert((FieldState::Stated, item.span));
            match Layer::leading(state.value()) {
                Some(Layer::Speculative) => {
                    self.excluded.push((Item::new(item.value(), item.span), Ground::Speculative));
                }
                Some(_) => {}
                None => {
                    let what = format!("the layer of {}", quote(item.value()));
                    self.unknown_word::<Layer>(state.span, &what, &quote(state.value()));
                }
            }
        }
    }
}

/// Whether the reason after `N/A` is one that the templates give for a design with no PRD.
fn is_exempt(value: &str) -> bool {
    let reasons = ["reverse engineer", "not part of this update", "リバースエンジニアリング"];
    let value = fold(value);
    reasons.iter().any(|reason| value.contains(reason))
}

/// One for each field that the item opens by naming, as in `outcome and cost, until Monday`.
fn open(item: Item) -> Vec<Unresolved> {
    let start =
        fold(&item.text[..item.text.floor_char_boundary(60)]).replace("non goals", "nongoals");
    let words = start.split(' ').filter(|word| *word != "and");
    let fields: BTreeSet<_> = words.map_while(Field::parse_any_case).collect();
    if fields.is_empty() {
        return vec![Unresolved { field: None, item }];
    }
    fields.into_iter().map(|field| Unresolved { field: Some(field), item: item.clone() }).collect()
}

/// A carrier is free text, which may name a path only to say that it is not there. So a path counts
/// only when it opens the value, and nothing denies it.
fn carrier(text: &Text, value: &str) -> Option<WrittenLink> {
    let start = strip_word(value, "prd").unwrap_or(value).trim_start_matches([' ', ':']);
    let denied =
        value.split(' ').any(|word| ["no", "not", "absent"].contains(&fold(word).as_str()));
    let first = WrittenLink::all(text, value).into_iter().next()?;
    let opening = [value, start].map(|part| text.span_of(part).start);
    (opening.contains(&first.span.start) && !denied).then_some(first)
}
