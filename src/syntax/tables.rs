//! Tables that editing has broken apart.

use super::schemes::STANDARD;
use crate::text::markdown::{Block, Row, Table};

/// The table at `index`, with the rows that a blank line cut off from it. Those that open with an ID
/// belong to it even after prose.
pub fn rejoined(blocks: &[Block], index: usize) -> Option<Table> {
    let mut table = blocks[index].table()?.clone();
    let mut adjoins = true;
    for block in &blocks[index + 1..] {
        match block.table() {
            Some(stray) if stray.header.is_none() => {
                let own = |row: &&Row| adjoins || STANDARD.starts_with_id(row.value(0));
                table.rows.extend(stray.rows.iter().filter(own).cloned());
            }
            None if !block.is_heading() => adjoins = false,
            _ => break,
        }
    }
    Some(table)
}
