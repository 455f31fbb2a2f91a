//! The repository's commits, refs and objects.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::objs::{CommitRefIter, Find, Kind};
use itertools::Itertools;
use rayon::prelude::*;

use super::busy_trees::BusyTrees;
use super::lookups::Lookups;
use super::subprocess;
use super::tree::TreeEntry;
use crate::error::{Context, Error, Result};

pub struct Git {
    pub(super) repo: gix::Repository,
    pub(super) lookups: RefCell<Lookups>,
    pub(super) busy_trees: RefCell<BusyTrees>,
    is_whole: OnceCell<bool>,
}

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: ObjectId,
    pub tree: ObjectId,
    pub parents: Vec<ObjectId>,
    /// Seconds since the epoch.
    pub committed: i64,
}

pub fn short(id: ObjectId) -> String {
    id.to_hex_with_len(7).to_string()
}

impl Git {
    pub(super) fn new(repo: gix::Repository) -> Self {
        let (lookups, busy_trees, is_whole) = Default::default();
        Self { repo, lookups, busy_trees, is_whole }
    }

    /// The repository around the current directory, as git would find it. `None` outside one.
    pub fn discover() -> Result<Option<Self>> {
        let here = std::env::current_dir().context("cannot read the current directory")?;
        let found = gix::ThreadSafeRepository::discover_with_environment_overrides_opts(
            &here,
            gix::discover::upwards::Options {
                match_ceiling_dir_or_error: false,
                ..Default::default()
            },
            // In a container the checkout has another owner, and gix would then refuse large blobs.
            |options, _| options.config_overrides(["gitoxide.objects.allocLimitIfReducedTrust=0"]),
        );
        match found {
            Ok(repo) => Ok(Some(Self::new(repo.into()))),
            Err(error) if is_outside_git(&error, &here) => Ok(None),
            Err(error) => Err(error).context("cannot open the git repository"),
        }
    }

    pub fn work_tree(&self) -> Option<&Path> {
        self.repo.workdir()
    }

    /// This worktree's own git directory.
    pub fn dir(&self) -> PathBuf {
        self.repo.current_dir().join(self.repo.git_dir())
    }

    /// The git directory that all the worktrees share.
    pub fn common_dir(&self) -> PathBuf {
        self.repo.current_dir().join(self.repo.common_dir())
    }

    pub fn is_shallow(&self) -> bool {
        self.repo.is_shallow().unwrap_or(false)
    }

    pub fn is_partial(&self) -> bool {
        let config = self.repo.config_snapshot();
        let mut remotes = config.sections_by_name("remote").into_iter().flatten();
        config.string("extensions.partialClone").is_some()
            || remotes.any(|remote| remote.value("promisor").is_some())
    }

    /// Whether it has all of its history.
    pub fn is_whole(&self) -> bool {
        *self.is_whole.get_or_init(|| !self.is_shallow() && !self.is_partial())
    }

    /// gix reads objects in any repository, but refs only when they are files.
    fn has_reftable(&self) -> bool {
        self.repo.config_snapshot().string("extensions.refStorage").is_some_and(|s| s != "files")
    }

    /// `None` on an unborn branch.
    pub fn head(&self) -> Result<Option<ObjectId>> {
        if self.has_reftable() {
            return subprocess::resolve(self, "HEAD");
        }
        let head = self.repo.head().context("cannot read HEAD")?;
        Ok(head.id().map(gix::Id::detach))
    }

    /// The commit that a revision names, if the repository has it.
    pub fn try_resolve(&self, revision: &str) -> Result<Option<ObjectId>> {
        if self.has_reftable() {
            return subprocess::resolve(self, revision);
        }
        let object = self.repo.rev_parse_single(revision).and_then(|id| id.object());
        Ok(object.and_then(|object| object.peel_to_commit()).ok().map(|commit| commit.id))
    }

    pub fn resolve(&self, revision: &str) -> Result<ObjectId> {
        let found = self.try_resolve(revision)?;
        found.ok_or_else(|| self.absent(format!("{revision} is not a commit in this repository")))
    }

    /// An error about history that is not here, with the way to get it.
    pub fn absent(&self, message: String) -> Error {
        Error::new(message).help(if self.is_shallow() {
            "this clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
        } else {
            "check the name, or run `git fetch`"
        })
    }

    /// The parents of the next commit: HEAD, and whatever is being merged into it.
    pub fn heads(&self) -> Result<Vec<ObjectId>> {
        Ok(self.head()?.into_iter().chain(self.merge_heads()?).collect())
    }

