//! `reqgate diff --format json`

use serde::Serialize;

use super::{Affected, CitingPlace, Diff, IdChange};
use crate::stability::ChangeKind;
use crate::stability::meaning::Difference;

#[derive(Serialize)]
struct DiffJson<'a> {
    changes: Vec<ChangeJson<'a>>,
    affected: &'a [Affected],
    notes: &'a [String],
}

#[derive(Serialize)]
struct ChangeJson<'a> {
    path: &'a str,
    /// In the base, for an ID that was removed.
    line: usize,
    id: &'a str,
    change: ChangeKind,
    old_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    successor: Option<&'a str>,
    old: Option<&'a str>,
    new: Option<&'a str>,
    differences: &'a [Difference],
    rewritten: bool,
    cited_by: &'a [CitingPlace],
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<&'a str>,
}

fn entry(change: &IdChange) -> ChangeJson<'_> {
    let (kind, text) = (change.kind(), Some(change.text.as_str()));
    let (old, new) =
        if kind == ChangeKind::Removed { (text, None) } else { (change.old.as_deref(), text) };
    ChangeJson {
        path: &change.path,
        line: change.line,
        id: &change.id,
        change: kind,
        old_id: change.old_id.as_deref(),
        successor: change.successor.as_deref(),
        old,
        new,
        differences: &change.differences,
        rewritten: change.rewritten,
        cited_by: &change.cited_by,
        target: change.target.as_deref(),
    }
}

pub fn report(diff: &Diff) -> String {
    crate::report::json::versioned(DiffJson {
        changes: diff.changes.iter().map(entry).collect(),
        affected: &diff.affected,
        notes: &diff.notes,
    })
}
