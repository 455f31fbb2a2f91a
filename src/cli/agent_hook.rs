//! `reqgate agent-hook`

use std::io::{IsTerminal, Read};

use super::output;
use crate::error::{Context, Error, Result};
use crate::hook::agent::answer;
use crate::hook::agent::payload::{NOT_A_PAYLOAD, Payload};
pub use crate::hook::agent::reply::HookExit;

pub fn run() -> Result<HookExit> {
    let payload = read_input().and_then(|bytes| Payload::parse(&bytes)).map_err(|error| {
        error.help("a coding agent runs this command; to check by hand, run `reqgate check`")
    })?;
    let said = answer::to(&payload).for_host(&payload);
    output::aside(&said.stderr);
    output::raw(&said.stdout).map(|()| said.exit)
}

/// The usual status for bad arguments is 2, which to a host means that the agent may not stop.
pub fn refuse_arguments(error: &clap::Error) -> HookExit {
    // The host is still writing the payload, and should not meet a closed pipe.
    let _ = read_input();
    output::aside(&error.to_string());
    HookExit::CouldNotRun
}

fn read_input() -> Result<Vec<u8>> {
    let mut input = std::io::stdin().lock();
    if input.is_terminal() {
        return Err(Error::new(format!("{NOT_A_PAYLOAD}: it is a terminal")));
    }
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(bytes)
}
