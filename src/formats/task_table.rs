//! The status table of the formats that have task lists. A ticked box is a claim, so no row is ever
//! satisfied.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::File;
use crate::index::coverage::Coverage;
use crate::index::scope::Item;
use crate::model::document::Document;
use crate::model::id::Id;
use crate::model::status::{Grid, IdStatus, OpenTask, StatusTable};
use crate::model::task::{Progress, Task, are_done};
use crate::stability::audit::StaleLines;
use crate::text::path;
use crate::text::prose::{NAMED, join, list, shorten};
use crate::text::vocabulary::vocabulary;

/// How much of a row's text is shown where room is short.
const TEXT_WIDTH: usize = 48;

vocabulary! {
    TaskState {
        Claimed = "CLAIMED",
        InProgress = "IN PROGRESS",
        Pending = "PENDING",
        NotPlanned = "NOT PLANNED",
        NotTraced = "NOT TRACED",
    }
}

impl TaskState {
    pub fn of(tasks: &[&Task]) -> Self {
        match () {
            _ if tasks.is_empty() => Self::NotPlanned,
            _ if tasks.iter().all(|task| task.progress == Progress::Open) => Self::Pending,
            _ if are_done(tasks.iter().copied()) => Self::Claimed,
            _ => Self::InProgress,
        }
    }
}

#[derive(Serialize)]
pub struct TaskRow {
    pub id: Id,
    pub text: String,
    pub status: TaskState,
    /// A line that cites it meant something else when it was written.
    pub stale: bool,
    /// The status that the document gives itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declared: Option<String>,
    pub criteria: usize,
    pub criteria_cited: usize,
    pub tasks: usize,
    pub tasks_ticked: usize,
    pub notes: Vec<String>,
}

impl TaskRow {
    pub fn new(id: &Id, text: &str, status: TaskState, tasks: &[&Task]) -> Self {
        Self {
            id: id.clone(),
            text: text.into(),
            status,
            stale: false,
            declared: None,
            criteria: 0,
            criteria_cited: 0,
            tasks: tasks.len(),
            tasks_ticked: tasks.iter().filter(|task| task.is_done()).count(),
            notes: Vec::new(),
        }
    }

    /// `is_traced` says whether the task list cites IDs of this kind at all.
    pub fn of(coverage: &Coverage, item: Item, is_traced: bool) -> Self {
        let tasks: Vec<_> = coverage.tasks_of(item).into_iter().map(|(_, task)| task).collect();
        let state = if is_traced { TaskState::of(&tasks) } else { TaskState::NotTraced };
        let mut row = Self::new(item.id(), item.text(), state, &tasks);
        row.count_criteria(coverage, coverage.criteria_of(item));
        let optional = tasks.iter().filter(|task| task.is_optional && !task.is_done());
        row.note("optional and open", list(optional.map(|task| &task.name), NAMED));
        row
    }

    /// Says how many of these criteria are cited, and names the others.
    pub fn count_criteria(&mut self, coverage: &Coverage, criteria: &[Item]) {
        let uncited: Vec<_> =
            criteria.iter().filter(|own| !coverage.is_cited(**own)).map(|own| own.id()).collect();
        (self.criteria, self.criteria_cited) = (criteria.len(), criteria.len() - uncited.len());
        if self.criteria_cited > 0 {
            self.note("no task cites", list(uncited, NAMED));
        }
    }

    pub fn mark_stale<'a>(&mut self, lines: impl IntoIterator<Item = &'a String>) {
        let lines: BTreeSet<_> = lines.into_iter().collect();
        self.stale |= !lines.is_empty();
        self.note("stale citation", list(lines, NAMED));
    }

    /// Adds a note, unless it has nothing to list.
    fn note(&mut self, label: &str, listed: String) {
        self.notes.extend((!listed.is_empty()).then(|| format!("{label}: {listed}")));
    }
}

