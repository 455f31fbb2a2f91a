//! In a language whose tests are not parsed, a case whose own name or class cites an ID is a test of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::junit::Results;
use crate::engine::code::{self, Listing, Revision};
use crate::error::Result;
use crate::index::catalogue::Catalogue;
use crate::index::code::Code;
use crate::index::resolve::code::Draft;
use crate::model::code::{Owner, Prose, SourceFile, Test, Title};
use crate::model::results::{TestReport, TestResult, UntiedCase};
use crate::syntax::code_words;
use crate::text::prose::one_line;
use crate::text::source::{Source, Span};

/// A test's class and name, and all its runs together, with the report of the last.
type Cases<'a> = BTreeMap<(&'a str, &'a str), (TestResult, &'a str)>;

/// `code`, with those cases as the tests of their source files. `None` when there are none.
pub fn extend(
    revision: Revision,
    code: &Code,
    results: &mut Results,
    reports: &[TestReport],
) -> Result<Option<Code>> {
    let unparsed = std::mem::take(&mut results.unparsed);
    if unparsed.is_empty() {
        return Ok(None);
    }
    let catalogue = Catalogue::new(revision.project, &[]);
    let cites = |name: &str| !code_words::find_in_any_form(name, &catalogue.vocabulary).is_empty();
    let mut by_file: BTreeMap<&str, Cases> = BTreeMap::new();
    for case in unparsed.iter().filter(|case| cites(&case.name) || cites(own_class(case))) {
        let Some(path) = case.path.as_ref().filter(|path| !revision.config.excludes(path)) else {
            continue;
        };
        let (result, report) =
            by_file.entry(path).or_default().entry((own_class(case), &case.name)).or_default();
        result.add(&case.result);
        *report = &case.report;
    }
    let listing = Listing::of(revision.workspace, revision.origin, by_file.keys().copied())?;
    let parsed = listing.parse_all(revision.loader)?.kept;
    let drafts: Vec<_> =
        parsed.iter().map(|file| draft(&catalogue, file, &by_file[&*file.source.path])).collect();
    let (settled, lacks_history) = code::settle(revision, &catalogue, &drafts, true)?;

    let written: FxHashMap<_, _> =
        reports.iter().map(|report| (&*report.path, report.written)).collect();
    let places: FxHashMap<_, _> =
        code.files.iter().enumerate().map(|(place, own)| (&own.0.source.path, place)).collect();
    let (mut files, mut tied) = (code.files.clone(), FxHashSet::default());
    for own in settled {
        let (path, cases) = (own.0.source.path.clone(), &by_file[&*own.0.source.path]);
        let place = places.get(&path).copied().unwrap_or(files.len());
        let outcomes = cases.values().map(|(result, report)| (result.clone(), written[report]));
        results.set(place, outcomes);
        tied.extend(cases.keys().map(|&name| (Some(path.clone()), name)));
        match files.get_mut(place) {
            Some(known) => *known = own,
            None => files.push(own),
        }
    }
    results
        .unmatched
        .retain(|case| !tied.contains(&(case.path.clone(), (own_class(case), &case.name))));
    let mut extended = Code::new(files);
    (extended.skipped, extended.lacks_history) =
        (code.skipped.clone(), code.lacks_history || lacks_history);
    Ok(Some(extended))
}

/// Its class without the package.
fn own_class(case: &UntiedCase) -> &str {
    case.classname.rsplit(['.', '\\', '/']).next().unwrap_or_default()
}

/// Reads the cases' names as if they were written at the end of the file, and then finds each of their
/// IDs where the file really has it, so that history can tell its document.
fn draft(catalogue: &Catalogue, real: &SourceFile, cases: &Cases) -> Draft {
    let source = &real.source;
    let mut by_key: FxHashMap<String, Vec<Span>> = FxHashMap::default();
    for line in source.text.lines() {
        let offset = Span::of(line, &source.text).start;
        for own in code_words::find_in_any_form(line, &catalogue.vocabulary) {
            by_key.entry(own.first.key.plain).or_default().push(own.first.span.shifted(offset));
        }
    }
    let locate = |name: &str, key: &str| {
        /// So many lines with one ID are searched for a case's name.
        const MOST: usize = 200;
        let (all, name) = (by_key.get(key)?, name.split(['(', '[']).next().unwrap_or(name).trim());
        let has_name = |span: &&Span| source.line_text(span.start).contains(name);
        all.iter().take(MOST).find(has_name).or(all.first()).copied()
    };
    let (mut file, mut text) = (real.clone(), source.text.clone());
    for (test, &(class, name)) in cases.keys().enumerate() {
        let mut at = None;
        for written in [name, class].map(one_line) {
            let found = code_words::find_in_any_form(&written, &catalogue.vocabulary);
            let Some(found) = found.first() else { continue };
            at = at.or(locate(name, &found.first.key.plain));
            text.extend(["\n", &written]);
            let span = Span::new(text.len() - written.len(), text.len());
            file.prose.push(Prose { span, form: found.form, owner: Owner::Tests(test..test + 1) });
        }
        file.tests.push(Test {
            title: Title::literal(name),
            at: at.unwrap_or_default().start,
            extent: Span::empty(source.text.len() + test),
            fingerprint: real.fingerprint.unwrap_or_default(),
            ..Test::default()
        });
    }
    let longer = Source::new(source.path.clone(), text, source.encoding);
    let longer = SourceFile { source: longer, ..file.clone() };
    let (mut draft, file) = (catalogue.draft(longer.into()), Arc::new(file));
    draft.relocate(file.clone(), |prose, word| match &prose.owner {
        Owner::Tests(tests) => {
            locate(&file.tests[tests.start].title.to_string(), &word.key.plain).unwrap_or_default()
        }
        _ => word.span,
    });
    draft
}
