//! `nothing-parsed`: the IDs that begin lines, and that nothing in their scope defines.

use std::cell::LazyCell;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::files::NOTHING_PARSED;
use crate::index::Index;
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::model::id::{Families, IdKind};
use crate::model::kind::Ids;
use crate::model::reference::{Author, Reference, Role};
use crate::syntax::key::Key;
use crate::syntax::line_scan::{Cover, LineStart, line_starts};
use crate::text::path;
use crate::text::phrases::says_withdrawn;
use crate::text::prose::{count, list};
use crate::text::source::{Location, Span};

/// Families that name requirements in any project.
const USUAL: [&str; 9] = ["REQ", "AC", "FR", "NFR", "UC", "US", "RF", "RNF", "SC"];

pub fn is_usual(id: &str) -> bool {
    USUAL.contains(&family(id))
}

/// Why a line that begins with an ID does not define it.
pub enum WhyUndefined {
    /// For a reason that is plain to see.
    Explained(String),
    /// It may be a definition that went unread.
    Unread,
}

/// The documents of each folder.
type DocumentsByFolder<'a> = FxHashMap<&'a str, Vec<&'a Document>>;

fn documents_by_folder(index: &Index) -> DocumentsByFolder<'_> {
    let mut folders = DocumentsByFolder::default();
    for document in index.documents().filter(|document| !document.ids.is_empty()) {
        folders.entry(folder_of(document)).or_default().push(document);
    }
    folders
}

fn folder_of(document: &Document) -> &str {
    document.folder().unwrap_or(path::parent(document.path()))
}

pub fn check(index: &Index, out: &mut Vec<Finding>) {
    let neighbours = documents_by_folder(index);
    let documents: Vec<_> =
        index.documents().filter(|d| d.kind.ids != Ids::None && !d.are_lines_explained).collect();
    let found = documents.par_iter().filter_map(|document| unread(index, &neighbours, document));
    out.par_extend(found);
    for file in index.skipped.iter().filter(|file| file.is_included) {
        let message =
            format!("`include` names this file, but nothing in it was read: {}", file.reason);
        let help = "start each requirement with its ID, as in `- REQ-001: text`, or take the file out of `include`";
        let finding = NOTHING_PARSED.at(Location::line_of(&file.path, 1), message);
        out.push(finding.subject("include").help(help));
    }
}

/// Each line of a document that begins with an ID and does not define it.
pub fn lookalikes<'a>(index: &Index, document: &'a Document) -> Vec<(LineStart<'a>, WhyUndefined)> {
    judge(document, index.families.at(document.path()), |own| {
        in_scope(index, &documents_by_folder(index), document, own)
    })
}

/// Whether no such line needs another document to explain it.
pub fn are_lines_explained(document: &Document, families: &Families) -> bool {
    let verdicts = || judge(document, families, |_| FxHashMap::default());
    document.kind.ids == Ids::None
        || verdicts().iter().all(|(_, verdict)| matches!(verdict, WhyUndefined::Explained(_)))
}

fn unread(index: &Index, neighbours: &DocumentsByFolder, document: &Document) -> Option<Finding> {
    // Where the format's reader has reported what it missed, that message is the more exact.
    let is_said = document.unread.iter().any(|part| matches!(&*part.subject, "" | "fence"));
    if is_said || document.is_reference || !document.is_readable() {
        return None;
    }
    let mut seen = FxHashSet::default();
    let families = index.families.at(document.path());
    let mut lines = Vec::new();
    for (line, why) in judge(document, families, |own| in_scope(index, neighbours, document, own)) {
        if matches!(why, WhyUndefined::Unread) && seen.insert(line.word) {
            lines.push(line);
        }
    }
    let (source, words) = (&document.source, || lines.iter().map(|line| line.word));
    let covered = lines.iter().find_map(|line| match line.cover? {
        Cover::OpenCode(at) => Some((at, "this code block is never closed", "close the fence")),
        Cover::OpenComment(at) => Some((at, "this comment is never closed", "close it with `-->`")),
        Cover::WholeFile(at) => {
            Some((at, "the whole file is inside this code block", "remove the fence"))
        }
        _ => None,
    });
    let finding = match (covered, lines.first()?) {
        (Some((at, cause, help)), _) => {
            let how_many = count(lines.len(), "ID");
            let message = format!("{cause}, so {how_many} went unread: {}", list(words(), 4));
            NOTHING_PARSED.at(source.at(source.line_at(at)), message).help(help)
        }
        (None, first) => {
            let verb =
                if lines.len() == 1 { "begins a line, but is" } else { "begin lines, but are" };
            let why = reason(document, first).map(|why| format!(": {why}")).unwrap_or_default();
            let message =
                format!("{} {verb} not read as defined, and so not guarded{why}", list(words(), 4));
            NOTHING_PARSED.at(source.at(first.span), message).help(format!(
                "to define one, write `- {}: text` among the requirements; to cite one, say where it is defined",
                first.word
            ))
        }
    };
    Some(finding.ids(words()).subject("lines"))
}

/// Why the reader did not take this line for a definition.
pub fn reason<'a>(document: &'a Document, line: &LineStart) -> Option<&'a str> {
    let own = document.source.line_at(line.span.start);
    let found = document.lookalikes.iter().find(|found| own.contains(found.mention.span.start));
    found.map(|found| found.reason.as_str())
}

fn family(word: &str) -> &str {
    word.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(word)
}

