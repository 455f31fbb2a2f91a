//! Runners that list each attempt at a test as a case of its own.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::matcher::without_run;
use crate::model::code::Language;
use crate::model::results::TestOutcome::{Failed, Passed};
use crate::model::results::{Case, Suite, TestResult};

/// A case's suite, class and name.
type CaseKey<'a> = (Option<*const Suite>, &'a str, &'a str);

fn key(case: &Case) -> CaseKey<'_> {
    (case.suite.as_ref().map(Arc::as_ptr), &case.classname, without_run(&case.name))
}

/// All the attempts at one test.
pub struct Attempts {
    /// The index of the case whose result counts.
    pub place: usize,
    pub result: TestResult,
    /// A Go test fails with any of its subtests, and one of those did.
    pub has_failed_subtest: bool,
}

/// Joins the attempts among these cases, each of which has the language of its test.
pub fn settle(cases: &[(&Case, Language)]) -> Vec<Attempts> {
    let (mut places, mut tests) = (FxHashMap::default(), Vec::<Vec<usize>>::new());
    for (place, &(case, language)) in cases.iter().enumerate() {
        let repeats = matches!(language, Language::Python | Language::Go);
        let own =
            if repeats { *places.entry(key(case)).or_insert(tests.len()) } else { tests.len() };
        match tests.get_mut(own) {
            Some(attempts) => attempts.push(place),
            None => tests.push(vec![place]),
        }
    }
    let first_with = |attempts: &[usize], outcome| {
        attempts.iter().copied().find(|&at| cases[at].0.result.outcome == outcome)
    };
    let has = |attempts: &[usize], outcome| first_with(attempts, outcome).is_some();
    let go = || tests.iter().filter(|attempts| cases[attempts[0]].1 == Language::Go);
    // `-count=2` lists a failure beside a pass too, but it also repeats the tests that only pass.
    let passing = go()
        .filter(|attempts| !cases[attempts[0]].0.name.contains('/'))
        .filter(|attempts| has(attempts, Passed) && !has(attempts, Failed));
    let mut names = go().flatten().map(|&at| &*cases[at].0.name);
    let has_reruns =
        names.any(|name| without_run(name) != name) || passing.map(Vec::len).max() == Some(1);
    let is_mended = |attempts: &[usize]| has_reruns && has(attempts, Passed);
    let mut parents = FxHashSet::default();
    for attempts in go().filter(|attempts| has(attempts, Failed) && !is_mended(attempts)) {
        let (suite, class, name) = key(cases[attempts[0]].0);
        let cuts = name.match_indices('/').take(crate::text::limits::NESTING);
        parents.extend(cuts.map(|(at, _)| (suite, class, &name[..at])));
    }
    let settled = |attempts: &Vec<usize>| {
        let (case, language) = cases[attempts[0]];
        let has_failed_subtest = parents.contains(&key(case));
        let is_rerun = language == Language::Go && has_reruns && !has_failed_subtest;
        let last = attempts[attempts.len() - 1];
        let (place, flaky) = match (first_with(attempts, Failed), first_with(attempts, Passed)) {
            (Some(_), Some(pass)) if is_rerun => (pass, true),
            (Some(failure), _) => (failure, false),
            // pytest writes an attempt that failed and was repeated as a pass.
            (None, Some(pass)) if language == Language::Python => (last, pass < last),
            (None, pass) => (pass.unwrap_or(last), false),
        };
        let own = &cases[place].0.result;
        let result = TestResult { flaky: flaky || own.flaky, ..own.clone() };
        Attempts { place, result, has_failed_subtest }
    };
    tests.iter().map(settled).collect()
}
