//! One ID or one source file, for a terminal.

use super::{fit, proof};
use crate::engine::proof::{Defined, Requirement, Serving, Shown};
use crate::model::matrix::{MatrixRow, Proof, RowTest, tally};
use crate::report::escape::terminal;
use crate::report::sheet::Grid;
use crate::text::prose::{count, join, shorten};

pub fn text(shown: &Shown, width: usize) -> String {
    let parts = shown.definitions.iter().map(|one| defined(one, width));
    join(parts.chain((!shown.notes.is_empty()).then(|| fit::notes(&shown.notes, width))), "\n")
}

/// What a source file serves. `place` is as the user wrote it.
pub fn serving(place: &str, serving: &Serving, width: usize) -> String {
    let served = match serving.requirements.len() {
        0 => "no requirement that reqgate can see: it cites none, and no task names it".into(),
        all => count(all, "requirement"),
    };
    let mut out = fit::paragraph(&format!("{place} serves {served}."), width);
    for own in serving.requirements.chunk_by(|a, b| a.path == b.path) {
        let row = |one: &Requirement| {
            let proof = format!("{}{}", one.proof.name(), if one.stale { ", stale" } else { "" });
            [one.id.clone(), proof, one.via.to_string(), shorten(&one.text, 200)]
        };
        let grid = Grid::new(["ID", "Proof", "Via", "Text"], own.iter().map(row));
        out += &format!("\n{}{}", fit::paragraph(&own[0].path, width), fit::table(&grid, width));
    }
    out + &fit::notes(&serving.notes, width)
}

fn defined(one: &Defined, width: usize) -> String {
    let indented = |text: &str| -> String {
        let lines = fit::wrap(&terminal(text), width.saturating_sub(2));
        lines.iter().map(|line| format!("  {line}\n")).collect()
    };
    let section = |title: &str, lines: Vec<String>| match lines.is_empty() {
        true => String::new(),
        false => format!("\n{title}\n{}", join(lines.iter().map(|line| indented(line)), "")),
    };
    let mut out = fit::paragraph(&format!("{} in {}:{}", one.id, one.path, one.line), width);
    // A requirement that has scenarios has no other details.
    let details = if one.scenarios.is_empty() { &*one.details } else { "" };
    out.extend([&*one.text, details].into_iter().filter(|text| !text.is_empty()).map(indented));
    for scenario in &one.scenarios {
        let none = scenario.tests.is_empty().then(|| "No test cites it.".into());
        let lines = [scenario.text.clone()].into_iter().chain(tests(&scenario.tests)).chain(none);
        out += &section(&terminal(&format!("Scenario: {}", scenario.name)), lines.collect());
    }
    match &one.matrix[..] {
        [] => {}
        [row] if row.id == one.id.as_str() => {
            out += &format!("\n{}", fit::paragraph(&verdict(row), width));
            out += &section("Tests", tests(&row.tests));
            let tasks = row.tasks.iter().map(|task| {
                format!("{}{}", task.name, if task.claims { ": said done" } else { "" })
            });
            out += &section("Tasks", tasks.collect());
        }
        rows => {
            out += &format!("\n{}", fit::paragraph(&format!("Criteria: {}", tally(rows)), width));
            let sheet = proof::sheet(rows, |_| true);
            out.extend(sheet.grids.iter().map(|grid| fit::table(grid, width)));
        }
    }
    let citers =
        one.cited_by.iter().map(|citer| format!("{}:{}: {}", citer.path, citer.line, citer.by));
    out + &section("Cited by", citers.collect())
        + if one.cited_by.is_empty() { "\nNothing cites it.\n" } else { "" }
}

fn verdict(row: &MatrixRow) -> String {
    let cause = match row.needs_rerun {
        true => "its tests were edited after they ran",
        false => "its meaning changed after its tests last did",
    };
    let manual = row.manual.as_ref().map(|reason| format!("verified by hand: {reason}"));
    let stale = (row.stale && row.proof != Proof::None).then_some(cause);
    let reasons = std::iter::once(row.proof.meaning()).chain(stale).chain(manual.as_deref());
    format!("Proof: {} ({})", row.verdict(), join(reasons, "; "))
}

fn tests(all: &[RowTest]) -> Vec<String> {
    let line = |test: &RowTest| {
        let line = format!("{}: {}:{}: {}", test.outcome(), test.path, test.line, test.name);
        match &test.result.message {
            Some(message) => format!("{line} ({message})"),
            None => line,
        }
    };
    all.iter().map(line).collect()
}
