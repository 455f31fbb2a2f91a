//! The one place where a finding gets its severity, is waived, and counts or does not.

use super::config::{Config, Waiver, waivers};
use crate::model::finding::Finding;
use crate::model::rule::Severity;
use crate::rules::files::UNUSED_WAIVER;

#[derive(Debug, Clone)]
pub struct Judged {
    pub finding: Finding,
    pub severity: Severity,
    /// No base has it.
    pub new: bool,
    /// It is part of the verdict.
    pub counts: bool,
    /// It makes the verdict NEEDS CHANGES.
    pub fails: bool,
}

#[derive(Clone, Copy)]
pub struct Policy<'a> {
    pub config: &'a Config,
    /// Existing findings count too.
    pub all: bool,
    /// Nits fail too.
    pub strict: bool,
}

impl Policy<'_> {
    /// `None` when the rule is off or a waiver covers the finding.
    pub fn judge(self, mut finding: Finding, new: bool) -> Option<Judged> {
        let severity = self.config.severity_of(&finding)?;
        let severity = if finding.cap_at_nit { Severity::Nit } else { severity };
        let counts = new || self.all;
        let fails = counts && (self.strict || severity.blocks());
        if self.suppresses(&finding) {
            return None;
        }
        let (all, open) =
            (finding.id_groups.len(), self.config.waivers.uncovered(&finding).count());
        if open < all {
            // The fix would undo what was waived too.
            finding.fix.clear();
            finding.message +=
                &format!(" (a waiver covers {} of these {all} separate faults)", all - open);
        }
        if severity.blocks() {
            finding.waiver_hint = waivers::offer(&finding, &self.config.waivers);
        }
        Some(Judged { finding, severity, new, counts, fails })
    }

    pub fn suppresses(self, finding: &Finding) -> bool {
        self.config.severity_of(finding).is_none() || self.config.waives(finding)
    }

    /// A waiver of one wording can hide nothing else, so it may stay unused.
    pub fn unused_waivers<'f>(self, findings: impl Iterator<Item = &'f Finding>) -> Vec<Finding> {
        let mut unused = self.config.waivers.unused(findings);
        unused.retain(|(_, waiver)| *waiver.rule != UNUSED_WAIVER && waiver.wording.is_none());
        let finding = |(_, waiver): (_, &Waiver)| {
            let message = format!("this waiver of {} matches no finding", waiver.rule.name);
            let finding = UNUSED_WAIVER.at(waiver.at.clone(), message).ids(&waiver.ids);
            finding.help("remove it, or correct its path and ids")
        };
        unused.into_iter().map(finding).collect()
    }
}
