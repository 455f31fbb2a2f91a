//! The lists and tables of a comment.

use super::page::Block;
use crate::model::rule::Severity;
use crate::report::digest::{IdChange, IdEvent, SavedFinding, Table, Transition};
use crate::report::escape::{self, code, prose};
use crate::report::sheet::Grid;
use crate::report::sheets::markdown_lines;
use crate::text::path;
use crate::text::prose::{count, join, shorten};
use crate::text::vocabulary::Vocabulary;

/// So that no one row can fill the page.
const TEXT_CHARS: usize = 500;
const CELL_CHARS: usize = 160;
/// More ID changes than this start folded.
const IDS_AT_A_GLANCE: usize = 10;

pub fn text(text: &str) -> String {
    prose(&shorten(text, TEXT_CHARS))
}

pub fn finding(entry: &SavedFinding, web: Option<&str>) -> String {
    let severity = entry.weight.severity;
    let sign = match severity {
        Severity::Critical => "🔴",
        Severity::Major => "🟠",
        Severity::Nit => "🔵",
    };
    let place = code(&format!("{}:{}", shorten(&entry.path, TEXT_CHARS), entry.line));
    let place = match web.and_then(|web| address(entry, web)) {
        Some(address) => format!("[{place}]({address})"),
        None => place,
    };
    let help = entry.help.as_ref().map(|help| format!("<br>*Help:* {}", text(help)));
    format!(
        "- {sign} **{severity}** {} at {place}<br>{}{}\n",
        code(&shorten(&entry.rule, CELL_CHARS)),
        text(&entry.message),
        help.unwrap_or_default()
    )
}

/// `plain=1`, because a rendered Markdown file has no lines to point at.
fn address(entry: &SavedFinding, web: &str) -> Option<String> {
    let commit = gix::ObjectId::from_hex(entry.commit.as_ref()?.as_bytes()).ok()?;
    let stays_inside = entry.path.split('/').all(|part| !matches!(part, "" | "." | ".."));
    (stays_inside && entry.path.len() <= TEXT_CHARS).then(|| {
        format!("{web}/blob/{commit}/{}?plain=1#L{}", path::percent_encode(&entry.path), entry.line)
    })
}

/// Each row of a grid, the first with the header before it.
fn lines(grid: &Grid) -> Vec<String> {
    let short = |cells: &Vec<String>| cells.iter().map(|cell| shorten(cell, CELL_CHARS)).collect();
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

pub fn ids(changes: &[IdChange]) -> Block {
    let totals = IdEvent::ALL.iter().filter_map(|&event| {
        let n = changes.iter().filter(|change| change.event == event).count();
        (n > 0).then(|| format!("{} {event}", count(n, "ID")))
    });
    let rows = changes.iter().map(|change| {
        [change.id.clone(), change.event.to_string(), change.text.clone(), change.path.clone()]
    });
    Block::new("", "ID change", grid(["ID", "Change", "Text", "In"], rows))
        .folded(&join(totals, ", "), changes.len() <= IDS_AT_A_GLANCE)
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
