//! What walks through history have read, kept so that the next document's walk reads none of it again.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use gix::ObjectId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Commit, Git, TreeEntry, remembered};
use crate::error::Result;
use crate::text::path;

/// A walk that has met this many new commits is likely to go on, and is worth reading ahead for.
const LONG_WALK: usize = 128;
/// The most commits that are read ahead at once.
const BATCH: usize = 4096;
/// So many neighbouring trees show which way their deltas run.
const SAMPLE: usize = 16;

type Differences = FxHashMap<String, [Option<TreeEntry>; 2]>;
pub type Removed = Rc<[(String, ObjectId)]>;

#[derive(Default)]
pub struct Lookups {
    graph: OnceCell<Option<gix::commitgraph::Graph>>,
    commits: FxHashMap<ObjectId, Option<Commit>>,
    /// By the name of what stands at the root.
    tops: FxHashMap<String, Top>,
    differences: FxHashMap<(ObjectId, ObjectId), Differences>,
    removed: FxHashMap<(ObjectId, ObjectId), Removed>,
    pub walks: usize,
    pub last_changes: FxHashMap<ObjectId, super::memo::LastChange>,
    /// What is known of who wrote the lines that each commit has.
    pub writers: FxHashMap<ObjectId, super::blame::KnownWriters>,
}

#[derive(Default)]
struct Top {
    /// What each root tree has under this name.
    entries: FxHashMap<ObjectId, Option<TreeEntry>>,
    /// For each commit, where `rewind` ends.
    rewound: FxHashMap<ObjectId, ObjectId>,
}

impl Lookups {
    /// `None` when a shallow clone lacks it.
    pub fn commit(&mut self, git: &Git, id: ObjectId) -> Result<Option<Commit>> {
        let graph = self.graph.get_or_init(|| git.repo.commit_graph_if_enabled().ok().flatten());
        let in_graph = |graph: &gix::commitgraph::Graph| {
            let commit = graph.commit_by_id(id)?;
            let parents = commit.iter_parents().map(|place| Some(graph.id_at(place.ok()?).into()));
            let (tree, committed) =
                (commit.root_tree_id().into(), commit.committer_timestamp() as i64);
            Some(Commit { id, tree, parents: parents.collect::<Option<_>>()?, committed })
        };
        let read = || {
            graph
                .as_ref()
                .and_then(in_graph)
                .map_or_else(|| git.try_commit(id), |own| Ok(Some(own)))
        };
        remembered(&mut self.commits, id, read).cloned()
    }

    /// What a commit has at its root under `name`.
    pub fn top(&mut self, git: &Git, commit: &Commit, name: &str) -> Result<Option<TreeEntry>> {
        let entries = self.tops.get(name).map(|top| &top.entries);
        if let Some(&known) = entries.and_then(|entries| entries.get(&commit.tree)) {
            return Ok(known);
        }
        let count = entries.map_or(0, FxHashMap::len);
        let ahead = if count < LONG_WALK || git.is_partial() { 1 } else { BATCH.min(2 * count) };
        let trees = self.unread_trees(git, commit, name, ahead)?;
        let found = children(git, trees, name);
        let entries = &mut self.tops.entry(name.into()).or_default().entries;
        entries.extend(found);
        // What could not be read ahead is read again when its turn comes, and only then is an error.
        entries.get(&commit.tree).map_or_else(|| git.child(commit.tree, name), |known| Ok(*known))
    }

    /// The root trees of up to `most` commits from this one back, in which `name` was not looked up yet.
    fn unread_trees(
        &mut self,
        git: &Git,
        from: &Commit,
        name: &str,
        most: usize,
    ) -> Result<Vec<ObjectId>> {
        let (mut trees, mut seen) = (vec![from.tree], FxHashSet::default());
        let mut queue: VecDeque<_> = from.parents.iter().copied().collect();
        while let Some(id) = queue.pop_front().filter(|_| trees.len() < most) {
            let Some(commit) = self.commit(git, id).ok().flatten().filter(|_| seen.insert(id))
            else {
                continue;
            };
            if self.tops.get(name).is_none_or(|top| !top.entries.contains_key(&commit.tree)) {
                trees.push(commit.tree);
                queue.extend(commit.parents);
            }
        }
        Ok(trees)
    }

    /// The oldest commit that has the same under `name` as this one, with no merge between them.
    pub fn rewind(&mut self, git: &Git, mut commit: Commit, name: &str) -> Result<Commit> {
        let (own, mut passed) = (self.top(git, &commit, name)?, Vec::new());
        loop {
            if let Some(&end) = self.tops.get(name).and_then(|top| top.rewound.get(&commit.id)) {
                commit = self.commit(git, end)?.unwrap_or(commit);
                break;
            }
            let &[parent] = commit.parents.as_slice() else { break };
            match self.commit(git, parent)? {
                Some(parent) if self.top(git, &parent, name)? == own => {
                    passed.push(std::mem::replace(&mut commit, parent).id);
                }
                _ => break,
            }
        }
        let ends = passed.into_iter().map(|id| (id, commit.id));
        self.tops.entry(name.into()).or_default().rewound.extend(ends);
        Ok(commit)
    }

    /// What `tree` has under `name`, given a later state of that folder and what that has.
    pub fn child(
        &mut self,
        git: &Git,
        tree: ObjectId,
        name: &str,
        later: Option<(ObjectId, Option<TreeEntry>)>,
    ) -> Result<Option<TreeEntry>> {
        // Comparing two trees costs more than searching one, and then serves every name.
        let Some((later_tree, later_entry)) = later.filter(|_| self.walks > 1) else {
            return git.child(tree, name);
        };
        let differences = remembered(&mut self.differences, (tree, later_tree), || {
            git.differing(tree, later_tree)
        })?;
        Ok(differences.get(name).map_or(later_entry, |[earlier, _]| *earlier))
    }

    /// The Markdown files of `old` whose paths `new` lacks.
    pub fn removed(&mut self, git: &Git, old: ObjectId, new: ObjectId) -> Result<Removed> {
        let read = || {
            let changes = git.changes(old, new)?.into_iter();
            let gone = changes.filter(|own| own.new.is_none() && path::is_markdown(&own.path));
            Ok(gone.filter_map(|own| Some((own.path, own.old?))).collect())
        };
        remembered(&mut self.removed, (old, new), read).cloned()
    }
}

/// What each of `trees`, which are newest first, has under `name`.
fn children(git: &Git, mut trees: Vec<ObjectId>, name: &str) -> Vec<(ObjectId, Option<TreeEntry>)> {
    let read = |git: &Git, &tree: &ObjectId| Some((tree, git.child(tree, name).ok()?));
    if trees.len() < SAMPLE {
        return trees.iter().filter_map(|tree| read(git, tree)).collect();
    }
    // A tree is stored as a delta of a neighbour, and is quick to read only just after that one.
    let depth = |tree: &ObjectId| git.repo.try_find_header(*tree).ok()??.num_deltas();
    let depths: Vec<_> = trees[..SAMPLE].iter().map(depth).collect();
    if 2 * depths.windows(2).filter(|pair| pair[0] > pair[1]).count() > SAMPLE {
        trees.reverse();
    }
    let (shared, part) =
        (git.repo.clone().into_sync(), trees.len().div_ceil(rayon::current_num_threads()));
    let parts = trees.par_chunks(part).flat_map_iter(|part| {
        let git = Git::new(shared.to_thread_local());
        part.iter().filter_map(move |tree| read(&git, tree))
    });
    parts.collect()
}
