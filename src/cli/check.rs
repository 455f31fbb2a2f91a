//! `reqgate check`

use std::path::PathBuf;

use super::input::{Input, locate};
use super::{Exit, output};
use crate::check::{self, Request, Verdict};
use crate::error::Result;
use crate::identity::rules::HISTORY_INCOMPLETE;
use crate::render;
use crate::snapshot::Workspace;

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
    /// Print nothing when the verdict is APPROVED
    #[arg(long, short)]
    quiet: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Concise,
    Json,
    Markdown,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let loader = args.input.loader(&workspace)?;
    let request = Request {
        target: args.input.target(),
        base: args.base.clone(),
        all: args.all,
        strict: args.strict,
        paths: args.paths.iter().map(|path| locate(&workspace, path)).collect::<Result<_>>()?,
        thorough: args.format == Format::Markdown,
    };
    let run = check::run(&loader, &request)?;
    let report = &run.report;
    let approved = report.verdict() == Verdict::Approved;
    if approved && args.quiet {
        // Silence would say that everything was checked.
        let unchecked = report
            .counted()
            .map(|judged| &judged.finding)
            .filter(|finding| finding.rule.name == HISTORY_INCOMPLETE.name);
        unchecked.for_each(|finding| {
            output::aside(&format!("reqgate: {}: {}", finding.at.path(), finding.message))
        });
    } else {
        output::result(&match args.format {
            Format::Text => render::text::full(report, output::wants_colour()),
            Format::Concise => render::text::concise(report),
            Format::Json => render::json::check(&run),
            Format::Markdown => render::markdown::report(report, &run.status(&loader)?.sheets()),
        })?;
    }
    Ok(Exit::when(approved))
}
