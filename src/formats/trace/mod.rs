//! PRDs, the TRDs that implement them, and the beads that record the proof.

pub mod beads;
mod evidence;
pub mod link;
pub mod prd;
mod row;
pub mod rules;
pub mod status;
pub mod trd;

use std::sync::Arc;

use crate::model::document::{Body, Document};
use crate::model::project::Project;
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

pub fn traced(project: &Project) -> impl Iterator<Item = Traced<'_>> {
    project.links.iter().filter_map(|(path, link)| {
        let document = project.get(path)?;
        let Body::Trd(trd) = &document.body else { return None };
        let prd_document = link.prd().and_then(|prd| project.get(prd));
        Some(Traced {
            document,
            trd,
            slug: slug(path),
            link,
            prd_document,
            export: project.export_for(path),
        })
    })
}

impl<'a> Traced<'a> {
    pub fn source(&self) -> &'a Arc<Source> {
        &self.document.source
    }

    /// `None` also when the PRD is there but cannot be read.
    pub fn prd(&self) -> Option<&'a prd::Prd> {
        match &self.prd_document?.body {
            Body::Prd(prd) => Some(prd),
            _ => None,
        }
    }

    /// Its beads, when the export has any.
    pub fn group(&self) -> Option<(&'a Document, &'a beads::Group)> {
        let (document, export) = self.export?;
        Some((document, export.groups.get(&self.slug)?))
    }
}
