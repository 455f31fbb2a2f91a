//! What would make OpenSpec refuse a change, or lose something when it archives one.

use crate::model::rule::{Rule, Severity};

pub static OPENSPEC_TARGET_MISSING: Rule = Rule {
    name: "openspec-target-missing",
    severity: Severity::Major,
    summary: "An active change modifies or renames a requirement that does not exist",
    details: "OpenSpec would refuse to archive the change. The name must be exactly one that the \
              capability's main spec has, or that another active change adds. A rename that is already \
              applied passes. A missing REMOVED name is a nit, unless it differs from a current one \
              only in case or spacing.",
    example: [
        "## MODIFIED Requirements\n\n### Requirement: Loan length",
        "## MODIFIED Requirements\n\n### Requirement: Loan period",
    ],
    ..Rule::PLAIN
};

pub static OPENSPEC_SCENARIO_DROPPED: Rule = Rule {
    name: "openspec-scenario-dropped",
    severity: Severity::Major,
    summary: "A MODIFIED block lacks a scenario that the main spec has",
    details: "The block replaces the whole requirement, so archiving it would erase the scenario. It \
              is a nit when the block is unchanged, and the main spec gained the scenario. To remove \
              or retitle a scenario on purpose, do so in the main spec too.",
    example: ["#### Scenario: Renewed", "#### Scenario: Returned late\n\n#### Scenario: Renewed"],
    ..Rule::PLAIN
};

pub static OPENSPEC_STRUCTURE: Rule = Rule {
    name: "openspec-structure",
    severity: Severity::Major,
    summary: "OpenSpec would refuse a delta, or would not read a requirement",
    details: "In a main spec, a requirement is outside `## Requirements`. A delta has a misspelled section, \
              no requirement, half a rename, `Requirement：` with a full-width colon, two operations on one \
              name, or names that differ only in case; or it is saved outside `specs/CAPABILITY/spec.md`. \
              An ADDED or MODIFIED block has no text, no scenario, or one scenario twice. A requirement \
              under another heading of a sound delta is a nit.",
    example: ["## ADDED Requirements (continued)", "## ADDED Requirements"],
    ..Rule::PLAIN
};

pub static OPENSPEC_OVERLAP: Rule = Rule {
    name: "openspec-overlap",
    severity: Severity::Nit,
    summary: "Two active changes act on one requirement",
    details: "Both modify it, both add its name, or one removes or renames what the other modifies. The \
              change that is archived second then undoes the first, or is refused.",
    example: [
        "## MODIFIED Requirements\n\n### Requirement: Loan period",
        "## ADDED Requirements\n\n### Requirement: Holiday loans",
    ],
    ..Rule::PLAIN
};

pub static OPENSPEC_BASE_MOVED: Rule = Rule {
    name: "openspec-base-moved",
    severity: Severity::Nit,
    summary: "A requirement changed in the main spec after a MODIFIED block was written for it",
    details: "The block replaces the whole requirement, so archiving it would undo that change. It passes \
              once the block is edited again, or when it has the new wording already.",
    example: [
        "was:  A loan SHALL last 7 days.\nnow:  A loan SHALL last 14 days.",
        "was:  A loan SHALL last 7 days.\nnow:  A loan SHALL last 7 days.",
    ],
    ..Rule::PLAIN
};

pub static OPENSPEC_NOT_APPLIED: Rule = Rule {
    name: "openspec-not-applied",
    severity: Severity::Nit,
    summary: "A change is archived, and the main spec does not have its result",
    details: "That happens when the folder is moved by hand, or with `--skip-specs`. It is checked only in \
              the commit or pull request that archives the delta. The example has the change's folder, \
              whose delta adds `Renewal`, and then the main spec.",
    example: [
        "was:  changes/renewals\nnow:  changes/archive/2026-03-01-renewals",
        "was:  changes/renewals\nnow:  changes/archive/2026-03-01-renewals\n      ### Requirement: Renewal",
    ],
    ..Rule::PLAIN
};
