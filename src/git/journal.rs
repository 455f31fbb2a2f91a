//! The journal: the history of a folder that git ignores.
//!
//! It is a bare repository under the worktree's git directory, with one branch whose tree mirrors
//! the project's paths. Objects are written before the branch moves, and the branch moves by a
//! rename, so a run that is killed leaves the last state whole.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::bstr::BString;
use gix::objs::tree::{Editor, EntryKind};
use gix::objs::{self, Kind};

use super::tree::TreeEntry;
use super::{File, Git, name, owner};
use crate::error::{Context, Error, Result};
use crate::text::path::RepoPath;

const BRANCH: &str = "refs/heads/journal";
/// In the journal's own configuration, as `reqgate.version`.
const VERSION: i64 = 1;
/// An empty file that stands in for the journal until there is something to record.
const STARTED: &str = "started";

pub struct Journal {
    folder: PathBuf,
    holds: &'static str,
    /// `None` until something is recorded.
    recorded: Option<(Git, ObjectId)>,
    /// Makes a second run wait. The system releases it however this one ends.
    _lock: Option<fs::File>,
}

impl Journal {
    fn folder(git: &Git) -> PathBuf {
        git.dir().join("reqgate").join("journal")
    }

    pub fn exists(git: &Git) -> bool {
        Self::folder(git).symlink_metadata().is_ok()
    }

    /// Whether a run has looked for features here before, whether or not it found any.
    pub fn has_started(git: &Git) -> bool {
        Self::exists(git) || Self::folder(git).with_file_name(STARTED).exists()
    }

    pub fn start_empty(git: &Git) -> std::io::Result<()> {
        let marker = Self::folder(git).with_file_name(STARTED);
        let home = marker.parent().unwrap_or(&marker);
        fs::create_dir_all(home)?;
        fs::write(&marker, "")?;
        owner::restore(home, &marker);
        Ok(())
    }

    /// `holds` is the name of the folder whose history it keeps.
    pub fn open(git: &Git, holds: &'static str) -> Result<Self> {
        let folder = Self::folder(git);
        // A read-only git directory can still be read, and `record` then says that it failed.
        let lock = folder.parent().and_then(|parent| {
            fs::create_dir_all(parent).ok()?;
            let file =
                fs::File::options().create(true).append(true).open(parent.join("lock")).ok()?;
            owner::restore(parent, &parent.join("lock"));
            file.lock().ok().map(|()| file)
        });
        let mut journal = Self { folder, holds, recorded: None, _lock: lock };
        if Self::exists(git) {
            journal.recorded =
                Some(read(&journal.folder).map_err(|error| journal.damaged(&error))?);
        }
        Ok(journal)
    }

    pub fn damaged(&self, error: &Error) -> Error {
        let error = error.to_string();
        let cause =
            error.lines().next().unwrap_or_default().replace("is not in this clone", "is missing");
        Error::new(format!("the journal at {} cannot be read: {cause}", self.folder.display()))
            .help(format_args!("restore it, or move that folder away to start a new one; a git-ignored {}/ then loses its history", self.holds))
    }

    /// Its repository, and its latest commit.
    pub fn history(&self) -> Option<(&Git, ObjectId)> {
        self.recorded.as_ref().map(|(git, tip)| (git, *tip))
    }

    /// A file of its history, in a form that can be read without it.
    pub fn hold(&self, file: &File) -> Result<File> {
        let (Some((git, _)), File::Blob(id)) = (self.history(), file) else {
            return Ok(file.clone());
        };
        let bytes = git.object(*id, Kind::Blob).map_err(|error| self.damaged(&error))?;
        Ok(File::Held(bytes.into(), Some(*id)))
    }

    /// Everything as last recorded.
    pub fn files(&self) -> Result<BTreeMap<RepoPath, File>> {
        let Some((git, tip)) = self.history() else { return Ok(BTreeMap::new()) };
        let mut listed = Vec::new();
        let mut add =
            |path: &str, entry: TreeEntry| listed.extend(entry.blob().map(|id| (path.into(), id)));
        let walked = git.commit(tip).and_then(|commit| git.walk(commit.tree, "", &mut add));
        walked.map_err(|error| self.damaged(&error))?;
        listed.into_iter().map(|(path, id)| Ok((path, self.hold(&File::Blob(id))?))).collect()
    }

