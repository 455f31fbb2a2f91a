//! A PRD: its requirements and their acceptance criteria.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::layout::{Outline, Stance, continues_a_mention, unnumbered};
use crate::id::{self, Definition, Id, IdKind, Mention};
use crate::markdown::{
    self, Block, Mark, Markdown, Table, Text, fold, labelled_as, strip_separator,
};
use crate::source::Span;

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

/// How plainly a line defines its ID. An ID is defined by its plainest lines only, so a summary
/// that repeats it is no duplicate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Plain,
    /// A heading with no separator, or a criterion away from its requirement.
    Loose,
    /// Among notes, or in a report of progress.
    Noted,
    /// A criterion under a recap heading.
    Passing,
}

impl Prd {
    pub fn read(source: &str, markdown: &Markdown) -> Self {
        let mut prd = Self {
            title: markdown.title().map(|t| t.to_string()).unwrap_or_default(),
            ..Self::default()
        };
        super::layout::header_fields(source, markdown, |_, field| {
            if matches!(field.label.as_str(), "document id" | "prd id" | "doc id" | "id") {
                let id = field
                    .value
                    .split_whitespace()
                    .next()
                    .map(|id| id.trim_matches(['"', '\'', '`']));
                prd.document_id = prd.document_id.take().or(id.map(str::to_owned));
            }
        });
        let mut reader = Reader { source, ..Reader::default() };
        for index in 0..markdown.blocks.len() {
            reader.block(&markdown.blocks, index);
        }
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
            prd.unread = super::layout::first_lookalike(markdown, "REQ");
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
            let (mention, rest) = id::leading(first, first)?;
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
        let padded = || Id::parse(&format!("REQ-{:03}", named.number()));
        self.ids.get(&named).or_else(|| self.ids.get(&padded()?))
    }
}

fn plainest(found: Vec<(Form, Definition)>) -> Vec<Definition> {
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

fn is_reserved(wording: &str) -> bool {
    let name = fold(&wording[..wording.floor_char_boundary(24)]);
    name == "reserved" || name.starts_with("reserved for")
}

fn says_deferred(text: &str) -> bool {
    if !text.bytes().any(|byte| matches!(byte.to_ascii_lowercase(), b'w' | b'f')) {
        return false;
    }
    let name = [" ", &fold(text), " "].concat();
    [" won t ", " wont ", " will not ", " deferred ", " out of scope "]
        .iter()
        .any(|w| name.contains(w))
}

#[derive(Default)]
struct Reader<'a> {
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
    requirements: Vec<(Form, Definition)>,
    /// Requirements in lists and paragraphs, each with the number of the heading above it.
    listed: Vec<(usize, Definition)>,
    /// The same, where they stand under another requirement's heading.
    inner: Vec<Definition>,
    criteria: Vec<(Form, Definition)>,
    deferred: BTreeSet<Id>,
    tables: Vec<(&'a Table, bool)>,
}

impl<'a> Reader<'a> {
    fn block(&mut self, blocks: &'a [Block], index: usize) {
        let block = &blocks[index];
        if block.heading_level().is_some() || block.text.trim_end().ends_with(':') {
            self.cross_references = !id::starts_with_id(unnumbered(&block.text))
                && !fold(&block.text).starts_with("acceptance criteria");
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
            for inner in nested.take_while(|inner| !id::starts_with_id(&inner.text)) {
                // Code is an illustration, unless it is all that the criterion says.
                definition.add_detail(if definition.text.is_empty() {
                    inner.words(self.source)
                } else {
                    &inner.text
                });
            }
            self.body_follows = block.is_paragraph() && definition.text.is_empty();
            let owner = self.current().map(|requirement| requirement.id.number());
            let among_criteria =
                owner.is_some() && !self.cross_references && !self.outline.in_recap();
            let form = match definition.id.owner() {
                _ if self.remarks || self.outline.stance() == Stance::Comments => Form::Noted,
                Some(named) if Some(named.number()) == owner => Form::Plain,
                // Pasted from another requirement, and never given its own number.
                Some(_) if among_criteria && block.is_item() && block.depth == 0 => Form::Plain,
                _ if owner.is_none() && self.outline.in_recap() => Form::Passing,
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
        let start = id::leading(text, unnumbered(text).trim_start_matches("Requirement "));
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

/// What a list item or paragraph defines: each of its lines that starts with an ID and a separator,
/// up to the next such line.
pub fn definitions_in(block: &Block) -> Vec<Definition> {
    let text = &block.text;
    let mut starts = Vec::new();
    for (number, line) in text.lines().enumerate() {
        // After a first line that is prose, an ID starts a line only because the text wrapped there.
        let bold = text.opening(line, &Mark::Strong).is_some();
        if (number == 0 || bold || (block.is_paragraph() && !starts.is_empty()))
            && let Some((mention, wording)) =
                opening(text, line, block.is_item() && number == 0, bold)
        {
            starts.push((mention, Span::of(line, text).start, Span::of(wording, text).start));
        }
    }
    let ends: Vec<_> = starts.iter().skip(1).map(|start| start.1).chain([text.len()]).collect();
    let definitions = starts.into_iter().zip(ends);
    definitions
        .map(|((mention, _, from), to)| Definition::new(mention, text, &text[from..to]))
        .collect()
}

fn opening<'a>(text: &Text, line: &'a str, item: bool, bold: bool) -> Option<(Mention, &'a str)> {
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
    let (mention, rest) = id::leading(text, line)?;
    let rest = rest.trim_start_matches(']');
    let kind = mention.id.kind();
    if !matches!(kind, IdKind::Criterion | IdKind::Requirement) || continues_a_mention(rest) {
        return None;
    }
    let sentence =
        || rest.trim_start().starts_with(char::is_uppercase) || rest.trim().is_empty() && bold;
    let bare = kind == IdKind::Criterion && (item || bold) && sentence();
    Some((mention, strip_separator(rest).or(bare.then_some(rest))?))
}
