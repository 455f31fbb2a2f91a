//! Adding waivers to `.reqgate.yaml` and taking them out, with every other byte left as it is.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Acceptance;
use crate::engine::fix::applied;
use crate::error::{Error, Result};
use crate::model::finding::Edit;
use crate::text::data::{Node, Syntax};
use crate::text::prose::join;
use crate::text::source::{Source, Span};

const KEY: &str = "waivers";
const INDENT: &str = "  ";

/// Bare where YAML would read the same string back, in a flow collection too.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_alphabetic() || c == '.')
        && text.chars().all(|c| c.is_alphanumeric() || " /._-".contains(c))
        && serde_yaml::from_str::<serde_yaml::Value>(text)
            .is_ok_and(|read| read.as_str() == Some(text));
    if is_plain { text.into() } else { serde_json::Value::from(text).to_string() }
}

fn fields(waiver: &Acceptance, reason: &str) -> [String; 5] {
    [
        format!("rule: {}", waiver.rule),
        format!("path: {}", scalar(&waiver.path)),
        format!("ids: [{}]", join(waiver.ids.iter().map(|id| scalar(id)), ", ")),
        format!("wording: \"{}\"", waiver.wording),
        format!("reason: {}", scalar(reason)),
    ]
}

fn block(waivers: &BTreeSet<Acceptance>, reason: &str, indent: &str) -> String {
    let item =
        |waiver| format!("{indent}- {}\n", fields(waiver, reason).join(&format!("\n{indent}  ")));
    waivers.iter().map(item).collect()
}

pub fn new_file(waivers: &BTreeSet<Acceptance>, reason: &str) -> String {
    format!("{KEY}:\n{}", block(waivers, reason, INDENT))
}

fn tree(source: &Source) -> Result<Node> {
    let tree = Syntax::Yaml.parse_all(&source.text);
    tree.map_err(|error| Error::new(format!("{}: {}", source.path, error.cause)))
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(' ').len()]
}

/// The whole lines of an item of a block list: from its dash, through all that is indented further.
fn item_lines(source: &Source, item: &Node) -> Span {
    let before = &source.text[..source.line_at(item.span.start).end];
    let dash = before.split_inclusive('\n').rev().find(|line| line.trim_start().starts_with('-'));
    let start = dash.map_or(item.span.start, |line| Span::of(line, &source.text).start);
    let mut lines = source.text[start..].split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let own = lines.take_while(|line| {
        line.trim().is_empty() || indent_of(line).len() > indent_of(first).len()
    });
    let last = own.filter(|line| !line.trim().is_empty()).last().unwrap_or(first);
    Span::new(start, Span::of(last, &source.text).end)
}

fn after_line(source: &Source, offset: usize) -> usize {
    source.text[offset..].find('\n').map_or(source.text.len(), |end| offset + end + 1)
}

