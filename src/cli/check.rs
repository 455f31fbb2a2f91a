//! `reqgate check`

use std::path::PathBuf;

use super::Exit;
use super::findings::{self, Format};
use super::input::{Input, locate};
use super::progress::Progress;
use crate::engine::check::{self, Request};
use crate::error::Result;
use crate::git::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Report only findings in these files or folders; everything is still read
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    input: Input,
    /// Count only what is new since the merge base with REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Count existing findings too
    #[arg(long)]
    all: bool,
    /// Fail on nits too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    findings: findings::Args,
    /// On approval, print only new nits and warnings, on standard error
    #[arg(long, short)]
    quiet: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    args.findings.refuse_unless_on_disk(&args.input.target())?;
    let workspace = Workspace::discover()?;
    let loader = args.input.loader(&workspace)?;
    let (target, base) = super::framework::subject(args.input.target(), args.base.clone());
    let request = Request {
        target,
        base,
        all: args.all,
        strict: args.strict,
        paths: args.paths.iter().map(|path| locate(&workspace, path)).collect::<Result<_>>()?,
        thorough: args.findings.format == Format::Markdown,
        ..Request::default()
    };
    args.findings.report(loader, args.quiet, args.paths.is_empty(), |loader| {
        let _progress = Progress::start("Checking");
        let run = check::run(loader, &request)?;
        check::ignored::note_first_run(&workspace, &run.subject).map(|()| run)
    })
}
