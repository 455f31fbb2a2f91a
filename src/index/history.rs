//! What the rules may ask of the past.

use std::hash::Hash;
use std::sync::Arc;

use gix::ObjectId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::revisions::Moves;
use super::scope::Scope;
use crate::error::Result;
use crate::git::{Memo, Parent, Reach, short};
use crate::model::id::Id;
use crate::text::source::Source;

/// Outside git, every answer is empty.
pub trait History {
    /// The versions of the scope at `path` that lead to `tips`.
    fn committed(&self, path: &str, tips: &[ObjectId], reach: Reach) -> Result<Versions>;
    /// The journal's versions of the scope, followed by the `committed` ones.
    fn versions(&self, path: &str, tips: &[ObjectId], reach: Reach) -> Result<Versions>;
    /// The versions of any file that lead to `tips`, newest first. They are not read, so none has a scope.
    fn file_versions(&self, path: &str, tips: &[ObjectId]) -> Result<Vec<Version>>;
    /// When a commit was first made, in seconds since the epoch.
    fn authored(&self, commit: ObjectId) -> Result<i64>;
    /// The first parent of a commit, if it is in this clone.
    fn parent(&self, commit: ObjectId) -> Option<ObjectId>;
    fn merge_base(&self, one: ObjectId, other: ObjectId) -> Option<ObjectId>;
    fn branch_tips(&self) -> Result<Vec<ObjectId>>;
    /// The tips of the default branch, here and on the remote.
    fn default_branches(&self) -> Result<Vec<ObjectId>>;
    /// The file at `path` in a commit, or else the one that has since been moved to become `later`.
    fn source(&self, commit: ObjectId, path: &str, later: &Source) -> Result<Option<Arc<Source>>>;
    fn is_shallow(&self) -> bool;
    /// Whether a commit had this line in a test that has since left its file.
    fn has_left_its_file(&self, commit: ObjectId, line: LinePrint) -> Result<bool>;
    /// Where results that were worked out from history are cached.
    fn memo(&self) -> Option<Memo<'_>>;
}

/// Hashes by which a line of a test is known in any file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LinePrint {
    pub words: u64,
    /// Of the test's name and body.
    pub test: u64,
}

/// The history that leads to a project.
#[derive(Clone, Copy)]
pub struct Timeline<'a> {
    pub history: &'a dyn History,
    pub tips: &'a [ObjectId],
    /// What has moved since those commits.
    pub moves: &'a Moves,
}

impl Timeline<'_> {
    /// Caches `work_out`, which must depend only on `name` and the history of the files that `matter`.
    pub fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        matter: impl Fn(&str) -> bool,
        name: &impl Hash,
        work_out: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        match self.history.memo() {
            Some(memo) => memo.get_or(self.tips, matter, &(name, &self.moves.0), work_out),
            None => work_out(),
        }
    }
}

pub struct Version {
    pub commit: ObjectId,
    pub in_journal: bool,
    /// Equal for versions with equal content.
    pub state: ObjectId,
    pub parents: Vec<Parent>,
    /// `None` when none of its files could be read as a document.
    pub scope: Option<Scope>,
}

#[derive(Default)]
pub struct Versions {
    /// Newest first.
    pub versions: Vec<Version>,
    pub gap: Option<Gap>,
}

/// Why some history is not here.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Gap {
    Shallow,
    Partial,
}

impl Version {
    /// `4f1c9e2`, or `the journal`.
    pub fn name(&self) -> String {
        if self.in_journal { "the journal".into() } else { short(self.commit) }
    }
}

impl Versions {
    /// Each version that could be read, newest first.
    pub fn scopes(&self) -> Vec<(&Version, &Scope)> {
        let versions = self.versions.iter();
        versions.filter_map(|version| Some((version, version.scope.as_ref()?))).collect()
    }

    /// The newest version that could be read.
    pub fn newest(&self) -> Option<&Scope> {
        self.versions.iter().find_map(|version| version.scope.as_ref())
    }

    /// The IDs of every version, with repeats.
    pub fn ids(&self) -> impl Iterator<Item = &Id> {
        self.versions.iter().flat_map(|version| &version.scope).flat_map(Scope::ids)
    }

    pub fn extend(&mut self, older: Self) {
        self.versions.extend(older.versions);
        self.gap = self.gap.or(older.gap);
    }
}

impl Gap {
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::Shallow => (
                "this clone is shallow",
                "run `git fetch --unshallow`, or check out with `fetch-depth: 0`",
            ),
            Self::Partial => (
                "this partial clone cannot fetch old files",
                "run `git fetch --refetch --no-filter` with the remote in reach",
            ),
        }
    }
}
