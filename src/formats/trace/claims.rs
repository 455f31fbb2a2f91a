//! What ticked tasks and beads say is done.

use std::collections::{BTreeMap, BTreeSet};

use super::Traced;
use super::status::{State, Table};
use super::trd::{Task, expand};
use crate::model::format::Done;
use crate::model::id::Id;
use crate::model::project::Project;
use crate::text::source::Location;

pub fn of(project: &Project) -> Vec<Done> {
    let mut found = Vec::new();
    for traced in super::parts(project, |link| link.prd().is_some()) {
        let Some((document, prd)) = traced.prd_document.zip(traced.prd()) else { continue };
        let mut add = |id: &Id, at, by| {
            found.push(Done {
                scope: document.path().to_string(),
                id: id.clone(),
                at,
                by,
                test_file: None,
            })
        };
        let mut by_id: BTreeMap<&Id, Vec<&Task>> = BTreeMap::new();
        for &task in &traced.tasks {
            let cited =
                [&task.cites.satisfies, &task.cites.validates].map(|cited| expand(cited, &prd.ids));
            for id in cited.into_iter().flatten().collect::<BTreeSet<_>>() {
                by_id.entry(id).or_default().push(task);
            }
        }
        // One finished task of several does not say that the requirement is done.
        for (id, tasks) in
            by_id.iter().filter(|(_, tasks)| tasks.iter().all(|task| is_done(&traced, task)))
        {
            for task in tasks {
                add(id, traced.source().at(task.span), format!("task {}", task.id));
            }
        }
        let (Some((export, _)), proofs) = (traced.group(), traced.proofs()) else { continue };
        let mut latest = BTreeMap::new();
        for recorded in proofs.iter().filter(|recorded| recorded.is_current) {
            let named = recorded.proof.requirements.iter().chain(&recorded.proof.criteria);
            latest.extend(named.map(|id| (id, recorded.bead)));
        }
        let rows = if latest.is_empty() { Vec::new() } else { Table::of(&traced).rows };
        for row in rows.iter().filter(|row| row.status == State::Satisfied) {
            // A token that lists criteria speaks for those alone.
            let whole = row.acs_proven.is_empty().then_some(&row.id);
            for (id, bead) in
                row.acs_proven.iter().chain(whole).filter_map(|id| latest.get_key_value(id))
            {
                add(id, Location::line_of(export.path(), bead.line), format!("bead {}", bead.id));
            }
        }
    }
    found
}

/// As in `status`, a bead overrules a checkbox.
fn is_done(traced: &Traced, task: &Task) -> bool {
    let bead = traced.group().and_then(|(_, group)| group.tasks.get(&task.id)?.first());
    bead.map_or(task.ticked, |bead| bead.is_closed())
}
