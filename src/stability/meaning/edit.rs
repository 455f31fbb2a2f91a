//! Two versions of a text, with the terms that they share paired off.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::terms::{Sense, is_content, root};
use super::version::{Version, anywhere, between, by_next, by_previous};

#[derive(Clone, Copy)]
pub enum Side {
    Old,
    New,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Old, Self::New];

    pub fn other(self) -> Self {
        match self {
            Self::Old => Self::New,
            Self::New => Self::Old,
        }
    }

    /// A term of this side, as a pair that lacks its other half.
    pub fn place(self, at: usize) -> (Option<usize>, Option<usize>) {
        match self {
            Self::Old => (Some(at), None),
            Self::New => (None, Some(at)),
        }
    }
}

pub struct Edit<'a> {
    pub old: Version<'a>,
    pub new: Version<'a>,
}

impl Edit<'_> {
    /// Pairs off a word with another form of it that has another sense: `normally` and `as normal`.
    pub fn settle_kin(&mut self) {
        let is_shifty =
            |sense: &Sense| matches!(sense, Sense::Content | Sense::Hedge | Sense::Obligation(_));
        for (o, n) in self.pairs(is_shifty, |version, at| root(&version.terms[at].word).to_owned())
        {
            if (self.old.terms[o].sense == Sense::Content)
                != (self.new.terms[n].sense == Sense::Content)
            {
                self.close((o, n));
            }
        }
    }

    pub fn version(&self, side: Side) -> &Version<'_> {
        match side {
            Side::Old => &self.old,
            Side::New => &self.new,
        }
    }

    /// The open content words, one of each version, that share an anchor. Those that share most go first.
    pub fn near_pairs(&self) -> Vec<(usize, usize)> {
        let mut by_anchor: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for o in self.old.open(is_content) {
            self.old
                .anchors(o)
                .into_iter()
                .for_each(|anchor| by_anchor.entry(anchor).or_default().push(o));
        }
        let mut shared: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        for n in self.new.open(is_content) {
            let anchors = self.new.anchors(n);
            for &o in anchors.iter().filter_map(|anchor| by_anchor.get(anchor)).flatten() {
                *shared.entry((o, n)).or_default() += 1;
            }
        }
        let mut pairs: Vec<_> = shared.into_iter().collect();
        pairs.sort_by_key(|&(pair, count)| (usize::MAX - count, pair));
        pairs.into_iter().map(|(pair, _)| pair).collect()
    }

    /// The open terms of one kind whose keys are equal, paired in order.
    pub fn pairs<K: Hash + Eq>(
        &self,
        kind: fn(&Sense) -> bool,
        key: impl Fn(&Version, usize) -> K,
    ) -> Vec<(usize, usize)> {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        self.old
            .open(kind)
            .for_each(|o| waiting.entry(key(&self.old, o)).or_default().push_back(o));
        let partner = |n| Some((waiting.get_mut(&key(&self.new, n))?.pop_front()?, n));
        self.new.open(kind).filter_map(partner).collect()
    }

    pub fn close(&mut self, (o, n): (usize, usize)) {
        (self.old.is_open[o], self.new.is_open[n]) = (false, false);
    }

    /// Pairs off the terms that say the same in the same place.
    pub fn settle<K: Hash + Eq>(
        &mut self,
        kind: fn(&Sense) -> bool,
        place: impl Fn(&Version, usize) -> K,
    ) {
        let pairs =
            self.pairs(kind, |version, at| (version.terms[at].key.clone(), place(version, at)));
        for (o, n) in pairs {
            self.close((o, n));
            if self.old.terms[o].sense == Sense::Content {
                (self.old.anchor[o], self.new.anchor[n]) = (Some(o), Some(o));
            }
        }
    }

    /// Pairs off the terms that say the same, wherever they stand. Those that kept a neighbour go first.
    pub fn settle_all(&mut self, kind: fn(&Sense) -> bool) {
        [between, by_next, by_previous, anywhere]
            .into_iter()
            .for_each(|place| self.settle(kind, place));
    }

    /// Whether one of two opposite terms is negated, so that they agree. That negation is then spent.
    pub fn cancels(&mut self, (o, n): (usize, usize)) -> bool {
        match (self.old.negation_of(o), self.new.negation_of(n)) {
            (Some(not), None) => self.old.is_open[not] = false,
            (None, Some(not)) => self.new.is_open[not] = false,
            _ => return false,
        }
        true
    }
}
