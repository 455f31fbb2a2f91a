//! An index of each tree that is searched often. Without it, looking up every feature of a folder
//! would read the whole folder once for each.

use gix::ObjectId;
use rustc_hash::FxHashMap;

use super::{Git, TreeEntry};
use crate::error::Result;

/// Indexing a tree costs about as much as this many searches of it.
const SEARCHES: usize = 8;
/// With more entries than this, all are dropped.
const MOST_ENTRIES: usize = 1 << 20;

#[derive(Default)]
pub struct BusyTrees {
    searches: FxHashMap<ObjectId, usize>,
    indexed: FxHashMap<ObjectId, FxHashMap<String, TreeEntry>>,
    entries: usize,
}

impl Git {
    /// What `tree` has under `name`. `None` while it is cheaper to search the tree.
    pub(super) fn indexed_child(
        &self,
        tree: ObjectId,
        name: &str,
    ) -> Result<Option<Option<TreeEntry>>> {
        let busy = &mut *self.busy_trees.borrow_mut();
        if busy.entries > MOST_ENTRIES {
            *busy = BusyTrees::default();
        }
        if *busy.searches.entry(tree).and_modify(|count| *count += 1).or_default() == SEARCHES {
            let children: FxHashMap<_, _> = self.children(tree)?.into_iter().collect();
            busy.entries += children.len();
            busy.indexed.insert(tree, children);
        }
        Ok(busy.indexed.get(&tree).map(|children| children.get(name).copied()))
    }
}
