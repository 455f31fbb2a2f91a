//! From a file and its classification to its facts.

use std::cell::{OnceCell, RefCell};
use std::io::{BufRead, Cursor, Read};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::discovery::is_candidate;
use super::log;
use crate::code::paths::language;
use crate::error::Result;
use crate::formats::format::{Input, Reading};
use crate::formats::{self, File};
use crate::git::{self, Cache, ContentKey, Git, ReadError};
use crate::model::document::{Damage, Document};
use crate::model::facts::{Facts, Unread};
use crate::model::id::Families;
use crate::model::kind::{Classification, Reason};
use crate::model::reference::Role;
use crate::rules::safety_net;
use crate::syntax::requirements::prefilter;
use crate::syntax::{features, mappings, paths, sections};
use crate::text::limits;
use crate::text::markdown::{BlockKind, Mark, Markdown, Text, conflict, fold};
use crate::text::path::{self, RepoPath};
use crate::text::phrases::is_among;
use crate::text::source::{self, Location, Source, Span, Unreadable, UnreadableKind};

/// What a file turns out to be.
#[derive(Clone, Serialize, Deserialize)]
pub enum Parsed {
    File(Arc<File>),
    /// Something else, and how that shows.
    Skipped(String),
    /// It was only looked into, and nothing ever spoke for it.
    Nothing,
}

/// A file's content. It is decoded and parsed once, however many kinds it is tried as.
pub enum Opened {
    Text(Arc<Source>, OnceCell<Result<Markdown, Unreadable>>),
    Streamed(RefCell<Box<dyn BufRead>>),
    /// With the line at fault, and the cause.
    Undecoded(usize, String),
    /// A filter of git's keeps it, for this reason.
    Withheld(&'static str),
}

impl Opened {
    /// Also gives the digest under which its readings are cached, unless they are not.
    pub fn read(
        (git, cache): (Option<&Git>, &Cache),
        path: &RepoPath,
        class: Classification,
        file: &git::File,
    ) -> Result<(Self, Option<ContentKey>)> {
        let read = || -> Result<_, ReadError> {
            if !class.kind.is_streamed {
                let bytes = file.content(git, path, limits::DOCUMENT_BYTES)?;
                let digest = cache.digest(git, &bytes);
                return Ok((Self::decode(path, bytes), digest));
            }
            let mut input = file.streamed_content(git, path, limits::EXPORT_BYTES)?;
            // One that is too large to hold is not cached.
            let mut start = Vec::new();
            input.by_ref().take(limits::DOCUMENT_BYTES).read_to_end(&mut start)?;
            let digest = input.fill_buf()?.is_empty().then(|| cache.digest(git, &start)).flatten();
            Ok((Self::Streamed(RefCell::new(Box::new(Cursor::new(start).chain(input)))), digest))
        };
        read().or_else(|error| match error {
            ReadError::Withheld(cause) => Ok((Self::Withheld(cause), None)),
            error => Ok((Self::Undecoded(1, error.cause()?), None)),
        })
    }

    pub fn decode(path: &RepoPath, bytes: Vec<u8>) -> Self {
        if bytes.len() as u64 > limits::DOCUMENT_BYTES {
            return Self::Undecoded(1, limits::too_large(limits::DOCUMENT_BYTES));
        }
        let decode = if path::is_markdown(path) { source::decode_prose } else { source::decode };
        match decode(bytes) {
            Ok((text, encoding)) => {
                Self::Text(Source::new(path.clone(), text, encoding), OnceCell::new())
            }
            Err(error) => Self::Undecoded(error.line, error.cause.into()),
        }
    }

