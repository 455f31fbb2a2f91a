//! Which tasks build each ID of a scope, and what their boxes add up to.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Index;
use super::scope::{Item, Scope};
use crate::model::document::Document;
use crate::model::id::Id;
use crate::model::task::{Claim, Task, are_done};

pub struct Coverage<'a> {
    pub scope: &'a Scope,
    tasks: FxHashMap<&'a Id, Vec<(&'a Document, &'a Task)>>,
    criteria: FxHashMap<&'a Id, Vec<Item<'a>>>,
}

impl<'a> Coverage<'a> {
    pub fn of(index: &'a Index, scope: &'a Scope) -> Self {
        let mut coverage =
            Self { scope, tasks: FxHashMap::default(), criteria: FxHashMap::default() };
        for citer in index.feature_citers(&scope.path).iter().filter(|own| own.builds()) {
            let Some(task) = citer.task() else { continue };
            for id in scope.known().named_by(&citer.citation) {
                coverage.tasks.entry(id).or_default().push((&citer.document, task));
            }
        }
        for item in scope.items().filter(|own| !own.definition.is_placeholder) {
            if let Some(parent) = &item.definition.parent {
                coverage.criteria.entry(parent).or_default().push(item);
            }
        }
        coverage
    }

    /// Whether any task cites an ID that is accepted.
    pub fn cites_any(&self, accept: impl Fn(&Id) -> bool) -> bool {
        self.tasks.keys().any(|id| accept(id))
    }

    /// Whether a task cites it, or the whole of its requirement.
    pub fn is_cited(&self, item: Item) -> bool {
        [item.id()].into_iter().chain(&item.definition.parent).any(|id| self.tasks.contains_key(id))
    }

    pub fn criteria_of(&self, item: Item) -> &[Item<'a>] {
        self.criteria.get(item.id()).map_or(&[], Vec::as_slice)
    }

    /// The tasks that cite it, one of its criteria, or the whole of its requirement.
    pub fn tasks_of(&self, item: Item) -> Vec<(&'a Document, &'a Task)> {
        let parts = self.criteria_of(item).iter();
        let criteria =
            parts.flat_map(|part| self.criteria_of(*part).iter().chain([part])).map(|own| own.id());
        let ids = [item.id()].into_iter().chain(&item.definition.parent).chain(criteria);
        let mut tasks: Vec<_> =
            ids.filter_map(|id| self.tasks.get(id)).flatten().copied().collect();
        tasks.sort_by_key(|(document, task)| (document.path(), task.span));
        tasks.dedup_by(|a, b| std::ptr::eq(a.1, b.1));
        tasks
    }

    /// What has no parent and is still wanted: the rows of a status table.
    pub fn requirements(&self) -> impl Iterator<Item = Item<'a>> + use<'a> {
        let mut seen = FxHashSet::default();
        let is_top = |own: &Item| own.definition.parent.is_none() && !own.definition.is_placeholder;
        self.scope.items().filter(is_top).filter(move |own| seen.insert(own.id()))
    }

    /// What is ticked itself, and the criteria, and the requirements without any, whose required tasks all are.
    pub fn claims(&self) -> Vec<Claim> {
        let path = &self.scope.path;
        let is_leaf = |item: &Item| !self.tasks.is_empty() && self.criteria_of(*item).is_empty();
        let by_tasks = self.scope.items().filter(is_leaf).filter_map(|item| {
            let cited = self.tasks_of(item);
            let (document, task) = cited.iter().find(|(_, task)| task.is_done())?;
            are_done(cited.iter().map(|(_, task)| *task)).then(|| {
                let by = format!("task {}", task.name);
                Claim::new(path, item.id(), document.source.at(task.span), &by)
            })
        });
        let is_ticked = |item: &Item| item.definition.is_ticked && item.id().kind().is_provable();
        let ticked = self.scope.items().filter(is_ticked);
        by_tasks.chain(ticked.map(|own| Claim::new(path, own.id(), own.at(), "its tick"))).collect()
    }
}
