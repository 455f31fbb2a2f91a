//! Two versions of a text, with the terms that they share paired off.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::terms::{Sense, Term, terms};

/// How many terms away a negation or a bound still acts, as in `not take longer than`.
const REACH: usize = 4;

pub struct Version<'a> {
    text: &'a str,
    pub terms: Vec<Term>,
    /// For each term, whether it has no partner yet.
    pub is_open: Vec<bool>,
}

impl<'a> Version<'a> {
    pub fn of(text: &'a str) -> Self {
        let terms = terms(text);
        Self { text, is_open: vec![true; terms.len()], terms }
    }

    pub fn written(&self, index: usize) -> &'a str {
        &self.text[self.terms[index].span.clone()]
    }

    /// The terms of one kind that have no partner.
    pub fn open(&self, kind: fn(&Sense) -> bool) -> impl Iterator<Item = usize> + '_ {
        (0..self.terms.len()).filter(move |&at| self.is_open[at] && kind(&self.terms[at].sense))
    }

    fn near(
        &self,
        index: usize,
        others: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = usize> {
        others.take(REACH).take_while(move |&at| self.terms[at].clause == self.terms[index].clause)
    }

    /// The few terms before it in its clause, nearest first.
    pub fn before(&self, index: usize) -> impl Iterator<Item = usize> {
        self.near(index, (0..index).rev())
    }

    pub fn after(&self, index: usize) -> impl Iterator<Item = usize> {
        self.near(index, index + 1..self.terms.len())
    }

    /// The negation that acts on a term.
    pub fn negation_of(&self, index: usize) -> Option<usize> {
        self.before(index).find(|&at| self.terms[at].sense == Sense::Negation)
    }

    /// The quantity that a bound limits: `at most 3`, or `3 tools or fewer`.
    pub fn limited_by(&self, bound: usize) -> Option<usize> {
        let is_quantity = |at: &usize| self.terms[*at].quantity().is_some();
        let (ahead, behind) =
            (self.after(bound).find(is_quantity), self.before(bound).find(is_quantity));
        if matches!(self.terms[bound].word.as_str(), "or" | "+") {
            behind
        } else {
            ahead.or(behind)
        }
    }
}

pub struct Edit<'a> {
    pub old: Version<'a>,
    pub new: Version<'a>,
}

impl Edit<'_> {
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
        pairs.into_iter().for_each(|pair| self.close(pair));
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

/// Where a term stands, going by more or less of what is around it.
pub type Place = fn(&Version, usize) -> String;

pub fn between(version: &Version, at: usize) -> String {
    format!("{} {}", version.terms[at].previous, version.terms[at].next)
}

pub fn by_next(version: &Version, at: usize) -> String {
    version.terms[at].next.clone()
}

pub fn by_previous(version: &Version, at: usize) -> String {
    version.terms[at].previous.clone()
}

pub fn anywhere(_: &Version, _: usize) -> String {
    String::new()
}
