//! The one grammar of lists and ranges of IDs: `FR-004/005`, `AC-1 to 3`, `1.1-1.4, 2`. Documents of
//! every format, code and test reports are all read with it. Each says only how it writes one ID.

use std::sync::LazyLock;

use super::numbers::{digits, number};
use crate::model::id::{Citation, Id, IdKind, Mention};
use crate::text::markdown::Text;
use crate::text::vocabulary::{is_any, strip_word};

const LIST_SEPARATORS: [char; 8] = [',', '、', '/', '+', '&', ';', '・', 'と'];

const RANGE_JOINERS: &str = "to|up to|through|thru|until|-|--|–|—|..|...|…|~|〜|～|→|a|à|ad|al|all'|fino a|fino ad|fino al|\
                       jusqu'à|jusqu’à|bis|bis zu|hasta|hasta el|até|tot|tot en met|t/m|do|по|до|till|から|至|到|부터";

/// The longest of those in bytes, with its spaces.
pub const LONGEST_JOINER: usize = 16;

pub fn joins_a_range(between: &str) -> bool {
    static JOINERS: LazyLock<Vec<&str>> = LazyLock::new(|| RANGE_JOINERS.split('|').collect());
    is_any(between.trim(), &JOINERS)
}

/// An ID at the start of a text.
pub struct Leading<'a> {
    pub id: Id,
    /// The characters that stand for it, and that a fix may rewrite.
    pub written: &'a str,
    pub rest: &'a str,
}

impl Leading<'_> {
    pub fn mention(&self, text: &Text) -> Mention {
        Mention { id: self.id.clone(), span: text.span_of(self.written) }
    }
}

/// One member of a list: an ID, or a range from `first` to `last`.
pub struct Member<'a> {
    pub first: Leading<'a>,
    pub last: Option<Leading<'a>>,
}

/// How one ID is written.
pub trait Notation: Sized {
    /// The ID that is written out at the start of `text`.
    fn read<'a>(&self, text: &'a str) -> Option<Leading<'a>>;

    /// What a bare number means in a list, after this ID.
    fn bare(&self, _before: &Id, _number: &str) -> Option<Id> {
        None
    }

    /// The list that opens with `first`, and what follows that list.
    fn members<'a>(&self, mut first: Leading<'a>) -> (Vec<Member<'a>>, &'a str) {
        let mut members = Vec::new();
        let mut rest = loop {
            let last = range_end(self, &first);
            let end = last.as_ref().unwrap_or(&first);
            let (next, rest) = (next_member(self, end), end.rest);
            members.push(Member { first, last });
            match next {
                Some(next) => first = next,
                None => break rest,
            }
        };
        // The later links of `A → B → C` open no range.
        while let Some(first) =
            rest.trim_start().strip_prefix('→').and_then(|next| self.read(next.trim_start()))
        {
            rest = first.rest;
            members.push(Member { first, last: None });
        }
        (members, rest)
    }

    /// The same, with each ID's place in the file.
    fn list<'a>(&self, text: &Text, first: Leading<'a>) -> (Vec<Citation>, &'a str) {
        let (members, rest) = self.members(first);
        let cited = |member: Member| Citation {
            first: member.first.mention(text),
            last: member.last.map(|last| last.mention(text)),
        };
        (members.into_iter().map(cited).collect(), rest)
    }

    /// The members of every list in `text`.
    fn all_in(&self, text: &Text) -> Vec<Citation> {
        let mut found = Vec::new();
        each_word(text, |word| {
            let (list, rest) = self.list(text, self.read(word)?);
            found.extend(list);
            Some(rest)
        });
        found
    }
}

pub type ReadId = for<'a> fn(&'a str) -> Option<Leading<'a>>;

/// A function that reads one ID is a notation.
impl Notation for ReadId {
    fn read<'a>(&self, text: &'a str) -> Option<Leading<'a>> {
        self(text)
    }
}

/// The ID that ends a range from `first`, if one follows it.
pub fn range_end<'a>(notation: &impl Notation, first: &Leading<'a>) -> Option<Leading<'a>> {
    let opens = |byte: u8| byte.is_ascii_digit() || byte.is_ascii_uppercase() || byte == b'#';
    let gap = first.rest.bytes().take(LONGEST_JOINER).position(opens)?;
    // In `AC-1 thru -3` the dash is part of the number.
    let has_dash = first.rest[..gap].strip_suffix(" -").is_some_and(joins_a_range);
    let (joiner, after) = first.rest.split_at(gap - usize::from(has_dash));
    if !joins_a_range(joiner) || joiner.contains('\n') {
        return None;
    }
    let is_tight = !joiner.contains(' ');
    let short = short_form(after, is_tight, |number| sibling(&first.id, number, joiner != "-"));
    let last = short.or_else(|| notation.read(after))?;
    // Tasks run on from one family to the next. Other IDs do not: `FR-1 → US-2` is a mapping.
    let is_alike = last.id.kind() == first.id.kind()
        && (last.id.family() == first.id.family() || first.id.kind() == IdKind::Task);
    // `A → B → C` gives an order, and spec-kit orders its tasks as `T001 → T005`.
    let is_order = joiner.contains('→')
        && (last.rest.trim_start().starts_with('→') || first.id.family() == "T");
    (is_alike && last.id > first.id && !is_order).then_some(last)
}

