//! The revisions that one file or folder has had, through renames.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::rc::Rc;

use gix::ObjectId;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::tree::TreeEntry;
use super::{Cache, ChangedFile, Commit, File, Git};
use crate::error::Result;
use crate::text::path::{self, RepoPath};

/// A state of the file or folder, and the commit that gave it that state.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PathRevision {
    #[serde(with = "super::stored_id")]
    pub commit: ObjectId,
    pub path: Rc<str>,
    /// The parents of that commit which have it too.
    pub parents: Vec<Parent>,
    entry: TreeEntry,
}

/// A parent of a revision's commit, with the state that the file has there.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Parent {
    #[serde(with = "super::stored_id")]
    pub commit: ObjectId,
    #[serde(with = "super::stored_id")]
    pub state: ObjectId,
}

impl PathRevision {
    /// Equal for revisions with equal content.
    pub fn state(&self) -> ObjectId {
        self.entry.id()
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.entry, TreeEntry::Folder(_))
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PathHistory {
    /// Newest first.
    pub revisions: Vec<PathRevision>,
    /// A shallow clone ended before the file's history did.
    pub cut_short: bool,
}

/// Where a walk ends. By default, that is where the file was created.
#[derive(Debug, Clone, Copy, Default, Hash)]
pub struct Reach {
    /// Go no further back than this commit.
    pub commit: Option<ObjectId>,
    /// Go no further back than the state at this time, in seconds since the epoch.
    pub time: Option<i64>,
    /// Go on through commits that lack the file, until its last earlier life.
    pub past_absence: bool,
}

impl Reach {
    /// Through every earlier life of the file.
    pub const WHOLE: Self = Self { commit: None, time: None, past_absence: true };

    /// Whether it stops at a commit or a time, and not where the file begins.
    pub fn is_limited(self) -> bool {
        self.commit.is_some() || self.time.is_some()
    }

    pub fn back_to(commit: ObjectId) -> Self {
        Self { commit: Some(commit), ..Self::default() }
    }
}

/// Given a revision, and the Markdown files that its commit removed, the path that it was renamed from.
pub type Renamed<'a> = &'a dyn Fn(&PathRevision, &[(String, ObjectId)]) -> Result<Option<String>>;

/// A commit, and what it holds along the path: its root, each folder, and last the file.
struct CommitAtPath {
    commit: Commit,
    path: Rc<str>,
    chain: Vec<Option<TreeEntry>>,
    /// No later commit on this line had the file.
    searching: bool,
}

impl CommitAtPath {
    fn entry(&self) -> Option<TreeEntry> {
        self.chain.last().copied().flatten()
    }
}

impl Git {
    /// Most commits leave most folders alone, so the lookup stops at the first that `later` shares.
    fn step(
        &self,
        commit: Commit,
        path: Rc<str>,
        later: Option<&CommitAtPath>,
    ) -> Result<CommitAtPath> {
        let lookups = &mut *self.lookups.borrow_mut();
        let mut chain = vec![Some(TreeEntry::Folder(commit.tree))];
        for (depth, name) in path.split('/').enumerate() {
            if let Some(later) = later.filter(|later| later.chain[depth] == chain[depth]) {
                chain.extend_from_slice(&later.chain[depth + 1..]);
                break;
            }
            let later =
                later.and_then(|later| Some((later.chain[depth]?.tree()?, later.chain[depth + 1])));
            chain.push(match chain[depth] {
                _ if depth == 0 => lookups.top(self, &commit, name)?,
                Some(TreeEntry::Folder(tree)) => lookups.child(self, tree, name, later)?,
                _ => None,
            });
        }
        let searching = chain.last() == Some(&None) && later.is_none_or(|later| later.searching);
        Ok(CommitAtPath { commit, path, chain, searching })
    }

    /// Every parent of a merge is followed: an ID that lived only on a side branch was still used.
    pub fn path_history(
        &self,
        tips: &[ObjectId],
        path: &str,
        reach: Reach,
        renamed: Renamed,
    ) -> Result<PathHistory> {
        let mut path_history = PathHistory::default();
        let mut queue = Queue::default();
        self.lookups.borrow_mut().walks += 1;
        for &tip in tips {
            let step = self.step(self.commit(tip)?, path.into(), None)?;
            if step.entry().is_some() || reach.past_absence {
                queue.push(step);
            }
        }
        while let Some(mut step) = queue.pop() {
            // Commits that leave the whole top folder alone are passed in one stride.
            if !reach.is_limited() {
                let top = step.path.split('/').next().unwrap_or_default();
                let end = self.lookups.borrow_mut().rewind(self, step.commit.clone(), top)?;
                if end.id != step.commit.id {
                    step.chain[0] = Some(TreeEntry::Folder(end.tree));
                    queue.push(CommitAtPath { commit: end, ..step });
                    continue;
                }
            }
            let CommitAtPath { commit, path, .. } = &step;
            let revision = step.entry().map(|entry| PathRevision {
                commit: commit.id,
                path: path.clone(),
                parents: Vec::new(),
                entry,
            });
            let at_end = reach.commit == Some(commit.id)
                || reach.time.is_some_and(|time| commit.committed <= time);
            let (mut inherited, mut parents) = (false, Vec::new());
            for &parent in commit.parents.iter().filter(|_| !at_end) {
                let Some(parent) = self.lookups.borrow_mut().commit(self, parent)? else {
                    path_history.cut_short = true;
                    continue;
                };
                let mut earlier = self.step(parent, path.clone(), Some(&step))?;
                if let Some(revision) = revision.as_ref().filter(|_| earlier.entry().is_none()) {
                    let (old, new) = (earlier.commit.tree, commit.tree);
                    let removed = self.lookups.borrow_mut().removed(self, old, new)?;
                    if let Some(old_path) = renamed(revision, &removed)? {
                        earlier = self.step(earlier.commit, old_path.into(), None)?;
                    }
                }
                if let Some(entry) = earlier.entry() {
                    parents.push(Parent { commit: earlier.commit.id, state: entry.id() });
                }
                inherited |= earlier.entry() == step.entry() && earlier.path == step.path;
                if earlier.entry().is_some() || (reach.past_absence && earlier.searching) {
                    queue.push(earlier);
                }
            }
            let revision = revision.filter(|_| !inherited);
            path_history.revisions.extend(revision.map(|own| PathRevision { parents, ..own }));
        }
        Ok(path_history)
    }

