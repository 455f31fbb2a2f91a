//! `reqgate explain`

use super::ignored::KAIROS_IGNORED;
use super::{Exit, output};
use crate::error::Result;
use crate::formats;
use crate::report::reference;

#[derive(clap::Args)]
pub struct Args {
    /// The rule to explain; all are listed when absent
    rule: Option<String>,
    /// Print the whole rule reference
    #[arg(long, conflicts_with = "rule")]
    markdown: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    output::raw(&match &args.rule {
        Some(name) if name == KAIROS_IGNORED.name => {
            reference::page(&KAIROS_IGNORED).split_off("### ".len())
        }
        Some(name) => reference::page(formats::find(name)?).split_off("### ".len()),
        None if args.markdown => reference::manual(),
        None => reference::list(),
    })?;
    Ok(Exit::Approved)
}
