//! `reqgate suggest`

use super::input::Input;
use super::output::TextOrJson as Format;
use super::progress::Progress;
use super::status::{Loaded, terminal_width};
use super::{Exit, output};
use crate::engine::code::Revision;
use crate::engine::status::features::FeatureNames;
use crate::engine::suggest::Suggestions;
use crate::error::Result;
use crate::git::Workspace;
use crate::report::{json, sheets};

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
        status.select(
            &project,
            &FeatureNames::new(&status),
            name,
            workspace.locate(name.as_ref()).as_deref(),
        )?;
    }
    let progress = Progress::start("Ranking the tests");
    let found = Suggestions::of(Revision::new(&loader, &subject, &project), &status.matrix.rows)?;
    drop(progress);
    output::result(&match args.format {
        Format::Text => sheets::suggestions::text(&found, terminal_width()),
        Format::Json => json::versioned(&found),
    })?;
    Ok(Exit::Approved)
}
