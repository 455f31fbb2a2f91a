//! The few questions that only the `git` program can answer.

use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use gix::ObjectId;
use gix::objs::Kind;

use super::Git;
use crate::error::{Context, Error, Result};

fn run(git: &Git, arguments: &[&str]) -> Result<Output> {
    let mut command = Command::new("git");
    command.arg("--git-dir").arg(git.dir()).args(arguments);
    command.env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null());
    command.output().context(format_args!("cannot run `git {}`", arguments[0]))
}

fn succeeded(output: Output, doing: &str) -> Result<Vec<u8>> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Error::new(format!("{doing}: {}", said.lines().next().unwrap_or("git failed"))))
}

fn ids(listed: &[u8]) -> impl Iterator<Item = ObjectId> {
    listed.split(u8::is_ascii_whitespace).filter_map(|hex| ObjectId::from_hex(hex).ok())
}

pub fn resolve(git: &Git, revision: &str) -> Result<Option<ObjectId>> {
    let commit = format!("{revision}^{{commit}}");
    let output = run(git, &["rev-parse", "--verify", "--quiet", "--end-of-options", &commit])?;
    if output.status.code() == Some(1) {
        return Ok(None);
    }
    Ok(ids(&succeeded(output, &format!("cannot resolve {revision}"))?).next())
}

pub fn branch_tips(git: &Git) -> Result<Vec<ObjectId>> {
    let output =
        run(git, &["for-each-ref", "--format=%(objectname)", "refs/heads", "refs/remotes"])?;
    Ok(ids(&succeeded(output, "cannot list the branches")?).collect())
}

pub fn fetch_object(git: &Git, id: ObjectId, kind: Kind) -> Result<Vec<u8>> {
    let output = run(git, &["cat-file", &kind.to_string(), &id.to_string()])?;
    succeeded(output, &format!("this partial clone lacks {kind} {id}, and git could not fetch it"))
        .map_err(|error| {
            error.help("run `git fetch --refetch --no-filter` with the remote in reach")
        })
}

/// The folder from which git runs hooks, which `core.hooksPath` may have moved.
pub fn hooks_folder() -> Result<PathBuf> {
    let output = Command::new("git")
        .args(["rev-parse", "--path-format=absolute", "--git-path", "hooks"])
        .output()
        .context("cannot run git")?;
    let path = succeeded(output, "cannot find the hooks folder")?;
    Ok(String::from_utf8_lossy(&path).trim_end_matches(['\r', '\n']).into())
}
