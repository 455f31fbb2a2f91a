//! Every ID that code may cite, with the scopes that define it and the names that they go by.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{DocumentNames, Scopes, is_named_by_folder};
use super::resolve::only;
use super::revisions::BaseIndex;
use super::scope::{Item, Scope};
use super::{Index, ScopeId};
use crate::model::document::{Document, has_ids};
use crate::model::id::{Definition, Id};
use crate::syntax::key::{Key, KnownForms};
use crate::text::path;
use crate::text::vocabulary::is_any;

#[derive(Default)]
pub struct Catalogue<'a> {
    pub vocabulary: KnownForms,
    /// Indexed by `ScopeId`.
    pub(super) scopes: Vec<ScopeEntry<'a>>,
    pub(super) by_key: FxHashMap<String, Definers<'a>>,
    /// How many scopes have each shape of ID.
    pub(super) shapes: FxHashMap<String, usize>,
    pub(super) names: DocumentNames,
    /// The names of the scopes that a base has, and the project no longer.
    pub(super) deleted: DocumentNames,
    /// By file name, the paths of source files that the scopes' documents write.
    listings: OnceLock<FxHashMap<String, Vec<WrittenPath<'a>>>>,
}

/// A path as a document of a scope writes it.
type WrittenPath<'a> = (ScopeId, &'a Document, &'a str);

pub(super) struct ScopeEntry<'a> {
    pub scope: &'a Scope,
    /// The scope's own documents, and those that plan its work.
    documents: Vec<&'a Document>,
    /// An ID of each shape that it has.
    pub shapes: FxHashMap<String, &'a Id>,
}

/// The scopes that define one key.
#[derive(Default)]
pub(super) struct Definers<'a> {
    pub all: BTreeMap<usize, &'a Definition>,
    pub by_padding: FxHashMap<String, Scopes>,
    /// How many of the scopes define it with each text.
    pub by_text: FxHashMap<&'a str, usize>,
}

