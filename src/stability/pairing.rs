//! Pairing the items of one revision with those of the next, one to one.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::similarity::{CLOSE, Profile, SAME, Weights, by_votes};
use crate::index::scope::{Item, Scope};
use crate::model::id::{Id, IdKind};
use crate::syntax::wording::{Word, Wording};

/// Indices are into the two lists that were compared.
#[derive(Debug, Default)]
pub struct Pairing {
    /// The same ID, with another text.
    pub edited: Vec<(usize, usize)>,
    /// The same text, perhaps reworded, under another ID.
    pub moved: Vec<(usize, usize)>,
    pub added: Vec<usize>,
    pub removed: Vec<usize>,
}

#[derive(Default)]
pub struct Comparison<'a> {
    pub old: Vec<Item<'a>>,
    pub new: Vec<Item<'a>>,
    pub pairing: Pairing,
    /// A word is rare or common among texts of one kind. A description repeats its criteria's words.
    weights: FxHashMap<IdKind, Weights>,
    old_profiles: Vec<Profile>,
    new_profiles: Vec<Profile>,
}

impl<'a> Comparison<'a> {
    pub fn between(old: &'a Scope, new: &'a Scope) -> Self {
        Self::new(old.live(new), new.live(old))
    }

    pub fn new(old: Vec<Item<'a>>, new: Vec<Item<'a>>) -> Self {
        let mut comparison = Self { old, new, ..Self::default() };
        let (old, new) = (&comparison.old, &comparison.new);
        let mut open = Waiting { old: (0..old.len()).collect(), new: (0..new.len()).collect() };
        let written = |item: Item<'a>| (item.id(), &item.definition.text, &item.definition.details);
        open.take_equal(|o| written(old[o]), |n| written(new[n]));
        if open.old.is_empty() && open.new.is_empty() {
            return comparison;
        }
        let twins = twins(old, new);
        if !twins.is_empty() {
            let (old_taken, new_taken): (FxHashSet<_>, FxHashSet<_>) =
                twins.iter().copied().unzip();
            open.old = (0..old.len()).filter(|o| !old_taken.contains(o)).collect();
            open.new = (0..new.len()).filter(|n| !new_taken.contains(n)).collect();
            open.take_equal(|o| written(old[o]), |n| written(new[n]));
        }

        let old_wordings: Vec<_> = old.iter().map(|item| item.wording()).collect();
        let known: FxHashMap<_, _> =
            old.iter().map(|&item| written(item)).zip(&old_wordings).collect();
        let wording = |&item: &Item<'a>| {
            known.get(&written(item)).map_or_else(|| item.wording(), |&own| own.clone())
        };
        let new_wordings: Vec<_> = new.iter().map(wording).collect();
        // Counting both revisions would make each word that was kept look commoner than those that were not.
        let (items, counted) =
            if old.len() * 2 < new.len() { (new, &new_wordings) } else { (old, &old_wordings) };
        for (item, wording) in items.iter().zip(counted) {
            comparison.weights.entry(item.id().kind()).or_default().count(wording);
        }
        let profiles = |items: &[Item], wordings: Vec<_>| {
            let kinds = items.iter().map(|item| item.id().kind());
            kinds.zip(wordings).map(|(kind, wording)| comparison.weigh(kind, wording)).collect()
        };
        (comparison.old_profiles, comparison.new_profiles) =
            (profiles(old, old_wordings), profiles(new, new_wordings));
        comparison.pairing = comparison.pair(open);
        let moved = twins.into_iter().filter(|&(o, n)| old[o].id() != new[n].id());
        comparison.pairing.moved.extend(moved);
        comparison.pairing.moved.sort_by_key(|&(_, n)| n);
        comparison
    }

    pub fn added(&self) -> impl Iterator<Item = Item<'a>> {
        self.pairing.added.iter().map(|&n| self.new[n])
    }

    /// Each item that has another ID, as it was and as it is.
    pub fn moved(&self) -> impl Iterator<Item = (Item<'a>, Item<'a>)> {
        self.pairing.moved.iter().map(|&(o, n)| (self.old[o], self.new[n]))
    }

    pub fn old_profile(&self, index: usize) -> &Profile {
        &self.old_profiles[index]
    }

    pub fn new_profile(&self, index: usize) -> &Profile {
        &self.new_profiles[index]
    }

    /// Any other item, weighed as those of this comparison are.
    pub fn profile(&self, item: Item) -> Profile {
        self.weigh(item.id().kind(), item.wording())
    }

    pub fn weigh(&self, kind: IdKind, wording: Wording) -> Profile {
        self.weights.get(&kind).unwrap_or(&Weights::default()).profile(wording)
    }

    fn pair(&self, mut open: Waiting) -> Pairing {
        let (old, new) = (&self.old, &self.new);
        let old_words = |o: usize| &self.old_profiles[o].wording.sequence;
        let new_words = |n: usize| &self.new_profiles[n].wording.sequence;
        open.take_equal(|o| (old[o].id(), old_words(o)), |n| (new[n].id(), new_words(n)));

        let old_by_id: FxHashMap<&Id, usize> = open.old.iter().map(|&o| (old[o].id(), o)).collect();
        let new_by_id: FxHashMap<&Id, usize> = open.new.iter().map(|&n| (new[n].id(), n)).collect();
        let before = open.clone();
        let mut moved = open.take_equal(
            |o| (old[o].id().kind(), old_words(o)),
            |n| (new[n].id().kind(), new_words(n)),
        );

        let measure = |(o, n): (usize, usize)| {
            let (from, to) = (&self.old_profiles[o], &self.new_profiles[n]);
            let likeness = from.likeness(to);
            let may_have_moved = || {
                let displaced = old_by_id.get(new[n].id()).map(|&own| &self.old_profiles[own]);
                let successor = new_by_id.get(old[o].id()).map(|&own| &self.new_profiles[own]);
                displaced.is_none_or(|own| to.favours(from, own))
                    && match (successor, displaced) {
                        (Some(own), _) => from.favours(to, own),
                        (None, Some(own)) => !to.merges(own, from),
                        (None, None) => self.moved_alone(o, n, likeness),
                    }
            };
            let is_pair = likeness >= SAME && (old[o].id() == new[n].id() || may_have_moved());
            is_pair.then_some((likeness, o, n))
        };
        let mut candidates: Vec<_> =
            self.candidates(&open).into_iter().filter_map(measure).collect();
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        let (mut old_taken, mut new_taken) = (FxHashSet::default(), FxHashSet::default());
        for (_, o, n) in candidates {
            if !old_taken.contains(&o) && new_taken.insert(n) {
                old_taken.insert(o);
                moved.extend((old[o].id() != new[n].id()).then_some((o, n)));
            }
        }
        self.drop_coincidences(&mut moved, &old_by_id, &new_by_id);

        let (old_moved, new_moved): (FxHashSet<_>, FxHashSet<_>) = moved.iter().copied().unzip();
        let mut open = before;
        open.old.retain(|o| !old_moved.contains(o));
        open.new.retain(|n| !new_moved.contains(n));
        let edited = open.take_equal(|o| old[o].id(), |n| new[n].id());
        Pairing { edited, moved, added: open.new, removed: open.old }
    }

    /// One text vanished and a like one appeared, and no other ID shows a shift. That may as well be a
    /// removal and a new sibling, so it takes more to call it a move.
    fn moved_alone(&self, o: usize, n: usize, likeness: f32) -> bool {
        const NEARLY_SAME: f32 = SAME + 0.15;
        /// By this much it must be more like the text that vanished than like any of its neighbours.
        const LEAD: f32 = 0.1;
        const NEIGHBOURS: usize = 50;
        let (from, to) = (&self.old_profiles[o], &self.new_profiles[n]);
        let mut others = (o.saturating_sub(NEIGHBOURS)..self.old.len().min(o + NEIGHBOURS))
            .filter(|&other| other != o);
        likeness >= NEARLY_SAME
            && from.wording.facts == to.wording.facts
            && others.all(|other| self.old_profiles[other].likeness(to) + LEAD < likeness)
    }

    /// When two limits go from 10 and 20 to 20 and 30, one text takes the other's old words. A real
    /// shift ends in an ID that is new or gone, and a real swap closes its circle. A chain that does
    /// neither, and whose every ID still has nearly its own text, is a rewording.
    fn drop_coincidences(
        &self,
        moved: &mut Vec<(usize, usize)>,
        old_by_id: &FxHashMap<&Id, usize>,
        new_by_id: &FxHashMap<&Id, usize>,
    ) {
        let next: FxHashMap<&Id, &Id> =
            moved.iter().map(|&(o, n)| (self.old[o].id(), self.new[n].id())).collect();
        let targets: FxHashSet<_> = next.values().copied().collect();
        let keeps_its_text = |id: &&Id| {
            let own = old_by_id.get(id).zip(new_by_id.get(id));
            own.is_some_and(|(&o, &n)| {
                self.old_profiles[o].likeness(&self.new_profiles[n]) >= CLOSE
            })
        };
        let mut coincidences = FxHashSet::default();
        for &start in next.keys().filter(|id| !targets.contains(*id)) {
            let chain: Vec<_> = std::iter::successors(Some(start), |id| next.get(id).copied())
                .take(next.len() + 1)
                .collect();
            if chain.iter().all(keeps_its_text) {
                coincidences.extend(chain);
            }
        }
        moved.retain(|&(o, _)| !coincidences.contains(self.old[o].id()));
    }

    /// The pairs worth measuring. In a long document that is, for each new item, the few old ones that
    /// share its rarest words and word pairs, which keeps the work linear.
    fn candidates(&self, open: &Waiting) -> Vec<(usize, usize)> {
        const ALL_PAIRS: usize = 4096;
        const LOOKUPS: usize = 96;
        const NEAREST: usize = 6;
        let same_kind =
            |&(o, n): &(usize, usize)| self.old[o].id().kind() == self.new[n].id().kind();
        if open.old.len() * open.new.len() <= ALL_PAIRS {
            let all = open.old.iter().flat_map(|&o| open.new.iter().map(move |&n| (o, n)));
            return all.filter(same_kind).collect();
        }
        fn keys(profile: &Profile) -> impl Iterator<Item = Word> {
            let pairs =
                profile.wording.sequence.windows(2).map(|pair| pair[0].rotate_left(17) ^ pair[1]);
            profile.wording.content.iter().copied().chain(pairs)
        }
        let old_keys = |&o: &usize| keys(&self.old_profiles[o]).map(move |key| (key, o));
        let mut index: Vec<(Word, usize)> = open.old.iter().flat_map(old_keys).collect();
        index.sort_unstable();
        let holders: FxHashMap<Word, &[(Word, usize)]> =
            index.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run)).collect();
        let mut pairs = Vec::new();
        for &n in &open.new {
            let mut lists: Vec<_> =
                keys(&self.new_profiles[n]).filter_map(|key| holders.get(&key).copied()).collect();
            lists.sort_by_key(|list| list.len());
            let found = lists.into_iter().flatten().take(LOOKUPS).map(|&(_, o)| o).collect();
            let nearest = by_votes(found, n).into_iter().take(NEAREST);
            let neighbours =
                open.old[open.old.partition_point(|&o| o + 1 < n)..].iter().take(3).copied();
            pairs.extend(nearest.chain(neighbours).map(|o| (o, n)).filter(same_kind));
        }
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }
}

