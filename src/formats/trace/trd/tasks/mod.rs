//! Finding a TRD's tasks, in each form in which they are written.

mod rows;

use rustc_hash::{FxHashMap, FxHashSet};

use self::rows::in_tables;
use super::purpose::TaskPurpose;
use super::{Task, Trd};
use crate::formats::trace::link::PrdMention;
use crate::model::facts::RaggedRow;
use crate::model::id::{Id, IdKind, Mention};
use crate::syntax::annotations::{Annotations, Field, announced, listed_value};
use crate::syntax::schemes::STANDARD;
use crate::syntax::sections::{HeadingStack, SectionRole, continues_a_mention, unnumbered};
use crate::text::markdown::{
    Block, BlockKind, Mark, Markdown, Text, fold, labelled_as, nested, strip_separator, undecorated,
};
use crate::text::phrases::names_results;
use crate::text::source::Span;

/// A task may be stated once in each form. The last two define only when nothing else does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
enum TaskForm {
    BoldCheckbox,
    Checkbox,
    Heading,
    Paragraph,
    Bullet,
    #[default]
    Row,
}

/// One line or row that states a task, or several: `TRD-038-TEST/TRD-039-TEST`.
#[derive(Default)]
struct Statement<'a> {
    form: TaskForm,
    ids: Vec<Mention>,
    /// What follows the IDs on their line.
    title: &'a str,
    /// Where the heading above it starts.
    section: usize,
    in_commentary: bool,
    ticked: bool,
    is_quoted: bool,
    /// It may well be about a task that is stated elsewhere, so a repeat is no duplicate.
    in_passing: bool,
    cites: Annotations,
    /// Its `Source PRD` line, when it has one, and the PRD that the line names.
    source: Option<Option<PrdMention>>,
}

impl Statement<'_> {
    fn is_annotated(&self) -> bool {
        self.cites.all().next().is_some()
    }

    /// A sprint's checklist names a task again, with its title or a remark and nothing more.
    fn only_lists(&self, first: &Self) -> bool {
        self.is_quoted != first.is_quoted
            || self.section != first.section
                && !self.is_annotated()
                && (self.in_commentary || fold(first.title).starts_with(&fold(self.title)))
    }
}

/// How far a statement's annotations reach.
#[derive(Clone, Copy)]
enum AnnotationReach {
    Item { end: usize },
    Section { level: usize },
}

impl AnnotationReach {
    fn includes(self, block: &Block) -> bool {
        match (self, &block.kind) {
            (Self::Item { end }, _) => block.span.start < end,
            (_, BlockKind::Rule) => false,
            (Self::Section { level }, _) => block.heading_level().is_none_or(|other| other > level),
        }
    }
}

/// The statements that define tasks, and the ragged rows of their tables if they are rows.
fn statements<'a>(source: &str, markdown: &'a Markdown) -> (Vec<Statement<'a>>, Vec<RaggedRow>) {
    let mut lines = in_prose(source, markdown);
    let stated = lines.iter().filter(|own| own.form != TaskForm::Bullet).flat_map(|own| &own.ids);
    let known: FxHashSet<_> = stated.map(|mention| mention.id.clone()).collect();
    if known.is_empty() {
        let (rows, ragged) = in_tables(markdown);
        return (if rows.is_empty() { lines } else { rows }, ragged);
    }
    // Among other forms, a bullet is a task only when it brings a new ID and annotations.
    lines.retain(|s| {
        s.form != TaskForm::Bullet || !known.contains(&s.ids[0].id) && s.is_annotated()
    });
    if !lines.iter().any(Statement::is_annotated) {
        // Lines that only talk about a few of a table's tasks do not take its place.
        let (mut rows, ragged) = in_tables(markdown);
        let in_rows: FxHashSet<_> = rows.iter().map(|row| &row.ids[0].id).collect();
        let has_more = in_rows.len() > known.len() && known.iter().all(|id| in_rows.contains(id));
        if has_more && rows.iter().any(Statement::is_annotated) {
            rows.extend(lines.into_iter().map(|own| Statement { in_passing: true, ..own }));
            return (rows, ragged);
        }
    }
    (lines, Vec::new())
}

