//! Checking one scope against its bases. This is where history is asked for, and only when needed.

use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::Match;
use super::faults::{Breach, Fault, Judge, TextsById};
use super::left_behind::{self, EarlierFiles};
use super::pairing::Comparison;
use super::rules::{self, renumbered};
use super::shift::Shift;
use crate::error::Result;
use crate::git::Reach;
use crate::index::history::{Gap, History, Versions};
use crate::index::revisions::{BaseScope, Lineage};
use crate::index::scope::{Item, Scope};
use crate::index::{Cited, Index};
use crate::model::finding::{Effect, Finding};
use crate::model::id::{FreeIds, Id, IdKind};
use crate::model::kind::Renumbering;
use crate::text::prose::list;

pub struct ScopeCheck<'a> {
    pub history: &'a dyn History,
    pub lineage: &'a Lineage,
    pub index: &'a Index,
    pub head: &'a Scope,
    pub policy: Renumbering,
}

/// A base, set against the head.
pub struct Compared<'a> {
    pub base: &'a BaseScope<'a>,
    pub comparison: Comparison<'a>,
    /// The base's own earlier versions. They are read only if the change may be a fault.
    pub past: Versions,
}

impl ScopeCheck<'_> {
    pub fn check(&self, bases: &[BaseScope]) -> Result<Vec<Finding>> {
        let mut compared = Vec::new();
        for base in bases {
            let comparison = Comparison::between(base.scope, self.head);
            let past = if comparison.is_eventful() {
                base.past(self.history)?
            } else {
                Versions::default()
            };
            compared.push(Compared { base, comparison, past });
        }
        let mut used: Vec<Id> = compared.iter().flat_map(|own| own.past.ids()).cloned().collect();
        used.extend(bases.iter().flat_map(|base| base.scope.ids()).cloned());
        let mut gap = compared.iter().find_map(|own| own.past.gap);

        let mut findings = self.collisions(&compared, &mut used, &mut gap)?;
        let colliding: FxHashSet<_> =
            findings.iter().flat_map(|finding| finding.ids.clone()).collect();
        if let Some((first, others)) = compared.split_first() {
            let mut faults = self.faults(first)?;
            faults.retain(|fault| !colliding.contains(fault.item.id().as_str()));
            // In a merge, what one parent already had is that parent's doing.
            for other in others {
                let at_fault = self.faults(other)?.into_iter().map(|fault| fault.item.id());
                let at_fault: FxHashSet<_> =
                    at_fault.filter(|id| !colliding.contains(id.as_str())).collect();
                faults.retain(|fault| at_fault.contains(fault.item.id()));
            }
            let paraphrased = self.excuse_drafts(first, &mut faults)?;
            let (followed, forbidden) = self.split_by_policy(first, faults)?;
            if self.policy == Renumbering::Follow || !followed.is_empty() {
                let is_colliding =
                    |finding: &Finding| finding.ids.iter().any(|id| colliding.contains(id));
                let found = self.follow(&compared, &followed, &paraphrased)?;
                findings.extend(found.into_iter().filter(|finding| !is_colliding(finding)));
            }
            findings.extend(self.forbid(first, &forbidden, &used)?);
        }
        findings.extend(gap.map(|gap| unchecked(self.head, compared.first(), gap)));
        Ok(findings)
    }

    /// A draft is often rewritten in other words, so replacing its text is only `id-repurposed`, unless
    /// a removed text seems to have moved there. Returns the IDs that it excused.
    fn excuse_drafts(&self, base: &Compared, faults: &mut [Fault]) -> Result<Vec<Id>> {
        let is_replaced = |fault: &Fault| {
            matches!(fault.breach, Breach::Reused { was_removed: false, .. })
                && fault.likely_from.is_none()
        };
        let published = if faults.iter().any(is_replaced) { self.published(base)? } else { None };
        let is_draft = |id: &Id| published.as_ref().is_some_and(|all| !all.contains(id));
        let mut excused = Vec::new();
        for fault in faults.iter_mut().filter(|fault| is_replaced(fault)) {
            if let Breach::Reused { earlier, .. } = &fault.breach
                && is_draft(fault.item.id())
            {
                fault.breach = Breach::Repurposed(earlier.clone());
                excused.push(fault.item.id().clone());
            }
        }
        Ok(excused)
    }

    /// Splits faults into those that `follow` judges and those that `forbid` does. An ID that the default
    /// branch never held is a draft, and is followed under either policy.
    fn split_by_policy<'a>(
        &self,
        base: &Compared,
        faults: Vec<Fault<'a>>,
    ) -> Result<(Vec<Fault<'a>>, Vec<Fault<'a>>)> {
        let is_move = |fault: &Fault| fault.moved_from().is_some();
        let blocks =
            |fault: &Fault| is_move(fault) || matches!(fault.breach, Breach::Reused { .. });
        if self.policy == Renumbering::Follow || !faults.iter().any(blocks) {
            return Ok(faults.into_iter().partition(blocks));
        }
        let Some(published) = self.published(base)? else { return Ok((Vec::new(), faults)) };
        let is_draft = |fault: &Fault| !fault.ids().any(|id| published.contains(id));
        // The moves of one change are put back together, or not at all.
        let all_drafts = faults.iter().filter(|fault| is_move(fault)).all(is_draft);
        Ok(faults
            .into_iter()
            .partition(|fault| blocks(fault) && is_draft(fault) && (all_drafts || !is_move(fault))))
    }

    fn forbid(&self, compared: &Compared, faults: &[Fault], used: &[Id]) -> Result<Vec<Finding>> {
        if faults.is_empty() {
            return Ok(Vec::new());
        }
        let (head, base) = (self.head, compared.base);
        let cited = self.index.citations(&head.path);
        let mut findings =
            rules::describe(faults, cited, &mut FreeIds::of(used.iter().chain(head.ids())));
        let moves = renumbered::moves(faults);
        if moves.is_empty() {
            return Ok(findings);
        }
        let (mut shift, mut earlier) =
            (Shift::of(&compared.comparison), EarlierFiles::of(self.history, base));
        let moved: FxHashSet<_> =
            moves.iter().flat_map(|(from, to)| [from.id(), to.id()]).collect();
        shift.fates.retain(|id, _| moved.contains(id));
        let lines = left_behind::find(cited, |line| shift.named_by(line), &mut earlier)?;

        // No base has its code loaded, so what the code cited there is told from what it cites now.
        let mut before =
            base.whole.map_or(cited, |whole| whole.index.citations(&base.scope.path)).to_vec();
        let origins: FxHashMap<_, _> =
            moves.iter().map(|(from, to)| (to.id(), from.id())).collect();
        let is_code =
            |cited: &&Cited| base.whole.is_some() && self.index.get(cited.at.path()).is_none();
        for mut cited in cited.iter().filter(is_code).cloned() {
            let first = &mut cited.citation.first.id;
            if moved.contains(first) && earlier.unchanged(&cited.at)? != Some(Match::Certain) {
                // A new line that cites a newcomer had no earlier self.
                let Some(&origin) = origins.get(first) else { continue };
                *first = origin.clone();
            }
            before.push(cited);
        }
        let items: Vec<_> = head.items().collect();
        let found = renumbered::describe(faults, &items, cited, &before, FreeIds::of(used));
        findings.extend(found.map(|mut finding| {
            let moves = std::mem::take(&mut finding.related);
            finding = left_behind::listed(finding, &lines);
            finding.related.extend(moves);
            Finding { effect: Some(Effect::MovedIds { within: head.path.to_string() }), ..finding }
        }));
        Ok(findings)
    }

    fn faults<'a>(&self, compared: &'a Compared) -> Result<Vec<Fault<'a>>> {
        let Compared { base: before, comparison, past } = compared;
        let mut earlier_texts = TextsById::default();
        for (version, scope) in past.scopes() {
            earlier_texts.add(scope.live(self.head), &version.name());
        }
        let earlier_texts = &earlier_texts;
        let counts_upward = self.head.kind().counts_upward;
        let judge = |colliding| {
            Judge { comparison, earlier_texts, base: &before.name, colliding, counts_upward }
                .faults()
        };
        let none = FxHashSet::default();
        let mut faults = judge(&none);
        let moved: Vec<_> = faults.iter().filter_map(Fault::moved_from).collect();
        let colliding = self.claimed_elsewhere(before, &moved)?;
        if !colliding.is_empty() {
            faults = judge(&colliding);
        }

        let had_no_id = |item: &Item| {
            before.scope.documents.iter().any(|own| own.unnumbered.contains(&item.definition.text))
        };
        let added = comparison.added().filter(|item| {
            item.id().kind() == IdKind::Criterion
                && !before.scope.known().contains(item.id())
                && earlier_texts.of(item.id()).is_empty()
        });
        let mut in_gaps: Vec<_> = added.filter(|item| !had_no_id(item)).collect();
        let highest = highest_criterion(before.scope);
        in_gaps.retain(|item| highest > Some(item.id()));
        if !in_gaps.is_empty()
            && let Some(highest) = self.highest_at_fork(before)?
        {
            let below = in_gaps.into_iter().filter(|item| *item.id() < highest);
            faults.extend(below.map(|item| Fault {
                item,
                breach: Breach::InGap(highest.clone()),
                likely_from: None,
            }));
        }
        Ok(faults)
    }

    /// The highest criterion that this branch started from. Gaps above it are the branch's own.
    fn highest_at_fork(&self, before: &BaseScope) -> Result<Option<Id>> {
        let in_base = highest_criterion(before.scope).cloned();
        let (Some(commit), None) = (before.commit, self.lineage.target) else { return Ok(in_base) };
        let tips = self.history.default_branches()?;
        let fork = tips.first().and_then(|&tip| self.history.merge_base(commit, tip));
        let Some(fork) = fork.filter(|&fork| fork != commit) else { return Ok(in_base) };
        let past = self.history.committed(&before.scope.path, &[commit], Reach::back_to(fork))?;
        let first =
            past.scopes().iter().rev().find_map(|(_, scope)| highest_criterion(scope).cloned());
        Ok(first.or(in_base))
    }
}

/// `None` for a scope that does not promise to count upwards.
fn highest_criterion(scope: &Scope) -> Option<&Id> {
    scope.ids().filter(|id| scope.kind().counts_upward && id.kind() == IdKind::Criterion).max()
}

fn unchecked(head: &Scope, first: Option<&Compared>, gap: Gap) -> Finding {
    let added: Vec<_> = first.into_iter().flat_map(|own| own.comparison.added()).collect();
    let Some(first) = added.first() else {
        return rules::incomplete(head.top(), gap, "this change against the earlier ones");
    };
    let ids = added.iter().map(|item| item.id());
    let what = format!("the earlier use of {}", list(ids.clone(), 4));
    rules::incomplete(first.at(), gap, &what).ids(ids)
}
