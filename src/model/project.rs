//! A snapshot, parsed: what the rules are given.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::engine::exports::Exports;
use crate::formats::trace::beads::Export;
use crate::formats::trace::link::Link;
use crate::model::document::{Body, Document};
use crate::text::path::{self, RepoPath};

#[derive(Debug, Default)]
pub struct Project {
    pub documents: BTreeMap<RepoPath, Arc<Document>>,
    pub exports: Exports,
    /// Where each TRD's link leads.
    pub links: BTreeMap<RepoPath, Link>,
}

impl Project {
    pub fn documents(&self) -> impl Iterator<Item = &Document> + Clone {
        self.documents.values().map(|document| &**document)
    }

    pub fn get(&self, path: &str) -> Option<&Document> {
        self.documents.get(path).map(|document| &**document)
    }

    /// The nearest export above `path`, if it can be read.
    pub fn export_for(&self, path: &str) -> Option<(&Document, &Export)> {
        let mut folders =
            std::iter::successors(Some(path), |p| (!p.is_empty()).then(|| path::parent(p)));
        let document = self.get(folders.find_map(|folder| self.exports.get(folder))?)?;
        match &document.body {
            Body::Beads(export) => Some((document, export)),
            _ => None,
        }
    }

    /// Whether both were made from the very same parsed files.
    pub fn is_same(&self, other: &Self) -> bool {
        self.documents.len() == other.documents.len()
            && self.documents.values().zip(other.documents.values()).all(|(a, b)| Arc::ptr_eq(a, b))
    }
}
