//! The outcome of a check: its findings, the status of each rule, and the verdict.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::engine::config::Config;
use crate::engine::policy::Judged;
use crate::formats;
use crate::model::document::Document;
use crate::model::finding::Verdict;
use crate::model::rule::{Rule, Severity};
use crate::text::prose::{count, join, list};
use crate::text::vocabulary::vocabulary;

vocabulary! {
    Outcome { Pass = "pass", Fail = "fail", Warn = "warn" }
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub rule: &'static str,
    pub status: Outcome,
    pub detail: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    pub total: usize,
    pub passed: usize,
    pub failed: usize,
    pub warned: usize,
}

#[derive(Debug, Default)]
pub struct Report {
    /// By path and position.
    pub findings: Vec<Judged>,
    pub checks: Vec<Check>,
    /// What was read, and against what.
    pub scope: String,
    /// What the reader should know about this run.
    pub notes: Vec<String>,
    /// The revision that `--base` names.
    pub base: Option<String>,
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        if self.findings.iter().any(|judged| judged.fails) {
            Verdict::NeedsChanges
        } else {
            Verdict::Approved
        }
    }

    pub fn summary(&self) -> Summary {
        let with = |status| self.checks.iter().filter(|check| check.status == status).count();
        Summary {
            total: self.checks.len(),
            passed: with(Outcome::Pass),
            failed: with(Outcome::Fail),
            warned: with(Outcome::Warn),
        }
    }

    pub fn counted(&self) -> impl Iterator<Item = &Judged> + Clone {
        self.findings.iter().filter(|judged| judged.counts)
    }

    /// `2 major, 5 nits; 3 existing findings not counted`
    pub fn tally(&self) -> String {
        tally(self.findings.iter())
    }
}

fn tally<'a>(findings: impl Iterator<Item = &'a Judged>) -> String {
    let mut counted: BTreeMap<Severity, usize> = BTreeMap::new();
    let mut existing = 0;
    for judged in findings {
        *(if judged.counts {
            counted.entry(judged.severity).or_default()
        } else {
            &mut existing
        }) += 1;
    }
    let counted = counted.into_iter().map(|(severity, n)| match severity {
        Severity::Nit => count(n, "nit"),
        _ => format!("{n} {severity}"),
    });
    match (join(counted, ", "), existing) {
        (counted, 0) if counted.is_empty() => "no findings".into(),
        (counted, 0) => counted,
        (counted, _) if counted.is_empty() => {
            format!("{} not counted", count(existing, "existing finding"))
        }
        (counted, _) => format!("{counted}; {} not counted", count(existing, "existing finding")),
    }
}

/// A check for each rule that is on, and that has a finding or a document to read.
pub fn checks(
    findings: &[Judged],
    documents: &[&Document],
    gap: Option<&str>,
    config: &Config,
) -> Vec<Check> {
    let check = |rule: &'static Rule| {
        let own = findings.iter().filter(|judged| judged.finding.rule.name == rule.name);
        let mut read = documents.iter().filter(|document| match rule.reads {
            Some(reads) => reads(document),
            None => document.kind.format.about().rules.contains(&rule),
        });
        let unread: Vec<_> =
            read.clone().filter(|document| !document.is_readable()).map(|d| d.path()).collect();
        let gap = gap.filter(|_| rule.needs_history);
        let (status, detail) =
            match own.clone().min_by_key(|judged| (!judged.counts, judged.severity)) {
                Some(worst) => {
                    let status = if worst.fails { Outcome::Fail } else { Outcome::Warn };
                    (status, format!("{}. {}", tally(own), worst.finding.message))
                }
                None if let Some(gap) = gap.filter(|_| read.clone().next().is_some()) => {
                    (Outcome::Warn, format!("could not run: {gap}"))
                }
                None if !unread.is_empty() => {
                    (Outcome::Warn, format!("could not run on {}", list(unread, 3)))
                }
                None => read.next().map(|_| (Outcome::Pass, "no findings".into()))?,
            };
        Some(Check { rule: rule.name, status, detail })
    };
    formats::rules().filter(|rule| config.severity(rule).is_some()).filter_map(check).collect()
}

/// `2 PRDs, 1 TRD, 1 bead export`
pub fn inventory(documents: &[&Document]) -> String {
    let counted =
        formats::kinds().map(|kind| (kind, documents.iter().filter(|d| d.kind == kind).count()));
    join(counted.filter(|(_, n)| *n > 0).map(|(kind, n)| count(n, kind.noun)), ", ")
}
