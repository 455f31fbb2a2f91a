//! The sections, requirements and scenarios of a main spec or a delta.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::model::id::{Definition, Id, IdKind, Mention, Scenario};
use crate::text::markdown::{Block, Text};
use crate::text::prose::{join, one_line};
use crate::text::source::{Source, Span};
use crate::text::vocabulary::{Vocabulary, after_word, vocabulary};

vocabulary! {
    Operation { Added = "ADDED", Modified = "MODIFIED", Removed = "REMOVED", Renamed = "RENAMED" }
}

/// What a level-2 heading makes of the requirements under it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SectionKind {
    Requirements,
    Delta(Operation),
    /// It is meant as a delta's section, and OpenSpec does not see one.
    Malformed(Operation),
    Other,
}

/// How a delta acts on a name.
#[derive(Clone, Copy, PartialEq)]
pub enum NameUse {
    /// The old name of a rename.
    From,
    To,
    /// It heads an ADDED, MODIFIED or REMOVED block.
    Block(Operation),
}

/// OpenSpec compares names exactly, markup and all, so they are taken from the source.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ExactName {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Requirement {
    pub name: ExactName,
    pub section: SectionKind,
    /// Its text is what it says before its scenarios, or else its name.
    pub definition: Definition,
    /// Something stands between its heading and its first scenario.
    pub has_statement: bool,
    /// Something stands under one of its scenarios.
    pub has_steps: bool,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Spec {
    pub requirements: Vec<Requirement>,
    /// Each FROM with its TO.
    pub renames: Vec<(ExactName, ExactName)>,
    /// Each FROM that no TO follows, and each TO that follows no FROM.
    pub unpaired: Vec<ExactName>,
    /// The level-2 headings that are a delta's, well formed or not.
    pub sections: Vec<(SectionKind, ExactName)>,
    /// The names that follow a full-width colon, where OpenSpec sees no requirement.
    pub after_wide_colon: Vec<ExactName>,
}

impl ExactName {
    fn new(written: &str, source: &Source) -> Self {
        Self { text: written.into(), span: Span::of(written, &source.text) }
    }

    pub fn mention(&self) -> Mention {
        Mention { id: Id::new(&self.text, IdKind::Requirement), span: self.span }
    }

    /// OpenSpec takes names that differ only in case or spacing for a mistake.
    pub fn folded(&self) -> String {
        one_line(&self.text).to_lowercase()
    }
}

impl Requirement {
    fn new(name: ExactName, section: SectionKind) -> Self {
        let definition = Definition::new(name.mention(), &Text::default(), &name.text);
        Self { name, section, definition, has_statement: false, has_steps: false }
    }

    /// Gives it the blocks that follow its heading.
    fn with_body(mut self, source: &Source, blocks: &[Block]) -> Self {
        let words = |blocks: &[Block]| {
            one_line(&join(blocks.iter().flat_map(Block::texts).map(|text| &**text), " "))
        };
        let is_scenario = |block: &Block| block.heading_level() == Some(4);
        let (statement, scenarios) =
            blocks.split_at(blocks.iter().position(is_scenario).unwrap_or(blocks.len()));
        self.has_statement = statement
            .iter()
            .any(|block| !block.is_heading() && block.texts().any(|text| !text.is_empty()));
        if let Some(said) = Some(words(statement)).filter(|said| !said.is_empty()) {
            self.definition = Definition::new(self.name.mention(), &Text::default(), &said);
        }
        self.definition.add_detail(&words(scenarios));
        for scenario in scenarios.chunk_by(|_, next| !is_scenario(next)) {
            let Some(title) = title(source, &scenario[0]) else { continue };
            let name =
                ["Scenario", "场景"].iter().find_map(|keyword| after_keyword(title, keyword));
            let ExactName { text: name, span } = ExactName::new(name.unwrap_or(title), source);
            self.definition.scenarios.push(Scenario { name, span, text: words(&scenario[1..]) });
            self.has_steps |= scenario.len() > 1;
        }
        self
    }

    /// Whether it says what `other` does, however it is wrapped.
    pub fn says_the_same(&self, other: &Self) -> bool {
        self.definition.statement() == other.definition.statement()
    }
}

/// A heading as it is written, without the `#` marks that open it and may close it.
fn title<'a>(source: &'a Source, block: &Block) -> Option<&'a str> {
    let written =
        source.slice(block.span).trim().strip_prefix('#').filter(|_| block.is_heading())?;
    let title = written.trim_start_matches('#');
    let unclosed = title.trim_end_matches('#');
    Some(if unclosed.ends_with([' ', '\t']) { unclosed.trim() } else { title.trim() })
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

