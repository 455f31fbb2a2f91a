//! The PRDs that only repeat another: a backup, an earlier version, or the whole beside its parts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::place;
use super::plan::Plan;
use crate::formats::Project;
use crate::index::resolve::nearby::is_archived;
use crate::model::id::{Definition, Id, IdKind};
use crate::text::path::RepoPath;

/// For each PRD of which most requirements stand word for word in a likelier one, their IDs.
pub fn find(project: &Project) -> FxHashMap<RepoPath, FxHashSet<Id>> {
    let mut prds: Vec<_> = project.with::<Plan>().filter(|(_, plan)| plan.is_prd).collect();
    prds.sort_by_key(|(prd, _)| {
        (is_archived(prd.path()), !place::is_shard(prd.path()), prd.path().len())
    });
    let (mut first_in, mut copies) = (FxHashMap::default(), FxHashMap::default());
    for (prd, _) in prds {
        let own = prd.definitions.iter().filter(|own| own.id.kind() == IdKind::Requirement);
        let is_repeat = |found: &&Definition| {
            *first_in.entry((found.id.clone(), found.statement().concat())).or_insert(prd.path())
                != prd.path()
        };
        let repeated: FxHashSet<_> =
            own.clone().filter(is_repeat).map(|own| own.id.clone()).collect();
        if 2 * repeated.len() > own.count() {
            copies.insert(prd.path().clone(), repeated);
        }
    }
    copies
}
