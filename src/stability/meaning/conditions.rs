//! The part of the judgement that is about how far a text holds.

use super::Aspect;
use super::judge::Judge;
use super::terms::Sense;
use super::version::Version;

/// The words with which a rewording says `only`.
const RESTRICTING: &str = "just alone sole exclusive restrict limit confine reserve require need necessary \
                           single exactly purely merely strictly simply but until before first provided";

pub fn is_only(sense: &Sense) -> bool {
    *sense == Sense::Only
}

/// `only 3` is `3`.
fn is_before_number(version: &Version, at: usize) -> bool {
    version.after(at).next().is_some_and(|next| version.terms[next].quantity().is_some())
}

impl Judge<'_> {
    pub(super) fn conditions(&mut self) {
        let is_hedge = |sense: &Sense| *sense == Sense::Hedge;
        self.edit.settle_all(is_hedge);
        if !self.is_much_the_same {
            return;
        }
        // `only if` is `not unless`.
        let is_answered = [&self.edit.new, &self.edit.old]
            .map(|other| self.has_turns || other.has_new(RESTRICTING));
        self.report_each(Aspect::Condition, is_only, |version, at, is_new| {
            !is_answered[usize::from(is_new)]
                && !is_before_number(version, at)
                && !version.is_aside(at)
        });
        self.report_each(Aspect::Condition, is_hedge, |version, at, _| !version.is_aside(at));
    }
}
