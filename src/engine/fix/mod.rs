//! Edits to the work tree: choosing those that go together, and writing them safely.

pub mod rename;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use crate::error::{Context, Error, Result};
use crate::model::finding::{Edit, Finding};
use crate::text::path::RepoPath;
use crate::text::source::{Source, Span};

#[derive(Default)]
pub struct Plan {
    files: BTreeMap<RepoPath, FileEdits>,
    /// How many findings it clears.
    pub mended: usize,
}

pub struct FileEdits {
    pub source: Arc<Source>,
    /// In order, and apart from each other.
    edits: Vec<(Span, String)>,
}

impl FileEdits {
    fn overlaps(&self, span: Span) -> bool {
        let next = self.edits.partition_point(|(other, _)| other.end <= span.start);
        self.edits.get(next).is_some_and(|(other, _)| other.start < span.end)
    }

    pub fn result(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (span, replacement) in &self.edits {
            text += &self.source.text[copied..span.start];
            text += replacement;
            copied = span.end;
        }
        text + &self.source.text[copied..]
    }
}

impl Plan {
    pub fn for_findings<'a>(findings: impl Iterator<Item = &'a Finding>) -> Self {
        let mut plan = Self::default();
        for finding in findings.filter(|finding| !finding.fix.is_empty()) {
            plan.mended += usize::from(plan.add(&finding.fix));
        }
        plan
    }

    /// Takes all of these edits, or none when one overlaps an edit already taken.
    pub fn add(&mut self, edits: &[Edit]) -> bool {
        if edits.iter().any(|edit| {
            self.files.get(edit.at.path()).is_some_and(|file| file.overlaps(edit.at.span))
        }) {
            return false;
        }
        for Edit { at, text } in edits {
            let file = self
                .files
                .entry(at.path().clone())
                .or_insert_with(|| FileEdits { source: at.source.clone(), edits: Vec::new() });
            if !file.overlaps(at.span) {
                let place = file.edits.partition_point(|(other, _)| *other <= at.span);
                file.edits.insert(place, (at.span, text.clone()));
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

    /// Each file is written beside itself and then renamed over itself, and none is renamed until all
    /// are written. Its encoding and mode survive, and so does a link to it.
    pub fn write(&self, root: &Path) -> Result<()> {
        let mut drafts = Vec::new();
        for file in self.files() {
            let Source { path, text, encoding, .. } = &*file.source;
            let doing = format!("cannot write {path}");
            let full = root.join(&**path).canonicalize().context(&doing)?;
            if Some(fs::read(&full).context(&doing)?) != encoding.encode(text) {
                return Err(Error::new(format!(
                    "{path} changed after it was read, so nothing was written"
                ))
                .help("run it again"));
            }
            let bytes = encoding.encode(&file.result()).ok_or_else(|| {
                Error::new(format!("{doing}: its encoding lacks a character of the edit"))
            })?;
            let draft = || -> std::io::Result<_> {
                let mut draft = tempfile::NamedTempFile::new_in(full.parent().unwrap_or(root))?;
                draft.write_all(&bytes)?;
                draft.as_file().set_permissions(fs::metadata(&full)?.permissions())?;
                draft.as_file().sync_all()?;
                Ok(draft)
            };
            drafts.push((draft().context(&doing)?, full, doing));
        }
        drafts
            .into_iter()
            .try_for_each(|(draft, full, doing)| draft.persist(full).map(drop).context(doing))
    }
}
