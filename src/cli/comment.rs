//! `reqgate comment`

use std::path::PathBuf;

use super::input::Input;
use super::{Exit, output};
use crate::engine::check::{self, Request};
use crate::error::{Error, Result};
use crate::git::Workspace;
use crate::host::github::Repository;
use crate::host::sticky;
use crate::model::finding::Verdict;
use crate::report::digest::Digest;
use crate::report::{comment, escape};

#[derive(clap::Args)]
pub struct Args {
    /// The repository on GitHub
    #[arg(long, value_name = "OWNER/NAME")]
    repo: Repository,
    /// The pull request's number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pr: u64,
    /// Post what an earlier `reqgate ci` saved, instead of checking anything
    #[arg(long, value_name = "FILE", conflicts_with_all = ["base", "staged", "rev", "beads"])]
    report: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    /// Count only what is new since the merge base with REV, and say what changed
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Print the comment instead of posting it
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let digest = match &args.report {
        Some(path) => Digest::load(path)?,
        None => check(args)?,
    };
    if let Some(other) = digest.pull_request.filter(|&number| number != args.pr) {
        return Err(Error::new(format!(
            "the report is about pull request {other}, not {}",
            args.pr
        )));
    }
    output::result(&if args.dry_run {
        comment::comment(&digest, Some(&args.repo.web_url()))
    } else {
        let posted = sticky::post(&args.repo, args.pr, &digest)?;
        format!("{}\n", escape::terminal(&posted.to_string()))
    })?;
    Ok(Exit::when(digest.verdict == Verdict::Approved))
}

fn check(args: &Args) -> Result<Digest> {
    let workspace = Workspace::discover()?;
    let loader = args.input.loader(&workspace)?;
    let request = Request {
        target: args.input.target(),
        base: args.base.clone(),
        thorough: true,
        ..Request::default()
    };
    let mut run = check::run(&loader, &request)?;
    let unseen = "No --base was given, so an ID that an earlier commit changed was not looked for.";
    run.report.notes.extend(args.base.is_none().then(|| unseen.into()));
    Digest::of(&run, &loader, None)
}
