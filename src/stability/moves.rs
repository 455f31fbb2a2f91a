//! Following documents from one revision to another, through moves and edits.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::similarity::by_votes;
use crate::index::Index;
use crate::index::revisions::Moves;
use crate::index::scope::Scope;
use crate::model::document::Document;
use crate::model::kind::{Ids, Kind};
use crate::text::path;
use crate::text::prose::is_alphanumeric;

/// Two documents are one when their overlap, with what their names add, reaches this.
const SAME_DOCUMENT: f64 = 0.5;
/// A file that keeps its name and moves up or down was archived or restored, whatever it says now.
const KEPT_NAME_NEARBY: f64 = SAME_DOCUMENT;
/// Elsewhere, the name needs some overlap beside it.
const KEPT_NAME: f64 = 0.35;

/// Of documents that are about as alike, the one with the same title is preferred.
const SAME_TITLE: f64 = 0.2;

/// A document, or a folder of them, that one revision has and the other lacks.
pub struct Unpaired {
    path: String,
    kind: &'static Kind,
    /// Names that settle the matter when two candidates share one.
    names: Vec<String>,
    /// Its pairs of adjacent words. Unlike its lines, these survive rewrapping and renumbering.
    wording: FxHashSet<u64>,
    /// The pairs of words in its definitions.
    /// Here numbers count, since they may be all that tells two documents of one template apart.
    definitions: FxHashSet<u64>,
    /// The pairs of words in its title.
    title: FxHashSet<u64>,
}

fn word_pairs(text: &str, is_in_word: fn(char) -> bool, pairs: &mut FxHashSet<u64>) {
    let words = || text.split(|c: char| !is_in_word(c)).filter(|word| !word.is_empty());
    pairs.extend(words().zip(words().skip(1)).map(|pair| FxBuildHasher.hash_one(pair)));
}

fn overlap(a: &FxHashSet<u64>, b: &FxHashSet<u64>) -> f64 {
    let shared = a.intersection(b).count();
    2.0 * shared as f64 / (a.len() + b.len()).max(1) as f64
}

impl Unpaired {
    fn of(scope: &Scope) -> Self {
        let mut names: Vec<_> = scope.aliases().cloned().collect();
        let (mut wording, mut definitions, mut title) = Default::default();
        for document in &scope.documents {
            let content = document.content.filter(|_| *document.path() == scope.path);
            names.extend(content.map(|id| id.to_string()));
            let is_letter = |c: char| is_alphanumeric(c) && !c.is_numeric();
            word_pairs(&document.source.text, is_letter, &mut wording);
            word_pairs(&document.title, is_alphanumeric, &mut title);
            for definition in &document.definitions {
                word_pairs(&definition.text, is_alphanumeric, &mut definitions);
            }
        }
        let (path, kind) = (scope.path.to_string(), scope.documents[0].kind);
        Self { path, kind, names, wording, definitions, title }
    }

    /// One for each folder that these documents make up, and for each other document.
    pub fn all<'a>(documents: impl IntoIterator<Item = &'a Arc<Document>>) -> Vec<Self> {
        Scope::all(documents).iter().map(Self::of).collect()
    }

    /// How surely the two are one document. `None` when they are not.
    fn likeness(&self, other: &Self) -> Option<f64> {
        // Two documents made from one template share their wording, but not what they define.
        let defining = !self.definitions.is_empty() && !other.definitions.is_empty();
        let content = match defining {
            true => overlap(&self.definitions, &other.definitions),
            false => overlap(&self.wording, &other.wording),
        };
        let named = self.names.iter().any(|name| other.names.contains(name));
        // Many folders may each have a `prd.md`, so the name alone counts only for a move up or down.
        let (here, there) = (path::parent(&self.path), path::parent(&other.path));
        let archived = path::is_within(here, there) || path::is_within(there, here);
        let by_name = match path::file_name(&self.path) == path::file_name(&other.path) {
            true if archived => KEPT_NAME_NEARBY,
            true => KEPT_NAME,
            false => 0.0,
        };
        let score = content + by_name + if named { 1.0 } else { 0.0 };
        // A move may change what a document is called, though not what is asked of its IDs.
        let is_stable = |own: &Self| own.kind.ids == Ids::Stable && !own.kind.counts_upward;
        ((self.kind == other.kind || is_stable(self) && is_stable(other)) && score >= SAME_DOCUMENT)
            .then(|| score + SAME_TITLE * overlap(&self.title, &other.title))
    }
}

