//! Every rule, and the functions that apply them.

use super::{Finding, Rule, policy};
use crate::error::{Error, Result};
use crate::identity::rules as stability;
use crate::kairos::rules as kairos;
use crate::project::{self, Project};
use crate::trace::rules as trace;
use crate::{convergence, id, prose, review, sequence};

/// In the order of the rule reference, under its headings.
pub static GROUPS: &[(&str, &[&Rule])] = &[
    (
        "Any file",
        &[
            &project::rules::UNREADABLE_FILE,
            &project::rules::CONFLICT_MARKER,
            &project::rules::TABLE_ROW_WIDTH,
            &project::rules::NOTHING_PARSED,
            &stability::HISTORY_INCOMPLETE,
            &policy::UNUSED_WAIVER,
        ],
    ),
    (
        "IDs",
        &[
            &id::rules::ID_DUPLICATE,
            &stability::renumbered::ID_RENUMBERED,
            &stability::ID_REUSED,
            &stability::ID_COLLISION,
            &stability::ID_REPURPOSED,
            &id::rules::ID_DANGLING,
            &kairos::criteria::ID_MISSING,
        ],
    ),
    (
        "KAIROS",
        &[
            &kairos::front_matter::KAIROS_FRONTMATTER,
            &kairos::tally::KAIROS_TALLY,
            &kairos::status::KAIROS_STATUS,
            &kairos::criteria::KAIROS_SECTION,
            &kairos::risks::KAIROS_RISK_TABLE,
            &kairos::criteria::KAIROS_SLICES,
            &kairos::coverage::KAIROS_COVERAGE,
            &kairos::summary::KAIROS_SUMMARY,
            &kairos::risks::KAIROS_DISPOSITION,
            &kairos::criteria::KAIROS_CRITERION_FORM,
            &kairos::folder::KAIROS_FOLDER,
            &kairos::folder::KAIROS_LEGACY,
            &kairos::ledgers::LEDGER_COLUMNS,
            &kairos::ledgers::LEDGER_LEGACY_COLUMNS,
            &kairos::ledgers::LEDGER_CATEGORY,
            &kairos::ledgers::LEDGER_STATUS,
            &kairos::ledgers::LEDGER_VERIFICATION,
            &stability::ledgers::LEDGER_REWRITTEN,
            &stability::ledgers::LEDGER_ROW_REMOVED,
        ],
    ),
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
            &stability::stale::EVIDENCE_STALE,
        ],
    ),
    ("Convergence", convergence::rules::RULES),
    ("Review reports", review::rules::RULES),
    ("Sequence stores", sequence::rules::RULES),
];

/// The checks that need one revision only.
static CHECKS: &[fn(&Project, &mut Vec<Finding>)] = &[
    project::rules::check,
    kairos::check,
    stability::runs::check,
    trace::check,
    convergence::rules::check,
    review::rules::check,
    sequence::rules::check,
];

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
