//! Tying reports to tests, which takes the test files that cite nothing too.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Revision;
use crate::code::junit::{self, BuildUnit, KnownTests, Results, TestRef};
use crate::code::{self, SOURCE_BYTES, paths};
use crate::engine::code::Listing;
use crate::engine::config::Config;
use crate::error::Result;
use crate::git::{File, Workspace};
use crate::index::catalogue::keys;
use crate::index::code::{Code, ResolvedFile};
use crate::model::code::{Language, Owner, SourceFile};
use crate::model::results::{Case, TestOutcome, TestReport};
use crate::syntax::code_words::{self, Words};
use crate::syntax::key::KnownForms;
use crate::text::path::{self, RepoPath};
use crate::text::source::Source;

pub struct Tied {
    /// The files of `Code` keep their places in it.
    pub results: Results,
    /// For each of those files, whether each test cites a requirement or criterion, or may.
    pub citing: Vec<Vec<bool>>,
    /// The test files that could not be read, and that a failure is or may be from.
    pub unread_failures: Vec<RepoPath>,
    /// The plain keys of the IDs that stand in the names of failed cases which are tied to no test.
    pub named_failures: FxHashSet<String>,
}

/// Finds the IDs that a test can prove in the names of cases.
struct NamedIds(KnownForms, FxHashSet<String>);

impl NamedIds {
    fn of(Revision { project, config, .. }: Revision) -> Self {
        let mut all = Self(KnownForms::default(), FxHashSet::default());
        let scopes = project.scopes.iter().filter(|scope| !config.excludes(&scope.path));
        for (key, _) in scopes.flat_map(keys).filter(|(_, own)| own.id.kind().is_provable()) {
            all.0.add(&key);
            all.1.insert(key.plain);
        }
        all
    }

    fn find<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = String> {
        let found = names.into_iter().flat_map(|name| code_words::find_in_any_form(name, &self.0));
        let sure = found.filter(Words::is_surely_an_id);
        sure.map(|own| own.first.key.plain).filter(|key| self.1.contains(key))
    }
}

/// Which of `count` tests lie in any of these ranges.
fn covered(count: usize, ranges: impl Iterator<Item = Range<usize>>) -> Vec<bool> {
    let mut ends = vec![0; count];
    ranges.filter(|r| r.start < count).for_each(|r| ends[r.start] = ends[r.start].max(r.end));
    let mut end = 0;
    let is_covered = |(test, own): (usize, usize)| {
        end = end.max(own);
        test < end
    };
    ends.into_iter().enumerate().map(is_covered).collect()
}

fn citing_tests(citers: &Code, revision: Revision) -> Vec<Vec<bool>> {
    let of_file = |(file, resolved): &ResolvedFile| {
        let certain = resolved.citations.iter().filter(|found| {
            found.citation.first.id.kind().is_provable()
                && !revision.config.excludes(&revision.project.scopes[found.scope].path)
        });
        let owners = certain
            .map(|found| &found.owner)
            .chain(resolved.ambiguous.iter().map(|found| &found.owner))
            .chain(resolved.orphans.iter().map(|found| &found.owner));
        let cited = owners.filter_map(|owner| {
            if let Owner::Tests(tests) = owner { Some(tests.clone()) } else { None }
        });
        let ranges = cited.chain(resolved.mapped.iter().map(|own| own.tests.clone()));
        covered(file.tests.len(), ranges.chain(resolved.perhaps_mapped.iter().cloned()))
    };
    citers.files.iter().map(of_file).collect()
}

/// The tests of a file that is not valid text. Nothing that it cites counts, but its cases are its own.
fn salvage(workspace: &Workspace, path: &RepoPath, file: &File) -> Option<SourceFile> {
    let bytes = file.read(workspace.git(), SOURCE_BYTES).ok()?;
    let text = String::from_utf8_lossy(&bytes).replace(['\0', char::REPLACEMENT_CHARACTER], "");
    code::decode(path, text.into()).and_then(code::parse).ok()
}