pub fn between(base: &Index, head: &Index) -> Moves {
    let only_in = |one: &Index, other: &Index| -> Vec<Unpaired> {
        // A file that is one requirement may be renamed inside its folder.
        fn places(own: &Document) -> impl Iterator<Item = &str> {
            let is_single = own.folder().is_none() || own.own_id().is_some();
            own.folder().into_iter().chain(is_single.then_some(&**own.path()))
        }
        let kept: FxHashSet<_> = other.documents().flat_map(places).collect();
        let moved =
            one.shared_documents().filter(|own| places(own).any(|place| !kept.contains(place)));
        Unpaired::all(moved).into_iter().filter(|own| !kept.contains(&*own.path)).collect()
    };
    let removed = only_in(base, head);
    if removed.is_empty() { Moves::default() } else { pair(&removed, &only_in(head, base)) }
}

/// Up to this many pairs are all measured. Past it, only those that share a key are.
const MOST_PAIRS: usize = 10_000;
/// How many holders of a document's keys are counted, rarest keys first.
const LOOKUPS: usize = 2048;
/// How many of those that share the most keys are measured.
const MOST_RIVALS: usize = 16;

impl Unpaired {
    /// Its names, and its pairs of words.
    fn keys(&self) -> Vec<u64> {
        let pairs = if self.definitions.is_empty() { &self.wording } else { &self.definitions };
        let mut keys: Vec<_> = pairs.iter().chain(&self.title).copied().collect();
        keys.sort_unstable();
        let names = self.names.iter().map(String::as_str).chain([path::file_name(&self.path)]);
        names.map(|name| FxBuildHasher.hash_one(name)).chain(keys).collect()
    }
}

/// Pairs them one to one, surest first.
pub fn pair(removed: &[Unpaired], added: &[Unpaired]) -> Moves {
    let is_few = removed.len() * added.len() <= MOST_PAIRS;
    let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (index, old) in removed.iter().enumerate().filter(|_| !is_few) {
        old.keys().into_iter().for_each(|key| holders.entry(key).or_default().push(index));
    }
    let mut pairs = Vec::new();
    for (place, new) in added.iter().enumerate() {
        let rivals: Vec<_> = if is_few {
            (0..removed.len()).collect()
        } else {
            let mut lists: Vec<_> = new.keys().iter().filter_map(|key| holders.get(key)).collect();
            lists.sort_by_key(|list| list.len());
            // A key that all of them have, such as the name `prd.md`, tells nothing.
            let lists = lists.into_iter().filter(|list| list.len() < removed.len().min(LOOKUPS));
            let voted = by_votes(lists.flatten().take(LOOKUPS).copied().collect(), place);
            voted.into_iter().take(MOST_RIVALS).chain([place.min(removed.len() - 1)]).collect()
        };
        // Between equals, renamed files keep their order.
        pairs.extend(rivals.into_iter().filter_map(|index| {
            let old = &removed[index];
            Some((new.likeness(old)?, index.abs_diff(place), &new.path, &old.path))
        }));
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    let (mut moves, mut taken) = (BTreeMap::new(), FxHashSet::default());
    for (.., new, old) in pairs {
        if !moves.contains_key(new) && taken.insert(old) {
            moves.insert(new.clone(), old.clone());
        }
    }
    Moves(moves)
}
