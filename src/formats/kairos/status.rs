//! A feature's status: its criteria, risks, ledgers and phases.

use itertools::Itertools;
use serde::Serialize;

use super::mapping::MappedCoverage;
use super::phase::Effort;
use super::risks::{Disposition, Impact};
use super::{Artifact, Feature, Ledger, Variant};
use crate::model::id::Id;
use crate::model::status::{Grid, IdStatus, StatusTable};
use crate::text::path;
use crate::text::prose::{count, join, shorten};
use crate::text::vocabulary::{Vocabulary, is_any};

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

pub fn criteria(feature: &Feature) -> Vec<CriterionStatus> {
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
fn is_called(table: &StatusTable, name: &str) -> bool {
    let folder = table.name.as_str();
    let (issue, slug) = folder.split_once('_').unwrap_or((folder, folder));
    let number = issue.rsplit_once('-').map_or(issue, |(_, number)| number);
    is_any(name.trim_start_matches('#'), &[folder, issue, number, slug])
}

/// `None` for the files that belong to no feature.
pub fn table(feature: &Feature) -> Option<StatusTable> {
    let is_incomplete = feature.documents.iter().any(|file| !file.is_readable());
    let table = feature.has_own_folder().then(|| FeatureStatus::of(feature).shown())?;
    Some(StatusTable { is_incomplete, is_called, ..table })
}

impl FeatureStatus {
    fn of(feature: &Feature) -> Self {
        let entries = |ledger| feature.ledger(ledger).map_or(&[][..], |file| &file.entries);
        let [constraints, decisions, questions] =
            [Ledger::Constraints, Ledger::Decisions, Ledger::Questions].map(entries);
        let artifacts: Vec<_> = (feature.artifacts())
            .filter(|(_, artifact)| artifact.variant != Variant::Frozen)
            .sorted_by_key(|(_, artifact)| (artifact.phase, artifact.variant == Variant::Recheck))
            .collect();
        let phases = artifacts.iter().map(|(document, Artifact { front, .. })| PhaseStatus {
            file: path::stem(document.path()).into(),
            status: front.word("status").or(front.word("verdict")).map(str::to_owned),
        });
        let risks = artifacts.iter().flat_map(|(document, artifact)| {
            artifact.rated_tables().flat_map(|table| &table.rows).map(|risk| RiskStatus {
                id: risk.name().into(),
                file: path::stem(document.path()).into(),
                impact: risk.impact(),
                disposition: risk.disposition(),
            })
        });
        let open = constraints.iter().chain(questions).filter(|row| row.is_open());
        let open = open.map(|row| OpenRow {
            id: row.id().clone(),
            text: row.definition.text.clone(),
            blocking: row.is_blocking(),
        });
        Self {
            name: feature.name().into(),
            path: feature.folder.into(),
            effort: feature.effort(),
            phases: phases.collect(),
            criteria: criteria(feature),
            risks: risks.collect(),
            constraints: constraints.len(),
            decisions: decisions.len(),
            questions: questions.len(),
            open_constraints: constraints.iter().filter(|row| row.is_open()).count(),
            blocking_constraints: constraints.iter().filter(|row| row.is_blocking()).count(),
            open_questions: questions.iter().filter(|row| row.is_open()).count(),
            open: open.collect(),
        }
    }

    /// How many risks have this impact, and what the gate decided on them. `None` when none has.
    fn risk_row(&self, impact: Option<Impact>) -> Option<[String; 3]> {
        let risks = self.risks.iter().filter(|risk| risk.impact == impact);
        let decided = risks.map(|risk| risk.disposition.map_or("undecided", Disposition::word));
        let total = Some(decided.clone().count()).filter(|&total| total > 0)?;
        let counts = decided.sorted().dedup_with_count().map(|(n, how)| format!("{how}: {n}"));
        Some([impact.map_or("unknown", Impact::word).into(), total.to_string(), join(counts, ", ")])
    }

    fn shown(self) -> StatusTable {
        let coverage = self.criteria.iter().map(|own| own.coverage).sorted().dedup_with_count();
        let covered = join(coverage.map(|(n, coverage)| format!("{n} {coverage}")), ", ");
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
        let impacts = Impact::ALL.iter().copied().map(Some).chain([None]);
        let risks = impacts.filter_map(|impact| self.risk_row(impact));
        let open = |row: &OpenRow| {
            let state = if row.blocking { "blocking" } else { "open" };
            [row.id.to_string(), state.into(), shorten(&row.text, 80)]
        };
        let phase = |p: &PhaseStatus| [p.file.clone(), p.status.clone().unwrap_or_default()];
        let columns = ["Criterion", "Text", "Slice", "Use case", "Coverage"];
        let standing = |c: &CriterionStatus| IdStatus {
            id: c.id.clone(),
            description: c.text.clone(),
            state: c.coverage.to_string(),
            is_satisfied: matches!(c.coverage, MappedCoverage::Covered | MappedCoverage::Manual),
            is_stale: false,
        };
        let standings = self.criteria.iter().map(standing).collect();
        StatusTable { standings, ..StatusTable::new("Feature", &self.name, summary) }
            .from([&self.path])
            .noting(self.effort.map(|effort| format!("{} mode", effort.mode())))
            .with(Grid::new(["Phase", "Status"], self.phases.iter().map(phase)))
            .with(Grid::new(columns, self.criteria.iter().map(criterion)))
            .with(Grid::new(["Impact", "Risks", "Disposition"], risks))
            .with(Grid::new(["Ledger row", "State", "Text"], self.open.iter().map(open)))
            .holding(self)
    }
}
