//! How a hook finds reqgate when its PATH has none: the repository's `reqgate.program` setting.

use std::path::PathBuf;
use std::process::Command;

use crate::error::{Context, Error, Result};

pub const KEY: &str = "reqgate.program";

/// Each reqgate on PATH, in order.
fn on_path() -> Vec<PathBuf> {
    let name = format!("reqgate{}", std::env::consts::EXE_SUFFIX);
    let path = std::env::var_os("PATH").unwrap_or_default();
    let places = std::env::split_paths(&path).map(|folder| folder.join(&name));
    places.filter(|place| super::os::is_executable(place)).collect()
}

pub fn is_on_path() -> bool {
    !on_path().is_empty()
}

/// Records where this program is, since whatever commits may have another PATH than the shell that
/// installs. Returns what it recorded.
pub fn remember() -> Result<PathBuf> {
    let running = std::env::current_exe().context("cannot tell where this program is")?;
    // A package manager's link outlives the versioned folder that it leads to.
    let leads_here = |place: &PathBuf| {
        place.is_absolute() && place.canonicalize().ok() == running.canonicalize().ok()
    };
    let program = on_path().into_iter().find(leads_here).unwrap_or(running);
    let output =
        config().args(["--replace-all", KEY]).arg(&program).output().context("cannot run git")?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(format!("cannot set {KEY}: {}", said.trim())));
    }
    Ok(program)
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
