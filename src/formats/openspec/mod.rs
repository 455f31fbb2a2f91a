//! OpenSpec: main specs, and the deltas by which active changes will alter them. A requirement is
//! known by its capability and its name.

mod check;
mod format;
mod place;
mod proposals;
mod read;
mod revisions;
mod rules;
mod structure;
mod tree;

pub use format::FORMAT;
pub use read::Spec;
