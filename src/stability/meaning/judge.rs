//! Which of the terms that an edit left without a partner change what the text asks for.
//!
//! A rewording moves, adds and drops such terms too. So the more of the other words changed, the more
//! it takes: a term must have turned into its opposite, in the same place.

use super::edit::Edit;
use super::spots::{Spot, spots};
use super::terms::{Sense, is_content};
use super::version::Version;
use super::{Aspect, Difference};

/// With this share of its content words kept, a text is much the same, and one neighbour shows a place.
const MUCH_THE_SAME: f32 = 0.7;
/// So is a short one in which only this many came or went.
const FEW_WORDS: usize = 4;

pub struct Judge<'a> {
    pub edit: Edit<'a>,
    pub found: Vec<Difference>,
    /// No content word came or went.
    pub is_tight: bool,
    /// One term took the place of another, and that is all.
    pub is_one_word: bool,
    /// A few words took the place of a few others, and that is all.
    pub is_one_spot: bool,
    pub is_much_the_same: bool,
    /// A negation or an opposite came or went, even if another undid it.
    pub has_turns: bool,
}

pub fn judge(old: &str, new: &str) -> Vec<Difference> {
    let edit = Edit { old: Version::of(old), new: Version::of(new) };
    let (old, new) = (&edit.old.terms, &edit.new.terms);
    let changed = old.iter().zip(new).filter(|(a, b)| a.key != b.key).count();
    let is_one_word = old.len() == new.len() && changed == 1;
    let words = edit.old.open(is_content).count() + edit.new.open(is_content).count();
    let kept = 2 * edit.pairs(is_content, |version, at| version.terms[at].key.clone()).len();
    let is_much_the_same = kept as f32 >= MUCH_THE_SAME * words as f32 || words - kept <= FEW_WORDS;
    let spots = spots(&edit.old.tokens, &edit.new.tokens);
    let mut judge = Judge {
        edit,
        found: Vec::new(),
        is_tight: kept == words,
        is_one_word,
        is_one_spot: matches!(&spots[..], [spot] if spot.is_small()),
        is_much_the_same,
        has_turns: false,
    };
    let turned = judge.pair_words(spots.iter().all(Spot::is_small));
    judge.edit.settle_kin();
    judge.pair_negations();
    judge.bounds();
    judge.quantities();
    judge.obligations();
    judge.polarity(&turned);
    judge.conditions();
    if is_much_the_same && judge.found.is_empty() && !judge.has_turns {
        judge.contrasts(&spots);
    }
    judge.found
}

impl Judge<'_> {
    pub fn report(&mut self, aspect: Aspect, old: Option<usize>, new: Option<usize>) {
        let written = |version: &mut Version, at: Option<usize>| {
            at.inspect(|&at| version.is_open[at] = false)
                .map_or("", |at| version.written(at))
                .to_owned()
        };
        let (old, new) = (written(&mut self.edit.old, old), written(&mut self.edit.new, new));
        self.found.push(Difference { aspect, old, new });
    }

    /// Reports the open terms of one kind that `counts`, which is given their own version first.
    pub fn report_each(
        &mut self,
        aspect: Aspect,
        kind: fn(&Sense) -> bool,
        counts: impl Fn(&Version, usize, bool) -> bool,
    ) {
        let Edit { old, new } = &self.edit;
        let gone: Vec<_> = old.open(kind).filter(|&at| counts(old, at, false)).collect();
        let come: Vec<_> = new.open(kind).filter(|&at| counts(new, at, true)).collect();
        gone.into_iter().for_each(|at| self.report(aspect, Some(at), None));
        come.into_iter().for_each(|at| self.report(aspect, None, Some(at)));
    }
}
