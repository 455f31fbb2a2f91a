//! One feature's folder, and how far its tasks have come.

use super::format::{PAGE, SPEC, TASKS, feature_of};
use super::{ids, rules};
use crate::error::Result;
use crate::formats::Project;
use crate::formats::project::Folder;
use crate::formats::task_table::{TaskRow, TaskTable};
use crate::index::coverage::Coverage;
use crate::index::history::Timeline;
use crate::index::resolve::Tie;
use crate::model::finding::Finding;
use crate::model::id::{Id, IdKind};
use crate::model::status::StatusTable;
use crate::rules::tasks::uncovered;
use crate::stability::audit::StaleLines;
use crate::syntax::numbers::prefix_of;
use crate::text::path::{self, RepoPath};
use crate::text::prose::count;

pub struct Feature<'a> {
    project: &'a Project,
    folder: Folder<'a>,
}

impl<'a> Feature<'a> {
    pub fn all(project: &'a Project) -> impl Iterator<Item = Self> {
        let folder_of = |file| {
            let own = Some(path::parent(file)).filter(|_| path::is_named(file, TASKS));
            own.or_else(|| feature_of(file, |spec| project.file(spec)))
                .unwrap_or(path::parent(file))
        };
        project.folders(&PAGE, folder_of).into_iter().map(move |folder| Self { project, folder })
    }

    pub fn ties(&self) -> Vec<(RepoPath, Vec<Tie>)> {
        let tie =
            |name, covers| self.folder.file(name).map(|own| Tie { covers, ..Tie::to(own.path()) });
        let ties =
            [tie(SPEC, |kind| kind != IdKind::Task), tie(TASKS, |kind| kind == IdKind::Task)];
        self.folder.tied_to(&ties.into_iter().flatten().collect::<Vec<_>>())
    }

    fn coverage(&self) -> Option<Coverage<'a>> {
        Some(Coverage::of(self.project, self.project.scope(self.folder.file(SPEC)?.path())?))
    }

    pub fn check(&self, out: &mut Vec<Finding>) {
        self.folder.file(SPEC).inspect(|spec| rules::check(spec, out));
        if let Some(coverage) = self.coverage().filter(|own| own.cites_any(ids::is_story)) {
            let stories = coverage.requirements().filter(|own| ids::is_story(own.id()));
            out.extend(stories.filter_map(|own| {
                uncovered(&coverage, own, own.id().as_str(), &format!("`[{}]`", own.id()))
            }));
        }
    }

    /// A row for each story, and for each other ID that a task cites. A spec without stories has a
    /// row for each requirement.
    pub fn status(&self, timeline: Option<&Timeline>) -> Option<Result<StatusTable>> {
        let coverage = self.coverage()?;
        let has_stories = coverage.requirements().any(|own| ids::is_story(own.id()));
        let is_traced = |family: &str| coverage.cites_any(|id: &Id| prefix_of(id) == family);
        let (stories_traced, requirements_traced) = (is_traced("US"), is_traced("FR-"));
        let rows = coverage.requirements().filter_map(|own| match prefix_of(own.id()) {
            "US" => Some(TaskRow::of(&coverage, own, stories_traced)),
            _ if !coverage.tasks_of(own).is_empty() => Some(TaskRow::of(&coverage, own, true)),
            "FR-" if !has_stories => Some(TaskRow::of(&coverage, own, requirements_traced)),
            _ => None,
        });
        let mut table = TaskTable::new(self.folder.name(), self.folder.path, rows.collect());
        table.notes.extend(match self.folder.file(TASKS) {
            Some(list) => list.damage.is_none().then(|| {
                let tasks = list.tasks.iter().filter(|task| task.name.starts_with('T'));
                let ticked = tasks.clone().filter(|task| task.is_done()).count();
                format!("{ticked} of {} ticked.", count(tasks.count(), "task"))
            }),
            None => Some("It has no tasks.md yet.".into()),
        });
        let stale = StaleLines::of(self.project, [&*coverage.scope.path], timeline);
        Some(stale.map(|stale| {
            table.marking(&stale).shown("spec-kit feature", ["ID", "Text"], &self.folder.files)
        }))
    }
}
