//! Two versions of a text, with the terms that they share paired off.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::terms::{Sense, Term, root, terms};
use super::tokens::{Token, tokens};

/// How many terms away a bound or an obligation still acts.
const REACH: usize = 4;
/// A negation acts further, as in `not let the rate stray from its setting by more than`.
const SCOPE: usize = 16;
/// A term's place is told by this many kept words on each side of it, within this many terms.
const ANCHORS: usize = 2;
const SIGHT: usize = 8;

pub struct Version<'a> {
    text: &'a str,
    pub tokens: Vec<Token>,
    pub terms: Vec<Term>,
    /// For each term, whether it has no partner yet.
    pub is_open: Vec<bool>,
    /// For each content word that both versions have, its place in the old one.
    pub anchor: Vec<Option<usize>>,
}

impl<'a> Version<'a> {
    pub fn of(text: &'a str) -> Self {
        let tokens = tokens(text);
        let terms = terms(&tokens);
        let (is_open, anchor) = (vec![true; terms.len()], vec![None; terms.len()]);
        Self { text, tokens, terms, is_open, anchor }
    }

    pub fn word(&self, token: usize) -> &'a str {
        &self.text[self.tokens[token].span.clone()]
    }

    /// Whether a token is the last of a quantity, as its unit is.
    pub fn ends_quantity(&self, token: usize) -> bool {
        let end = self.tokens[token].span.end;
        let found = self.terms.binary_search_by_key(&end, |term| term.span.end);
        found.is_ok_and(|at| self.terms[at].quantity().is_some())
    }

    /// With the letters before it, since the `2` of `M2` says little by itself.
    pub fn written(&self, index: usize) -> &'a str {
        let span = &self.terms[index].span;
        let start = self.text[..span.start].trim_end_matches(|c: char| c.is_ascii_alphabetic());
        let is_number = self.text[span.start..].starts_with(|c: char| c.is_ascii_digit());
        &self.text[if is_number { start.len() } else { span.start }..span.end]
    }

    /// The terms of one kind that have no partner.
    pub fn open(&self, kind: fn(&Sense) -> bool) -> impl Iterator<Item = usize> + '_ {
        (0..self.terms.len()).filter(move |&at| self.is_open[at] && kind(&self.terms[at].sense))
    }

    /// Whether a term without a partner is a form of one of the space-separated `words`.
    pub fn has_new(&self, words: &str) -> bool {
        let roots: Vec<_> = words.split(' ').map(root).collect();
        self.open(|sense| *sense != Sense::Filler)
            .any(|at| roots.contains(&root(&self.terms[at].word)))
    }

    /// The content word that a negation acts on, as an anchor, if the other version has it too.
    pub fn head(&self, negation: usize) -> Option<usize> {
        self.anchor[self.after(negation).find(|&at| self.terms[at].sense == Sense::Content)?]
    }

    /// Whether a term's clause came or went as a whole. Its `not` or `may` turns nothing that was there.
    pub fn is_aside(&self, index: usize) -> bool {
        let is_own = |at: &usize| self.terms[*at].clause == self.terms[index].clause;
        let earlier = (0..index).rev().take(SCOPE).take_while(is_own);
        let later = (index + 1..self.terms.len()).take(SCOPE).take_while(is_own);
        let mut words =
            earlier.chain(later).filter(|&at| self.terms[at].sense == Sense::Content).peekable();
        words.peek().is_some() && words.all(|at| self.is_open[at])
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

    /// The negation without a partner that may act on a term.
    pub fn negation_of(&self, index: usize) -> Option<usize> {
        let earlier = (0..index).rev().take(SCOPE);
        let mut own = earlier.take_while(|&at| self.terms[at].clause == self.terms[index].clause);
        own.find(|&at| self.is_open[at] && self.terms[at].sense == Sense::Negation)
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

    /// The nearest words on each side of a term, in its clause, that both versions have.
    pub fn anchors(&self, side: Side, at: usize) -> Vec<usize> {
        let version = self.version(side);
        let nearest = |others: &mut dyn Iterator<Item = usize>| -> Vec<usize> {
            let own = others
                .take(SIGHT)
                .take_while(|&other| version.terms[other].clause == version.terms[at].clause);
            own.filter_map(|other| version.anchor[other]).take(ANCHORS).collect()
        };
        [nearest(&mut (0..at).rev()), nearest(&mut (at + 1..version.terms.len()))].concat()
    }

    /// The open content words, one of each version, that share an anchor. Those that share most go first.
    pub fn near_pairs(&self) -> Vec<(usize, usize)> {
        let is_content = |sense: &Sense| *sense == Sense::Content;
        let mut by_anchor: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        for o in self.old.open(is_content) {
            self.anchors(Side::Old, o)
                .into_iter()
                .for_each(|anchor| by_anchor.entry(anchor).or_default().push(o));
        }
        let mut shared: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        for n in self.new.open(is_content) {
            let anchors = self.anchors(Side::New, n);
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

// Where a term stands, going by more or less of what is around it.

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
