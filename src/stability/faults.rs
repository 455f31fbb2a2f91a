//! Which changes between two revisions break an ID. Given the history, this does no I/O.

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::pairing::Comparison;
use super::similarity::{CLOSE, CONTAINED, HALF_CONTAINED, Profile, REWORDED, SAME, UNRELATED};
use crate::index::scope::Item;
use crate::model::id::{Id, IdKind};
use crate::syntax::wording::{Language, Wording};

/// A text that an ID once had.
#[derive(Clone)]
pub struct EarlierText<'a> {
    pub item: Item<'a>,
    /// What a message calls that version: `4f1c9e2`, or `the journal`.
    pub place: String,
    /// How many versions back it first appeared.
    pub age: usize,
}

/// Each ID's earlier texts, newest first.
#[derive(Default)]
pub struct TextsById<'a> {
    texts: FxHashMap<&'a Id, Vec<EarlierText<'a>>>,
    versions: usize,
}

impl<'a> TextsById<'a> {
    /// Adds a version that is older than those added so far.
    pub fn add(&mut self, items: Vec<Item<'a>>, place: &str) {
        for item in items {
            let texts = self.texts.entry(item.id()).or_default();
            match texts.last_mut().filter(|last| last.item.is_written_as(item)) {
                Some(last) => last.age = self.versions,
                None => texts.push(EarlierText { item, place: place.into(), age: self.versions }),
            }
        }
        self.versions += 1;
    }

    /// Whether a higher criterion was there before this one.
    fn filled_a_gap(&self, id: &Id) -> bool {
        let born = |id: &Id| self.of(id).last().map(|first| first.age);
        let is_higher = |other: &Id| other.kind() == id.kind() && other > id;
        id.kind() == IdKind::Criterion
            && born(id).is_some()
            && self.texts.keys().any(|other| is_higher(other) && born(other) > born(id))
    }

    pub fn of(&self, id: &Id) -> &[EarlierText<'a>] {
        self.texts.get(id).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone)]
pub enum Breach<'a> {
    /// Its text had another ID.
    Renumbered {
        from: EarlierText<'a>,
        identical: bool,
    },
    /// Its ID had an unrelated text, in the base or before it was removed.
    Reused {
        earlier: EarlierText<'a>,
        was_removed: bool,
    },
    /// It fills a gap below this ID.
    InGap(Id),
    Repurposed(EarlierText<'a>),
    Translated,
}

#[derive(Clone)]
pub struct Fault<'a> {
    pub item: Item<'a>,
    pub breach: Breach<'a>,
    /// The removed ID whose text it seems to have now, reworded.
    pub likely_from: Option<&'a Id>,
}

