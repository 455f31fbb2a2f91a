//! The rows of `Check Results`, and the severities that a router gave them.

use serde::{Deserialize, Serialize};

use super::scope::ReviewOutline;
use super::{Keyword, past_emoji};
use crate::model::rule::{Outcome, Severity};
use crate::text::markdown::{Cell, Markdown, Row, Table, fold, heading_name, labelled};
use crate::text::phrases::has_word;
use crate::text::phrases::{opens_with_none, says_none};
use crate::text::source::Span;
use crate::text::vocabulary::{Vocabulary, strip_word};

const DETAIL: &[&str] = &["detail", "details"];

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct ReviewCheck {
    pub span: Span,
    /// What tells it from the other rows.
    pub name: String,
    /// `None` when its cells are out of line, so that nothing in them can be trusted.
    pub status: Option<Keyword<Outcome>>,
    pub severity: Option<Rating>,
    pub empty_detail: Option<Span>,
}

pub(super) type Rating = Keyword<Severity>;

impl ReviewCheck {
    pub fn outcome(&self) -> Option<Outcome> {
        self.status.as_ref()?.value
    }

    pub fn is_finding(&self) -> bool {
        matches!(self.outcome(), Some(Outcome::Fail | Outcome::Warn))
    }
}

pub(super) fn is_results(table: &Table) -> bool {
    table.column(&["status"]).is_some() && table.column(DETAIL).is_some()
}

pub(super) fn read(table: &Table) -> Vec<ReviewCheck> {
    let (status, detail) = (table.column(&["status"]), table.column(DETAIL));
    let severity = table.column(&["severity"]);
    let others = || (0..).find(|&c| ![status, detail, severity].contains(&Some(c)));
    let name = table.column(&["check", "name"]).or_else(others);
    let check = |row: &Row| {
        let cell = |column| row.cell(column).filter(|_| table.fits(row));
        let inline = || [status, detail].into_iter().find_map(|column| tagged(cell(column)?));
        ReviewCheck {
            span: row.span,
            name: row.cell(name).or(row.cell(detail)).map_or("", Cell::value).into(),
            status: cell(status).map(word),
            severity: if severity.is_some() { cell(severity).and_then(rating) } else { inline() },
            empty_detail: cell(detail).filter(|cell| cell.is_blank()).map(|cell| cell.span),
        }
    };
    // A row with only its first cell filled heads a group of checks.
    let is_group = |row: &Row| {
        status != Some(0) && row.cells.len() > 2 && row.cells[1..].iter().all(Cell::is_blank)
    };
    table.rows.iter().filter(|row| !is_group(row)).map(check).collect()
}

fn word<T: Vocabulary>(cell: &Cell) -> Keyword<T> {
    let word = Keyword::read(&cell.text, cell.value());
    if word.written.is_empty() { Keyword { span: cell.span, ..word } } else { word }
}

fn rating(cell: &Cell) -> Option<Rating> {
    (!says_none(cell.value())).then(|| word(cell))
}

/// A severity among other text: `fail (major)`, `[nit] Wording`, `Major: no owner`.
fn tagged(cell: &Cell) -> Option<Rating> {
    let parts =
        cell.value().split(['(', ')', '[', ']', ':', '—']).flat_map(|part| part.split(" / "));
    let tag = parts.map(past_emoji).find(|part| Severity::parse_any_case(part).is_some())?;
    Some(Keyword::read(&cell.text, tag))
}

/// The severities in other tables, and in lists under a heading about findings.
pub(super) fn ratings(markdown: &Markdown, outline: &ReviewOutline) -> Vec<Rating> {
    let mut found = Vec::new();
    // The level of the open heading about findings or recommendations, and which of the two it is.
    let mut open: Option<(usize, bool)> = None;
    let mut group = None;
    for block in &markdown.blocks {
        let text = &block.text;
        if let Some(level) = block.heading_level() {
            let name = heading_name(text);
            let has = |words| has_word(&name, words);
            let advice = has("recommendations");
            let findings = has("findings nits notes verdict") && level > 1;
            open = open.filter(|(outer, _)| *outer < level);
            open = advice.then_some((level, false)).or(open).or(findings.then_some((level, true)));
            group = Severity::leading(&name).or(has("nits").then_some(Severity::Nit));
        } else if let Some(table) = block.table().filter(|_| !outline.has_checks(block.span)) {
            found.extend(in_table(table, open.is_some_and(|(_, findings)| findings)));
        } else if block.is_item() && block.depth == 0 && matches!(open, Some((_, true))) {
            let field = labelled(text).filter(|field| says_something(field.value));
            let bracketed = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            let tag = bracketed.map(|(tag, _)| tag).or(field.as_ref().map(|f| f.label.as_str()));
            let value =
                tag.and_then(Severity::parse_any_case).or(group.filter(|_| says_something(text)));
            found.extend(value.map(|value| Keyword {
                value: Some(value),
                written: value.to_string(),
                span: text.span(),
            }));
        }
    }
    found
}

/// `Critical: 0`, `Major: none` and `No major findings` report no finding.
fn says_something(text: &str) -> bool {
    let words = fold(text);
    let mut words = words.split(' ');
    let is_denial = words.next() == Some("no")
        && words
            .find(|word| Severity::parse(word).is_none() && *word != "or")
            .is_some_and(|word| ["findings", "issues"].contains(&word));
    !opens_with_none(text) && !is_denial && strip_word(text, "0").is_none()
}

/// The severities in a table's Severity column. A legend gives none, and a table of counts only those
/// whose count is not zero. An unknown word is kept only in a table of findings: one of risks has its
/// own scale.
fn in_table(table: &Table, under_findings: bool) -> Vec<Rating> {
    let legend = table.column(&["meaning", "definition", "examples"]).is_some();
    let about_findings = under_findings || table.column(&["finding", "check"]).is_some();
    let Some(column) = table.column(&["severity"]).filter(|_| !legend) else { return Vec::new() };
    let tally = table.column(&["count", "total", "findings", "number"]);
    let has_finding = |row: &&Row| match tally {
        Some(tally) => says_something(row.value(tally)),
        None => (0..row.cells.len()).any(|at| at != column && says_something(row.value(at))),
    };
    let rows = table.rows.iter().filter(has_finding);
    let ratings = rows.filter_map(|row| rating(row.cell(column)?));
    ratings.filter(|rating| rating.value.is_some() || about_findings && tally.is_none()).collect()
}
