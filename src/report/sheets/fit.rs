//! Laying text out in a terminal of some width.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::report::escape::terminal;
use crate::report::sheet::Grid;
use crate::syntax::wording::is_unspaced;

const GAP: usize = 2;

/// A column that is narrower cannot be read, so the table overflows instead.
const NARROWEST: usize = 6;

/// A column of sentences that is narrower is tiring to read.
const READABLE: usize = 40;

/// A column of IDs or states is no wider, and keeps its width for as long as it can.
const LONGEST_LABEL: usize = 22;

/// A longer text is cut short.
const TEXT_LINES: usize = 2;

/// Breaks at spaces, and inside a word only where it alone is too wide, or is Chinese or Japanese.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    if text.width() <= width {
        return vec![text.into()];
    }
    let (mut lines, mut line, mut used) = (Vec::new(), String::new(), 0);
    for word in text.split_whitespace() {
        let whole = word.split(is_unspaced).next().unwrap_or(word).width().max(2.min(word.width()));
        let space = (used > 0 && used + 1 + whole <= width).then_some(' ');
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

pub fn notes<'a>(notes: impl IntoIterator<Item = &'a String>, width: usize) -> String {
    notes.into_iter().map(|note| paragraph(&format!("note: {note}"), width)).collect()
}

/// One line, cut short where it is too wide.
pub fn elide(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.into();
    }
    let mut used = 1;
    let kept = text.chars().take_while(|c| {
        used += c.width().unwrap_or(0);
        used <= width
    });
    format!("{}…", kept.collect::<String>().trim_end())
}

/// How many lines a terminal takes to show this.
pub fn height(text: &str, width: usize) -> usize {
    text.lines().map(|line| line.width().div_ceil(width.max(1)).max(1)).sum()
}

/// Narrows the widest columns until all fit, but none below `narrowest`. A column that is no wider
/// than `labels` stays as it is.
fn narrowed(widths: &[usize], width: usize, narrowest: usize, labels: usize) -> Option<Vec<usize>> {
    let room = width.saturating_sub(GAP * widths.len().saturating_sub(1));
    let capped = |cap| widths.iter().map(move |&own| if own > labels { own.min(cap) } else { own });
    let widest = widths.iter().copied().max().unwrap_or(0).min(room).max(narrowest);
    let cap = (narrowest..=widest).rev().find(|&cap| capped(cap).sum::<usize>() <= room)?;
    Some(capped(cap).collect())
}

/// The last column says why, so it is never cut. Where room is short, it goes under its row.
pub fn table(grid: &Grid, width: usize) -> String {
    let lines = || std::iter::once(&grid.columns).chain(&grid.rows);
    let shown = |text| if String::is_empty(text) { "—".into() } else { terminal(text) };
    let mut natural = vec![0; grid.columns.len()];
    for line in lines() {
        let cells = natural.iter_mut().zip(line);
        cells.for_each(|(width, text)| *width = shown(text).width().max(*width));
    }
    let last = natural.len().saturating_sub(1);
    let roomy = narrowed(&natural, width, READABLE, LONGEST_LABEL);
    let is_below = roomy.is_none() && last > 2 && natural[last] > 2 * NARROWEST;
    let beside = &natural[..natural.len() - usize::from(is_below)];
    let widths = roomy
        .or_else(|| narrowed(beside, width, 2 * NARROWEST, LONGEST_LABEL))
        .or_else(|| narrowed(beside, width, NARROWEST, 0))
        .unwrap_or_else(|| beside.iter().map(|&own| own.min(NARROWEST)).collect());

    let mut out = String::new();
    for (place, line) in lines().enumerate() {
        let cell = |(column, (text, &width))| {
            let mut parts = wrap(&shown(text), width);
            if column != last && parts.len() > TEXT_LINES {
                let rest = parts.split_off(TEXT_LINES - 1).join(" ");
                parts.push(elide(&rest, width));
            }
            parts
        };
        let cells: Vec<_> = line.iter().zip(&widths).enumerate().map(cell).collect();
        for part in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            for (cell, width) in cells.iter().zip(&widths) {
                let text = cell.get(part).map_or("", String::as_str);
                out += text;
                out.extend(std::iter::repeat_n(' ', width.saturating_sub(text.width()) + GAP));
            }
            out.truncate(out.trim_end().len());
            out.push('\n');
        }
        if let Some(why) = line.get(last).filter(|why| is_below && place > 0 && !why.is_empty()) {
            let indent = (widths[0] + GAP).min(width / 4);
            let parts = wrap(&terminal(why), width.saturating_sub(indent + 2));
            for (part, text) in parts.iter().enumerate() {
                out += &format!("{:indent$}{} {text}\n", "", if part == 0 { '└' } else { ' ' });
            }
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_table_cuts_long_texts_and_puts_its_reasons_below() {
        let row = [
            "AC-1",
            "none",
            "予約は二件まで、それ以上は断り、理由を会員に伝える",
            "closed without a verdict",
        ];
        let columns = ["ID", "Is", "Text", "Why"].map(String::from).into();
        let grid = Grid { columns, rows: vec![row.map(String::from).into()] };
        let expected = [
            "ID    Is    Text",
            "AC-1  none  予約は二件まで、",
            "            それ以上は断り…",
            "      └ closed without a",
            "        verdict",
        ];
        assert_eq!(table(&grid, 28).lines().collect::<Vec<_>>(), expected);
        assert_eq!(table(&grid, usize::MAX).lines().count(), 2);
    }
}