impl<'a> Fault<'a> {
    /// The item as it was, if the fault is that its text had another ID.
    pub fn moved_from(&self) -> Option<Item<'a>> {
        match &self.breach {
            Breach::Renumbered { from, .. } => Some(from.item),
            _ => None,
        }
    }

    /// The ID that its text had, and the one at fault.
    pub fn ids(&self) -> impl Iterator<Item = &'a Id> + use<'a> {
        self.moved_from().into_iter().chain([self.item]).map(|item| item.id())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Drift {
    Reworded,
    Translated,
    Repurposed,
    Replaced,
}

/// Past this many findings, nobody reads a guess at a move for each, and the guessing would take long.
pub const MOST_GUESSES: usize = 50;
/// Fewer words than this may all change in an honest rewording.
const TELLING_WORDS: usize = 3;

pub fn drift(old: &Profile, new: &Profile) -> Drift {
    let (likeness, containment) = (old.likeness(new), old.containment(new));
    let words = old.wording.content.len().min(new.wording.content.len());
    let is_related = likeness >= UNRELATED || containment >= HALF_CONTAINED;
    if likeness >= REWORDED || containment >= CONTAINED {
        Drift::Reworded
    } else if old.wording.language.differs(&new.wording.language) {
        Drift::Translated
    } else if is_related || words < TELLING_WORDS || old.shares_topic(new) {
        Drift::Repurposed
    } else {
        Drift::Replaced
    }
}

impl Comparison<'_> {
    /// How far each edited text has gone from what it was.
    pub fn drifts(&self) -> Vec<(usize, usize, Drift)> {
        let edited = self.pairing.edited.iter();
        let mut drifts: Vec<_> =
            edited.map(|&(o, n)| (o, n, drift(self.old_profile(o), self.new_profile(n)))).collect();
        // One sentence may be too short to show its language, where several together are not.
        let (mut before, mut after) = (Language::default(), Language::default());
        for &(o, n, _) in drifts.iter().filter(|(_, _, drift)| *drift > Drift::Reworded) {
            before.add(&self.old_profile(o).wording.language);
            after.add(&self.new_profile(n).wording.language);
        }
        for (o, n, drift) in drifts.iter_mut().filter(|(_, _, drift)| *drift > Drift::Reworded) {
            if before.differs(&after) {
                *drift = Drift::Translated;
            } else if *drift != Drift::Replaced || self.may_be_retitled(*o, *n) {
                *drift = (*drift).min(Drift::Repurposed);
            }
        }
        drifts
    }

    /// A title is a few words, so what stands under it decides whether it names the same thing.
    fn may_be_retitled(&self, o: usize, n: usize) -> bool {
        let id = self.new[n].id();
        if id.kind() != IdKind::Requirement {
            return false;
        }
        let title = |item: Item| self.weigh(id.kind(), Wording::of([item.text()]));
        if title(self.old[o]).likeness(&title(self.new[n])) >= SAME {
            return true;
        }
        let criteria = |items: &[Item]| {
            let own = items.iter().filter(|item| {
                item.id().owner().is_some_and(|owner| owner.number() == id.number())
            });
            self.weigh(IdKind::Criterion, Wording::of(own.map(|item| item.text())))
        };
        let (before, after) = (criteria(&self.old), criteria(&self.new));
        let bare = self.old[o].definition.details.is_empty() && before.wording.content.is_empty();
        before.likeness(&after) >= REWORDED && !before.wording.content.is_empty()
            || bare && self.old_profile(o).wording.content.len() <= TELLING_WORDS
    }

    /// The likeness of a removed item and a new one, if the new may be it, reworded. `own` is the old
    /// item that had the new one's ID.
    pub fn likely_move(&self, removed: usize, own: Option<usize>, n: usize) -> Option<f32> {
        let likeness = |o| self.new_profile(n).likeness(self.old_profile(o));
        let is_nearer = own.is_none_or(|o| likeness(removed) > likeness(o));
        let is_same_kind = self.new[n].id().kind() == self.old[removed].id().kind();
        Some(likeness(removed))
            .filter(|&likeness| is_same_kind && is_nearer && likeness >= REWORDED)
    }

    /// Whether anything here could be a fault, and so calls for the history.
    pub fn is_eventful(&self) -> bool {
        let pairing = &self.pairing;
        !pairing.moved.is_empty()
            || !pairing.added.is_empty()
            || self.drifts().iter().any(|found| found.2 > Drift::Reworded)
    }
}

pub struct Judge<'j, 'a> {
    pub comparison: &'j Comparison<'a>,
    pub earlier_texts: &'j TextsById<'a>,
    /// What to call the base.
    pub base: &'j str,
    /// Old items whose ID another branch also added.
    pub colliding: &'j FxHashSet<&'a Id>,
    /// Each new criterion is numbered above the others.
    pub counts_upward: bool,
}

