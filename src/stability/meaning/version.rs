//! One side of an edit: its terms, which of them have a partner, and what stands around each.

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
        let around = self.earlier(index, SCOPE).chain(self.later(index, SCOPE));
        let mut words = around.filter(|&at| self.terms[at].sense == Sense::Content).peekable();
        words.peek().is_some() && words.all(|at| self.is_open[at])
    }

    /// The nearest words on each side of a term, in its clause, that both versions have.
    pub fn anchors(&self, index: usize) -> Vec<usize> {
        let earlier = self.earlier(index, SIGHT).filter_map(|at| self.anchor[at]);
        let later = self.later(index, SIGHT).filter_map(|at| self.anchor[at]);
        earlier.take(ANCHORS).chain(later.take(ANCHORS)).collect()
    }

    fn in_clause(
        &self,
        index: usize,
        others: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = usize> {
        others.take_while(move |&at| self.terms[at].clause == self.terms[index].clause)
    }

    /// At most this many terms before it in its clause, nearest first.
    fn earlier(&self, index: usize, most: usize) -> impl Iterator<Item = usize> {
        self.in_clause(index, (0..index).rev().take(most))
    }

    fn later(&self, index: usize, most: usize) -> impl Iterator<Item = usize> {
        self.in_clause(index, (index + 1..self.terms.len()).take(most))
    }

    /// The few terms before it in its clause, nearest first.
    pub fn before(&self, index: usize) -> impl Iterator<Item = usize> {
        self.earlier(index, REACH)
    }

    pub fn after(&self, index: usize) -> impl Iterator<Item = usize> {
        self.later(index, REACH)
    }

    /// The negation without a partner that may act on a term.
    pub fn negation_of(&self, index: usize) -> Option<usize> {
        self.earlier(index, SCOPE)
            .find(|&at| self.is_open[at] && self.terms[at].sense == Sense::Negation)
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
