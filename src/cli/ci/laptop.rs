//! `ci --dry-run` outside CI: the current branch, as if it had a pull request.

use crate::cli::output;
use crate::error::Result;
use crate::git::{Commit, Git, short};
use crate::host::pipeline::{ComparedWith, Pipeline};

/// Where a pull request would go, likeliest first.
const TARGETS: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

pub struct Laptop;

impl Pipeline for Laptop {
    fn comparison(&self, git: &Git, checked: &Commit, base: Option<&str>) -> Result<ComparedWith> {
        let target = if base.is_some() { base } else { target(git, checked)? };
        let (against, comparison) = if let Some(target) = target {
            (format!("against {target}"), ComparedWith::Revision(target.into()))
        } else if let Some(&parent) = checked.parents.first() {
            let why = "as it is ahead of no default branch; --base names another";
            (format!("against its parent, {why}"), ComparedWith::commit(parent))
        } else {
            ("alone".into(), ComparedWith::Nothing("This commit has no parent".into()))
        };
        let checking = format!("Checking commit {} {against}", short(checked.id));
        output::aside(&format!("{checking}. Uncommitted work is not read."));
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
