//! The index: what is about to be committed.

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Mode, Stat, stat};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::tree::TreeEntry;
use super::{File, Git, name};
use crate::error::{Context, Error, Result};
use crate::text::{limits, path};

pub struct GitIndex {
    pub(super) file: gix::index::File,
    /// For the entries that were looked for on disk, the blob and the size of what is there.
    on_disk: Mutex<FxHashMap<usize, Option<(ObjectId, u64)>>>,
}

/// A path whose staged state differs from a commit's.
pub struct StagedPath {
    pub path: String,
    pub committed: Option<TreeEntry>,
}

fn entry_of(entry: &gix::index::Entry) -> Option<TreeEntry> {
    match entry.mode {
        // `git add -N` stages a name only, and a commit leaves it out.
        _ if entry.flags.contains(Flags::INTENT_TO_ADD) => None,
        Mode::SYMLINK => Some(TreeEntry::Link(entry.id)),
        Mode::DIR => Some(TreeEntry::Folder(entry.id)),
        Mode::COMMIT => None,
        _ => Some(TreeEntry::File(entry.id)),
    }
}

impl GitIndex {
    /// Reads the file that `GIT_INDEX_FILE` names, as under `git commit -a`, or else the usual one.
    pub fn open(git: &Git) -> Result<Self> {
        let (mut path, hash) = (git.repo.index_path(), git.repo.object_hash());
        if let Some(named) = std::env::var_os("GIT_INDEX_FILE") {
            // Git names it from the root, and a hook may have changed directory since.
            let from_root = git.work_tree().map(|root| root.join(named));
            path = from_root.filter(|path| path.exists()).unwrap_or(path);
            if !path.exists() {
                let message =
                    format!("GIT_INDEX_FILE names {}, which does not exist", path.display());
                return Err(Error::new(message));
            }
        }
        // Git does not verify the checksum when it reads the index either.
        let file = gix::index::File::at_or_default(path, hash, true, Default::default());
        Ok(Self { file: file.context("cannot read the index")?, on_disk: Mutex::default() })
    }

