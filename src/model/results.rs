//! What a test runner reported, and what that makes of a test in the source.

use std::sync::Arc;
use std::time::SystemTime;

use serde::Serialize;

use super::code::{Mark, Test};
use crate::text::path::RepoPath;

/// One report, with its cases in the order of the file.
#[derive(Debug, Default)]
pub struct TestReport {
    pub path: String,
    /// `None` for a pipe.
    pub written: Option<SystemTime>,
    pub cases: Vec<Case>,
    /// The failures that Node counts beyond its cases. They are those of tests that have subtests.
    pub failed_parents: usize,
    /// The run was stopped, so a test that it did not reach may fail.
    pub is_interrupted: bool,
}

#[derive(Debug, Default)]
pub struct Case {
    pub name: String,
    pub classname: String,
    /// Empty when the runner names none.
    pub file: Arc<str>,
    pub suite: Option<Arc<Suite>>,
    pub result: TestResult,
    /// It stands for a suite that counts a failure and shows none.
    pub is_implied: bool,
}

#[derive(Debug)]
pub struct Suite {
    pub name: String,
    pub parent: Option<Arc<Suite>>,
}

/// A case that no parsed test accounts for.
#[derive(Debug, Clone, Serialize)]
pub struct UntiedCase {
    pub report: String,
    pub name: String,
    pub classname: String,
    /// Its source file, where that is known.
    pub path: Option<RepoPath>,
    #[serde(flatten)]
    pub result: TestResult,
}

impl Case {
    pub fn has_failed(&self) -> bool {
        self.result.outcome == TestOutcome::Failed
    }

    /// The suites around it, from the innermost.
    pub fn suites(&self) -> impl Iterator<Item = &Suite> {
        std::iter::successors(self.suite.as_deref(), |suite| suite.parent.as_deref())
    }
}

/// Of several cases of one test, the greatest counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestOutcome {
    /// No report has a case for it.
    #[default]
    NotRun,
    Skipped,
    Passed,
    Failed,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct TestResult {
    #[serde(rename = "result")]
    pub outcome: TestOutcome,
    /// It passed only on another attempt.
    pub flaky: bool,
    /// Why it failed or was skipped.
    pub message: Option<String>,
}

impl TestOutcome {
    pub fn label(self) -> &'static str {
        match self {
            Self::NotRun => "not run",
            Self::Skipped => "skipped",
            Self::Passed => "passed",
            Self::Failed => "failed",
        }
    }
}

impl TestResult {
    pub fn failed(why: &str) -> Self {
        Self { outcome: TestOutcome::Failed, ..Self::not_run(why) }
    }

    pub fn add(&mut self, other: &Self) {
        self.flaky |= other.flaky;
        if other.outcome > self.outcome {
            (self.outcome, self.message) = (other.outcome, other.message.clone());
        }
    }

    /// Reports show a todo, an expected failure or a hollow test as a pass, and leave ignored tests out.
    pub fn marked(self, test: &Test) -> Self {
        let why = match (test.mark, self.outcome) {
            (_, TestOutcome::Failed) => return self,
            (Some(Mark::Unreachable), _) => return Self::not_run("no runner can reach it"),
            _ if test.is_hollow => Some("hollow".into()),
            (None, _) | (Some(Mark::Ignored), TestOutcome::Passed) => return self,
            (Some(Mark::Todo), _) => Some("a todo".into()),
            (Some(Mark::ExpectedFailure), _) => Some(EXPECTED_FAILURE.into()),
            (Some(Mark::Skipped | Mark::Ignored), _) => self.message,
        };
        Self { outcome: TestOutcome::Skipped, flaky: false, message: why }
    }

    pub fn not_run(why: &str) -> Self {
        Self { message: Some(why.into()), ..Self::default() }
    }
}

pub const EXPECTED_FAILURE: &str = "expected to fail";
