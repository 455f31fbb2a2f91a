//! One pass over a PRD's blocks, which collects every line that may define an ID.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::shared::lines::definitions_in;
use crate::formats::shared::outline::{Outline, Stance, continues_a_mention, unnumbered};
use crate::model::id::{Definition, Id, IdKind, STANDARD};
use crate::text::markdown::{self, Block, Table, Text, fold, labelled_as, strip_separator};
use crate::text::vocabulary::strip_word;

/// How plainly a line defines its ID. An ID is defined by its plainest lines only, so a summary
/// that repeats it is no duplicate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Plain,
    /// A heading with no separator, or a criterion away from its requirement.
    Loose,
    /// Among notes, or in a report of progress.
    Noted,
    /// A criterion under a recap heading.
    Passing,
}

pub fn plainest(found: Vec<(Form, Definition)>) -> Vec<Definition> {
    let in_passing_only = found.iter().all(|(form, _)| *form == Form::Passing);
    let mut best: FxHashMap<Id, Form> = FxHashMap::default();
    for (form, definition) in &found {
        let best = best.entry(definition.id.clone()).or_insert(*form);
        *best = (*best).min(*form);
    }
    let kept = found.into_iter().filter(|(form, definition)| match form {
        Form::Passing => in_passing_only,
        _ => best[&definition.id] == *form,
    });
    let mut seen = FxHashSet::default();
    kept.filter(|(form, definition)| *form != Form::Passing || seen.insert(definition.id.clone()))
        .map(|(_, definition)| definition)
        .collect()
}

pub fn is_reserved(wording: &str) -> bool {
    let name = fold(&wording[..wording.floor_char_boundary(24)]);
    name == "reserved" || name.starts_with("reserved for")
}

pub fn says_deferred(text: &str) -> bool {
    if !text.bytes().any(|byte| matches!(byte.to_ascii_lowercase(), b'w' | b'f')) {
        return false;
    }
    let name = [" ", &fold(text), " "].concat();
    [" won t ", " wont ", " will not ", " deferred ", " out of scope "]
        .iter()
        .any(|w| name.contains(w))
}

#[derive(Default)]
pub struct Reader<'a> {
    source: &'a str,
    outline: Outline,
    /// The level of the requirement heading that is open.
    open: Option<usize>,
    /// The level of an open heading that sets its requirements aside.
    set_aside: Option<usize>,
    /// The level of an open heading under which requirements are named again, with their criteria.
    criteria_section: Option<usize>,
    /// Blocks before this offset are nested in a criterion.
    nested_until: usize,
    /// The last heading or label, such as `Related:`, opens a list of other requirements' criteria.
    cross_references: bool,
    /// That heading or label opens remarks, as `Resolved questions:` does.
    remarks: bool,
    /// The last criterion is a heading or only an ID, so its text is in the blocks that follow.
    body_follows: bool,
    /// How many headings have been read.
    headings: usize,
    pub requirements: Vec<(Form, Definition)>,
    /// Requirements in lists and paragraphs, each with the number of the heading above it.
    pub listed: Vec<(usize, Definition)>,
    /// The same, where they stand under another requirement's heading.
    pub inner: Vec<Definition>,
    pub criteria: Vec<(Form, Definition)>,
    pub deferred: BTreeSet<Id>,
    pub tables: Vec<(&'a Table, bool)>,
}

impl<'a> Reader<'a> {
    pub fn read(source: &'a str, blocks: &'a [Block]) -> Self {
        let mut reader = Self { source, ..Self::default() };
        (0..blocks.len()).for_each(|index| reader.block(blocks, index));
        reader
    }

