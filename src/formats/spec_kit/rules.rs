//! Questions that a spec leaves open.

use serde::{Deserialize, Serialize};

use crate::formats::File;
use crate::model::finding::Finding;
use crate::model::id::{Definition, Id};
use crate::model::rule::{Rule, Severity};
use crate::text::markdown::{Block, Mark, Text, is_placeholder};
use crate::text::prose::quote;
use crate::text::source::Span;

pub static NEEDS_CLARIFICATION: Rule = Rule {
    name: "needs-clarification",
    severity: Severity::Nit,
    summary: "A spec-kit `spec.md` has an open `[NEEDS CLARIFICATION: …]`",
    details: "Whatever is planned from the spec rests on a guess until it is answered. A marker that \
              asks nothing, is struck out, or stands in code or in the template's guidance passes.",
    example: [
        "- **FR-002**: Loans MUST end after [NEEDS CLARIFICATION: how many days?]",
        "- **FR-002**: Loans MUST end after 14 days",
    ],
    reads: Some(super::duplicates::is_spec),
    ..Rule::PLAIN
};

const OPENING: &str = "[NEEDS CLARIFICATION";

#[derive(Debug, Serialize, Deserialize)]
struct OpenQuestion {
    span: Span,
    question: String,
    /// The definition that it stands in.
    owner: Option<Id>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Markers(Vec<OpenQuestion>);

impl Markers {
    pub fn read(blocks: &[Block], definitions: &[Definition]) -> Self {
        let mut definitions: Vec<_> = definitions.iter().collect();
        definitions.sort_by_key(|own| own.span);
        let mut found = Vec::new();
        for block in blocks {
            for (span, question) in block.texts().flat_map(questions) {
                let before = &definitions[..definitions.partition_point(|own| own.span < span)];
                let owner = before.last().filter(|own| block.span.contains(own.span.start));
                let owner = owner.map(|own| own.id.clone());
                found.push(OpenQuestion { span, question: question.into(), owner });
            }
        }
        Self(found)
    }
}

fn questions(text: &Text) -> impl Iterator<Item = (Span, &str)> {
    let quoted = text.marked().filter(|(_, mark)| matches!(mark, Mark::Struck | Mark::Code));
    let mut quoted = quoted.map(|(part, _)| Span::of(part, text)).peekable();
    text.split(OPENING).skip(1).filter_map(move |after| {
        let inside = after.split(']').next()?;
        let end = Span::of(inside, text).end;
        let start = end - inside.len() - OPENING.len();
        while quoted.next_if(|span| span.end <= start).is_some() {}
        let question = inside.trim_start_matches([':', '-', '—', '–', ' ']).trim();
        let is_asked = !is_placeholder(question) && question != "specific question";
        let is_quoted = quoted.peek().is_some_and(|span| span.contains(start));
        (is_asked && !is_quoted).then(|| (text.span_of(&text[start..end]), question))
    })
}

pub fn check(spec: &File, out: &mut Vec<Finding>) {
    let Some(Markers(questions)) = spec.detail() else { return };
    for OpenQuestion { span, question, owner } in questions {
        let message = format!("this question is still open: {}", quote(question));
        let finding = NEEDS_CLARIFICATION.at(spec.source.at(*span), message).ids(owner);
        out.push(finding.subject(question).help("write the answer in place of the marker"));
    }
}
