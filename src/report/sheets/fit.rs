//! Laying text out in a terminal of some width.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::report::escape::terminal;
use crate::report::sheet::Grid;

const GAP: usize = 2;

/// A column that is narrower cannot be read, so the table overflows instead.
const NARROWEST: usize = 6;

/// A column of IDs or states is no wider. It wraps, where a longer text is cut short.
const LONGEST_LABEL: usize = 22;

/// Breaks at spaces, and inside a word only where that word alone is too wide.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    if text.width() <= width {
        return vec![text.into()];
    }
    let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0);
    for word in text.split_whitespace() {
        let space = (used > 0 && used + 1 + word.width() <= width).then_some(' ');
        if used > 0 && space.is_none() {
            lines.push(std::mem::take(&mut line));
            used = 0;
        }
        for c in space.into_iter().chain(word.chars()) {
            let more = c.width().unwrap_or(0);
            if used > 0 && used + more > width {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            line.push(c);
            used += more;
        }
    }
    lines.push(line);
    lines
}

/// A user's text as lines of the terminal.
pub fn paragraph(text: &str, width: usize) -> String {
    wrap(&terminal(text), width).into_iter().map(|line| line + "\n").collect()
}

/// One line. A path keeps its end, and anything else its start.
fn elide(text: &str, width: usize) -> String {
    let mut used = 1;
    let mut fits = |(_, c): &(usize, char)| {
        used += c.width().unwrap_or(0);
        used <= width
    };
    if text.width() <= width {
        text.into()
    } else if text.contains('/') && !text.contains(' ') {
        let kept = text.char_indices().rev().take_while(fits).last();
        format!("…{}", &text[kept.map_or(text.len(), |(at, _)| at)..])
    } else {
        let cut = text.char_indices().find(|next| !fits(next));
        format!("{}…", text[..cut.map_or(0, |(at, _)| at)].trim_end())
    }
}

pub fn table(grid: &Grid, width: usize) -> String {
    let lines = || std::iter::once(&grid.columns).chain(&grid.rows);
    let shown = |text| if String::is_empty(text) { "—".into() } else { terminal(text) };
    let mut widths = vec![0; grid.columns.len()];
    for line in lines() {
        widths
            .iter_mut()
            .zip(line)
            .for_each(|(width, text)| *width = shown(text).width().max(*width));
    }
    // The widest columns give way first. The last says why, so it gets more room and is never cut.
    let last = widths.len().saturating_sub(1);
    let capped = |cap: usize| {
        let share = move |column| if column == last { cap.saturating_mul(2) } else { cap };
        widths.iter().enumerate().map(move |(column, &width)| width.min(share(column)))
    };
    let room = width.saturating_sub(GAP * last);
    let widest = widths.iter().copied().max().unwrap_or(0);
    let cap = (NARROWEST..=widest.min(room)).rev().find(|&cap| capped(cap).sum::<usize>() <= room);
    let is_cut: Vec<_> =
        (0..widths.len()).map(|at| at != last && widths[at] > LONGEST_LABEL).collect();
    let widths: Vec<_> = capped(cap.unwrap_or(NARROWEST)).collect();

    let mut out = String::new();
    for line in lines() {
        let cell = |((text, &width), &is_cut)| match is_cut {
            true => vec![elide(&shown(text), width)],
            false => wrap(&shown(text), width),
        };
        let cells: Vec<_> = line.iter().zip(&widths).zip(&is_cut).map(cell).collect();
        for part in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            for (cell, width) in cells.iter().zip(&widths) {
                let text = cell.get(part).map_or("", String::as_str);
                out += text;
                out.extend(std::iter::repeat_n(' ', width.saturating_sub(text.width()) + GAP));
            }
            out.truncate(out.trim_end().len());
            out.push('\n');
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_table_cuts_long_texts_and_wraps_its_reasons() {
        let row = [
            "docs/PRD/a-very-long-name.md",
            "予約は二件まで、それ以上は断る",
            "closed without a verdict",
        ];
        let columns = ["Path", "Text", "Why"].map(String::from).into();
        let grid = Grid { columns, rows: vec![row.map(String::from).into()] };
        let expected = "Path        Text        Why\n\
                        …g-name.md  予約は二…   closed without a\n                        verdict\n";
        assert_eq!(table(&grid, 44), expected);
        assert_eq!(table(&grid, usize::MAX).lines().count(), 2);
    }
}
