//! The requirements and criteria of `requirements.md`, and the paragraphs of `bugfix.md`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::{self, APART};
use crate::model::id::{Definition, Id, IdKind, Mention};
use crate::syntax::criteria::{self, Criteria, CriteriaReader};
use crate::syntax::lists::Leading;
use crate::syntax::numbers::number;
use crate::text::markdown::{Block, Text, fold, strip_separator, undecorated};

/// More than this before a heading's number is a title that happens to hold one.
const LONGEST_WORD: usize = 40;

#[derive(Default)]
pub struct Requirements {
    pub definitions: Vec<Definition>,
    pub doubtful: Vec<String>,
    /// It has "Requirement 1" with a labelled list of criteria, as no other kind of document does.
    pub is_evident: bool,
}

/// A heading with a number near its start.
struct Heading<'a> {
    text: &'a Text,
    level: usize,
    /// What stands before the number, folded.
    word: String,
    number: &'a str,
    title: &'a str,
    /// What stands under it, up to the next heading that is numbered like it.
    blocks: &'a [Block],
}

impl<'a> Heading<'a> {
    fn of(block: &'a Block) -> Option<Self> {
        let (level, text) = (block.heading_level()?, &block.text);
        let whole = undecorated(text);
        // `2.1 Requirement 1` has a section number too.
        let is_named =
            |rest: &&str| rest.starts_with(char::is_alphabetic) && ids::member(rest).is_some();
        let whole =
            number(whole).map(|(_, rest)| undecorated(rest)).filter(is_named).unwrap_or(whole);
        let start = whole.bytes().take(LONGEST_WORD).position(|byte| byte.is_ascii_digit())?;
        let (number, rest) = number(&whole[start..])?;
        let title = strip_separator(rest).unwrap_or(rest).trim();
        let heading = Self { text, level, word: fold(&whole[..start]), number, title, blocks: &[] };
        (!criteria::is_label(block) || heading.is_worded()).then_some(heading)
    }

    fn is_worded(&self) -> bool {
        ids::after_requirement(&self.word).is_some_and(str::is_empty)
    }

    fn is_apart(&self) -> bool {
        let words = ["nfr", "rnf", "non functional", "nonfunctional", "非機能", "非功能"];
        words.iter().any(|word| self.word.starts_with(word))
    }

    fn label(&self) -> Option<usize> {
        self.blocks.iter().position(criteria::is_label)
    }

    /// Headings are numbered together when they share this.
    fn series(&self) -> (&str, usize) {
        (&self.word, self.level)
    }
}

fn headings(blocks: &[Block]) -> Vec<Heading<'_>> {
    let headed =
        blocks.iter().enumerate().filter_map(|(index, block)| Some((index, Heading::of(block)?)));
    let with_blocks = headed.map(|(index, heading)| {
        // A label at the requirement's own level is still its label.
        let ends = |block: &Block| match block.heading_level() {
            Some(level) if level > heading.level => {
                Heading::of(block).is_some_and(|sub| sub.is_worded())
            }
            Some(level) => {
                level < heading.level || Heading::of(block).is_some() || !criteria::is_label(block)
            }
            None => false,
        };
        let rest = &blocks[index + 1..];
        let blocks = &rest[..rest.iter().position(ends).unwrap_or(rest.len())];
        Heading { blocks, ..heading }
    });
    with_blocks.collect()
}

/// A criterion's ID, where it is spelled out.
fn spelled(text: &str) -> Option<Leading<'_>> {
    ids::member(text).filter(|found| found.id.kind() == IdKind::Criterion)
}

/// The headings that are requirements: those that say so, and the series that have criteria.
fn requirements<'a>(source: &str, all: &'a [Heading<'a>]) -> Vec<&'a Heading<'a>> {
    let has_own_label = |own: &&Heading| {
        own.label()
            .is_some_and(|at| !own.blocks[..at].iter().any(|block| Heading::of(block).is_some()))
    };
    let has_list =
        |own: &&Heading| !criteria_of(source, own, &ids::id("", own.number)).definitions.is_empty();
    let has_worded = all.iter().any(Heading::is_worded);
    let mut series: FxHashSet<_> = all.iter().filter(has_own_label).map(Heading::series).collect();
    if series.is_empty() && !has_worded {
        let first = all.iter().filter(|own| !own.word.is_empty()).find(has_list);
        series.extend(first.map(Heading::series));
    }
    let main = all.iter().find(|own| series.contains(&own.series()) && !own.is_apart());
    let main = main.map(Heading::series).filter(|_| !has_worded);
    let is_part = |own: &Heading| own.number.contains('.') && series.contains(&own.series());
    let is_one = |own: &&Heading| {
        own.is_worded() || own.is_apart() || Some(own.series()) == main || is_part(own)
    };
    all.iter().filter(is_one).collect()
}

