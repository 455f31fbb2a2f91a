//! Standard output and standard error.

use std::io::{ErrorKind, IsTerminal, Write};

use serde::Serialize;

use super::Exit;
use crate::error::{Context, Result};
use crate::report::{escape, json};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}

impl TextOrJson {
    /// Writes the result of a command that succeeded. `text` is given the terminal's width.
    pub fn print<T: Serialize>(
        self,
        value: &T,
        text: impl Fn(&T, usize) -> String,
    ) -> Result<Exit> {
        result(&match self {
            Self::Text => text(value, terminal_width()),
            Self::Json => json::versioned(value),
        })?;
        Ok(Exit::Approved)
    }
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum TextMarkdownOrJson {
    #[default]
    Text,
    Markdown,
    Json,
}

pub fn in_actions() -> bool {
    std::env::var_os("GITHUB_ACTIONS").is_some()
}

/// Writes exactly this. A reader that has gone, as in `| head`, is no error.
pub fn raw(text: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes a result, which in a workflow's log must not pass for a command.
pub fn result(text: &str) -> Result<()> {
    if in_actions() { raw(&escape::log(text)) } else { raw(text) }
}

/// Writes lines that may hold a user's text, as the result of a command that succeeded.
pub fn say<T: AsRef<str>>(lines: impl IntoIterator<Item = T>) -> Result<Exit> {
    result(&escape::lines(lines)).map(|()| Exit::Approved)
}

/// Writes to standard error. If that fails there is nobody left to tell.
pub fn aside(message: &str) {
    let _ = std::io::stderr().write_all(escape::log(&escape::lines(message.lines())).as_bytes());
}

pub fn wants_colour() -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    std::io::stdout().is_terminal()
        && set("NO_COLOR").is_none()
        && set("TERM").is_none_or(|term| term != "dumb")
}

/// `COLUMNS`, or else the terminal's width. Output to a file or a pipe has no limit.
pub fn terminal_width() -> usize {
    let set = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    let measured = || Some(terminal_size::terminal_size_of(std::io::stdout())?.0.0.into());
    set.or_else(measured).filter(|&width| width > 0).unwrap_or(usize::MAX)
}

/// `2026-01-31`, for a time in seconds as git keeps it.
pub fn day(seconds: i64) -> String {
    jiff::Timestamp::from_second(seconds).unwrap_or_default().strftime("%F").to_string()
}
