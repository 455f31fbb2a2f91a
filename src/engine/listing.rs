//! Listing the files of a revision by their paths alone.

use std::collections::BTreeMap;

use gix::ObjectId;
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::formats;
use crate::git::work_tree::DiskEntryKind;
use crate::git::{ChangedFile, File, Origin, TreeEntry, Workspace};
use crate::text::path::RepoPath;

/// Every file whose path is wanted, less those that git ignores. Links are not followed: what they lead
/// to is listed under its own name.
pub fn matching(
    workspace: &Workspace,
    origin: Origin,
    wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<(RepoPath, File)>> {
    let mut files = Vec::new();
    origin.walk_stored(workspace, &mut |path, entry| {
        files.extend(entry.blob().filter(|_| wanted(path)).map(|id| (path.into(), File::Blob(id))));
    })?;
    if origin == Origin::WorkTree {
        let found = workspace.files(journalled_name(), wanted)?.into_iter();
        let found =
            found.filter(|found| !found.ignored && matches!(found.kind, DiskEntryKind::File));
        files.extend(found.map(|found| (found.path.into(), File::Disk(found.full, None))));
    }
    Ok(files)
}

/// The wanted files in which a revision differs from a commit, by path.
pub fn changes(
    workspace: &Workspace,
    commit: Option<ObjectId>,
    origin: Origin,
    wanted: &dyn Fn(&str) -> bool,
) -> Result<Vec<ChangedFile>> {
    let (Some(git), Some(commit)) = (workspace.git(), commit) else {
        let files = matching(workspace, origin, wanted)?.into_iter();
        let added = files.map(|(path, file)| (path.to_string(), Some(file)));
        return Ok(added.map(|(path, new)| ChangedFile { path, old: None, new }).collect());
    };
    let tree = git.commit(commit)?.tree;
    if let Origin::Tree(own) = origin {
        return Ok(git.changes(tree, own)?.into_iter().filter(|own| wanted(&own.path)).collect());
    }
    let (index, mut changes) = (workspace.index()?, BTreeMap::new());
    for own in index.differences(git, tree)?.into_iter().filter(|own| wanted(&own.path)) {
        let new = index.entry(git, &own.path)?.and_then(TreeEntry::blob).map(File::Blob);
        changes.insert(own.path, (own.committed.and_then(TreeEntry::blob), new));
    }
    if origin == Origin::WorkTree {
        let mut staged: FxHashMap<_, _> =
            matching(workspace, Origin::Index, wanted)?.into_iter().collect();
        let mut set = |path: &str, staged: Option<File>, new| {
            changes.entry(path.into()).or_insert((staged.and_then(|file| file.id()), None)).1 = new;
        };
        for (path, file) in matching(workspace, origin, wanted)? {
            let (staged, file) = (staged.remove(&path), index.identified(git, &path, &file));
            if file.id().is_none() || file.id() != staged.as_ref().and_then(File::id) {
                set(&path, staged, Some(file));
            }
        }
        staged.into_iter().for_each(|(path, file)| set(&path, Some(file), None));
    }
    let is_changed = |own: &ChangedFile| {
        own.new.as_ref().map_or(own.old.is_some(), |new| new.id().is_none() || new.id() != own.old)
    };
    let changes = changes.into_iter().map(|(path, (old, new))| ChangedFile { path, old, new });
    Ok(changes.filter(is_changed).collect())
}

pub fn journalled_name() -> Option<&'static str> {
    formats::journalled().map(|folder| folder.name)
}
