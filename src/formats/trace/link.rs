//! From what a TRD's header says to the PRD that it means.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::catalogue::PrdCatalogue;
use super::prd::Prd;
use super::trd::Trd;
use crate::formats::Project;
use crate::model::document::Document;
use crate::model::kind::{Ids, Reason};
use crate::text::markdown::{Labelled, Mark, Text, fold, is_placeholder};
use crate::text::path::{self, RepoPath};
use crate::text::source::Span;

/// One labelled mention of the PRD.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PrdMention {
    pub span: Span,
    pub written: String,
    pub path: Option<(String, Span)>,
    /// The path is a Markdown link's, and so starts from the TRD's folder.
    pub is_link: bool,
    pub document_id: Option<String>,
}

const LABELS: [&str; 14] = [
    "prd reference",
    "prd ref",
    "source prd",
    "prd",
    "based on prd",
    "prd path",
    "parent prd",
    "related prd",
    "prd link",
    "prd file",
    "prd source",
    "prd id",
    "prd document",
    "linked prd",
];

impl PrdMention {
    /// Whether the field says that there is no PRD: `PRD Reference: N/A`.
    pub fn is_denied(field: &Labelled) -> bool {
        let folded = || fold(field.value) + " ";
        LABELS.contains(&field.label.as_str())
            && ["n a ", "none ", "null ", "na "].iter().any(|word| folded().starts_with(word))
    }

    pub fn read(source: &str, text: &Text, field: &Labelled) -> Option<Self> {
        let value = field.value.trim_matches(['"', '\'']);
        if !LABELS.contains(&field.label.as_str()) || Self::is_denied(field) {
            return None;
        }
        let path = written_path(source, text, value).map(|found| with_slashes(source, found));
        let words = value.split(|c: char| c.is_whitespace() || "()[],;:`\"'".contains(c));
        let mut ids =
            words.map(|word| word.trim_end_matches('.')).filter(|word| !path::is_markdown(word));
        let document_id =
            ids.find(|word| word.get(..4).is_some_and(|p| p.eq_ignore_ascii_case("PRD-")));
        let usable = path.is_some() || (document_id.is_some() && !is_placeholder(value));
        usable.then(|| Self {
            span: text.span_of(value),
            written: value.to_owned(),
            path,
            is_link: text.marked_in(value).any(|(_, mark)| matches!(mark, Mark::Link(..))),
            document_id: document_id.map(str::to_owned),
        })
    }
}

/// A Windows path is taken from the source, since to Markdown the `\.` of `..\..\a.md` is an escape.
fn with_slashes(source: &str, (read, span): (String, Span)) -> (String, Span) {
    let raw = source.get(span.range()).filter(|raw| path::is_markdown(raw) && !raw.contains("]("));
    let path = raw.filter(|_| read.contains('\\')).unwrap_or(&read);
    (path.replace('\\', "/"), span)
}

fn written_path(source: &str, text: &Text, value: &str) -> Option<(String, Span)> {
    let file = |target: &str| -> Option<String> {
        let file = target.split(['#', '?']).next()?;
        (path::is_markdown(file) && !file.contains("://")).then(|| file.to_owned())
    };
    for (marked, mark) in text.marked_in(value) {
        if let Mark::Link(target, link) = mark {
            let file = file(target)?;
            let start = source.get(link.range())?.rfind(&file).map(|at| link.start + at);
            let span = start.map_or(*link, |start| Span::new(start, start + file.len()));
            return Some((file, span));
        }
        if let (Mark::Code, Some(file)) = (mark, file(marked)) {
            let span = text.span_of(&marked[..file.len()]);
            return Some((file, span));
        }
    }
    // Front matter is not Markdown, so a link there still has its brackets.
    let value = value.rsplit_once("](").map_or(value, |(_, target)| target);
    let end = value.to_ascii_lowercase().find(".md")? + ".md".len();
    let enclosed = value[..end].rsplit(['(', '[', '`', '<', '"']).next()?.trim_start();
    // A path may hold spaces, but only after its first folder.
    let first_folder = enclosed.find(['/', '\\']).unwrap_or(enclosed.len());
    let written = &enclosed[enclosed[..first_folder].rfind(' ').map_or(0, |space| space + 1)..];
    Some((file(written)?, text.span_of(written)))
}

