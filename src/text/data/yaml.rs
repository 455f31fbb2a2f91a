//! YAML from saphyr's events, which carry the positions that serde cannot give.

use std::cell::Cell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Input, Parser, ScalarStyle};

use super::{Node, Value};
use crate::text::limits;
use crate::text::source::{Span, Unreadable, UnreadableKind};

/// Honest reuse stays far below this many nodes for each byte written.
const NODES_PER_BYTE: usize = 4;

pub fn parse(source: &str, span: Span) -> Result<Node, Unreadable> {
    // Word processors leave these where YAML needs a space. One character stands for one.
    let text = source[span.range()].replace(['\u{a0}', '\u{202f}'], " ");
    let (ahead, is_past) = (Cell::new(0), Cell::new(false));
    if text.len() <= limits::FLOW_ITEMS {
        return build(source, span, Parser::new_from_str(&text), &ahead);
    }
    // The parser is cut off when it reads too far past the last event that it gave.
    let guarded = text.chars().take_while(|c| {
        ahead.set(ahead.get() + usize::from(matches!(c, '[' | '{' | ',' | ':')));
        is_past.set(ahead.get() > limits::FLOW_ITEMS);
        !is_past.get()
    });
    let built = build(source, span, Parser::new_from_iter(guarded), &ahead);
    if !is_past.get() {
        return built;
    }
    // JSON is YAML too, and its reader holds far less.
    super::json::parse(source, span).map_err(|_| {
        let limit = limits::FLOW_ITEMS;
        let cause =
            format!("a `[…]` or `{{…}}` in it has more than the limit of {limit} keys and values");
        Unreadable::past_limit(span.start, cause)
    })
}

/// `ahead` counts the items that the parser has read since its last event, so each event resets it.
fn build(
    source: &str,
    span: Span,
    mut parser: Parser<impl Input>,
    ahead: &Cell<usize>,
) -> Result<Node, Unreadable> {
    let written = &source[span.range()];
    let mut offsets = Offsets { text: written, base: span.start, chars: 0, bytes: 0 };
    let mut builder =
        Builder { budget: 1000 + NODES_PER_BYTE * written.len(), ..Builder::default() };
    while let Some(next) = parser.next_event() {
        ahead.set(0);
        let (event, place) = next.map_err(|error| {
            let at = offsets.of(error.marker().index());
            // The parser has no other way to say that its own depth limit was hit.
            let mut unreadable = match error.info().contains("recursion") {
                true => Unreadable::past_limit(at, limits::too_deep()),
                false => Unreadable::at(at, format!("it is not valid YAML: {}", error.info())),
            };
            unreadable.cause.extend(super::typeset_culprit(&source[at..]));
            unreadable
        })?;
        let place = Span::new(offsets.of(place.start.index()), offsets.of(place.end.index()));
        builder.take(event, Span::of(source[place.range()].trim_end(), source))?;
    }
    Ok(builder.root.unwrap_or(Node { span: Span::empty(span.start), value: Value::Null }))
}

/// Turns the parser's character counts into byte offsets, moving from the last one asked for.
struct Offsets<'a> {
    text: &'a str,
    base: usize,
    chars: usize,
    bytes: usize,
}

impl Offsets<'_> {
    fn of(&mut self, chars: usize) -> usize {
        while self.chars < chars && self.bytes < self.text.len() {
            self.bytes = self.text.ceil_char_boundary(self.bytes + 1);
            self.chars += 1;
        }
        while self.chars > chars {
            self.bytes = self.text.floor_char_boundary(self.bytes - 1);
            self.chars -= 1;
        }
        self.base + self.bytes
    }
}

/// A node's size and depth with its aliases written out.
#[derive(Clone, Copy, Default)]
struct ExpandedSize {
    nodes: usize,
    depth: usize,
}