    /// Makes these files, and no others, the latest state.
    pub fn record(&mut self, files: &BTreeMap<RepoPath, File>) -> Result<()> {
        let folder = &self.folder;
        let failed = |error| {
            Error::new(format!("the journal at {} cannot be written: {error}", folder.display()))
        };
        if self.recorded.is_none() && !files.is_empty() {
            self.recorded = Some(create(folder).map_err(failed)?);
            // Moving the journal away must start afresh.
            let _ = fs::remove_file(folder.with_file_name(STARTED));
        }
        if let Some((git, tip)) = &mut self.recorded {
            *tip = commit(git, Some(*tip), files).map_err(failed)?;
            owner::restore(folder.parent().unwrap_or(folder), &folder.join(BRANCH));
        }
        Ok(())
    }
}

fn open(folder: &Path) -> Result<Git> {
    // Isolated, or a hook's GIT_DIR and GIT_INDEX_FILE would apply to it too.
    let options = gix::open::Options::isolated().open_path_as_is(true);
    Ok(Git::new(gix::open_opts(folder, options).context("it is not a repository")?))
}

fn read(folder: &Path) -> Result<(Git, ObjectId)> {
    let git = open(folder)?;
    let config =
        fs::read_to_string(folder.join("config")).context("cannot read its configuration")?;
    let version =
        config.lines().find_map(|line| line.trim().strip_prefix("version = ")?.parse::<i64>().ok());
    if version.is_some_and(|version| version > VERSION) {
        return Err(Error::new("a newer reqgate wrote it"));
    }
    let tip = git.head()?.ok_or_else(|| Error::new("its latest commit is missing"))?;
    Ok((git, tip))
}

/// It is built beside its place and then renamed, so a journal that exists is whole.
fn create(folder: &Path) -> Result<(Git, ObjectId)> {
    let build = || -> std::io::Result<tempfile::TempDir> {
        let draft = tempfile::tempdir_in(folder.parent().unwrap_or(folder))?;
        fs::create_dir(draft.path().join("objects"))?;
        fs::create_dir_all(draft.path().join("refs/heads"))?;
        fs::write(draft.path().join("HEAD"), format!("ref: {BRANCH}\n"))?;
        let config = format!(
            "[core]\n\trepositoryformatversion = 0\n\tbare = true\n[reqgate]\n\tversion = {VERSION}\n"
        );
        fs::write(draft.path().join("config"), config)?;
        Ok(draft)
    };
    let draft = build().context("cannot create it")?;
    commit(&open(draft.path())?, None, &BTreeMap::new())?;
    fs::rename(draft.path(), folder).context("cannot create it")?;
    read(folder)
}

fn commit(
    git: &Git,
    parent: Option<ObjectId>,
    files: &BTreeMap<RepoPath, File>,
) -> Result<ObjectId> {
    let tree = write_tree(git, files)?;
    if let Some(parent) = parent
        && git.commit(parent)?.tree == tree
    {
        return Ok(parent);
    }
    let author = gix::actor::Signature {
        name: "reqgate".into(),
        email: "".into(),
        time: gix::date::Time::now_utc(),
    };
    let commit = objs::Commit {
        tree,
        parents: parent.into_iter().collect(),
        committer: author.clone(),
        author,
        encoding: None,
        message: "Record ignored features\n".into(),
        extra_headers: Vec::new(),
    };
    let id = git.repo.write_object(&commit).context("cannot write a commit")?.detach();
    let point = || -> std::io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(git.dir())?;
        writeln!(draft, "{id}")?;
        draft.persist(git.dir().join(BRANCH)).map(drop).map_err(|error| error.error)
    };
    point().context("cannot move its branch")?;
    Ok(id)
}

fn write_tree(git: &Git, files: &BTreeMap<RepoPath, File>) -> Result<ObjectId> {
    let repo = &git.repo;
    let mut editor = Editor::new(objs::Tree::empty(), &repo.objects, repo.object_hash());
    for (path, file) in files {
        let File::Held(bytes, _) = file else { continue };
        let blob = repo.write_blob(bytes).context("cannot write a file")?.detach();
        let names = path.split('/').map(|name| BString::from(&*name::bytes(name)));
        editor.upsert(names, EntryKind::Blob, blob).context("cannot write a folder")?;
    }
    editor
        .write(|tree| repo.write_object(tree).map(gix::Id::detach))
        .context("cannot write a folder")
}
