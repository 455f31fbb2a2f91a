//! GitHub: the event behind a run, the runner's files, and the pull-request comment. Only this part
//! uses the network.

pub(super) mod client;
pub mod event;
mod repository;
pub mod runner;

pub use repository::Repository;

/// An environment variable. The runner leaves those that do not apply empty.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
