//! One side of an edit: its terms, which of them have a partner, and what stands around each.

use super::terms::{Sense, Term, root, terms};
use super::tokens::{Token, tokens};

/// How many terms away a bound or an obligation still acts.
const REACH: usize = 4;
/// A negation acts further, as in `not let the rate stray from its setting by more than`.
const SCOPE: usize = 16;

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
