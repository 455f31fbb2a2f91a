//! Which requirements are proven: one table for each TRD.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Traced;
use super::beads::Export;
use super::evidence::Evidence;
use super::link::PrdLink;
use super::prd::Prd;
pub use super::row::{TraceRow, TraceState};
use super::trd::expand;
use crate::model::id::Id;
use crate::text::path::RepoPath;
use crate::text::prose::{count, list};
use crate::text::vocabulary::Vocabulary;

/// Why finished work may have no verdict, and what to do instead.
pub const NO_TOKENS: &str =
    "Ensemble has written none since August 2026: prove the work with test results (`--results`)";

#[derive(Debug, Default, Serialize)]
pub struct TraceTable {
    pub trd: Option<RepoPath>,
    pub slug: String,
    pub prd: Option<RepoPath>,
    pub rows: Vec<TraceRow>,
    pub summary: BTreeMap<TraceState, usize>,
    pub notes: Vec<String>,
    /// The TRD or its PRD could not be read, so rows may be missing.
    #[serde(skip)]
    pub incomplete: bool,
}

/// The rows of a table, before any is judged.
#[derive(Default)]
struct Rows<'a> {
    prd: Option<&'a Prd>,
    order: Vec<Id>,
    rows: BTreeMap<Id, TraceRow>,
}

impl Rows<'_> {
    /// With a PRD's requirements at hand, those are the only rows.
    fn get(&mut self, id: &Id) -> Option<&mut TraceRow> {
        if self.prd.is_none() && !self.rows.contains_key(id) {
            self.rows.insert(id.clone(), TraceRow::new(id));
        }
        self.rows.get_mut(id)
    }

    /// `traced` is `None` for beads that have no TRD.
    fn judge(&mut self, evidence: &Evidence, traced: Option<&Traced>, notes: &mut Vec<String>) {
        let mut named = BTreeSet::new();
        let mut strangers = BTreeSet::new();
        let owns = traced.map(Traced::owns);
        let owns = |task| owns.as_ref().is_none_or(|owns| owns(task));
        let is_test = |task: &&Id| traced.map_or(task.is_test(), |traced| traced.trd.is_test(task));
        // An overruled token still ties its test to the requirement.
        for recorded in evidence.group.proofs().filter(|found| found.is_current && owns(found.task))
        {
            for requirement in &recorded.proof.requirements {
                match self.get(requirement) {
                    Some(row) => row.tests.extend(recorded.task.filter(is_test).cloned()),
                    None => drop(strangers.insert(requirement)),
                }
            }
        }
        for claim in evidence.claims.iter().filter(|claim| owns(claim.task)) {
            for requirement in &claim.proof.requirements {
                let Some(row) = self.get(requirement) else { continue };
                named.insert(requirement);
                row.proven_at = row.proven_at.max(claim.time);
                row.verified_by.extend(claim.proof.signer.clone());
            }
            for criterion in &claim.proof.criteria {
                let owner =
                    self.prd.and_then(|prd| prd.owner(criterion).cloned()).or(criterion.owner());
                let invented = self
                    .prd
                    .is_some_and(|prd| prd.can_judge(criterion) && !prd.ids.contains(criterion));
                if let Some(row) =
                    owner.filter(|_| !invented).and_then(|owner| self.rows.get_mut(&owner))
                {
                    row.acs_proven.insert(criterion.clone());
                }
            }
        }
        for row in self.rows.values_mut() {
            row.judge(evidence, named.contains(&row.id));
        }
        if evidence.claims.is_empty() && self.rows.values().any(|row| row.closed_without_verdict) {
            notes.push(format!("No bead has a verdict, so no row can be SATISFIED. {NO_TOKENS}."));
        }
        if !strangers.is_empty() {
            notes.push(format!(
                "Tokens name {}, which the PRD does not define.",
                list(strangers, 6)
            ));
        }
    }

    fn finish(
        mut self,
        mut table: TraceTable,
        export: Option<&Export>,
        traced: Option<&Traced>,
    ) -> TraceTable {
        let group = export
            .and_then(|export| export.groups.get(&table.slug))
            .filter(|g| !g.epics.is_empty());
        let unknown = match (export, group) {
            (None, _) => Some(("no bead export", "No bead export could be read. Write one to .beads/issues.jsonl, or pass `--beads FILE`.".into())),
            (Some(export), _) if export.truncated => {
                Some(("the bead list is cut short", "The bead list is cut short. List again with `--all --limit 0`.".into()))
            }
            (_, None) => Some(("no epic", format!("No epic is titled `[trd:{}]`: the work has no beads yet.", table.slug))),
            (_, Some(group)) => {
                self.judge(&Evidence::new(group), traced, &mut table.notes);
                None
            }
        };
        if let Some((reason, note)) = unknown {
            self.rows.values_mut().for_each(|row| row.reason = Some(reason.into()));
            table.notes.push(note);
        }
        if let Some(export) = export.filter(|export| !export.faults.is_empty()) {
            let lines = count(export.faults.len(), "damaged line");
            table.notes.push(format!(
                "The export has {lines}, so evidence may be missing. `reqgate check` names each."
            ));
        }
        table.rows = self.order.iter().filter_map(|id| self.rows.remove(id)).collect();
        table.rows.extend(self.rows.into_values());
        table.count();
        table
    }
}

