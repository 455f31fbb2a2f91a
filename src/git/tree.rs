//! Git trees: listing one, and finding a path in one.

use gix::ObjectId;
use gix::objs::tree::EntryKind;
use gix::objs::{Kind, TreeRefIter};
use rustc_hash::FxHashMap;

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
    TreeRefIter::from_bytes(data, tree.kind()).filter_map(move |entry| {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                return Some(Err(Error::new(format!("cannot read tree {tree}: {error}"))));
            }
        };
        let found = match entry.mode.kind() {
            EntryKind::Tree => TreeEntry::Folder,
            EntryKind::Blob | EntryKind::BlobExecutable => TreeEntry::File,
            EntryKind::Link => TreeEntry::Link,
            EntryKind::Commit => return None,
        };
        Some(Ok((&**entry.filename, found(entry.oid.to_owned()))))
    })
}

impl Git {
    pub(super) fn children(&self, tree: ObjectId) -> Result<Vec<(String, TreeEntry)>> {
        let data = self.object(tree, Kind::Tree)?;
        entries(tree, &data)
            .map(|own| own.map(|(name, entry)| (name::text(name).into_owned(), entry)))
            .collect()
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
                let [inner_old, inner_new] = [was, is].map(|entry| match entry {
                    Some(TreeEntry::Folder(tree)) => tree,
                    _ => old.kind().empty_tree(),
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
        let [old, new] = [entries(old, &data[0]), entries(new, &data[1])]
            .map(Iterator::collect::<Result<Vec<_>>>);
        let (old, new) = (old?, new?);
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
        seen: &mut rustc_hash::FxHashSet<(String, ObjectId)>,
    ) -> Result<Vec<(String, ObjectId)>> {
        let (mut files, mut pending) = (Vec::new(), vec![(String::new(), tree)]);
        while let Some((folder, tree)) = pending.pop() {
            for (name, entry) in self.children(tree)? {
                let path = path::child(&folder, &name);
                match entry {
                    TreeEntry::File(id) if seen.insert((path.clone(), id)) => {
                        files.push((path, id))
                    }
                    TreeEntry::Folder(id) if seen.insert((path.clone(), id)) => {
                        pending.push((path, id))
                    }
                    _ => {}
                }
            }
        }
        Ok(files)
    }
}
