//! Which file each `.beads/` folder exports to.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::model::kind::{Classification, Reason};
use crate::text::data::Syntax;
use crate::text::path::{self, RepoPath};

pub const FOLDER: &str = ".beads";
const DEFAULT_NAMES: [&str; 2] = ["issues.jsonl", "beads.jsonl"];

/// Whether this file helps to find an export.
pub fn is_setting(path: &str) -> bool {
    let name = path::file_name(path);
    path::folders(path).next() == Some(FOLDER)
        && (matches!(name, "metadata.json" | "config.yaml" | "redirect")
            || DEFAULT_NAMES.contains(&name))
}

/// The files of one revision, before any is read as a document.
pub trait Settings {
    fn locators(&self) -> Vec<&RepoPath>;
    /// Whether the file is there, and the configuration does not exclude it.
    fn has(&self, path: &str) -> Result<bool>;
    /// The text of a small file.
    fn text(&self, path: &str) -> Result<Option<String>>;
}

/// A document that applies to a folder and everything below it.
pub struct Located {
    pub path: RepoPath,
    pub class: Classification,
    pub serves: String,
}

pub fn locate(files: &dyn Settings) -> Result<Vec<Located>> {
    let locators = files.locators().into_iter().map(|path| &**path);
    let with_settings: BTreeSet<_> =
        locators.clone().filter(|path| is_setting(path)).map(path::parent).collect();
    // Of a `.beads/` folder that git ignores, only the `redirect` file is read.
    let on_disk = locators.filter(|path| path::file_name(path) == FOLDER);
    let mut exports = Vec::new();
    for listed in on_disk.chain(with_settings.iter().copied()).collect::<BTreeSet<_>>() {
        let owner = path::parent(listed);
        let redirect = files.text(&path::child(listed, "redirect"))?;
        let folder = match redirect.as_deref().and_then(target) {
            Some(target) => joined(owner, &target),
            None if with_settings.contains(listed) => listed.into(),
            None => continue,
        };
        for name in names(files, &folder)? {
            let path = joined(&folder, &name);
            if files.has(&path)? {
                let class = super::BEADS.because(Reason::Named);
                exports.push(Located { path: path.into(), class, serves: owner.into() });
                break;
            }
        }
    }
    Ok(exports)
}

/// The first line of a `redirect` that is no comment.
fn target(redirect: &str) -> Option<String> {
    let line =
        redirect.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'))?;
    Some(line.replace('\\', "/"))
}

/// It may lead out of the project, as a worktree's redirect does.
fn joined(folder: &str, written: &str) -> String {
    let is_absolute = |path: &str| std::path::Path::new(path).has_root();
    let whole = if is_absolute(written) { written.into() } else { path::child(folder, written) };
    path::resolve("", &whole).filter(|_| !is_absolute(&whole)).unwrap_or(whole)
}

/// The names that the export may have, likeliest first.
fn names(files: &dyn Settings, folder: &str) -> Result<Vec<String>> {
    let configured = files.text(&joined(folder, "config.yaml"))?.and_then(|text| {
        let settings = Syntax::Yaml.parse_all(&text).ok()?;
        let name = settings.get("export.path").or_else(|| settings.get("export")?.get("path"))?;
        name.as_str().filter(|name| !name.is_empty()).map(str::to_owned)
    });
    // `bd` writes there and nowhere else, so any other file is an old one.
    if let Some(name) = configured {
        return Ok(vec![name]);
    }
    let named = files.text(&joined(folder, "metadata.json"))?.and_then(|text| {
        let settings: serde_json::Value = serde_json::from_str(&text).ok()?;
        Some(settings["jsonl_export"].as_str()?.to_owned())
    });
    // Some versions of `bd` wrote their audit log's name here.
    let named = named.filter(|name| name != "interactions.jsonl");
    Ok(named.into_iter().chain(DEFAULT_NAMES.map(str::to_owned)).collect())
}
