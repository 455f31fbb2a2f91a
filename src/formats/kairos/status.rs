//! A feature's status: its criteria, risks, ledgers and phases.

use std::collections::BTreeMap;

use serde::Serialize;

pub use super::mapping::MappedCoverage;
use super::phase::Effort;
use super::risks::{Disposition, Impact};
use super::{Feature, Ledger, LedgerRow, Variant};
use crate::model::id::Id;
use crate::model::status::{Grid, IdStatus, StatusTable};
use crate::text::path;
use crate::text::prose::{count, join, shorten};
use crate::text::vocabulary::is_any;

#[derive(Debug, Serialize)]
pub struct FeatureStatus {
    pub name: String,
    pub path: String,
    pub effort: Option<Effort>,
    pub phases: Vec<PhaseStatus>,
    pub criteria: Vec<CriterionStatus>,
    pub risks: Vec<RiskStatus>,
    pub constraints: usize,
    pub decisions: usize,
    pub questions: usize,
    pub open_constraints: usize,
    pub blocking_constraints: usize,
    pub open_questions: usize,
    /// The open constraints and questions.
    pub open: Vec<OpenRow>,
    /// One of its files could not be read, so criteria may be missing.
    #[serde(skip)]
    pub incomplete: bool,
}

#[derive(Debug, Serialize)]
pub struct PhaseStatus {
    pub file: String,
    pub status: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct CriterionStatus {
    pub id: Id,
    pub text: String,
    pub slice: Option<String>,
    pub use_cases: Vec<Id>,
    pub coverage: MappedCoverage,
}

#[derive(Debug, Serialize)]
pub struct RiskStatus {
    pub id: String,
    pub file: String,
    pub impact: Option<Impact>,
    /// `None` until the gate has decided.
    pub disposition: Option<Disposition>,
}

#[derive(Debug, Serialize)]
pub struct OpenRow {
    pub id: Id,
    pub text: String,
    pub blocking: bool,
}

fn criteria(feature: &Feature) -> Vec<CriterionStatus> {
    let (criteria, known) = (feature.criteria(), feature.criterion_ids());
    let mapped = feature.mapped(&known);
    let slices = feature.slices();
    let coverage = |id| mapped.get(id)?.1.iter().map(|row| row.coverage).max();
    let live = criteria.into_iter().filter(|(_, criterion)| !criterion.definition.is_placeholder);
    live.map(|(id, criterion)| CriterionStatus {
        id: id.clone(),
        text: criterion.definition.text.clone(),
        slice: slices.iter().find_map(|slices| Some(slices.holding(id).next()?.0.name.clone())),
        use_cases: criterion.use_cases.iter().map(|tag| tag.id.clone()).collect(),

        coverage: coverage(id).unwrap_or(MappedCoverage::Pending),
    })
    .collect()
}

/// `issue-12_late-fees` also goes by `issue-12`, `12`, `#12` and `late-fees`.
fn is_called(folder: &str, name: &str) -> bool {
    let (issue, slug) = folder.split_once('_').unwrap_or((folder, folder));
    let number = issue.rsplit_once('-').map_or(issue, |(_, number)| number);
    is_any(name.trim_start_matches('#'), &[folder, issue, number, slug])
}

impl FeatureStatus {
    pub fn of(feature: &Feature) -> Self {
        let entries = |ledger| feature.ledger(ledger).map_or(&[][..], |(_, file)| &file.entries);
        let [constraints, decisions, questions] =
            [Ledger::Constraints, Ledger::Decisions, Ledger::Questions].map(entries);
        let with = |entries: &[LedgerRow], test: fn(&LedgerRow) -> bool| {
            entries.iter().filter(|entry| test(entry)).count()
        };
        let mut artifacts: Vec<_> = feature
            .artifacts()
            .filter(|(_, artifact)| artifact.variant != Variant::Frozen)
            .collect();
        artifacts
            .sort_by_key(|(_, artifact)| (artifact.phase, artifact.variant == Variant::Recheck));
        let phases = artifacts.iter().map(|(document, artifact)| PhaseStatus {
            file: path::stem(document.path()).into(),
            status: artifact
                .front
                .word("status")
                .or(artifact.front.word("verdict"))
                .map(str::to_owned),
        });
        let risks = artifacts.iter().flat_map(|(document, artifact)| {
            artifact.rated_tables().flat_map(|table| &table.rows).map(|risk| RiskStatus {
                id: risk.name().into(),
                file: path::stem(document.path()).into(),
                impact: risk.impact(),
                disposition: risk.disposition(),
            })
        });
        let open = constraints.iter().chain(questions).filter(|entry| entry.is_open());
        Self {
            name: feature.name().into(),
            path: feature.folder.into(),
            incomplete: feature.documents.iter().any(|(_, document)| !document.is_readable()),
            effort: feature.effort(),
            phases: phases.collect(),
            criteria: criteria(feature),
            risks: risks.collect(),
            constraints: constraints.len(),
            decisions: decisions.len(),
            questions: questions.len(),
            open_constraints: with(constraints, LedgerRow::is_open),
            blocking_constraints: with(constraints, LedgerRow::is_blocking),
            open_questions: with(questions, LedgerRow::is_open),
            open: open
                .map(|e| OpenRow {
                    id: e.id().clone(),
                    text: e.definition.text.clone(),
                    blocking: e.is_blocking(),
                })
                .collect(),
        }
    }

