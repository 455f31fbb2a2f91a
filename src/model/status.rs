//! A status table in the one shape that every renderer takes.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    /// What it is the status of: `Requirements`, `Feature`.
    pub topic: String,
    pub name: String,
    /// The files or folders that it is drawn from.
    pub paths: Vec<String>,
    pub notes: Vec<String>,
    pub grids: Vec<Grid>,
    pub summary: String,
    /// It has nothing to say, so among many it is only named.
    pub is_blank: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    pub fn new(topic: &str, name: &str, summary: String) -> Self {
        Self { topic: topic.into(), name: name.into(), summary, ..Self::default() }
    }

    pub fn from<T: ToString>(mut self, paths: impl IntoIterator<Item = T>) -> Self {
        self.paths.extend(paths.into_iter().map(|path| path.to_string()));
        self
    }

    pub fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Adds a table, unless it has no rows.
    pub fn with<const N: usize>(
        mut self,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        let rows: Vec<_> = rows.into_iter().map(Vec::from).collect();
        if !rows.is_empty() {
            self.grids.push(Grid { columns: columns.map(String::from).into(), rows });
        }
        self
    }
}
