//! Why a request failed, in words that name the cause.

use std::fmt;
use std::time::Duration;

/// The longest that a rate limit is waited out.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub enum Failure {
    RateLimited {
        wait: Duration,
    },
    Locked,
    Forbidden(String),
    BadToken,
    NotFound,
    /// No answer, or a server error: the request may or may not have taken effect.
    Outage(String),
    Other(String),
}

/// The headers with which GitHub announces a rate limit.
pub struct Limits {
    pub retry_after: Option<u64>,
    pub remaining: Option<u64>,
    /// Seconds since the epoch.
    pub reset: Option<u64>,
}

impl Failure {
    /// A 403 may mean a rate limit, a lock or a missing permission.
    pub fn of(status: u16, message: &str, limits: &Limits) -> Self {
        let says = |text| message.to_lowercase().contains(text);
        let spent = limits.remaining == Some(0);
        let limited = status == 429 || spent || limits.retry_after.is_some() || says("rate limit");
        let said = format!("HTTP {status} {message}").trim_end().to_owned();
        match status {
            403 | 429 if limited => {
                let now = jiff::Timestamp::now().as_second().unsigned_abs();
                let until_reset = limits.reset.filter(|_| spent).map(|at| at.saturating_sub(now));
                let seconds = limits.retry_after.or(until_reset).unwrap_or(60);
                Self::RateLimited { wait: Duration::from_secs(seconds) }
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
            Self::RateLimited { wait } if *wait <= PATIENCE => Some(least.max(*wait)),
            Self::Outage(_) => Some(least),
            _ => None,
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RateLimited { wait } => {
                write!(f, "GitHub's rate limit is reached; try again in {} s", wait.as_secs())
            }
            Self::Locked => f.write_str("the pull request is locked"),
            Self::Forbidden(said) => write!(
                f,
                "the token lacks permission ({said}). It needs `pull-requests: write`, and a run \
                 for a fork's pull request always gets a read-only token"
            ),
            Self::BadToken => f.write_str("GitHub rejected GITHUB_TOKEN (HTTP 401)"),
            Self::NotFound => {
                f.write_str("the pull request does not exist, or the token cannot see it")
            }
            Self::Outage(cause) => write!(f, "GitHub is unavailable: {cause}"),
            Self::Other(cause) => f.write_str(cause),
        }
    }
}
