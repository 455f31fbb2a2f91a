//! Whether the evidence is complete. Whatever may be a failure of a criterion's test becomes a `Doubt`
//! here, and `--require-proven` passes only when there is none.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Reports;
use super::linked::LinkedTests;
use super::results::Tied;
use crate::code::junit::TestRef;
use crate::code::paths::language;
use crate::index::code::Code;
use crate::index::history::Gap;
use crate::model::code::SourceFile;
use crate::model::matrix::{Doubt, MatrixRow, Proof};
use crate::model::results::TestOutcome;
use crate::syntax::key::Key;
use crate::text::path::RepoPath;
use crate::text::prose::{count, list, quote};

pub struct Doubts<'a> {
    citers: &'a Code,
    tied: &'a Tied,
    /// The files that have a failed case which was tied to no test.
    failed_files: FxHashSet<&'a RepoPath>,
    /// The tests that some row shows.
    shown: FxHashSet<TestRef>,
    /// Whether each list of them has one that an untied failure may be of.
    lists: FxHashMap<usize, bool>,
    /// The tests of the rows that are proven, and the keys of their lists.
    proving: FxHashSet<TestRef>,
    proving_lists: FxHashSet<usize>,
    /// For each document whose history could not be seen in full.
    shortened: Vec<Doubt>,
}

impl<'a> Doubts<'a> {
    pub fn new(citers: &'a Code, tied: &'a Tied) -> Self {
        let failed_files =
            tied.results.unmatched.iter().filter_map(|case| case.path.as_ref()).collect();
        let (shown, lists, proving, proving_lists, shortened) = Default::default();
        Self { citers, tied, failed_files, shown, lists, proving, proving_lists, shortened }
    }

    /// Makes a proven row merely cited if a failure that was tied to no test may be of one of its `tests`.
    pub fn weigh(&mut self, row: &mut MatrixRow, tests: &LinkedTests) {
        let has_suspect = *self.lists.entry(tests.key).or_insert_with(|| {
            self.shown.extend(&tests.places);
            tests.places.iter().any(|&test| self.tied.results.is_suspect(test))
        });
        let is_suspect = !self.tied.unread_failures.is_empty()
            || row.citations.iter().any(|citation| self.failed_files.contains(&citation.path))
            || has_suspect;
        if row.proof != Proof::Proven {
            return;
        }
        if is_suspect || self.tied.named_failures.contains(&Key::plain(&row.id)) {
            row.proof = Proof::Cited;
        } else if self.proving_lists.insert(tests.key) {
            self.proving.extend(&tests.places);
        }
    }

    pub fn lacks_history(&mut self, document: &RepoPath, gap: Gap) {
        let (cause, help) = gap.describe();
        let reason = format!("A stale proof may have gone unseen, because {cause}: {help}.");
        self.shortened.push(Doubt { path: Some(document.clone()), reason });
    }

    /// The places of the tests that are `wanted`.
    fn tests(&self, wanted: impl Fn(TestRef, TestOutcome) -> bool) -> String {
        let files = self.citers.files.iter().map(|(file, _)| &**file).enumerate();
        let tests = files
            .flat_map(|(index, file)| (0..file.tests.len()).map(move |test| (file, (index, test))));
        let found = tests.filter(|&(file, at)| {
            self.tied.results.of(file, at).is_some_and(|own| wanted(at, own.outcome))
        });
        let place = |(file, (_, test)): (&SourceFile, TestRef)| {
            format!("{}:{}", file.source.path, file.line_of(test))
        };
        list(found.map(place), 3)
    }

    /// Names the tests that have no result because their cases fit other tests as well.
    pub fn namesakes(&self) -> Option<String> {
        let tests = self.tests(|at, outcome| {
            outcome == TestOutcome::NotRun
                && self.shown.contains(&at)
                && self.tied.results.is_contested(at)
        });
        (!tests.is_empty()).then(|| format!(
            "A report does not say which test a result is from, and another has the same name as {tests}. \
             Rename the test, or, if they are in different files, have the runner write `file` attributes."
        ))
    }

    /// `pytest -x` and `mocha --bail` stop at the first failure, and their report just ends there. Both
    /// run files in the order of their paths.
    fn may_be_unreached(&self, (file, test): TestRef) -> bool {
        let file = &self.citers.files[file].0;
        let is_before = |(path, failed): &(RepoPath, usize)| {
            language(path) == Some(file.language) && (path, *failed) < (&file.source.path, test)
        };
        file.tests[test].mark.is_none() && self.tied.results.last_failures.iter().any(is_before)
    }

    pub fn all(&mut self, reports: &Reports) -> Vec<Doubt> {
        let mut reasons: Vec<_> = reports.missing().collect();
        let stopped = reports.read.iter().filter(|report| report.is_interrupted);
        let stopped = list(stopped.map(|report| &report.path), 3);
        let unmatched = &self.tied.results.unmatched;
        let named =
            unmatched.iter().map(|case| format!("{} in {}", quote(&case.name), case.report));
        let (named, cases) = (list(named, 5), count(unmatched.len(), "failed case"));
        let unplaced = self.tests(|at, outcome| {
            outcome == TestOutcome::Failed
                && self.tied.citing[at.0][at.1]
                && !self.shown.contains(&at)
        });
        let unreached = self.tests(|at, outcome| {
            outcome == TestOutcome::NotRun
                && self.proving.contains(&at)
                && self.may_be_unreached(at)
        });
        let unread = list(&self.tied.unread_failures, 3);
        if !stopped.is_empty() {
            reasons.push(format!(
                "The run that wrote {stopped} was interrupted. Run the tests again."
            ));
        }
        if !unreached.is_empty() {
            reasons.push(format!(
                "A report ends on a failure before the test at {unreached}, so that run may have stopped early."
            ));
        }
        if !named.is_empty() {
            reasons.push(format!(
                "{cases} could not be tied to a test, and may be a criterion's: {named}."
            ));
        }
        if !unplaced.is_empty() {
            reasons.push(format!(
                "The test at {unplaced} failed, and may be a criterion's: it cites an ID that is ambiguous, undefined or a whole requirement, or a document names it unclearly."
            ));
        }
        if !unread.is_empty() {
            reasons.push(format!(
                "A failure may be from {unread}, which could not be read, and may cite any criterion."
            ));
        }

        let mut doubts: Vec<_> =
            reasons.into_iter().map(|reason| Doubt { path: None, reason }).collect();
        doubts.append(&mut self.shortened);
        doubts
    }
}
