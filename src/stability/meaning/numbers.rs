//! The part of the judgement that is about numbers and units.

use rustc_hash::FxHashSet;

use super::Aspect;
use super::edit::Edit;
use super::judge::Judge;
use super::quantity::Quantity;
use super::terms::Sense;
use super::version::{Version, anywhere, between, by_next, by_previous};

fn is_quantity(sense: &Sense) -> bool {
    matches!(sense, Sense::Quantity(_))
}

/// Its neighbours, and what gives it its part among them: `from 10 to 20`, `at least 3`, `15/40`.
/// The members of a list have no such part, and may come in any order.
fn slot(version: &Version, at: usize) -> String {
    let terms: Vec<_> = version.before(at).map(|at| &version.terms[at]).collect();
    let part = match terms.first() {
        Some(lead) if is_quantity(&lead.sense) => "second",
        Some(lead) if matches!(lead.sense, Sense::Bound(_)) => &lead.key,
        Some(lead) if matches!(lead.word.as_str(), "between" | "from" | "to" | "of" | "in") => {
            &lead.key
        }
        _ => "",
    };
    format!("{part} {}", between(version, at))
}

/// For `guests get 2 files, and members get 9 files`, where the neighbours are alike.
fn wide_slot(version: &Version, at: usize) -> String {
    let words =
        version.before(at).map(|at| &version.terms[at]).filter(|term| term.sense == Sense::Content);
    let earlier = words.map(|term| term.previous.as_str()).next();
    format!("{} {}", earlier.unwrap_or_default(), slot(version, at))
}

fn amount(version: &Version, at: usize) -> Option<String> {
    version.terms[at].quantity().map(|quantity| quantity.amount.clone())
}

fn dimension(version: &Version, at: usize) -> Option<&'static str> {
    version.terms[at].quantity().map(|quantity| quantity.dimension)
}

impl Judge<'_> {
    fn pair(&self, (o, n): (usize, usize)) -> Option<(&Quantity, &Quantity)> {
        self.edit.old.terms[o].quantity().zip(self.edit.new.terms[n].quantity())
    }

    fn report_pair(&mut self, pair: (usize, usize)) {
        let Some((old, new)) = self.pair(pair) else { return };
        let aspect = if old.amount == new.amount { Aspect::Unit } else { Aspect::Number };
        match old.agrees(new) {
            true => self.edit.close(pair),
            false => self.report(aspect, Some(pair.0), Some(pair.1)),
        }
    }

    /// Reports the numbers that took each other's places.
    fn exchanges(&mut self, pairs: Vec<(usize, usize)>) {
        let keys =
            |&(o, n): &(usize, usize)| (amount(&self.edit.old, o), amount(&self.edit.new, n));
        let (left, arrived): (FxHashSet<_>, FxHashSet<_>) = pairs.iter().map(keys).unzip();
        let is_exchanged = |pair: &(usize, usize)| {
            let (old, new) = keys(pair);
            arrived.contains(&old) && left.contains(&new)
        };
        let exchanged: Vec<_> = pairs.into_iter().filter(is_exchanged).collect();
        exchanged.into_iter().for_each(|pair| self.report_pair(pair));
    }

    pub(super) fn quantities(&mut self) {
        for place in [wide_slot, slot, by_next, by_previous] {
            self.edit.settle(is_quantity, place);
            self.exchanges(self.edit.pairs(is_quantity, place));
        }
        self.edit.settle_all(is_quantity);
        for pair in self.edit.pairs(is_quantity, amount) {
            let is_chance =
                |(old, new): (&Quantity, &Quantity)| old.is_incidental != new.is_incidental;
            if self.is_tight || !self.pair(pair).is_some_and(is_chance) {
                self.report_pair(pair);
            }
        }
        for pair in self.edit.pairs(is_quantity, between) {
            self.report_pair(pair);
        }
        if self.is_much_the_same {
            let measured = |place: fn(&Version, usize) -> String| {
                move |version: &Version, at| (dimension(version, at), place(version, at))
            };
            for place in [by_next, by_previous] {
                for pair in self.edit.pairs(is_quantity, measured(place)) {
                    self.report_pair(pair);
                }
            }
        }
        // A number that the other version has too was only said once more, or once less.
        let keys = |version: &Version| -> FxHashSet<String> {
            version
                .terms
                .iter()
                .filter(|term| is_quantity(&term.sense))
                .map(|term| term.key.clone())
                .collect()
        };
        let Edit { old, new } = &mut self.edit;
        let (in_old, in_new) = (keys(old), keys(new));
        for (version, in_other) in [(old, in_new), (new, in_old)] {
            let repeated: Vec<_> = version
                .open(is_quantity)
                .filter(|&at| {
                    let term = &version.terms[at];
                    let is_idle = |own: &Quantity| {
                        own.is_incidental && own.dimension.is_empty() && own.value != "0"
                    };
                    in_other.contains(&term.key) || term.quantity().is_some_and(is_idle)
                })
                .collect();
            repeated.into_iter().for_each(|at| version.is_open[at] = false);
        }
        for pair in self.edit.pairs(is_quantity, dimension) {
            self.report_pair(pair);
        }
        for pair in self.edit.pairs(is_quantity, anywhere) {
            if self.pair(pair).is_some_and(|(old, new)| !old.is_incidental && !new.is_incidental) {
                self.report_pair(pair);
            }
        }
        // A count may be put in other words, but a limit or a measure that came or went is a change.
        let is_tight = self.is_tight;
        self.report_each(Aspect::Number, is_quantity, |version, at, _| {
            let is_limit = version
                .before(at)
                .next()
                .is_some_and(|at| matches!(version.terms[at].sense, Sense::Bound(_)));
            version.terms[at].quantity().is_some_and(|own| {
                !own.is_incidental
                    && !own.has_synonym()
                    && (is_tight || is_limit || !own.dimension.is_empty())
            })
        });
    }
}
