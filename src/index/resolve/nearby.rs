//! Which document an ID means in prose that belongs to no feature.
//!
//! It means the document that writes it, then one that this document names, then the nearest that
//! defines it. IDs are local to a document, but a set that is split over files keeps its numbers apart.

use std::cell::OnceCell;
use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::only;
use crate::index::scope::Scope;
use crate::index::{Index, ScopeId};
use crate::model::document::Document;
use crate::model::facts::Purpose;
use crate::model::id::{Id, IdKind};
use crate::model::kind::Ids;
use crate::model::reference::{Author, Reference};
use crate::syntax::requirements::family::is_short;
use crate::syntax::requirements::{is_standard, shares_most_words};
use crate::text::path;
use crate::text::phrases::is_among;

/// If more documents than this define one ID, they are separate projects, and none is preferred.
const MOST_RIVALS: usize = 16;

/// Whether a file lies in a folder of old copies, such as `archive/`.
pub fn is_archived(file: &str) -> bool {
    const FOLDERS: &str = "archive archives archived milestones completed old backup deprecated";
    path::folders(file).any(|folder| is_among(&folder.to_lowercase(), FOLDERS))
}

/// The scopes whose IDs are of any scheme. Each list is in the order of their paths, so those below
/// one folder stand together.
#[derive(Default)]
pub struct Neighbourhood {
    by_id: FxHashMap<Id, Vec<ScopeId>>,
    by_family: FxHashMap<String, Vec<ScopeId>>,
}

fn purpose(scope: &Scope) -> Option<Purpose> {
    scope.documents.iter().find_map(|document| document.purpose)
}

impl Index {
    fn neighbourhood(&self) -> &Neighbourhood {
        self.neighbourhood.get_or_init(|| {
            let mut scopes: Vec<_> = self.scopes.iter().enumerate().collect();
            scopes.retain(|(_, scope)| purpose(scope).is_some());
            scopes.sort_by_key(|(_, scope)| scope.place());
            let mut all = Neighbourhood::default();
            for (place, scope) in scopes {
                for id in scope.ids() {
                    let family = all.by_family.entry(id.family().into()).or_default();
                    for list in [family, all.by_id.entry(id.clone()).or_default()] {
                        list.extend((list.last() != Some(&place)).then_some(place));
                    }
                }
            }
            all
        })
    }

    /// Those of `listed` that lie below the nearest folder above `from` that has any which are accepted.
    fn nearest<'a>(
        &self,
        listed: Option<&'a Vec<ScopeId>>,
        from: &str,
        accept: impl Fn(&[ScopeId]) -> bool,
    ) -> &'a [ScopeId] {
        let listed = listed.map_or(&[][..], Vec::as_slice);
        let below = |folder: &str| {
            let start = path::child(folder, "");
            let rest =
                &listed[listed.partition_point(|&scope| *self.scopes[scope].place() < *start)..];
            &rest[..rest.partition_point(|&scope| self.scopes[scope].place().starts_with(&start))]
        };
        path::ancestors(from).map(below).find(|found| accept(found)).unwrap_or_default()
    }

    /// The nearest scopes with IDs of this family, unless the document at `from` is the only one.
    pub fn nearest_of_family(&self, family: &str, from: &str) -> &[ScopeId] {
        let has_another =
            |found: &[ScopeId]| found.iter().any(|&scope| *self.scopes[scope].path != *from);
        self.nearest(self.neighbourhood().by_family.get(family), from, has_another)
    }
}

