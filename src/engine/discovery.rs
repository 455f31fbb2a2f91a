//! The claim on a file under a configuration, and the files that lead to others.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use super::config::Config;
use crate::error::Result;
use crate::formats;
use crate::formats::Settings;
use crate::git::{File, Origin, Workspace};
use crate::model::kind::{Classification, Reason};
use crate::text::path::{self, RepoPath};
use crate::text::source;

/// No settings file that names another is anywhere near this long.
const LOCATOR_BYTES: u64 = 1 << 16;

/// Fewer paths than this are judged before a second thread could help.
pub const MANY_PATHS: usize = 64;

pub fn classify(path: &str, config: &Config) -> Option<Classification> {
    let readable = path::has_extension(path, &["md", "markdown", "json", "yaml", "yml", "jsonl"]);
    // A format's own folder is hidden, and may hold files of any name.
    if !readable && (!path::parent(path).contains('.') || formats::owner(path).is_none()) {
        return None;
    }
    let known = || config.classes.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&class) = known().get(path) {
        return class;
    }
    let included =
        || (readable && config.includes(path)).then(|| formats::unnamed(Reason::Included));
    // `include` makes a document of what would only be looked into.
    let found = formats::classify(path);
    let is_firm = |class: &Classification| match class.reason {
        Reason::Mentioned | Reason::Unnamed | Reason::Possible => false,
        reason => reason != Reason::Likely || !path::is_markdown(path),
    };
    let class =
        found.filter(is_firm).or_else(included).or(found).filter(|_| !config.excludes(path));
    *known().entry(path.into()).or_insert(class)
}

/// Why a file that has no claim on it would have had one.
pub fn skip_reason(path: &str, config: &Config) -> Option<&'static str> {
    if !path::is_markdown(path) && !path::is_data(path) && !path.ends_with(".jsonl") {
        return None;
    }
    let is_candidate =
        |class: Classification| !matches!(class.reason, Reason::Mentioned | Reason::Unnamed);
    let is_excluded = config.excludes(path) && formats::classify(path).is_some_and(is_candidate);
    is_excluded.then_some("the configuration excludes it").or_else(|| formats::skipped(path))
}

pub struct Locators<'a> {
    pub workspace: &'a Workspace,
    pub config: &'a Config,
    pub origin: Origin,
    pub files: BTreeMap<RepoPath, File>,
}

impl Locators<'_> {
    pub fn find(&self, path: &str) -> Result<Option<File>> {
        match self.files.get(path) {
            Some(file) => Ok(Some(file.clone())),
            None => self.origin.find(self.workspace, path),
        }
    }
}

impl Settings for Locators<'_> {
    fn locators(&self) -> Vec<&RepoPath> {
        self.files.keys().collect()
    }

    fn has(&self, path: &str) -> Result<bool> {
        Ok(!self.config.excludes(path) && self.find(path)?.is_some())
    }

    fn text(&self, path: &str) -> Result<Option<String>> {
        let bytes =
            self.find(path)?.and_then(|file| file.read(self.workspace.git(), LOCATOR_BYTES).ok());
        Ok(bytes.and_then(|bytes| source::decode(bytes).ok()).map(|(text, _)| text))
    }
}
