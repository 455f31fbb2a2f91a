//! Disposition tables, and the ledger rows that their decisions call for.

use std::sync::Arc;

use super::folder::KAIROS_LEGACY;
use crate::formats::kairos::columns::{self, Header};
use crate::formats::kairos::ledger::State;
use crate::formats::kairos::risks::{Disposition, Impact, Risk};
use crate::formats::kairos::{Artifact, Feature, Ledger, LedgerRow, Phase, Variant};
use crate::model::finding::Finding;
use crate::model::id::STANDARD;
use crate::model::rule::{Rule, Severity};
use crate::text::markdown::{Cell, fold};
use crate::text::prose::{list, quote};
use crate::text::source::Source;
use crate::text::vocabulary::Vocabulary;

pub static KAIROS_RISK_TABLE: Rule = Rule {
    name: "kairos-risk-table",
    severity: Severity::Major,
    summary: "A Disposition table has the wrong columns, or an unknown Impact or Disposition",
    details: "The gate walks these tables row by row. An empty Disposition, or `*(filled by gate)*`, is \
              legal until the gate has run.",
    example: [
        "| R1 | Fees are charged twice | severe | Lock the loan | Accept |",
        "| R1 | Fees are charged twice | high | Lock the loan | Accept |",
    ],
    ..Rule::PLAIN
};

pub static KAIROS_DISPOSITION: Rule = Rule {
    name: "kairos-disposition",
    severity: Severity::Nit,
    summary: "A disposition lacks its ledger row, or a row is still undecided after a later phase ran",
    details: "`Mitigate now` calls for a constraint, `Defer` for a question, and `Escalate` for both. Later \
              agents overwrite notes, so a row in similar words is enough. Silent while `run.md` shows an \
              agent or a gate at work, and when the ledger is absent.",
    example: [
        "| R1 | … | high | Lock the loan | Mitigate now |",
        "| R1 | … | high | Lock the loan | Mitigate now |\n| C3 | The loan is locked | OTHER | pm | open | — | MUST — from pm-agent R1 |",
    ],
    ..Rule::PLAIN
};

pub fn check(feature: &Feature, source: &Arc<Source>, artifact: &Artifact, out: &mut Vec<Finding>) {
    for table in &artifact.risks {
        if let Header::Wrong { span, fault, wanted } = &table.header {
            let help = format!("the header is {}", columns::written(wanted));
            out.push(
                KAIROS_RISK_TABLE
                    .at(source.at(*span), format!("in this table {fault}"))
                    .subject(&table.heading)
                    .help(help),
            );
        }
    }
    let older = artifact.risks.iter().find(|table| matches!(table.header, Header::Legacy));
    if let Some(header) = older.and_then(|table| table.table.header.as_ref()) {
        let help = "it is read as it is; the column is now called Mitigation/Fix";
        out.push(
            KAIROS_LEGACY
                .at(source.at(header.span), "this table has the columns of an older KAIROS")
                .subject("table")
                .help(help),
        );
    }
    for row in artifact.rows() {
        let mut unknown = |cell: &Cell, column: &str, choices: String| {
            let message =
                format!("the {column} of {} cannot be {}", row.name(), quote(cell.value()));
            let finding = KAIROS_RISK_TABLE
                .at(source.at(cell.span), message)
                .ids(row.id.iter().map(|mention| &mention.id));
            out.push(finding.subject(column).help(format!("write {choices}")));
        };
        if let Some(cell) = row.impact_cell.as_ref().filter(|_| row.impact().is_none()) {
            unknown(cell, "Impact", Impact::choices());
        }
        if let Some(cell) = row
            .disposition_cell
            .as_ref()
            .filter(|_| !row.is_undecided() && row.disposition().is_none())
        {
            unknown(
                cell,
                "Disposition",
                format!("{} F<n>, or leave it empty for the gate", Disposition::choices()),
            );
        }
    }
    if artifact.variant == Variant::Current && !feature.is_in_flight() {
        out.extend(undecided(feature, source, artifact));
        let rows =
            artifact.risks.iter().filter(|table| table.has_impact()).flat_map(|table| &table.rows);
        out.extend(rows.filter_map(|row| unrecorded(feature, source, artifact.phase, row)));
    }
}

