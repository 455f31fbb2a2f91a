//! JSON through serde_json. Each value is first taken raw, which tells where it lies.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Node, Value};
use crate::text::limits;
use crate::text::source::{Span, Unreadable};

pub fn parse(source: &str, span: Span) -> Result<Node, Unreadable> {
    let text = &source[span.range()];
    refuse_deep_nesting(text, span.start)?;
    refuse_too_many(text, span.start)?;
    node(source, read(source, text)?)
}

/// The punctuation outside strings, with its offsets.
fn punctuation(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut in_string, mut escaped) = (false, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'[' | b'{' | b']' | b'}' | b',' | b':' => return !in_string,
            _ => {}
        }
        false
    })
}

/// Counts keys and values without parsing: one of `[`, `{`, `,` and `:` comes before each.
fn refuse_too_many(text: &str, offset: usize) -> Result<(), Unreadable> {
    let mut marks = punctuation(text).filter(|(_, byte)| !b"]}".contains(byte));
    match (text.len() > limits::DATA_NODES).then(|| marks.nth(limits::DATA_NODES)).flatten() {
        Some((at, _)) => Err(Unreadable::past_limit(offset + at, limits::too_many_nodes())),
        None => Ok(()),
    }
}

/// Done in one pass beforehand, because taking values raw reads the text once for each level.
pub fn refuse_deep_nesting(text: &str, offset: usize) -> Result<(), Unreadable> {
    if memchr::memchr2_iter(b'[', b'{', text.as_bytes()).nth(limits::NESTING).is_none() {
        return Ok(());
    }
    let mut depth = 0usize;
    for (at, byte) in punctuation(text) {
        match byte {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        limits::refuse_depth(depth, offset + at)?;
    }
    Ok(())
}

fn read<'a, T: Deserialize<'a>>(source: &str, text: &'a str) -> Result<T, Unreadable> {
    serde_json::from_str(text).map_err(|error| {
        let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let within = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let at = Span::of(text, source).start + text.floor_char_boundary(within);
        let mut cause = format!("it is not valid JSON: {}", super::json_cause(&error));
        cause.extend(super::typeset_culprit(&source[at..]));
        Unreadable::at(at, cause)
    })
}

fn node(source: &str, raw: &RawValue) -> Result<Node, Unreadable> {
    let text = raw.get();
    let value = match text.as_bytes().first() {
        Some(b'{') => {
            let RawEntries(entries) = read(source, text)?;
            let entry = |(key, value)| Ok((node(source, key)?, node(source, value)?));
            super::map(entries.into_iter().map(entry).collect::<Result<_, _>>()?)?
        }
        Some(b'[') => {
            let items: Vec<&RawValue> = read(source, text)?;
            Value::List(items.into_iter().map(|item| node(source, item)).collect::<Result<_, _>>()?)
        }
        Some(b'"') => Value::String(read::<String>(source, text)?.into()),
        Some(b't' | b'f') => Value::Bool(text == "true"),
        Some(b'n') => Value::Null,
        _ => Value::Number(text.into()),
    };
    Ok(Node { span: Span::of(text, source), value })
}

/// The members of an object as they are written, in their order, and with any repeated key.
pub struct RawEntries<'a>(pub Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for RawEntries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for RawEntries<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
