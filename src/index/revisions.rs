//! The revisions that a subject is compared with.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use gix::ObjectId;

use super::Index;
use super::history::{History, Versions};
use super::scope::Scope;
use crate::error::Result;
use crate::git::{Reach, short};
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::model::kind::Renumbering;

/// The commits that a subject is compared with.
#[derive(Debug, Default)]
pub struct Lineage {
    /// A finding is new when none of these has it.
    pub bases: Vec<ObjectId>,
    /// The commits that the subject directly follows, or is: where its own history starts.
    pub own: Vec<ObjectId>,
    /// The tip of the branch that `--base` names.
    pub target: Option<ObjectId>,
    /// The parents of the merge that the subject is, or is about to become.
    pub merged: Vec<ObjectId>,
}

/// A revision that the subject is compared with.
#[derive(Clone, Copy)]
pub struct BaseIndex<'a> {
    pub commit: Option<ObjectId>,
    pub index: &'a Index,
    pub moves: &'a Moves,
    /// The folders that it has from the journal.
    pub journalled: &'a BTreeSet<String>,
}

impl<'a> BaseIndex<'a> {
    /// The document that is now at `path`, wherever it stood.
    pub fn document(self, path: &str) -> Option<&'a Document> {
        self.index.get(&self.moves.earlier(path))
    }

    pub fn scope(self, now: &Scope) -> Option<&'a Scope> {
        self.index.scope(&self.moves.earlier(&now.path))
    }

    /// Whether it has this document as it is now.
    pub fn holds(self, document: &Document) -> bool {
        self.document(document.path()).is_some_and(|old| old.has_same_content(document))
    }
}

/// For each file or folder that moved, the path that it had before.
#[derive(Debug, Default)]
pub struct Moves(pub BTreeMap<String, String>);

impl Moves {
    /// The path that `path` had before.
    pub fn earlier<'a>(&self, path: &'a str) -> Cow<'a, str> {
        let mut ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
        let moved =
            ends.find_map(|end| Some(format!("{}{}", self.0.get(&path[..end])?, &path[end..])));
        moved.map_or(Cow::Borrowed(path), Cow::Owned)
    }
}

/// What the configuration says, as far as a rule needs to know.
pub trait Settings {
    fn excludes(&self, path: &str) -> bool;
    fn renumbering(&self, scope: &Scope) -> Renumbering;
    /// Whether this finding would block: its rule does, and no waiver covers it.
    fn blocks(&self, finding: &Finding) -> bool;
}

/// What the rules that compare revisions are given.
pub struct Context<'a> {
    pub index: &'a Index,
    pub bases: Vec<BaseIndex<'a>>,
    pub lineage: &'a Lineage,
    pub settings: &'a dyn Settings,
    /// Only new findings count, so a document that the base has as it is may be passed over.
    pub changed_only: bool,
}

/// A scope as a base has it.
pub struct BaseScope<'a> {
    pub scope: &'a Scope,
    /// The whole of that base. `None` for a version from further back.
    pub whole: Option<BaseIndex<'a>>,
    pub commit: Option<ObjectId>,
    /// What a message calls it.
    pub name: String,
}

impl BaseScope<'_> {
    /// Its versions, back to where it was created.
    pub fn past(&self, history: &dyn History) -> Result<Versions> {
        history.versions(&self.scope.path, self.commit.as_slice(), Reach::default())
    }
}

impl Context<'_> {
    /// Each scope that is not excluded, with what the bases have of it.
    pub fn scopes(&self) -> impl Iterator<Item = (&Scope, Vec<BaseScope<'_>>)> {
        let scopes = self.index.scopes.iter().filter(|scope| !self.settings.excludes(&scope.path));
        scopes.map(|head| (head, self.bases_of(head)))
    }

    pub fn bases_of(&self, head: &Scope) -> Vec<BaseScope<'_>> {
        let in_bases = self.bases.iter().filter_map(|&base| {
            let scope = base.scope(head)?;
            let committed = base.commit.filter(|_| !base.journalled.contains(&*scope.path));
            let name = committed.map_or("the journal".into(), short);
            Some(BaseScope { scope, whole: Some(base), commit: base.commit, name })
        });
        in_bases.collect()
    }

    /// The scopes that differ from every base, and all those of a merge, whose sides may clash.
    pub fn changed_scopes(&self) -> impl Iterator<Item = (&Scope, Vec<BaseScope<'_>>)> {
        self.scopes().filter(|(head, in_bases)| {
            let is_merged = in_bases.len() > 1 && !self.lineage.merged.is_empty();
            is_merged || !in_bases.iter().any(|base| base.scope.is_same(head))
        })
    }
}
