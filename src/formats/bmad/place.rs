//! What a path says of a file of BMAD's, in version 4's `docs/` or version 6's `_bmad-output/`.

use crate::syntax::numbers::digits;
use crate::text::path;
use crate::text::prose::join;
use crate::text::vocabulary::is_any;

const OUTPUT: [&str; 4] =
    ["_bmad-output", "planning-artifacts", "implementation-artifacts", "sprint-artifacts"];
/// The folders that a project's files are sorted into, below its root.
const SORTING: [&str; 4] = ["stories", "prd", "prds", "epics"];

fn is_in(path: &str, folders: &[&str]) -> bool {
    path::folders(path).any(|folder| is_any(folder, folders))
}

/// Whether BMAD's layout, and not a product, gives a folder this name.
fn is_layout(name: &str) -> bool {
    is_any(name, &OUTPUT) || is_any(name, &SORTING)
}

/// Only BMAD writes there.
pub fn is_output(path: &str) -> bool {
    is_in(path, &OUTPUT)
}

/// BMAD's own templates and examples.
pub fn is_installed(path: &str) -> bool {
    is_in(path, &["_bmad", ".bmad", ".bmad-core", "bmad-core", "expansion-packs"])
}

pub fn is_sprint_status(path: &str) -> bool {
    path::stem(path).starts_with("sprint-status") && path::has_extension(path, &["yaml", "yml"])
}

pub fn is_prd(path: &str) -> bool {
    path::words(path).any(|word| is_any(word, &["prd"])) || is_shard(path)
}

/// For another file in `prds/NAME/`, the path of that folder's `prd.md`. If that exists, the file is
/// only a note on it.
pub fn chief_prd(path: &str) -> Option<String> {
    let is_in_own_folder = path::folders(path).nth(1).is_some_and(|name| is_any(name, &["prds"]));
    Some(path::child(path::parent(path), "prd.md")).filter(|prd| is_in_own_folder && prd != path)
}

/// `specs/spec-NAME/SPEC.md`, a product's list of capabilities.
pub fn is_product_spec(path: &str) -> bool {
    let is_in_own_folder = path::file_name(path::parent(path)).starts_with("spec-");
    path::is_named(path, "SPEC.md") && (is_output(path) || is_in_own_folder)
}

/// A part of a PRD that was split into a folder.
pub fn is_shard(path: &str) -> bool {
    is_any(path::file_name(path::parent(path)), &["prd"])
}

pub fn may_be_epics(path: &str) -> bool {
    path::words(path)
        .any(|word| is_any(word.trim_end_matches(char::is_numeric), &["epic", "epics"]))
        || is_in(path, &["epics"])
}

pub fn may_be_story(path: &str) -> bool {
    is_in(path, &["stories", "implementation-artifacts", "sprint-artifacts"])
        || is_named_as_story(path)
        || is_output(path) && story_number(path::stem(path)).is_some()
}

pub fn is_named_as_story(path: &str) -> bool {
    path::stem(path).ends_with(".story")
}

/// The `1.2` of `1.2.story`, `1-2-name`, `story-1.2-name` and `spec-1-2-name`.
pub fn story_number(name: &str) -> Option<String> {
    const MOST_DIGITS: usize = 3;
    let is_number =
        |part: &&str| (1..=MOST_DIGITS).contains(&digits(part)) && part.len() <= digits(part) + 1;
    let name = name.strip_prefix("story-").or(name.strip_prefix("spec-")).unwrap_or(name);
    let is_dotted = name[digits(name)..].starts_with('.');
    // `1-2-3-way-merge` is story 1.2, and `4.1.8.story` is 4.1.8.
    let parts: Vec<_> = match is_dotted {
        true => name.split('-').next()?.split('.').take_while(is_number).collect(),
        false => name.split('-').take(2).take_while(is_number).collect(),
    };
    (parts.len() > 1).then(|| parts.join("."))
}

/// The folder whose PRDs, epics and stories belong together. An archive is a root by itself.
pub fn root(path: &str) -> &str {
    let folder = path::parent(path);
    let is_archive = |name: &str| {
        name.to_ascii_lowercase().trim_start_matches(['_', '.']).starts_with("archive")
    };
    match path::ancestors(path).filter(|own| is_layout(path::file_name(own))).last() {
        _ if path::folders(path).any(is_archive) => folder,
        Some(own) if path::file_name(own) == OUTPUT[0] => own,
        Some(own) => path::parent(own),
        None => folder,
    }
}

/// What tells a PRD or an epics file from another product's: the `X` of `prd-X.md` or `prds/X/`.
pub fn product(path: &str) -> String {
    let below = path::parent(path).get(root(path).len()..).unwrap_or_default();
    let folders = below.split('/').filter(|name| !is_layout(name));
    let is_part = is_shard(path)
        || is_in(path, &["epics"])
        || path::stem(path).starts_with("epic")
            && path::words(path).take(2).any(|word| word.ends_with(char::is_numeric));
    let words = folders
        .flat_map(|name| name.split(|c: char| !c.is_alphanumeric()))
        .chain(path::words(path).filter(|_| !is_part));
    let is_filler = |word| is_any(word, &["", "prd", "epics", "epic", "and", "stories"]);
    join(words.filter(|word| !is_filler(word)), "-").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_gives_a_root_and_a_product() {
        for (path, expected) in [
            ("docs/prd.md", ("docs", "")),
            ("docs/prd/epic-4-search.md", ("docs", "")),
            ("app/_bmad-output/planning-artifacts/epics-kiosk.md", ("app/_bmad-output", "kiosk")),
            ("_bmad-output/planning-artifacts/prds/kiosk/prd.md", ("_bmad-output", "kiosk")),
            ("docs/archive/prd.md", ("docs/archive", "")),
        ] {
            assert_eq!((root(path), product(path).as_str()), expected, "{path}");
        }
    }

    #[test]
    fn a_name_gives_a_story_number() {
        for (name, expected) in [
            ("4.1.8.story", "4.1.8"),
            ("1-6a-runner", "1.6a"),
            ("story-1.2-x", "1.2"),
            ("1-2-3-way", "1.2"),
        ] {
            assert_eq!(story_number(name).as_deref(), Some(expected));
        }
        assert_eq!(story_number("2025-01-01-notes"), None);
    }
}
