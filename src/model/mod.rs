//! What every format is lowered into, and all that later layers read.

pub mod claim;
pub mod code;
pub mod document;
pub mod finding;
pub mod format;
pub mod graph;
pub mod history;
pub mod id;
pub mod matrix;
pub mod project;
pub mod results;
pub mod revisions;
pub mod rule;
pub mod scope;
pub mod status;
pub mod wording;
