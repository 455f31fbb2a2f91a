//! A TRD's traceability matrix: a table whose rows open with a requirement, and go on to its tasks.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::model::id::{Citation, Id, IdKind, expand};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{Cell, Markdown, Row, says_none, undecorated};
use crate::text::vocabulary::is_any;

#[derive(Debug, Serialize, Deserialize)]
pub struct TrdMatrixRow {
    /// Empty for a row that opens with a criterion.
    pub requirements: Vec<Citation>,
    pub tasks: Vec<Citation>,
    /// The tasks in its column of tests.
    pub tests: Vec<Citation>,
    /// That column names no task, and says how the row is checked instead: `manual review`.
    pub is_checked_otherwise: bool,
}

impl TrdMatrixRow {
    /// Those of its tasks and tests that the TRD has.
    pub fn all_tasks<'a>(&'a self, known: &'a BTreeSet<Id>) -> impl Iterator<Item = &'a Id> {
        expand(&self.tasks, known).chain(expand(&self.tests, known)).filter(|id| known.contains(id))
    }
}

enum Column {
    Tasks,
    Tests,
    /// Prose, where a task may be named for any reason.
    Other,
}

impl Column {
    fn named(name: &str) -> Self {
        let has = |stems: &[&str]| {
            name.split(' ').any(|word| stems.iter().any(|stem| word.starts_with(stem)))
        };
        match () {
            _ if has(&["test", "verif", "validat"]) => Self::Tests,
            _ if has(&["task", "implement", "trd", "cover", "satisf"]) => Self::Tasks,
            _ => Self::Other,
        }
    }
}

pub fn read(markdown: &Markdown) -> Vec<TrdMatrixRow> {
    let mut rows = Vec::new();
    for table in markdown.tables() {
        let columns: Vec<_> = table.names().iter().map(|name| Column::named(name)).collect();
        rows.extend(table.rows.iter().filter_map(|row| read_row(row, &columns)));
    }
    rows
}

fn read_row(row: &Row, columns: &[Column]) -> Option<TrdMatrixRow> {
    let cited = |cell: &Cell, kind| STANDARD.citations(&cell.text, &cell.text, kind);
    let first = row.cell(0)?;
    let (opening, _) = STANDARD.leading(&first.text, &first.text)?;
    if !matches!(opening.id.kind(), IdKind::Requirement | IdKind::Criterion) {
        return None;
    }
    let (mut tasks, mut tests, mut is_checked_otherwise) = (Vec::new(), Vec::new(), false);
    for (cell, column) in row.cells.iter().zip(columns).skip(1) {
        match column {
            Column::Tasks => tasks.extend(cited(cell, IdKind::Task)),
            Column::Tests => {
                let named = cited(cell, IdKind::Task);
                is_checked_otherwise |= named.is_empty() && names_a_check(cell.value());
                tests.extend(named);
            }
            Column::Other => {}
        }
    }
    let requirements = cited(first, IdKind::Requirement);
    Some(TrdMatrixRow { requirements, tasks, tests, is_checked_otherwise })
}

fn names_a_check(cell: &str) -> bool {
    let words = undecorated(cell);
    let first = words.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    !says_none(words)
        && !is_any(first, &["tbd", "todo", "no", "not", "missing", "untested", "pending", "gap"])
}
