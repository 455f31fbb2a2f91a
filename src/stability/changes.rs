//! What a change did to the IDs, fault or not.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::faults::Drift;
use super::meaning::{Difference, differences};
use super::pairing::Comparison;
use crate::model::graph::{Cited, Graph};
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

/// An item that both revisions have, with another ID, text or priority.
pub struct Revision<'a> {
    pub old: Item<'a>,
    pub new: Item<'a>,
    pub drift: Drift,
    pub differences: Vec<Difference>,
}

pub fn revisions<'a>(comparison: &Comparison<'a>) -> Vec<Revision<'a>> {
    let Comparison { old, new, pairing, .. } = comparison;
    let mut pairs = comparison.drifts();
    pairs.extend(pairing.moved.iter().map(|&(o, n)| (o, n, Drift::Reworded)));
    // Pairing sees neither a priority nor a sign, such as `>` against `>=`.
    let (mut old_seen, mut new_seen): (FxHashSet<_>, FxHashSet<_>) =
        pairs.iter().map(|&(o, n, _)| (o, n)).unzip();
    old_seen.extend(&pairing.removed);
    new_seen.extend(&pairing.added);
    let mut kept: FxHashMap<&Id, Option<usize>> = FxHashMap::default();
    for o in (0..old.len()).filter(|o| !old_seen.contains(o)) {
        kept.entry(old[o].id()).and_modify(|twice| *twice = None).or_insert(Some(o));
    }
    let same_words = (0..new.len()).filter(|n| !new_seen.contains(n));
    let same_words = same_words.filter_map(|n| Some(((*kept.get(new[n].id())?)?, n)));
    let differs = |&(o, n): &(usize, usize)| !differences(old[o], new[n]).is_empty();
    pairs.extend(same_words.filter(differs).map(|(o, n)| (o, n, Drift::Reworded)));
    pairs.sort_by_key(|&(_, n, _)| n);
    let revision = |(o, n, drift): (usize, usize, Drift)| Revision {
        old: old[o],
        new: new[n],
        drift,
        differences: differences(old[o], new[n]),
    };
    pairs.into_iter().map(revision).collect()
}

/// What cites each of these IDs.
pub fn citers<'a, 'c>(
    citations: &'c [Cited],
    ids: impl IntoIterator<Item = &'a Id>,
) -> FxHashMap<&'a Id, Vec<&'c Cited>> {
    let ids: BTreeSet<_> = ids.into_iter().collect();
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for cited in citations {
        let bounds = cited.citation.bounds();
        let from_first = ids.range::<Id, _>((Bound::Included(*bounds.start()), Bound::Unbounded));
        for id in from_first.take_while(|id| **id <= *bounds.end()) {
            if cited.citation.covers(id) {
                found.entry(*id).or_default().push(cited);
            }
        }
    }
    found
}

fn compare(old: Option<&Scope>, new: Option<&Scope>) -> Vec<Change> {
    fn live<'a>(one: Option<&Scope<'a>>, other: Option<&Scope>) -> Vec<Item<'a>> {
        one.map(|one| other.map_or_else(|| one.live(one), |other| one.live(other)))
            .unwrap_or_default()
    }
    let comparison = Comparison::new(live(old, new), live(new, old));
    let Comparison { old, new, pairing, .. } = &comparison;
    let revised = revisions(&comparison).into_iter().map(|Revision { old, new, .. }| {
        (new, if old.id() == new.id() { ChangeKind::Reworded } else { ChangeKind::Moved })
    });
    let added = pairing.added.iter().map(|&n| (new[n], ChangeKind::Added));
    let all =
        added.chain(revised).chain(pairing.removed.iter().map(|&o| (old[o], ChangeKind::Removed)));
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
