//! `reqgate diff`, for a terminal.

use super::words::Style;
use super::{Affected, Diff, IdChange, affected};
use crate::report::escape::{self, terminal};
use crate::text::prose::{count, list, shorten};

const TEXT_CHARS: usize = 400;
const MOST_CITERS: usize = 8;
const AFFECTED_CHARS: usize = 100;

pub fn report(diff: &Diff, colour: bool) -> String {
    let escape = |text: &str| terminal(text).into_owned();
    // As `git diff --word-diff` marks them.
    let (old, new) = match colour {
        true => (["\x1b[31m[-", "-]\x1b[0m"], ["\x1b[32m{+", "+}\x1b[0m"]),
        false => (["[-", "-]"], ["{+", "+}"]),
    };
    let style = Style { escape, old: Some(old), new: Some(new) };
    let mut out = String::new();
    for document in diff.changes.chunk_by(|a, b| a.path == b.path) {
        let target = document[0].target.as_ref().map(|path| format!(" proposes, for {path}:"));
        out += &escape::lines([document[0].path.clone() + &target.unwrap_or_default()]);
        document.iter().for_each(|change| out += &entry(change, &style));
        out.push('\n');
    }
    out += &served(&diff.affected);
    diff.notes.iter().for_each(|note| out += &format!("note: {}\n", terminal(note)));
    format!("{out}{}.\n{}\n", terminal(&diff.scope), diff.headline())
}

fn served(all: &[Affected]) -> String {
    if all.is_empty() {
        return String::new();
    }
    let mut lines = vec![format!("{}:", affected::headline(all))];
    let width = all.iter().map(|own| own.proof.len()).fold("reworded".len(), usize::max);
    for document in all.chunk_by(|a, b| a.path == b.path) {
        lines.push(document[0].path.clone());
        for Affected { id, text, files, proof, .. } in document {
            lines.push(format!("  {proof:<width$}  {id}: {}", shorten(text, AFFECTED_CHARS)));
            lines.push(format!("  {:width$}  in {}", "", list(files, MOST_CITERS)));
        }
    }
    escape::lines(lines) + "\n"
}

fn entry(change: &IdChange, style: &Style) -> String {
    let kind = change.kind();
    let from = change.old_id.as_ref().map(|id| format!(" (was {id})"));
    let from = from
        .or(change.successor.as_ref().map(|id| format!(" (superseded by {id})")))
        .unwrap_or_default();
    let why = if change.is_notable() { format!(": {}", change.summary()) } else { String::new() };
    let wording = match change.runs() {
        Some(runs) => style.write(&runs),
        None => terminal(&shorten(&change.text, TEXT_CHARS)).into_owned(),
    };
    let mut out = format!("  {kind:<8}  {}\n", terminal(&format!("{}{from}{why}", change.id)));
    let mut say = |line: &str| out += &format!("            {line}\n");
    say(&wording);
    for citer in change.cited_by.iter().take(MOST_CITERS) {
        say(&terminal(&format!("cited by {} at {}:{}", citer.by, citer.path, citer.line)));
    }
    if let Some(more @ 1..) = change.cited_by.len().checked_sub(MOST_CITERS) {
        say(&format!("… and {}; `--format json` lists them all", count(more, "more citation")));
    }
    out
}
