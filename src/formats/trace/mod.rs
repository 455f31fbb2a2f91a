//! PRDs, the TRDs that implement them, and the beads that record the proof.

pub mod beads;
mod catalogue;
mod citations;
mod done;
mod evidence;
pub mod exports;
mod format;
pub mod link;
pub mod prd;
pub mod read;
mod row;
pub mod rules;
pub mod status;
mod tables;
pub mod trd;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

pub use format::{BEADS, FORMAT, TRD, unlisted_status};

use self::beads::Recorded;
use crate::formats::Project;
use crate::formats::numbered::PRD;
use crate::model::document::Document;
use crate::model::id::{Id, IdKind};
use crate::text::path::RepoPath;
use crate::text::source::Source;

/// The name under which a TRD's beads are filed: `TRD-2026-014-Foo_bar.md` gives
/// `trd-2026-014-foo-bar`.
pub fn slug(path: &str) -> String {
    let lower = crate::text::path::stem(path).to_ascii_lowercase();
    lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).join("-")
}

/// A TRD with its beads, and one of its PRDs with the tasks that come from it.
pub struct Traced<'a> {
    pub document: &'a Document,
    pub trd: &'a trd::Trd,
    pub slug: String,
    pub link: &'a link::PrdLink,
    pub tasks: Vec<&'a trd::Task>,
    /// The TRD's first part, which stands for it where the PRD makes no difference.
    pub is_first: bool,
    /// The TRD has no other part.
    pub is_whole: bool,
    pub prd_document: Option<&'a Document>,
    /// `None` also when the PRD is there but cannot be read.
    pub prd: Option<&'a prd::Prd>,
    pub export: Option<(&'a Document, &'a beads::Export)>,
}

/// Where each TRD's links lead.
#[derive(Default)]
pub struct Traces {
    parts: BTreeMap<RepoPath, Vec<link::TrdPart>>,
    /// Those that could be read.
    prds: BTreeMap<RepoPath, prd::Prd>,
}

/// Each TRD once, with the first of its PRDs.
pub fn traced(project: &Project) -> impl Iterator<Item = Traced<'_>> {
    parts(project).filter(|traced| traced.is_first)
}

/// Each TRD once for each of its PRDs.
pub fn parts(project: &Project) -> impl Iterator<Item = Traced<'_>> {
    let all = project.traces.parts.iter();
    let all = all.flat_map(|(path, parts)| (0..parts.len()).map(move |place| (path, parts, place)));
    all.filter_map(move |(path, parts, place)| {
        let link::TrdPart { link, tasks } = &parts[place];
        let document = project.file(path)?;
        let trd: &trd::Trd = document.detail()?;
        Some(Traced {
            document,
            trd,
            slug: slug(path),
            link,
            tasks: tasks.iter().map(|&place| &trd.tasks[place]).collect(),
            is_first: place == 0,
            is_whole: parts.len() == 1,
            prd_document: link.prd().and_then(|prd| project.get(prd)),
            prd: link.prd().and_then(|prd| project.traces.prds.get(prd)),
            export: project.serving(path).and_then(|export| Some((&**export, export.detail()?))),
        })
    })
}

/// Where a TRD's tasks name different PRDs, an ID in its prose may mean any of them.
pub fn shares(project: &Project, document: &Document, id: &Id) -> bool {
    let trd = project.file(document.path()).and_then(|file| file.detail::<trd::Trd>());
    let Some(trd) = trd.filter(|trd| !trd.sources.is_empty()) else { return true };
    let mut written = trd.references.iter().filter_map(|own| Some(&own.path.as_ref()?.0));
    id.kind() == IdKind::Task || written.all_equal()
}

impl<'a> Traced<'a> {
    pub fn source(&self) -> &'a Arc<Source> {
        &self.document.source
    }

    /// The PRD, unless it is damaged: an ID that seems to be missing from a damaged one may be there.
    pub fn whole_prd(&self) -> Option<(&'a Document, &'a prd::Prd)> {
        self.prd_document.filter(|prd| prd.is_readable()).zip(self.prd)
    }

    /// Its beads, when the export has any.
    pub fn group(&self) -> Option<(&'a Document, &'a beads::BeadGroup)> {
        let (document, export) = self.export?;
        Some((document, export.groups.get(&self.slug)?))
    }

    /// Tells whether a token for this task, or for none, is about this part's PRD.
    pub fn owns(&self) -> impl Fn(Option<&Id>) -> bool {
        let own: BTreeSet<_> =
            self.tasks.iter().filter(|_| !self.is_whole).map(|task| &task.id).collect();
        move |task| self.is_whole || task.is_some_and(|task| own.contains(task))
    }

    /// Each proof in its beads that is about this part's PRD, standing or not.
    pub fn proofs(&self) -> Vec<Recorded<'a>> {
        let owns = self.owns();
        let recorded = self.group().into_iter().flat_map(|(_, group)| group.proofs());
        recorded.filter(|recorded| owns(recorded.task)).collect()
    }
}
