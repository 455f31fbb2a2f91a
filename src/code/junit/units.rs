//! Go modules and Rust crates, whose names start the names in a report.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::model::code::{ModuleFile, SourceFile};
use crate::text::path;

/// A file that many test binaries include has a name in each. This also ends a circle of modules.
const MOST_PREFIXES: usize = 256;

pub struct BuildUnit {
    manifest: String,
    name: String,
    /// The root file of each target that a crate declares, with what nextest calls that target.
    targets: FxHashMap<String, String>,
}

pub fn is_manifest(path: &str) -> bool {
    matches!(path::file_name(path), "go.mod" | "Cargo.toml")
}

impl BuildUnit {
    pub fn read(manifest: &str, text: &str) -> Option<Self> {
        let word =
            |rest: &str| Some(rest.split_whitespace().next()?.trim_matches(['"', '\'']).into());
        let lines: Vec<_> = text.lines().map(str::trim).collect();
        let mut name = lines.iter().find_map(|line| word(line.strip_prefix("module ")?));
        let mut targets = FxHashMap::default();
        for table in lines.chunk_by(|_, next| !next.starts_with('[')) {
            let value = |key| -> Option<String> {
                let mut rests = table.iter().filter_map(|line| line.strip_prefix(key));
                rests.find_map(|rest| word(rest.trim_start().strip_prefix('=')?))
            };
            let target = match table[0].trim_start_matches('[').split(']').next()? {
                "package" => {
                    name = value("name");
                    None
                }
                "lib" => Some(String::new()),
                "test" => value("name"),
                kind @ ("bin" | "bench" | "example") => {
                    value("name").map(|own| format!("{kind}/{own}"))
                }
                _ => None,
            };
            let root = value("path").and_then(|root| path::resolve(path::parent(manifest), &root));
            targets.extend(root.zip(target));
        }
        Some(Self { manifest: manifest.into(), name: name?, targets })
    }
}

pub struct Units<'a>(FxHashMap<&'a str, &'a BuildUnit>);

impl<'a> Units<'a> {
    pub fn new(units: &'a [BuildUnit]) -> Self {
        Self(units.iter().map(|unit| (unit.manifest.as_str(), unit)).collect())
    }

    /// The unit of the nearest such manifest, and the path from its folder.
    fn around<'p>(&self, path: &'p str, manifest: &str) -> Option<(&'a BuildUnit, &'p str)> {
        path::ancestors(path).find_map(|folder| {
            let unit = self.0.get(path::child(folder, manifest).as_str())?;
            Some((*unit, path[folder.len()..].trim_start_matches('/')))
        })
    }

    /// A Go file's import path. It is empty below no `go.mod`.
    pub fn package(&self, path: &str) -> String {
        self.around(path, "go.mod").map_or(String::new(), |(module, inside)| {
            path::child(&module.name, path::parent(inside)).trim_end_matches('/').into()
        })
    }

    pub fn crate_name(&self, path: &str) -> &'a str {
        self.around(path, "Cargo.toml").map_or("", |(unit, _)| &unit.name)
    }

    /// For each file, what nextest may put before its tests' names: the binary, and then the modules.
    /// The file's path gives one prefix, and each `mod` that leads to it gives another.
    pub fn prefixes(&self, files: &[&SourceFile]) -> Vec<Vec<String>> {
        let paths = files.iter().map(|file| &*file.source.path).zip(0..);
        let rust: FxHashMap<_, usize> = paths.filter(|(path, _)| path.ends_with(".rs")).collect();
        let mut prefixes = vec![Vec::new(); files.len()];
        let mut pending = VecDeque::new();
        for (&path, &file) in &rust {
            let unit = self.around(path, "Cargo.toml");
            let declared = unit.and_then(|(unit, _)| unit.targets.get(path)).cloned();
            let inside = unit.map_or(path, |(_, inside)| inside);
            pending.push_back((file, declared.unwrap_or_else(|| by_path(inside))));
        }
        while let Some((file, prefix)) = pending.pop_front() {
            if prefixes[file].contains(&prefix) || prefixes[file].len() >= MOST_PREFIXES {
                continue;
            }
            for module in &files[file].modules {
                let mut paths = module_paths(&files[file].source.path, module);
                let found = paths.find_map(|path| rust.get(path.as_str()));
                pending.extend(found.map(|&inner| (inner, path::child(&prefix, &module.name))));
            }
            prefixes[file].push(prefix);
        }
        prefixes
    }
}

/// The files that a `mod name;` in the file `from` may mean, likeliest first.
fn module_paths(from: &str, module: &ModuleFile) -> impl Iterator<Item = String> {
    let (name, parent) = (&module.name, path::parent(from));
    let usual = [from.trim_end_matches(".rs"), parent].into_iter().flat_map(move |folder| {
        [format!("{name}.rs"), format!("{name}/mod.rs")].map(|to| path::child(folder, &to))
    });
    module.path.iter().filter_map(move |to| path::resolve(parent, to)).chain(usual)
}

/// `cart/items` for `src/cart/items.rs`, and `cli/hook` for `tests/cli/hook.rs`.
fn by_path(path: &str) -> String {
    let names: Vec<_> = path.trim_end_matches(".rs").split('/').collect();
    let root =
        names.iter().position(|name| matches!(*name, "src" | "tests" | "benches" | "examples"));
    match &names[root.map_or(0, |root| root + 1)..] {
        [modules @ .., "lib" | "main" | "mod"] | modules => modules.join("/"),
    }
}
