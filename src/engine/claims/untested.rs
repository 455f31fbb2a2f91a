//! `claim-untested`

use std::cell::LazyCell;
use std::collections::HashMap;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::expected::Expected;
use super::{ADVISED, BaseWithTests, about, by_document, earlier_ids};
use crate::code::ranking::Ranking;
use crate::code::{link, paths};
use crate::engine::code::{self, Listing, Revision};
use crate::error::Result;
use crate::formats::Project;
use crate::formats::project::Base;
use crate::index::ScopeId;
use crate::index::scope::Item;
use crate::model::code::{Language, Mark, SourceFile};
use crate::model::finding::Finding;
use crate::model::id::Id;
use crate::model::rule::Severity;
use crate::model::task::Claim;
use crate::rules::proof::CLAIM_UNTESTED;
use crate::syntax::code_words;
use crate::syntax::key::{Key, KnownForms};
use crate::text::path::RepoPath;
use crate::text::prose::count;

/// A test that the change added is advised before any other that has words in common with the criterion.
const ADDED_WEIGHT: f32 = 1000.0;

/// By the path of their scope, and their ID.
struct Claims<'a>(FxHashMap<&'a str, FxHashMap<&'a Id, &'a Claim>>);

impl<'a> Claims<'a> {
    fn of(project: &'a Project) -> Self {
        let mut all = Self(FxHashMap::default());
        for claim in project.claims() {
            all.0.entry(&claim.scope).or_default().entry(&claim.id).or_insert(claim);
        }
        all
    }

    /// What is said of a requirement is said of its criteria.
    fn on(&self, scope: &str, item: Item) -> Option<&Claim> {
        let own = self.0.get(scope)?;
        own.get(item.id()).copied().or_else(|| own.get(&item.parent()?).copied())
    }
}

/// The criteria that are claimed now, and in no base. Without a base there is no change to judge.
pub fn newly_claimed<'a>(
    head: &'a Project,
    bases: impl Iterator<Item = &'a Base> + Clone,
) -> Vec<(ScopeId, Item<'a>, Claim)> {
    if bases.clone().next().is_none() || bases.clone().any(|base| base.project.is_same(head)) {
        return Vec::new();
    }
    let (bases, mut found) =
        (bases.map(|base| (base.view(), &base.project)).collect::<Vec<_>>(), Vec::new());
    let (now, before) = rayon::join(
        || Claims::of(head),
        || bases.iter().map(|&(base, project)| (base, Claims::of(project))).collect::<Vec<_>>(),
    );
    for (place, scope) in
        head.scopes.iter().enumerate().filter(|(_, own)| now.0.contains_key(&*own.path))
    {
        let is_deferred = |item: &Item| {
            item.definition.is_deferred
                || item
                    .parent()
                    .and_then(|id| scope.get(&id))
                    .is_some_and(|own| own.definition.is_deferred)
        };
        let mut items = scope.provable();
        items.retain(|item| {
            now.on(&scope.path, *item).is_some() && !is_deferred(item) && !head.is_copy(*item)
        });
        for (base, claims) in &before {
            let Some(old) = base.scope(scope) else {
                items.retain(|&item| {
                    now.on(&scope.path, item)
                        .and_then(|own| head.get(own.at.path()))
                        .is_none_or(|claimer| !base.holds(claimer))
                });
                continue;
            };
            // A claim that stood before is no news, whatever has been renumbered or added under it.
            let moved =
                if old.is_same(scope) { FxHashMap::default() } else { earlier_ids(old, scope) };
            let had_criteria: FxHashSet<_> = old.items().filter_map(Item::parent).collect();
            items.retain(|&item| {
                let earlier = moved.get(item.id()).and_then(|id| old.get(id));
                let was_claimed = [item]
                    .into_iter()
                    .chain(earlier)
                    .any(|own| claims.on(&old.path, own).is_some());
                !was_claimed && !old.is_damaged() && !had_criteria.contains(item.id())
            });
        }
        found.extend(
            items
                .into_iter()
                .filter_map(|item| Some((place, item, now.on(&scope.path, item)?.clone()))),
        );
    }
    found
}