/// Pairs the criteria whose text stands under several requirements, each by its requirement's text.
fn twins(old: &[Item], new: &[Item]) -> Vec<(usize, usize)> {
    let [old, new] = [old, new].map(|items| {
        let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let by_id: FxHashMap<_, _> = items.iter().map(|item| (item.id(), item.text())).collect();
        for (place, item) in items.iter().enumerate() {
            let parent = item.parent().and_then(|parent| by_id.get(&parent).copied());
            let same_text = places.entry(item.definition.statement()).or_default();
            same_text.extend(parent.map(|parent| (parent, place)));
        }
        places
    });
    let mut pairs = Vec::new();
    for (text, before) in &old {
        let Some(after) = new.get(text).filter(|after| before.len().max(after.len()) > 1) else {
            continue;
        };
        let [before, after] = [before, after].map(|places| {
            let mut by_parent = FxHashMap::default();
            for &(parent, place) in places {
                by_parent.entry(parent).and_modify(|twice| *twice = None).or_insert(Some(place));
            }
            by_parent
        });
        pairs.extend(before.iter().filter_map(|(parent, o)| o.zip(*after.get(parent)?)));
    }
    pairs
}

/// The items that have no partner yet.
#[derive(Clone)]
struct Waiting {
    old: Vec<usize>,
    new: Vec<usize>,
}

