//! Status tables and the matrix: for a terminal, in Markdown, as a page and for a spreadsheet.

pub mod csv;
pub mod fit;
pub mod html;
pub mod proof;
pub mod show;
pub mod suggestions;

use crate::report::escape::{code, prose, table_header, table_row};
use crate::report::sheet::Sheet;
use crate::text::prose::{count, join, list};

/// Among many, sheets with no rows share one line.
fn split(sheets: &[Sheet]) -> (Vec<&Sheet>, Option<String>) {
    let (shown, empty): (Vec<_>, Vec<_>) =
        sheets.iter().partition(|sheet| sheets.len() == 1 || !sheet.is_blank);
    let names = list(empty.iter().map(|sheet| &sheet.name), 5);
    let rest = format!("No requirement IDs to show for {}: {names}.", count(empty.len(), "TRD"));
    (shown, (!empty.is_empty()).then_some(rest))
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
        let cells = |texts: &[String]| texts.iter().map(|text| prose(text)).collect::<Vec<_>>();
        for grid in &sheet.grids {
            out += &table_header(&cells(&grid.columns));
            out.extend(grid.rows.iter().map(|row| table_row(cells(row))));
            out += "\n";
        }
        format!("{out}{}", prose(&sheet.summary)).trim_end().to_owned() + "\n"
    };
    join(shown.into_iter().map(sheet).chain(rest.map(|rest| format!("{}\n", prose(&rest)))), "\n")
}
