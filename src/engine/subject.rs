//! What is being checked, and the commits that it is compared with.

use std::fmt;

use gix::ObjectId;

use super::config::Config;
use super::snapshot::Snapshot;
use crate::error::{Error, Result};
use crate::git::{Commit, Git, Origin, Workspace, short};
use crate::index::revisions::Lineage;

#[derive(Debug, Clone, Default)]
pub enum Target {
    #[default]
    WorkTree,
    Staged,
    Revision(String),
}

/// A target, found in the repository, with its own configuration.
pub struct Subject {
    pub origin: Origin,
    pub commit: Option<Commit>,
    pub config: Config,
}

impl Subject {
    pub fn find(workspace: &Workspace, target: &Target) -> Result<Self> {
        workspace.refresh();
        let (origin, commit) = match target {
            Target::WorkTree if workspace.git().is_some_and(|git| git.work_tree().is_none()) => {
                return Err(Error::new("this repository has no work tree")
                    .help("check a commit with `--rev HEAD`"));
            }
            Target::WorkTree => (Origin::WorkTree, None),
            Target::Staged => (workspace.require_git("--staged").map(|_| Origin::Index)?, None),
            Target::Revision(revision) => {
                let git = workspace.require_git("--rev")?;
                let commit = git.commit(git.resolve(revision)?)?;
                (Origin::Tree(commit.tree), Some(commit))
            }
        };
        Ok(Self { origin, commit, config: Config::read(workspace, origin)? })
    }

    pub fn snapshot(&self, workspace: &Workspace) -> Result<Snapshot> {
        Snapshot::take(workspace, self.origin, &self.config)
    }

    /// Where its own history starts: the commit, or HEAD and whatever is being merged into it.
    pub fn tips(&self, git: &Git) -> Result<Vec<ObjectId>> {
        match &self.commit {
            Some(commit) => Ok(vec![commit.id]),
            None => git.heads(),
        }
    }

    pub fn lineage(&self, workspace: &Workspace, base: Option<&str>) -> Result<Lineage> {
        let Some(name) = base else {
            let Some(git) = workspace.git() else { return Ok(Lineage::default()) };
            let own = self.tips(git)?;
            let bases = self.commit.as_ref().map_or(own.clone(), |commit| commit.parents.clone());
            let merged = if bases.len() > 1 { bases.clone() } else { Vec::new() };
            return Ok(Lineage { bases, own, target: None, merged });
        };
        let git = workspace.require_git("--base")?;
        let (target, own) = (git.resolve(name)?, self.tips(git)?);
        let mut bases = Vec::new();
        for &tip in &own {
            bases.extend(git.merge_base(tip, target)?.filter(|base| !bases.contains(base)));
        }
        if bases.is_empty() {
            return Err(git.absent(format!("{name} has no commit in common with {self}")));
        }
        // A pull request's test merge has the target as a parent.
        let parents = if let [tip] = own[..] { git.commit(tip)?.parents } else { own.clone() };
        let merged =
            if parents.len() > 1 && parents.contains(&target) { parents } else { Vec::new() };
        Ok(Lineage { bases, own, target: Some(target), merged })
    }

    /// A base commit's files, under this subject's configuration.
    pub fn base_snapshot(
        &self,
        workspace: &Workspace,
        commit: Option<ObjectId>,
    ) -> Result<Snapshot> {
        let git = workspace.require_git("a base")?;
        let Some(commit) = commit else { return Ok(Snapshot::default()) };
        let tree = git.commit(commit)?.tree;
        match self.origin {
            Origin::Tree(_) => Snapshot::take(workspace, Origin::Tree(tree), &self.config),
            _ => Snapshot::take_near_index(workspace, tree, &self.config),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.commit, self.origin) {
            (Some(commit), _) => write!(f, "commit {}", short(commit.id)),
            (None, Origin::Index) => f.write_str("the index"),
            (None, _) => f.write_str("the work tree"),
        }
    }
}
