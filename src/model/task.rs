//! Tasks, and the claim that work is done.

use serde::{Deserialize, Serialize};

use super::id::Id;
use crate::text::source::{Location, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    Open,
    Started,
    Done,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    /// `T004`, `2.1`, or the start of its title.
    pub name: String,
    pub span: Span,
    pub progress: Progress,
    /// Marked `*`, or struck out: it holds nothing back.
    pub is_optional: bool,
    pub parent: Option<usize>,
}

/// A statement that the work on a requirement or criterion is done.
#[derive(Debug, Clone)]
pub struct Claim {
    /// The path of the scope that defines it.
    pub scope: String,
    pub id: Id,
    pub at: Location,
    /// Such as `task T004` or `the mapping`.
    pub by: String,
}

impl Claim {
    pub fn new(scope: &str, id: &Id, at: Location, by: &str) -> Self {
        Self { scope: scope.into(), id: id.clone(), at, by: by.into() }
    }
}

impl Task {
    pub fn is_done(&self) -> bool {
        self.progress == Progress::Done
    }
}

/// Whether some of these tasks are ticked, and no other is required.
pub fn are_done<'a>(mut tasks: impl Iterator<Item = &'a Task> + Clone) -> bool {
    tasks.clone().any(Task::is_done) && tasks.all(|task| task.is_optional || task.is_done())
}
