//! The rules for records, and for the design documents and plans around them.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Field, FieldFault, FieldState, Ground, Item, Plan, Record, link};
use crate::formats::{File, Project};
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::model::id::{Id, IdKind, Mention};
use crate::model::reference::Role;
use crate::model::rule::{Rule, Severity};
use crate::rules::ids::{ID_UNRESOLVED, dangling};
use crate::rules::tasks::cycles;
use crate::text::path;
use crate::text::prose::quote;
use crate::text::source::Source;

pub static RULES: &[&Rule] = &[
    &CONVERGENCE_FIELD,
    &CONVERGENCE_NOT_CONVERGED,
    &CONVERGENCE_SCOPE,
    &CONVERGENCE_CARRIER,
    &CONVERGENCE_OPEN,
    &CONVERGENCE_INCOMPLETE,
];

/// These rules apply to any document that carries a record.
const OF_RECORDS: Rule = Rule { reads: Some(super::format::is_read), ..Rule::PLAIN };

pub static CONVERGENCE_FIELD: Rule = Rule {
    name: "convergence-field",
    severity: Severity::Major,
    summary: "A field of a convergence record is empty or holds an unknown value",
    details: "The compact object needs an outcome, a layer for each requirement, a reason for each \
              speculative one, non-goals or `userAgreedNone`, a cost band with evidence, and a \
              readiness for each field. In Markdown only what is written is judged: an empty \
              outcome or non-goals label, a placeholder, or an unknown layer, disposition or origin.",
    example: [
        "- **Outcome**: [one observable result]",
        "- **Outcome**: A member opens a locker alone.",
    ],
    ..OF_RECORDS
};

pub static CONVERGENCE_NOT_CONVERGED: Rule = Rule {
    name: "convergence-not-converged",
    severity: Severity::Major,
    summary: "A field is rated `weak` or `missing`",
    details: "Design starts once every field is `ready`, or `weak-but-explicit` because the user \
              agreed to go on with it unresolved.",
    example: ["readiness:\n  cost: weak", "readiness:\n  cost: ready"],
    ..OF_RECORDS
};

pub static CONVERGENCE_SCOPE: Rule = Rule {
    name: "convergence-scope",
    severity: Severity::Major,
    summary: "One item is both to be built and excluded",
    details: "A `desired-future` requirement has the same words as a non-goal or a speculative \
              requirement. The same idea in other words is not found.",
    example: [
        "requirements: [{ item: Late fees, layer: desired-future }]\nnonGoals: [Late fees]",
        "requirements: [{ item: Reminders, layer: desired-future }]\nnonGoals: [Late fees]",
    ],
    ..OF_RECORDS
};

pub static CONVERGENCE_CARRIER: Rule = Rule {
    name: "convergence-carrier",
    severity: Severity::Major,
    summary: "The PRD or design document named as holding the record does not exist",
    details: "Checked for `N/A — covered by PRD`, for a carrier label that opens with a path, and \
              for a plan's governing PRD and design documents.",
    example: [
        "- **Outcome**: N/A — covered by PRD `docs/prd/gone.md`",
        "- **Outcome**: N/A — covered by PRD `docs/prd/lockers.md`",
    ],
    ..OF_RECORDS
};

pub static CONVERGENCE_OPEN: Rule = Rule {
    name: "convergence-open",
    severity: Severity::Nit,
    summary: "A field was left `weak-but-explicit`",
    details: "The record has converged, but the question stays in sight until it is answered. In \
              Markdown this is an open-questions label that says anything but none.",
    example: ["- **Open questions**: cost, until the lock is chosen", "- **Open questions**: None"],
    ..OF_RECORDS
};

pub static CONVERGENCE_INCOMPLETE: Rule = Rule {
    name: "convergence-incomplete",
    severity: Severity::Nit,
    summary: "A design's record has no outcome label or no non-goals label",
    details: "The outcome may stand under `Overview`. A section that starts with `N/A` needs neither.",
    example: [
        "- **Outcome**: Doors open by code.\n- **Open questions**: None",
        "- **Outcome**: Doors open by code.\n- **Non-Goals**: None\n- **Open questions**: None",
    ],
    ..OF_RECORDS
};

pub fn check(project: &Project, out: &mut Vec<Finding>) {
    let mut shared = None;
    for document in project.files() {
        document.records.iter().for_each(|record| fields(&document.source, record, out));
        let carriers_read = carriers(project, document, out);
        if let Some(plan) = document.detail::<Plan>() {
            tasks(&document.source, plan, out);
        }
        // A carrier that is gone or unreadable took its criteria with it.
        if carriers_read && super::mentions(document).is_some() {
            let shared = shared.get_or_insert_with(|| shared_criteria(project));
            unresolved(project, document, shared, out);
        }
    }
}