pub fn check(head: Revision, earlier: &[BaseWithTests]) -> Result<Vec<Finding>> {
    let (project, code) = (head.project, head.project.code());
    let all = newly_claimed(project, earlier.iter().map(|own| own.base));
    let expected = LazyCell::new(|| Expected::among(project, earlier, &all));
    let mut links = FxHashMap::default();
    let untested = all.iter().filter(|(scope, item, claim)| {
        let links =
            links.entry(*scope).or_insert_with(|| code.links(*scope, &project.scopes[*scope]));
        // A todo is no test yet. `test-hollow` speaks for one that runs and checks nothing.
        let mut tests =
            links.get(item.id()).into_iter().flatten().flat_map(|link| code.tests_of(link));
        let has_test =
            tests.any(|(file, test)| matches!(file.tests[test].mark, None | Some(Mark::Ignored)));
        // Where the rule blocks, only a waiver excuses a criterion.
        let is_asked = || match head.config.severity_of(&CLAIM_UNTESTED.at(item.at(), "")) {
            Some(Severity::Nit) => expected.holds(*scope, *item),
            other => other.is_some(),
        };
        !has_test && is_asked() && head.config.waivers.manual(*item, [claim].into_iter()).is_none()
    });
    let mut claimed: Vec<_> = untested.cloned().collect();
    if claimed.is_empty() {
        return Ok(Vec::new());
    }
    let unparsed = in_unparsed_tests(head, claimed.iter().map(|own| own.1.id()))?;
    // Another feature's tests have an `FR-001` too. The comments of a file tell whose tests it has.
    let resolved: FxHashMap<_, _> =
        code.files.iter().map(|(file, found)| (&file.source.path, &found.citations)).collect();
    let may_serve = |path, scope| {
        resolved
            .get(path)
            .is_none_or(|all| all.is_empty() || all.iter().any(|own| own.scope == scope))
    };
    claimed.retain(|(scope, item, _)| {
        let mut having = unparsed.get(&Key::plain(item.id().as_str())).into_iter().flatten();
        !having.any(|path| may_serve(path, *scope))
    });

    let files = code::all_tests(head)?;
    let ranking = Ranking::new(&files);
    let added = added_tests(head, earlier, &ranking)?;
    let likeliest = |item: Item| {
        let best =
            ranking.best(item, 1, |test| if added.contains(&test) { ADDED_WEIGHT } else { 1.0 });
        best.first().map(|&(test, _)| ranking.tests[test])
    };
    let sample =
        added.iter().min().map(|&test| ranking.tests[test].0).or(files.first().map(|own| &**own));
    let finding = |items: Vec<(Item, Claim)>| {
        let mut finding = about(
            &CLAIM_UNTESTED,
            &items,
            [
                "is now said to be done, but no test that runs is linked to it",
                "are now said to be done, but no test that runs is linked to them",
            ],
        );
        let mut help = vec!["write this comment above the test that checks it:".to_owned()];
        let mut claimers = FxHashSet::default();
        for (item, claim) in items.iter().take(ADVISED) {
            if claimers.insert((claim.at.path(), claim.at.span)) {
                finding =
                    finding.related(claim.at.clone(), format!("{} claims {}", claim.by, item.id()));
            }
            let test = likeliest(*item);
            help.push(link::comment(
                *item,
                test.map(|own| own.0).or(sample).map_or("", |file| &file.source.path),
            ));
            help.extend(test.map(|(file, test)| {
                format!("  likeliest test: `{}`", link::command(*item, file, test))
            }));
        }
        if let Some(more @ 1..) = items.len().checked_sub(ADVISED) {
            let document = crate::text::prose::shell_word(items[0].0.document.path());
            help.push(format!(
                "`reqgate suggest {document}` has likely tests for the {}",
                count(more, "other")
            ));
        }
        finding.help(help.join("\n"))
    };
    Ok(by_document(claimed.into_iter().map(|(_, item, claim)| (item, claim)))
        .map(finding)
        .collect())
}

/// By the key of each ID, the test files that have it in a language whose tests are not parsed. Only a
/// report could tell whether they are linked.
fn in_unparsed_tests<'a>(
    head: Revision,
    ids: impl Iterator<Item = &'a Id>,
) -> Result<HashMap<String, Vec<RepoPath>>> {
    let mut vocabulary = KnownForms::default();
    ids.for_each(|id| vocabulary.add(&Key::of(&crate::syntax::key::atoms(id.as_str()))));
    let is_wanted =
        |path: &str| paths::is_test(path) && paths::language(path) == Some(Language::Other);
    let found = Listing::scan(head.workspace, head.origin, head.config, is_wanted)?.read(
        head.workspace,
        |source| {
            let lines = source.text.lines().filter(|line| vocabulary.may_be_cited_in(line));
            Some(
                lines
                    .flat_map(|line| code_words::find_in_any_form(line, &vocabulary))
                    .map(|own| (own.first.key.plain, source.path.clone()))
                    .collect::<Vec<_>>(),
            )
        },
    )?;
    Ok(found.kept.into_iter().flatten().into_group_map())
}

/// The places in the ranking of the tests that the first base's files did not have.
fn added_tests(
    head: Revision,
    earlier: &[BaseWithTests],
    ranking: &Ranking,
) -> Result<FxHashSet<usize>> {
    let changes = earlier.first().map_or(&[][..], |own| &own.changes);
    let before = code::before(head, changes)?;
    let names = |file: &SourceFile| {
        (0..file.tests.len()).map(|test| file.full_name(test)).collect::<Vec<_>>()
    };
    let known: FxHashSet<_> = before.iter().flat_map(|file| names(file)).collect();
    let changed: FxHashSet<_> = changes.iter().map(|own| own.path.as_str()).collect();
    let is_added = |&(file, test): &(&SourceFile, usize)| {
        changed.contains(&*file.source.path) && !known.contains(&file.full_name(test))
    };
    Ok((0..ranking.tests.len()).filter(|&test| is_added(&ranking.tests[test])).collect())
}
