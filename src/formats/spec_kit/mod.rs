//! spec-kit: a feature's folder, with `spec.md`, `plan.md`, `tasks.md` and others.

mod duplicates;
mod feature;
mod format;
mod ids;
mod read;
mod rules;

pub use format::FORMAT;
pub use rules::Markers;
