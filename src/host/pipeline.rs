//! What a CI service says about the change that a job is to check.

use gix::ObjectId;

use super::ChangeRequest;
use crate::error::Result;
use crate::git::{Commit, Git};

pub trait Pipeline {
    /// The number of the pull request or merge request, if the job is for one.
    fn number(&self) -> Option<u64> {
        Some(self.change_request().ok()??.number)
    }

    /// Where the comment goes, if there is to be one.
    fn change_request(&self) -> Result<Option<ChangeRequest>> {
        Ok(None)
    }

    /// The commit that its author proposes. A test merge has it as its second parent.
    fn proposed(&self) -> Option<ObjectId> {
        None
    }

    /// `base` is the user's choice, which takes the place of the service's.
    fn comparison(&self, git: &Git, checked: &Commit, base: Option<&str>) -> Result<ComparedWith>;

    /// What the reader of the report should know about this job.
    fn note(&self, _: &Git) -> Option<String> {
        None
    }
}

pub enum ComparedWith {
    Revision(String),
    /// There is no base, for this reason, so every finding counts.
    Nothing(String),
    /// There is nothing to check, for this reason.
    NothingToCheck(&'static str),
}

impl ComparedWith {
    pub fn commit(base: ObjectId) -> Self {
        Self::Revision(base.to_string())
    }
}

/// Both services write "no commit" as zeros.
pub(super) fn is_null(sha: &str) -> bool {
    sha.bytes().all(|digit| digit == b'0')
}

pub(super) fn fetched(git: &Git, branch: &str) -> Result<Option<ObjectId>> {
    git.try_resolve(&format!("refs/remotes/origin/{branch}"))
}
