//! A product's stories, and the requirements that their epics cover.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::{self, STORY};
use super::products::{Product, Sprints};
use super::progress;
use super::story::Story;
use crate::error::Result;
use crate::formats::Project;
use crate::formats::task_table::{TaskRow, TaskState, TaskTable, open_tasks};
use crate::index::coverage::Coverage;
use crate::index::history::Timeline;
use crate::index::resolve;
use crate::index::scope::Item;
use crate::model::document::Document;
use crate::model::id::{Id, IdKind};
use crate::model::reference::{Author, Reference, Role};
use crate::model::status::StatusTable;
use crate::stability::audit::StaleLines;
use crate::text::path;
use crate::text::prose::join;

pub fn tables(
    project: &Project,
    root: &str,
    product: &Product,
    sprints: &Sprints,
    timeline: Option<&Timeline>,
) -> Result<Vec<StatusTable>> {
    let mut stories = Vec::new();
    for (document, story) in product.stories() {
        let mut row = written(project, document, story, sprints);
        let stale = StaleLines::of(project, [&**document.path()], timeline)?;
        row.mark_stale(stale.lines.values().flatten());
        stories.push(row);
    }
    let stale =
        StaleLines::of(project, product.plans.iter().map(|(plan, _)| &**plan.path()), timeline)?;
    let mut seen: FxHashSet<_> = product.stories().map(|(_, story)| &story.id).collect();
    for (file, _) in &product.plans {
        let planned =
            file.definitions.iter().filter(|own| own.id.kind() == STORY && !own.is_placeholder);
        stories.extend(planned.filter(|own| seen.insert(&own.id)).map(|own| TaskRow {
            declared: sprints.entry(None, &own.id).map(|(_, status)| status.text.clone()),
            notes: vec!["no file yet".into()],
            ..TaskRow::new(&own.id, &own.text, TaskState::NotPlanned, &[])
        }));
    }
    stories.sort_by(|a, b| a.id.cmp(&b.id));
    let requirements = requirements(project, product, &stories);
    let name = [product.name, root].into_iter().find(|name| !name.is_empty()).unwrap_or("stories");
    let first_plan = |is_prd| product.files(is_prd).next().map(|file| &**file.path());
    let table = |rows, path: Option<&str>, topic, columns| {
        let table = TaskTable::new(name, path.unwrap_or(root), rows).marking(&stale);
        table.shown(topic, columns, &product.documents)
    };
    let mut tables = Vec::new();
    if !stories.is_empty() {
        let folder = product.stories().next().map(|(document, _)| path::parent(document.path()));
        let table =
            table(stories, first_plan(false).or(folder), "BMAD stories", ["Story", "Title"]);
        let open = product.stories().flat_map(|(file, story)| open_tasks(file, story.tasks(file)));
        tables.push(StatusTable { open_tasks: open.collect(), ..table });
    }
    if !requirements.is_empty() {
        tables.push(table(requirements, first_plan(true), "BMAD requirements", ["ID", "Text"]));
    }
    Ok(tables)
}

fn written(project: &Project, document: &Document, story: &Story, sprints: &Sprints) -> TaskRow {
    let (tasks, entry) = (story.tasks(document), sprints.entry(Some(document), &story.id));
    let mut row = TaskRow::new(&story.id, &story.title, TaskState::of(&tasks), &tasks);
    let declared = story.declared.as_ref().or(entry.map(|(_, status)| status));
    row.declared = declared.map(|own| own.text.clone());
    if let Some(scope) = project.scope(document.path()) {
        row.count_criteria(&Coverage::of(project, scope), &scope.items().collect::<Vec<_>>());
    }
    let disagreements = progress::disagreements(document, story, entry);
    row.notes.extend(disagreements.into_iter().map(|finding| finding.message));
    row
}

/// Each takes the status of the stories of the epics that cover it.
fn requirements(project: &Project, product: &Product, stories: &[TaskRow]) -> Vec<TaskRow> {
    let mut states: FxHashMap<Id, FxHashSet<TaskState>> = FxHashMap::default();
    for row in stories {
        states.entry(ids::epic_numbered(row.id.series())).or_default().insert(row.status);
    }
    let mut epics: FxHashMap<&Id, BTreeSet<&Id>> = FxHashMap::default();
    for (citer, plan) in &product.plans {
        for (epic, citation) in &plan.covers {
            let reference = Reference::new(citation.clone(), Role::Prose, Author::File);
            let Some((home, _)) = resolve::in_feature(project, citer, &reference) else { continue };
            let known = project.scopes[home].known();
            for id in known.named_by(&known.respelled(citation)) {
                epics.entry(id).or_default().insert(epic);
            }
        }
    }
    let traced: FxHashSet<_> = epics.keys().map(|id| id.series()).collect();
    let mut seen = FxHashSet::default();
    let all = product.plans.iter().flat_map(|(file, _)| Item::all_in(file));
    let wanted = all.filter(|&item| {
        // A copy that has epics of its own is the PRD of their product.
        let is_repeat = epics.is_empty() && project.is_copy(item);
        let is_live = item.id().kind() == IdKind::Requirement && !item.definition.is_placeholder;
        is_live && !is_repeat && seen.insert(item.id())
    });
    let rows = wanted.map(|Item { definition: own, .. }| {
        let covering = epics.get(&own.id);
        let of_stories: FxHashSet<_> =
            covering.into_iter().flatten().filter_map(|epic| states.get(epic)).flatten().collect();
        let has_only =
            |accepted: &[TaskState]| of_stories.iter().all(|state| accepted.contains(state));
        let state = match covering {
            None if traced.contains(own.id.series()) => TaskState::NotPlanned,
            None => TaskState::NotTraced,
            Some(_) if has_only(&[TaskState::Pending, TaskState::NotPlanned]) => TaskState::Pending,
            Some(_) if has_only(&[TaskState::Claimed]) => TaskState::Claimed,
            Some(_) => TaskState::InProgress,
        };
        let notes = covering.map(|epics| join(epics, ", ")).into_iter().collect();
        TaskRow { notes, ..TaskRow::new(&own.id, &own.text, state, &[]) }
    });
    rows.collect()
}