fn criteria_of(source: &str, heading: &Heading, id: &Id) -> Criteria {
    let placed = |place: &str| Id::new(&format!("{id}.{place}"), IdKind::Criterion);
    let reader = CriteriaReader { source, written: spelled, placed: &placed };
    let is_requirement =
        |block: &Block| Heading::of(block).is_some_and(|sub| sub.number.contains('.'));
    let mut found = match heading.label() {
        Some(label) if heading.blocks[..label].iter().any(is_requirement) => Criteria::default(),
        Some(label) => reader.read(&heading.blocks[label + 1..]),
        None => match reader.spelled_out(heading.blocks) {
            definitions if definitions.is_empty() => reader.ordered(heading.blocks),
            definitions => Criteria { definitions, is_doubtful: false },
        },
    };
    for criterion in &mut found.definitions {
        if id.as_str().starts_with(APART) && !criterion.id.as_str().starts_with(APART) {
            criterion.id = ids::id(APART, criterion.id.as_str());
        }
        criterion.parent = Some(id.clone());
    }
    found
}

impl Requirements {
    pub fn read(source: &str, blocks: &[Block]) -> Self {
        let all = headings(blocks);
        let mut found = Self::default();
        let mut first_words: FxHashMap<Id, &str> = FxHashMap::default();
        for heading in requirements(source, &all) {
            let id = ids::id(if heading.is_apart() { APART } else { "" }, heading.number);
            let (criteria, label) = (criteria_of(source, heading, &id), heading.label());
            if heading.word.is_empty() && criteria.definitions.is_empty() {
                continue;
            }
            // A section number may start again, and a summary may repeat a heading.
            let is_repeat = first_words
                .insert(id.clone(), &heading.word)
                .is_some_and(|word| word != heading.word || word.is_empty() || label.is_none());
            found.doubtful.extend((is_repeat || criteria.is_doubtful).then(|| id.to_string()));
            if is_repeat {
                continue;
            }
            found.is_evident |=
                heading.is_worded() && label.is_some() && !criteria.definitions.is_empty();
            let mention = Mention { id, span: heading.text.span_of(heading.number) };
            let mut requirement = Definition::new(mention, heading.text, heading.title);
            let opening = &heading.blocks[..label.map_or(heading.blocks.len(), |at| at + 1)];
            let story = opening.iter().find(|block| block.is_paragraph());
            requirement.add_detail(story.map_or("", |block| without_label(&block.text)));
            // An untitled requirement without a story is still one, and its criteria say what it is.
            if requirement.text.is_empty() && requirement.details.is_empty() {
                criteria.definitions.iter().for_each(|own| requirement.add_detail(&own.text));
            }

            let above = Id::new(requirement.id.series(), IdKind::Requirement);
            requirement.parent = first_words.contains_key(&above).then_some(above);
            found.definitions.push(requirement);
            found.definitions.extend(criteria.definitions);
        }
        found
    }

    /// A bug's paragraphs start with their IDs, under sections that have none.
    pub fn read_bugfix(source: &str, blocks: &[Block]) -> Self {
        let reader =
            CriteriaReader { source, written: spelled, placed: &|place| ids::id("", place) };
        let sections = blocks.split(|block| block.is_heading());
        let definitions = sections.flat_map(|section| reader.spelled_out(section)).collect();
        Self { definitions, ..Self::default() }
    }
}

/// A story without the `User Story:` or `Objective:` that every one starts with.
fn without_label(story: &str) -> &str {
    const LONGEST_LABEL: usize = 30;
    let labelled = story.split_once(':').filter(|(label, _)| label.len() <= LONGEST_LABEL);
    labelled.map_or(story, |(_, rest)| rest)
}
