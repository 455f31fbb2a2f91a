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
    pub request: ChangeRequest,
    pub body: String,
    /// What to say in place of posting, if it may replace a comment but is not worth a first one.
    not_news: Option<&'static str>,
}

pub struct Posted {
    outcome: &'static str,
    pub url: Option<String>,
}

impl CommentDraft {
    pub fn of(digest: &Digest, request: ChangeRequest) -> Self {
        let body = comment::comment(digest, request.web_url.as_deref());
        let not_news = (!digest.is_news).then_some("No comment: the change touches no artifact");
        Self { body: (request.platform.escape)(&body), request, not_news }
    }

    /// An earlier verdict must not stand for a change that could not be checked.
    pub fn withdrawal(cause: &str, request: ChangeRequest) -> Self {
        let body = comment::marked(&comment::not_checked(cause));
        let not_news = Some("No comment: there is no verdict to take back");
        Self { body: (request.platform.escape)(&body), request, not_news }
    }

    pub fn post(&self) -> Result<Posted> {
        let ChangeRequest { name, platform, .. } = &self.request;
        self.keep_trying().map_err(|failure| {
            Error::new(format!("cannot comment on {name}: {}", failure.explain(platform)))
        })
    }

    /// Each attempt lists the comments first, and so finds one whose creation only seemed to fail.
    fn keep_trying(&self) -> Result<Posted, Failure> {
        let deadline = Instant::now() + TOTAL_TIME;
        let host = (self.request.platform.connect)(&self.request, deadline)?;
        for _ in 1..ATTEMPTS {
            let result = self.reconcile(&*host);
            match result.as_ref().err().and_then(Failure::pause) {
                Some(pause) if Instant::now() + pause < deadline => std::thread::sleep(pause),
                _ => return result,
            }
        }
        self.reconcile(&*host)
    }

    fn reconcile(&self, host: &dyn Host) -> Result<Posted, Failure> {
        let posted = |outcome, comment: Comment| Posted { outcome, url: comment.url };
        let (mut kept, mut not_news) = (None, self.not_news);
        for own in own_comments(host)? {
            if kept.is_some() {
                // Two runs at once may each have made one.
                host.delete(own.id)?;
            } else if own.body.replace("\r\n", "\n").trim_end() == self.body.trim_end() {
                kept = Some(posted("The comment is up to date", own));
            } else {
                match host.update(own.id, &self.body) {
                    // Someone deleted it since the listing.
                    Err(Failure::NotFound) => {}
                    // The outdated comment stays, so a new one has to follow it.
                    Err(Failure::NotEditable) => not_news = None,
                    updated => kept = Some(posted("Updated the comment", updated?)),
                }
            }
        }
        match (kept, not_news) {
            (Some(kept), _) => Ok(kept),
            (None, Some(outcome)) => Ok(Posted { outcome, url: None }),
            (None, None) => Ok(posted("Posted the comment", host.create(&self.body)?)),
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
        f.write_str(self.outcome)?;
        self.url.iter().try_for_each(|url| write!(f, ": {url}"))
    }
}
