//! Kiro and its clones: a folder with `requirements.md`, `design.md` and `tasks.md`.

mod citations;
mod format;
mod ids;
mod requirements;
mod spec;

pub use format::FORMAT;
