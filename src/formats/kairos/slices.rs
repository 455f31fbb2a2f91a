//! The Slices table: which criteria land together.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::columns;
use crate::model::id::{Citation, Id, IdKind, Mention};
use crate::syntax::lists::joins_a_range;
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{Block, Row, Table, Text};

#[derive(Debug, Serialize, Deserialize)]
pub struct Slices {
    pub table: Table,
    pub rows: Vec<Slice>,
    /// The row and place of each criterion that is named by itself, and of each range.
    singles: BTreeMap<Id, Vec<(usize, usize)>>,
    ranges: Vec<(usize, usize)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Slice {
    pub name: String,
    pub id: Option<Id>,
    pub criteria: Vec<Citation>,
    pub use_cases: Vec<Mention>,
}

/// Criteria here have one number, so `AC-1-8` can only be a range.
fn hyphen_as_range(cited: Citation) -> Citation {
    let Mention { id, span } = cited.first.clone();
    let is_start = |first: &Id| cited.last.is_none() && first.number() < id.number();
    let Some(first) = STANDARD.parse(id.series()).filter(is_start) else { return cited };
    let last = Mention { id: first.with_number(id.number()), span };
    Citation { first: Mention { id: first, span }, last: Some(last) }
}

/// The criteria of a cell. In `AC-2 (builds on AC-1)`, the parenthesis is a remark.
fn held_in(cell: &Text) -> Vec<Citation> {
    let cited = |part| STANDARD.citations(cell, part, IdKind::Criterion);
    let is_remark = |inside: &str| {
        inside.split(' ').any(|word| {
            word.len() > 3 && word.chars().all(char::is_lowercase) && !joins_a_range(word)
        })
    };
    let (mut parts, mut rest) = (Vec::new(), &**cell);
    while let Some((before, opened)) = rest.split_once('(')
        && let Some((inside, after)) = opened.split_once(')')
    {
        parts.push(before);
        parts.extend((!is_remark(inside)).then_some(inside));
        rest = after;
    }
    let held: Vec<_> = parts.into_iter().chain([rest]).flat_map(cited).collect();
    if held.is_empty() { cited(cell) } else { held }
}

impl Slices {
    pub fn read(blocks: &[Block]) -> Option<Self> {
        const CRITERIA: &[&str] = &["acceptance criteria", "criteria", "acs", "ac"];
        let table = columns::table_with(blocks, CRITERIA)?;
        let (criteria, holds) = (table.column(CRITERIA), table.column(&["holds"]));
        let slice = |row: &Row| {
            // In a row of the wrong width the criteria may stand in any cell.
            let cells = row.cells.iter().enumerate();
            let cells = cells.filter(|(column, _)| !table.fits(row) || Some(*column) == criteria);
            let cited = cells.flat_map(|(_, cell)| held_in(&cell.text));
            let held = row.cell(holds).map(|cell| STANDARD.mentions(&cell.text, &cell.text));
            let held = held.into_iter().flatten();
            let id = columns::id_of(row).map(|mention| mention.id);
            Slice {
                name: id.as_ref().map_or(row.value(0), Id::as_str).into(),
                id,
                criteria: cited.map(hyphen_as_range).collect(),
                use_cases: held.filter(|mention| mention.id.kind() == IdKind::UseCase).collect(),
            }
        };
        let rows: Vec<_> = columns::filled_rows(&table).map(slice).collect();
        let (mut singles, mut ranges) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (row, slice) in rows.iter().enumerate() {
            for (place, cited) in slice.criteria.iter().enumerate() {
                match cited.last {
                    None => singles.entry(cited.first.id.clone()).or_default().push((row, place)),
                    Some(_) => ranges.push((row, place)),
                }
            }
        }
        (!rows.is_empty()).then_some(Self { table, rows, singles, ranges })
    }

    /// Each slice that holds the criterion, with the citation that says so.
    pub fn holding<'a>(&'a self, id: &'a Id) -> impl Iterator<Item = (&'a Slice, &'a Citation)> {
        let cited =
            |(row, place): (usize, usize)| (&self.rows[row], &self.rows[row].criteria[place]);
        let ranges = self.ranges.iter().filter(|&&found| cited(found).1.covers(id));
        let found = self.singles.get(id).into_iter().flatten().chain(ranges).copied();
        found.sorted().dedup_by(|(row, _), (next, _)| row == next).map(cited)
    }
}
