//! GitHub: the event behind a run, the runner's files, and a pull request's comments.

mod client;
pub mod event;
mod repository;
pub mod runner;

use std::fmt;
use std::time::Instant;

pub use repository::Repository;

use super::failure::{Failure, Terms};
use super::{ChangeRequest, Host};

const TERMS: Terms = Terms {
    service: "GitHub",
    change_request: "pull request",
    token_variable: "GITHUB_TOKEN",
    permission: "`pull-requests: write`, and a run for a fork's pull request always gets a \
                 read-only token",
};

pub struct PullRequest {
    pub repository: Repository,
    pub number: u64,
}

impl ChangeRequest for PullRequest {
    fn terms(&self) -> &'static Terms {
        &TERMS
    }

    fn web_url(&self) -> Option<String> {
        Some(self.repository.web_url())
    }

    fn connect(&self, deadline: Instant) -> Result<Box<dyn Host>, Failure> {
        Ok(Box::new(client::GitHub::connect(self, deadline)?))
    }
}

impl fmt::Display for PullRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.repository, self.number)
    }
}
