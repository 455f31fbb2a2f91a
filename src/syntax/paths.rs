//! The paths and names that a text writes.

use std::collections::BTreeSet;

use crate::text::markdown::{Mark, Text};
use crate::text::prose::is_alphanumeric;

/// A longer word is no path.
pub const LONGEST_PATH: usize = 512;

fn is_in_path(c: char) -> bool {
    matches!(c, 'a'..='z' | '/' | '\\' | '.' | '_' | '-' | '@' | '%')
        || c != ' ' && is_alphanumeric(c)
}

fn trimmed(word: &str) -> Option<&str> {
    let word = word.trim_end_matches(['.', '/']).trim_matches(['@', '-']);
    (1..=LONGEST_PATH).contains(&word.len()).then_some(word)
}

/// Whatever may be a path or a name.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| !is_in_path(c)).filter_map(trimmed)
}

/// The words that have an extension, in the order of the text.
pub fn files(text: &str) -> impl Iterator<Item = &str> {
    let mut read = 0;
    memchr::memchr_iter(b'.', text.as_bytes()).filter_map(move |dot| {
        text.as_bytes().get(dot + 1).filter(|next| dot >= read && next.is_ascii_alphabetic())?;
        let start = read + text[read..dot].trim_end_matches(is_in_path).len();
        read = text.len() - text[dot..].trim_start_matches(is_in_path).len();
        trimmed(&text[start..read])
    })
}

/// Those of `files` that are wanted, each once.
pub fn distinct_files(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let found: BTreeSet<_> = files(text).filter(|word| is_wanted(word)).collect();
    found.into_iter().map(String::from).collect()
}

/// For each link in `text` whose words have no number, the file that it leads to, and the ID that its
/// anchor may start with.
pub fn anchors<'a>(source: &'a str, text: &'a Text) -> impl Iterator<Item = (&'a str, Text)> {
    text.marked().filter_map(|(words, mark)| {
        let Mark::Link(target, link) = mark else { return None };
        let (file, anchor) = target.split_once('#').filter(|_| !target.contains("//"))?;
        let start = source.get(..link.end)?.strip_suffix(')')?.strip_suffix(anchor)?.len();
        let is_alone = !words.contains(|c: char| c.is_ascii_digit());
        is_alone.then(|| (file, Text::verbatim(&id_in(anchor), start)))
    })
}

/// `FR-002` for the anchor `fr-002-mail`.
pub fn id_in(anchor: &str) -> String {
    let number = anchor.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '-');
    let title = number.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    anchor[..anchor.len() - title.len()].trim_end_matches(['-', '.']).to_ascii_uppercase()
}
