//! One requirement's status, and why.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use jiff::Timestamp;
use serde::Serialize;

use super::evidence::{Evidence, TestProgress};
use super::prd::Prd;
use crate::model::document::Document;
use crate::model::id::{Definition, Id};
use crate::text::prose::{join, list};
use crate::text::vocabulary::vocabulary;

vocabulary! {
    TraceState {
        Satisfied = "SATISFIED",
        InProgress = "IN PROGRESS",
        Pending = "PENDING",
        NotPlanned = "NOT PLANNED",
        Unknown = "UNKNOWN",
    }
}

#[derive(Debug, Serialize)]
pub struct TraceRow {
    pub id: Id,
    pub description: String,
    pub status: TraceState,
    /// Why it is not SATISFIED.
    pub reason: Option<String>,
    /// What casts doubt on a status without changing it.
    pub warning: Option<String>,
    pub stale: bool,
    pub tests: BTreeSet<Id>,
    pub acs_proven: BTreeSet<Id>,
    pub acs_defined: usize,
    pub verified_by: BTreeSet<String>,

    /// When its latest token was written.
    #[serde(skip)]
    pub proven_at: Option<Timestamp>,
    /// Its tests were closed, and nobody recorded a verdict.
    #[serde(skip)]
    pub closed_without_verdict: bool,
}

impl TraceRow {
    pub fn new(id: &Id) -> Self {
        Self {
            id: id.clone(),
            description: String::new(),
            status: TraceState::Unknown,
            reason: None,
            warning: None,
            stale: false,
            tests: BTreeSet::new(),
            acs_proven: BTreeSet::new(),
            acs_defined: 0,
            verified_by: BTreeSet::new(),
            proven_at: None,
            closed_without_verdict: false,
        }
    }

    /// A row for each requirement of a PRD, in its order, yet to be judged.
    pub fn all_in(document: &Document) -> Vec<Self> {
        let prd = Prd::of(document);
        let criteria = prd.criteria.iter().filter_map(|own| prd.owner(&own.id)).counts();
        let row = |requirement: &Definition| Self {
            description: requirement.text.clone(),
            acs_defined: criteria.get(&requirement.id).copied().unwrap_or(0),
            ..Self::new(&requirement.id)
        };
        prd.requirements.iter().unique_by(|requirement| &requirement.id).map(row).collect()
    }

    /// `named` says that a token which still stands names the requirement.
    pub fn judge(&mut self, evidence: &Evidence, named: bool) {
        let mut tests: BTreeMap<TestProgress, Vec<&Id>> = BTreeMap::new();
        for test in &self.tests {
            tests.entry(evidence.progress(test)).or_default().push(test);
        }
        let without_bead = tests.remove(&TestProgress::NoBead);
        let without_bead = without_bead.map(|tests| format!("no bead for {}", list(tests, 3)));
        // Whether some tests are at this stage, and all the others have passed.
        let is_held_by = |progress: TestProgress| {
            tests.keys().filter(|own| **own != TestProgress::Passed).eq([&progress])
        };
        let unfinished = tests.iter().filter_map(|(progress, tests)| {
            let state = match progress {
                TestProgress::Passed | TestProgress::NoBead => return None,
                TestProgress::Open => "open",
                TestProgress::Working(status) => status,
                TestProgress::Rejected => "closed after a rejection",
                TestProgress::ClosedWithoutVerdict => "closed without a verdict",
                TestProgress::CommentsMissing => "comments left out of the export",
            };
            Some(format!("{state}: {}", list(tests, 3)))
        });
        let unfinished = join(unfinished, "; ");
        let (status, reason) = match (named, unfinished.is_empty()) {
            (true, true) => (TraceState::Satisfied, String::new()),
            (false, true) if tests.is_empty() => (
                TraceState::NotPlanned,
                without_bead.clone().unwrap_or("no test task covers it".into()),
            ),
            (false, true) if evidence.epic_comments_missing => {
                (TraceState::Unknown, "the epic's comments were left out of the export".into())
            }
            (false, true) => {
                (TraceState::InProgress, "its tests passed, but no token names it".into())
            }
            _ if is_held_by(TestProgress::CommentsMissing) => (TraceState::Unknown, unfinished),
            _ if tests.keys().eq([&TestProgress::Open]) => (TraceState::Pending, unfinished),
            _ => (TraceState::InProgress, unfinished),
        };
        self.closed_without_verdict = is_held_by(TestProgress::ClosedWithoutVerdict);
        self.warning = match status {
            TraceState::NotPlanned => None,
            TraceState::Satisfied if tests.is_empty() => {
                Some("a token names it, but it has no test bead".into())
            }
            _ => without_bead,
        };
        (self.status, self.reason) = (status, Some(reason).filter(|reason| !reason.is_empty()));
    }
}
