//! What `status` shows of its tables and its matrix, so that a large project can still be read.

use std::collections::{BTreeMap, BTreeSet};

use super::proof;
use crate::engine::status::Status;
use crate::model::matrix::{MatrixRow, Proof};
use crate::model::status::StatusTable;
use crate::report::sheet::Sheet;
use crate::text::prose::{count, list};

pub struct Page {
    pub sheets: Vec<Sheet>,
    pub notes: Vec<String>,
}

fn is_all(table: &StatusTable, state: &str) -> bool {
    !table.standings.is_empty() && table.standings.iter().all(|one| one.state == state)
}

/// The one reason for which every row of a table is UNKNOWN.
fn unknown_for(table: &StatusTable) -> Option<&str> {
    let [grid] = &table.grids[..] else { return None };
    let mut reasons = grid.rows.iter().filter_map(|row| row.last()).map(|cell| cell.text.as_str());
    let first = reasons.next()?;
    (is_all(table, "UNKNOWN") && reasons.all(|reason| reason == first)).then_some(first)
}

impl Page {
    pub fn of(status: &Status, only_unproven: bool) -> Self {
        let cited = status.matrix.rows.iter().filter(|row| !row.citations.is_empty());
        let cited: BTreeSet<_> = cited.map(|row| &*row.path).collect();
        // That a document has no plan says nothing beside what its tests show.
        let is_superseded = |table: &StatusTable| {
            matches!(&table.paths[..], [only] if cited.contains(only.as_str()))
                && is_all(table, "NOT PLANNED")
        };
        let tables: Vec<_> =
            status.tables().filter(|table| !only_unproven && !is_superseded(table)).collect();
        let overview = proof::overview(&status.matrix, &tables);
        let is_one = overview.is_none();
        let mut page = Self { sheets: overview.into_iter().collect(), notes: Vec::new() };

        let mut unknown: BTreeMap<&str, Vec<&StatusTable>> = BTreeMap::new();
        for table in tables {
            match unknown_for(table) {
                None => page.sheets.push(Sheet::of(table)),
                // Its only note gives the reason, and its line in the overview the rest.
                Some(reason) if !is_one && table.notes.len() <= 1 => {
                    unknown.entry(reason).or_default().push(table)
                }
                Some(reason) => {
                    let summary = format!(
                        "{}, all UNKNOWN: {reason}",
                        count(table.standings.len(), "requirement")
                    );
                    page.sheets.push(Sheet { grids: Vec::new(), summary, ..Sheet::of(table) });
                }
            }
        }
        for (reason, tables) in unknown {
            let (names, first) =
                (list(tables.iter().map(|table| &table.name), 5), tables[0].notes.first());
            let shared = first.filter(|_| tables.iter().all(|table| table.notes.first() == first));
            let why = shared.map_or(format!(": {reason}."), |note| format!(". {note}"));
            page.notes.push(format!("Every requirement of {names} is UNKNOWN{why}"));
        }

        let mut is_folded = false;
        for rows in status.matrix.documents() {
            let says_something =
                |row: &MatrixRow| !row.citations.is_empty() || is_one && row.proof != Proof::None;
            let is_listed = if only_unproven {
                rows.iter().any(MatrixRow::is_unproven)
            } else {
                rows.iter().any(says_something)
            };
            if is_listed || is_one {
                page.sheets.push(proof::sheet(rows, |row| {
                    is_listed && (!only_unproven || row.is_unproven())
                }));
            }
            is_folded |= !is_listed && !only_unproven;
        }
        if is_folded {
            page.notes.push("Where no test cites a document, its criteria are only counted. `--unproven` lists them.".into());
        }
        page.notes.extend(status.all_notes().cloned());
        page
    }
}
