//! How alike two texts are: the overlap of their words, each weighted by its rarity in the document.

use rustc_hash::FxHashMap;

use crate::syntax::wording::{Word, Wording};

/// At or above this, a text under another ID is the same text.
pub const SAME: f32 = 0.6;
/// At or above this, a text under the same ID is a rewording.
pub const REWORDED: f32 = 0.34;
/// Below this, it is something else altogether.
pub const UNRELATED: f32 = 0.15;

/// At or above this, two texts share most of their words, though not enough to prove a move.
pub const CLOSE: f32 = 0.5;
/// A text that holds this much of another is that text, cut down or extended.
pub const CONTAINED: f32 = 0.7;
/// A text that holds this much of another is not unrelated to it.
pub const HALF_CONTAINED: f32 = 0.5;
/// How much more of one sibling's own words than of the other's shows which a text comes from.
const CLEAR_LEAD: f32 = 0.45;
/// The share of a second text's own words that makes a text a merger of the two.
const MERGED_SHARE: f32 = 0.2;
/// Texts that every document is taken to have besides its own.
const DAMPING: f32 = 4.0;
/// Unrelated criteria share their stock words, so each counts for a quarter.
const STOCK_WEIGHT: f32 = 0.25;

#[derive(Debug, Default)]
pub struct Weights {
    texts: usize,
    /// In how many texts each word occurs.
    occurrences: FxHashMap<Word, u32>,
}

/// A text's words with their weights.
#[derive(Debug)]
pub struct Profile {
    pub wording: Wording,
    weights: Vec<f32>,
    total: f32,
}

impl Weights {
    pub fn count(&mut self, text: &Wording) {
        self.texts += 1;
        text.content.iter().for_each(|&word| *self.occurrences.entry(word).or_default() += 1);
    }

    pub fn profile(&self, wording: Wording) -> Profile {
        // Damped, so that in a short document all words weigh about the same.
        let weight = |word| {
            let occurrences = self.occurrences.get(word).copied().unwrap_or(1) as f32;
            let rarity = (1.0 + (self.texts as f32 + DAMPING) / (occurrences + 1.0)).ln();
            if wording.stock.contains(word) { rarity * STOCK_WEIGHT } else { rarity }
        };
        let weights: Vec<_> = wording.content.iter().map(weight).collect();
        Profile { total: weights.iter().sum(), weights, wording }
    }
}

impl Profile {
    fn has(&self, word: &Word) -> bool {
        self.wording.content.binary_search(word).is_ok()
    }

    fn words(&self) -> impl Iterator<Item = (&Word, f32)> {
        self.wording.content.iter().zip(self.weights.iter().copied())
    }

    /// A word may weigh differently in the two, so this is the mean of both sides.
    fn shared(&self, other: &Self) -> f32 {
        let own = self.words().filter_map(|(word, weight)| {
            Some(weight + other.weights[other.wording.content.binary_search(word).ok()?])
        });
        own.sum::<f32>() / 2.0
    }

    pub fn is_identical(&self, other: &Self) -> bool {
        self.wording.sequence == other.wording.sequence
    }

    /// Dice's coefficient, from 0 to 1.
    pub fn likeness(&self, other: &Self) -> f32 {
        if self.is_identical(other) {
            1.0
        } else {
            2.0 * self.shared(other) / (self.total + other.total).max(f32::MIN_POSITIVE)
        }
    }

    /// How much of the shorter text the longer one holds: high when a text was cut down or extended.
    pub fn containment(&self, other: &Self) -> f32 {
        self.shared(other) / self.total.min(other.total).max(f32::MIN_POSITIVE)
    }

    /// Whether the two speak of the same things, however common those are in their document. A free
    /// paraphrase keeps little else.
    pub fn shares_topic(&self, other: &Self) -> bool {
        let told = |Self { wording, .. }: &Self| {
            wording.content.iter().filter(|word| !wording.stock.contains(word)).count()
        };
        let is_stock =
            |word| [self, other].iter().all(|profile| profile.wording.stock.contains(word));
        let shared =
            self.wording.content.iter().filter(|word| other.has(word) && !is_stock(word)).count();
        let shorter = told(self).min(told(other));
        shared > 1 && 3 * shared >= shorter
    }

