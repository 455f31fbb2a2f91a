//! The rules for stores and saved reports.

use std::sync::Arc;

use super::store::Slot;
use super::{Execution, SequenceFile};
use crate::formats::Project;
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::text::prose::shorten;
use crate::text::source::Source;

pub static RULES: &[&Rule] =
    &[&SEQUENCE_STORE, &SEQUENCE_ENGINE, &SEQUENCE_DRIFT, &SEQUENCE_REPORT, &SEQUENCE_ABORTED];

pub static SEQUENCE_STORE: Rule = Rule {
    name: "sequence-store",
    severity: Severity::Critical,
    summary: "A slot of a request-sequence store is invalid",
    details: "Its id is absent or repeated, its state or declared status is unknown, a count is no \
              whole number, or its counts do not fit its state. An invalid store gives no report.",
    example: [
        "- { id: RS-1, load_state: loaded, request_count: 4, released_count: 5 }",
        "- { id: RS-1, load_state: loaded, request_count: 5, released_count: 5 }",
    ],
    ..Rule::PLAIN
};

pub static SEQUENCE_ENGINE: Rule = Rule {
    name: "sequence-engine",
    severity: Severity::Critical,
    summary: "The engine's running set is absent, or does not fit the store",
    details: "`engine.running_ids` is required, because without it a running sequence looks aborted. \
              Each id in it comes once and names a loaded slot.",
    example: ["engine: { running_ids: [RS-1, RS-1] }", "engine: { running_ids: [RS-1] }"],
    ..Rule::PLAIN
};

pub static SEQUENCE_DRIFT: Rule = Rule {
    name: "sequence-drift",
    severity: Severity::Major,
    summary: "A sequence's declared status is not the derived one",
    details: "The status follows from the load state, the running set and the counts. There is no \
              automatic fix, because any of them may be the one that is wrong.",
    example: [
        "- { id: RS-1, load_state: empty, request_count: 0, released_count: 0, declared_status: inactive }",
        "- { id: RS-1, load_state: empty, request_count: 0, released_count: 0, declared_status: not-loaded }",
    ],
    ..Rule::PLAIN
};

pub static SEQUENCE_REPORT: Rule = Rule {
    name: "sequence-report",
    severity: Severity::Major,
    summary: "A saved status report disagrees with its own totals",
    details: "`entries` and `sequence_count` are required. Every other total is checked when the \
              report carries it, and so is each entry's status against its own counts.",
    example: [
        "{\"entries\": [], \"sequence_count\": 1}",
        "{\"entries\": [], \"sequence_count\": 0}",
    ],
    ..Rule::PLAIN
};

pub static SEQUENCE_ABORTED: Rule = Rule {
    name: "sequence-aborted",
    severity: Severity::Nit,
    summary: "A sequence stopped part way",
    details: "Some of its requests were released, and the engine no longer runs it. The store is \
              consistent, but recovery is outstanding.",
    example: [
        "- { id: RS-1, load_state: loaded, request_count: 5, released_count: 2 }",
        "- { id: RS-1, load_state: loaded, request_count: 5, released_count: 5 }",
    ],
    ..Rule::PLAIN
};

pub fn check(project: &Project, out: &mut Vec<Finding>) {
    for (document, file) in project.with::<SequenceFile>() {
        out.extend(file.faults(&document.source));
        let SequenceFile::Store(store) = file else { continue };
        for slot in &store.slots {
            out.extend(drift(&document.source, slot));
            out.extend(aborted(&document.source, slot));
        }
    }
}

fn drift(source: &Arc<Source>, slot: &Slot) -> Option<Finding> {
    let (declared, span) = slot.drift()?;
    let derived = slot.status();
    let reason = match derived {
        Execution::NotLoaded | Execution::Loading => format!("its slot is {}", slot.state),
        Execution::Executing => "the engine runs it".into(),
        _ => format!("it is not running, and has released {} of {}", slot.released, slot.requests),
    };
    let message = format!("{} is declared {declared}, but is {derived}", shorten(&slot.id, 80));
    let help = format!("declare it {derived}, or correct the state, counts or running set");
    Some(SEQUENCE_DRIFT.at(source.at(span), message).id(&slot.id).label(reason).help(help))
}

fn aborted(source: &Arc<Source>, slot: &Slot) -> Option<Finding> {
    (slot.status() == Execution::Aborted).then(|| {
        let Slot { id, released, requests, .. } = slot;
        let message =
            format!("{} stopped after {released} of {requests} requests", shorten(id, 80));
        let help = "recover from the requests that went out, then reload or unload the slot";
        SEQUENCE_ABORTED.at(source.at(slot.span), message).id(id).help(help)
    })
}
