//! The documents that settings files lead to.
//!
//! Settings that git ignores, and folders outside the project, belong to one checkout. They apply
//! to its work tree, its index and the commits that those are compared with.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Snapshot;
use crate::engine::config::Config;
use crate::error::Result;
use crate::formats::{self, FORMATS, Located, Settings};
use crate::git::{File, Origin, Workspace, name};
use crate::model::kind::Reason;
use crate::text::path::{self, RepoPath};

/// No settings file that names another is anywhere near this long.
const LOCATOR_BYTES: u64 = 1 << 16;

struct SettingsFiles<'a> {
    workspace: &'a Workspace,
    config: &'a Config,
    origin: Origin,
    /// The settings files that the snapshot listed.
    files: BTreeMap<RepoPath, File>,
    /// Otherwise it is a commit that is checked by itself, and the disk is not looked at.
    is_local: bool,
    /// The formats' own folders that are on disk, whatever git makes of them.
    folders: Vec<RepoPath>,
}

enum Place {
    Inside(String),
    Outside(PathBuf),
}

/// Replaces the snapshot's locators with the documents that they lead to.
pub fn add(
    snapshot: &mut Snapshot,
    workspace: &Workspace,
    config: &Config,
    is_local: bool,
) -> Result<()> {
    let found = snapshot.files.extract_if(.., |_, (class, _)| class.reason == Reason::Locator);
    let files = found.map(|(path, (_, file))| (path, file)).collect();
    let folders = if is_local { own_folders(snapshot, workspace) } else { Vec::new() };
    let settings =
        SettingsFiles { workspace, config, origin: snapshot.origin, files, is_local, folders };
    for Located { path, class, serves } in formats::locate(&settings)? {
        let Some((path, file)) = settings.find(&path)? else { continue };
        snapshot.files.insert(path.clone(), (class, file));
        snapshot.served.insert(serves, path);
    }
    Ok(())
}

/// Only a folder above a document can apply to one.
fn own_folders(snapshot: &Snapshot, workspace: &Workspace) -> Vec<RepoPath> {
    let mut above = BTreeSet::from([""]);
    for (path, _) in snapshot.files.iter().filter(|(_, (class, _))| class.reason == Reason::Named) {
        let mut folder = path::parent(path);
        while above.insert(folder) {
            folder = path::parent(folder);
        }
    }
    let own = FORMATS.iter().filter_map(|format| format.folder).filter(|own| !own.is_journalled);
    let candidates =
        own.flat_map(|own| above.iter().map(move |folder| path::child(folder, own.name)));
    let present = candidates.filter(|path| name::on_disk(&workspace.root, path).is_dir());
    present.map(RepoPath::from).collect()
}

impl SettingsFiles<'_> {
    /// Outside the project, only a plain file in a format's own folder is read, so that a
    /// settings file cannot have just anything on this machine quoted in a report.
    fn place(&self, path: &str) -> Option<Place> {
        let may_leave =
            path.starts_with("../") || path.contains("/../") || Path::new(path).has_root();
        if !may_leave {
            return Some(Place::Inside(path.into()));
        }
        let root = self.is_local.then_some(&self.workspace.root)?;
        let folder = name::on_disk(root, path::parent(path)).canonicalize().ok()?;
        let full = folder.join(path::file_name(path));
        if let Ok(inside) = full.strip_prefix(root) {
            return Some(Place::Inside(name::of_path(inside)));
        }
        let is_plain = full.symlink_metadata().is_ok_and(|found| found.is_file());
        let is_own = formats::owner(&name::of_path(&full)).is_some();
        (is_plain && is_own).then_some(Place::Outside(full))
    }

    fn in_project(&self, path: &str) -> Result<Option<File>> {
        match self.files.get(path) {
            Some(file) => Ok(Some(file.clone())),
            None => self.origin.find(self.workspace, path),
        }
    }

    fn find(&self, path: &str) -> Result<Option<(RepoPath, File)>> {
        Ok(match self.place(path) {
            Some(Place::Inside(path)) if !self.config.excludes(&path) => {
                self.in_project(&path)?.map(|file| (path.into(), file))
            }
            Some(Place::Outside(full)) => {
                let root = name::of_path(&self.workspace.root);
                let whole = name::of_path(&full);
                let shown = path::relative(&root, whole.trim_start_matches('/'));
                Some((shown.into(), File::Disk(full, None)))
            }
            _ => None,
        })
    }
}

impl Settings for SettingsFiles<'_> {
    fn locators(&self) -> Vec<&RepoPath> {
        self.files.keys().chain(&self.folders).collect()
    }

    fn has(&self, path: &str) -> Result<bool> {
        Ok(self.find(path)?.is_some())
    }

    fn text(&self, path: &str) -> Result<Option<String>> {
        let workspace = self.workspace;
        let text = |file: File| Some(file.text(workspace.git(), LOCATOR_BYTES).ok()??.0);
        let path = match self.place(path) {
            Some(Place::Inside(path)) => path,
            Some(Place::Outside(full)) => return Ok(text(File::Disk(full, None))),
            None => return Ok(None),
        };
        match self.in_project(&path)?.and_then(text) {
            None if self.is_local => {
                match Origin::WorkTree.find(workspace, &path)?.and_then(text) {
                    Some(text) if workspace.would_ignore(&path)? => Ok(Some(text)),
                    _ => Ok(None),
                }
            }
            stored => Ok(stored),
        }
    }
}
