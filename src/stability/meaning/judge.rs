//! Which of the terms that an edit left without a partner change what the text asks for.
//!
//! A rewording moves, adds and drops such terms too. So the more of the other words changed, the more
//! it takes: a term must have turned into its opposite, in the same place.

use rustc_hash::FxHashSet;

use super::edit::{Edit, Place, Version, anywhere, between, by_next, by_previous};
use super::lexicon::{are_opposite, are_switched, is_relation, may_deny};
use super::terms::{Sense, Term};
use super::{Aspect, Difference};

/// With this share of its content words kept, a text is much the same, and one neighbour shows a place.
const MUCH_THE_SAME: f32 = 0.7;

pub struct Judge<'a> {
    pub edit: Edit<'a>,
    pub found: Vec<Difference>,
    /// No content word came or went.
    pub is_tight: bool,
    /// One term took the place of another, and that is all.
    pub is_one_word: bool,
    pub is_much_the_same: bool,
}

fn is_content(sense: &Sense) -> bool {
    *sense == Sense::Content
}

fn is_negation(sense: &Sense) -> bool {
    *sense == Sense::Negation
}

pub fn judge(old: &str, new: &str) -> Vec<Difference> {
    let edit = Edit { old: Version::of(old), new: Version::of(new) };
    let (old, new) = (&edit.old.terms, &edit.new.terms);
    let changed = old.iter().zip(new).filter(|(a, b)| a.key != b.key).count();
    let is_one_word = old.len() == new.len() && changed == 1;
    let words = edit.old.open(is_content).count() + edit.new.open(is_content).count();
    let kept = 2 * edit.pairs(is_content, |version, at| version.terms[at].key.clone()).len();
    let is_much_the_same = kept as f32 >= MUCH_THE_SAME * words as f32;
    let mut judge =
        Judge { edit, found: Vec::new(), is_tight: kept == words, is_one_word, is_much_the_same };
    judge.opposites();
    judge.bounds();
    judge.quantities();
    judge.obligations();
    judge.negations();
    judge.switches();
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

    fn opposites(&mut self) {
        self.edit.settle(is_content, between);
        self.opposites_at(between, true, true);
        self.edit.settle_all(is_content);
        self.opposites_at(by_next, self.is_much_the_same, true);
        self.opposites_at(by_previous, self.is_much_the_same, false);
    }

    fn opposites_at(&mut self, place: Place, is_telling: bool, with_relations: bool) {
        for (o, n) in self.edit.pairs(is_content, place) {
            let (old, new) = (&self.edit.old.terms[o].word, &self.edit.new.terms[n].word);
            let counts = is_telling && (with_relations || !is_relation(old));
            if are_opposite(old, new) && !self.edit.cancels((o, n)) && counts {
                self.report(Aspect::Negation, Some(o), Some(n));
            }
        }
    }

    fn negations(&mut self) {
        [between, by_next, by_previous]
            .into_iter()
            .for_each(|place| self.edit.settle(is_negation, place));
        // `No file is written` is `A file is not written`, but in another clause it denies something else.
        for (o, n) in self.edit.pairs(is_negation, anywhere) {
            let is_near = |version: &Version, at, word: &str| {
                version.before(at).chain(version.after(at)).any(|at| version.terms[at].key == word)
            };
            let Edit { old, new } = &self.edit;
            if !self.is_tight
                || is_near(old, o, &new.terms[n].next)
                || is_near(new, n, &old.terms[o].next)
            {
                self.edit.close((o, n));
            }
        }
        let is_only = |sense: &Sense| *sense == Sense::Only;
        self.edit.settle_all(is_only);
        let versions = [&self.edit.new, &self.edit.old];
        // `is absent` is `is not there`, and `is not lost` is `is kept`.
        let has_denial = versions.iter().any(|version| {
            version
                .open(is_content)
                .map(|at| &version.terms[at].word)
                .any(|word| may_deny(word) && !is_relation(word))
        });
        // `only if` is `not unless`, and `0 errors` is `no errors`.
        let other_denies = versions.map(|other| {
            other.open(|_| true).map(|at| &other.terms[at]).any(|term| match &term.sense {
                Sense::Quantity(quantity) => quantity.value == "0",
                Sense::Bound(_) | Sense::Only => true,
                _ => false,
            })
        });
        let affirmed = versions.map(affirmed_words);
        let is_answered = versions.map(|other| other.open(is_negation).next().is_some());
        let (is_tight, is_much_the_same) = (self.is_tight, self.is_much_the_same);
        self.report_each(Aspect::Negation, is_negation, |version, at, is_new| {
            let (term, affirmed) = (&version.terms[at], &affirmed[usize::from(is_new)]);
            let has = |previous: Option<&String>| {
                affirmed.contains(&(previous.cloned(), term.next.clone()))
            };
            !has_denial
                && !other_denies[usize::from(is_new)]
                && (is_tight || has(Some(&term.previous)) || is_much_the_same && has(None))
        });
        if is_tight {
            self.report_each(Aspect::Condition, is_only, |version, at, is_new| {
                !is_answered[usize::from(is_new)] && version.limited_by(at).is_none()
            });
        }
    }

    fn switches(&mut self) {
        let Edit { old, new } = &self.edit;
        let changed = old.terms.iter().zip(&new.terms).position(|(a, b)| a.key != b.key);
        let Some(at) = changed.filter(|_| self.is_one_word && self.found.is_empty()) else {
            return;
        };
        let (was, is) = (&old.terms[at].word, &new.terms[at].word);
        if are_switched(was, is) || are_opposite(was, is) {
            self.report(Aspect::Condition, Some(at), Some(at));
        }
    }
}

/// Each content word that follows no negation in its clause, by itself and with the one before it.
fn affirmed_words(version: &Version) -> FxHashSet<(Option<String>, String)> {
    let clauses = version.terms.chunk_by(|a, b| a.clause == b.clause);
    let plain =
        clauses.flat_map(|clause| clause.iter().take_while(|term| !is_negation(&term.sense)));
    let forms = |term: &Term| {
        [None, Some(term.previous.clone())].map(|previous| (previous, term.key.clone()))
    };
    plain.filter(|term| is_content(&term.sense)).flat_map(forms).collect()
}
