//! The Success Criteria of a feature: which of its lines are criteria, with an ID or without.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::model::id::{Definition, Id, IdKind, Mention};
use crate::syntax::openings::definitions_in;
use crate::syntax::schemes::STANDARD;
use crate::syntax::sections::{SectionRole, is_history};
use crate::text::markdown::{self, Block, BlockKind, Row, Text, fold, heading_name, undecorated};
use crate::text::phrases::{means_withdrawn, opens_with_none};
use crate::text::prose::one_line;
use crate::text::source::Span;
use crate::text::vocabulary::strip_word;

#[derive(Debug, Serialize, Deserialize)]
pub struct Criterion {
    pub definition: Definition,
    pub use_cases: Vec<Mention>,
}

#[derive(Default)]
pub struct CriteriaList {
    pub criteria: Vec<Criterion>,
    pub unnumbered: Vec<(Span, String)>,
    /// The IDs that something other than a paragraph has defined.
    listed: FxHashSet<Id>,
}

/// Which of the next blocks go on with the last criterion.
#[derive(Clone, Copy)]
enum Continuation {
    Nothing,
    /// Those nested in its item, which stands at this depth.
    Nested(usize),
    /// It ends in a colon, so the list that follows.
    Items,
    /// It is a heading, so everything under it.
    Section,
}

impl Continuation {
    fn after(blocks: &[Block], index: usize) -> Self {
        let block = &blocks[index];
        let has_nested = || !markdown::nested(blocks, index).is_empty();
        match block.kind {
            BlockKind::Heading(_) => Self::Section,
            _ if block.text.trim_end().ends_with(':') && !has_nested() => Self::Items,
            BlockKind::Item { .. } => Self::Nested(block.depth),
            _ => Self::Nothing,
        }
    }

    fn takes(self, block: &Block) -> bool {
        match self {
            Self::Nothing => false,
            Self::Nested(depth) => block.depth > depth,
            Self::Items => block.depth > 0 || block.is_item() && !is_worded_as_one(&block.text),
            Self::Section => !block.is_heading(),
        }
    }
}

/// Whether a heading, as `heading_name` gives it,  opens a list of removed criteria or a history.
pub fn tells_of_the_past(name: &str) -> bool {
    let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
    means_withdrawn(first) && ["", "ids", "criteria"].contains(&rest)
        || is_history(name)
        || name.ends_with("history")
}

fn is_worded_as_one(text: &str) -> bool {
    text.contains("shall") || ["when", "given"].iter().any(|word| strip_word(text, word).is_some())
}

impl CriteriaList {
    pub fn read(&mut self, blocks: &[Block]) {
        let mut continuation = Continuation::Nothing;
        // A list under a heading or a sentence such as `Not covered:`, until it shows itself to be criteria.
        let mut aside: Option<Vec<(Span, String)>> = None;
        let mut role = SectionRole::Defines;
        for (index, block) in blocks.iter().enumerate() {
            if block.is_heading() {
                role = match () {
                    _ if tells_of_the_past(&heading_name(&block.text)) => SectionRole::Recaps,
                    _ if STANDARD.starts_with_id(&block.text) => SectionRole::Defines,
                    _ => SectionRole::of(&block.text).min(SectionRole::Comments),
                };
            }
            if role == SectionRole::Recaps {
                continue;
            }
            if block.depth == 0 && !block.is_item() {
                let opens = block.is_heading() || block.text.trim_end().ends_with(':');
                aside = (opens && !self.criteria.is_empty()).then(Vec::new);
            }
            let is_listed = |id: &Id| self.listed.contains(id);
            let may_be_note = aside.is_some() || block.is_paragraph();
            let defined: Vec<_> = criteria_in(block, |id| may_be_note && is_listed(id))
                .chain(block.rows().filter_map(criterion_in_row))
                .filter(|found| role == SectionRole::Defines || !is_listed(&found.definition.id))
                .collect();
            if !defined.is_empty() {
                let ids = defined.iter().map(|criterion| criterion.definition.id.clone());
                self.listed.extend(ids.filter(|_| !block.is_paragraph()));
                self.criteria.extend(defined);
                self.unnumbered.extend(aside.take().unwrap_or_default());
                continuation = Continuation::after(blocks, index);
            } else if continuation.takes(block)
                && let Some(last) = self.criteria.last_mut()
            {
                last.definition.add_detail(&block.text);
            } else {
                continuation = Continuation::Nothing;
                if may_be_unnumbered(blocks, index) {
                    let list = aside.as_mut().filter(|_| !is_worded_as_one(&block.text));
                    let list = list.unwrap_or(&mut self.unnumbered);
                    list.push((block.text.span(), one_line(&block.text)));
                }
            }
        }
    }
}

