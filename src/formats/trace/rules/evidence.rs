//! Whether a TRD's beads bear out its tasks.

use std::collections::BTreeSet;

use crate::formats::trace::Traced;
use crate::formats::trace::beads::{Bead, BeadGroup, Export, ExportFault};
use crate::formats::trace::evidence::{Evidence, TestProgress};
use crate::formats::trace::status::NO_TOKENS;
use crate::formats::trace::trd::Task;
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::text::path;
use crate::text::prose::{count, list};
use crate::text::source::Location;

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
    let is_whole = |export: &Export| {
        !export.truncated
            && !export.faults.iter().any(|fault| matches!(fault, ExportFault::Malformed { .. }))
    };
    if traced.is_first
        && !group.epics.is_empty()
        && traced.export.is_some_and(|(_, export)| is_whole(export))
    {
        mismatches(traced, group, out);
        out.extend(missing(traced, export, group));
    }
}

fn mismatches(traced: &Traced, group: &BeadGroup, out: &mut Vec<Finding>) {
    type Test = fn(&Task, &[Bead]) -> bool;
    let kinds: [(&str, &str, Test); 3] = [
        ("no bead for", "create a bead titled `[trd:SLUG:task:ID]` for each", |_, beads| {
            beads.is_empty()
        }),
        ("more than one bead for", "delete the spare beads", |_, beads| beads.len() > 1),
        (
            "a tick but an unfinished bead for",
            "close the bead, or clear the checkbox",
            |task, beads| task.ticked && beads.first().is_some_and(|bead| !bead.is_closed()),
        ),
    ];
    // A bead whose title is damaged has a finding of its own, and needs no replacement.
    let mistitled =
        traced.export.map(|(_, export)| export.mistitled(&traced.slug)).unwrap_or_default();
    let judged = |task: &&Task| group.tasks.contains_key(&task.id) || !mistitled.contains(&task.id);
    for (fault, help, applies) in kinds {
        let beads = |task: &Task| group.tasks.get(&task.id).map_or(&[][..], Vec::as_slice);
        let tasks: Vec<_> = traced
            .trd
            .tasks
            .iter()
            .filter(judged)
            .filter(|task| applies(task, beads(task)))
            .collect();
        let Some(first) = tasks.first() else { continue };
        let ids = tasks.iter().map(|task| &task.id);
        let message = format!("{fault} {}: {}", count(tasks.len(), "task"), list(ids.clone(), 4));
        let help = help.replace("SLUG", &traced.slug);
        out.push(
            TASK_BEAD_MISMATCH
                .at(traced.source().at(first.span), message)
                .ids(ids)
                .subject(fault)
                .help(help),
        );
    }
}

fn missing(traced: &Traced, export: &Document, group: &BeadGroup) -> Option<Finding> {
    let evidence = Evidence::new(group);
    let unsigned = |id: &&_| evidence.progress(id) == TestProgress::ClosedWithoutVerdict;
    let tests: Vec<_> =
        group.tasks.keys().filter(|id| traced.trd.is_test(id)).filter(unsigned).collect();
    let first = *tests.first()?;
    let task = traced.trd.tasks.iter().find(|task| task.id == *first);
    let message = format!(
        "{} closed without a verdict: {}",
        count(tests.len(), "test bead"),
        list(&tests, 4)
    );
    let help = match evidence.claims.is_empty() {
        true => format!("no bead of this TRD has a verdict. {NO_TOKENS}, and turn this rule off"),
        false => "when a test has passed, comment `status:closed qa:NAME verdict:passed req-satisfied:REQ-…` on its bead".into(),
    };
    Some(
        EVIDENCE_MISSING
            .at(
                task.map_or_else(|| traced.source().top(), |task| traced.source().at(task.span)),
                message,
            )
            .ids(&tests)
            .related(
                Location::line_of(export.path(), group.tasks[first][0].line),
                format!("the bead of {first}"),
            )
            .help(help),
    )
}

fn unknown_ids(traced: &Traced, export: &Document, out: &mut Vec<Finding>) {
    let Some((document, prd)) = traced.whole_prd() else {
        return;
    };
    let mut reported = BTreeSet::new();
    let proofs = if prd.requirements.is_empty() { Vec::new() } else { traced.proofs() };
    for of_bead in proofs.chunk_by(|one, other| std::ptr::eq(one.bead, other.bead)) {
        let (bead, proofs) = (of_bead[0].bead, of_bead.iter().map(|recorded| recorded.proof));
        let named = proofs.flat_map(|proof| proof.requirements.iter().chain(&proof.criteria));
        let unknown: Vec<_> =
            named.filter(|id| !prd.ids.contains(id) && reported.insert(*id)).collect();
        if !unknown.is_empty() {
            let name = path::file_name(document.path());
            let message = format!(
                "a token on {} names {}, which {name} does not define",
                bead.id,
                list(&unknown, 4)
            );
            out.push(
                EVIDENCE_UNKNOWN_ID
                    .at(Location::line_of(export.path(), bead.line), message)
                    .ids(unknown)
                    .subject(&traced.slug)
                    .help("add a token with the right IDs, or define these in the PRD"),
            );
        }
    }
}
