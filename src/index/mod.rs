//! The documents and source files of one revision, linked.
//!
//! It answers what an ID is, what cites it, what claims it and what tests it, from facts alone. It
//! names no format. `resolve` decides which document each citation means.

pub mod catalogue;
pub mod code;
pub mod coverage;
pub mod history;
pub mod known;
pub mod names;
pub mod resolve;
pub mod revisions;
pub mod scope;
pub mod served;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use self::code::Code;
use self::resolve::features::Features;
use self::resolve::nearby::{Neighbourhood, is_archived};
use self::resolve::{Citer, Tie};
use self::scope::{Item, Scope};
use crate::model::document::{Document, Skipped, has_stable_ids};
use crate::model::id::{Citation, Families, Id};
use crate::model::reference::{Reference, Role};
use crate::text::path::{ByFolder, RepoPath};
use crate::text::source::Location;

/// A scope's place among those of an index.
pub type ScopeId = usize;

/// A citation whose scope is known.
#[derive(Debug, Clone)]
pub struct Cited {
    pub citation: Citation,
    pub at: Location,
    /// Such as `TRD-004`, `slice S1` or `the mapping`.
    pub by: String,
    /// What recognises the citer in another revision.
    pub anchor: String,
    /// False where a fix must not edit it, as in a function's name or a tracker's record.
    pub is_editable: bool,
}

/// What the formats have worked out between their files.
#[derive(Default)]
pub struct Links {
    /// For each document, the scopes that it is written against, likeliest first.
    pub ties: FxHashMap<RepoPath, Vec<Tie>>,
    /// For each document that is written from another, as a TRD is from its PRD, that other one.
    pub sources: BTreeMap<RepoPath, RepoPath>,
    /// For each scope, what a tracker's records cite of it.
    pub tracked: FxHashMap<RepoPath, Vec<Cited>>,
    /// The documents that tell of finished work. They do not cite an ID that has since been removed.
    pub records: FxHashSet<RepoPath>,
    /// For each scope, the IDs of built work that has a file of its own, and so outlives its entry there.
    pub built: FxHashMap<RepoPath, Arc<FxHashSet<Id>>>,
    /// For each document that mostly repeats another, the IDs that it has word for word from there.
    pub copies: FxHashMap<RepoPath, FxHashSet<Id>>,
}

#[derive(Default)]
pub struct Index {
    documents: BTreeMap<RepoPath, Arc<Document>>,
    pub skipped: Vec<Skipped>,
    pub families: ByFolder<Arc<Families>>,
    pub links: Links,
    /// The scopes whose IDs must keep their meaning: single documents, and then folders.
    pub scopes: Vec<Scope>,
    by_path: FxHashMap<RepoPath, ScopeId>,
    code: Code,
    // Each of the rest is worked out when it is first asked for. Lists have an entry for each scope.
    neighbourhood: OnceLock<Neighbourhood>,
    features: OnceLock<Features>,
    in_features: OnceLock<Vec<Vec<Citer>>>,
    in_cells: OnceLock<Vec<Vec<Citer>>>,
    in_text: OnceLock<Vec<Vec<Citer>>>,
    beside_a_name: OnceLock<Vec<Vec<Citer>>>,
    cited: Vec<OnceLock<Vec<Cited>>>,
}

impl Index {
    pub fn of(documents: impl IntoIterator<Item = Arc<Document>>) -> Self {
        let documents: BTreeMap<_, _> =
            documents.into_iter().map(|own| (own.path().clone(), own)).collect();
        let is_guarded = |document: &&Arc<Document>| match &document.part {
            Some(part) => !part.is_loose,
            None => has_stable_ids(document),
        };
        let scopes = Scope::all(documents.values().filter(is_guarded));
        Self {
            by_path: scopes.iter().map(|scope| scope.path.clone()).zip(0..).collect(),
            cited: scopes.iter().map(|_| OnceLock::new()).collect(),
            documents,
            scopes,
            ..Self::default()
        }
    }

    /// Drops a document that defines nothing.
    pub fn forget(&mut self, path: &str) {
        self.documents.remove(path);
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> + Clone {
        self.documents.values().map(|document| &**document)
    }

    pub fn shared_documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.documents.values()
    }

