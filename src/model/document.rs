//! One file, read.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use gix::ObjectId;
use serde::{Deserialize, Serialize};

use super::facts::Facts;
use super::id::{Definition, Id};
use super::kind::{Ids, Kind};
use crate::text::path::RepoPath;
use crate::text::source::{Location, Source};

/// A file's text, and the facts that were read from it.
#[derive(Debug, Clone)]
pub struct Document {
    /// Its text is empty for a file that was streamed, or could not be decoded.
    pub source: Arc<Source>,
    /// The ID of its git blob.
    pub content: Option<ObjectId>,
    pub kind: &'static Kind,
    pub facts: Facts,
    /// Why none of it could be read.
    pub damage: Option<Damage>,
}

/// A file that might have been a document, and is not read as one.
#[derive(Debug, Clone, PartialEq, Hash, serde::Serialize)]
pub struct Skipped {
    pub path: RepoPath,
    pub reason: String,
    /// `include` names it, so it was meant to give something.
    #[serde(skip)]
    pub is_included: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Damage {
    pub at: Location,
    pub cause: String,
    /// Its path says that it is a document. If false, it may be an unrelated file.
    pub is_surely_ours: bool,
}

impl Deref for Document {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.facts
    }
}

impl DerefMut for Document {
    fn deref_mut(&mut self) -> &mut Facts {
        &mut self.facts
    }
}

impl Document {
    pub fn new(source: &Arc<Source>, kind: &'static Kind, mut facts: Facts) -> Self {
        facts.part = facts.part.or_else(|| (kind.part)(&source.path));
        Self { source: source.clone(), content: None, kind, facts, damage: None }
    }

    pub fn empty(source: &Arc<Source>, kind: &'static Kind) -> Self {
        Self::new(source, kind, Facts::default())
    }

    pub fn damaged(kind: &'static Kind, damage: Damage) -> Self {
        let document = Self::empty(&damage.at.source, kind);
        Self { damage: Some(damage), ..document }
    }

    /// Sets its definitions, and its IDs to theirs.
    pub fn defining(mut self, definitions: impl IntoIterator<Item = Definition>) -> Self {
        self.definitions = definitions.into_iter().collect();
        self.ids = self.definitions.iter().map(Definition::mention).collect();
        self.are_lines_explained = false;
        self
    }

    pub fn path(&self) -> &RepoPath {
        &self.source.path
    }

    /// The folder of the scope that it is a part of.
    pub fn folder(&self) -> Option<&str> {
        self.part.as_ref().map(|part| part.folder.as_str())
    }

    /// The requirement that the whole file is.
    pub fn own_id(&self) -> Option<&Id> {
        self.part.as_ref()?.own_id.as_ref()
    }

    /// Whether other documents can be judged by what this one defines.
    pub fn is_readable(&self) -> bool {
        self.conflicts.is_empty() && self.damage.is_none()
    }

    pub fn why_unreadable(&self) -> Option<&str> {
        let conflict = (!self.conflicts.is_empty()).then_some("it holds a merge conflict");
        self.damage.as_ref().map(|damage| damage.cause.as_str()).or(conflict)
    }

    pub fn has_same_content(&self, other: &Self) -> bool {
        match (self.content, other.content) {
            (Some(one), Some(other)) if one == other => true,
            _ => !self.source.text.is_empty() && self.source.text == other.source.text,
        }
    }
}

pub fn has_ids(document: &Document) -> bool {
    document.kind.ids != Ids::None
}

pub fn has_stable_ids(document: &Document) -> bool {
    document.kind.ids == Ids::Stable
}
