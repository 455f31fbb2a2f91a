//! The services that host pull requests. Only this part uses the network.

mod api;
mod failure;
pub mod github;
pub mod gitlab;
mod network;
pub mod pipeline;
pub mod sticky;
pub mod unchecked;

use std::fmt::Display;
use std::time::Instant;

use failure::{Failure, Terms};

/// A pull request or a merge request. Naming one needs no token and no network.
pub trait ChangeRequest: Display {
    fn terms(&self) -> &'static Terms;

    /// The address under which `/blob/COMMIT/PATH` is a file of its repository.
    fn web_url(&self) -> Option<String>;

    /// A finished comment, with whatever more this service needs to keep its text inert.
    fn escape(&self, body: String) -> String {
        body
    }

    /// No request outlasts `deadline`.
    fn connect(&self, deadline: Instant) -> Result<Box<dyn Host>, Failure>;
}

/// The comments of one change request. No method repeats a request that failed.
pub trait Host {
    fn comments(&self) -> Result<Vec<Comment>, Failure>;

    /// Whom the token writes as, in the form of [`Comment::author`].
    fn own_author(&self) -> Result<String, Failure>;

    fn create(&self, body: &str) -> Result<Comment, Failure>;

    fn update(&self, comment: u64, body: &str) -> Result<Comment, Failure>;

    fn delete(&self, comment: u64) -> Result<(), Failure>;
}

pub struct Comment {
    pub id: u64,
    pub body: String,
    /// `None` for a deleted account.
    pub author: Option<String>,
    pub url: Option<String>,
}

/// An environment variable. Runners leave those that do not apply empty.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// A variable that holds an address, to which paths will be added.
fn address(name: &str) -> Option<String> {
    variable(name).map(|url| url.trim_end_matches('/').to_owned())
}

/// Whether one part of a repository's path is safe in a URL and in Markdown.
fn is_name(part: &str) -> bool {
    part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        && !matches!(part, "" | "." | "..")
}
