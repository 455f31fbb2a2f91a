//! The edits that give one definition another ID, and take its citations along.

use std::collections::BTreeSet;

use super::Plan;
use crate::model::document::Document;
use crate::model::finding::Edit;
use crate::model::id::{Citation, Id};
use crate::model::project::Project;
use crate::model::scope::Scope;
use crate::text::markdown::Markdown;
use crate::text::source::{Location, Span};

pub struct Rename<'a> {
    pub old: &'a Id,
    pub new: &'a Id,
    /// Where the ID is defined.
    pub definition: Location,
    /// Every ID of its scope.
    pub known: &'a BTreeSet<Id>,
}

impl Rename<'_> {
    pub fn definition_only(&self) -> Plan {
        let mut plan = Plan::default();
        plan.add(&[Edit { at: self.definition.clone(), text: self.new.to_string() }]);
        plan
    }

    pub fn in_its_file(&self, scope: &Scope) -> Plan {
        let documents = scope.documents.iter().copied();
        self.within(documents.filter(|document| document.path() == self.definition.path()))
    }

    pub fn everywhere(&self, project: &Project, scope: &Scope) -> Plan {
        let borrowers = project
            .dependants(scope.path)
            .filter(|document| document.ids.iter().all(|own| own.id != *self.old));
        let documents = scope.documents.iter().copied().chain(borrowers);
        self.within(documents.filter(|document| self.reaches(document)))
    }

    /// The definition, and every mention of it in these documents outside code blocks and comments.
    fn within<'d>(&self, documents: impl Iterator<Item = &'d Document>) -> Plan {
        let mut plan = self.definition_only();
        for document in documents {
            let Ok(markdown) = Markdown::parse(&document.source.text) else { continue };
            let texts = markdown.blocks.iter().flat_map(|block| block.texts());
            for citation in texts
                .flat_map(|text| document.kind.scheme.citations(text, text, self.old.kind()))
                .filter(|c| c.covers(self.old))
            {
                let (span, text) = self.rewritten(&citation);
                plan.add(&[Edit { at: document.source.at(span), text }]);
            }
        }
        plan
    }

    fn reaches(&self, document: &Document) -> bool {
        document.path() == self.definition.path() || document.kind.format.shares(document, self.old)
    }

    /// A range lets go of the old ID, and the new one is named after it.
    fn rewritten(&self, citation: &Citation) -> (Span, String) {
        let Some(last) = &citation.last else { return (citation.first.span, self.new.to_string()) };
        let also =
            if citation.covers(self.new) { String::new() } else { format!(", {}", self.new) };
        if citation.ends().all(|end| end.id != *self.old) {
            return (Span::empty(last.span.end), also);
        }
        let mut rest = self
            .known
            .range::<Id, _>(citation.bounds())
            .filter(|id| *id != self.old && citation.covers(id));
        let text = match (rest.next(), rest.next_back()) {
            (Some(first), Some(last)) => format!("{first} to {last}, {}", self.new),
            (Some(only), None) => format!("{only}, {}", self.new),
            _ => self.new.to_string(),
        };
        (Span::new(citation.first.span.start, last.span.end), text)
    }
}
