//! The paths and names that a text writes.

use crate::text::prose::is_alphanumeric;
use std::collections::BTreeSet;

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
