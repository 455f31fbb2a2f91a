//! Changes that look like many faults, and are one or none.

use super::archive::Archive;
use super::faults::Drift;
use super::pairing::Comparison;
use super::scope::Scope;
use super::similarity::{REWORDED, Weights};
use super::stability::Before;
use super::wording::Wording;
use crate::finding::Finding;
use crate::id::rules::ID_DUPLICATE;
use crate::path;

/// Another document at the same path: it has another title, and nothing of what the old one defined.
pub fn is_overwritten(old: &Scope, new: &Scope) -> bool {
    let title = |scope: &Scope| {
        let heading = scope
            .documents
            .first()?
            .source
            .text
            .lines()
            .find_map(|line| line.strip_prefix("# "))?;
        Some(Weights::default().profile(Wording::of(heading.rsplit(':').next())))
    };
    let retitled =
        title(old).zip(title(new)).is_some_and(|(old, new)| old.likeness(&new) < REWORDED);
    new.feature.is_none() && retitled && {
        let comparison = Comparison::new(old.live(new), new.live(old));
        let changed = comparison.drifts().iter().filter(|found| found.2 > Drift::Reworded).count();
        changed + comparison.pairing.removed.len() == comparison.old.len()
    }
}

/// A mistyped ID doubles one and loses another. What cites the lost one only echoes the duplicate.
pub fn explain_duplicates(
    archive: &Archive,
    scope: &Scope,
    befores: &[Before],
    findings: &mut Vec<(Finding, bool)>,
) {
    let is_own = |finding: &Finding| {
        finding.rule.name == ID_DUPLICATE.name && path::is_within(finding.at.path(), scope.path)
    };
    let applies = |finding: &Finding| {
        archive.config.severity(&ID_DUPLICATE).is_some_and(|s| s.blocks())
            && !archive.config.waivers.iter().any(|w| w.covers(finding))
    };
    let Some((duplicate, _)) =
        findings.iter_mut().find(|(finding, new)| *new && is_own(finding) && applies(finding))
    else {
        return;
    };
    let Some(before) = befores.first() else { return };
    let comparison = Comparison::new(before.scope.live(scope), scope.live(before.scope));
    let moves = comparison
        .pairing
        .moved
        .iter()
        .map(|&(o, n)| (comparison.old[o].id(), comparison.new[n].id()));
    let mut lost = moves
        .filter(|(old, new)| duplicate.ids == [new.as_str()] && scope.ids().all(|id| id != *old));
    let Some((lost, _)) = lost.next() else { return };
    duplicate.help =
        Some(format!("one of the two was {lost} in {}: give it that ID back", before.name));
    let near = |finding: &Finding| {
        scope.feature.is_none() || path::is_within(finding.at.path(), scope.path)
    };
    findings.retain(|(finding, new)| !(*new && near(finding) && finding.ids == [lost.as_str()]));
}
