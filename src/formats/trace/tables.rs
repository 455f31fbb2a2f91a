//! The status tables of a project, as they are shown.

use std::collections::BTreeSet;

use super::rules::stale;
use super::status::{TraceRow, TraceState, TraceTable};
use super::{PRD, TRD, Traced};
use crate::error::Result;
use crate::formats::Project;
use crate::index::history::Timeline;
use crate::model::document::Document;
use crate::model::status::{Grid, IdStatus, OpenTask, StatusTable};
use crate::text::prose::{join, list, shorten};
use crate::text::vocabulary::Vocabulary;

pub fn of(project: &Project, timeline: Option<&Timeline>) -> Result<Vec<StatusTable>> {
    let (mut tables, mut planned) = (Vec::new(), BTreeSet::new());
    for traced in super::parts(project) {
        let mut table = TraceTable::of(&traced);
        timeline.map_or(Ok(()), |timeline| stale::mark(project, timeline, &traced, &mut table))?;
        let mut table = StatusTable { open_tasks: open_tasks(&traced), ..table.shown() };
        // The first path tells a table from the others.
        if !traced.is_first {
            table.paths.reverse();
        }
        tables.push(table);
        planned.extend(traced.link.prd());
    }
    let damaged = project.documents().filter(|d| *d.kind == TRD && d.damage.is_some());
    tables.extend(damaged.map(|document| TraceTable::of_unreadable(document.path()).shown()));
    let prds = project.documents().filter(|d| *d.kind == PRD && !d.is_reference);
    tables.extend(prds.filter(|prd| !planned.contains(prd.path())).filter_map(unplanned));
    Ok(tables)
}

/// A task's bead says whether it is open. Without one, only an empty box does.
fn open_tasks(traced: &Traced) -> Vec<OpenTask> {
    let (source, group) = (traced.source(), traced.group());
    let open = traced.tasks.iter().filter(|task| {
        match group.and_then(|(_, group)| group.tasks.get(&task.id)) {
            Some(beads) => beads.iter().any(|bead| !bead.is_closed()),
            None => source.line_text(task.span.start).contains("[ ]"),
        }
    });
    open.map(|task| OpenTask::at(&source.at(task.span))).collect()
}

/// A PRD that no TRD names. In JSON it has a list of its own, where `trd` may be null.
fn unplanned(document: &Document) -> Option<StatusTable> {
    let mut rows = TraceRow::all_in(document);
    let is_lost = document.damage.as_ref().is_some_and(|damage| damage.is_surely_ours);
    if rows.is_empty() && !is_lost {
        return None;
    }
    let note = match is_lost {
        true => "The PRD could not be read. `reqgate check` says why.",
        false => "No TRD names this PRD.",
    };
    for row in &mut rows {
        (row.status, row.reason) = (TraceState::NotPlanned, Some("no TRD".into()));
    }
    let mut table = TraceTable { rows, ..TraceTable::noting(super::slug(document.path()), note) };
    (table.prd, table.incomplete) = (Some(document.path().clone()), !document.is_readable());
    if !is_lost {
        table.count();
    }
    Some(StatusTable { key: Some("unplanned"), ..table.shown() })
}

impl TraceTable {
    pub fn shown(self) -> StatusTable {
        let total = |state| self.summary.get(&state).copied().unwrap_or(0);
        let mut summary =
            vec![format!("SATISFIED: {}/{}", total(TraceState::Satisfied), self.rows.len())];
        let unsigned = self.rows.iter().filter(|row| row.closed_without_verdict).count();
        for &state in &TraceState::ALL[1..] {
            summary.extend(match (state, total(state)) {
                (TraceState::Unknown, 0) => None,
                (TraceState::InProgress, n) if unsigned > 0 => {
                    Some(format!("{state}: {n} ({unsigned} closed without a verdict)"))
                }
                (_, n) => Some(format!("{state}: {n}")),
            });
        }
        let row = |row: &TraceRow| {
            let proven = match (row.acs_proven.len(), row.acs_defined) {
                (0, 0) => String::new(),
                (_, 0) => join(&row.acs_proven, ", "),
                (0, defined) => format!("0/{defined}"),
                (proven, defined) => format!("{proven}/{defined}: {}", list(&row.acs_proven, 4)),
            };
            let signed = (row.reason.is_none() && !row.verified_by.is_empty())
                .then(|| format!("by {}", join(&row.verified_by, ", ")));
            let status =
                if row.stale { format!("{} (stale)", row.status) } else { row.status.to_string() };
            let why = join([&row.reason, &signed, &row.warning].into_iter().flatten(), "; ");
            let description = shorten(&row.description, 48);
            [row.id.to_string(), description, status, list(&row.tests, 2), proven, why]
        };
        let columns = ["Requirement", "Description", "Status", "Test task", "ACs proven", "Why"];
        let grid = Grid::new(columns, self.rows.iter().map(row));
        let standing = |row: &TraceRow| IdStatus {
            id: row.id.clone(),
            description: row.description.clone(),
            state: row.status.to_string(),
            is_satisfied: row.status == TraceState::Satisfied,
            is_stale: row.stale,
        };
        StatusTable {
            is_blank: self.rows.is_empty() && !self.summary.is_empty(),
            is_incomplete: self.incomplete,
            standings: self.rows.iter().map(standing).collect(),
            is_called: |table, name| table.name == super::slug(&format!("{name}.md")),
            ..StatusTable::new("Requirements", &self.slug, summary.join(", "))
        }
        .from(self.trd.iter().chain(&self.prd))
        .noting(self.notes.clone())
        .with(grid)
        .holding(self)
    }
}
