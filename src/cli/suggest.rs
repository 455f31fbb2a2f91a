//! `reqgate suggest`

use super::Exit;
use super::input::Input;
use super::output::TextOrJson as Format;
use super::progress::Progress;
use super::status::Loaded;
use crate::engine::code::Revision;
use crate::engine::status::features::FeatureNames;
use crate::engine::suggest::Suggestions;
use crate::error::Result;
use crate::git::Workspace;
use crate::report::sheets::suggestions;

#[derive(clap::Args)]
pub struct Args {
    /// A feature, by any part of its name or path, or a folder; every feature when absent
    name: Option<String>,
    #[command(flatten)]
    input: Input,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let loader = args.input.loader(&workspace)?;
    let Loaded { subject, project, mut status, .. } = Loaded::new(&loader, &args.input)?;
    if let Some(name) = &args.name {
        let path = workspace.locate(name.as_ref());
        status.select(&project, &FeatureNames::new(&status), name, path.as_deref())?;
    }
    let progress = Progress::start("Ranking the tests");
    let found = Suggestions::of(Revision::new(&loader, &subject, &project), &status.matrix.rows)?;
    drop(progress);
    args.format.print(&found, suggestions::text)
}