impl Waiting {
    /// Pairs off, in order, the items whose keys are equal.
    fn take_equal<K: std::hash::Hash + Eq>(
        &mut self,
        old_key: impl Fn(usize) -> K,
        new_key: impl Fn(usize) -> K,
    ) -> Vec<(usize, usize)> {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        self.old.iter().for_each(|&o| waiting.entry(old_key(o)).or_default().push_back(o));
        let mut pairs = Vec::new();
        self.new.retain(|&n| {
            let partner = waiting.get_mut(&new_key(n)).and_then(VecDeque::pop_front);
            pairs.extend(partner.map(|o| (o, n)));
            partner.is_none()
        });
        self.old = waiting.into_values().flatten().collect();
        self.old.sort_unstable();
        pairs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stability::testing::document;

    const GROW: &str = "Late fees grow by fifty cents daily";
    const CAP: &str = "The total stops at the replacement price";
    const MAIL: &str = "Receipts reach the member by email";

    /// `AC-1>AC-2` for a move, and `~`, `+` or `-` before an ID that was edited, added or removed.
    fn outcome(old: &[&str], new: &[&str]) -> String {
        let (old, new) = (document(old), document(new));
        let Comparison { old, new, pairing, .. } =
            Comparison::new(Item::all_in(&old).collect(), Item::all_in(&new).collect());
        let moved = pairing.moved.iter().map(|&(o, n)| format!("{}>{}", old[o].id(), new[n].id()));
        let edited = pairing.edited.iter().map(|&(o, _)| format!("~{}", old[o].id()));
        let added = pairing.added.iter().map(|&n| format!("+{}", new[n].id()));
        let removed = pairing.removed.iter().map(|&o| format!("-{}", old[o].id()));
        moved.chain(edited).chain(added).chain(removed).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_insertion_shifts_and_an_addition_does_not() {
        assert_eq!(outcome(&[GROW, CAP], &[MAIL, GROW, CAP]), "AC-1>AC-2 AC-2>AC-3 +AC-1");
        assert_eq!(outcome(&[GROW, CAP], &[GROW, CAP, MAIL]), "+AC-3");
    }

    #[test]
    fn a_swap_is_seen_through_a_rewording() {
        assert_eq!(
            outcome(&[GROW, CAP], &[CAP, "Late fees grow daily, by fifty cents each"]),
            "AC-2>AC-1 AC-1>AC-2"
        );
    }

    #[test]
    fn a_description_does_not_make_the_words_of_criteria_common() {
        let likeness = |descriptions: &[&str]| {
            let [old, new] = [GROW, "Late fees rise by half a euro daily"].map(|first| {
                let mut document = document(&[&[first, CAP, MAIL], descriptions].concat());
                for (requirement, number) in document.definitions.iter_mut().skip(3).zip(1..) {
                    requirement.id = Id::new(&format!("REQ-{number}"), IdKind::Requirement);
                }
                document
            });
            let comparison =
                Comparison::new(Item::all_in(&old).collect(), Item::all_in(&new).collect());
            comparison.old_profile(0).likeness(comparison.new_profile(0))
        };
        assert_eq!(likeness(&["Late fees", "Daily late fees are charged"]), likeness(&[]));
    }

    #[test]
    fn a_removal_pulls_the_rest_up() {
        assert_eq!(outcome(&[GROW, CAP, MAIL], &[GROW, MAIL]), "AC-3>AC-2 -AC-2");
    }

    #[test]
    fn limits_that_pass_each_other_are_edits() {
        let limit = |n: u32| format!("A member holds at most {n} open reservations");
        assert_eq!(outcome(&[&limit(10), &limit(20)], &[&limit(20), &limit(30)]), "~AC-1 ~AC-2");
    }

    #[test]
    fn a_long_document_is_paired_through_its_index() {
        let texts: Vec<_> =
            (0..200).map(|n| format!("Locker w{n} opens for card x{n} and pin y{n}")).collect();
        let reworded: Vec<_> = texts.iter().map(|text| format!("{text} promptly")).collect();
        let new: Vec<_> = [MAIL].into_iter().chain(reworded.iter().map(String::as_str)).collect();
        let outcome = outcome(&texts.iter().map(String::as_str).collect::<Vec<_>>(), &new);
        assert_eq!(outcome.matches('>').count(), 200);
        assert!(outcome.ends_with("AC-200>AC-201 +AC-1"), "{outcome}");
    }
}