impl<'a> Catalogue<'a> {
    /// What the bases define still counts, so that a citation of a removed ID keeps its document.
    pub fn new(project: &'a Index, bases: &[BaseIndex<'a>]) -> Self {
        // By the path of their source, and by their folder.
        let mut related: FxHashMap<&str, Vec<&Document>> = FxHashMap::default();
        for document in project.documents() {
            let source = project.links.sources.get(document.path()).map(|source| &**source);
            for key in source.into_iter().chain([path::parent(document.path())]) {
                related.entry(key).or_default().push(document);
            }
        }
        let mut catalogue = Self::default();
        for (index, scope) in project.scopes.iter().enumerate() {
            let folder =
                Some(path::parent(&scope.path)).filter(|_| is_named_by_folder(&scope.path));
            let plans = folder.into_iter().chain([&*scope.path]).filter_map(|key| related.get(key));
            let mut documents: Vec<_> =
                plans.flatten().copied().chain(scope.documents.iter().map(|own| &**own)).collect();
            documents.sort_by_key(|document| document.path());
            documents.dedup_by_key(|document| document.path());
            // A task list may be a scope too, and its name still stands for its feature.
            let is_a_plan = |own: &&&Document| {
                !own.definitions.iter().any(|own| own.id.kind().is_provable())
                    || project.scope(own.path()).is_none()
            };
            for document in documents.iter().filter(is_a_plan) {
                catalogue.names.add_document(document, index);
            }
            catalogue.scopes.push(ScopeEntry { scope, documents, shapes: FxHashMap::default() });
            catalogue.add(scope, index);
            let earlier = bases.iter().filter_map(|base| base.scope(scope));
            earlier.filter(|old| !old.is_same(scope)).for_each(|old| catalogue.add(old, index));
        }
        for base in bases {
            let kept: FxHashSet<_> =
                project.scopes.iter().map(|own| base.moves.earlier(&own.path)).collect();
            let scopes = base.index.scopes.iter().enumerate();
            for (index, scope) in scopes.filter(|(_, own)| !kept.contains(&*own.path)) {
                keys(scope).for_each(|(key, _)| catalogue.vocabulary.add(&key));
                catalogue.deleted.add_scope(scope, index);
            }
        }
        catalogue
    }

    /// Adds the IDs that scopes once had and that none has now, so that what still cites them is seen.
    pub fn add_former(&mut self, former: &[(ScopeId, &'a Scope)]) {
        let present: FxHashSet<_> = self.by_key.keys().cloned().collect();
        for &(index, scope) in former {
            keys(scope)
                .filter(|(key, _)| !present.contains(&key.plain))
                .for_each(|(key, own)| self.define(key, own, index));
        }
    }

    fn add(&mut self, scope: &'a Scope, index: ScopeId) {
        keys(scope).for_each(|(key, definition)| self.define(key, definition, index));
        self.names.add_scope(scope, index);
    }

    fn define(&mut self, key: Key, definition: &'a Definition, index: ScopeId) {
        self.vocabulary.add(&key);
        if !self.scopes[index].shapes.contains_key(&key.shape) {
            *self.shapes.entry(key.shape.clone()).or_default() += 1;
            self.scopes[index].shapes.insert(key.shape, &definition.id);
        }
        let definers = self.by_key.entry(key.plain).or_default();
        if let Entry::Vacant(entry) = definers.all.entry(index) {
            entry.insert(definition);
            definers.by_padding.entry(key.padded).or_default().insert(index);
            *definers.by_text.entry(&definition.text).or_default() += 1;
        }
    }

    /// The scopes that a file is a document of, or was before it moved.
    pub fn scopes_of(&self, path: &str) -> Option<&Scopes> {
        self.names.by_word(&path.to_lowercase())
    }

    /// The scope that has most of these definitions, each given by its plain key and a test of its text.
    pub fn holding<'k>(
        &self,
        definitions: impl ExactSizeIterator<Item = (&'k str, impl Fn(&str) -> bool)>,
    ) -> Option<ScopeId> {
        let (mut votes, all) = (BTreeMap::<_, usize>::new(), definitions.len());
        for (key, is_its_text) in definitions {
            let definers = self.by_key.get(key).into_iter().flat_map(|own| &own.all);
            let alike = definers.filter(|(_, own)| is_its_text(&own.text));
            alike.for_each(|(&scope, _)| *votes.entry(scope).or_default() += 1);
        }
        only(votes.into_iter().filter(|(_, count)| 2 * count > all).map(|(scope, _)| scope))
    }

    /// The scopes whose specs, plans or task lists give the whole path of `file`.
    pub fn listing(&self, file: &str) -> Scopes {
        let listings = self.listings.get_or_init(|| {
            let mut listings: FxHashMap<_, Vec<_>> = FxHashMap::default();
            for (index, scope) in self.scopes.iter().enumerate() {
                for &document in scope.documents.iter().filter(|own| plans_work(own)) {
                    for word in document.paths.iter().filter(|word| !path::is_markdown(word)) {
                        let name = path::file_name(&path::plain(word)).to_owned();
                        listings.entry(name).or_default().push((index, document, &**word));
                    }
                }
            }
            listings
        });
        let namesakes = listings.get(path::file_name(file)).into_iter().flatten();
        // Most namesakes, such as `__init__.py`, are told apart by their folder alone.
        let may_give = |word: &str| {
            let folder = path::file_name(path::parent(word));
            folder == path::file_name(path::parent(file))
                || matches!(folder, "" | "." | "..")
                || word.contains(['%', '\\'])
        };
        let giving = namesakes.filter(|(_, document, word)| {
            may_give(word) && path::readings(document.path(), word).iter().any(|own| own == file)
        });
        giving.map(|own| own.0).collect()
    }
}

/// A review or a research note may speak of another feature's files.
fn plans_work(document: &Document) -> bool {
    let is_a_plan = |word| is_any(word, &["plan", "design", "tasks"]);
    has_ids(document) || !document.tasks.is_empty() || path::words(document.path()).any(is_a_plan)
}

/// The definitions that code can cite, each with its key, and again with that of each of its scenarios.
/// A scenario's name that two requirements have cites neither.
pub fn keys(scope: &Scope) -> impl Iterator<Item = (Key, &Definition)> {
    let (numbering, mut scenarios) = (scope.numbering(), FxHashMap::default());
    for Item { definition, .. } in scope.items() {
        for scenario in &definition.scenarios {
            let owner =
                scenarios.entry(Key::of_scenario(&scenario.name)).or_insert(Some(definition));
            owner.take_if(|own| own.id != definition.id);
        }
    }
    let ids = scope.items().map(move |item| (Key::of_id(item.id(), numbering), item.definition));
    let ids = ids.filter_map(|(key, own)| Some((key?, own)));
    ids.chain(scenarios.into_iter().filter_map(|(key, own)| Some((key, own?))))
}
