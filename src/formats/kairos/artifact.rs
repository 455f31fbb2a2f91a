//! The file that a phase writes.

use serde::{Deserialize, Serialize};

use super::mapping::TestMapping;
use super::requirements::Requirements;
use super::risks::{Impact, Risk, RiskTable};
use super::slices::Slices;
use super::{FrontMatter, Phase, Variant, columns};
use crate::model::id::Mention;
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{Markdown, bold_fields, fold, labelled, says_none};
use crate::text::source::Span;
use crate::text::vocabulary::{Vocabulary, strip_word, vocabulary};

#[derive(Debug, Serialize, Deserialize)]
pub struct Artifact {
    pub phase: Phase,
    pub variant: Variant,
    /// `k`, when it lies in `runs/run-k/`.
    pub archived: Option<u32>,
    pub front: FrontMatter,
    pub summary: Option<GateSummary>,
    pub risks: Vec<RiskTable>,
    pub requirements: Option<Requirements>,
    pub mapping: Option<TestMapping>,
    /// A row of Contract Enforcement or Promptable Gaps that shows a gap.
    pub gap: Option<Span>,
    pub audit: Option<Audit>,
}

vocabulary! {
    Label { What = "What", Decision = "Decision", Attention = "Needs your attention", Open = "Open", Next = "Next" }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct GateSummary {
    pub heading: Span,
    /// Each label, with the IDs that its line opens with.
    pub lines: Vec<(Label, Vec<Mention>)>,
    /// The worst impact that it says any row has, as in `nothing above medium`, and where.
    pub ceiling: Option<(Impact, Span)>,
}

/// What `_tech-debt.md` counts. Each is `None` when its table cannot be counted.
#[derive(Debug, Serialize, Deserialize)]
pub struct Audit {
    pub vulnerabilities: Option<Vec<Impact>>,
    pub backlog: Option<usize>,
}

impl Artifact {
    pub fn read(
        phase: Phase,
        variant: Variant,
        archived: Option<u32>,
        front: FrontMatter,
        markdown: &Markdown,
    ) -> Self {
        // Each row of a section's table, with its value in the named column.
        let column = |section: &str, name: &str| -> Option<Vec<(Span, String)>> {
            let table = columns::table_with(markdown.section(&[section])?.blocks, &[name])?;
            let (column, rows) = (table.column(&[name]), columns::filled_rows(&table));
            Some(rows.map(|row| (row.span, row.value(column).into())).collect())
        };
        let rows = |section, name| column(section, name).into_iter().flatten();
        let gap = match phase {
            Phase::Security => rows("contract enforcement", "enforced in code")
                .find(|(_, value)| value.starts_with(['✗', '✘', '❌'])),
            Phase::Architecture => rows("promptable gaps", "gap").next(),
            _ => None,
        };
        let audit = (phase == Phase::Debt).then(|| Audit {
            vulnerabilities: column("vulnerabilities", "severity")
                .and_then(|rows| rows.iter().map(|(_, value)| Impact::leading(value)).collect()),
            backlog: column("backlog", "item").map(|rows| rows.len()),
        });
        Self {
            phase,
            variant,
            archived,
            front,
            summary: GateSummary::read(markdown),
            risks: RiskTable::read_all(phase, markdown),
            requirements: (phase == Phase::Requirements).then(|| Requirements::read(markdown)),
            mapping: (phase == Phase::Tests).then(|| TestMapping::read(markdown)).flatten(),
            gap: gap.map(|(span, _)| span),
            audit,
        }
    }

    pub fn slices(&self) -> Option<&Slices> {
        self.requirements.as_ref()?.slices.as_ref()
    }

    /// The tables that give each row an Impact. A table of questions does not.
    pub fn rated_tables(&self) -> impl Iterator<Item = &RiskTable> {
        self.risks.iter().filter(|table| table.has_impact())
    }

    pub fn rows(&self) -> impl Iterator<Item = &Risk> + Clone {
        self.risks.iter().flat_map(|table| &table.rows)
    }
}

impl GateSummary {
    fn read(markdown: &Markdown) -> Option<Self> {
        let section = markdown.section(&["summary"])?;
        let (mut lines, mut ceiling) = (Vec::new(), None);
        for text in section.own_blocks().iter().map(|block| &block.text) {
            for field in text.lines().filter_map(labelled).chain(bold_fields(text)) {
                let Some(label) = Label::parse_any_case(&field.label) else { continue };
                let value = field.value;
                // `R1, R2 — see Risks`: what follows the list is prose.
                let listed = value.split(['—', '–', '(', ';', ':']).next().unwrap_or_default();
                let listed = listed.split(" - ").next().filter(|ids| STANDARD.starts_with_id(ids));
                let ids = listed.map(|listed| STANDARD.mentions(text, listed)).unwrap_or_default();
                lines.push((label, ids));
                if label == Label::Attention && ceiling.is_none() {
                    ceiling = stated_ceiling(value).map(|worst| (worst, text.span_of(value)));
                }
            }
        }
        Some(Self { heading: section.heading.text.span(), lines, ceiling })
    }

    pub fn names(&self, wanted: Label) -> impl Iterator<Item = &Mention> {
        self.lines.iter().filter(move |(label, _)| *label == wanted).flat_map(|(_, ids)| ids)
    }
}

/// The line lists the critical and high rows, so `none` says as much as `nothing above medium`.
fn stated_ceiling(attention: &str) -> Option<Impact> {
    let words = fold(attention);
    let names_a_row = attention.split([' ', '(']).any(|word| STANDARD.starts_with_id(word));
    let denies = ["nothing", "none", "no"].iter().any(|word| strip_word(&words, word).is_some());
    match words.split_once(" above ") {
        _ if names_a_row => None,
        Some((_, impact)) if denies => Impact::leading(impact),
        _ => says_none(attention).then_some(Impact::Medium),
    }
}
