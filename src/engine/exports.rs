//! Which file each `.beads/` folder exports to.

use std::collections::{BTreeMap, BTreeSet};

use super::role::Role;
use super::snapshot::Snapshot;
use crate::engine::config::Config;
use crate::error::Result;
use crate::git::Workspace;
use crate::text::path::{self, RepoPath};

/// For each folder that has a `.beads/`, the path of its export.
pub type Exports = BTreeMap<String, RepoPath>;

impl Snapshot {
    /// Replaces the listed settings files with the exports that they lead to.
    pub(super) fn find_exports(&mut self, workspace: &Workspace, config: &Config) -> Result<()> {
        let settings = self.files.extract_if(.., |_, (role, _)| *role == Role::BeadsSetting);
        let settings: BTreeMap<_, _> = settings.map(|(path, (_, file))| (path, file)).collect();
        let folders: BTreeSet<_> = settings.keys().map(|path| path::parent(path)).collect();
        let find = |snapshot: &Self, path: &str| match settings.get(path) {
            Some(file) => Ok(Some(file.clone())),
            None => snapshot.origin.find(workspace, path),
        };
        let text = |snapshot: &Self, path: String| -> Result<Option<String>> {
            let bytes = find(snapshot, &path)?.and_then(|f| f.read(workspace.git(), 1 << 16).ok());
            Ok(bytes
                .and_then(|bytes| crate::text::source::decode(bytes).ok())
                .map(|(text, _)| text))
        };
        for listed in folders {
            let owner = path::parent(listed);
            let redirect = text(self, path::child(listed, "redirect"))?;
            let moved = redirect.and_then(|target| path::resolve(owner, target.trim()));
            let folder = moved.as_deref().unwrap_or(listed);
            let metadata = text(self, path::child(folder, "metadata.json"))?;
            let named = metadata.and_then(|text| {
                let settings: serde_json::Value = serde_json::from_str(&text).ok()?;
                Some(settings["jsonl_export"].as_str()?.to_owned())
            });
            // Some versions of `bd` wrote their audit log's name here.
            let named = named.filter(|name| name != "interactions.jsonl");
            for name in named.iter().map(String::as_str).chain(["issues.jsonl", "beads.jsonl"]) {
                let Some(path) = path::resolve(folder, name).filter(|p| !config.excludes(p)) else {
                    continue;
                };
                if let Some(file) = find(self, &path)? {
                    let path = RepoPath::from(path);
                    self.files.insert(path.clone(), (Role::Export, file));
                    self.exports.insert(owner.to_owned(), path);
                    break;
                }
            }
        }
        Ok(())
    }
}
