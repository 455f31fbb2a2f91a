//! KAIROS, as a format.

use super::mapping::MappedCoverage;
use super::rules::{
    self, coverage, criteria, folder, front_matter, ledgers, rewrites, risks, status, summary,
    tally,
};
use super::status::FeatureStatus;
use super::{Feature, FileKind, KairosFile, KairosPath, Phase, features, place};
use crate::error::Result;
use crate::formats::format::{Format, Input, OwnFolder, Reading};
use crate::formats::project::Change;
use crate::formats::{File, Project};
use crate::index::history::Timeline;
use crate::model::finding::{Finding, Raised};
use crate::model::id::{Id, IdKind};
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::rule::Chapter;
use crate::model::status::StatusTable;
use crate::model::task::Claim;
use crate::syntax::schemes::STANDARD;
use crate::text::path::RepoPath;
use crate::text::source::{Source, Unreadable};

pub const FOLDER: &str = ".kairos";

const KIND: Kind = Kind {
    counts_upward: true,
    checks_own_citations: true,
    part: place::part,
    ..Kind::new("kairos", "KAIROS file", Ids::Stable, &STANDARD)
};
pub static KAIROS: Kind = KIND;
/// A file of the JSON era is recognised by its path, and never decoded.
static JSON_ERA: Kind = Kind { is_streamed: true, ..KIND };

pub static FORMAT: Format = Format {
    chapter: Chapter {
        heading: "KAIROS",
        rules: &[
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
        ],
    },
    kinds: &[&KAIROS, &JSON_ERA],
    status_key: Some("features"),
    folder: Some(OwnFolder { name: FOLDER, sample: "01-requirements.md", is_journalled: true }),
    classify,
    read,
    check,
    check_change,
    claims: |project| features(project.files()).iter().flat_map(claims).collect(),
    deferred,
    status,
    ..Format::PLAIN
};

fn classify(path: &str) -> Option<Classification> {
    let kind = if KairosPath::of(path)?.file == FileKind::Json { &JSON_ERA } else { &KAIROS };
    Some(kind.because(Reason::Named))
}

fn read(input: &Input) -> Result<Option<Reading>, Unreadable> {
    let place = KairosPath::of(&input.source.path).filter(|_| *input.class.kind == KAIROS);
    let Some((place, markdown)) = place.zip(input.markdown) else { return Ok(None) };
    let file = KairosFile::read(place, &input.source.text, markdown)?;
    Ok(Some(Reading::Sure(file.file(input.source))))
}

fn check(project: &Project, out: &mut Vec<Finding>) {
    rules::check(project, out);
    rules::runs::check(project, out);
}

fn check_change(change: &Change, known: &mut [Raised]) -> Result<Vec<Raised>> {
    let mut found = Vec::new();
    for (scope, bases) in change.cx.scopes().filter(|(scope, _)| *scope.kind() == KAIROS) {
        let findings = known.iter_mut().map(|raised| &mut raised.finding);
        rules::verification::refine(change, scope, bases.first(), findings)?;
    }
    for (scope, bases) in change.cx.changed_scopes().filter(|(scope, _)| *scope.kind() == KAIROS) {
        found.extend(rewrites::check(change, scope, &bases)?.into_iter().map(Raised::new));
    }
    Ok(found)
}

fn deferred(project: &Project) -> Vec<(String, Id)> {
    let features = features(project.files()).into_iter().filter(Feature::is_real);
    features.flat_map(|feature| FeatureStatus::of(&feature).deferred()).collect()
}

fn status(project: &Project, _timeline: Option<&Timeline>) -> Result<Vec<StatusTable>> {
    let features = features(project.files()).into_iter().filter(Feature::is_real);
    Ok(features.map(|feature| FeatureStatus::of(&feature).shown()).collect())
}

/// A criterion is said to be done when each of its rows in the mapping has tests and no gap.
fn claims(feature: &Feature) -> Vec<Claim> {
    let (known, mut claims) = (feature.criterion_ids(), Vec::new());
    for (id, (document, rows)) in feature.mapped(&known) {
        if rows.iter().all(|row| row.coverage == MappedCoverage::Covered) {
            let claim = |at| Claim::new(feature.folder, id, at, "the mapping");
            claims.extend(rows.iter().map(|row| claim(document.source.at(row.span))));
        }
    }
    claims
}

/// Some IDs belong to one file, some files number their own, and an archive is a record.
pub fn shares(path: &str, id: &Id) -> bool {
    KairosPath::of(path).is_none_or(|place| {
        place.archived.is_none()
            && !matches!(
                (id.kind(), place.file),
                (IdKind::Row, _)
                    | (IdKind::Question, FileKind::Artifact(Phase::Impact | Phase::Interview, _))
            )
    })
}

pub fn json_era(path: &RepoPath) -> File {
    KairosFile::Json.file(&Source::excerpt(path.clone(), 1, ""))
}
