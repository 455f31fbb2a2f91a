//! `reqgate comment`

use std::path::PathBuf;

use super::input::Input;
use super::{Exit, output};
use crate::engine::check::{self, Request};
use crate::error::{Error, Result};
use crate::git::Workspace;
use crate::host::sticky::CommentDraft;
use crate::host::unchecked::Unchecked;
use crate::host::{github, gitlab};
use crate::report::digest::Digest;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("number").required(true))]
pub struct Args {
    /// The repository on GitHub, or the project's path or number on GitLab
    #[arg(long, value_name = "OWNER/NAME")]
    repo: String,
    /// The pull request's number, on GitHub
    #[arg(long, value_name = "N", group = "number", value_parser = clap::value_parser!(u64).range(1..))]
    pr: Option<u64>,
    /// The merge request's number, on GitLab
    #[arg(long, value_name = "N", group = "number", value_parser = clap::value_parser!(u64).range(1..))]
    mr: Option<u64>,
    /// Post what an earlier `reqgate ci` saved, instead of checking anything
    #[arg(long, value_name = "FILE", conflicts_with_all = ["base", "staged", "rev", "beads", "results"])]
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
    let request = match args.mr {
        Some(number) => gitlab::merge_request(&args.repo, number),
        // clap requires one of the two.
        None => github::pull_request(&args.repo, args.pr.unwrap_or_default()),
    };
    let request = request.map_err(|cause| Error::new(format!("--repo {}: {cause}", args.repo)))?;
    if let Some(unchecked) = args.report.as_deref().and_then(Unchecked::load) {
        let cause = unchecked.could_not_run;
        deliver(args, &CommentDraft::withdrawal(&cause, request), unchecked.pull_request)?;
        return Err(Error::new(format!("the check that saved this report could not run: {cause}")));
    }
    let digest = match &args.report {
        Some(path) => Digest::load(path)?,
        None => check(args)?,
    };
    deliver(args, &CommentDraft::of(&digest, request), digest.pull_request)?;
    Ok(digest.verdict.into())
}

/// `about` is the number that a saved report names.
fn deliver(args: &Args, draft: &CommentDraft, about: Option<u64>) -> Result<()> {
    let (noun, number) = (draft.request.platform.change_request, draft.request.number);
    if let Some(other) = about.filter(|&about| about != number) {
        return Err(Error::new(format!("the report is about {noun} {other}, not {number}")));
    }
    if args.dry_run {
        return output::result(&draft.body);
    }
    output::say([draft.post()?.to_string()]).map(drop)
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
