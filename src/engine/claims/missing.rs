//! `claim-contradicted`, for work that is said to be done in tests or files that have never existed.
//!
//! Most paths and names that a task has and the project lacks are innocent: examples, generated files,
//! and what has since been moved or deleted. Each condition here keeps out one such kind.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::BaseWithTests;
use crate::code::{SOURCE_BYTES, paths};
use crate::engine::code::{self, Listing, Revision};
use crate::engine::listing;
use crate::engine::sources::Search;
use crate::error::Result;
use crate::git::{ChangedFile, File, Origin, work_tree};
use crate::model::code::TestKind;
use crate::model::document::Document;
use crate::model::finding::{Finding, Raised};
use crate::model::task::Claim;
use crate::rules::proof::CLAIM_CONTRADICTED;
use crate::syntax::key::atoms;
use crate::syntax::wording::is_unspaced;
use crate::text::path::{self, ends};
use crate::text::phrases::{says_created, speaks_of_other_work};
use crate::text::prose::{list, nearest};
use crate::text::source::{Location, Source};

pub fn check(head: Revision, earlier: &[BaseWithTests], all: bool) -> Result<Vec<Raised>> {
    let mut raised = files(head, earlier, all)?;
    raised.extend(tests(head, earlier, all)?);
    Ok(raised)
}

/// Those of `items` that no version of any file has ever had, by `has`.
fn never(
    head: Revision,
    kind: &str,
    items: BTreeSet<&str>,
    has: impl Fn(&ChangedFile, &[&str]) -> Vec<bool>,
) -> Result<FxHashSet<String>> {
    let items: Vec<_> = items.into_iter().collect();
    let mut ever = vec![false; items.len()];
    if let Some(git) = head.workspace.git().filter(|_| !items.is_empty())
        && let Some(tip) = head.commit.map_or_else(|| git.head(), |own| Ok(Some(own)))?
    {
        ever =
            git.ever(&head.workspace.cache, tip, (kind, &items), |change| has(change, &items))?;
    }
    Ok(items.into_iter().zip(ever).filter(|(_, ever)| !ever).map(|(item, _)| item.into()).collect())
}

/// Whether a base's version of the document has a line that says the same, however it is formatted.
struct EarlierLines<'a>(&'a [BaseWithTests<'a>], FxHashMap<&'a str, FxHashSet<String>>);

impl<'a> EarlierLines<'a> {
    fn is_new(&mut self, at: &'a Location) -> bool {
        let bare = |line: &str| {
            line.to_lowercase().replace(|c: char| c.is_whitespace() || "*_-+\\".contains(c), "")
        };
        let before = self.0.iter().filter_map(|own| own.base.view().document(at.path()));
        let lines = self
            .1
            .entry(at.path())
            .or_insert_with(|| before.flat_map(|old| old.source.text.lines().map(bare)).collect());
        !lines.contains(&bare(at.source.line_text(at.span.start)))
    }
}

