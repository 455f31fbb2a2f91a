//! A TRD: its tasks, what they cite, and the PRD that it names.

mod matrix;
mod purpose;
mod tasks;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::matrix::TrdMatrixRow;
use super::link::PrdMention;
use crate::model::facts::RaggedRow;
pub use crate::model::id::expand;
use crate::model::id::{Id, Mention};
pub use crate::syntax::annotations::{AnnotatedTask as Task, Annotations};
use crate::syntax::sections;
use crate::text::markdown::Markdown;
use crate::text::source::Span;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Trd {
    /// What it says about its PRDs: first its header, in order, and then its tasks.
    pub references: Vec<PrdMention>,
    /// How many of those are the header's.
    pub in_header: usize,
    /// The header says that there is no PRD.
    pub disowns_prd: bool,
    /// The tasks that name a PRD of their own, as in a workstream, each with its place in
    /// `references`. `None` for one that says that it has none.
    pub sources: BTreeMap<Id, Option<usize>>,
    /// The tasks that are tests by what they verify, or by their titles.
    other_tests: BTreeSet<Id>,
    /// The tasks whose titles say that they only write documents.
    pub documentation: BTreeSet<Id>,
    /// Its own table of which tasks go with which requirements.
    pub matrix: Vec<TrdMatrixRow>,
    pub tasks: Vec<Task>,
    pub ids: BTreeSet<Id>,
    /// Each task that is stated twice in one form: the repeat, and where it was first.
    pub repeats: Vec<(Mention, Span)>,
    /// Of the tables that define tasks.
    pub ragged_rows: Vec<RaggedRow>,
    /// When no task was read, a line that looks like one.
    pub unread: Option<Span>,
}

impl Trd {
    pub fn read(source: &str, markdown: &Markdown) -> Self {
        let (mut references, mut disowns_prd) = (Vec::new(), false);
        sections::header_fields(source, markdown, |text, field| {
            references.extend(PrdMention::read(source, text, &field));
            disowns_prd |= PrdMention::is_denied(&field);
        });
        let mut trd =
            Self { in_header: references.len(), references, disowns_prd, ..Self::default() };
        tasks::read(source, markdown, &mut trd);

        trd.ids = trd.tasks.iter().map(|task| task.id.clone()).collect();
        trd.matrix = matrix::read(markdown);
        if trd.tasks.is_empty() {
            trd.unread = sections::first_lookalike(markdown, "TRD")
                .or_else(|| crate::syntax::annotations::first_stray(markdown));
        }
        trd
    }

    /// The one meaning of a test task: its ID ends in `-TEST`, it verifies another, or its title says so.
    pub fn is_test(&self, id: &Id) -> bool {
        id.is_test() || self.other_tests.contains(id)
    }

    /// The tasks that a test verifies: those it names, or else the one that it is named after.
    pub fn verified_by<'a>(&'a self, test: &'a Task) -> Vec<&'a Id> {
        match test.cites.verifies.as_slice() {
            [] => self.twins(&test.id).collect(),
            named => expand(named, &self.ids).collect(),
        }
    }

    /// `TRD-004` for `TRD-004-TEST`, and `TRD-004-IMPL` where a workstream has that too.
    pub fn twins(&self, test: &Id) -> impl Iterator<Item = &Id> {
        let names = test
            .tested()
            .into_iter()
            .flat_map(|twin| [Id::new(&format!("{twin}-IMPL"), twin.kind()), twin]);
        names.filter_map(|name| self.ids.get(&name))
    }

    /// For each requirement, its tests among `tasks`: those that satisfy it, or that satisfy nothing
    /// themselves and verify a task that does. Failing those, the tests that the matrix gives it.
    /// `known` fills in ranges.
    pub fn tests(&self, tasks: &[&Task], known: &BTreeSet<Id>) -> BTreeMap<Id, BTreeSet<Id>> {
        let by_id: BTreeMap<_, _> = tasks.iter().map(|&task| (&task.id, task)).collect();
        let mut tests: BTreeMap<Id, BTreeSet<Id>> = BTreeMap::new();
        for &test in tasks.iter().filter(|task| self.is_test(&task.id)) {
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
        let mut mapped: BTreeMap<Id, BTreeSet<Id>> = BTreeMap::new();
        for row in &self.matrix {
            let own =
                || row.all_tasks(&self.ids).filter(|id| by_id.contains_key(id) && self.is_test(id));
            for requirement in expand(&row.requirements, known).filter(|id| !tests.contains_key(id))
            {
                mapped.entry(requirement.clone()).or_default().extend(own().cloned());
            }
        }
        tests.extend(mapped);
        tests
    }
}
