//! Which files are ours, judged by their paths alone.

use crate::engine::config::Config;
use crate::formats::convergence::is_ui_spec;
use crate::formats::kairos::Place;
use crate::text::path;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    Prd,
    Trd,
    Kairos,
    /// Markdown that counts only when it follows the design, plan or review format.
    Possible,
    /// Named by `include`: its content says what it is.
    Included,
    /// A document that one of ours names as its source.
    Source,
    /// A document that a design or plan names as holding its convergence record.
    Carrier,
    /// A UI spec, or a document that a design or plan mentions: read only for its criteria.
    Reference,
    Export,
    /// Anything else in `.beads/` that helps to find the export.
    BeadsSetting,
    Convergence,
    Store,
    /// A store only when an entry has a `load_state`.
    PossibleStore,
    SequenceReport,
}

/// Where `role` looks, for the message when it finds nothing.
pub const PLACES: &str = ".kairos/, .beads/, Markdown named or filed under prd, trd, design, plans or \
                          reviews, *convergence* files and *.sequences files";

const DATA: &[&str] = &["json", "yaml", "yml"];

fn is_any(word: &str, among: &[&str]) -> bool {
    among.iter().any(|other| word.eq_ignore_ascii_case(other))
}

fn trace_role(word: &str) -> Option<Role> {
    if is_any(word, &["prd", "prds"]) {
        Some(Role::Prd)
    } else {
        is_any(word, &["trd", "trds"]).then_some(Role::Trd)
    }
}

pub fn role(path: &str, config: &Config) -> Option<Role> {
    let readable = path::has_extension(path, &["md", "markdown", "json", "yaml", "yml", "jsonl"]);
    if !readable && !path.ends_with(".beads/redirect") {
        return None;
    }
    let included = || config.includes(path).then_some(Role::Included);
    // `include` makes a document of what would only be looked into.
    let found = by_path(path);
    found
        .filter(|&role| role != Role::Reference)
        .or_else(included)
        .or(found)
        .filter(|_| !config.excludes(path))
}

fn by_path(path: &str) -> Option<Role> {
    let (name, stem) = (path::file_name(path), path::stem(path));
    let mut folders = path::parent(path).rsplit('/');
    if folders.clone().any(|folder| is_any(folder, &["agents", "skills", "commands"])) {
        return None;
    }
    if folders.clone().any(|folder| folder == ".kairos") {
        return Place::of(path).map(|_| Role::Kairos);
    }
    if folders.clone().any(|folder| folder == ".beads") {
        let setting = matches!(name, "metadata.json" | "redirect" | "issues.jsonl" | "beads.jsonl");
        return (setting && folders.next() == Some(".beads")).then_some(Role::BeadsSetting);
    }
    let words = stem.split(|c: char| !c.is_alphanumeric());
    let lower = || stem.to_ascii_lowercase();
    if path::has_extension(path, DATA) {
        return match lower().as_str() {
            stem if stem.ends_with(".sequences") => Some(Role::Store),
            stem if stem.ends_with(".sequence-report") => Some(Role::SequenceReport),
            "sequences" | "sequence-store" => Some(Role::PossibleStore),
            stem => stem.contains("convergence").then_some(Role::Convergence),
        };
    }
    if !path::is_markdown(path)
        || is_any(stem, &["SKILL", "AGENTS"])
        || lower().ends_with("-template")
    {
        return None;
    }
    let possible = || {
        folders.clone().any(|f| is_any(f, &["design", "designs", "plans", "reviews"]))
            || words.clone().any(|word| is_any(word, &["design", "review", "convergence"]))
    };
    let traced = folders.clone().chain(words.clone()).find_map(trace_role);
    traced
        .or_else(|| possible().then_some(Role::Possible))
        .or_else(|| is_ui_spec(path).then_some(Role::Reference))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_wins_over_the_name() {
        for (path, expected) in [
            ("docs/TRD/TRD-2026-020-prd-annotator.md", Some(Role::Trd)),
            ("docs/prds/completed/cart.MD", Some(Role::Prd)),
            ("notes/cart_trd.md", Some(Role::Trd)),
            ("docs/cart-design.md", Some(Role::Possible)),
            ("ops/bus.sequences.yml", Some(Role::Store)),
            ("docs/prdx.md", None),
            ("docs/PRD/prd-template.md", None),
            (".tools/commands/create-prd.md", None),
            (".beads/interactions.jsonl", None),
        ] {
            assert_eq!(by_path(path), expected, "{path}");
        }
    }
}
