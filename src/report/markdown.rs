//! A check as a requirements review report, which reqgate's own `review-*` rules accept.

use super::escape::{code, prose, table_header, table_row};
use super::sheet::Sheet;
use super::sheets;
use crate::engine::check::{Outcome, Report, Summary};
use crate::engine::policy::Judged;
use crate::model::rule::Severity;

/// `--strict` makes a nit fail, and a report in which only nits fail would contradict its verdict.
fn weight(judged: &Judged) -> Option<Severity> {
    let severity = if judged.fails { judged.severity.min(Severity::Major) } else { Severity::Nit };
    judged.counts.then_some(severity)
}

pub fn report(report: &Report, status: &[Sheet]) -> String {
    let mut out = format!("# reqgate report\n\n**Verdict: {}**\n\n", report.verdict());
    out += &format!("{}. {}.\n", prose(&report.scope), report.tally());
    for note in &report.notes {
        out += &format!("\nNote: {}\n", prose(note));
    }

    out += "\n## Check Results\n\n";
    out += &table_header(&["Check", "Status", "Severity", "Detail"]);
    for check in &report.checks {
        let own = report.findings.iter().filter(|judged| judged.finding.rule.name == check.rule);
        let severity = match check.status {
            Outcome::Pass => "—".into(),
            _ => own.filter_map(weight).min().unwrap_or(Severity::Nit).to_string(),
        };
        out +=
            &table_row([check.rule, &check.status.to_string(), &severity, &prose(&check.detail)]);
    }

    out += "\n## Recommendations\n\n";
    let priorities = [
        ("critical", Some(Severity::Critical)),
        ("high", Some(Severity::Major)),
        ("medium", Some(Severity::Nit)),
        ("low", None),
    ];
    let ranked = priorities.iter().flat_map(|(priority, wanted)| {
        let own = report.findings.iter().filter(move |judged| weight(judged) == *wanted);
        own.map(move |judged| (priority, &judged.finding))
    });
    for (number, (priority, finding)) in (1..).zip(ranked) {
        let (place, rule) = (code(&finding.at.to_string()), finding.rule.name);
        let message = prose(&finding.message);
        let help = finding.advice().map(|help| format!(" — {}", prose(&help))).unwrap_or_default();
        out += &format!("{number}. **{priority}**: {place} {rule}: {message}{help}\n");
    }
    if report.findings.is_empty() {
        out += "None.\n";
    }

    let Summary { total, passed, failed, warned } = report.summary();
    out += "\n## Summary\n\n";
    out += &table_header(&["Total checks", "Passed", "Failed", "Warned"]);
    out += &table_row([total, passed, failed, warned].map(|n| n.to_string()));
    if !status.is_empty() {
        out += &format!("\n## Status\n\n{}", sheets::markdown(status));
    }
    out
}
