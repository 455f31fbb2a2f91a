//! `reqgate audit`

use std::path::PathBuf;

use super::input::locate;
use super::progress::Progress;
use super::{Exit, findings};
use crate::engine::audit;
use crate::engine::load::Loader;
use crate::engine::subject::Target;
use crate::error::{Error, Result};
use crate::git::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Report only the citations in these files or folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Audit a commit, without a checkout
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    #[command(flatten)]
    findings: findings::Args,
}

pub fn run(args: &Args) -> Result<Exit> {
    let target = args.rev.clone().map_or(Target::WorkTree, Target::Revision);
    args.findings.refuse_unless_on_disk(&target)?;
    let workspace = Workspace::discover()?;
    let paths: Vec<_> =
        args.paths.iter().map(|path| locate(&workspace, path)).collect::<Result<_>>()?;
    let is_absent = |path: &&String| args.rev.is_none() && !workspace.root.join(path).exists();
    if let Some(absent) = paths.iter().find(is_absent) {
        return Err(Error::new(format!("{absent} is not in the work tree")));
    }
    args.findings.report(Loader::new(&workspace, None), false, false, |loader| {
        let progress = Progress::start("Reading documents and tests");
        audit::run(loader, &target, &paths, &mut |done, all| {
            progress.now(format!("Reading history: {done} of {all} documents"))
        })
    })
}
