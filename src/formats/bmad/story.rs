//! A story's file: its status, its criteria, and the tasks that cite them.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::format::STORY_FILE;
use super::ids::{CRITERIA, GRAMMAR, STORY, criterion_at, opening_criterion};
use super::progress::Declared;
use super::{place, plan};
use crate::formats::File;
use crate::model::document::Document;
use crate::model::facts::{Facts, Unread};
use crate::model::id::{Definition, Id, IdKind};
use crate::model::reference::{Reference, Role};
use crate::model::task::Task;
use crate::syntax::criteria::{self, Criteria, CriteriaReader};
use crate::syntax::front_matter;
use crate::syntax::lists::{Leading, Notation, each_word, stands_alone};
use crate::syntax::mappings::numbered_cells;
use crate::syntax::numbers::number;
use crate::syntax::page::Page;
use crate::syntax::tasks::{ListMarker, TaskList, numbered_task};
use crate::text::markdown::{Block, Markdown, Text, fold, heading_name, labelled_as, section_at};
use crate::text::path;
use crate::text::source::{Source, Span};

/// Stories are written in many ways of working. One is BMAD's when it has this many of: its folder or
/// name, a number in that name, one in its title, criteria, tasks and a status.
const SIGNS: usize = 4;

#[derive(Debug, Serialize, Deserialize)]
pub struct Story {
    pub id: Id,
    pub title: String,
    pub declared: Option<Declared>,
    /// Where its tasks stand. Boxes elsewhere are criteria or checklists.
    tasks: Option<Span>,
}

impl Story {
    pub fn is_task(&self, task: &Task) -> bool {
        self.tasks.is_some_and(|span| span.contains(task.span.start))
    }

    /// Its tasks, without their subtasks.
    pub fn tasks<'a>(&self, document: &'a Document) -> Vec<&'a Task> {
        document.tasks.iter().filter(|task| task.parent.is_none() && self.is_task(task)).collect()
    }
}

/// `None` when nothing shows that it is a story of BMAD's.
pub fn read(source: &Arc<Source>, markdown: &Markdown) -> Option<File> {
    let (path, blocks) = (&*source.path, markdown.blocks.as_slice());
    let heading =
        blocks.iter().find(|block| block.is_heading()).filter(|_| place::may_be_story(path))?;
    let titled = plan::headed(&heading.text).filter(|(found, _)| found.id.kind() == STORY);
    let (label, tasks, declared) = (label(blocks), task_section(markdown), declared(blocks));
    let front_matter = front_matter::values(&source.text, markdown);
    let field = |name: &str| front_matter.iter().find(|(key, _)| key == name).map(|(_, text)| text);
    // A `tech-spec` has the same front matter, and belongs to no epic.
    let status = field("status").filter(|_| !path::stem(path).starts_with("tech-spec"));
    let declared = declared.or(status.map(|text| Declared::new(text, text.span())));
    let named = place::story_number(path::stem(path));
    let is_placed = place::is_output(path) || place::is_named_as_story(path);
    let signs = [
        is_placed,
        named.is_some(),
        titled.is_some() || is_placed && heading.text.starts_with("Story "),
        label.is_some(),
        tasks.is_some(),
        declared.is_some(),
    ];
    let is_evident =
        signs.iter().filter(|sign| **sign).count() >= SIGNS && (label.is_some() || tasks.is_some());
    if !is_evident || !is_placed && plan::has_standard_ids(blocks) {
        return None;
    }
    let number = titled.as_ref().map(|(found, _)| found.written).or(named.as_deref());
    let id = Id::new(number.unwrap_or(path::stem(path)), STORY);
    let Criteria { definitions, is_doubtful } =
        label.map(|at| read_criteria(source, blocks, at)).unwrap_or_default();
    let mut page = page(source, blocks, &id);
    let own_number = titled.as_ref().map(|(found, _)| heading.text.span_of(found.written));
    for reference in &mut page.references {
        reference.is_editable = Some(reference.citation.first.span) != own_number;
    }
    let doubtful_series =
        definitions.iter().filter(|_| is_doubtful).map(|own| own.id.series().into()).collect();
    align(&mut page.references, &definitions, &id);
    let unnumbered =
        page.references.iter().find(|own| own.role == Role::Tag && definitions.is_empty());
    let message =
        "this task cites a criterion by its number, but no numbered criteria could be read";
    let help = "write them as an ordered list under `## Acceptance Criteria`";
    let unread =
        unnumbered.map(|own| Unread::new(own.citation.first.span, "criteria", message, help));
    let untitled = field("title").unwrap_or(&heading.text).trim();
    let title = titled.map_or(untitled, |(_, title)| title).into();
    let story = Story { id, title, declared, tasks };
    let page = page.planning(|own, task| own.role == Role::Tag || story.is_task(task));
    let facts =
        Facts { doubtful_series, unread: Vec::from_iter(unread), ..page.facts(definitions) };
    Some(File::new(Document::new(source, &STORY_FILE, facts), story))
}

fn label(blocks: &[Block]) -> Option<usize> {
    let is_label = |block: &Block| block.heading_level() != Some(1) && criteria::is_label(block);
    let heading = blocks.iter().position(|block| block.is_heading() && is_label(block));
    heading.or_else(|| blocks.iter().position(is_label))
}

