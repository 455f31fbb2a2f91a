//! reqgate checks requirements documents against each other and against git history.
//!
//! Its interface is the command line, which [`run`] runs. Everything else is private, and free to
//! change.

mod check;
mod cli;
mod config;
mod convergence;
mod cycles;
mod data;
mod error;
mod finding;
mod fix;
mod github;
mod hook;
mod id;
mod identity;
mod kairos;
mod limits;
mod markdown;
mod path;
mod project;
mod prose;
mod render;
mod review;
mod sequence;
mod snapshot;
mod source;
mod status;
mod trace;
mod vocabulary;

#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzz;

/// Runs the command line with this process's arguments, and returns its exit status.
pub fn run() -> std::process::ExitCode {
    cli::main()
}
