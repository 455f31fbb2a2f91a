//! The part of the judgement that is about negations and opposites.
//!
//! Each `not` that came or went, each word that says `not` by itself, and each word that became its
//! opposite is a turn. Two turns in one place undo each other: `is not accepted` is `is refused`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Aspect;
use super::conditions::is_only;
use super::edit::{Edit, Side};
use super::judge::Judge;
use super::opposites::{Denial, are_alike, are_opposite, denial, is_relation};
use super::terms::{Sense, Term, is_content};
use super::version::{Version, between, by_next, by_previous};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Negation,
    Opposite,
    Denial,
    LikelyDenial,
    PossibleDenial,
}

impl Kind {
    /// The others may undo a turn, and are none by themselves.
    fn is_firm(self) -> bool {
        self <= Self::Denial
    }
}

#[derive(Debug)]
struct Turn {
    kind: Kind,
    old: Option<usize>,
    new: Option<usize>,
    /// The words around it that both versions have.
    anchors: Vec<usize>,
    is_undone: bool,
}

fn is_negation(sense: &Sense) -> bool {
    *sense == Sense::Negation
}

/// The turn that a term is when the other version lacks it.
fn kind_of(term: &Term) -> Option<Kind> {
    match &term.sense {
        Sense::Negation => Some(Kind::Negation),
        Sense::Denial => Some(Kind::Denial),
        Sense::Content => match denial(&term.word) {
            Denial::Firm => Some(Kind::Denial),
            Denial::Likely => Some(Kind::LikelyDenial),
            Denial::Possible => Some(Kind::PossibleDenial),
            Denial::None => None,
        },
        // `0 errors` is `no errors`, and `under` is `not over`.
        Sense::Quantity(quantity) if quantity.value == "0" => Some(Kind::Denial),
        Sense::Bound(_) => Some(Kind::PossibleDenial),
        Sense::Filler if term.word == "off" => Some(Kind::LikelyDenial),
        _ => None,
    }
}

/// The later members of `neither A nor B` and `no A or B`, to which a rewording may give a `no` of their own.
fn jointly_denied(version: &Version) -> FxHashSet<usize> {
    let mut denying_clause = None;
    let members = version.terms.iter().enumerate().filter_map(|(at, term)| {
        if is_negation(&term.sense) && !version.is_open[at] {
            denying_clause = Some(term.clause);
        }
        let joins = term.word == "nor" || term.word == "or" && denying_clause == Some(term.clause);
        joins.then(|| version.head(at))?
    });
    members.collect()
}

/// The pairs of turns that share an anchor, those that share most first.
fn neighbours(turns: &[Turn]) -> Vec<(usize, usize)> {
    let mut by_anchor: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    let mut shared: FxHashMap<(usize, usize), usize> = FxHashMap::default();
    for (index, turn) in turns.iter().enumerate() {
        for &anchor in &turn.anchors {
            let earlier = by_anchor.entry(anchor).or_default();
            earlier.iter().for_each(|&other| *shared.entry((other, index)).or_default() += 1);
            earlier.push(index);
        }
    }
    let mut pairs: Vec<_> = shared.into_iter().collect();
    pairs.sort_by_key(|&((a, b), count)| {
        (!turns[a].kind.max(turns[b].kind).is_firm(), usize::MAX - count, a, b)
    });
    pairs.into_iter().map(|(pair, _)| pair).collect()
}

