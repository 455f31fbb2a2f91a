//! A status table as it is shown and saved: plain text, cut to fit.

use serde::{Deserialize, Serialize};

use crate::engine::status::Status;
pub use crate::model::status::Grid;
use crate::model::status::StatusTable;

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

impl Sheet {
    pub fn of(table: &StatusTable) -> Self {
        Self {
            topic: table.topic.into(),
            name: table.name.clone(),
            paths: table.paths.clone(),
            notes: table.notes.clone(),
            grids: table.grids.clone(),
            summary: table.summary.clone(),
            is_blank: table.is_blank,
        }
    }

    pub fn all(status: &Status) -> Vec<Self> {
        status.tables().map(Self::of).collect()
    }
}
