//! An ID, or a range of them, where it is written.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Id;
use crate::text::source::Span;

/// One ID, where it is written.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mention {
    pub id: Id,
    pub span: Span,
}

/// An ID, or a range from `first` to `last`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Citation {
    pub first: Mention,
    pub last: Option<Mention>,
}

impl From<Mention> for Citation {
    fn from(first: Mention) -> Self {
        Self { first, last: None }
    }
}

impl Citation {
    pub fn ends(&self) -> impl Iterator<Item = &Mention> {
        std::iter::once(&self.first).chain(&self.last)
    }

    pub fn bounds(&self) -> RangeInclusive<&Id> {
        &self.first.id..=&self.last.as_ref().unwrap_or(&self.first).id
    }

    /// `bounds`, safe to look up in a sorted collection, which panics on a range that runs backwards.
    pub fn lookup_range(&self) -> RangeInclusive<&Id> {
        let (first, last) = self.bounds().into_inner();
        first..=last.max(first)
    }

    pub fn covers(&self, id: &Id) -> bool {
        match &self.last {
            None => self.first.id == *id,
            Some(last) => self.bounds().contains(&id) && id.is_test() == last.id.is_test(),
        }
    }

    /// How many numbers lie between its ends.
    pub fn width(&self) -> u64 {
        self.bounds().end().number().saturating_sub(self.first.id.number()) + 1
    }
}

/// The IDs that citations name: their ends, and what `known` has between the ends of a range.
pub fn expand<'a>(
    citations: &'a [Citation],
    known: &'a BTreeSet<Id>,
) -> impl Iterator<Item = &'a Id> {
    citations.iter().flat_map(move |citation| {
        let between =
            citation.last.iter().flat_map(move |_| known.range::<Id, _>(citation.bounds()));
        citation.ends().map(|end| &end.id).chain(between.filter(|id| citation.covers(id)))
    })
}
