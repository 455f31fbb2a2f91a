//! The lists and tables of a comment.

use super::page::Block;
use crate::model::rule::Severity;
use crate::report::digest::{ProofChange, SavedFinding, Table, Transition};
use crate::report::escape::{self, code, prose};
use crate::report::sheet::Grid;
use crate::report::sheets::markdown_lines;
use crate::stability::meaning::rule::ID_MEANING_CHANGED;
use crate::text::path;
use crate::text::prose::shorten;

/// So that no one row can fill the page.
pub const TEXT_CHARS: usize = 500;
pub const CELL_CHARS: usize = 160;

/// At most `most` characters. Spaces stay as they are, since a file's name may have two in a row, and
/// a command is left out rather than cut, since half of one may still run.
pub fn cut(text: &str, most: usize) -> String {
    let text = text.trim();
    let Some((end, _)) = text.char_indices().nth(most) else { return text.into() };
    let kept = &text[..end];
    let opened = kept.rfind('`').filter(|&at| at > 0 && kept.matches('`').count() % 2 == 1);
    format!("{} …", kept[..opened.unwrap_or(end)].trim_end())
}

pub fn text(text: &str) -> String {
    prose(&cut(text, TEXT_CHARS))
}

pub fn finding(entry: &SavedFinding, web: Option<&str>) -> String {
    let severity = entry.weight.severity;
    let sign = match severity {
        Severity::Critical => "🔴",
        Severity::Major => "🟠",
        Severity::Nit => "🔵",
    };
    // A change of meaning has its own section, which says more than its help can.
    let help = entry.help.as_ref().filter(|_| entry.rule != ID_MEANING_CHANGED.name);
    let help = help.map(|help| format!("<br>*Help:* {}", text(help)));
    let hint = entry.waiver_hint.as_ref().map(|hint| format!("<br>*Or,* {}", text(hint)));
    format!(
        "- {sign} **{severity}** {} at {}<br>{}{}{}\n",
        code(&shorten(&entry.rule, CELL_CHARS)),
        place(&entry.path, entry.line, entry.commit.as_deref(), web),
        text(&entry.message),
        help.unwrap_or_default(),
        hint.unwrap_or_default()
    )
}

/// `path:line`, linked where a commit has that line. `plain=1`, because a rendered Markdown file has no
/// lines to point at.
pub fn place(file: &str, line: usize, commit: Option<&str>, web: Option<&str>) -> String {
    let place = code(&format!("{}:{line}", cut(file, TEXT_CHARS)));
    let commit = commit.and_then(|commit| gix::ObjectId::from_hex(commit.as_bytes()).ok());
    let stays_inside = file.split('/').all(|part| !matches!(part, "" | "." | ".."));
    match web.zip(commit).filter(|_| stays_inside && file.len() <= TEXT_CHARS) {
        Some((web, commit)) => {
            format!("[{place}]({web}/blob/{commit}/{}?plain=1#L{line})", path::percent_encode(file))
        }
        None => place,
    }
}

/// Each row of a grid, the first with the header before it.
fn lines(grid: &Grid) -> Vec<String> {
    let short = |cells: &Vec<String>| cells.iter().map(|cell| cut(cell, CELL_CHARS)).collect();
    let grid = Grid { columns: short(&grid.columns), rows: grid.rows.iter().map(short).collect() };
    let mut lines = markdown_lines(&grid);
    let mut header = lines.next().map(|header| format!("\n{header}"));
    lines.map(|row| header.take().unwrap_or_default() + &row).collect()
}

fn grid<const N: usize>(
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Vec<String> {
    lines(&Grid { columns: columns.map(String::from).into(), rows: rows.map(Vec::from).collect() })
}

pub fn transitions(transitions: &[Transition]) -> Block {
    let rows = transitions.iter().map(|moved| {
        let status = format!("{} → {}", moved.from, moved.to);
        [moved.id.clone(), status, moved.description.clone(), moved.scope.clone()]
    });
    Block::new("", "status change", grid(["ID", "Status", "Description", "In"], rows))
}

pub fn proofs(proofs: &[ProofChange]) -> Block {
    let rows =
        proofs.iter().map(|own| [&own.id, &own.proof, &own.why, &own.path].map(String::clone));
    Block::new("", "proof", grid(["ID", "Proof", "Why", "In"], rows))
}

/// One line in place of a table.
pub fn outline(table: &Table) -> String {
    let [topic, name, summary] = [&table.sheet.topic, &table.sheet.name, &table.sheet.summary]
        .map(|text| cut(text, CELL_CHARS));
    format!("- {} {}: {}\n", prose(&topic), code(&name), prose(&summary))
}

pub fn table(table: &Table) -> Block {
    let sheet = &table.sheet;
    let html = |text: &str| escape::html(&shorten(text, CELL_CHARS));
    let title =
        format!("<b>{}: {}</b> — {}", html(&sheet.topic), html(&sheet.name), html(&sheet.summary));
    let notes = sheet.notes.iter().map(|note| format!("\nNote: {}\n", text(note)));
    let mut rows: Vec<_> = notes.chain(sheet.grids.iter().flat_map(lines)).collect();
    if rows.is_empty() {
        rows.push("\nIt has no rows.\n".into());
    }
    Block::new("", "status row", rows).folded(&title, table.touched)
}
