//! One pass over a document's blocks, which collects every line that may define an ID.

mod prose;

use super::candidate::{Candidate, Headings, Prominence, Shape, apply_tag, extends, priority};
use super::rows::{self, ColumnRoles};
use super::topic::{Topic, is_surely_traceability};
use crate::model::id::{Families, Id, IdKind};
use crate::syntax::openings::{self, Opening};
use crate::syntax::schemes::OPEN;
use crate::syntax::sections::{SectionRole, is_history};
use crate::text::markdown::{Block, BlockKind, Mark, Table, heading_name, remarks};
use crate::text::phrases::{obliges, says_deferred};

/// What a heading or a label, with those above it, says of the lines below.
#[derive(Clone, Copy, Default)]
struct HeadingContext<'a> {
    level: usize,
    headings: Headings<'a>,
    /// No line in it is more prominent than this.
    prominence: Prominence,
    is_deferred: bool,
    priority: Option<&'a str>,
    /// Requirements are named again here, with their criteria.
    gathers_criteria: bool,
}

/// How far down the blocks belong to a candidate.
#[derive(Clone, Copy, PartialEq)]
enum OwnedBlocks {
    Section(usize),
    Item(usize),
    /// To the next heading or peer. Unless it is only a title, its text ends with its list.
    Paragraph {
        is_title: bool,
        is_ended: bool,
    },
}

pub struct Walk<'a> {
    source: &'a str,
    families: &'a Families,
    sections: Vec<HeadingContext<'a>>,
    /// Such as `**Risks:**`, which is a heading for the list below it.
    label: Option<HeadingContext<'a>>,
    /// The label stands under a candidate, and so says nothing of the next candidate.
    is_label_inner: bool,
    /// The last heading or label, such as `Related:`, opens a list of other requirements' criteria.
    cross_references: bool,
    /// The candidates that the next block may belong to, outermost first.
    open: Vec<(usize, OwnedBlocks)>,
    /// How many lists have been started.
    lists: usize,
    /// The columns of the last table of this list, which a table with the same ones only continues.
    columns: Option<(Vec<String>, usize)>,
    pub candidates: Vec<Candidate<'a>>,
    /// The tables under a heading of traceability.
    pub matrices: Vec<&'a Table>,
}

impl<'a> Walk<'a> {
    pub fn over(source: &'a str, blocks: &'a [Block], families: &'a Families) -> Self {
        let mut walk = Self {
            source,
            families,
            sections: Vec::new(),
            label: None,
            is_label_inner: false,
            cross_references: false,
            open: Vec::new(),
            lists: 0,
            columns: None,
            candidates: Vec::new(),
            matrices: Vec::new(),
        };
        for (index, block) in blocks.iter().enumerate() {
            walk.open.retain(|&(_, reach)| match (reach, block.heading_level()) {
                (OwnedBlocks::Section(open), level) => level.is_none_or(|level| open < level),
                (OwnedBlocks::Item(depth), _) => depth < block.depth,
                (OwnedBlocks::Paragraph { .. }, level) => {
                    level.is_none() && !matches!(block.kind, BlockKind::Rule)
                }
            });
            match &block.kind {
                BlockKind::Heading(level) => walk.heading(*level, block),
                BlockKind::Table(table) => walk.table(index, table),
                _ => walk.lines(block),
            }
        }
        walk
    }

    /// Whether it may be a requirement at all.
    fn is_possible(&self, id: &Id) -> bool {
        super::family::is_possible(id, self.families)
    }

