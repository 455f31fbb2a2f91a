//! Giving each test its result. A pass counts only for a test that it is known to be of. A failure is
//! never dropped: it fails a test, or is known to be of tests that cite nothing, or is listed.

use std::ops::Range;
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use super::attempts::{self, Attempts};
use super::matcher::{CaseTarget, Matcher, suite_title};
use super::places::TestLocation;
use super::results::{Results, TiedResult};
use super::titles::{MOST_NAMESAKES, TestRef, TitleMatch};
use super::units::BuildUnit;
use crate::model::code::{Language, Mark, SourceFile, Test, TestKind, with_inner};
use crate::model::results::{Case, Suite, TestOutcome, TestReport, TestResult, UntiedCase};
use crate::text::path::{self, RepoPath};

/// What cases are tied to.
pub struct KnownTests<'a> {
    /// It includes the files that cite nothing, so that their cases are not tied to another file's tests.
    pub parsed: &'a [&'a SourceFile],
    /// Source files in a language that we do not parse, or that could not be read.
    pub others: &'a [RepoPath],
    pub units: &'a [BuildUnit],
    /// Whether a test cites anything, or may.
    pub cites: &'a dyn Fn(TestRef) -> bool,
    /// Whether a case of the file at this path has a criterion's ID in its name or its groups'.
    pub names_an_id: &'a dyn Fn(&str, &Case) -> bool,
}

/// A file, and some of its tests.
type Tests = (usize, Range<usize>);

struct Tying<'a> {
    results: Results,
    matcher: Matcher<'a>,
    known: &'a KnownTests<'a>,
    /// The report whose cases are being tied.
    report: &'a TestReport,
    /// The files and groups that have been given an outcome, so that each is visited once for it.
    spread: FxHashSet<(Tests, TestOutcome)>,
    /// Failures that were tied to one test, and are listed after all if one of these has no result.
    disputed: Vec<(UntiedCase, Vec<Tests>)>,
}

impl Results {
    pub fn tie(known: &KnownTests, reports: &[TestReport]) -> Self {
        let tests = known.parsed.iter().map(|file| vec![TiedResult::default(); file.tests.len()]);
        let results = Self { tests: tests.collect(), ..Self::default() };
        let Some(report) = reports.first() else { return results };
        let (spread, disputed) = Default::default();
        let mut tying =
            Tying { results, matcher: Matcher::new(known), known, report, spread, disputed };
        reports.iter().for_each(|report| tying.take_report(report));
        tying.finish()
    }
}