fn undecided(feature: &Feature, source: &Arc<Source>, artifact: &Artifact) -> Option<Finding> {
    let rows: Vec<_> = artifact.rows().filter(|row| row.is_undecided()).collect();
    let first = rows.first()?.disposition_cell.as_ref()?;
    // The phases before the requirements may run in any order, and have no gate of their own in common.
    let after = |phase: Phase| {
        phase > artifact.phase.max(Phase::Interview)
            && !(phase.is_review() && artifact.phase.is_review())
    };
    let later = feature
        .artifacts()
        .map(|(_, other)| other.phase)
        .find(|&phase| after(phase) && !phase.is_project_wide())?;
    let names = rows.iter().map(|row| row.name());
    let message =
        format!("the gate has not decided on {}, although {later} has run", list(names.clone(), 4));
    Some(
        KAIROS_DISPOSITION
            .at(source.at(first.span), message)
            .ids(names)
            .subject("undecided")
            .help("give each row its Disposition"),
    )
}

fn unrecorded(
    feature: &Feature,
    source: &Arc<Source>,
    phase: Phase,
    row: &Risk,
) -> Option<Finding> {
    let disposition = row.disposition()?;
    let implied: &[(Ledger, &str)] = match disposition {
        Disposition::Mitigate => &[(Ledger::Constraints, "MUST")],
        Disposition::Escalate | Disposition::Refute => {
            &[(Ledger::Questions, "blocks"), (Ledger::Constraints, "BLOCKING")]
        }
        Disposition::Defer => &[(Ledger::Questions, "deferred")],
        Disposition::Accept | Disposition::Duplicate => &[],
    };
    let (ledger, marker) = implied.iter().find(|(ledger, marker)| {
        feature.complete_ledger(*ledger).is_some_and(|file| {
            !file.entries.iter().any(|entry| records(entry, marker, phase, row))
        })
    })?;
    let name = row.name();
    Some(
        KAIROS_DISPOSITION
            .at(
                source.at(row.disposition_cell.as_ref()?.span),
                format!("{name} is marked {disposition}, but ledger/{ledger} has no row for it"),
            )
            .id(name)
            .help(format!("add a row there that is marked `{marker}` and names {name}")),
    )
}

/// Whether a ledger row may be the one that the disposition wrote.
fn records(entry: &LedgerRow, marker: &str, phase: Phase, row: &Risk) -> bool {
    let words: Vec<_> = entry
        .remarks
        .split([' ', '(', ')', ',', '.', ';'])
        .filter(|word| !word.is_empty())
        .collect();
    let is_row = |word: &str| {
        STANDARD.parse(word).is_some_and(|id| id.kind() == crate::model::id::IdKind::Row)
    };
    let from_elsewhere = |origin: &str| {
        let is = |phase: Phase| phase.agent().is_some_and(|agent| origin.starts_with(agent));
        !is(phase) && Phase::ALL.iter().any(|&other| is(other) && other != Phase::Implementation)
    };
    let named = words.windows(2).any(|pair| pair[1] == row.name() && !from_elsewhere(pair[0]));
    let marked = entry.remarks.contains(marker)
        || (marker == "deferred" && entry.state() == Some(State::Deferred));
    let anonymous = !words.iter().any(|word| is_row(word));
    named
        || !entry.is_readable
        || (anonymous && (marked || shares_words(&entry.definition.text, row)))
}

fn shares_words(text: &str, row: &Risk) -> bool {
    let stems = |text: &str| -> std::collections::BTreeSet<String> {
        fold(text)
            .split(' ')
            .filter(|word| word.len() > 3)
            .map(|word| word.chars().take(5).collect())
            .collect()
    };
    let (own, wanted) = (stems(text), stems(&format!("{} {}", row.description, row.mitigation)));
    3 * own.intersection(&wanted).count() >= own.len().max(1)
}
