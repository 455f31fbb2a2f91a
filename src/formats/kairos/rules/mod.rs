//! The rules for `.kairos/` folders.

mod coverage;
mod criteria;
mod folder;
mod front_matter;
mod ledgers;
mod rewrites;
mod risks;
mod runs;
mod status;
mod summary;
mod tally;
mod verification;

use super::{KAIROS, Variant, features};
use crate::error::Result;
use crate::formats::project::{Change, Project};
use crate::model::finding::{Finding, Raised};
use crate::model::rule::Rule;

pub static RULES: &[&Rule] = &[
    &criteria::ID_MISSING,
    &front_matter::KAIROS_FRONTMATTER,
    &tally::KAIROS_TALLY,
    &status::KAIROS_STATUS,
    &criteria::KAIROS_SECTION,
    &risks::KAIROS_RISK_TABLE,
    &criteria::KAIROS_SLICES,
    &coverage::KAIROS_COVERAGE,
    &summary::KAIROS_SUMMARY,
    &risks::KAIROS_DISPOSITION,
    &criteria::KAIROS_CRITERION_FORM,
    &folder::KAIROS_FOLDER,
    &folder::KAIROS_LEGACY,
    &ledgers::LEDGER_COLUMNS,
    &ledgers::LEDGER_LEGACY_COLUMNS,
    &ledgers::LEDGER_CATEGORY,
    &ledgers::LEDGER_STATUS,
    &ledgers::LEDGER_VERIFICATION,
    &rewrites::LEDGER_REWRITTEN,
    &rewrites::LEDGER_ROW_REMOVED,
];

pub fn check(project: &Project, out: &mut Vec<Finding>) {
    let features = features(project.files());
    folder::check(&features, out);
    for feature in &features {
        front_matter::check(feature, out);
        let before = out.len();
        criteria::check(feature, out);
        let mut new = out[before..].iter();
        let lacks_risks = new.any(|f| *f.rule == criteria::KAIROS_SECTION && f.subject == "Risks");
        ledgers::check(feature, out);
        for (document, artifact) in feature.artifacts() {
            // The tally and the Summary speak of the section that is missing.
            if lacks_risks && artifact.requirements.is_some() && artifact.risks.is_empty() {
                continue;
            }
            let source = &document.source;
            let before = out.len();
            if artifact.variant != Variant::Frozen {
                coverage::check(feature, source, artifact, out);
            }
            // What is derived from a faulty mapping would only repeat the fault.
            let is_sound = out.len() == before;
            let mapping = artifact.mapping.as_ref().filter(|own| is_sound && own.is_readable());
            out.extend(tally::check(feature, source, artifact, mapping));
            let wrong_status = status::check(feature, source, artifact, mapping);
            let is_status_right = wrong_status.is_none();
            out.extend(wrong_status);
            risks::check(feature, source, artifact, out);
            summary::check(feature, source, artifact, out);
            // A status that overlooks a row has already named it.
            out.extend(is_status_right.then(|| summary::understated(source, artifact)).flatten());
        }
    }
    features.iter().for_each(|feature| runs::check(feature, out));
}

pub fn check_change(change: &Change, known: &mut [Raised]) -> Result<Vec<Raised>> {
    let mut found = Vec::new();
    for (scope, bases) in change.cx.scopes().filter(|(scope, _)| *scope.kind() == KAIROS) {
        verification::refine(change, scope, bases.first(), known)?;
    }
    for (scope, bases) in change.cx.changed_scopes().filter(|(scope, _)| *scope.kind() == KAIROS) {
        found.extend(rewrites::check(change, scope, &bases)?.into_iter().map(Raised::new));
    }
    Ok(found)
}
