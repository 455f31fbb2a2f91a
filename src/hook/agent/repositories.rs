//! Which repositories a hook is about.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::payload::Payload;
use crate::error::{Context, Error, Result};
use crate::git::Workspace;

/// The work tree around a folder, which becomes the current one.
pub fn enter(folder: &Path) -> Result<Workspace> {
    std::env::set_current_dir(folder)
        .context(format_args!("cannot change to {}", folder.display()))?;
    let workspace = Workspace::discover()?;
    workspace.require_git("`reqgate agent-hook`")?;
    Ok(workspace)
}

/// The roots of the project's folders, or else that of `cwd`. Never empty.
pub fn of_project(payload: &Payload) -> Result<Vec<PathBuf>> {
    let cwd = payload.cwd.as_deref().map(enter);
    let (mut roots, mut failure) = (Vec::new(), None);
    for folder in &payload.project_folders {
        match (enter(folder), &cwd) {
            // When the agent enters a worktree, `cwd` follows it and the project's folder does not.
            (Ok(project), Some(Ok(cwd))) if is_linked_to(cwd, &project) => {
                roots.push(cwd.root.clone())
            }
            (Ok(project), _) => roots.push(project.root),
            (Err(error), _) => failure = failure.or(Some(error)),
        }
    }
    match cwd {
        _ if !roots.is_empty() => Ok(roots.into_iter().unique().collect()),
        Some(Ok(cwd)) => Ok(vec![cwd.root]),
        Some(Err(error)) => Err(failure.unwrap_or(error)),
        None => Err(failure.unwrap_or_else(|| Error::new("the hook's JSON has no cwd"))),
    }
}

fn is_linked_to(worktree: &Workspace, project: &Workspace) -> bool {
    let real = |folder: PathBuf| folder.canonicalize().ok();
    worktree.git().zip(project.git()).is_some_and(|(worktree, project)| {
        let shared = real(worktree.common_dir());
        shared == real(project.common_dir()) && shared != real(worktree.dir())
    })
}

/// A file that a tool named, and the root of its repository. The file, and its folder, may be gone.
pub fn of_file(payload: &Payload, named: &Path) -> Option<(PathBuf, PathBuf)> {
    let start = payload.cwd.iter().chain(&payload.project_folders).next();
    let file = start.map_or(named.into(), |start| start.join(named));
    let folder = file.ancestors().skip(1).find(|folder| folder.is_dir())?;
    let real = folder.canonicalize().ok()?.join(file.strip_prefix(folder).ok()?);
    Some((real, enter(folder).ok()?.root))
}
