//! A check as a requirements review report, which reqgate's own `review-*` rules accept.

use super::escape::{cell, code, prose};
use super::sheet::Sheet;
use super::sheets;
use crate::engine::check::{Outcome, Report};
use crate::engine::policy::Judged;
use crate::model::rule::Severity;

/// `--strict` makes a nit fail, and a report in which only nits fail would contradict its verdict.
fn weight(judged: &Judged) -> Option<Severity> {
    judged.counts.then_some(if judged.fails {
        judged.severity.min(Severity::Major)
    } else {
        Severity::Nit
    })
}

pub fn report(report: &Report, status: &[Sheet]) -> String {
    let mut out = format!(
        "# reqgate report\n\n**Verdict: {}**\n\n{}. {}.\n",
        report.verdict(),
        prose(&report.scope),
        report.tally()
    );
    for note in &report.notes {
        out += &format!("\nNote: {}\n", prose(note));
    }

    out += "\n## Check Results\n\n| Check | Status | Severity | Detail |\n|---|---|---|---|\n";
    for check in &report.checks {
        let own = report.findings.iter().filter(|judged| judged.finding.rule.name == check.rule);
        let severity = match check.status {
            Outcome::Pass => "—".into(),
            _ => own.filter_map(weight).min().unwrap_or(Severity::Nit).to_string(),
        };
        out += &format!(
            "| {} | {} | {severity} | {} |\n",
            check.rule,
            check.status,
            cell(&prose(&check.detail))
        );
    }

    out += "\n## Recommendations\n\n";
    let priorities = [
        ("critical", Some(Severity::Critical)),
        ("high", Some(Severity::Major)),
        ("medium", Some(Severity::Nit)),
        ("low", None),
    ];
    let ranked = priorities.iter().flat_map(|(priority, wanted)| {
        report
            .findings
            .iter()
            .filter(move |judged| weight(judged) == *wanted)
            .map(move |judged| (priority, &judged.finding))
    });
    for (index, (priority, finding)) in ranked.enumerate() {
        let place = code(&finding.at.to_string());
        let help = finding.advice().map(|help| format!(" — {}", prose(&help))).unwrap_or_default();
        out += &format!(
            "{}. **{priority}**: {place} {}: {}{help}\n",
            index + 1,
            finding.rule.name,
            prose(&finding.message)
        );
    }
    if report.findings.is_empty() {
        out += "None.\n";
    }

    let summary = report.summary();
    out += "\n## Summary\n\n| Total checks | Passed | Failed | Warned |\n|---|---|---|---|\n";
    out += &format!(
        "| {} | {} | {} | {} |\n",
        summary.total, summary.passed, summary.failed, summary.warned
    );
    if !status.is_empty() {
        out += &format!("\n## Status\n\n{}", sheets::markdown(status));
    }
    out
}
