//! The project that a command runs in: its root, and its repository if it has one.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::index::GitIndex;
use super::work_tree::{self, DiskEntry, Ignores};
use super::{Cache, File, Git, name};
use crate::error::{Context, Error, Result};
use crate::text::path;

pub const CONFIG_FILE: &str = ".reqgate.yaml";

pub struct Workspace {
    pub root: PathBuf,
    /// The current directory, relative to the root.
    here: String,
    pub cache: Cache,
    git: Option<Git>,
    index: OnceCell<GitIndex>,
    /// The work tree, which is walked once however many kinds of file are looked for.
    listed: OnceCell<Vec<DiskEntry>>,
}

impl Workspace {
    /// The root is git's. Outside git it is the nearest folder with a configuration, or this one.
    pub fn discover() -> Result<Self> {
        let git = Git::discover()?;
        let here = Path::new(".").canonicalize().context("cannot read the current directory")?;
        let is_configured = |folder: &&Path| folder.join(CONFIG_FILE).is_file();
        let root = match git.as_ref().map(|git| git.work_tree().unwrap_or(&here)) {
            Some(root) => root.canonicalize().context("cannot read the work tree")?,
            None => here.ancestors().find(is_configured).unwrap_or(&here).into(),
        };
        let here = name::of_path(here.strip_prefix(&root).unwrap_or(Path::new("")));
        let cache = Cache::open(git.as_ref());
        Ok(Self { root, here, cache, git, index: OnceCell::new(), listed: OnceCell::new() })
    }

    pub fn git(&self) -> Option<&Git> {
        self.git.as_ref()
    }

    /// The repository, which `what` cannot do without.
    pub fn require_git(&self, what: &str) -> Result<&Git> {
        let root = self.root.display();
        self.git().ok_or_else(|| {
            Error::new(format!("{what} needs a git repository, and {root} is not in one"))
        })
    }

    pub fn index(&self) -> Result<&GitIndex> {
        if let Some(index) = self.index.get() {
            return Ok(index);
        }
        let index = GitIndex::open(self.require_git("the index")?)?;
        Ok(self.index.get_or_init(|| index))
    }

    /// Files may have been written since they were last looked at.
    pub fn refresh(&self) {
        self.index.get().inspect(|index| index.forget_disk());
    }

    /// `file` with its blob's ID, where git knows that.
    pub fn identified(&self, path: &str, file: &File) -> Result<File> {
        Ok(match (self.git(), file) {
            (Some(git), File::Disk(..)) => self.index()?.identified(git, path, file),
            _ => file.clone(),
        })
    }

    pub fn ignores(&self) -> Result<Option<Ignores<'_>>> {
        self.git().map(|git| Ignores::new(git, self.index()?)).transpose()
    }

    /// As `work_tree::walk` from the root. `always` must be the same in every call.
    pub fn files(
        &self,
        always: Option<&str>,
        wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<DiskEntry>> {
        Ok(work_tree::select(self.listed(always)?, always, self.ignores()?.as_mut(), wanted))
    }

    /// Every file on disk, but for those in ignored folders.
    pub fn listed(&self, always: Option<&str>) -> Result<&[DiskEntry]> {
        if let Some(listed) = self.listed.get() {
            return Ok(listed);
        }
        let mut ignores = self.ignores()?;
        Ok(self.listed.get_or_init(|| {
            let mut list = || work_tree::list(&self.root, "", always, ignores.as_mut());
            match self.index.get() {
                Some(index) => index.looking_ahead(&self.root, list),
                None => list(),
            }
        }))
    }

    /// Whether the ignore rules would keep a file at this path out of commits.
    pub fn would_ignore(&self, path: &str) -> Result<bool> {
        Ok(self.ignores()?.is_some_and(|mut ignores| ignores.names_file(path)))
    }

    /// A path from the command line, as a path of the project. `None` when it lies outside.
    pub fn locate(&self, argument: &Path) -> Option<String> {
        if !argument.is_absolute()
            && let Some(path) = path::resolve(&self.here, &name::of_path(argument))
        {
            return Some(path);
        }
        let full = argument.canonicalize().unwrap_or_else(|_| argument.into());
        path::resolve("", &name::of_path(full.strip_prefix(&self.root).ok()?))
    }
}
