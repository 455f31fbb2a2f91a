//! Finds the lines that start with an ID, and decides which define it and which only repeat it.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::lists::{Notation, ReadId};
use super::numbers::{digits, past_enumerator};
use super::openings::{is_wrapped, past_remark};
use super::sections::{HeadingStack, SectionRole};
use super::tasks::{ListMarker, unboxed};
use crate::model::id::{Definition, IdKind};
use crate::text::markdown::{Block, Mark, Text, fold, strip_separator, undecorated};
use crate::text::phrases::obliges;

/// A repeat of fewer words than this, in another section, is a remark such as `T004 passes`.
const SHORTEST_DEFINITION: usize = 4;
/// A repeat in another section restates the first when one in this many of its words is shared.
const RESTATING_SHARE: usize = 3;

/// How a line presents its ID. Where several lines have one ID, the earliest form defines it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineForm {
    Heading,
    /// An item or a line that starts in bold.
    Bold,
    Boxed,
    /// An item with a colon or a dash after its ID.
    Item,
    Line,
    Row,
    /// An item with nothing between its ID and its sentence.
    Bare,
}

pub struct DefiningLine {
    pub definition: Definition,
    pub form: LineForm,
    pub has_box: bool,
    role: SectionRole,
    /// Numbers the list that it is in. Each heading or paragraph without an ID starts one.
    list: usize,
    /// The index of the heading above the one that it stands under, unless that is the title.
    chapter: Option<usize>,
    /// It stands under a numbered chapter, such as `## Phase 2`.
    is_in_phase: bool,
}

/// Every heading, item, line and row that starts with an ID as a definition would.
pub fn candidates(source: &str, blocks: &[Block], grammar: &ReadId) -> Vec<DefiningLine> {
    let mut found: Vec<DefiningLine> = Vec::new();
    let (mut outline, mut headings, mut list) = (HeadingStack::default(), Vec::new(), 0);
    // The heading and the item that the next blocks may say more about, with the item's depth.
    let (mut under_heading, mut under_item) = (None, None::<(usize, usize)>);
    for (index, block) in blocks.iter().enumerate() {
        let level = block.heading_level();
        while headings.pop_if(|(above, _)| level.is_some_and(|own| *above >= own)).is_some() {}
        let has_box = ListMarker::of(source, block).is_some_and(|marker| marker.progress.is_some());
        let own = openings(block, has_box, grammar);
        under_item = under_item.filter(|(depth, _)| block.depth > *depth && level.is_none());
        if let Some(level) = level {
            let role =
                if own.is_empty() { SectionRole::of(&block.text) } else { SectionRole::Defines };
            outline.enter(level, role);
            under_heading = (!own.is_empty()).then_some(found.len());
        } else if own.is_empty() {
            let owner = under_item.map(|(_, owner)| owner).or(under_heading);
            if let Some(owner) = owner.and_then(|owner| found.get_mut(owner)) {
                owner.definition.describe(&block.text);
            }
        } else if block.is_item() {
            under_item = Some((block.depth, found.len()));
        }
        let leads_in =
            level.is_some() || block.is_paragraph() && block.depth == 0 && under_heading.is_none();
        list += usize::from(leads_in && own.is_empty());
        let mut above =
            headings.iter().filter(|(level, _)| *level > 1).map(|(_, at): &(_, usize)| *at);
        let is_in_phase = above.clone().next().is_some_and(|at| is_phase(&blocks[at].text));
        let (role, chapter) = (outline.role(), above.nth_back(1));
        for (definition, form) in own {
            found.push(DefiningLine {
                definition,
                form,
                has_box,
                role,
                list,
                chapter,
                is_in_phase,
            });
        }
        headings.extend(level.map(|level| (level, index)));
    }
    found
}

/// `Phase 2: Refunds`, in any language.
fn is_phase(heading: &str) -> bool {
    undecorated(heading).split_once(' ').is_some_and(|(_, rest)| digits(rest) > 0)
}

