//! A PRD, as a TRD and its beads see it: the requirements and criteria that they can cite.

use std::collections::BTreeSet;

use crate::model::document::Document;
use crate::model::id::{Definition, Id, IdKind};
use crate::syntax::requirements::is_standard;
use crate::syntax::schemes::STANDARD;

#[derive(Debug, Default)]
pub struct Prd {
    pub requirements: Vec<Definition>,
    pub criteria: Vec<Definition>,
    /// The IDs of both.
    pub ids: BTreeSet<Id>,
}

impl Prd {
    pub fn of(document: &Document) -> Self {
        let own = || document.definitions.iter().filter(|found| is_standard(&found.id));
        let (criteria, requirements): (_, Vec<_>) =
            own().cloned().partition(|found| found.id.kind() == IdKind::Criterion);
        Self { ids: own().map(|found| found.id.clone()).collect(), requirements, criteria }
    }

    /// Whether a citation of `id` can be judged: the PRD must define IDs of that kind and shape.
    pub fn can_judge(&self, id: &Id) -> bool {
        /// A PRD shows the shape of its criteria in the first few.
        const SAMPLE: usize = 64;
        let is_alike = |own: &Definition| own.id.depth() == id.depth() && own.id.within().is_none();
        match id.kind() {
            IdKind::Requirement => !self.requirements.is_empty(),
            _ => self.criteria.iter().take(SAMPLE).any(is_alike),
        }
    }

    /// The requirement that owns a criterion, allowing for `AC-1.2` under `REQ-001`.
    pub fn owner(&self, criterion: &Id) -> Option<&Id> {
        let named = criterion.owner()?;
        let padded = || STANDARD.parse(&format!("REQ-{:03}", named.number()));
        self.ids.get(&named).or_else(|| self.ids.get(&padded()?))
    }
}
