//! Which requirements are proven: one table for each TRD.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::Traced;
use super::beads::Export;
use super::evidence::{Evidence, StandingProof};
use super::link::PrdLink;
use super::prd::Prd;
pub use super::row::{TraceRow, TraceState};
use crate::model::id::{Id, expand};
use crate::text::path::RepoPath;
use crate::text::prose::{count, list, quote};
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
    /// The row of a requirement. Without a PRD to say which there are, a missing one is added.
    fn row(&mut self, id: &Id) -> Option<&mut TraceRow> {
        if self.prd.is_none() && !self.rows.contains_key(id) {
            self.rows.insert(id.clone(), TraceRow::new(id));
        }
        self.rows.get_mut(id)
    }

    /// `traced` is `None` for beads that have no TRD.
    fn judge(&mut self, evidence: &Evidence, traced: Option<&Traced>, notes: &mut Vec<String>) {
        let (mut named, mut undefined) = (BTreeSet::new(), BTreeSet::new());
        let owns = traced.map(Traced::owns);
        let owns = |task| owns.as_ref().is_none_or(|owns| owns(task));
        let is_test = |task: &&Id| traced.map_or(task.is_test(), |traced| traced.trd.is_test(task));
        // An overruled token still ties its test to the requirement.
        for recorded in evidence.group.proofs().filter(|own| own.is_current && owns(own.task)) {
            for requirement in &recorded.proof.requirements {
                match self.row(requirement) {
                    Some(row) => row.tests.extend(recorded.task.filter(is_test).cloned()),
                    None => drop(undefined.insert(requirement)),
                }
            }
        }
        let standing = &evidence.standing;
        for StandingProof { time, proof, .. } in standing.iter().filter(|own| owns(own.task)) {
            for requirement in &proof.requirements {
                let Some(row) = self.row(requirement) else { continue };
                named.insert(requirement);
                row.proven_at = row.proven_at.max(*time);
                row.verified_by.extend(proof.signer.clone());
            }
            let prd = self.prd;
            let is_invented =
                |id| prd.is_some_and(|prd| prd.can_judge(id) && !prd.ids.contains(id));
            for criterion in proof.criteria.iter().filter(|id| !is_invented(id)) {
                let owner = prd.and_then(|prd| prd.owner(criterion).cloned()).or(criterion.owner());
                if let Some(row) = owner.and_then(|owner| self.rows.get_mut(&owner)) {
                    row.acs_proven.insert(criterion.clone());
                }
            }
        }
        for row in self.rows.values_mut() {
            row.judge(evidence, named.contains(&row.id));
        }
        if standing.is_empty() && self.rows.values().any(|row| row.closed_without_verdict) {
            notes.push(format!("No bead has a verdict, so no row can be SATISFIED. {NO_TOKENS}."));
        }
        if !undefined.is_empty() {
            let ids = list(undefined, 6);
            notes.push(format!("Tokens name {ids}, which the PRD does not define."));
        }
    }

    fn finish(
        mut self,
        mut table: TraceTable,
        export: Option<&Export>,
        traced: Option<&Traced>,
    ) -> TraceTable {
        let group = export.and_then(|export| export.groups.get(&table.slug));
        let unknown = match (export, group.filter(|group| !group.epics.is_empty())) {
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

    /// A table with no rows yet, and one note.
    pub fn noting(slug: String, note: &str) -> Self {
        Self { slug, notes: vec![note.into()], ..Self::default() }
    }

    pub fn of(traced: &Traced) -> Self {
        let table = Self {
            trd: Some(traced.document.path().clone()),
            slug: traced.slug.clone(),
            prd: traced.link.prd().cloned(),
            notes: Vec::from_iter(note_on_link(traced)),
            incomplete: !traced.document.is_readable()
                || matches!(traced.link, PrdLink::Broken(_))
                || traced.prd_document.is_some_and(|prd| !prd.is_readable()),
            ..Self::default()
        };
        let prd = traced.prd.filter(|prd| !prd.requirements.is_empty());
        let mut rows = Rows { prd, ..Rows::default() };
        for row in traced.prd_document.into_iter().flat_map(TraceRow::all_in) {
            rows.order.push(row.id.clone());
            rows.rows.insert(row.id.clone(), row);
        }
        let known = prd.map_or(const { &BTreeSet::new() }, |prd| &prd.ids);
        for id in traced.tasks.iter().flat_map(|task| expand(&task.cites.satisfies, known)) {
            rows.row(id);
        }
        for (requirement, tests) in traced.trd.tests(&traced.tasks, known) {
            if let Some(row) = rows.row(&requirement) {
                row.tests.extend(tests);
            }
        }
        rows.finish(table, traced.export.map(|(_, export)| export), Some(traced))
    }

    /// For a slug that has beads and no TRD.
    pub fn of_tokens(slug: &str, export: &Export) -> Self {
        let note = "No TRD has this slug, so the rows are only what tokens name.";
        Rows::default().finish(Self::noting(slug.into(), note), Some(export), None)
    }

    pub fn of_unreadable(path: &RepoPath) -> Self {
        let note = "The TRD could not be read. `reqgate check` says why.";
        Self { trd: Some(path.clone()), incomplete: true, ..Self::noting(super::slug(path), note) }
    }
}

fn note_on_link(traced: &Traced) -> Option<String> {
    Some(match (traced.link, traced.prd) {
        (PrdLink::Absent, _) => {
            "The TRD names no PRD, so the rows are only what its tasks and tokens name.".into()
        }
        (PrdLink::Broken(own), _) => {
            format!("The PRD {} was not found, so the rows may be incomplete.", quote(&own.written))
        }
        (_, None) => "The PRD could not be read, so the rows may be incomplete.".into(),
        (_, Some(prd)) if prd.requirements.is_empty() => {
            "The PRD defines no REQ IDs, so the rows are only what tasks and tokens name.".into()
        }
        (PrdLink::Moved { prd, .. }, _) => format!("The PRD has moved to {prd}."),
        (PrdLink::Ambiguous { prd, .. }, _) => {
            format!("Several PRDs fit the link. This table takes {prd}.")
        }
        (PrdLink::Found(_), _) => return None,
    })
}
