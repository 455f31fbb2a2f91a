//! From a file of a feature's folder to a document.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::format::{DEFINING, PAGE, SPEC, TASKS, feature_number};
use super::ids::{self, GRAMMAR};
use super::rules::Markers;
use crate::formats::File;
use crate::model::document::Document;
use crate::model::id::{Citation, Definition, IdKind, Mention};
use crate::model::reference::Role;
use crate::syntax::front_matter;
use crate::syntax::lists::Notation;
use crate::syntax::numbers::{digits, number, prefix_of};
use crate::syntax::page::Page;
use crate::syntax::paths;
use crate::syntax::tasks::TaskList;
use crate::syntax::written::{self, DefiningLine, LineForm};
use crate::text::markdown::{Block, Markdown, Text, fold, strip_separator, undecorated};
use crate::text::path;
use crate::text::source::Source;
use crate::text::vocabulary::is_any;

/// A feature's folder starts with a number of this many digits.
const FEATURE_DIGITS: usize = 3;

/// `None` when nothing shows that it is spec-kit's.
pub fn spec(source: &Arc<Source>, markdown: &Markdown) -> Option<File> {
    let blocks = &markdown.blocks;
    let mut candidates = written::candidates(&source.text, blocks, &GRAMMAR);
    let mut headings = candidates.iter().filter(|own| own.form == LineForm::Heading);
    let has_headed = headings.any(|own| ids::is_story(&own.definition.id));
    candidates.retain(|DefiningLine { definition, form, .. }| match definition.id.kind() {
        IdKind::Task => false,
        _ if ids::is_story(&definition.id) => {
            *form == LineForm::Heading || !has_headed && *form == LineForm::Bold
        }
        _ => true,
    });
    drop_local_families(&mut candidates);
    let mut definitions = written::choose(candidates);
    if !has_headed {
        definitions.extend(blocks.iter().filter_map(translated_story));
    }
    definitions.iter_mut().filter(|own| ids::is_story(&own.id)).for_each(take_priority);
    if !is_evident(source, markdown, &definitions) {
        return None;
    }
    let markers = Markers::read(blocks, &definitions);
    let facts = page(source, markdown).facts(definitions);
    Some(File::new(Document::new(source, &DEFINING, facts), markers))
}

fn is_evident(source: &Source, markdown: &Markdown, definitions: &[Definition]) -> bool {
    let has = |prefix: &str| definitions.iter().any(|own| prefix_of(&own.id) == prefix);
    let opens_with = |label: &str| {
        markdown.blocks.iter().take(3).any(|block| fold(&block.text).starts_with(label))
    };
    let signs = [
        feature_number(path::parent(&source.path)).is_some(),
        opens_with("feature specification"),
        opens_with("feature branch"),
        has("US"),
        has("FR-"),
        has("SC-"),
    ];
    // Any one of them is also found elsewhere.
    signs.iter().filter(|sign| **sign).count() >= 2
}

/// A made-up family that repeats an ID, as `AC-01` under each story does, is no family of the spec.
fn drop_local_families(candidates: &mut Vec<DefiningLine>) {
    let mut seen = FxHashSet::default();
    let own = candidates.iter().filter(|own| !ids::is_standard(&own.definition.id));
    let repeats = own.filter(|own| !seen.insert((&own.definition.id, own.form as u8)));
    let local: FxHashSet<String> =
        repeats.map(|own| prefix_of(&own.definition.id).into()).collect();
    candidates.retain(|own| !local.contains(prefix_of(&own.definition.id)));
}

/// In any language, a story's heading has a number near its start and ends in a priority.
fn translated_story(block: &Block) -> Option<Definition> {
    const LONGEST_WORD: usize = 60;
    let text = Some(&block.text).filter(|text| block.is_heading() && priority(text).is_some())?;
    let title = undecorated(text);
    let start = title.bytes().take(LONGEST_WORD).position(|byte| byte.is_ascii_digit())?;
    let (written, rest) =
        number(&title[start..]).filter(|_| start > 0 && GRAMMAR.all_in(text).is_empty())?;
    let mention = Mention { id: ids::story(written), span: text.span_of(written) };
    Some(Definition::new(mention, text, strip_separator(rest)?))
}

/// A title without its `(Priority: P1)`, and that `P1`.
fn priority(title: &str) -> Option<(&str, &str)> {
    let (before, remark) = title.rsplit_once('(')?;
    let level = remark.split_once(')')?.0.rsplit([' ', ':']).next()?;
    let is_level = level.strip_prefix('P').is_some_and(|rest| digits(rest) > 0);
    is_level.then_some((before.trim_end(), level))
}

fn take_priority(story: &mut Definition) {
    if let Some((title, level)) = priority(&story.text) {
        story.is_placeholder |= crate::text::markdown::is_placeholder(title) && !title.is_empty();
        (story.priority, story.text) = (Some(level.into()), title.into());
    }
}