/// Gives `trd` its tasks. Returns the ragged rows of the tables that define them.
pub fn read(source: &str, markdown: &Markdown, trd: &mut Trd) -> Vec<RaggedRow> {
    let (statements, ragged_rows) = statements(source, markdown);
    let mut positions: FxHashMap<Id, usize> = FxHashMap::default();
    let mut stated: FxHashMap<(&Id, TaskForm), (Span, &Statement)> = FxHashMap::default();
    // A verification report, filed beside its TRD, goes over the same tasks round after round.
    let is_report = markdown.title().is_some_and(|title| names_results(title));
    for statement in &statements {
        for mention in &statement.ids {
            let (span, first) =
                *stated.entry((&mention.id, statement.form)).or_insert((mention.span, statement));
            let may_repeat = statement.in_passing || is_report;
            if span != mention.span && !may_repeat && !statement.only_lists(first) {
                trd.repeats.push((mention.clone(), span));
            }
            let position = *positions.entry(mention.id.clone()).or_insert_with(|| {
                let Mention { id, span } = mention.clone();
                trd.tasks.push(Task { id, span, ticked: false, cites: Annotations::default() });
                trd.tasks.len() - 1
            });
            trd.tasks[position].ticked |= statement.ticked;
            trd.tasks[position].cites.merge(&statement.cites);
        }
    }
    describe(&statements, trd);
    ragged_rows
}

/// What each task is for, and the PRD that it says it comes from.
fn describe(statements: &[Statement], trd: &mut Trd) {
    let mut places: FxHashMap<&str, usize> = FxHashMap::default();
    for statement in statements {
        let ids = || statement.ids.iter().map(|mention| mention.id.clone());
        match TaskPurpose::of(statement.title) {
            _ if !statement.cites.verifies.is_empty() => trd.other_tests.extend(ids()),
            _ if statement.in_passing => {}
            TaskPurpose::Test => trd.other_tests.extend(ids()),
            TaskPurpose::Documentation => trd.documentation.extend(ids()),
            TaskPurpose::Other => {}
        }
        let Some(named) = &statement.source else { continue };
        let place = named.as_ref().map(|reference| {
            *places.entry(&reference.written).or_insert_with(|| {
                trd.references.push(reference.clone());
                trd.references.len() - 1
            })
        });
        trd.sources.extend(ids().map(|id| (id, place)));
    }
}

/// Whether the line that opens a block starts with the mark of a block quote.
fn opens_in_quote(source: &str, block: &Block) -> bool {
    let before = &source[..block.text.span().start];
    let line = &before[before.rfind('\n').map_or(0, |end| end + 1)..];
    line.trim_start_matches([' ', '\t', '-', '*']).starts_with('>')
}

