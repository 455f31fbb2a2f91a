//! `reqgate accept`

use super::{Exit, output};
use crate::engine::check::ignored::Ignored;
use crate::engine::check::{Subject, Target};
use crate::engine::load::Loader;
use crate::error::{Error, Result};
use crate::git::Workspace;
use crate::report::escape::terminal;
use crate::text::{path, prose};

#[derive(clap::Args)]
pub struct Args {
    /// The feature's folder, or its name
    feature: String,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    workspace.require_git("accept")?;
    let loader = Loader::new(&workspace, None);
    let subject = Subject::find(&workspace, &Target::WorkTree)?;
    let snapshot = subject.snapshot(&workspace)?;
    let unknown = || Error::new(format!("{} is not a git-ignored KAIROS feature", args.feature));
    let committed = "only those have a journal; for a committed one, add a waiver to .reqgate.yaml";
    let mut ignored = Ignored::open(&workspace, &snapshot, &subject.config)?
        .ok_or_else(|| unknown().help(committed))?;

    let located = workspace.locate(args.feature.as_ref());
    let is_meant = |folder: &str| {
        path::file_name(folder) == args.feature || located.as_deref() == Some(folder)
    };
    if !ignored.folders().any(is_meant) {
        return Err(match prose::nearest(&args.feature, ignored.folders().map(path::file_name)) {
            Some(nearest) => unknown().help(format_args!("did you mean {nearest}?")),
            None => unknown().help(committed),
        });
    }
    let head = loader.load(&snapshot)?;
    let base = ignored.base(&loader, None, &mut subject.base_snapshot(&workspace, None)?, &head)?;
    ignored.record(&head, &base, is_meant)?;
    output::result(&format!("Recorded {} in the journal as it stands.\n", terminal(&args.feature)))
        .map(|()| Exit::Approved)
}
