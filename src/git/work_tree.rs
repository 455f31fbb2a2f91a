//! The files on disk, less those that git ignores.

use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::index::entry::Mode;
use gix::worktree::stack::state::ignore::Source as IgnoreSource;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::index::GitIndex;
use super::{Git, name};
use crate::error::{Context, Result};
use crate::text::path;

pub struct Ignores<'a> {
    stack: gix::AttributeStack<'a>,
    index: &'a GitIndex,
}

impl<'a> Ignores<'a> {
    pub fn new(git: &'a Git, index: &'a GitIndex) -> Result<Self> {
        let stack =
            git.repo.excludes(&index.file, None, IgnoreSource::WorktreeThenIdMappingIfNotSkipped);
        Ok(Self { stack: stack.context("cannot read the ignore rules")?, index })
    }

    /// Whether a rule names this path, tracked or not.
    fn matches(&mut self, path: &str, mode: Mode) -> bool {
        is_excluded(&mut self.stack, path, mode)
    }

    pub fn names_file(&mut self, path: &str) -> bool {
        self.matches(path, Mode::FILE)
    }

    fn hides_file(&mut self, path: &str) -> bool {
        !self.index.tracks(path) && self.matches(path, Mode::FILE)
    }
}

/// Says of a file whether git ignores it by the rules that `tree` holds, whatever is checked out.
pub fn ignored_in(git: &Git, tree: ObjectId) -> Result<impl FnMut(&str) -> bool> {
    let failed = "cannot read the ignore rules";
    let index = git.repo.index_from_tree(&tree).context(failed)?;
    let mut stack = git.repo.excludes(&index, None, IgnoreSource::IdMapping).context(failed)?;
    Ok(move |path: &str| is_excluded(&mut stack, path, Mode::FILE))
}

fn is_excluded(stack: &mut gix::AttributeStack, path: &str, mode: Mode) -> bool {
    let found = stack.at_path(name::on_disk(Path::new(""), path), Some(mode));
    found.is_ok_and(|found| found.is_excluded())
}

#[derive(Clone)]
pub struct DiskEntry {
    pub path: String,
    pub full: PathBuf,
    pub kind: DiskEntryKind,
    /// Git ignores it, and it is listed only because it lies in a folder that is always read.
    pub ignored: bool,
}

#[derive(Clone)]
pub enum DiskEntryKind {
    File,
    Link,
    /// A folder that could not be listed, and why.
    Closed(String),
}

fn relative(root: &Path, full: &Path) -> String {
    name::of_path(full.strip_prefix(root).unwrap_or(full))
}

/// The wanted files below `folder`. Links to folders are not followed, so there is no loop.
/// A folder with the name `always` is listed even where git ignores it.
pub fn walk(
    root: &Path,
    folder: &str,
    always: Option<&str>,
    mut ignores: Option<&mut Ignores>,
    wanted: impl Fn(&str) -> bool,
) -> Vec<DiskEntry> {
    select(&list(root, folder, always, ignores.as_deref_mut()), always, ignores, wanted)
}

/// Of the files that `list` gave, those that are wanted and that git does not ignore.
pub(super) fn select(
    listed: &[DiskEntry],
    always: Option<&str>,
    mut ignores: Option<&mut Ignores>,
    wanted: impl Fn(&str) -> bool,
) -> Vec<DiskEntry> {
    let selected = listed.iter().filter_map(|found| {
        if matches!(found.kind, DiskEntryKind::Closed(_)) {
            return Some(found.clone());
        }
        let path = Some(&found.path).filter(|path| wanted(path))?;
        let ignored = ignores.as_mut().is_some_and(|ignores| ignores.hides_file(path));
        (!ignored || is_kept(path, always)).then(|| DiskEntry { ignored, ..found.clone() })
    });
    selected.collect()
}

fn is_kept(path: &str, always: Option<&str>) -> bool {
    path.split('/').any(|name| Some(name) == always)
}

/// Every file below `folder`, but for those in ignored folders.
pub(super) fn list(
    root: &Path,
    folder: &str,
    always: Option<&str>,
    mut ignores: Option<&mut Ignores>,
) -> Vec<DiskEntry> {
    let is_kept = |path: &str| is_kept(path, always);
    let mut found = Vec::new();
    let mut entries = WalkDir::new(name::on_disk(root, folder)).min_depth(1).into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let full = error.path().unwrap_or(root).to_owned();
                let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
                let path = relative(root, &full);
                // Its own ignore rules cannot be read either, so only what git tracks tells.
                let ignored = ignores.as_mut().is_some_and(|ignores| {
                    !ignores.index.tracks_below(&path) || ignores.matches(&path, Mode::DIR)
                });
                let ignored = ignored && is_kept(&path);
                found.push(DiskEntry { path, full, kind: DiskEntryKind::Closed(cause), ignored });
                continue;
            }
        };
        let path = relative(root, entry.path());
        let file_type = entry.file_type();
        if file_type.is_dir() {
            let name = path::file_name(&path);
            let skipped = match &mut ignores {
                _ if name == ".git" => true,
                // Git takes such a folder for neither an ignored one nor another repository.
                Some(ignores) if ignores.index.tracks_below(&path) => false,
                Some(ignores) => {
                    (!is_kept(&path) && ignores.matches(&path, Mode::DIR))
                        || entry.path().join(".git").exists()
                }
                None => name == "node_modules",
            };
            if skipped {
                entries.skip_current_dir();
            }
        } else if file_type.is_file() || file_type.is_symlink() {
            let kind = if file_type.is_file() { DiskEntryKind::File } else { DiskEntryKind::Link };
            found.push(DiskEntry { path, full: entry.into_path(), kind, ignored: false });
        }
    }
    found
}

/// The folders with this name beside staged files, found without listing the whole work tree.
pub fn folders_named(name: &str, root: &Path, index: &GitIndex) -> Vec<String> {
    /// Fewer folders than this are looked into before the threads would have started.
    const MANY: usize = 512;
    let found = |folder: &String| {
        let path = path::child(folder, name);
        name::on_disk(root, &path).symlink_metadata().is_ok_and(|m| m.is_dir()).then_some(path)
    };
    match index.folders() {
        few if few.len() < MANY => few.iter().filter_map(found).collect(),
        many => many.par_iter().filter_map(found).collect(),
    }
}
