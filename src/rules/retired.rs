//! `id-retired`: work that still cites an ID which its document has given up.

use rustc_hash::FxHashMap;

use super::ids::ID_DANGLING;
use crate::error::Result;
use crate::index::history::History;
use crate::index::revisions::Context;
use crate::index::scope::{Item, Scope};
use crate::index::{Cited, Index};
use crate::model::document::has_stable_ids;
use crate::model::finding::{Finding, Raised};
use crate::model::reference::Role;
use crate::model::rule::{Cause, Rule, Severity};
use crate::stability::left_behind::EarlierFiles;
use crate::syntax::tasks::is_under_open_box;
use crate::text::source::Location;

pub static ID_RETIRED: Rule = Rule {
    name: "id-retired",
    severity: Severity::Nit,
    summary: "A test, code or an open task cites an ID that is struck out, removed by a note or superseded",
    details: "The finding names the successor, where the document does. A ticked task and other prose \
              record the past, and pass. So does a range that only spans the ID.",
    example: [
        "# FR-001\ndef test_retries(): assert pay()",
        "# FR-002\ndef test_retries(): assert pay()",
    ],
    reads: Some(has_stable_ids),
    follows: &[Cause::SameId(&ID_DANGLING)],
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub fn check(cx: &Context, history: &dyn History) -> Result<Vec<Raised>> {
    let mut raised = Vec::new();
    for (scope, bases) in cx.scopes() {
        let retired = scope.items().filter(|item| item.definition.retirement.is_some());
        // Beside a live definition of the same ID, a struck one is only its earlier wording.
        let mut retired: FxHashMap<_, _> = retired.map(|item| (item.id(), item)).collect();
        for live in scope.items().filter(|item| item.definition.retirement.is_none()) {
            retired.remove(live.id());
        }
        if retired.is_empty() {
            continue;
        }
        let mut earlier: Vec<_> =
            bases.iter().map(|base| EarlierFiles::of(history, base)).collect();
        for cited in cx.index.citations(&scope.path) {
            for end in cited.citation.ends() {
                let Some(&item) = retired.get(&end.id) else { continue };
                if !is_live_work(cx.index, cited) {
                    continue;
                }
                let (id, at) = (item.id(), cited.at.source.at(end.span));
                let mut is_new = true;
                for (base, earlier) in bases.iter().zip(&mut earlier) {
                    let was_retired =
                        base.scope.get(id).is_some_and(|old| old.definition.retirement.is_some());
                    is_new &= !(was_retired && earlier.is_unchanged(&at)?);
                }
                raised.push(Raised { finding: describe(at, &cited.by, item, scope), is_new });
            }
        }
    }
    Ok(raised)
}

fn describe(at: Location, by: &str, retired: Item, scope: &Scope) -> Finding {
    let (fate, help) = match scope.successor(retired) {
        Some(next) => (
            format!("superseded by {next}"),
            format!("cite {next} instead, or remove this work if it is no longer needed"),
        ),
        None => (
            "retired".into(),
            "cite the requirement that this work is now for, or remove it".into(),
        ),
    };
    let finding = ID_RETIRED.at(at, format!("{by} cites {}, which is {fate}", retired.id()));
    finding.id(retired.id()).related(retired.at(), "retired here").help(help)
}

/// Whether a citation stands in a source file, or in a task that is not done.
fn is_live_work(index: &Index, Cited { at, .. }: &Cited) -> bool {
    let Some(document) = index.get(at.path()) else { return true };
    // Where a document has tasks, its references are in order.
    let place = document.references.binary_search_by_key(&at.span, |own| own.citation.first.span);
    let reference = place.ok().map(|place| &document.references[place]);
    match reference.and_then(|own| document.tasks.get(own.task()?)) {
        _ if reference.is_some_and(|own| own.role == Role::Note) => false,
        Some(task) => !task.is_done(),
        None => is_under_open_box(&at.source.text[..at.span.start]),
    }
}
