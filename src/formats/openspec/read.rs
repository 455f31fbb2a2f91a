//! The sections, requirements and scenarios of a main spec or a delta.

use serde::{Deserialize, Serialize};

use crate::model::id::{Definition, Id, IdKind, Mention};
use crate::text::markdown::Block;
use crate::text::source::{Source, Span};
use crate::text::vocabulary::{Vocabulary, after_word, vocabulary};

vocabulary! {
    Operation { Added = "ADDED", Modified = "MODIFIED", Removed = "REMOVED", Renamed = "RENAMED" }
}

/// What a level-2 heading makes of the requirements under it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Section {
    Requirements,
    Delta(Operation),
    /// It is meant as a delta's section, and OpenSpec does not see one.
    Malformed(Operation),
    Other,
}

/// OpenSpec compares names exactly, markup and all, so they are taken from the source.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Requirement {
    pub name: Name,
    pub section: Section,
    /// What it says before its scenarios.
    pub statement: String,
    /// The text of its scenarios.
    pub details: String,
    pub scenarios: Vec<Name>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Spec {
    pub requirements: Vec<Requirement>,
    /// Each FROM with its TO.
    pub renames: Vec<(Name, Name)>,
    /// The headings of malformed sections.
    pub malformed: Vec<(Operation, Name)>,
}

impl Name {
    fn new(written: &str, source: &Source) -> Self {
        Self { text: written.into(), span: Span::of(written, &source.text) }
    }

    pub fn mention(&self) -> Mention {
        Mention { id: Id::new(&self.text, IdKind::Requirement), span: self.span }
    }
}

impl Requirement {
    fn new(name: Name, section: Section) -> Self {
        Self {
            name,
            section,
            statement: String::new(),
            details: String::new(),
            scenarios: Vec::new(),
        }
    }

    pub fn definition(&self) -> Definition {
        let said = if self.statement.is_empty() { &self.name.text } else { &self.statement };
        let text = crate::text::markdown::Text::verbatim(said, 0);
        let mut definition = Definition::new(self.name.mention(), &text, &text);
        definition.add_detail(&self.details);
        definition
    }

    /// Whether it says what `other` does, however it is wrapped.
    pub fn shares_most_words(&self, other: &Self) -> bool {
        let same = |a: &str, b: &str| a.split_whitespace().eq(b.split_whitespace());
        same(&self.statement, &other.statement) && same(&self.details, &other.details)
    }
}

/// What follows `Requirement:` or another such keyword.
fn after_keyword<'a>(title: &'a str, keyword: &str) -> Option<&'a str> {
    let name = after_word(title, keyword)?.strip_prefix([':', '：'])?.trim();
    Some(name).filter(|name| !name.is_empty())
}

/// The name in a bullet that quotes a heading, in backticks or not.
fn quoted(line: &str) -> Option<&str> {
    let line = line.trim();
    let line =
        line.strip_prefix('`').map_or(line, |inside| inside.strip_suffix('`').unwrap_or(inside));
    after_keyword(line.strip_prefix("###")?.trim_start(), "Requirement")
}

impl Section {
    fn of(title: &str) -> Self {
        let Some(operation) = Operation::leading(title) else {
            return if title.eq_ignore_ascii_case("Requirements") {
                Self::Requirements
            } else {
                Self::Other
            };
        };
        let rest = title[operation.word().len()..].trim();
        match () {
            _ if rest.eq_ignore_ascii_case("Requirements") => Self::Delta(operation),
            _ if rest.is_empty() && title == operation.word() => Self::Malformed(operation),
            // `## Modified files` and `## REMOVED Features` are ordinary sections.
            _ if after_word(rest.trim_start_matches([':', ' ']), "requirement").is_some() => {
                Self::Malformed(operation)
            }
            _ => Self::Other,
        }
    }
}

impl Spec {
    pub fn read(source: &Source, blocks: &[Block]) -> Self {
        let mut spec = Self::default();
        let (mut section, mut is_open, mut from) = (Section::Other, false, None);
        for block in blocks {
            let written = source.slice(block.span);
            let title =
                written.trim().strip_prefix('#').map(|title| title.trim_start_matches('#').trim());
            match (
                block.heading_level().zip(title),
                spec.requirements.last_mut().filter(|_| is_open),
            ) {
                (Some((2, title)), _) => {
                    (section, is_open) = (Section::of(title), false);
                    if let Section::Malformed(operation) = section {
                        spec.malformed.push((operation, Name::new(title, source)));
                    }
                }
                (Some((3, title)), _) if let Some(name) = after_keyword(title, "Requirement") => {
                    spec.requirements.push(Requirement::new(Name::new(name, source), section));
                    is_open = true;
                }
                (Some((4, title)), Some(open)) => {
                    let name = ["Scenario", "场景"]
                        .iter()
                        .find_map(|keyword| after_keyword(title, keyword));
                    open.scenarios.push(Name::new(name.unwrap_or(title), source));
                    open.details.extend([&block.text, " "]);
                }
                _ if section == Section::Delta(Operation::Renamed) && block.depth == 0 => {
                    spec.read_renames(source, written, &mut from);
                }
                _ if section == Section::Delta(Operation::Removed) && block.is_item() => {
                    let line = written.trim_start().lines().next().and_then(|line| line.get(1..));
                    let name = line.and_then(quoted).map(|name| Name::new(name, source));
                    spec.requirements.extend(name.map(|name| Requirement::new(name, section)));
                }
                (_, Some(open)) => {
                    let said = if open.scenarios.is_empty() {
                        &mut open.statement
                    } else {
                        &mut open.details
                    };
                    block
                        .texts()
                        .filter(|text| !text.is_empty())
                        .for_each(|text| said.extend([text, " "]));
                }
                _ => {}
            }
        }
        spec
    }

    fn read_renames(&mut self, source: &Source, written: &str, from: &mut Option<Name>) {
        for line in written.lines().map(|line| line.trim_start_matches(['-', '*', '+', ' ', '\t']))
        {
            let name = |keyword| {
                after_keyword(line, keyword).and_then(quoted).map(|name| Name::new(name, source))
            };
            if let Some(old) = name("FROM") {
                *from = Some(old);
            } else if let Some(new) = name("TO") {
                self.renames.extend(from.take().map(|old| (old, new)));
            }
        }
    }

    pub fn under(&self, operation: Operation) -> impl Iterator<Item = &Requirement> {
        self.requirements.iter().filter(move |own| own.section == Section::Delta(operation))
    }
}
