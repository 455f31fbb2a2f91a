//! Requirement `1`, and its criterion `1.2`.

use crate::model::id::{Id, IdKind, IdScheme, Numbering};
use crate::syntax::lists::{Leading, Notation};
use crate::syntax::numbers::{number, prefixed};
use crate::text::prose::join;
use crate::text::vocabulary::after_word;

pub static SCHEME: IdScheme = IdScheme { kind_of, numbering: Numbering::Positional };

/// In a list, any number is a whole ID: `1.2, 3` cites requirement 3.
pub struct Numbers;

impl Notation for Numbers {
    fn read<'a>(&self, text: &'a str) -> Option<Leading<'a>> {
        member(text)
    }

    fn bare(&self, _before: &Id, number: &str) -> Option<Id> {
        Some(id("", number))
    }
}

/// "Requirement" and its plural. Of two that start alike, the longer comes first.
const WORDS: &str = "requirements|requirement|requisitos|requisito|requisiti|requerimientos|requerimiento|reqs|req.|req|\
                     anforderungen|anforderung|exigences|exigence|要件|需求|要求|요구사항|요구 사항|\
                     Требования|Требование|требования|требование";

/// The prefixes that only say "requirement", so that `REQ-1.2` is `1.2`.
const PLAIN: [&str; 6] = ["REQ", "R", "FR", "RF", "US", "AC"];

/// The prefix of non-functional requirements, which are counted apart.
pub const APART: &str = "NFR-";

fn kind_of(word: &str) -> Option<IdKind> {
    let (number, rest) = number(word.strip_prefix(APART).unwrap_or(word))?;
    rest.is_empty().then(|| kind(number))
}

fn kind(number: &str) -> IdKind {
    if number.contains('.') { IdKind::Criterion } else { IdKind::Requirement }
}

/// The ID without padding, so that `01.02` is `1.2`.
pub fn id(prefix: &str, number: &str) -> Id {
    let unpadded = number.split('.').map(|part| {
        let zeros = part.bytes().zip(part.bytes().skip(1));
        &part[zeros.take_while(|(own, next)| *own == b'0' && next.is_ascii_digit()).count()..]
    });
    Id::new(&format!("{prefix}{}", join(unpadded, ".")), kind(number))
}

/// What follows the word "requirement", in any of its languages.
pub fn after_requirement(text: &str) -> Option<&str> {
    const INITIALS: [char; 11] = ['R', 'r', 'A', 'a', 'E', 'e', '要', '需', '요', 'Т', 'т'];
    let words = text.starts_with(INITIALS).then(|| WORDS.split('|'))?;
    let mut rests = words.filter_map(|word| after_word(text, word));
    rests.find(|rest| !rest.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// `1.2`, `Requirement 1.2`, `R1.2` or `NFR-1`, where an ID is expected.
pub fn member(text: &str) -> Option<Leading<'_>> {
    let worded = after_requirement(text).map(|rest| rest.trim_start_matches([' ', '-', '#']));
    let (prefix, after) = match prefixed(text).filter(|_| worded.is_none()) {
        Some(own) if own.prefix.trim_end_matches('-') != own.family => return None,
        Some(own) if own.family == "NFR" => (APART, &text[own.prefix.len()..]),
        Some(own) if PLAIN.contains(&own.family) => {
            // `AC2` does not say whose second criterion it is.
            let is_clear = own.family != "AC" || own.number.contains('.');
            ("", is_clear.then(|| &text[own.prefix.len()..])?)
        }
        _ => match (text.strip_prefix("NFR "), text.strip_prefix("AC ")) {
            (Some(after), _) => (APART, after),
            (_, Some(after)) if number(after)?.0.contains('.') => ("", after),
            _ => ("", worded.unwrap_or(text)),
        },
    };
    let (written, rest) = number(after)?;
    Some(Leading { id: id(prefix, written), written, rest })
}
