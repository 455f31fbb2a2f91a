//! Standard output and standard error.

use std::io::{ErrorKind, IsTerminal, Write};

use crate::error::{Context, Result};
use crate::report::escape;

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

/// Writes to standard error. If that fails there is nobody left to tell.
pub fn aside(message: &str) {
    let lines: String =
        message.lines().map(|line| format!("{}\n", escape::terminal(line))).collect();
    let _ = std::io::stderr().write_all(escape::log(&lines).as_bytes());
}

pub fn wants_colour() -> bool {
    let set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    std::io::stdout().is_terminal()
        && set("NO_COLOR").is_none()
        && set("TERM").is_none_or(|term| term != "dumb")
}
