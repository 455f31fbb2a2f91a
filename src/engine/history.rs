//! The earlier versions of a scope, from git and from the journal.

use std::collections::BTreeSet;
use std::sync::Arc;

use gix::ObjectId;
use itertools::Itertools;

use super::config::Config;
use super::discovery::classify;
use super::former;
use super::listing::journalled_name;
use super::load::{Loader, Wanted};
use crate::error::Result;
use crate::formats;
use crate::formats::format::Format;
use crate::formats::project::Past;
use crate::git::{File, Git, Journal, Origin, PathRevision, Reach};
use crate::git::{Memo, fingerprint};
use crate::index::history::{Gap, History, LinePrint, Version, Versions};
use crate::index::scope::Scope;
use crate::model::document::Document;
use crate::model::kind::{Ids, Kind, Reason};
use crate::stability::moves::{self, Unpaired};
use crate::text::limits;
use crate::text::path::{self, RepoPath};
use crate::text::source::Source;

/// Where a repository's default branch may be, likeliest first.
const DEFAULT_BRANCHES: [&str; 5] = [
    "refs/heads/main",
    "refs/heads/master",
    "refs/remotes/origin/HEAD",
    "refs/remotes/origin/main",
    "refs/remotes/origin/master",
];
/// So many files are tried for the earlier self of one that has moved.
const LIKELIEST: usize = 8;

/// When a commit removed more files than this, the likeliest are tried before all are read.
const MASS_MOVE: usize = 32;

pub struct GitHistory<'a> {
    pub loader: &'a Loader<'a>,
    pub config: &'a Config,
    pub journal: Option<&'a Journal>,
}

pub fn open_journal(git: &Git) -> Result<Journal> {
    Journal::open(git, journalled_name().unwrap_or_default())
}

impl History for GitHistory<'_> {
    fn committed(&self, path: &str, tips: &[ObjectId], reach: Reach) -> Result<Versions> {
        let Some(git) = self.git() else { return Ok(Versions::default()) };
        match self.read(git, None, path, tips, reach) {
            Err(_) if git.is_partial() => {
                Ok(Versions { versions: Vec::new(), gap: Some(Gap::Partial) })
            }
            read => read,
        }
    }

    fn versions(&self, path: &str, tips: &[ObjectId], reach: Reach) -> Result<Versions> {
        let mut past = Versions::default();
        if let Some(journal) = self.journal
            && let Some((git, tip)) = journal.history()
        {
            let recorded = self.read(git, Some(journal), path, &[tip], Reach::default());
            past = recorded.map_err(|error| journal.damaged(&error))?;
        }
        past.extend(self.committed(path, tips, reach)?);
        Ok(past)
    }

    fn file_versions(&self, path: &str, tips: &[ObjectId]) -> Result<Vec<Version>> {
        let Some(git) = self.git() else { return Ok(Vec::new()) };
        let found = git.path_history(tips, path, Reach::default(), &|_, _| Ok(None))?;
        Ok(found.revisions.iter().map(|revision| version(revision, false, None)).collect())
    }

    fn authored(&self, commit: ObjectId) -> Result<i64> {
        self.git().map_or(Ok(0), |git| git.authored(commit))
    }

    fn parent(&self, commit: ObjectId) -> Option<ObjectId> {
        let git = self.git()?;
        let &parent = git.commit(commit).ok()?.parents.first()?;
        git.commit(parent).is_ok().then_some(parent)
    }

    fn merge_base(&self, one: ObjectId, other: ObjectId) -> Option<ObjectId> {
        self.git()?.merge_base(one, other).ok().flatten()
    }

    fn branch_tips(&self) -> Result<Vec<ObjectId>> {
        self.git().map_or(Ok(Vec::new()), Git::branch_tips)
    }

    fn default_branches(&self) -> Result<Vec<ObjectId>> {
        let Some(git) = self.git() else { return Ok(Vec::new()) };
        DEFAULT_BRANCHES.iter().filter_map(|name| git.try_resolve(name).transpose()).collect()
    }

    fn source(&self, commit: ObjectId, path: &str, later: &Source) -> Result<Option<Arc<Source>>> {
        let (workspace, Some(git)) = (self.loader.workspace, self.git()) else { return Ok(None) };
        let origin = Origin::Tree(git.commit(commit)?.tree);
        let read = |path: RepoPath, file: File| {
            let text = file.text(Some(git), limits::DOCUMENT_BYTES)?;
            Ok(text.map(|(text, encoding)| Source::new(path, text, encoding)))
        };
        if let Some(file) = origin.find(workspace, path)? {
            return read(path.into(), file);
        }
        let former = self.loader.formers.of(workspace, commit)?;
        for (path, blob) in former.may_have_become(path).into_iter().take(LIKELIEST) {
            let is_alike = |old: &Arc<Source>| former::is_alike(old, later);
            if let Some(old) = read(path.into(), File::Blob(blob))?.filter(is_alike) {
                return Ok(Some(old));
            }
        }
        Ok(None)
    }

    fn has_left_its_file(&self, commit: ObjectId, line: LinePrint) -> Result<bool> {
        let Some(git) = self.git() else { return Ok(false) };
        Ok(self.loader.formers.of(self.loader.workspace, commit)?.lost(git, line))
    }

    fn is_shallow(&self) -> bool {
        self.git().is_some_and(Git::is_shallow)
    }

    fn memo(&self) -> Option<Memo<'_>> {
        let settings = fingerprint(&self.config.sources);
        Some(Memo { git: self.git()?, cache: &self.loader.workspace.cache, settings })
    }
}