/// `None` when it has no task with an ID.
pub fn tasks(source: &Arc<Source>, markdown: &Markdown) -> Option<Document> {
    let mut candidates = written::candidates(&source.text, &markdown.blocks, &GRAMMAR);
    candidates.retain(|own| own.definition.id.kind() == IdKind::Task);
    let is_task = |own: &DefiningLine| own.has_box || own.form == LineForm::Heading;
    let has_tasks = candidates.iter().any(is_task);
    // Beside boxes, a bullet without one is a remark on a task, or what is left of a retired one.
    let is_retired = |DefiningLine { definition, form, .. }: &DefiningLine| {
        definition.is_placeholder && !definition.text.is_empty() && *form != LineForm::Row
    };
    candidates.retain(|own| match has_tasks {
        true => is_task(own) || is_retired(own),
        false => own.form != LineForm::Bare && own.form != LineForm::Line,
    });
    let definitions = Some(written::choose(candidates)).filter(|found| !found.is_empty())?;
    Some(Document::new(source, &DEFINING, page(source, markdown).facts(definitions)))
}

pub fn other(source: &Arc<Source>, markdown: &Markdown) -> Document {
    Document::new(source, &PAGE, page(source, markdown).facts(Vec::new()))
}

fn task_name(title: &str) -> Option<&str> {
    GRAMMAR.read(title).filter(|found| found.id.kind() == IdKind::Task).map(|found| found.written)
}

fn page(source: &Source, markdown: &Markdown) -> Page {
    let blocks = &markdown.blocks;
    let (mut page, owners) = Page::of(TaskList::read(&source.text, blocks, task_name));
    let own = path::folders(&source.path).find_map(feature_number);

    for (key, text) in front_matter::values(&source.text, markdown) {
        // spec-kitty lists what a work package builds under `requirement_refs`.
        let role = if key == "requirement refs" { Role::Tag } else { Role::Prose };
        page.add(&text, None, role, GRAMMAR.all_in(&text));
    }
    for (block, task) in blocks.iter().zip(owners) {
        for text in block.texts() {
            for (file, anchor) in paths::anchors(&source.text, text) {
                if file.is_empty() || path::is_named(file, SPEC) {
                    page.add(&anchor, task, Role::Note, GRAMMAR.all_in(&anchor));
                }
            }
            let found = GRAMMAR.all_in(text);
            if found.is_empty() {
                continue;
            }
            let tags = if task.is_some() { story_tags(text) } else { Vec::new() };
            let is_tag = |cited: &Citation| tags.binary_search(&cited.first.span.start).is_ok();
            let (tagged, prose) = found.into_iter().partition(is_tag);
            page.add(text, task, Role::Tag, tagged);
            let (first, other) = (page.references.len(), another_feature(text, own));
            page.add(text, task, Role::Prose, prose);
            for reference in &mut page.references[first..] {
                reference.beside.extend(other.map(String::from));
            }
        }
    }
    // A task is a story's only by its tag, and a requirement's wherever it names it.
    let is_task_list = path::is_named(&source.path, TASKS);
    page.planning(|own, _| {
        is_task_list && (own.role == Role::Tag || !ids::is_story(&own.citation.first.id))
    })
}

/// Where each story is written that stands in a tag: `[US1]`, `[US1+US2]`.
fn story_tags(text: &Text) -> Vec<usize> {
    let tags = text.match_indices("[US").filter_map(|(at, _)| {
        let (list, rest) = GRAMMAR.list(text, GRAMMAR.read(&text[at + 1..])?);
        rest.starts_with(']').then_some(list)
    });
    let stories = tags.flatten().filter(|cited| ids::is_story(&cited.first.id));
    stories.map(|cited| cited.first.span.start).collect()
}

/// The number of another feature that a text names: by its folder, as `feature 007`, or as `051 SC-008`.
fn another_feature<'a>(text: &'a str, own: Option<&str>) -> Option<&'a str> {
    let words = || {
        text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| !word.is_empty())
    };
    let (before, after) = ([""].into_iter().chain(words()), words().skip(1).chain([""]));
    words().zip(before.zip(after)).find_map(|(word, (before, after))| {
        let (number, name) = word.split_at(digits(word));
        let is_padded = number.starts_with('0');
        let is_folder = name.strip_prefix('-').is_some_and(|name| {
            name.starts_with(|c: char| c.is_ascii_lowercase()) && (is_padded || name.contains('-'))
        });
        let is_id = |word| GRAMMAR.read(word).is_some();
        let is_called = is_any(before, &["feature", "features", "spec", "specs"])
            || name.is_empty() && is_padded && (is_id(after) || after == "s") && !is_id(before);
        (number.len() == FEATURE_DIGITS && Some(number) != own && (is_folder || is_called))
            .then_some(number)
    })
}
