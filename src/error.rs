//! The failure of a whole run (exit 2), as opposed to a finding in a document.

use std::fmt::{self, Display};

#[derive(Debug, Clone)]
pub struct Error(String);

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// Asks whether the user meant `nearest`, if there is one.
    pub fn suggesting(self, nearest: Option<impl Display>) -> Self {
        nearest.into_iter().fold(self, |own, nearest| own.help(format!("did you mean {nearest}?")))
    }

    /// Adds what the user can do about it.
    pub fn help(self, help: impl Display) -> Self {
        Self(format!("{}\nhelp: {help}", self.0))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub trait Context<T> {
    /// Says what was being done, followed by the error and its causes.
    fn context(self, doing: impl Display) -> Result<T>;
}

impl<T, E: std::error::Error> Context<T> for std::result::Result<T, E> {
    fn context(self, doing: impl Display) -> Result<T> {
        self.map_err(|error| Error(format!("{doing}: {}", causes(&error))))
    }
}

pub fn causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !text.contains(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}