    fn section(&self) -> HeadingContext<'a> {
        self.label.or(self.sections.last().copied()).unwrap_or_default()
    }

    /// The innermost requirement that is open.
    fn requirement(&self) -> Option<&Candidate<'a>> {
        let mut open = self.open.iter().rev().map(|&(index, _)| &self.candidates[index]);
        open.find(|candidate| !candidate.is_criterion())
    }

    /// The section that `text`, a heading or label with no ID, opens in `above`.
    fn subsection(&mut self, above: HeadingContext<'a>, text: &'a str) -> HeadingContext<'a> {
        let topic = Topic::of(text);
        let is_for = matches!(topic, Some(Topic::Requirements | Topic::Features));
        let is_among_requirements = above.headings.is_among_requirements;
        let own = match topic {
            Some(Topic::PerhapsOther | Topic::Features) if is_among_requirements => None,
            topic => topic.map(|topic| (topic, text)),
        };
        let in_requirement = self.requirement().is_some();
        let prominence = match SectionRole::of(text) {
            SectionRole::Comments => Prominence::Aside,
            _ if in_requirement => Prominence::Stated,
            SectionRole::Recaps if is_history(text) && !is_among_requirements => {
                Prominence::History
            }
            SectionRole::Recaps => Prominence::Recap,
            SectionRole::Defines => Prominence::Stated,
        };
        (self.lists, self.columns) = (self.lists + 1, None);
        self.cross_references = !heading_name(text).starts_with("acceptance criteria");
        let headings = Headings {
            topic: own.or(above.headings.topic),
            is_among_requirements: is_for || is_among_requirements,
            list: self.lists,
            ..above.headings
        };
        HeadingContext {
            headings,
            prominence: prominence.max(above.prominence),
            is_deferred: above.is_deferred || says_deferred(text),
            priority: remarks(text).chain([text]).find_map(priority).or(above.priority),
            gathers_criteria: above.gathers_criteria || !self.cross_references && !in_requirement,
            ..above
        }
    }

    fn heading(&mut self, level: usize, block: &'a Block) {
        let is_title = level == 1 && self.lists == 0 && self.candidates.is_empty();
        self.label = None;
        // What a title says holds only for the lines straight below it.
        self.sections.retain(|section| (1..level).contains(&section.level));
        let above = self.section();
        let opening =
            openings::heading(&OPEN, &block.text).filter(|o| self.is_possible(&o.definition.id));
        let Some(opening) = opening else {
            let mut section = self.subsection(above, &block.text);
            let names_subject =
                Topic::of(&block.text).is_none() || above.headings.subject.is_empty();
            section.headings.chapter = above.headings.list;
            section.headings.heading = &block.text;
            section.headings.subject =
                if names_subject { &block.text } else { above.headings.subject };
            section.level = if is_title { 0 } else { level };
            if level == 1 {
                (section.prominence, section.is_deferred) = (Prominence::Stated, false);
            }
            return self.sections.push(section);
        };
        self.cross_references = false;
        let is_plain = opening.is_separated
            && !above.gathers_criteria
            && opening.definition.id.kind() != IdKind::Criterion;
        let prominence = if is_plain { Prominence::Stated } else { Prominence::Loose };
        self.add(opening, Shape::Heading, prominence, OwnedBlocks::Section(level));
        self.sections.push(HeadingContext { level, ..above });
    }

    fn table(&mut self, index: usize, table: &'a Table) {
        let section = self.section();
        let columns = ColumnRoles::of(table);
        let is_matrix = section.headings.topic.is_some_and(|(topic, heading)| {
            topic == Topic::Traceability
                && (!columns.has_statements || is_surely_traceability(heading))
        });
        if let Some(id) = rows::own_id(table) {
            self.name_section(id, id.trim());
        }
        self.matrices.extend(is_matrix.then_some(table));
        let mut rows: Vec<_> = table.rows.iter().filter_map(|row| columns.read(row)).collect();
        rows.retain(|row| self.is_possible(&row.definition.id));
        if rows.is_empty() {
            return self.plain_table(table);
        }
        let names = table.names();
        let list = match &self.columns {
            Some((last, list)) if names.is_empty() || *last == names => *list,
            _ => self.lists + 1,
        };
        (self.lists, self.columns) = (self.lists.max(list), Some((names, list)));
        let topic = columns.topic.filter(|_| !is_matrix).or(section.headings.topic);
        let prominence = if is_matrix { Prominence::Matrix } else { Prominence::Loose };
        for row in rows {
            let added = self.add(row, Shape::Row, prominence, OwnedBlocks::Item(usize::MAX));
            (added.table, added.headings.list, added.headings.topic) = (Some(index), list, topic);
            self.open.pop();
        }
    }

    fn lines(&mut self, block: &'a Block) {
        let mut openings = openings::openings(&OPEN, block);
        openings.retain(|opening| self.is_possible(&opening.definition.id));
        if openings.is_empty() {
            return self.prose(block);
        }
        for opening in openings {
            let (shape, reach) = match block.kind {
                BlockKind::Item { checked } => {
                    let shape = if checked.is_some() { Shape::Checkbox } else { Shape::Item };
                    (shape, OwnedBlocks::Item(block.depth))
                }
                _ if block.depth > 0 => (Shape::Paragraph, OwnedBlocks::Item(block.depth - 1)),
                _ => {
                    let is_title = opening.definition.text.is_empty() || is_bold(block);
                    (Shape::Paragraph, OwnedBlocks::Paragraph { is_title, is_ended: false })
                }
            };
            let id = &opening.definition.id;
            if shape == Shape::Paragraph && id.kind() != IdKind::Criterion && self.is_label_inner {
                self.label = None;
            }
            while let Some(&(above, OwnedBlocks::Paragraph { .. })) = self.open.last() {
                let above = &self.candidates[above];
                let is_below = !above.is_criterion()
                    && (id.kind() == IdKind::Criterion
                        || block.is_item() && id.family() != above.id().family());
                if is_below || opening.is_part && !above.is_part || extends(id, above.id()) {
                    break;
                }
                self.open.pop();
            }
            let prominence = self.prominence_of_line(id, block);
            self.add(opening, shape, prominence, reach);
        }
    }

    fn prominence_of_line(&self, id: &Id, block: &Block) -> Prominence {
        let Some(requirement) = self.requirement() else { return Prominence::Loose };
        match id.owner() {
            Some(named) if named.number() == requirement.id().number() => Prominence::Stated,
            // Pasted from another requirement, and never given its own number.
            Some(_) if !self.cross_references && block.is_item() && block.depth == 0 => {
                Prominence::Stated
            }
            _ => Prominence::Loose,
        }
    }

    fn add(
        &mut self,
        opening: Opening,
        shape: Shape,
        prominence: Prominence,
        reach: OwnedBlocks,
    ) -> &mut Candidate<'a> {
        let section = self.section();
        let Opening { mut definition, tags, is_part, is_link, .. } = opening;
        let id = &definition.id;
        let enclosing = self.requirement().filter(|_| id.kind() != IdKind::Criterion);
        let nesting = match enclosing.map(Candidate::id) {
            _ if is_link => Prominence::Recap,
            Some(above) if shape == Shape::Heading && above != id || extends(id, above) => {
                Prominence::Stated
            }
            Some(above) if above.family() == id.family() => Prominence::Inner,
            Some(_) => Prominence::Nested,
            None => Prominence::Stated,
        };
        let is_aside = matches!(section.headings.topic, Some((Topic::Other, _)))
            && prominence != Prominence::Stated;
        // A heading in a summary is still a heading, unless a plainer one has its ID.
        let around = match section.prominence {
            Prominence::Recap if shape == Shape::Heading => Prominence::Nested,
            Prominence::Stated if is_aside => Prominence::Aside,
            around => around,
        };
        definition.is_deferred |= section.is_deferred;
        definition.priority = definition.priority.or(section.priority.map(String::from));
        tags.iter().for_each(|tag| apply_tag(&mut definition, tag));
        let candidate = Candidate {
            obliges: obliges(&definition.text) || tags.iter().any(|tag| obliges(tag)),
            definition,
            shape,
            prominence: prominence.max(nesting).max(around),
            headings: section.headings,
            owner: self.open.last().map(|&(index, _)| index),
            is_part,
            table: None,
        };
        self.open.push((self.candidates.len(), reach));
        self.candidates.push_mut(candidate)
    }
}

fn is_bold(block: &Block) -> bool {
    let text = block.text.trim();
    block.text.opening(text, &Mark::Strong).is_some_and(|bold| bold.len() >= text.len())
}
