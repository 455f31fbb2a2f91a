//! Listing and reading the source files of a revision.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::code::{self, SOURCE_BYTES, paths};
use crate::engine::config::Config;
use crate::engine::listing;
use crate::engine::load::Loader;
use crate::engine::sources::Search;
use crate::error::Result;
use crate::git::{File, Git, Origin, ReadError, Workspace, in_parallel};
use crate::model::code::SourceFile;
use crate::model::document::Skipped;
use crate::text::path::RepoPath;
use crate::text::source::Source;

#[derive(Default)]
pub struct Listing {
    pub files: BTreeMap<RepoPath, File>,
    /// The folders of other people's code that hold a wanted file.
    pub vendored: BTreeSet<String>,
}

impl Listing {
    fn add(&mut self, path: &str, file: File) {
        match paths::vendored_folder(path) {
            Some(folder) if self.vendored.contains(folder) => {}
            Some(folder) => drop(self.vendored.insert(folder.into())),
            None => drop(self.files.insert(path.into(), file)),
        }
    }

    /// Exactly these files, wherever they lie.
    pub fn given(files: impl Iterator<Item = (RepoPath, File)>) -> Self {
        Self { files: files.collect(), vendored: BTreeSet::new() }
    }

    /// Every wanted file that the configuration does not exclude.
    pub fn scan(
        workspace: &Workspace,
        origin: Origin,
        config: &Config,
        wanted: fn(&str) -> bool,
    ) -> Result<Self> {
        let mut listing = Self::default();
        let wanted = |path: &str| wanted(path) && !config.excludes(path);
        for (path, file) in listing::matching(workspace, origin, &wanted)? {
            listing.add(&path, file);
        }
        Ok(listing)
    }

    /// Those of these files that the revision has.
    pub fn of<'a>(
        workspace: &Workspace,
        origin: Origin,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self> {
        let mut listing = Self::default();
        for path in paths {
            let found = origin.follow(workspace, path)?.filter(|(reached, _)| reached == path);
            found.into_iter().for_each(|(_, file)| listing.add(path, file));
        }
        Ok(listing)
    }

    /// Gives each file that passes the search to `digest`, parsed.
    pub fn parse<T: Send>(
        &self,
        loader: &Loader,
        search: &Search<impl Fn(&Source) -> bool + Sync>,
        digest: impl Fn(Arc<SourceFile>) -> Option<T> + Sync,
    ) -> Result<Digested<T>> {
        let (sources, cache, workspace) =
            (&loader.sources, &loader.workspace.cache, loader.workspace);
        let is_on_disk = self.files.values().any(|file| matches!(file, File::Disk(..)));
        let index =
            workspace.git().filter(|_| is_on_disk).map(|_| workspace.index()).transpose()?;
        self.each(workspace, |git, path, file| {
            let identified = index.zip(git).map(|(index, git)| index.identified(git, path, file));
            let identified = identified.as_ref().unwrap_or(file);
            Ok(sources.parse((git, cache), path, identified, search)?.and_then(&digest))
        })
    }

    pub fn parse_all(&self, loader: &Loader) -> Result<Digested<Arc<SourceFile>>> {
        self.parse(loader, &Search::new(&"any", |_| true), Some)
    }

    /// Gives the text of each file to `digest`.
    pub fn read<T: Send>(
        &self,
        workspace: &Workspace,
        digest: impl Fn(Arc<Source>) -> Option<T> + Sync,
    ) -> Result<Digested<T>> {
        self.each(workspace, |git, path, file| {
            code::decode(path, file.read(git, SOURCE_BYTES)?).map(&digest).map_err(ReadError::File)
        })
    }

    /// Digests the files in parallel. One that cannot be read is skipped, and never stops the run.
    fn each<T: Send>(
        &self,
        workspace: &Workspace,
        digest: impl Fn(Option<&Git>, &RepoPath, &File) -> Result<Option<T>, ReadError> + Sync,
    ) -> Result<Digested<T>> {
        let read = |git: Option<&Git>, &(path, file): &(_, _)| match digest(git, path, file) {
            Ok(kept) => Ok(Ok(kept)),
            Err(ReadError::Repository(_)) if git.is_some_and(Git::is_partial) => {
                Ok(Err("this partial clone cannot fetch it".into()))
            }
            Err(error) => error.cause().map(Err),
        };
        workspace.git().inspect(|git| git.prefetch(self.files.values()));
        let files: Vec<_> = self.files.iter().collect();
        let outcomes = in_parallel(workspace.git(), &files, read);
        let skipped =
            |path: &str, reason| Skipped { path: path.into(), reason, is_included: false };
        let vendored =
            self.vendored.iter().map(|own| skipped(own, "its code is vendored or built".into()));
        let mut digested = Digested { kept: Vec::new(), skipped: vendored.collect() };
        for ((path, _), outcome) in files.into_iter().zip(outcomes) {
            match outcome? {
                Ok(kept) => digested.kept.extend(kept),
                Err(reason) => digested.skipped.push(skipped(path, reason)),
            }
        }
        Ok(digested)
    }
}

pub struct Digested<T> {
    /// By path.
    pub kept: Vec<T>,
    pub skipped: Vec<Skipped>,
}
