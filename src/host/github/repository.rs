//! A repository's name on GitHub.

use std::fmt;
use std::str::FromStr;

use super::variable;

/// `owner/name`, in characters that are safe in a URL and in Markdown.
#[derive(Debug, Clone)]
pub struct Repository(String);

impl Repository {
    pub fn of_this_run() -> Option<Self> {
        variable("GITHUB_REPOSITORY")?.parse().ok()
    }

    /// Its page, under which its files are.
    pub fn web_url(&self) -> String {
        let server = variable("GITHUB_SERVER_URL").unwrap_or("https://github.com".into());
        format!("{}/{self}", server.trim_end_matches('/'))
    }
}

impl FromStr for Repository {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_name = |part: &str| {
            part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
                && !matches!(part, "" | "." | "..")
        };
        match text.split_once('/') {
            Some((owner, name)) if is_name(owner) && is_name(name) => Ok(Self(text.into())),
            _ => Err("expected OWNER/NAME"),
        }
    }
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
