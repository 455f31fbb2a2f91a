//! From a file and its role to a document.

use std::io::BufRead;
use std::sync::Arc;

use super::{Body, Document, Kind};
use crate::error::Result;
use crate::kairos::{self, Place};
use crate::markdown::{Markdown, conflict, fold};
use crate::path::{self, RepoPath};
use crate::snapshot::{File, Git, ReadError, Role};
use crate::source::{self, Encoding, Location, Source, Span, Unreadable};
use crate::trace::beads::{self, Export};
use crate::trace::prd::Prd;
use crate::trace::trd::Trd;
use crate::{id, limits};

/// `None` when the file turns out not to be ours.
pub fn read(
    git: Option<&Git>,
    path: &RepoPath,
    role: Role,
    file: &File,
) -> Result<Option<Document>> {
    let document = match role {
        Role::Export => file
            .stream(git, limits::EXPORT_BYTES)
            .map(|mut input| Some(export(path, beads::read_export(path, &mut input)))),
        _ => file.read(git, limits::DOCUMENT_BYTES).map(|bytes| parse(path, role, bytes)),
    };
    let document = match document {
        Ok(document) => document,
        Err(ReadError::File(cause)) => Some(undecoded(path, role, 1, cause)),
        Err(ReadError::Repository(error)) => return Err(error),
    };
    Ok(document.map(|document| Document { content: file.id(), ..document }))
}

/// The beads that `--beads` names.
pub fn read_listing(name: &RepoPath, input: &mut dyn BufRead) -> Document {
    export(name, beads::read_listing(name, input))
}

fn export(path: &RepoPath, read: Result<Export, (usize, String)>) -> Document {
    match read {
        Ok(export) => document(
            Source::new(path.clone(), String::new(), Encoding::default()),
            Kind::Beads,
            Body::Beads(export),
        ),
        Err((line, cause)) => undecoded(path, Role::Export, line, cause),
    }
}

pub fn parse(path: &RepoPath, role: Role, bytes: Vec<u8>) -> Option<Document> {
    if role == Role::Kairos && !path::is_markdown(path) {
        return Some(document(
            Source::excerpt(path.clone(), 1, ""),
            Kind::Kairos,
            Body::Kairos(kairos::File::Json),
        ));
    }
    let source = match source::decode(bytes) {
        Ok((text, encoding)) => Source::new(path.clone(), text, encoding),
        Err(error) => return Some(undecoded(path, role, error.line, error.cause.into())),
    };
    let parsed = if path::is_markdown(path) { markdown(&source, role) } else { Ok(None) };
    let parsed = parsed.and_then(|parsed| {
        let too_wide = |document: &Document| {
            let span = document
                .citations()
                .into_iter()
                .find(|c| c.width() > limits::RANGE_IDS)?
                .first
                .span;
            Some(Unreadable {
                span,
                cause: format!("this range is past the limit of {} IDs", limits::RANGE_IDS),
            })
        };
        parsed.as_ref().and_then(too_wide).map_or(Ok(parsed), Err)
    });
    parsed.unwrap_or_else(|Unreadable { span, cause }| {
        let body = Body::Unreadable { at: source.at(span), cause, owned: role != Role::Possible };
        Some(document(source, presumed_kind(role), body))
    })
}

fn document(source: Arc<Source>, kind: Kind, body: Body) -> Document {
    Document { source, content: None, kind, body, conflicts: Vec::new(), open_fence: None }
}

fn undecoded(path: &RepoPath, role: Role, line: usize, cause: String) -> Document {
    let at = Location::line_of(path, line);
    let owned = !matches!(role, Role::Possible | Role::PossibleStore);
    document(at.source.clone(), presumed_kind(role), Body::Unreadable { at, cause, owned })
}

fn presumed_kind(role: Role) -> Kind {
    match role {
        Role::Prd | Role::Source | Role::Included => Kind::Prd,
        Role::Trd => Kind::Trd,
        Role::Kairos => Kind::Kairos,
        Role::Possible => Kind::Design,
        Role::Export | Role::BeadsSetting => Kind::Beads,
        Role::Convergence => Kind::Convergence,
        Role::Store | Role::PossibleStore | Role::SequenceReport => Kind::Sequences,
    }
}

fn markdown(source: &Arc<Source>, role: Role) -> Result<Option<Document>, Unreadable> {
    let text = &source.text;
    let markdown = Markdown::parse(text)?;
    if role != Role::Kairos && markdown.title().is_some_and(|title| is_template(title)) {
        return Ok(None);
    }
    let prd = || (Kind::Prd, Body::Prd(Prd::read(text, &markdown)));
    let trd = || (Kind::Trd, Body::Trd(Trd::read(text, &markdown)));
    let defining = |(_, body): &(Kind, Body)| match body {
        Body::Prd(prd) => !prd.requirements.is_empty(),
        Body::Trd(trd) => !trd.tasks.is_empty(),
        _ => true,
    };
    let by_content = || Some(trd()).filter(defining).or_else(|| Some(prd()).filter(defining));
    let found = match role {
        Role::Prd => Some(prd()),
        Role::Trd => Some(trd()),
        Role::Kairos => match Place::of(&source.path) {
            Some(place) => {
                Some((Kind::Kairos, Body::Kairos(kairos::File::read(place, text, &markdown)?)))
            }
            None => None,
        },
        Role::Included => by_content(),
        Role::Source => by_content().or_else(|| Some(prd())),
        _ => None,
    };
    let Some((kind, body)) = found else { return Ok(None) };
    let conflicts = conflict::conflicts(text, Some(&markdown));
    let hides_ids = |code: &&str| {
        code.split_whitespace().any(|word| id::starts_with_id(word.trim_start_matches('*')))
    };
    let open_fence = markdown
        .unclosed_code(text)
        .filter(hides_ids)
        .map(|code| source.line_at(Span::of(code, text).start));
    Ok(Some(Document { conflicts, open_fence, ..document(source.clone(), kind, body) }))
}

/// A title that still says `[Feature Name]` or `{{title}}`. `[DRAFT]` is no such thing.
fn is_template(title: &str) -> bool {
    let slots =
        title.split(['[', '{', '<']).skip(1).filter_map(|rest| rest.split_once([']', '}', '>']));
    slots.map(|(slot, _)| fold(slot)).any(|slot| {
        matches!(slot.rsplit(' ').next(), Some("name" | "title" | "機能名" | "タイトル"))
    })
}
