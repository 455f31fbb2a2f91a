//! `reqgate check`

use std::path::PathBuf;

use super::Exit;
use super::findings::{self, Format};
use super::input::{Input, locate};
use crate::engine::check::{self, Request, Target};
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
    /// Print nothing when the verdict is APPROVED
    #[arg(long, short)]
    quiet: bool,
}

/// What `pre-commit run --from-ref A --to-ref B` asks for. Nothing is staged then.
fn framework_range() -> Option<(String, String)> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let range = variable("PRE_COMMIT_FROM_REF").zip(variable("PRE_COMMIT_TO_REF"));
    range.filter(|_| variable("GIT_INDEX_FILE").is_none())
}

pub fn run(args: &Args) -> Result<Exit> {
    args.findings.refuse_unless_on_disk(&args.input.target())?;
    let workspace = Workspace::discover()?;
    let loader = args.input.loader(&workspace)?;
    let (target, base) = match (args.input.target(), &args.base, framework_range()) {
        (Target::Staged, None, Some((from, to))) => (Target::Revision(to), Some(from)),
        (target, base, _) => (target, base.clone()),
    };
    let request = Request {
        target,
        base,
        all: args.all,
        strict: args.strict,
        paths: args.paths.iter().map(|path| locate(&workspace, path)).collect::<Result<_>>()?,
        thorough: args.findings.format == Format::Markdown,
    };
    args.findings.report(loader, args.quiet, |loader| check::run(loader, &request))
}
