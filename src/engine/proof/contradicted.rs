//! Work that is said to be done, against what its tests show.

use super::rows::RowBuilder;
use super::{Reports, Revision, results};
use crate::error::Result;
use crate::model::finding::Finding;
use crate::model::matrix::Proof;
use crate::model::results::TestOutcome;
use crate::rules::proof::CLAIM_CONTRADICTED;
use crate::text::prose::{count, quote};
use crate::text::source::Location;

/// The claims whose test failed.
pub fn contradicted(revision: Revision, reports: &Reports) -> Result<Vec<Finding>> {
    if !reports.has_failure() {
        return Ok(Vec::new());
    }
    let (project, citers) = (revision.project, revision.project.code());
    let (tied, extended) = results::tie(revision, citers, &reports.read)?;
    let evidence = RowBuilder::new(project, extended.as_ref().unwrap_or(citers), &tied.results);
    let rows = project.scopes.iter().flat_map(|scope| evidence.rows(scope));
    let findings = rows.filter(|built| built.row.proof == Proof::Failing).filter_map(|built| {
        let (done, id) = (built.claims.first()?, built.item.id());
        let failed = built.row.tests.iter().filter(|own| own.result.outcome == TestOutcome::Failed);
        let tests = count(failed.clone().count(), "test");
        let whose = if done.id == *id { "it".into() } else { id.to_string() };
        let message =
            format!("{} says that {} is done, but {tests} of {whose} failed", done.by, done.id);
        let finding = CLAIM_CONTRADICTED.at(done.at.clone(), message).id(id).subject("failed");
        let finding = failed.fold(finding, |finding, test| {
            let at = Location::line_of(&test.path, test.line);
            finding.related(at, format!("{} failed", quote(&test.name)))
        });
        Some(finding.help(format!(
            "make the test pass, or take the claim back. `reqgate show {id}` has the details"
        )))
    });
    Ok(findings.collect())
}
