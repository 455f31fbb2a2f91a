//! Markdown as a flat list of blocks, each with its exact place in the source.
//!
//! Code blocks and comments yield no text, so nothing in them defines or cites.

pub mod conflict;
mod front_matter;
mod html;
mod label;
mod plain;
mod reader;
mod table;
mod text;

pub use super::phrases::says_none;
pub use label::{
    Labelled, bold_fields, fold, heading_name, is_placeholder, labelled, labelled_as,
    past_shortcode, remarks, strip_separator, undecorated,
};
pub use table::{Cell, Row, Table};
pub use text::{Mark, Text};

use crate::text::limits;
use crate::text::source::{Span, Unreadable};

#[derive(Debug, Default)]
pub struct Markdown {
    /// What stands between the `---` lines that open the file.
    pub front_matter: Option<Span>,
    pub blocks: Vec<Block>,
    /// The index and name of each heading, once a section has been looked for.
    headings: std::cell::OnceCell<Vec<(usize, String)>>,
}

#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// For an item, this includes everything nested in it.
    pub span: Span,
    /// How many list items enclose it. An item does not count itself.
    pub depth: usize,
    /// For an item, its first paragraph. Empty for tables, code and rules.
    pub text: Text,
}

#[derive(Debug)]
pub enum BlockKind {
    Heading(usize),
    Paragraph,
    Item { checked: Option<bool> },
    Table(Box<Table>),
    Code { language: String, content: Span },
    Rule,
}

/// A heading and what stands under it, subsections included.
#[derive(Debug, Clone, Copy)]
pub struct Section<'a> {
    pub heading: &'a Block,
    pub blocks: &'a [Block],
}

impl Block {
    pub fn heading_level(&self) -> Option<usize> {
        match self.kind {
            BlockKind::Heading(level) => Some(level),
            _ => None,
        }
    }

    pub fn table(&self) -> Option<&Table> {
        match &self.kind {
            BlockKind::Table(table) => Some(table),
            _ => None,
        }
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.table().into_iter().flat_map(|table| &table.rows)
    }

    pub fn is_heading(&self) -> bool {
        self.heading_level().is_some()
    }

    pub fn is_item(&self) -> bool {
        matches!(self.kind, BlockKind::Item { .. })
    }

    pub fn is_paragraph(&self) -> bool {
        matches!(self.kind, BlockKind::Paragraph)
    }

    /// Its text, or its content when it is code.
    pub fn words<'a>(&'a self, source: &'a str) -> &'a str {
        match self.kind {
            BlockKind::Code { content, .. } => source.get(content.range()).unwrap_or_default(),
            _ => &self.text,
        }
    }

    /// Its own text, and that of each cell when it is a table.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let rows = self.table().into_iter().flat_map(Table::all_rows);
        std::iter::once(&self.text).chain(rows.flat_map(|row| &row.cells).map(|cell| &cell.text))
    }
}

/// The blocks nested in the item at `index`.
pub fn nested(blocks: &[Block], index: usize) -> &[Block] {
    let rest = &blocks[index + 1..];
    &rest[..rest.iter().take_while(|block| block.depth > blocks[index].depth).count()]
}

/// The section opened by the heading at `index`.
pub fn section_at(blocks: &[Block], index: usize) -> Option<Section<'_>> {
    let (heading, rest) = blocks[index..].split_first()?;
    let level = heading.heading_level()?;
    let inside = |block: &&Block| block.heading_level().is_none_or(|other| other > level);
    Some(Section { heading, blocks: &rest[..rest.iter().take_while(inside).count()] })
}

/// Each line and each mark costs a few hundred bytes once parsed, however short it is.
fn refuse_dense(source: &str) -> Result<(), Unreadable> {
    if source.len() <= limits::MARKDOWN_LINES {
        return Ok(());
    }
    let lines = memchr::memchr_iter(b'\n', source.as_bytes()).count();
    let is_mark = |byte: &u8| {
        matches!(
            byte,
            b'|' | b'*' | b'_' | b'`' | b'[' | b']' | b'<' | b'>' | b'~' | b'\\' | b'&' | b'\r'
        )
    };
    let (limit, what) = match source.bytes().filter(is_mark).count() {
        _ if lines > limits::MARKDOWN_LINES => (limits::MARKDOWN_LINES, "lines"),
        marks if marks > limits::MARKDOWN_MARKS => {
            (limits::MARKDOWN_MARKS, "cells and other marks")
        }
        _ => return Ok(()),
    };
    Err(Unreadable::past_limit(0, format!("it has more than the limit of {limit} {what}")))
}

