//! SARIF 2.1.0, as GitHub's code scanning takes it.

use serde_json::{Value, json};

use super::{json, public, reference};
use crate::engine::check::Report;
use crate::engine::policy::Judged;
use crate::formats;
use crate::model::rule::{Rule, Severity};
use crate::text::path;
use crate::text::prose::shorten;
use crate::text::source::Location;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const MOST_RESULTS: usize = 25_000;
const MOST_RELATED: usize = 100;
const DESCRIPTION_CHARS: usize = 1024;

/// Existing findings are listed too, or code scanning would take them for fixed. There are no
/// fingerprints: `upload-sarif` computes the only kind that GitHub reads.
pub fn log(report: &Report) -> String {
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|judged| (!judged.counts, judged.severity));
    json::pretty(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "reqgate",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": formats::rules().map(rule).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": findings.into_iter().take(MOST_RESULTS).map(result).collect::<Vec<_>>(),
        }],
    }))
}

fn level(severity: Severity) -> &'static str {
    if severity.blocks() { "error" } else { "note" }
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": description(rule.summary),
        "fullDescription": description(rule.details),
        "help": {"text": literal(rule.details), "markdown": literal(&reference::page(rule))},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(judged: &Judged) -> Value {
    let finding = &judged.finding;
    let (text, help) = public::wording(finding);
    let text = help.map_or(text.into(), |help| format!("{text}\nhelp: {help}"));
    let related = finding.related.iter().filter(|_| !public::is_confidential(finding));
    let related = related.take(MOST_RELATED).enumerate().map(|(id, related)| {
        json!({"id": id, "physicalLocation": place(&related.at), "message": message(&related.label)})
    });
    json!({
        "ruleId": finding.rule.name,
        "level": if judged.fails { "error" } else { level(judged.severity) },
        "baselineState": if judged.new { "new" } else { "unchanged" },
        "message": message(&text),
        "locations": [{"physicalLocation": place(&finding.at)}],
        "relatedLocations": related.collect::<Vec<_>>(),
        "properties": {"severity": judged.severity},
    })
}

/// In SARIF's plain text, `[words](target)` is a link.
fn message(text: &str) -> Value {
    json!({"text": literal(text).replace("](", "] (")})
}

fn description(text: &str) -> Value {
    let room = DESCRIPTION_CHARS.saturating_sub(text.matches(['{', '}']).count());
    json!({"text": literal(&shorten(text, room))})
}

/// In every string that SARIF shows, `{0}` is a placeholder (section 3.11.5).
fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn place(at: &Location) -> Value {
    let (start, end) = (at.start(), at.end());
    json!({
        "artifactLocation": {"uri": path::percent_encode(at.path())},
        "region": {
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        },
    })
}
