//! The IDs that must keep their meaning together: those of one document, or of one folder.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::known::Known;
use crate::model::document::Document;
use crate::model::id::{Definition, Id, IdKind, Numbering};
use crate::model::kind::Kind;
use crate::syntax::wording::Wording;
use crate::text::path::{self, RepoPath};
use crate::text::phrases::successor_in;
use crate::text::source::Location;

/// A definition, with the document that has it.
#[derive(Debug, Clone, Copy)]
pub struct Item<'a> {
    pub definition: &'a Definition,
    pub document: &'a Document,
}

#[derive(Debug, Default)]
pub struct Scope {
    /// The document's path, or the folder.
    pub path: RepoPath,
    /// There is at least one.
    pub documents: Vec<Arc<Document>>,
    pub is_folder: bool,
    /// Each item, as its document's place and its definition's.
    items: Vec<(usize, usize)>,
    /// Kinds of ID whose file is damaged. They are not compared with other revisions.
    unreadable_kinds: Vec<IdKind>,
    /// IDs whose table row is damaged. They are not compared either.
    unreadable_ids: FxHashSet<Id>,
    /// How many of its files are copies from the past.
    archives: usize,
    known: OnceLock<Known>,
}

impl<'a> Item<'a> {
    pub fn all_in(document: &'a Document) -> impl Iterator<Item = Self> {
        document.definitions.iter().map(|definition| Item { definition, document })
    }

    pub fn id(self) -> &'a Id {
        &self.definition.id
    }

    pub fn text(self) -> &'a str {
        let Definition { text, details, .. } = self.definition;
        if text.is_empty() { details } else { text }
    }

    pub fn at(self) -> Location {
        self.document.source.at(self.definition.span)
    }

    pub fn wording(self) -> Wording {
        Wording::of([self.definition.text.as_str(), &self.definition.details])
    }

    /// Whether all that both ask for, and how urgently, is written alike.
    pub fn says_as(self, other: Item) -> bool {
        self.definition.statement() == other.definition.statement()
            && self.definition.priority == other.definition.priority
    }

    pub fn is_written_as(self, other: Item) -> bool {
        self.definition.text == other.definition.text
            && self.definition.details == other.definition.details
    }

    /// The requirement that it belongs to.
    pub fn parent(self) -> Option<Id> {
        self.definition.parent.clone().or_else(|| self.id().owner())
    }
}

