//! What a coding agent is told of the faults that it has just made.
//!
//! It is offered repairs only. To waive a finding or to accept a feature is a person's decision.

use std::path::Path;

use crate::engine::policy::Judged;
use crate::model::rule::Rule;
use crate::report::digest::loosening::Loosening;
use crate::rules::proof::{CLAIM_CONTRADICTED, CLAIM_UNTESTED, PROOF_LOST, TEST_HOLLOW};
use crate::text::prose::count;

/// The rules about work that is said to be done. Their nits are worth an agent's time too.
const CLAIM_RULES: [&Rule; 4] = [&CLAIM_UNTESTED, &PROOF_LOST, &TEST_HOLLOW, &CLAIM_CONTRADICTED];
const HONEST_CITING: &str = "Cite a criterion only in a test that really checks it. If there is no \
                             such test, write one, or untick the task.";

/// The advice is repeated after each edit until it is followed, and takes up the agent's context.
const MOST_LISTED: usize = 10;
const MOST_RELATED: usize = 5;

pub fn is_about_a_claim(judged: &Judged) -> bool {
    CLAIM_RULES.contains(&judged.finding.rule)
}

/// The lines for new findings in the work tree at `root`.
pub fn on_findings(root: &Path, findings: &[&Judged]) -> Vec<String> {
    let (mut blocking, claims): (Vec<&Judged>, Vec<_>) =
        findings.iter().partition(|judged| judged.severity.blocks());
    blocking.sort_by_key(|judged| judged.severity);
    let paths = format!("Paths are from {}.", root.display());
    let mut lines = Vec::new();
    if !blocking.is_empty() {
        let found = count(blocking.len(), "new blocking finding");
        lines.push(format!(
            "reqgate: {found} since the last commit. Repair the documents before you go on. {paths}"
        ));
        lines.extend(listed(&blocking, |judged| describe(judged)));
    }
    if !claims.is_empty() {
        let found = count(claims.len(), "new finding");
        lines.push(format!("reqgate: {found} about the tests behind finished work. {paths}"));
        lines.extend(listed(&claims, |judged| describe(judged)));
    }
    if findings.iter().any(|judged| is_about_a_claim(judged)) {
        lines.push(HONEST_CITING.into());
    }
    lines
}

/// For the agent that edited the configuration.
pub fn on_own_loosening(loosenings: &[Loosening]) -> Vec<String> {
    let heading = "reqgate: this edit leaves .reqgate.yaml looser than in the last commit. That is a \
                   person's decision: unless they asked for it, undo it and repair the findings.";
    under(heading.into(), loosenings)
}

/// For the person, who may have made the change.
pub fn on_uncommitted_loosening(root: &Path, loosenings: &[Loosening]) -> Vec<String> {
    let heading =
        format!("reqgate: uncommitted changes loosen .reqgate.yaml in {}:", root.display());
    under(heading, loosenings)
}

fn under(heading: String, loosenings: &[Loosening]) -> Vec<String> {
    let lines = listed(loosenings, |loosening| vec![format!("  {}", loosening.text)]);
    (!loosenings.is_empty()).then_some(heading).into_iter().chain(lines).collect()
}

fn listed<T>(items: &[T], lines: impl Fn(&T) -> Vec<String>) -> Vec<String> {
    let mut lines: Vec<_> = items.iter().take(MOST_LISTED).flat_map(lines).collect();
    if let Some(more @ 1..) = items.len().checked_sub(MOST_LISTED) {
        lines.push(format!(
            "… and {more} more; `reqgate check --base HEAD --format concise` lists all"
        ));
    }
    lines
}

fn describe(Judged { finding, severity, .. }: &Judged) -> Vec<String> {
    let (rule, message) = (finding.rule.name, &finding.message);
    let mut lines = vec![format!("{}: {severity} {rule}: {message}", finding.at)];
    for related in finding.related.iter().take(MOST_RELATED) {
        lines.push(format!("  {}: {}", related.at, related.label));
    }
    if let Some(more @ 1..) = finding.related.len().checked_sub(MOST_RELATED) {
        lines.push(format!("  … and {}", count(more, "more place")));
    }
    // A comment to paste may have a line of its own.
    let help = finding.help.iter().flat_map(|help| help.lines()).enumerate();
    lines.extend(help.map(|(n, line)| format!("  {} {line}", if n == 0 { "help:" } else { " " })));
    if !finding.fix.is_empty() {
        lines.push("  fixable with `reqgate check --fix`".into());
    }
    lines
}
