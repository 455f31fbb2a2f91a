//! What was worked out of history, kept in the cache for the commit at which it held.

use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::rc::Rc;

use gix::ObjectId;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Cache, Git};
use crate::error::Result;

/// An answer is looked for this many commits back, so that a few new commits do not lose them all.
const RECENT: usize = 16;

/// A commit's only parent, and the files in which the two differ.
pub(super) type LastChange = Option<Rc<(ObjectId, Vec<String>)>>;

/// What `known` has under `key`, which is worked out the first time. A failure is not kept.
pub fn remembered<K: Hash + Eq, V>(
    known: &mut FxHashMap<K, V>,
    key: K,
    work_out: impl FnOnce() -> Result<V>,
) -> Result<&mut V> {
    match known.entry(key) {
        Entry::Occupied(entry) => Ok(entry.into_mut()),
        Entry::Vacant(entry) => Ok(entry.insert(work_out()?)),
    }
}

#[derive(Clone, Copy)]
pub struct Memo<'a> {
    pub git: &'a Git,
    pub cache: &'a Cache,
    /// The settings under which documents are read.
    pub settings: u128,
}

impl Memo<'_> {
    /// The answer for the history that leads to `tips`. It must depend on nothing but `name` and the
    /// commits that change a file which `matters`.
    pub fn get_or<T: Serialize + DeserializeOwned>(
        self,
        tips: &[ObjectId],
        matters: impl Fn(&str) -> bool,
        name: &impl Hash,
        work_out: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        // A clone that lacks some history may get it.
        let (&[tip], true) = (tips, self.cache.is_on() && self.git.is_whole()) else {
            return work_out();
        };
        let name = super::fingerprint(&(self.settings, name));
        self.cache.get_or(&(tip, name), || {
            let parent = |&commit: &ObjectId| {
                let change = self.last_change(commit)?;
                (!change.1.iter().any(|path| matters(path))).then_some(change.0)
            };
            let earlier = std::iter::successors(Some(tip), parent).skip(1).take(RECENT);
            earlier
                .take_while(|_| !self.cache.is_empty())
                .find_map(|commit| self.cache.get(&(commit, name)))
                .map_or_else(work_out, Ok)
        })
    }

    fn last_change(self, id: ObjectId) -> LastChange {
        let read = || {
            let commit = self.git.commit(id).ok()?;
            let &[parent] = commit.parents.as_slice() else { return None };
            let changes = self.git.changes(self.git.commit(parent).ok()?.tree, commit.tree).ok()?;
            Some(Rc::new((parent, changes.into_iter().map(|change| change.path).collect())))
        };
        self.git.lookups.borrow_mut().last_changes.entry(id).or_insert_with(read).clone()
    }
}
