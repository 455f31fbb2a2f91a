//! What a change did to statuses and to IDs.

use std::collections::BTreeMap;

use super::{IdChange, IdEvent, Transition};
use crate::engine::check::Run;
use crate::engine::status::Status;
use crate::stability::moves::Moves;
use crate::stability::{Change, ChangeKind};

/// One ID's status, in any format that gives IDs one.
struct Standing<'a> {
    /// What identifies its table from one revision to the next.
    key: &'a str,
    scope: &'a str,
    id: String,
    description: &'a str,
    state: String,
}

fn standings(status: &Status) -> impl Iterator<Item = Standing<'_>> {
    let requirements = status.requirements.iter().flat_map(|table| {
        table.rows.iter().map(|row| Standing {
            key: table.trd.as_deref().unwrap_or(&table.slug),
            scope: &table.slug,
            id: row.id.to_string(),
            description: &row.description,
            state: row.status.to_string(),
        })
    });
    let criteria = status.features.iter().flat_map(|feature| {
        feature.criteria.iter().map(|criterion| Standing {
            key: &feature.path,
            scope: &feature.name,
            id: criterion.id.to_string(),
            description: &criterion.text,
            state: criterion.coverage.to_string(),
        })
    });
    requirements.chain(criteria)
}

pub fn transitions(before: &Status, after: &Status, moves: &Moves) -> Vec<Transition> {
    let earlier: BTreeMap<_, _> =
        standings(before).map(|old| ((old.key.to_owned(), old.id), old.state)).collect();
    let transition = |now: Standing| {
        let from = earlier.get(&(moves.earlier(now.key).into_owned(), now.id.clone()))?;
        (*from != now.state).then(|| Transition {
            scope: now.scope.into(),
            id: now.id,
            description: now.description.into(),
            from: from.clone(),
            to: now.state,
        })
    };
    standings(after).filter_map(transition).collect()
}

pub fn ids(run: &Run) -> Vec<IdChange> {
    let change = |change: Change| IdChange {
        path: change.path.to_string(),
        id: change.id.to_string(),
        event: match change.kind {
            ChangeKind::Added => IdEvent::Added,
            ChangeKind::Reworded => IdEvent::Reworded,
            ChangeKind::Removed => IdEvent::Removed,
            ChangeKind::Moved => IdEvent::Moved,
        },
        text: change.text,
    };
    run.id_changes().into_iter().map(change).collect()
}