fn in_prose<'a>(source: &str, markdown: &'a Markdown) -> Vec<Statement<'a>> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut open: Vec<(usize, AnnotationReach)> = Vec::new();
    let mut outline = HeadingStack::default();
    let mut section = 0;
    // A field whose values are being listed, and the depth at which they stand.
    let mut listing: Option<(Field, usize)> = None;
    let mut blocks = markdown.blocks.iter().enumerate();
    while let Some((place, block)) = blocks.next() {
        open.retain(|(_, reach)| reach.includes(block));
        let opened = opening(block).filter(|(form, ids, _)| {
            // Inside a task, a plain line that starts with an ID only talks about that task.
            open.last().is_none_or(|&(outer, _)| match form {
                TaskForm::Bullet => false,
                TaskForm::Checkbox | TaskForm::Heading => statements[outer].ids[0].id != ids[0].id,
                _ => true,
            })
        });
        let is_quoted = opened.is_some() && opens_in_quote(source, block);
        // A task that another quotes is some other document's, and so is all that it cites.
        if is_quoted && open.last().is_some_and(|&(outer, _)| !statements[outer].is_quoted) {
            blocks.by_ref().take(nested(&markdown.blocks, place).len()).for_each(drop);
            continue;
        }
        match block.heading_level() {
            Some(level) if opened.is_some() => outline.enter(level, SectionRole::Defines),
            Some(level) => {
                outline.enter(level, SectionRole::of(&block.text));
                section = block.span.start;
            }
            None => {}
        }
        listing = listing
            .filter(|&(_, depth)| block.is_item() && block.depth >= depth && opened.is_none());
        if let Some((form, ids, title)) = opened {
            // `TRD-001 passes review` goes on as a sentence.
            let is_sentence = strip_separator(title).is_none()
                && title.trim_start().starts_with(char::is_lowercase);
            let reach = if block.is_item() {
                AnnotationReach::Item { end: block.span.end }
            } else {
                open.clear();
                AnnotationReach::Section { level: block.heading_level().unwrap_or(usize::MAX) }
            };
            open.push((statements.len(), reach));
            statements.push(Statement {
                form,
                ids,
                title,
                section,
                in_commentary: outline.role() == SectionRole::Comments,
                ticked: matches!(block.kind, BlockKind::Item { checked: Some(true) }),
                is_quoted,
                in_passing: is_sentence || outline.in_recap(),
                ..Statement::default()
            });
        }
        if let Some(&(index, _)) = open.last() {
            let Statement { cites, source: named, .. } = &mut statements[index];
            let fields = block.text.lines().filter_map(|line| labelled_as(line, &["source"]));
            for field in fields.filter(|field| field.label == "source prd") {
                let reference = PrdMention::read(source, &block.text, &field);
                // `Source PRD: section 4` is about the header's.
                if reference.is_some() || PrdMention::is_denied(&field) {
                    *named = Some(reference);
                }
            }
            block.texts().for_each(|text| cites.read(text));
            if let Some(((field, _), value)) = listing.zip(listed_value(&block.text)) {
                cites.add(field, &block.text, value);
            }
            let below = block.depth + usize::from(block.is_item());
            listing = announced(&block.text).map(|field| (field, below)).or(listing);
        }
    }
    statements
}

/// The form, the IDs, and the rest of the line.
fn opening(block: &Block) -> Option<(TaskForm, Vec<Mention>, &str)> {
    let text = &block.text;
    let line = match block.kind {
        BlockKind::Heading(_) => unnumbered(text).trim_start_matches("Task "),
        _ => undecorated(text),
    };
    let (ids, rest) = leading_tasks(text, line)?;
    let bold = text.opening(line, &Mark::Strong).is_some();
    let separated = strip_separator(rest).is_some();
    // Markdown knows two states of a checkbox, and people write more: `[~]`, `[-]`, `[✓]`.
    let boxed = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let has_box = matches!(block.kind, BlockKind::Item { checked: Some(_) })
        || boxed.is_some_and(|(mark, _)| mark.chars().count() < 2);
    let form = match block.kind {
        BlockKind::Heading(_) => TaskForm::Heading,
        BlockKind::Item { .. } if has_box && bold => TaskForm::BoldCheckbox,
        BlockKind::Item { .. } if has_box => TaskForm::Checkbox,
        BlockKind::Item { .. } if separated => TaskForm::Bullet,
        BlockKind::Paragraph if bold && separated && block.depth == 0 => TaskForm::Paragraph,
        _ => return None,
    };
    Some((form, ids, rest))
}

/// The task IDs that `line` starts with, and what follows them.
fn leading_tasks<'a>(text: &Text, mut line: &'a str) -> Option<(Vec<Mention>, &'a str)> {
    let mut ids = Vec::new();
    loop {
        let (mention, rest) =
            STANDARD.leading(text, line).filter(|(m, _)| m.id.kind() == IdKind::Task)?;
        ids.push(mention);
        match rest.trim_start().strip_prefix('/') {
            Some(next) if ids.len() < 32 => line = next,
            _ => return (!continues_a_mention(&STANDARD, rest)).then_some((ids, rest)),
        }
    }
}
