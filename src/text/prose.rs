//! The wording that messages share.

use std::fmt::Display;

use itertools::Itertools;

/// How many names a message or a note lists before it counts the rest.
pub const NAMED: usize = 5;

/// `1 row`, `2 rows`.
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun) {
        (1, _) => format!("1 {noun}"),
        (_, "criterion") => format!("{n} criteria"),
        (_, "entry") => format!("{n} entries"),
        _ => format!("{n} {noun}s"),
    }
}

pub fn join<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().join(separator)
}

/// A comma-separated list that stops after `most` items and counts the rest.
pub fn list<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = join(items.by_ref().take(most), ", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// `a, b or c`.
pub fn choices<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    match &items.into_iter().collect_vec()[..] {
        [most @ .., last] if !most.is_empty() => format!("{} or {last}", join(most, ", ")),
        one => join(one, ""),
    }
}

pub fn one_line(text: &str) -> String {
    let trimmed = text.trim();
    if trimmed.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && !trimmed.contains("  ") {
        return trimmed.into();
    }
    text.split_whitespace().collect_vec().join(" ")
}

/// One line of at most `most` characters.
pub fn shorten(text: &str, most: usize) -> String {
    let line = one_line(text);
    if line.chars().nth(most).is_none() {
        return line;
    }
    let kept: String = line.chars().take(most.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end())
}

/// A user's value as a message shows it.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", shorten(text, 100))
}

/// The candidate that takes the fewest edits to reach from `wanted`.
pub fn nearest<'a>(wanted: &str, among: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = shorten(wanted, 200).to_lowercase();
    among
        .into_iter()
        .min_by_key(|candidate| strsim::osa_distance(&wanted, &candidate.to_lowercase()))
}

/// A path as one word of a command that the reader may paste into a shell.
pub fn shell_word(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || "/._-:".contains(c)) && !text.starts_with('-') {
        return text.into();
    }
    let dot = if text.starts_with('-') { "./" } else { "" };
    format!("'{dot}{}'", text.replace('\'', r"'\''"))
}

/// `char::is_alphanumeric`, which is slow for the common letters of Chinese and Japanese.
pub fn is_alphanumeric(c: char) -> bool {
    matches!(c, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '\u{4e00}'..='\u{9fff}') || c.is_alphanumeric()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_choice_may_hold_a_comma() {
        assert_eq!(super::choices(["adds, twice"]), "adds, twice");
        assert_eq!(super::choices(["a", "b", "c, d"]), "a, b or c, d");
    }
}
