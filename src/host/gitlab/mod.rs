//! GitLab: the pipeline behind a job, and a merge request's notes.

mod client;
mod escape;
pub mod job;

use std::fmt;
use std::str::FromStr;
use std::time::Instant;

use super::failure::{Failure, Terms};
use super::{ChangeRequest, Host, address, is_name};

const TERMS: Terms = Terms {
    service: "GitLab",
    change_request: "merge request",
    token_variable: "GITLAB_TOKEN",
    permission: "the `api` scope (CI_JOB_TOKEN cannot write notes). A protected variable does not \
                 reach an unprotected branch, and no variable reaches a fork's pipeline",
};
const API: &str = "CI_API_V4_URL";
const API_PATH: &str = "/api/v4";

/// `group/subgroup/name` or a project's number, in characters that are safe in a URL.
#[derive(Clone)]
pub struct ProjectPath(String);

#[derive(Clone)]
pub struct MergeRequest {
    project: ProjectPath,
    iid: u64,
    /// The project's page. A number alone does not say where that is.
    page: Option<String>,
}

impl MergeRequest {
    pub fn new(project: ProjectPath, iid: u64) -> Self {
        let page = project.0.contains('/').then(|| format!("{}/{}", server_url(), project.0));
        Self { project, iid, page }
    }
}

fn server_url() -> String {
    let from_api = || Some(address(API)?.strip_suffix(API_PATH)?.to_owned());
    address("CI_SERVER_URL").or_else(from_api).unwrap_or("https://gitlab.com".into())
}

fn api_url() -> String {
    address(API).unwrap_or_else(|| server_url() + API_PATH)
}

impl ChangeRequest for MergeRequest {
    fn terms(&self) -> &'static Terms {
        &TERMS
    }

    fn web_url(&self) -> Option<String> {
        self.page.as_ref().map(|page| format!("{page}/-"))
    }

    fn escape(&self, body: String) -> String {
        escape::note(&body)
    }

    fn connect(&self, deadline: Instant) -> Result<Box<dyn Host>, Failure> {
        Ok(Box::new(client::GitLab::connect(self, deadline)?))
    }
}

impl fmt::Display for MergeRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.project.0.contains('/') {
            true => write!(f, "{}!{}", self.project.0, self.iid),
            false => write!(f, "merge request !{}", self.iid),
        }
    }
}

impl FromStr for ProjectPath {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_path = text.contains('/') && text.split('/').all(is_name);
        let is_number = !text.is_empty() && text.bytes().all(|digit| digit.is_ascii_digit());
        match is_path || is_number {
            true => Ok(Self(text.into())),
            false => Err("expected GROUP/NAME, or the project's number"),
        }
    }
}
