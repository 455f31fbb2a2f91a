//! From a file and the claim on it to a document.

use std::sync::Arc;

use crate::error::Result;
use crate::formats::FORMATS;
use crate::git::{File, Git, ReadError};
use crate::model::claim::{Claim, Ids, Reason};
use crate::model::document::{Damage, Document, Unread};
use crate::model::format::{Input, Reading};
use crate::text::limits;
use crate::text::markdown::{Markdown, conflict, fold};
use crate::text::path::{self, RepoPath};
use crate::text::source::{self, Location, Source, Span, Unreadable, UnreadableKind};

/// `None` when the file turns out not to be ours.
pub fn read(
    git: Option<&Git>,
    path: &RepoPath,
    claim: Claim,
    file: &File,
) -> Result<Option<Document>> {
    let document = match claim.kind.stream {
        Some(read) => {
            file.stream(git, limits::EXPORT_BYTES).map(|mut input| Some(read(path, &mut input)))
        }
        None => file.read(git, limits::DOCUMENT_BYTES).map(|bytes| parse(path, claim, bytes)),
    };
    let document = match document {
        Ok(document) => document,
        Err(ReadError::File(cause)) => Some(undecoded(path, claim, 1, cause)),
        Err(ReadError::Repository(error)) => return Err(error),
    };
    let document =
        document.filter(|found| claim.reason != Reason::Mentioned || found.is_readable());
    Ok(document.map(|document| Document { content: file.id(), ..document }))
}

pub fn parse(path: &RepoPath, claim: Claim, bytes: Vec<u8>) -> Option<Document> {
    if bytes.len() as u64 > limits::DOCUMENT_BYTES {
        return Some(undecoded(path, claim, 1, limits::too_large(limits::DOCUMENT_BYTES)));
    }
    let source = match source::decode(bytes) {
        Ok((text, encoding)) => Source::new(path.clone(), text, encoding),
        Err(error) => return Some(undecoded(path, claim, error.line, error.cause.into())),
    };
    let parsed = match path::is_markdown(path) {
        true => markdown(&source, claim),
        false => offer(&Input { source: &source, claim, markdown: None }),
    };
    let parsed =
        parsed.and_then(|parsed| parsed.iter().try_for_each(refuse_wide_ranges).map(|()| parsed));
    parsed.unwrap_or_else(|error| Some(unparsed(&source, claim, error)))
}

/// The document of the first format that is sure of this file, or else of the last that takes it.
fn offer(input: &Input) -> Result<Option<Document>, Unreadable> {
    let mut found = None;
    for format in FORMATS {
        match format.read(input)? {
            Some(Reading::Sure(document)) => {
                found = Some(document);
                break;
            }
            Some(Reading::Fallback(document)) => found = Some(document),
            None => {}
        }
    }
    if let Some(document) = &mut found {
        FORMATS.iter().for_each(|format| format.annotate(input, document));
    }
    Ok(found)
}

fn markdown(source: &Arc<Source>, claim: Claim) -> Result<Option<Document>, Unreadable> {
    let text = &source.text;
    let markdown = Markdown::parse(text)?;
    let is_placed = claim.kind.ids == Ids::StableInFolder;
    if !is_placed && markdown.title().is_some_and(|title| is_template(title)) {
        return Ok(None);
    }
    let Some(mut document) = offer(&Input { source, claim, markdown: Some(&markdown) })? else {
        return Ok(None);
    };
    document.conflicts = conflict::conflicts(text, Some(&markdown));
    let is_id = |word: &str| document.kind.scheme.starts_with_id(word.trim_start_matches('*'));
    let hides_ids = |code: &&str| !document.is_reference && code.split_whitespace().any(is_id);
    let open_fence = markdown.unclosed_code(text).filter(hides_ids).map(|code| Unread {
        span: source.line_at(Span::of(code, text).start),
        subject: "fence",
        message: "this code block is never closed, so the IDs below it were not read".into(),
        help: "close the fence".into(),
    });
    document.unread.extend(open_fence);
    Ok(Some(document))
}

fn unparsed(source: &Arc<Source>, claim: Claim, error: Unreadable) -> Document {
    if error.kind == UnreadableKind::Conflict {
        let conflicts = conflict::conflicts(&source.text, None);
        return Document { conflicts, ..Document::new(source, claim.kind) };
    }
    // Data is parsed only once its text has shown that it may be ours.
    let is_doubtful = error.kind == UnreadableKind::MaybeForeign
        || claim.reason == Reason::Possible && path::is_markdown(&source.path);
    let Unreadable { span, cause, .. } = error;
    Document::damaged(
        claim.kind,
        Damage { at: source.at(span), cause, is_surely_ours: !is_doubtful },
    )
}

fn undecoded(path: &RepoPath, claim: Claim, line: usize, cause: String) -> Document {
    let (at, is_surely_ours) = (Location::line_of(path, line), claim.reason != Reason::Possible);
    Document::damaged(claim.kind, Damage { at, cause, is_surely_ours })
}

fn refuse_wide_ranges(document: &Document) -> Result<(), Unreadable> {
    let mut total = 0;
    for citation in document.citations.iter().filter(|citation| citation.last.is_some()) {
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

/// A title that still says `[Feature Name]` or `{{title}}`. `[DRAFT]` is no such thing.
fn is_template(title: &str) -> bool {
    let slots =
        title.split(['[', '{', '<']).skip(1).filter_map(|rest| rest.split_once([']', '}', '>']));
    slots.map(|(slot, _)| fold(slot)).any(|slot| {
        matches!(slot.rsplit(' ').next(), Some("name" | "title" | "機能名" | "タイトル"))
    })
}