impl TraceTable {
    pub fn count(&mut self) {
        let with = |state| self.rows.iter().filter(|row| row.status == state).count();
        self.summary = TraceState::ALL.iter().map(|&state| (state, with(state))).collect();
    }

    pub fn empty(trd: Option<RepoPath>, slug: String, note: Option<String>) -> Self {
        Self { trd, slug, notes: Vec::from_iter(note), ..Self::default() }
    }

    pub fn of(traced: &Traced) -> Self {
        let prd = traced.prd.filter(|prd| !prd.requirements.is_empty());
        let note = match traced.link {
            PrdLink::Absent => Some(
                "The TRD names no PRD, so the rows are only what its tasks and tokens name.".into(),
            ),
            PrdLink::Broken(reference) => Some(format!(
                "The PRD {} was not found, so the rows may be incomplete.",
                crate::text::prose::quote(&reference.written)
            )),
            _ if traced.prd.is_none() => {
                Some("The PRD could not be read, so the rows may be incomplete.".into())
            }
            _ if prd.is_none() => Some(
                "The PRD defines no REQ IDs, so the rows are only what tasks and tokens name."
                    .into(),
            ),
            PrdLink::Moved { prd, .. } => Some(format!("The PRD has moved to {prd}.")),
            PrdLink::Ambiguous { prd, .. } => {
                Some(format!("Several PRDs fit the link. This table takes {prd}."))
            }
            PrdLink::Found(_) => None,
        };
        let mut table = Self::empty(Some(traced.source().path.clone()), traced.slug.clone(), note);
        table.incomplete = !traced.document.is_readable()
            || matches!(traced.link, PrdLink::Broken(_))
            || traced.prd_document.is_some_and(|prd| !prd.is_readable());
        table.prd = traced.link.prd().cloned();

        let mut rows = Rows { prd, ..Rows::default() };
        for row in traced.prd_document.into_iter().flat_map(TraceRow::for_each) {
            rows.order.push(row.id.clone());
            rows.rows.insert(row.id.clone(), row);
        }
        let none = BTreeSet::new();
        let known = prd.map_or(&none, |prd| &prd.ids);
        for requirement in traced.tasks.iter().flat_map(|task| expand(&task.cites.satisfies, known))
        {
            rows.get(requirement);
        }
        for (requirement, tests) in traced.trd.tests(&traced.tasks, known) {
            rows.get(&requirement)
                .into_iter()
                .for_each(|row| row.tests.extend(tests.iter().cloned()));
        }
        rows.finish(table, traced.export.map(|(_, export)| export), Some(traced))
    }

    /// For a slug that has beads and no TRD.
    pub fn of_tokens(slug: &str, export: &Export) -> Self {
        let note = "No TRD has this slug, so the rows are only what tokens name.".to_owned();
        Rows::default().finish(Self::empty(None, slug.into(), Some(note)), Some(export), None)
    }

    pub fn of_unreadable(path: &RepoPath) -> Self {
        let note = "The TRD could not be read. `reqgate check` says why.".to_owned();
        Self { incomplete: true, ..Self::empty(Some(path.clone()), super::slug(path), Some(note)) }
    }
}
