//! Whether a TRD's beads bear out its tasks.

use std::collections::BTreeSet;

use crate::formats::trace::Traced;
use crate::formats::trace::beads::{BeadGroup, Export, ExportFault};
use crate::formats::trace::evidence::{Evidence, TestProgress};
use crate::formats::trace::status::NO_TOKENS;
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::text::path;
use crate::text::prose::{count, list};

pub static TASK_BEAD_MISMATCH: Rule = Rule {
    name: "task-bead-mismatch",
    severity: Severity::Nit,
    summary: "A task has no bead, has two, or is ticked while its bead is not closed",
    details: "Checked once the TRD has an epic. Status follows the beads and not the checkboxes; of two \
              beads it takes the one updated last.",
    example: [
        "- [x] **TRD-001**: Store it    (its bead is open)",
        "- [ ] **TRD-001**: Store it    (its bead is open)",
    ],
    reads: Some(super::is_export),
    ..Rule::PLAIN
};

pub static EVIDENCE_MISSING: Rule = Rule {
    name: "evidence-missing",
    severity: Severity::Nit,
    summary: "Test beads were closed without a verdict",
    details: "Their requirements stay IN PROGRESS. A verdict is `verdict:passed` or `verdict:approved` on a \
              `status:closed` line, or a `req-verified:` token on the epic that names the test in `by:`. \
              Each TRD gives one finding.",
    example: [
        "status:closed agent:builder",
        "status:closed qa:tester verdict:passed req-satisfied:REQ-001",
    ],
    reads: Some(super::is_export),
    ..Rule::PLAIN
};

pub static EVIDENCE_UNKNOWN_ID: Rule = Rule {
    name: "evidence-unknown-id",
    severity: Severity::Nit,
    summary: "A token names a requirement or criterion that the PRD does not define",
    details: "It proves nothing. The ID was mistyped, or has been removed since.",
    example: [
        "req-verified:REQ-001 by:TRD-001-TEST ac-proven:AC-001-9",
        "req-verified:REQ-001 by:TRD-001-TEST ac-proven:AC-001-1",
    ],
    reads: Some(super::is_export),
    ..Rule::PLAIN
};

pub fn check(traced: &Traced, out: &mut Vec<Finding>) {
    let Some((export, group)) = traced.group() else { return };
    unknown_ids(traced, export, out);
    // A bead that seems to be missing may be on a line that could not be read.
    let is_malformed = |fault: &ExportFault| matches!(fault, ExportFault::Malformed { .. });
    let is_whole = |own: &Export| !own.truncated && !own.faults.iter().any(is_malformed);
    let has_epic = !group.epics.is_empty();
    if traced.is_first && has_epic && traced.export.is_some_and(|(_, own)| is_whole(own)) {
        mismatches(traced, group, out);
        out.extend(missing(traced, export, group));
    }
}

fn mismatches(traced: &Traced, group: &BeadGroup, out: &mut Vec<Finding>) {
    // A bead whose title is damaged has a finding of its own, and needs no replacement.
    let mistitled =
        traced.export.map(|(_, export)| export.mistitled(&traced.slug)).unwrap_or_default();
    let (mut without, mut doubled, mut unfinished) = (Vec::new(), Vec::new(), Vec::new());
    for task in &traced.trd.tasks {
        let Some(beads) = group.tasks.get(&task.id) else {
            without.extend((!mistitled.contains(&task.id)).then_some(task));
            continue;
        };
        doubled.extend((beads.len() > 1).then_some(task));
        unfinished.extend((task.ticked && !beads[0].is_closed()).then_some(task));
    }
    let create = format!("create a bead titled `[trd:{}:task:ID]` for each", traced.slug);
    for (tasks, fault, help) in [
        (without, "no bead for", create.as_str()),
        (doubled, "more than one bead for", "delete the spare beads"),
        (unfinished, "a tick but an unfinished bead for", "close the bead, or clear the checkbox"),
    ] {
        let finding = super::of_tasks(&TASK_BEAD_MISMATCH, traced, fault, &tasks);
        out.extend(finding.map(|finding| finding.subject(fault).help(help)));
    }
}

fn missing(traced: &Traced, export: &Document, group: &BeadGroup) -> Option<Finding> {
    let evidence = Evidence::new(group);
    let unsigned = |id: &&_| evidence.progress(id) == TestProgress::ClosedWithoutVerdict;
    let tests: Vec<_> =
        group.tasks.keys().filter(|id| traced.trd.is_test(id)).filter(unsigned).collect();
    let first = *tests.first()?;
    let task = traced.trd.tasks.iter().find(|task| task.id == *first);
    let at = task.map_or_else(|| traced.source().top(), |task| traced.source().at(task.span));
    let counted = count(tests.len(), "test bead");
    let message = format!("{counted} closed without a verdict: {}", list(&tests, 4));
    let help = match evidence.standing.is_empty() {
        true => format!("no bead of this TRD has a verdict. {NO_TOKENS}, and turn this rule off"),
        false => "when a test has passed, comment `status:closed qa:NAME verdict:passed req-satisfied:REQ-…` on its bead".into(),
    };
    let bead = group.tasks[first][0].at(export);
    let finding = EVIDENCE_MISSING.at(at, message).ids(&tests).help(help);
    Some(finding.related(bead, format!("the bead of {first}")))
}

fn unknown_ids(traced: &Traced, export: &Document, out: &mut Vec<Finding>) {
    let prd = traced.whole_prd().filter(|(_, prd)| !prd.requirements.is_empty());
    let Some((document, prd)) = prd else { return };
    let (name, mut reported) = (path::file_name(document.path()), BTreeSet::new());
    for of_bead in traced.proofs().chunk_by(|one, other| std::ptr::eq(one.bead, other.bead)) {
        let named = of_bead.iter().flat_map(|recorded| recorded.proof.ids());
        let unknown: Vec<_> =
            named.filter(|id| !prd.ids.contains(id) && reported.insert(*id)).collect();
        if !unknown.is_empty() {
            let (bead, ids) = (of_bead[0].bead, list(&unknown, 4));
            let message =
                format!("a token on {} names {ids}, which {name} does not define", bead.id);
            let help = "add a token with the right IDs, or define these in the PRD";
            let finding = EVIDENCE_UNKNOWN_ID.at(bead.at(export), message);
            out.push(finding.ids(unknown).subject(&traced.slug).help(help));
        }
    }
}
