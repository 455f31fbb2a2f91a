//! The coverage mapping against the criteria, the constraints and the slices.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::criteria::check_citation;
use crate::formats::kairos::ledger::{Category, LedgerState};
use crate::formats::kairos::mapping::{MappedCoverage, MappedCriterion};
use crate::formats::kairos::{Artifact, Feature, Ledger, Phase, Variant};
use crate::model::finding::Finding;
use crate::model::id::Id;
use crate::model::rule::{Cause, Rule, Severity};
use crate::stability::rules::renumbered::ID_RENUMBERED;
use crate::text::source::Source;

/// The subject of a finding about a criterion that has no row.
pub const UNMAPPED: &str = "unmapped";

pub static KAIROS_COVERAGE: Rule = Rule {
    name: "kairos-coverage",
    severity: Severity::Major,
    summary: "A criterion is missing from the coverage mapping, is in it twice, or is `manual` or `later` without grounds",
    details: "`manual` needs a `VERIFICATION` constraint that names the criterion, and `later` a slice that \
              holds it. It is a nit when the criteria were edited after the mapping: verification has yet \
              to run again. So is a verification that has no mapping at all.",
    example: ["| AC-3 | manual | — |", "| AC-3 | manual — C2 → 5b | — |"],
    follows: &[Cause::Moving(&ID_RENUMBERED)],
    ..Rule::PLAIN
};

pub fn check(feature: &Feature, source: &Arc<Source>, artifact: &Artifact, out: &mut Vec<Finding>) {
    let criteria = feature.requirements().map_or(&[][..], |(_, own)| &own.criteria);
    let is_base_file = artifact.variant == Variant::Current;
    let Some(mapping) = &artifact.mapping else {
        if artifact.phase == Phase::Tests && is_base_file && !criteria.is_empty() {
            // A nit, since an older KAIROS wrote no mapping, and the criteria may be newer than it.
            let message = "there is no mapping, so nothing shows which criteria are tested";
            let help = "add `## Acceptance Criteria Mapping`, with the header | AC | Tests | Gap |";
            let finding = KAIROS_COVERAGE.at(source.top(), message).subject("absent");
            out.push(finding.help(help).nit_if(true));
        }
        return;
    };
    let Some(known) = feature.citable() else { return };
    let mut mistyped = false;
    for cited in mapping.rows.iter().flat_map(|row| &row.criteria) {
        mistyped |= check_citation(feature, source, "the mapping names", cited, out);
    }
    let rows = mapping.by_criterion(known);
    let live = criteria.iter().map(|own| &own.definition).filter(|own| !own.is_placeholder);
    let wanted: BTreeSet<_> = live.map(|criterion| &criterion.id).collect();
    let unmapped: Vec<_> = wanted.into_iter().filter(|id| !rows.contains_key(id)).collect();
    for (id, rows) in &rows {
        let cell = |row: &MappedCriterion| source.at(row.criteria[0].first.span);
        if let [first, again, ..] = rows.as_slice() {
            let finding = KAIROS_COVERAGE.at(cell(again), format!("{id} is in the mapping twice"));
            let finding = finding.id(id).subject("twice").related(cell(first), "its first row");
            out.push(finding.help("give each criterion one row"));
        } else if let Some((message, help)) = unfounded(feature, id, rows[0]) {
            let finding = KAIROS_COVERAGE.at(source.at(rows[0].span), message);
            out.push(finding.id(id).subject(rows[0].coverage).help(help));
        }
    }
    let repeated = rows.values().any(|rows| rows.len() > 1);
    // A recheck covers the fix only, and a mistyped ID also leaves the right one out.
    if is_base_file && !mistyped && !(repeated && unmapped.len() == 1) {
        let at = source.at_or_top(mapping.table.header.as_ref().map(|header| header.span));
        for id in unmapped {
            let message = format!("{id} is missing from the mapping");
            let help =
                format!("add a row for {id} with its tests, or with what is missing under Gap");
            out.push(KAIROS_COVERAGE.at(at.clone(), message).id(id).subject(UNMAPPED).help(help));
        }
    }
}

/// Why `manual` or `later` does not hold, and what to do.
fn unfounded(feature: &Feature, id: &Id, row: &MappedCriterion) -> Option<(String, String)> {
    let grounds = row.grounds.as_ref().map(|mention| &mention.id);
    match row.coverage {
        MappedCoverage::Manual => Some((
            format!("{id} is manual, but {}", why_not_manual(feature, id, grounds)?),
            format!("write `manual — Cn → 5b`, where Cn is a VERIFICATION row that names {id}"),
        )),
        MappedCoverage::Later => Some((
            format!("{id} is put off until later, but {}", why_not_later(feature, id, grounds)?),
            "name the slice that holds it, or record a gap".into(),
        )),
        _ => None,
    }
}

fn why_not_manual(feature: &Feature, id: &Id, constraint: Option<&Id>) -> Option<String> {
    let (ledger, known) = (feature.complete_ledger(Ledger::Constraints)?, feature.citable()?);
    let Some(constraint) = constraint else { return Some("it names no constraint".into()) };
    let Some(entry) = ledger.row(constraint) else {
        return Some(format!("the ledger has no {constraint}"));
    };
    // A row that names no criterion, or an unknown one, has a finding of its own.
    let faulty = entry.criteria.is_empty()
        || entry.criteria.iter().any(|cited| !known.contains(&cited.first.id));
    let is_dropped = entry.state() == Some(LedgerState::Dropped);
    match entry.category()? {
        _ if is_dropped => Some(format!("{constraint} was dropped")),
        Category::Verification if faulty || entry.criteria.iter().any(|c| c.covers(id)) => None,
        Category::Verification => Some(format!("{constraint} does not name it")),
        other => Some(format!("{constraint} is {other}, not VERIFICATION")),
    }
}

fn why_not_later(feature: &Feature, id: &Id, named: Option<&Id>) -> Option<String> {
    let runs = feature.runs();
    // The approved plan may put it off instead, in prose.
    let planned = feature.artifact(Phase::Plan, Variant::Current).is_some();
    let Some(slices) = feature.slices().into_iter().next() else {
        // An absent section has its own finding.
        let one_run = runs.iter().any(|(_, requirements)| requirements.has("slices"));
        return (one_run && !planned).then(|| "the work has no slices".into());
    };
    let named = named?;
    let holders: Vec<_> = slices.holding(id).map(|(slice, _)| slice).collect();
    match holders.as_slice() {
        _ if slices.rows.iter().all(|slice| slice.id.as_ref() != Some(named)) => {
            Some(format!("there is no slice {named}"))
        }
        [holder] if holder.id.as_ref() != Some(named) => {
            Some(format!("{} holds it, not {named}", holder.name))
        }
        _ if slices.rows.len() == 1 && runs.len() == 1 && !planned => {
            Some(format!("{named} is the only slice"))
        }
        _ => None,
    }
}
