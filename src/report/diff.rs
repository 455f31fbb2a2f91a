//! Planned edits as a unified diff.

use std::hash::{BuildHasher, RandomState};

use super::escape::{log, terminal};
use crate::engine::fix::Plan;

/// A patch that a GitHub runner may be reading. Defusing its commands would spoil the patch, so
/// they are switched off round it, in lines that `git apply` and `patch` pass over.
pub fn for_runner(patch: String) -> String {
    if log(&patch) == patch {
        return patch;
    }
    // No text can know this beforehand, and so switch them on again.
    let token = RandomState::new().hash_one(&patch);
    format!("::stop-commands::reqgate-{token:x}\n{patch}::reqgate-{token:x}::\n")
}

pub fn unified(plan: &Plan) -> String {
    let mut out = String::new();
    for file in plan.files() {
        let source = &file.source;
        // A byte-order mark is part of the first line to whatever applies the patch.
        let mark = source.encoding.encode("").and_then(|mark| String::from_utf8(mark).ok());
        let marked = |text: &str| format!("{}{text}", mark.as_deref().unwrap_or_default());
        let (path, old, new) =
            (terminal(&source.path), marked(&source.text), marked(&file.result()));
        let diff = similar::TextDiff::from_lines(&old, &new);
        out += &diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();
    }
    // Tabs and line ends stay, so that the diff still applies.
    let lines = out.split_inclusive(['\t', '\n']).map(|piece| {
        let text = piece.strip_suffix("\r\n").or(piece.strip_suffix(['\t', '\n'])).unwrap_or(piece);
        format!("{}{}", terminal(text), &piece[text.len()..])
    });
    lines.collect()
}
