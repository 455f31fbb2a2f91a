//! The command line: a file for each command. Only this part prints.

mod accept;
mod agent_hook;
mod audit;
mod check;
mod ci;
mod comment;
mod diff;
mod explain;
mod file;
mod files;
mod findings;
mod framework;
mod history;
mod ignored;
mod input;
mod install;
mod link;
mod next_id;
mod output;
mod progress;
mod rename;
mod sequences;
mod show;
mod status;
mod suggest;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::error::{Context, Result};
use crate::model::finding::Verdict;

/// Checks requirements documents against each other and against git history.
#[derive(Parser)]
#[command(
    name = "reqgate",
    version,
    after_help = "Exit status: 0 approved, 1 needs changes, 2 could not run."
)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directories: Vec<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long, global = true)]
    no_cache: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check the work tree, the index or a commit
    Check(check::Args),
    /// Show which requirements are proven
    Status(status::Args),
    /// Find the citations that past commits left behind
    Audit(audit::Args),
    /// Show an ID's text, proof, tasks, citations and tests, or the requirements that a source file serves
    Show(show::Args),
    /// Find likely tests for the criteria that have none
    Suggest(suggest::Args),
    /// Write a citation of an ID above a test
    Link(link::Args),
    /// List the files that are read, and those that are skipped
    Files(files::Args),
    /// Show what happened to the requirements since a commit
    Diff(diff::Args),
    /// Print an ID that the file has never used, on any branch
    NextId(next_id::Args),
    /// Show when an ID appeared, changed and was removed, and what cites it
    History(history::Args),
    /// Give an ID another number, in its definition and its citations
    Rename(rename::Args),
    /// Let a deliberate change to IDs through once, or record a git-ignored KAIROS feature as it stands
    Accept(accept::Args),
    /// Report the execution status of every request sequence in a store
    Sequences(sequences::Args),
    /// Explain a rule, or list them all
    Explain(explain::Args),
    /// Install the pre-commit and pre-merge-commit hooks, or a coding agent's
    Install(install::Args),
    /// Remove those hooks, and restore what was there before
    Uninstall(install::Args),
    /// As a coding agent's hook: brief it, and tell it what its changes broke
    AgentHook,
    /// In GitHub Actions or GitLab CI: check the change, write the reports, and comment
    Ci(ci::Args),
    /// Comment on a pull request or merge request, from anywhere
    Comment(comment::Args),
    /// Print shell completions
    Completions { shell: clap_complete::Shell },
}

#[derive(Debug, Clone, Copy)]
enum Exit {
    Approved = 0,
    NeedsChanges = 1,
    CouldNotRun = 2,
}

impl Exit {
    fn when(approved: bool) -> Self {
        if approved { Self::Approved } else { Self::NeedsChanges }
    }
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        Self::when(verdict == Verdict::Approved)
    }
}

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() && names_agent_hook() => {
            return ExitCode::from(agent_hook::refuse_arguments(&error) as u8);
        }
        Err(error) => error.exit(),
    };
    ExitCode::from(dispatch(&cli).unwrap_or_else(|error| {
        output::aside(&format!("error: {error}"));
        match cli.command {
            Command::AgentHook => agent_hook::HookExit::CouldNotRun as u8,
            _ => Exit::CouldNotRun as u8,
        }
    }))
}

/// Whether the first command among arguments that do not parse is `agent-hook`.
fn names_agent_hook() -> bool {
    let (cli, words) = (Cli::command(), std::env::args_os().collect::<Vec<_>>());
    let mut candidates = words.windows(2).filter(|pair| pair[0] != "-C");
    let first = candidates.find_map(|pair| cli.find_subcommand(&pair[1]));
    first.is_some_and(|command| command.get_name() == "agent-hook")
}

fn dispatch(cli: &Cli) -> Result<u8> {
    for directory in cli.directories.iter().filter(|directory| !directory.as_os_str().is_empty()) {
        std::env::set_current_dir(directory)
            .context(format_args!("cannot change to {}", directory.display()))?;
    }
    if cli.no_cache {
        crate::git::Cache::turn_off();
    }
    let exit = match &cli.command {
        Command::Check(args) => check::run(args),
        Command::Status(args) => status::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Files(args) => files::run(args),
        Command::Show(args) => show::run(args),
        Command::Suggest(args) => suggest::run(args),
        Command::Link(args) => link::run(args),
        Command::Diff(args) => diff::run(args),
        Command::NextId(args) => next_id::run(args),
        Command::History(args) => history::run(args),
        Command::Rename(args) => rename::run(args),
        Command::Accept(args) => accept::run(args),
        Command::Sequences(args) => sequences::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Install(args) => install::install(args),
        Command::Uninstall(args) => install::uninstall(args),
        Command::AgentHook => return agent_hook::run().map(|exit| exit as u8),
        Command::Ci(args) => ci::run(args),
        Command::Comment(args) => comment::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "reqgate", &mut script);
            output::raw(&String::from_utf8_lossy(&script)).map(|()| Exit::Approved)
        }
    };
    exit.map(|exit| exit as u8)
}