impl Markdown {
    pub fn parse(source: &str) -> Result<Self, Unreadable> {
        refuse_dense(source)?;
        let (front_matter, body) = front_matter::split(source).unzip();
        Ok(Self {
            front_matter,
            blocks: reader::read(source, body.unwrap_or(0))?,
            ..Self::default()
        })
    }

    /// The first top-level heading.
    pub fn title(&self) -> Option<&Text> {
        self.blocks.iter().find(|block| block.heading_level() == Some(1)).map(|block| &block.text)
    }

    /// The sections whose heading, as `heading_name` gives it, is accepted.
    pub fn sections(&self, accept: impl Fn(&str) -> bool) -> impl Iterator<Item = Section<'_>> {
        let headings = self.headings.get_or_init(|| {
            let headings = self.blocks.iter().enumerate().filter(|(_, block)| block.is_heading());
            headings.map(|(index, block)| (index, heading_name(&block.text))).collect()
        });
        let accepted = headings.iter().filter(move |(_, name)| accept(name));
        accepted.filter_map(|(index, _)| section_at(&self.blocks, *index))
    }

    /// As `sections`, without those that lie inside another of them.
    pub fn outer_sections(&self, accept: impl Fn(&str) -> bool) -> Vec<Section<'_>> {
        let mut sections: Vec<_> = self.sections(accept).collect();
        sections.dedup_by(|next, outer| outer.span().contains(next.heading.span.start));
        sections
    }

    pub fn section(&self, names: &[&str]) -> Option<Section<'_>> {
        self.sections(|name| names.contains(&name)).next()
    }

    /// The fenced block that runs to the end of `source` because nothing closes it.
    pub fn unclosed_code<'a>(&self, source: &'a str) -> Option<&'a str> {
        let last =
            self.blocks.last().filter(|block| matches!(block.kind, BlockKind::Code { .. }))?;
        let code = source.get(last.span.range())?.trim();
        let fence = ["```", "~~~"].into_iter().find(|fence| code.starts_with(fence))?;
        (!code.ends_with(fence)).then_some(code)
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.blocks.iter().flat_map(Block::texts)
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks.iter().filter_map(Block::table)
    }
}

