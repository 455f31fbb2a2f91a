//! The part of the judgement that is about the places where a few words became a few others.
//!
//! It sees what the terms hide: a particle, a word inside a phrase, a unit that has no number.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::judge::Judge;
use super::lexicon::{self, are_switched};
use super::opposites::{are_opposite, is_relation};
use super::terms::{Sense, root};
use super::tokens::Token;
use super::units::are_other_units;
use super::version::Version;
use super::{Aspect, Difference};
use crate::text::difference::changed_ranges;
use crate::text::phrases::is_among;

/// A spot is small with no more words than this on each side.
const SMALL: usize = 3;
/// Aligning takes time as the square of the words that differ, and this many are no small edit.
const MOST_ALIGNED: usize = 2000;
/// As roots. `fill in` is `fill out`, and `based on` is `based off`.
const WITH_EITHER_PARTICLE: &str = "fil bas";

/// Ranges of tokens, between tokens that stayed.
pub struct Spot {
    old: Range<usize>,
    new: Range<usize>,
}

impl Spot {
    pub fn is_small(&self) -> bool {
        self.old.len().max(self.new.len()) <= SMALL
    }
}

fn roots(tokens: &[Token]) -> impl Iterator<Item = &str> {
    tokens.iter().map(|token| root(&token.text))
}

pub fn spots(old: &[Token], new: &[Token]) -> Vec<Spot> {
    let [old, new] = [old, new].map(|tokens| roots(tokens).collect::<Vec<_>>());
    let changes = changed_ranges(&old, &new, MOST_ALIGNED);
    changes.into_iter().map(|[old, new]| Spot { old, new }).collect()
}

/// A short word after a number, which is a unit even when it is not a known one.
fn is_symbol(version: &Version, at: usize) -> bool {
    const LONGEST_SYMBOL: usize = 3;
    let [.., number, word] = &version.tokens[..=at] else { return false };
    number.text.starts_with(|c: char| c.is_ascii_digit())
        && word.text.chars().all(char::is_alphabetic)
        && word.text.chars().count() <= LONGEST_SYMBOL
        && lexicon::sense(&word.text).is_none()
        && !version.ends_quantity(at)
}

impl Judge<'_> {
    fn contrast(&self, spot: &Spot, o: usize, n: usize) -> Option<Aspect> {
        let (old, new) = (&self.edit.old, &self.edit.new);
        let (was, is) = (old.tokens[o].text.as_str(), new.tokens[n].text.as_str());
        let is_alone = spot.old.len() == 1 && spot.new.len() == 1;
        let is_sole_edit = is_alone && self.is_one_spot;
        let is_idiom = o > 0
            && is_among(root(&old.tokens[o - 1].text), WITH_EITHER_PARTICLE)
            && is_among(was, "in out on off");
        // `60 seconds` is `1 minute`, and the quantities were compared as wholes.
        let are_measures = old.ends_quantity(o) && new.ends_quantity(n);
        match () {
            _ if is_idiom => None,
            _ if are_opposite(was, is) && (self.is_one_spot || !is_relation(was)) => {
                Some(Aspect::Negation)
            }
            _ if is_sole_edit && are_switched(was, is) => Some(Aspect::Condition),
            _ if is_sole_edit && is_symbol(old, o) && is_symbol(new, n) => Some(Aspect::Unit),
            _ => (is_alone && !are_measures && are_other_units(was, is)).then_some(Aspect::Unit),
        }
    }

    pub(super) fn contrasts(&mut self, spots: &[Spot]) {
        let (old, new) = (&self.edit.old, &self.edit.new);
        let negates = |tokens: &[Token]| {
            tokens.iter().any(|token| lexicon::sense(&token.text) == Some(Sense::Negation))
        };
        let plain = spots.iter().filter(|spot| {
            spot.is_small()
                && !negates(&old.tokens[spot.old.clone()])
                && !negates(&new.tokens[spot.new.clone()])
        });
        // A word that went here and came in another spot only moved.
        let went: FxHashSet<_> =
            spots.iter().flat_map(|spot| roots(&old.tokens[spot.old.clone()])).collect();
        let came: FxHashSet<_> =
            spots.iter().flat_map(|spot| roots(&new.tokens[spot.new.clone()])).collect();
        let has_moved = |&(o, n): &(usize, usize)| {
            came.contains(root(&old.tokens[o].text)) || went.contains(root(&new.tokens[n].text))
        };
        let found = plain.filter_map(|spot| {
            let pairs = spot.old.clone().flat_map(|o| spot.new.clone().map(move |n| (o, n)));
            pairs.filter(|pair| !has_moved(pair)).find_map(|(o, n)| {
                let aspect = self.contrast(spot, o, n)?;
                Some(Difference { aspect, old: old.word(o).into(), new: new.word(n).into() })
            })
        });
        self.found = found.collect();
    }
}