impl<'a> GitHistory<'a> {
    fn git(&self) -> Option<&'a Git> {
        self.loader.workspace.git()
    }

    fn read(
        &self,
        git: &Git,
        journal: Option<&Journal>,
        path: &str,
        tips: &[ObjectId],
        reach: Reach,
    ) -> Result<Versions> {
        let class = classify(path, self.config).unwrap_or(formats::unnamed(Reason::Source));
        let files_of = |revision: &PathRevision, barren: &mut _| {
            git.files(revision, |file| self.may_be_part(file, &revision.path), barren)
        };
        // A file that was renamed is read as what it is today. A folder's are each read as they are named.
        let class_of = |file: &str, is_folder: bool| match journalling(file) {
            Some(format) => (format.classify)(file),
            None if is_folder => classify(file, self.config),
            None => Some(class),
        };
        let families = self.config.families();
        let parse = |files: Vec<(RepoPath, File)>, is_folder| {
            let mut wanted = Vec::new();
            for (path, file) in files {
                let Some(class) = class_of(&path, is_folder) else { continue };
                wanted.push((
                    path,
                    class,
                    journal.map_or(Ok(file.clone()), |own| own.hold(&file))?,
                ));
            }
            self.loader.documents(&wanted, families)
        };
        let renamed = |revision: &PathRevision, removed: &[(String, ObjectId)]| {
            let own = files_of(revision, &mut Default::default())?;
            earlier_path(revision, &own, removed, &|files| parse(files, revision.is_folder()))
        };
        let walk = || git.path_history(tips, path, reach, &renamed);
        // A walk that stops early is short, and may stop at any commit.
        let path_history = match self.memo().filter(|_| journal.is_none() && !reach.is_limited()) {
            Some(memo) => memo.get_or(
                tips,
                |own| path::is_within(own, path),
                &("revisions", path, reach),
                walk,
            )?,
            None => walk()?,
        };
        let mut barren = Default::default();
        let files = path_history.revisions.iter().map(|revision| files_of(revision, &mut barren));
        let files = files.collect::<Result<Vec<_>>>()?;
        git.prefetch(files.iter().flatten().map(|(_, file)| file));
        if journal.is_none() {
            // All at once, which is done in parallel and leaves each in the loader's cache.
            let all = path_history.revisions.iter().zip(&files).flat_map(|(revision, files)| {
                files.iter().filter_map(|(path, file)| {
                    let class = class_of(path, revision.is_folder())?;
                    Some(Wanted { path, file, class, otherwise: None })
                })
            });
            self.loader.parse(&all.collect_vec(), families)?;
        }
        let mut versions = Vec::new();
        for (revision, files) in path_history.revisions.iter().zip(files) {
            let mut scopes = Scope::all(&parse(files, revision.is_folder())?);
            scopes.retain(|scope| *scope.path == *revision.path);
            versions.push(version(revision, journal.is_some(), scopes.pop()));
        }
        Ok(Versions { versions, gap: path_history.cut_short.then_some(Gap::Shallow) })
    }

    /// Whether a file may belong to the scope that `folder` is. Only its content can tell that of a
    /// file that lies directly in the folder.
    fn may_be_part(&self, file: &str, folder: &str) -> bool {
        let may_define =
            || classify(file, self.config).is_some_and(|own| own.kind.ids == Ids::Stable);
        match formats::folder_of(file) {
            Some(own) => own == folder,
            None => path::parent(file) == folder && may_define(),
        }
    }
}