/// A path that a claim's line gives for a test, or that a newly ticked task says it created.
fn files(head: Revision, earlier: &[BaseWithTests], all: bool) -> Result<Vec<Raised>> {
    let Revision { workspace, origin, project, .. } = head;
    let is_changed = |own: &&Document| {
        !earlier.is_empty() && earlier.iter().all(|then| !then.base.view().holds(own))
    };
    let claims = project.claims();
    let mut named: Vec<(Location, &str, Option<&Claim>)> = Vec::new();
    for claim in claims
        .iter()
        .filter(|own| all || project.get(own.at.path()).is_none_or(|own| is_changed(&own)))
    {
        named.extend(test_files(claim).map(|written| (claim.at.clone(), written, Some(claim))));
    }
    for document in project.documents().filter(is_changed) {
        for task in document.mappings.iter().filter(|own| own.says_written) {
            let is_created = |own: &&String| {
                own.contains('/')
                    && is_plain(own)
                    && says_created(document.source.slice(task.span), own)
            };
            let first = task.files.first().filter(is_created);
            named.extend(first.map(|written| {
                (document.source.at(task.span), written.trim_start_matches("./"), None)
            }));
        }
    }
    let mut ignores = if named.is_empty() { None } else { workspace.ignores()? };
    let (mut lines, mut seen, mut missing) =
        (EarlierLines(earlier, FxHashMap::default()), FxHashSet::default(), Vec::new());
    let mut tested = FxHashSet::default();
    for (at, written, claim) in
        named.iter().filter(|(at, written, _)| seen.insert((at.path(), at.line(), *written)))
    {
        let is_new = lines.is_new(at);
        let mut is_there = !is_new && (claim.is_none() || !all);
        let readings = if is_there { Vec::new() } else { path::readings(at.path(), written) };
        for reading in readings.iter().rev() {
            is_there = is_there || origin.find(workspace, reading)?.is_some();
        }
        is_there = is_there
            || ignores.as_mut().is_some_and(|own| readings.iter().any(|path| own.names_file(path)));
        missing.extend((!is_there).then_some((at, *written, *claim, is_new)));
        tested.extend((is_there && claim.is_some()).then(|| (at.path(), at.line())));
    }
    // A task may give a choice of files.
    missing
        .retain(|(at, _, claim, _)| claim.is_none() || !tested.contains(&(at.path(), at.line())));
    // Another commit may ignore other files than the work tree does. One whose rules cannot be read, as
    // in a partial clone, ignores none.
    if let (Origin::Tree(tree), Some(git), [_, ..]) = (origin, workspace.git(), &*missing)
        && let Ok(mut is_ignored) = work_tree::ignored_in(git, tree)
    {
        missing.retain(|(at, written, ..)| {
            !path::readings(at.path(), written).iter().any(|own| is_ignored(own))
        });
    }
    if missing.is_empty() {
        return Ok(Vec::new());
    }
    // It may be written from a package's root, or have become a folder.
    let present = listing::matching(workspace, origin, &|_| true)?;
    let present: Vec<&str> = present.iter().map(|(path, _)| &**path).collect();
    let known: FxHashSet<_> =
        present.iter().flat_map(|own| ends(own, '/').chain(ends(path::parent(own), '/'))).collect();
    let tops: FxHashSet<_> =
        present.iter().filter_map(|own| Some(own.split_once('/')?.0)).collect();
    let has_code = present.iter().any(|own| paths::language(own).is_some());
    missing.retain(|&(_, written, claim, _)| match claim {
        // A repository of documents alone keeps its tests elsewhere.
        Some(_) => has_code && !known.contains(written),
        None => {
            written.split_once('/').is_some_and(|(top, _)| tops.contains(top))
                && !known.contains(path::file_name(written))
                && !known.contains(written.rsplit_once('.').map_or(written, |(folder, _)| folder))
        }
    });
    let is_it = |change: &ChangedFile, all: &[&str]| {
        all.iter().map(|own| ends(&change.path, '/').any(|end| end == *own)).collect()
    };
    let never = never(head, "files", missing.iter().map(|own| own.1).collect(), is_it)?;
    let raise = |(at, written, claim, is_new): (&Location, &str, Option<&Claim>, bool)| {
        let message = match claim {
            Some(own) => format!(
                "{} says that {} is done, but its test file {written} does not exist",
                own.by, own.id
            ),
            None => {
                format!("this ticked task says that it created {written}, which does not exist")
            }
        };
        let is_like = |own: &&str| match path::parent(own) == path::parent(written) {
            true => strsim::osa_distance(own, written) <= 3,
            false => path::file_name(own) == path::file_name(written),
        };
        let help = match nearest(written, present.iter().copied().filter(is_like)) {
            Some(other) => {
                format!("did you mean {other}? Otherwise write it, or take the claim back")
            }
            _ => "write it, correct the path, or take the claim back".into(),
        };
        let finding = CLAIM_CONTRADICTED.at(at.clone(), message).ids(claim.map(|own| &own.id));
        Raised { finding: finding.subject(written).help(help), is_new }
    };
    // A dozen tasks may name one file.
    let mut said = FxHashSet::default();
    missing.retain(|&(at, written, _, is_new)| {
        never.contains(written) && said.insert((at.path(), written, is_new))
    });
    Ok(missing.into_iter().map(raise).collect())
}

/// No pattern, template or path outside the project, no sentence in a script without spaces, and no
/// module's function, such as `app/users.add_user`.
fn is_plain(word: &str) -> bool {
    let is_odd = |c: char| "*{}<…".contains(c) || is_unspaced(c);
    let is_function = word.rsplit_once('.').is_some_and(|(_, extension)| extension.contains('_'));
    !is_function && !word.starts_with('/') && !word.contains(is_odd) && !word.contains("..")
}

fn test_files(done: &Claim) -> impl Iterator<Item = &str> {
    let source = &done.at.source;
    let line = source.line_text(done.at.span.start);
    let words = line.split(|c: char| c.is_whitespace() || "`|()[],;:#\"'".contains(c));
    let written = words.map(|word| word.trim_end_matches('.').trim_start_matches("./"));
    written.filter(move |word| {
        is_plain(word)
            && paths::language(word).is_some()
            && paths::is_test(word)
            && !speaks_of_other_work(line)
    })
}

