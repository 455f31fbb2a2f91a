//! The revisions that a subject is compared with, and which findings they already have.

use gix::ObjectId;

use crate::engine::baseline::Identity;
use crate::engine::{baseline, follow_on};
use crate::error::Result;
use crate::formats::Project;
use crate::formats::project::Base;
use crate::git::Cache;
use crate::model::finding::Raised;
use crate::stability::moves;

pub fn of(commit: Option<ObjectId>, project: Project, head: &Project) -> Base {
    Base { commit, moves: moves::between(&project, head), project, journalled: Default::default() }
}

/// The findings of the rules that need one revision.
pub fn findings(head: &Project, bases: &[Base], cache: &Cache) -> Result<Vec<Raised>> {
    let findings = head.check()?;
    // What is checked now is likely to be the next base.
    identities(head, cache, || Ok(baseline::identities(&findings)))?;
    let mut new = vec![true; findings.len()];
    for base in bases.iter().filter(|_| !findings.is_empty()) {
        let existing = match base.project.is_same(head) {
            true => vec![true; findings.len()],
            false => {
                let old = identities(&base.project, cache, || {
                    Ok(baseline::identities(&base.project.check()?))
                })?;
                baseline::existing(&findings, &old, &base.moves, &[])
            }
        };
        for ((finding, new), exists) in findings.iter().zip(&mut new).zip(existing) {
            let unchanged =
                || head.get(finding.at.path()).is_some_and(|document| base.view().holds(document));
            *new &= !exists || (finding.rule.renews_with_file && !unchanged());
        }
    }
    let raised = findings.into_iter().zip(new).map(|(finding, is_new)| Raised { finding, is_new });
    let mut raised = raised.collect();
    follow_on::drop_in_damaged_files(&mut raised);
    Ok(raised)
}

fn identities(
    project: &Project,
    cache: &Cache,
    check: impl FnOnce() -> Result<Vec<Identity>>,
) -> Result<Vec<Identity>> {
    match project.digest {
        Some(digest) => cache.get_or(&("findings", digest), check),
        None => check(),
    }
}
