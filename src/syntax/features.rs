//! The name of another feature beside a citation: `012 FR-002`, `spec 012's FR-002`,
//! `FR-002 of 012-rent`, or a link or path to its folder.

use super::numbers::digits;
use super::paths::LONGEST_PATH;
use crate::model::reference::{Reference, Role};
use crate::text::phrases::is_among;
use crate::text::source::{Source, Span};

const LABELS: &str = "spec specs feature";
/// These stand before an ID that is only a number, as in `User Story 2`.
const ID_WORDS: &str = "user story stories requirement requirements req ac";
const MARKUP: [char; 8] = [' ', '*', '_', '`', '[', ']', '§', '"'];
/// `, and ` is the longest that parts two members of a list.
const LONGEST_SEPARATOR: usize = 12;

/// Gives each reference in prose the words next to its list that may name a feature.
pub fn attach(references: &mut [Reference], source: &Source) {
    let end = |own: &Reference| own.citation.last.as_ref().unwrap_or(&own.citation.first).span.end;
    let is_one_list = |one: &Reference, next: &Reference| {
        let between = source.text.get(end(one)..next.citation.first.span.start);
        between.is_some_and(|gap| {
            let mut words = gap.split(|c: char| !c.is_alphanumeric());
            gap.len() <= LONGEST_SEPARATOR
                && !gap.contains(['\n', '|', '.', ';', '(', ')'])
                && words.all(|word| matches!(word, "" | "and" | "or"))
        })
    };
    let mut read = 0;
    for list in references.chunk_by_mut(is_one_list) {
        let (start, end) = (list[0].citation.first.span.start, end(&list[list.len() - 1]));
        // What belongs to the list before is no name: the `012` of `FR-011/012 T3`.
        let from = start.saturating_sub(LONGEST_PATH).max(if read <= start { read } else { 0 });
        let before = source.slice(Span::new(from, start)).rsplit('\n').next().unwrap_or_default();
        let after = source.slice(Span::new(end, source.text.len().min(end + LONGEST_PATH)));
        let after = after.lines().next().unwrap_or_default();
        let names = [name_before(before), name_after(after)];
        let names: Vec<_> = names.into_iter().flatten().map(String::from).collect();
        let is_prose = |role| matches!(role, Role::Prose | Role::Note | Role::Text);
        for reference in list.iter_mut().filter(|own| is_prose(own.role)) {
            reference.feature.clone_from(&names);
        }
        read = end;
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '/' | '.' | '_' | '-' | '#')
}

/// The last word of `text`, and what stands before it.
fn last_word(text: &str) -> (&str, &str) {
    let text = text.trim_end_matches(MARKUP);
    text.split_at(text.trim_end_matches(is_in_name).len())
}

/// The first word of `text`, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(MARKUP);
    text.split_at(text.len() - text.trim_start_matches(is_in_name).len())
}

fn is(word: &str, words: &str) -> bool {
    is_among(&word.to_ascii_lowercase(), words)
}

/// A plain word or number names a feature only when `is_labelled`, as in `spec 112`.
fn as_name(word: &str, is_labelled: bool) -> Option<&str> {
    let word = word.trim_matches(['#', '/']).trim_end_matches('.');
    let is_padded = digits(word) >= 3 && word.starts_with('0');
    let is_slug = word.contains(['-', '/']) && word.contains(char::is_lowercase);
    (is_padded || is_slug || is_labelled && !word.is_empty()).then_some(word)
}

fn name_before(text: &str) -> Option<&str> {
    let (mut rest, mut word) = last_word(text);
    while is(word, ID_WORDS) || is(word, LABELS) {
        (rest, word) = last_word(rest);
    }
    let owner = rest.strip_suffix(['\'', '’']).filter(|_| word == "s");
    if let Some(owner) = owner.or(rest.strip_suffix(':').filter(|_| word.is_empty())) {
        (rest, word) = last_word(owner);
    }
    match rest.strip_suffix(')').filter(|_| word.is_empty()) {
        Some(link) => as_name(link.rsplit_once("](")?.1, false).filter(|to| !to.contains(' ')),
        // A full stop ends the sentence that has the name.
        None => as_name(word, is(last_word(rest).1, LABELS)).filter(|_| !word.ends_with('.')),
    }
}

fn name_after(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(['*', '_', '`']);
    if let Some(link) = text.strip_prefix("](") {
        return as_name(first_word(link).0, false);
    }
    let remark = text.trim_start().strip_prefix('(');
    let (link_word, linked) = first_word(remark.unwrap_or(text));
    let mut rest = if is(link_word, "of in from") { linked } else { remark? };
    let mut is_labelled = false;
    loop {
        if let Some(link) = rest.trim_start().strip_prefix('[') {
            return as_name(first_word(link.split_once("](")?.1).0, false);
        }
        let (word, beyond) = first_word(rest);
        if !is(word, LABELS) && !is(word, "the") {
            let is_whole = remark.is_none() || beyond.trim_start_matches(MARKUP).starts_with(')');
            return as_name(word, is_labelled).filter(|_| is_whole);
        }
        (rest, is_labelled) = (beyond, is(word, LABELS));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_counts_only_next_to_the_citation() {
        for (line, expected) in [
            ("as in 012 @", "012"),
            ("spec 112's **@**", "112"),
            ("the `012-rent` spec §@", "012-rent"),
            ("012-rent: User Story @", "012-rent"),
            ("[Rent](../012-rent/spec.md) @", "../012-rent/spec.md"),
            ("[@](../012-rent/spec.md#rent)", "../012-rent/spec.md#rent"),
            ("@ of the feature 112.", "112"),
            ("@ in [the spec](../012-rent/)", "../012-rent"),
            ("@ (spec 012)", "012"),
            ("unlike spec 012, @", ""),
            ("see spec 012. @", ""),
            ("reuse spec 012 (@)", ""),
            ("HTTP 200 @ in 300 ms", ""),
            ("@ (012-rent has the same)", ""),
        ] {
            let (before, after) = line.split_once('@').unwrap();
            assert_eq!(name_before(before).or(name_after(after)).unwrap_or(""), expected, "{line}");
        }
    }
}
