//! The status of one document or folder, in the one shape that every format gives.

use super::id::Id;
use crate::text::path::RepoPath;
use crate::text::prose::one_line;
use crate::text::source::Location;

pub struct StatusTable {
    /// What it is the status of: `Requirements`, `Feature`.
    pub topic: &'static str,
    pub name: String,
    /// The files or folders that it is drawn from. The first identifies it in another revision.
    pub paths: Vec<String>,
    pub notes: Vec<String>,
    pub grids: Vec<Grid>,
    pub summary: String,
    /// It has nothing to show, so a report of many tables gives only its name.
    pub is_blank: bool,
    /// Something could not be read, so rows may be missing.
    pub is_incomplete: bool,
    pub standings: Vec<IdStatus>,
    pub open_tasks: Vec<OpenTask>,
    /// Whether a name from the command line means this table.
    pub is_called: fn(&StatusTable, &str) -> bool,
    /// Its list in the JSON of `status`, when that is not its format's.
    pub key: Option<&'static str>,
    /// Its entry in the JSON of `status`.
    pub data: Box<dyn erased_serde::Serialize>,
}

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Grid {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// The status of one ID.
pub struct IdStatus {
    pub id: Id,
    pub description: String,
    pub state: String,
    pub is_satisfied: bool,
    /// What its status rests on was written when the ID meant something else.
    pub is_stale: bool,
}

/// A task that is neither done nor optional.
pub struct OpenTask {
    pub path: RepoPath,
    pub line: usize,
    pub text: String,
}

impl OpenTask {
    /// Takes the task's line, without its bullet, its box and its bold marks.
    pub fn at(at: &Location) -> Self {
        let line = at.source.line_text(at.span.start).replace("**", "");
        let text = line.trim_start_matches(|c: char| c.is_whitespace() || "-*+#>|".contains(c));
        let unboxed = text.strip_prefix('[').and_then(|rest| rest.get(1..)?.strip_prefix(']'));
        Self { path: at.path().clone(), line: at.line(), text: one_line(unboxed.unwrap_or(text)) }
    }
}

impl StatusTable {
    pub fn new(topic: &'static str, name: &str, summary: String) -> Self {
        Self {
            topic,
            name: name.into(),
            paths: Vec::new(),
            notes: Vec::new(),
            grids: Vec::new(),
            summary,
            is_blank: false,
            is_incomplete: false,
            standings: Vec::new(),
            open_tasks: Vec::new(),
            is_called: |table, name| {
                crate::text::path::stem(&table.name).eq_ignore_ascii_case(name)
            },
            key: None,
            data: Box::new(()),
        }
    }

    pub fn from<T: ToString>(mut self, paths: impl IntoIterator<Item = T>) -> Self {
        self.paths.extend(paths.into_iter().map(|path| path.to_string()));
        self
    }

    pub fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Adds a grid, unless it has no rows.
    pub fn with(mut self, grid: Grid) -> Self {
        self.grids.extend((!grid.rows.is_empty()).then_some(grid));
        self
    }

    pub fn holding(self, data: impl serde::Serialize + 'static) -> Self {
        Self { data: Box::new(data), ..self }
    }
}

impl Grid {
    pub fn new<const N: usize>(
        columns: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        Self {
            columns: columns.map(String::from).into(),
            rows: rows.into_iter().map(Vec::from).collect(),
        }
    }

    /// Takes out this column if nothing is written in it.
    pub fn drop_if_empty(&mut self, column: usize) {
        if self.rows.iter().all(|row| row[column].is_empty()) {
            for row in self.rows.iter_mut().chain([&mut self.columns]) {
                row.remove(column);
            }
        }
    }
}
