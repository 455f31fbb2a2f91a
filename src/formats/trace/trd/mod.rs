//! A TRD: its tasks, what they cite, and the PRD that it names.

mod annotation;
mod tasks;

use std::collections::{BTreeMap, BTreeSet};

pub use annotation::{listed_value, without_remarks};

use super::link::Reference;
use crate::formats::shared::outline;
use crate::model::id::{Citation, Id, Mention};
use crate::text::markdown::{Markdown, Table};
use crate::text::source::Span;

#[derive(Debug, Default)]
pub struct Trd {
    pub title: String,
    /// What its header says about its PRD, in order.
    pub references: Vec<Reference>,
    pub tasks: Vec<Task>,
    pub ids: BTreeSet<Id>,
    /// Each task that is stated twice in one form: the repeat, and where it was first.
    pub repeats: Vec<(Mention, Span)>,
    /// The tables that define tasks.
    pub tables: Vec<Table>,
    /// When no task was read, a line that looks like one.
    pub unread: Option<Span>,
}

#[derive(Debug, Clone)]
pub struct Task {
    pub id: Id,
    pub span: Span,
    pub ticked: bool,
    pub cites: Annotations,
}

#[derive(Debug, Clone, Default)]
pub struct Annotations {
    pub satisfies: Vec<Citation>,
    pub verifies: Vec<Citation>,
    pub depends: Vec<Citation>,
    pub validates: Vec<Citation>,
}

impl Annotations {
    /// Each citation, with the verb that it is the object of.
    pub fn all(&self) -> impl Iterator<Item = (&'static str, &Citation)> {
        let fields = [
            ("satisfies", &self.satisfies),
            ("verifies", &self.verifies),
            ("depends on", &self.depends),
            ("validates", &self.validates),
        ];
        fields
            .into_iter()
            .flat_map(|(verb, list)| list.iter().map(move |citation| (verb, citation)))
    }
}

/// The IDs that citations name: their ends, and what `known` has between the ends of a range.
pub fn expand<'a>(
    citations: &'a [Citation],
    known: &'a BTreeSet<Id>,
) -> impl Iterator<Item = &'a Id> {
    citations.iter().flat_map(move |citation| {
        let between =
            citation.last.iter().flat_map(move |_| known.range::<Id, _>(citation.bounds()));
        citation.ends().map(|end| &end.id).chain(between.filter(|id| citation.covers(id)))
    })
}

impl Task {
    pub fn is_test(&self) -> bool {
        self.id.is_test() || !self.cites.verifies.is_empty()
    }
}

impl Trd {
    pub fn read(source: &str, markdown: &Markdown) -> Self {
        let mut trd = tasks::read(markdown);
        trd.title = markdown.title().map(|title| title.to_string()).unwrap_or_default();
        trd.ids = trd.tasks.iter().map(|task| task.id.clone()).collect();
        outline::header_fields(source, markdown, |text, field| {
            trd.references.extend(Reference::read(source, text, &field));
        });
        if trd.tasks.is_empty() {
            trd.unread = outline::first_lookalike(markdown, "TRD")
                .or_else(|| annotation::first_stray(markdown));
        }
        trd
    }

    /// The tasks that a test verifies: those it names, or else the one that it is named after.
    pub fn verified_by(&self, test: &Task) -> Vec<Id> {
        match test.cites.verifies.as_slice() {
            [] => test.id.tested().into_iter().collect(),
            named => expand(named, &self.ids).cloned().collect(),
        }
    }

    /// For each requirement, its tests: those that satisfy it, or that satisfy nothing themselves
    /// and verify a task that does. `known` fills in ranges.
    pub fn tests(&self, known: &BTreeSet<Id>) -> BTreeMap<Id, BTreeSet<Id>> {
        let by_id: BTreeMap<_, _> = self.tasks.iter().map(|task| (&task.id, task)).collect();
        let mut tests: BTreeMap<Id, BTreeSet<Id>> = BTreeMap::new();
        for test in self.tasks.iter().filter(|task| task.id.is_test()) {
            let sources = match test.cites.satisfies.as_slice() {
                [] => {
                    self.verified_by(test).iter().filter_map(|id| by_id.get(id).copied()).collect()
                }
                _ => vec![test],
            };
            for requirement in sources.iter().flat_map(|task| expand(&task.cites.satisfies, known))
            {
                tests.entry(requirement.clone()).or_default().insert(test.id.clone());
            }
        }
        tests
    }
}
