//! IDs that two lines of history each added.

use std::cell::LazyCell;

use gix::ObjectId;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules;
use super::scope_check::{Compared, ScopeCheck};
use super::similarity::{SAME, UNRELATED, Weights};
use crate::error::Result;
use crate::git::Reach;
use crate::index::history::{Gap, History, Versions};
use crate::index::revisions::{BaseScope, Lineage};
use crate::index::scope::{Item, Scope};
use crate::model::finding::Finding;
use crate::model::id::{FreeIds, Id};

/// What two lines have done to a scope since they parted.
struct Fork {
    ours: Versions,
    theirs: Versions,
    base: ObjectId,
}

pub struct Collision<'a> {
    pub id: &'a Id,
    pub theirs: Item<'a>,
    pub commit: String,
}

impl Fork {
    /// `paths` are those that the scope may have on either side.
    fn read(
        history: &dyn History,
        paths: &[&str],
        ours: &[ObjectId],
        theirs: ObjectId,
        base: ObjectId,
    ) -> Result<Self> {
        let side = |tips: &[ObjectId]| -> Result<Versions> {
            let mut past = Versions::default();
            for path in paths.iter().unique() {
                past.extend(history.committed(path, tips, Reach::back_to(base))?);
            }
            Ok(past)
        };
        Ok(Self { ours: side(ours)?, theirs: side(&[theirs])?, base })
    }

    /// Those of `held` whose ID the other side added too, with no text that this side ever had.
    /// A squash merge leaves the same text on both sides, and so is no collision.
    fn collisions<'a>(&'a self, held: &[Item<'a>]) -> Vec<Collision<'a>> {
        let (ours, theirs) = (self.ours.scopes(), self.theirs.scopes());
        let at_base = ours.iter().chain(&theirs).filter(|(version, _)| version.commit == self.base);
        let inherited: FxHashSet<_> = at_base.flat_map(|(_, scope)| scope.ids()).collect();
        let mut own: FxHashMap<&Id, Vec<Item>> = FxHashMap::default();
        let mut others: FxHashMap<&Id, Vec<_>> = FxHashMap::default();
        let is_new =
            |item: &Item| !item.definition.is_placeholder && !inherited.contains(item.id());
        for item in ours.iter().flat_map(|(_, scope)| scope.items()).filter(is_new) {
            own.entry(item.id()).or_default().push(item);
        }
        for (version, scope) in &theirs {
            for item in scope.items().filter(is_new) {
                others.entry(item.id()).or_default().push((*version, item));
            }
        }
        let collision = |item: &Item<'a>| {
            let (id, others) = (item.id(), others.get(item.id())?);
            let own = own.get(id).into_iter().flatten().chain([item]);
            let own: FxHashSet<_> = own.map(|item| item.wording().sequence).collect();
            let (version, theirs) = *others.first()?;
            let shared = others.iter().any(|(_, other)| own.contains(&other.wording().sequence));
            (!shared).then(|| Collision { id, theirs, commit: version.name() })
        };
        held.iter().filter_map(collision).collect()
    }
}

