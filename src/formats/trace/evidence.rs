//! What the beads of one TRD prove.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::beads::{Attestation, Attested, BeadGroup, BeadToken};
use crate::model::id::Id;

/// Where one test stands.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestProgress {
    Passed,
    Open,
    /// With the bead's own word for it.
    Working(String),
    Rejected,
    ClosedWithoutVerdict,
    CommentsMissing,
    NoBead,
}

/// A token that still stands, and the task that it speaks for.
pub struct StandingProof<'a> {
    pub task: Option<&'a Id>,
    pub time: Option<Timestamp>,
    pub proof: &'a Attested,
}

/// What the beads of one TRD say.
pub struct Evidence<'a> {
    pub group: &'a BeadGroup,
    pub standing: Vec<StandingProof<'a>>,
    passed: BTreeSet<&'a Id>,
    pub epic_comments_missing: bool,
}

impl<'a> Evidence<'a> {
    pub fn new(group: &'a BeadGroup) -> Self {
        let mut standing = Vec::new();
        for (task, beads) in &group.tasks {
            let Some(bead) = beads.first().filter(|bead| bead.is_closed()) else { continue };
            for token in &bead.tokens[bead.withdrawal.map_or(0, |last| last + 1)..] {
                let (task, time) = (Some(task), token.time);
                standing.extend(token.proof().map(|proof| StandingProof { task, time, proof }));
            }
        }
        for &BeadToken { time, ref event } in group.epics.iter().flat_map(|epic| &epic.tokens) {
            let Attestation::Verified(proof) = event else { continue };
            let task = proof.by.as_ref();
            // Nothing withdraws an epic's token, so the task's own bead overrules it.
            let overruled = task.and_then(|task| group.bead_of(task)).is_some_and(|bead| {
                !bead.is_closed() || bead.withdrawal.is_some_and(|at| bead.tokens[at].time >= time)
            });
            standing.extend((!overruled).then_some(StandingProof { task, time, proof }));
        }
        let passed = standing.iter().filter_map(|token| token.task).collect();
        let epic_comments_missing = group.epics.iter().any(|epic| epic.comments_missing);
        Self { group, passed, standing, epic_comments_missing }
    }

    pub fn progress(&self, test: &Id) -> TestProgress {
        let Some(bead) = self.group.bead_of(test) else { return TestProgress::NoBead };
        match () {
            _ if bead.status == "open" => TestProgress::Open,
            _ if !bead.is_closed() => TestProgress::Working(bead.status.clone()),
            _ if bead.comments_missing => TestProgress::CommentsMissing,
            _ if self.passed.contains(test) => TestProgress::Passed,
            _ if bead.withdrawal.is_some() => TestProgress::Rejected,
            _ if self.epic_comments_missing => TestProgress::CommentsMissing,
            _ => TestProgress::ClosedWithoutVerdict,
        }
    }
}
