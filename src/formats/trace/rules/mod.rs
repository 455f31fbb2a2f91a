//! The rules for PRDs, TRDs and beads.

pub mod beads;
pub mod evidence;
pub mod links;
pub mod stale;
pub mod tasks;

use rayon::prelude::*;

use super::Traced;
use super::trd::Task;
use crate::formats::Project;
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::model::rule::Rule;
use crate::text::prose::{count, list};

pub fn check(project: &Project, out: &mut Vec<Finding>) {
    let all: Vec<_> = super::parts(project).collect();
    out.par_extend(all.par_iter().flat_map_iter(|traced| {
        let mut found = Vec::new();
        links::check(traced, &mut found);
        tasks::check(traced, &mut found);
        evidence::check(traced, &mut found);
        found
    }));
    tasks::uncovered(&all, out);
    beads::check(project, out);
}

/// One finding for all these tasks, if there are any: `{fault} 2 tasks: TRD-001, TRD-004`.
fn of_tasks(rule: &'static Rule, traced: &Traced, fault: &str, tasks: &[&Task]) -> Option<Finding> {
    let (first, ids) = (tasks.first()?, tasks.iter().map(|task| &task.id));
    let message = format!("{fault} {}: {}", count(tasks.len(), "task"), list(ids.clone(), 4));
    Some(rule.at(traced.source().at(first.span), message).ids(ids))
}

fn is_prd_or_trd(document: &Document) -> bool {
    [&super::PRD, &super::TRD].contains(&document.kind)
}

fn is_export(document: &Document) -> bool {
    *document.kind == super::BEADS
}
