//! Git trees: listing one, and finding a path in one.

use gix::ObjectId;
use gix::objs::tree::EntryKind;
use gix::objs::{Kind, TreeRefIter};

use super::{Git, name};
use crate::error::{Error, Result};
use crate::text::path;

/// What a path holds, in a tree or in the index. Submodules are passed over.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum TreeEntry {
    File(ObjectId),
    Link(ObjectId),
    Folder(ObjectId),
}

impl Git {
    /// Calls `visit` for each entry of one tree, in git's order, while it returns `true`.
    fn scan(&self, tree: ObjectId, mut visit: impl FnMut(&[u8], TreeEntry) -> bool) -> Result<()> {
        let data = self.object(tree, Kind::Tree)?;
        for entry in TreeRefIter::from_bytes(&data, tree.kind()) {
            let entry =
                entry.map_err(|error| Error::new(format!("cannot read tree {tree}: {error}")))?;
            let id = entry.oid.to_owned();
            let found = match entry.mode.kind() {
                EntryKind::Tree => TreeEntry::Folder(id),
                EntryKind::Blob | EntryKind::BlobExecutable => TreeEntry::File(id),
                EntryKind::Link => TreeEntry::Link(id),
                EntryKind::Commit => continue,
            };
            if !visit(entry.filename, found) {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn children(&self, tree: ObjectId) -> Result<Vec<(String, TreeEntry)>> {
        let mut children = Vec::new();
        self.scan(tree, |name, entry| {
            children.push((name::text(name).into_owned(), entry));
            true
        })?;
        Ok(children)
    }

    pub(super) fn child(&self, tree: ObjectId, name: &str) -> Result<Option<TreeEntry>> {
        if let Some(known) = self.indexed_child(tree, name)? {
            return Ok(known);
        }
        let (mut found, name) = (None, name::bytes(name));
        self.scan(tree, |other, entry| {
            found = (*other == *name).then_some(entry);
            found.is_none()
        })?;
        Ok(found)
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
            self.scan(tree, |name, entry| {
                let path = path::child(&folder, &name::text(name));
                match entry {
                    TreeEntry::Folder(tree) => pending.push((path, tree)),
                    _ => visit(&path, entry),
                }
                true
            })?;
        }
        Ok(())
    }

    /// The files of `new` that `old` lacks or has otherwise. Folders that are alike are not opened.
    pub fn written(&self, old: ObjectId, new: ObjectId) -> Result<Vec<String>> {
        let mut written = Vec::new();
        let mut pending = vec![(String::new(), old, new)];
        while let Some((folder, old, new)) = pending.pop() {
            let before: rustc_hash::FxHashMap<_, _> = self.children(old)?.into_iter().collect();
            for (name, entry) in self.children(new)? {
                let path = path::child(&folder, &name);
                match (before.get(&name), entry) {
                    (Some(&same), _) if same == entry => {}
                    (Some(&TreeEntry::Folder(old)), TreeEntry::Folder(new)) => {
                        pending.push((path, old, new))
                    }
                    (_, TreeEntry::Folder(new)) => {
                        pending.push((path, new.kind().empty_tree(), new))
                    }
                    _ => written.push(path),
                }
            }
        }
        Ok(written)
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

    /// The files of `old` whose paths `new` lacks. Folders that did not change are not opened.
    pub(super) fn removed(&self, old: ObjectId, new: ObjectId) -> Result<Vec<(String, ObjectId)>> {
        let mut removed = Vec::new();
        let mut pending = vec![(String::new(), old, new)];
        while let Some((folder, old, new)) = pending.pop() {
            let kept: rustc_hash::FxHashMap<_, _> = self.children(new)?.into_iter().collect();
            for (name, entry) in self.children(old)? {
                let path = path::child(&folder, &name);
                match (entry, kept.get(&name)) {
                    (TreeEntry::File(id), None) => removed.push((path, id)),
                    (TreeEntry::Folder(old), Some(&TreeEntry::Folder(new))) if old != new => {
                        pending.push((path, old, new));
                    }
                    (TreeEntry::Folder(old), None) => {
                        pending.push((path, old, old.kind().empty_tree()))
                    }
                    _ => {}
                }
            }
        }
        removed.sort();
        Ok(removed)
    }
}
