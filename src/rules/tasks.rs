//! The rules about tasks that several formats raise.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::ids::duplicates;
use crate::index::Index;
use crate::index::coverage::Coverage;
use crate::index::resolve::nearby::is_archived;
use crate::index::scope::Item;
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::model::id::{Definition, Id, IdKind, expand};
use crate::model::rule::{Rule, Severity};
use crate::syntax::annotations::AnnotatedTask;
use crate::text::markdown::is_placeholder;
use crate::text::path;
use crate::text::phrases::says_withdrawn;
use crate::text::prose::{join, quote};
use crate::text::source::Source;

pub static REQUIREMENT_UNCOVERED: Rule = Rule {
    name: "requirement-uncovered",
    severity: Severity::Nit,
    summary: "No task takes up a requirement",
    details: "Checked for a PRD's requirements across all its TRDs, where a row of a matrix that gives it \
              a task counts too, and for Kiro's requirements and spec-kit's stories. One marked Won't or \
              deferred passes, and so does a document that has no tasks yet.",
    example: [
        "### REQ-003: Gift notes\n\n**Priority:** Must",
        "### REQ-003: Gift notes\n\n**Priority:** Won't",
    ],
    reads: Some(|document| document.kind.is_traced),
    ..Rule::PLAIN
};

pub static PLACEHOLDER_LEFT: Rule = Rule {
    name: "placeholder-left",
    severity: Severity::Nit,
    summary: "A requirement that a task cites still has its template's text",
    details: "The task would be built from a guess. Reported are a text that is only `TBD` or stands wholly \
              in brackets, a slot in brackets after `MUST` or `SHALL`, and one that gives an example. A \
              requirement that no task cites passes.",
    example: [
        "- **FR-001**: System MUST [specific capability]",
        "- **FR-001**: System MUST lend a tool for 14 days",
    ],
    reads: Some(|document| !document.tasks.is_empty()),
    ..Rule::PLAIN
};

pub static TASK_CYCLE: Rule = Rule {
    name: "task-cycle",
    severity: Severity::Major,
    summary: "Tasks of a TRD or a plan depend on each other",
    details: "None of them can ever start. Each such group gives one finding, with its shortest cycle.",
    example: [
        "- [ ] **TRD-001**: Schema [depends: TRD-002]\n- [ ] **TRD-002**: API [depends: TRD-001]",
        "- [ ] **TRD-001**: Schema\n- [ ] **TRD-002**: API [depends: TRD-001]",
    ],
    reads: Some(|document| document.kind.is_traced),
    ..Rule::PLAIN
};

/// `what` is the item as a message names it, and `how` a citation of it.
pub fn uncovered(coverage: &Coverage, item: Item, what: &str, how: &str) -> Option<Finding> {
    (!item.definition.is_deferred && coverage.tasks_of(item).is_empty()).then(|| {
        REQUIREMENT_UNCOVERED
            .at(item.at(), format!("no task cites {what}"))
            .id(item.id())
            .help(format!("add a task for it, or add {how} to the task that builds it"))
    })
}

pub fn placeholders(index: &Index, out: &mut Vec<Finding>) {
    for scope in &index.scopes {
        let unwritten =
            scope.items().filter_map(|item| Some((item.id(), (item, template_text(item)?))));
        let mut unwritten: BTreeMap<_, _> = unwritten.collect();
        for citer in index.feature_citers(&scope.path).iter().filter(|own| own.builds()) {
            let cited = unwritten.extract_if(citer.citation.lookup_range(), |_, _| true);
            for (id, (item, slot)) in cited {
                let message =
                    format!("{} cites {id}, which still says {}", citer.name(), quote(slot));
                let finding = PLACEHOLDER_LEFT.at(item.at(), message).id(id);
                let finding = finding.related(citer.cited().at, "cited here");
                out.push(finding.help("write the requirement before it is built"));
            }
        }
    }
}

