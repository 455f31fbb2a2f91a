//! Why a request failed, in words that name the cause.

use std::time::Duration;

use http::HeaderMap;

use super::Platform;

/// The longest that a rate limit is waited out.
const PATIENCE: Duration = Duration::from_secs(10);
/// What GitHub advises for a rate limit that names no time.
const USUAL_WAIT_SECONDS: u64 = 60;

pub type Result<T, E = Failure> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Failure {
    NoToken,
    BadToken,
    /// With the time to wait.
    RateLimited(Duration),
    Locked,
    Forbidden(String),
    /// This comment may not be changed, though a new one may be allowed.
    NotEditable,
    NotFound,
    /// No answer, or a server error: the request may or may not have taken effect.
    Outage(String),
    Other(String),
}

impl Failure {
    /// A 403 may mean a rate limit, a lock or a missing permission.
    pub fn of(status: u16, message: &str, headers: &HeaderMap) -> Self {
        let number = |name: &str| headers.get(name)?.to_str().ok()?.trim().parse::<u64>().ok();
        // GitHub's names have the prefix, and GitLab's do not.
        let limit = |name: &str| number(&format!("x-{name}")).or_else(|| number(name));
        let says = |text| message.to_lowercase().contains(text);
        let (retry_after, spent) = (number("retry-after"), limit("ratelimit-remaining") == Some(0));
        let limited = status == 429 || spent || retry_after.is_some() || says("rate limit");
        // GitLab starts its messages with the status.
        let message = message.trim_start_matches(&format!("{status} "));
        let said = format!("HTTP {status} {message}").trim_end().to_owned();
        match status {
            403 | 429 if limited => {
                let now = jiff::Timestamp::now().as_second().unsigned_abs();
                let reset = limit("ratelimit-reset").filter(|_| spent);
                let seconds = retry_after.or(reset.map(|at| at.saturating_sub(now)));
                Self::RateLimited(Duration::from_secs(seconds.unwrap_or(USUAL_WAIT_SECONDS)))
            }
            403 if says("is locked") => Self::Locked,
            403 => Self::Forbidden(said),
            401 => Self::BadToken,
            404 | 410 => Self::NotFound,
            500.. => Self::Outage(said),
            _ => Self::Other(said),
        }
    }

    /// How long to wait before starting again. `None` when that would not help.
    pub fn pause(&self) -> Option<Duration> {
        let least = Duration::from_secs(1);
        match self {
            Self::RateLimited(wait) if *wait <= PATIENCE => Some(least.max(*wait)),
            Self::Outage(_) => Some(least),
            _ => None,
        }
    }

    pub fn explain(&self, platform: &Platform) -> String {
        let Platform { name, change_request, token_variable, permission, .. } = platform;
        match self {
            Self::NoToken => format!("{token_variable} is not set. It needs {permission}"),
            Self::BadToken => format!("{name} rejected {token_variable} (HTTP 401)"),
            Self::RateLimited(wait) => {
                format!("{name}'s rate limit is reached; try again in {} s", wait.as_secs())
            }
            Self::Locked => format!("the {change_request} is locked"),
            Self::Forbidden(said) => {
                format!("the token lacks permission ({said}). It needs {permission}")
            }
            Self::NotEditable => "the earlier comment cannot be edited".into(),
            Self::NotFound => {
                format!("the {change_request} does not exist, or the token cannot see it")
            }
            Self::Outage(cause) => format!("{name} is unavailable: {cause}"),
            Self::Other(cause) => cause.clone(),
        }
    }
}
