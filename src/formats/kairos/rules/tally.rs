//! The counts in an artifact's front matter, against its rows.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::front_matter::run_together;
use crate::formats::kairos::mapping::{MappedCoverage, TestMapping};
use crate::formats::kairos::phase::ValueShape;
use crate::formats::kairos::risks::{self, Impact, Risk};
use crate::formats::kairos::{Artifact, Feature};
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
    let tables = || artifact.rated_tables();
    if !tables().all(|table| table.is_countable()) {
        return Vec::new();
    }
    let without = |heading: &str| {
        tables()
            .filter(|t| t.heading != heading)
            .flat_map(|t| &t.rows)
            .filter_map(Risk::impact)
            .collect()
    };
    vec![without("-"), without("scope gaps")]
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
    for field in
        artifact.phase.fields().iter().filter(|field| matches!(field.shape, ValueShape::Tally))
    {
        let is_readable = |node: &&Node| node.is_map() && run_together(node).is_none();
        let Some(tally) = front.get(field.name).filter(is_readable) else { continue };
        let miscounts = |impacts: &Vec<Impact>| -> Vec<Miscount> {
            let by_impact = Impact::ALL
                .iter()
                .map(|wanted| (wanted.word(), impacts.iter().filter(|i| *i == wanted).count()));
            let counts = by_impact.chain(tally.get("total").map(|_| ("total", impacts.len())));
            let differing = counts.filter(|&(key, right)| {
                tally.get(key).map_or(Some(0), Node::as_count).is_some_and(|n| n != right as u64)
            });
            differing
                .map(|(key, right)| Miscount {
                    name: format!("{}.{key}", field.name),
                    node: tally.get(key).unwrap_or(tally),
                    key,
                    right,
                })
                .collect()
        };
        wrong.extend(countings.iter().map(miscounts).min_by_key(Vec::len).unwrap_or_default());
    }
    let mut single = |name: &'static str, allowed: &[usize]| {
        let differs =
            |node: &&Node| node.as_count().is_some_and(|n| !allowed.contains(&(n as usize)));
        let found = front.get(name).filter(differs).zip(allowed.first());
        wrong.extend(found.map(|(node, &right)| Miscount {
            name: name.into(),
            node,
            key: name,
            right,
        }));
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
        single(
            "convergence_signal.ac_gaps",
            &[gaps().count(), gaps().filter(|row| !row.partial).count(), named, open],
        );
    }
    single("backlog_count", artifact.audit.as_ref().and_then(|audit| audit.backlog).as_slice());

    let first = wrong.first()?;
    let stated = |miscount: &Miscount| miscount.node.as_count().unwrap_or(0);
    let message =
        format!("`{}` is {}, but the rows give {}", first.name, stated(first), first.right);
    let right =
        join(wrong.iter().map(|miscount| format!("{}: {}", miscount.key, miscount.right)), ", ");
    let mut finding = KAIROS_TALLY.at(source.at(first.node.span), message);
    // Lowering the counts would bury that row.
    let is_over = wrong.iter().any(|miscount| stated(miscount) > miscount.right as u64);
    if is_over && let Some(span) = unread_row(source, artifact) {
        let help = format!("put every row in one table, with plain pipes: {}", risks::header());
        return Some(finding.related(source.at(span), "this row could not be read").help(help));
    }
    finding = finding.help(format!("write {right}"));
    for Miscount { node, key, right, .. } in &wrong {
        finding = match node.entries().first() {
            None if node.is_map() => {
                finding.fix(source.at(Span::empty(node.span.start + 1)), format!("{key}: {right},"))
            }
            None => finding.fix(source.at(node.span), right),
            Some((first, _)) => {
                let line = source.line_at(first.span.start);
                let flow = source.slice(node.span).starts_with('{');
                let indent = source.slice(Span::new(line.start, first.span.start));
                let after =
                    if flow { ", ".into() } else { format!("{}{indent}", source.line_end()) };
                finding
                    .fix(source.at(Span::empty(first.span.start)), format!("{key}: {right}{after}"))
            }
        };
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
    let mut openings = lines.filter_map(|line| {
        line.split(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty())
    });
    openings
        .find(|word| STANDARD.parse(word).is_some_and(is_unread))
        .map(|word| Span::of(word, &source.text))
}