    pub fn parse(&self, path: &RepoPath, class: Classification, families: &Families) -> Parsed {
        let unread = |line, cause: &str, is_surely_ours| {
            let damage =
                Damage { at: Location::line_of(path, line), cause: cause.into(), is_surely_ours };
            File::from(Document::damaged(class.kind, damage))
        };
        let file = match self {
            Self::Streamed(input) => {
                log::parsing(path);
                formats::stream(class.kind, path, &mut *input.borrow_mut())
            }
            Self::Undecoded(line, cause) => unread(*line, cause, class.reason != Reason::Possible),
            Self::Withheld(cause) => unread(1, cause, false),
            Self::Text(source, markdown) => {
                match read(Input { source, class, families, markdown: None }, markdown) {
                    Ok(Some(Reading::Sure(file) | Reading::Fallback(file))) => file,
                    Ok(Some(Reading::Skipped(reason))) => return Parsed::Skipped(reason),
                    Ok(None) => return Parsed::Nothing,
                    Err(error) => unparsed(source, class, error).into(),
                }
            }
        };

        // A file that is only looked into is not ours to fault.
        match (class.reason, &file.damage) {
            (Reason::Mentioned | Reason::Unnamed, Some(damage)) => {
                Parsed::Skipped(damage.cause.clone())
            }
            (Reason::Mentioned, None) if !file.is_readable() => {
                Parsed::Skipped("it holds a merge conflict".into())
            }
            _ => Parsed::File(file.into()),
        }
    }
}

impl Parsed {
    pub fn file(self) -> Option<Arc<File>> {
        if let Self::File(file) = self { Some(file) } else { None }
    }
}

fn read(
    input: Input,
    parsed: &OnceCell<Result<Markdown, Unreadable>>,
) -> Result<Option<Reading>, Unreadable> {
    let Input { source, class, families, .. } = input;
    let is_worth_parsing = match class.reason {
        Reason::Unnamed => prefilter::may_define(source, families),
        Reason::Mentioned => {
            let (scheme, mut anchors) = (class.kind.scheme, source.text.split(".md#").skip(1));
            scheme.occurs_in(&source.text)
                || anchors.any(|own| scheme.starts_with_id(&paths::id_in(own)))
        }
        _ => true,
    };
    if !is_worth_parsing {
        return Ok(None);
    }
    let is_markdown = path::is_markdown(&source.path);
    if !is_markdown || parsed.get().is_none() {
        log::parsing(&source.path);
    }
    let markdown = is_markdown.then(|| parsed.get_or_init(|| Markdown::parse(&source.text)));
    let markdown = markdown.map(|parsed| parsed.as_ref().map_err(Unreadable::clone)).transpose()?;
    let title = markdown.and_then(Markdown::title).map_or("", |title| title);
    if is_template(title) && (class.kind.part)(&source.path).is_none() {
        return Ok(Some(Reading::Skipped("its title is a template's".into())));
    }
    let mut file = match formats::read(&Input { markdown, ..input })? {
        Some(Reading::Sure(file)) => file,
        None if is_candidate(&class) => {
            return Ok(Some(Reading::Skipped("it has none of the forms that are read".into())));
        }
        other => return Ok(other),
    };
    refuse_wide_ranges(&file)?;
    if let Some(markdown) = markdown {
        features::attach(&mut file.references, source);
        file.title = title.into();
        file.document_id = sections::document_id(&source.text, markdown);
        file.paths = paths::distinct_files(&source.text, |word| {
            path::is_markdown(word) || language(word).is_some()
        });
        file.mappings = mappings::read(markdown, |word| language(word).is_some());
        file.other_checks = mappings::other_checks(markdown);
        file.conflicts = conflict::conflicts(&source.text, Some(markdown));
        file.unread.extend(garbled(source));
        protect_link_labels(&mut file, source, markdown);
        tick_definitions(&mut file, markdown);
        file.are_lines_explained = safety_net::are_lines_explained(&file, families);
    }
    Ok(Some(Reading::Sure(file)))
}

fn tick_definitions(facts: &mut Facts, markdown: &Markdown) {
    let blocks = markdown.blocks.iter();
    let ticked = blocks.filter(|own| matches!(own.kind, BlockKind::Item { checked: Some(true) }));
    let starts: Vec<_> = ticked.map(|own| own.text.span().start).collect();
    for definition in &mut facts.definitions {
        definition.is_ticked = starts.binary_search(&definition.span.start).is_ok();
    }
}

/// In `[1.1][label]` or `[1.1]`, the anchor stands on another line, which a fix would leave as it is.
fn protect_link_labels(facts: &mut Facts, source: &Source, markdown: &Markdown) {
    if !source.text.contains("]: ") {
        return;
    }
    let marks = markdown.texts().flat_map(Text::marked);
    let links = marks.filter_map(|(_, mark)| match mark {
        Mark::Link(_, span) if source.slice(*span).ends_with(']') => Some(*span),
        _ => None,
    });
    let links: Vec<_> = links.collect();
    for reference in &mut facts.references {
        let at = reference.citation.first.span.start;
        let link = links.get(links.partition_point(|link| link.end <= at));
        reference.is_editable &= !link.is_some_and(|link| link.contains(at));
    }
}

/// One stray byte need not cost a whole document its check.
fn garbled(source: &Source) -> Option<Unread> {
    let at =
        source.text.find(char::REPLACEMENT_CHARACTER).filter(|_| source.encoding.is_damaged())?;
    Some(Unread::new(
        Span::new(at, at + char::REPLACEMENT_CHARACTER.len_utf8()),
        "bytes",
        "these bytes are not UTF-8, so they were not read, and this file cannot be fixed",
        "retype them, and save the file as UTF-8. The rest was checked",
    ))
}

fn unparsed(source: &Arc<Source>, class: Classification, error: Unreadable) -> Document {
    if error.kind == UnreadableKind::Conflict {
        let conflicts = conflict::conflicts(&source.text, None);
        return Document::new(source, class.kind, Facts { conflicts, ..Facts::default() });
    }
    // Data is parsed only once its text has shown that it may be ours.
    let is_doubtful = error.kind == UnreadableKind::MaybeForeign
        || class.reason == Reason::Possible && path::is_markdown(&source.path);
    let damage =
        Damage { at: source.at(error.span), cause: error.cause, is_surely_ours: !is_doubtful };
    Document::damaged(class.kind, damage)
}

fn refuse_wide_ranges(document: &Document) -> Result<(), Unreadable> {
    let mut total = 0;
    // Prose may hold anything, and a range in it is never spelled out.
    let cited =
        document.references.iter().filter(|own| own.role != Role::Text).map(|own| &own.citation);
    for citation in cited.filter(|citation| citation.last.is_some()) {
        total += citation.width();
        let cause = match citation.width() > limits::RANGE_IDS {
            true => format!("this range is past the limit of {} IDs", limits::RANGE_IDS),
            false if total > limits::ALL_RANGE_IDS => {
                format!("its ranges together are past the limit of {} IDs", limits::ALL_RANGE_IDS)
            }
            false => continue,
        };
        let span = citation.first.span;
        return Err(Unreadable { kind: UnreadableKind::PastLimit, span, cause });
    }
    Ok(())
}

/// A title whose subject still says `[Feature Name]` or `{{title}}`. `[DRAFT]` is no such thing, and
/// nor is a slot that a sentence speaks of, as in `Show {user name} in the header`.
fn is_template(title: &str) -> bool {
    const SLOTS: &str = "name title 機能名 タイトル";
    const KINDS: &str = "prd trd srs adr product technical software functional requirement requirements \
                         specification spec document doc design work plan implementation feature review \
                         report ui epic story for of";
    title.split([':', '—', '–', '|']).flat_map(|part| part.split(" - ")).any(|part| {
        let mut pieces = part.split(['[', '{', '<']);
        let before = pieces.next().unwrap_or_default();
        let (slots, after): (Vec<_>, Vec<_>) =
            pieces.filter_map(|rest| rest.split_once([']', '}', '>'])).unzip();
        let around = fold(&[before, &after.join(" ")].join(" "));
        let is_general =
            |word: &str| is_among(word, KINDS) || !word.contains(|c: char| c.is_ascii_alphabetic());
        let is_slot =
            |slot: &&str| fold(slot).rsplit(' ').next().is_some_and(|last| is_among(last, SLOTS));
        slots.iter().any(is_slot) && around.split_whitespace().all(is_general)
    })
}
