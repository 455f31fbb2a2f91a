//! `reqgate status`

use super::input::Input;
use super::{Exit, output};
use crate::engine::check::Subject;
use crate::engine::history::GitHistory;
use crate::engine::status::Status;
use crate::error::{Error, Result};
use crate::formats::PLACES;
use crate::git::Workspace;
use crate::model::history::Timeline;
use crate::model::project::Project;
use crate::model::revisions::Moves;
use crate::report::sheet::Sheet;
use crate::report::{self, escape};
use crate::text::prose;

#[derive(clap::Args)]
pub struct Args {
    /// One TRD (its path or slug), KAIROS feature or folder; all when absent
    #[arg(value_name = "TRD|SLUG|FEATURE")]
    name: Option<String>,
    #[command(flatten)]
    input: Input,
    /// Exit 1 unless every requirement is SATISFIED and every KAIROS criterion covered or manual
    #[arg(long)]
    require_satisfied: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Json,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let subject = Subject::find(&workspace, &args.input.target())?;
    let loader = args.input.loader(&workspace)?;
    let snapshot = subject.snapshot(&workspace)?;
    let project = loader.load(&snapshot)?;
    let history = &GitHistory { loader: &loader, config: &subject.config, journal: None };
    let tips = workspace.git().map(|git| subject.tips(git)).transpose()?.unwrap_or_default();
    let timeline = Timeline { history, tips: &tips, moves: &Moves::default() };
    let mut status = Status::of(&project, Some(&timeline))?;
    status.notes.extend(snapshot.ignored_note());
    if let Some(name) = &args.name {
        select(&mut status, &project, name, workspace.locate(name.as_ref()).as_deref())?;
    }
    if status.is_empty() {
        status.notes.push(format!("Nothing in {subject} has a status. Looked for {}.", PLACES));
    }
    let notes = status.notes.iter();
    output::result(&match args.format {
        Format::Json => report::json::versioned(&status),
        Format::Text => {
            let notes: String =
                notes.map(|note| format!("note: {}\n", escape::terminal(note))).collect();
            report::sheets::text(&Sheet::all(&status)) + &notes
        }
        Format::Markdown => {
            let notes: String =
                notes.map(|note| format!("\nNote: {}\n", escape::prose(note))).collect();
            report::sheets::markdown(&Sheet::all(&status)) + &notes
        }
    })?;
    Ok(Exit::when(!args.require_satisfied || status.is_satisfied()))
}

fn select(status: &mut Status, project: &Project, name: &str, path: Option<&str>) -> Result<()> {
    let names = status.tables().flat_map(|table| table.paths.iter().chain([&table.name]));
    let known: Vec<String> = names.cloned().collect();
    status.select(project, name, path);
    if !status.is_empty() {
        return Ok(());
    }
    let error = Error::new(format!("{name} is no TRD, slug, feature or record here"));
    Err(match prose::nearest(name, known.iter().map(String::as_str)) {
        Some(nearest) => error.help(format_args!("did you mean {nearest}?")),
        None => error.help(format_args!("reqgate reads {PLACES}")),
    })
}