fn next_member<'a>(notation: &impl Notation, before: &Leading<'a>) -> Option<Leading<'a>> {
    let gap = before.rest.trim_start_matches(' ');
    let separated = gap.strip_prefix(LIST_SEPARATORS).map(|next| next.trim_start_matches(' '));
    let next = strip_word(separated.unwrap_or(gap), "and").map(str::trim_start).or(separated)?;
    let is_tight = before.rest.starts_with('/') && !before.rest.starts_with("/ ");
    let short = short_form(next, is_tight, |number| {
        notation.bare(&before.id, number).or_else(|| sibling(&before.id, number, true))
    });
    // `AC-1, 2026-01-05` goes on with a date.
    let is_complete = |own: &Leading| {
        let goes_on = own.rest.strip_prefix('-').is_some_and(|rest| digits(rest) > 0);
        !goes_on || range_end(notation, own).is_some()
    };
    short.filter(is_complete).or_else(|| notation.read(next))
}

/// A member that is written as its number alone: `4`, `#4` or `-004`. `is_tight` when no space
/// stands before it, as in `AC-1/2`.
fn short_form<'a>(
    text: &'a str,
    is_tight: bool,
    id_of: impl Fn(&str) -> Option<Id>,
) -> Option<Leading<'a>> {
    let (number, rest) = number(text.strip_prefix(['#', '-']).unwrap_or(text))?;
    let is_marked = !text.starts_with(number);
    let is_no_count =
        is_marked || is_padded(number) || number.contains('.') || is_tight || stands_alone(rest);
    let written = if text.starts_with('-') { &text[..=number.len()] } else { number };
    Some(Leading { id: id_of(number).filter(|_| is_no_count)?, written, rest })
}

fn is_padded(number: &str) -> bool {
    number.starts_with('0') && digits(number) > 1
}

/// `before` with `number` in place of its last numbers: `AC-7-3` and `4` give `AC-7-4`. With
/// `may_pad`, `FR-004` and `5` give `FR-005`.
fn sibling(before: &Id, number: &str, may_pad: bool) -> Option<Id> {
    let text = before.as_str();
    let is_digit = |c: char| c.is_ascii_digit();
    let starts = text.rmatch_indices(is_digit).map(|(at, _)| at);
    let start =
        starts.filter(|&at| !text[..at].ends_with(is_digit)).nth(number.matches('.').count())?;
    let (kept, own) = text.split_at(start);
    let id = if digits(own) == digits(number) || !is_padded(own) && !is_padded(number) {
        let test = if before.is_test() { "-TEST" } else { "" };
        Id::new(&format!("{kept}{number}{test}"), before.kind())
    } else {
        let is_shorter = may_pad && digits(number) < digits(own);
        before.with_number(number.parse().ok().filter(|_| is_shorter)?)
    };
    // A lower number after `AC-7-3` is more likely the start of another ID than `AC-7-1`.
    (!kept.contains(is_digit) || id > *before).then_some(id)
}

/// Whether a number that `rest` follows stands by itself, unlike the one in `12 cases` or `80%`.
pub fn stands_alone(rest: &str) -> bool {
    let next = rest.trim_start_matches(' ');
    let ends = |c: char| !c.is_alphanumeric() && c != '%' || LIST_SEPARATORS.contains(&c);
    next.chars().next().is_none_or(ends)
        || ["and", "to", "through"].iter().any(|word| strip_word(next, word).is_some())
}