fn openings(block: &Block, has_box: bool, grammar: &ReadId) -> Vec<(Definition, LineForm)> {
    let text = &block.text;
    if let Some(table) = block.table() {
        let rows = table.rows.iter().filter_map(|row| {
            let (first, others) = row.cells.split_first()?;
            let (definition, _) = opening(&first.text, first.value(), LineForm::Row, grammar)?;
            let definition = match others.iter().max_by_key(|cell| cell.text.len()) {
                Some(cell) if definition.text.is_empty() => {
                    definition.worded(&cell.text, cell.value())
                }
                _ => definition,
            };
            Some((definition, LineForm::Row))
        });
        return rows.collect();
    }
    if block.is_heading() {
        let title = unboxed(text).trim_start_matches(|c: char| !c.is_alphabetic());
        return opening(text, title, LineForm::Heading, grammar).into_iter().collect();
    }
    let form = |index| match (index == 0 && block.is_item(), has_box) {
        (true, true) => LineForm::Boxed,
        (true, false) => LineForm::Item,
        _ => LineForm::Line,
    };
    let starts_anew = |text: &str| block.is_paragraph() && !text.starts_with(char::is_lowercase);
    let mut found: Vec<(Definition, LineForm)> = Vec::new();
    let after_id = |line| grammar.read(unboxed(line)).map(|found| found.rest);
    let first = LazyCell::new(|| text.lines().next().and_then(after_id));
    let mut above = "";
    for (index, line) in text.lines().enumerate() {
        // After a first line of prose, an ID starts a line only because the text wrapped there.
        let may_open = index == 0
            || past_enumerator(line).is_some()
            || block.is_paragraph()
                && !found.is_empty()
                && after_id(line).is_none_or(|rest| !is_wrapped(above, rest, *first));
        above = line.trim_end();
        match (opening(text, unboxed(line), form(index), grammar), found.last_mut()) {
            (Some(own), _) if may_open => found.push(own),
            (Some(own @ (_, LineForm::Bold)), _) if starts_anew(&own.0.text) => found.push(own),
            // Directly under a list, a line belongs to its last item.
            (Some((own, LineForm::Bold)), _) if line.contains(':') => {
                found.push((own, LineForm::Line))
            }
            (_, Some((last, _))) if last.text.is_empty() => last.add_detail(line),
            (_, Some((last, _))) => last.continue_text(line.trim()),
            (_, None) => {}
        }
    }
    found
}

fn opening(
    text: &Text,
    line: &str,
    form: LineForm,
    grammar: &ReadId,
) -> Option<(Definition, LineForm)> {
    let line = past_remark(text, without_tags(past_enumerator(line).unwrap_or(line)))
        .trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
    let found = grammar.read(line)?;
    let (mention, rest) = (found.mention(text), found.rest);
    let is_attached = rest.starts_with(['\'', '’'])
        || rest.strip_prefix('-').is_some_and(|r| r.starts_with(char::is_alphanumeric));
    if is_attached || grammar.list(text, found).1.len() < rest.len() {
        return None;
    }
    let rest = rest.trim_start_matches([']', ' ']);
    let separated = strip_separator(rest);
    let form = match form {
        LineForm::Heading | LineForm::Row => form,
        _ if text.opening(line, &Mark::Strong).is_some() => LineForm::Bold,
        LineForm::Boxed => form,
        _ if separated.is_some() => form,
        LineForm::Item if !rest.starts_with(char::is_lowercase) => LineForm::Bare,
        _ => return None,
    };
    Some((Definition::new(mention, text, without_tags(separated.unwrap_or(rest))), form))
}