/// Where a ticked task, or a row that passes or is claimed, names tests of which none exists.
fn tests(head: Revision, earlier: &[BaseWithTests], all: bool) -> Result<Vec<Raised>> {
    let Revision { loader, workspace, origin, config, project, .. } = head;
    let mut candidates = Vec::new();
    // A row with no status speaks of finished work in the document that has its criterion, or claims it.
    let claimed = LazyCell::new(|| {
        let claims = project.claims().iter();
        let places = claims.flat_map(|own| [(&*own.scope, &own.id), (&**own.at.path(), &own.id)]);
        places.collect::<FxHashSet<_>>()
    });
    for own in project.code().unwritten.iter().filter(|own| {
        own.document.mappings[own.mapping].says_written
            || own.ids.iter().all(|id| claimed.contains(&(&**own.document.path(), id)))
    }) {
        let certain =
            own.document.mappings[own.mapping].tests.iter().filter(|name| name.is_certain);
        let at = certain.clone().next().map(|name| own.document.source.at(name.span));
        let names: Vec<&str> =
            certain.filter_map(|name| name.parts.last()).map(String::as_str).collect();
        candidates.extend(at.map(|at| (at, names, &own.ids)));
    }
    let mut lines = EarlierLines(earlier, FxHashMap::default());
    let mut missing: Vec<_> = candidates.iter().map(|own| (own, lines.is_new(&own.0))).collect();
    missing.retain(|(_, is_new)| all || *is_new);
    if missing.is_empty() {
        return Ok(Vec::new());
    }
    let names = |missing: &[(&(_, Vec<&'_ str>, _), bool)]| -> BTreeSet<String> {
        missing.iter().flat_map(|(own, _)| &own.1).map(|&name| name.into()).collect()
    };
    // A fixture, a class of the product or a test in another language may have the name.
    let wanted = names(&missing);
    let search = Search::new(&wanted, |source: &Source| {
        wanted.iter().any(|name| source.text.contains(name))
    });
    let listing = Listing::scan(workspace, origin, config, |path| paths::language(path).is_some())?;
    let having = listing.parse(loader, &search, Some)?.kept;
    missing.retain(|(own, _)| {
        !own.1.iter().any(|name| having.iter().any(|file| file.source.text.contains(name)))
    });
    // A name is often shortened, or the test was given a fuller one.
    let files = if missing.is_empty() { Vec::new() } else { code::all_tests(head)? };
    let real =
        files.iter().flat_map(|file| &file.tests).filter(|test| test.kind != TestKind::Module);
    let real: Vec<_> = real
        .filter_map(|test| test.title.0.first())
        .map(|title| (title.as_str(), title.to_lowercase()))
        .collect();
    let is_within_a_real_one = |name: &&str| {
        let words: Vec<_> = atoms(name).into_iter().skip(1).map(str::to_lowercase).collect();
        real.iter().any(|(_, title)| words.iter().all(|word| title.contains(word)))
    };
    missing.retain(|(own, _)| !own.1.iter().any(is_within_a_real_one));

    let git = workspace.git();
    // A partial clone would fetch each version by itself.
    let is_whole = git.is_some_and(|git| !git.is_partial());
    let has = |change: &ChangedFile, all: &[&str]| {
        let file = change
            .new
            .clone()
            .or(change.old.map(File::Blob))
            .filter(|_| is_whole && paths::may_hold_tests(&change.path));
        let text = file.and_then(|file| file.read(git, SOURCE_BYTES).ok()).unwrap_or_default();
        all.iter().map(|name| memchr::memmem::find(&text, name.as_bytes()).is_some()).collect()
    };
    let left = names(&missing);
    let never = never(head, "tests", left.iter().map(String::as_str).collect(), has)?;
    missing.retain(|(own, _)| own.1.iter().all(|name| never.contains(*name)));
    let raise = |((at, names, ids), is_new): (&(Location, Vec<&str>, &Vec<_>), bool)| {
        let verb = if names.len() == 1 {
            "is said to be written, but no test has that name"
        } else {
            "are said to be written, but no test has those names"
        };
        let help = match most_alike(names[0], real.iter().map(|own| own.0)) {
            Some(nearest) => format!(
                "the nearest real name is {nearest}. Correct the name, write the test, or take the claim back"
            ),
            None => "write the test, or take the claim back".into(),
        };
        let finding: Finding =
            CLAIM_CONTRADICTED.at(at.clone(), format!("{} {verb}", list(names, 3)));
        Raised { finding: finding.ids(ids.iter()).subject(names[0]).help(help), is_new }
    };
    Ok(missing.into_iter().map(raise).collect())
}

/// The name that has the most words in common with `name`, and then the fewest other letters.
fn most_alike<'a>(name: &str, among: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let words = atoms(name);
    let shared = |other| {
        atoms(other)
            .iter()
            .filter(|word| words.iter().any(|own| own.eq_ignore_ascii_case(word)))
            .count()
            .min(words.len())
    };
    let scored: Vec<_> = among.map(|other| (shared(other), other)).collect();
    // Nearly every name has `test`.
    let most = scored.iter().map(|own| own.0).max()?;
    nearest(name, scored.into_iter().filter(|own| own.0 == most).map(|own| own.1))
        .filter(|other| most > 1 || strsim::osa_distance(other, name) <= 2)
}
