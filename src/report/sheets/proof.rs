//! The criteria of one document as a sheet, each with its proof.

use rustc_hash::FxHashMap;

use crate::model::matrix::{MatrixRow, Proof, tally};
use crate::model::results::TestOutcome;
use crate::report::sheet::{Grid, Sheet};
use crate::text::path;
use crate::text::prose::{list, shorten};

const TEXT_CHARS: usize = 140;

/// What a row's proof rests on, in a few words.
pub fn why(row: &MatrixRow) -> String {
    let at = |path: &str, line| format!("{}:{line}", path::file_name(path));
    let with = |outcome| row.tests.iter().filter(move |test| test.result.outcome == outcome);
    let places = |outcome| list(with(outcome).map(|test| at(&test.path, test.line)), 2);
    match row.proof {
        Proof::Failing => format!("failed: {}", places(TestOutcome::Failed)),
        Proof::Proven if row.needs_rerun => {
            format!("edited since it ran: {}", places(TestOutcome::Passed))
        }
        Proof::Proven if row.stale => {
            format!("its meaning changed after {}", places(TestOutcome::Passed))
        }
        Proof::Proven => {
            let mut said = format!("{} passed", with(TestOutcome::Passed).count());
            if let flaky @ 1.. = row.tests.iter().filter(|test| test.result.flaky).count() {
                said += &format!(" ({flaky} on retry)");
            }
            for outcome in [TestOutcome::Skipped, TestOutcome::NotRun] {
                if let n @ 1.. = with(outcome).count() {
                    said += &format!(", {n} {}", outcome.label());
                }
            }
            said
        }
        Proof::Skipped => format!("skipped: {}", places(TestOutcome::Skipped)),
        Proof::Cited if row.tests.is_empty() => {
            let places = row.citations.iter().map(|cited| at(&cited.path, cited.line));
            format!("in no one test: {}", list(places, 2))
        }
        Proof::Cited if with(TestOutcome::Passed).next().is_some() => {
            "a failure that is tied to no test may be its own".into()
        }
        Proof::Cited => format!("no result: {}", places(TestOutcome::NotRun)),
        Proof::Claimed => format!(
            "said done by {}",
            list(row.tasks.iter().filter(|t| t.claims).map(|t| &t.name), 2)
        ),
        Proof::None => "it has no test".into(),
    }
}

/// The rows of one document that are `shown`, with the tally of them all.
pub fn sheet(rows: &[MatrixRow], shown: impl Fn(&MatrixRow) -> bool) -> Sheet {
    // Many rows may share one long list of tests.
    let mut known = FxHashMap::default();
    let line = |row: &MatrixRow| {
        let key = (row.tests.as_ptr(), row.proof.name(), row.stale, row.needs_rerun);
        let why = match row.proof {
            _ if let Some(reason) = row.manual.as_ref().filter(|_| row.proof != Proof::Failing) => {
                format!("by hand: {reason}")
            }
            Proof::None => String::new(),
            _ if row.tests.is_empty() => why(row),
            _ => known.entry(key).or_insert_with(|| why(row)).clone(),
        };
        [row.id.clone(), row.verdict(), shorten(&row.text, TEXT_CHARS), why]
    };
    let mut grid =
        Grid::new(["ID", "Proof", "Text", "Why"], rows.iter().filter(|row| shown(row)).map(line));
    grid.drop_if_empty(3);
    let name = rows.first().map(|row| row.path.to_string()).unwrap_or_default();
    Sheet {
        topic: "Proof".into(),
        paths: vec![name.clone()],
        name,
        grids: Some(grid).filter(|grid| !grid.rows.is_empty()).into_iter().collect(),
        summary: tally(rows),
        ..Sheet::default()
    }
}
