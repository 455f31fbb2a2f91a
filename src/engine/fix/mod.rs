//! Edits to the work tree: choosing those that go together, and writing them safely.

mod exchange;
mod lock;
pub mod rename;
mod replace;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

pub use lock::lock_project;

use self::replace::Replacement;
pub use self::replace::digest;
use crate::error::{Error, Result};
use crate::model::finding::{Edit, Finding};
use crate::text::path::RepoPath;
use crate::text::source::{Location, Source, Span};

#[derive(Default)]
pub struct Plan {
    files: BTreeMap<RepoPath, FileEdits>,
    /// How many findings it clears.
    pub mended: usize,
    /// The files that the findings rest on. If one changes, an edit that was cut short is not finished.
    premises: BTreeSet<RepoPath>,
}

pub struct FileEdits {
    pub source: Arc<Source>,
    /// In order, and apart from each other.
    edits: Vec<Edit>,
}

impl FileEdits {
    fn overlaps(&self, span: Span) -> bool {
        let next = self.edits.partition_point(|other| other.at.span.end <= span.start);
        self.edits.get(next).is_some_and(|other| other.at.span.start < span.end)
    }

    pub fn result(&self) -> String {
        applied(&self.source.text, &self.edits)
    }
}

/// `text` with these edits, which are in order.
pub fn applied<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for edit in edits {
        result.extend([text.get(copied..edit.at.span.start).unwrap_or_default(), &edit.text]);
        copied = edit.at.span.end;
    }
    result + &text[copied..]
}

impl Plan {
    pub fn for_findings<'a>(findings: impl Iterator<Item = &'a Finding>) -> Self {
        let mut plan = Self::default();
        for finding in findings.filter(|finding| !finding.fix.is_empty()) {
            plan.mended += usize::from(plan.add(&finding.fix));
            let places = finding.related.iter().map(|related| &related.at).chain([&finding.at]);
            plan.premises.extend(places.map(|at| at.path().clone()));
        }
        plan
    }

    /// Takes all of these edits, or none when one overlaps an edit already taken.
    pub fn add(&mut self, edits: &[Edit]) -> bool {
        let overlaps =
            |at: &Location| self.files.get(at.path()).is_some_and(|own| own.overlaps(at.span));
        if edits.iter().any(|edit| overlaps(&edit.at)) {
            return false;
        }
        for edit @ Edit { at, .. } in edits {
            let unedited = || FileEdits { source: at.source.clone(), edits: Vec::new() };
            let file = self.files.entry(at.path().clone()).or_insert_with(unedited);
            if !file.overlaps(at.span) {
                let place = file.edits.partition_point(|other| other.at.span <= at.span);
                file.edits.insert(place, edit.clone());
            }
        }
        true
    }

    pub fn paths(&self) -> impl Iterator<Item = &RepoPath> {
        self.files.keys()
    }

    pub fn files(&self) -> impl Iterator<Item = &FileEdits> {
        self.files.values()
    }

    /// Writes all of the files or none. Each keeps its encoding, mode and owner, and any link to it.
    pub fn write(&self, root: &Path) -> Result<()> {
        let mut replacements = Vec::new();
        for file in self.files() {
            let Source { path, text, encoding, .. } = &*file.source;
            let (Some(old), Some(new)) = (encoding.encode(text), encoding.encode(&file.result()))
            else {
                let cause = match encoding.is_damaged() {
                    true => "it holds bytes that are not UTF-8, and writing it would lose them",
                    false => "its encoding lacks a character of the edit",
                };
                return Err(Error::new(format!("cannot write {path}: {cause}")));
            };
            replacements.push(Replacement { path, old, new });
        }
        let unedited = self.premises.iter().filter(|path| !self.files.contains_key(*path));
        replace::all(root, &replacements, unedited.map(|path| &**path))
    }
}
