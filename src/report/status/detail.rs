//! Each feature in full: its status tables, its criteria and its open tasks.

use super::{Parts, View, proof_counts};
use crate::engine::status::features::Feature;
use crate::model::matrix::MatrixRow;
use crate::model::status::{OpenTask, StatusTable};
use crate::report::sheet::{Grid, Sheet};
use crate::report::sheets::proof;
use crate::text::prose::{count, shorten};

const TASK_CHARS: usize = 160;
/// With more features than this, a table of them all comes first.
const FEW_FEATURES: usize = 3;

pub fn sheets(view: &View, parts: Parts) -> Vec<Sheet> {
    let mut sheets = Vec::new();
    let is_unseen = |feature: &Feature| parts == Parts::Tables && feature.tables.is_empty();
    if parts == Parts::All && view.features.len() > FEW_FEATURES
        || view.features.iter().any(is_unseen)
    {
        sheets.extend(index(view));
    }
    for feature in &view.features {
        if parts != Parts::Unproven {
            let tables = feature.tables.iter().filter(|table| !is_superseded(table, feature));
            sheets.extend(tables.map(|own| table(own)));
        }
        if parts != Parts::Tables {
            let is_shown = |row: &MatrixRow| parts == Parts::All || row.is_unproven();
            let documents = feature.documents.iter().filter(|rows| rows.iter().any(is_shown));
            sheets.extend(documents.map(|rows| {
                let mut sheet = Sheet { name: feature.name.into(), ..proof::sheet(rows, is_shown) };
                // The only document's tally is the total.
                if rows.len() == view.status.matrix.rows.len() {
                    sheet.summary.clear();
                }
                sheet
            }));
        }
        if parts == Parts::All {
            let lists = feature.open_tasks.chunk_by(|a, b| a.path == b.path);
            sheets.extend(lists.map(|list| tasks(feature.name, list)));
        }
    }
    sheets
}

/// A line for each feature that has criteria.
fn index(view: &View) -> Option<Sheet> {
    let features = view.features.iter().filter(|feature| !feature.documents.is_empty());
    let proofs = proof_counts(view.status.matrix.rows.iter());
    let line = |feature: &Feature| {
        let counts =
            proofs.iter().map(|&(proof, _)| match feature.count(|row| row.proof == proof) {
                0 => String::new(),
                n => n.to_string(),
            });
        [feature.name.into()].into_iter().chain(counts).collect()
    };
    let columns = ["Feature"].into_iter().chain(proofs.iter().map(|(proof, _)| proof.name()));
    let grid =
        Grid { columns: columns.map(String::from).collect(), rows: features.map(line).collect() };
    (!grid.rows.is_empty()).then(|| Sheet {
        topic: "Overview".into(),
        name: count(grid.rows.len(), "feature"),
        grids: vec![grid],
        ..Sheet::default()
    })
}

fn all_have_state(table: &StatusTable, state: &str) -> bool {
    !table.standings.is_empty() && table.standings.iter().all(|one| one.state == state)
}

/// A table in which every row is NOT PLANNED adds nothing once tests cite its document.
fn is_superseded(table: &StatusTable, feature: &Feature) -> bool {
    let is_cited =
        |only: &str| feature.count(|row| *row.path == *only && !row.citations.is_empty()) > 0;
    all_have_state(table, "NOT PLANNED") && matches!(&table.paths[..], [only] if is_cited(only))
}

/// A table whose rows are all UNKNOWN for one reason says that once.
fn table(table: &StatusTable) -> Sheet {
    let sheet = Sheet::of(table);
    let mut reasons = sheet.grids.iter().flat_map(|grid| &grid.rows).filter_map(|row| row.last());
    match reasons
        .next()
        .filter(|&first| all_have_state(table, "UNKNOWN") && reasons.all(|r| r == first))
    {
        Some(reason) => {
            let rows = count(table.standings.len(), "requirement");
            Sheet { grids: Vec::new(), summary: format!("{rows}, all UNKNOWN: {reason}"), ..sheet }
        }
        None => sheet,
    }
}

fn tasks(feature: &str, tasks: &[&OpenTask]) -> Sheet {
    let line = |task: &&OpenTask| [task.line.to_string(), shorten(&task.text, TASK_CHARS)];

    Sheet {
        topic: "Open tasks".into(),
        name: feature.into(),
        paths: vec![tasks[0].path.to_string()],
        grids: vec![Grid::new(["Line", "Task"], tasks.iter().map(line))],
        ..Sheet::default()
    }
}
