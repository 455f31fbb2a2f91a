//! Numbers that start again under each requirement, so that the owner is part of the ID.

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::candidate::{Candidate, Prominence, is_standard};
use super::repeats::is_alike;
use crate::model::id::{Id, IdKind};
use crate::text::markdown::fold;

#[derive(PartialEq, Eq, Hash)]
enum ListOwner {
    Requirement(Id),
    /// The name of a heading that has no ID.
    Heading(String),
}

impl ListOwner {
    /// `AC-003-1` names its owner already, and a `REQ` has none.
    fn of(one: &Candidate, candidates: &[Candidate]) -> Option<Self> {
        if one.id().depth() > 1 || is_standard(one.id()) && !one.is_criterion() {
            return None;
        }
        let above = std::iter::successors(one.owner, |&index| candidates[index].owner);
        let mut above = above.map(|index| candidates[index].id());
        match above.find(|id| id.family() != one.id().family()) {
            Some(requirement) => Some(Self::Requirement(requirement.clone())),
            None => (one.prominence <= Prominence::Nested)
                .then(|| Self::Heading(fold(one.headings.subject))),
        }
    }

    fn id(self) -> Id {
        match self {
            Self::Requirement(id) => id,
            Self::Heading(name) => Id::new(&name.replace(' ', "-"), IdKind::Requirement),
        }
    }
}

pub fn qualify(candidates: &mut [Candidate]) {
    if candidates.iter().map(Candidate::id).all_unique_with_hasher(FxBuildHasher) {
        return;
    }
    let owners: Vec<_> = candidates.iter().map(|one| ListOwner::of(one, candidates)).collect();
    let restarting = restarting_families(candidates, &owners);
    for (one, owner) in candidates.iter_mut().zip(owners) {
        match owner {
            _ if !restarting.contains(one.id().family()) || one.id().depth() > 1 => {}
            Some(owner) => one.definition.id = one.id().under(&owner.id()),
            // Nothing tells whose it is.
            None => one.prominence = Prominence::History,
        }
    }
}

/// The lines of one family under one owner.
#[derive(Default)]
struct FamilyList {
    numbers: Vec<u64>,
    /// Those that an earlier owner has too.
    repeated: Vec<u64>,
}

fn restarting_families(
    candidates: &[Candidate],
    owners: &[Option<ListOwner>],
) -> FxHashSet<String> {
    let mut firsts = FxHashMap::default();
    let mut families: FxHashMap<&str, FxHashMap<&ListOwner, FamilyList>> = FxHashMap::default();
    for (one, owner) in candidates.iter().zip(owners) {
        let Some(owner) = owner.as_ref().filter(|_| one.prominence <= Prominence::Nested) else {
            continue;
        };
        let has_id = matches!(owner, ListOwner::Requirement(_));
        let (first, first_owner) =
            *firsts.entry((one.id(), one.shape, has_id)).or_insert((one, owner));
        let list = families.entry(one.id().family()).or_default().entry(owner).or_default();
        list.numbers.push(one.id().number());
        if first_owner != owner && (has_id && one.is_criterion() || is_parallel(first, one)) {
            list.repeated.push(one.id().number());
        }
    }
    families.retain(|_, lists| lists.values().any(|list| list.starts_again(lists.len())));
    families.into_keys().map(String::from).collect()
}

/// Whether both stand in sections of one kind. Otherwise the second goes over the first again.
fn is_parallel(first: &Candidate, second: &Candidate) -> bool {
    let is_beside = second.is_criterion() && first.headings.chapter == second.headings.chapter;
    (is_beside || fold(first.headings.heading) == fold(second.headings.heading))
        && !is_alike(first, second)
}

impl FamilyList {
    /// Whether it numbers from 1 again. One repeat in `4, 5, 5` is a mistake and no new start. A list
    /// whose 1 was removed starts again if an earlier one has all its numbers.
    fn starts_again(&self, lists: usize) -> bool {
        let counts_from_one = self.numbers.first() == Some(&1) || self.numbers.contains(&2);
        let only_repeats = self.repeated.len() == self.numbers.len();
        self.repeated.contains(&1) && counts_from_one
            || only_repeats && (lists == 2 || self.numbers.len() > 1)
    }
}
