//! What Kiro, spec-kit, OpenSpec and BMAD share: task lists, lists of citations, and status words.

pub mod coverage;
pub mod criteria;
pub mod folders;
pub mod known;
pub mod lists;
pub mod page;
pub mod stale;
pub mod status;
pub mod tasks;
pub mod written;

use crate::model::claim::{Ids, Kind, Renumbering};
use crate::model::format::Format;
use crate::model::id::IdScheme;
use crate::text::path;

/// How many names a message or a note lists before it counts the rest.
pub const NAMED: usize = 5;

/// The place of these formats' rules in the manual.
pub const CHAPTER: u8 = 4;

/// Renumbering a draft is ordinary work in these workflows, so only what it leaves behind blocks.
pub const fn kind(
    name: &'static str,
    noun: &'static str,
    format: &'static dyn Format,
    ids: Ids,
    scheme: &'static IdScheme,
) -> Kind {
    Kind { scheme, renumbering: Renumbering::Follow, ..Kind::new(name, noun, format, ids) }
}

pub fn is_named(path: &str, name: &str) -> bool {
    path::file_name(path).eq_ignore_ascii_case(name)
}

/// What follows `word` in any case, whether or not a word ends there.
pub fn after_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let start = text.as_bytes().get(..word.len())?;
    start.eq_ignore_ascii_case(word.as_bytes()).then(|| text.get(word.len()..))?
}

/// A heading or an item without the emoji or markup that opens it.
pub fn undecorated(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_alphanumeric())
}
