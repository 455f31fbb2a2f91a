//! The blocks between the lines that start with an ID: labels, fields and descriptions.

use super::{HeadingContext, OwnedBlocks, Walk, is_bold};
use crate::model::id::{Definition, IdKind};
use crate::syntax::openings::Opening;
use crate::syntax::requirements::candidate::{Prominence, Shape};
use crate::syntax::requirements::rows;
use crate::syntax::schemes::OPEN;
use crate::text::markdown::{Block, Table, Text, fold, heading_name, labelled_as};
use crate::text::phrases::{names_bookkeeping, says_deferred, says_superseded};
use crate::text::prose::join;

/// The labels of the lines under a requirement that are no part of what it says.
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

impl<'a> Walk<'a> {
    /// A block that defines nothing: a label, or more of what the open candidate says.
    pub(super) fn prose(&mut self, block: &'a Block) {
        /// Anything longer is a sentence that leads into a list.
        const LONGEST_LABEL: usize = 60;
        let text = block.text.trim();
        if block.is_paragraph() && block.depth == 0 {
            self.label = None;
            if text.len() <= LONGEST_LABEL && (text.ends_with(':') || is_bold(block)) {
                self.label = Some(self.subsection(self.section(), text));
                self.is_label_inner =
                    matches!(self.open.last(), Some((_, OwnedBlocks::Paragraph { .. })));
            } else if let Some(section) = self.sections.last_mut().filter(|_| self.open.is_empty())
            {
                // The list after a paragraph may go over the one before it.
                (self.lists, self.columns) = (self.lists + 1, None);
                section.headings.list = self.lists;
            }
            if let Some((_, OwnedBlocks::Paragraph { is_title: false, is_ended })) =
                self.open.last_mut()
            {
                *is_ended = true;
            }
        }
        if text.ends_with(':') {
            self.cross_references = !heading_name(text).starts_with("acceptance criteria");
        }
        let mut fields =
            text.lines().filter_map(|line| labelled_as(line, &["id", "req", "story", "use"]));
        if let Some(field) = fields.find(|field| rows::is_id_label(&field.label)) {
            self.name_section(&block.text, field.value);
        }
        let Some(definition) = self.open_definition() else { return };
        // Code is an illustration, unless it is all that a criterion says.
        let is_code = definition.text.is_empty() && definition.id.kind() == IdKind::Criterion;
        for line in if is_code { block.words(self.source) } else { text }.lines() {
            match labelled_as(line, &FIELDS).filter(|field| FIELDS.contains(&field.label.as_str()))
            {
                Some(field) => self.field(&field.label, field.value),
                None => self.field("", line),
            }
        }
    }

    /// A field such as `ID: FR-4` makes a definition of the heading above it. `id` is a slice of `text`.
    pub(super) fn name_section(&mut self, text: &Text, id: &str) {
        let Some(&HeadingContext { level, headings, .. }) = self.sections.last() else { return };
        let is_named =
            self.open.last().is_some_and(|&(_, reach)| reach == OwnedBlocks::Section(level));
        let Some((mention, "")) = OPEN.leading(text, id) else { return };
        if level <= 1 || is_named || !self.is_possible(&mention.id) {
            return;
        }
        let opening = Opening::plain(Definition::new(mention, &Text::default(), headings.heading));
        self.open.retain(|(_, reach)| matches!(reach, OwnedBlocks::Section(_)));
        self.add(opening, Shape::Heading, Prominence::Loose, OwnedBlocks::Section(level));
    }

    fn open_definition(&mut self) -> Option<&mut Definition> {
        let is_open =
            |reach: &OwnedBlocks| !matches!(reach, OwnedBlocks::Paragraph { is_ended: true, .. });
        let &(index, _) = self.open.iter().rfind(|(_, reach)| is_open(reach))?;
        Some(&mut self.candidates[index].definition)
    }

    /// Adds to the open candidate. Its `Priority:` and the like are no part of what it says.
    pub(super) fn field(&mut self, label: &str, value: &str) {
        let Some(definition) = self.open_definition() else { return };
        match label {
            "risk" => {}
            _ if FIELDS.contains(&label) => {
                // A tag with a label of its own, such as `[RISK: …]`, is about something else.
                let tag = value.find('[').filter(|&at| value[at..].contains(':'));
                let value = &value[..tag.unwrap_or(value.len())];
                definition.is_deferred |= says_deferred(value);
                if label == "status" && says_superseded(value) {
                    definition.retire(value);
                }
                let mut parts = value.split(['|', '(', '[', ',', ';', '·', '—']);
                let first = parts.next().unwrap_or_default().trim();
                if matches!(label, "priority" | "moscow") && !fold(first).is_empty() {
                    definition.priority = Some(first.into());
                }
            }
            _ if names_bookkeeping(label) => {}
            _ => definition.describe(value),
        }
    }

    /// A table in which no row is a candidate says more about the open one.
    pub(super) fn plain_table(&mut self, table: &Table) {
        let mut fields = rows::fields(table).peekable();
        if fields.peek().is_some() {
            return fields.for_each(|(label, value)| self.field(&label, value));
        }
        let Some(definition) = self.open_definition() else { return };
        let is_tracked = |name: &str| names_bookkeeping(name) || FIELDS.contains(&name);
        if table.names().iter().any(|name| names_bookkeeping(name)) {
            return;
        }
        for row in table.rows.iter().filter(|row| !is_tracked(&fold(row.value(0)))) {
            definition.add_particular(&join(row.cells.iter().map(|cell| cell.value()), " | "));
        }
    }
}
