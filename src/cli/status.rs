//! `reqgate status`

use std::mem::ManuallyDrop;

use super::input::Input;
use super::progress::Progress;
use super::{Exit, output};
use crate::engine::code;
use crate::engine::history::GitHistory;
use crate::engine::load::Loader;
use crate::engine::proof::{self, Reports};
use crate::engine::status::Status;
use crate::engine::status::features::{FeatureNames, changed_documents};
use crate::engine::subject::Subject;
use crate::error::Result;
use crate::formats::{PLACES, Project};
use crate::git::{Git, Origin, Workspace, short};
use crate::index::history::Timeline;
use crate::index::revisions::Moves;
use crate::model::matrix::MatrixRow;
use crate::report::json;
use crate::report::sheets::{csv, html};
use crate::report::status::{Parts, View};
use crate::stability::moves;

#[derive(clap::Args)]
pub struct Args {
    /// Show the criteria and open tasks of a feature, by any part of its name or path, or of a folder
    name: Option<String>,
    /// Show those of every feature, and not one screen
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    input: Input,
    /// Exit 1 unless every requirement is SATISFIED and every KAIROS criterion covered or manual
    #[arg(long)]
    require_satisfied: bool,
    /// Exit 1 unless a passing test proves every criterion that is not deferred, and no proof is stale
    #[arg(long)]
    require_proven: bool,
    /// Show only the criteria that --require-proven would fail on
    #[arg(long)]
    unproven: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Markdown,
    Json,
    /// The matrix, as one page that needs no network
    Html,
    /// The matrix, for a spreadsheet
    Csv,
}

/// A project with its code, its status tables and its matrix.
pub struct Loaded {
    pub subject: Subject,
    pub project: Project,
    pub status: Status,
    /// The documents that differ from the last commit's.
    uncommitted: Vec<String>,
}

impl Loaded {
    pub fn new(loader: &Loader, input: &Input) -> Result<Self> {
        let workspace = loader.workspace;
        let subject = Subject::find(workspace, &input.target())?;
        let config = &subject.config;
        let _progress = Progress::start("Reading documents, tests and their history");
        let reports = Reports::read(loader, config)?.whole()?;
        let snapshot = subject.snapshot(workspace)?;
        let mut project = loader.load(&snapshot)?;
        config.waivers.bind(&project);
        code::attach(loader, &subject, &mut project, &[])?;
        let history = &GitHistory { loader, config, journal: None };
        let tips = workspace.git().map(|git| subject.tips(git)).transpose()?.unwrap_or_default();
        let (moves, uncommitted) = since_last_commit(&subject, loader, &project)?;
        let timeline = Timeline { history, tips: &tips, moves: &moves };
        let revision = code::Revision::new(loader, &subject, &project);
        let matrix = proof::whole_matrix(revision, &reports, &timeline)?;
        let mut status = Status::of(&project, Some(&timeline))?;
        status.matrix = matrix;
        status.notes.extend(snapshot.ignored_note());
        Ok(Self { subject, project, status, uncommitted })
    }
}

/// What has moved, so that a moved document keeps its history, and which documents have changed.
fn since_last_commit(
    subject: &Subject,
    loader: &Loader,
    project: &Project,
) -> Result<(Moves, Vec<String>)> {
    let git = loader.workspace.git().filter(|_| subject.commit.is_none());
    let Some(head) = git.map(Git::head).transpose()?.flatten() else {
        return Ok(Default::default());
    };
    let committed = loader.load(&subject.base_snapshot(loader.workspace, Some(head))?)?;
    Ok((moves::between(&committed, project), changed_documents(&committed, project)))
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    // The process is about to end, and freeing every parsed document would only take time.
    let loader = ManuallyDrop::new(args.input.loader(&workspace)?);
    let mut loaded = ManuallyDrop::new(Loaded::new(&loader, &args.input)?);
    let Loaded { subject, project, status, uncommitted } = &mut *loaded;
    let names = FeatureNames::new(status);
    if let Some(name) = &args.name {
        status.select(project, &names, name, workspace.locate(name.as_ref()).as_deref())?;
    }
    if status.is_empty() {
        status.notes.push(format!("Nothing in {subject} has a status. Looked for {PLACES}."));
    }
    let is_met = (!args.require_satisfied || status.is_satisfied())
        && (!args.require_proven || status.is_proven());
    if args.require_proven && !status.is_proven() {
        output::aside(&status.shortfall());
    }
    // Text and Markdown tally the rows that they leave out.
    if args.unproven && !matches!(args.format, Format::Text | Format::Markdown) {
        let all = status.matrix.rows.len();
        status.matrix.rows.retain(MatrixRow::is_unproven);
        let shown = status.matrix.rows.len();
        status.matrix.notes.push(format!("Only what is unproven is shown: {shown} of {all}."));
    }
    let parts = if args.unproven {
        Some(Parts::Unproven)
    } else {
        (args.all || args.name.is_some()).then_some(Parts::All)
    };
    let view = || View {
        status,
        features: names.features(status),
        parts,
        is_named: args.name.is_some(),
        recency: Default::default(),
        options: args.input.repeated(),
    };
    match args.format {
        Format::Json => output::result(&json::versioned(&*status)),
        Format::Text => {
            let mut view = view();
            if let Some(git) = workspace.git().filter(|_| !view.is_named)
                && let Some(&tip) = subject.tips(git)?.first()
            {
                let lately = names.lately_changed(uncommitted, (git, &workspace.cache), tip);
                view.recency = lately.into_iter().zip(0..).collect();
            }
            output::result(&view.text(output::terminal_width()))
        }
        Format::Markdown => output::result(&view().markdown()),
        Format::Html => {
            let name = workspace.root.file_name().unwrap_or_default().to_string_lossy();
            let today = output::day(jiff::Timestamp::now().as_second());
            let subtitle = format!("{} · drawn up on {today}", revision(&workspace, subject)?);
            output::result(&html::render(&view(), &name, &subtitle))
        }
        Format::Csv => {
            status.all_notes().for_each(|note| output::aside(&format!("note: {note}")));
            output::result(&csv::render(&status.matrix))
        }
    }?;
    Ok(Exit::when(is_met))
}

/// What was read: `The index on commit 1f6535c of 2026-01-31`.
fn revision(workspace: &Workspace, subject: &Subject) -> Result<String> {
    let Some(git) = workspace.git() else { return Ok("Outside git".into()) };
    let Some(&commit) = subject.tips(git)?.first() else {
        return Ok("Before the first commit".into());
    };
    // An auditor must not take uncommitted work for the commit's.
    let what = match subject.origin {
        Origin::Tree(_) => "Commit",
        Origin::Index => "The index on commit",
        _ => "The work tree on commit",
    };
    Ok(format!("{what} {} of {}", short(commit), output::day(git.commit(commit)?.committed)))
}
