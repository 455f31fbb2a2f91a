//! Requirements in any scheme: `FR-1.1`, `LEX-01` or `R1`, in a PRD, an SRS or any other Markdown file.
//!
//! `walk` collects the lines that start with an ID, `family` decides which of them are requirements,
//! and `repeats` which line defines each. `homes` and `citations` then connect the documents.

mod candidate;
mod citations;
mod family;
mod format;
mod glance;
mod homes;
mod reader;
mod repeats;
mod restarts;
mod restated;
mod rows;
mod standing;
mod topic;
mod walk;

pub use candidate::is_standard;
pub use format::{REQUIREMENTS, Requirements, is_ours};
pub use reader::read;
