//! Status tables, for a terminal and in Markdown.

use unicode_width::UnicodeWidthStr;

use super::escape::{cell, code, prose, terminal};
use crate::report::sheet::{Grid, Sheet};
use crate::text::prose::{count, join, list};

/// Among many, sheets with no rows share one line.
fn split(sheets: &[Sheet]) -> (Vec<&Sheet>, Option<String>) {
    let (shown, empty): (Vec<_>, Vec<_>) =
        sheets.iter().partition(|sheet| sheets.len() == 1 || !sheet.is_blank);
    let names = list(empty.iter().map(|sheet| &sheet.name), 5);
    (
        shown,
        (!empty.is_empty()).then(|| {
            format!("No requirement IDs to show for {}: {names}.", count(empty.len(), "TRD"))
        }),
    )
}

pub fn text(sheets: &[Sheet]) -> String {
    let (shown, rest) = split(sheets);
    let sheet = |sheet: &Sheet| {
        let mut out = format!("=== {}: {} ===\n", sheet.topic, terminal(&sheet.name));
        sheet
            .paths
            .iter()
            .filter(|path| **path != sheet.name)
            .for_each(|path| out += &format!("{}\n", terminal(path)));
        sheet.notes.iter().for_each(|note| out += &format!("note: {}\n", terminal(note)));
        sheet.grids.iter().for_each(|grid| out += &format!("\n{}", aligned(grid)));
        format!("{out}\n{}\n", terminal(&sheet.summary))
    };
    join(
        shown.into_iter().map(sheet).chain(rest.map(|rest| format!("{}\n", terminal(&rest)))),
        "\n",
    )
}

fn aligned(grid: &Grid) -> String {
    let lines = || std::iter::once(&grid.columns).chain(&grid.rows);
    let shown = |text| if String::is_empty(text) { "—".into() } else { terminal(text) };
    let mut widths = vec![0; grid.columns.len()];
    for line in lines() {
        widths
            .iter_mut()
            .zip(line)
            .for_each(|(width, text)| *width = shown(text).width().max(*width));
    }
    let mut out = String::new();
    for line in lines() {
        for (text, width) in line.iter().map(shown).zip(&widths) {
            out += &text;
            out.extend(std::iter::repeat_n(' ', width - text.width() + 2));
        }
        out.truncate(out.trim_end().len());
        out.push('\n');
    }
    out
}

pub fn markdown(sheets: &[Sheet]) -> String {
    let (shown, rest) = split(sheets);
    let sheet = |sheet: &Sheet| {
        let mut out = format!("### {}: {}\n\n", prose(&sheet.topic), code(&sheet.name));
        sheet.notes.iter().for_each(|note| out += &format!("Note: {}\n\n", prose(note)));
        sheet
            .grids
            .iter()
            .for_each(|grid| out += &format!("{}\n", markdown_lines(grid).collect::<String>()));
        format!("{out}{}\n", prose(&sheet.summary))
    };
    join(shown.into_iter().map(sheet).chain(rest.map(|rest| format!("{}\n", prose(&rest)))), "\n")
}

/// The header with its delimiter row, and then each row.
pub fn markdown_lines(grid: &Grid) -> impl Iterator<Item = String> {
    let row = |cells: &[String]| {
        format!("| {} |\n", join(cells.iter().map(|text| cell(&prose(text))), " | "))
    };
    let header = format!("{}|{}\n", row(&grid.columns), "---|".repeat(grid.columns.len()));
    std::iter::once(header).chain(grid.rows.iter().map(move |cells| row(cells)))
}