    pub fn deferred(self) -> impl Iterator<Item = (String, Id)> {
        let later = self
            .criteria
            .into_iter()
            .filter(|criterion| criterion.coverage == MappedCoverage::Later);
        later.map(move |criterion| (self.path.to_string(), criterion.id))
    }

    pub fn shown(self) -> StatusTable {
        let mut coverage: BTreeMap<MappedCoverage, usize> = BTreeMap::new();
        self.criteria
            .iter()
            .for_each(|criterion| *coverage.entry(criterion.coverage).or_default() += 1);
        let mut risks: BTreeMap<_, BTreeMap<_, usize>> = BTreeMap::new();
        for risk in &self.risks {
            let decided =
                risk.disposition.map_or("undecided".into(), |disposition| disposition.to_string());
            *risks
                .entry((risk.impact.is_none(), risk.impact))
                .or_default()
                .entry(decided)
                .or_default() += 1;
        }
        let covered = join(coverage.iter().map(|(coverage, n)| format!("{n} {coverage}")), ", ");
        let summary = format!(
            "{}{}; {} ({} open, {} blocking); {}; {} ({} open)",
            count(self.criteria.len(), "criterion"),
            if covered.is_empty() { covered } else { format!(" ({covered})") },
            count(self.constraints, "constraint"),
            self.open_constraints,
            self.blocking_constraints,
            count(self.decisions, "decision"),
            count(self.questions, "question"),
            self.open_questions,
        );
        let criterion = |c: &CriterionStatus| {
            let text = c.text.rsplit_once(" (UC-").map_or(c.text.as_str(), |(text, _)| text);
            [
                c.id.to_string(),
                shorten(text, 64),
                c.slice.clone().unwrap_or_default(),
                join(&c.use_cases, ", "),
                c.coverage.to_string(),
            ]
        };
        let risks = risks.into_iter().map(|((_, impact), decided)| {
            let impact = impact.map_or("unknown".into(), |impact| impact.to_string());
            [
                impact,
                decided.values().sum::<usize>().to_string(),
                join(decided.iter().map(|(how, n)| format!("{how}: {n}")), ", "),
            ]
        });
        let open = |row: &OpenRow| {
            [
                row.id.to_string(),
                if row.blocking { "blocking" } else { "open" }.into(),
                shorten(&row.text, 80),
            ]
        };
        let phase = |p: &PhaseStatus| [p.file.clone(), p.status.clone().unwrap_or_default()];
        let columns = ["Criterion", "Text", "Slice", "Use case", "Coverage"];
        let criteria = Grid::new(columns, self.criteria.iter().map(criterion));
        let open = Grid::new(["Ledger row", "State", "Text"], self.open.iter().map(open));
        let standing = |criterion: &CriterionStatus| IdStatus {
            id: criterion.id.clone(),
            description: criterion.text.clone(),
            state: criterion.coverage.to_string(),
            is_satisfied: matches!(
                criterion.coverage,
                MappedCoverage::Covered | MappedCoverage::Manual
            ),
            is_stale: false,
        };

        StatusTable {
            is_incomplete: self.incomplete,
            standings: self.criteria.iter().map(standing).collect(),
            is_called: |table, name| is_called(&table.name, name),
            ..StatusTable::new("Feature", &self.name, summary)
        }
        .from([&self.path])
        .noting(self.effort.map(|effort| format!("{} mode", effort.mode())))
        .with(Grid::new(["Phase", "Status"], self.phases.iter().map(phase)))
        .with(criteria)
        .with(Grid::new(["Impact", "Risks", "Disposition"], risks))
        .with(open)
        .holding(self)
    }
}