fn read_criteria(source: &Source, blocks: &[Block], label: usize) -> Criteria {
    let below = || blocks[label + 1..].split(|block| block.is_heading()).next().unwrap_or_default();
    let section = section_at(blocks, label).map_or_else(below, |section| section.blocks);
    let reader =
        CriteriaReader { source: &source.text, written: opening_criterion, placed: &criterion_at };
    let mut criteria = reader.read(section);
    // The numbers may run on under a heading of their own.
    let mut later = blocks[label + 1 + section.len()..].iter();
    let next =
        later.find_map(|block| ListMarker::of(&source.text, block)?.number?.parse::<u64>().ok());
    criteria.is_doubtful |= next.is_some_and(|next| next > 1);
    criteria
}

fn task_section(markdown: &Markdown) -> Option<Span> {
    let is_tasks = |name: &str| {
        name.split(' ').take(2).any(|word| word == "tasks")
            || name.starts_with("任务")
            || name.starts_with("タスク")
    };
    let section =
        markdown.sections(is_tasks).find(|section| section.heading.heading_level() != Some(1))?;
    (!section.blocks.is_empty()).then(|| section.span())
}

/// A `Status:` line, or the word under a `Status` heading. Further down, reviews have their own.
fn declared(blocks: &[Block]) -> Option<Declared> {
    let mut opening = blocks.iter().enumerate().take_while(|(_, block)| {
        block.heading_level().is_none_or(|level| level == 1) || !criteria::is_label(block)
    });
    opening.find_map(|(index, block)| {
        if block.is_heading() && heading_name(&block.text) == "status" {
            let text = &blocks.get(index + 1).filter(|next| !next.is_heading())?.text;
            let line = text.lines().next()?;
            let value = labelled_as(line, &["status"]).map_or(line, |field| field.value);
            return Some(Declared::new(value, text.span_of(value)));
        }
        let mut fields = block.text.lines().filter_map(|line| labelled_as(line, &["status"]));
        let field = fields.find(|own| own.label == "status")?;
        Some(Declared::new(field.value, block.text.span_of(field.value)))
    })
}

fn page(source: &Source, blocks: &[Block], own: &Id) -> Page {
    let (mut page, owners) = Page::of(TaskList::read(&source.text, blocks, numbered_task));
    for (block, task) in blocks.iter().zip(owners) {
        let is_label = |name: &str| {
            ["ac", "acs", "criterion", "acceptance criterion"]
                .contains(&fold(name).trim_end_matches([' ', '#']))
        };
        for (text, cell) in numbered_cells(block, is_label) {
            if let Some((written, rest)) = number(cell).filter(|(_, rest)| stands_alone(rest)) {
                let first = Leading { id: criterion_at(written), written, rest };
                page.add(text, task, Role::Prose, CRITERIA.list(text, first).0);
            }
        }
        for text in block.texts() {
            let planned = GRAMMAR.all_in(text);
            let mut ids = planned.iter().map(|cited| &cited.first.id);
            let names_another = ids.any(|id| id.kind() == STORY && id != own);
            plan::add_planned(&mut page, text, task, planned);
            cited_criteria(text, task, names_another, &mut page);
        }
    }
    page
}

/// Beside the name of another story, a criterion in prose may be that story's.
fn cited_criteria(text: &Text, task: Option<usize>, names_another: bool, page: &mut Page) {
    let (mut tagged, mut prose) = (Vec::new(), Vec::new());
    each_word(text, |word| {
        let (found, rest) = CRITERIA.list(text, CRITERIA.read(word)?);
        let before = &text[..text.len() - word.len()];
        let is_tag = before.ends_with(['(', '['])
            && stands_alone(rest)
            && (!names_another || word.starts_with("AC:"));
        match task.is_some() && is_tag {
            true => tagged.extend(found),
            false if !names_another => prose.extend(found),
            false => {}
        }
        Some(rest)
    });
    page.add(text, task, Role::Tag, tagged);
    page.add(text, task, Role::Prose, prose);
}

/// A story may write `1.2.1` for its first criterion and cite it as `1`, or the other way round. A
/// number of any other depth is a part of a criterion, or another story's.
fn align(references: &mut [Reference], definitions: &[Definition], story: &Id) {
    let Some(depth) = definitions.first().map(|own| own.id.depth()) else { return };
    let mut by_place: FxHashMap<u64, Option<&Id>> = FxHashMap::default();
    for Definition { id, .. } in definitions {
        by_place.entry(id.number()).and_modify(|own| *own = None).or_insert(Some(id));
    }
    for Reference { citation, role, .. } in references {
        let ends = std::iter::once(&mut citation.first).chain(&mut citation.last);
        for end in ends.filter(|end| end.id.kind() == IdKind::Criterion && end.id.depth() != depth)
        {
            let is_whole =
                end.id.depth() == 1 || end.id.series().trim_start_matches("AC") == story.as_str();
            match by_place.get(&end.id.number()).copied().flatten().filter(|_| is_whole) {
                Some(id) => end.id = id.clone(),
                None => *role = Role::Note,
            }
        }
    }
}
