//! What a rule is.

use super::document::Document;
use super::finding::Finding;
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

/// A rule's name and its page. `reqgate explain` and docs/rules.md are made from these.
pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    pub summary: &'static str,
    pub details: &'static str,
    /// What `--fix` does about it.
    pub fix: Option<&'static str>,
    /// A text that the rule reports, and one that it passes.
    pub example: [&'static str; 2],
    /// The documents that it applies to, when those are not simply its format's.
    pub reads: Option<fn(&Document) -> bool>,
    /// Where history is missing, it shows as `warn` and not as passed.
    pub needs_history: bool,
    /// Its finding stands for a file that went unchecked, and so is new whenever that file changes.
    pub renews_with_file: bool,
    /// `reqgate accept` can let one of its findings through, for the present wording of its IDs.
    pub can_be_accepted: bool,
    /// The findings that make one of its own a mere consequence, which is not reported.
    pub follows: &'static [Cause],
}

pub enum Cause {
    /// A blocking finding of this rule, whose `Effect::MovedIds` covers the follower's first ID.
    Moving(&'static Rule),
    /// A finding of this rule in the same file, about one of the same IDs.
    SameId(&'static Rule),
}

impl Rule {
    pub const PLAIN: Self = Self {
        name: "",
        severity: Severity::Nit,
        summary: "",
        details: "",
        fix: None,
        example: [""; 2],
        reads: None,
        needs_history: false,
        renews_with_file: false,
        can_be_accepted: false,
        follows: &[],
    };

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
            effect: None,
            id_groups: Vec::new(),
            waiver_hint: None,
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

vocabulary! {
    Outcome { Pass = "pass", Fail = "fail", Warn = "warn" }
}

/// The rules that the manual lists under one heading.
pub struct Chapter {
    pub heading: &'static str,
    pub rules: &'static [&'static Rule],
}
