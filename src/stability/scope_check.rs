//! Checking one scope against its bases. This is where history is asked for, and only when needed.

use rustc_hash::FxHashSet;

use super::faults::{Breach, Fault, Judge, TextsById};
use super::pairing::Comparison;
use super::rules::{self, renumbered};
use crate::error::Result;
use crate::git::Reach;
use crate::model::finding::{Effect, Finding};
use crate::model::graph::Graph;
use crate::model::history::{Gap, History, Versions};
use crate::model::id::{FreeIds, Id, IdKind};
use crate::model::revisions::{BaseScope, Lineage};
use crate::model::scope::{Item, Revised, Scope};
use crate::text::prose::list;

pub struct Stability<'a> {
    pub history: &'a dyn History,
    pub lineage: &'a Lineage,
    pub graph: &'a Graph<'a>,
    pub head: &'a Scope<'a>,
}

impl Stability<'_> {
    pub fn check(&self, base_scopes: &[BaseScope]) -> Result<Vec<Finding>> {
        let head = self.head;
        let comparisons: Vec<_> = base_scopes
            .iter()
            .map(|b| Comparison::new(b.scope.live(head), head.live(b.scope)))
            .collect();
        let rewrites = |before: &BaseScope| {
            let (base, moved) = (before.scope, &FxHashSet::default());
            !(head.rewrites)(&Revised { head, base, place: "", moved, past: &[] }).is_empty()
        };
        let mut pasts = Vec::new();
        for (before, comparison) in base_scopes.iter().zip(&comparisons) {
            pasts.push(match comparison.is_eventful() || rewrites(before) {
                true => self.history.versions(
                    before.scope.path,
                    before.commit.as_slice(),
                    Reach::default(),
                )?,
                false => Versions::default(),
            });
        }
        let histories: Vec<Vec<_>> = pasts.iter().map(Versions::scopes).collect();
        let mut used: Vec<Id> =
            histories.iter().flatten().flat_map(|(_, scope)| scope.ids()).cloned().collect();
        used.extend(base_scopes.iter().flat_map(|before| before.scope.ids()).cloned());
        let mut gap = pasts.iter().find_map(|past| past.gap);

        let mut findings = self.collisions(base_scopes, &comparisons, &mut used, &mut gap)?;
        let colliding: FxHashSet<_> =
            findings.iter().flat_map(|finding| finding.ids.clone()).collect();
        let mut faults: Option<Vec<Fault>> = None;
        let mut rewrite_findings: Option<Vec<Finding>> = None;
        for ((before, comparison), history) in base_scopes.iter().zip(&comparisons).zip(histories) {
            let mut earlier_texts = TextsById::default();
            history
                .iter()
                .for_each(|(version, scope)| earlier_texts.add(scope.live(head), &version.name()));
            let mut own = self.faults(before, comparison, &earlier_texts)?;
            own.retain(|fault| !colliding.contains(fault.item.id().as_str()));
            let moves = comparison.pairing.moved.iter();
            let moved = moves
                .flat_map(|&(o, n)| [comparison.old[o].id(), comparison.new[n].id()])
                .collect();
            let past: Vec<_> = history.into_iter().map(|(_, scope)| scope).collect();
            let rewritten = (head.rewrites)(&Revised {
                head,
                base: before.scope,
                place: &before.name,
                moved: &moved,
                past: &past,
            });

            // In a merge, what one parent already had is that parent's doing.
            let at_fault: FxHashSet<_> = own.iter().map(|fault| fault.item.id()).collect();
            faults.get_or_insert(own.clone()).retain(|fault| at_fault.contains(fault.item.id()));
            let agreed = |finding: &Finding| {
                rewritten
                    .iter()
                    .any(|other| other.ids == finding.ids && other.subject == finding.subject)
            };
            rewrite_findings.get_or_insert(rewritten.clone()).retain(agreed);
        }
        findings.extend(rewrite_findings.unwrap_or_default());

        if let Some((faults, before)) =
            faults.filter(|faults| !faults.is_empty()).zip(base_scopes.first())
        {
            let cited = self.graph.citations(head.path);
            let effect = Some(Effect::MovedIds { within: head.path.into() });
            findings.extend(
                renumbered::describe(
                    &faults,
                    &head.items,
                    cited,
                    before.graph.citations(before.scope.path),
                    FreeIds::of(&used),
                )
                .map(|finding| Finding { effect, ..finding }),
            );
            findings.extend(rules::describe(
                &faults,
                cited,
                &mut FreeIds::of(used.iter().chain(head.ids())),
            ));
        }
        findings.extend(gap.and_then(|gap| unchecked(head, comparisons.first(), gap)));
        Ok(findings)
    }

    fn faults<'a>(
        &self,
        before: &BaseScope,
        comparison: &Comparison<'a>,
        earlier_texts: &TextsById<'a>,
    ) -> Result<Vec<Fault<'a>>> {
        let counts_upward = self.head.counts_upward;
        let judge = |colliding| {
            Judge { comparison, earlier_texts, base: &before.name, colliding, counts_upward }
                .faults()
        };
        let none = FxHashSet::default();
        let mut faults = judge(&none);
        let moved: Vec<_> = faults
            .iter()
            .filter_map(|f| {
                if let Breach::Renumbered { from, .. } = &f.breach { Some(from.item) } else { None }
            })
            .collect();
        let colliding = self.claimed_elsewhere(before, &moved)?;
        if !colliding.is_empty() {
            faults = judge(&colliding);
        }

        let known: FxHashSet<_> = before.scope.ids().collect();
        let had_no_id =
            |item: &Item| before.scope.unnumbered.contains(&item.definition.text.as_str());
        let added = comparison.pairing.added.iter().map(|&n| comparison.new[n]);
        let added = added.filter(|item| {
            item.id().kind() == IdKind::Criterion
                && !known.contains(item.id())
                && earlier_texts.of(item.id()).is_empty()
        });
        let mut in_gaps: Vec<_> = added.filter(|item| !had_no_id(item)).collect();
        let highest = highest_criterion(before.scope);
        in_gaps.retain(|item| highest > Some(item.id()));
        if !in_gaps.is_empty()
            && let Some(highest) = self.highest_at_fork(before)?
        {
            let below = in_gaps.into_iter().filter(|item| *item.id() < highest);
            faults.extend(below.map(|item| Fault { item, breach: Breach::InGap(highest.clone()) }));
        }
        Ok(faults)
    }

    /// The highest criterion that this branch started from. Gaps above it are the branch's own.
    fn highest_at_fork(&self, before: &BaseScope) -> Result<Option<Id>> {
        let in_base = highest_criterion(before.scope).cloned();
        let (Some(commit), None) = (before.commit, self.lineage.target) else { return Ok(in_base) };
        let fork =
            self.history.default_branch()?.and_then(|tip| self.history.merge_base(commit, tip));
        let Some(fork) = fork.filter(|&fork| fork != commit) else { return Ok(in_base) };
        let past = self.history.committed(
            before.scope.path,
            &[commit],
            Reach { commit: Some(fork), ..Reach::default() },
        )?;
        let first =
            past.scopes().iter().rev().find_map(|(_, scope)| highest_criterion(scope).cloned());
        Ok(first.or(in_base))
    }
}

/// `None` for a scope that does not promise to count upwards.
fn highest_criterion<'a>(scope: &Scope<'a>) -> Option<&'a Id> {
    scope.ids().filter(|id| scope.counts_upward && id.kind() == IdKind::Criterion).max()
}

fn unchecked(head: &Scope, comparison: Option<&Comparison>, gap: Gap) -> Option<Finding> {
    let added = comparison
        .iter()
        .flat_map(|found| found.pairing.added.iter().map(|&n| found.new[n]))
        .collect::<Vec<_>>();
    let ids = || added.iter().map(|item| item.id());
    Some(match added.first() {
        Some(first) => {
            rules::incomplete(first.at(), gap, &format!("the earlier use of {}", list(ids(), 4)))
                .ids(ids())
        }
        None => rules::incomplete(
            head.documents.first()?.source.top(),
            gap,
            "this change against the earlier ones",
        ),
    })
}