impl<'a> Judge<'_, 'a> {
    pub fn faults(&self) -> Vec<Fault<'a>> {
        let Comparison { old, new, pairing, .. } = self.comparison;
        let by_id = |items: &[Item<'a>]| {
            (0..items.len()).into_group_map_by_with_hasher(|&at| items[at].id(), FxBuildHasher)
        };
        let (old_by_id, new_by_id) = (by_id(old), by_id(new));
        let holder = |id: &Id| old_by_id.get(id).map(|found| found[0]);
        let was = |o: usize| EarlierText { item: old[o], place: self.base.into(), age: 0 };
        let restores = |n: usize| self.restored_age(n, holder(new[n].id())).is_some();
        let is_restored = |&&(o, n): &&_| self.restores_earlier_id(o, n, holder(new[n].id()));
        let restored: FxHashSet<_> =
            pairing.moved.iter().filter(is_restored).map(|&(o, _)| o).collect();
        let mut faults = Vec::new();
        // A second definition is `id-duplicate`, and that alone.
        let mut report = |n: usize, breach: Breach<'a>| {
            let is_replaced = matches!(breach, Breach::Reused { .. } | Breach::Repurposed(_));
            let guess = || self.likely_source(holder(new[n].id()), n);
            let likely_from = (is_replaced && faults.len() < MOST_GUESSES).then(guess).flatten();
            let fault = Fault { item: new[n], breach, likely_from };
            faults.extend((new_by_id[new[n].id()].len() == 1).then_some(fault));
        };

        let is_contested = |id: &Id| {
            old_by_id.get(id).is_some_and(|found| found.len() > 1) || self.colliding.contains(id)
        };
        let mut fresh: Vec<_> =
            pairing.added.iter().copied().filter(|&n| holder(new[n].id()).is_none()).collect();
        for &(o, n) in pairing.moved.iter().filter(|(o, _)| !restored.contains(o)) {
            let id = old[o].id();
            let had_to_move = || {
                is_contested(id)
                    || id.owner().is_some_and(|owner| is_contested(&owner))
                    || self.had_reused_id(o)
                    || (self.counts_upward && self.earlier_texts.filled_a_gap(id))
                    || new_by_id.get(id).is_some_and(|found| restores(found[0]))
            };
            match holder(new[n].id()) {
                None if new[n].id().respells(id) || had_to_move() => fresh.push(n),
                Some(displaced) if restored.contains(&displaced) && had_to_move() => {}
                _ => {
                    let identical =
                        self.comparison.old_profile(o).is_identical(self.comparison.new_profile(n));
                    report(n, Breach::Renumbered { from: was(o), identical });
                }
            }
        }
        for n in fresh {
            let earlier = self.earlier_texts.of(new[n].id());
            let nearest = earlier.iter().map(|earlier| self.return_drift(earlier, n)).min();
            match nearest.zip(earlier.first().cloned()) {
                Some((Drift::Replaced, earlier)) => {
                    report(n, Breach::Reused { earlier, was_removed: true })
                }
                Some((Drift::Repurposed, earlier)) => report(n, Breach::Repurposed(earlier)),
                _ => {}
            }
        }
        for (o, n, drift) in self.comparison.drifts() {
            // A ledger row may not change at all, which `ledger-rewritten` says better.
            let fixed = new[n].id().kind().is_record();
            match drift {
                Drift::Reworded => {}
                _ if fixed || old_by_id[old[o].id()].len() > 1 || restores(n) => {}
                Drift::Translated => report(n, Breach::Translated),
                Drift::Repurposed => report(n, Breach::Repurposed(was(o))),
                Drift::Replaced => {
                    report(n, Breach::Reused { earlier: was(o), was_removed: false })
                }
            }
        }
        faults
    }

    /// The removed ID that a new text is most like, where nothing has that ID now.
    fn likely_source(&self, own: Option<usize>, n: usize) -> Option<&'a Id> {
        let Comparison { old, new, pairing, .. } = self.comparison;
        let likeness = |&o: &usize| Some((self.comparison.likely_move(o, own, n)?, old[o].id()));
        let (_, id) =
            pairing.removed.iter().filter_map(likeness).max_by(|a, b| a.0.total_cmp(&b.0))?;
        new.iter().all(|item| item.id() != id).then_some(id)
    }

    /// A removed ID gets less benefit of the doubt than one that is edited in place.
    fn return_drift(&self, earlier: &EarlierText, n: usize) -> Drift {
        let (old, new) = (self.comparison.profile(earlier.item), self.comparison.new_profile(n));
        match drift(&old, new) {
            Drift::Reworded if old.likeness(new) >= CLOSE || old.containment(new) >= CONTAINED => {
                Drift::Reworded
            }
            Drift::Reworded | Drift::Translated => Drift::Repurposed,
            Drift::Repurposed | Drift::Replaced => Drift::Replaced,
        }
    }

    /// If the new item gives its ID back a text that is older than the one in the base, the age of that
    /// text. Repeating a swap that was undone brings back a newer text, and so does not count.
    fn restored_age(&self, n: usize, holder: Option<usize>) -> Option<usize> {
        let (new, held) =
            (self.comparison.new_profile(n), holder.map(|o| self.comparison.old_profile(o)));
        for earlier in self.earlier_texts.of(self.comparison.new[n].id()).iter().rev() {
            let text = self.comparison.profile(earlier.item);
            if held.is_none_or(|held| text.favours(new, held)) && text.likeness(new) >= SAME {
                return Some(earlier.age);
            }
            if held.is_some_and(|held| text.likeness(held) >= SAME) {
                break;
            }
        }
        None
    }

    /// Whether a text goes back to an ID that it had before the one that it leaves.
    fn restores_earlier_id(&self, o: usize, n: usize, holder: Option<usize>) -> bool {
        let Some(age) = self.restored_age(n, holder) else { return false };
        // Near twins under one ID look alike, so only the very text shows when it came there.
        let mut earlier = self.earlier_texts.of(self.comparison.old[o].id()).iter().rev();
        earlier
            .find(|earlier| earlier.item.is_written_as(self.comparison.old[o]))
            .is_none_or(|left| left.age < age)
    }

    /// Whether the old item had itself taken over an ID that first meant something else.
    fn had_reused_id(&self, o: usize) -> bool {
        let (earlier, own) =
            (self.earlier_texts.of(self.comparison.old[o].id()), self.comparison.old_profile(o));
        let profile = |earlier: &EarlierText| self.comparison.profile(earlier.item);
        let arrival = earlier.iter().rposition(|earlier| profile(earlier).likeness(own) >= SAME);
        let takeover = arrival.and_then(|first| Some((&earlier[first], earlier.get(first + 1)?)));
        takeover.is_some_and(|(after, before)| profile(before).likeness(&profile(after)) < REWORDED)
    }
}
