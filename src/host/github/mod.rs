//! GitHub: the event behind a run, the runner's files, and a pull request's comments.

mod client;
pub mod event;
pub mod runner;

use super::{ChangeRequest, Platform, address, is_name, variable};

static GITHUB: Platform = Platform {
    name: "GitHub",
    change_request: "pull request",
    token_variable: "GITHUB_TOKEN",
    permission: "`pull-requests: write`, and a run for a fork's pull request always gets a \
                 read-only token",
    escape: str::to_owned,
    connect: client::connect,
};

pub fn pull_request(repository: &str, number: u64) -> Result<ChangeRequest, &'static str> {
    let web_url = Some(page_of(repository).ok_or("expected OWNER/NAME")?);
    let name = format!("{repository}#{number}");
    Ok(ChangeRequest { platform: &GITHUB, project: repository.into(), number, name, web_url })
}

/// The page of the repository that this workflow runs in.
pub fn page_of_this_run() -> Option<String> {
    page_of(&variable("GITHUB_REPOSITORY")?)
}

/// `None` unless `repository` is `owner/name`, in characters that are safe in a URL and in Markdown.
fn page_of(repository: &str) -> Option<String> {
    let (owner, name) = repository.split_once('/')?;
    let server = address("GITHUB_SERVER_URL").unwrap_or("https://github.com".into());
    (is_name(owner) && is_name(name)).then(|| format!("{server}/{repository}"))
}
