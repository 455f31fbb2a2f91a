//! What tasks and tokens cite of a PRD.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::beads::Recorded;
use super::parts;
use crate::formats::Project;
use crate::index::Cited;
use crate::index::resolve::Tie;
use crate::model::id::{IdKind, Mention};
use crate::text::path::RepoPath;
use crate::text::source::Span;

/// Each TRD is written against its PRD, and in a workstream each task against its own.
pub fn ties(project: &Project) -> Vec<(RepoPath, Vec<Tie>)> {
    let mut ties: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for traced in parts(project) {
        let tasks = || traced.tasks.iter().map(|task| task.id.to_string()).collect();
        let tie = |prd| Tie {
            covers: IdKind::is_provable,
            authors: (!traced.is_whole).then(tasks),
            ..Tie::to(prd)
        };
        ties.entry(traced.document.path().clone()).or_default().extend(traced.link.prd().map(tie));
    }
    ties.into_iter().collect()
}

/// For each PRD, what the tokens on its TRDs' beads name.
pub fn tokens(project: &Project) -> FxHashMap<RepoPath, Vec<Cited>> {
    let mut found: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for traced in parts(project) {
        let Some((prd, (export, _))) = traced.link.prd().zip(traced.group()) else { continue };
        for Recorded { bead, proof, .. } in traced.proofs() {
            let (at, by) = (bead.at(export), format!("a token on {}", bead.id));
            found.entry(prd.clone()).or_default().extend(proof.ids().map(|id| Cited {
                citation: Mention { id: id.clone(), span: Span::default() }.into(),
                at: at.clone(),
                by: by.clone(),
                anchor: by.clone(),
                is_editable: false,
            }));
        }
    }
    found
}
