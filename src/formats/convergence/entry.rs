//! The `Label: value` entries of a Markdown record, as bullets, paragraphs or subheadings.

use super::Item;
use crate::text::markdown::{Block, Text, fold, heading_name, labelled, nested};
use crate::text::phrases::opens_with_none;
use crate::text::source::Span;
use crate::text::vocabulary::strip_word;

pub(super) struct LabelledValue<'a> {
    /// Folded.
    pub label: String,
    pub label_span: Span,
    pub text: &'a Text,
    /// A slice of `text`.
    pub value: &'a str,
    /// The blocks in which the value goes on.
    pub rest: &'a [Block],
}

impl<'a> LabelledValue<'a> {
    /// The value and each block after it, as a text and a slice of that text.
    pub fn parts(&self) -> impl Iterator<Item = (&'a Text, &'a str)> + use<'a> {
        let rest = self.rest.iter().filter_map(|block| match block.table() {
            Some(table) => Some(&table.rows.first()?.cells.first()?.text),
            None => Some(&block.text),
        });
        let parts =
            [(self.text, self.value)].into_iter().chain(rest.map(|text| (text, text.trim())));
        parts.filter(|(_, part)| part.contains(char::is_alphanumeric))
    }

    /// Its list items or table rows, or else its value as one item: prose has no sure separator.
    pub fn items(&self) -> Vec<Item> {
        let depth = self.rest.first().map(|block| block.depth);
        let listed = self.rest.iter().filter(|block| block.is_item() && Some(block.depth) == depth);
        let cells = self.rest.iter().flat_map(Block::rows).filter_map(|row| row.cell(0));
        let texts = listed.map(|block| &block.text).chain(cells.map(|cell| &cell.text));
        let items: Vec<_> = texts.map(|text| Item::new(text, text.span())).collect();
        if !items.is_empty() {
            return items;
        }
        self.parts().take(1).map(|(text, part)| Item::new(part, text.span_of(part))).collect()
    }
}

/// The entries among `blocks` whose label is known.
pub(super) fn entries(blocks: &[Block], known: impl Fn(&str) -> bool) -> Vec<LabelledValue<'_>> {
    let starts: Vec<_> = blocks.iter().map(|block| starts(block, &known)).collect();
    let mut found = Vec::new();
    for (index, block) in blocks.iter().enumerate().filter(|(index, _)| !starts[*index].is_empty())
    {
        let text = &block.text;
        let after = blocks[index + 1..].iter().zip(&starts[index + 1..]);
        let is_bare =
            starts[index].last().is_some_and(|(_, _, value)| text[*value..].trim().is_empty());
        let follows = after.take_while(|(next, labels)| {
            let opens_value = is_bare && std::ptr::eq(*next, &blocks[index + 1]);
            let fits = opens_value || block.is_heading() || !next.is_paragraph() || next.depth > 0;
            fits && labels.is_empty() && !next.is_heading()
        });
        let table_follows =
            is_bare && blocks.get(index + 1).is_some_and(|next| next.table().is_some());
        let rest = match block.is_item() {
            true if table_follows => &blocks[index + 1..][..1],
            true => nested(blocks, index),
            false => &blocks[index + 1..][..follows.count()],
        };
        for (position, (label, line, value)) in starts[index].iter().enumerate() {
            let next = starts[index].get(position + 1).map(|(_, line, _)| *line);
            found.push(LabelledValue {
                label: label.clone(),
                label_span: text.span_of(text[*line..*value].trim()),
                text,
                value: text[*value..next.unwrap_or(text.len())].trim(),
                rest: if next.is_none() { rest } else { &[] },
            });
        }
    }
    found
}

/// Each label in a block, with the offsets of its line and of its value.
fn starts(block: &Block, known: impl Fn(&str) -> bool) -> Vec<(String, usize, usize)> {
    let text = &block.text;
    if block.is_heading() {
        let label = heading_name(text);
        return if known(&label) { vec![(label, 0, text.len())] } else { Vec::new() };
    }
    let most = if block.is_paragraph() { usize::MAX } else { 1 };
    let lines = text.lines().take(most).filter(|_| block.depth == 0).filter_map(|line| {
        let Span { start, end } = Span::of(line, text);
        let with_value = labelled(line).map(|field| match field.value {
            "" => (field.label, end),
            value => (field.label, Span::of(value, text).start),
        });
        // `Non-goals, as the user gave them:` and a bold label with no colon.
        let lead = line.split_once(',').filter(|_| start == 0 && block.is_paragraph());
        let lead = lead.map_or((fold(line), end), |(lead, rest)| (fold(lead), end - rest.len()));
        let (label, value) =
            with_value.into_iter().chain([lead]).find(|(label, _)| known(label))?;
        Some((label, start, value))
    });
    lines.collect()
}

/// Whether a value starts by saying none, as `None, confirmed on Monday` does.
pub(super) fn answers_none(value: &str) -> bool {
    const IN_A_RECORD: [&str; 5] =
        ["user confirmed none", "confirmed none", "user confirmed no", "no non-goals", "no open"];
    // A field that is blank, or that does not apply, has not been answered.
    let is_answered = value.contains(char::is_alphanumeric) && !is_not_applicable(value);
    is_answered && opens_with_none(value)
        || IN_A_RECORD.iter().any(|word| strip_word(value, word).is_some())
}

pub(super) fn is_not_applicable(value: &str) -> bool {
    strip_word(value, "n/a").is_some()
}
