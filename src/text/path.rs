//! Paths inside a project: relative to its root, with `/` on every platform.

use std::sync::Arc;

pub type RepoPath = Arc<str>;

/// `rsplit_once`, which takes several times as long on texts this short.
fn split_at_last(text: &str, mark: u8) -> Option<(&str, &str)> {
    text.bytes().rposition(|byte| byte == mark).map(|at| (&text[..at], &text[at + 1..]))
}

pub fn file_name(path: &str) -> &str {
    split_at_last(path, b'/').map_or(path, |(_, name)| name)
}

pub fn parent(path: &str) -> &str {
    split_at_last(path, b'/').map_or("", |(folder, _)| folder)
}

/// The names of the folders above a file, nearest first.
pub fn folders(path: &str) -> impl Iterator<Item = &str> {
    parent(path).rsplit(['/'])
}

/// The words of the file's name.
pub fn words(path: &str) -> impl Iterator<Item = &str> {
    stem(path).split(|c: char| !c.is_alphanumeric())
}

pub fn is_data(path: &str) -> bool {
    has_extension(path, &["json", "yaml", "yml"])
}

/// The file name without its last extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    split_at_last(name, b'.').map_or(name, |(stem, _)| stem)
}

pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    split_at_last(path, b'.')
        .is_some_and(|(_, found)| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

pub fn is_markdown(path: &str) -> bool {
    has_extension(path, &["md", "markdown"])
}

/// Whether `path` is `folder` or lies below it. The empty folder is the root.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn child(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Follows `.` and `..` from `folder`. `None` when that leaves the root.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// How a document in `folder` would write a link to `target`.
pub fn relative(folder: &str, target: &str) -> String {
    let from: Vec<_> = folder.split('/').filter(|part| !part.is_empty()).collect();
    let to: Vec<_> = target.split('/').collect();
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}

/// The files that a path written in the document `from` may mean, likeliest first.
pub fn readings(from: &str, written: &str) -> Vec<String> {
    let written = plain(written);
    let beside = resolve(parent(from), &written);
    let mut found = Vec::new();
    if written.starts_with("./") || written.starts_with("../") {
        found.extend(beside.clone());
    }
    // A project in a monorepo writes paths from its own root, which is some folder above it.
    found.extend(ancestors(from).skip(1).filter_map(|folder| resolve(folder, &written)));
    found.extend(beside);
    found.dedup();
    found
}

/// A written path without its percent escapes and backslashes.
pub fn plain(written: &str) -> String {
    percent_encoding::percent_decode_str(written).decode_utf8_lossy().replace('\\', "/")
}

pub fn percent_encode(path: &str) -> String {
    use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.');
    percent_encoding::utf8_percent_encode(path, RESERVED).to_string()
}

/// How many leading folders two paths have in common.
pub fn shared_depth(a: &str, b: &str) -> usize {
    let folders = |path| parent(path).split('/').filter(|part| !part.is_empty());
    folders(a).zip(folders(b)).take_while(|(a, b)| a == b).count()
}

pub fn is_named(path: &str, name: &str) -> bool {
    file_name(path).eq_ignore_ascii_case(name)
}

/// `a/b/c`, `b/c` and `c`.
pub fn ends(path: &str, separator: char) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), move |rest| Some(rest.split_once(separator)?.1))
}

/// The folder of a file, and each above it. The last is the root, which is empty.
pub fn ancestors(file: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(file)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

/// A setting of the whole project, and of the folders that have their own.
#[derive(Debug, Default, Clone, Hash)]
pub struct ByFolder<T> {
    pub root: T,
    pub below: std::collections::BTreeMap<String, T>,
}

impl<T> ByFolder<T> {
    /// That of the nearest folder at or above `path`.
    pub fn at(&self, path: &str) -> &T {
        let mut places =
            std::iter::once(path).chain(ancestors(path)).take_while(|_| !self.below.is_empty());
        places.find_map(|folder| self.below.get(folder)).unwrap_or(&self.root)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_cannot_leave_the_root() {
        assert_eq!(resolve("docs", "../a.md").as_deref(), Some("a.md"));
        assert_eq!(resolve("docs", "../../a.md"), None);
    }

    #[test]
    fn a_written_path_is_tried_from_each_folder_above() {
        let found = readings("app/docs/TRD/t.md", "docs/PRD/my%20cart.md");
        assert!(found.contains(&"app/docs/PRD/my cart.md".to_owned()));
        assert!(found.contains(&"docs/PRD/my cart.md".to_owned()));
        assert_eq!(readings("docs/TRD/t.md", "../PRD/a.md")[0], "docs/PRD/a.md");
    }

    #[test]
    fn relative_links_climb_to_the_shared_folder() {
        assert_eq!(relative("docs/TRD", "docs/PRD/done/a.md"), "../PRD/done/a.md");
    }
}
