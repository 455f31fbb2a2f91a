//! Collecting the tasks of a feature's file, and what it cites of that feature.

use rustc_hash::FxHashSet;

use super::tasks::TaskList;
use crate::model::facts::Facts;
use crate::model::id::{Citation, Definition};
use crate::model::reference::{Author, Reference, Role};
use crate::model::task::Task;
use crate::text::markdown::Text;
use crate::text::phrases::tells_history;

#[derive(Debug, Default)]
pub struct Page {
    pub references: Vec<Reference>,
    pub tasks: Vec<Task>,
}

impl Page {
    /// A page with these tasks, and for each block the task that it is part of.
    pub fn of(TaskList { tasks, owners }: TaskList) -> (Self, Vec<Option<usize>>) {
        (Self { tasks, references: Vec::new() }, owners)
    }

    /// Adds citations that were found in `text`, but for those that are struck out.
    pub fn add(&mut self, text: &Text, task: Option<usize>, role: Role, found: Vec<Citation>) {
        if found.is_empty() {
            return;
        }
        let stands = |citation: &Citation| !text.strikes(citation.first.span);
        let role = if role == Role::Prose && tells_history(text) { Role::Note } else { role };
        let reference =
            |citation| Reference::new(citation, role, task.map_or(Author::File, Author::Task));
        self.references.extend(found.into_iter().filter(stands).map(reference));
    }

    /// Marks the references by which a task says what it builds.
    pub fn planning(mut self, is_planned: impl Fn(&Reference, &Task) -> bool) -> Self {
        for reference in &mut self.references {
            reference.is_planned =
                reference.task().is_some_and(|at| is_planned(reference, &self.tasks[at]));
        }
        self
    }

    /// Where an ID is defined, it is not cited.
    pub fn facts(self, mut definitions: Vec<Definition>) -> Facts {
        let Self { mut references, tasks } = self;
        definitions.sort_by_key(|definition| definition.span);
        let defined: FxHashSet<_> = definitions.iter().map(|found| found.span.end).collect();
        references.retain(|found| !defined.contains(&found.citation.first.span.end));
        references.sort_by_key(|found| found.citation.first.span);
        let ids = definitions.iter().map(Definition::mention);
        Facts { ids: ids.collect(), definitions, references, tasks, ..Facts::default() }
    }
}