impl Scope {
    /// The scopes that these documents make up: single documents, and then folders.
    pub fn all<'a>(documents: impl IntoIterator<Item = &'a Arc<Document>>) -> Vec<Self> {
        let (mut scopes, mut folders) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for document in documents {
            let Some(part) = &document.part else {
                scopes.push(Self::of_document(document.clone()));
                continue;
            };
            folders.entry(&*part.folder).or_default().push(document.clone());
            if part.own_id.is_some() {
                scopes.extend(
                    Some(Self::of_document(document.clone())).filter(|rest| !rest.is_empty()),
                );
            }
        }
        scopes.extend(folders.into_iter().map(|(folder, parts)| Self::of_folder(folder, parts)));
        scopes
    }

    pub fn of_document(document: Arc<Document>) -> Self {
        let is_local = |&place: &usize| Some(&document.definitions[place].id) != document.own_id();
        let items =
            (0..document.definitions.len()).filter(is_local).map(|place| (0, place)).collect();
        Self { path: document.path().clone(), documents: vec![document], items, ..Self::default() }
    }

    fn of_folder(folder: &str, documents: Vec<Arc<Document>>) -> Self {
        let mut scope = Self { path: folder.into(), documents, is_folder: true, ..Self::default() };
        let mut parts: Vec<_> = (scope.documents.iter().enumerate())
            .filter_map(|(place, document)| Some((place, document, document.part.as_ref()?)))
            .collect();
        parts.sort_by_key(|(.., part)| part.archived.map(std::cmp::Reverse));
        let mut seen = FxHashSet::default();
        for (place, document, part) in parts {
            for (index, Definition { id, .. }) in document.definitions.iter().enumerate() {
                let is_first = seen.insert(id);
                let is_taken =
                    part.own_id.as_ref().map_or(part.defines.contains(&id.kind()), |own| own == id);
                if is_taken && (is_first || part.archived.is_none()) {
                    scope.items.push((place, index));
                }
            }
            if !document.is_readable() {
                scope.unreadable_kinds.extend(&part.defines);
            }
            scope.unreadable_ids.extend(document.damaged_ids.iter().cloned());
            scope.archives += usize::from(part.archived.is_some());
        }
        scope
    }

    pub fn items(&self) -> impl ExactSizeIterator<Item = Item<'_>> + DoubleEndedIterator + Clone {
        (0..self.items.len()).map(|place| self.item(place))
    }

    fn item(&self, place: usize) -> Item<'_> {
        let (document, index) = self.items[place];
        let document = &*self.documents[document];
        Item { definition: &document.definitions[index], document }
    }

    /// Each criterion, and each requirement that has none.
    pub fn provable(&self) -> Vec<Item<'_>> {
        let is_written = |item: &Item| !item.definition.is_placeholder;
        let live = self.items().filter(is_written).filter(|item| !item.document.is_reference);
        // The criteria of a file that is one requirement are in a scope of their own.
        let one_per_file = self.documents.iter().filter(|own| own.own_id().is_some());
        let local = one_per_file.flat_map(|own| Item::all_in(own)).filter(is_written);
        let parents: FxHashSet<_> = live.clone().chain(local).filter_map(Item::parent).collect();
        let mut seen = FxHashSet::default();
        let is_provable = |item: &Item| match item.id().kind() {
            IdKind::Criterion => true,
            IdKind::Requirement => !parents.contains(item.id()),
            _ => false,
        };
        live.filter(is_provable).filter(|item| seen.insert(item.id())).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn ids(&self) -> impl Iterator<Item = &Id> + Clone {
        self.items().map(Item::id)
    }

    /// Its IDs, ready to be looked up.
    pub fn known(&self) -> &Known {
        self.known.get_or_init(|| Known::of(self.ids()))
    }

    /// The first item that has exactly this ID.
    pub fn get(&self, id: &Id) -> Option<Item<'_>> {
        self.known().place_of(id).map(|place| self.item(place))
    }

    /// What the note on a retired item names in its place: the live ID that it leads to, or else the word as
    /// it is written, which may be another feature's number.
    pub fn successor(&self, retired: Item) -> Option<String> {
        /// Successors may be superseded in turn, even in a circle.
        const MOST_STEPS: usize = 8;
        let word =
            |item: Item| successor_in(item.definition.retirement.as_ref()?).map(String::from);
        let next = |item: &Item| {
            let (word, id) = (word(*item)?, item.id());
            let named = self.known().find(&Id::new(&word, id.kind())).filter(|own| {
                own.family() == id.family() || !word.starts_with(|c: char| c.is_ascii_digit())
            });
            self.get(&named.cloned().or_else(|| Some(id.with_number(word.parse().ok()?)))?)
        };
        let last = std::iter::successors(next(&retired), next).take(MOST_STEPS).last();
        last.map(|item| item.id().to_string()).or_else(|| word(retired))
    }

    /// The kind of its first file that defines anything.
    pub fn kind(&self) -> &'static Kind {
        self.documents[self.items.first().map_or(0, |item| item.0)].kind
    }

    /// The path of its first file, from which its distance to other files is measured.
    pub fn place(&self) -> &str {
        self.documents[0].path()
    }

    /// The folder that it is, or that its document is in.
    pub fn folder(&self) -> &str {
        if self.is_folder { &self.path } else { path::parent(&self.path) }
    }

    /// Where a finding about the whole of it points.
    pub fn top(&self) -> Location {
        self.documents[0].source.top()
    }

    /// What a message calls it.
    pub fn name(&self) -> &str {
        path::file_name(&self.path)
    }

    /// An ID that a document of another kind writes, as this scope's own documents would read it.
    pub fn read(&self, id: &Id) -> Id {
        self.kind().scheme.parse(id.as_str()).unwrap_or_else(|| id.clone())
    }

    /// How its IDs are made.
    pub fn numbering(&self) -> Numbering {
        self.kind().scheme.numbering
    }

    /// The other paths by which it is known in other revisions.
    pub fn aliases(&self) -> impl Iterator<Item = &String> {
        self.documents.iter().flat_map(|document| &document.part).flat_map(|part| &part.aliases)
    }

    /// Whether it may define more than was read.
    pub fn is_damaged(&self) -> bool {
        match self.is_folder {
            true => !self.unreadable_kinds.is_empty(),
            false => !self.documents[0].is_readable(),
        }
    }

    /// Whether what this scope says of `id` can be set against what `other` says.
    pub fn is_comparable(&self, other: &Self, id: &Id) -> bool {
        // Use cases are numbered afresh each time that a copy is archived.
        let restarted = id.kind() == IdKind::UseCase && self.archives != other.archives;
        let sees = |scope: &Self| match scope.is_folder {
            true => {
                !scope.unreadable_kinds.contains(&id.kind()) && !scope.unreadable_ids.contains(id)
            }
            false => !scope.is_damaged(),
        };
        !restarted && sees(self) && sees(other)
    }

    /// Its items that have a text, and that can be compared with those of `other`.
    pub fn live(&self, other: &Self) -> Vec<Item<'_>> {
        let is_live =
            |item: &Item| !item.definition.is_placeholder && self.is_comparable(other, item.id());
        self.items().filter(is_live).collect()
    }

    /// The IDs that stand for a text.
    pub fn live_ids(&self) -> BTreeSet<Id> {
        self.live(self).iter().map(|item| item.id().clone()).collect()
    }

    /// All that it was read from, as a cache key for what is worked out from it.
    pub fn inputs(&self) -> impl std::hash::Hash {
        let of = |own: &Arc<Document>| (own.source.clone(), own.kind.name, own.definitions.len());
        (&self.path, self.documents.iter().map(of).collect::<Vec<_>>())
    }

    /// Whether both were made from the very same parsed files.
    pub fn is_same(&self, other: &Self) -> bool {
        self.documents.len() == other.documents.len()
            && self.documents.iter().zip(&other.documents).all(|(a, b)| Arc::ptr_eq(a, b))
    }
}