    fn path_of(&self, entry: &gix::index::Entry) -> Cow<'_, str> {
        name::text(entry.path(&self.file))
    }

    fn place_of(&self, path: &str) -> Option<usize> {
        self.file.entry_index_by_path(name::bytes(path).as_bstr()).ok()
    }

    fn below(&self, folder: &str) -> &[gix::index::Entry] {
        if folder.is_empty() {
            return self.file.entries();
        }
        self.file.prefixed_entries(name::bytes(&format!("{folder}/")).as_bstr()).unwrap_or_default()
    }

    /// Visits every staged file and link, opening the folders of a sparse index. The flag says that
    /// a sparse checkout keeps the file off the disk.
    pub fn walk(&self, git: &Git, visit: &mut dyn FnMut(&str, TreeEntry, bool)) -> Result<()> {
        for staged in self.file.entries() {
            let path = self.path_of(staged);
            match entry_of(staged) {
                Some(TreeEntry::Folder(tree)) => {
                    let folder = path.trim_end_matches('/');
                    git.walk(tree, folder, &mut |path, entry| visit(path, entry, true))?;
                }
                Some(entry) => visit(&path, entry, staged.flags.contains(Flags::SKIP_WORKTREE)),
                None => {}
            }
        }
        Ok(())
    }

    pub fn entry(&self, git: &Git, path: &str) -> Result<Option<TreeEntry>> {
        if let Some(staged) = self.file.entry_by_path(name::bytes(path).as_bstr()) {
            return Ok(entry_of(staged));
        }
        for (slash, _) in path.match_indices('/').filter(|_| self.file.is_sparse()) {
            let (folder, rest) = path.split_at(slash + 1);
            if let Some(sparse) = self.file.entry_by_path(name::bytes(folder).as_bstr()) {
                return git.entry(sparse.id, rest);
            }
        }
        Ok(None)
    }

    /// A quick test, which may say yes in vain.
    pub fn may_have_path_with(&self, part: &str) -> bool {
        self.file.is_sparse()
            || memchr::memmem::find(self.file.path_backing(), part.as_bytes()).is_some()
    }

    pub fn tracks(&self, path: &str) -> bool {
        self.place_of(path).is_some()
    }

    pub(super) fn tracks_below(&self, folder: &str) -> bool {
        !self.below(folder).is_empty()
    }

    pub fn paths_below(&self, folder: &str) -> impl Iterator<Item = Cow<'_, str>> {
        self.below(folder).iter().map(|entry| self.path_of(entry))
    }

    pub fn is_unmerged(&self, path: &str) -> bool {
        self.place_of(path).is_some_and(|place| self.file.entry(place).stage_raw() != 0)
    }

    /// Every folder that holds a staged file, the root included.
    pub(super) fn folders(&self) -> Vec<String> {
        let mut folders = vec![String::new()];
        let mut previous: &[u8] = b"";
        for entry in self.file.entries() {
            let path = entry.path(&self.file).as_bytes();
            let folder = &path[..memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1)];
            if folder != previous {
                let new = memchr::memchr_iter(b'/', folder)
                    .filter(|&at| !previous.starts_with(&folder[..=at]));
                folders.extend(new.map(|at| name::text(&folder[..at]).into_owned()));
                previous = folder;
            }
        }
        folders
    }

    /// `file` with its blob's ID, if it is on disk and git tracks it, so that it is parsed only once.
    pub fn identified(&self, git: &Git, path: &str, file: &File) -> File {
        let File::Disk(full, None) = file else { return file.clone() };
        let Some(place) = self.place_of(path) else { return file.clone() };
        let hashed = || {
            let bytes = file.read(None, limits::DOCUMENT_BYTES).ok()?;
            Some((git.hash(&bytes)?, bytes.len() as u64))
        };
        let remembered = self.on_disk.lock().get(&place).copied();
        let known = remembered.unwrap_or_else(|| {
            let known = self.unchanged(place, full).or_else(hashed);
            *self.on_disk.lock().entry(place).or_insert(known)
        });
        File::Disk(full.clone(), known)
    }

    /// An entry's blob and size, if its file has the size and the times that git recorded.
    fn unchanged(&self, place: usize, full: &Path) -> Option<(ObjectId, u64)> {
        let (staged, metadata) =
            (self.file.entry(place), gix::index::fs::Metadata::from_path_no_follow(full).ok()?);
        let exact = stat::Options { use_nsec: true, ..Default::default() };
        let is_unchanged = Stat::from_fs(&metadata).ok()?.matches(&staged.stat, exact)
            && !staged.flags.contains(Flags::INTENT_TO_ADD)
            && !staged.stat.is_racy(self.file.timestamp(), exact);
        is_unchanged.then_some((staged.id, metadata.len()))
    }

    /// Does `work`, while another thread looks for the staged files on disk.
    pub(super) fn looking_ahead<T>(&self, root: &Path, work: impl FnOnce() -> T) -> T {
        let is_done = AtomicBool::new(false);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                let entries = self.file.entries().iter().enumerate();
                for (place, entry) in entries.take_while(|_| !is_done.load(Ordering::Relaxed)) {
                    let known = self.unchanged(place, &name::on_disk(root, &self.path_of(entry)));
                    self.on_disk.lock().extend(known.map(|known| (place, Some(known))));
                }
            });
            let result = work();
            is_done.store(true, Ordering::Relaxed);
            result
        })
    }

    /// After files were written.
    pub fn forget_disk(&self) {
        self.on_disk.lock().clear();
    }

    /// Where the index differs from `tree`. Git keeps the ID of each staged folder that has not
    /// changed since it was last written, so only the others are opened.
    pub fn differences(&self, git: &Git, tree: ObjectId) -> Result<Vec<StagedPath>> {
        let mut found = Vec::new();
        let mut pending = vec![(String::new(), tree, self.file.tree())];
        while let Some((folder, tree, cached)) = pending.pop() {
            if cached.is_some_and(|cached| cached.num_entries.is_some() && cached.id == tree) {
                continue;
            }
            let mut committed: FxHashMap<_, _> = git.children(tree)?.into_iter().collect();
            let cached_children = cached.into_iter().flat_map(|cached| &cached.children);
            let cached_children: FxHashMap<_, _> =
                cached_children.map(|own| (own.name.as_slice(), own)).collect();
            for (name, staged) in self.children(git, &folder)? {
                let path = path::child(&folder, &name);
                let old = committed.remove(&name);
                match (staged, old) {
                    (Staged::TreeEntry(staged), Some(old)) if staged == old => {}
                    (Staged::Folder | Staged::TreeEntry(TreeEntry::Folder(_)), _) => {
                        let tree =
                            old.and_then(TreeEntry::tree).unwrap_or(tree.kind().empty_tree());
                        if let Some(TreeEntry::File(_) | TreeEntry::Link(_)) = old {
                            found.push(StagedPath { path: path.clone(), committed: old });
                        }
                        let cached = cached_children.get(&*name::bytes(&name)).copied();
                        pending.push((path, tree, cached));
                    }
                    (_, Some(old @ TreeEntry::Folder(_))) => {
                        found.push(StagedPath { path, committed: None });
                        committed.insert(name, old);
                    }
                    (_, committed) => found.push(StagedPath { path, committed }),
                }
            }
            for (name, old) in committed {
                let path = path::child(&folder, &name);
                let mut removed = |path: &str, old| {
                    found.push(StagedPath { path: path.into(), committed: Some(old) })
                };
                match old {
                    TreeEntry::Folder(tree) => git.walk(tree, &path, &mut removed)?,
                    _ => removed(&path, old),
                }
            }
        }
        Ok(found)
    }

    /// What is staged directly in `folder`.
    fn children(&self, git: &Git, folder: &str) -> Result<Vec<(String, Staged)>> {
        let mut rest = self.below(folder);
        let skip = if folder.is_empty() { 0 } else { name::bytes(folder).len() + 1 };
        let sparse = rest.first().is_none_or(|first| first.path(&self.file).len() == skip);
        if sparse && let Some(TreeEntry::Folder(tree)) = self.entry(git, &format!("{folder}/"))? {
            let children = git.children(tree)?.into_iter();
            return Ok(children.map(|(name, entry)| (name, Staged::TreeEntry(entry))).collect());
        }
        let mut children = Vec::new();
        while let Some(first) = rest.first() {
            let full = first.path(&self.file).as_bytes();
            let (name, staged, taken) = match memchr::memchr(b'/', &full[skip..]) {
                Some(slash) if skip + slash + 1 < full.len() => {
                    let prefix = &full[..=skip + slash];
                    let taken = rest.partition_point(|e| e.path(&self.file).starts_with(prefix));
                    (&full[skip..skip + slash], Some(Staged::Folder), taken)
                }
                _ if first.stage_raw() != 0 => (&full[skip..], Some(Staged::Unmerged), 1),
                slash => {
                    let name = &full[skip..slash.map_or(full.len(), |slash| skip + slash)];
                    (name, entry_of(first).map(Staged::TreeEntry), 1)
                }
            };
            children.extend(staged.map(|staged| (name::text(name).into_owned(), staged)));
            rest = &rest[taken.max(1)..];
        }
        children.dedup_by(|a, b| a.0 == b.0);
        Ok(children)
    }
}

enum Staged {
    TreeEntry(TreeEntry),
    Folder,
    Unmerged,
}
