//! An ID together with what it stands for: the one type that ID stability works on.

use super::{Id, Mention};
use crate::text::markdown::{Text, is_placeholder};
use crate::text::phrases::says_withdrawn;
use crate::text::source::Span;

#[derive(Debug, Clone)]
pub struct Definition {
    pub id: Id,
    /// Where the ID is written.
    pub span: Span,
    /// A criterion's sentence, a requirement's title, a ledger row's text.
    pub text: String,
    /// What is written under it: a requirement's description, a criterion's nested items.
    pub details: String,
    /// Its text is yet to be written, or says that it was withdrawn.
    pub is_placeholder: bool,
    /// The requirement that a criterion belongs to.
    pub parent: Option<Id>,
    /// It is not to be built now.
    pub is_deferred: bool,
    /// As written: `Must`, `P1`.
    pub priority: Option<String>,
}

impl Definition {
    /// `wording` is the slice of `text` that follows the ID and its separator.
    pub fn new(mention: Mention, text: &Text, wording: &str) -> Self {
        let struck = text.is_struck(wording.trim());
        Self {
            id: mention.id,
            span: mention.span,
            text: crate::text::prose::one_line(wording),
            details: String::new(),
            parent: None,
            is_deferred: false,
            priority: None,
            is_placeholder: struck || is_placeholder(wording) || says_withdrawn(wording),
        }
    }

    pub fn add_detail(&mut self, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        // A criterion may be written wholly in the items nested under its ID.
        self.is_placeholder &= !self.text.is_empty() || is_placeholder(text);
        if !self.details.is_empty() {
            self.details.push(' ');
        }
        self.details.push_str(text.trim());
    }
}
