//! Lists and tables that Markdown does not see, though their author and any reader do: those inside
//! HTML, and those that are indented too far.

use pulldown_cmark::Tag;

use super::BlockReader;
use crate::text::limits;
use crate::text::markdown::html::{self, Element, HtmlPart};
use crate::text::markdown::plain::indent_of;
use crate::text::markdown::{Block, BlockKind, Cell, Mark, Row, Table};
use crate::text::source::{Span, Unreadable};

/// How often a part is read again inside another, which keeps the whole linear.
const DEEPEST: usize = 3;
/// Empty cells are added to no more columns than this, for the same reason.
const WIDEST: usize = 32;

/// The elements that are open. They may run over several blocks of HTML, with Markdown between.
#[derive(Default)]
pub struct Html {
    /// For each list, the block of its open item.
    lists: Vec<Option<usize>>,
    table: Option<(Table, Span)>,
    cells: Vec<Cell>,
    /// For each column, how many rows a cell still covers, the open one included.
    covered: [usize; WIDEST],
    /// Where the open cell's content starts.
    cell: Option<usize>,
    /// Every cell of the row so far is a header's.
    is_header: bool,
    /// The marks that inline tags have opened.
    pub marks: Vec<(Mark, usize)>,
}

fn opens_list(line: &str) -> bool {
    let line = line.trim_start();
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] = if numbered.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    numbered.strip_prefix(markers).is_some_and(|rest| rest.starts_with([' ', '\t']))
}

fn opens_table(line: &str) -> bool {
    line.trim_start().starts_with('|') && line.trim_end().ends_with('|') && line.trim().len() > 2
}

