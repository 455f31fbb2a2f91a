//! Keeping files with their owner when another user, such as root in a container, writes them.

use std::fs::Metadata;
use std::path::Path;

/// Only root may give a file away, and anyone else only to a group of their own, so this may do nothing.
#[cfg(unix)]
pub fn give(path: &Path, like: &Metadata) {
    use std::os::unix::fs::{MetadataExt, lchown};
    let _ = lchown(path, Some(like.uid()), Some(like.gid()))
        .or_else(|_| lchown(path, None, Some(like.gid())));
}

#[cfg(not(unix))]
pub fn give(_path: &Path, _like: &Metadata) {}

#[cfg(unix)]
fn user(metadata: &Metadata) -> u32 {
    std::os::unix::fs::MetadataExt::uid(metadata)
}

#[cfg(not(unix))]
fn user(_metadata: &Metadata) -> u32 {
    0
}

/// When `written` is another user's than the parent of `folder`, gives all of `folder` to that one.
pub fn restore(folder: &Path, written: &Path) {
    let Some(parent) = folder.parent().and_then(|parent| parent.metadata().ok()) else { return };
    if written.symlink_metadata().is_ok_and(|written| user(&written) != user(&parent)) {
        let entries = walkdir::WalkDir::new(folder).follow_root_links(false).into_iter().flatten();
        entries.for_each(|entry| give(entry.path(), &parent));
    }
}
