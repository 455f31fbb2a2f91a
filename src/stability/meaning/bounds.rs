//! The part of the judgement that is about comparisons.

use super::Aspect;
use super::edit::Edit;
use super::judge::Judge;
use super::terms::{Bound, Sense};
use super::version::{Version, between, by_next};

impl Judge<'_> {
    pub(super) fn bounds(&mut self) {
        let is_bound = |sense: &Sense| matches!(sense, Sense::Bound(_));
        let target = |version: &Version, at| match version.limited_by(at) {
            Some(quantity) => version.terms[quantity].key.clone(),
            None => by_next(version, at),
        };
        self.edit.settle(is_bound, target);
        // Last, one that limits another number, since `more than 2` is `3 or more`.
        let any_limit = |version: &Version, at| {
            version.limited_by(at).map_or(by_next(version, at), |_| "#".into())
        };
        for place in [target, between, any_limit] {
            for (o, n) in self.edit.pairs(is_bound, place) {
                match self.bounds_differ(o, n) {
                    true => self.report(Aspect::Comparison, Some(o), Some(n)),
                    false => self.edit.close((o, n)),
                }
            }
        }
        self.edit.settle_all(is_bound);
        // `within 5 s` may also turn into `after 5 s`.
        if self.is_tight || self.is_one_word {
            self.report_each(Aspect::Comparison, is_bound, |version, at, _| {
                version.terms[at].sense != Sense::Bound(Bound::Exactly)
                    && version.limited_by(at).is_some()
            });
        }
    }

    fn bounds_differ(&mut self, o: usize, n: usize) -> bool {
        let Edit { old, new } = &self.edit;
        let (&Sense::Bound(was), &Sense::Bound(is)) = (&old.terms[o].sense, &new.terms[n].sense)
        else {
            return false;
        };
        let limits = old.limited_by(o).zip(new.limited_by(n));
        if was.direction() != is.direction() {
            let is_telling = limits.is_some() || self.is_much_the_same;
            let is_undone = was.direction() == -is.direction() && self.edit.cancels((o, n));
            self.has_turns |= is_undone;
            return is_telling && !is_undone;
        }
        let Some((a, b)) = limits else { return self.is_one_word && was != is };
        let count = |version: &Version, at: usize, bound| {
            let quantity = version.terms[at].quantity().filter(|own| own.dimension.is_empty())?;
            let step = i64::from(bound == Bound::Above) - i64::from(bound == Bound::Below);
            quantity.value.parse::<i64>().ok()?.checked_add(step)
        };
        let is_sign =
            |version: &Version, at: usize| !version.written(at).contains(char::is_alphabetic);
        let is_exact = was != is && was != Bound::Within && is != Bound::Within;
        match count(old, a, was).zip(count(new, b, is)) {
            // `more than 3` is `at least 4`.
            Some((one, other)) if one == other => {
                self.edit.close((a, b));
                false
            }
            Some(_) => is_exact && self.is_much_the_same,
            // Of a time or a size, `under` and `at most` are said for one another.
            None => is_exact && (self.is_one_word || is_sign(old, o) && is_sign(new, n)),
        }
    }
}