#[derive(Debug, Clone)]
pub enum PrdLink {
    /// The TRD names no PRD.
    Absent,
    Found(RepoPath),
    /// The path is gone, and one PRD has that file name.
    Moved {
        prd: RepoPath,
        reference: PrdMention,
    },
    Ambiguous {
        prd: RepoPath,
        /// A few of the rest, and how many fit in all.
        others: Vec<RepoPath>,
        fitting: usize,
        reference: PrdMention,
    },
    Broken(PrdMention),
}

impl PrdLink {
    pub fn prd(&self) -> Option<&RepoPath> {
        match self {
            Self::Found(prd) | Self::Moved { prd, .. } | Self::Ambiguous { prd, .. } => Some(prd),
            Self::Absent | Self::Broken(_) => None,
        }
    }
}

/// Resolves the link of every TRD.
pub fn resolve_all(project: &mut Project) {
    // A TRD may name a design document as its source. The link holds, and leads to no requirement.
    let mut named = BTreeSet::new();
    for (trd, _) in project.with::<Trd>() {
        let sources = trd.links.iter().filter(|link| link.reason == Reason::Source);
        named.extend(sources.flat_map(|link| path::readings(trd.path(), &link.path)));
    }
    let mut catalogue = PrdCatalogue::default();
    for document in project.documents() {
        let is_named = || document.kind.ids == Ids::Stable && named.contains(&**document.path());
        if *document.kind == super::PRD || is_named() {
            catalogue.add(document);
        }
    }
    let trds = project.with::<Trd>();
    let links: BTreeMap<_, _> =
        trds.map(|(own, trd)| (own.path().clone(), parts(&catalogue, own, trd))).collect();
    let found =
        links.iter().filter_map(|(trd, parts)| Some((trd.clone(), parts[0].link.prd()?.clone())));
    project.index.links.sources.extend(found);
    let linked: BTreeSet<_> = links.values().flatten().filter_map(|part| part.link.prd()).collect();
    let read = linked.into_par_iter().filter_map(|path| project.get(path));
    let read = read.filter(|prd| prd.purpose.is_some());
    let prds = read.map(|prd| (prd.path().clone(), Prd::of(prd))).collect();
    project.traces = super::Traces { parts: links, prds };
    project.tie(super::citations::ties(project));
    project.index.links.tracked = super::citations::tokens(project);
}

/// The tasks of a TRD that have one PRD. Only a workstream has more than one part.
pub struct TrdPart {
    pub link: PrdLink,
    /// Their places among the TRD's tasks.
    pub tasks: Vec<usize>,
}

/// There is always a first: the header's, unless that names nothing and every task has its own.
fn parts(catalogue: &PrdCatalogue, document: &Document, trd: &Trd) -> Vec<TrdPart> {
    let resolve = |references| catalogue.resolve(document, references);
    let mut parts =
        vec![TrdPart { link: resolve(&trd.references[..trd.in_header]), tasks: Vec::new() }];
    let mut by_prd: BTreeMap<_, _> =
        parts[0].link.prd().map(|prd| (prd.clone(), 0)).into_iter().collect();
    let mut by_source = BTreeMap::new();
    for (place, task) in trd.tasks.iter().enumerate() {
        let part = trd.sources.get(&task.id).map_or(0, |&source| {
            *by_source.entry(source).or_insert_with(|| {
                let link = resolve(source.map_or(&[], |at| &trd.references[at..=at]));
                let next = parts.len();
                let part =
                    link.prd().map_or(next, |prd| *by_prd.entry(prd.clone()).or_insert(next));
                parts.extend((part == next).then_some(TrdPart { link, tasks: Vec::new() }));
                part
            })
        });
        parts[part].tasks.push(place);
    }
    if parts.len() > 1 && parts[0].tasks.is_empty() && matches!(parts[0].link, PrdLink::Absent) {
        parts.remove(0);
    }
    parts
}
