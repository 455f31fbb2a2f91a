//! The counts in an artifact's front matter, against its rows.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::front_matter::run_together;
use crate::formats::kairos::mapping::{MappedCoverage, TestMapping};
use crate::formats::kairos::phase::ValueShape;
use crate::formats::kairos::risks::{self, Impact, Risk};
use crate::formats::kairos::{Artifact, Feature, columns};
use crate::model::finding::Finding;
use crate::model::id::{Id, IdKind};
use crate::model::rule::{Rule, Severity};
use crate::syntax::schemes::STANDARD;
use crate::text::data::Node;
use crate::text::prose::join;
use crate::text::source::{Source, Span};
use crate::text::vocabulary::Vocabulary;

pub static KAIROS_TALLY: Rule = Rule {
    name: "kairos-tally",
    severity: Severity::Major,
    summary: "A count in the front matter differs from the rows",
    details: "Covers `risk_counts`, `issues_summary`, `findings_summary`, `vulnerabilities`, \
              `backlog_count`, `issues_critical_high` and `ac_gaps`. Dispositions never change a count. \
              Where versions of KAIROS count differently, each way passes.",
    fix: Some(
        "writes the counts of the rows, unless a count may include a row that could not be read",
    ),
    example: [
        "risk_counts: { high: 2 }\n\n| R1 | … | high | … | Accept |",
        "risk_counts: { high: 1 }\n\n| R1 | … | high | … | Accept |",
    ],
    ..Rule::PLAIN
};

/// A count that differs. `node` is its value, or the tally that leaves it out.
struct Miscount<'a> {
    name: String,
    node: &'a Node,
    key: &'static str,
    right: usize,
}

/// Each way in which the rows may be counted, by their impacts.
fn countings(artifact: &Artifact) -> Vec<Vec<Impact>> {
    if let Some(audit) = &artifact.audit {
        return audit.vulnerabilities.iter().cloned().collect();
    }
    if !artifact.rated_tables().all(|table| table.is_countable()) {
        return Vec::new();
    }
    let impacts = |with_scope_gaps: bool| {
        let tables =
            artifact.rated_tables().filter(|t| with_scope_gaps || t.heading != "scope gaps");
        tables.flat_map(|table| &table.rows).filter_map(Risk::impact).collect()
    };
    vec![impacts(true), impacts(false)]
}

/// The counts of the tally in the field `name` that differ from those of `impacts`.
fn miscounts<'a>(name: &str, tally: &'a Node, impacts: &[Impact]) -> Vec<Miscount<'a>> {
    let count = |wanted: &Impact| (wanted.word(), impacts.iter().filter(|i| *i == wanted).count());
    let total = tally.get("total").map(|_| ("total", impacts.len()));
    let mut wrong = Vec::new();
    for (key, right) in Impact::ALL.iter().map(count).chain(total) {
        if tally.get(key).map_or(Some(0), Node::as_count).is_some_and(|n| n != right as u64) {
            let node = tally.get(key).unwrap_or(tally);
            wrong.push(Miscount { name: format!("{name}.{key}"), node, key, right });
        }
    }
    wrong
}

pub fn check(
    feature: &Feature,
    source: &Arc<Source>,
    artifact: &Artifact,
    mapping: Option<&TestMapping>,
) -> Option<Finding> {
    let front = &artifact.front;
    let countings = countings(artifact);
    let mut wrong = Vec::new();
    for field in artifact.phase.fields().iter().filter(|f| matches!(f.shape, ValueShape::Tally)) {
        let is_readable = |node: &&Node| node.is_map() && run_together(node).is_none();
        let Some(tally) = front.get(field.name).filter(is_readable) else { continue };
        let ways = countings.iter().map(|impacts| miscounts(field.name, tally, impacts));
        wrong.extend(ways.min_by_key(Vec::len).unwrap_or_default());
    }
    // A count by itself passes with any of the `allowed` values, and is fixed to the first.
    let mut single = |key: &'static str, allowed: &[usize]| {
        if let Some((node, &right)) = front.get(key).zip(allowed.first())
            && node.as_count().is_some_and(|n| !allowed.contains(&(n as usize)))
        {
            wrong.push(Miscount { name: key.into(), node, key, right });
        }
    };
    if !countings.is_empty() && artifact.phase.is_review() {
        let serious = |counts: fn(&Risk) -> bool| {
            artifact.rows().filter(|row| row.is_serious() && counts(row)).count()
        };
        let still_open = |row: &Risk| row.is_own_work() && row.is_open();
        let allowed = [
            serious(Risk::is_own_work),
            serious(|row| !row.is_preexisting()),
            serious(|_| true),
            serious(still_open),
        ];
        single("convergence_signal.issues_critical_high", &allowed);
    }
    if let Some(mapping) = mapping {
        let gaps = || mapping.rows.iter().filter(|row| row.coverage == MappedCoverage::Gap);
        let named = gaps().flat_map(|row| &row.criteria).map(|cited| cited.width() as usize).sum();
        let open = mapping.open_gaps(&super::status::set_aside(feature, artifact)).count();
        let untested = gaps().filter(|row| !row.partial).count();
        single("convergence_signal.ac_gaps", &[gaps().count(), untested, named, open]);
    }
    single("backlog_count", artifact.audit.as_ref().and_then(|audit| audit.backlog).as_slice());

    let first = wrong.first()?;
    let stated = |miscount: &Miscount| miscount.node.as_count().unwrap_or(0);
    let message =
        format!("`{}` is {}, but the rows give {}", first.name, stated(first), first.right);
    let right = join(wrong.iter().map(|own| format!("{}: {}", own.key, own.right)), ", ");
    let mut finding = KAIROS_TALLY.at(source.at(first.node.span), message);
    // A count that is too high may include a row that could not be read. A fix would hide that row.
    let is_over = wrong.iter().any(|miscount| stated(miscount) > miscount.right as u64);
    if is_over && let Some(span) = unread_row(source, artifact) {
        let header = columns::written(risks::COLUMNS);
        let help = format!("put every row in one table, with plain pipes: {header}");
        return Some(finding.related(source.at(span), "this row could not be read").help(help));
    }
    finding = finding.help(format!("write {right}"));
    for Miscount { node, key, right, .. } in &wrong {
        let (span, text) = match node.entries().first() {
            None if node.is_map() => (Span::empty(node.span.start + 1), format!("{key}: {right},")),
            None => (node.span, right.to_string()),
            Some((first, _)) => {
                let start = first.span.start;
                let indent = source.slice(Span::new(source.line_at(start).start, start));
                let after = match source.slice(node.span).starts_with('{') {
                    true => ", ".into(),
                    false => format!("{}{indent}", source.line_end()),
                };
                (Span::empty(start), format!("{key}: {right}{after}"))
            }
        };
        finding = finding.fix(source.at(span), text);
    }
    Some(finding)
}

/// A line that opens as a row or a list item would, with an ID of a series that this phase counts.
fn unread_row(source: &Source, artifact: &Artifact) -> Option<Span> {
    let read: BTreeSet<_> = artifact.rows().filter_map(|row| Some(&row.id.as_ref()?.id)).collect();
    let is_unread = |id: Id| {
        id.kind() == IdKind::Row
            && !read.contains(&id)
            && read.first().is_none_or(|first| first.series() == id.series())
    };
    let lines = source.text.lines().filter(|line| line.starts_with(['|', '｜', '-', '*']));
    lines
        .filter_map(|line| line.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty()))
        .find(|word| STANDARD.parse(word).is_some_and(is_unread))
        .map(|word| Span::of(word, &source.text))
}
