//! What a task cites: `[satisfies …]`, `[verifies …]`, `[depends: …]` and labelled lines.

use serde::{Deserialize, Serialize};

use super::schemes::STANDARD;
use crate::model::id::{Citation, Id, IdKind, Mention};
use crate::text::markdown::{Mark, Markdown, Text, fold, labelled_as};
use crate::text::phrases::opens_with_none;
use crate::text::source::Span;
use crate::text::vocabulary::strip_word;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AnnotatedTask {
    pub id: Id,
    pub span: Span,
    pub ticked: bool,
    pub cites: Annotations,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Annotations {
    pub satisfies: Vec<Citation>,
    pub verifies: Vec<Citation>,
    pub depends: Vec<Citation>,
    pub validates: Vec<Citation>,
    /// It satisfies, verifies or depends on `all`.
    pub covers_all: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Satisfies,
    Verifies,
    Depends,
    Validates,
}

impl AnnotatedTask {
    pub fn mention(&self) -> Mention {
        Mention { id: self.id.clone(), span: self.span }
    }
}

impl Field {
    /// By the folded label of a line or the name of a column.
    pub fn named(label: &str) -> Option<Self> {
        match label {
            "satisfies" => Some(Self::Satisfies),
            "verifies" => Some(Self::Verifies),
            "depends" | "depends on" | "dependencies" | "deps" => Some(Self::Depends),
            "validates" | "validates acs" | "validates prd acs" | "validates prd ac"
            | "prd acs" => Some(Self::Validates),
            _ => None,
        }
    }
}

/// Each `[field value]` in `text`.
fn brackets(text: &str) -> impl Iterator<Item = (Field, &str)> {
    text.split('[').skip(1).filter_map(|opened| annotation(opened.split_once(']')?.0))
}

fn annotation(inside: &str) -> Option<(Field, &str)> {
    let inside = inside.trim_start();
    let word = inside.split(|c: char| !c.is_ascii_alphabetic()).next()?;
    Some((Field::named(&fold(word))?, &inside[word.len()..]))
}

/// The field and value of `Satisfies: REQ-001`.
fn labelled_field(line: &str) -> Option<(Field, &str)> {
    let line = Some(line.trim_start()).filter(|line| !line.starts_with('['))?;
    let found = labelled_as(line, &["satisfies", "verifies", "dep", "validates", "prd"])?;
    Some((Field::named(&found.label)?, found.value))
}

/// An annotation that belongs to no task.
pub fn first_stray(markdown: &Markdown) -> Option<Span> {
    markdown.blocks.iter().find_map(|block| {
        let mut values = brackets(&block.text).map(|(_, value)| value);
        let value =
            values.find(|v| !STANDARD.citations(&block.text, v, IdKind::Requirement).is_empty())?;
        Some(block.text.span_of(value.trim()))
    })
}

/// A list's own words, without remarks: `TRD-002 (after TRD-009 lands)` depends on one task.
pub fn without_remarks(value: &str) -> impl Iterator<Item = &str> {
    let value = value.trim_start_matches([':', ' ']);
    let list =
        if opens_with_none(value) { "" } else { value.split(" — ").next().unwrap_or(value) };
    let list = list.split(" -- ").next().unwrap_or(list);
    let mut parts = before_dependants(list).split('(');
    parts.next().into_iter().chain(parts.filter_map(|part| Some(part.split_once(')')?.1)))
}

/// In `Redis. Needed by TRD-002` and `— Blocks: TRD-002`, the task named waits for this one.
fn before_dependants(list: &str) -> &str {
    const REVERSED: [&str; 6] =
        ["blocks", "unblocks", "enables", "dependents", "needed by", "required by"];
    let (mut depth, mut in_word) = (0usize, false);
    let mut outside = list.char_indices().filter(|&(_, c)| {
        depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        let starts_word = !std::mem::replace(&mut in_word, c.is_alphanumeric() || c == '-');
        depth == 0 && starts_word && c.is_ascii_alphabetic()
    });
    let turn = outside
        .find(|&(at, _)| REVERSED.iter().any(|words| strip_word(&list[at..], words).is_some()));
    &list[..turn.map_or(list.len(), |(at, _)| at)]
}

/// The field that a text ends by announcing, as in `Depends on:`, with its values listed below.
pub fn announced(text: &str) -> Option<Field> {
    let label = text.lines().next_back()?.trim_end_matches([' ', '*']).strip_suffix(':')?;
    (label.len() < 24).then(|| Field::named(&fold(label)))?
}

/// The IDs that open an item of such a list, without its description.
pub fn listed_value(item: &str) -> Option<&str> {
    item.split(':').next().filter(|start| STANDARD.starts_with_id(start))
}

impl Annotations {
    /// Each citation, with the verb that it is the object of.
    pub fn all(&self) -> impl Iterator<Item = (&'static str, &Citation)> {
        let fields = [
            ("satisfies", &self.satisfies),
            ("verifies", &self.verifies),
            ("depends on", &self.depends),
            ("validates", &self.validates),
        ];
        fields.into_iter().flat_map(|(verb, list)| std::iter::repeat(verb).zip(list))
    }

    pub fn read(&mut self, text: &Text) {
        // Most of a task is prose that names no ID.
        if !["REQ-", "TRD-", "AC"].iter().any(|prefix| text.contains(prefix)) {
            return;
        }
        for (field, value) in brackets(text) {
            self.add(field, text, value);
        }
        // `[satisfies REQ-001](3h)` is a link to Markdown.
        for (linked, _) in text.marked().filter(|(_, mark)| matches!(mark, Mark::Link(..))) {
            if let Some((field, value)) = annotation(linked) {
                self.add(field, text, value);
            }
        }
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            for (field, value) in line.split('|').filter_map(labelled_field) {
                let mut value = Span::of(value, text);
                // A long list wraps.
                while let Some(next) = lines.next_if(|next| STANDARD.starts_with_id(next)) {
                    value.end = Span::of(next, text).end;
                }
                let value = &text[value.range()];
                self.add(field, text, value.split('[').next().unwrap_or(value));
            }
        }
    }

    pub fn add(&mut self, field: Field, text: &Text, value: &str) {
        let (list, kind) = match field {
            Field::Satisfies => (&mut self.satisfies, IdKind::Requirement),
            Field::Verifies => (&mut self.verifies, IdKind::Task),
            Field::Depends => (&mut self.depends, IdKind::Task),
            Field::Validates => (&mut self.validates, IdKind::Criterion),
        };
        self.covers_all |= strip_word(value.trim_start_matches([':', ' ']), "all").is_some();
        list.extend(without_remarks(value).flat_map(|part| STANDARD.citations(text, part, kind)));
    }

    pub fn merge(&mut self, other: &Self) {
        self.covers_all |= other.covers_all;
        self.satisfies.extend_from_slice(&other.satisfies);
        self.verifies.extend_from_slice(&other.verifies);
        self.depends.extend_from_slice(&other.depends);
        self.validates.extend_from_slice(&other.validates);
    }
}
