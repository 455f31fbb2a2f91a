//! `id-meaning-changed`.

use rustc_hash::FxHashSet;

use crate::index::revisions::{BaseScope, Context};
use crate::index::scope::Scope;
use crate::model::document::has_stable_ids;
use crate::model::finding::Finding;
use crate::model::id::IdKind;
use crate::model::rule::{Cause, Rule, Severity};
use crate::stability::changes::{RevisedItem, citers, revisions};
use crate::stability::faults::Drift;
use crate::stability::pairing::Comparison;
use crate::stability::rules::renumbered::ID_RENUMBERED;
use crate::text::prose::list;

pub static ID_MEANING_CHANGED: Rule = Rule {
    name: "id-meaning-changed",
    severity: Severity::Nit,
    summary: "Much the same text now has another number, unit, negation, comparison, obligation or priority",
    details: "What cites the ID was written for the old meaning, so the finding lists it. A word that \
              turns into its opposite counts, and so do two numbers that change places. Another way to \
              write the same thing does not: `30 s` is `thirty seconds`, and `at most` is `no more than`.",
    example: [
        "was:  AC-3 — A member may hold at most 3 tools.\nnow:  AC-3 — A member may hold at least 3 tools.",
        "was:  AC-3 — A member may hold at most 3 tools.\nnow:  AC-3 — A member may hold no more than three tools.",
    ],
    reads: Some(has_stable_ids),
    follows: &[Cause::SameId(&ID_RENUMBERED)],
    can_be_accepted: true,
    ..Rule::PLAIN
};

/// A text that went further than a rewording has `id-repurposed` or `id-reused`, and a ledger's row
/// has `ledger-rewritten`. A question asks for nothing.
fn changed<'a>(head: &'a Scope, base: &BaseScope<'a>) -> Vec<RevisedItem<'a>> {
    let mut found = revisions(&Comparison::between(base.scope, head));
    found.retain(|revision| {
        !revision.differences.is_empty()
            && revision.drift == Drift::Reworded
            && !revision.new.id().kind().is_record()
            && revision.new.id().kind() != IdKind::Question
    });
    found
}

pub fn check(cx: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (head, bases) in cx.changed_scopes() {
        let Some((base, others)) = bases.split_first() else { continue };
        let mut found = changed(head, base);
        // In a merge, what one parent already had is that parent's doing.
        for other in others {
            let agreed: FxHashSet<_> =
                changed(head, other).iter().map(|own| own.new.id()).collect();
            found.retain(|revision| agreed.contains(revision.new.id()));
        }
        if found.is_empty() {
            continue;
        }
        let citers = citers(cx.index.citations(&head.path), found.iter().map(|own| own.new.id()));
        for RevisedItem { new, differences, .. } in found {
            let (id, named) = (new.id(), list(&differences, 4));
            let cited = citers.get(id).map_or(&[][..], Vec::as_slice);
            let help =
                format!("if this is meant, check that the code and tests for {id} follow it");
            let finding = ID_MEANING_CHANGED.at(new.at(), format!("{id} changed meaning: {named}"));
            let finding = finding.id(id).subject(named).help(help);
            findings.push(cited.iter().fold(finding, |finding, cited| {
                finding.related(cited.at.clone(), format!("{} cites {id}", cited.by))
            }));
        }
    }
    findings
}
