//! `.kairos/` folders: a feature's artifacts, one for each phase, and its three ledgers.

mod artifact;
mod citations;
mod columns;
mod criteria;
mod feature;
mod format;
mod ledger;
mod mapping;
mod phase;
mod place;
mod records;
mod requirements;
mod risks;
mod rules;
mod slices;
mod status;
mod substance;

pub use format::{FOLDER, FORMAT, KAIROS, json_era, shares};

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::artifact::Artifact;
use self::feature::{Feature, features};
use self::ledger::{Ledger, LedgerFile, LedgerRow};
use self::phase::Phase;
use self::place::{FileKind, KairosPath, Variant};
use crate::formats::File;
use crate::model::document::Document;
use crate::model::facts::{Facts, Part, RaggedRow};
use crate::model::id::{Definition, Mention};
use crate::text::data::{Node, Syntax};
use crate::text::markdown::{Markdown, Table};
use crate::text::path;
use crate::text::source::{Source, Span, Unreadable, UnreadableKind};

#[derive(Debug, Serialize, Deserialize)]
pub enum KairosFile {
    Artifact(Box<Artifact>),
    Ledger(LedgerFile),
    /// `ledger/run.md`, of which only the front matter has a form.
    Run(FrontMatter),
    /// From before the Markdown format. Recognised, and not read.
    Json,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum FrontMatter {
    Absent,
    Invalid(Unreadable),
    Fields(Node),
}

impl FrontMatter {
    fn read(source: &str, markdown: &Markdown) -> Result<Self, Unreadable> {
        let Some(span) = markdown.front_matter else { return Ok(Self::Absent) };
        Ok(match Syntax::Yaml.parse(&dashes_as_nulls(source, span), span) {
            Ok(node) if node.is_map() => Self::Fields(node),
            Ok(node) => {
                Self::Invalid(Unreadable::at(node.span.start, "it holds no `key: value` fields"))
            }
            Err(error) if error.kind == UnreadableKind::PastLimit => return Err(error),
            Err(error) => Self::Invalid(error),
        })
    }

    /// The value at a dotted path such as `coverage_summary.status`.
    pub fn get(&self, path: &str) -> Option<&Node> {
        let Self::Fields(fields) = self else { return None };
        path.split('.').try_fold(fields, Node::get)
    }

    pub fn word(&self, path: &str) -> Option<&str> {
        self.get(path)?.as_scalar()
    }
}

/// KAIROS writes `gate_pending: -` for none, which YAML refuses. No offset moves.
fn dashes_as_nulls(source: &str, front: Span) -> Cow<'_, str> {
    let mut text = Cow::from(source);
    for line in source[front.range()].lines() {
        let value = line.split_once(": ").and_then(|(_, value)| value.split(" #").next());
        if let Some(dash) = value.map(str::trim).filter(|value| *value == "-") {
            text.to_mut().replace_range(Span::of(dash, source).range(), "~");
        }
    }
    text
}

/// A fence that swallows a file's sections is one fault, and not one for each section.
fn refuse_fenced(source: &str, markdown: &Markdown) -> Result<(), Unreadable> {
    let hides_sections = |code: &&str| code.contains("\n## ");
    if let Some(code) = markdown.unclosed_code(source).filter(hides_sections) {
        let cause = "this code block is never closed, and hides the sections below it";
        return Err(Unreadable::at(Span::of(code, source).start, cause));
    }
    let whole = source.trim();
    if whole.starts_with("```") && whole.ends_with("```") && hides_sections(&whole) {
        return Err(Unreadable::at(0, "the whole file is inside a code block"));
    }
    Ok(())
}

impl KairosFile {
    pub fn read(place: KairosPath, source: &str, markdown: &Markdown) -> Result<Self, Unreadable> {
        refuse_fenced(source, markdown)?;
        Ok(match place.file {
            FileKind::Artifact(phase, variant) => {
                let front = FrontMatter::read(source, markdown)?;
                let artifact = Artifact::read(phase, variant, place.archived, front, markdown);
                Self::Artifact(artifact.into())
            }
            FileKind::Ledger(ledger) => Self::Ledger(LedgerFile::read(ledger, markdown)),
            FileKind::Run => Self::Run(FrontMatter::read(source, markdown)?),
            FileKind::Json => Self::Json,
        })
    }

