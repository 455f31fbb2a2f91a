//! From a file and its role to a document.

use std::io::BufRead;
use std::sync::Arc;

use super::recognise::{self, Content};
use crate::engine::role::Role;
use crate::error::Result;
use crate::formats::kairos::{self, Place};
use crate::formats::trace::beads::{self, Export};
use crate::git::{File, Git, ReadError};
use crate::model::document::{Body, Document, Kind};
use crate::model::id::STANDARD;
use crate::text::limits;
use crate::text::markdown::{Markdown, conflict, fold};
use crate::text::path::{self, RepoPath};
use crate::text::source::{self, Encoding, Location, Source, Span, Unreadable, UnreadableKind};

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
    // A file that is only looked into is not ours to fault.
    let document = document.filter(|document| role != Role::Reference || document.is_readable());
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
    if bytes.len() as u64 > limits::DOCUMENT_BYTES {
        return Some(undecoded(path, role, 1, limits::too_large(limits::DOCUMENT_BYTES)));
    }
    let source = match source::decode(bytes) {
        Ok((text, encoding)) => Source::new(path.clone(), text, encoding),
        Err(error) => return Some(undecoded(path, role, error.line, error.cause.into())),
    };
    let parsed =
        if path::is_markdown(path) { markdown(&source, role) } else { data(&source, role) };
    let parsed =
        parsed.and_then(|parsed| parsed.iter().try_for_each(refuse_wide_ranges).map(|()| parsed));
    parsed.unwrap_or_else(|Unreadable { kind, span, cause }| {
        let owned = is_owned(role, &source.text, kind);
        let body = Body::Unreadable { at: source.at(span), cause, owned };
        Some(document(source, presumed_kind(role), body))
    })
}

fn refuse_wide_ranges(document: &Document) -> Result<(), Unreadable> {
    let mut total = 0;
    for citation in document.citations().into_iter().filter(|citation| citation.last.is_some()) {
        total += citation.width();
        let cause = match citation.width() > limits::RANGE_IDS {
            true => format!("this range is past the limit of {} IDs", limits::RANGE_IDS),
            false if total > limits::ALL_RANGE_IDS => {
                format!("its ranges together are past the limit of {} IDs", limits::ALL_RANGE_IDS)
            }
            false => continue,
        };
        return Err(Unreadable {
            kind: UnreadableKind::PastLimit,
            span: citation.first.span,
            cause,
        });
    }
    Ok(())
}

/// Whether a file that cannot be parsed is surely ours. Other software says "convergence" too.
fn is_owned(role: Role, text: &str, kind: UnreadableKind) -> bool {
    let has_our_keys = ["outcome", "nonGoals", "readiness", "convergence\":", "convergence:"]
        .iter()
        .any(|key| text.contains(key));
    let is_something_else = text.len() > 100 || kind == UnreadableKind::SeveralDocuments;
    match role {
        Role::Possible => false,
        Role::Convergence => {
            has_our_keys || kind == UnreadableKind::PastLimit || !is_something_else
        }
        _ => true,
    }
}

fn document(source: Arc<Source>, kind: Kind, body: Body) -> Document {
    Document {
        source,
        content: None,
        kind,
        body,
        records: Vec::new(),
        broken_records: Vec::new(),
        conflicts: Vec::new(),
        open_fence: None,
    }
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
        Role::Possible | Role::Carrier | Role::Reference => Kind::Design,
        Role::Export | Role::BeadsSetting => Kind::Beads,
        Role::Convergence => Kind::Convergence,
        Role::Store | Role::PossibleStore | Role::SequenceReport => Kind::Sequences,
    }
}

fn data(source: &Arc<Source>, role: Role) -> Result<Option<Document>, Unreadable> {
    if !recognise::may_be_ours(&source.text, role) {
        return Ok(None);
    }
    let conflicts = conflict::conflicts(&source.text, None);
    if !conflicts.is_empty() {
        let conflicted = document(source.clone(), presumed_kind(role), Body::Conflicted);
        return Ok(Some(Document { conflicts, ..conflicted }));
    }
    Ok(recognise::data(source, role)?.map(|Content { kind, body, records, .. }| Document {
        records,
        ..document(source.clone(), kind, body)
    }))
}

fn markdown(source: &Arc<Source>, role: Role) -> Result<Option<Document>, Unreadable> {
    let text = &source.text;
    let markdown = Markdown::parse(text)?;
    if role != Role::Kairos && markdown.title().is_some_and(|title| is_template(title)) {
        return Ok(None);
    }
    let found = match (role, Place::of(&source.path)) {
        (Role::Kairos, Some(place)) => Some(Content::new(
            Kind::Kairos,
            Body::Kairos(kairos::File::read(place, text, &markdown)?),
        )),
        _ => recognise::markdown(source, &markdown, role),
    };
    let Some(Content { kind, body, records, broken_records }) = found else { return Ok(None) };
    let conflicts = conflict::conflicts(text, Some(&markdown));
    let hides_ids = |code: &&str| {
        code.split_whitespace().any(|word| STANDARD.starts_with_id(word.trim_start_matches('*')))
    };
    let is_reference = matches!(&body, Body::Design(design) if design.is_reference);
    let open_fence = markdown
        .unclosed_code(text)
        .filter(|code| !is_reference && hides_ids(code))
        .map(|code| source.line_at(Span::of(code, text).start));
    Ok(Some(Document {
        records,
        broken_records,
        conflicts,
        open_fence,
        ..document(source.clone(), kind, body)
    }))
}

/// A title that still says `[Feature Name]` or `{{title}}`. `[DRAFT]` is no such thing.
fn is_template(title: &str) -> bool {
    let slots =
        title.split(['[', '{', '<']).skip(1).filter_map(|rest| rest.split_once([']', '}', '>']));
    slots.map(|(slot, _)| fold(slot)).any(|slot| {
        matches!(slot.rsplit(' ').next(), Some("name" | "title" | "機能名" | "タイトル"))
    })
}
