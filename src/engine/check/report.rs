//! The outcome of a check: its findings, the status of each rule, and the verdict.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::engine::config::Config;
use crate::engine::policy::Judged;
use crate::formats;
use crate::formats::Project;
use crate::model::document::{Document, Skipped};
use crate::model::finding::Verdict;
use crate::model::kind::Ids;
use crate::model::rule::{Outcome, Rule, Severity};
use crate::text::prose::{count, join, list};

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

#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Guarded {
    /// The IDs that must keep their meaning.
    pub ids: usize,
    /// The documents that should define IDs, and in which none was read. A folder's files count as one.
    pub documents_without_ids: usize,
}

impl Guarded {
    pub fn of(project: &Project, documents: &[&Document]) -> Self {
        let shown: FxHashSet<_> = documents.iter().map(|document| document.path()).collect();
        let mut scopes = project.scopes.iter().collect::<Vec<_>>();
        scopes.retain(|scope| scope.documents.iter().any(|own| shown.contains(own.path())));
        let lists = documents.iter().filter(|d| d.kind.ids == Ids::Unique && d.ids.is_empty());
        Self {
            ids: scopes.iter().map(|scope| scope.ids().collect::<FxHashSet<_>>().len()).sum(),
            documents_without_ids: scopes.iter().filter(|s| s.is_empty()).count() + lists.count(),
        }
    }
}

/// What follows the list of documents in a summary. Nothing, where none of them has IDs to give.
impl fmt::Display for Guarded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.ids, self.documents_without_ids) {
            (0, 0) => Ok(()),
            (ids, 0) => write!(f, ": {} guarded", count(ids, "ID")),
            (ids, bare) => {
                write!(f, ": {} guarded, {} gave none", count(ids, "ID"), count(bare, "document"))
            }
        }
    }
}

#[derive(Debug, Default)]
pub struct Report {
    /// By path and position.
    pub findings: Vec<Judged>,
    pub checks: Vec<Check>,
    /// What was read, and against what.
    pub scope: String,
    pub is_audit: bool,
    pub guarded: Guarded,
    pub skipped: Vec<Skipped>,
    /// What the reader should know about this run.
    pub notes: Vec<String>,
    /// The revision that `--base` names.
    pub base: Option<String>,
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        let fails = self.findings.iter().any(|judged| judged.fails);
        if fails { Verdict::NeedsChanges } else { Verdict::Approved }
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
    let (counted, existing): (Vec<&Judged>, _) = findings.partition(|judged| judged.counts);
    let severities = counted.iter().map(|judged| judged.severity).sorted().dedup_with_count();
    let severities = severities.map(|(n, severity)| match severity {
        Severity::Nit => count(n, "nit"),
        _ => format!("{n} {severity}"),
    });
    let others = format!("{} not counted", count(existing.len(), "existing finding"));
    match (counted.len(), existing.len()) {
        (0, 0) => "no findings".into(),
        (0, _) => others,
        (_, 0) => join(severities, ", "),
        _ => format!("{}; {others}", join(severities, ", ")),
    }
}

/// A check for each rule that is on, and that has a finding or a document to read.
pub fn checks(
    findings: &[Judged],
    documents: &[&Document],
    gap: Option<&str>,
    config: &Config,
) -> Vec<Check> {
    let unreadable: Vec<_> = documents.iter().filter(|document| !document.is_readable()).collect();
    let check = |rule: &'static Rule| {
        let own = findings.iter().filter(|judged| judged.finding.rule.name == rule.name);
        let owner = formats::FORMATS.iter().find(|format| format.chapter.rules.contains(&rule));
        let is_read = |document: &Document| match rule.reads {
            Some(reads) => reads(document),
            None => owner.is_some_and(|format| format.kinds.contains(&document.kind)),
        };
        let mut read = documents.iter().filter(|document| is_read(document));
        let unread: Vec<_> =
            unreadable.iter().filter(|own| is_read(own)).map(|own| own.path()).collect();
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
    let is_on = |rule: &&Rule| config.severities(rule).next().is_some();
    formats::rules().filter(is_on).filter_map(check).collect()
}

/// `2 PRDs, 1 TRD, 1 bead export`
pub fn inventory(documents: &[&Document]) -> String {
    let counted = formats::kinds()
        .dedup()
        .map(|kind| (kind, documents.iter().filter(|d| d.kind == kind).count()));
    join(counted.filter(|(_, n)| *n > 0).map(|(kind, n)| count(n, kind.noun)), ", ")
}

/// What follows the sentence that says what was read.
pub fn skipped_note(skipped: &[Skipped]) -> String {
    match skipped.len() {
        0 => String::new(),
        n => format!(". Skipped {} (see `reqgate files`)", count(n, "file")),
    }
}
