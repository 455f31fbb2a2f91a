//! Turns pulldown-cmark's events into blocks.

mod embedded;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::plain::Plain;
use super::table::{self, Row, Table};
use super::{Block, BlockKind, Mark, Text, past_shortcode};
use crate::text::limits;
use crate::text::phrases::is_among;
use crate::text::source::{Span, Unreadable};

pub fn read(source: &str, body: usize) -> Result<Vec<Block>, Unreadable> {
    refuse_runaway_nesting(source)?;
    let blocks = Vec::with_capacity(source.len().min(1 << 20) / 64);
    let mut reader = BlockReader { blocks, source, ..BlockReader::default() };
    reader.parse(Span::new(body, source.len()), 0)?;
    reader.close_html(source.len());
    reader.flush();
    Ok(reader.blocks)
}

/// The parser builds its whole tree before the first event, so a line of a million list markers
/// has to be refused before it starts. Counting events applies the exact limit.
fn refuse_runaway_nesting(source: &str) -> Result<(), Unreadable> {
    const RUNAWAY: usize = 16 * limits::NESTING;
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', source.as_bytes()).chain([source.len()]);
    let lines = ends.map(|end| &source[std::mem::replace(&mut start, end + 1)..end]);
    for line in lines.filter(|line| line.len() > RUNAWAY) {
        let markers = line.bytes().take_while(|byte| b" >-*+.)0123456789".contains(byte)).count();
        let opening = &line[..markers];
        let levels = ["- ", "* ", "+ ", ". ", ") ", ">"].map(|m| opening.matches(m).count());
        if levels.iter().sum::<usize>() > RUNAWAY {
            return Err(Unreadable::past_limit(Span::of(line, source).start, limits::too_deep()));
        }
    }
    Ok(())
}

#[derive(Default)]
struct BlockReader<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    text: Text,
    open_marks: Vec<usize>,
    /// The last block is a heading or an item that is still waiting for its text.
    awaiting_text: bool,
    /// How many list items are open.
    items: usize,
    /// How many lists and quotations are open.
    containers: usize,
    in_code: bool,
    cells: Vec<Text>,
    table: Option<Table>,
    html: embedded::Html,
    /// How many parts are being read again, one inside another.
    rereads: usize,
}

