//! Which document a citation means. Nothing else in the program decides that.
//!
//! | Written in | Looked for in | Decided |
//! |---|---|---|
//! | Any prose, next to a feature's name | That feature | In `features` |
//! | A file of a feature | The scopes that its format ties it to | Here |
//! | Any other prose, or a traceability table | The documents nearby | In `nearby` |
//! | A source file | What its comments, its history and the task lists point to | In `code` |
//!
//! Most IDs are defined by several documents, and a wrong answer is worse than none, so no step guesses.

pub mod code;
mod comments;
pub mod features;
pub mod mappings;
pub mod nearby;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::features::Named;
use super::known::Known;
use super::{Cited, Index, ScopeId};
use crate::model::document::Document;
use crate::model::id::{Citation, Id, IdKind};
use crate::model::reference::{Author, Reference, Role};
use crate::model::task::Task;
use crate::syntax::requirements::prose::anchor_at;
use crate::text::path::{self, RepoPath};

/// Says that a document is written against a scope, as a task list is against its spec.
#[derive(Clone)]
pub struct Tie {
    pub scope: RepoPath,
    /// The kinds of ID that it holds for.
    pub covers: fn(IdKind) -> bool,
    /// The authors that it holds for, where the document's tasks are of different scopes.
    pub authors: Option<FxHashSet<String>>,
    /// If false, an ID that the scope lacks may belong to another scope, and is not reported.
    pub is_certain: bool,
}

impl Tie {
    pub fn to(scope: &RepoPath) -> Self {
        Self { scope: scope.clone(), covers: |_| true, authors: None, is_certain: true }
    }

    fn holds(&self, id: &Id, by: &Author) -> bool {
        let is_its_author =
            |all: &FxHashSet<_>| matches!(by, Author::Named(name) if all.contains(name));
        (self.covers)(id.kind()) && self.authors.as_ref().is_none_or(is_its_author)
    }
}

/// A document's reference, once its scope is known.
pub struct Citer {
    pub document: Arc<Document>,
    /// Its place among the document's references.
    place: usize,
    /// Spelled as the definitions are.
    pub citation: Citation,
    /// It names the feature that it means, which is not its own.
    pub is_from_elsewhere: bool,
    /// If false, an ID that the scope lacks may belong to another scope, and is not reported.
    pub is_certain: bool,
}

impl Citer {
    pub fn reference(&self) -> &Reference {
        &self.document.references[self.place]
    }

    pub fn task(&self) -> Option<&Task> {
        self.document.tasks.get(self.reference().task()?)
    }

    /// Whether its author builds what it names. Nobody builds another feature's requirement.
    pub fn builds(&self) -> bool {
        self.reference().is_planned && !self.is_from_elsewhere
    }

    /// What a message calls it.
    pub fn name(&self) -> String {
        match (&self.reference().by, self.task()) {
            (_, Some(task)) => format!("task {}", task.name),
            (Author::Named(name), _) => name.clone(),
            _ if self.reference().role == Role::Text => "the text".into(),
            _ => path::file_name(self.document.path()).into(),
        }
    }

    pub fn cited(&self) -> Cited {
        let (reference, by) = (self.reference(), self.name());
        let at = self.document.source.at(self.citation.first.span);
        let anchor = reference.anchor.clone().unwrap_or_else(|| match reference.role {
            Role::Text => anchor_at(&at.source, at.span.start),
            _ => by.clone(),
        });
        let (citation, is_editable) = (self.citation.clone(), reference.is_editable);
        Cited { citation, at, by, anchor, is_editable }
    }
}

/// For each scope, the wanted references that mean it.
pub(super) fn documents(index: &Index, is_wanted: fn(&Reference) -> bool) -> Vec<Vec<Citer>> {
    let mut all: Vec<Vec<Citer>> = index.scopes.iter().map(|_| Vec::new()).collect();
    for document in index.documents.values() {
        of_document(index, document, is_wanted).for_each(|(scope, citer)| all[scope].push(citer));
    }
    all
}

/// The wanted references of one document, each with the scope that it means.
fn of_document<'a>(
    index: &'a Index,
    document: &'a Arc<Document>,
    is_wanted: impl Fn(&Reference) -> bool,
) -> impl Iterator<Item = (ScopeId, Citer)> {
    let surroundings = nearby::Surroundings::of(index, document);
    let is_record = index.links.records.contains(document.path());
    let wanted = document.references.iter().enumerate().filter(move |(_, own)| is_wanted(own));
    wanted.filter_map(move |(place, reference)| {
        let mut citation = reference.citation.clone();
        let named = index.named_feature(document.path(), &reference.feature, &citation.first.id);
        let is_from_elsewhere = matches!(named, Named::Other(Some(_)));
        let is_in_doubt =
            || reference.beside.iter().any(|word| is_another_feature(index, document, word));
        let (scope, is_certain) = match (named, reference.role) {
            (Named::Other(Some(scope)), _) => {
                let ends = std::iter::once(&mut citation.first).chain(&mut citation.last);
                ends.for_each(|end| end.id = index.scopes[scope].read(&end.id));
                (scope, true)
            }
            (_, Role::Cell | Role::Text) => (surroundings.scope(reference)?, true),
            (Named::Other(None), _) => return None,
            (Named::Nothing, _) if is_in_doubt() => return None,
            _ => in_feature(index, document, reference)?,
        };
        let known = index.scopes[scope].known();
        let citation = known.respelled(&citation);
        let may_dangle = reference.role != Role::Note && !is_record;
        if !may_dangle && !citation.ends().all(|end| known.contains(&end.id)) {
            return None;
        }
        let document = document.clone();
        Some((scope, Citer { document, place, citation, is_from_elsewhere, is_certain }))
    })
}

/// The first of a document's scopes that defines the ID, or else that has its like. A document that is
/// tied to none is about its own. Also says whether the tie is certain.
pub fn in_feature(
    index: &Index,
    document: &Document,
    reference: &Reference,
) -> Option<(ScopeId, bool)> {
    let id = &reference.citation.first.id;
    let ties = index.links.ties.get(document.path());
    let scopes = || {
        let tied = ties.into_iter().flatten().filter(|tie| tie.holds(id, &reference.by));
        let tied = tied.filter_map(|tie| Some((index.id_of(&tie.scope)?, tie.is_certain)));
        let own = if ties.is_none() { index.scope_of(document) } else { None };
        tied.chain(own.map(|own| (own, true)))
    };
    let first = |fits: &dyn Fn(&Known) -> bool| {
        scopes().find(|&(scope, _)| fits(index.scopes[scope].known()))
    };
    (first(&|known| known.find(id).is_some()))
        .or_else(|| first(&|known| known.has_series(id)))
        .or_else(|| first(&|known| known.has_family(id)))
        .or_else(|| scopes().next().filter(|_| matches!(reference.role, Role::Tag | Role::Field)))
}

/// Whether `word` is the name of a feature's folder beside that of `document`, or beside its archive.
/// A bare number is another feature's, whether or not that one is here.
fn is_another_feature(index: &Index, document: &Document, word: &str) -> bool {
    let own = path::parent(document.path());
    let holds_documents = |folder: &str| {
        let start = format!("{}/", path::child(folder, word));
        let after = (std::ops::Bound::Included(start.as_str()), std::ops::Bound::Unbounded);
        let first = index.documents.range::<str, _>(after).next();
        first.is_some_and(|(file, _)| file.starts_with(&start))
    };
    word.parse::<u64>().is_ok()
        || word != path::file_name(own) && path::ancestors(own).take(2).any(holds_documents)
}

/// The item, if there is exactly one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
