//! Two features with one number.

use std::collections::BTreeMap;

use super::format::{DEFINING, SPEC};
use crate::error::Result;
use crate::formats::Project;
use crate::formats::project::Change;
use crate::git::{Reach, short};
use crate::model::document::Document;
use crate::model::finding::{Finding, Raised};
use crate::model::rule::{Rule, Severity};
use crate::syntax::numbers::serial_number;
use crate::text::path;
use crate::text::prose::shell_word;

pub static FEATURE_DUPLICATE: Rule = Rule {
    name: "feature-duplicate",
    severity: Severity::Nit,
    summary: "Two feature folders have one number",
    details: "Two branches that each take the next number merge with no conflict, and `012 FR-002` then \
              means either. A new feature is also compared with the target branch, or else with the \
              default branch. Folders that start with a date pass.",
    example: ["specs/001-renewals/spec.md", "specs/002-renewals/spec.md"],
    reads: Some(is_spec),
    ..Rule::PLAIN
};

pub fn is_spec(document: &Document) -> bool {
    *document.kind == DEFINING && path::is_named(document.path(), SPEC)
}

/// The folder above a feature's, and the feature's number in it.
fn slot(feature: &str) -> Option<(&str, u64)> {
    Some((path::parent(feature), serial_number(path::file_name(feature))?.parse().ok()?))
}

fn specs(project: &Project) -> impl Iterator<Item = (&Document, (&str, u64))> {
    let specs = project.documents().filter(|own| is_spec(own));
    specs.filter_map(|spec| Some((spec, slot(path::parent(spec.path()))?)))
}

fn name(spec: &Document) -> &str {
    path::file_name(path::parent(spec.path()))
}

fn finding(spec: &Document, message: String) -> Finding {
    let (number, above) = (serial_number(name(spec)), path::parent(path::parent(spec.path())));
    let above = shell_word(if above.is_empty() { "." } else { above });
    let help = format!("rename the newer folder: `reqgate next-id {above}` gives a free number");
    FEATURE_DUPLICATE.at(spec.source.top(), message).ids(number).help(help)
}

pub fn check(project: &Project, out: &mut Vec<Finding>) {
    let mut firsts = BTreeMap::new();
    for (spec, slot) in specs(project) {
        let first: &Document = firsts.entry(slot).or_insert(spec);
        if first.path() != spec.path() {
            let found =
                finding(spec, format!("{} and {} have one number", name(first), name(spec)));
            out.push(found.related(first.source.top(), "has this number too"));
        }
    }
}

/// Finds the new features whose number the target branch has given to another.
pub fn check_change(change: &Change, known: &mut [Raised]) -> Result<Vec<Raised>> {
    let Change { cx, history, .. } = change;
    let is_old = |spec: &str| cx.bases.iter().any(|base| base.document(spec).is_some());
    // Of two, the one that this change brings is at fault.
    for Raised { finding, is_new } in known.iter_mut() {
        if *is_new
            && *finding.rule == FEATURE_DUPLICATE
            && let Some(other) = finding.related.first_mut()
            && is_old(finding.at.path())
            && !is_old(other.at.path())
        {
            std::mem::swap(&mut finding.at, &mut other.at);
        }
    }
    let mut new: BTreeMap<&str, BTreeMap<u64, &Document>> = BTreeMap::new();
    for (spec, (above, number)) in specs(change.head).filter(|(spec, _)| !is_old(spec.path())) {
        new.entry(above).or_default().insert(number, spec);
    }
    let mut found = Vec::new();
    for (above, mut specs) in new {
        let targets =
            cx.lineage.target.map_or_else(|| history.default_branches(), |tip| Ok(vec![tip]))?;
        for tip in targets {
            for other in history.subfolders(above, &[tip], Reach::back_to(tip))? {
                // One that this branch has or had is reported above, or was renamed here.
                let its_spec = path::child(&path::child(above, &other), SPEC);
                let is_here = change.head.get(&its_spec).is_some()
                    || cx.bases.iter().any(|base| base.index.get(&its_spec).is_some());
                let Some((_, number)) = slot(&other).filter(|_| !is_here) else { continue };
                let Some(spec) = specs.remove(&number) else { continue };
                let message =
                    format!("{} has the number that {} gave to {other}", name(spec), short(tip));
                found.push(Raised::new(finding(spec, message)));
            }
        }
    }
    Ok(found)
}
