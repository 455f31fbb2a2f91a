//! What a change did to the IDs, fault or not.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::faults::Drift;
use super::meaning::{Difference, differences};
use super::pairing::Comparison;
use super::shift::names;
use crate::index::revisions::BaseIndex;
use crate::index::scope::{Item, Scope};
use crate::index::{Cited, Index};
use crate::model::id::{Definition, Id, IdKind};
use crate::syntax::wording::Wording;
use crate::text::prose::{join, one_line};
use crate::text::source::Location;
use crate::text::vocabulary::vocabulary;

#[derive(Debug, Clone)]
pub struct ItemChange {
    /// In the base, for an ID that was removed.
    pub at: Location,
    pub id: Id,
    pub kind: ChangeKind,
    /// The ID that it had, if that was another.
    pub old_id: Option<Id>,
    /// What the document names in the place of an ID that was removed.
    pub successor: Option<String>,
    pub old: Option<String>,
    pub new: Option<String>,
    pub differences: Vec<Difference>,
    /// So few of its words stayed that only a person can tell whether it means the same.
    pub is_rewritten: bool,
    pub cited_by: Vec<Cited>,
    /// It is only proposed, for the document at this path.
    pub target: Option<String>,
}

vocabulary! {
    /// What a reviewer most needs to see comes first.
    ChangeKind { Changed = "changed", Removed = "removed", Moved = "moved", Added = "added", Reworded = "reworded" }
}

/// An item that both revisions have, with another ID, text or priority.
pub struct RevisedItem<'a> {
    pub old: Item<'a>,
    pub new: Item<'a>,
    pub drift: Drift,
    pub differences: Vec<Difference>,
}

pub fn revisions<'a>(comparison: &Comparison<'a>) -> Vec<RevisedItem<'a>> {
    let Comparison { old, new, pairing, .. } = comparison;
    let mut pairs = comparison.drifts();
    pairs.extend(pairing.moved.iter().map(|&(o, n)| (o, n, Drift::Reworded)));
    // Pairing sees no priority, no particulars, and no sign such as `>` against `>=`.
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
    let differs = |&(o, n): &(usize, usize)| {
        let (was, is) = (old[o].definition, new[n].definition);
        let words = |definition: &Definition| Wording::of(definition.statement()).sequence;
        !old[o].says_as(new[n])
            && (was.priority.is_some() != is.priority.is_some()
                || words(was) != words(is)
                || !differences(old[o], new[n]).is_empty())
    };
    pairs.extend(same_words.filter(differs).map(|(o, n)| (o, n, Drift::Reworded)));
    pairs.sort_by_key(|&(_, n, _)| n);
    let revision = |(o, n, drift): (usize, usize, Drift)| RevisedItem {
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
    let place = |cited: &Cited| (cited.at.path().clone(), cited.at.line());
    let mut found: FxHashMap<_, Vec<&Cited>> = FxHashMap::default();
    for cited in citations {
        let within = ids.range::<Id, _>(cited.citation.lookup_range());
        for id in within.filter(|id| names(&cited.citation, id)) {
            let own = found.entry(*id).or_default();
            // A line may name an ID twice.
            if own.last().is_none_or(|last| place(last) != place(cited)) {
                own.push(cited);
            }
        }
    }
    found
}

/// A title with its description, or a criterion with its nested items.
fn full_text(item: Item, with_priority: bool) -> String {
    let priority = item.definition.priority.as_ref().filter(|_| with_priority);
    let priority = priority.map(|priority| format!("Priority: {priority}"));
    let parts = item.definition.statement().into_iter().chain(priority.as_deref());
    let parts = parts.filter(|part| !part.is_empty());
    one_line(&join(parts, " — "))
}

impl ItemChange {
    fn of(item: Item, kind: ChangeKind) -> Self {
        let text = Some(full_text(item, false));
        let (old, new) = if kind == ChangeKind::Removed { (text, None) } else { (None, text) };
        Self {
            at: item.at(),
            id: item.id().clone(),
            kind,
            old_id: None,
            successor: None,
            old,
            new,
            differences: Vec::new(),
            is_rewritten: false,
            cited_by: Vec::new(),
            target: None,
        }
    }

