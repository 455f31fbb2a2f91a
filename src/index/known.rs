//! Looking an ID up among those of one scope, in any spelling.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::id::{Citation, Id, IdKind, Mention};
use crate::syntax::numbers::{digits, prefix_of};

/// IDs that are written alike: their kind, their letters, and for tasks their count of digits,
/// since `T5` beside `T005` is the name of something else.
type Family = (IdKind, String, usize);

fn family(id: &Id) -> Family {
    let width =
        if id.kind() == IdKind::Task { digits(&id.as_str()[prefix_of(id).len()..]) } else { 0 };
    (id.kind(), letters(id).into(), width)
}

/// A criterion is the same with `AC` before its number and without.
fn letters(id: &Id) -> &str {
    Some(prefix_of(id).trim_end_matches(['-', ' '])).filter(|own| *own != "AC").unwrap_or_default()
}

/// What is left of an ID without its padding and hyphen.
fn spelling(id: &Id) -> (Family, String) {
    let numbers = id.as_str()[prefix_of(id).len()..].split(['.', '-']);
    (family(id), numbers.flat_map(|number| [".", number.trim_start_matches('0')]).collect())
}

#[derive(Debug)]
pub struct Known {
    /// Each with the place of its first item.
    ids: FxHashMap<Id, usize>,
    in_order: OnceLock<BTreeSet<Id>>,
    spellings: OnceLock<Spellings>,
}

/// Lookup tables that are built only once an ID is not found exactly as it is written.
#[derive(Debug, Default)]
struct Spellings {
    families: FxHashSet<Family>,
    series: FxHashSet<String>,
    /// The lowest ID of each `Id::family`.
    firsts: FxHashMap<String, Id>,
    by_spelling: FxHashMap<(Family, String), Id>,
}

impl Known {
    pub(super) fn of<'a>(ids: impl Iterator<Item = &'a Id>) -> Self {
        let mut places = FxHashMap::default();
        for (place, id) in ids.enumerate() {
            places.entry(id.clone()).or_insert(place);
        }
        Self { ids: places, in_order: OnceLock::new(), spellings: OnceLock::new() }
    }

    fn in_order(&self) -> &BTreeSet<Id> {
        self.in_order.get_or_init(|| self.ids.keys().cloned().collect())
    }

    fn spellings(&self) -> &Spellings {
        let ids = || self.in_order().iter();
        self.spellings.get_or_init(|| Spellings {
            families: ids().map(family).collect(),
            series: ids().map(|id| id.series().into()).collect(),
            firsts: ids().rev().map(|id| (id.family().into(), id.clone())).collect(),
            by_spelling: ids().map(|id| (spelling(id), id.clone())).collect(),
        })
    }

    pub(super) fn place_of(&self, id: &Id) -> Option<usize> {
        self.ids.get(id).copied()
    }

    pub fn contains(&self, id: &Id) -> bool {
        self.ids.contains_key(id)
    }

    /// Whether it has IDs that are written like this one.
    pub fn has_family(&self, id: &Id) -> bool {
        self.spellings().families.contains(&family(id))
    }

    /// Whether it has IDs that differ from this one in their last number only.
    pub fn has_series(&self, id: &Id) -> bool {
        self.has_family(id) && (id.depth() == 1 || self.spellings().series.contains(id.series()))
    }

    /// The defined ID that `id` stands for: `FR-001` for `FR-1` or `FR1`.
    pub fn find(&self, id: &Id) -> Option<&Id> {
        let exact = self.ids.get_key_value(id).map(|(found, _)| found);
        let exact = exact.filter(|found| found.kind() == id.kind());
        exact.or_else(|| self.spellings().by_spelling.get(&spelling(id)))
    }

    pub fn first_of_family(&self, family: &str) -> Option<&Id> {
        self.spellings().firsts.get(family)
    }

    /// The first ID that is not below this one.
    pub fn at_or_after(&self, id: &Id) -> Option<&Id> {
        self.in_order().range(id..).next()
    }

    /// `citation`, with each end that is defined spelled as its definition is.
    pub fn respelled(&self, citation: &Citation) -> Citation {
        let respell = |end: &Mention| Mention {
            id: self.find(&end.id).unwrap_or(&end.id).clone(),
            span: end.span,
        };
        Citation { first: respell(&citation.first), last: citation.last.as_ref().map(respell) }
    }

    /// The defined IDs that a citation names, once it is spelled as they are.
    pub fn named_by<'a>(&'a self, citation: &Citation) -> impl Iterator<Item = &'a Id> + use<'a> {
        let (first, last) = citation.bounds().into_inner();
        let single = self.ids.get_key_value(first).filter(|_| first == last).map(|(id, _)| id);
        let between =
            (first < last).then(|| self.in_order().range(first..=last)).into_iter().flatten();
        let kind = first.kind();
        single.into_iter().chain(between).filter(move |id| id.kind() == kind)
    }
}
