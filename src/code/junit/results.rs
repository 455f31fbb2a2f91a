//! What became of each test, once the cases of its reports are tied to it.

use std::time::SystemTime;

use super::titles::TestRef;
use crate::model::code::{Language, SourceFile, TestKind, with_inner};
use crate::model::results::{TestOutcome, TestResult, UntiedCase};
use crate::text::path::RepoPath;

#[derive(Clone, Default)]
pub(super) struct TiedResult {
    pub result: TestResult,
    /// When the latest report in which it passed was written.
    pub passed_at: Option<SystemTime>,
    /// A failure that could not be tied may be its own.
    pub is_suspect: bool,
    /// A case fits it as well as it fits another test.
    pub is_contested: bool,
}

/// The result of each test of some files.
#[derive(Default)]
pub struct Results {
    pub(super) tests: Vec<Vec<TiedResult>>,
    /// The failed cases that were tied to no test, and may be of one that cites.
    pub unmatched: Vec<UntiedCase>,
    /// Every case whose source file is in a language that we do not parse. Each has its `path`.
    pub unparsed: Vec<UntiedCase>,
    /// For each report whose last case failed, the file and the place of that test.
    pub last_failures: Vec<(RepoPath, usize)>,
}

impl Results {
    /// A test's result, corrected by its marks in the source. `None` for a group, and for a test whose
    /// subtests' results count in place of its own.
    pub fn of(&self, file: &SourceFile, (index, test): TestRef) -> Option<TestResult> {
        let own = |test: usize| {
            let record = &self.tests[index][test];
            let result = record.result.clone().marked(&file.tests[test]);
            if record.is_suspect
                && matches!(result.outcome, TestOutcome::Passed | TestOutcome::NotRun)
            {
                return TestResult::not_run("a failure that could not be tied may be its own");
            }
            result
        };
        (file.tests[test].kind == TestKind::Test).then_some(())?;
        let mut result = own(test);
        let subtests = || with_inner(&file.tests, test).skip(1).map(|inner| own(inner).outcome);
        let is_spoken_for = match result.outcome {
            TestOutcome::NotRun => subtests().any(|outcome| outcome > TestOutcome::Skipped),
            // A Go test passes when all its subtests are skipped.
            TestOutcome::Passed if file.language != Language::Python => {
                subtests().next().is_some() && subtests().all(|o| o == TestOutcome::Skipped)
            }
            _ => false,
        };
        result.flaky &= result.outcome == TestOutcome::Passed;
        (!is_spoken_for).then_some(result)
    }

    pub fn passed_at(&self, (file, test): TestRef) -> Option<SystemTime> {
        self.tests[file][test].passed_at
    }

    /// Gives the tests of a file these results, each with the time of its report.
    pub fn set(
        &mut self,
        file: usize,
        results: impl Iterator<Item = (TestResult, Option<SystemTime>)>,
    ) {
        let record = |(result, written): (TestResult, Option<_>)| TiedResult {
            passed_at: written.filter(|_| result.outcome == TestOutcome::Passed),
            result,
            ..TiedResult::default()
        };
        self.tests.resize_with(self.tests.len().max(file + 1), Vec::new);
        self.tests[file] = results.map(record).collect();
    }

    /// Whether it may have failed, whatever its own cases say.
    pub fn is_suspect(&self, (file, test): TestRef) -> bool {
        self.tests[file][test].is_suspect
    }

    /// Whether a case was withheld from it, because that case fits another test as well.
    pub fn is_contested(&self, (file, test): TestRef) -> bool {
        self.tests[file][test].is_contested
    }
}
