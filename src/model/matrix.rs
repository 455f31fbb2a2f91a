//! Each criterion with what proves it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::results::{TestOutcome, TestResult, UntiedCase};
use crate::text::path::RepoPath;
use crate::text::prose;

/// How well a criterion is proven. It gets the first of these that applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Proof {
    Failing,
    Proven,
    Skipped,
    Cited,
    Claimed,
    None,
}

#[derive(Debug, Default)]
pub struct Matrix {
    /// By document, in the order of each.
    pub rows: Vec<MatrixRow>,
    /// The test reports that were read.
    pub reports: Vec<ReportSummary>,
    /// What could not be seen, and may therefore be missing from the rows.
    pub notes: Vec<String>,
    /// Why the rows may be better than the truth.
    pub doubts: Vec<Doubt>,
    /// The failed cases that were tied to no test, and may be of one that cites.
    pub unmatched: Vec<UntiedCase>,
}

/// Something that may be a failure of a criterion's test, or may hide a criterion.
#[derive(Debug)]
pub struct Doubt {
    /// The one document that it bears on.
    pub path: Option<RepoPath>,
    pub reason: String,
}

#[derive(Debug, Serialize)]
pub struct ReportSummary {
    pub path: String,
    pub cases: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct MatrixRow {
    pub path: RepoPath,
    pub line: usize,
    pub id: String,
    pub text: String,
    pub proof: Proof,
    /// Its meaning changed after its tests were last edited, or they were edited after they were run.
    pub stale: bool,
    /// It is stale for the second reason, so another run would settle it.
    #[serde(skip)]
    pub needs_rerun: bool,
    /// It is not meant for this release, so nothing has to prove it.
    pub deferred: bool,
    /// Why a person waived `claim-untested` for it, and so verifies it by hand.
    pub manual: Option<String>,
    pub tasks: Vec<RowTask>,
    pub citations: Vec<RowCitation>,
    /// Rows that have the same tests share them.
    pub tests: Arc<[RowTest]>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct RowTask {
    pub name: String,
    /// It is what says that the criterion is done. Otherwise it only names the criterion.
    pub claims: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct RowCitation {
    pub path: RepoPath,
    pub line: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct RowTest {
    pub path: RepoPath,
    pub line: usize,
    pub name: String,
    pub via: Via,
    #[serde(flatten)]
    pub result: TestResult,
}

impl Proof {
    /// From best to worst, as a bar shows them.
    pub const ALL: [Self; 6] =
        [Self::Proven, Self::Failing, Self::Skipped, Self::Cited, Self::Claimed, Self::None];

    /// `None` when they have no results that say anything.
    pub fn of_tests(tests: &[RowTest]) -> Option<Self> {
        let outcomes = || tests.iter().map(|test| test.result.outcome);
        match outcomes().max()? {
            TestOutcome::Failed => Some(Self::Failing),
            TestOutcome::Passed => Some(Self::Proven),
            _ => outcomes().all(|outcome| outcome == TestOutcome::Skipped).then_some(Self::Skipped),
        }
    }

    pub fn untested(is_cited: bool, is_claimed: bool) -> Self {
        match (is_cited, is_claimed) {
            (true, _) => Self::Cited,
            (_, true) => Self::Claimed,
            _ => Self::None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Failing => "failing",
            Self::Proven => "proven",
            Self::Skipped => "skipped",
            Self::Cited => "cited",
            Self::Claimed => "claimed",
            Self::None => "none",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Failing => "one of its tests failed",
            Self::Proven => "one of its tests passed, and none failed",
            Self::Skipped => "all of its tests are skipped",
            Self::Cited => "it is linked to test code, which has no result",
            Self::Claimed => "only a task or a mapping says that it is done",
            Self::None => "it has no test",
        }
    }
}

impl MatrixRow {
    /// Whether it still stands between the project and a release.
    pub fn is_unproven(&self) -> bool {
        self.proof == Proof::Failing
            || !self.deferred
                && self.manual.is_none()
                && (self.proof != Proof::Proven || self.stale)
    }

    /// `proven`, or `proven, stale`.
    pub fn verdict(&self) -> String {
        let flags = [
            (self.stale, ", stale"),
            (self.deferred, ", deferred"),
            (self.manual.is_some(), ", manual"),
        ];
        flags.iter().filter(|flag| flag.0).fold(self.proof.name().into(), |all, flag| all + flag.1)
    }
}

impl RowTest {
    /// `passed`, or `passed on retry`.
    pub fn outcome(&self) -> &'static str {
        if self.result.flaky { "passed on retry" } else { self.result.outcome.label() }
    }
}

impl Matrix {
    /// The rows of each document.
    pub fn documents(&self) -> impl Iterator<Item = &[MatrixRow]> {
        self.rows.chunk_by(|a, b| a.path == b.path)
    }
}

pub fn count(rows: &[MatrixRow], proof: Proof) -> usize {
    rows.iter().filter(|row| row.proof == proof).count()
}

/// `7 of 11 proven (1 stale), 1 failing, 3 none`.
pub fn tally(rows: &[MatrixRow]) -> String {
    let stale = rows.iter().filter(|row| row.stale && row.proof == Proof::Proven).count();
    let stale = if stale > 0 { format!(" ({stale} stale)") } else { String::new() };
    let proven = format!("{} of {} proven{stale}", count(rows, Proof::Proven), rows.len());
    let others = Proof::ALL[1..].iter().map(|&proof| (count(rows, proof), proof));
    let others = others.filter(|(n, _)| *n > 0).map(|(n, proof)| match proof {
        Proof::None => format!("{n} with no proof"),
        proof => format!("{n} {}", proof.name()),
    });
    prose::join(std::iter::once(proven).chain(others), ", ")
}

crate::text::vocabulary::vocabulary! {
    /// What ties a test or a source file to an ID.
    Via { Citation = "citation", Mapping = "mapping", Task = "task" }
}
