//! The rows of one scope.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::linked::{LinkedTests, TestLists};
use crate::code::junit::Results;
use crate::formats::Project;
use crate::index::Cited;
use crate::index::code::Code;
use crate::index::scope::{Item, Scope};
use crate::model::code::Owner;
use crate::model::id::{Citation, Id};
use crate::model::matrix::{MatrixRow, Proof, RowCitation, RowTask};
use crate::model::task::Claim;
use crate::text::path;
use crate::text::prose::one_line;

pub struct RowBuilder<'a> {
    index: &'a Project,
    citers: &'a Code,
    links: TestLists<'a>,
    /// By the path of their scope.
    claims: FxHashMap<&'a str, Vec<&'a Claim>>,
}

pub struct Built<'a> {
    pub row: MatrixRow,
    pub item: Item<'a>,
    pub tests: Arc<LinkedTests>,
    pub claims: Vec<&'a Claim>,
}

#[derive(Default)]
struct Gathered {
    citations: BTreeSet<RowCitation>,
    /// What cites it in documents.
    planners: Vec<String>,
}

/// Visits the entries that a citation names.
fn named(
    rows: &mut BTreeMap<&Id, Gathered>,
    citation: &Citation,
    mut visit: impl FnMut(&mut Gathered),
) {
    let (first, last) = citation.bounds().into_inner();
    if first <= last {
        let covered =
            rows.range_mut::<Id, _>(first..=last).filter(|(id, _)| id.kind() == first.kind());
        covered.for_each(|(_, gathered)| visit(gathered));
    }
}

impl<'a> RowBuilder<'a> {
    pub fn new(index: &'a Project, citers: &'a Code, results: &'a Results) -> Self {
        let mut claims: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for done in index.claims() {
            claims.entry(&*done.scope).or_default().push(done);
        }
        Self { index, citers, links: TestLists::new(citers, results), claims }
    }

    fn gather<'s>(&self, scope: &'s Scope) -> BTreeMap<&'s Id, Gathered> {
        let mut gathered: BTreeMap<_, _> =
            scope.ids().map(|id| (id, Gathered::default())).collect();
        let cited = self.citers.of(self.index.id_of(&scope.path).unwrap_or(usize::MAX));
        for (index, found) in cited.filter(|(_, found)| found.owner != Owner::Production) {
            let source = &self.citers.files[index].0.source;
            let line = source.position(found.citation.first.span.start).line;
            named(&mut gathered, &found.citation, |row| {
                row.citations.insert(RowCitation { path: source.path.clone(), line });
            });
        }
        // A bead's token is a claim, and a document's running text plans nothing.
        let is_task = |cited: &&Cited| {
            let file = cited.at.path();
            cited.is_editable && cited.by != path::file_name(file) && self.index.get(file).is_some()
        };
        for cited in self.index.citations(&scope.path).iter().filter(is_task) {
            named(&mut gathered, &cited.citation, |row| row.planners.push(cited.by.clone()));
        }
        gathered
    }

    pub fn rows(&'a self, scope: &'a Scope) -> Vec<Built<'a>> {
        let gathered = self.gather(scope);
        let links = self.citers.links(self.index.id_of(&scope.path).unwrap_or(usize::MAX), scope);
        let mut claims: FxHashMap<&Id, Vec<&Claim>> = FxHashMap::default();
        for &done in self.claims.get(&*scope.path).into_iter().flatten() {
            claims.entry(&done.id).or_default().push(done);
        }
        let deferred = scope.items().filter(|item| item.definition.is_deferred);
        let deferred: FxHashSet<_> = deferred.map(Item::id).collect();
        let build = |item: Item<'a>| {
            // What is said of a requirement is said of its criteria. A test has to name them.
            let parent = item.parent();
            let ids = || std::iter::once(item.id()).chain(&parent);
            let claims: Vec<_> = ids().filter_map(|id| claims.get(id)).flatten().copied().collect();
            let planners = ids().filter_map(|id| gathered.get(id)).flat_map(|own| &own.planners);
            let tasks =
                claims.iter().map(|done| (&done.by, true)).chain(planners.map(|by| (by, false)));
            let tasks = tasks.unique_by(|&(by, _)| by.trim_start_matches("task "));

            let own = &gathered[item.id()];
            let tests = self.links.of(links.get(item.id()).map_or(&[], Vec::as_slice));
            let is_cited = !own.citations.is_empty() || !tests.places.is_empty();
            let row = MatrixRow {
                path: item.document.path().clone(),
                line: item.at().line(),
                id: item.id().to_string(),
                text: one_line(&format!("{} {}", item.definition.text, item.definition.details)),
                proof: tests.proof.unwrap_or(Proof::untested(is_cited, !claims.is_empty())),
                stale: false,
                needs_rerun: false,
                manual: None,
                deferred: ids().any(|id| deferred.contains(id)),
                tasks: tasks.map(|(name, claims)| RowTask { name: name.clone(), claims }).collect(),
                citations: own.citations.iter().cloned().collect(),
                tests: tests.shown.clone(),
            };
            Built { row, item, tests, claims }
        };
        scope.provable().into_iter().filter(|item| !self.index.is_copy(*item)).map(build).collect()
    }
}
