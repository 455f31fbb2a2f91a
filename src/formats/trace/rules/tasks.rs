//! A TRD's tasks: what they cite, and what they leave out.

use std::collections::{BTreeMap, BTreeSet};

use crate::formats::trace::Traced;
use crate::formats::trace::trd::Task;
use crate::model::finding::Finding;
use crate::model::id::{Definition, FreeIds, Id, IdKind, Mention, expand};
use crate::model::rule::{Rule, Severity};
use crate::rules::ids;
use crate::rules::tasks::{REQUIREMENT_UNCOVERED, cycles};
use crate::text::path;
use crate::text::prose::list;

pub static TASK_UNTESTED: Rule = Rule {
    name: "task-untested",
    severity: Severity::Nit,
    summary: "A task satisfies a requirement, and no test verifies it",
    details: "A task is verified by its `-TEST` twin, by a task that names it in `[verifies]`, or by a row \
              of the TRD's matrix that gives it a test or another check. A test that names no task \
              verifies those it depends on, and those of its requirements. Tests, documentation and \
              tasks that satisfy only `ARCH` or `INFRA` need none. Each TRD gives one finding.",
    example: [
        "- [ ] **TRD-001**: Store it [satisfies REQ-001]",
        "- [ ] **TRD-001**: Store it [satisfies REQ-001]\n- [ ] **TRD-001-TEST**: Reload [verifies TRD-001]",
    ],
    reads: Some(super::is_prd_or_trd),
    ..Rule::PLAIN
};

pub fn check(traced: &Traced, out: &mut Vec<Finding>) {
    citations(traced, out);
    out.extend(untested(traced));
    if !traced.is_first {
        return;
    }
    let (source, trd) = (traced.source(), traced.trd);
    let mut numbering = FreeIds::of(trd.ids.iter().filter(|_| !trd.repeats.is_empty()));
    for (Mention { id, span }, first) in &trd.repeats {
        out.push(ids::duplicate(source, id, *span, *first, &numbering.take(id)));
    }
    cycles(source, &trd.tasks, &trd.ids, out);
}

fn citations(traced: &Traced, out: &mut Vec<Finding>) {
    let prd = traced.whole_prd();
    let mut reported = BTreeSet::new();
    for task in &traced.tasks {
        let mut own = BTreeSet::new();
        let cited = task.cites.all().flat_map(|(verb, own)| own.ends().map(move |end| (verb, end)));
        for (verb, mention) in cited {
            let (home, known) = match prd {
                _ if mention.id.kind() == IdKind::Task => ("this TRD", &traced.trd.ids),
                Some((document, prd)) if prd.can_judge(&mention.id) => {
                    (path::file_name(document.path()), &prd.ids)
                }
                _ => continue,
            };
            // A task that is stated twice cites twice, and one line may state several tasks.
            let Mention { id, span } = mention;
            if !known.contains(id) && own.insert(id) && reported.insert(*span) {
                let citer = format!("{} {verb}", task.id);
                out.push(ids::dangling(traced.source(), mention, &citer, home, known));
            }
        }
    }
}

/// The tasks that something checks. `None` when one test says that it covers them all.
fn verified<'a>(traced: &Traced<'a>) -> Option<BTreeSet<&'a Id>> {
    let trd = traced.trd;
    let none = const { &BTreeSet::new() };
    let known = traced.prd.map_or(none, |prd| &prd.ids);
    let (mut verified, mut requirements) = (BTreeSet::new(), BTreeSet::new());
    for &test in traced.tasks.iter().filter(|task| trd.is_test(&task.id)) {
        let named = trd.verified_by(test);
        if named.is_empty() {
            if test.cites.covers_all {
                return None;
            }
            verified.extend(expand(&test.cites.depends, &trd.ids));
            requirements.extend(expand(&test.cites.satisfies, known));
        }
        verified.extend(named.into_iter().chain(trd.twins(&test.id)));
    }
    let is_covered =
        |task: &&&Task| expand(&task.cites.satisfies, known).all(|id| requirements.contains(id));
    verified.extend(traced.tasks.iter().filter(is_covered).map(|task| &task.id));
    for row in &trd.matrix {
        if row.is_checked_otherwise || expand(&row.tests, &trd.ids).any(|id| trd.ids.contains(id)) {
            verified.extend(row.all_tasks(&trd.ids));
        }
    }
    Some(verified)
}

fn untested(traced: &Traced) -> Option<Finding> {
    let (trd, verified) = (traced.trd, verified(traced)?);
    let needs_test = |Task { id, cites, .. }: &&Task| {
        !cites.satisfies.is_empty()
            && !trd.is_test(id)
            && !trd.documentation.contains(id)
            && !verified.contains(id)
    };
    let untested: Vec<_> = traced.tasks.iter().copied().filter(needs_test).collect();
    let first = &untested.first()?.id;
    let help = format!("add {first}-TEST, or name {first} in another test's `[verifies …]`");
    Some(super::of_tasks(&TASK_UNTESTED, traced, "no test verifies", &untested)?.help(help))
}

pub fn uncovered(all: &[Traced], out: &mut Vec<Finding>) {
    let mut by_prd: BTreeMap<_, Vec<&Traced>> = BTreeMap::new();
    for traced in all {
        by_prd.entry(traced.link.prd()).or_default().push(traced);
    }
    for trds in by_prd.into_values() {
        let Some((document, prd)) = trds[0].prd_document.zip(trds[0].prd) else { continue };
        let tasks = trds.iter().flat_map(|traced| &traced.tasks);
        let mut covered: BTreeSet<_> =
            tasks.flat_map(|task| expand(&task.cites.satisfies, &prd.ids)).collect();
        if covered.is_empty() {
            continue;
        }
        for Traced { trd, .. } in trds.iter().filter(|traced| traced.is_whole) {
            let planned = trd.matrix.iter().filter(|row| row.all_tasks(&trd.ids).next().is_some());
            covered.extend(planned.flat_map(|row| expand(&row.requirements, &prd.ids)));
        }
        let names = list(trds.iter().map(|traced| path::file_name(traced.document.path())), 2);
        let wanted = prd.requirements.iter().filter(|r| !r.is_placeholder && !r.is_deferred);
        for Definition { id, span, .. } in wanted.filter(|own| !covered.contains(&own.id)) {
            let at = document.source.at(*span);
            let message = format!("no task of {names} satisfies {id}");
            let help = format!("add `[satisfies {id}]` to a task, or mark the requirement Won't");
            out.push(REQUIREMENT_UNCOVERED.at(at, message).id(id).help(help));
        }
    }
}
