//! Which file each `.beads/` folder exports to.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::model::claim::Reason;
use crate::model::format::{Files, Located};
use crate::text::path;

pub const FOLDER: &str = ".beads";
const DEFAULT_NAMES: [&str; 2] = ["issues.jsonl", "beads.jsonl"];

/// Whether this file helps to find an export.
pub fn is_setting(path: &str) -> bool {
    let name = path::file_name(path);
    path::folders(path).next() == Some(FOLDER)
        && (matches!(name, "metadata.json" | "redirect") || DEFAULT_NAMES.contains(&name))
}

pub fn locate(files: &dyn Files) -> Result<Vec<Located>> {
    let settings = files.locators().into_iter().filter(|path| is_setting(path));
    let folders: BTreeSet<_> = settings.map(|path| path::parent(path)).collect();
    let mut exports = Vec::new();
    for listed in folders {
        let owner = path::parent(listed);
        let redirect = files.text(&path::child(listed, "redirect"))?;
        let moved = redirect.and_then(|target| path::resolve(owner, target.trim()));
        let folder = moved.as_deref().unwrap_or(listed);
        let named = files.text(&path::child(folder, "metadata.json"))?.and_then(|text| {
            let settings: serde_json::Value = serde_json::from_str(&text).ok()?;
            Some(settings["jsonl_export"].as_str()?.to_owned())
        });
        // Some versions of `bd` wrote their audit log's name here.
        let named = named.filter(|name| name != "interactions.jsonl");
        let names = named.iter().map(String::as_str).chain(DEFAULT_NAMES);
        for path in names.filter_map(|name| path::resolve(folder, name)) {
            if files.has(&path)? {
                let claim = super::BEADS.claim(Reason::Named);
                exports.push(Located { path: path.into(), claim, serves: owner.into() });
                break;
            }
        }
    }
    Ok(exports)
}
