//! One requirement to a file, as a format. Its documents are requirements documents like any other.

use rustc_hash::FxHashMap;

use super::read;
use crate::formats::Project;
use crate::formats::format::{Format, Reading};
use crate::formats::numbered::REQUIREMENTS;
use crate::index::scope::{Item, Scope};
use crate::model::finding::Finding;
use crate::model::id::{Families, FreeIds};
use crate::model::kind::Reason;
use crate::rules::ids::ID_DUPLICATE;
use crate::text::markdown::fold;
use crate::text::path;
use crate::text::phrases::is_among;

/// The words that end the name of a file which is about a requirement, and is not a second one.
const COMPANIONS: &str = "design notes plan tasks test tests cases review rationale implementation \
                          verification appendix";

pub static FORMAT: Format = Format {
    classify: |path| {
        read::is_named_so(path, &Families::default()).then(|| REQUIREMENTS.because(Reason::Likely))
    },
    read: |input| Ok(read::read(input).map(|document| Reading::Sure(document.into()))),
    check,
    ..Format::PLAIN
};

fn check(project: &Project, out: &mut Vec<Finding>) {
    let is_ours = |scope: &&Scope| scope.is_folder && scope.documents[0].own_id().is_some();
    for scope in project.scopes.iter().filter(is_ours) {
        let (mut firsts, mut free) = (FxHashMap::default(), FreeIds::of(scope.ids()));
        for item in scope.items().filter(|own| !is_companion(*own)) {
            let (id, first) = (item.id(), *firsts.entry(item.id()).or_insert(item));
            if !is_same_requirement(first, item) {
                let message =
                    format!("{id} is also the ID of {}", path::file_name(first.document.path()));
                let help = format!("give the newer one a fresh number, such as {}", free.take(id));
                let finding = ID_DUPLICATE.at(item.at(), message).id(id).help(help);
                out.push(finding.related(first.at(), "first defined here"));
            }
        }
    }
}

/// Whether another file gives this file's ID to a different requirement.
pub fn has_rival(scope: &Scope, item: Item) -> bool {
    let mut namesakes = scope.items().filter(|own| own.id() == item.id() && !is_companion(*own));
    item.document.own_id() == Some(item.id())
        && namesakes.any(|other| !is_same_requirement(item, other))
}

/// `REQ-009-notes.md` is about the requirement of another file.
fn is_companion(item: Item) -> bool {
    let name = fold(path::stem(item.document.path()));
    let words: Vec<_> = name.split(' ').skip(fold(item.id().as_str()).split(' ').count()).collect();
    !words.is_empty() && words.iter().all(|word| is_among(word, COMPANIONS))
}

/// `REQ-009-export.de.md` and `REQ-009-export-design.md` go with `REQ-009-export.md`.
fn is_same_requirement(one: Item, other: Item) -> bool {
    let [one_name, other_name] = [one, other].map(|item| {
        let stem = path::stem(item.document.path());
        let translated =
            stem.rsplit_once('.').filter(|(_, end)| end.starts_with(char::is_alphabetic));
        fold(translated.map_or(stem, |(name, _)| name))
    });
    let goes_with = |long: &str, short: &str| {
        long.strip_prefix(short)
            .is_some_and(|rest| rest.split_whitespace().all(|word| is_among(word, COMPANIONS)))
    };
    goes_with(&one_name, &other_name) || goes_with(&other_name, &one_name)
}