impl Past for GitHistory<'_> {
    fn file(&self, document: &Document) -> Option<Arc<formats::File>> {
        self.loader.file(document)
    }

    fn read_as(
        &self,
        path: &RepoPath,
        kind: &'static Kind,
        file: &File,
    ) -> Result<Option<Arc<formats::File>>> {
        let wanted = Wanted { path, file, class: kind.because(Reason::Named), otherwise: None };
        Ok(self.loader.parse(&[wanted], self.config.families())?.pop().and_then(|own| own.file))
    }

    fn subfolders(
        &self,
        folder: &str,
        tips: &[ObjectId],
        reach: Reach,
    ) -> Result<BTreeSet<String>> {
        self.git().map_or(Ok(BTreeSet::new()), |git| git.subfolders(folder, tips, reach))
    }
}

/// The path from which a revision was renamed. `own` are its files, and `removed` those that its commit took away.
fn earlier_path(
    revision: &PathRevision,
    own: &[(RepoPath, File)],
    removed: &[(String, ObjectId)],
    parse: &impl Fn(Vec<(RepoPath, File)>) -> Result<Vec<Arc<Document>>>,
) -> Result<Option<String>> {
    let Some((first, _)) = own.first() else { return Ok(None) };
    let is_journalled = journalling(first).is_some();
    let among = |is_wanted: &dyn Fn(&str, ObjectId) -> bool| -> Result<Option<String>> {
        let wanted = removed.iter().filter(|(path, id)| is_wanted(path, *id));
        let wanted = wanted.filter(|(path, _)| journalling(path).is_some() == is_journalled);
        let files = wanted.map(|(path, id)| (path.as_str().into(), File::Blob(*id))).collect_vec();
        if files.is_empty() {
            return Ok(None);
        }
        let (old, new) = (parse(files)?, parse(own.to_vec())?);
        let moves = moves::pair(&Unpaired::all(&old), &Unpaired::all(&new));
        Ok(Some(moves.earlier(&revision.path).into_owned()).filter(|own| **own != *revision.path))
    };
    if removed.len() > MASS_MOVE && !revision.is_folder() {
        if let Some(same_content) = among(&|_, id| id == revision.state())? {
            return Ok(Some(same_content));
        }
        let name = path::file_name(&revision.path);
        if let Some(same_name) = among(&|path, _| path::file_name(path) == name)? {
            return Ok(Some(same_name));
        }
    }
    among(&|_, _| true)
}

fn version(revision: &PathRevision, in_journal: bool, scope: Option<Scope>) -> Version {
    let parents = revision.parents.clone();
    Version { commit: revision.commit, in_journal, state: revision.state(), parents, scope }
}

/// The format in whose journalled folder `path` lies.
fn journalling(path: &str) -> Option<&'static Format> {
    formats::owner(path).filter(|(_, own)| own.is_journalled).map(|(format, _)| format)
}
