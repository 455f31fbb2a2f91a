//! The kinds of document that hold numbered requirements, which several formats may find a file to be.

use super::format::Input;
use crate::model::document::Document;
use crate::model::facts::Unread;
use crate::model::id::IdKind;
use crate::model::kind::{Ids, Kind, Reason};
use crate::syntax::requirements::{self, Setting, is_standard};
use crate::syntax::schemes::OPEN;
use crate::syntax::sections;
use crate::text::markdown::Markdown;
use crate::text::source::Span;

pub static PRD: Kind = Kind { is_traced: true, ..Kind::new("prd", "PRD", Ids::Stable, &OPEN) };
pub static REQUIREMENTS: Kind =
    Kind::new("requirements", "requirements document", Ids::Stable, &OPEN);

pub fn read(input: &Input, markdown: &Markdown, kind: &'static Kind) -> Document {
    let is_included = input.class.reason == Reason::Included;
    let setting = Setting { families: input.families, is_included, is_prd: *kind == PRD };
    Document::new(input.source, kind, requirements::read(input.source, markdown, setting))
}

pub fn prd(input: &Input, markdown: &Markdown) -> Document {
    let mut document = read(input, markdown, &PRD);
    if !has_traced_requirements(&document)
        && let Some(at) = sections::first_lookalike(markdown, "REQ")
        && !document.ids.iter().any(|own| at.contains(own.span.start))
    {
        document.unread.push(unread(at, "requirement", "### REQ-001: Title"));
    }
    document
}

/// Whether it has requirements that a TRD can cite.
pub fn has_traced_requirements(document: &Document) -> bool {
    document.ids.iter().any(|own| own.id.kind() == IdKind::Requirement && is_standard(&own.id))
}

pub fn unread(span: Span, noun: &str, form: &str) -> Unread {
    let message = format!("this looks like part of a {noun}, but no {noun} could be read");
    Unread { span, subject: String::new(), message, help: format!("write each as `{form}`") }
}
