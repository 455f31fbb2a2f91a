//! The options and arguments that say what a command reads.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::output;
use crate::engine::fix::lock_project;
use crate::engine::load::Loader;
use crate::engine::subject::Target;
use crate::error::{Context, Error, Result};
use crate::formats::File;
use crate::formats::trace::beads::Export;
use crate::formats::trace::read;
use crate::git::Workspace;
use crate::model::document::Damage;
use crate::text::prose::shell_word;

#[derive(clap::Args)]
pub struct Input {
    /// Read the index, which is what is about to be committed
    #[arg(long, conflicts_with = "rev")]
    staged: bool,
    /// Read a commit, without a checkout
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// Take beads from an export or from `br`/`bd` `list --json`; `-` is standard input
    #[arg(long, value_name = "FILE")]
    beads: Option<PathBuf>,
    /// Take test results from JUnit XML: a file, a folder or a pattern; may be repeated
    #[arg(long, value_name = "PATH")]
    results: Vec<String>,
}

impl Input {
    pub fn target(&self) -> Target {
        match &self.rev {
            Some(revision) => Target::Revision(revision.clone()),
            None if self.staged => Target::Staged,
            None => Target::WorkTree,
        }
    }

    /// These options again, each after a space, for a command that the user may paste.
    pub fn repeated(&self) -> String {
        let beads = self.beads.iter().map(|file| ("beads", file.display().to_string()));
        let valued = (self.rev.iter().map(|revision| ("rev", revision.clone())))
            .chain(beads.filter(|(_, file)| file != "-"))
            .chain(self.results.iter().map(|results| ("results", results.clone())));
        let valued = valued.map(|(name, value)| format!(" --{name} {}", shell_word(&value)));
        self.staged.then(|| " --staged".to_owned()).into_iter().chain(valued).collect()
    }

    pub fn loader<'a>(&self, workspace: &'a Workspace) -> Result<Loader<'a>> {
        let mut loader = Loader::new(workspace, self.beads(workspace)?);
        loader.results.clone_from(&self.results);
        Ok(loader)
    }

    fn beads(&self, workspace: &Workspace) -> Result<Option<File>> {
        let Some(file) = &self.beads else { return Ok(None) };
        let (mut name, mut input) = open(file)?;
        if file != Path::new("-") {
            name = workspace.locate(file).unwrap_or(name);
        }
        let beads = read::listing(&name.into(), &mut input);
        let refusal = match (&beads.damage, beads.detail::<Export>()) {
            (Some(Damage { at, cause, .. }), _) => format!("{at}: {cause}"),
            (_, Some(export)) if export.count == 0 && !export.faults.is_empty() => {
                format!("{} holds no bead", beads.path())
            }
            _ => return Ok(Some(beads)),
        };
        Err(Error::new(refusal).help("--beads takes an export, or the output of `list --json`"))
    }
}

/// A file from the command line, where `-` is standard input, with its name for messages.
pub fn open(file: &Path) -> Result<(String, Box<dyn BufRead>)> {
    if file == Path::new("-") {
        return Ok(("<stdin>".into(), Box::new(std::io::stdin().lock())));
    }
    let name = file.display().to_string();
    let opened = std::fs::File::open(file).context(format_args!("cannot open {name}"))?;
    Ok((name, Box::new(BufReader::new(opened))))
}

/// Waits for the turn to edit the project. Says whether it finished an edit that was cut short.
pub fn lock(workspace: &Workspace) -> Result<bool> {
    Ok(lock_project(&workspace.root)?.inspect(|note| output::aside(note)).is_some())
}

/// A path from the command line, as a path of the project.
pub fn locate(workspace: &Workspace, argument: &Path) -> Result<String> {
    workspace.locate(argument).ok_or_else(|| {
        Error::new(format!("{} is outside {}", argument.display(), workspace.root.display()))
            .help("use `reqgate -C DIR` to work on another project")
    })
}
