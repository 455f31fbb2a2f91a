//! The revisions that a subject is compared with.

use std::collections::BTreeSet;

use gix::ObjectId;

use crate::model::document::Document;
use crate::model::project::Project;
use crate::stability::moves::Moves;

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
pub struct Base {
    pub commit: Option<ObjectId>,
    pub project: Project,
    pub moves: Moves,
    /// The feature folders that it has from the journal.
    pub journalled: BTreeSet<String>,
}

impl Base {
    pub fn new(commit: Option<ObjectId>, project: Project, head: &Project) -> Self {
        Self {
            commit,
            moves: Moves::between(&project, head),
            project,
            journalled: Default::default(),
        }
    }

    /// Whether it has this document as it is now, wherever it stood.
    pub fn holds(&self, document: &Document) -> bool {
        self.project
            .get(&self.moves.earlier(document.path()))
            .is_some_and(|old| old.has_same_content(document))
    }
}
