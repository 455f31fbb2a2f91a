//! A received report, checked against itself.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fields::{Fields, gives_up};
use super::report::{StoreVerdict, Totals};
use super::rules::SEQUENCE_REPORT;
use super::store::check_counts;
use super::{Execution, LoadState};
use crate::model::finding::Finding;
use crate::text::data::{Node, Value};
use crate::text::source::{Source, Span};
use crate::text::vocabulary::Vocabulary;

const AGAIN: &str = "ask for the report again, or make it anew with `reqgate sequences`";

pub fn faults(source: &Arc<Source>, root: &Node) -> Vec<Finding> {
    let lacks = |key: &str, what: &str| {
        let at = source.at_or_top(root.get(key).map(|node| node.span));
        SEQUENCE_REPORT.at(at, format!("this report has no {what}")).subject(key).help(AGAIN)
    };
    let Some(entries) = root.get("entries").and_then(Node::as_list) else {
        return vec![lacks("entries", "list of entries")];
    };
    let (mut faults, mut seen) = (Vec::new(), FxHashMap::default());
    let needs_pending = root.get("pending_total").is_some();
    let mut read = Vec::new();
    for node in entries {
        if gives_up(source, &SEQUENCE_REPORT, node, &mut faults) {
            return faults;
        }
        let fields = Fields::open(source, &SEQUENCE_REPORT, node, &mut seen, &mut faults);
        read.push(fields.and_then(|fields| entry(fields, needs_pending)));
    }
    // Totals over an entry that is itself wrong would only repeat its fault.
    let totals = faults.is_empty().then(|| Totals::of(read.into_iter().flatten()));
    if root.get("sequence_count").is_none() {
        faults.push(lacks("sequence_count", "sequence_count, so a lost entry would not show"));
    }
    let wrong = wrong_totals(root, entries.len(), totals.as_ref());
    if let Some(((span, first), others)) = wrong.split_first() {
        let finding = SEQUENCE_REPORT.at(source.at(*span), first).subject("totals");
        let finding = others.iter().fold(finding, |f, (at, text)| f.related(source.at(*at), text));
        faults.push(finding.help(format!("entries were lost or changed on the way: {AGAIN}")));
    }
    let is_whole = faults.is_empty();
    let is_listed = |id: &str| !is_whole || seen.contains_key(id.trim());
    faults.extend(wrong_verdict(root, is_listed).map(|(span, message)| {
        SEQUENCE_REPORT.at(source.at(span), message).subject("verdict").help(AGAIN)
    }));
    faults
}

/// Its status and pending count. Only its ID and status are required.
fn entry(mut fields: Fields, needs_pending: bool) -> Option<(Execution, u64)> {
    let status = fields.word::<Execution>("status");
    let state = fields.has("load_state").then(|| fields.word::<LoadState>("load_state")).flatten();
    let state = state.map(|(state, _)| state);
    let mut optional = |key| fields.has(key).then(|| fields.count(key)).flatten();
    let (requests, released) = (optional("request_count"), optional("released_count"));
    let derivable = fields.has("request_count") && fields.has("released_count");
    let wanted = fields.has("pending_count") || needs_pending && !derivable;
    let pending = wanted.then(|| fields.count("pending_count")).flatten();
    if !check_counts(&mut fields, state, requests, released) {
        return None;
    }
    let counts = requests.zip(released).map(|((requests, _), (released, _))| (requests, released));
    let left = counts.map(|(requests, released)| requests.saturating_sub(released));
    if let Some(((pending, span), left)) = pending.zip(left).filter(|((n, _), left)| n != left) {
        let problem = format!("has {pending} pending, but its counts leave {left}");
        fields.fault(span, "pending_count", &problem, AGAIN);
    }
    let (status, span) = status?;
    if let Some((state, (requests, released))) = state.zip(counts) {
        let derived = Execution::derive(state, status == Execution::Executing, requests, released);
        if derived != status {
            let problem = format!("is reported {status}, but its state and counts say {derived}");
            fields.fault(span, "status", &problem, AGAIN);
        }
    }
    Some((status, pending.map(|(pending, _)| pending).or(left).unwrap_or_default()))
}

/// Each total that the report carries and its entries do not give.
fn wrong_totals(root: &Node, entries: usize, totals: Option<&Totals>) -> Vec<(Span, String)> {
    let mut wrong = Vec::new();
    let mut compare = |name: &str, node: Option<&Node>, actual: u128| {
        let agrees =
            |node: &&Node| matches!(&node.value, Value::Number(n) if n.parse() == Ok(actual));
        wrong.extend(node.filter(|node| !agrees(node)).map(|node| {
            (node.span, format!("{name} is {}, but the entries give {actual}", node.describe()))
        }));
    };
    compare("sequence_count", root.get("sequence_count"), entries as u128);
    let Some(totals) = totals else { return wrong };
    compare("executing_count", root.get("executing_count"), totals.executing_count as u128);
    compare("pending_total", root.get("pending_total"), totals.pending_total);
    let Some(carried) = root.get("status_counts") else { return wrong };
    for (key, value) in carried.entries() {
        let status = key.as_str().and_then(Execution::parse);
        let actual = status.map_or(0, |status| totals.status_counts[&status]);
        compare(&format!("the count of {}", key.describe()), Some(value), actual as u128);
    }
    if !carried.is_map() {
        wrong.push((carried.span, format!("status_counts is {}, not a map", carried.describe())));
    }
    wrong
}

fn wrong_verdict(root: &Node, is_listed: impl Fn(&str) -> bool) -> Option<(Span, String)> {
    let drifted = root.given("drifted");
    if let Some(node) = drifted.filter(|node| node.as_list().is_none()) {
        return Some((node.span, format!("drifted is {}, not a list", node.describe())));
    }
    let drifted = drifted.and_then(Node::as_list);
    if let Some(id) = drifted.into_iter().flatten().find(|id| !id.as_str().is_some_and(&is_listed))
    {
        return Some((id.span, format!("drifted names {}, which is no entry", id.describe())));
    }
    let verdict = root.given("verdict")?;
    let problem = match (verdict.as_str().and_then(StoreVerdict::parse), drifted) {
        (Some(StoreVerdict::Consistent), Some([_, ..])) => "though a sequence drifted",
        (Some(StoreVerdict::Inconsistent), Some([])) => "though no sequence drifted",
        (Some(StoreVerdict::Consistent | StoreVerdict::Inconsistent), _) => return None,
        _ => "not consistent or inconsistent",
    };
    Some((verdict.span, format!("the verdict is {}, {problem}", verdict.describe())))
}
