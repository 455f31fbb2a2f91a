//! The few questions that only the `git` program can answer.

use std::collections::BTreeSet;
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use gix::ObjectId;
use gix::objs::Kind;

use super::{File, Git};
use crate::error::{Context, Error, Result};

fn command(git: &Git, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.arg("--git-dir").arg(git.dir()).args(arguments);
    command.env("GIT_TERMINAL_PROMPT", "0").stdin(Stdio::null());
    command
}

fn run(git: &Git, arguments: &[&str]) -> Result<Output> {
    command(git, arguments).output().context(format_args!("cannot run `git {}`", arguments[0]))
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

impl Git {
    /// Fetches in one go those of `files` that a partial clone lacks, where reading them would take
    /// a fetch for each. A failure is left for that reading to meet, and to report.
    pub fn prefetch<'a>(&self, files: impl IntoIterator<Item = &'a File>) {
        let allowed = || std::env::var_os("GIT_NO_LAZY_FETCH").is_none();
        let Some(remote) = self.promisor().filter(|_| allowed()) else { return };
        let missing = files.into_iter().filter_map(|file| match file {
            File::Blob(id) if !id.is_empty_blob() && !self.repo.has_object(id) => Some(*id),
            _ => None,
        });
        let missing: BTreeSet<_> = missing.collect();
        if missing.len() > 1 {
            let _ = self.fetch_blobs(&remote, &missing);
        }
    }

    /// The remote that has what a partial clone lacks.
    fn promisor(&self) -> Option<String> {
        let config = self.repo.config_snapshot();
        let mut remotes = config.sections_by_name("remote").into_iter().flatten();
        let marked = remotes.find(|remote| remote.value("promisor").is_some());
        let marked = marked.and_then(|remote| Some(remote.header().subsection_name()?.to_string()));
        marked.or_else(|| Some(config.string("extensions.partialClone")?.to_string()))
    }

    /// As git does for its own commands: no ref moves, and nothing is tidied afterwards.
    fn fetch_blobs(&self, remote: &str, blobs: &BTreeSet<ObjectId>) -> std::io::Result<Output> {
        // A file cannot fill up, as a pipe can while git is busy writing.
        let mut list = tempfile::tempfile()?;
        list.write_all(blobs.iter().map(|id| format!("{id}\n")).collect::<String>().as_bytes())?;
        list.rewind()?;
        command(self, &["-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags"])
            .args(["--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc"])
            .args(["--filter=blob:none", "--stdin", "--", remote])
            .stdin(list)
            .output()
    }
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
