//! One requirement to a file, as in `requirements/REQ-009-export.md`. The folder is one scope.

mod format;
mod read;

pub use format::{FORMAT, has_rival};