/// The part of an item's text that a template put there to be replaced.
fn template_text(item: Item<'_>) -> Option<&str> {
    let Definition { text, details, span, is_placeholder: is_void, .. } = item.definition;
    let line = || item.document.source.line_text(span.start);
    let is_unwritten = *is_void
        && is_placeholder(text)
        && text.contains(char::is_alphabetic)
        && (details.is_empty() || text.starts_with('['));
    let mut slots = memchr::memchr_iter(b'[', text.as_bytes()).filter_map(|open| {
        let at = text[..open].strip_suffix(' ')?.len();
        let slot = &text[at + 1..=at + text[at..].find(']')?];
        let is_for_a_verb =
            ["MUST", "SHALL", "SHOULD", "able to"].iter().any(|word| text[..at].ends_with(word));
        let is_words =
            slot[1..].starts_with(char::is_lowercase) && !line().contains(&format!("`{slot}"));
        (is_words && (is_for_a_verb || slot.contains("e.g."))).then_some(slot)
    });
    // An open question has a rule of its own, and `[Removed]` is a decision.
    let is_meant = || {
        text.starts_with("[NEEDS CLARIFICATION") || says_withdrawn(text) || line().contains("~~")
    };
    is_unwritten.then_some(text.as_str()).or_else(|| slots.next()).filter(|_| !is_meant())
}

/// `ids` are those of `tasks`.
pub fn cycles(
    source: &Arc<Source>,
    tasks: &[AnnotatedTask],
    ids: &BTreeSet<Id>,
    out: &mut Vec<Finding>,
) {
    let positions: BTreeMap<_, _> =
        tasks.iter().enumerate().map(|(index, task)| (&task.id, index)).collect();
    let edges = tasks.iter().map(|task| {
        // A range may run over the task itself without meaning it.
        let depends = &task.cites.depends;
        let itself = depends.iter().any(|cited| cited.last.is_none() && cited.first.id == task.id);
        let needed = expand(depends, ids).filter(|id| itself || **id != task.id);
        needed.filter_map(|id| positions.get(id).copied()).collect()
    });
    for circle in super::cycles::find(&edges.collect::<Vec<_>>()) {
        let members: Vec<_> = circle.iter().map(|&index| &tasks[index]).collect();
        let (first, second) = (members[0], members[1 % members.len()]);
        let cited = first.cites.depends.iter().find(|cited| cited.covers(&second.id));
        let path = join(members.iter().take(12).chain([&first]).map(|task| &task.id), " → ");
        let at = source.at(cited.map_or(first.span, |cited| cited.first.span));
        let finding = TASK_CYCLE
            .at(at, format!("tasks wait for each other: {path}"))
            .ids(members.iter().map(|task| &task.id).collect::<BTreeSet<_>>());
        out.push(finding.label("the circle starts here").help("remove one of these dependencies"));
    }
}

/// A number twice in one list of a `tasks.md`. A list starts again where its first number comes back.
pub fn duplicate_numbers(document: &Document, out: &mut Vec<Finding>) {
    if !path::is_named(document.path(), "tasks.md") || is_archived(document.path()) {
        return;
    }
    let mut lists: BTreeMap<_, Vec<Vec<(Id, _)>>> = BTreeMap::new();
    for task in &document.tasks {
        let is_numbered = task.name.starts_with(|c: char| c.is_ascii_digit());
        if is_numbered && !is_quantity(document.source.slice(task.span)) {
            let id = Id::new(&task.name, IdKind::Task);
            let own = lists.entry(task.parent).or_default();
            match own.last_mut().filter(|list| list[0].0 != id) {
                Some(list) => list.push((id, task.span)),
                None => own.push(vec![(id, task.span)]),
            }
        }
    }
    for list in lists.values().flatten() {
        duplicates(&document.source, list.iter().map(|(id, span)| (id, *span)), out);
    }
}

/// `3 retries are made` starts with a number, and is no numbered task.
fn is_quantity(title: &str) -> bool {
    title
        .split_once(' ')
        .is_some_and(|(number, _)| number.bytes().all(|byte| byte.is_ascii_digit()))
}
