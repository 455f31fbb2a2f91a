//! `FR1`, `UJ-1`, `CAP-1`, `Epic 1`, story `1.2`, and a story's `AC1`.

use crate::model::id::{Id, IdKind, IdScheme, Numbering};
use crate::syntax::lists::{Leading, ReadId};
use crate::syntax::numbers::{number, prefixed};
use crate::text::vocabulary::after_word;

pub const STORY: IdKind = IdKind::UseCase;
pub const EPIC: IdKind = IdKind::Slice;
/// A user journey (`UJ-1`) or a success metric (`SM-1`). It keeps its meaning, and no test proves it.
pub const GOAL: IdKind = IdKind::Row;

pub static PLAN_SCHEME: IdScheme = IdScheme { kind_of: plan_kind, numbering: Numbering::Written };
pub static STORY_SCHEME: IdScheme =
    IdScheme { kind_of: criterion_kind, numbering: Numbering::Positional };

/// What any file may cite.
pub static GRAMMAR: ReadId = planned;
pub static REQUIREMENTS: ReadId = requirement;
pub static CRITERIA: ReadId = criterion;

fn is_dotted(word: &str) -> bool {
    number(word).is_some_and(|(number, rest)| rest.is_empty() && number.contains('.'))
}

fn plan_kind(word: &str) -> Option<IdKind> {
    let whole = planned(word).filter(|found| found.rest.is_empty());
    whole.map(|found| found.id.kind()).or(is_dotted(word).then_some(STORY))
}

fn criterion_kind(word: &str) -> Option<IdKind> {
    (is_dotted(word) || criterion(word).is_some_and(|found| found.rest.is_empty()))
        .then_some(IdKind::Criterion)
}

fn requirement(text: &str) -> Option<Leading<'_>> {
    let own = prefixed(text)?;
    let kind = match own.family {
        "FR" | "NFR" | "CAP" => IdKind::Requirement,
        "UJ" | "SM" => GOAL,
        _ => return None,
    };
    Some(Leading { id: Id::new(own.whole, kind), written: own.whole, rest: own.rest })
}

/// A capability of a product's `SPEC.md`.
pub fn is_capability(id: &Id) -> bool {
    id.family() == "CAP"
}

fn numbered<'a>(text: &'a str, words: &[&str]) -> Option<(&'a str, &'a str)> {
    number(words.iter().find_map(|word| after_word(text, word))?.trim_start_matches([' ', '#']))
}

pub fn story(text: &str) -> Option<Leading<'_>> {
    let words = ["story", "stories", "user story", "故事", "ストーリー", "historia", "스토리"];
    let (written, rest) = numbered(text, &words)?;
    written.contains('.').then(|| Leading { id: Id::new(written, STORY), written, rest })
}

pub fn epic(text: &str) -> Option<Leading<'_>> {
    let (written, rest) = numbered(text, &["epics", "epic", "史诗", "エピック", "에픽"])?;
    Some(Leading { id: epic_numbered(written), written, rest })
}

pub fn epic_numbered(number: &str) -> Id {
    Id::new(&format!("Epic {number}"), EPIC)
}

fn planned(text: &str) -> Option<Leading<'_>> {
    requirement(text).or_else(|| story(text)).or_else(|| epic(text))
}

pub fn criterion_at(place: &str) -> Id {
    Id::new(&format!("AC{place}"), IdKind::Criterion)
}

/// `AC1`, `AC 1`, `AC: #1` or `AC: 1.2.1`.
fn criterion(text: &str) -> Option<Leading<'_>> {
    let label = text.strip_prefix("AC")?;
    let after = label.strip_prefix('s').unwrap_or(label).trim_start_matches([' ', ':', '#', '-']);
    let (number, rest) = number(after)?;
    let is_bare = label[..label.len() - after.len()].contains(':') && number.contains('.');
    let id = if is_bare { Id::new(number, IdKind::Criterion) } else { criterion_at(number) };
    let written = text.get(..id.as_str().len()).filter(|token| *token == id.as_str());
    Some(Leading { written: written.unwrap_or(number), id, rest })
}

/// The ID that a criterion starts with: a label, `1.2.1`, or the `1.` of a heading.
pub fn opening_criterion(text: &str) -> Option<Leading<'_>> {
    criterion(text).or_else(|| {
        let (written, rest) = number(text)?;
        let id = match written.contains('.') {
            true => Id::new(written, IdKind::Criterion),
            false => rest.starts_with(['.', ')']).then(|| criterion_at(written))?,
        };
        Some(Leading { id, written, rest })
    })
}
