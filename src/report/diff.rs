//! Planned edits as a unified diff.

use super::escape::terminal;
use crate::engine::fix::Plan;

pub fn unified(plan: &Plan) -> String {
    let mut out = String::new();
    for file in plan.files() {
        let (path, result) = (terminal(&file.source.path), file.result());
        let diff = similar::TextDiff::from_lines(&file.source.text, &result);
        out += &diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();
    }
    // Tabs and line ends stay, so that the diff still applies.
    let lines = out.split_inclusive(['\t', '\n']).map(|piece| {
        let text = piece.strip_suffix("\r\n").or(piece.strip_suffix(['\t', '\n'])).unwrap_or(piece);
        format!("{}{}", terminal(text), &piece[text.len()..])
    });
    lines.collect()
}
