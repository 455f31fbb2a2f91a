//! What a test runner reported, and what that makes of a test in the source.

use std::sync::Arc;

use serde::Serialize;

use super::code::Mark;

/// One report, with its cases in the order of the file.
#[derive(Debug)]
pub struct TestReport {
    pub path: String,
    pub cases: Vec<Case>,
}

#[derive(Debug, Default)]
pub struct Case {
    pub name: String,
    pub classname: String,
    /// Empty when the runner names none.
    pub file: String,
    /// The names of the suites around it, from the outermost.
    pub suites: Arc<str>,
    pub result: TestResult,
}

/// Of several cases of one test, the greatest counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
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
    pub outcome: Outcome,
    /// It passed only on another attempt.
    pub flaky: bool,
    /// Why it failed or was skipped.
    pub message: Option<String>,
}

impl Outcome {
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
    pub fn add(&mut self, other: &Self) {
        self.flaky |= other.flaky;
        if other.outcome > self.outcome {
            (self.outcome, self.message) = (other.outcome, other.message.clone());
        }
    }

    /// Reports show a todo or an expected failure as a pass, and leave ignored tests out.
    pub fn marked(self, mark: Option<Mark>) -> Self {
        let why = match (mark, self.outcome) {
            (None, _) | (_, Outcome::Failed) | (Some(Mark::Ignored), Outcome::Passed) => {
                return self;
            }
            (Some(Mark::Todo), _) => Some("a todo".into()),
            (Some(Mark::ExpectedFailure), _) => Some("expected to fail".into()),
            (Some(Mark::Skipped | Mark::Ignored), _) => self.message,
        };
        Self { outcome: Outcome::Skipped, flaky: false, message: why }
    }
}
