//! What became of a scope's IDs between two versions, and which citations that leaves behind.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::faults::Drift;
use super::pairing::Comparison;
use super::similarity::{CONTAINED, SAME};
use crate::index::Cited;
use crate::model::id::{Citation, Id};

#[derive(Debug, Default, Clone)]
pub struct Shift {
    /// The IDs whose text is no longer theirs, each with the ID that has it now, if any does.
    pub fates: BTreeMap<Id, Option<Id>>,
    /// The IDs whose text changed so far that, under another ID, it would not be taken for the same.
    pub rewritten: BTreeSet<Id>,
}

/// An ID that a line cites, and that no longer names what the line meant.
pub struct Stale<'a> {
    pub cited: &'a Cited,
    pub id: Id,
    /// What that is called now.
    pub now: Option<Id>,
}

impl Shift {
    pub fn of(comparison: &Comparison) -> Self {
        let Comparison { old, pairing, .. } = comparison;
        // Another padding, or a split into lettered parts, is still the ID that was cited.
        let moved = comparison.moved().filter(|(from, to)| !to.id().respells(from.id()));
        let mut shift =
            Self::of_moves(moved.map(|(from, to)| (from.id().clone(), to.id().clone())));
        shift.fates.extend(pairing.removed.iter().map(|&o| (old[o].id().clone(), None)));
        for (o, n, drift) in comparison.drifts() {
            let (was, is) = (comparison.old_profile(o), comparison.new_profile(n));
            if drift == Drift::Replaced {
                shift.fates.insert(old[o].id().clone(), None);
            } else if drift != Drift::Translated
                && was.likeness(is) < SAME
                && was.containment(is) < CONTAINED
            {
                shift.rewritten.insert(old[o].id().clone());
            }
        }
        if !shift.is_empty() {
            // Nobody can tell which of two definitions a citation meant.
            for id in old.iter().map(|item| item.id()).duplicates_with_hasher(FxBuildHasher) {
                shift.fates.remove(id);
            }
        }
        shift
    }

    /// The shift of these moves alone.
    pub fn of_moves(moves: impl IntoIterator<Item = (Id, Id)>) -> Self {
        let fates = moves.into_iter().map(|(from, to)| (from, Some(to))).collect();
        Self { fates, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.fates.is_empty()
    }

    /// The ID that has the text which `id` had.
    pub fn follow<'a>(&'a self, id: &'a Id) -> Option<&'a Id> {
        self.fates.get(id).map_or(Some(id), Option::as_ref)
    }

    /// This shift, and then a later one.
    pub fn then(&self, later: &Self) -> Self {
        let ends = self.fates.keys().chain(later.fates.keys()).map(|id| {
            (id.clone(), self.follow(id).and_then(|between| later.follow(between)).cloned())
        });
        let fates = ends.filter(|(id, end)| end.as_ref() != Some(id)).collect();
        let rewritten = self.fates.keys().chain(&later.rewritten);
        let rewritten =
            rewritten.filter(|id| self.follow(id).is_some_and(|own| later.rewritten.contains(own)));
        Self { fates, rewritten: rewritten.chain(&self.rewritten).cloned().collect() }
    }

    /// The moved or removed IDs that a citation names, each with its new ID.
    pub fn touched<'a>(
        &'a self,
        citation: &'a Citation,
    ) -> impl Iterator<Item = (&'a Id, Option<&'a Id>)> {
        let within = self.fates.range::<Id, _>(citation.lookup_range());
        within.filter(|(id, _)| names(citation, id)).map(|(id, now)| (id, now.as_ref()))
    }

    /// Every moved or removed ID that a line cites, even if the line as a whole still names the same
    /// texts.
    pub fn named_by<'a>(&self, line: &[&'a Cited]) -> Vec<Stale<'a>> {
        let named = line.iter().flat_map(|&cited| {
            let touched = self.touched(&cited.citation);
            touched.map(move |(id, now)| Stale { cited, id: id.clone(), now: now.cloned() })
        });
        named.collect()
    }

    /// What the citations of one unchanged line no longer name. `defined` are the IDs of today.
    pub fn stale<'a>(&self, line: &[&'a Cited], defined: &BTreeSet<Id>) -> Vec<Stale<'a>> {
        // IDs may trade places within a sentence, but each sentence speaks of its own.
        let is_one_sentence = |one: &&Cited, next: &&Cited| {
            let gap =
                one.at.source.text.get(one.at.span.end..next.at.span.start).unwrap_or_default();
            let words = gap.split_whitespace().filter(|own| own.contains(char::is_alphabetic));
            !gap.contains(". ") || words.count() < 2
        };
        line.chunk_by(is_one_sentence).flat_map(|own| self.stale_among(own, defined)).collect()
    }

    fn stale_among<'a>(&self, line: &[&'a Cited], defined: &BTreeSet<Id>) -> Vec<Stale<'a>> {
        let mut found = self.named_by(line);
        let new_ids = found.iter().flat_map(|own| own.now.clone()).collect();
        let named = named_among(line.iter().copied(), &new_ids);
        found.retain(|Stale { cited: Cited { citation, .. }, id, now }| match now {
            Some(now) => {
                !named.contains(now)
                    || !defined.contains(id) && citation.ends().any(|end| end.id == *id)
            }
            // A range may span a removed ID, and a citation of nothing is `id-dangling`.
            None => citation.last.is_none() && defined.contains(id),
        });
        found
    }
}

/// Requirement `2` sorts between criteria `1.9` and `2.1`, and is no part of a range of them.
pub fn names(citation: &Citation, id: &Id) -> bool {
    citation.covers(id) && (citation.last.is_none() || id.kind() == citation.first.id.kind())
}

/// Those of `ids` that one of these citations names.
pub fn named_among<'a>(
    citations: impl Iterator<Item = &'a Cited>,
    ids: &BTreeSet<Id>,
) -> BTreeSet<Id> {
    let named = citations.flat_map(|Cited { citation, .. }| {
        ids.range::<Id, _>(citation.lookup_range()).filter(|id| names(citation, id))
    });
    named.cloned().collect()
}

/// The citations of each line, in the order in which they are written.
pub fn by_line(citations: &[Cited]) -> Vec<Vec<&Cited>> {
    let mut lines: BTreeMap<_, Vec<&Cited>> = BTreeMap::new();
    for cited in citations {
        lines.entry((cited.at.path(), cited.at.line())).or_default().push(cited);
    }
    lines.values_mut().for_each(|line| line.sort_by_key(|cited| cited.at.span));
    lines.into_values().collect()
}

impl Stale<'_> {
    /// `TRD-004 still cites AC-2, whose text is now AC-3`
    pub fn label(&self) -> String {
        let Self { cited, id, now } = self;
        match now {
            Some(now) => format!("{} still cites {id}, whose text is now {now}", cited.by),
            None => format!("{} still cites {id}, which now means something else", cited.by),
        }
    }
}
