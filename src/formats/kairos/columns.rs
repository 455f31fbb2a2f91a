//! Comparing a table's header with the columns that the format fixes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::finding::Finding;
use crate::model::id::Mention;
use crate::model::rule::Rule;
use crate::syntax::schemes::STANDARD;
use crate::syntax::tables::rejoined;
use crate::text::markdown::{Block, Cell, Row, Table, fold};
use crate::text::phrases::says_none;
use crate::text::prose::{join, quote};
use crate::text::source::{Source, Span};

pub type Columns = &'static [&'static str];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Header {
    Current,
    Legacy,
    Wrong { span: Span, fault: String, wanted: String },
}

impl Header {
    pub fn of(table: &Table, wanted: Columns, legacy: &[Columns]) -> Self {
        let Some(header) = &table.header else {
            let span = table.rows.first().map(|row| row.span).unwrap_or_default();
            let fault = "the header, or the `|---|` row under it, is missing";
            return Self::wrong(span, fault, wanted);
        };
        let names = table.names();
        let is = |columns: &Columns| columns.iter().map(|name| fold(name)).eq(names.clone());
        // A header that lost a column may look like the older form. Its rows show that it is not.
        let rows_disagree = names.len() != wanted.len()
            && !table.rows.is_empty()
            && table.rows.iter().all(|row| row.cells.len() == wanted.len());
        if is(&wanted) {
            Self::Current
        } else if legacy.iter().any(is) && !rows_disagree {
            Self::Legacy
        } else {
            let (span, fault) = difference(header, &names, wanted);
            Self::wrong(span, &fault, wanted)
        }
    }

    pub fn wrong(span: Span, fault: &str, wanted: Columns) -> Self {
        Self::Wrong { span, fault: fault.into(), wanted: written(wanted) }
    }

    pub fn is_usable(&self) -> bool {
        !matches!(self, Self::Wrong { .. })
    }
}

pub fn written(columns: Columns) -> String {
    format!("| {} |", columns.join(" | "))
}

fn difference(header: &Row, names: &[String], wanted: Columns) -> (Span, String) {
    let folded: Vec<_> = wanted.iter().map(|name| fold(name)).collect();
    let missing = wanted.iter().zip(&folded).filter(|(_, name)| !names.contains(name));
    let missing = join(missing.map(|(name, _)| quote(name)), " and ");
    let extra = (0..names.len())
        .find(|&at| !folded.contains(&names[at]) || names[..at].contains(&names[at]));
    let cell = |at: usize| (header.cells[at].span, quote(header.cells[at].value()));
    match extra.map(cell) {
        Some((span, extra)) if missing.is_empty() => (span, format!("the column {extra} is extra")),
        Some((span, extra)) => {
            (span, format!("the column {missing} is missing, and {extra} is extra"))
        }
        None if !missing.is_empty() => (header.span, format!("the column {missing} is missing")),
        None => {
            let at = (0..names.len()).find(|&at| names[at] != folded[at]).unwrap_or(0);
            let (span, found) = cell(at);
            (span, format!("the column {found} is misplaced: {} belongs here", quote(wanted[at])))
        }
    }
}

/// The first table among `blocks` that has one of these columns.
pub fn table_with(blocks: &[Block], names: &[&str]) -> Option<Table> {
    let index =
        blocks.iter().position(|block| block.table().is_some_and(|t| t.column(names).is_some()))?;
    rejoined(blocks, index)
}

/// Reports a cell whose word is not one of `choices`. `row` names its row.
pub fn unknown_word(
    rule: &'static Rule,
    source: &Arc<Source>,
    cell: &Cell,
    [column, row, choices]: [&str; 3],
) -> Finding {
    let message = format!("the {column} of {row} cannot be {}", quote(cell.value()));
    rule.at(source.at(cell.span), message).help(format!("write {choices}"))
}

/// The ID in a row's first cell.
pub fn id_of(row: &Row) -> Option<Mention> {
    let first = &row.cell(0)?.text;
    Some(STANDARD.leading(first, first)?.0)
}

/// The rows, but for any that only says that there are none.
pub fn filled_rows(table: &Table) -> impl Iterator<Item = &Row> {
    table.rows.iter().filter(|row| !is_filler(row))
}

fn is_filler(row: &Row) -> bool {
    let first = fold(row.value(0));
    let rest_blank = row.cells.iter().skip(2).all(|cell| cell.is_blank());
    if first.is_empty() { rest_blank } else { says_none(&first) }
}
