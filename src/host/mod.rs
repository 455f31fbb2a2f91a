//! The services that host pull requests. Only this part uses the network.

mod api;
mod failure;
pub mod github;
pub mod gitlab;
mod network;
pub mod pipeline;
pub mod sticky;
pub mod unchecked;

use std::time::Instant;

use failure::Result;

/// What differs between GitHub and GitLab when a comment is posted.
pub struct Platform {
    name: &'static str,
    /// What it calls one: `pull request`.
    pub change_request: &'static str,
    token_variable: &'static str,
    /// What a token needs in order to comment.
    permission: &'static str,
    /// Adds to a finished comment whatever more this platform needs to keep its text inert.
    escape: fn(&str) -> String,
    /// No request outlasts the given time.
    connect: fn(&ChangeRequest, Instant) -> Result<Box<dyn Host>>,
}

/// A pull request or a merge request. Naming one needs no token and no network.
pub struct ChangeRequest {
    pub platform: &'static Platform,
    /// The repository's path, or on GitLab its number, in characters that are safe in a URL.
    project: String,
    pub number: u64,
    /// As a message names it: `acme/shop#7`.
    name: String,
    /// The address under which `/blob/COMMIT/PATH` is a file of its repository.
    web_url: Option<String>,
}

/// The comments of one change request. No method repeats a request that failed.
pub trait Host {
    fn comments(&self) -> Result<Vec<Comment>>;

    /// Whom the token writes as, in the form of [`Comment::author`].
    fn own_author(&self) -> Result<String>;

    fn create(&self, body: &str) -> Result<Comment>;

    fn update(&self, comment: u64, body: &str) -> Result<Comment>;

    fn delete(&self, comment: u64) -> Result<()>;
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
