//! What every format is lowered into, and all that later layers read.

pub mod document;
pub mod finding;
pub mod id;
pub mod project;
pub mod revisions;
pub mod scope;
pub mod status;
