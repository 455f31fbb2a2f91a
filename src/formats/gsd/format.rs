//! GSD, as a format.

use super::place::{self, GsdKind, GsdPath};
use super::{progress, read};
use crate::formats::Project;
use crate::formats::format::{Format, Input, Reading};
use crate::index::resolve::Tie;
use crate::index::scope::Scope;
use crate::model::document::Document;
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::syntax::schemes::OPEN;

static REQUIREMENTS: Kind =
    Kind { part: place::part, ..Kind::new("gsd", "GSD file", Ids::Stable, &OPEN) };
static PAGE: Kind = Kind::new("gsd", "GSD file", Ids::None, &OPEN);

pub static FORMAT: Format = Format {
    kinds: &[&REQUIREMENTS, &PAGE],
    status_key: Some("gsd"),
    classify,
    read: |input| Ok(read(input).map(|document| Reading::Sure(document.into()))),
    link,
    claims: |project| scopes(project).flat_map(|scope| progress::claims(project, scope)).collect(),
    status: |project, timeline| {
        scopes(project).map(|scope| progress::status(project, scope, timeline)).collect()
    },
    ..Format::PLAIN
};

fn scopes(project: &Project) -> impl Iterator<Item = &Scope> {
    project.scopes.iter().filter(|scope| *scope.kind() == REQUIREMENTS)
}

fn classify(path: &str) -> Option<Classification> {
    Some(match GsdPath::of(path)?.kind? {
        GsdKind::Requirements => REQUIREMENTS.because(Reason::Likely),
        _ => PAGE.because(Reason::Possible),
    })
}

fn read(input: &Input) -> Option<Document> {
    let (place, markdown) = (GsdPath::of(&input.source.path)?, input.markdown?);
    if place.kind? != GsdKind::Requirements {
        return Some(Document::new(input.source, &PAGE, read::page(input, markdown, &place)));
    }
    let facts = read::requirements(input, markdown, &place);
    (!facts.ids.is_empty()).then(|| Document::new(input.source, &REQUIREMENTS, facts))
}

fn link(project: &mut Project) {
    let pages = progress::files(project).filter(|(file, _)| *file.kind == PAGE);
    let ties = pages.map(|(file, place)| (file.path().clone(), vec![Tie::to(&place.root.into())]));
    project.tie(ties.collect());
    let records = progress::records(project);
    project.index.links.records.extend(records);
}
