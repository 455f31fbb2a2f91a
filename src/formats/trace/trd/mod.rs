//! A TRD: its tasks, what they cite, and the PRD that it names.

mod matrix;
mod purpose;
mod tasks;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use self::matrix::TrdMatrixRow;
use super::TRD;
use super::link::PrdMention;
use crate::formats::format::Input;
use crate::formats::{File, numbered};
use crate::model::document::Document;
use crate::model::facts::{Facts, Link};
use crate::model::id::{Id, Mention, expand};
use crate::model::kind::Reason;
use crate::model::reference::Reference;
pub use crate::syntax::annotations::AnnotatedTask as Task;
use crate::syntax::requirements::prose;
use crate::syntax::{annotations, sections};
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
}

pub fn read(input: &Input, markdown: &Markdown) -> File {
    let (source, mut trd, mut facts) = (&input.source.text, Trd::default(), Facts::default());
    sections::header_fields(source, markdown, |text, field| {
        trd.references.extend(PrdMention::read(source, text, &field));
        trd.disowns_prd |= PrdMention::is_denied(&field);
    });
    trd.in_header = trd.references.len();
    trd.matrix = matrix::read(markdown);
    facts.ragged_rows = tasks::read(source, markdown, &mut trd);
    for task in &trd.tasks {
        trd.ids.insert(task.id.clone());
        facts.ids.push(task.mention());
        let cited = task.cites.all().map(|(_, own)| Reference::field(own.clone(), &task.id));
        facts.references.extend(cited);
    }
    let named = trd.references.iter().filter_map(|reference| reference.path.clone());
    facts.links = named.map(|(path, _)| Link { path, reason: Reason::Source }).collect();
    if trd.tasks.is_empty() {
        let missed = sections::first_lookalike(markdown, "TRD")
            .or_else(|| annotations::first_stray(markdown));
        let form = "- [ ] **TRD-001**: Title [satisfies REQ-001]";
        facts.unread.extend(missed.map(|at| numbered::unread(at, "task", form)));
    }
    prose::add_text(&mut facts, input.source, markdown, input.families);
    File::new(Document::new(input.source, &TRD, facts), trd)
}

impl Trd {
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
        let names = |twin: Id| [Id::new(&format!("{twin}-IMPL"), twin.kind()), twin];
        test.tested().into_iter().flat_map(names).filter_map(|name| self.ids.get(&name))
    }

    /// For each requirement, its tests among `tasks`: those that satisfy it, or that satisfy nothing
    /// themselves and verify a task that does. Failing those, the tests that the matrix gives it.
    /// `known` fills in ranges.
    pub fn tests(&self, tasks: &[&Task], known: &BTreeSet<Id>) -> BTreeMap<Id, BTreeSet<Id>> {
        let by_id: BTreeMap<_, _> = tasks.iter().map(|&task| (&task.id, task)).collect();
        let mut tests: BTreeMap<Id, BTreeSet<Id>> = BTreeMap::new();
        for &test in tasks.iter().filter(|task| self.is_test(&task.id)) {
            let sources = match test.cites.satisfies.is_empty() {
                true => self.verified_by(test).iter().flat_map(|id| by_id.get(id)).collect(),
                false => vec![&test],
            };
            for id in sources.iter().flat_map(|task| expand(&task.cites.satisfies, known)) {
                tests.entry(id.clone()).or_default().insert(test.id.clone());
            }
        }
        let mut mapped: BTreeMap<Id, BTreeSet<Id>> = BTreeMap::new();
        let is_own_test = |id: &&Id| by_id.contains_key(id) && self.is_test(id);
        for row in &self.matrix {
            for id in expand(&row.requirements, known).filter(|id| !tests.contains_key(id)) {
                let own = row.all_tasks(&self.ids).filter(is_own_test);
                mapped.entry(id.clone()).or_default().extend(own.cloned());
            }
        }
        tests.extend(mapped);
        tests
    }
}
