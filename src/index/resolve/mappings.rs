//! Which tests the documents name, and which IDs that links them to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::index::code::{Mapped, ResolvedFile, Unwritten};
use crate::index::{Index, ScopeId};
use crate::model::code::{SourceFile, Test, TestKind, with_inner};
use crate::model::document::Document;
use crate::model::facts::{Mapping, TestName};
use crate::model::id::Citation;
use crate::text::path;
use crate::text::source::Span;

/// A task with more IDs than this, and several tests, does not say which test checks which.
const MOST_SHARING: usize = 2;

/// For each name of a test that a document writes, the part that a source file must hold as it is.
fn search_words(index: &Index) -> BTreeSet<&str> {
    let mappings = index.documents().flat_map(|document| &document.mappings);
    let mut words = BTreeSet::new();
    for TestName { parts, .. } in mappings.flat_map(|mapping| &mapping.tests) {
        words.extend(parts.last().map(String::as_str));
        // Go's `TestLock/is_expired` may be written `"is expired"`.
        if parts[0].starts_with("Test") {
            words.insert(parts[0].as_str());
        }
    }
    words
}

/// A quick search for the source files that may hold a test which a document names.
pub struct NamedTests<'a> {
    pub words: BTreeSet<&'a str>,
    finder: OnceLock<Option<AhoCorasick>>,
}

impl<'a> NamedTests<'a> {
    pub fn of(index: &'a Index) -> Self {
        Self { words: search_words(index), finder: OnceLock::new() }
    }

    pub fn may_be_in(&self, text: &str) -> bool {
        let finder = self.finder.get_or_init(|| AhoCorasick::new(&self.words).ok());
        finder.as_ref().is_none_or(|finder| finder.is_match(text))
    }
}

fn comparable(name: &str) -> String {
    name.replace(' ', "_")
}

/// Adds to each file the links to its tests. Given all tests, returns the mappings that name none that exists.
pub fn link(index: &Index, files: &mut [ResolvedFile], has_all_tests: bool) -> Vec<Unwritten> {
    let mut by_name: FxHashMap<_, Vec<_>> =
        search_words(index).into_iter().map(|word| (comparable(word), Vec::new())).collect();
    for (place, (file, _)) in files.iter().enumerate() {
        let tests = file.tests.iter().enumerate();
        for (test, own) in tests.filter(|(_, own)| own.kind != TestKind::Module) {
            for title in [&own.title].into_iter().chain(&own.aliases) {
                if let [literal] = &title.0[..]
                    && let Some(namesakes) = by_name.get_mut(&comparable(literal))
                {
                    namesakes.push((place, test));
                }
            }
        }
    }
    let (mut unwritten, mut unclear) = (Vec::new(), BTreeSet::new());
    for document in index.shared_documents() {
        let ids = std::cell::LazyCell::new(|| DocumentIds::of(index, document));
        // By the row, item or task that has their IDs.
        let mut named: BTreeMap<Span, BTreeSet<(usize, usize)>> = BTreeMap::new();
        let mappings = document.mappings.iter().enumerate();
        for (place, mapping) in mappings.filter(|(_, own)| !own.tests.is_empty()) {
            let namesakes = |name: &TestName| {
                name.parts.last().map_or(&[][..], |own| &by_name[&comparable(own)])
            };
            let is_absent = mapping.tests.iter().all(|name| namesakes(name).is_empty());
            if is_absent && !((mapping.says_written || mapping.task.is_none()) && has_all_tests) {
                continue;
            }
            let has_ids = !ids.within(mapping.span).is_empty();
            let holder = mapping.task.filter(|_| !has_ids).unwrap_or(mapping.span);
            if is_absent && (has_ids || mapping.task.is_some()) {
                let ids = ids.within(holder).iter().map(|own| own.1.first.id.clone()).collect();
                unwritten.push(Unwritten { document: document.clone(), mapping: place, ids });
            }
            let tests = mapping.tests.iter().filter(|_| !ids.within(holder).is_empty());
            for found in tests.map(|name| fitting_tests(mapping, name, namesakes(name), files)) {
                match found[..] {
                    [test] => _ = named.entry(holder).or_default().insert(test),
                    _ => unclear.extend(found),
                }
            }
        }
        for (holder, tests) in named {
            let held = ids.within(holder);
            let each =
                held.iter().flat_map(|(scope, own)| index.scopes[*scope].known().named_by(own));
            if tests.len() > 1 && each.collect::<BTreeSet<_>>().len() > MOST_SHARING {
                unclear.extend(tests);
                continue;
            }
            for (file, test) in tests {
                let (file, resolved) = &mut files[file];
                resolved.mapped.extend(held.iter().map(|(scope, citation)| Mapped {
                    scope: *scope,
                    citation: citation.clone(),
                    tests: with_inner(&file.tests, test),
                }));
            }
        }
    }
    for (file, test) in unclear {
        let (file, resolved) = &mut files[file];
        resolved.perhaps_mapped.push(with_inner(&file.tests, test));
    }
    unwritten
}

/// What a document defines or cites that a test can prove, in the order of its text.
pub struct DocumentIds(Vec<(ScopeId, Citation)>);

impl DocumentIds {
    pub fn of(index: &Index, document: &Arc<Document>) -> Self {
        let cited = super::of_document(index, document, |_| true)
            .map(|(scope, citer)| (scope, citer.citation));
        let defined = index.scope_of(document).into_iter().flat_map(|scope| {
            document.definitions.iter().map(move |own| (scope, own.mention().into()))
        });
        let mut all: Vec<(_, Citation)> = cited.chain(defined).collect();
        all.retain(|(_, own)| own.first.id.kind().is_provable());
        all.sort_by_key(|(_, own)| own.first.span);
        Self(all)
    }

    pub fn within(&self, span: Span) -> &[(ScopeId, Citation)] {
        let from = |offset| self.0.partition_point(|(_, own)| own.first.span.start < offset);
        &self.0[from(span.start)..from(span.end)]
    }
}

/// The tests that have all of the name, narrowed to the files that the mapping names if any is in one.
fn fitting_tests(
    mapping: &Mapping,
    name: &TestName,
    namesakes: &[(usize, usize)],
    files: &[ResolvedFile],
) -> Vec<(usize, usize)> {
    /// So many tests of one name are not told apart, which keeps the work linear.
    const MOST: usize = 200;
    let is_file = |file: &SourceFile, written: &str| {
        path::ends(&file.source.path, '/').any(|end| end == written.trim_start_matches("./"))
    };
    let fits = |&&(file, test): &&(usize, usize)| {
        let file = &files[file].0;
        let title = |own: &&Test| comparable(&own.title.to_string());
        let is_around = |part: &String| {
            is_file(file, part)
                || file.source.path.split(['/', '.']).any(|word| word == part)
                || file.lineage(test).iter().map(title).contains(&comparable(part))
        };
        name.parts[..name.parts.len() - 1].iter().all(is_around)
    };
    let mut found: Vec<_> =
        namesakes.iter().filter(|_| namesakes.len() <= MOST).filter(fits).copied().collect();
    found.dedup();
    let is_named = |&(file, _): &(usize, usize)| {
        mapping.files.iter().any(|written| is_file(&files[file].0, written))
    };
    if found.iter().any(is_named) {
        found.retain(is_named);
    }
    found
}