fn fields(source: &Arc<Source>, record: &Record, out: &mut Vec<Finding>) {
    for FieldFault { span, subject, message, help, is_nit } in &record.faults {
        let finding = CONVERGENCE_FIELD.at(source.at(*span), message);
        out.push(finding.subject(subject).help(help).nit_if(*is_nit));
    }
    for (field, &(state, span)) in &record.fields {
        if let FieldState::Rated(readiness) = state
            && !readiness.is_settled()
        {
            let message = format!("{field} is {readiness}, so the record has not converged");
            let help =
                "settle it with the user, or rate it weak-but-explicit if they agree to go on";
            let finding = CONVERGENCE_NOT_CONVERGED.at(source.at(span), message);
            out.push(finding.subject(field).help(help));
        }
    }
    for open in &record.open {
        let message = match open.item.text.as_str() {
            "" => format!("{} is weak-but-explicit, and stays open", open.name()),
            text => format!("left open: {}", quote(text)),
        };
        let finding = CONVERGENCE_OPEN.at(source.at(open.item.span), message).subject(open.name());
        out.push(finding.help("ask the user when the work comes to depend on it"));
    }
    for &field in &record.absent {
        let label = if field == Field::Outcome { "Outcome" } else { "Non-goals" };
        let message = format!("this record has no {label} label");
        let help = format!("add `- {label}: …`, or name the PRD that covers it");
        let finding = CONVERGENCE_INCOMPLETE.at(source.at(record.span), message);
        out.push(finding.subject(field).help(help));
    }
    for (built, (excluded, ground)) in overlaps(record) {
        let name = quote(&built.text);
        out.push(
            CONVERGENCE_SCOPE
                .at(source.at(built.span), format!("{name} is both to be built and excluded"))
                .subject(&built.text)
                .related(source.at(excluded.span), format!("excluded here: {ground}"))
                .help("ask the user which holds, and remove the other"),
        );
    }
}

/// Each buildable item that is also excluded. Signs count, since `C` is not `C++`.
pub(super) fn overlaps(record: &Record) -> Vec<(&Item, &(Item, Ground))> {
    let words = |item: &Item| item.text.trim_end_matches(['.', '。']).to_lowercase();
    let excluded: FxHashMap<_, _> = record.excluded.iter().map(|e| (words(&e.0), e)).collect();
    record.buildable.iter().filter_map(|item| Some((item, *excluded.get(&words(item))?))).collect()
}

/// Whether every carrier is there and can be read.
fn carriers(project: &Project, document: &File, out: &mut Vec<Finding>) -> bool {
    let mut seen = FxHashSet::default();
    let mut all_read = true;
    for link in super::carriers(document) {
        // One document may be named from the root in one label, and by a relative link in the next.
        let readings = path::readings(document.path(), &link.path);
        let is_repeat = readings.iter().any(|reading| seen.contains(reading));
        seen.extend(readings);
        let target = link.target(project, document.path());
        all_read &= target.is_some_and(Document::is_readable);
        if target.is_none() && !is_repeat {
            let help = match link::named(project, path::file_name(&link.path)) {
                Some(moved) => format!("did you mean {}?", moved.path()),
                None => "correct the path, or restore the document".into(),
            };
            let message =
                format!("{} is named as holding the record, but does not exist", link.path);
            let finding = CONVERGENCE_CARRIER.at(document.source.at(link.span), message);
            out.push(finding.subject(&link.path).help(help));
        }
    }
    all_read
}

fn tasks(source: &Arc<Source>, plan: &Plan, out: &mut Vec<Finding>) {
    let known: BTreeSet<_> = plan.tasks.iter().map(|task| task.id.clone()).collect();
    for task in &plan.tasks {
        let cited = task.cites.depends.iter().flat_map(|citation| citation.ends());
        for mention in cited.filter(|mention| !known.contains(&mention.id)) {
            let citer = format!("{} depends on", task.id);
            out.push(dangling(source, mention, &citer, "this plan", &known));
        }
    }
    cycles(source, &plan.tasks, &known, out);
}

fn criteria(document: &Document) -> impl Iterator<Item = &Id> {
    document.definitions.iter().map(|definition| &definition.id)
}

/// The criteria that any document may cite without naming their home.
fn shared_criteria(project: &Project) -> FxHashSet<&Id> {
    let homes = project.documents().filter(|d| d.purpose.is_some() || super::is_ui_spec(d.path()));
    homes.flat_map(criteria).collect()
}

fn unresolved(project: &Project, document: &File, shared: &FxHashSet<&Id>, out: &mut Vec<Finding>) {
    let links = super::mentions(document).into_iter().flatten().unique_by(|link| &link.path);
    let named: Vec<_> = links.filter_map(|link| link.target(project, document.path())).collect();
    if named.iter().any(|other| !other.is_readable()) {
        return;
    }
    let near: BTreeSet<Id> =
        named.into_iter().chain([&**document]).flat_map(criteria).cloned().collect();
    let cited = document.references.iter().filter(|own| own.role == Role::Field);
    let is_unknown = |Mention { id, .. }: &&Mention| {
        id.kind() == IdKind::Criterion && !near.contains(id) && !shared.contains(id)
    };
    let unknown = cited.flat_map(|own| own.citation.ends()).filter(is_unknown);
    for Mention { id, span } in unknown.unique_by(|mention| &mention.id) {
        let nearest = id.nearest(&near).map(|id| format!("did you mean {id}? If not, "));
        let help = format!("{}name the document that defines it", nearest.unwrap_or_default());
        let message =
            format!("{id} is defined neither here, nor in a named document, PRD or UI spec");
        out.push(ID_UNRESOLVED.at(document.source.at(*span), message).id(id).help(help));
    }
}
