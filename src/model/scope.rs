//! The IDs that must keep their meaning together: those of one document, or of one KAIROS feature.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::formats::kairos::{self, Feature};
use crate::model::document::{Document, Kind};
use crate::model::id::{Definition, Id, IdKind};
use crate::model::project::Project;
use crate::stability::wording::Wording;
use crate::text::source::{Location, Source};

#[derive(Debug, Clone, Copy)]
pub struct Item<'a> {
    pub definition: &'a Definition,
    pub source: &'a Arc<Source>,
}

pub struct Scope<'a> {
    /// The document's path, or the feature's folder.
    pub path: &'a str,
    pub documents: Vec<&'a Document>,
    pub items: Vec<Item<'a>>,
    pub feature: Option<Feature<'a>>,
    /// Kinds of ID whose file is damaged here, and rows that are. They are not compared.
    blind: (Vec<IdKind>, Vec<&'a Id>),
}

impl<'a> Item<'a> {
    pub fn id(self) -> &'a Id {
        &self.definition.id
    }

    pub fn text(self) -> &'a str {
        if self.definition.text.is_empty() {
            &self.definition.details
        } else {
            &self.definition.text
        }
    }

    pub fn at(self) -> Location {
        self.source.at(self.definition.span)
    }

    pub fn wording(self) -> Wording {
        Wording::of([self.definition.text.as_str(), &self.definition.details])
    }

    pub fn is_written_as(self, other: Item) -> bool {
        self.definition.text == other.definition.text
            && self.definition.details == other.definition.details
    }
}

pub fn items_of(document: &Document) -> impl Iterator<Item = Item<'_>> {
    document
        .definitions()
        .into_iter()
        .map(|definition| Item { definition, source: &document.source })
}

pub fn scopes(project: &Project) -> Vec<Scope<'_>> {
    let documents =
        project.documents().filter(|document| matches!(document.kind, Kind::Prd | Kind::Design));
    let features = kairos::features(project.documents()).into_iter().filter(Feature::is_real);
    documents.map(Scope::of_document).chain(features.map(Scope::of_feature)).collect()
}

impl<'a> Scope<'a> {
    /// The scope that these documents make up.
    pub fn of(documents: impl IntoIterator<Item = &'a Document> + Clone) -> Option<Self> {
        let feature = kairos::features(documents.clone()).pop().map(Self::of_feature);
        feature.or_else(|| documents.into_iter().next().map(Self::of_document))
    }

    pub fn of_document(document: &'a Document) -> Self {
        let blind = if document.is_readable() {
            Vec::new()
        } else {
            vec![IdKind::Requirement, IdKind::Criterion]
        };
        let items = items_of(document).collect();
        Self {
            path: document.path(),
            documents: vec![document],
            items,
            feature: None,
            blind: (blind, Vec::new()),
        }
    }

    fn of_feature(feature: Feature<'a>) -> Self {
        let current = feature.requirements().map(|(document, _)| document);
        let mut items: Vec<_> = current.into_iter().flat_map(items_of).collect();
        let mut known: FxHashSet<_> = items.iter().map(|item| item.id()).collect();
        for (document, _) in feature.runs().into_iter().rev() {
            items.extend(
                items_of(document).filter(|item| {
                    item.id().kind() == IdKind::Criterion && known.insert(item.id())
                }),
            );
        }
        let mut blind = (Vec::new(), Vec::new());
        for (document, ledger) in feature.ledgers() {
            items.extend(items_of(document));
            blind.1.extend(
                ledger.entries.iter().filter(|entry| !entry.is_readable).map(|entry| entry.id()),
            );
        }
        for (place, _) in feature.documents.iter().filter(|(_, document)| !document.is_readable()) {
            match place.file {
                kairos::FileKind::Ledger(ledger) => blind.0.push(ledger.id_kind()),
                kairos::FileKind::Artifact(kairos::Phase::Requirements, _) => {
                    blind.0.extend([IdKind::Criterion, IdKind::UseCase])
                }
                _ => {}
            }
        }
        let documents = feature.documents.iter().map(|found| found.1).collect();
        Self { path: feature.folder, documents, items, feature: Some(feature), blind }
    }

    /// Whether what this scope says of `id` can be set against what `other` says.
    pub fn is_comparable(&self, other: &Scope, id: &Id) -> bool {
        let runs = |scope: &Scope| scope.feature.as_ref().map(Feature::archived_runs);
        // Each run has its own use cases.
        let restarted = id.kind() == IdKind::UseCase && runs(self) != runs(other);
        let sees =
            |scope: &Scope| !scope.blind.0.contains(&id.kind()) && !scope.blind.1.contains(&id);
        !restarted && sees(self) && sees(other)
    }

    /// Its items that have a text, and that can be compared with those of `other`.
    pub fn live(&self, other: &Scope) -> Vec<Item<'a>> {
        let items = self.items.iter().copied();
        items
            .filter(|item| !item.definition.is_placeholder && self.is_comparable(other, item.id()))
            .collect()
    }

    pub fn ids(&self) -> impl Iterator<Item = &'a Id> + '_ {
        self.items.iter().map(|item| item.id())
    }

    pub fn is_same(&self, other: &Scope) -> bool {
        self.documents.len() == other.documents.len()
            && self.documents.iter().zip(&other.documents).all(|(a, b)| std::ptr::eq(*a, *b))
    }
}
