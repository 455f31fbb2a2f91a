//! What a change did to the IDs, fault or not.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::pairing::Comparison;
use crate::model::graph::Graph;
use crate::model::id::Id;
use crate::model::project::Project;
use crate::model::revisions::Base;
use crate::model::scope::{Item, Scope};
use crate::text::path::RepoPath;

#[derive(Debug, Clone)]
pub struct Change {
    pub path: RepoPath,
    pub id: Id,
    pub kind: ChangeKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Added,
    Reworded,
    Removed,
    Moved,
}

fn compare(old: Option<&Scope>, new: Option<&Scope>) -> Vec<Change> {
    fn live<'a>(one: Option<&Scope<'a>>, other: Option<&Scope>) -> Vec<Item<'a>> {
        one.map(|one| other.map_or_else(|| one.live(one), |other| one.live(other)))
            .unwrap_or_default()
    }
    let comparison = Comparison::new(live(old, new), live(new, old));
    let Comparison { old, new, pairing, .. } = &comparison;
    let edited = pairing.edited.iter().map(|&(_, n)| (new[n], ChangeKind::Reworded));
    let moved = pairing.moved.iter().map(|&(_, n)| (new[n], ChangeKind::Moved));
    let added = pairing.added.iter().map(|&n| (new[n], ChangeKind::Added));
    let all = added
        .chain(edited)
        .chain(moved)
        .chain(pairing.removed.iter().map(|&o| (old[o], ChangeKind::Removed)));
    all.map(|(item, kind)| Change {
        path: item.document.path().clone(),
        id: item.id().clone(),
        kind,
        text: item.text().into(),
    })
    .collect()
}

/// The IDs that were added, reworded, moved and removed since `base`.
pub fn changes(base: &Base, head: &Project) -> Vec<Change> {
    let (before, now) = (Graph::of(&base.project), Graph::of(head));
    let mut earlier: BTreeMap<_, _> =
        before.scopes.into_iter().map(|scope| (scope.path, scope)).collect();
    let mut changes = Vec::new();
    for scope in now.scopes {
        changes.extend(compare(
            earlier.remove(&*base.moves.earlier(scope.path)).as_ref(),
            Some(&scope),
        ));
    }
    changes.extend(earlier.values().flat_map(|gone| compare(Some(gone), None)));
    changes
}
