//! Keeping exactly one comment on a pull request.

use std::fmt;
use std::time::Duration;

use super::failure::Failure;
use super::github::Repository;
use super::github::client::{Client, Comment};
use crate::error::{Context, Error, Result};
use crate::report::comment;
use crate::report::digest::Digest;

const ATTEMPTS: u32 = 3;
const TOTAL_TIME: Duration = Duration::from_secs(45);

#[derive(Clone, Copy)]
enum Action {
    Created,
    Updated,
    Unchanged,
    NotNeeded,
}

pub struct Posted {
    action: Action,
    pub url: Option<String>,
}

pub fn post(repository: &Repository, pull_request: u64, digest: &Digest) -> Result<Posted> {
    let body = comment::comment(digest, Some(&repository.web_url()));
    keep(repository, pull_request, &body, digest.is_news)
}

/// An earlier verdict must not stand for a change that could not be checked.
pub fn withdraw(repository: &Repository, pull_request: u64, cause: &Error) -> Result<Posted> {
    keep(repository, pull_request, &comment::marked(&comment::not_checked(cause)), false)
}

fn keep(
    repository: &Repository,
    pull_request: u64,
    body: &str,
    may_create: bool,
) -> Result<Posted> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.context("cannot start the HTTP client")?;
    let attempts = async {
        let client = Client::from_environment(repository)?;
        let mut attempt = 1;
        loop {
            // Each attempt lists first, and so finds a comment whose creation only seemed to fail.
            let result = reconcile(&client, pull_request, body, may_create).await;
            match result.as_ref().err().and_then(Failure::pause) {
                Some(pause) if attempt < ATTEMPTS => tokio::time::sleep(pause).await,
                _ => return result,
            }
            attempt += 1;
        }
    };
    let result = runtime.block_on(async { tokio::time::timeout(TOTAL_TIME, attempts).await });
    // Dropping the runtime would wait for a name lookup that hangs.
    runtime.shutdown_background();
    let late = |_| Err(Failure::Outage(format!("not done in {} s", TOTAL_TIME.as_secs())));
    result.unwrap_or_else(late).map_err(|failure| {
        Error::new(format!("cannot comment on {repository}#{pull_request}: {failure}"))
    })
}

async fn reconcile(
    client: &Client,
    pull_request: u64,
    body: &str,
    may_create: bool,
) -> Result<Posted, Failure> {
    let own = own_comments(client, pull_request).await?;
    let posted = |action, comment: Comment| Posted { action, url: comment.html_url };
    let mut own = own.into_iter();
    let mut kept = None;
    for oldest in own.by_ref() {
        let shown = oldest.body.as_deref().unwrap_or_default().replace("\r\n", "\n");
        kept = match shown.trim_end() == body.trim_end() {
            true => Some(posted(Action::Unchanged, oldest)),
            false => match client.update(oldest.id, body).await {
                // Someone deleted it since the listing.
                Err(Failure::NotFound) => continue,
                updated => Some(posted(Action::Updated, updated?)),
            },
        };
        break;
    }
    // Two runs at once may each have made one.
    for duplicate in own {
        client.delete(duplicate.id).await?;
    }
    match kept {
        Some(kept) => Ok(kept),
        None if may_create => Ok(posted(Action::Created, client.create(pull_request, body).await?)),
        None => Ok(Posted { action: Action::NotNeeded, url: None }),
    }
}

/// Oldest first. Anyone can paste the marker, so the author must match too.
async fn own_comments(client: &Client, pull_request: u64) -> Result<Vec<Comment>, Failure> {
    let mut comments = client.comments(pull_request).await?;
    comments.retain(|found| found.body.as_deref().is_some_and(comment::is_marked));
    if !comments.is_empty() {
        let login = client.login().await?;
        comments.retain(|found| {
            let author = found.user.as_ref().and_then(|user| user.login.as_deref());
            author.is_some_and(|author| author.eq_ignore_ascii_case(&login))
        });
    }
    // A comment can show on two pages when the list shifts between them.
    comments.sort_by_key(|found| found.id);
    comments.dedup_by_key(|found| found.id);
    Ok(comments)
}

impl fmt::Display for Posted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.action {
            Action::Created => "Posted the comment",
            Action::Updated => "Updated the comment",
            Action::Unchanged => "The comment is up to date",
            Action::NotNeeded => "No comment: the change touches no artifact",
        })?;
        self.url.iter().try_for_each(|url| write!(f, ": {url}"))
    }
}