    /// A revision, and each scenario that it erases. A new title over the same steps erases nothing.
    fn with_scenarios(revision: RevisedItem) -> Vec<Self> {
        let (old, new) = (revision.old, revision.new.definition);
        let steps: FxHashSet<_> = new.scenarios.iter().map(|own| &own.text).collect();
        let mut erased = old.definition.scenarios_not_in(new);
        erased.retain(|own| own.text.is_empty() || !steps.contains(&own.text));
        let kept: FxHashSet<_> =
            old.definition.scenarios.iter().map(|own| (&own.name, &own.text)).collect();
        let does_no_more = !erased.is_empty()
            && (old.id(), &old.definition.text) == (&new.id, &new.text)
            && new.scenarios.iter().all(|own| kept.contains(&(&own.name, &own.text)));
        let removed = erased.into_iter().map(|own| Self {
            at: old.document.source.at(own.span),
            id: Id::new(&format!("{} / Scenario: {}", old.id(), own.name), IdKind::Criterion),
            old: Some(own.text.clone()),
            ..Self::of(old, ChangeKind::Removed)
        });
        (!does_no_more).then(|| Self::revised(revision)).into_iter().chain(removed).collect()
    }

    fn revised(RevisedItem { old, new, drift, differences }: RevisedItem) -> Self {
        let old_id = (old.id() != new.id()).then(|| old.id().clone());
        let kind = match old_id {
            _ if !differences.is_empty() || drift == Drift::Replaced => ChangeKind::Changed,
            Some(_) => ChangeKind::Moved,
            None => ChangeKind::Reworded,
        };
        let text = |item| Some(full_text(item, old.definition.priority != new.definition.priority));
        // Between unrelated texts, a difference of single words says nothing.
        let differences = if drift == Drift::Replaced { Vec::new() } else { differences };
        let is_rewritten = kind == ChangeKind::Reworded && drift > Drift::Reworded;
        let change = Self::of(new, kind);
        Self { old_id, old: text(old), new: text(new), differences, is_rewritten, ..change }
    }
}

/// `citations` are asked for only when something changed.
pub fn compare<'c>(
    old: Option<&Scope>,
    new: Option<&Scope>,
    citations: impl FnOnce() -> Cow<'c, [Cited]>,
) -> Vec<ItemChange> {
    fn live<'a>(one: Option<&'a Scope>, other: Option<&Scope>) -> Vec<Item<'a>> {
        one.map(|one| one.live(other.unwrap_or(one))).unwrap_or_default()
    }
    let comparison = Comparison::new(live(old, new), live(new, old));
    let successor = |id: &Id| new?.successor(new?.get(id)?);
    let Comparison { old, pairing, .. } = &comparison;
    let added = comparison.added().map(|item| ItemChange::of(item, ChangeKind::Added));
    let revised = revisions(&comparison).into_iter().flat_map(ItemChange::with_scenarios);
    let removed = pairing.removed.iter().map(|&o| ItemChange {
        successor: successor(old[o].id()),
        ..ItemChange::of(old[o], ChangeKind::Removed)
    });
    let mut changes: Vec<_> = added.chain(revised).chain(removed).collect();
    changes.sort_by_cached_key(|own| {
        (own.at.path().clone(), own.kind == ChangeKind::Removed, own.at.span.start)
    });
    if !changes.is_empty() {
        let citations = citations();
        let ids: Vec<_> = changes.iter().map(|change| change.id.clone()).collect();
        let citers = citers(&citations, &ids);
        for change in &mut changes {
            change.cited_by =
                citers.get(&change.id).into_iter().flatten().copied().cloned().collect();
        }
    }
    changes
}

/// What happened to each ID since `base`. With none, all are new.
pub fn changes(base: Option<BaseIndex>, head: &Index) -> Vec<ItemChange> {
    let before = base.map(|base| base.index);
    let mut earlier: BTreeMap<_, _> =
        before.iter().flat_map(|index| &index.scopes).map(|scope| (&*scope.path, scope)).collect();
    let mut changes = Vec::new();
    for scope in &head.scopes {
        let old = base.and_then(|base| earlier.remove(&*base.moves.earlier(&scope.path)));
        if !old.is_some_and(|old| old.is_same(scope)) {
            changes.extend(compare(old, Some(scope), || head.citations(&scope.path).into()));
        }
    }
    // Nothing can name a document that is gone, so take what cited it and is still here.
    for (gone, before) in earlier.values().filter_map(|gone| Some((*gone, before.as_ref()?))) {
        let is_here = |cited: &&Cited| head.get(cited.at.path()).is_some();
        let citations = || before.citations(&gone.path).iter().filter(is_here).cloned().collect();
        changes.extend(compare(Some(gone), None, citations));
    }
    changes
}
