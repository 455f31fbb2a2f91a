//! The part of the judgement that is about `must`, `should` and `may`.

use super::Aspect;
use super::edit::Edit;
use super::judge::Judge;
use super::terms::{Obligation, Sense};
use super::version::{Version, anywhere, between, by_next};

/// The words with which a rewording says `may`.
const PERMITTING: &str = "optional permit allow let possible";

impl Judge<'_> {
    pub(super) fn obligations(&mut self) {
        use Obligation::{Advised, Can, May, Must, Should, Will};
        let is_obligation = |sense: &Sense| matches!(sense, Sense::Obligation(_));
        self.edit.settle(is_obligation, between);
        self.edit.settle(is_obligation, by_next);
        // `may not`, `may only` and `may hold at most` are as strict as `must`.
        let restricts = |version: &Version, at: usize| {
            version.before(at).chain(version.after(at)).any(|at| match version.terms[at].sense {
                Sense::Bound(bound) => bound.direction() < 0,
                ref other => matches!(other, Sense::Negation | Sense::Only),
            })
        };
        for (round, place) in [between, by_next, anywhere].into_iter().enumerate() {
            for (o, n) in self.edit.pairs(is_obligation, place) {
                let Edit { old, new } = &self.edit;
                let (&Sense::Obligation(was), &Sense::Obligation(is)) =
                    (&old.terms[o].sense, &new.terms[n].sense)
                else {
                    continue;
                };
                let is_strict = restricts(old, o) && restricts(new, n);
                let is_in_place = round < 2;
                let differs = match (was, is) {
                    _ if was == is => false,
                    (Should, Advised) | (Advised, Should) => false,
                    (Must | Should, Will) | (Will, Must | Should) | (May, Can) | (Can, May) => {
                        false
                    }
                    (Can, Must | Will) | (Must | Will, Can) if is_strict => false,
                    (Can, _) | (_, Can) => round == 0 && self.is_much_the_same,
                    (May, Must | Will) | (Must | Will, May) if is_strict => self.is_one_word,
                    _ => is_in_place || self.is_much_the_same,
                };
                match differs {
                    true => self.report(Aspect::Obligation, Some(o), Some(n)),
                    false => self.edit.close((o, n)),
                }
            }
            if round == 1 {
                self.edit.settle_all(is_obligation);
            }
        }
        if self.is_much_the_same {
            // A plain statement obliges, and `shall be able to` is `can`.
            let has_ability = [&self.edit.old, &self.edit.new].iter().any(|version| {
                version.terms.iter().any(|term| term.sense == Sense::Obligation(Can))
                    || version.has_new(PERMITTING)
            });
            self.report_each(Aspect::Obligation, is_obligation, |version, at, _| {
                match version.terms[at].sense {
                    _ if version.is_aside(at) => false,
                    Sense::Obligation(May) => !restricts(version, at) && !has_ability,
                    Sense::Obligation(Advised) => true,
                    _ => false,
                }
            });
        }
    }
}
