//! What a change did to the proof of each criterion.

use rustc_hash::FxHashMap;

use super::{Digest, ProofChange};
use crate::index::revisions::Moves;
use crate::model::matrix::{Matrix, MatrixRow, Proof};
use crate::report::changes::IdEvent;
use crate::report::public::is_confidential_file;
use crate::report::sheet::Sheet;
use crate::report::sheets::proof::{sheet, why};

/// The proof of each document that a test cites.
pub fn sheets(matrix: &Matrix) -> impl Iterator<Item = Sheet> {
    let cited = matrix.documents().filter(|rows| {
        rows.iter().any(|row| !row.citations.is_empty()) && !is_confidential_file(&rows[0].path)
    });
    cited.map(|rows| sheet(rows, |_| true))
}

/// No results are known for the base, so a test that was there and has now run is no change.
fn differs(before: &MatrixRow, now: &MatrixRow, has_results: bool) -> bool {
    match (before.proof, now.proof) {
        (Proof::Cited, Proof::Proven | Proof::Failing) => false,
        (Proof::Cited, Proof::Skipped) => !has_results,
        (before, now) => before != now,
    }
}

impl Digest {
    /// Gives each touched ID its proof, and lists the others whose tests came, went or fail.
    pub(super) fn compare_proofs(&mut self, before: &Matrix, now: &Matrix, moves: &Moves) {
        let earlier: FxHashMap<_, _> =
            before.rows.iter().map(|row| ((&*row.path, row.id.as_str()), row)).collect();
        let kept = self.ids.iter_mut().filter(|change| change.event != IdEvent::Removed);
        let mut touched: FxHashMap<_, _> =
            kept.map(|change| ((change.path.clone(), change.id.clone()), change)).collect();
        for row in now.rows.iter().filter(|row| !is_confidential_file(&row.path)) {
            let change = touched.remove(&(row.path.to_string(), row.id.clone()));
            let id = change.as_ref().and_then(|change| change.old_id.as_deref()).unwrap_or(&row.id);
            let is_added = change.as_ref().is_some_and(|change| change.event == IdEvent::Added);
            let old = earlier.get(&(&*moves.earlier(&row.path), id)).copied().filter(|_| !is_added);
            let old = old.filter(|old| differs(old, row, !now.reports.is_empty()));
            let proof = match old {
                Some(old) => format!("{} → {}", old.proof.name(), row.verdict()),
                None => row.verdict(),
            };
            // What tasks and mappings claim is among the changes of status.
            let tests_changed =
                old.is_some_and(|old| !old.citations.is_empty() || !row.citations.is_empty());
            match change {
                Some(change) if row.proof == Proof::None && old.is_none() => {
                    change.proof = Some(proof)
                }
                Some(change) => change.proof = Some(format!("{proof} ({})", why(row))),
                None if tests_changed || row.proof == Proof::Failing => {
                    self.is_news |= tests_changed;
                    let (path, id) = (row.path.to_string(), row.id.clone());
                    self.proofs.push(ProofChange { path, id, proof, why: why(row) });
                }
                None => {}
            }
        }
    }
}
