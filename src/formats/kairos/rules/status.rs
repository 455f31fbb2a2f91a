//! A passing status, against the rows that would forbid it.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::formats::kairos::mapping::TestMapping;
use crate::formats::kairos::risks::{Disposition, Impact, Risk};
use crate::formats::kairos::{Artifact, Feature, Ledger, Phase};
use crate::model::finding::Finding;
use crate::model::id::Id;
use crate::model::rule::{Rule, Severity};
use crate::text::source::Source;

pub static KAIROS_STATUS: Rule = Rule {
    name: "kairos-status",
    severity: Severity::Major,
    summary: "An artifact has a passing status that its own rows do not allow",
    details: "A review with a critical or high row is not `READY`, unless the gate accepted, deferred or \
              otherwise set that row aside. Failed coverage, an unenforced contract and an unresolved \
              scope gap also block, and so does a criterion with neither a test nor a `VERIFICATION` \
              row. A blocking status is never questioned.",
    example: [
        "status: READY\n\n| I1 | … | high | … | Mitigate now |",
        "status: NEEDS_FIXES\n\n| I1 | … | high | … | Mitigate now |",
    ],
    ..Rule::PLAIN
};

pub fn check(
    feature: &Feature,
    source: &Arc<Source>,
    artifact: &Artifact,
    mapping: Option<&TestMapping>,
) -> Option<Finding> {
    let (name, passing, blocking) = match artifact.phase {
        Phase::Review | Phase::Tests => ("status", "READY", "NEEDS_FIXES"),
        Phase::Security => ("status", "SECURE", "VULNERABILITIES_FOUND"),
        Phase::Qa => ("status", "READY", "NEEDS_ATTENTION"),
        Phase::Release => ("status", "ready", "blocked"),
        Phase::Documentation => ("status", "ready", "needs_input"),
        Phase::Architecture => ("promptable", "yes", "no"),
        Phase::Triage => ("root_cause_found", "yes", "no"),
        _ => return None,
    };
    let field = |name: &str, value: &str| {
        let node = artifact.front.get(name).filter(|node| node.as_str() == Some(value))?;
        Some((node.span, format!("`{name}` is {value}")))
    };
    let (at, _) = field(name, passing)?;

    // Each of these gives the place and the wording of something that forbids a passing status.
    let row = |blocks: fn(&Risk) -> bool| {
        let found = artifact.rows().find(|row| !row.is_conflict() && blocks(row))?;
        Some((found.impact_cell.as_ref()?.span, format!("{} is {}", found.name(), found.impact()?)))
    };
    let reviewed = || row(|row| row.is_serious() && row.is_own_work() && row.is_open());
    let marked = |cause: &str| artifact.gap.map(|span| (span, cause.to_owned()));
    let uncovered = || {
        let (mapping, set_aside) = (mapping?, set_aside(feature, artifact));
        let gap = mapping.open_gaps(&set_aside).next()?;
        Some((gap.span, format!("no test covers {}", gap.criteria.first()?.first.id)))
    };
    let scope_gap = || {
        let tables = artifact.risks.iter().filter(|table| table.heading == "scope gaps");
        let is_unresolved =
            |row: &&Risk| row.is_undecided() || row.disposition() == Some(Disposition::Escalate);
        let gap = tables.flat_map(|table| &table.rows).find(is_unresolved)?;
        let cell = gap.disposition_cell.as_ref()?;
        Some((cell.span, format!("{} is an unresolved scope gap", gap.name())))
    };
    let (span, cause) = match artifact.phase {
        Phase::Review => reviewed(),
        Phase::Security => reviewed().or(marked("a contract is not enforced")),
        Phase::Tests => reviewed()
            .or_else(uncovered)
            .or(field("coverage_summary.status", "FAIL"))
            .or(field("coverage_summary", "FAIL")),
        Phase::Qa => row(Risk::is_serious),
        Phase::Release => row(|row| row.impact() == Some(Impact::Critical)).or_else(scope_gap),
        Phase::Documentation => row(|row| row.impact().is_some_and(|own| own <= Impact::Medium)),
        Phase::Architecture => marked("Promptable Gaps has a row"),
        Phase::Triage => field("reproduced", "no").or(field("reproduced", "cannot-reproduce-here")),
        _ => None,
    }?;
    Some(
        KAIROS_STATUS
            .at(source.at(at), format!("`{name}` is {passing}, but {cause}"))
            .subject(name)
            .related(source.at(span), cause)
            .help(format!("write `{name}: {blocking}`, or settle the cause")),
    )
}

/// The criteria that need no test: a `VERIFICATION` row sends them to manual checks, or the gate
/// accepted or deferred the issue that names them.
pub fn set_aside(feature: &Feature, artifact: &Artifact) -> BTreeSet<Id> {
    let constraints = feature.ledger(Ledger::Constraints).into_iter().flat_map(|own| &own.entries);
    let by_hand = constraints.filter(|row| row.is_verification());
    let waived = artifact
        .rows()
        .filter(|row| matches!(row.disposition(), Some(Disposition::Accept | Disposition::Defer)));
    let cited = by_hand.flat_map(|row| &row.criteria).chain(waived.flat_map(|row| &row.criteria));
    let known = feature.criteria();
    let named = cited.flat_map(|cited| known.range::<&Id, _>(cited.bounds()));
    named.map(|(&id, _)| id.clone()).collect()
}