impl BlockReader<'_> {
    /// Reads a block that the parser took for something else. Says whether it was one.
    pub(super) fn reread(&mut self, tag: &Tag, span: Span) -> Result<bool, Unreadable> {
        let text = &self.source[span.range()];
        match tag {
            _ if self.rereads >= DEEPEST => return Ok(false),
            Tag::HtmlBlock => self.html_block(span)?,
            Tag::CodeBlock(kind)
                if kind.is_indented()
                    && text.lines().next().is_some_and(|l| opens_list(l) || opens_table(l)) =>
            {
                self.fragment(span)?
            }
            // With no blank line above it, such a list goes on the paragraph.
            Tag::Paragraph => {
                let is_list = |line: &&str| indent_of(line) > 0 && opens_list(line);
                let indented = text.lines().skip(1).find(is_list);
                let Some(list) = indented.filter(|_| self.items == 0) else { return Ok(false) };
                let start = Span::of(list, self.source).start;
                self.fragment(Span::new(span.start, start))?;
                self.fragment(Span::new(start, span.end))?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Reads a part as Markdown, without the indentation that it starts with.
    fn fragment(&mut self, span: Span) -> Result<(), Unreadable> {
        let text = self.source[span.range()].trim();
        let span = Span::of(text, self.source);
        let before = self.source[..span.start].trim_end_matches([' ', '\t']);
        let indent = match before.is_empty() || before.ends_with('\n') {
            true => span.start - before.len(),
            false => text.lines().skip(1).map(indent_of).min().unwrap_or(0),
        };
        self.rereads += 1;
        self.parse(span, indent)?;
        self.rereads -= 1;
        Ok(())
    }

    /// Whether paragraphs are the text of an open cell, rather than blocks.
    pub(super) fn in_cell(&self) -> bool {
        self.html.cell.is_some() && self.rereads > 0 && !self.awaiting_text
    }

    fn html_block(&mut self, block: Span) -> Result<(), Unreadable> {
        for part in html::parts(self.source, block) {
            match part {
                HtmlPart::Text(span) => self.fragment(span)?,
                HtmlPart::Open(element, span) => self.open(element, span)?,
                HtmlPart::Close(element, span) => self.close(element, span),
            }
        }
        Ok(())
    }

    fn open(&mut self, element: Element, span: Span) -> Result<(), Unreadable> {
        match element {
            Element::List => {
                self.flush();
                self.html.lists.push(None);
                limits::refuse_depth(self.html.lists.len(), span.start)?;
            }
            Element::Item => {
                self.close_item(span.start);
                self.begin(BlockKind::Item { checked: None }, span);
                self.html.lists.pop();
                self.html.lists.push(Some(self.blocks.len() - 1));
            }
            Element::Heading(level) => self.begin(BlockKind::Heading(level), span),
            Element::Table => {
                self.close(Element::Table, Span::empty(span.start));
                self.html.table = Some((Table::default(), span));
                self.html.covered.fill(0);
            }
            Element::Row => self.close(Element::Row, Span::empty(span.start)),
            Element::Cell { is_header } => {
                self.close(element, Span::empty(span.start));
                self.flush();
                self.html.is_header =
                    is_header && (self.html.is_header || self.html.cells.is_empty());
                self.skip_covered(span.start);
                let tag = self.source[span.range()].to_ascii_lowercase();
                let [columns, rows] =
                    ["colspan=", "rowspan="].map(|own| html::cell_span(&tag, own));
                let covered = self.html.covered.iter_mut().skip(self.html.cells.len());
                covered.take(columns).for_each(|left| *left = rows);
                self.html.cell = self.html.table.as_ref().map(|_| span.end);
            }
            Element::Other => {}
        }
        Ok(())
    }

    fn close(&mut self, element: Element, span: Span) {
        match element {
            Element::List => {
                self.close_item(span.start);
                self.html.lists.pop();
            }
            Element::Item => self.close_item(span.end),
            Element::Heading(_) => self.flush(),
            Element::Cell { .. } => {
                let Some(start) = self.html.cell.take() else { return };
                let text = std::mem::take(&mut self.text);
                let span =
                    if text.trim().is_empty() { Span::new(start, span.start) } else { text.span() };
                self.html.cells.push(Cell { span, text });
            }
            Element::Row => {
                self.close(Element::Cell { is_header: false }, span);
                let Some(end) = self.html.cells.last().map(|last| last.span.end) else { return };
                self.skip_covered(end);
                self.html.covered = self.html.covered.map(|rows| rows.saturating_sub(1));
                let mut cells = std::mem::take(&mut self.html.cells);
                let Some((table, _)) = &mut self.html.table else { return };
                // A short row is no fault in HTML.
                let width = table.width().unwrap_or_default().min(WIDEST);
                cells.resize(width.max(cells.len()), Cell::empty(end));
                let row = Row { span: Span::new(cells[0].span.start, end), cells };
                match self.html.is_header && table.header.is_none() && table.rows.is_empty() {
                    true => table.header = Some(row),
                    false => table.rows.push(row),
                }
            }
            Element::Table => {
                self.close(Element::Row, span);
                let Some((table, opening)) = self.html.table.take() else { return };
                self.begin(BlockKind::Table(table.into()), Span::new(opening.start, span.end));
            }
            Element::Other => {}
        }
    }

    /// Adds an empty cell for each next column that a merged cell covers.
    fn skip_covered(&mut self, at: usize) {
        let ahead = self.html.covered.iter().skip(self.html.cells.len());
        self.html.cells.extend(ahead.take_while(|&&rows| rows > 0).map(|_| Cell::empty(at)));
    }

    fn close_item(&mut self, end: usize) {
        self.flush();
        if let Some(index) = self.html.lists.last_mut().and_then(Option::take) {
            let Block { span, .. } = &mut self.blocks[index];
            *span = Span::new(span.start, end);
            self.items = self.items.saturating_sub(1);
        }
    }

    /// Closes whatever was left open, as a Markdown heading and the end of the file do.
    pub(super) fn close_html(&mut self, at: usize) {
        while !self.html.lists.is_empty() {
            self.close(Element::List, Span::empty(at));
        }
        self.close(Element::Table, Span::empty(at));
    }

    /// `<b>` and `<del>` mark their text as `**` and `~~` do.
    pub(super) fn inline_tag(&mut self, tag: &str) {
        let mark = match html::tag(tag).as_ref().map(|(name, _)| name.as_str()) {
            Some("b" | "strong") => Mark::Strong,
            Some("s" | "del") => Mark::Struck,
            _ => return,
        };
        if !tag.starts_with("</") {
            self.html.marks.push((mark.clone(), self.text.open(mark)));
        } else if let Some((_, handle)) = self.html.marks.pop_if(|(open, _)| *open == mark) {
            self.text.close(handle);
        }
    }
}