impl Judge<'_> {
    /// Pairs off the content words. Returns those that became their opposites in the very same place.
    pub(super) fn pair_words(&mut self, is_in_order: bool) -> Vec<(usize, usize)> {
        // When a clause moves, a word may land where its opposite stood by chance.
        match is_in_order {
            true => self.edit.settle(is_content, between),
            false => self.edit.settle_all(is_content),
        }
        let mut turned = self.edit.pairs(is_content, between);
        turned.retain(|&(o, n)| {
            are_opposite(&self.edit.old.terms[o].word, &self.edit.new.terms[n].word)
        });
        turned.iter().for_each(|&pair| self.edit.close(pair));
        self.edit.settle_all(is_content);
        turned
    }

    pub(super) fn pair_negations(&mut self) {
        for place in [between, by_next, by_previous] {
            self.edit.settle(is_negation, place);
            self.edit.settle(|sense| *sense == Sense::Denial, place);
        }
    }

    fn turn(&self, kind: Kind, old: Option<usize>, new: Option<usize>) -> Turn {
        let sides = [(&self.edit.old, old), (&self.edit.new, new)].into_iter();
        let mut anchors: Vec<_> =
            sides.filter_map(|(version, at)| Some(version.anchors(at?))).flatten().collect();
        anchors.sort_unstable();
        anchors.dedup();
        Turn { kind, old, new, anchors, is_undone: false }
    }

    /// Of the words that stand `near` each other, pairs off the open ones that are related in this way.
    fn related(
        &mut self,
        near: &[(usize, usize)],
        are_related: fn(&str, &str) -> bool,
    ) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for &(o, n) in near {
            let Edit { old, new } = &self.edit;
            let (was, is) = (&old.terms[o], &new.terms[n]);
            let is_converse = is_relation(&was.word) && was.next != is.next;
            if old.is_open[o] && new.is_open[n] && !is_converse && are_related(&was.word, &is.word)
            {
                self.edit.close((o, n));
                found.push((o, n));
            }
        }
        found
    }

    fn turns(&mut self, in_place: &[(usize, usize)]) -> Vec<Turn> {
        let near = self.edit.near_pairs();
        self.related(&near, are_alike);
        let nearby = self.related(&near, are_opposite);
        let opposites = in_place.iter().chain(&nearby);
        let mut turns: Vec<_> =
            opposites.map(|&(o, n)| self.turn(Kind::Opposite, Some(o), Some(n))).collect();
        for side in Side::BOTH {
            let version = self.edit.version(side);
            let denied = jointly_denied(self.edit.version(side.other()));
            for at in version.open(|_| true) {
                let Some(kind) = kind_of(&version.terms[at]) else { continue };
                let is_repeated = kind == Kind::Negation
                    && version.before(at).next().is_none_or(|at| version.terms[at].word != "or")
                    && version.head(at).is_some_and(|head| denied.contains(&head));
                if is_repeated {
                    continue;
                }
                let (old, new) = side.place(at);
                turns.push(self.turn(kind, old, new));
            }
        }
        turns
    }

    /// Leaves the turns that no neighbour undid.
    fn undo(&self, turns: &mut Vec<Turn>) {
        for (a, b) in neighbours(turns) {
            let (one, other) = (&turns[a], &turns[b]);
            let is_idle = !one.kind.is_firm() && !other.kind.is_firm()
                || self.is_tight && one.kind == Kind::Opposite && other.kind == Kind::Opposite;
            // `still` may stand for `not removed`, but not for the `not` of `not required`.
            let is_bystander = [(one, other), (other, one)].into_iter().any(|(own, turn)| {
                self.is_much_the_same
                    && (!own.kind.is_firm() && turn.kind == Kind::Opposite
                        || own.kind == Kind::PossibleDenial && self.is_affirmed(turn))
            });
            if !one.is_undone && !other.is_undone && !is_idle && !is_bystander {
                (turns[a].is_undone, turns[b].is_undone) = (true, true);
            }
        }
        turns.retain(|turn| !turn.is_undone);
    }

    pub(super) fn polarity(&mut self, in_place: &[(usize, usize)]) {
        let mut turns = self.turns(in_place);
        self.has_turns |= turns.iter().any(|turn| turn.kind.is_firm());
        self.undo(&mut turns);
        let (firm, possible): (Vec<_>, Vec<_>) =
            turns.into_iter().partition(|turn| turn.kind.is_firm());
        let (asides, firm): (Vec<_>, Vec<_>) =
            firm.into_iter().partition(|turn| self.is_aside(turn));
        // A clause that went may have been put as a `not` that came.
        let (has_gone, has_come) = (
            asides.iter().any(|aside| aside.old.is_some()),
            asides.iter().any(|aside| aside.new.is_some()),
        );
        // `only reads` is `does not write`, and `only if` is `not unless`.
        self.edit.settle_all(is_only);
        let has_only =
            Side::BOTH.iter().any(|&side| self.edit.version(side).open(is_only).next().is_some());
        let is_explained = firm.len() % 2 == 0 && !self.is_tight
            || has_only && !self.is_one_spot
            || !self.is_much_the_same && !possible.is_empty();
        let in_place: FxHashSet<_> = in_place.iter().copied().collect();
        for turn in firm {
            let is_in_place = turn.old.zip(turn.new).is_some_and(|pair| in_place.contains(&pair));
            let is_explained =
                is_explained || has_gone && turn.old.is_none() || has_come && turn.new.is_none();
            let counts = match self.is_much_the_same {
                true => is_in_place || !is_explained,
                false => !is_explained && (is_in_place || self.is_affirmed(&turn)),
            };
            if counts {
                self.report(Aspect::Negation, turn.old, turn.new);
            }
        }
    }

    fn is_aside(&self, turn: &Turn) -> bool {
        self.lone(turn).is_some_and(|(version, at)| version.is_aside(at))
    }

    /// The term of a turn that is in one version alone.
    fn lone(&self, turn: &Turn) -> Option<(&Version<'_>, usize)> {
        match (turn.old, turn.new) {
            (Some(at), None) => Some((&self.edit.old, at)),
            (None, Some(at)) => Some((&self.edit.new, at)),
            _ => None,
        }
    }

    /// Whether it is a negation, and the other version has the very word that it acts on.
    fn is_affirmed(&self, turn: &Turn) -> bool {
        let head = self.lone(turn).and_then(|(version, at)| version.head(at));
        turn.kind == Kind::Negation && head.is_some()
    }
}
