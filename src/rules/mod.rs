//! The rules that every format shares. Each is a function of the index, and does no I/O.

mod citations;
mod cycles;
pub mod files;
pub mod ids;
pub mod proof;
pub mod removed;
mod retired;
pub mod safety_net;
pub mod tasks;

use crate::error::Result;
use crate::index::Index;
use crate::index::history::History;
use crate::index::revisions::Context;
use crate::model::finding::{Finding, Raised};
use crate::model::rule::Chapter;
use crate::stability::meaning::rule as meaning;
use crate::stability::rules as stability;

pub static CHAPTERS: [Chapter; 4] = [
    Chapter {
        heading: "Any file",
        rules: &[
            &files::UNREADABLE_FILE,
            &files::CONFLICT_MARKER,
            &files::TABLE_ROW_WIDTH,
            &files::NOTHING_PARSED,
            &stability::HISTORY_INCOMPLETE,
            &files::UNUSED_WAIVER,
        ],
    },
    Chapter {
        heading: "IDs",
        rules: &[
            &ids::ID_DUPLICATE,
            &stability::renumbered::ID_RENUMBERED,
            &stability::ID_REUSED,
            &stability::ID_MOVED,
            &stability::CITATION_STALE,
            &stability::ID_COLLISION,
            &stability::ID_REPURPOSED,
            &meaning::ID_MEANING_CHANGED,
            &ids::ID_DANGLING,
            &ids::ID_UNRESOLVED,
            &retired::ID_RETIRED,
        ],
    },
    Chapter {
        heading: "Tasks",
        rules: &[&tasks::REQUIREMENT_UNCOVERED, &tasks::PLACEHOLDER_LEFT, &tasks::TASK_CYCLE],
    },
    Chapter {
        heading: "Code and tests",
        rules: &[
            &proof::CITATION_AMBIGUOUS,
            &proof::CLAIM_UNTESTED,
            &proof::PROOF_LOST,
            &proof::TEST_HOLLOW,
            &proof::CLAIM_CONTRADICTED,
        ],
    },
];

/// The rules that need one revision only.
pub fn check(index: &Index, out: &mut Vec<Finding>) {
    index.documents().for_each(|document| files::check(document, out));
    index.documents().for_each(|document| tasks::duplicate_numbers(document, out));
    safety_net::check(index, out);
    citations::check(index, out);
    tasks::placeholders(index, out);
}

/// The rules that compare revisions. They also refine the findings that are `known`.
pub fn check_change(
    cx: &Context,
    history: &dyn History,
    known: &mut [Raised],
) -> Result<Vec<Raised>> {
    ids::explain_duplicates(cx, known);
    let dangling = removed::check(cx, history, known)?;
    let found = crate::stability::check(cx, history)?.into_iter().chain(meaning::check(cx));
    Ok(found
        .chain(dangling)
        .chain(citations::in_new_records(cx))
        .map(Raised::new)
        .chain(retired::check(cx, history)?)
        .collect())
}
