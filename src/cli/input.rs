//! The options that say what `check` and `status` read.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use crate::engine::load::Loader;
use crate::engine::subject::Target;
use crate::error::{Context, Error, Result};
use crate::formats::File;
use crate::formats::trace::beads::Export;
use crate::formats::trace::read;
use crate::git::Workspace;
use crate::model::document::Damage;
use crate::text::path::RepoPath;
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
        let beads = if file == Path::new("-") {
            read::listing(&"<stdin>".into(), &mut std::io::stdin().lock())
        } else {
            let opened = std::fs::File::open(file)
                .context(format_args!("cannot open {}", file.display()))?;
            let name = workspace.locate(file).unwrap_or_else(|| file.display().to_string());
            read::listing(&RepoPath::from(name), &mut BufReader::new(opened))
        };
        let refusal = match (&beads.damage, beads.detail::<Export>()) {
            (Some(Damage { at, cause, .. }), _) => Some(format!("{at}: {cause}")),
            (_, Some(export)) if export.count == 0 && !export.faults.is_empty() => {
                Some(format!("{} holds no bead", beads.path()))
            }
            _ => None,
        };
        match refusal {
            Some(refusal) => {
                Err(Error::new(refusal)
                    .help("--beads takes an export, or the output of `list --json`"))
            }
            None => Ok(Some(beads)),
        }
    }
}

/// A path from the command line, as a path of the project.
pub fn locate(workspace: &Workspace, argument: &Path) -> Result<String> {
    workspace.locate(argument).ok_or_else(|| {
        Error::new(format!("{} is outside {}", argument.display(), workspace.root.display()))
            .help("use `reqgate -C DIR` to work on another project")
    })
}
