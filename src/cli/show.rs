//! `reqgate show`

use std::path::PathBuf;

use super::input::{Input, locate};
use super::status::{Loaded, terminal_width};
use super::{Exit, output};
use crate::engine::proof::Shown;
use crate::error::Result;
use crate::git::Workspace;
use crate::report::{json, sheets};

#[derive(clap::Args)]
pub struct Args {
    id: String,
    /// The document or folder that defines it; each that does when absent
    file: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let within = args.file.as_deref().map(|file| locate(&workspace, file)).transpose()?;
    let Loaded { project, status, .. } = Loaded::new(&workspace, &args.input)?;
    let shown = Shown::of(&project, status.matrix, &args.id, within.as_deref())?;
    output::result(&match args.format {
        Format::Text => sheets::show::text(&shown, terminal_width()),
        Format::Json => json::versioned(&shown),
    })?;
    Ok(Exit::Approved)
}
