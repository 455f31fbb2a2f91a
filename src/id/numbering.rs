//! The next free ID of each series.

use rustc_hash::FxHashMap;

use super::Id;

#[derive(Debug, Default)]
pub struct Numbering {
    highest: FxHashMap<String, Id>,
}

impl Numbering {
    pub fn of<'a>(taken: impl IntoIterator<Item = &'a Id>) -> Self {
        let mut numbering = Self::default();
        numbering.extend(taken);
        numbering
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
}
