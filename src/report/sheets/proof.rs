//! The matrix as sheets: a line for each document, and a table for each that tests speak of.

use rustc_hash::FxHashMap;

use crate::model::matrix::{Matrix, MatrixRow, Proof, count, tally};
use crate::model::results::Outcome;
use crate::model::status::StatusTable;
use crate::report::sheet::{Grid, Sheet};
use crate::text::path;
use crate::text::prose::{self, join, list, shorten};

const TEXT_CHARS: usize = 56;

/// What a row's proof rests on, in a few words.
pub fn why(row: &MatrixRow) -> String {
    let at = |path: &str, line| format!("{}:{line}", path::file_name(path));
    let with = |outcome| row.tests.iter().filter(move |test| test.result.outcome == outcome);
    let places = |outcome| list(with(outcome).map(|test| at(&test.path, test.line)), 2);
    match row.proof {
        Proof::Failing => format!("failed: {}", places(Outcome::Failed)),
        Proof::Proven if row.stale => {
            format!("its meaning changed after {}", places(Outcome::Passed))
        }
        Proof::Proven => {
            let flaky = row.tests.iter().filter(|test| test.result.flaky).count();
            let retried = if flaky > 0 { format!(" ({flaky} on retry)") } else { String::new() };
            let others =
                [Outcome::Skipped, Outcome::NotRun].map(|outcome| (with(outcome).count(), outcome));
            let others = others
                .iter()
                .filter(|(n, _)| *n > 0)
                .map(|(n, outcome)| format!(", {n} {}", outcome.label()));
            format!("{} passed{retried}{}", with(Outcome::Passed).count(), join(others, ""))
        }
        Proof::Skipped => format!("skipped: {}", places(Outcome::Skipped)),
        Proof::Cited if row.tests.is_empty() => {
            format!(
                "in no one test: {}",
                list(row.citations.iter().map(|c| at(&c.path, c.line)), 2)
            )
        }
        Proof::Cited => format!("no result: {}", places(Outcome::NotRun)),
        Proof::Claimed => format!(
            "said done by {}",
            list(row.tasks.iter().filter(|t| t.claims).map(|t| &t.name), 2)
        ),
        Proof::None => "no test cites it".into(),
    }
}

/// The rows of one document that are `shown`, with the tally of them all.
pub fn sheet(rows: &[MatrixRow], shown: impl Fn(&MatrixRow) -> bool) -> Sheet {
    let line = |row: &MatrixRow| {
        vec![row.id.clone(), row.verdict(), shorten(&row.text, TEXT_CHARS), why(row)]
    };
    let grid = Grid {
        columns: ["ID", "Proof", "Text", "Why"].map(String::from).into(),
        rows: rows.iter().filter(|row| shown(row)).map(line).collect(),
    };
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

/// `3/5 satisfied`, or `5 UNKNOWN` when they are all alike.
fn standing(tables: &[&StatusTable]) -> String {
    let all: Vec<_> = tables.iter().flat_map(|table| &table.standings).collect();
    match all.first() {
        None => String::new(),
        Some(first) if all.iter().all(|other| other.state == first.state) => {
            format!("{} {}", all.len(), first.state)
        }
        Some(_) => {
            format!("{}/{} satisfied", all.iter().filter(|one| one.is_satisfied).count(), all.len())
        }
    }
}

/// A line for each document and a total. `None` when there is only one.
pub fn overview(matrix: &Matrix, tables: &[&StatusTable]) -> Option<Sheet> {
    let mut by_path: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (place, table) in tables.iter().enumerate().filter(|(_, table)| !table.standings.is_empty())
    {
        table.paths.iter().for_each(|path| by_path.entry(path).or_default().push(place));
    }
    let mut is_placed: Vec<_> = tables.iter().map(|table| table.standings.is_empty()).collect();
    let mut lines: Vec<(&str, &[MatrixRow], Vec<&StatusTable>)> = Vec::new();
    for rows in matrix.documents() {
        let path = &*rows[0].path;
        let own =
            by_path.get(path).or(by_path.get(path::parent(path))).map_or(&[][..], Vec::as_slice);
        own.iter().for_each(|&place| is_placed[place] = true);
        lines.push((path, rows, own.iter().map(|&place| tables[place]).collect()));
    }
    let others = tables.iter().zip(is_placed).filter(|(_, is_placed)| !is_placed);
    lines.extend(others.map(|(table, _)| {
        (table.paths.first().unwrap_or(&table.name).as_str(), &[][..], vec![*table])
    }));
    if lines.len() < 2 {
        return None;
    }
    let documents = prose::count(lines.len(), "document");
    lines.push(("Total", &matrix.rows, tables.to_vec()));

    let proofs = Proof::ALL
        .into_iter()
        .filter(|&proof| proof == Proof::Proven || count(&matrix.rows, proof) > 0);
    let has_status = !by_path.is_empty();
    let line = |(name, rows, tables): &(&str, &[MatrixRow], Vec<&StatusTable>)| {
        let counts = proofs.clone().map(|proof| match count(rows, proof) {
            n if proof == Proof::Proven && !rows.is_empty() => format!("{n}/{}", rows.len()),
            0 => String::new(),
            n => n.to_string(),
        });
        [name.to_string()]
            .into_iter()
            .chain(counts)
            .chain(has_status.then(|| standing(tables)))
            .collect()
    };
    let columns = ["Document"]
        .into_iter()
        .chain(proofs.clone().map(Proof::name))
        .chain(has_status.then_some("Status"));
    let grid = Grid {
        columns: columns.map(String::from).collect(),
        rows: lines.iter().map(line).collect(),
    };
    Some(Sheet {
        topic: "Overview".into(),
        name: documents,
        grids: vec![grid],
        summary: tally(&matrix.rows),
        ..Sheet::default()
    })
}
