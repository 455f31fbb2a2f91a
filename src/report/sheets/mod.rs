//! Status tables and the matrix: for a terminal, in Markdown, as a page and for a spreadsheet.

pub mod csv;
pub mod fit;
pub mod html;
pub mod proof;
pub mod show;
pub mod suggestions;

use crate::report::escape::{cell, code, prose};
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

/// For a terminal that is `width` columns wide.
pub fn text(sheets: &[Sheet], width: usize) -> String {
    let (shown, rest) = split(sheets);
    let line = |text: &str| fit::paragraph(text, width);
    let sheet = |sheet: &Sheet| {
        let mut out = line(&format!("=== {}: {} ===", sheet.topic, sheet.name));
        out.extend(sheet.paths.iter().filter(|path| **path != sheet.name).map(|path| line(path)));
        out += &fit::notes(&sheet.notes, width);
        out.extend(sheet.grids.iter().map(|grid| format!("\n{}", fit::table(grid, width))));
        out.extend((!sheet.summary.is_empty()).then(|| format!("\n{}", line(&sheet.summary))));
        out
    };
    join(shown.into_iter().map(sheet).chain(rest.map(|rest| line(&rest))), "\n")
}

pub fn markdown(sheets: &[Sheet]) -> String {
    let (shown, rest) = split(sheets);
    let sheet = |sheet: &Sheet| {
        let mut out = format!("### {}: {}\n\n", prose(&sheet.topic), code(&sheet.name));
        let paths = sheet.paths.iter().filter(|path| **path != sheet.name).map(|path| code(path));
        out.extend(Some(join(paths, ", ") + "\n\n").filter(|paths| !paths.trim().is_empty()));
        sheet.notes.iter().for_each(|note| out += &format!("Note: {}\n\n", prose(note)));
        sheet
            .grids
            .iter()
            .for_each(|grid| out += &format!("{}\n", markdown_lines(grid).collect::<String>()));
        format!("{out}{}", prose(&sheet.summary)).trim_end().to_owned() + "\n"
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
