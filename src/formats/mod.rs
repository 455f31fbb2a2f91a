//! Every rule, and the functions that apply them.

pub mod convergence;
pub mod kairos;
pub mod review;
pub mod sequence;
pub mod shared;
pub mod trace;

use crate::engine::policy;
use crate::error::{Error, Result};
use crate::formats::shared::{files, ids};
use crate::model::finding::{Finding, Rule};
use crate::model::project::Project;
use crate::stability::rules as stability;
use crate::text::prose;

/// In the order of the rule reference, under its headings.
pub static GROUPS: &[(&str, &[&Rule])] = &[
    (
        "Any file",
        &[
            &files::UNREADABLE_FILE,
            &files::CONFLICT_MARKER,
            &files::TABLE_ROW_WIDTH,
            &files::NOTHING_PARSED,
            &stability::HISTORY_INCOMPLETE,
            &policy::UNUSED_WAIVER,
        ],
    ),
    (
        "IDs",
        &[
            &ids::ID_DUPLICATE,
            &stability::renumbered::ID_RENUMBERED,
            &stability::ID_REUSED,
            &stability::ID_COLLISION,
            &stability::ID_REPURPOSED,
            &ids::ID_DANGLING,
            &kairos::rules::criteria::ID_MISSING,
        ],
    ),
    (
        "KAIROS",
        &[
            &kairos::rules::front_matter::KAIROS_FRONTMATTER,
            &kairos::rules::tally::KAIROS_TALLY,
            &kairos::rules::status::KAIROS_STATUS,
            &kairos::rules::criteria::KAIROS_SECTION,
            &kairos::rules::risks::KAIROS_RISK_TABLE,
            &kairos::rules::criteria::KAIROS_SLICES,
            &kairos::rules::coverage::KAIROS_COVERAGE,
            &kairos::rules::summary::KAIROS_SUMMARY,
            &kairos::rules::risks::KAIROS_DISPOSITION,
            &kairos::rules::criteria::KAIROS_CRITERION_FORM,
            &kairos::rules::folder::KAIROS_FOLDER,
            &kairos::rules::folder::KAIROS_LEGACY,
            &kairos::rules::ledgers::LEDGER_COLUMNS,
            &kairos::rules::ledgers::LEDGER_LEGACY_COLUMNS,
            &kairos::rules::ledgers::LEDGER_CATEGORY,
            &kairos::rules::ledgers::LEDGER_STATUS,
            &kairos::rules::ledgers::LEDGER_VERIFICATION,
            &stability::ledgers::LEDGER_REWRITTEN,
            &stability::ledgers::LEDGER_ROW_REMOVED,
        ],
    ),
    (
        "PRDs, TRDs and beads",
        &[
            &trace::rules::links::PRD_LINK_BROKEN,
            &trace::rules::links::PRD_LINK_MOVED,
            &trace::rules::links::PRD_LINK_AMBIGUOUS,
            &trace::rules::links::PRD_LINK_MISSING,
            &trace::rules::tasks::REQUIREMENT_UNCOVERED,
            &trace::rules::tasks::TASK_UNTESTED,
            &trace::rules::tasks::TASK_CYCLE,
            &trace::rules::evidence::TASK_BEAD_MISMATCH,
            &trace::rules::beads::BEAD_MALFORMED,
            &trace::rules::beads::BEAD_DUPLICATE,
            &trace::rules::beads::BEAD_TITLE,
            &trace::rules::evidence::EVIDENCE_MISSING,
            &trace::rules::evidence::EVIDENCE_UNKNOWN_ID,
            &stability::stale::EVIDENCE_STALE,
        ],
    ),
    ("Convergence", convergence::rules::RULES),
    ("Review reports", review::rules::RULES),
    ("Sequence stores", sequence::rules::RULES),
];

/// The checks that need one revision only.
static CHECKS: &[fn(&Project, &mut Vec<Finding>)] = &[
    files::check,
    kairos::rules::check,
    stability::runs::check,
    trace::rules::check,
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
