//! The citations of a document that may be about any other: in traceability tables, and in prose.

use rustc_hash::FxHashSet;

use super::family::is_possible;
use crate::model::facts::{Facts, Purpose};
use crate::model::id::{Citation, Families, Mention};
use crate::model::reference::{Author, Reference, Role};
use crate::syntax::paths;
use crate::syntax::schemes::OPEN;
use crate::syntax::sections::is_history;
use crate::text::markdown::{Markdown, Table, Text, fold, undecorated};
use crate::text::phrases::{means_not_current, means_withdrawn};
use crate::text::prose::shorten;
use crate::text::source::{Source, Span};

/// Enough of a row's first cell, or of a paragraph, to know it again in another revision.
const ANCHOR: usize = 60;

fn citations(text: &Text, families: &Families) -> Vec<Citation> {
    OPEN.citations_of(text, text, |id| is_possible(id, families))
}

/// Adds the IDs in the cells of traceability tables.
pub fn add_cells(facts: &mut Facts, source: &Source, matrices: &[&Table], families: &Families) {
    let defining: FxHashSet<_> = facts.ids.iter().map(|own| own.span).collect();
    for row in matrices.iter().flat_map(|table| &table.rows) {
        // An ID may be the very thing that moves.
        let name = if OPEN.starts_with_id(row.value(0)) { "a row" } else { row.value(0) };
        let cells = row.cells.iter().map(|cell| &cell.text);
        let cited = cells.flat_map(|text| citations(text, families));
        for citation in cited.filter(|own| !defining.contains(&own.first.span)) {
            // A report's table is a record of its day.
            let is_checked = !matches!(facts.purpose, Some(Purpose::Secondary | Purpose::Record))
                && !citation.ends().any(|end| is_excused(source, end));
            let role = if is_checked { Role::Cell } else { Role::Text };
            let reference = Reference::new(citation, role, Author::Named("the matrix".into()));
            facts.references.push(Reference { anchor: Some(shorten(name, ANCHOR)), ..reference });
        }
    }
}

/// Adds every other ID that stands outside a changelog.
pub fn add_text(facts: &mut Facts, source: &Source, markdown: &Markdown, families: &Families) {
    let cited = facts.references.iter().map(|own| own.citation.first.span);
    let known: FxHashSet<_> = facts.ids.iter().map(|own| own.span).chain(cited).collect();
    let mut history = None;
    for block in &markdown.blocks {
        if let Some(level) = block.heading_level() {
            history =
                history.filter(|&open| open < level).or(is_history(&block.text).then_some(level));
        }
        for text in block.texts().filter(|_| history.is_none()) {
            let mut cited = citations(text, families);
            for (_, anchor) in paths::anchors(&source.text, text) {
                cited.extend(citations(&anchor, families));
            }
            cited.sort_by_key(|own| own.first.span);
            cited.retain(|own| !known.contains(&own.first.span));
            let reference = |citation| Reference::new(citation, Role::Text, Author::File);
            facts.references.extend(cited.into_iter().map(reference));
        }
    }
}

/// The start of the line at `offset`, without the IDs that a renumbering would change.
pub fn anchor_at(source: &Source, offset: usize) -> String {
    let words = source.line_text(offset).split_whitespace().take(ANCHOR);
    let words = words.map(undecorated);
    shorten(&words.filter(|word| !OPEN.starts_with_id(word)).collect::<Vec<_>>().join(" "), ANCHOR)
}

/// The row itself says that the ID is gone, or is yet to come.
fn is_excused(source: &Source, mention: &Mention) -> bool {
    /// How far along the row such a word is looked for, in each direction.
    const NEAR: usize = 300;
    let at = mention.span.start;
    let row = source.line_at(at);
    let near =
        source.slice(Span::new(row.start.max(at.saturating_sub(NEAR)), row.end.min(at + NEAR)));
    near.split('|').any(|cell| {
        let has_id = cell.contains(mention.id.as_str());
        // In a longer cell the word belongs to a requirement's text.
        if !has_id && cell.split_whitespace().count() > 2 {
            return false;
        }
        let words = fold(cell);
        let excuses = |word| means_withdrawn(word) || has_id && means_not_current(word);
        cell.contains("~~") || words.contains("to be ") || words.split(' ').any(excuses)
    })
}
