//! What a file cites of the others in its feature.

use super::{Artifact, KairosFile, shares};
use crate::model::id::{Citation, IdKind, Mention};
use crate::model::reference::Reference;
use crate::text::source::Source;

/// The references that one criterion or row, `by`, makes to criteria and to other IDs.
fn references(criteria: &[Citation], others: &[Mention], by: &str) -> Vec<Reference> {
    let cited = criteria.iter().cloned().chain(others.iter().cloned().map(Citation::from));
    let reference = |citation: Citation| Reference {
        // The tag `(UC-1)` is not recognised by its criterion's ID, since that ID may have moved.
        anchor: (citation.first.id.kind() == IdKind::UseCase).then(String::new),
        ..Reference::field(citation, by)
    };
    cited.map(reference).collect()
}

/// A reference in prose. It belongs to no named row, and need not be kept up to date.
fn in_passing(citation: impl Into<Citation>, by: &str) -> Reference {
    Reference { anchor: Some(String::new()), ..Reference::field(citation, by) }
}

pub fn of(file: &KairosFile, source: &Source) -> Vec<Reference> {
    if let Some(artifact) = file.artifact().filter(|artifact| artifact.archived.is_none()) {
        return in_artifact(artifact, source);
    }
    let rows = file.ledger_rows().iter();
    rows.flat_map(|row| references(&row.criteria, &row.cites, row.id().as_str())).collect()
}

fn in_artifact(artifact: &Artifact, source: &Source) -> Vec<Reference> {
    let mut found = Vec::new();
    for criterion in artifact.requirements.iter().flat_map(|own| &own.criteria) {
        found.extend(references(&[], &criterion.use_cases, criterion.definition.id.as_str()));
    }
    for slice in artifact.slices().iter().flat_map(|slices| &slices.rows) {
        let by = format!("slice {}", slice.name);
        found.extend(references(&slice.criteria, &slice.use_cases, &by));
    }
    for (_, ids) in artifact.summary.iter().flat_map(|summary| &summary.lines) {
        let shared = ids.iter().filter(|named| shares(&source.path, &named.id));
        found.extend(shared.map(|named| in_passing(named.clone(), "the Summary")));
    }
    let pointer = artifact.requirements.iter().flat_map(|own| &own.constraints);
    found.extend(pointer.map(|citation| in_passing(citation.clone(), "Constraints")));
    for row in artifact.mapping.iter().flat_map(|mapping| &mapping.rows) {
        for own in references(&row.criteria, row.grounds.as_slice(), "the mapping") {
            // The rows of a mapping have no names, so each is recognised by its text.
            let line = source.line_text(own.citation.first.span.start).trim();
            found.push(Reference { anchor: Some(line.into()), ..own });
        }
    }
    found
}