/// Splits off the letters and digits that start `text`, with each single one of `joiners` among them.
fn joined_by<const N: usize>(text: &str, joiners: [u8; N]) -> (&str, &str) {
    let (bytes, mut end) = (text.as_bytes(), 0);
    loop {
        end += bytes[end..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        match bytes[end..] {
            [joiner, next, ..]
                if end > 0 && joiners.contains(&joiner) && next.is_ascii_alphanumeric() =>
            {
                end += 1
            }
            _ => return text.split_at(end),
        }
    }
}

/// Splits off the token that starts `text`: `AC-1.2`, `test_ac_1`, `spec.md`.
pub fn token(text: &str) -> (&str, &str) {
    joined_by(text, *b"-._")
}

/// Offers `read` the text from the start of each word on, up to the last digit, since every ID has one.
/// It returns what it leaves unread.
pub fn each_word<'a>(text: &'a str, mut read: impl FnMut(&'a str) -> Option<&'a str>) {
    let after_last_digit = text.bytes().rev().take_while(|byte| !byte.is_ascii_digit()).count();
    let mut rest = text;
    while rest.len() > after_last_digit
        && let Some(start) = rest.find(char::is_alphanumeric)
    {
        let word = &rest[start..];
        // `other-spec#FR-001` belongs to another document, and `https://a.example/FR-001` to a site.
        let before = &text[..text.len() - word.len()];
        let is_foreign =
            before.strip_suffix('#').is_some_and(|b| b.ends_with(char::is_alphanumeric))
                || before.ends_with(['/', '=']) && ends_in_a_url(before);
        let skipped = || &word[word.ceil_char_boundary(joined_by(word, *b"-_").0.len().max(1))..];
        rest = if is_foreign { None } else { read(word) }.unwrap_or_else(skipped);
    }
}

fn ends_in_a_url(text: &str) -> bool {
    let near =
        &text[text.ceil_char_boundary(text.len().saturating_sub(super::paths::LONGEST_PATH))..];
    near.rsplit([' ', '\t', '\n']).next().is_some_and(|word| word.contains("://"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::code::Form;
    use crate::syntax::code_words;
    use crate::syntax::key::{Key, KnownForms};
    use crate::syntax::numbers::{Prefixed, prefixed};
    use crate::syntax::schemes::{OPEN, STANDARD};
    use crate::text::prose::join;

    const PREFIXED: ReadId = |text| {
        let Prefixed { whole, rest, .. } = prefixed(text)?;
        Some(Leading { id: Id::new(whole, IdKind::Requirement), written: whole, rest })
    };

    fn cited(notation: &impl Notation, line: &str) -> String {
        let found = notation.all_in(&Text::verbatim(line, 0));
        join(found.iter().map(|cited| join(cited.ends().map(|end| &end.id), "..")), " ")
    }

    #[test]
    fn every_notation_reads_a_list_alike() {
        for (line, expected) in [
            ("AC-1 to AC-3", "AC-1..AC-3"),
            ("AC-1–AC-3, AC-5-AC-7", "AC-1..AC-3 AC-5..AC-7"),
            ("AC-1..3; AC-5…AC-7; AC-8–9", "AC-1..AC-3 AC-5..AC-7 AC-8..AC-9"),
            ("AC-1 thru -3, AC-5 至 AC-7", "AC-1..AC-3 AC-5..AC-7"),
            ("AC-001 → AC-003", "AC-001..AC-003"),
            ("AC-001 and 003", "AC-001 AC-003"),
            ("AC-004/005, and 009.", "AC-004 AC-005 AC-009"),
            ("AC-1, 3, 5 – 7, AC-9, 12 cases", "AC-1 AC-3 AC-5..AC-7 AC-9"),
            ("AC-1/2, -4", "AC-1 AC-2 AC-4"),
            ("AC-1.1/2 and 2.3", "AC-1.1 AC-1.2 AC-2.3"),
            ("AC-1、AC-3; AC-5.", "AC-1 AC-3 AC-5"),
            ("__AC-1__", "AC-1"),
            ("AC-1 → AC-3 → AC-5", "AC-1 AC-3 AC-5"),
            ("AC-1 - 95% of runs, AC-2, 2026-01-05", "AC-1 AC-2"),
            ("other#AC-1 post-AC-2 AC-6.x", ""),
        ] {
            assert_eq!(cited(&STANDARD, line), expected, "{line}");
            assert_eq!(cited(&OPEN, line), expected, "{line}");
            assert_eq!(cited(&PREFIXED, line), expected, "{line}");
            let in_code = code_words::find(line, line, Form::Text, &KnownForms::of("AC-1 AC-1.1"));
            let ends = in_code.iter().flat_map(|own| [&own.first].into_iter().chain(&own.last));
            assert_eq!(join(ends.map(|end| &end.key.plain), "-"), Key::plain(expected), "{line}");
        }
    }

    #[test]
    fn a_hyphen_joins_a_range_where_the_notation_has_no_such_id() {
        assert_eq!(cited(&PREFIXED, "FR-001-010 FR-011-2"), "FR-001..FR-010 FR-011-2");
        assert_eq!(cited(&PREFIXED, "(FR1-5, 7) FR-1.1-3"), "FR1..FR5 FR7 FR-1.1..FR-1.3");
        assert_eq!(cited(&STANDARD, "(C1-C8). AC-003-*, MAC-1, AC-T-1"), "C1..C8");
    }

    #[test]
    fn an_arrow_between_spec_kit_s_tasks_gives_an_order() {
        assert_eq!(cited(&PREFIXED, "T001 → T005, T031-MIN"), "T001 T005 T031-MIN");
    }

    #[test]
    fn a_short_member_is_only_its_digits() {
        let text = Text::verbatim("see FR-004/005", 0);
        assert_eq!(&text[PREFIXED.all_in(&text)[1].first.span.range()], "005");
    }
}