    fn block(&mut self, blocks: &'a [Block], index: usize) {
        let block = &blocks[index];
        if block.heading_level().is_some() || block.text.trim_end().ends_with(':') {
            self.cross_references = !STANDARD.starts_with_id(unnumbered(&block.text))
                && strip_word(unnumbered(&block.text), "acceptance criteria").is_none();
            self.remarks = self.cross_references
                && self.open.is_some()
                && Stance::of(&block.text) == Stance::Comments;
        }
        if let Some(level) = block.heading_level() {
            return self.heading(level, &block.text);
        }
        if let Some(table) = block.table() {
            return self.tables.push((table, self.outline.in_recap() && self.open.is_none()));
        }
        let defined = definitions_in(block);
        if defined.is_empty() {
            return match self.criteria.last_mut().filter(|_| self.body_follows) {
                Some((_, criterion)) => criterion.add_detail(block.words(self.source)),
                None => self.prose(block),
            };
        }
        self.body_follows = false;
        for mut definition in defined {
            if definition.id.kind() == IdKind::Requirement {
                match self.open {
                    _ if self.outline.in_recap() => {}
                    None => self.listed.push((self.headings, definition)),
                    Some(_) => self.inner.push(definition),
                }
                continue;
            }
            let nested = markdown::nested(blocks, index).iter();
            for inner in nested.take_while(|inner| !STANDARD.starts_with_id(&inner.text)) {
                // Code is an illustration, unless it is all that the criterion says.
                definition.add_detail(if definition.text.is_empty() {
                    inner.words(self.source)
                } else {
                    &inner.text
                });
            }
            self.body_follows = block.is_paragraph() && definition.text.is_empty();
            let is_own = self.owns(&definition.id);
            let in_requirement = self.current().is_some();
            let among_criteria =
                in_requirement && !self.cross_references && !self.outline.in_recap();
            let form = match definition.id.owner() {
                _ if self.remarks || self.outline.stance() == Stance::Comments => Form::Noted,
                _ if is_own => Form::Plain,
                // Pasted from another requirement, and never given its own number.
                Some(_) if among_criteria && block.is_item() && block.depth == 0 => Form::Plain,
                _ if !in_requirement && self.outline.in_recap() => Form::Passing,
                _ => Form::Loose,
            };
            self.nested_until = block.span.end;
            self.criteria.push((form, definition));
        }
    }

    /// Whether this is the ID of a criterion of the open requirement.
    fn owns(&mut self, id: &Id) -> bool {
        let open = self.current().map(|requirement| requirement.id.number());
        open.is_some() && id.owner().map(|named| named.number()) == open
    }

    fn current(&mut self) -> Option<&mut Definition> {
        self.open.and(self.requirements.last_mut()).map(|(_, definition)| definition)
    }

    fn heading(&mut self, level: usize, text: &Text) {
        self.open = self.open.filter(|&open| open < level);
        self.set_aside = self.set_aside.filter(|&open| open < level);
        self.headings += 1;
        self.body_follows = false;
        let start = STANDARD.leading(text, unnumbered(text).trim_start_matches("Requirement "));
        if let Some((mention, rest)) = start.clone().filter(|(mention, _)| self.owns(&mention.id)) {
            let wording = strip_separator(rest).unwrap_or(rest);
            self.body_follows = true;
            return self.criteria.push((Form::Loose, Definition::new(mention, text, wording)));
        }
        let start = start
            .filter(|(m, rest)| m.id.kind() == IdKind::Requirement && !continues_a_mention(rest));
        self.outline.enter(
            level,
            if start.is_none() && self.open.is_none() { Stance::of(text) } else { Stance::Defines },
        );
        self.criteria_section = self.criteria_section.filter(|&open| open < level);
        let Some((mention, rest)) = start else {
            self.set_aside = self.set_aside.or(says_deferred(text).then_some(level));
            let gathers =
                markdown::heading_name(text) == "acceptance criteria" && self.open.is_none();
            self.criteria_section = self.criteria_section.or(gathers.then_some(level));
            return;
        };
        let rest = rest.trim_start_matches(']');
        let title = strip_separator(rest);
        if is_reserved(title.unwrap_or(rest)) {
            return;
        }
        let remarks =
            text.split(['(', '[']).skip(1).filter_map(|part| part.split([')', ']']).next());
        if self.set_aside.is_some() || remarks.into_iter().any(says_deferred) {
            self.deferred.insert(mention.id.clone());
        }
        let restated = self.outline.in_recap() || self.criteria_section.is_some();
        let form = match self.outline.stance() {
            Stance::Comments => Form::Noted,
            _ if title.is_some() && !restated => Form::Plain,
            _ => Form::Loose,
        };
        self.requirements.push((form, Definition::new(mention, text, title.unwrap_or(rest))));
        self.open = Some(level);
    }

    /// Adds a block to the description of the open requirement, less its `Priority:` and the like.
    fn prose(&mut self, block: &Block) {
        const FIELDS: [&str; 10] = [
            "priority",
            "moscow",
            "status",
            "complexity",
            "type",
            "risk",
            "effort",
            "source",
            "phase",
            "acceptance criteria",
        ];
        let nested = block.span.start < self.nested_until;
        let Some(requirement) = self.current().filter(|_| !nested) else { return };
        let mut deferred = false;
        for line in block.text.lines() {
            match labelled_as(line, &FIELDS).filter(|field| FIELDS.contains(&field.label.as_str()))
            {
                Some(field) if field.label == "risk" => {}
                Some(field) => {
                    deferred |= says_deferred(field.value.split("RISK").next().unwrap_or(""))
                }
                None => requirement.add_detail(line),
            }
        }
        if deferred {
            let id = requirement.id.clone();
            self.deferred.insert(id);
        }
    }
}
