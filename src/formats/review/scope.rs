//! Which checks a summary or a verdict speaks for, when a file holds several reports.

use std::ops::Range;

use itertools::Itertools;

use super::checks::ReviewCheck;
use crate::text::markdown::Markdown;
use crate::text::source::Span;

pub(super) const WHOLE: Span = Span { start: 0, end: usize::MAX };

pub(super) struct ReviewOutline {
    /// Each heading's section, with the index of the one that holds it.
    sections: Vec<(Span, Option<usize>)>,
    /// Where each check starts.
    checks: Vec<usize>,
}

/// The items that start inside `span`. `items` are in the file's order.
pub(super) fn within<T>(items: &[T], span: Span, start: impl Fn(&T) -> usize) -> &[T] {
    let before = |at: usize| items.partition_point(|item| start(item) < at);
    &items[before(span.start)..before(span.end)]
}

impl ReviewOutline {
    pub fn of(markdown: &Markdown, checks: &[ReviewCheck]) -> Self {
        let mut sections: Vec<(Span, Option<usize>)> = Vec::new();
        let mut open: Vec<(usize, usize)> = Vec::new();
        for block in &markdown.blocks {
            let Some(level) = block.heading_level() else { continue };
            while let Some((_, closed)) = open.pop_if(|(other, _)| *other >= level) {
                sections[closed].0.end = block.span.start;
            }
            let parent = open.last().map(|&(_, index)| index);
            open.push((level, sections.len()));
            sections.push((Span::new(block.span.start, usize::MAX), parent));
        }
        Self { sections, checks: checks.iter().map(|check| check.span.start).collect() }
    }

    /// The positions of the checks inside `span`.
    pub fn extent(&self, span: Span) -> Range<usize> {
        let before = |at: usize| self.checks.partition_point(|&start| start < at);
        before(span.start)..before(span.end)
    }

    pub fn has_checks(&self, span: Span) -> bool {
        !self.extent(span).is_empty()
    }

    /// The smallest section around `at` that has checks.
    fn home(&self, at: usize) -> Span {
        let innermost = self.sections.partition_point(|(span, _)| span.start <= at).checked_sub(1);
        let around = std::iter::successors(innermost, |&index| self.sections[index].1);
        let mut spans = around.map(|index| self.sections[index].0);
        spans.find(|&span| self.has_checks(span)).unwrap_or(WHOLE)
    }

    /// The stretch that each of `places` speaks for. Those that share a section divide it, and one
    /// that is left with no checks of its own speaks for all of that section.
    pub fn scopes(&self, places: &[usize]) -> Vec<Span> {
        let homes = (0..places.len()).into_group_map_by(|&index| self.home(places[index]));
        let mut scopes = vec![WHOLE; places.len()];
        for (home, members) in homes {
            let place = |position: usize| members.get(position).map(|&index| places[index]);
            let last = place(members.len() - 1).unwrap_or(home.start);
            let before_checks = self.has_checks(Span::new(last, home.end))
                && !self.has_checks(Span::new(home.start, places[members[0]]));
            for (position, &index) in members.iter().enumerate() {
                let own = if before_checks {
                    Span::new(places[index], place(position + 1).unwrap_or(home.end))
                } else {
                    let previous = position.checked_sub(1).and_then(place);
                    Span::new(previous.unwrap_or(home.start), places[index])
                };
                scopes[index] = if self.has_checks(own) { own } else { home };
            }
        }
        scopes
    }
}
