//! Disposition tables, and the ledger rows that their decisions call for.

use std::sync::Arc;

use super::folder::KAIROS_LEGACY;
use crate::formats::kairos::columns::{Header, unknown_word};
use crate::formats::kairos::records::{GateMark, Records};
use crate::formats::kairos::risks::{Disposition, Impact, Risk};
use crate::formats::kairos::{Artifact, Feature, Ledger, Phase, Variant};
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::text::prose::list;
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
            let finding = KAIROS_RISK_TABLE.at(source.at(*span), format!("in this table {fault}"));
            out.push(finding.subject(&table.heading).help(format!("the header is {wanted}")));
        }
    }
    let older = artifact.risks.iter().find(|table| matches!(table.header, Header::Legacy));
    if let Some(header) = older.and_then(|table| table.table.header.as_ref()) {
        let message = "this table has the columns of an older KAIROS";
        let help = "it is read as it is; the column is now called Mitigation/Fix";
        out.push(KAIROS_LEGACY.at(source.at(header.span), message).subject("table").help(help));
    }
    for row in artifact.rows() {
        let impact = row.impact_cell.as_ref().filter(|_| row.impact().is_none());
        let is_known = row.is_undecided() || row.disposition().is_some();
        let disposition = row.disposition_cell.as_ref().filter(|_| !is_known);
        let unknown = |cell, column, choices: String| {
            let finding =
                unknown_word(&KAIROS_RISK_TABLE, source, cell, [column, row.name(), &choices]);
            finding.ids(row.id.iter().map(|mention| &mention.id)).subject(column)
        };
        let choices = || format!("{} F<n>, or leave it empty for the gate", Disposition::choices());
        out.extend(impact.map(|cell| unknown(cell, "Impact", Impact::choices())));
        out.extend(disposition.map(|cell| unknown(cell, "Disposition", choices())));
    }
    if artifact.variant == Variant::Current && !feature.is_in_flight() {
        out.extend(undecided(feature, source, artifact));
        let rows = artifact.rated_tables().flat_map(|table| &table.rows);
        let records: Vec<_> = [Ledger::Constraints, Ledger::Questions]
            .into_iter()
            .filter(|_| artifact.rows().any(|row| row.disposition().is_some()))
            .filter_map(|own| Some(Records::of(feature.complete_ledger(own)?, artifact.phase)))
            .collect();
        out.extend(rows.filter_map(|row| unrecorded(&records, source, row)));
    }
}

fn undecided(feature: &Feature, source: &Arc<Source>, artifact: &Artifact) -> Option<Finding> {
    let rows: Vec<_> = artifact.rows().filter(|row| row.is_undecided()).collect();
    let first = rows.first()?.disposition_cell.as_ref()?;
    // The phases before the requirements may run in any order, and have no gate of their own in common.
    let is_later = |&phase: &Phase| {
        phase > artifact.phase.max(Phase::Interview)
            && !(phase.is_review() && artifact.phase.is_review())
            && !phase.is_project_wide()
    };
    let later = feature.artifacts().map(|(_, other)| other.phase).find(is_later)?;
    let names = rows.iter().map(|row| row.name());
    let message =
        format!("the gate has not decided on {}, although {later} has run", list(names.clone(), 4));
    let finding = KAIROS_DISPOSITION.at(source.at(first.span), message).ids(names);
    Some(finding.subject("undecided").help("give each row its Disposition"))
}

fn unrecorded(records: &[Records], source: &Arc<Source>, row: &Risk) -> Option<Finding> {
    let disposition = row.disposition()?;
    let implied: &[(Ledger, GateMark)] = match disposition {
        Disposition::Mitigate => &[(Ledger::Constraints, GateMark::Must)],
        Disposition::Escalate | Disposition::Refute => {
            &[(Ledger::Questions, GateMark::Blocks), (Ledger::Constraints, GateMark::Blocking)]
        }
        Disposition::Defer => &[(Ledger::Questions, GateMark::Deferred)],
        Disposition::Accept | Disposition::Duplicate => &[],
    };
    let (ledger, marker) = implied.iter().find(|(ledger, marker)| {
        records.iter().any(|records| records.ledger == *ledger && !records.has(*marker, row))
    })?;
    let (name, cell) = (row.name(), row.disposition_cell.as_ref()?);
    let message = format!("{name} is marked {disposition}, but ledger/{ledger} has no row for it");
    let help = format!("add a row there that is marked `{marker}` and names {name}");
    Some(KAIROS_DISPOSITION.at(source.at(cell.span), message).id(name).help(help))
}
