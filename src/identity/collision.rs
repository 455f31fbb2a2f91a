//! IDs that two lines of history each added.

use gix::ObjectId;
use rustc_hash::FxHashSet;

use super::archive::{Archive, Past};
use super::scope::{Item, Scope};
use crate::error::Result;
use crate::id::Id;
use crate::snapshot::Reach;

/// What two lines have done to a scope since they parted.
pub struct Fork {
    pub ours: Past,
    pub theirs: Past,
    base: ObjectId,
}

pub struct Collision<'a> {
    pub id: &'a Id,
    pub theirs: Item<'a>,
    pub commit: String,
}

impl Fork {
    /// `paths` are those that the scope may have on either side.
    pub fn read(
        archive: &Archive,
        paths: &[&str],
        ours: &[ObjectId],
        theirs: ObjectId,
        base: ObjectId,
    ) -> Result<Self> {
        let reach = Reach { commit: Some(base), ..Reach::default() };
        let side = |tips: &[ObjectId]| -> Result<Past> {
            let mut past = Past::default();
            for (index, path) in paths.iter().enumerate() {
                if !paths[..index].contains(path) {
                    past.extend(archive.committed(path, tips, reach)?);
                }
            }
            Ok(past)
        };
        Ok(Self { ours: side(ours)?, theirs: side(&[theirs])?, base })
    }

    /// Those of `held` whose ID the other side added too, with no text that this side ever had.
    /// A squash merge leaves the same text on both sides, and so is no collision.
    pub fn collisions<'a>(&'a self, held: &[Item<'a>]) -> Vec<Collision<'a>> {
        let (ours, theirs) = (self.ours.scopes(), self.theirs.scopes());
        let at_base = ours.iter().chain(&theirs).filter(|(version, _)| version.commit == self.base);
        let inherited: FxHashSet<_> = at_base.flat_map(|(_, scope)| scope.ids()).collect();
        let texts = |scope: &Scope<'a>, id: &Id| -> Vec<Item<'a>> {
            scope
                .items
                .iter()
                .copied()
                .filter(|item| item.id() == id && !item.definition.vacant)
                .collect()
        };
        let added_there: FxHashSet<_> = theirs
            .iter()
            .flat_map(|(_, scope)| scope.ids())
            .filter(|id| !inherited.contains(id))
            .collect();
        let collision = |item: &Item<'a>| {
            let id = item.id();
            let own = ours.iter().flat_map(|(_, scope)| texts(scope, id)).chain([*item]);
            let own: Vec<_> = own.map(|item| item.wording().sequence).collect();
            let others = theirs.iter().flat_map(|(version, scope)| {
                texts(scope, id).into_iter().map(move |item| (version, item))
            });
            let others: Vec<_> = others.collect();
            let (version, theirs) = *others.first()?;
            let shared = others.iter().any(|(_, other)| own.contains(&other.wording().sequence));
            (!shared).then(|| Collision { id, theirs, commit: version.name() })
        };
        held.iter().filter(|item| added_there.contains(item.id())).filter_map(collision).collect()
    }

    /// Every ID that either side has used.
    pub fn ids(&self) -> Vec<Id> {
        let scopes = self.ours.scopes().into_iter().chain(self.theirs.scopes());
        scopes.flat_map(|(_, scope)| scope.ids().cloned().collect::<Vec<_>>()).collect()
    }
}
