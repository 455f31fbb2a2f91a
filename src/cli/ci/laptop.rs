//! `ci --dry-run` outside CI: the current branch, as if it had a pull request.

use gix::ObjectId;

use crate::cli::output;
use crate::error::Result;
use crate::git::{Commit, Git, short};
use crate::host::ChangeRequest;
use crate::host::pipeline::{ComparedWith, Pipeline};

/// Where a pull request would go, likeliest first.
const TARGETS: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

pub struct Laptop;

impl Pipeline for Laptop {
    fn number(&self) -> Option<u64> {
        None
    }

    fn change_request(&self) -> Result<Option<Box<dyn ChangeRequest>>> {
        Ok(None)
    }

    fn proposed(&self) -> Option<ObjectId> {
        None
    }

    fn comparison(&self, git: &Git, checked: &Commit, base: Option<&str>) -> Result<ComparedWith> {
        let target = match base {
            Some(base) => Some(base),
            None => target(git, checked)?,
        };
        let (against, comparison) = match (target, checked.parents.first()) {
            (Some(target), _) => (format!("against {target}"), ComparedWith::With(target.into())),
            (None, Some(parent)) => (
                "against its parent, as it is ahead of no default branch; --base names another"
                    .into(),
                ComparedWith::With(parent.to_string()),
            ),
            (None, None) => {
                ("alone".into(), ComparedWith::Alone("This commit has no parent".into()))
            }
        };
        let commit = short(checked.id);
        output::aside(&format!(
            "Checking commit {commit} {against}. Uncommitted work is not read."
        ));
        Ok(comparison)
    }
}

/// The default branch, unless it has the commit already.
fn target(git: &Git, checked: &Commit) -> Result<Option<&'static str>> {
    for name in TARGETS {
        let Some(tip) = git.try_resolve(name)? else { continue };
        return Ok((git.merge_base(checked.id, tip)? != Some(checked.id)).then_some(name));
    }
    Ok(None)
}
