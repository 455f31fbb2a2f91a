//! The one or two commands that would help most, written so that they can be pasted.

use std::cmp::Reverse;

use super::{Parts, View};
use crate::engine::status::features::Feature;
use crate::model::matrix::{MatrixRow, Proof};
use crate::report::escape::terminal;
use crate::report::sheets::fit;
use crate::text::prose::shell_word;

struct Step {
    why: String,
    /// What follows `reqgate`.
    command: String,
}

pub fn is_failing(row: &MatrixRow) -> bool {
    row.proof == Proof::Failing
}

pub fn is_only_claimed(row: &MatrixRow) -> bool {
    row.proof == Proof::Claimed && row.is_unproven()
}

fn lacks_a_test(row: &MatrixRow) -> bool {
    row.tests.is_empty() && row.is_unproven()
}

pub fn text(view: &View, width: usize) -> String {
    let steps = [results(view).or_else(|| first_problem(view)), suggest(view), gate(view)];
    let lines = ["Next,", "Then"].iter().zip(steps.into_iter().flatten()).map(|(lead, step)| {
        let why = fit::paragraph(&format!("{lead} {}:", step.why), width);
        format!("{why}  reqgate {}\n", terminal(&step.command))
    });
    lines.collect()
}

fn results(view: &View) -> Option<Step> {
    let matrix = &view.status.matrix;
    let cited = view.count(|row| row.proof == Proof::Cited && !row.tests.is_empty());
    let name = match &view.features[..] {
        [only] if view.is_named => format!(" {}", shell_word(only.name)),
        _ => String::new(),
    };
    (cited > 0 && matrix.reports.is_empty()).then(|| Step {
        why: "run the tests with a JUnit XML report, to see what they prove".into(),
        command: format!("status{name}{} --results junit.xml", view.options),
    })
}

/// The first failure, or else the first stale proof.
fn first_problem(view: &View) -> Option<Step> {
    let first = |test: fn(&MatrixRow) -> bool| {
        view.features.iter().find_map(|own| Some((own, own.rows().find(|row| test(row))?)))
    };
    let (feature, row) = first(is_failing).or_else(|| first(|row| row.stale))?;
    let what = if is_failing(row) { "fails" } else { "is stale" };
    let (why, command) = if view.parts.is_none() && view.features.len() > 1 {
        (format!("see what {what}"), format!("status {}", shell_word(feature.name)))
    } else {
        let command = format!("show {} {}", shell_word(&row.id), shell_word(&row.path));
        (format!("see why {} {what}", row.id), command)
    };
    Some(Step { why, command: command + &view.options })
}

/// Prefers a feature whose work is said to be done, since its tests should exist already, and then
/// the one that changed last, which its author remembers best.
fn suggest(view: &View) -> Option<Step> {
    let rank = |feature: &&Feature| {
        let recency = view.recency.get(feature.name).copied();
        let claimed = feature.count(is_only_claimed);
        (claimed == 0, recency.unwrap_or(usize::MAX), Reverse(claimed))
    };
    let untested = view.features.iter().filter(|feature| feature.count(lacks_a_test) > 0);
    let feature = untested.min_by_key(rank)?;
    let why = match view.count(|row| !row.citations.is_empty() || !row.tests.is_empty()) {
        0 => "as no test cites these criteria yet, find the likely tests and link them",
        _ => "find likely tests for the criteria that have none",
    };
    Some(Step { why: why.into(), command: format!("suggest {}", shell_word(feature.name)) })
}

fn gate(view: &View) -> Option<Step> {
    if view.is_named || view.parts == Some(Parts::Unproven) {
        return None;
    }
    let step = |why: &str, option| Step {
        why: why.into(),
        command: format!("status{} {option}", view.options),
    };
    if view.status.is_proven() {
        return Some(step("keep it so, in CI", "--require-proven"));
    }
    let is_left = !view.status.matrix.reports.is_empty() && view.count(MatrixRow::is_unproven) > 0;
    is_left.then(|| step("list what is not proven, and why", "--unproven"))
}
