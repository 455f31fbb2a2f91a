//! A design or a guide that lists requirements again does not define them. Only the other documents
//! can show that.

use rustc_hash::{FxHashMap, FxHashSet};

use super::format::CITING;
use crate::formats::numbered::REQUIREMENTS;
use crate::index::Index;
use crate::model::document::Document;
use crate::model::facts::{Lookalike, Purpose};
use crate::model::id::{Definition, Id, Mention};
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
            && (document.purpose == Some(Purpose::Unnamed) || is_a_listing(document))
            && !document.carries_record
    });
    unnamed.filter_map(|document| corrected(index, document)).collect()
}

/// The front page of a folder of requirements, or a table of figures about them.
fn is_a_listing(document: &Document) -> bool {
    let is_front_page = is_any(path::stem(document.path()), &["readme", "index"]);
    document.own_id().is_none()
        && (is_front_page && document.purpose == Some(Purpose::Filed)
            || document.definitions.iter().all(is_figures))
}

fn is_figures(definition: &Definition) -> bool {
    let Definition { text, details, .. } = definition;
    text.contains(char::is_numeric) && !text.contains(char::is_alphabetic) && details.is_empty()
}

fn corrected(index: &Index, document: &Document) -> Option<Document> {
    let mut families: FxHashMap<&str, Vec<&Definition>> = FxHashMap::default();
    for found in &document.definitions {
        families.entry(found.id.family()).or_default().push(found);
    }
    let (mut restated, is_a_listing) = (FxHashSet::default(), is_a_listing(document));
    for (family, own) in &families {
        let copied = copied(index, document, is_a_listing, family, own);
        // A listing may hold the only definition of a requirement that has no file yet.
        if document.purpose == Some(Purpose::Unnamed) && 2 * copied.len() >= own.len() {
            restated.extend(own.iter().map(|own| &own.id));
        } else if is_a_listing {
            restated.extend(copied);
        }
    }
    if restated.is_empty() {
        return None;
    }
    let (copies, own): (Vec<_>, Vec<_>) =
        document.definitions.iter().cloned().partition(|found| restated.contains(&found.id));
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

/// Those of a family that stand, with like text, in documents that are named as requirements. For a
/// listing, only the files that are one requirement each count.
fn copied<'a>(
    index: &Index,
    document: &Document,
    is_a_listing: bool,
    family: &str,
    own: &[&'a Definition],
) -> FxHashSet<&'a Id> {
    let nearest =
        index.nearest_of_family(family, document.path()).iter().map(|&scope| &index.scopes[scope]);
    let named = nearest.filter(|scope| {
        scope.documents.iter().any(|own| match is_a_listing {
            true => own.own_id().is_some(),
            false => own.purpose.is_some_and(Purpose::is_named),
        })
    });
    let mut copied = FxHashSet::default();
    for source in named.take(MOST_SOURCES) {
        let theirs = source.items().map(|item| item.definition);
        let mut theirs: Vec<_> = theirs.filter(|found| found.id.family() == family).collect();
        theirs.sort_by_key(|found| &found.id);
        for copy in own {
            let place = theirs.partition_point(|found| found.id < copy.id);
            let near =
                theirs.iter().take(place + MOST_SHIFT + 1).skip(place.saturating_sub(MOST_SHIFT));
            let mut texts = near.flat_map(|found| [&found.text, &found.details]);
            let is_copy = is_figures(copy) && is_a_listing && source.get(&copy.id).is_some()
                || texts.any(|text| shares_most_words(text, &copy.text));
            copied.extend(is_copy.then_some(&copy.id));
        }
    }
    copied
}
