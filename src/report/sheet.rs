//! A status table as it is shown and saved: plain text, cut to fit.

use serde::{Deserialize, Serialize};

use crate::engine::status::Status;
use crate::model::status::{Cell, Column, StatusTable};
use crate::text::prose::shorten;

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
    pub fn of(table: &StatusTable) -> Self {
        let grid = |grid: &crate::model::status::Grid| {
            let shown = |(cell, column): (&Cell, &Column)| match column.width {
                Some(width) => shorten(&cell.text, width),
                None => cell.text.clone(),
            };
            let row = |cells: &Vec<Cell>| cells.iter().zip(&grid.columns).map(shown).collect();
            Grid {
                columns: grid.columns.iter().map(|column| column.name.into()).collect(),
                rows: grid.rows.iter().map(row).collect(),
            }
        };
        Self {
            topic: table.topic.into(),
            name: table.name.clone(),
            paths: table.paths.clone(),
            notes: table.notes.clone(),
            grids: table.grids.iter().map(grid).collect(),
            summary: table.summary.clone(),
            is_blank: table.is_blank,
        }
    }

    pub fn all(status: &Status) -> Vec<Self> {
        status.tables().map(Self::of).collect()
    }
}