impl<'a> Section<'a> {
    pub fn tables(self) -> impl Iterator<Item = &'a Table> {
        self.blocks.iter().filter_map(Block::table)
    }

    pub fn span(self) -> Span {
        Span::new(self.heading.span.start, self.blocks.last().unwrap_or(self.heading).span.end)
    }

    /// The blocks before its first subsection.
    pub fn own_blocks(self) -> &'a [Block] {
        &self.blocks[..self.blocks.iter().take_while(|b| !b.is_heading()).count()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<String> {
        let markdown = Markdown::parse(source).unwrap();
        let texts = markdown.texts();
        texts.filter(|text| !text.is_empty()).map(|text| text.to_string()).collect()
    }

    #[test]
    fn code_and_comments_yield_no_text() {
        assert_eq!(texts("```\nAC-1\n```\n\n<!--\n- AC-2\n-->\n\na <!-- AC-3 --> `b`"), ["a b"]);
    }

    #[test]
    fn a_list_is_the_same_however_it_is_wrapped() {
        let shape = |source: &str| -> Vec<_> {
            let blocks = Markdown::parse(source).unwrap().blocks;
            let items = blocks.iter().filter(|block| block.is_item());
            let written = |text: &Text| source[text.span_of(&text[..4]).range()].to_owned();
            items.map(|item| (item.depth, written(&item.text), item.text.to_string())).collect()
        };
        let plain = shape("- AC-1: a `<p>` & b\n  - AC-2: c\n- AC-3: d\n");
        for source in [
            "<details><summary>All</summary>\n- AC-1: a `<p>` & b\n  - AC-2: c\n- AC-3: d\n</details>",
            "<Tabs>\n  - AC-1: a `<p>` & b\n    - AC-2: c\n  - AC-3: d\n</Tabs>",
            "<div><!-- x -->- AC-1: a `<p>` & b\n  - AC-2: c\n- AC-3: d\n",
            "All:\n\n    - AC-1: a `<p>` & b\n      - AC-2: c\n\n    - AC-3: d\n",
            "All:\r\n\t- AC-1: a `<p>` & b\r\n\t  - AC-2: c\r\n\t- AC-3: d\r\n",
            "<ul>\n<li><b>AC-1</b>: a `<p>` &amp; b<ul><li>AC-2: c</ul></li>\n\n<li>\n\nAC-3: d\n\n</li></ul>",
            "- \\[x\\] AC-1: a `<p>` & b\n  - :tada: AC-2: c\n- \\[ \\] AC-3: d\n",
        ] {
            assert_eq!(shape(source), plain, "{source}");
        }
        assert!(texts("<pre>\n- AC-1: a\n</pre>\n\n    let ac = 1;\n").is_empty());
    }

    #[test]
    fn a_table_is_the_same_however_it_is_wrapped() {
        for source in [
            "<details>\n| a | b |\n|---|---|\n| 1 | **2** |\n</details>",
            "    | a | b |\n    |---|---|\n    | 1 | **2** |\n",
            "<table>\n<tr><th>a<th>b</tr>\n<tr>\n  <td>1</td>\n  <td><p><b>2</b></p></td>\n</tr></table>",
        ] {
            let markdown = Markdown::parse(source).unwrap();
            let table = markdown.tables().next().unwrap();
            assert_eq!((table.column(&["b"]), table.rows[0].value(1)), (Some(1), "2"), "{source}");
        }
    }

    #[test]
    fn a_fence_closes_before_a_tab() {
        assert_eq!(texts("```\t\nAC-1\n``` \t\r\n\nafter"), ["after"]);
    }

    #[test]
    fn a_slice_of_the_text_maps_back_to_its_bytes() {
        let source = "> -\u{a0}**AC\u{2011}1**：é &amp; `x\\|y`\r\n>   wrapped REQ-2\r\n";
        let markdown = Markdown::parse(source).unwrap();
        let text = &markdown.blocks[0].text;
        assert_eq!(&**text, "AC-1:é & x\\|y\nwrapped REQ-2");
        assert_eq!(&source[text.span_of(&text[..4]).range()], "AC\u{2011}1");
        assert_eq!(&source[text.span_of(&text[text.len() - 5..]).range()], "REQ-2");
    }

    #[test]
    fn rows_are_counted_in_the_source() {
        let markdown = Markdown::parse("a | b\n--|--\n1 \\| x | 2 | 3\n| 4 |\n").unwrap();
        let table = markdown.tables().next().unwrap();
        let widths: Vec<_> = table.rows.iter().map(|row| row.cells.len()).collect();
        assert_eq!(widths, [3, 1]);
        assert_eq!(&*table.rows[0].cells[0].text, "1 | x");
    }

    #[test]
    fn pipe_rows_that_markdown_sees_as_a_paragraph_are_a_table() {
        let markdown = Markdown::parse("| a | b |\n|---|---|---|\n| 1 | **2** |\n").unwrap();
        let table = markdown.tables().next().unwrap();
        assert_eq!(table.column(&["b"]), Some(1));
        assert_eq!(&*table.rows[0].cells[1].text, "2");
    }

    #[test]
    fn a_document_of_too_many_parts_is_refused_before_it_is_parsed() {
        let cause = |text: String| {
            Markdown::parse(&text).err().map(|error| error.cause).unwrap_or_default()
        };
        assert!(cause("- a\n".repeat(limits::MARKDOWN_LINES + 1)).ends_with("200000 lines"));
        assert!(cause("|".repeat(limits::MARKDOWN_MARKS + 1)).ends_with("other marks"));
        assert_eq!(cause("\n".repeat(limits::MARKDOWN_LINES) + "a"), "");
    }

    #[test]
    fn nesting_past_the_limit_is_refused() {
        assert!(Markdown::parse(&">".repeat(100)).is_ok());
        assert!(Markdown::parse(&">".repeat(200)).is_err());
        assert!(Markdown::parse(&"- ".repeat(100_000).replacen("- ", "1. ", 1)).is_err());
    }
}