/// Where cases carry IDs of their own, it also gives `citers` with those cases as tests.
pub fn tie(
    revision: Revision,
    citers: &Code,
    reports: &[TestReport],
) -> Result<(Tied, Option<Code>)> {
    let Revision { workspace, origin, .. } = revision;
    let citing = citing_tests(citers, revision);
    let mut files: Vec<_> = citers.files.iter().map(|(file, _)| &**file).collect();
    // A test that is excluded from the check is still run, and its case must not pass for another's.
    let wanted = |path: &str| junit::is_manifest(path) || paths::language(path).is_some();
    let mut listing = match reports {
        [] => Listing::default(),
        _ => Listing::scan(workspace, origin, &Config::default(), wanted)?,
    };
    let mut take = |is_taken: &dyn Fn(&str) -> bool| {
        Listing::given(listing.files.extract_if(.., |path, _| is_taken(path)))
    };
    let read_unit = |source: Arc<Source>| BuildUnit::read(&source.path, &source.text);
    let units = take(&junit::is_manifest).read(workspace, read_unit)?.kept;
    let known: FxHashSet<_> = files.iter().map(|file| &*file.source.path).collect();
    take(&|path| known.contains(path));
    let mut others: Vec<_> =
        take(&|path| paths::language(path) == Some(Language::Other)).files.into_keys().collect();

    // With no failure to place, only a file in a language that cites can matter.
    let failed =
        || reports.iter().flat_map(|report| &report.cases).filter(|case| case.has_failed());
    let has_failure =
        failed().next().is_some() || reports.iter().any(|report| report.failed_parents > 0);
    let languages: FxHashSet<_> = files.iter().map(|file| Some(file.language)).collect();
    let named = failed()
        .flat_map(|case| [&*case.file, &case.classname])
        .filter_map(|path| path.rsplit(['/', '\\']).next());
    let names: FxHashSet<_> = known.iter().map(|path| path::file_name(path)).chain(named).collect();
    let tests = take(&|path| {
        (has_failure || languages.contains(&paths::language(path)))
            && (paths::may_hold_tests(path) || names.contains(path::file_name(path)))
    });
    let rivals = tests.parse_all(revision.loader)?;
    let mut salvaged = Vec::new();
    for unread in rivals.skipped.iter().map(|file| &file.path) {
        match salvage(workspace, unread, &tests.files[unread]) {
            Some(file) => salvaged.push(file),
            None => others.push(unread.clone()),
        }
    }
    files.extend(rivals.kept.iter().map(|file| &**file));
    let first_salvaged = files.len();
    files.extend(&salvaged);

    let skipped = citers.skipped.iter().map(|file| &file.path);
    let unread: FxHashSet<_> = skipped.filter(|path| paths::may_hold_tests(path)).collect();
    let cites = |(file, test): TestRef| match citing.get(file) {
        Some(tests) => tests[test],
        None => file >= first_salvaged && unread.contains(&files[file].source.path),
    };
    let ids = LazyCell::new(|| NamedIds::of(revision));
    let names_an_id = &|file: &str, case: &Case| {
        // A class that is a path or a module names no ID, even as `tests.fr_001.test_cart`.
        let groups = case.suites().map(|suite| &*suite.name).chain([&*case.classname]);
        let names = groups.filter(|name| name.contains(' ')).chain([&*case.name]);
        !revision.config.excludes(file) && ids.find(names).next().is_some()
    };
    let sources =
        KnownTests { parsed: &files, others: &others, units: &units, cites: &cites, names_an_id };
    let mut results = Results::tie(&sources, reports);

    let has_failed = |at: TestRef| {
        results.is_suspect(at)
            || results.of(files[at.0], at).is_some_and(|own| own.outcome == TestOutcome::Failed)
    };
    let failing = (first_salvaged..files.len())
        .filter(|&file| (0..files[file].tests.len()).any(|test| has_failed((file, test))));
    let mut suspects: FxHashSet<_> = failing.map(|file| &files[file].source.path).collect();
    suspects.extend(results.unmatched.iter().filter_map(|case| case.path.as_ref()));
    let is_any = results.unmatched.iter().any(|case| case.path.is_none());
    let suspected = unread.iter().copied().filter(|path| is_any || suspects.contains(path));
    let unread_failures = suspected.cloned().sorted().collect();
    let extended = super::carried::extend(revision, citers, &mut results, reports)?;
    let citing = extended.as_ref().map_or(citing, |code| citing_tests(code, revision));
    let names = results.unmatched.iter().flat_map(|case| [&*case.name, &case.classname]);
    let named_failures = names.flat_map(|name| ids.find([name])).collect();
    Ok((Tied { results, citing, unread_failures, named_failures }, extended))
}
