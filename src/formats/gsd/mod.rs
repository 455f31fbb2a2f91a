//! GSD: `.planning/`, with its requirements, its roadmap, and the plans and summaries of each phase.

mod format;
mod place;
mod progress;
mod read;

pub use format::FORMAT;
