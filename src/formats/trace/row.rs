//! One requirement's status, and why.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Serialize;

use super::evidence::{Evidence, Progress};
use super::prd::Prd;
use crate::model::document::Document;
use crate::model::id::{Definition, Id};
use crate::text::prose::{join, list};
use crate::text::vocabulary::vocabulary;

vocabulary! {
    State {
        Satisfied = "SATISFIED",
        InProgress = "IN PROGRESS",
        Pending = "PENDING",
        NotPlanned = "NOT PLANNED",
        Unknown = "UNKNOWN",
    }
}

#[derive(Debug, Serialize)]
pub struct Row {
    pub id: Id,
    pub description: String,
    pub status: State,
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

impl Row {
    pub fn new(id: &Id) -> Self {
        Self {
            id: id.clone(),
            description: String::new(),
            status: State::Unknown,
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
    pub fn for_each(document: &Document) -> Vec<Self> {
        let prd = Prd::of(document);
        let mut criteria: BTreeMap<&Id, usize> = BTreeMap::new();
        for owner in prd.criteria.iter().filter_map(|criterion| prd.owner(&criterion.id)) {
            *criteria.entry(owner).or_default() += 1;
        }
        let mut seen = BTreeSet::new();
        let requirements =
            prd.requirements.iter().filter(|requirement| seen.insert(&requirement.id));
        let row = |requirement: &Definition| Self {
            description: requirement.text.clone(),

            acs_defined: criteria.get(&requirement.id).copied().unwrap_or(0),
            ..Self::new(&requirement.id)
        };
        requirements.map(row).collect()
    }

    /// `named` says that a token which still stands names the requirement.
    pub fn judge(&mut self, evidence: &Evidence, named: bool) {
        let mut tests: BTreeMap<Progress, Vec<&Id>> = BTreeMap::new();
        for test in &self.tests {
            tests.entry(evidence.progress(test)).or_default().push(test);
        }
        let without_bead =
            tests.remove(&Progress::NoBead).map(|tests| format!("no bead for {}", list(tests, 3)));
        let only = |progress: Progress| tests.len() == 1 && tests.contains_key(&progress);
        let unfinished = tests.iter().filter_map(|(progress, tests)| {
            let state = match progress {
                Progress::Passed | Progress::NoBead => return None,
                Progress::Open => "open",
                Progress::Working(status) => status,
                Progress::Rejected => "closed after a rejection",
                Progress::ClosedWithoutVerdict => "closed without a verdict",
                Progress::CommentsMissing => "comments left out of the export",
            };
            Some(format!("{state}: {}", list(tests, 3)))
        });
        let unfinished = join(unfinished, "; ");
        let unseen = tests.contains_key(&Progress::CommentsMissing)
            && tests
                .keys()
                .all(|progress| matches!(progress, Progress::Passed | Progress::CommentsMissing));
        let (status, reason) = match (named, unfinished.is_empty()) {
            (true, true) => (State::Satisfied, String::new()),
            (false, true) if tests.is_empty() => {
                (State::NotPlanned, without_bead.clone().unwrap_or("no test task covers it".into()))
            }
            (false, true) if evidence.epic_comments_missing => {
                (State::Unknown, "the epic's comments were left out of the export".into())
            }
            (false, true) => (State::InProgress, "its tests passed, but no token names it".into()),
            _ if unseen => (State::Unknown, unfinished),
            _ if only(Progress::Open) => (State::Pending, unfinished),
            _ => (State::InProgress, unfinished),
        };
        self.closed_without_verdict = status == State::InProgress
            && tests.keys().all(|progress| {
                matches!(progress, Progress::Passed | Progress::ClosedWithoutVerdict)
            })
            && tests.contains_key(&Progress::ClosedWithoutVerdict);
        self.warning = match status {
            State::NotPlanned => None,
            State::Satisfied if tests.is_empty() => {
                Some("a token names it, but it has no test bead".into())
            }
            _ => without_bead,
        };
        (self.status, self.reason) = (status, Some(reason).filter(|reason| !reason.is_empty()));
    }
}
