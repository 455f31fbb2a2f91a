//! The next free ID of each series.

use rustc_hash::FxHashMap;

use super::Id;

#[derive(Debug, Default)]
pub struct FreeIds {
    highest: FxHashMap<String, Id>,
    /// What `reassign` has handed out, by the ID that it replaces.
    moved: FxHashMap<Id, Id>,
}

impl FreeIds {
    pub fn of<'a>(taken: impl IntoIterator<Item = &'a Id>) -> Self {
        let mut free_ids = Self::default();
        free_ids.extend(taken);
        free_ids
    }

    pub fn extend<'a>(&mut self, taken: impl IntoIterator<Item = &'a Id>) {
        for id in taken {
            match self.highest.get_mut(id.series()) {
                Some(highest) if highest.number() < id.number() => *highest = id.clone(),
                Some(_) => {}
                None => drop(self.highest.insert(id.series().into(), id.clone())),
            }
        }
    }

    pub fn highest(&self, series: &str) -> Option<&Id> {
        self.highest.get(series)
    }

    /// Hands out the next ID of the series that `like` belongs to.
    pub fn take(&mut self, like: &Id) -> Id {
        let highest = self.highest(like.series()).map_or(0, Id::number).max(like.number());
        let next = like.with_number(highest + 1);
        self.extend([&next]);
        next
    }

    /// A criterion's new ID, if its requirement was reassigned: `AC-009-1` once `REQ-003` is `REQ-009`.
    pub fn follower(&self, id: &Id) -> Option<Id> {
        let owner = id.owner()?;
        if id.within().is_some() {
            return Some(id.under(self.moved.get(&owner)?));
        }
        let old = owner.as_str().strip_prefix("REQ")?;
        let new = self.moved.get(&owner)?.as_str().strip_prefix("REQ")?;
        Some(Id::new(&id.as_str().replacen(old, new, 1), id.kind()))
    }

    /// A free ID in place of `id`. A requirement takes its criteria along.
    pub fn reassign(&mut self, id: &Id) -> Id {
        let fresh = self.follower(id).unwrap_or_else(|| self.take(id));
        self.moved.insert(id.clone(), fresh.clone());
        fresh
    }
}
