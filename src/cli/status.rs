//! `reqgate status`

use super::input::Input;
use super::{Exit, output};
use crate::engine::check::Subject;
use crate::engine::history::Archive;
use crate::engine::role::PLACES;
use crate::engine::status::Status;
use crate::error::Result;
use crate::git::Workspace;
use crate::report::{self, escape};
use crate::stability;
use crate::stability::moves::Moves;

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
    let mut status = Status::of(&project);
    if let Some(git) = workspace.git() {
        let archive = Archive { loader: &loader, config: &subject.config, journal: None };
        stability::mark_stale(
            &archive,
            &project,
            &subject.tips(git)?,
            &Moves::default(),
            &mut status,
        )?;
    }
    status.notes.extend(snapshot.ignored_note());
    if let Some(name) = &args.name {
        status.select(&project, name, workspace.locate(name.as_ref()).as_deref())?;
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
            report::sheets::text(&status.sheets()) + &notes
        }
        Format::Markdown => {
            let notes: String =
                notes.map(|note| format!("\nNote: {}\n", escape::prose(note))).collect();
            report::sheets::markdown(&status.sheets()) + &notes
        }
    })?;
    Ok(Exit::when(!args.require_satisfied || status.is_satisfied()))
}
