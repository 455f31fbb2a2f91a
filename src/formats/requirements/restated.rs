//! A design or a guide that lists requirements again does not define them. Only the other documents
//! can show that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::format::CITING;
use crate::formats::numbered::REQUIREMENTS;
use crate::index::Index;
use crate::model::document::Document;
use crate::model::facts::{Lookalike, Purpose};
use crate::model::id::{Definition, Mention};
use crate::model::reference::{Author, Reference, Role};
use crate::syntax::requirements::shares_most_words;
use crate::text::path;
use crate::text::vocabulary::is_any;

/// How many documents of a family are compared, nearest first.
const MOST_SOURCES: usize = 16;
/// How far a requirement may have been shifted since it was copied.
const MOST_SHIFT: usize = 3;

/// The documents that restate others, each without the families that it only restates.
pub fn without_restated(index: &Index) -> Vec<Document> {
    let unnamed = index.documents().filter(|document| {
        *document.kind == REQUIREMENTS
            && (document.purpose == Some(Purpose::Unnamed)
                || is_an_index(document)
                || document.definitions.iter().all(is_figures))
            && !document.carries_record
    });
    unnamed.filter_map(|document| corrected(index, document)).collect()
}

/// The front page of a folder of requirements.
fn is_an_index(document: &Document) -> bool {
    document.purpose == Some(Purpose::Filed)
        && is_any(path::stem(document.path()), &["readme", "index"])
}

/// A row that has only figures beside its ID is about the requirement.
fn is_figures(definition: &Definition) -> bool {
    let Definition { text, details, .. } = definition;
    text.contains(char::is_numeric) && !text.contains(char::is_alphabetic) && details.is_empty()
}

fn corrected(index: &Index, document: &Document) -> Option<Document> {
    let mut families: FxHashMap<&str, Vec<&Definition>> = FxHashMap::default();
    document
        .definitions
        .iter()
        .for_each(|found| families.entry(found.id.family()).or_default().push(found));
    families.retain(|family, own| restates(index, document, family, own));
    if families.is_empty() {
        return None;
    }
    let (copies, own): (Vec<_>, Vec<_>) = document
        .definitions
        .iter()
        .cloned()
        .partition(|found| families.contains_key(found.id.family()));
    let mut corrected = document.clone().defining(own);
    for Definition { id, span, text, .. } in copies {
        let (mention, reason) =
            (Mention { id, span }, "it restates a document of requirements".into());
        corrected.references.push(Reference::new(mention.clone(), Role::Text, Author::File));
        corrected.lookalikes.push(Lookalike { mention, text: Some(text), reason });
    }
    corrected.references.sort_by_key(|own| own.citation.first.span);
    corrected.is_copy = true;
    if corrected.ids.is_empty() {
        (corrected.kind, corrected.ragged_rows) = (&CITING, Vec::new());
    }
    Some(corrected)
}

/// Whether half of a family stands, with like text, in documents that are named as requirements.
fn restates(index: &Index, document: &Document, family: &str, own: &[&Definition]) -> bool {
    let nearest =
        index.nearest_of_family(family, document.path()).iter().map(|&scope| &index.scopes[scope]);
    let named = nearest.filter(|scope| {
        scope.documents.iter().any(|own| match is_an_index(document) {
            true => own.own_id().is_some(),
            false => own.purpose.is_some_and(Purpose::is_named),
        })
    });
    let named = named.filter(|scope| scope.path != *document.path());
    let mut copied = FxHashSet::default();
    for source in named.take(MOST_SOURCES) {
        let mut theirs: Vec<_> = source
            .items()
            .map(|item| item.definition)
            .filter(|found| found.id.family() == family)
            .collect();
        theirs.sort_by_key(|found| &found.id);
        for copy in own {
            let place = theirs.partition_point(|found| found.id < copy.id);
            let near =
                theirs.iter().take(place + MOST_SHIFT + 1).skip(place.saturating_sub(MOST_SHIFT));
            let mut texts = near.flat_map(|found| [&found.text, &found.details]);
            let is_copy = texts.any(|text| is_figures(copy) || shares_most_words(text, &copy.text));
            copied.extend(is_copy.then_some(&copy.id));
        }
    }
    2 * copied.len() >= own.len()
}
