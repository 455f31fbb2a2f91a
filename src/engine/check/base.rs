//! The revisions that a subject is compared with, and which findings they already have.

use crate::engine::baseline;
use crate::formats;
use crate::formats::shared::files::{CONFLICT_MARKER, UNREADABLE_FILE};
use crate::model::finding::Finding;
use crate::model::project::Project;
use crate::model::revisions::Base;

/// The findings of the rules that need one revision, each with whether it is new.
pub fn findings(head: &Project, bases: &[Base]) -> Vec<(Finding, bool)> {
    let findings = formats::run(head);
    let mut new = vec![true; findings.len()];
    for base in bases.iter().filter(|_| !findings.is_empty()) {
        let existing = match base.project.is_same(head) {
            true => vec![true; findings.len()],
            false => baseline::existing(&findings, &formats::run(&base.project), &base.moves),
        };
        for ((finding, new), exists) in findings.iter().zip(&mut new).zip(existing) {
            let unchanged =
                || head.get(finding.at.path()).is_some_and(|document| base.holds(document));
            *new &= !exists || (finding.rule.name == UNREADABLE_FILE.name && !unchanged());
        }
    }
    hold_back_echoes(findings.into_iter().zip(new).collect(), head)
}

/// Both sides of a conflict are read as one text, which yields findings that only echo it. Those
/// that come after an old conflict are real, and stay.
fn hold_back_echoes(mut findings: Vec<(Finding, bool)>, head: &Project) -> Vec<(Finding, bool)> {
    let is_marker = |finding: &Finding| finding.rule.name == CONFLICT_MARKER.name;
    let fresh = findings.iter().filter(|(finding, new)| *new && is_marker(finding));
    let fresh: rustc_hash::FxHashSet<_> =
        fresh.map(|(finding, _)| finding.at.path().clone()).collect();
    findings.retain(|(finding, new)| {
        let conflicted =
            head.get(finding.at.path()).is_some_and(|document| !document.conflicts.is_empty());
        !conflicted || is_marker(finding) || (*new && !fresh.contains(finding.at.path()))
    });
    findings
}
