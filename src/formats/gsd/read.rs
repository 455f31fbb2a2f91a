//! From a file of GSD's to its facts.

use super::place::{GsdKind, GsdPath};
use crate::formats::format::Input;
use crate::model::facts::Facts;
use crate::model::id::Definition;
use crate::model::kind::Reason;
use crate::model::reference::{Author, Reference, Role};
use crate::syntax::requirements::{self, Setting, prose};
use crate::syntax::schemes::OPEN;
use crate::syntax::tasks::TaskList;
use crate::syntax::{front_matter, numbers};
use crate::text::markdown::{Markdown, Text, fold, labelled_as};
use crate::text::path;
use crate::text::phrases::{is_among, says_passed};

/// `REQUIREMENTS.md` is read as requirements in any scheme are, with what GSD's template adds.
pub fn requirements(input: &Input, markdown: &Markdown, place: &GsdPath) -> Facts {
    let source = input.source;
    let tasks = TaskList::read(&source.text, &markdown.blocks, |_| None).tasks;
    // An ID after a box, or first in an item of a later version, is a requirement even as the only
    // one of its family.
    let mut families = input.families.clone();
    let boxed = tasks.iter().filter_map(|task| OPEN.first(source.slice(task.span)));
    let items = markdown
        .sections(is_version)
        .flat_map(|section| section.blocks)
        .filter(|own| own.is_item());
    let listed = items.filter_map(|item| Some(OPEN.leading(&item.text, &item.text)?.0.id));
    let hyphenated = boxed.chain(listed).filter(|id| id.as_str().contains('-'));
    families.required.extend(hyphenated.map(|id| id.family().into()));
    families.required.sort();
    families.required.dedup();

    let is_included = input.class.reason == Reason::Included;
    let setting = Setting { families: &families, is_included, is_prd: false };
    let mut facts = Facts { tasks, ..requirements::read(source, markdown, setting) };
    defer_later_versions(&mut facts, markdown);
    if place.archived.is_some() {
        // Archiving copies the file, and its old faults must not come back as new ones.
        let mut seen = rustc_hash::FxHashSet::default();
        facts.ids.retain(|own| seen.insert(own.id.clone()));
        facts.ragged_rows.clear();
    }
    facts
}

fn is_version(heading: &str) -> bool {
    heading.strip_prefix('v').is_some_and(|number| numbers::digits(number) > 0)
}

/// The items under `## v2 Requirements` have no boxes, where those of the version at hand do.
fn defer_later_versions(facts: &mut Facts, markdown: &Markdown) {
    let Facts { definitions, tasks, .. } = facts;
    for section in markdown.sections(is_version).filter(|_| !tasks.is_empty()) {
        let span = section.span();
        let next_box = tasks.get(tasks.partition_point(|task| task.span.start < span.start));
        let is_later = tasks[0].span.start < span.start;
        if is_later && next_box.is_none_or(|task| !span.contains(task.span.start)) {
            let inside = |own: &&mut Definition| span.contains(own.span.start);
            definitions.iter_mut().filter(inside).for_each(|own| own.is_deferred = true);
        }
    }
}

/// A file that cites. Its lists of requirements must name IDs, and the rest is prose.
pub fn page(input: &Input, markdown: &Markdown, place: &GsdPath) -> Facts {
    let (source, mut facts) = (input.source, Facts::default());
    let mut add = |text: &Text, list: &str, role, by: &str, is_planned| {
        let cited = OPEN.citations_of(text, list, |id| !input.families.ignores(id.as_str()));
        facts.references.extend(cited.into_iter().map(|citation| Reference {
            is_planned,
            ..Reference::new(citation, role, Author::Named(by.into()))
        }));
    };
    let name = path::file_name(&source.path);
    let list_key = match place.kind {
        Some(GsdKind::Summary) => "requirements completed",
        _ => "requirements",
    };
    for (key, text) in front_matter::values(&source.text, markdown) {
        let is_list = key == list_key && place.kind != Some(GsdKind::Validation);
        add(&text, &text, if is_list { Role::Tag } else { Role::Note }, name, is_list);
    }
    let mut phase = name;
    for block in markdown.blocks.iter().filter(|_| place.kind == Some(GsdKind::Roadmap)) {
        if block.is_heading() {
            phase = block.text.split(':').next().unwrap_or_default().trim();
        }
        let fields = block.text.lines().filter_map(|line| labelled_as(line, &[list_key]));
        for field in fields.filter(|field| field.label == list_key) {
            // A remark in parentheses may say where a requirement went.
            let lists = field.value.split(['(', ')']).step_by(2);
            lists.for_each(|list| add(&block.text, list, Role::Tag, phase, true));
        }
    }
    for table in markdown.tables().filter(|_| place.kind == Some(GsdKind::Validation)) {
        let requirement = table.column(&["requirement", "requirements", "req id", "req"]);
        let status = table.column(&["status"]);
        for (row, cell) in table.rows.iter().filter_map(|row| Some((row, row.cell(requirement)?))) {
            add(&cell.text, &cell.text, Role::Prose, name, is_green(row.value(status)));
        }
    }
    prose::add_text(&mut facts, input.source, markdown, input.families);
    facts
}

/// The template's status is one of `⬜ pending`, `✅ green`, `❌ red` and `⚠️ flaky`.
fn is_green(status: &str) -> bool {
    let is_denied = || {
        fold(status)
            .split(' ')
            .take(1)
            .any(|word| is_among(word, "pending red flaky fail failed failing"))
    };
    says_passed(status) || status.starts_with('✅') && !is_denied()
}
