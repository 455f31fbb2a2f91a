//! The documents that settings files lead to.
//!
//! LocalSettings that git ignores, and folders outside the project, belong to one checkout. They apply
//! to its work tree, its index and the commits that those are compared with.

use std::collections::BTreeSet;

use super::Snapshot;
use crate::engine::config::Config;
use crate::engine::discovery::Locators;
use crate::error::Result;
use crate::formats::{self, FORMATS, Located, Settings};
use crate::git::{File, Origin, Workspace, name};
use crate::model::kind::Reason;
use crate::text::path::{self, RepoPath};

struct LocalSettings<'a> {
    stored: Locators<'a>,
    /// `None` for a commit that is checked by itself.
    on_disk: Option<Locators<'a>>,
    /// The formats' own folders that are on disk, whatever git makes of them.
    folders: Vec<RepoPath>,
}

enum Place {
    Inside(String),
    Outside(std::path::PathBuf),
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
    let locators = |origin, files| Locators { workspace, config, origin, files };
    let settings = LocalSettings {
        stored: locators(snapshot.origin, files),
        on_disk: is_local.then(|| locators(Origin::WorkTree, Default::default())),
        folders: if is_local { own_folders(snapshot, workspace) } else { Vec::new() },
    };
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
    candidates
        .filter(|path| name::on_disk(&workspace.root, path).is_dir())
        .map(RepoPath::from)
        .collect()
}

impl LocalSettings<'_> {
    /// Outside the project, only a plain file in a format's own folder is read, so that a
    /// settings file cannot have just anything on this machine quoted in a report.
    fn place(&self, path: &str) -> Option<Place> {
        if !path.starts_with("../")
            && !path.contains("/../")
            && !std::path::Path::new(path).has_root()
        {
            return Some(Place::Inside(path.into()));
        }
        let root = &self.on_disk.as_ref()?.workspace.root;
        let full = name::on_disk(root, path::parent(path))
            .canonicalize()
            .ok()?
            .join(path::file_name(path));
        if let Ok(inside) = full.strip_prefix(root) {
            return Some(Place::Inside(name::of_path(inside)));
        }
        let is_plain = full.symlink_metadata().is_ok_and(|found| found.is_file());
        let is_own = formats::owner(&name::of_path(&full)).is_some();
        (is_plain && is_own).then_some(Place::Outside(full))
    }

    fn find(&self, path: &str) -> Result<Option<(RepoPath, File)>> {
        Ok(match self.place(path) {
            Some(Place::Inside(path)) if self.stored.has(&path)? => {
                self.stored.find(&path)?.map(|file| (path.into(), file))
            }
            Some(Place::Outside(full)) => {
                let root = name::of_path(&self.stored.workspace.root);
                let whole = name::of_path(&full);
                let shown = path::relative(&root, whole.trim_start_matches('/'));
                Some((shown.into(), File::Disk(full, None)))
            }
            _ => None,
        })
    }
}

impl Settings for LocalSettings<'_> {
    fn locators(&self) -> Vec<&RepoPath> {
        self.stored.locators().into_iter().chain(&self.folders).collect()
    }

    fn has(&self, path: &str) -> Result<bool> {
        Ok(self.find(path)?.is_some())
    }

    fn text(&self, path: &str) -> Result<Option<String>> {
        let workspace = self.stored.workspace;
        match (self.place(path), &self.on_disk) {
            (Some(Place::Inside(path)), on_disk) => match (self.stored.text(&path)?, on_disk) {
                (None, Some(on_disk)) => match on_disk.text(&path)? {
                    Some(text) if workspace.would_ignore(&path)? => Ok(Some(text)),
                    _ => Ok(None),
                },
                (stored, _) => Ok(stored),
            },
            (Some(Place::Outside(full)), Some(on_disk)) => {
                let files = [(path.into(), File::Disk(full, None))].into();
                Locators { files, ..*on_disk }.text(path)
            }
            _ => Ok(None),
        }
    }
}
