//! GitLab: the pipeline behind a job, and a merge request's notes.

mod client;
mod escape;
pub mod job;

use super::{ChangeRequest, Platform, address, is_name};

static GITLAB: Platform = Platform {
    name: "GitLab",
    change_request: "merge request",
    token_variable: "GITLAB_TOKEN",
    permission: "the `api` scope (CI_JOB_TOKEN cannot write notes). A protected variable does not \
                 reach an unprotected branch, and no variable reaches a fork's pipeline",
    escape: escape::note,
    connect: client::connect,
};
const API: &str = "CI_API_V4_URL";
const API_PATH: &str = "/api/v4";

/// `project` is `group/subgroup/name`, or the project's number.
pub fn merge_request(project: &str, number: u64) -> Result<ChangeRequest, &'static str> {
    let (name, web_url) = if project.contains('/') && project.split('/').all(is_name) {
        (format!("{project}!{number}"), Some(format!("{}/{project}/-", server_url())))
    } else if !project.is_empty() && project.bytes().all(|digit| digit.is_ascii_digit()) {
        // A number alone does not say where the project's page is.
        (format!("merge request !{number}"), None)
    } else {
        return Err("expected GROUP/NAME, or the project's number");
    };
    Ok(ChangeRequest { platform: &GITLAB, project: project.into(), number, name, web_url })
}

fn server_url() -> String {
    let from_api = || Some(address(API)?.strip_suffix(API_PATH)?.to_owned());
    address("CI_SERVER_URL").or_else(from_api).unwrap_or("https://gitlab.com".into())
}

fn api_url() -> String {
    address(API).unwrap_or_else(|| server_url() + API_PATH)
}
