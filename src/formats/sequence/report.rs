//! The status report: an entry for every slot, and totals taken from those entries.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::{Execution, LoadState, SequenceFile, Store};
use crate::model::document::Document;
use crate::model::status::{Grid, StatusTable};
use crate::text::path::RepoPath;
use crate::text::prose::{count, join, list};
use crate::text::vocabulary::{Vocabulary, vocabulary};

vocabulary! {
    StoreVerdict { Consistent = "consistent", Inconsistent = "inconsistent", Invalid = "invalid" }
}

#[derive(Debug, Serialize)]
pub struct SlotReport {
    pub id: String,
    pub status: Execution,
    pub load_state: LoadState,
    pub request_count: u64,
    pub released_count: u64,
    pub pending_count: u64,
    #[serde(skip)]
    declared: Option<Execution>,
}

#[derive(Debug, Serialize)]
pub struct Totals {
    pub sequence_count: usize,
    pub executing_count: usize,
    /// Wider than a count, so that no sum of counts overflows.
    pub pending_total: u128,
    pub status_counts: BTreeMap<Execution, usize>,
}

impl Totals {
    /// From each entry's status and pending count.
    pub fn of(entries: impl IntoIterator<Item = (Execution, u64)>) -> Self {
        let mut status_counts: BTreeMap<_, _> = Execution::ALL.iter().map(|&s| (s, 0)).collect();
        let mut pending_total = 0;
        for (status, pending) in entries {
            *status_counts.entry(status).or_default() += 1;
            pending_total += u128::from(pending);
        }
        Self {
            sequence_count: status_counts.values().sum(),
            executing_count: status_counts[&Execution::Executing],
            pending_total,
            status_counts,
        }
    }
}

#[derive(Debug, Serialize)]
pub struct StoreReport {
    #[serde(serialize_with = "line_each")]
    pub entries: Vec<SlotReport>,
    #[serde(flatten)]
    pub totals: Totals,
    pub verdict: StoreVerdict,
    pub drifted: Vec<String>,
}

/// Spread over eight lines each, 100,000 entries would be past the size that `--verify` reads.
fn line_each<S: Serializer>(entries: &[SlotReport], serializer: S) -> Result<S::Ok, S::Error> {
    let lines: Result<Vec<_>, _> = entries.iter().map(serde_json::value::to_raw_value).collect();
    lines.map_err(serde::ser::Error::custom)?.serialize(serializer)
}

impl StoreReport {
    pub fn of(store: &Store) -> Self {
        let entries = store.slots.iter().map(|slot| SlotReport {
            id: slot.id.clone(),
            status: slot.status(),
            load_state: slot.state,
            request_count: slot.requests,
            released_count: slot.released,
            pending_count: slot.requests - slot.released,
            declared: slot.declared.map(|(declared, _)| declared),
        });
        let entries: Vec<_> = entries.collect();
        let drifted = store.slots.iter().filter(|slot| slot.drift().is_some());
        let drifted: Vec<_> = drifted.map(|slot| slot.id.clone()).collect();
        let totals = Totals::of(entries.iter().map(|entry| (entry.status, entry.pending_count)));
        let verdict =
            if drifted.is_empty() { StoreVerdict::Consistent } else { StoreVerdict::Inconsistent };
        Self { entries, totals, verdict, drifted }
    }

    pub fn shown(&self, path: &str) -> StatusTable {
        let Totals { sequence_count, pending_total, status_counts, .. } = &self.totals;
        let present = status_counts.iter().filter(|(_, n)| **n > 0);
        let statuses = join(present.map(|(status, n)| format!(", {n} {status}")), "");
        let drifted = match self.drifted.as_slice() {
            [] => String::new(),
            ids => format!(" The declared status is wrong for {}.", list(ids, 10)),
        };
        let summary = format!(
            "{}: {}{statuses}; {pending_total} pending.{drifted}",
            self.verdict,
            count(*sequence_count, "sequence")
        );
        let aborted = self.entries.iter().filter(|entry| entry.status == Execution::Aborted);
        let aborted = Some(list(aborted.map(|entry| &entry.id), 10)).filter(|ids| !ids.is_empty());
        let rows = self.entries.iter().map(|entry| {
            [
                entry.id.clone(),
                entry.status.to_string(),
                entry.declared.map(|declared| declared.to_string()).unwrap_or_default(),
                entry.load_state.to_string(),
                format!("{}/{}", entry.released_count, entry.request_count),
                entry.pending_count.to_string(),
            ]
        });
        let columns = ["Sequence", "Status", "Declared", "Load state", "Released", "Pending"];
        StatusTable::new("Sequences", path, summary)
            .from([path])
            .noting(aborted.map(|ids| format!("Recovery is outstanding for {ids}.")))
            .with(Grid::new(columns, rows))
    }
}

/// A store in the JSON of `reqgate status`.
#[derive(Serialize)]
#[serde(untagged)]
enum StoreStatus {
    Reported {
        path: RepoPath,
        #[serde(flatten)]
        report: StoreReport,
    },
    Invalid {
        path: RepoPath,
        verdict: StoreVerdict,
        entries: [SlotReport; 0],
    },
}

/// `None` for a saved report, which says nothing of the present.
pub(super) fn status((document, file): (&Document, &SequenceFile)) -> Option<StatusTable> {
    let path = document.path().clone();
    match file {
        SequenceFile::Store(store) => {
            let report = StoreReport::of(store);
            Some(report.shown(&path).holding(StoreStatus::Reported { path, report }))
        }
        SequenceFile::Invalid(_) => {
            let verdict = StoreVerdict::Invalid;
            let summary = format!("{verdict}: no report. `reqgate check` says why.");
            let table = StatusTable::new("Sequences", &path, summary).from([&path]);
            Some(table.holding(StoreStatus::Invalid { path, verdict, entries: [] }))
        }
        SequenceFile::Saved(_) => None,
    }
}
