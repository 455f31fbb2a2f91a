//! A line that may define an ID, and what is known of where it stands.

use super::topic::Topic;
use crate::model::id::{Definition, Id, IdKind};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::fold;
use crate::text::phrases::{asks, is_among, says_deferred};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape {
    Heading,
    Checkbox,
    Item,
    Paragraph,
    Row,
}

/// How plainly a line defines its ID. The plainest line does, so a summary is no duplicate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prominence {
    /// A requirement's heading, or a criterion under its requirement.
    #[default]
    Stated,
    Loose,
    /// Under a requirement of another family.
    Nested,
    /// Among notes, risks or a report of progress.
    Aside,
    /// Under another requirement of its own family.
    Inner,
    /// In a summary or an index.
    Recap,
    /// In a changelog.
    History,
    /// In a traceability table.
    Matrix,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Headings<'a> {
    /// The topic of the nearest heading that has one, and that heading.
    pub topic: Option<(Topic, &'a str)>,
    /// Some heading above it announces requirements or features.
    pub is_among_requirements: bool,
    /// Numbers the list that it is in. Each heading without an ID, each label and each table starts one.
    pub list: usize,
    /// The heading above the one that it stands under.
    pub chapter: usize,
    /// The nearest heading that names a subject, rather than a kind of content.
    pub subject: &'a str,
    /// The nearest heading.
    pub heading: &'a str,
}

pub struct Candidate<'a> {
    pub definition: Definition,
    pub shape: Shape,
    pub prominence: Prominence,
    pub headings: Headings<'a>,
    /// The candidate that it stands under.
    pub owner: Option<usize>,
    /// `AC-2 (a)`.
    pub is_part: bool,
    /// It says `shall`, or carries `MUST`.
    pub obliges: bool,
    /// The block of its table.
    pub table: Option<usize>,
}

impl Candidate<'_> {
    pub fn id(&self) -> &Id {
        &self.definition.id
    }

    pub fn is_criterion(&self) -> bool {
        self.id().kind() == IdKind::Criterion
    }

    pub fn is_item(&self) -> bool {
        matches!(self.shape, Shape::Item | Shape::Checkbox)
    }

    /// Whether it asks for something, in binding or in everyday words.
    pub fn asks(&self) -> bool {
        self.obliges || asks(&self.definition.text)
    }

    pub fn topic(&self) -> Option<Topic> {
        self.headings.topic.map(|(topic, _)| topic)
    }

    /// Whether it says more than an index would: `first`, `Phase 2`, a title.
    pub fn is_statement(&self) -> bool {
        const FEWEST_WORDS: usize = 4;
        /// In a script without spaces, a word has about this many characters.
        const UNSPACED_WORD: usize = 2;
        let text = &self.definition.text;
        let unspaced = text.chars().filter(|c| *c >= '\u{2e80}' && c.is_alphabetic()).count();
        !self.definition.is_placeholder
            && text.split_whitespace().count() + unspaced / UNSPACED_WORD >= FEWEST_WORDS
    }
}

/// `REQ-001` or `AC-001-2`, which a TRD and its beads can cite.
pub fn is_standard(id: &Id) -> bool {
    matches!((STANDARD.kind_of)(id.as_str()), Some(IdKind::Requirement | IdKind::Criterion))
}

/// The first number of an ID after its family: 3 for `FR-3.1`.
pub fn first_number(id: &Id) -> u64 {
    let numbers = id.as_str()[id.family().len()..].split(|c: char| !c.is_ascii_digit());
    numbers.filter_map(|digits| digits.parse().ok()).next().unwrap_or_default()
}

/// Whether `id` is numbered under `parent`, as `FR-1.2` is under `FR-1`.
pub fn extends(id: &Id, parent: &Id) -> bool {
    let rest = id.as_str().strip_prefix(parent.as_str());
    rest.is_some_and(|rest| rest.starts_with(|c: char| !c.is_ascii_digit()))
}

/// `Must have`, `P1` or `High`, when that is all that `text` says.
pub fn priority(text: &str) -> Option<&str> {
    const WORDS: &str =
        "must should could may shall won wont critical high medium low p0 p1 p2 p3 p4";
    const LONGEST: usize = 24;
    let name = if text.len() <= LONGEST { fold(text) } else { return None };
    let mut words =
        name.split(' ').skip_while(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    let is_one = words.next().is_some_and(|first| is_among(first, WORDS))
        && words.all(|word| is_among(word, "t have haves not priority"));
    let bare = text.trim_matches(|c: char| !c.is_alphanumeric());
    is_one.then(|| bare.trim_start_matches(|c: char| !c.is_alphabetic()))
}

/// Takes a priority, or word that it is put off, from a tag on a definition.
pub fn apply_tag(definition: &mut Definition, tag: &str) {
    /// Anything longer explains, and does not tag.
    const LONGEST: usize = 60;
    definition.is_deferred |= tag.len() <= LONGEST && says_deferred(tag);
    if let Some(found) = priority(tag) {
        definition.priority = Some(found.into());
    }
}
