//! Which work is finished, what is claimed, and the status of each requirement.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::place::{GsdKind, GsdPath};
use crate::error::Result;
use crate::formats::Project;
use crate::formats::task_table::{TaskRow, TaskState, TaskTable};
use crate::index::history::Timeline;
use crate::index::resolve::Citer;
use crate::index::scope::{Item, Scope};
use crate::model::document::Document;
use crate::model::id::Id;
use crate::model::status::{OpenTask, StatusTable};
use crate::model::task::Claim;
use crate::stability::audit::StaleLines;
use crate::text::path::{self, RepoPath};
use crate::text::prose::{NAMED, list};

pub fn files(project: &Project) -> impl Iterator<Item = (&Document, GsdPath<'_>)> {
    project.documents().filter_map(|own| Some((own, GsdPath::of(own.path())?)))
}

/// The files that tell of the past: a summary, its plan, the other files of a phase whose plans all
/// have one, and everything of a finished milestone.
pub fn records(project: &Project) -> Vec<RepoPath> {
    let of_kind = |kind| -> FxHashSet<_> {
        let own = files(project).filter(|(_, place)| place.kind == Some(kind));
        own.map(|(file, place)| (path::parent(file.path()), place.number)).collect()
    };
    let (plans, mut summaries) = (of_kind(GsdKind::Plan), of_kind(GsdKind::Summary));
    // `02-SUMMARY.md` is that of the whole phase, and so of `02-01-PLAN.md`.
    let of_phases: FxHashSet<_> = summaries.difference(&plans).copied().collect();
    summaries.extend(plans.iter().filter(|&&(phase, number)| {
        let whole = [number.split('-').next().unwrap_or_default(), ""];
        whole.iter().any(|&own| of_phases.contains(&(phase, own)))
    }));
    let begun: FxHashSet<_> = summaries.iter().map(|(phase, _)| *phase).collect();
    let unfinished: FxHashSet<_> = plans.difference(&summaries).map(|(phase, _)| *phase).collect();
    let records = files(project).filter(|(file, place)| {
        let phase = path::parent(file.path());
        match place.kind {
            _ if place.archived.is_some() => true,
            Some(GsdKind::Plan | GsdKind::Summary) => summaries.contains(&(phase, place.number)),
            _ => begun.contains(phase) && !unfinished.contains(phase),
        }
    });
    records.map(|(file, _)| file.path().clone()).collect()
}

/// Each requirement that a file of this kind lists, with the citation.
fn listed<'a>(
    project: &'a Project,
    scope: &'a Scope,
    kinds: &'a [GsdKind],
) -> impl Iterator<Item = (&'a Id, &'a Citer)> {
    let lists = project.feature_citers(&scope.path).iter().filter(|own| own.reference().is_planned);
    let lists = lists.filter_map(|citer| Some((citer, GsdPath::of(citer.document.path())?)));
    let lists = lists.filter(|(_, place)| place.kind.is_some_and(|kind| kinds.contains(&kind)));
    lists.flat_map(move |(citer, place)| {
        // What a finished milestone says is not said of a requirement that a later one took up again.
        let is_meant =
            move |id: &&Id| place.archived.is_none() || scope.get(id).is_some_and(is_archived);
        scope.known().named_by(&citer.citation).filter(is_meant).map(move |id| (id, citer))
    })
}

fn is_archived(item: Item) -> bool {
    item.document.part.as_ref().is_some_and(|part| part.archived.is_some())
}

/// A ticked box, a summary's list and a green row of a validation table.
pub fn claims(project: &Project, scope: &Scope) -> Vec<Claim> {
    let claim = |id: &Id, at, by| Claim { scope: scope.path.to_string(), id: id.clone(), at, by };
    let ticked = scope.items().filter(|item| {
        let (tasks, at) = (&item.document.tasks, item.definition.span.start);
        let above = &tasks[..tasks.partition_point(|task| task.span.start <= at)];
        above.last().is_some_and(|task| task.span.contains(at) && task.is_done())
    });
    let said = listed(project, scope, &[GsdKind::Summary, GsdKind::Validation]);
    let said = said.map(|(id, citer)| claim(id, citer.cited().at, citer.name()));
    ticked.map(|item| claim(item.id(), item.at(), "its tick".into())).chain(said).collect()
}

pub fn status(
    project: &Project,
    scope: &Scope,
    timeline: Option<&Timeline>,
) -> Result<StatusTable> {
    let claimed: FxHashSet<_> = claims(project, scope).into_iter().map(|own| own.id).collect();
    let mut planners: FxHashMap<&Id, BTreeSet<String>> = FxHashMap::default();
    for (id, citer) in listed(project, scope, &[GsdKind::Roadmap, GsdKind::Plan]) {
        planners.entry(id).or_default().insert(citer.name());
    }
    let wanted =
        scope.items().filter(|own| !own.definition.is_placeholder && !own.definition.is_deferred);
    let rows = wanted.map(|item| {
        let state = match planners.get(item.id()) {
            _ if claimed.contains(item.id()) => TaskState::Claimed,
            Some(_) => TaskState::Pending,
            None if planners.is_empty() => TaskState::NotTraced,
            None => TaskState::NotPlanned,
        };
        let notes = planners.get(item.id()).map(|names| list(names, NAMED)).into_iter().collect();
        TaskRow { notes, ..TaskRow::new(item.id(), item.text(), state, &[]) }
    });
    let open = files(project).filter(|(file, place)| {
        (place.kind, place.root) == (Some(GsdKind::Plan), &*scope.path)
            && !project.links.records.contains(file.path())
    });
    let open = open.map(|(plan, _)| OpenTask {
        path: plan.path().clone(),
        line: 1,
        text: "This plan has no summary yet".into(),
    });
    let table = TaskTable::new(scope.name(), &scope.path, rows.collect());
    let table = table.marking(&StaleLines::of(project, [&*scope.path], timeline)?);
    Ok(StatusTable {
        open_tasks: open.collect(),
        is_incomplete: scope.is_damaged(),
        ..table.shown("GSD requirements", ["ID", "Text"], &[])
    })
}
