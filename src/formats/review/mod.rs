//! A saved requirements review report: its checks, recommendations, counts and verdict.

mod checks;
mod format;
mod recommendations;
mod rules;
mod scope;
mod summary;
mod verdict;

pub use format::FORMAT;

use checks::{Rating, ReviewCheck};
use itertools::Itertools;
use recommendations::Priority;
use serde::{Deserialize, Serialize};
use summary::Summary;
use verdict::Ruling;

use crate::model::facts::{Facts, RaggedRow};
use crate::syntax::tables::rejoined;
use crate::text::markdown::{Markdown, Section, Text};
use crate::text::source::Span;
use crate::text::vocabulary::Vocabulary;

/// One file, which may hold the reports of several agents. Each list is in the file's order.
#[derive(Debug, Serialize, Deserialize)]
pub struct Review {
    /// The first `Check Results` heading.
    span: Span,
    checks: Vec<ReviewCheck>,
    /// Severities given away from the results, in a table or list of findings.
    ratings: Vec<Rating>,
    /// `None` when there is no such section.
    priorities: Option<Vec<Keyword<Priority>>>,
    summary_heading: Option<Span>,
    summaries: Vec<Summary>,
    rulings: Vec<Ruling>,
}

/// A place where a word of a closed set belongs.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Keyword<T> {
    /// `None` when what is written is none of them.
    value: Option<T>,
    written: String,
    span: Span,
}

impl<T: Vocabulary> Keyword<T> {
    /// Reads `part`, a slice of `text`, past any emoji or bracket that opens it.
    fn read(text: &Text, part: &str) -> Self {
        let word = past_emoji(part);
        let shown = if word.is_empty() { part.trim() } else { word };
        Self { value: T::leading(word), written: shown.into(), span: text.span_of(shown) }
    }
}

/// Without the emoji, `:shortcode:` or bracket that opens it.
fn past_emoji(text: &str) -> &str {
    let text = text.trim();
    let after_code = text.strip_prefix(':').and_then(|rest| rest.split_once(':'));
    let text = after_code.map_or(text, |(_, rest)| rest);
    text.trim_start_matches(|c: char| !c.is_alphanumeric() || c == 'ℹ')
}

/// The sections with this name, perhaps after or before an agent's, less those inside another.
fn sections<'a>(markdown: &'a Markdown, name: &str) -> Vec<Section<'a>> {
    markdown.outer_sections(|heading| format!(" {heading} ").contains(&format!(" {name} ")))
}

impl Review {
    /// `None` for any other review: a verdict alone says nothing of the format.
    pub fn read(markdown: &Markdown) -> Option<(Facts, Self)> {
        let results = sections(markdown, "check results");
        let span = results.first()?.heading.text.span();
        let mut tables = Vec::new();
        for Section { blocks, .. } in results {
            let starts = blocks.iter().positions(|own| own.table().is_some_and(checks::is_results));
            tables.extend(starts.filter_map(|at| rejoined(blocks, at)));
        }
        let advice = sections(markdown, "recommendations");
        let summaries = sections(markdown, "summary");
        if tables.is_empty() || advice.is_empty() && summaries.is_empty() {
            return None;
        }
        let checks: Vec<_> = tables.iter().flat_map(checks::read).collect();
        let outline = scope::ReviewOutline::of(markdown, &checks);
        let review = Self {
            span,
            ratings: checks::ratings(markdown, &outline),
            priorities: (!advice.is_empty())
                .then(|| advice.into_iter().flat_map(recommendations::priorities).collect()),
            summary_heading: summaries.first().map(|section| section.heading.text.span()),
            summaries: summary::read(&summaries, &outline),
            rulings: verdict::read(markdown, &outline),
            checks,
        };
        // A list of CI jobs has such a table too, with ticks for statuses and nothing that sums it up.
        let has_status =
            review.checks.iter().any(|check| check.outcome().is_some() || check.status.is_none());
        let is_review = has_status || !review.summaries.is_empty() || review.priorities.is_some();
        let facts = Facts { ragged_rows: RaggedRow::all_in(&tables), ..Facts::default() };
        is_review.then_some((facts, review))
    }
}
