//! An ID grammar, as a value that a document is read with.

use super::{Id, IdKind};

#[derive(Debug)]
pub struct IdScheme {
    /// What a whole token stands for, if it is an ID.
    pub kind_of: fn(&str) -> Option<IdKind>,
    pub numbering: Numbering,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Numbering {
    /// `REQ-001`
    Written,
    /// A place in a list, which moves whenever an item is inserted above it.
    Positional,
    /// A name, which has no order and no successor.
    Named,
}

/// What the configuration says of families of IDs, in upper case.
#[derive(Debug, Default, Clone, PartialEq, Eq, Hash)]
pub struct Families {
    /// These are requirement IDs, wherever they are defined.
    pub required: Vec<String>,
    /// These never are.
    pub ignored: Vec<String>,
}

impl Families {
    pub fn requires(&self, word: &str) -> bool {
        self.required.iter().any(|family| is_of(word, family))
    }

    pub fn ignores(&self, word: &str) -> bool {
        self.ignored.iter().any(|family| is_of(word, family))
    }
}

/// `SYS-4`, `SYS4` and `SYS-IO-4` are of `SYS`, and `SYSTEM-4` is not.
fn is_of(word: &str, family: &str) -> bool {
    word.strip_prefix(family).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

impl IdScheme {
    /// Reads a whole token.
    pub fn parse(&self, word: &str) -> Option<Id> {
        (self.kind_of)(word).map(|kind| Id::new(word, kind))
    }

    /// As `parse`, for places that lose letter case, such as bead titles and arguments. It also reads
    /// what `Id::qualified` writes.
    pub fn parse_any_case(&self, word: &str) -> Option<Id> {
        if let Some((owner, own)) =
            word.rsplit_once('/').filter(|_| self.numbering == Numbering::Written)
        {
            return Some(self.parse_any_case(own)?.under(&Id::new(owner, IdKind::Requirement)));
        }
        let mut after_digit = false;
        let mut chars = word.chars().peekable();
        let mut spelled = String::new();
        while let Some(c) = chars.next() {
            let suffix = after_digit && !chars.peek().is_some_and(char::is_ascii_alphanumeric);
            spelled.push(if suffix { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() });
            after_digit = c.is_ascii_digit();
        }
        self.parse(&spelled)
    }
}
