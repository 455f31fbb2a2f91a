//! The part of a record that a PRD holds: perhaps the outcome, and what is left out.

use super::entry::{LabelledValue, answers_none, is_not_applicable};
use super::{Field, FieldState, Ground, Item, Record, written};
use crate::text::markdown::{Markdown, Section, fold, is_placeholder};
use crate::text::prose::quote;
use crate::text::source::Span;
use crate::text::vocabulary::{Vocabulary, vocabulary};

vocabulary! {
    Disposition { Future = "future", OutOfScope = "out-of-scope" }
}

vocabulary! {
    Provenance { User = "user", Analysis = "analysis" }
}

const COMBINED: &str = "future out of scope";

pub fn is_titled(markdown: &Markdown) -> bool {
    markdown.title().is_some_and(|title| title.starts_with("PRD"))
}

/// `None` for a PRD of any other form, though many share a heading or two with these.
pub fn record(markdown: &Markdown) -> Option<Record> {
    let success =
        is_titled(markdown).then(|| markdown.section(&["success criteria", "成功基準"]))??;
    let has = |name| markdown.section(&[name]).is_some();
    let converged = markdown.section(&["converged outcome"]).map(|section| LabelledValue {
        label: "outcome".into(),
        label_span: section.heading.text.span(),
        text: &section.heading.text,
        value: "",
        rest: section.blocks,
    });
    let is_converged = converged.is_some();
    let outcome = converged.or_else(|| written::outcome(success.blocks));
    let follows_a_template = is_converged
        || has("mvp requirements") && has(COMBINED)
        || has("mvp") && has("out of scope") && outcome.is_some();
    if !follows_a_template {
        return None;
    }
    let mut record = Record::at(success.heading.text.span());
    outcome.iter().for_each(|entry| record.take(entry));
    let stated = |section: Section| (FieldState::Stated, section.heading.text.span());
    if let Some(section) = markdown.section(&["mvp requirements", "mvp"]) {
        record.fields.insert(Field::Requirements, stated(section));
    }
    for name in [COMBINED, "future", "out of scope"] {
        let Some(section) = markdown.section(&[name]) else { continue };
        let ground = if name == "future" { Ground::Future } else { Ground::NonGoal };
        record.fields.insert(Field::NonGoals, stated(section));
        exclusions(section, ground, &mut record);
    }
    Some(record)
}

fn exclusions(section: Section, ground: Ground, record: &mut Record) {
    for block in section.own_blocks() {
        if let Some(table) = block.table() {
            let capability = table.column(&["capability"]).unwrap_or(0);
            let (disposition, origin) = (table.column(&["disposition"]), table.column(&["origin"]));
            for row in &table.rows {
                let Some(cell) = row.cell(capability) else { continue };
                let item = Item::new(cell.value(), cell.span);
                let value = |column| row.cell(column).map(|cell| (cell.value(), cell.span));
                exclude(item, value(origin), value(disposition), ground, record);
            }
        } else if block.is_item() && block.depth == 0 {
            let text = &block.text;
            // `Allow-Origin:` is no label.
            let parts = text.rsplit_once("Origin:").filter(|(what, _)| !what.ends_with('-'));
            let origin = parts.map(|(_, origin)| (origin.trim(), text.span_of(origin.trim())));
            let what = parts.map_or(&**text, |(what, _)| what);
            let what = what.trim_end_matches([' ', '\n', '—', '–', '-', '(', '[', ',']);
            exclude(Item::new(what, text.span()), origin, None, ground, record);
        }
    }
}

/// A value and its place, where one is written.
type Written<'a> = Option<(&'a str, Span)>;

/// Records an item as left out, unless it says none or is a placeholder.
fn exclude(item: Item, origin: Written, disposition: Written, ground: Ground, record: &mut Record) {
    let text = &item.text;
    if fold(text).is_empty() || answers_none(text) || is_not_applicable(text) {
        return;
    }
    if is_placeholder(text) {
        let message = format!("this exclusion is the placeholder {}", quote(text));
        let help = "name what is left out, or remove it";
        return record.fault(item.span, "exclusion", &message, help);
    }
    word::<Provenance>(&item, "origin", origin, record);
    let is_future = word(&item, "disposition", disposition, record) == Some(Disposition::Future);
    record.excluded.push((item, if is_future { Ground::Future } else { ground }));
}

fn word<T: Vocabulary>(item: &Item, noun: &str, given: Written, record: &mut Record) -> Option<T> {
    let (value, span) = given?;
    let word = T::leading(value).or_else(|| T::leading(&value.replace(' ', "-")));
    if word.is_none() {
        let what = format!("the {noun} of {}", quote(&item.text));
        record.unknown_word::<T>(span, &what, &quote(value));
    }
    word
}
