//! One spec's folder, and how far its tasks have come.

use super::format::{BUGFIX, PAGE, REQUIREMENTS};
use crate::error::Result;
use crate::formats::Project;
use crate::formats::project::Folder;
use crate::formats::task_table::{TaskRow, TaskTable};
use crate::index::coverage::Coverage;
use crate::index::history::Timeline;
use crate::index::resolve::Tie;
use crate::index::scope::Scope;
use crate::model::finding::Finding;
use crate::model::status::StatusTable;
use crate::rules::files::NOTHING_PARSED;
use crate::rules::tasks::uncovered;
use crate::stability::audit::StaleLines;
use crate::text::path::{self, RepoPath};

pub struct Spec<'a> {
    project: &'a Project,
    folder: Folder<'a>,
    scope: &'a Scope,
}

impl<'a> Spec<'a> {
    pub fn all(project: &'a Project) -> impl Iterator<Item = Self> {
        project.folders(&PAGE, path::parent).into_iter().filter_map(move |folder| {
            let defining = folder.file(REQUIREMENTS).or_else(|| folder.file(BUGFIX))?;
            Some(Self { project, scope: project.scope(defining.path())?, folder })
        })
    }

    /// With both files, a number may mean either.
    fn is_certain(&self) -> bool {
        self.folder.file(REQUIREMENTS).and(self.folder.file(BUGFIX)).is_none()
    }

    pub fn ties(&self) -> Vec<(RepoPath, Vec<Tie>)> {
        self.folder.tied_to(&[Tie { is_certain: self.is_certain(), ..Tie::to(&self.scope.path) }])
    }

    pub fn check(&self, out: &mut Vec<Finding>) {
        if !self.is_certain() {
            return out.extend(self.project.feature_citers(&self.scope.path).first().map(|citer| {
                let message = format!(
                    "this folder's citations are not checked: a number may mean {REQUIREMENTS} or {BUGFIX}"
                );
                NOTHING_PARSED.at(citer.cited().at, message).help("give the bug a spec folder of its own")
            }));
        }
        let coverage = Coverage::of(self.project, self.scope);
        if coverage.cites_any(|_| true) {
            out.extend(coverage.requirements().filter_map(|own| {
                let how = format!("`_Requirements: {}_`", own.id());
                uncovered(&coverage, own, &format!("requirement {}", own.id()), &how)
            }));
        }
    }

    pub fn status(&self, timeline: Option<&Timeline>) -> Result<StatusTable> {
        let coverage = Coverage::of(self.project, self.scope);
        let is_traced = coverage.cites_any(|_| true);
        let rows =
            coverage.requirements().map(|own| TaskRow::of(&coverage, own, is_traced)).collect();
        let mut table = TaskTable::new(self.folder.name(), self.folder.path, rows);
        if self.folder.file("tasks.md").is_none() {
            table.notes.push("It has no tasks.md yet.".into());
        }
        let table = table.marking(&StaleLines::of(self.project, [&*self.scope.path], timeline)?);
        Ok(table.shown("Kiro spec", ["Requirement", "Title"], &self.folder.files))
    }
}