    pub fn file(self, source: &Arc<Source>) -> File {
        let current = self.artifact().filter(|artifact| artifact.archived.is_none());
        let requirements = current.and_then(|artifact| artifact.requirements.as_ref());
        let is_base_file = current.is_some_and(|artifact| artifact.variant == Variant::Current);
        let unnumbered = requirements.iter().filter(|_| is_base_file).flat_map(|r| &r.unnumbered);
        let damaged = self.ledger_rows().iter().filter(|row| !row.is_readable);
        let facts = Facts {
            part: place::part(&source.path).map(|part| self.with_earlier_names(part)),
            definitions: self.definitions().cloned().collect(),
            ids: self.ids(),
            unnumbered: unnumbered.map(|(_, text)| text.clone()).collect(),
            damaged_ids: damaged.map(|row| row.id().clone()).collect(),
            references: citations::of(&self, source),
            ragged_rows: RaggedRow::all_in(self.fixed_tables()),
            unread: requirements.iter().flat_map(|found| found.unread()).collect(),
            ..Facts::default()
        };
        File::new(Document::new(source, &KAIROS, facts), self)
    }

    fn artifact(&self) -> Option<&Artifact> {
        if let Self::Artifact(artifact) = self { Some(artifact) } else { None }
    }

    fn ledger(&self) -> Option<&LedgerFile> {
        if let Self::Ledger(ledger) = self { Some(ledger) } else { None }
    }

    fn ledger_rows(&self) -> &[LedgerRow] {
        self.ledger().map_or(&[], |ledger| &ledger.entries)
    }

    fn with_earlier_names(&self, mut part: Part) -> Part {
        let Self::Run(run) = self else { return part };
        let listed = run.get("earlier_names").map(|names| names.items());
        let names = listed.into_iter().flatten().filter_map(Node::as_str);
        part.aliases.extend(names.map(|name| path::child(path::parent(&part.folder), name)));
        part
    }

    fn definitions(&self) -> impl Iterator<Item = &Definition> {
        let requirements = self.artifact().into_iter().flat_map(|own| &own.requirements);
        let rows = self.ledger_rows().iter().map(|row| &row.definition);
        requirements.flat_map(|own| own.definitions()).chain(rows)
    }

    /// An ID comes twice only where that is a duplicate to report. Two tables of risks may each have
    /// an `R1`, and an archive is no longer edited.
    fn ids(&self) -> Vec<Mention> {
        let mut ids: Vec<_> = self.definitions().map(Definition::mention).collect();
        let Self::Artifact(artifact) = self else { return ids };
        let mut seen = rustc_hash::FxHashSet::default();
        for table in &artifact.risks {
            let own = || table.rows.iter().filter_map(|row| row.id.clone());
            ids.extend(own().filter(|mention| !seen.contains(&mention.id)));
            seen.extend(own().map(|mention| mention.id));
        }
        if artifact.archived.is_some() {
            seen.clear();
            ids.retain(|own| seen.insert(own.id.clone()));
        }
        ids
    }

    /// Under a wrong header every row would be of the wrong width, so those tables are left out.
    fn fixed_tables(&self) -> Vec<&Table> {
        match self {
            Self::Artifact(artifact) if artifact.archived.is_none() => {
                let risks = artifact.risks.iter().filter(|own| own.header.is_usable());
                let slices = artifact.slices().map(|own| &own.table);
                let mapping = artifact.mapping.as_ref().map(|own| &own.table);
                risks.map(|own| &own.table).chain(slices).chain(mapping).collect()
            }
            Self::Ledger(ledger) if ledger.header.is_usable() => ledger.table.iter().collect(),
            _ => Vec::new(),
        }
    }
}
