//! KAIROS, as a format.

use super::mapping::MappedCoverage;
use super::place::{self, FileKind, KairosPath};
use super::{Feature, KairosFile, Phase, features, rules, status};
use crate::formats::File;
use crate::formats::format::{Format, Input, OwnFolder, Reading};
use crate::model::id::{Id, IdKind};
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::rule::Chapter;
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
    chapter: Chapter { heading: "KAIROS", rules: rules::RULES },
    kinds: &[&KAIROS, &JSON_ERA],
    status_key: Some("features"),
    folder: Some(OwnFolder { name: FOLDER, sample: "01-requirements.md", is_journalled: true }),
    classify,
    read,
    check: rules::check,
    check_change: rules::check_change,
    claims: |project| features(project.files()).iter().flat_map(claims).collect(),
    deferred: |project| features(project.files()).iter().flat_map(deferred).collect(),
    status: |project, _| Ok(features(project.files()).iter().filter_map(status::table).collect()),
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

/// The criteria that the mapping puts off until a later slice.
fn deferred(feature: &Feature) -> Vec<(String, Id)> {
    let criteria = status::criteria(feature).into_iter().filter(|_| feature.has_own_folder());
    let later = criteria.filter(|criterion| criterion.coverage == MappedCoverage::Later);
    later.map(|criterion| (feature.folder.into(), criterion.id)).collect()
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

/// Whether `id`, in the file at `path`, means what another file of the feature defines. Risks such as
/// `R1`, the questions of the impact assessment and the interview, and an archive's IDs do not.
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
