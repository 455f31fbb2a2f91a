//! `proof-lost`

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ADVISED, BaseWithTests, about, by_document, earlier_ids};
use crate::code::link;
use crate::engine::code::Revision;
use crate::engine::history::GitHistory;
use crate::git::Reach;
use crate::index::code::{Code, TestLink};
use crate::index::history::History;
use crate::index::scope::{Item, Scope};
use crate::model::code::{Owner, SourceFile};
use crate::model::finding::Finding;
use crate::model::id::Id;
use crate::model::matrix::Via;
use crate::rules::proof::PROOF_LOST;
use crate::syntax::key::Key;
use crate::text::prose::quote;

type LinkedTest<'a> = (&'a SourceFile, usize, Via);

fn tests<'a>(
    code: &'a Code,
    links: Option<&Vec<TestLink>>,
) -> impl Iterator<Item = LinkedTest<'a>> {
    links
        .into_iter()
        .flatten()
        .flat_map(|link| code.tests_of(link).map(|(file, test)| (file, test, link.via)))
}

fn runs(&(file, test, _): &LinkedTest) -> bool {
    file.tests[test].runs()
}

/// For each ID, the other IDs that now have a text which it once had.
fn renumbered<'a>(
    head: Revision,
    earlier: &[BaseWithTests],
    scope: &'a Scope,
) -> FxHashMap<Id, FxHashSet<&'a Id>> {
    let history = GitHistory { loader: head.loader, config: head.config, journal: None };
    let tips: Vec<_> = earlier.iter().filter_map(|own| own.base.commit).collect();
    let by_text: FxHashMap<_, _> = scope.items().map(|item| (item.text(), item.id())).collect();
    let mut others: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    // Without history, the loss is reported.
    let Ok(past) = history.committed(&scope.path, &tips, Reach::default()) else { return others };
    for old in past.scopes().into_iter().flat_map(|(_, old)| old.items()) {
        if let Some(&now) = by_text.get(old.text()).filter(|now| **now != old.id()) {
            others.entry(old.id().clone()).or_default().insert(now);
        }
    }
    others
}

/// The tests that run and cite an ID with no document's name, by that ID's plain key and their code.
/// Which document they mean is inferred, and can change while they stay as they are.
fn unnamed_citers(code: &Code) -> FxHashSet<(String, u64)> {
    let mut all = FxHashSet::default();
    for (file, resolved) in &code.files {
        let inferred = resolved.citations.iter().filter(|own| !own.is_named);
        let inferred = inferred.map(|own| (&own.citation.first.id, &own.owner));
        for (id, owner) in
            inferred.chain(resolved.ambiguous.iter().map(|own| (&own.id, &own.owner)))
        {
            let Owner::Tests(tests) = owner else { continue };
            let running = file.tests[tests.clone()].iter().filter(|test| test.runs());
            all.extend(running.map(|test| (Key::plain(id.as_str()), test.fingerprint.code)));
        }
    }
    all
}

pub fn check(head: Revision, code: &Code, earlier: &[BaseWithTests]) -> Vec<Finding> {
    let mut lost = Vec::new();
    let unnamed = LazyCell::new(|| unnamed_citers(code));
    // A test file that could not be read may hold any of them still, and says so itself.
    let is_unread = |file: &SourceFile| code.skipped.iter().any(|own| own.path == file.source.path);
    for (place, scope) in head
        .project
        .scopes
        .iter()
        .enumerate()
        .filter(|_| earlier.iter().all(|own| own.code.is_some()))
    {
        // In a merge, what one parent had already lost is that parent's doing.
        let before = earlier.iter().map(|own| {
            let (old, code) = (own.base.view().scope(scope)?, own.code.as_ref()?);
            let links = Some(code.links(own.base.project.id_of(&old.path)?, old))
                .filter(|links| !links.is_empty())?;
            Some((code, links, earlier_ids(old, scope)))
        });
        let Some(before) = before.collect::<Option<Vec<_>>>() else { continue };
        let links = code.links(place, scope);
        let renumbered = LazyCell::new(|| renumbered(head, earlier, scope));
        for item in scope.provable() {
            let mut now = tests(code, links.get(item.id())).peekable();
            let idle = now.peek().copied();
            if now.any(|own| runs(&own)) || head.config.waivers.manual(item, [].iter()).is_some() {
                continue;
            }
            // A test that was left behind by a renumbering was never this criterion's.
            let is_corrected = |cited: &Id, &(file, test, _): &LinkedTest| {
                let others = renumbered.get(cited).into_iter().flatten();
                others.flat_map(|other| tests(code, links.get(*other))).any(|(now, own, _)| {
                    now.source.path == file.source.path
                        && now.tests[own].title.to_string() == file.tests[test].title.to_string()
                })
            };
            let had = before.iter().map(|(code, links, ids)| {
                let cited = *ids.get(item.id())?;
                // `citation-ambiguous` speaks for a test that is still there and still cites.
                let still_cites = |&(file, test, _): &LinkedTest| {
                    unnamed.contains(&(
                        Key::plain(item.id().as_str()),
                        file.tests[test].fingerprint.code,
                    ))
                };
                let had = || tests(code, links.get(cited)).filter(runs);
                had()
                    .find(|own| !is_corrected(cited, own))
                    .filter(|_| !had().any(|own| still_cites(&own)))
            });
            let had = had.collect::<Option<Vec<_>>>().and_then(|all| all.first().copied());
            lost.extend(had.filter(|own| !is_unread(own.0)).map(|had| (item, (had, idle))));
        }
    }
    by_document(lost.into_iter()).map(|items| finding(&items)).collect()
}

/// Each criterion comes with a test that it had, and one that it has and that does not run.
fn finding(items: &[(Item, (LinkedTest, Option<LinkedTest>))]) -> Finding {
    let mut finding = about(
        &PROOF_LOST,
        items,
        ["is no longer linked to a test that runs", "are no longer linked to a test that runs"],
    );
    let mut help = Vec::new();
    for &(item, ((file, test, via), idle)) in items.iter().take(ADVISED) {
        let (id, name) = (item.id(), quote(&file.tests[test].title.to_string()));
        let Some((file, test, _)) = idle else {
            let (cause, repair) = match via {
                Via::Mapping => {
                    ("a document named", "Restore it or give its exact name and file there")
                }
                _ => ("it was cited by", "Restore that"),
            };
            help.push(format!("{id}: {cause} {name} in {}. {repair}, or write this above the test that checks it now:", file.source.path));
            help.push(link::comment(item, &file.source.path));
            continue;
        };
        let (state, repair) = match file.tests[test].mark {
            Some(_) => ("is skipped", "let its test run again"),
            None => ("checks nothing", "restore what its test checked"),
        };
        let at = file.source.at(crate::text::source::Span::empty(file.tests[test].at));
        finding = finding.related(at, format!("this test of {id} {state}"));
        help.push(format!("{id}: {repair}"));
    }
    if items.iter().any(|(_, (_, idle))| idle.is_none()) {
        help.push("If the behaviour was removed on purpose, say so in the document too".into());
    }
    finding.help(help.join("\n"))
}
