//! What the beads of one TRD prove.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::beads::{Attestation, Attested, Bead, BeadGroup, BeadToken};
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
pub struct RecordedProof<'a> {
    pub task: Option<&'a Id>,
    pub time: Option<Timestamp>,
    pub proof: &'a Attested,
}

/// What the beads of one TRD say.
pub struct Evidence<'a> {
    pub group: &'a BeadGroup,
    pub claims: Vec<RecordedProof<'a>>,
    passed: BTreeSet<&'a Id>,
    pub epic_comments_missing: bool,
}

fn last_withdrawal(bead: &Bead) -> Option<(usize, &BeadToken)> {
    bead.withdrawal.map(|index| (index, &bead.tokens[index]))
}

impl<'a> Evidence<'a> {
    pub fn new(group: &'a BeadGroup) -> Self {
        let mut claims = Vec::new();
        for (task, bead) in
            group.tasks.iter().filter_map(|(task, beads)| Some((task, beads.first()?)))
        {
            let standing = &bead.tokens[last_withdrawal(bead).map_or(0, |(index, _)| index + 1)..];
            for token in standing.iter().filter(|_| bead.is_closed()) {
                claims.extend(token.proof().map(|proof| RecordedProof {
                    task: Some(task),
                    time: token.time,
                    proof,
                }));
            }
        }
        for token in group.epics.iter().flat_map(|epic| &epic.tokens) {
            let Attestation::Verified(proof, by) = &token.event else { continue };
            // Nothing withdraws an epic's token, so the task's own bead overrules it.
            let overruled = by.as_ref().and_then(|task| group.bead_of(task)).is_some_and(|bead| {
                !bead.is_closed()
                    || last_withdrawal(bead).is_some_and(|(_, later)| later.time >= token.time)
            });
            if !overruled {
                claims.push(RecordedProof { task: by.as_ref(), time: token.time, proof });
            }
        }
        let passed = claims.iter().filter_map(|claim| claim.task).collect();
        let epic_comments_missing = group.epics.iter().any(|epic| epic.comments_missing);
        Self { group, passed, claims, epic_comments_missing }
    }

    pub fn progress(&self, test: &Id) -> TestProgress {
        let Some(bead) = self.group.bead_of(test) else {
            return TestProgress::NoBead;
        };
        match () {
            _ if bead.is_open() => TestProgress::Open,
            _ if !bead.is_closed() => TestProgress::Working(bead.status.clone()),
            _ if bead.comments_missing => TestProgress::CommentsMissing,
            _ if self.passed.contains(test) => TestProgress::Passed,
            _ if last_withdrawal(bead).is_some() => TestProgress::Rejected,
            _ if self.epic_comments_missing => TestProgress::CommentsMissing,
            _ => TestProgress::ClosedWithoutVerdict,
        }
    }
}
