//! JSON and YAML as one tree whose nodes know where they were written.

mod json;
mod yaml;

use std::sync::Arc;

pub use json::{RawEntries, refuse_deep_nesting as refuse_deep_json};

use serde::{Deserialize, Serialize};

use crate::text::source::{Span, Unreadable, UnreadableKind};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    Yaml,
}

impl Syntax {
    /// By a file's extension or a code block's language.
    pub fn named(name: &str) -> Option<Self> {
        match name.rsplit('.').next()?.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "yaml" | "yml" => Some(Self::Yaml),
            _ => None,
        }
    }

    pub fn parse_all(self, source: &str) -> Result<Node, Unreadable> {
        self.parse(source, Span::new(0, source.len()))
    }

    /// Reads the part of `source` at `span`. Spans in the result are offsets of `source`.
    pub fn parse(self, source: &str, span: Span) -> Result<Node, Unreadable> {
        match self {
            Self::Json => json::parse(source, span),
            Self::Yaml => yaml::parse(source, span),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Node {
    pub span: Span,
    pub value: Value,
}

/// Collections are shared, so a YAML alias copies nothing.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Value {
    Null,
    Bool(bool),
    /// As written.
    Number(Arc<str>),
    String(Arc<str>),
    List(Arc<[Node]>),
    Map(Arc<[(Node, Node)]>),
}

impl Node {
    pub fn entries(&self) -> &[(Node, Node)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The key and the value of a map's entry.
    pub fn entry(&self, key: &str) -> Option<&(Node, Node)> {
        self.entries().iter().find(|(found, _)| found.as_str() == Some(key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| value)
    }

    /// As `get`, taking null for absent.
    pub fn given(&self, key: &str) -> Option<&Node> {
        self.get(key).filter(|node| !node.is_null())
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// The items of a list. Any other value stands for a list of one.
    pub fn items(&self) -> &[Node] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// A non-negative integer. `true`, `2.5` and `"2"` are none.
    pub fn as_count(&self) -> Option<u64> {
        match &self.value {
            Value::Number(digits) => digits.parse().ok(),
            _ => None,
        }
    }

    /// The spelling of a string, number or boolean.
    pub fn as_scalar(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) | Value::Number(text) => Some(text),
            Value::Bool(value) => Some(if *value { "true" } else { "false" }),
            _ => None,
        }
    }

    /// The value as a message shows it.
    pub fn describe(&self) -> String {
        match &self.value {
            Value::Null => "empty".into(),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "a map".into(),
            Value::String(text) => crate::text::prose::quote(text),
            _ => crate::text::prose::shorten(self.as_scalar().unwrap_or_default(), 40),
        }
    }
}

/// serde_json's message without its position, which a finding gives in its own way.
pub fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause).to_owned()
}

/// Names the character at fault when it looks like one that would be right.
fn typeset_culprit(rest: &str) -> Option<String> {
    let name = match rest.chars().next()? {
        '\u{a0}' | '\u{202f}' | '\u{3000}' => "a non-breaking or wide space",
        '“' | '”' | '‘' | '’' => "a typeset quotation mark",
        '：' | '，' => "full-width punctuation",
        '\t' => "a tab",
        '/' => "a comment",
        _ => return None,
    };
    Some(format!(" (found {name})"))
}

/// A map, unless it repeats a key: readers disagree on which value such a key has.
fn map(entries: Vec<(Node, Node)>) -> Result<Value, Unreadable> {
    let mut seen = rustc_hash::FxHashSet::default();
    for (key, _) in &entries {
        if key.as_scalar().is_some_and(|name| !seen.insert(name)) {
            let cause = format!("the key {} is given twice", key.describe());
            return Err(Unreadable { kind: UnreadableKind::Malformed, cause, span: key.span });
        }
    }
    Ok(Value::Map(entries.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_syntaxes_give_the_place_of_each_value() {
        let json = r#"{"é": "ü", "n": [1, {"k": 25}]}"#;
        for (syntax, text) in [(Syntax::Json, json), (Syntax::Yaml, "é: ü\nn: [1, {k: 25 }] # c\n")]
        {
            let root = syntax.parse_all(text).unwrap();
            let node = root.get("n").unwrap().as_list().unwrap()[1].get("k").unwrap();
            assert_eq!((node.as_count(), &text[node.span.range()]), (Some(25), "25"));
        }
    }

    #[test]
    fn aliases_and_merge_keys_are_followed() {
        let root = Syntax::Yaml.parse_all("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}\n").unwrap();
        let b = root.get("b").unwrap();
        assert_eq!([b.get("x"), b.get("y")].map(|n| n.unwrap().as_count()), [Some(1), Some(3)]);
    }

    #[test]
    fn limits_and_repeated_keys_are_refused() {
        let deep = "[".repeat(200) + &"]".repeat(200);
        let levels =
            (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9)));
        let bomb = format!("a0: &a0 x\n{}", levels.collect::<String>());
        for (syntax, text, cause) in [
            (Syntax::Json, deep.as_str(), "nests"),
            (Syntax::Yaml, &deep, "nests"),
            (Syntax::Yaml, &bomb, "aliases"),
            (Syntax::Json, r#"{"a": 1, "a": 2}"#, "twice"),
            (Syntax::Yaml, "a: 1\n---\na: 2\n", "second"),
        ] {
            let found = syntax.parse_all(text).unwrap_err().cause;
            assert!(found.contains(cause), "{found}");
        }
    }
}
