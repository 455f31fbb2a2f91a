//! Convergence records, which settle what is worth building, and the documents that carry them.

mod compact;
mod design;
mod entry;
mod format;
mod link;
mod plan;
mod prd;
mod read;
mod rules;
mod status;
mod written;

use std::collections::BTreeMap;

pub use design::Design;
pub use format::{DESIGN, FORMAT};
pub use plan::Plan;
pub use read::add_records;

use serde::{Deserialize, Serialize};

use self::link::{WrittenLink, is_ui_spec};
use crate::formats::File;
use crate::text::source::Span;
use crate::text::vocabulary::{Vocabulary, vocabulary};

vocabulary! {
    Field { Outcome = "outcome", Requirements = "requirements", NonGoals = "nonGoals", Cost = "cost" }
}

vocabulary! {
    Layer { CurrentState = "current-state", DesiredFuture = "desired-future", Speculative = "speculative" }
}

vocabulary! {
    Readiness { Ready = "ready", Weak = "weak", WeakButExplicit = "weak-but-explicit", Missing = "missing" }
}

vocabulary! {
    /// Why something stays out of the build.
    Ground { NonGoal = "non-goal", Speculative = "speculative", Future = "future" }
}

/// What a record says of one field. Only the compact form rates its fields.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldState {
    Rated(Readiness),
    Stated,
    InPrd,
    NotApplicable,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Record {
    /// Where it starts.
    pub span: Span,
    pub fields: BTreeMap<Field, (FieldState, Span)>,
    pub outcome: Option<String>,
    pub band: Option<compact::Band>,
    /// The requirements to be built. Only the compact form lists them one by one.
    pub buildable: Vec<Item>,
    pub excluded: Vec<(Item, Ground)>,
    pub open: Vec<Unresolved>,
    /// The documents that it names as holding its fields.
    pub carriers: Vec<WrittenLink>,
    /// The labels that a design's record lacks.
    pub absent: Vec<Field>,
    /// The values that could not be read into it.
    pub faults: Vec<FieldFault>,
}

/// What becomes a `convergence-field` finding.
#[derive(Debug, Serialize, Deserialize)]
pub struct FieldFault {
    span: Span,
    subject: String,
    message: String,
    help: String,
    is_nit: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Item {
    pub text: String,
    pub span: Span,
}

/// Something that the user agreed to leave unresolved.
#[derive(Debug, Serialize, Deserialize)]
pub struct Unresolved {
    /// Markdown need not say which field it is.
    pub field: Option<Field>,
    pub item: Item,
}

impl Item {
    fn new(text: &str, span: Span) -> Self {
        Self { text: crate::text::prose::one_line(text), span }
    }
}

impl Unresolved {
    pub fn name(&self) -> String {
        self.field.map_or_else(|| self.item.text.clone(), |field| field.to_string())
    }
}

impl Readiness {
    pub fn is_settled(self) -> bool {
        matches!(self, Self::Ready | Self::WeakButExplicit)
    }
}

impl Record {
    fn at(span: Span) -> Self {
        Self { span, ..Self::default() }
    }

    pub fn readiness(&self, field: Field) -> Option<Readiness> {
        match self.fields.get(&field)? {
            (FieldState::Rated(readiness), _) => Some(*readiness),
            _ => None,
        }
    }

    fn fault(&mut self, span: Span, subject: &str, message: &str, help: &str) {
        let [subject, message, help] = [subject, message, help].map(String::from);
        self.faults.push(FieldFault { span, subject, message, help, is_nit: false });
    }

    /// A fault that does not block.
    fn nit(&mut self, span: Span, subject: &str, message: &str, help: &str) {
        let [subject, message, help] = [subject, message, help].map(String::from);
        self.faults.push(FieldFault { span, subject, message, help, is_nit: true });
    }

    /// Notes that `found` is none of the words of `T`. `what` names its place, as in `the layer of "Export"`.
    fn unknown_word<T: Vocabulary>(&mut self, span: Span, what: &str, found: &str) {
        self.fault(span, what, &format!("{what} is {found}"), &format!("use {}", T::choices()));
    }
}

/// The documents that this one names as holding its record.
fn carriers(file: &File) -> impl Iterator<Item = &WrittenLink> {
    let governing = file.detail::<Plan>().into_iter().flat_map(|plan| &plan.governing);
    file.records.iter().flat_map(|record| &record.carriers).chain(governing)
}

/// The documents in which the criteria that a design or plan cites may be defined.
fn mentions(file: &File) -> Option<&[WrittenLink]> {
    let of_design = file.detail::<Design>().map(|design| &design.mentions[..]);
    of_design.or_else(|| file.detail::<Plan>().map(|plan| &plan.mentions[..]))
}