impl SectionKind {
    fn of(title: &str) -> Self {
        if title.eq_ignore_ascii_case("Requirements") {
            return Self::Requirements;
        }
        let Some(operation) = Operation::leading(title) else { return Self::Other };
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
        let (mut spec, mut section) = (Self::default(), SectionKind::Other);
        let heading = |block: &Block, level| {
            title(source, block).filter(|_| block.heading_level() == Some(level))
        };
        let name = |block: &Block| after_keyword(heading(block, 3)?, "Requirement");
        for part in blocks.chunk_by(|_, next| heading(next, 2).or(name(next)).is_none()) {
            if let Some(title) = heading(&part[0], 2) {
                section = SectionKind::of(title);
                let is_delta = matches!(section, SectionKind::Delta(_) | SectionKind::Malformed(_));
                spec.sections.extend(is_delta.then(|| (section, ExactName::new(title, source))));
            } else if let Some(name) = name(&part[0]).map(|name| ExactName::new(name, source)) {
                let is_wide = source.text[..name.span.start].trim_end().ends_with('：');
                spec.after_wide_colon.extend(is_wide.then(|| name.clone()));
                spec.requirements
                    .push(Requirement::new(name, section).with_body(source, &part[1..]));
            }
            let top = part.iter().filter(|block| block.depth == 0);
            let written = top.filter(|block| block.is_item() || block.is_paragraph());
            let lines = written.flat_map(|block| source.slice(block.span).lines());
            let lines = lines.map(|line| line.trim_start_matches(['-', '*', '+', ' ', '\t']));
            match section {
                SectionKind::Delta(Operation::Renamed) => spec.read_renames(source, lines),
                SectionKind::Delta(Operation::Removed) => {
                    let names = lines.filter_map(quoted).map(|name| ExactName::new(name, source));
                    spec.requirements.extend(names.map(|name| Requirement::new(name, section)));
                }
                _ => {}
            }
        }
        spec
    }

    fn read_renames<'a>(&mut self, source: &Source, lines: impl Iterator<Item = &'a str>) {
        let mut from = None;
        for line in lines {
            let name = |keyword| {
                line.strip_prefix(keyword).and_then(quoted).map(|name| ExactName::new(name, source))
            };
            match (name("FROM:"), name("TO:")) {
                (Some(old), _) => self.unpaired.extend(from.replace(old)),
                (_, Some(new)) => match from.take() {
                    Some(old) => self.renames.push((old, new)),
                    None => self.unpaired.push(new),
                },
                _ => {}
            }
        }
        self.unpaired.extend(from);
    }

    /// The name of each ADDED, MODIFIED and REMOVED block.
    pub fn blocks(&self) -> impl Iterator<Item = (Operation, &ExactName)> {
        self.requirements.iter().filter_map(|own| match own.section {
            SectionKind::Delta(operation) if operation != Operation::Renamed => {
                Some((operation, &own.name))
            }
            _ => None,
        })
    }

    /// Each name that a delta acts on, and how: first its renames, and then its blocks.
    pub fn uses(&self) -> impl Iterator<Item = (NameUse, &ExactName)> {
        let renames =
            self.renames.iter().flat_map(|(old, new)| [(NameUse::From, old), (NameUse::To, new)]);
        renames.chain(self.blocks().map(|(operation, name)| (NameUse::Block(operation), name)))
    }

    pub fn names_under(&self, operation: Operation) -> impl Iterator<Item = &ExactName> {
        self.under(operation).map(|own| &own.name)
    }

    pub fn by_name(&self) -> FxHashMap<&str, &Requirement> {
        self.requirements.iter().map(|own| (&*own.name.text, own)).collect()
    }

    /// Each MODIFIED block, with the name that its requirement has before the delta's renames.
    pub fn modified(&self) -> impl Iterator<Item = (&Requirement, &str)> {
        let mut earlier: FxHashMap<&str, &str> = FxHashMap::default();
        for (old, new) in &self.renames {
            earlier.insert(&new.text, earlier.get(&*old.text).copied().unwrap_or(&old.text));
        }
        self.under(Operation::Modified).map(move |block| {
            (block, earlier.get(&*block.name.text).copied().unwrap_or(&block.name.text))
        })
    }

    pub fn under(&self, operation: Operation) -> impl Iterator<Item = &Requirement> {
        self.requirements.iter().filter(move |own| own.section == SectionKind::Delta(operation))
    }
}