impl<'a> Tying<'a> {
    fn test(&self, test: TestRef) -> &'a Test {
        self.matcher.test(test)
    }

    fn cites(&self, test: TestRef) -> bool {
        (self.known.cites)(test)
    }

    fn outcome(&self, (file, test): TestRef) -> TestOutcome {
        self.results.tests[file][test].result.outcome
    }

    /// A test or group, with all that it holds.
    fn inner(&self, (file, test): TestRef) -> Tests {
        (file, with_inner(&self.matcher.files[file].tests, test))
    }

    fn untied(&self, case: &Case, file: Option<usize>) -> UntiedCase {
        UntiedCase {
            report: self.report.path.clone(),
            name: case.name.clone(),
            classname: case.classname.clone(),
            path: file.map(|file| self.matcher.places.paths[file].clone()),
            result: case.result.clone(),
        }
    }

    /// Lists a case as unmatched, if it failed.
    fn list(&mut self, case: &Case, file: Option<usize>) {
        if case.has_failed() {
            self.results.unmatched.push(self.untied(case, file));
        }
    }

    fn take_report(&mut self, report: &'a TestReport) {
        self.report = report;
        let (mut cases, mut targets) = (Vec::new(), Vec::new());
        let suite_of = |case: &Case| case.suite.as_ref().map(Arc::as_ptr);
        for suite in report.cases.chunk_by(|a, b| suite_of(a) == suite_of(b)) {
            // Most JavaScript runners make a suite of each file.
            let mut neighbour = None;
            for class in suite.chunk_by(|a, b| a.classname == b.classname) {
                let ordered = self.numbered_runs(class);
                for (at, case) in class.iter().enumerate() {
                    let target = match ordered.as_ref().and_then(|tests| tests[at]) {
                        Some(test) => CaseTarget::Tests(TitleMatch::certain(vec![test])),
                        None => self.matcher.target(case, &report.path, neighbour),
                    };
                    let [(file, _), ref others @ ..] = *target.tests() else {
                        self.take_untied(case, &target);
                        continue;
                    };
                    let language = self.matcher.files[file].language;
                    let is_sure = others.iter().all(|test| test.0 == file);
                    if language == Language::JavaScript && is_sure && case.suite.is_some() {
                        neighbour = Some(file);
                    }
                    // Namesakes in Go's `cart` and `cart_test` are no attempts at one test.
                    let is_shared = language == Language::Go && !others.is_empty();
                    cases.push((case, if is_shared { Language::Other } else { language }));
                    targets.push(target);
                }
            }
        }
        let mut shared = FxHashMap::default();
        for attempts in attempts::settle(&cases) {
            let (case, target) = (cases[attempts.place].0, &targets[attempts.place]);
            let has_failed = attempts.result.outcome == TestOutcome::Failed;
            let listed = self.results.unmatched.len();
            match target {
                CaseTarget::Tests(found) => self.take(case, &attempts, found, &mut shared),
                &CaseTarget::Inside(test) if has_failed => {
                    self.record(case, &Attempts { has_failed_subtest: true, ..attempts }, test)
                }
                _ => {}
            }
            let is_last = report.cases.last().is_some_and(|last| std::ptr::eq(last, case));
            if let (CaseTarget::Tests(found), true) = (target, has_failed && is_last) {
                let (file, test) = found.tests[0];
                self.results.last_failures.push((self.matcher.places.paths[file].clone(), test));
            }
            if has_failed && self.results.unmatched.len() == listed {
                self.list_if_it_cites(case, target.tests());
            }
        }
        // Namesakes in one file have all passed when there is a pass for each.
        for (mut tests, (passes, others)) in shared {
            let all = tests.len();
            tests.retain(|&test| {
                !matches!(self.test(test).mark, Some(Mark::Skipped | Mark::Ignored | Mark::Todo))
            });
            let outcome = match passes {
                0 if others >= all => TestOutcome::Skipped,
                _ if passes >= tests.len() && others <= all - tests.len() => TestOutcome::Passed,
                _ => continue,
            };
            let result = TestResult { outcome, ..TestResult::default() };
            tests.into_iter().for_each(|test| self.add(test, &result));
        }
        self.suspect_parents();
    }

    /// A failed case may cite what its test does not: by its own name, when that comes from a table
    /// elsewhere, or through a citing class that inherits the test.
    fn list_if_it_cites(&mut self, case: &Case, tests: &[TestRef]) {
        let Matcher { classes, places, .. } = &self.matcher;
        let mut cites = (self.known.names_an_id)(places.paths[tests[0].0], case);
        for (file, class) in classes.named(case, places, None, &self.report.path) {
            let Some(class) = class.filter(|&class| self.cites((file, class))) else { continue };
            let (_, own) = self.inner((file, class));
            if !tests.iter().any(|test| test.0 == file && own.contains(&test.1)) {
                self.suspect((file, own));
                cites = true;
            }
        }
        let fails_a_citing_test = |&test: &TestRef| {
            let (file, mut inner) = self.inner(test);
            inner.any(|own| {
                self.outcome((file, own)) == TestOutcome::Failed && self.cites((file, own))
            })
        };
        if cites && !tests.iter().any(fails_a_citing_test) {
            self.list(case, None);
        }
    }

    fn numbered_runs(&self, class: &[Case]) -> Option<Vec<Option<TestRef>>> {
        let Matcher { classes, places, .. } = &self.matcher;
        let first = class.iter().find(|case| case.name.starts_with("[1]"))?;
        let [named] = classes.named(first, places, None, &self.report.path)[..] else {
            return None;
        };
        classes.numbered_runs(named, class)
    }

    fn take_untied(&mut self, case: &Case, target: &CaseTarget) {
        match *target {
            CaseTarget::Files(ref place) if case.is_implied => {
                self.list(case, self.matcher.places.only_file(place))
            }
            _ if case.is_implied => self.list(case, None),
            CaseTarget::Files(ref place) => {
                for file in self.matcher.places.files(place).to_vec() {
                    match self.matcher.files.get(file) {
                        Some(parsed) => self.spread((file, 0..parsed.tests.len()), &case.result),
                        None => self.list(case, Some(file)),
                    }
                }
                // A hook outside any group of Mocha's runs around every file.
                if case.name.contains("\" hook") {
                    self.list(case, None);
                }
            }
            CaseTarget::Unparsed(file) => self.results.unparsed.push(self.untied(case, Some(file))),
            CaseTarget::Unknown(file) => self.list(case, file),
            // These are tied.
            CaseTarget::Tests(_) | CaseTarget::Inside(_) => {}
        }
    }

    /// `shared` counts the passes and the other cases of each set of namesakes.
    fn take(
        &mut self,
        case: &Case,
        attempts: &Attempts,
        found: &TitleMatch,
        shared: &mut FxHashMap<Vec<TestRef>, (usize, usize)>,
    ) {
        let outcome = attempts.result.outcome;
        let mut tests = found.tests.clone();
        if case.is_implied {
            tests.into_iter().for_each(|test| self.suspect(self.inner(test)));
            return self.list(case, None);
        }
        // A group's pass says nothing.
        tests.retain(|&test| {
            outcome != TestOutcome::Passed || self.test(test).kind == TestKind::Test
        });
        // In a monorepo, a report lies nearest to its own package.
        let depth = |&(file, _): &TestRef| {
            path::shared_depth(self.matcher.places.paths[file], &self.report.path)
        };
        let deepest = tests.iter().map(depth).max();
        let (near, far): (Vec<_>, Vec<_>) =
            tests.into_iter().partition(|test| Some(depth(test)) == deepest);
        let is_whole = found.tests.len() <= MOST_NAMESAKES;
        let are_namesakes =
            is_whole && found.is_certain && near.iter().all(|test| test.0 == near[0].0);
        if outcome == TestOutcome::Failed && !far.is_empty() {
            let rivals = far.iter().map(|&test| self.inner(test)).collect();
            self.disputed.push((self.untied(case, None), rivals));
        }
        if is_whole && near.len() == 1 || are_namesakes && outcome == TestOutcome::Failed {
            return near.into_iter().for_each(|test| self.record(case, attempts, test));
        }
        near.iter().for_each(|&(file, test)| self.results.tests[file][test].is_contested = true);
        if outcome == TestOutcome::Failed {
            if self.suspect_if_citing(near.iter().map(|&test| self.inner(test)).collect())
                || !is_whole
            {
                self.list(case, None);
            }
        } else if are_namesakes {
            let (passes, others) = shared.entry(near).or_default();
            *(if outcome == TestOutcome::Passed { passes } else { others }) += 1;
        }
    }

    fn add(&mut self, (file, test): TestRef, result: &TestResult) {
        let record = &mut self.results.tests[file][test];
        record.result.add(result);
        if result.outcome == TestOutcome::Passed {
            record.passed_at =
                record.passed_at.max(Some(self.report.written.unwrap_or_else(SystemTime::now)));
        }
    }

    /// Takes in a case that is known to be of this test or group.
    fn record(&mut self, case: &Case, attempts: &Attempts, test: TestRef) {
        let (result, own, (file, inner)) = (&attempts.result, self.test(test), self.inner(test));
        let language = self.matcher.files[file].language;
        if own.kind != TestKind::Test {
            return self.spread((file, inner), result);
        }
        self.add(test, result);
        let is_explained = attempts.has_failed_subtest || language == Language::Python;
        if language == Language::Python {
            let rows = self.matcher.classes.rows(test, &case.name);
            rows.iter().for_each(|&row| self.add(row, result));
            if !rows.is_empty() {
                return;
            }
        }
        if result.outcome != TestOutcome::Failed {
            return;
        }
        let subtests = vec![(file, inner.start + 1..inner.end)];
        if !is_explained && !own.bases.is_empty() {
            // A testify suite failed outside its methods, as a hook around them does.
            let methods = self.matcher.suite_methods(case, own);
            methods.iter().for_each(|&method| self.spread(self.inner(method), result));
            if methods.is_empty() {
                self.list(case, None);
            }
        } else if is_explained || language == Language::Go && self.cites(test) {
            // Each subtest is judged by itself.
            self.disputed.push((self.untied(case, None), subtests));
        } else if self.suspect_if_citing(subtests) && !self.cites(test) {
            self.list(case, None);
        }
    }

    /// A file or group that failed or was skipped takes its tests with it, and a class those that it
    /// inherits. Its pass says nothing.
    fn spread(&mut self, tests: Tests, result: &TestResult) {
        let (mut pending, outcome) = (vec![tests], result.outcome);
        while let Some((file, tests)) = pending.pop() {
            if outcome == TestOutcome::Passed
                || !self.spread.insert(((file, tests.clone()), outcome))
            {
                continue;
            }
            for test in tests {
                self.results.tests[file][test].result.add(result);
                if outcome == TestOutcome::Failed && !self.test((file, test)).bases.is_empty() {
                    let ancestry = self.matcher.classes.ancestry((file, Some(test)));
                    let ancestors = ancestry[1..].iter().filter_map(|own| Some((own.0, own.1?)));
                    pending.extend(ancestors.map(|class| self.inner(class)));
                }
            }
        }
    }

    fn suspect(&mut self, (file, tests): Tests) {
        self.results.tests[file][tests].iter_mut().for_each(|record| record.is_suspect = true);
    }

    /// Suspects each of these groups in which some test cites. Returns whether there is one.
    fn suspect_if_citing(&mut self, mut groups: Vec<Tests>) -> bool {
        groups.retain(|(file, tests)| tests.clone().any(|test| self.cites((*file, test))));
        groups.iter().for_each(|tests| self.suspect(tests.clone()));
        !groups.is_empty()
    }

    /// Node writes a test that has subtests as a suite, and shows its own failure only in a total. So
    /// when failed subtests do not explain that total, any such test may be the one.
    fn suspect_parents(&mut self) {
        let report = self.report;
        let mut suites: FxHashMap<*const Suite, (&Suite, &Case, bool)> = FxHashMap::default();
        for case in report.cases.iter().filter(|_| report.failed_parents > 0) {
            case.suites().for_each(|suite| {
                suites.entry(suite).or_insert((suite, case, false)).2 |= case.has_failed()
            });
        }
        let (mut unexplained, mut suspects, mut is_unknown) =
            (report.failed_parents, Vec::new(), false);
        for (suite, case, has_failure) in suites.into_values() {
            let place =
                self.matcher.written_place(case).flatten().unwrap_or(TestLocation::Anywhere);
            let found =
                self.matcher.find(&place, &suite_title(Some(suite))).map(|found| found.tests);
            is_unknown |= found.is_none();
            let tests = found.unwrap_or_default();
            let is_test = |test: &TestRef| self.test(*test).kind == TestKind::Test;
            match has_failure && tests.iter().all(is_test) && !tests.is_empty() {
                true => unexplained = unexplained.saturating_sub(1),
                false => suspects.extend(tests.into_iter().filter(is_test).map(|t| self.inner(t))),
            }
        }
        is_unknown |= suspects.is_empty();
        if unexplained > 0 && (self.suspect_if_citing(suspects) || is_unknown) {
            let result = TestResult::failed("Node counts a failure that no case shows");
            let case = Case { name: "a test with subtests".into(), result, ..Case::default() };
            self.list(&case, None);
        }
    }

    /// Suspects those of these tests that cite and have no result. Returns whether there is one.
    fn suspect_unrun(&mut self, (file, tests): Tests) -> bool {
        let is_unrun = |&test: &usize| {
            let own = self.test((file, test));
            own.kind == TestKind::Test
                && own.mark.is_none()
                && self.outcome((file, test)) == TestOutcome::NotRun
        };
        self.suspect_if_citing(tests.filter(is_unrun).map(|test| (file, test..test + 1)).collect())
    }

    fn finish(mut self) -> Results {
        let mut verdicts = FxHashMap::default();
        let key = |own: &UntiedCase| (own.report.clone(), own.classname.clone(), own.name.clone());
        let mut listed: FxHashSet<_> = self.results.unmatched.iter().map(key).collect();
        for (case, rivals) in std::mem::take(&mut self.disputed) {
            let mut is_listed = false;
            for tests in rivals {
                is_listed |=
                    *verdicts.entry(tests.clone()).or_insert_with(|| self.suspect_unrun(tests));
            }
            if is_listed && listed.insert(key(&case)) {
                self.results.unmatched.push(case);
            }
        }
        let has_failed = |case: &&UntiedCase| case.result.outcome == TestOutcome::Failed;
        self.results.unmatched.extend(self.results.unparsed.iter().filter(has_failed).cloned());
        self.results
    }
}
