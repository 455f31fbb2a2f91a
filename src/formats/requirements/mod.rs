//! Requirements in any scheme, in an SRS or any other Markdown file, and the files that only cite them.

mod format;
mod restated;

pub use format::FORMAT;
pub use restated::without_restated;
