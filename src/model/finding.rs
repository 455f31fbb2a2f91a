//! What a rule reports.

use std::fmt::Display;

use super::rule::Rule;
use crate::text::prose::{join, one_line};
use crate::text::source::Location;
use crate::text::vocabulary::vocabulary;

#[derive(Debug, Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub at: Location,
    pub message: String,
    pub ids: Vec<String>,
    /// With the rule, document and IDs, this recognises the finding in another revision.
    pub subject: String,
    /// Shown under the place at fault.
    pub label: Option<String>,
    pub help: Option<String>,
    pub related: Vec<Related>,
    pub fix: Vec<Edit>,
    /// A later step of the workflow is expected to settle it, so it counts as a nit at most.
    pub cap_at_nit: bool,
    pub effect: Option<Effect>,
    /// Its IDs, grouped by the separate faults that it reports together. Empty when it is one fault.
    pub id_groups: Vec<Vec<String>>,
    /// How a person may let it through, which is no advice for an agent.
    pub waiver_hint: Option<String>,
}

/// What a fault does elsewhere. The findings that only follow from it are not reported.
#[derive(Debug, Clone)]
pub enum Effect {
    /// Nothing else that is read from its file can be trusted.
    OnFile,
    /// This ID is gone, for whatever names it at or below the path.
    LostId { id: String, within: String },
    /// Its IDs moved, for whatever names them at or below the path, or in a related file.
    MovedIds { within: String },
    /// It says better what this rule would say of the same IDs in the same file.
    Replaces(&'static Rule),
}

/// A finding, set against the bases.
#[derive(Debug, Clone)]
pub struct Raised {
    pub finding: Finding,
    /// No base has it.
    pub is_new: bool,
}

impl Raised {
    pub fn new(finding: Finding) -> Self {
        Self { finding, is_new: true }
    }
}

#[derive(Debug, Clone)]
pub struct Related {
    pub at: Location,
    pub label: String,
}

/// Text to put in place of a span.
#[derive(Debug, Clone)]
pub struct Edit {
    pub at: Location,
    pub text: String,
}

impl Finding {
    pub fn id(self, id: impl Display) -> Self {
        self.ids([id])
    }

    pub fn ids<T: Display>(mut self, ids: impl IntoIterator<Item = T>) -> Self {
        self.ids.extend(ids.into_iter().map(|id| id.to_string()));
        self
    }

    pub fn subject(mut self, subject: impl Display) -> Self {
        self.subject = one_line(&subject.to_string());
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn related(mut self, at: Location, label: impl Into<String>) -> Self {
        self.related.push(Related { at, label: label.into() });
        self
    }

    pub fn nit_if(self, cap_at_nit: bool) -> Self {
        Self { cap_at_nit, ..self }
    }

    /// Its help and the offer of a waiver, for a report that has one place for advice.
    pub fn advice(&self) -> Option<String> {
        let advice = join(self.help.iter().chain(&self.waiver_hint), "; or, ");
        (!advice.is_empty()).then_some(advice)
    }

    /// Adds an edit to its safe fix.
    pub fn fix(mut self, at: Location, text: impl Display) -> Self {
        self.fix.push(Edit { at, text: text.to_string() });
        self
    }
}

vocabulary! {
    Verdict { Approved = "APPROVED", NeedsChanges = "NEEDS CHANGES" }
}