pub fn addition(
    source: &Arc<Source>,
    waivers: &BTreeSet<Acceptance>,
    reason: &str,
) -> Result<Edit> {
    let (tree, text) = (tree(source)?, source.text.as_str());
    let flow =
        join(waivers.iter().map(|own| format!("{{ {} }}", fields(own, reason).join(", "))), ", ");
    let first_line = tree.entries().first().map(|(key, _)| source.line_at(key.span.start));
    let margin = first_line.map_or("", |line| indent_of(source.slice(line)));
    let nested = block(waivers, reason, &format!("{margin}{INDENT}"));
    let lines_at = |at: usize, lines: String| {
        let unended = if at == 0 || text[..at].ends_with('\n') { "" } else { "\n" };
        (Span::empty(at), format!("{unended}{lines}"))
    };
    let is_flow =
        |node: &Node| source.slice(node.span).starts_with(if node.is_map() { '{' } else { '[' });
    let entry =
        tree.entry(KEY).map(|(key, list)| (key, list, list.as_list().and_then(<[_]>::last)));
    let (span, added) = match entry {
        Some((_, list, Some(last))) if is_flow(list) => {
            (Span::empty(last.span.end), format!(", {flow}"))
        }
        Some((_, _, Some(last))) => {
            let lines = item_lines(source, last);
            lines_at(lines.end, block(waivers, reason, indent_of(source.slice(lines))))
        }
        Some((key, empty, None)) if is_flow(&tree) => {
            (Span::new(key.span.end, empty.span.end), format!(": [{flow}]"))
        }
        Some((key, empty, None)) => {
            // `waivers:`, `waivers: []` or `waivers: ~`, perhaps with a comment after it.
            let colon =
                text[key.span.end..].find(':').map_or(key.span.end, |at| key.span.end + at + 1);
            let rest = match source.slice(empty.span) {
                "~" | "null" | "Null" | "NULL" => empty.span.end,
                // The span of a flow list takes in the comment after it.
                list if is_flow(empty) => {
                    empty.span.start + list.find(']').map_or(list.len(), |at| at + 1)
                }
                _ => colon,
            };
            let end = after_line(source, rest);
            (Span::new(colon, end), format!("{}\n{nested}", text[rest..end].trim_end()))
        }
        None if is_flow(&tree) => {
            let comma = if tree.entries().is_empty() { "" } else { "," };
            (Span::empty(tree.span.start + 1), format!(" {KEY}: [{flow}]{comma}"))
        }
        None => {
            let document_end = text.split_inclusive('\n').find(|line| line.trim_end() == "...");
            let at = document_end.map_or(text.len(), |line| Span::of(line, text).start);
            lines_at(at, format!("{margin}{KEY}:\n{nested}"))
        }
    };
    let edit = Edit { at: source.at(span), text: added.replace('\n', source.line_end()) };
    let (rest, mut expected) = meaning(text).unwrap_or_default();
    expected.extend(meaning(&new_file(waivers, reason)).unwrap_or_default().1);
    if meaning(&applied(text, [&edit])) != Some((rest, expected)) {
        return Err(Error::new(format!(
            "cannot add to {} without disturbing its layout",
            source.path
        ))
        .help(format_args!("add this by hand:\n{}", new_file(waivers, reason))));
    }
    Ok(edit)
}

/// Takes out the waivers in which these offsets lie, which are in order.
pub fn removal(source: &Arc<Source>, offsets: &[usize]) -> Result<Vec<Edit>> {
    let tree = tree(source)?;
    let Some((key, list)) = tree.entry(KEY) else { return Ok(Vec::new()) };
    let items = list.as_list().unwrap_or_default();
    let goes = |item: &Node| {
        let next = offsets.get(offsets.partition_point(|&offset| offset < item.span.start));
        next.is_some_and(|&offset| item.span.contains(offset))
    };
    let last_kept = items.iter().rposition(|item| !goes(item));
    let is_flow = source.slice(list.span).starts_with('[');
    // In a flow list each takes one comma with it.
    let span = |index: usize| match (items[index].span, items.get(index + 1)) {
        _ if !is_flow => item_lines(source, &items[index]),
        (own, _) if last_kept.is_some_and(|kept| kept < index) => {
            Span::new(items[index - 1].span.end, own.end)
        }
        (own, Some(next)) => Span::new(own.start, next.span.start),
        (own, None) => Span::new(own.start, list.span.end - 1),
    };
    let mut spans: Vec<_> =
        (0..items.len()).filter(|&index| goes(&items[index])).map(span).collect();
    let heading = source.line_at(key.span.start);
    let is_bare = source.slice(heading).trim().strip_suffix(':') == Some(KEY);
    if last_kept.is_none() && !is_flow && is_bare {
        spans.insert(0, Span::new(heading.start, after_line(source, heading.start)));
    }
    let edits: Vec<_> =
        spans.into_iter().map(|span| Edit { at: source.at(span), text: String::new() }).collect();
    let (rest, all) = meaning(&source.text).unwrap_or_default();
    let kept = all.into_iter().zip(items).filter(|(_, item)| !goes(item)).map(|(value, _)| value);
    if meaning(&applied(&source.text, &edits)) != Some((rest, kept.collect())) {
        let (path, line) = (&source.path, source.position(offsets[0]).line);
        let message =
            format!("cannot take a spent waiver out of {path} without disturbing the rest");
        return Err(Error::new(message).help(format_args!("remove the one on line {line} by hand")));
    }
    Ok(edits)
}

/// The other settings, and the waivers. YAML has many layouts, so each edit is read back.
fn meaning(text: &str) -> Option<(serde_yaml::Mapping, Vec<serde_yaml::Value>)> {
    let mut rest =
        serde_yaml::from_str::<Option<serde_yaml::Mapping>>(text).ok()?.unwrap_or_default();
    let waivers = rest.remove(KEY).and_then(|list| list.as_sequence().cloned());
    Some((rest, waivers.unwrap_or_default()))
}