/// Its IDs by their keys, both as they are named and as they are written.
fn defined(document: &Document) -> impl Iterator<Item = (String, Span)> {
    let spellings = document.ids.iter().flat_map(|own| {
        let written = Some(document.source.slice(own.span)).filter(|text| *text != own.id.as_str());
        written.into_iter().chain([own.id.as_str()]).map(|text| (text, own.span))
    });
    spellings.map(|(text, span)| (Key::plain(text), span))
}

/// `in_scope` gives the IDs that the other documents define, given this one's.
fn judge<'a, 'other>(
    document: &'a Document,
    families: &Families,
    in_scope: impl Fn(&FxHashMap<String, Span>) -> FxHashMap<String, &'other Document>,
) -> Vec<(LineStart<'a>, WhyUndefined)> {
    let source = &document.source;
    let line_of = |span: Span| source.line_at(span.start).start;
    let defining: FxHashSet<_> = document.ids.iter().map(|own| line_of(own.span)).collect();
    let mut lines = line_starts(&source.text);
    lines.retain(|line| !defining.contains(&line_of(line.span)));
    if lines.is_empty() {
        return Vec::new();
    }
    let own: FxHashMap<_, _> = defined(document).collect();
    let own_families: FxHashSet<_> =
        document.ids.iter().map(|own| family(own.id.as_str())).collect();
    let is_plain_text = |own: &Reference| own.role == Role::Text && matches!(own.by, Author::File);
    let cited = document.references.iter().filter(|own| !is_plain_text(own));
    let cited = cited.map(|own| own.citation.first.span);
    let judged_elsewhere: FxHashSet<_> =
        cited.chain(document.unread.iter().map(|part| part.span)).map(line_of).collect();
    let near = LazyCell::new(|| in_scope(&own));
    let is_ours = |word: &str| match document.kind.ids {
        _ if families.ignores(word) => false,
        Ids::Unique => {
            let kind = (document.kind.scheme.kind_of)(word);
            matches!(kind, Some(IdKind::Task | IdKind::PlanTask))
        }
        // A letter alone is a risk, a phase or a quarter as often as not.
        _ => {
            families.requires(word)
                || is_usual(word)
                || family(word).len() > 1 && own_families.contains(family(word))
        }
    };
    let explain = |line: &LineStart| -> Option<String> {
        let text = line.rest.trim_start_matches(['*', '_', '`', '~', ']']);
        Some(match line.cover {
            Some(Cover::Code) => "it is in a code block".into(),
            Some(Cover::Comment) => "it is in a comment".into(),
            Some(Cover::FrontMatter) => "it is in the front matter".into(),
            _ if let Some(span) = own.get(&Key::plain(line.word)) => {
                format!("line {} defines it", source.at(*span).line())
            }
            _ if !is_ours(line.word) => {
                "it is of no family that this kind of document defines".into()
            }
            _ if is_sentence(line.is_marked, text) => {
                "it opens a sentence, a list or a range".into()
            }
            _ if says_withdrawn(text)
                || !line.heading.contains(|c: char| c.is_ascii_digit())
                    && line.heading.split(' ').any(says_withdrawn) =>
            {
                "it says that the ID is not in use".into()
            }
            _ if document.kind.ids == Ids::Unique
                && is_nested_quotation(source.line_text(line.span.start)) =>
            {
                "another task quotes it".into()
            }
            _ if judged_elsewhere.contains(&line_of(line.span)) => "it is a citation".into(),
            _ => format!("{} defines it", near.get(&Key::plain(line.word))?.path()),
        })
    };
    let verdict = |line| explain(line).map_or(WhyUndefined::Unread, WhyUndefined::Explained);
    let verdicts: Vec<_> = lines.iter().map(verdict).collect();
    lines.into_iter().zip(verdicts).collect()
}

/// A workstream's task quotes the task that it was made from.
fn is_nested_quotation(line: &str) -> bool {
    line.starts_with([' ', '\t']) && line.trim_start().starts_with('>')
}

/// Whether what follows an ID makes it a mention.
fn is_sentence(is_marked: bool, rest: &str) -> bool {
    let spaced = rest.trim_start();
    let after_dash = rest.strip_prefix(['–', '~', '-']).unwrap_or_default();
    spaced.starts_with([',', '/', '\'', '’', ')', '…', '→', '&', '+'])
        || spaced.starts_with("..")
        || after_dash.starts_with(|c: char| c.is_alphanumeric() || c == '*')
        || spaced.starts_with(char::is_lowercase)
        || !is_marked && !spaced.starts_with([':', '：', '—', '–', '-'])
}

/// What the other documents of its scope define: those that it names, those of its feature, and the
/// neighbours that keep their numbers apart from its own.
fn in_scope<'a>(
    index: &'a Index,
    neighbours: &DocumentsByFolder<'a>,
    document: &Document,
    own: &FxHashMap<String, Span>,
) -> FxHashMap<String, &'a Document> {
    let linked = document.links.iter().flat_map(|link| path::readings(document.path(), &link.path));
    let source = index.links.sources.get(document.path()).map(|source| source.to_string());
    let named = linked.chain(source).filter_map(|path| index.get(&path));
    let is_same_set = |other: &&Document| {
        document.part.is_some()
            || !own.is_empty() && !defined(other).any(|(key, _)| own.contains_key(&key))
    };
    let beside =
        neighbours.get(folder_of(document)).into_iter().flatten().copied().filter(is_same_set);
    named.chain(beside).flat_map(|other| defined(other).map(move |(key, _)| (key, other))).collect()
}