/// Where tasks have numbers, a box without one is a checklist's, or a step of a task.
fn listed_tasks(list: &Document) -> Vec<&Task> {
    let all = list.tasks.iter();
    let (unnumbered, numbered): (Vec<_>, Vec<_>) = all.partition(|task| task.name.starts_with('"'));
    if numbered.is_empty() { unnumbered } else { numbered }
}

pub fn open_tasks(list: &Document, mut tasks: Vec<&Task>) -> Vec<OpenTask> {
    tasks.retain(|task| !task.is_done() && !task.is_optional);
    tasks.iter().map(|task| OpenTask::at(&list.source.at(task.span))).collect()
}

#[derive(Serialize)]
pub struct TaskTable {
    pub name: String,
    pub path: String,
    pub rows: Vec<TaskRow>,
    pub summary: BTreeMap<TaskState, usize>,
    pub notes: Vec<String>,
}

impl TaskTable {
    pub fn new(name: &str, path: &str, rows: Vec<TaskRow>) -> Self {
        let mut summary = BTreeMap::new();
        rows.iter().for_each(|row| *summary.entry(row.status).or_default() += 1);
        Self { name: name.into(), path: path.into(), rows, summary, notes: Vec::new() }
    }

    /// Marks each row whose ID, or a criterion of it, has a stale citation.
    pub fn marking(mut self, stale: &StaleLines) -> Self {
        let mut by_row: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
        for (id, lines) in &stale.lines {
            let above = id.rsplit_once('.').map(|(above, _)| above);
            for row in above.into_iter().chain([id.as_str()]) {
                by_row.entry(row).or_default().extend(lines);
            }
        }
        for row in &mut self.rows {
            row.mark_stale(by_row.remove(row.id.as_str()).unwrap_or_default());
        }
        self.notes.extend(stale.caveat.map(String::from));
        self
    }

    /// `columns` head its IDs and their texts. `documents` are those that it was drawn from.
    pub fn shown(
        self,
        topic: &'static str,
        columns: [&'static str; 2],
        documents: &[&File],
    ) -> StatusTable {
        let counts = self.summary.iter().map(|(state, count)| format!("{count} {state}"));
        let summary = if self.rows.is_empty() {
            "Nothing is defined yet.".into()
        } else {
            join(counts, ", ")
        };
        let standing = |row: &TaskRow| IdStatus {
            id: row.id.clone(),
            description: row.text.clone(),
            state: row.status.to_string(),
            is_satisfied: false,
            is_stale: row.stale,
        };
        let lists = documents.iter().filter(|own| path::is_named(own.path(), "tasks.md"));
        let table = StatusTable {
            standings: self.rows.iter().map(standing).collect(),
            open_tasks: lists.flat_map(|list| open_tasks(list, listed_tasks(list))).collect(),
            is_incomplete: documents.iter().any(|document| !document.is_readable()),
            is_called: |table, name| table.name.eq_ignore_ascii_case(name),
            ..StatusTable::new(topic, &self.name, summary)
        };
        table.from([&self.path]).noting(self.notes.clone()).with(self.grid(columns)).holding(self)
    }

    fn grid(&self, [id, text]: [&'static str; 2]) -> Grid {
        let share =
            |part, whole| if whole == 0 { String::new() } else { format!("{part}/{whole}") };
        let cells = |row: &TaskRow| {
            [
                row.id.to_string(),
                shorten(&row.text, TEXT_WIDTH),
                format!("{}{}", row.status, if row.stale { " (stale)" } else { "" }),
                row.declared.clone().unwrap_or_default(),
                share(row.criteria_cited, row.criteria),
                share(row.tasks_ticked, row.tasks),
                row.notes.join("; "),
            ]
        };
        let names = [id, text, "Status", "Declared", "Criteria cited", "Tasks ticked", "Notes"];
        let mut grid = Grid::new(names, self.rows.iter().map(cells));
        (0..names.len()).rev().for_each(|column| grid.drop_if_empty(column));
        grid
    }
}
