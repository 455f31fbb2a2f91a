//! A design document: its record, its criteria, and the criteria that it cites.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::entry::LabelledValue;
use super::{Field, Record, WrittenLink, written};
use crate::model::facts::{Facts, RaggedRow};
use crate::model::id::{Definition, IdKind};
use crate::model::reference::{Author, Reference, Role};
use crate::syntax::openings::definitions_in;
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{self, Block, Markdown, Row, Section};
use crate::text::phrases::has_word;
use crate::text::source::Source;

const BOUNDARY: &str = "requirement boundary";
const CONVERGENCE: &str = "requirement convergence";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Design {
    /// Every document that it names.
    pub mentions: Vec<WrittenLink>,
}

impl Design {
    pub fn read(markdown: &Markdown) -> (Facts, Self) {
        let mut facts = Facts::default();
        let sections = markdown.outer_sections(is_criteria_heading);
        sections.iter().for_each(|section| Self::define(&mut facts, section.blocks, true));
        if sections.is_empty() {
            Self::define(&mut facts, &markdown.blocks, false);
        }
        let defined: FxHashSet<_> = facts.definitions.iter().map(|defined| defined.span).collect();
        facts.references = criteria_cited(markdown);
        facts.references.retain(|own| !defined.contains(&own.citation.first.span));
        (facts, Self { mentions: WrittenLink::all_in(markdown) })
    }

    /// A UI spec, or any other document that a design or plan rests on. Only its criteria are read.
    pub fn reference(markdown: &Markdown) -> (Facts, Self) {
        let mut facts = Facts { is_reference: true, ..Facts::default() };
        Self::define(&mut facts, &markdown.blocks, false);
        (Facts { ragged_rows: Vec::new(), ..facts }, Self::default())
    }

    /// Adds the criteria that `blocks` define. Outside a section of criteria, and in a table, an ID
    /// that comes again is a citation and no duplicate.
    fn define(facts: &mut Facts, blocks: &[Block], in_section: bool) {
        let mut seen: FxHashSet<_> =
            facts.definitions.iter().map(|defined| defined.id.clone()).collect();
        let mut nested_until = 0;
        let mut only_cites = false;
        let has_items =
            blocks.iter().any(|block| block.is_item() && STANDARD.starts_with_id(&block.text));
        for (index, block) in blocks.iter().enumerate() {
            if block.is_heading() {
                only_cites = is_about_citing(&markdown::heading_name(&block.text));
            }
            // Where no item defines a criterion, headings and paragraphs may.
            let stands_alone = in_section && !only_cites && !has_items && block.depth == 0;
            if !block.is_item() && !stands_alone {
                continue;
            }
            let defined = definitions_in(block).into_iter();
            for mut definition in defined.filter(|d| d.id.kind() == IdKind::Criterion) {
                let is_remark = only_cites || block.span.start < nested_until;
                if seen.insert(definition.id.clone()) || in_section && !is_remark {
                    let below = markdown::section_at(blocks, index).map(Section::own_blocks);
                    let nested = below.unwrap_or(markdown::nested(blocks, index)).iter();
                    let details = nested.take_while(|inner| !STANDARD.starts_with_id(&inner.text));
                    details.for_each(|inner| definition.add_detail(&inner.text));
                    nested_until = nested_until.max(block.span.end);
                    facts.definitions.push(definition);
                }
            }
        }
        // In a design, such a table outside the section maps criteria that are defined elsewhere.
        if !in_section && !facts.is_reference {
            return;
        }
        for table in blocks.iter().filter_map(Block::table) {
            let rows = table.rows.iter().filter_map(criterion_in_row);
            let rows = rows.filter(|definition| seen.insert(definition.id.clone()));
            let before = facts.definitions.len();
            facts.definitions.extend(rows);
            if facts.definitions.len() > before {
                facts.ragged_rows.extend(RaggedRow::all_in([table]));
            }
        }
    }

    /// The record under either heading. Unrelated documents use both, so a heading is not enough.
    pub fn record(source: &Source, markdown: &Markdown) -> Option<Record> {
        let (section, mut entries) = markdown.sections(is_record_heading).find_map(|section| {
            let entries = written::labels(section.blocks);
            is_record(markdown, section, &entries).then_some((section, entries))
        })?;
        if written::outcome(section.blocks).is_none() {
            entries
                .extend(markdown.section(&["overview"]).and_then(|s| written::outcome(s.blocks)));
        }
        let mut record = Record::written(source, section, &entries);
        let labels = [Field::Outcome, Field::NonGoals].into_iter();
        record.absent = labels.filter(|field| !record.fields.contains_key(field)).collect();
        Some(record)
    }

    /// Whether a document that carries a compact record is a design, by its headings.
    pub fn has_form(markdown: &Markdown) -> bool {
        markdown.sections(is_record_heading).next().is_some() || is_titled_design(markdown)
    }
}

/// A row whose first cell is only a criterion's ID. Its longest other cell is the text.
fn criterion_in_row(row: &Row) -> Option<Definition> {
    let (first, others) = row.cells.split_first()?;
    let wording = others.iter().max_by_key(|cell| cell.text.len())?;
    let (mention, rest) = STANDARD.leading(&first.text, &first.text)?;
    (mention.id.kind() == IdKind::Criterion && rest.trim().is_empty())
        .then(|| Definition::new(mention, &wording.text, wording.value()))
}

fn is_record_heading(name: &str) -> bool {
    name == BOUNDARY || name == CONVERGENCE
}

fn is_criteria_heading(name: &str) -> bool {
    (name.starts_with("acceptance criteria") || name.starts_with("受入条件"))
        && !is_about_citing(name)
}

fn is_about_citing(heading: &str) -> bool {
    const WORDS: [&str; 5] = ["traceability", "coverage", "mapping", "matrix", "verification"];
    WORDS.iter().any(|word| heading.contains(word))
}

fn is_titled_design(markdown: &Markdown) -> bool {
    markdown.title().is_some_and(|title| has_word(title, "design"))
}

fn is_record(markdown: &Markdown, section: Section, entries: &[LabelledValue]) -> bool {
    let is_boundary = markdown::heading_name(&section.heading.text) == BOUNDARY;
    // Labels that many other documents use do not show that this is a record.
    let telling = entries.iter().map(|entry| entry.label.as_str()).filter(|label| match *label {
        "in scope" | "out of scope" | "cost" => false,
        "requirements" | "open questions" | "deferred" => !is_boundary,
        _ => true,
    });
    let has_outline = || {
        is_titled_design(markdown)
            && markdown.section(&["overview"]).is_some()
            && markdown.sections(is_criteria_heading).next().is_some()
    };
    telling.collect::<FxHashSet<_>>().len() >= 2
        || if is_boundary { has_outline() } else { written::waiver(section).is_some() }
}

pub(super) fn criteria_cited(markdown: &Markdown) -> Vec<Reference> {
    let cited = markdown.texts().flat_map(|text| STANDARD.citations(text, text, IdKind::Criterion));
    cited.map(|own| Reference::new(own, Role::Field, Author::File)).collect()
}