    pub fn get(&self, path: &str) -> Option<&Document> {
        self.documents.get(path).map(|document| &**document)
    }

    pub fn scope(&self, path: &str) -> Option<&Scope> {
        self.id_of(path).map(|id| &self.scopes[id])
    }

    pub fn id_of(&self, scope: &str) -> Option<ScopeId> {
        self.by_path.get(scope).copied()
    }

    /// The scope that a document is, or is a part of.
    pub fn scope_of(&self, document: &Document) -> Option<ScopeId> {
        self.id_of(document.path()).or_else(|| self.id_of(document.folder()?))
    }

    /// The documents that are written from the one at `path`.
    pub fn dependants<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a Document> {
        let own = self.links.sources.iter().filter(move |(_, source)| ***source == *path);
        own.filter_map(|(dependant, _)| self.get(dependant))
    }

    /// Whether an item only repeats that of another document, and so is not counted or proven again.
    pub fn is_copy(&self, item: Item) -> bool {
        self.links.copies.get(item.document.path()).is_some_and(|ids| ids.contains(item.id()))
    }

    /// Whether both were made from the very same parsed files.
    pub fn is_same(&self, other: &Self) -> bool {
        self.documents.len() == other.documents.len()
            && self.skipped == other.skipped
            && self.documents.values().zip(other.documents.values()).all(|(a, b)| Arc::ptr_eq(a, b))
    }

    pub fn code(&self) -> &Code {
        &self.code
    }

    /// Adds the source files.
    pub fn attach(&mut self, code: Code) {
        self.skipped.extend(code.skipped.iter().cloned());
        self.code = code;
        self.cited.iter_mut().for_each(|cited| drop(cited.take()));
    }

    fn citers<'a>(
        &'a self,
        all: &'a OnceLock<Vec<Vec<Citer>>>,
        is_wanted: fn(&Reference) -> bool,
        scope: &str,
    ) -> &'a [Citer] {
        let Some(id) = self.id_of(scope) else { return &[] };
        &all.get_or_init(|| resolve::documents(self, is_wanted))[id]
    }

    /// What the files of a scope's own feature cite of it.
    pub fn feature_citers(&self, scope: &str) -> &[Citer] {
        self.citers(&self.in_features, |own| !matches!(own.role, Role::Cell | Role::Text), scope)
    }

    /// What traceability tables cite of it.
    pub fn cell_citers(&self, scope: &str) -> &[Citer] {
        self.citers(&self.in_cells, |own| own.role == Role::Cell, scope)
    }

    /// What any other prose cites of it.
    pub fn text_citers(&self, scope: &str) -> &[Citer] {
        self.citers(&self.in_text, |own| own.role == Role::Text, scope)
    }

    /// What the prose of other features cites of it, by naming its feature.
    pub fn citers_from_elsewhere(&self, scope: &str) -> impl Iterator<Item = &Citer> {
        let may_name = |own: &Reference| own.role == Role::Text && !own.feature.is_empty();
        self.citers(&self.beside_a_name, may_name, scope).iter().filter(|own| own.is_from_elsewhere)
    }

    /// `citations`, less those in an archive of finished work, which mean what the IDs meant then.
    pub fn current_citations(&self, path: &str) -> Cow<'_, [Cited]> {
        let is_past =
            |own: &Cited| self.links.records.contains(own.at.path()) && is_archived(own.at.path());
        let all = self.citations(path);
        match all.iter().any(is_past) {
            true => all.iter().filter(|own| !is_past(own)).cloned().collect(),
            false => all.into(),
        }
    }

    /// All that cites the scope at `path`, in documents and in the code that is attached.
    pub fn citations(&self, path: &str) -> &[Cited] {
        let Some(id) = self.id_of(path) else { return &[] };
        self.cited[id].get_or_init(|| {
            let mut nearby: Vec<_> =
                self.cell_citers(path).iter().chain(self.text_citers(path)).collect();
            nearby.sort_by_key(|citer| citer.document.path());
            let own = self.feature_citers(path).iter().map(Citer::cited);
            let tracked = self.links.tracked.get(path).into_iter().flatten().cloned();
            own.chain(tracked)
                .chain(nearby.into_iter().map(Citer::cited))
                .chain(self.code.cited(id))
                .collect()
        })
    }
}