    fn merge_heads(&self) -> Result<Vec<ObjectId>> {
        let listed = match std::fs::read_to_string(self.dir().join("MERGE_HEAD")) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => String::new(),
            read => read.context("cannot read MERGE_HEAD")?,
        };
        // A clean merge runs its hook before it writes MERGE_HEAD, and names the heads in variables.
        let variables = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let named = variables.filter_map(|name| Some(name.strip_prefix("GITHEAD_")?.to_owned()));
        let names = listed.lines().map(str::to_owned).chain(named);
        let heads: Vec<_> = names.map(|name| self.resolve(name.trim())).try_collect()?;
        Ok(heads.into_iter().sorted().dedup().collect())
    }

    pub fn merge_base(&self, one: ObjectId, other: ObjectId) -> Result<Option<ObjectId>> {
        let found = self.repo.merge_base(one, other).context("cannot find the merge base")?;
        Ok(found.map(gix::Id::detach))
    }

    /// The tips of all local and remote-tracking branches.
    pub fn branch_tips(&self) -> Result<Vec<ObjectId>> {
        let tips: Vec<_> = if self.has_reftable() {
            subprocess::branch_tips(self)?
        } else {
            const DOING: &str = "cannot list the branches";
            let refs = self.repo.references().context(DOING)?;
            let local = refs.local_branches().context(DOING)?;
            let all = local.chain(refs.remote_branches().context(DOING)?).flatten();
            all.filter_map(|branch| branch.try_id().map(gix::Id::detach)).collect()
        };
        Ok(tips.into_iter().sorted().dedup().collect())
    }

    /// `None` when a shallow clone lacks it.
    pub fn try_commit(&self, id: ObjectId) -> Result<Option<Commit>> {
        let mut buffer = Vec::new();
        let failed =
            |error: &dyn Display| Error::new(format!("cannot read commit {}: {error}", short(id)));
        let found = self.repo.objects.try_find(&id, &mut buffer).map_err(|error| failed(&error))?;
        let Some(found) = found else { return Ok(None) };
        let fields = CommitRefIter::from_bytes(found.data, id.kind());
        let tree = { fields }.tree_id().map_err(|error| failed(&error))?;
        let committed = fields.committer().map_or(0, |committer| committer.seconds());
        Ok(Some(Commit { id, tree, parents: fields.parent_ids().collect(), committed }))
    }

    pub fn commit(&self, id: ObjectId) -> Result<Commit> {
        let found = self.try_commit(id)?;
        found.ok_or_else(|| self.absent(format!("commit {} is not in this clone", short(id))))
    }

    /// When a commit was first made, in seconds since the epoch. A rebase leaves that alone.
    pub fn authored(&self, id: ObjectId) -> Result<i64> {
        let commit = self.repo.find_commit(id).context(format_args!("cannot read commit {id}"))?;
        Ok(commit.author().map_or(0, |author| author.seconds()))
    }

    /// The file at `path` in a commit. `None` also when the clone lacks that commit.
    pub fn blob_at(&self, commit: ObjectId, path: &str) -> Result<Option<ObjectId>> {
        let Some(commit) = self.try_commit(commit)? else { return Ok(None) };
        Ok(self.entry(commit.tree, path)?.and_then(TreeEntry::blob))
    }

    /// A tree or blob, which git is asked to fetch when a partial clone lacks it.
    pub(super) fn object(&self, id: ObjectId, kind: Kind) -> Result<Vec<u8>> {
        if id.is_empty_tree() || id.is_empty_blob() {
            return Ok(Vec::new());
        }
        match self.repo.try_find_object(id) {
            Ok(Some(object)) => Ok(object.detach().data),
            Ok(None) if self.is_partial() => subprocess::fetch_object(self, id, kind),
            Ok(None) => Err(Error::new(format!("{kind} {id} is missing from the repository"))),
            Err(error) => Err(Error::new(format!("cannot read {kind} {id}: {error}"))),
        }
    }

    pub(super) fn blob_size(&self, id: ObjectId) -> Option<u64> {
        Some(self.repo.try_find_header(id).ok()??.size())
    }

    /// The ID that these bytes would have as a blob here.
    pub fn hash(&self, bytes: &[u8]) -> Option<ObjectId> {
        gix::objs::compute_hash(self.repo.object_hash(), Kind::Blob, bytes).ok()
    }
}

/// A `.git` that cannot be opened is an error, and never a folder outside git.
fn is_outside_git(error: &gix::Error, here: &Path) -> bool {
    use gix::discover::upwards::Error::{
        NoGitRepository, NoGitRepositoryWithinCeiling, NoGitRepositoryWithinFs,
    };
    match error.downcast_any_ref() {
        Some(NoGitRepository { .. }) => !here.ancestors().any(|folder| {
            let dot_git = folder.join(".git");
            dot_git.is_file() || dot_git.join("objects").exists()
        }),
        Some(NoGitRepositoryWithinCeiling { .. } | NoGitRepositoryWithinFs { .. }) => true,
        _ => false,
    }
}

/// Does `work` for each item, on several threads if there are enough of them to be worth it.
pub fn in_parallel<T: Sync, R: Send>(
    git: Option<&Git>,
    items: &[T],
    work: impl Fn(Option<&Git>, &T) -> R + Sync,
) -> Vec<R> {
    /// Fewer than this are done before the threads would have started.
    const FEW: usize = 4;
    if items.len() < FEW {
        return items.iter().map(|item| work(git, item)).collect();
    }
    let shared = git.map(|git| git.repo.clone().into_sync());
    let local = || shared.as_ref().map(|repo| Git::new(repo.to_thread_local()));
    // Each piece makes its own handle, and small pieces even out files of very different sizes.
    let piece = (items.len() / (8 * rayon::current_num_threads())).max(2);
    let pieces = items.par_iter().with_max_len(piece);
    pieces.map_init(local, |git, item| work(git.as_ref(), item)).collect()
}
