//! What a file cites of the others in its feature.

use super::{Artifact, KairosFile, shares};
use crate::model::id::{Citation, IdKind};
use crate::model::reference::Reference;
use crate::text::source::Source;

fn reference(citation: impl Into<Citation>, by: impl ToString) -> Reference {
    let own = Reference::field(citation, by);
    // A criterion's own tag goes by its ID, which may be the very thing that moved.
    Reference { anchor: (own.citation.first.id.kind() == IdKind::UseCase).then(String::new), ..own }
}

/// It has no name, and may rightly fall behind what it cites.
fn in_passing(citation: impl Into<Citation>, by: &str) -> Reference {
    Reference { anchor: Some(String::new()), ..Reference::field(citation, by) }
}

pub fn of(contents: &KairosFile, source: &Source) -> Vec<Reference> {
    if let KairosFile::Artifact(artifact) = contents
        && artifact.archived.is_none()
    {
        return in_artifact(artifact, source);
    }
    let rows = contents.rows().iter().flat_map(|row| {
        let others = row.cites.iter().cloned().map(Citation::from);
        row.criteria.iter().cloned().chain(others).map(|citation| reference(citation, row.id()))
    });
    rows.collect()
}

fn in_artifact(artifact: &Artifact, source: &Source) -> Vec<Reference> {
    let mut found = Vec::new();
    if let Some(requirements) = &artifact.requirements {
        for criterion in &requirements.criteria {
            found.extend(
                criterion
                    .use_cases
                    .iter()
                    .map(|tag| reference(tag.clone(), &criterion.definition.id)),
            );
        }
        for slice in requirements.slices.iter().flat_map(|slices| &slices.rows) {
            let held = slice
                .criteria
                .iter()
                .cloned()
                .chain(slice.use_cases.iter().cloned().map(Citation::from));
            found.extend(held.map(|citation| reference(citation, format!("slice {}", slice.name))));
        }
    }
    let summarised =
        artifact.summary.iter().flat_map(|summary| &summary.lines).flat_map(|(_, ids)| ids);
    let summarised = summarised.filter(|named| shares(&source.path, &named.id));
    found.extend(summarised.map(|named| in_passing(named.clone(), "the Summary")));
    let pointer = artifact.requirements.iter().flat_map(|own| &own.constraints);
    found.extend(pointer.map(|citation| in_passing(citation.clone(), "Constraints")));
    for row in artifact.mapping.iter().flat_map(|mapping| &mapping.rows) {
        for citation in
            row.criteria.iter().cloned().chain(row.behind.iter().cloned().map(Citation::from))
        {
            // The rows of a mapping have no names, so each goes by its text.
            let line = source.slice(source.line_at(citation.first.span.start)).trim();
            let own = reference(citation, "the mapping");
            found.push(Reference {
                anchor: own.anchor.clone().or_else(|| Some(line.into())),
                ..own
            });
        }
    }
    found
}
