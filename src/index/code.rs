//! The source files that cite a project's IDs.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scope::Scope;
use super::{Cited, ScopeId};
use crate::model::code::{Form, Owner, SourceFile, TestKind};
use crate::model::document::{Document, Skipped};
use crate::model::id::{Citation, Id};
use crate::model::matrix::Via;
use crate::text::prose::quote;
use crate::text::source::Span;

/// The resolved source files. The engine reads them only when something needs them.
#[derive(Default)]
pub struct Code {
    /// By path.
    pub files: Vec<ResolvedFile>,
    pub skipped: Vec<Skipped>,
    pub unwritten: Vec<Unwritten>,
    /// Every test file was read. If false, at most the files of one commit were.
    pub has_all_tests: bool,
    /// Every source file was looked at.
    pub is_whole: bool,
    /// This clone lacks the history that would tell some citation's document.
    pub lacks_history: bool,
    /// For each scope, its citations as places in those files.
    by_scope: FxHashMap<ScopeId, Vec<(usize, usize)>>,
    mapped_by_scope: FxHashMap<ScopeId, Vec<(usize, usize)>>,
}

#[derive(Debug, Clone)]
pub struct CodeCitation {
    pub scope: ScopeId,
    pub citation: Citation,
    pub owner: Owner,
    pub form: Form,
    /// False when its document is known, but does not define the ID.
    pub is_defined: bool,
    /// Its own comment, its test's or the file's header names that document.
    pub is_named: bool,
}

/// Tests that a document names beside an ID, as in a coverage table.
#[derive(Debug, Clone)]
pub struct Mapped {
    pub scope: ScopeId,
    pub citation: Citation,
    pub tests: Range<usize>,
}

/// A mapping that says that its tests are written, and names none that exists.
pub struct Unwritten {
    pub document: Arc<Document>,
    /// Its place among the document's.
    pub mapping: usize,
    pub ids: Vec<Id>,
}

#[derive(Debug, Clone)]
pub struct Ambiguous {
    pub span: Span,
    pub owner: Owner,
    pub id: Id,
    /// The first few of the scopes that it may mean.
    pub scopes: Vec<ScopeId>,
    pub count: usize,
    /// The first of them is likelier than the others, since the file names it or it names the file.
    pub has_evidence: bool,
}

/// A citation of a document that is not there.
#[derive(Debug, Clone)]
pub struct Orphan {
    pub span: Span,
    /// As written, or with its family if a list left that out, as `AC#2, #4` does.
    pub id: String,
    pub owner: Owner,
    pub document: String,
    /// The comment names it, and a base has it.
    pub is_just_deleted: bool,
}

#[derive(Debug, Default, Clone)]
pub struct Resolved {
    pub citations: Vec<CodeCitation>,
    pub mapped: Vec<Mapped>,
    /// The tests that a document may mean beside an ID. They prove nothing, but their failures count.
    pub perhaps_mapped: Vec<Range<usize>>,
    pub ambiguous: Vec<Ambiguous>,
    pub orphans: Vec<Orphan>,
}

pub type ResolvedFile = (Arc<SourceFile>, Resolved);

/// A link from an ID to some tests of one file.
#[derive(Clone)]
pub struct TestLink {
    pub file: usize,
    pub tests: Range<usize>,
    pub via: Via,
}

impl Resolved {
    pub fn is_empty(&self) -> bool {
        self.citations.is_empty()
            && self.mapped.is_empty()
            && self.perhaps_mapped.is_empty()
            && self.ambiguous.is_empty()
            && self.orphans.is_empty()
    }
}

impl Code {
    pub fn new(files: Vec<ResolvedFile>) -> Self {
        let mut code = Self::default();
        for (file, (_, resolved)) in files.iter().enumerate() {
            for (place, own) in resolved.citations.iter().enumerate() {
                code.by_scope.entry(own.scope).or_default().push((file, place));
            }
            for (place, own) in resolved.mapped.iter().enumerate() {
                code.mapped_by_scope.entry(own.scope).or_default().push((file, place));
            }
        }
        Self { files, ..code }
    }

    /// For each ID of a scope that has any, the ways in which tests belong to it.
    pub fn links<'s>(&self, place: ScopeId, scope: &'s Scope) -> FxHashMap<&'s Id, Vec<TestLink>> {
        let cited = self.of(place).filter_map(|(file, found)| {
            let Owner::Tests(tests) = &found.owner else { return None };
            Some((&found.citation, TestLink { file, tests: tests.clone(), via: Via::Citation }))
        });
        let mapped = self.mapped_by_scope.get(&place).into_iter().flatten();
        let mapped = mapped.map(|&(file, place)| {
            let Mapped { citation, tests, .. } = &self.files[file].1.mapped[place];
            (citation, TestLink { file, tests: tests.clone(), via: Via::Mapping })
        });
        let mut links: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut served: FxHashMap<_, usize> = FxHashMap::default();
        for (citation, link) in cited.chain(mapped) {
            for id in scope.known().named_by(citation) {
                *served.entry((link.file, link.tests.clone())).or_default() += 1;
                links.entry(id).or_default().push(link.clone());
            }
        }
        // In a group that covers several IDs, the tests that have one of them are the ones for it.
        for own in links.values_mut().filter(|own| own.len() > 1) {
            own.sort_by_key(|link| (link.file, link.tests.start, Reverse(link.tests.end)));
            own.dedup_by(|next, link| {
                let is_inside = next.file == link.file
                    && next.tests.start < link.tests.end
                    && next.tests != link.tests;
                let replaces = is_inside && served[&(link.file, link.tests.clone())] > 1;
                if replaces {
                    std::mem::swap(next, link);
                }
                replaces
            });
        }
        links
    }

    /// The tests of a link, without its groups.
    pub fn tests_of(
        &self,
        link: &TestLink,
    ) -> impl Iterator<Item = (&SourceFile, usize)> + use<'_> {
        let file = &*self.files[link.file].0;
        let tests = link.tests.clone().filter(|&test| file.tests[test].kind == TestKind::Test);
        tests.map(move |test| (file, test))
    }

    /// The citations of a scope, each with its file's place in `files`.
    pub fn of(&self, scope: ScopeId) -> impl Iterator<Item = (usize, &CodeCitation)> {
        let places = self.by_scope.get(&scope).into_iter().flatten();
        places.map(|&(file, place)| (file, &self.files[file].1.citations[place]))
    }

    pub(super) fn cited(&self, scope: ScopeId) -> impl Iterator<Item = Cited> {
        self.of(scope).map(|(file, found)| {
            let file = &self.files[file].0;
            let by = citer(file, &found.owner);
            Cited {
                citation: found.citation.clone(),
                at: file.source.at(found.citation.first.span),
                anchor: format!("{} {by}", file.source.path),
                by,
                is_editable: found.form == Form::Text,
            }
        })
    }
}

/// What a message calls the writer of a citation.
pub fn citer(file: &SourceFile, owner: &Owner) -> String {
    match owner {
        Owner::Tests(tests) => {
            let test = &file.tests[tests.start];
            let noun = if test.kind == TestKind::Test { "test" } else { "test group" };
            format!("{noun} {}", quote(&test.title.to_string()))
        }
        Owner::TestFile => "a comment in test code".into(),
        Owner::Production => "a comment in code".into(),
    }
}
