//! An ID grammar, as a value that a document is read with.

use super::{Id, IdKind};

#[derive(Debug)]
pub struct IdScheme {
    /// What a whole token stands for, if it is an ID.
    pub kind_of: fn(&str) -> Option<IdKind>,
}

impl IdScheme {
    /// Reads a whole token.
    pub fn parse(&self, word: &str) -> Option<Id> {
        (self.kind_of)(word).map(|kind| Id::new(word, kind))
    }

    /// As `parse`, for places that lose letter case, such as bead titles and arguments.
    pub fn parse_any_case(&self, word: &str) -> Option<Id> {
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