/// An item that neither speaks of a criterion, nor introduces some, nor says that there are none.
fn may_be_unnumbered(blocks: &[Block], index: usize) -> bool {
    let block = &blocks[index];
    block.is_item()
        && block.depth == 0
        && !block.text.trim().is_empty()
        && !STANDARD.starts_with_id(undecorated(&block.text))
        && !opens_with_none(&block.text)
        && !markdown::nested(blocks, index).iter().any(|inner| STANDARD.starts_with_id(&inner.text))
}

/// The use cases named in parentheses: `(UC-1, UC-2)`.
fn tags(text: &Text) -> Vec<Mention> {
    let enclosed = text.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let tagged = enclosed
        .filter(|inside| STANDARD.starts_with_id(inside))
        .flat_map(|inside| STANDARD.mentions(text, inside));
    tagged.filter(|mention| mention.id.kind() == IdKind::UseCase).collect()
}

/// The criteria that a block's text defines. `is_noted` picks the IDs that are defined already, so
/// that a paragraph or a bare `AC-3 …` here is only a note on them.
pub fn criteria_in(
    block: &Block,
    is_noted: impl Fn(&Id) -> bool,
) -> impl Iterator<Item = Criterion> {
    let mut definitions = definitions_in(block);
    // A paragraph that comes back to a criterion is a note on it.
    definitions.retain(|definition| !(block.is_paragraph() && is_noted(&definition.id)));
    if definitions.is_empty() && block.depth == 0 && !block.is_paragraph() {
        let loose = joined_by_hyphen(&block.text)
            .or_else(|| bare(block).filter(|(mention, _)| !is_noted(&mention.id)));
        definitions
            .extend(loose.map(|(mention, rest)| Definition::new(mention, &block.text, rest)));
    }
    definitions.retain(|definition| definition.id.kind() == IdKind::Criterion);
    let ends: Vec<_> =
        definitions.iter().skip(1).map(|next| next.span.start).chain([usize::MAX]).collect();
    let mut tags = tags(&block.text).into_iter().peekable();
    definitions.into_iter().zip(ends).map(move |(definition, end)| Criterion {
        definition,
        use_cases: tags.peeking_take_while(|tag| tag.span.start < end).collect(),
    })
}

/// The criteria that a block plainly states, wherever it stands.
pub fn stated_in(block: &Block) -> impl Iterator<Item = Criterion> {
    criteria_in(block, |_| !block.is_paragraph()).chain(block.rows().filter_map(criterion_in_row))
}

fn criterion_in_row(row: &Row) -> Option<Criterion> {
    let mention = STANDARD.opening(&row.cell(0)?.text, IdKind::Criterion)?;
    let text = &row.cell(1)?.text;
    Some(Criterion { definition: Definition::new(mention, text, text), use_cases: tags(text) })
}

/// In this list even `AC-3 the file …` is a definition, and so is a heading that is only an ID.
fn bare(block: &Block) -> Option<(Mention, &str)> {
    let (mention, rest) = STANDARD.leading(&block.text, &block.text)?;
    let speaks_of_it =
        rest.split(' ').take(3).any(|word| ["is", "was", "and", "has"].contains(&word))
            || !rest.trim_start().starts_with(char::is_uppercase)
                && fold(rest).split(' ').take(4).any(means_withdrawn);
    let defines =
        if block.is_item() { rest.starts_with(' ') && !speaks_of_it } else { rest.is_empty() };
    defines.then_some((mention, rest))
}

/// `AC-1-Refunds are logged.`
fn joined_by_hyphen(text: &Text) -> Option<(Mention, &str)> {
    let hyphen = "AC-".len() + text.strip_prefix("AC-")?.find('-')?;
    let (mention, between) = STANDARD.leading(text, &text[..hyphen])?;
    let rest = &text[hyphen + 1..];
    let is_sentence = rest.starts_with(char::is_alphabetic) && !STANDARD.starts_with_id(rest);
    (between.is_empty() && is_sentence).then_some((mention, rest))
}
