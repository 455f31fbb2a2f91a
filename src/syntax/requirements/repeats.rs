//! Of the lines that start with one ID: which defines it, which only repeat it, and which define it again.

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::candidate::{Candidate, Prominence, Shape, is_standard};
use super::topic::Topic;
use crate::model::id::Id;
use crate::syntax::wording::{Wording, mostly_overlap};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Occurrence {
    /// It defines the ID. Two such lines are a duplicate.
    Defines,
    /// It is about what this candidate defines.
    Repeats(usize),
    /// Nothing defines its ID, and it does not either, for this reason.
    Mentions(&'static str),
}

/// Whether most words of the shorter text are in the other.
pub fn shares_most_words(one: &str, other: &str) -> bool {
    mostly_overlap(&Wording::of([one]).content, &Wording::of([other]).content)
}

pub fn is_alike(one: &Candidate, other: &Candidate) -> bool {
    shares_most_words(&one.definition.text, &other.definition.text)
}

/// How many lines a list or table has, and how many of them only repeat an ID from elsewhere.
#[derive(Default, Clone, Copy)]
struct ListCounts {
    lines: usize,
    repeats: usize,
    /// Of those, the ones whose ID is defined further up.
    late: usize,
    /// The rows that have the ID of the row directly above, with another text.
    continued: usize,
}

/// Identifies the list or table that a line is in. Items and rows under one heading are two lists.
fn list_of(candidate: &Candidate) -> (usize, Shape) {
    (candidate.headings.list, candidate.shape)
}

pub fn occurrences(candidates: &[Candidate]) -> Vec<Occurrence> {
    let firsts = plainest(candidates);
    let mut lists: FxHashMap<_, ListCounts> = FxHashMap::default();
    for (index, one) in candidates.iter().enumerate() {
        let (first, list) = (firsts[one.id()], lists.entry(list_of(one)).or_default());
        let is_repeat = list_of(&candidates[first]) != list_of(one);
        list.lines += 1;
        list.repeats += usize::from(is_repeat);
        list.late += usize::from(is_repeat && first < index);
        list.continued += usize::from(
            one.shape == Shape::Row && first + 1 == index && !is_alike(&candidates[first], one),
        );
    }
    let firm = candidates.iter().filter(|one| one.prominence < Prominence::History);
    let firm: FxHashSet<_> = firm.map(|one| one.id().family()).collect();
    let owning: FxHashSet<_> = candidates.iter().filter_map(|one| one.id().owner()).collect();
    let role = |(index, one): (usize, &Candidate)| {
        let (first, list) = (firsts[one.id()], lists[&list_of(one)]);
        if first != index {
            let is_duplicate = is_duplicate(&candidates[first], one, list);
            return if is_duplicate { Occurrence::Defines } else { Occurrence::Repeats(first) };
        }
        let asks = || one.asks();
        match one.prominence {
            _ if owning.contains(one.id()) && one.prominence < Prominence::Matrix => {
                Occurrence::Defines
            }
            Prominence::Matrix
                if !asks() && (firm.contains(one.id().family()) || !one.is_statement()) =>
            {
                Occurrence::Mentions("a traceability table cites, and does not define")
            }
            Prominence::History if !asks() && firm.contains(one.id().family()) => {
                Occurrence::Mentions("it stands in a list of changes")
            }
            Prominence::Inner
                if one.topic() == Some(Topic::Other) && one.shape != Shape::Heading =>
            {
                Occurrence::Mentions("another requirement only refers to it")
            }
            // The row of a removed ID may linger among those that repeat the others.
            _ if one.shape == Shape::Row && 4 * list.late >= 3 * list.lines && !asks() => {
                Occurrence::Mentions("it stands in an index of IDs that are defined above")
            }
            _ if one.is_statement() || one.shape == Shape::Heading => Occurrence::Defines,
            Prominence::Inner if !asks() => {
                Occurrence::Mentions("it stands under another requirement, and says little")
            }
            _ if 2 * list.late >= list.lines => {
                Occurrence::Mentions("it stands in an index, and says little")
            }
            _ => Occurrence::Defines,
        }
    };
    candidates.iter().enumerate().map(role).collect()
}

/// For each ID, the candidate that defines it: a heading before a line before a row, and then the first.
fn plainest<'c>(candidates: &'c [Candidate]) -> FxHashMap<&'c Id, usize> {
    let stating = candidates.iter().filter(|one| {
        one.shape == Shape::Row
            && !one.definition.text.is_empty()
            && matches!(one.prominence, Prominence::Loose | Prominence::Recap)
    });
    let stated: FxHashSet<_> = stating.map(Candidate::id).collect();
    let rank = |one: &Candidate| {
        // A bare heading only gathers the criteria of what a table states.
        let gathers =
            one.shape != Shape::Row && one.definition.text.is_empty() && stated.contains(one.id());
        let form = match one.shape {
            Shape::Heading => 0,
            Shape::Row => 2,
            _ => 1,
        };
        (gathers, one.prominence, one.is_part, form)
    };
    (0..candidates.len())
        .into_grouping_map_by_with_hasher(|&at| candidates[at].id(), FxBuildHasher)
        .min_by_key(|_, &at| rank(&candidates[at]))
}

/// Only a repeat in the same form, beside the first or among new IDs, is a second definition.
fn is_duplicate(first: &Candidate, repeat: &Candidate, list: ListCounts) -> bool {
    let (prominence, is_same_list) =
        (first.prominence, first.headings.list == repeat.headings.list);
    let is_standard = is_standard(first.id());
    let is_stated = is_standard && prominence == Prominence::Stated;
    let is_same_form = first.shape == repeat.shape
        || is_stated && first.is_criterion()
        || is_same_list && first.is_item() && repeat.is_item();
    if !is_same_form || prominence != repeat.prominence || repeat.is_part {
        return false;
    }
    let is_among_new = 2 * list.repeats <= list.lines;
    let states = |one: &Candidate| one.shape == Shape::Heading || one.is_statement();
    match prominence {
        Prominence::History | Prominence::Matrix => false,
        _ if is_stated => true,
        // Several requirements each have a row for each of their criteria.
        _ if list.continued > 1 => false,
        Prominence::Aside => false,
        // Several requirements may each name the same other one.
        Prominence::Nested | Prominence::Inner => is_same_list && first.owner == repeat.owner,
        Prominence::Recap => is_same_list,
        _ if is_same_list => true,
        _ if is_standard && first.is_criterion() && first.owner.is_some() => is_among_new,
        _ => {
            is_among_new
                && first.headings.chapter == repeat.headings.chapter
                && states(first)
                && states(repeat)
                && !is_alike(first, repeat)
        }
    }
}
