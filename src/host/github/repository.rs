//! A repository's name on GitHub.

use std::fmt;
use std::str::FromStr;

use crate::host::{address, is_name, variable};

/// `owner/name`, in characters that are safe in a URL and in Markdown.
#[derive(Debug, Clone)]
pub struct Repository(String);

impl Repository {
    pub fn of_this_run() -> Option<Self> {
        variable("GITHUB_REPOSITORY")?.parse().ok()
    }

    /// Its page, under which its files are.
    pub fn web_url(&self) -> String {
        let server = address("GITHUB_SERVER_URL").unwrap_or("https://github.com".into());
        format!("{server}/{self}")
    }
}

impl FromStr for Repository {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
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
