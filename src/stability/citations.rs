//! What cites the IDs of a scope.

use crate::formats::kairos::{Feature, Ledger};
use crate::formats::trace;
use crate::model::document::{Document, Kind};
use crate::model::id::{Citation, Id, IdKind, Mention};
use crate::model::project::Project;
use crate::model::scope::Scope;
use crate::text::source::{Location, Span};

#[derive(Debug, Clone)]
pub struct Cited {
    pub citation: Citation,
    pub at: Location,
    /// `TRD-004`, `slice S1`, `the mapping`.
    pub by: String,
    /// It stands in a bead's comment, which only the tracker may change.
    pub in_bead: bool,
}

pub(super) const MAPPING: &str = "the mapping";

fn cited(document: &Document, citation: &Citation, by: impl ToString) -> Cited {
    Cited {
        at: document.source.at(citation.first.span),
        citation: citation.clone(),
        by: by.to_string(),
        in_bead: false,
    }
}

fn single(mention: &Mention) -> Citation {
    Citation { first: mention.clone(), last: None }
}

pub fn citations(project: &Project, scope: &Scope) -> Vec<Cited> {
    match &scope.feature {
        Some(feature) => in_feature(feature),
        None => of_document(project, scope.path),
    }
}

fn of_document(project: &Project, path: &str) -> Vec<Cited> {
    let mut found = Vec::new();
    let is_ours = |citation: &Citation| {
        matches!(citation.first.id.kind(), IdKind::Requirement | IdKind::Criterion)
    };
    for traced in
        trace::traced(project).filter(|traced| traced.link.prd().is_some_and(|prd| **prd == *path))
    {
        for task in &traced.trd.tasks {
            found.extend(
                task.cites
                    .all()
                    .filter(|(_, c)| is_ours(c))
                    .map(|(_, citation)| cited(traced.document, citation, &task.id)),
            );
        }
        let Some((export, group)) = traced.group() else { continue };
        for bead in group.beads() {
            let proofs = bead.tokens.iter().filter_map(|token| token.proof());
            let named = proofs.flat_map(|proof| proof.requirements.iter().chain(&proof.criteria));
            found.extend(named.map(|id: &Id| Cited {
                citation: single(&Mention { id: id.clone(), span: Span::default() }),
                at: Location::line_of(export.path(), bead.line),
                by: format!("a token on {}", bead.id),
                in_bead: true,
            }));
        }
    }
    for document in dependants(project, path).filter(|document| document.kind != Kind::Trd) {
        let own = document.ids();
        let borrowed = |citation: &&Citation| {
            is_ours(citation) && own.iter().all(|(id, _)| **id != citation.first.id)
        };
        found.extend(
            document
                .citations()
                .into_iter()
                .filter(borrowed)
                .map(|c| cited(document, c, format!("this {}", document.kind.noun()))),
        );
    }
    found
}

/// The documents that name the one at `path` as their source.
pub fn dependants<'a>(project: &'a Project, path: &'a str) -> impl Iterator<Item = &'a Document> {
    project.documents().filter(move |document| match project.links.get(document.path()) {
        Some(link) => link.prd().is_some_and(|prd| **prd == *path),
        None => document.sources().iter().any(|written| {
            crate::text::path::readings(document.path(), written).iter().any(|p| p == path)
        }),
    })
}

fn in_feature(feature: &Feature) -> Vec<Cited> {
    let mut found = Vec::new();
    for (document, artifact) in feature.artifacts() {
        if let Some(requirements) = &artifact.requirements {
            for criterion in &requirements.criteria {
                found.extend(
                    criterion
                        .use_cases
                        .iter()
                        .map(|tag| cited(document, &single(tag), &criterion.definition.id)),
                );
            }
            for slice in requirements.slices.iter().flat_map(|slices| &slices.rows) {
                let held = slice.criteria.iter().cloned().chain(slice.use_cases.iter().map(single));
                found.extend(
                    held.map(|citation| {
                        cited(document, &citation, format!("slice {}", slice.name))
                    }),
                );
            }
        }
        for row in artifact.mapping.iter().flat_map(|mapping| &mapping.rows) {
            let named = row.criteria.iter().cloned().chain(row.behind.iter().map(single));
            found.extend(named.map(|citation| cited(document, &citation, MAPPING)));
        }
    }
    for (document, ledger) in [Ledger::Constraints, Ledger::Decisions, Ledger::Questions]
        .into_iter()
        .filter_map(|l| feature.ledger(l))
    {
        for entry in &ledger.entries {
            let named = entry
                .criteria
                .iter()
                .cloned()
                .chain(entry.cites.iter().map(|(_, mention)| single(mention)));
            found.extend(named.map(|citation| cited(document, &citation, entry.id())));
        }
    }
    found
}
