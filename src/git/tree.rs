//! Git trees: listing one, and finding a path in one.

use gix::ObjectId;
use gix::objs::tree::EntryKind;
use gix::objs::{Kind, TreeRefIter};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{File, Git, name};
use crate::error::{Error, Result};
use crate::text::path;

/// What a path holds, in a tree or in the index. Submodules are passed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum TreeEntry {
    File(#[serde(with = "super::stored_id")] ObjectId),
    Link(#[serde(with = "super::stored_id")] ObjectId),
    Folder(#[serde(with = "super::stored_id")] ObjectId),
}

impl TreeEntry {
    pub fn id(self) -> ObjectId {
        let (Self::File(id) | Self::Link(id) | Self::Folder(id)) = self;
        id
    }

    pub fn tree(self) -> Option<ObjectId> {
        if let Self::Folder(id) = self { Some(id) } else { None }
    }

    pub fn blob(self) -> Option<ObjectId> {
        if let Self::File(id) = self { Some(id) } else { None }
    }
}

/// A file that differs between a commit and a later state.
pub struct ChangedFile {
    pub path: String,
    pub old: Option<ObjectId>,
    pub new: Option<File>,
}

/// The entries of a tree, whose content is `data`, in git's order.
fn entries(tree: ObjectId, data: &[u8]) -> impl Iterator<Item = Result<(&[u8], TreeEntry)>> {
    let entries = TreeRefIter::from_bytes(data, tree.kind()).filter_map_ok(|entry| {
        let found = match entry.mode.kind() {
            EntryKind::Tree => TreeEntry::Folder,
            EntryKind::Blob | EntryKind::BlobExecutable => TreeEntry::File,
            EntryKind::Link => TreeEntry::Link,
            EntryKind::Commit => return None,
        };
        Some((&**entry.filename, found(entry.oid.to_owned())))
    });
    entries.map(move |own| {
        own.map_err(|error| Error::new(format!("cannot read tree {tree}: {error}")))
    })
}

impl Git {
    pub(super) fn children(&self, tree: ObjectId) -> Result<Vec<(String, TreeEntry)>> {
        let data = self.object(tree, Kind::Tree)?;
        entries(tree, &data).map_ok(|(name, entry)| (name::text(name).into(), entry)).collect()
    }

    pub(super) fn child(&self, tree: ObjectId, name: &str) -> Result<Option<TreeEntry>> {
        if let Some(known) = self.indexed_child(tree, name)? {
            return Ok(known);
        }
        let (data, name) = (self.object(tree, Kind::Tree)?, name::bytes(name));
        let found = entries(tree, &data).find(|own| !own.as_ref().is_ok_and(|own| *own.0 != *name));
        Ok(found.transpose()?.map(|(_, entry)| entry))
    }

    pub(super) fn entry(&self, tree: ObjectId, path: &str) -> Result<Option<TreeEntry>> {
        let mut found = Some(TreeEntry::Folder(tree));
        for name in path.split('/').filter(|name| !name.is_empty()) {
            let Some(TreeEntry::Folder(folder)) = found else { return Ok(None) };
            found = self.child(folder, name)?;
        }
        Ok(found)
    }

    /// Visits every file and link below `tree`, which stands at `folder`.
    pub fn walk(
        &self,
        tree: ObjectId,
        folder: &str,
        visit: &mut dyn FnMut(&str, TreeEntry),
    ) -> Result<()> {
        let mut pending = vec![(folder.to_owned(), tree)];
        while let Some((folder, tree)) = pending.pop() {
            for (name, entry) in self.children(tree)? {
                let path = path::child(&folder, &name);
                match entry {
                    TreeEntry::Folder(tree) => pending.push((path, tree)),
                    _ => visit(&path, entry),
                }
            }
        }
        Ok(())
    }

    /// The files in which two trees differ, by path. Folders that are alike are not opened.
    pub fn changes(&self, old: ObjectId, new: ObjectId) -> Result<Vec<ChangedFile>> {
        let (mut changes, mut pending) = (Vec::new(), vec![(String::new(), old, new)]);
        while let Some((folder, old, new)) = pending.pop() {
            for (name, [was, is]) in self.differing(old, new)? {
                let path = path::child(&folder, &name);
                let [inner_old, inner_new] = [was, is].map(|entry| {
                    entry.and_then(TreeEntry::tree).unwrap_or(old.kind().empty_tree())
                });
                if inner_old != inner_new {
                    pending.push((path.clone(), inner_old, inner_new));
                }
                let [old, new] = [was, is].map(|entry| entry?.blob());
                if old != new {
                    changes.push(ChangedFile { path, old, new: new.map(File::Blob) });
                }
            }
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changes)
    }

    /// What each of two trees has under the names at which they differ.
    pub(super) fn differing(
        &self,
        old: ObjectId,
        new: ObjectId,
    ) -> Result<FxHashMap<String, [Option<TreeEntry>; 2]>> {
        let data = [self.object(old, Kind::Tree)?, self.object(new, Kind::Tree)?];
        let old: Vec<_> = entries(old, &data[0]).try_collect()?;
        let new: Vec<_> = entries(new, &data[1]).try_collect()?;
        let same_start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let sides = [&old[same_start..], &new[same_start..]];
        let same_end =
            sides[0].iter().rev().zip(sides[1].iter().rev()).take_while(|(a, b)| a == b).count();
        let mut found: FxHashMap<_, [_; 2]> = FxHashMap::default();
        for (side, entries) in sides.into_iter().enumerate() {
            for &(name, entry) in &entries[..entries.len() - same_end] {
                found.entry(name).or_default()[side] = Some(entry);
            }
        }
        let differing = found.into_iter().filter(|(_, [old, new])| old != new);
        Ok(differing.map(|(name, pair)| (name::text(name).into_owned(), pair)).collect())
    }

    /// The files of `tree`, less the files and folders in `seen`, to which it adds its own.
    pub fn unseen_files(
        &self,
        tree: ObjectId,
        seen: &mut FxHashSet<(String, ObjectId)>,
    ) -> Result<Vec<(String, ObjectId)>> {
        let (mut files, mut pending) = (Vec::new(), vec![(String::new(), tree)]);
        while let Some((folder, tree)) = pending.pop() {
            for (name, entry) in self.children(tree)? {
                let path = path::child(&folder, &name);
                match entry {
                    TreeEntry::Link(_) => {}
                    _ if !seen.insert((path.clone(), entry.id())) => {}
                    TreeEntry::File(id) => files.push((path, id)),
                    TreeEntry::Folder(id) => pending.push((path, id)),
                }
            }
        }
        Ok(files)
    }
}
