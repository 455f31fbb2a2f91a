//! One file, read.

use std::sync::Arc;

use gix::ObjectId;

use crate::formats::convergence::{Design, Link, Plan, Record};
use crate::formats::review::Review;
use crate::formats::trace::beads::Export;
use crate::formats::trace::prd::Prd;
use crate::formats::trace::trd::Trd;
use crate::formats::{kairos, sequence};
use crate::model::id::{Citation, Definition, Id};
use crate::text::markdown::Table;
use crate::text::path::RepoPath;
use crate::text::source::{Location, Source, Span, Unreadable};
use crate::text::vocabulary::vocabulary;

vocabulary! {
    Kind {
        Prd = "prd",
        Trd = "trd",
        Beads = "beads",
        Kairos = "kairos",
        Design = "design",
        Plan = "plan",
        Convergence = "convergence",
        Review = "review",
        Sequences = "sequences",
    }
}

#[derive(Debug)]
pub struct Document {
    /// Its text is empty for an export, and for a file that could not be decoded.
    pub source: Arc<Source>,
    /// Equal IDs mean equal content.
    pub content: Option<ObjectId>,
    pub kind: Kind,
    pub body: Body,
    /// The convergence records that it carries, whatever its kind.
    pub records: Vec<Record>,
    /// Why each block of it that was meant as a record does not parse.
    pub broken_records: Vec<Unreadable>,
    /// The lines that open merge conflicts.
    pub conflicts: Vec<Span>,
    /// A code fence that is never closed, and has IDs below it.
    pub open_fence: Option<Span>,
}

#[derive(Debug)]
pub enum Body {
    Prd(Prd),
    Trd(Trd),
    Beads(Export),
    Kairos(kairos::File),
    Design(Design),
    Plan(Plan),
    /// Nothing but its records.
    Convergence,
    Review(Review),
    Sequences(sequence::File),
    Unreadable {
        at: Location,
        cause: String,
        /// Its path alone makes it ours.
        owned: bool,
    },
    /// Data that conflict markers keep from being parsed.
    Conflicted,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Prd => "PRD",
            Self::Trd => "TRD",
            Self::Beads => "bead export",
            Self::Kairos => "KAIROS file",
            Self::Design => "design document",
            Self::Plan => "plan",
            Self::Convergence => "convergence record",
            Self::Review => "review report",
            Self::Sequences => "sequence file",
        }
    }
}

impl Document {
    pub fn path(&self) -> &RepoPath {
        &self.source.path
    }

    /// Whether other documents can be judged by what this one defines.
    pub fn is_readable(&self) -> bool {
        self.conflicts.is_empty() && !matches!(self.body, Body::Unreadable { .. })
    }

    pub fn has_same_content(&self, other: &Self) -> bool {
        match (self.content, other.content) {
            (Some(one), Some(other)) if one == other => true,
            _ => !self.source.text.is_empty() && self.source.text == other.source.text,
        }
    }

    /// What it defines that must keep its meaning.
    pub fn definitions(&self) -> Vec<&Definition> {
        match &self.body {
            Body::Prd(prd) => prd.requirements.iter().chain(&prd.criteria).collect(),
            Body::Kairos(file) => file.definitions(),
            Body::Design(design) => design.criteria.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Every ID that it defines, with its place.
    pub fn ids(&self) -> Vec<(&Id, Span)> {
        match &self.body {
            Body::Trd(trd) => trd.tasks.iter().map(|task| (&task.id, task.span)).collect(),
            Body::Kairos(file) => file.ids(),
            Body::Plan(plan) => plan.tasks.iter().map(|task| (&task.id, task.span)).collect(),
            _ => self
                .definitions()
                .into_iter()
                .map(|definition| (&definition.id, definition.span))
                .collect(),
        }
    }

    pub fn citations(&self) -> Vec<&Citation> {
        match &self.body {
            Body::Kairos(file) => file.citations(),
            Body::Design(design) => design.citations.iter().collect(),
            Body::Plan(plan) => plan
                .tasks
                .iter()
                .flat_map(|task| &task.cites.depends)
                .chain(&plan.citations)
                .collect(),
            Body::Trd(trd) => {
                trd.tasks.iter().flat_map(|task| task.cites.all()).map(|(_, cited)| cited).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The tables in which every row must be as wide as the header.
    pub fn fixed_tables(&self) -> Vec<&Table> {
        match &self.body {
            Body::Prd(prd) => prd.tables.iter().collect(),
            Body::Trd(trd) => trd.tables.iter().collect(),
            Body::Kairos(file) => file.fixed_tables(),
            Body::Design(design) => design.tables.iter().collect(),
            Body::Review(review) => review.tables.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// The documents that it names as holding its convergence record.
    pub fn carriers(&self) -> impl Iterator<Item = &Link> {
        let governing = if let Body::Plan(plan) = &self.body { &plan.governing[..] } else { &[] };
        self.records.iter().flat_map(|record| &record.carriers).chain(governing)
    }

    /// The documents in which the criteria that it cites may be defined.
    pub fn mentions(&self) -> &[Link] {
        match &self.body {
            Body::Design(design) => &design.mentions,
            Body::Plan(plan) => &plan.mentions,
            _ => &[],
        }
    }

    /// The paths of the documents that it names as its sources, as written.
    pub fn sources(&self) -> Vec<&str> {
        match &self.body {
            Body::Trd(trd) => {
                trd.references.iter().filter_map(|r| Some(r.path.as_ref()?.0.as_str())).collect()
            }
            _ => Vec::new(),
        }
    }
}