/// The other documents, as one of them sees them.
pub(super) struct Surroundings<'a> {
    index: &'a Index,
    document: &'a Document,
    own: Option<ScopeId>,
    named: OnceCell<Vec<ScopeId>>,
    local_families: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Surroundings<'a> {
    pub fn of(index: &'a Index, document: &'a Document) -> Self {
        let (named, local_families) = Default::default();
        Self { index, document, own: index.scope_of(document), named, local_families }
    }

    pub fn scope(&self, reference: &Reference) -> Option<ScopeId> {
        let (document, id) = (self.document, &reference.citation.first.id);
        let found = document.is_readable().then(|| self.defining_scope(id)).flatten()?;
        let (defining, is_own) = (&self.index.scopes[found], self.own == Some(found));
        let is_tied = || is_own || self.named().contains(&found);
        // What has been archived is not rewritten to follow what has not.
        let is_current = !is_archived(document.path())
            || is_archived(defining.place())
            || is_tied()
            || self.index.links.records.contains(document.path());
        if !matches!(reference.by, Author::File) || !is_current {
            return Some(found).filter(|_| is_current && purpose(defining).is_some());
        }
        let is_local = || self.local_families().contains(id.family());
        let is_task_list = document.kind.is_traced && document.kind.ids == Ids::Unique;
        let means_something_else = purpose(defining).is_none()
            || defining.kind().is_traced && is_standard(id)
            || (is_short(id) || is_task_list || is_local()) && !is_tied()
            || id.kind() == IdKind::Criterion && !is_own && is_local();
        (!means_something_else).then_some(found)
    }

    /// The scopes of the documents that it names.
    fn named(&self) -> &[ScopeId] {
        self.named.get_or_init(|| {
            let (index, from) = (self.index, self.document.path());
            let written = self.document.paths.iter().filter(|word| path::is_markdown(word));
            let found = written.filter_map(|word| {
                path::readings(from, word).iter().find_map(|file| index.get(file))
            });
            let source = index.links.sources.get(from).and_then(|source| index.get(source));
            let others = found
                .chain(source)
                .filter(|other| other.path() != from && !other.definitions.is_empty());
            others.filter_map(|other| index.scope_of(other)).sorted().dedup().collect()
        })
    }

    /// The families that it numbers for itself, as a plan does its own `AC-1` or `R1`. Where its
    /// lines say what the nearest requirements say, they are citations.
    fn local_families(&self) -> &FxHashSet<&'a str> {
        self.local_families.get_or_init(|| {
            let mut votes: FxHashMap<&str, isize> = FxHashMap::default();
            for line in &self.document.lookalikes {
                let id = &line.mention.id;
                let text =
                    line.text.as_ref().filter(|_| is_short(id) || id.kind() == IdKind::Criterion);
                let defined =
                    text.and_then(|_| self.index.scopes[self.defining_scope(id)?].get(id));
                let Some((text, item)) = text.zip(defined) else { continue };
                let is_alike = shares_most_words(&item.definition.text, text);
                *votes.entry(id.family()).or_default() += if is_alike { 1 } else { -1 };
            }
            votes.into_iter().filter(|(_, votes)| *votes < 0).map(|(family, _)| family).collect()
        })
    }

    /// The scope that defines `id`, or else the one that would.
    fn defining_scope(&self, id: &Id) -> Option<ScopeId> {
        let (index, from) = (self.index, &**self.document.path());
        let defines = |scope: ScopeId, id: &Id| index.scopes[scope].known().contains(id);
        if self.own.is_some_and(|own| defines(own, id)) {
            return self.own;
        }
        let own = self.own.and_then(|own| self.first_of_family(own, id));
        let named =
            if own.is_none() { &self.named()[..self.named().len().min(MOST_RIVALS)] } else { &[] };
        if let found @ Some(_) = only(named.iter().copied().filter(|&scope| defines(scope, id))) {
            return found;
        }
        let nearby = || self.likeliest(index.nearest_of_family(id.family(), from), id);
        let (nearest, first) = own.or_else(|| self.likeliest(named, id)).or_else(nearby)?;
        let holders =
            index.nearest(index.neighbourhood().by_id.get(id), from, |found| !found.is_empty());
        let depth = |scope: ScopeId| path::shared_depth(from, index.scopes[scope].place());
        // A document that starts at the same number is about something else.
        let is_same_set = |&other: &ScopeId| {
            other == nearest
                || !defines(other, first)
                || is_archived(index.scopes[other].place())
                || own.is_none() && named.is_empty() && depth(other) >= depth(nearest)
        };
        if holders.len() > MOST_RIVALS {
            return None;
        }
        let holders = holders.iter().copied().filter(is_same_set);
        let is_primary = |&other: &ScopeId| {
            let other = &index.scopes[other];
            !is_archived(other.place()) && purpose(other).is_none_or(Purpose::is_named)
        };
        match holders.clone().next() {
            None => Some(nearest),
            Some(_) => only(holders.clone()).or_else(|| only(holders.filter(is_primary))),
        }
    }

    fn first_of_family(&self, scope: ScopeId, id: &Id) -> Option<(ScopeId, &'a Id)> {
        Some((scope, self.index.scopes[scope].known().first_of_family(id.family())?))
    }

    /// The scope that would define `id`, and its first ID of that family. In a set, it is the one
    /// whose numbers start nearest below.
    fn likeliest(&self, among: &[ScopeId], id: &Id) -> Option<(ScopeId, &'a Id)> {
        let firsts =
            among.iter().take(MOST_RIVALS).filter_map(|&scope| self.first_of_family(scope, id));
        firsts.max_by_key(|&(scope, first)| {
            let path = self.index.scopes[scope].place();
            (!is_archived(path), (first <= id).then_some(first), Reverse(path))
        })
    }
}
