//! An ID together with what it stands for: the one type that ID stability works on.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Id, Mention};
use crate::text::markdown::{Text, is_placeholder};
use crate::text::phrases::{
    is_bookkeeping, is_retiring_tag, says_deferred, says_superseded, says_withdrawn, successor_in,
    supersession,
};
use crate::text::prose::one_line;
use crate::text::source::Span;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Definition {
    pub id: Id,
    /// Where the ID is written.
    pub span: Span,
    /// A criterion's sentence, a requirement's title, a ledger row's text.
    pub text: String,
    /// What is written under it: a requirement's description, a criterion's nested items.
    pub details: String,
    /// Its row's target or acceptance criteria, and any table in its description. They are part of what
    /// it asks for, and too alike from one item to the next to tell which it is.
    pub particulars: String,
    /// `text` without its struck-out words, if it has any.
    unstruck: Option<String>,
    /// Its text is yet to be written, or says that it was withdrawn.
    pub is_placeholder: bool,
    /// For one that is struck out, removed by a note or superseded, what is said of that. It may be empty.
    pub retirement: Option<String>,
    /// The requirement that a criterion belongs to.
    pub parent: Option<Id>,
    /// It is not to be built now.
    pub is_deferred: bool,
    /// It opens a list item whose box is ticked.
    pub is_ticked: bool,
    /// As written: `Must`, `P1`.
    pub priority: Option<String>,
    /// The named cases that it is described by. Their words are among its `details` too.
    pub scenarios: Vec<Scenario>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scenario {
    pub name: String,
    /// Where the name is written.
    pub span: Span,
    /// Its steps, on one line.
    pub text: String,
}

impl Definition {
    /// `wording` is the slice of `text` that follows the ID and its separator.
    pub fn new(mention: Mention, text: &Text, wording: &str) -> Self {
        let struck = text.is_struck(wording.trim());
        let retirement = retirement(&mention, text, wording.trim());
        Self {
            id: mention.id,
            span: mention.span,
            text: one_line(wording),
            details: String::new(),
            particulars: String::new(),
            unstruck: text.unstruck(wording).filter(|_| !struck).map(|rest| one_line(&rest)),
            parent: None,
            is_deferred: false,
            is_ticked: false,
            priority: None,
            scenarios: Vec::new(),
            is_placeholder: retirement.is_some()
                || is_placeholder(wording)
                || says_withdrawn(wording),
            retirement: retirement.map(one_line),
        }
    }

    pub fn mention(&self) -> Mention {
        Mention { id: self.id.clone(), span: self.span }
    }

    /// This ID, defined by the text of another cell of its row.
    pub fn worded(self, text: &Text, wording: &str) -> Self {
        let mut worded = Self::new(self.mention(), text, wording);
        self.retirement.inspect(|note| worded.retire(note));
        worded
    }

    pub fn retire(&mut self, note: &str) {
        self.is_placeholder = true;
        self.retirement =
            self.retirement.take().filter(|own| !own.is_empty()).or(Some(one_line(note)));
    }

    /// All that it asks for.
    pub fn statement(&self) -> [&str; 3] {
        [self.unstruck.as_ref().unwrap_or(&self.text), &self.details, &self.particulars]
    }

    /// Its scenarios that `other` has no counterpart of, by name. A name that comes twice needs two.
    pub fn scenarios_not_in(&self, other: &Self) -> Vec<&Scenario> {
        let mut left = other.scenarios.iter().counts_by(|own| own.name.as_str());
        let is_lacking = |own: &&Scenario| {
            left.get_mut(&*own.name).filter(|n| **n > 0).map(|n| *n -= 1).is_none()
        };
        self.scenarios.iter().filter(is_lacking).collect()
    }

    /// Adds a line that its text wrapped onto.
    pub fn continue_text(&mut self, line: &str) {
        for text in [&mut self.text].into_iter().chain(&mut self.unstruck) {
            text.extend([" ", line]);
        }
    }

    /// Adds the lines of a description, but for those that only keep track of the work.
    pub fn describe(&mut self, lines: &str) {
        for line in lines.lines() {
            match supersession(line) {
                Some(note) => self.retire(note),
                None if is_bookkeeping(line) => {}
                None => self.add_detail(line),
            }
        }
    }

    pub fn add_particular(&mut self, text: &str) {
        let separator = if self.particulars.is_empty() { "" } else { "; " };
        self.particulars.extend([separator, text]);
    }

    pub fn add_detail(&mut self, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        // A criterion may be written wholly in the items nested under its ID.
        self.is_placeholder &=
            !self.text.is_empty() || self.retirement.is_some() || is_placeholder(text);
        if !self.details.is_empty() {
            self.details.push(' ');
        }
        self.details.push_str(text.trim());
    }
}

/// The note by which a line retires its ID.
fn retirement<'a>(id: &Mention, text: &'a Text, wording: &'a str) -> Option<&'a str> {
    /// `→ FR-012` and `See FR-012` have no more words than this.
    const POINTER_WORDS: usize = 3;
    let is_note = |rest: &&str| {
        text.is_struck(wording)
            || !rest.contains(char::is_alphanumeric)
            || says_withdrawn(rest)
            || says_superseded(rest)
            || successor_in(rest).is_some() && rest.split_whitespace().count() <= POINTER_WORDS
    };
    let tag = || text.before(wording)?.rsplit_once(['(', '['])?.1.split([')', ']']).next();
    // It may stand between the ID and the wording, or close the wording as a remark or a sentence.
    let superseded = || {
        let closing = wording.rsplit_once(['(', '[', '—']).map(|(_, remark)| remark);
        let remark = closing.into_iter().chain(tag()).find(|own| says_superseded(own));
        remark.or_else(|| supersession(wording.rsplit_once(". ")?.1))
    };
    (text.after_struck(wording).filter(is_note))
        .or(Some(wording).filter(|own| says_withdrawn(own) && !says_deferred(own)))
        .or_else(superseded)
        .or_else(|| tag().filter(|own| is_retiring_tag(own)))
        .or_else(|| text.strikes(id.span).then_some(""))
}
