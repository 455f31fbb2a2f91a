//! The verdict, wherever and however it is written.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::past_emoji;
use super::scope::{ReviewOutline, WHOLE};
use crate::model::finding::Verdict;
use crate::text::markdown::{Block, Mark, Markdown, Text, heading_name, labelled};
use crate::text::source::Span;
use crate::text::vocabulary::{Vocabulary, strip_word};

/// A verdict, where the report states it.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Ruling {
    pub verdict: Verdict,
    pub span: Span,
    /// Where the findings that it rules on stand.
    pub scope: Span,
}

pub(super) fn read(markdown: &Markdown, outline: &ReviewOutline) -> Vec<Ruling> {
    let mut found = Vec::new();
    let mut announced = false;
    for block in &markdown.blocks {
        found.extend(in_block(block, announced));
        announced = is_label(&block.text);
    }
    let scopes = outline.scopes(&found.iter().map(|(_, span)| span.start).collect::<Vec<_>>());
    let mut rulings: Vec<_> = std::iter::zip(found, scopes)
        .map(|((verdict, span), scope)| Ruling { verdict, span, scope })
        // A verdict that is given at the top and again at the bottom is one verdict.
        .unique_by(|ruling| (ruling.verdict, outline.extent(ruling.scope)))
        .collect();
    if let [only] = rulings.as_mut_slice() {
        only.scope = WHOLE;
    }
    rulings
}

/// `Verdict` or `Final verdict`, but not an earlier one that is only quoted.
fn is_label(text: &str) -> bool {
    const QUALIFIERS: [&str; 5] = ["", "final ", "overall ", "review ", "router "];
    text.len() < 40
        && heading_name(text).strip_suffix("verdict").is_some_and(|q| QUALIFIERS.contains(&q))
}

/// `announced`: the block before it says only `Verdict`.
fn in_block(block: &Block, announced: bool) -> Option<(Verdict, Span)> {
    if let Some(table) = block.table() {
        let row = table.rows.iter().find(|row| is_label(row.value(0)))?;
        return row.cell(1).and_then(|cell| opening(&cell.text, cell.value()));
    }
    let text = &block.text;
    let after_label = text.lines().find_map(|line| {
        let field = labelled(line).filter(|field| {
            is_label(&field.label)
                || ["result", "conclusion"].contains(&field.label.as_str())
                    && is_shouted(field.value)
        });
        let sentence = || strip_word(line, "the verdict is").filter(|rest| is_shouted(rest));
        opening(text, field.map(|field| field.value).or_else(sentence)?)
    });
    let start = past_emoji(text);
    let stands_out =
        block.is_heading() || block.is_paragraph() && text.opening(start, &Mark::Strong).is_some();
    after_label
        .or_else(|| opening(text, start).filter(|_| announced || stands_out && is_shouted(start)))
}

/// Whether it starts with a verdict in capitals.
fn is_shouted(part: &str) -> bool {
    Verdict::ALL.iter().any(|verdict| past_emoji(part).starts_with(verdict.word()))
}

/// The verdict that `part` starts with, unless the other follows as a choice.
fn opening(text: &Text, part: &str) -> Option<(Verdict, Span)> {
    let part = past_emoji(part);
    let spelled = |part: &str| Verdict::leading(&part.replace(['_', '-'], " "));
    let verdict = spelled(part)?;
    let (word, rest) = part.split_at_checked(verdict.word().len())?;
    let next = past_emoji(rest);
    let is_choice = spelled(strip_word(next, "or").map_or(next, past_emoji)).is_some();
    (!is_choice).then(|| (verdict, text.span_of(word)))
}
