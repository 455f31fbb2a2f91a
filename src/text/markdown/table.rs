//! Tables, with their cells as the source has them: Markdown drops extra cells and pads short rows.

use serde::{Deserialize, Serialize};

use super::{Block, BlockKind, Text, fold};
use crate::text::source::Span;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Table {
    /// `None` for pipe rows with no delimiter row under the first.
    pub header: Option<Row>,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Row {
    pub span: Span,
    pub cells: Vec<Cell>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cell {
    /// Without padding. An empty cell has its padding, so that there is something to point at.
    pub span: Span,
    pub text: Text,
}

impl Cell {
    pub(super) fn empty(at: usize) -> Self {
        Self { span: Span::empty(at), text: Text::default() }
    }

    pub fn value(&self) -> &str {
        self.text.trim()
    }

    /// Empty, or only the dash that stands for nothing.
    pub fn is_blank(&self) -> bool {
        self.value().chars().all(|c| matches!(c, '-' | '–' | '—' | '―' | '−' | ' '))
    }
}

impl Row {
    /// Splits the line at `span`. `None` when it has no pipe, and so only follows a table.
    pub(super) fn read(
        source: &str,
        span: Span,
        mut text: impl FnMut(Span) -> Text,
    ) -> Option<Self> {
        let mut line = source.get(span.range())?.trim();
        if line.ends_with("-->")
            && let Some(comment) = line.rfind("<!--")
        {
            line = line[..comment].trim_end();
        }
        let bytes = line.as_bytes();
        let pipes =
            memchr::memchr_iter(b'|', bytes).filter(|&at| at == 0 || bytes[at - 1] != b'\\');
        let mut parts = Vec::new();
        let mut start = 0;
        for pipe in pipes {
            if pipe > 0 {
                parts.push(&line[start..pipe]);
            }
            start = pipe + 1;
        }
        if start == 0 {
            return None;
        }
        if start < line.len() {
            parts.push(&line[start..]);
        }
        let cells = parts.into_iter().map(|part| {
            let content = if part.trim().is_empty() { part } else { part.trim() };
            let span = Span::of(content, source);
            Cell { span, text: text(span) }
        });
        Some(Self { span: Span::of(line, source), cells: cells.collect() })
    }

    /// The cell in `column`, when the table has that column and the row reaches it.
    pub fn cell(&self, column: impl Into<Option<usize>>) -> Option<&Cell> {
        self.cells.get(column.into()?)
    }

    pub fn value(&self, column: impl Into<Option<usize>>) -> &str {
        self.cell(column).map_or("", Cell::value)
    }

    fn is_delimiter(&self, source: &str) -> bool {
        let line = &source[self.span.range()];
        line.contains(['-', '—', '–'])
            && line.chars().all(|c| c.is_whitespace() || "|-—–:".contains(c))
    }
}

impl Table {
    /// The header's cells, folded for comparison.
    pub fn names(&self) -> Vec<String> {
        self.header_cells().map(|cell| fold(&cell.text)).collect()
    }

    /// The first column with one of these folded names.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        self.names().iter().position(|name| names.contains(&name.as_str()))
    }

    pub fn header_cells(&self) -> impl Iterator<Item = &Cell> {
        self.header.iter().flat_map(|row| &row.cells)
    }

    pub fn all_rows(&self) -> impl Iterator<Item = &Row> {
        self.header.iter().chain(&self.rows)
    }

    /// Whether the row has as many cells as the header.
    pub fn fits(&self, row: &Row) -> bool {
        Some(row.cells.len()) == self.width()
    }

    pub fn width(&self) -> Option<usize> {
        self.header.as_ref().map(|header| header.cells.len())
    }
}

/// A paragraph's blocks. Its lines that start with a pipe are table rows that Markdown did not
/// accept: the delimiter row is absent or has another width, or a blank line cut them off.
pub(super) fn split_paragraph(source: &str, text: Text, depth: usize) -> Vec<Block> {
    let paragraph =
        |text: Text| Block { kind: BlockKind::Paragraph, span: text.span(), depth, text };
    let is_row = |line: &str| line.starts_with('|') && line[1..].contains('|');
    if !text.contains('|') || !text.lines().any(is_row) {
        return vec![paragraph(text)];
    }
    let lines: Vec<_> = text.lines().collect();
    let runs = lines.chunk_by(|a, b| is_row(a) == is_row(b));
    runs.map(|run| {
        let span = Span::new(text.span_of(run[0]).start, text.span_of(run[run.len() - 1]).end);
        if !is_row(run[0]) {
            return paragraph(text.cut(span));
        }
        let read = |line: &&str| Row::read(source, text.span_of(line), |cell| text.cut(cell));
        let mut rows: Vec<_> = run.iter().filter_map(read).collect();
        let has_header = rows.get(1).is_some_and(|row| row.is_delimiter(source));
        let header = has_header.then(|| rows.remove(0));
        rows.retain(|row| !row.is_delimiter(source));
        let kind = BlockKind::Table(Table { header, rows }.into());
        Block { kind, span, depth, text: Text::default() }
    })
    .collect()
}