/// Without a leading `[P]` or `[US1]`, which says how a task is run and not what it is.
fn without_tags(mut text: &str) -> &str {
    let is_tag =
        |tag: &str| tag == "P" || tag.strip_prefix("US").is_some_and(|rest| digits(rest) > 0);
    while let Some((_, rest)) =
        text.strip_prefix('[').and_then(|own| own.split_once(']')).filter(|(tag, _)| is_tag(tag))
    {
        text = rest.trim_start();
    }
    text
}

/// One definition for each ID, and a second only where that is a duplicate.
pub fn choose(candidates: Vec<DefiningLine>) -> Vec<Definition> {
    let rank = |own: &DefiningLine| {
        // Of a task's boxes the first defines it, even if a later one is in bold.
        let is_task = own.has_box && own.definition.id.kind() == IdKind::Task;
        (own.role, if is_task { LineForm::Bold } else { own.form }, own.definition.is_placeholder)
    };
    let best = (0..candidates.len())
        .into_grouping_map_by_with_hasher(|&at| &candidates[at].definition.id, FxBuildHasher)
        .min_by_key(|_, &at| rank(&candidates[at]));
    // For each list, by how many its repeats of earlier lists outnumber its other lines.
    let mut surplus: FxHashMap<usize, isize> = FxHashMap::default();
    for own in &candidates {
        let is_repeat = candidates[best[&own.definition.id]].list != own.list;
        *surplus.entry(own.list).or_default() += if is_repeat { 1 } else { -1 };
    }
    let defines = |(index, own): (usize, &DefiningLine)| {
        let first = best[&own.definition.id];
        first == index || own.doubles(&candidates[first], surplus[&own.list] > 0)
    };
    let kept: Vec<_> = candidates.iter().enumerate().map(defines).collect();
    candidates
        .into_iter()
        .zip(kept)
        .filter_map(|(own, kept)| kept.then_some(own.definition))
        .collect()
}

impl DefiningLine {
    /// Whether it defines the ID a second time. A list that is mostly repeats goes over the first again,
    /// as one does that says how each requirement is verified.
    fn doubles(&self, first: &Self, is_among_repeats: bool) -> bool {
        let text = self.definition.text.as_str();
        let is_beside = self.list == first.list;
        // `T004 passes` and `T004 Done` are checkpoints, and no tasks.
        let is_checkpoint = |own: &Self| {
            let words = own.definition.text.split_whitespace().count();
            own.has_box
                && words < SHORTEST_DEFINITION
                && (words < 2 || own.definition.text.starts_with(char::is_lowercase))
        };
        let are_tasks = self.has_box && first.has_box;
        let is_alike = (are_tasks || (self.form, self.has_box) == (first.form, first.has_box))
            && self.role == SectionRole::Defines;
        let is_another = || !restates(text, &first.definition.text);
        match self.form {
            _ if self.definition.is_placeholder || is_checkpoint(self) != is_checkpoint(first) => {
                false
            }
            _ if are_tasks && self.is_in_phase && first.is_in_phase => true,
            LineForm::Line | LineForm::Bare => false,
            _ if is_beside || !is_alike => is_alike,
            LineForm::Row => false,
            _ if are_tasks => !is_among_repeats || is_another(),
            _ if is_among_repeats => {
                self.chapter.is_some()
                    && self.chapter == first.chapter
                    && obliges(text)
                    && is_another()
            }
            _ => is_another(),
        }
    }
}

fn restates(repeat: &str, first: &str) -> bool {
    let (repeat, first) = (fold(repeat), fold(first));
    let [repeat, first] = [&repeat, &first].map(|text| text.split(' ').collect::<FxHashSet<_>>());
    // Most requirements start with the same words.
    let is_telling = |word: &&&str| word.len() > 3 && !["system", "must", "shall"].contains(word);
    let telling = |words: &FxHashSet<&str>| words.iter().filter(is_telling).count();
    let shared = repeat.intersection(&first).filter(is_telling).count();
    repeat.len() < SHORTEST_DEFINITION
        || RESTATING_SHARE * shared >= telling(&repeat).min(telling(&first))
}
