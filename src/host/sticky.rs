//! Keeping exactly one comment on a pull request or a merge request.

use std::fmt;
use std::time::{Duration, Instant};

use super::failure::Failure;
use super::{ChangeRequest, Comment, Host};
use crate::error::{Error, Result};
use crate::report::comment;
use crate::report::digest::Digest;

const ATTEMPTS: u32 = 3;
const TOTAL_TIME: Duration = Duration::from_secs(45);

pub struct CommentDraft {
    pub body: String,
    /// Why it may replace a comment, but is not worth a first one.
    not_news: Option<&'static str>,
}

#[derive(Clone, Copy)]
enum CommentAction {
    Created,
    Updated,
    Unchanged,
    NotNeeded(&'static str),
}

pub struct Posted {
    action: CommentAction,
    pub url: Option<String>,
}

impl CommentDraft {
    pub fn of(digest: &Digest, request: &dyn ChangeRequest) -> Self {
        let body = comment::comment(digest, request.web_url().as_deref());
        let not_news = (!digest.is_news).then_some("the change touches no artifact");
        Self { body: request.escape(body), not_news }
    }

    /// An earlier verdict must not stand for a change that could not be checked.
    pub fn withdrawal(cause: &Error, request: &dyn ChangeRequest) -> Self {
        let body = comment::marked(&comment::not_checked(cause));
        Self { body: request.escape(body), not_news: Some("there is no verdict to take back") }
    }

    pub fn post(&self, request: &dyn ChangeRequest) -> Result<Posted> {
        self.keep_trying(request).map_err(|failure| {
            Error::new(format!("cannot comment on {request}: {}", failure.explain(request.terms())))
        })
    }

    fn keep_trying(&self, request: &dyn ChangeRequest) -> Result<Posted, Failure> {
        let deadline = Instant::now() + TOTAL_TIME;
        let host = request.connect(deadline)?;
        let mut attempt = 1;
        loop {
            // Each attempt lists first, and so finds a comment whose creation only seemed to fail.
            let result = self.reconcile(&*host);
            match result.as_ref().err().and_then(Failure::pause) {
                Some(pause) if attempt < ATTEMPTS && Instant::now() + pause < deadline => {
                    std::thread::sleep(pause);
                }
                _ => return result,
            }
            attempt += 1;
        }
    }

    fn reconcile(&self, host: &dyn Host) -> Result<Posted, Failure> {
        let posted = |action, comment: Comment| Posted { action, url: comment.url };
        let mut own = own_comments(host)?.into_iter();
        let (mut kept, mut outdated_one_stays) = (None, false);
        while kept.is_none()
            && let Some(oldest) = own.next()
        {
            if oldest.body.replace("\r\n", "\n").trim_end() == self.body.trim_end() {
                kept = Some(posted(CommentAction::Unchanged, oldest));
                break;
            }
            match host.update(oldest.id, &self.body) {
                // Someone deleted it since the listing.
                Err(Failure::NotFound) => {}
                Err(Failure::NotEditable) => outdated_one_stays = true,
                updated => kept = Some(posted(CommentAction::Updated, updated?)),
            }
        }
        // Two runs at once may each have made one.
        for duplicate in own {
            host.delete(duplicate.id)?;
        }
        match (kept, self.not_news.filter(|_| !outdated_one_stays)) {
            (Some(kept), _) => Ok(kept),
            (None, Some(reason)) => {
                Ok(Posted { action: CommentAction::NotNeeded(reason), url: None })
            }
            (None, None) => Ok(posted(CommentAction::Created, host.create(&self.body)?)),
        }
    }
}

/// Oldest first. Anyone can paste the marker, so the author must match too.
fn own_comments(host: &dyn Host) -> Result<Vec<Comment>, Failure> {
    let mut comments = host.comments()?;
    comments.retain(|found| comment::is_marked(&found.body));
    if !comments.is_empty() {
        let own = host.own_author()?;
        comments.retain(|found| {
            found.author.as_ref().is_some_and(|author| author.eq_ignore_ascii_case(&own))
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
            CommentAction::Created => "Posted the comment",
            CommentAction::Updated => "Updated the comment",
            CommentAction::Unchanged => "The comment is up to date",
            CommentAction::NotNeeded(reason) => return write!(f, "No comment: {reason}"),
        })?;
        self.url.iter().try_for_each(|url| write!(f, ": {url}"))
    }
}
