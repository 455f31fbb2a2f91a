//! What a rule is, and what it reports.

use std::fmt::Display;

use crate::text::source::Location;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    /// Worst first.
    Severity { Critical = "critical", Major = "major", Nit = "nit" }
}

impl Severity {
    pub fn blocks(self) -> bool {
        self != Self::Nit
    }
}

/// What a rule reads, which decides whether it applies to a project.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Files,
    Ids,
    Stability,
    Kairos,
    LedgerHistory,
    Evidence,
    Trace,
    Beads,
    Convergence,
    Review,
    Sequences,
}

/// A rule's name and its page. `reqgate explain` and docs/rules.md are made from these.
#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub topic: Topic,
    pub summary: &'static str,
    pub details: &'static str,
    /// What `--fix` does about it.
    pub fix: Option<&'static str>,
    /// A text that the rule reports, and one that it passes.
    pub example: [&'static str; 2],
}

impl Rule {
    pub fn at(&'static self, at: Location, message: impl Into<String>) -> Finding {
        Finding {
            rule: self,
            at,
            message: message.into(),
            ids: Vec::new(),
            subject: String::new(),
            label: None,
            help: None,
            related: Vec::new(),
            fix: Vec::new(),
            cap_at_nit: false,
        }
    }
}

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
        self.subject = crate::text::prose::one_line(&subject.to_string());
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

    /// Adds an edit to its safe fix.
    pub fn fix(mut self, at: Location, text: impl Display) -> Self {
        self.fix.push(Edit { at, text: text.to_string() });
        self
    }
}

vocabulary! {
    Verdict { Approved = "APPROVED", NeedsChanges = "NEEDS CHANGES" }
}
