//! A product's stories, and the requirements that their epics cover.

use std::collections::BTreeMap;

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
        row.mark_stale(
            StaleLines::of(project, [&**document.path()], timeline)?.lines.values().flatten(),
        );
        stories.push(row);
    }
    let stale =
        StaleLines::of(project, product.plans.iter().map(|(plan, _)| &**plan.path()), timeline)?;
    let mut seen: FxHashSet<_> = product.stories().map(|(_, story)| &story.id).collect();
    for (file, _) in &product.plans {
        let planned =
            file.definitions.iter().filter(|own| own.id.kind() == STORY && !own.is_placeholder);
        stories.extend(planned.filter(|own| seen.insert(&own.id)).map(|own| TaskRow {
            declared: sprints.entry(None, &own.id).map(|(_, entry)| entry.declared.text.clone()),
            notes: vec!["no file yet".into()],

            ..TaskRow::new(&own.id, &own.text, TaskState::NotPlanned, &[])
        }));
    }
    stories.sort_by(|a, b| a.id.cmp(&b.id));
    let requirements = requirements(project, product, &stories);
    let name = [product.name, root, "stories"]
        .into_iter()
        .find(|name| !name.is_empty())
        .unwrap_or_default();
    let first_plan = |is_prd| {
        product.plans.iter().find(|(_, plan)| plan.is_prd == is_prd).map(|(file, _)| &**file.path())
    };
    let story_folder = product.stories().next().map(|(document, _)| path::parent(document.path()));
    let table = |rows: Vec<TaskRow>, path: Option<&str>, topic, columns| {
        (!rows.is_empty()).then(|| {
            TaskTable::new(name, path.unwrap_or(root), rows).marking(&stale).shown(
                topic,
                columns,
                &product.documents,
            )
        })
    };
    let open = product.stories().flat_map(|(file, story)| open_tasks(file, story.tasks(file)));
    let stories =
        table(stories, first_plan(false).or(story_folder), "BMAD stories", ["Story", "Title"])
            .map(|table| StatusTable { open_tasks: open.collect(), ..table });
    let all = stories.into_iter().chain(table(
        requirements,
        first_plan(true),
        "BMAD requirements",
        ["ID", "Text"],
    ));
    Ok(all.collect())
}

fn written(project: &Project, document: &Document, story: &Story, sprints: &Sprints) -> TaskRow {
    let (tasks, entry) = (story.tasks(document), sprints.entry(Some(document), &story.id));
    let mut row = TaskRow::new(&story.id, &story.title, TaskState::of(&tasks), &tasks);
    row.declared = story
        .declared
        .as_ref()
        .or(entry.map(|(_, entry)| &entry.declared))
        .map(|own| own.text.clone());

    if let Some(scope) = project.scope(document.path()) {
        row.count_criteria(&Coverage::of(project, scope), &scope.items().collect::<Vec<_>>());
    }
    row.notes.extend(
        progress::disagreements(document, story, entry).into_iter().map(|finding| finding.message),
    );
    row
}

/// Each takes the status of the stories of the epics that cover it.
fn requirements(project: &Project, product: &Product, stories: &[TaskRow]) -> Vec<TaskRow> {
    let mut states: FxHashMap<Id, FxHashSet<TaskState>> = FxHashMap::default();
    for row in stories {
        states.entry(ids::epic_numbered(row.id.series())).or_default().insert(row.status);
    }
    let mut epics: FxHashMap<&Id, BTreeMap<&Id, Option<&FxHashSet<TaskState>>>> =
        FxHashMap::default();
    for (citer, plan) in &product.plans {
        for (epic, citation) in &plan.covers {
            let reference = Reference::new(citation.clone(), Role::Prose, Author::File);
            let Some((home, _)) = resolve::in_feature(project, citer, &reference) else { continue };
            let known = project.scopes[home].known();
            for id in known.named_by(&known.respelled(citation)) {
                epics.entry(id).or_default().insert(epic, states.get(epic));
            }
        }
    }
    let traced: FxHashSet<_> = epics.keys().map(|id| id.series()).collect();
    let mut seen = FxHashSet::default();
    let all = product
        .plans
        .iter()
        .flat_map(|(file, _)| file.definitions.iter().map(move |own| (file, own)));
    let wanted = all.filter(|&(document, own)| {
        // A copy that has epics of its own is the PRD of their product.
        let is_repeat = epics.is_empty() && project.is_copy(Item { definition: own, document });
        own.id.kind() == IdKind::Requirement
            && !own.is_placeholder
            && !is_repeat
            && seen.insert(&own.id)
    });
    let rows = wanted.map(|(_, own)| {
        let covering = epics.get(&own.id);
        let of_stories: FxHashSet<_> =
            covering.into_iter().flat_map(BTreeMap::values).flatten().copied().flatten().collect();
        let has_only =
            |accepted: &[TaskState]| of_stories.iter().all(|state| accepted.contains(state));
        let state = match covering {
            None if traced.contains(own.id.series()) => TaskState::NotPlanned,
            None => TaskState::NotTraced,
            Some(_) if has_only(&[TaskState::Pending, TaskState::NotPlanned]) => TaskState::Pending,
            Some(_) if has_only(&[TaskState::Claimed]) => TaskState::Claimed,
            Some(_) => TaskState::InProgress,
        };
        let notes = covering.map(|epics| join(epics.keys(), ", ")).into_iter().collect();
        TaskRow { notes, ..TaskRow::new(&own.id, &own.text, state, &[]) }
    });
    rows.collect()
}