struct Open {
    start: usize,
    anchor: usize,
    children: Vec<Node>,
    size: ExpandedSize,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: FxHashMap<usize, (Node, ExpandedSize)>,
    root: Option<Node>,
    /// How many more nodes aliases may stand for.
    budget: usize,
    nodes: usize,
}

impl Builder {
    fn take(&mut self, event: Event, span: Span) -> Result<(), Unreadable> {
        match event {
            Event::Scalar(text, style, anchor, _) => {
                let value = scalar(&text, style);
                self.add(Node { span, value }, anchor, ExpandedSize { nodes: 1, depth: 0 })
            }
            Event::Alias(anchor) => {
                let (node, size) = self.anchors.get(&anchor).cloned().ok_or_else(|| {
                    Unreadable::at(span.start, "an alias refers to the node that holds it")
                })?;
                let cause = "its aliases multiply its size past the limit";
                let left = self.budget.checked_sub(size.nodes);
                self.budget = left.ok_or_else(|| Unreadable::past_limit(span.start, cause))?;
                self.add(Node { span, ..node }, 0, size)
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                limits::refuse_depth(self.open.len() + 1, span.start)?;
                let size = ExpandedSize { nodes: 1, depth: 1 };
                self.open.push(Open { start: span.start, anchor, children: Vec::new(), size });
                Ok(())
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(open) = self.open.pop() else { return Ok(()) };
                let last = open.children.last().map_or(open.start, |child| child.span.end);
                let end = if span.range().is_empty() { last } else { span.end };
                let value = match event {
                    Event::MappingEnd => mapping(open.children)?,
                    _ => Value::List(open.children.into()),
                };
                self.add(Node { span: Span::new(open.start, end), value }, open.anchor, open.size)
            }
            _ => Ok(()),
        }
    }

    fn add(&mut self, node: Node, anchor: usize, size: ExpandedSize) -> Result<(), Unreadable> {
        limits::refuse_depth(self.open.len() + size.depth, node.span.start)?;
        self.nodes += 1;
        if self.nodes > limits::DATA_NODES {
            return Err(Unreadable::past_limit(node.span.start, limits::too_many_nodes()));
        }
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), size));
        }
        match (self.open.last_mut(), &self.root) {
            (Some(parent), _) => {
                parent.size.nodes += size.nodes;
                parent.size.depth = parent.size.depth.max(size.depth + 1);
                parent.children.push(node);
            }
            _ if node.is_null() => {}
            (None, None) => self.root = Some(node),
            (None, Some(_)) => {
                let second = Unreadable::at(node.span.start, "a second YAML document starts here");
                return Err(Unreadable { kind: UnreadableKind::SeveralDocuments, ..second });
            }
        }
        Ok(())
    }
}

fn scalar(text: &str, style: ScalarStyle) -> Value {
    let unsigned = text.trim_start_matches(['-', '+']);
    let numeric =
        || unsigned.starts_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    match text {
        _ if style != ScalarStyle::Plain => Value::String(text.into()),
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if numeric() => Value::Number(text.into()),
        _ => Value::String(text.into()),
    }
}

/// Pairs keys with values, and follows the merge key `<<`.
fn mapping(children: Vec<Node>) -> Result<Value, Unreadable> {
    let (merges, mut entries): (Vec<_>, Vec<_>) =
        children.into_iter().tuples::<(_, _)>().partition(|(key, _)| key.as_str() == Some("<<"));
    for (key, value) in &mut entries {
        // An absent value has no place of its own.
        if value.span.range().is_empty() {
            value.span = key.span;
        }
    }
    if !merges.is_empty() {
        let name = |key: &Node| key.as_scalar().map(str::to_owned);
        let mut taken: FxHashSet<_> = entries.iter().map(|(key, _)| name(key)).collect();
        let sources = merges.iter().flat_map(|(_, value)| value.items());
        let inherited = sources.flat_map(Node::entries).filter(|(key, _)| taken.insert(name(key)));
        entries.extend(inherited.cloned());
    }
    super::map(entries)
}
