//! The kinds of document, and the classification of a file as one of them.

use serde::{Deserialize, Serialize};

use super::facts::Part;
use super::id::IdScheme;

pub struct Kind {
    /// As JSON has it.
    pub name: &'static str,
    pub noun: &'static str,
    pub ids: Ids,
    pub scheme: &'static IdScheme,
    /// Unless the configuration says otherwise.
    pub renumbering: Renumbering,
    /// It is a PRD or a TRD, where `REQ` and `AC` are cited by the annotations of tasks and not by prose.
    pub is_traced: bool,
    /// Each new criterion is numbered above the others, so a gap is an ID that was removed.
    pub counts_upward: bool,
    /// Its format's rules say which citations inside the scope's folder must name an ID.
    pub checks_own_citations: bool,
    /// It may be too large to hold, and is read a line at a time.
    pub is_streamed: bool,
    /// It is no document of the project. `Change::arrivals` reads it for the change that adds it.
    pub is_read_on_arrival: bool,
    /// The place of the file at a path in a scope that takes up a folder.
    pub part: fn(&str) -> Option<Part>,
}

crate::text::vocabulary::vocabulary! {
    /// Whether every move or reuse of an ID blocks, or only one that leaves a citation behind.
    Renumbering { Forbid = "forbid", Follow = "follow" }
}

/// What is asked of the IDs that a kind of document defines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ids {
    None,
    /// Each is defined once.
    Unique,
    /// Each keeps its meaning too.
    Stable,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Classification {
    /// What the file is taken for until it has been read.
    pub kind: &'static Kind,
    pub reason: Reason,
}

/// Why a file is read. The strongest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Reason {
    /// Its path says what it is.
    Named,
    /// Its path says so, in a word that other software uses too.
    Likely,
    /// It counts only if its content has the form.
    Possible,
    /// `include` names it.
    Included,
    /// A document names it as its source.
    Source,
    /// A document names it as governing it.
    Governing,
    /// It is read only for the IDs that others cite, and is not ours to fault.
    Mentioned,
    /// Its path gives no hint, so it is read only if a quick scan of its lines finds IDs.
    Unnamed,
    /// It is no document, and helps to find one.
    Locator,
}

impl Kind {
    pub const fn new(
        name: &'static str,
        noun: &'static str,
        ids: Ids,
        scheme: &'static IdScheme,
    ) -> Self {
        Self {
            name,
            noun,
            ids,
            scheme,
            renumbering: Renumbering::Forbid,
            is_traced: false,
            counts_upward: false,
            checks_own_citations: false,
            is_streamed: false,
            is_read_on_arrival: false,
            part: |_| None,
        }
    }

    /// Renumbering a draft is ordinary work in its workflow, so only what that leaves behind blocks.
    pub const fn following(self) -> Self {
        Self { renumbering: Renumbering::Follow, ..self }
    }

    pub fn because(&'static self, reason: Reason) -> Classification {
        Classification { kind: self, reason }
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::fmt::Debug for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
