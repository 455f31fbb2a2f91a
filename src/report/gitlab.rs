//! GitLab's Code Quality report.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::{escape, json, public};
use crate::engine::check::Report;
use crate::engine::fix::digest;
use crate::model::rule::Severity;

/// Existing findings are listed too: GitLab tells what is new by comparing with the target's report.
pub fn code_quality(report: &Report) -> String {
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let issues = report.findings.iter().map(|judged| {
        let finding = &judged.finding;
        // No line is part of it, so it lasts while the text around it changes. GitLab merges equal
        // fingerprints, so findings that are alike are numbered.
        let path = &**finding.at.path();
        let identity = json!([finding.rule.name, path, finding.ids, finding.subject]).to_string();
        let nth = *seen.entry(identity.clone()).and_modify(|n| *n += 1).or_default();
        json!({
            "description": escape::terminal(public::wording(finding).0),
            "check_name": finding.rule.name,
            "fingerprint": digest(format!("{identity}{nth}").as_bytes()),
            "severity": match judged.severity {
                Severity::Critical => "critical",
                Severity::Major => "major",
                Severity::Nit => "minor",
            },
            "location": {"path": path, "lines": {"begin": finding.at.line()}},
        })
    });
    json::pretty(&issues.collect::<Vec<_>>())
}
