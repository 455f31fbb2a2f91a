//! The matrix: each criterion, with the tests that cite it and what became of them.

mod carried;
mod contradicted;
mod doubts;
mod freshness;
mod hidden;
mod linked;
mod outdated;
mod past;
mod reports;
mod results;
mod rows;
mod serving;
mod show;
mod stale;

pub use contradicted::contradicted;
use itertools::Itertools;
use rayon::prelude::*;
pub use reports::Reports;
use rustc_hash::FxHashSet;
pub use serving::{Affected, Requirement, Serving};
pub use show::{Defined, Shown};

use self::doubts::Doubts;
use self::freshness::Freshness;
use self::rows::RowBuilder;
use crate::code::paths;
use crate::engine::code::authors::LACKS_HISTORY;
use crate::engine::code::{self, Extent, Revision};
use crate::error::Result;
use crate::index::code::Code;
use crate::index::history::Timeline;
use crate::model::matrix::{Matrix, MatrixRow, Proof, ReportSummary};
use crate::text::prose::{count, list};

/// So many documents that may hide a criterion get a note each.
const NOTED_DOCUMENTS: usize = 2;

/// The matrix with every doubt that `--require-proven` asks about. Beside a check, whose findings say
/// what is wrong with the documents, `matrix` is enough.
pub fn whole_matrix(revision: Revision, reports: &Reports, timeline: &Timeline) -> Result<Matrix> {
    let mut matrix = matrix(revision, reports, Some(timeline))?;
    let hidden = hidden::criteria(revision)?;
    matrix.notes.extend(hidden.iter().take(NOTED_DOCUMENTS).map(|doubt| doubt.reason.clone()));
    if hidden.len() > NOTED_DOCUMENTS {
        let others = count(hidden.len() - NOTED_DOCUMENTS, "other document");
        matrix.notes.push(format!("So may {others}. `--require-proven` lists them all."));
    }
    matrix.doubts.extend(hidden);
    Ok(matrix)
}

/// With a timeline, stale proofs are marked.
pub fn matrix(
    revision: Revision,
    reports: &Reports,
    timeline: Option<&Timeline>,
) -> Result<Matrix> {
    let Revision { config, project, .. } = revision;
    let citers = match project.code() {
        attached if attached.is_whole => attached,
        _ => &code::read(revision, &[], Extent::All)?,
    };
    let (tied, extended) = results::tie(revision, citers, &reports.read)?;
    let citers = extended.as_ref().unwrap_or(citers);
    let evidence = RowBuilder::new(project, citers, &tied.results);
    let mut doubts = Doubts::new(citers, &tied);
    let mut freshness = Freshness::new(revision, timeline, citers, &tied.results);
    let mut matrix = Matrix::default();
    let postponed: FxHashSet<_> =
        crate::formats::FORMATS.iter().flat_map(|format| (format.deferred)(project)).collect();
    let scopes = project.scopes.par_iter().filter(|scope| !config.excludes(&scope.path));
    for (scope, mut rows) in scopes.map(|scope| (scope, evidence.rows(scope))).collect::<Vec<_>>() {
        rows.iter_mut().for_each(|built| doubts.weigh(&mut built.row, &built.tests));
        if let Some(gap) = freshness.mark(scope, &mut rows)? {
            doubts.lacks_history(&rows[0].row.path, gap);
        }
        for mut built in rows {
            built.row.deferred |= !postponed.is_empty()
                && postponed.contains(&(scope.path.to_string(), built.item.id().clone()));
            let waiver = config.waivers.manual(built.item, built.claims.iter().copied());
            built.row.manual = waiver.map(|own| own.reason.clone());
            matrix.rows.push(built.row);
        }
    }
    matrix.rows.sort_by(|a, b| a.path.cmp(&b.path));
    for report in &reports.read {
        matrix.reports.push(ReportSummary { path: report.path.clone(), cases: report.cases.len() });
    }
    matrix.unmatched = tied.results.unmatched.clone();
    matrix.doubts = doubts.all(reports);
    matrix.notes.extend(matrix.doubts.iter().map(|doubt| &doubt.reason).unique().cloned());
    matrix.notes.extend(reports.passed_over());
    matrix.notes.extend(results_note(&matrix, reports));
    matrix.notes.extend(doubts.namesakes());
    matrix.notes.extend(freshness.note());
    matrix.notes.extend(code_notes(citers));
    Ok(matrix)
}

pub const NO_RESULTS: &str =
    "No test results were given. Pass JUnit XML with `--results`, or set `results:`.";

/// Says why tests have no results, when none has.
fn results_note(matrix: &Matrix, reports: &Reports) -> Option<String> {
    let has_run = |row: &MatrixRow| matches!(row.proof, Proof::Proven | Proof::Failing);
    let lacks_result = |row: &MatrixRow| row.proof == Proof::Cited && !row.tests.is_empty();
    if matrix.rows.iter().any(has_run)
        || !matrix.rows.iter().any(lacks_result)
        || reports.has_failure() && !matrix.doubts.is_empty()
    {
        return None;
    }
    match matrix.reports.iter().map(|report| report.cases).sum() {
        0 if reports.missing().next().is_some() => None,
        0 => Some(NO_RESULTS.into()),
        cases => Some(format!(
            "The results hold {}, and no test that cites an ID ran in them.",
            count(cases, "case")
        )),
    }
}

fn code_notes(citers: &Code) -> Vec<String> {
    let unplaced = citers.files.iter().filter(|(_, resolved)| !resolved.ambiguous.is_empty());
    let unplaced = list(unplaced.map(|(file, _)| &file.source.path), 3);
    let is_test = |file: &str| paths::language(file).is_some() && paths::is_test(file);
    let unread = citers.skipped.iter().filter(|file| is_test(&file.path));
    let unread = list(unread.map(|file| format!("{} ({})", file.path, file.reason)), 3);
    let notes = [
        (!unplaced.is_empty()).then(|| {
            format!("Citations in {unplaced} prove nothing, because their document cannot be told. `reqgate check` says how to name it.")
        }),
        citers.lacks_history.then(|| LACKS_HISTORY.into()),
        (!unread.is_empty()).then(|| format!("These test files were not read: {unread}.")),
    ];
    notes.into_iter().flatten().collect()
}
