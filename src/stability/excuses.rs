//! Changes that look like many faults, and are one or none.

use rustc_hash::FxHashSet;

use super::faults::Drift;
use super::pairing::Comparison;
use super::rules::renumbered::ID_RENUMBERED;
use super::scope_check::BaseScope;
use super::similarity::{REWORDED, Weights};
use super::wording::Wording;
use crate::engine::history::Archive;
use crate::formats::kairos::rules::coverage::KAIROS_COVERAGE;
use crate::formats::kairos::rules::criteria::KAIROS_SLICES;
use crate::formats::shared::ids::{ID_DANGLING, ID_DUPLICATE};
use crate::model::finding::Finding;
use crate::model::scope::Scope;
use crate::text::path;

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
    base_scopes: &[BaseScope],
    findings: &mut Vec<(Finding, bool)>,
) {
    let is_own = |finding: &Finding| {
        finding.rule.name == ID_DUPLICATE.name && path::is_within(finding.at.path(), scope.path)
    };
    let Some((duplicate, _)) = findings
        .iter_mut()
        .find(|(finding, new)| *new && is_own(finding) && blocks(archive, finding))
    else {
        return;
    };
    let Some(before) = base_scopes.first() else { return };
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

/// A renumbering leaves citations dangling, and criteria out of slices and mappings. Its finding
/// lists those places, and putting the IDs back mends them.
pub fn explain_renumbering(
    archive: &Archive,
    scope: &Scope,
    found: &[Finding],
    findings: &mut Vec<(Finding, bool)>,
) {
    let is_renumbering = |finding: &&Finding| finding.rule.name == ID_RENUMBERED.name;
    let Some(cause) = found.iter().find(is_renumbering).filter(|cause| blocks(archive, cause))
    else {
        return;
    };
    let moved: FxHashSet<_> = cause.ids.iter().collect();
    let citers: FxHashSet<_> = cause.related.iter().map(|related| related.at.path()).collect();
    let is_echo = |finding: &Finding| {
        [ID_DANGLING.name, KAIROS_SLICES.name, KAIROS_COVERAGE.name].contains(&finding.rule.name)
            && (citers.contains(finding.at.path())
                || path::is_within(finding.at.path(), scope.path))
            && finding.ids.first().is_some_and(|id| moved.contains(id))
    };
    findings.retain(|(finding, new)| !(*new && is_echo(finding)));
}

/// Only a finding that will block may stand for others.
fn blocks(archive: &Archive, finding: &Finding) -> bool {
    archive.config.severity(finding.rule).is_some_and(|severity| severity.blocks())
        && !archive.config.waives(finding)
}