impl BlockReader<'_> {
    fn parse(&mut self, part: Span, indent: usize) -> Result<(), Unreadable> {
        let (source, plain) = (self.source, Plain::new(self.source, part, indent));
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
        let mut events = Parser::new_ext(&plain.text, options).into_offset_iter();
        while let Some((event, range)) = events.next() {
            let span = Span::new(plain.original(range.start), plain.original(range.end));
            let respaced = span.range().len() != range.len();
            let event = match event {
                Event::Start(tag) if self.reread(&tag, span)? => {
                    events.find(|(event, _)| *event == Event::End(tag.to_end()));
                    continue;
                }
                Event::Text(text) if respaced && *text == plain.text[range] => {
                    Event::Text(source[span.range()].into())
                }
                Event::Code(code) if respaced && !code.contains('|') => {
                    Event::Code(source[span.range()].trim_matches('`').into())
                }
                event => event,
            };
            self.take(event, span)?;
        }
        Ok(())
    }

    fn take(&mut self, event: Event, span: Span) -> Result<(), Unreadable> {
        match event {
            Event::Start(tag) => self.start(tag, span)?,
            Event::End(tag) => self.end(tag, span),
            Event::Text(_) if self.in_code => self.extend_code(span),
            Event::Text(text) => self.text.push(&text, span),
            Event::Code(code) => self.inline_code(&code, span),
            Event::SoftBreak | Event::HardBreak => self.text.push("\n", span),
            Event::InlineHtml(html) if html.starts_with("<br") => self.text.push(" ", span),
            // `<reason>` in a sentence is a placeholder or a variable far more often than a tag.
            Event::InlineHtml(html) if !is_markup(&html) => self.text.push(&html, span),
            Event::InlineHtml(html) => self.inline_tag(&html),
            Event::TaskListMarker(ticked) => {
                if let Some(BlockKind::Item { checked }) =
                    self.blocks.last_mut().map(|b| &mut b.kind)
                {
                    *checked = Some(ticked);
                }
            }
            Event::Rule => self.begin(BlockKind::Rule, span),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag, span: Span) -> Result<(), Unreadable> {
        let mut mark = |mark| self.open_marks.push(self.text.open(mark));
        match tag {
            Tag::Strong => mark(Mark::Strong),
            Tag::Strikethrough => mark(Mark::Struck),
            Tag::Link { dest_url, .. } => mark(Mark::Link((*dest_url).into(), span)),
            Tag::Heading { level, .. } => {
                if self.containers == 0 {
                    self.close_html(span.start);
                }
                self.begin(BlockKind::Heading(level as usize), span);
            }
            Tag::Item => {
                self.begin(BlockKind::Item { checked: None }, span);
                let source = &self.source.as_bytes()[span.range()];
                self.text.reserve(memchr::memchr(b'\n', source).unwrap_or(0));
            }
            Tag::List(_) | Tag::BlockQuote(_) => {
                self.flush();
                self.containers += 1;
                limits::refuse_depth(self.containers, span.start)?;
            }
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => info.split_whitespace().next(),
                    CodeBlockKind::Indented => None,
                };
                let language = language.unwrap_or_default().to_ascii_lowercase();
                self.begin(BlockKind::Code { language, content: Span::default() }, span);
                self.in_code = true;
            }
            Tag::Table(_) => {
                self.flush();
                self.table = Some(Table::default());
            }
            Tag::HtmlBlock => self.flush(),
            Tag::Paragraph => self.text.reserve(span.range().len()),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, tag: TagEnd, span: Span) {
        match tag {
            TagEnd::Strong | TagEnd::Strikethrough | TagEnd::Link => {
                if let Some(handle) = self.open_marks.pop() {
                    self.text.close(handle);
                }
            }
            TagEnd::Paragraph if self.in_cell() => self.text.push(" ", Span::empty(span.end)),
            TagEnd::Heading(_) | TagEnd::Paragraph => self.flush(),
            TagEnd::Item => {
                self.flush();
                self.items = self.items.saturating_sub(1);
            }
            TagEnd::List(_) | TagEnd::BlockQuote(_) => self.containers -= 1,
            TagEnd::CodeBlock => self.in_code = false,
            TagEnd::TableCell => self.cells.push(std::mem::take(&mut self.text)),
            TagEnd::TableHead | TagEnd::TableRow => {
                let mut texts = self.cells.drain(..);
                let dropped = |cell: Span| Text::verbatim(&self.source[cell.range()], cell.start);
                let row = Row::read(self.source, span, |cell| {
                    texts.next().unwrap_or_else(|| dropped(cell))
                });
                match &mut self.table {
                    Some(table) if tag == TagEnd::TableHead => table.header = row,
                    Some(table) => table.rows.extend(row),
                    None => {}
                }
            }
            TagEnd::Table => {
                if let Some(table) = self.table.take() {
                    self.begin(BlockKind::Table(table.into()), span);
                }
            }
            _ => {}
        }
    }

    fn inline_code(&mut self, code: &str, span: Span) {
        let written = self.source[span.range()].trim_matches('`');
        let written = if written.len() == code.len() { written } else { written.trim() };
        let handle = self.text.open(Mark::Code);
        if written.len() == code.len() || !written.contains('\n') {
            self.text.push(code, Span::of(written, self.source));
        } else {
            for line in written.split_inclusive('\n').map(str::trim_start) {
                self.text.push(&line.replace('\n', " "), Span::of(line, self.source));
            }
        }
        self.text.close(handle);
    }

    fn extend_code(&mut self, span: Span) {
        if let Some(BlockKind::Code { content, .. }) = self.blocks.last_mut().map(|b| &mut b.kind) {
            *content = if content.end == 0 { span } else { Span::new(content.start, span.end) };
        }
    }

    fn begin(&mut self, kind: BlockKind, span: Span) {
        self.flush();
        let block = Block { kind, span, depth: self.items, text: Text::default() };
        self.awaiting_text = block.is_heading() || block.is_item();
        self.items += usize::from(block.is_item());
        self.blocks.push(block);
    }

    fn flush(&mut self) {
        let text = std::mem::take(&mut self.text);
        let awaited = std::mem::take(&mut self.awaiting_text);
        self.html.marks.clear();
        match self.blocks.last_mut() {
            Some(block) if awaited => set_text(block, text),
            _ if text.trim().is_empty() => {}
            _ => self.blocks.extend(table::split_paragraph(self.source, text, self.items)),
        }
    }
}

/// Gives a heading or an item its text, less what a formatter or a site's generator put before it:
/// an escaped checkbox, and emoji in the form `:tada:`.
fn set_text(block: &mut Block, text: Text) {
    let mut rest: &str = &text;
    if let BlockKind::Item { checked: checked @ None } = &mut block.kind
        && let Some(mark @ ("[ ] " | "[x] " | "[X] ")) = rest.get(..4)
    {
        (*checked, rest) = (Some(mark != "[ ] "), &rest[4..]);
    }
    while let Some(after) = past_shortcode(rest).filter(|after| !after.is_empty()) {
        rest = after;
    }
    let kept = (rest.len() < text.len()).then(|| text.cut(text.span_of(rest)));
    block.text = kept.unwrap_or(text);
    block.span.end = block.span.end.max(block.text.span().end);
}

fn is_markup(html: &str) -> bool {
    const TAGS: &str = "a b i u s em strong code kbd span sub sup del img small mark";
    let name = html.trim_start_matches(['<', '/']).split([' ', '>', '/']).next();
    html.starts_with("<!") || name.is_some_and(|name| is_among(name, TAGS))
}
