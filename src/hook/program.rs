//! How a hook finds a reqgate that is not on PATH: the repository's `reqgate.program` setting.

use std::path::PathBuf;
use std::process::Command;

use crate::error::{Context, Error, Result};

pub const KEY: &str = "reqgate.program";

/// Records where this program is, unless PATH has one. Returns what it recorded.
pub fn remember() -> Result<Option<PathBuf>> {
    let name = format!("reqgate{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    if std::env::split_paths(&path).any(|folder| super::is_executable(&folder.join(&name))) {
        return Ok(None);
    }
    let program = std::env::current_exe().context("cannot tell where this program is")?;
    let output = config().arg(KEY).arg(&program).output().context("cannot run git")?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(format!("cannot set {KEY}: {}", said.trim())));
    }
    Ok(Some(program))
}

pub fn forget() -> Result<()> {
    // Git fails when the key is not set, which is the usual case.
    config().args(["--unset-all", KEY]).output().context("cannot run git").map(drop)
}

fn config() -> Command {
    let mut command = Command::new("git");
    command.args(["config", "--local"]);
    command
}