    /// The names of the folders that have lain directly in `folder`. Of the root, only the tips are read.
    pub fn subfolders(
        &self,
        folder: &str,
        tips: &[ObjectId],
        reach: Reach,
    ) -> Result<BTreeSet<String>> {
        let trees: Vec<_> = if folder.is_empty() {
            tips.iter().map(|&tip| self.commit(tip).map(|commit| commit.tree)).try_collect()?
        } else {
            let history = self.path_history(tips, folder, reach, &|_, _| Ok(None))?;
            history.revisions.iter().filter_map(|own| own.entry.tree()).collect()
        };
        let mut names = BTreeSet::new();
        for tree in trees {
            let children = self.children(tree)?.into_iter();
            names.extend(children.filter_map(|(name, own)| own.tree().map(|_| name)));
        }
        Ok(names)
    }

    /// For each item, whether any commit up to `tip` made a change that `has` it. `name` is the kind of
    /// question and its items, by which the cache knows the answer.
    pub fn ever(
        &self,
        cache: &Cache,
        tip: ObjectId,
        name: (&str, &[&str]),
        has: impl Fn(&ChangedFile) -> Vec<bool>,
    ) -> Result<Vec<bool>> {
        let (mut ever, mut is_new) = (vec![false; name.1.len()], false);
        let (mut pending, mut seen) = (vec![tip], FxHashSet::default());
        while let Some(id) = pending.pop().filter(|_| ever.contains(&false)) {
            let mut add =
                |found: Vec<bool>| ever.iter_mut().zip(found).for_each(|(ever, is)| *ever |= is);
            if let Some(known) = cache.get(&(id, name)) {
                add(known);
            } else if let Some(commit) = self.try_commit(id)? {
                let parent =
                    commit.parents.first().map(|&id| self.try_commit(id)).transpose()?.flatten();
                let before = parent.map_or(id.kind().empty_tree(), |parent| parent.tree);
                self.changes(before, commit.tree)?.iter().for_each(|change| add(has(change)));
                pending.extend(commit.parents.into_iter().filter(|&parent| seen.insert(parent)));
                is_new = true;
            }
        }
        if is_new && self.is_whole() {
            cache.put(&(tip, name), &ever);
        }
        Ok(ever)
    }

    /// The file of a revision, or the wanted files in its folder. `barren` remembers the subfolders
    /// that hold none, so that the next revision does not open them again.
    pub fn files(
        &self,
        revision: &PathRevision,
        is_wanted: impl Fn(&str) -> bool,
        barren: &mut FxHashSet<(String, ObjectId)>,
    ) -> Result<Vec<(RepoPath, File)>> {
        let (mut files, mut opened) = (Vec::<(RepoPath, File)>::new(), Vec::new());
        let mut pending = vec![(revision.path.to_string(), revision.entry)];
        while let Some((path, entry)) = pending.pop() {
            match entry {
                TreeEntry::File(id) if *path == *revision.path || is_wanted(&path) => {
                    files.push((path.into(), File::Blob(id)))
                }
                TreeEntry::Folder(tree) if !barren.contains(&(path.clone(), tree)) => {
                    let children = self.children(tree)?.into_iter();
                    pending.extend(children.map(|(name, own)| (path::child(&path, &name), own)));
                    opened.push((path, tree));
                }
                _ => {}
            }
        }
        files.sort_by(|a, b| a.0.cmp(&b.0));
        let holding: FxHashSet<_> =
            files.iter().flat_map(|(file, _)| path::ancestors(file)).collect();
        barren.extend(opened.into_iter().filter(|(folder, _)| !holding.contains(&**folder)));
        Ok(files)
    }
}

/// Commits to visit, each once: newest first, and in the order found when times tie.
#[derive(Default)]
struct Queue {
    order: BinaryHeap<(i64, Reverse<usize>)>,
    steps: Vec<Option<CommitAtPath>>,
    seen: FxHashSet<ObjectId>,
}

impl Queue {
    fn push(&mut self, step: CommitAtPath) {
        if self.seen.insert(step.commit.id) {
            self.order.push((step.commit.committed, Reverse(self.steps.len())));
            self.steps.push(Some(step));
        }
    }

    fn pop(&mut self) -> Option<CommitAtPath> {
        let (_, Reverse(index)) = self.order.pop()?;
        let step = self.steps[index].take();
        if self.order.is_empty() {
            self.steps.clear();
        }
        step
    }
}
