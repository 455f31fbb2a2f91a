//! What beads and ticked tasks say is done.

use std::collections::BTreeSet;

use super::beads::Bead;
use super::evidence::{Evidence, StandingProof, TestProgress};
use super::trd::Task;
use super::{Traced, parts};
use crate::formats::Project;
use crate::model::document::Document;
use crate::model::id::{Id, IdKind, expand};
use crate::model::task::Claim;
use crate::text::source::Location;

pub fn claims(project: &Project) -> Vec<Claim> {
    parts(project).filter_map(|traced| of(&traced)).flatten().collect()
}

/// A claim on a requirement stands for all its criteria, so it is made only where none is named.
fn of(traced: &Traced) -> Option<Vec<Claim>> {
    let (prd, scope) = (traced.prd?, traced.prd_document?.path());
    let owners = |criteria: &mut dyn Iterator<Item = &Id>| -> BTreeSet<Id> {
        criteria.filter_map(|id| prd.owner(id).cloned()).collect()
    };
    let by_bead = |export: &Document, bead: &Bead| (bead.at(export), format!("bead {}", bead.id));
    let done = |id: &Id, at: &Location, by: &str| Claim::new(scope, id, at.clone(), by);
    let mut found = Vec::new();
    let beads = traced.group().map(|(export, group)| (export, Evidence::new(group)));
    if let Some((export, Evidence { group, standing, .. })) = &beads {
        let owns = traced.owns();
        let tokens = standing.iter().filter(|token| owns(token.task));
        let itemised = owners(&mut tokens.clone().flat_map(|token| &token.proof.criteria));
        for StandingProof { task, proof, .. } in tokens {
            let own = task.and_then(|task| group.bead_of(task));
            let Some(bead) = own.or(group.epics.first()) else { continue };
            let (at, by) = by_bead(export, bead);
            let whole = proof.requirements.iter().filter(|id| !itemised.contains(id));
            found.extend(proof.criteria.iter().chain(whole).map(|id| done(id, &at, &by)));
        }
    }
    let named = |task: &Task| -> Vec<Id> {
        let cites = [&task.cites.satisfies, &task.cites.validates];
        cites.into_iter().flat_map(|cited| expand(cited, &prd.ids)).cloned().collect()
    };
    let tasks: Vec<_> = traced.tasks.iter().map(|&task| (task, named(task))).collect();
    let itemised = owners(&mut tasks.iter().flat_map(|(_, ids)| ids));
    // A bead with a verdict has said above what it proves.
    let closed = |task: &Task| {
        let (export, evidence) = beads.as_ref()?;
        let bead = evidence.group.bead_of(&task.id)?;
        let is_bare = evidence.progress(&task.id) == TestProgress::ClosedWithoutVerdict;
        is_bare.then(|| by_bead(export, bead))
    };
    let unfinished = tasks.iter().filter(|(task, _)| !task.ticked && closed(task).is_none());
    let open: BTreeSet<_> = unfinished.flat_map(|(_, ids)| ids).collect();
    for (task, ids) in &tasks {
        let ticked = task.ticked.then(|| (traced.source().at(task.span), task.id.to_string()));
        let Some((at, by)) = ticked.or_else(|| closed(task)) else { continue };
        let is_done = |id: &&Id| match id.kind() {
            IdKind::Criterion => task.ticked || !open.contains(id),
            _ => !open.contains(id) && !itemised.contains(id),
        };
        found.extend(ids.iter().filter(is_done).map(|id| done(id, &at, &by)));
    }
    Some(found)
}