impl ScopeCheck<'_> {
    /// The IDs among `items` that some other branch has for something else. A hook is not told which
    /// branch is the target, and must still let the repair of a collision through.
    pub(super) fn claimed_elsewhere<'a>(
        &self,
        before: &BaseScope,
        items: &[Item<'a>],
    ) -> Result<FxHashSet<&'a Id>> {
        let mut claimed = FxHashSet::default();
        let Some(commit) = before.commit.filter(|_| !items.is_empty()) else { return Ok(claimed) };
        let own: FxHashMap<_, _> = items.iter().map(|item| (item.id(), *item)).collect();

        for tip in self.history.branch_tips()?.into_iter().filter(|&tip| tip != commit) {
            let there = self.history.committed(&before.scope.path, &[tip], Reach::back_to(tip))?;
            let is_other =
                |other: Item| own.get(other.id()).is_some_and(|item| !item.is_written_as(other));
            let differs = |(_, scope): &(_, &Scope)| scope.items().any(is_other);
            if there.scopes().iter().any(differs)
                && let Some(base) = self.history.merge_base(commit, tip)
                && base != tip
                && base != commit
            {
                let fork = Fork::read(self.history, &[&before.scope.path], &[commit], tip, base)?;
                let found = fork.collisions(items);
                claimed.extend(found.iter().filter_map(|found| Some(own.get(found.id)?.id())));
            }
        }
        Ok(claimed)
    }

    /// Also adds the IDs that either side used to `used`.
    pub(super) fn collisions(
        &self,
        compared: &[Compared],
        used: &mut Vec<Id>,
        gap: &mut Option<Gap>,
    ) -> Result<Vec<Finding>> {
        let head = self.head;
        let Lineage { own, target, bases, merged } = self.lineage;
        let paths: Vec<_> =
            compared.iter().map(|own| &*own.base.scope.path).chain([&*head.path]).collect();
        let changed = |own: &Compared| {
            let pairing = &own.comparison.pairing;
            pairing.added.len() + pairing.moved.len() + pairing.edited.len() > 0
        };
        if !compared.is_empty() && !compared.iter().any(changed) {
            return Ok(Vec::new());
        }
        let (ours, theirs, base) = match (merged.as_slice(), target, bases.as_slice()) {
            (&[one, other], _, _)
                if target.is_none_or(|target| target == one || target == other) =>
            {
                let (ours, theirs) = if *target == Some(one) { (other, one) } else { (one, other) };
                (vec![ours], theirs, self.history.merge_base(one, other))
            }
            (_, Some(target), &[base]) if base != *target => (own.clone(), *target, Some(base)),
            _ => return Ok(Vec::new()),
        };
        let Some(base) = base else {
            *gap = gap.or(self.history.is_shallow().then_some(Gap::Shallow));
            return Ok(Vec::new());
        };
        let fork = Fork::read(self.history, &paths, &ours, theirs, base)?;
        *gap = gap.or(fork.ours.gap).or(fork.theirs.gap);
        used.extend(fork.ours.ids().chain(fork.theirs.ids()).cloned());
        let mut free_ids = FreeIds::of(used.iter().chain(head.ids()));
        let in_merge = ours != *own;
        let mut findings = self.unsettled(&fork, in_merge, &FxHashSet::default(), &mut free_ids);
        // With no target, either parent may be the one that added the ID and has since removed it.
        if in_merge && target.is_none() {
            let held = fork.ours.newest().into_iter().flat_map(Scope::ids).cloned().collect();
            let flipped = Fork { ours: fork.theirs, theirs: fork.ours, base };
            findings.extend(self.unsettled(&flipped, true, &held, &mut free_ids));
        }
        Ok(findings)
    }

    /// Whether a merge that kept one side's text for an ID lost nothing by it. A branch that is stacked
    /// on another has that one's IDs, which a squash merge makes look like its own.
    fn is_one_item(&self, fork: &Fork, mine: Item, theirs: Item, holders: &[Item]) -> bool {
        let has = |scope: &Scope, text: Item| {
            scope.items().any(|item| item.id() == text.id() && item.is_written_as(text))
        };
        let took_one =
            holders.iter().any(|kept| kept.is_written_as(mine) || kept.is_written_as(theirs));
        if !took_one || !fork.theirs.newest().is_some_and(|scope| has(scope, theirs)) {
            return false;
        }
        let [one, other] = [mine, theirs].map(|item| Weights::default().profile(item.wording()));
        let is_cited =
            || self.index.citations(&self.head.path).iter().any(|c| c.citation.covers(mine.id()));
        let had_both = |tip: &ObjectId| {
            let past = self.history.committed(&self.head.path, &[*tip], Reach::back_to(fork.base));
            let past = past.unwrap_or_default();
            let had = |text| past.scopes().iter().any(|(_, scope)| has(scope, text));
            had(mine) && had(theirs)
        };
        one.likeness(&other) >= UNRELATED
            || !is_cited()
            || self.history.branch_tips().is_ok_and(|tips| tips.iter().any(had_both))
    }

    /// The collisions of our side, other than those `judged` already, that the subject still has.
    fn unsettled(
        &self,
        fork: &Fork,
        in_merge: bool,
        judged: &FxHashSet<Id>,
        free_ids: &mut FreeIds,
    ) -> Vec<Finding> {
        let (head, Lineage { own, target, .. }) = (self.head, self.lineage);
        let live = head.live(head);
        // A pull request's author has the branch, and not the test merge.
        let is_test_merge = in_merge && target.is_some() && own.len() == 1;
        let held = match in_merge {
            true => fork.ours.newest().map(|own| own.live(head)).unwrap_or_default(),
            false => live.clone(),
        };
        let profile = |item: &Item| Weights::default().profile(item.wording());
        let profiles = LazyCell::new(|| live.iter().map(profile).collect::<Vec<_>>());
        let survives = |text: Item| {
            let text = profile(&text);
            profiles.iter().any(|other| text.likeness(other) >= SAME)
        };
        let mut by_id: FxHashMap<&Id, Vec<Item>> = FxHashMap::default();
        live.iter().for_each(|item| by_id.entry(item.id()).or_default().push(*item));
        let first_held: FxHashMap<_, _> =
            held.iter().rev().map(|item| (item.id(), *item)).collect();
        let mut findings = Vec::new();
        let collisions = fork.collisions(&held).into_iter();
        for mut found in collisions.filter(|found| !judged.contains(found.id)) {
            let (mine, holders) =
                (first_held[found.id], by_id.get(found.id).cloned().unwrap_or_default());
            let is_twice = holders.len() > 1;
            // A merge has settled it when both texts are there, each under an ID of its own.
            let settled = in_merge
                && !is_twice
                && (survives(found.theirs) && (survives(mine) || target.is_some())
                    || self.is_one_item(fork, mine, found.theirs, &holders));
            let item = holders.into_iter().max_by_key(|item| item.is_written_as(mine));
            let Some(item) = item.filter(|_| !settled) else { continue };
            // When the merge kept their text, it is ours that the reader has not seen.
            let kept_theirs = !is_twice && item.is_written_as(found.theirs);
            if kept_theirs && let Some(ours) = fork.ours.versions.first() {
                (found.theirs, found.commit) = (mine, ours.name());
            }
            let free = free_ids.reassign(found.id);
            findings.push(rules::collision(item, &found, &free, is_twice && !is_test_merge));
        }
        findings
    }
}
