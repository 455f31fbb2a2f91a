//! What a change did to the IDs: as it is saved, and as `reqgate diff` and the comment show it.

pub mod affected;
pub mod json;
pub mod text;
pub mod words;

pub use affected::Affected;
use serde::{Deserialize, Serialize};

use crate::engine::check::Run;
use crate::model::id::IdKind;
use crate::stability::meaning::Difference;
use crate::stability::{ChangeKind, ItemChange};
use crate::text::prose::{count, join};
use crate::text::vocabulary::{Vocabulary, vocabulary};

vocabulary! {
    /// The words that every release can read in a saved report.
    IdEvent { Added = "added", Reworded = "reworded", Removed = "removed", Moved = "moved" }
}

vocabulary! {
    Noun { Criterion = "criterion", Requirement = "requirement" }
}

#[derive(Serialize, Deserialize)]
pub struct IdChange {
    pub path: String,
    pub id: String,
    pub event: IdEvent,
    /// The new text, or the last of an ID that was removed.
    pub text: String,
    pub noun: Option<Noun>,
    #[serde(default)]
    pub line: usize,
    /// A commit that has the file just as it was read.
    pub commit: Option<String>,
    /// The text before a rewording or a move.
    pub old: Option<String>,
    pub old_id: Option<String>,
    /// What the document names in the place of an ID that was removed.
    pub successor: Option<String>,
    #[serde(default)]
    pub changed_meaning: bool,
    /// Empty where the text was replaced altogether.
    #[serde(default)]
    pub differences: Vec<Difference>,
    /// Reworded so far that it may mean something else.
    #[serde(default)]
    pub rewritten: bool,
    /// Code and tests first.
    #[serde(default)]
    pub cited_by: Vec<CitingPlace>,
    /// Its proof, with the earlier one where that was another.
    pub proof: Option<String>,
    /// It is only proposed, for the document at this path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct CitingPlace {
    pub path: String,
    pub line: usize,
    /// `TRD-004`, or a test with its name.
    pub by: String,
}

impl IdChange {
    /// Everything that happened since the first base, in the order of the documents.
    pub fn all(run: &Run) -> Vec<Self> {
        let mut changes = run.id_changes();
        changes.retain(|change| !run.subject.config.excludes(change.at.path()));
        changes.into_iter().map(Self::of).collect()
    }

    fn of(change: ItemChange) -> Self {
        let event = match change.kind {
            ChangeKind::Added => IdEvent::Added,
            ChangeKind::Removed => IdEvent::Removed,
            _ if change.old_id.is_some() => IdEvent::Moved,
            _ => IdEvent::Reworded,
        };
        let (old, text) = match (change.old, change.new) {
            (old, Some(new)) => (old, new),
            (old, None) => (None, old.unwrap_or_default()),
        };
        let citers = change.cited_by.into_iter().map(|cited| CitingPlace {
            path: cited.at.path().to_string(),
            line: cited.at.line(),
            by: cited.by,
        });
        let mut cited_by: Vec<_> = citers.collect();
        cited_by.sort_by_key(|citer| crate::text::path::is_markdown(&citer.path));
        Self {
            path: change.at.path().to_string(),
            id: change.id.to_string(),
            event,
            text,
            noun: match change.id.kind() {
                IdKind::Criterion => Some(Noun::Criterion),
                IdKind::Requirement => Some(Noun::Requirement),
                _ => None,
            },
            line: change.at.line(),
            commit: None,
            old,
            old_id: change.old_id.map(|id| id.to_string()),
            successor: change.successor,
            changed_meaning: change.kind == ChangeKind::Changed,
            differences: change.differences,
            rewritten: change.is_rewritten,
            cited_by,
            proof: None,
            target: change.target,
        }
    }

    pub fn kind(&self) -> ChangeKind {
        match self.event {
            _ if self.changed_meaning => ChangeKind::Changed,
            IdEvent::Added => ChangeKind::Added,
            IdEvent::Reworded => ChangeKind::Reworded,
            IdEvent::Removed => ChangeKind::Removed,
            IdEvent::Moved => ChangeKind::Moved,
        }
    }

    /// Whether a reviewer should read both wordings.
    pub fn is_notable(&self) -> bool {
        self.changed_meaning || self.rewritten
    }

    /// `None` where there is but one wording to show.
    pub fn runs(&self) -> Option<Vec<words::DiffRun>> {
        let old = self.old.as_ref().filter(|old| **old != self.text)?;
        Some(words::compare(old, &self.text, &self.differences))
    }

    /// What changed in its meaning, in a few words.
    pub fn summary(&self) -> String {
        const MOST: usize = 4;
        match self.differences.is_empty() {
            true if self.rewritten => "few of its words stayed".into(),
            true => "its text was replaced".into(),
            false => crate::text::prose::list(&self.differences, MOST),
        }
    }
}

/// `2 criteria changed meaning, 36 removed`. Empty when nothing happened.
pub fn headline(changes: &[IdChange]) -> String {
    let mut last_noun = None;
    let parts = ChangeKind::ALL.iter().filter_map(|&kind| {
        let own = || changes.iter().filter(|change| change.kind() == kind);
        let first = own().next()?.noun;
        let noun =
            first.filter(|_| own().all(|change| change.noun == first)).map_or("ID", Noun::word);
        let n = own().count();
        let counted =
            if last_noun.replace(noun) == Some(noun) { n.to_string() } else { count(n, noun) };
        Some(match (kind, own().filter(|change| change.rewritten).count()) {
            (ChangeKind::Changed, _) => format!("{counted} changed meaning"),
            (_, 0) => format!("{counted} {kind}"),
            (_, far) if far == n => format!("{counted} {kind} heavily"),
            (_, far) => format!("{counted} {kind} ({far} heavily)"),
        })
    });
    let is_proposed = !changes.is_empty() && changes.iter().all(|change| change.target.is_some());
    join(parts, ", ") + if is_proposed { " (proposed)" } else { "" }
}

/// All that `reqgate diff` found.
pub struct Diff {
    pub changes: Vec<IdChange>,
    pub affected: Vec<Affected>,
    /// What was set against what.
    pub scope: String,
    /// What could not be compared.
    pub notes: Vec<String>,
}

impl Diff {
    pub fn headline(&self) -> String {
        match (self.changes.is_empty(), self.notes.is_empty()) {
            (false, _) => headline(&self.changes),
            (true, true) => "No requirement changed".into(),
            (true, false) => "No requirement changed in what could be read".into(),
        }
    }
}
