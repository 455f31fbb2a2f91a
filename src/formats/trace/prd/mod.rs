//! A PRD: its requirements and their acceptance criteria.

mod reader;

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use reader::{Reader, is_reserved, plainest, says_deferred};

use crate::formats::shared::outline::{self, continues_a_mention};
use crate::model::id::{Definition, Id, IdKind, STANDARD};
use crate::text::markdown::{Markdown, Table, strip_separator};
use crate::text::source::Span;

#[derive(Debug, Default)]
pub struct Prd {
    pub title: String,
    /// The ID that its header gives it, such as `PRD-2026-014`.
    pub document_id: Option<String>,
    pub requirements: Vec<Definition>,
    pub criteria: Vec<Definition>,
    /// The IDs of both.
    pub ids: BTreeSet<Id>,
    /// Requirements marked as not to be built now.
    pub deferred: BTreeSet<Id>,
    /// The tables that define IDs.
    pub tables: Vec<Table>,
    /// When no requirement was read, a line that looks like one.
    pub unread: Option<Span>,
}

impl Prd {
    pub fn read(source: &str, markdown: &Markdown) -> Self {
        let mut prd = Self {
            title: markdown.title().map(|t| t.to_string()).unwrap_or_default(),
            ..Self::default()
        };
        outline::header_fields(source, markdown, |_, field| {
            if matches!(field.label.as_str(), "document id" | "prd id" | "doc id" | "id") {
                let id = field
                    .value
                    .split_whitespace()
                    .next()
                    .map(|id| id.trim_matches(['"', '\'', '`']));
                prd.document_id = prd.document_id.take().or(id.map(str::to_owned));
            }
        });
        let reader = Reader::read(source, &markdown.blocks);
        prd.requirements = plainest(reader.requirements);
        prd.criteria = plainest(reader.criteria);
        prd.deferred = reader.deferred;
        prd.ids = prd.requirements.iter().chain(&prd.criteria).map(|d| d.id.clone()).collect();
        // Like a table, a list defines its IDs only when it is no index of others.
        for list in reader.listed.chunk_by(|a, b| a.0 == b.0) {
            if list.iter().all(|(_, listed)| !prd.ids.contains(&listed.id)) {
                prd.requirements.extend(list.iter().map(|(_, listed)| listed.clone()));
                prd.ids.extend(list.iter().map(|(_, listed)| listed.id.clone()));
            }
        }
        for (table, recap) in reader.tables {
            prd.read_table(table, recap);
        }
        prd.adopt(reader.inner);
        prd.requirements.sort_by_key(|definition| definition.span);
        if prd.requirements.is_empty() {
            prd.unread = outline::first_lookalike(markdown, "REQ");
        }
        prd
    }

    /// A requirement that is named under another one's heading is a mention, unless it has criteria
    /// and nothing else defines it.
    fn adopt(&mut self, inner: Vec<Definition>) {
        if inner.is_empty() {
            return;
        }
        let owners: FxHashSet<_> = self.criteria.iter().filter_map(|c| c.id.owner()).collect();
        for definition in inner {
            if owners.contains(&definition.id) && self.ids.insert(definition.id.clone()) {
                self.requirements.push(definition);
            }
        }
    }

    /// A table defines its IDs only when it is no index of IDs that are defined elsewhere.
    fn read_table(&mut self, table: &Table, recap: bool) {
        let rows = table.rows.iter().filter_map(|row| {
            let first = &row.cells.first()?.text;
            let (mention, rest) = STANDARD.leading(first, first)?;
            Some((row, mention, rest))
        });
        let rows: Vec<_> = rows.filter(|(_, _, rest)| !continues_a_mention(rest)).collect();
        for (row, mention, _) in &rows {
            if row
                .cells
                .iter()
                .skip(1)
                .any(|cell| cell.text.len() < 30 && says_deferred(&cell.text))
            {
                self.deferred.insert(mention.id.clone());
            }
        }
        let is_index = rows.iter().any(|(_, mention, _)| self.ids.contains(&mention.id));
        if is_index || (recap && !self.requirements.is_empty()) {
            return;
        }
        let column =
            table.column(&["requirement", "description", "title", "criterion", "criteria"]);
        let before = self.ids.len();
        for (row, mention, rest) in rows {
            let inline = strip_separator(rest).filter(|text| !text.is_empty());
            let cell =
                row.cell(if inline.is_some() { 0 } else { column.filter(|&c| c > 0).unwrap_or(1) });
            let Some(cell) = cell else { continue };
            let wording = inline.unwrap_or(cell.value());
            let list = match mention.id.kind() {
                _ if is_reserved(wording) => continue,
                IdKind::Requirement => &mut self.requirements,
                IdKind::Criterion if mention.id.owner().is_some_and(|o| self.ids.contains(&o)) => {
                    &mut self.criteria
                }
                _ => continue,
            };
            self.ids.insert(mention.id.clone());
            list.push(Definition::new(mention, &cell.text, wording));
        }
        if self.ids.len() > before {
            self.tables.push(table.clone());
        }
    }

    /// Whether a citation of `id` can be judged: the PRD must define IDs of that kind and shape.
    pub fn can_judge(&self, id: &Id) -> bool {
        match id.kind() {
            IdKind::Requirement => !self.requirements.is_empty(),
            _ => self.criteria.iter().take(64).any(|defined| defined.id.depth() == id.depth()),
        }
    }

    /// The requirement that owns a criterion, allowing for `AC-1.2` under `REQ-001`.
    pub fn owner(&self, criterion: &Id) -> Option<&Id> {
        let named = criterion.owner()?;
        let padded = || STANDARD.parse(&format!("REQ-{:03}", named.number()));
        self.ids.get(&named).or_else(|| self.ids.get(&padded()?))
    }
}
