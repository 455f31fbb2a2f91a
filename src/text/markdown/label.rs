//! Names and labels, compared without their typography.

use super::{Mark, Text};
use crate::text::source::Span;
use crate::text::vocabulary::after_word;

/// Lower-case words, one space apart: `Mitigation / Fix` and `mitigation_fix` are the same.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if !folded.is_empty() {
            folded.push(' ');
        }
        match word.is_ascii() {
            true => folded.push_str(word),
            false => folded.extend(word.chars().flat_map(char::to_lowercase)),
        }
    }
    folded.make_ascii_lowercase();
    folded
}

/// A heading, folded and without its section number.
pub fn heading_name(heading: &str) -> String {
    let mut name = fold(heading);
    let numbers =
        name.split_inclusive(' ').take_while(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    name.drain(..numbers.map(str::len).sum::<usize>());
    name
}

/// A line of the form `Label: value`.
#[derive(Debug)]
pub struct Labelled<'a> {
    /// Folded, and without a qualifier in parentheses.
    pub label: String,
    pub value: &'a str,
}

/// As `labelled`, for a line whose first word is one of these, which is far quicker to rule out.
pub fn labelled_as<'a>(line: &'a str, first_words: &[&str]) -> Option<Labelled<'a>> {
    let start = undecorated(line);
    first_words.iter().find_map(|word| after_word(start, word))?;
    labelled(line)
}

/// Splits at the first colon or spaced dash outside parentheses.
pub fn labelled(line: &str) -> Option<Labelled<'_>> {
    const LONGEST_LABEL: usize = 160;
    let start = &line.as_bytes()[..line.len().min(4 * LONGEST_LABEL)];
    // The first byte of each dash will do to pass over most lines.
    memchr::memchr3(b':', b'-', "—".as_bytes()[0], start)?;
    let mut depth = 0usize;
    let mut label = String::with_capacity(LONGEST_LABEL);
    for (at, c) in line.char_indices().take(LONGEST_LABEL) {
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            '\n' => return None,
            _ if depth > 0 => {}
            ':' | '—' | '–' | '-' if c == ':' || c == '—' || label.ends_with(' ') => {
                let value = line[at..].trim_start_matches(c);
                // `**Label: **` is not bold, so its asterisks are still there.
                let value = value.trim_start_matches(['*', ' ', '\n']).trim_end();
                let label = fold(&label);
                if !label.is_empty() {
                    return Some(Labelled { label, value });
                }
            }
            _ => label.push(c),
        }
    }
    None
}

/// Each `**Label:** value` that does not lie at the start of one line, as after a formatter has
/// rewrapped them. The value runs to the end of its line, or to the next such label.
pub fn bold_fields(text: &Text) -> impl Iterator<Item = Labelled<'_>> {
    let bold = text.marked_as(Mark::Strong).map(|part| Span::of(part, text));
    let is_label = |at: &Span| text[at.range()].ends_with(':') || text[at.end..].starts_with(':');
    let mut labels = bold.filter(is_label).peekable();
    let fields = std::iter::from_fn(move || {
        let label = labels.next()?;
        let end = labels.peek().map_or(text.len(), |next| next.start.max(label.end));
        Some((label, &text[label.end..end]))
    });
    fields.filter_map(|(label, after)| {
        let value = after.trim_start_matches([':', ' ', '\n']).lines().next()?.trim_end();
        let opens_line = label.start == 0 || text[..label.start].ends_with('\n');
        let wraps = text[label.start..Span::of(value, text).start].contains('\n');
        (!opens_line || wraps).then(|| Labelled { label: fold(&text[label.range()]), value })
    })
}