    /// Whether this text comes from `one` rather than from `rival`, going only by the words in which
    /// those two differ. Siblings may differ by a single number, and a merged text has both sides.
    pub fn favours(&self, one: &Self, rival: &Self) -> bool {
        if self.is_identical(one) {
            return !self.is_identical(rival);
        }
        match (self.keeps(one, rival), self.keeps(rival, one)) {
            (None, None) => false,
            (one, rival) => one.unwrap_or(1.0) - rival.unwrap_or(0.0) >= CLEAR_LEAD,
        }
    }

    /// Whether this text, which is much like `other`, also has a telling part of `own`.
    pub fn merges(&self, own: &Self, other: &Self) -> bool {
        !self.is_identical(other) && self.keeps(own, other) >= Some(MERGED_SHARE)
    }

    /// The share that this text has of the words in `of` and not in `not`, if there are any.
    fn keeps(&self, of: &Self, not: &Self) -> Option<f32> {
        let own = || of.words().filter(|(word, _)| !not.has(word));
        let total: f32 = own().map(|(_, weight)| weight).sum();
        let kept: f32 = own().filter(|(word, _)| self.has(word)).map(|(_, weight)| weight).sum();
        (total > 0.0).then(|| kept / total)
    }
}

/// The places that occur in `found`: the most frequent first, and of those the nearest to `near`.
pub fn by_votes(mut found: Vec<usize>, near: usize) -> Vec<usize> {
    found.sort_unstable();
    let mut votes: Vec<_> = found.chunk_by(|a, b| a == b).collect();
    votes.sort_by_key(|run| (std::cmp::Reverse(run.len()), run[0].abs_diff(near)));
    votes.iter().map(|run| run[0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(text: &str) -> Profile {
        Weights::default().profile(Wording::of([text]))
    }

    #[test]
    fn case_punctuation_and_cited_ids_change_nothing() {
        let (one, other) =
            (profile("Fees grow daily (AC-2)."), profile("fees  grow, DAILY (AC-7)"));
        assert!(one.is_identical(&other));
        assert_eq!(one.likeness(&other), 1.0);
    }

    #[test]
    fn the_thresholds_part_a_rewording_from_a_replacement() {
        let old = profile("A late loan costs 50 cents a day.");
        assert!(old.likeness(&profile("Each day, late loans cost 50 cents.")) >= SAME);
        assert!(old.likeness(&profile("Volunteers can export the member list.")) < UNRELATED);
    }

    #[test]
    fn an_extended_text_contains_the_old_one() {
        let old = profile("Receipts are emailed.");
        let new = profile(
            "Receipts are emailed nightly, with tax shown apart, to the member and the treasurer.",
        );
        assert!(old.likeness(&new) < SAME && old.containment(&new) >= CONTAINED);
    }

    #[test]
    fn a_word_that_every_text_has_counts_for_less() {
        let texts =
            ["locker door opens", "locker alarm sounds", "locker light fades", "door light"];
        let mut weights = Weights::default();
        texts.iter().for_each(|text| weights.count(&Wording::of([*text])));
        let likeness =
            |a, b| weights.profile(Wording::of([a])).likeness(&weights.profile(Wording::of([b])));
        assert!(likeness("locker alarm", "locker fades") < likeness("locker alarm", "alarm fades"));
    }

    #[test]
    fn siblings_are_told_apart_by_the_words_in_which_they_differ() {
        let (drill, saw) =
            (profile("A drill is lent for 3 days"), profile("A saw is lent for 7 days"));
        let new = profile("Members borrow a drill for 3 days");
        assert!(new.favours(&drill, &saw) && !new.favours(&saw, &drill));
    }
}
