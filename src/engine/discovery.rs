//! What a file is taken for under a configuration, going by its path.

use super::config::Config;
use crate::formats;
use crate::model::kind::{Classification, Reason};
use crate::text::path::{self};

/// Fewer paths than this are judged before a second thread could help.
pub const MANY_PATHS: usize = 64;

pub fn classify(path: &str, config: &Config) -> Option<Classification> {
    let readable = path::has_extension(path, &["md", "markdown", "json", "yaml", "yml", "jsonl"]);
    // A format's own folder is hidden, and may hold files of any name.
    if !readable && (!path::parent(path).contains('.') || formats::owner(path).is_none()) {
        return None;
    }
    if let Some(&class) = config.classes.lock().get(path) {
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
    *config.classes.lock().entry(path.into()).or_insert(class)
}

/// Whether the file may be a document of ours, and is not merely looked into.
pub fn is_candidate(class: &Classification) -> bool {
    !matches!(class.reason, Reason::Mentioned | Reason::Unnamed)
}

/// Why a file is not read, though its path suggests a document.
pub fn skip_reason(path: &str, config: &Config) -> Option<&'static str> {
    if !path::is_markdown(path) && !path::is_data(path) && !path.ends_with(".jsonl") {
        return None;
    }
    let is_excluded =
        config.excludes(path) && formats::classify(path).is_some_and(|class| is_candidate(&class));
    is_excluded.then_some("the configuration excludes it").or_else(|| formats::skipped(path))
}
