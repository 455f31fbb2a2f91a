//! The parts of one ID: its prefix and its number.

use crate::model::id::Id;

/// More digits than this make a date, a port or a hash.
const MOST_DIGITS: usize = 4;

pub fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// Splits off the `4`, `1.2` or `020b` that `text` starts with.
pub fn number(text: &str) -> Option<(&str, &str)> {
    let bytes = text.as_bytes();
    let is_word = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    let mut end = 0;
    loop {
        end += Some(digits(&text[end..])).filter(|run| (1..=MOST_DIGITS).contains(run))?;
        end += usize::from(bytes.get(end).is_some_and(|b| b.is_ascii_lowercase() && *b != b'x'));
        match bytes.get(end) {
            Some(b'.') if is_word(end + 1) => end += 1,
            _ => return (!is_word(end)).then(|| text.split_at(end)),
        }
    }
}

/// An ID such as `FR-001`, `FR12`, `FR-UX1` or `T031-MIN`, in its parts.
pub struct Prefixed<'a> {
    /// The letters that it starts with.
    pub family: &'a str,
    /// All that stands before its number.
    pub prefix: &'a str,
    pub number: &'a str,
    pub whole: &'a str,
    pub rest: &'a str,
}

pub fn prefixed(text: &str) -> Option<Prefixed<'_>> {
    const MOST_TAGS: usize = 3;
    let capitals = |text: &str| text.bytes().take_while(u8::is_ascii_uppercase).count();
    let family = Some(&text[..capitals(text)]).filter(|family| !family.is_empty())?;
    let mut after = &text[family.len()..];
    for _ in 0..=MOST_TAGS {
        let Some(tag) = after.strip_prefix('-') else { break };
        let word = tag.bytes().take_while(|b| b.is_ascii_uppercase() || b.is_ascii_digit()).count();
        let is_whole = capitals(tag) > 0 && !tag[..word].ends_with(|c: char| c.is_ascii_digit());
        after = &tag[if is_whole { word } else { capitals(tag) }..];
    }
    let (number, mut rest) = number(after)?;
    if let Some(tail) = rest.strip_prefix('-') {
        // `FR-011-016` is a range. `FR-011-2` and `T031-MIN` are parts of what they start with.
        let is_part = |part: &str| {
            (part.len(), part) <= (number.len(), number)
                || number.starts_with('0') && part.len() != number.len()
        };
        let (suffix, beyond) = tail.split_at(capitals(tail));
        let goes_on =
            beyond.trim_start_matches('-').starts_with(|c: char| c.is_ascii_alphanumeric());
        match self::number(tail) {
            Some((part, beyond)) if is_part(part) && !number.contains('.') => rest = beyond,
            None if !suffix.is_empty() && !goes_on => rest = beyond,
            _ => {}
        }
    }
    let (prefix, whole) = (&text[..text.len() - after.len()], &text[..text.len() - rest.len()]);
    Some(Prefixed { family, prefix, number, whole, rest })
}

/// What stands before the number that follows an ID's last capital: `FR-UX` for `FR-UX1.2`.
pub fn prefix_of(id: &Id) -> &str {
    let text = id.as_str();
    let numbered = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let Some(capital) = numbered.rfind(|c: char| c.is_ascii_uppercase()) else { return "" };
    let gap = text[capital..].find(|c: char| c.is_ascii_digit()).unwrap_or_default();
    &text[..capital + gap]
}

/// The `001` of a feature's folder `001-photo-albums`, or the date that stands in its place.
pub fn feature_number(name: &str) -> Option<&str> {
    let (number, rest) = name.split_at(digits(name));
    (number.len() >= 3 && rest.starts_with(['-', '_'])).then_some(number)
}

/// The same, unless it starts a date, as in `20260301-093000-albums` or `2026-03-01-albums`.
pub fn serial_number(name: &str) -> Option<&str> {
    feature_number(name).filter(|number| {
        let next = digits(&name[number.len() + 1..]);
        number.len() < "20260301".len() && !(number.len() == "2026".len() && next == 2)
    })
}

/// A numeral that a list may reach, such as `iv` or `XII`.
pub fn is_roman(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| "ivxIVX".contains(c))
}

/// What follows the `a.`, `(b)`, `iv.` or `1.2` of a list that Markdown does not know as one.
pub fn past_enumerator(line: &str) -> Option<&str> {
    let (mark, rest) = line.trim_start().split_once(' ')?;
    let inside = mark.trim_start_matches('(').strip_suffix(['.', ')']);
    let is_letter = |own: &str| own.len() == 1 && own.starts_with(char::is_alphabetic);
    let is_number = number(inside.unwrap_or(mark))
        .is_some_and(|(own, rest)| rest.is_empty() && (inside.is_some() || own.contains('.')));
    (is_number || inside.is_some_and(|own| is_letter(own) || is_roman(own)))
        .then(|| rest.trim_start())
}
