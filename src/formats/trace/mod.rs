//! PRDs, the TRDs that implement them, and the beads that record the proof.

pub mod beads;
mod citations;
mod evidence;
mod exports;
mod format;
pub mod link;
pub mod prd;
pub mod read;
mod row;
pub mod rules;
pub mod status;
pub mod trd;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use format::{BEADS, PRD, TRD, Trace};

use crate::model::document::Document;
use crate::model::project::Project;
use crate::text::path::RepoPath;
use crate::text::source::Source;

/// The name under which a TRD's beads are filed: `TRD-2026-014-Foo_bar.md` gives
/// `trd-2026-014-foo-bar`.
pub fn slug(path: &str) -> String {
    let lower = crate::text::path::stem(path).to_ascii_lowercase();
    let words = lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    crate::text::prose::join(words, "-")
}

/// A TRD, with its PRD and its beads.
pub struct Traced<'a> {
    pub document: &'a Document,
    pub trd: &'a trd::Trd,
    pub slug: String,
    pub link: &'a link::Link,
    pub prd_document: Option<&'a Document>,
    pub export: Option<(&'a Document, &'a beads::Export)>,
}

/// Where each TRD's link leads.
struct Links(BTreeMap<RepoPath, link::Link>);

pub fn traced(project: &Project) -> impl Iterator<Item = Traced<'_>> {
    let links = project.models.get::<Links>().into_iter().flat_map(|links| &links.0);
    links.filter_map(|(path, link)| {
        let document = project.get(path)?;
        Some(Traced {
            document,
            trd: document.model()?,
            slug: slug(path),
            link,
            prd_document: link.prd().and_then(|prd| project.get(prd)),
            export: project.serving(path).and_then(|export| Some((export, export.model()?))),
        })
    })
}

impl<'a> Traced<'a> {
    pub fn source(&self) -> &'a Arc<Source> {
        &self.document.source
    }

    /// `None` also when the PRD is there but cannot be read.
    pub fn prd(&self) -> Option<&'a prd::Prd> {
        self.prd_document?.model()
    }

    /// Its beads, when the export has any.
    pub fn group(&self) -> Option<(&'a Document, &'a beads::Group)> {
        let (document, export) = self.export?;
        Some((document, export.groups.get(&self.slug)?))
    }
}
