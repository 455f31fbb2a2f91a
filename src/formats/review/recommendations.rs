//! The priorities of `Recommendations`, as headings, as lines between lists or as tags on items.

use super::{Keyword, past_emoji};
use crate::text::markdown::{Block, Mark, Section, fold};
use crate::text::phrases::opens_with_none;
use crate::text::vocabulary::{strip_word, vocabulary};

vocabulary! {
    Priority { Critical = "critical", High = "high", Medium = "medium", Low = "low" }
}

/// Each priority that has a recommendation. A group's comes once.
pub(super) fn priorities(section: Section) -> Vec<Keyword<Priority>> {
    let mut found = Vec::new();
    let mut group: Option<Keyword<Priority>> = None;
    let mut grouped = false;
    for block in section.blocks {
        let own = tag(block);
        let is_bare = own.is_some() && block.text.split_whitespace().count() <= 2;
        if block.is_heading() || block.depth == 0 && is_bare {
            grouped = own.is_some();
            group = own;
        } else if block.is_item() && !recommends_nothing(&block.text) {
            // In a group, an item's bold opening is its title.
            let own = own.filter(|own| block.depth == 0 && (own.value.is_some() || !grouped));
            found.extend(own.or_else(|| group.take()));
        }
    }
    found
}

/// `None.`, or `critical: none`.
fn recommends_nothing(text: &str) -> bool {
    fold(text).split(' ').take(3).last() == Some("none")
        || !text.is_empty() && opens_with_none(text)
}

/// The word that opens a block, when it is set apart as a priority would be.
fn tag(block: &Block) -> Option<Keyword<Priority>> {
    let text = &block.text;
    let start = past_emoji(text);
    let start = strip_word(start, "priority").map_or(start, past_emoji);
    let end = start.find([':', ']', ')', '(', '—', '–', '\n']).unwrap_or(start.len());
    let bold = text.opening(start, &Mark::Strong).map(|bold| bold.trim_end_matches([':', '.']));
    let tag = start.get(..bold.map_or(end, |bold| bold.len().min(end)))?.trim();
    let name = fold(tag);
    let is_one_word = !name.is_empty() && !name.trim_end_matches(" priority").contains(' ');
    let word = Keyword::read(text, tag);
    let is_set_apart = bold.is_some() || text.starts_with('[') || block.is_heading();
    (is_one_word && (word.value.is_some() || is_set_apart) && name != "none").then_some(word)
}
