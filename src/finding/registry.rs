//! Every rule, and the functions that apply them.

use super::{Finding, Rule, policy};
use crate::error::{Error, Result};
use crate::project::{self, Project};
use crate::trace::rules as trace;
use crate::{id, prose};

/// In the order of the rule reference, under its headings.
pub static GROUPS: &[(&str, &[&Rule])] = &[
    (
        "Any file",
        &[
            &project::rules::UNREADABLE_FILE,
            &project::rules::CONFLICT_MARKER,
            &project::rules::TABLE_ROW_WIDTH,
            &project::rules::NOTHING_PARSED,
            &policy::UNUSED_WAIVER,
        ],
    ),
    ("IDs", &[&id::rules::ID_DUPLICATE, &id::rules::ID_DANGLING]),
    (
        "PRDs, TRDs and beads",
        &[
            &trace::links::PRD_LINK_BROKEN,
            &trace::links::PRD_LINK_MOVED,
            &trace::links::PRD_LINK_AMBIGUOUS,
            &trace::links::PRD_LINK_MISSING,
            &trace::tasks::REQUIREMENT_UNCOVERED,
            &trace::tasks::TASK_UNTESTED,
            &trace::tasks::TASK_CYCLE,
            &trace::evidence::TASK_BEAD_MISMATCH,
            &trace::beads::BEAD_MALFORMED,
            &trace::beads::BEAD_DUPLICATE,
            &trace::beads::BEAD_TITLE,
            &trace::evidence::EVIDENCE_MISSING,
            &trace::evidence::EVIDENCE_UNKNOWN_ID,
        ],
    ),
];

/// The checks that need one revision only.
static CHECKS: &[fn(&Project, &mut Vec<Finding>)] = &[project::rules::check, trace::check];

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub fn find(name: &str) -> Result<&'static Rule> {
    rules().find(|rule| rule.name == name).ok_or_else(|| {
        let nearest = prose::nearest(name, rules().map(|rule| rule.name)).unwrap_or_default();
        Error::new(format!("unknown rule `{name}`"))
            .help(format_args!("did you mean {nearest}? `reqgate explain` lists them all"))
    })
}

pub fn run(project: &Project) -> Vec<Finding> {
    let mut findings = Vec::new();
    CHECKS.iter().for_each(|check| check(project, &mut findings));
    findings
}
