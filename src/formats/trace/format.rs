//! PRDs, TRDs and bead exports, as a format.

use super::rules::{self, beads, evidence, links, stale, tasks};
use super::status::TraceTable;
use super::{exports, link, read, slug};
use crate::formats::Project;
use crate::formats::format::{Format, OwnFolder};
use crate::formats::numbered::PRD;
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::rule::Chapter;
use crate::model::status::StatusTable;
use crate::syntax::schemes::STANDARD;
use crate::text::path;
use crate::text::vocabulary::is_any;

pub static TRD: Kind = Kind { is_traced: true, ..Kind::new("trd", "TRD", Ids::Unique, &STANDARD) };
pub static BEADS: Kind =
    Kind { is_streamed: true, ..Kind::new("beads", "bead export", Ids::None, &STANDARD) };

pub static FORMAT: Format = Format {
    chapter: Chapter {
        heading: "PRDs, TRDs and beads",
        rules: &[
            &links::PRD_LINK_BROKEN,
            &links::PRD_LINK_MOVED,
            &links::PRD_LINK_AMBIGUOUS,
            &links::PRD_LINK_MISSING,
            &tasks::TASK_UNTESTED,
            &evidence::TASK_BEAD_MISMATCH,
            &beads::BEAD_MALFORMED,
            &beads::BEAD_DUPLICATE,
            &beads::BEAD_TITLE,
            &evidence::EVIDENCE_MISSING,
            &evidence::EVIDENCE_UNKNOWN_ID,
            &stale::EVIDENCE_STALE,
        ],
    },
    kinds: &[&PRD, &TRD, &BEADS],
    status_key: Some("requirements"),
    folder: Some(OwnFolder { name: exports::FOLDER, sample: "issues.jsonl", is_journalled: false }),
    classify,
    read: |input| Ok(read::markdown(input)),
    link: link::resolve_all,
    claims: super::done::claims,
    check: rules::check,
    check_change: |change, _| stale::check(change),
    status: super::tables::of,
    ..Format::PLAIN
};

fn classify(path: &str) -> Option<Classification> {
    if path::folders(path).any(|folder| folder == exports::FOLDER) {
        return exports::is_setting(path).then(|| BEADS.because(Reason::Locator));
    }
    let kind = |word| match () {
        _ if is_any(word, &["prd", "prds"]) => Some(&PRD),
        _ => is_any(word, &["trd", "trds"]).then_some(&TRD),
    };
    let named = path::folders(path).chain(path::words(path)).find_map(kind);
    named.filter(|_| path::is_markdown(path)).map(|kind| kind.because(Reason::Named))
}

/// The tables of beads that no TRD has, which are shown only when asked for by their slug.
pub fn unlisted_status(project: &Project, name: &str) -> Vec<StatusTable> {
    let slug = slug(&format!("{name}.md"));
    let exports = project.with::<super::beads::Export>().map(|(_, export)| export);
    let holding = exports.filter(|export| export.groups.contains_key(&slug));
    holding.map(|export| TraceTable::of_tokens(&slug, export).shown()).collect()
}