/// The text after the colon or dash that follows an ID, passing over remarks in parentheses.
pub fn strip_separator(after_id: &str) -> Option<&str> {
    let mut rest = after_id.trim_start_matches(['*', ' ']);
    while let Some(remark) = rest.strip_prefix(['(', '[']) {
        rest = remark.split_once([')', ']'])?.1.trim_start_matches(['*', ' ']);
    }
    const SEPARATORS: [char; 10] = [':', '—', '–', '―', '−', '-', '.', ')', '·', '→'];
    let text = rest.strip_prefix("--").or_else(|| rest.strip_prefix(SEPARATORS))?;
    Some(text.trim_start_matches(['*', ' ', '\n']))
}

/// Text that only holds the place of something still to be written.
pub fn is_placeholder(text: &str) -> bool {
    let text = text.trim().trim_end_matches('.');
    let enclosed = [('[', ']'), ('<', '>'), ('{', '}')].iter().any(|&(open, close)| {
        let inside = text.strip_prefix(open).and_then(|rest| rest.strip_suffix(close));
        inside.is_some_and(|inside| !inside.trim_end_matches(close).contains(close))
    });
    let to_do = text
        .strip_prefix("TODO")
        .is_some_and(|rest| !rest.trim_start().starts_with(char::is_alphabetic))
        || awaits_its_value(text);
    if enclosed || text.len() >= 60 {
        return enclosed || to_do;
    }
    let folded = fold(text) + " ";
    let opens = |word: &&str| folded.strip_prefix(word).is_some_and(|rest| rest.starts_with(' '));
    folded == " "
        || to_do
        || ["tbd", "tbc", "tba", "to be defined", "to be determined"].iter().any(opens)
        || ["todo ", "placeholder ", "xxx ", "to be written "].contains(&folded.as_str())
}

/// `Form of the warning: TODO, see question 4`, which names a subject and says nothing of it yet.
fn awaits_its_value(text: &str) -> bool {
    /// More than this is a statement, of which only a detail is open.
    const LONGEST_SUBJECT: usize = 8;
    let mut markers = ["TODO", "TBD", "TBC"].iter().filter_map(|marker| text.split_once(marker));
    markers.any(|(subject, rest)| {
        let is_value = subject.trim_end().ends_with([':', '—', '–', '-', '=', '(', '[']);
        is_value
            && subject.split_whitespace().count() <= LONGEST_SUBJECT
            && !rest.trim_start().starts_with(char::is_alphanumeric)
    })
}

/// What follows an emoji in the form `:tada:`, when `text` starts with one.
pub fn past_shortcode(text: &str) -> Option<&str> {
    let name = text.strip_prefix(':')?;
    let is_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_+-".contains(c);
    let rest = name.trim_start_matches(is_name);
    Some(rest.strip_prefix(':').filter(|_| rest.len() < name.len())?.trim_start())
}

/// A heading or an item without the emoji or markup that opens it.
pub fn undecorated(text: &str) -> &str {
    text.trim_start_matches(|c: char| !c.is_alphanumeric())
}

/// What stands in parentheses or brackets.
pub fn remarks(text: &str) -> impl Iterator<Item = &str> {
    text.split(['(', '[']).skip(1).filter_map(|part| part.split([')', ']']).next())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_the_same_in_every_spelling() {
        for line in ["PRD Reference: a.md", "**PRD Reference: ** a.md", "prd-reference (v2) — a.md"]
        {
            let found = labelled(line).unwrap();
            assert_eq!((found.label.as_str(), found.value), ("prd reference", "a.md"));
        }
        assert_eq!(heading_name("3.1 SUCCESS  Criteria"), "success criteria");
    }

    #[test]
    fn a_tagged_sentence_is_no_placeholder() {
        assert!(is_placeholder("[Describe the outcome]") && is_placeholder("TBD."));
        assert!(!is_placeholder("[explicit] Users sign in once [ADR-2]"));
        assert!(is_placeholder("Form of the warning: TODO, see question 4"));
        assert!(is_placeholder("Retention period (TBD)") && !is_placeholder("Export: TODO lists"));
        assert!(!is_placeholder("TODO items can be archived"));
    }
}
