//! From what a TRD's header says to the PRD that it means.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::prd::Prd;
use super::trd::Trd;
use crate::model::claim::{Ids, Reason};
use crate::model::project::Project;
use crate::text::markdown::{Labelled, Mark, Text, fold, is_placeholder};
use crate::text::path::{self, RepoPath};
use crate::text::source::Span;

/// One labelled mention of the PRD.
#[derive(Debug, Clone)]
pub struct Reference {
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

impl Reference {
    pub fn read(source: &str, text: &Text, field: &Labelled) -> Option<Self> {
        let value = field.value.trim_matches(['"', '\'']);
        let folded = fold(value) + " ";
        let absent = ["n a ", "none ", "null ", "na "].iter().any(|word| folded.starts_with(word));
        if !LABELS.contains(&field.label.as_str()) || absent {
            return None;
        }
        let path = written_path(source, text, value);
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
    let first_folder = enclosed.find('/').unwrap_or(enclosed.len());
    let written = &enclosed[enclosed[..first_folder].rfind(' ').map_or(0, |space| space + 1)..];
    Some((file(written)?, text.span_of(written)))
}

#[derive(Debug, Clone)]
pub enum Link {
    /// The TRD names no PRD.
    Absent,
    Found(RepoPath),
    /// The path is gone, and one PRD has that file name.
    Moved {
        prd: RepoPath,
        reference: Reference,
    },
    Ambiguous {
        prd: RepoPath,
        others: Vec<RepoPath>,
        reference: Reference,
    },
    Broken(Reference),
}

impl Link {
    pub fn prd(&self) -> Option<&RepoPath> {
        match self {
            Self::Found(prd) | Self::Moved { prd, .. } | Self::Ambiguous { prd, .. } => Some(prd),
            Self::Absent | Self::Broken(_) => None,
        }
    }
}

/// The PRDs of a project, by each name that a TRD may call them.
#[derive(Default)]
pub struct Catalogue<'a> {
    titles: FxHashMap<&'a RepoPath, &'a str>,
    by_file_name: FxHashMap<String, Vec<&'a RepoPath>>,
    by_document_id: FxHashMap<String, Vec<&'a RepoPath>>,
    by_name_prefix: FxHashMap<String, Vec<&'a RepoPath>>,
}

impl<'a> Catalogue<'a> {
    /// `prd` is `None` for a PRD that could not be read: a link to it is still a link.
    pub fn add(&mut self, path: &'a RepoPath, prd: Option<&'a Prd>) {
        self.titles.insert(path, prd.map_or("", |prd| &prd.title));
        self.by_file_name.entry(path::file_name(path).to_lowercase()).or_default().push(path);
        let in_title =
            prd.and_then(|prd| prd.title.split([' ', ':']).find(|word| word.starts_with("PRD-")));
        if let Some(id) = prd.and_then(|prd| prd.document_id.as_deref()).or(in_title) {
            self.by_document_id.entry(id.to_lowercase()).or_default().push(path);
        }
        let stem = path::stem(path).to_lowercase();
        let ends = stem.match_indices(['-', '_', ' ', '.']).map(|(at, _)| at).chain([stem.len()]);
        for end in ends {
            self.by_name_prefix.entry(stem[..end].to_owned()).or_default().push(path);
        }
    }

    pub fn resolve(&self, from: &str, trd: &Trd) -> Link {
        let with_path =
            || trd.references.iter().filter_map(|r| Some((r, r.path.as_ref()?.0.as_str())));
        for (_, written) in with_path() {
            let readings = path::readings(from, written).into_iter().map(RepoPath::from);
            if let Some(found) = readings.into_iter().find(|path| self.titles.contains_key(path)) {
                return Link::Found(found);
            }
        }
        for (reference, written) in with_path() {
            let name = path::readings("", path::file_name(written)).concat().to_lowercase();
            match self.nearest(from, trd, reference, self.by_file_name.get(&name)) {
                Some(Link::Found(prd)) if written.contains('/') => {
                    return Link::Moved { prd, reference: reference.clone() };
                }
                Some(link) => return link,
                None => {}
            }
        }
        let by_id = trd.references.iter().find_map(|reference| {
            let id = reference.document_id.as_ref()?.to_lowercase();
            let claimants = self.by_document_id.get(&id).or_else(|| self.by_name_prefix.get(&id));
            self.nearest(from, trd, reference, claimants)
        });
        by_id.or_else(|| trd.references.first().cloned().map(Link::Broken)).unwrap_or(Link::Absent)
    }

    /// Of several PRDs, those of the TRD's own subproject win; then the likest name and title.
    fn nearest(
        &self,
        from: &str,
        trd: &Trd,
        reference: &Reference,
        among: Option<&Vec<&RepoPath>>,
    ) -> Option<Link> {
        let depth = among?.iter().map(|path| path::shared_depth(from, path)).max()?;
        let mut near: Vec<RepoPath> = among?
            .iter()
            .filter(|p| path::shared_depth(from, p) == depth)
            .map(|&p| p.clone())
            .collect();
        let own = fold(&format!("{} {}", path::stem(from), trd.title));
        let likeness = |path: &RepoPath| {
            strsim::sorensen_dice(
                &own,
                &fold(&format!("{} {}", path::stem(path), self.titles[path])),
            )
        };
        near.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        let prd = near.remove(0);
        Some(match near.as_slice() {
            [] => Link::Found(prd),
            _ => Link::Ambiguous { prd, others: near, reference: reference.clone() },
        })
    }
}

/// Resolves the link of every TRD.
pub fn resolve_all(project: &mut Project) {
    // A TRD may name a design document as its source. The link holds, and leads to no requirement.
    let named = project.with::<Trd>().flat_map(|(trd, _)| {
        trd.links
            .iter()
            .filter(|link| link.claim.reason == Reason::Source)
            .flat_map(|link| path::readings(trd.path(), &link.path))
    });
    let named: BTreeSet<_> = named.collect();
    let mut catalogue = Catalogue::default();
    for document in project.documents() {
        let is_named = || document.kind.ids == Ids::Stable && named.contains(&**document.path());
        if *document.kind == super::PRD || is_named() {
            catalogue.add(document.path(), document.model());
        }
    }
    let links = project
        .with::<Trd>()
        .map(|(document, trd)| (document.path().clone(), catalogue.resolve(document.path(), trd)));
    let links: BTreeMap<_, _> = links.collect();
    let found = links.iter().filter_map(|(trd, link)| Some((trd.clone(), link.prd()?.clone())));
    project.sources.extend(found);
    project.models.add(super::Links(links));
}
