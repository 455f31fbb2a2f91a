//! The IDs that documents define and cite, such as `REQ-001`, `AC-2` and `C4`.

mod citation;
mod definition;
mod free;
mod scheme;

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use citation::{Citation, Mention, expand};
pub use definition::{Definition, Scenario};
pub use free::FreeIds;

pub use scheme::{Families, IdScheme, Numbering};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum IdKind {
    Requirement,
    Criterion,
    UseCase,
    Task,
    PlanTask,
    Slice,
    Constraint,
    Decision,
    Question,
    /// A row of a risk or finding table: `R1`, `RR2`, `I3`.
    Row,
}

/// An ID as written. Letter case, and `.` against `-` between numbers, do not tell two apart.
#[derive(Clone, Deserialize)]
pub struct Id {
    text: Arc<str>,
    kind: IdKind,
    /// Where `AC-1` starts again under each requirement, the one that this stands under.
    within: Option<Arc<Id>>,
}

impl IdKind {
    /// What a test can prove.
    pub fn is_provable(self) -> bool {
        matches!(self, Self::Requirement | Self::Criterion)
    }

    /// A row that records what was agreed, and whose text may therefore not change at all.
    pub fn is_record(self) -> bool {
        matches!(self, Self::Constraint | Self::Decision)
    }
}

impl Id {
    /// Takes `text` on trust. An `IdScheme` reads one from a document.
    pub fn new(text: &str, kind: IdKind) -> Self {
        Self { text: text.into(), kind, within: None }
    }

    /// This ID as `owner` numbers it. It is written the same, and is another ID under another owner.
    pub fn under(&self, owner: &Id) -> Self {
        Self { within: Some(Arc::new(owner.clone())), ..self.clone() }
    }

    /// The requirement that qualifies it: `REQ-015` for `REQ-015/AC-1`.
    pub fn within(&self) -> Option<&Id> {
        self.within.as_deref()
    }

    /// How a message or a command names it: `REQ-015/AC-1` where the owner is part of it.
    pub fn qualified(&self) -> String {
        self.within().map_or(self.to_string(), |owner| format!("{owner}/{self}"))
    }

    /// What precedes its numbers: `FR` for `FR-1.2`, `US-CARD` for `US-CARD-03`.
    pub fn family(&self) -> &str {
        family_of(&self.text)
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn kind(&self) -> IdKind {
        self.kind
    }

    pub fn is_test(&self) -> bool {
        self.text.ends_with("-TEST")
    }

    /// The text before the last number, that number's digits, and the text after it.
    fn around_number(&self) -> (&str, &str, &str) {
        let end = self.text.rfind(|c: char| c.is_ascii_digit()).map_or(0, |at| at + 1);
        let start = self.text[..end].trim_end_matches(|c: char| c.is_ascii_digit()).len();
        (&self.text[..start], &self.text[start..end], &self.text[end..])
    }

    /// The series that this ID is counted in: `AC-003` for `AC-003-2`, `C` for `C4`.
    pub fn series(&self) -> &str {
        self.around_number().0.trim_end_matches(['-', '.', '_'])
    }

    /// Its place in that series.
    pub fn number(&self) -> u64 {
        self.around_number().1.parse().unwrap_or_default()
    }

    /// The ID at `number` in the same series, padded in the same way.
    pub fn with_number(&self, number: u64) -> Self {
        let (before, digits, _) = self.around_number();
        let width = if digits.starts_with('0') { digits.len() } else { 1 };
        let test = if self.is_test() { "-TEST" } else { "" };
        Self { text: format!("{before}{number:0width$}{test}").into(), ..self.clone() }
    }

    /// How many numbers it has: two for `AC-003-2`.
    pub fn depth(&self) -> usize {
        self.text.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count()
    }

    /// The requirement that a criterion's number names: `REQ-003` for `AC-003-2`.
    pub fn owner(&self) -> Option<Self> {
        let named = || {
            let number = self.series().strip_prefix("AC-")?;
            let is_numbered = number.rsplit('-').next()?.starts_with(|c: char| c.is_ascii_digit());
            is_numbered.then(|| Self::new(&format!("REQ-{number}"), IdKind::Requirement))
        };
        self.within().cloned().or_else(named)
    }

    /// Whether it is `other` with another padding, or a lettered part of it: `AC-004-1a` for `AC-4.1`.
    pub fn respells(&self, other: &Self) -> bool {
        let parts = |id: &Self| -> Vec<String> {
            let (family, numbers) = id.text.split_at(id.family().len());
            let parts = family.split(['-', '.', '_']).chain(numbers.split(['-', '.', '_']));
            parts
                .filter(|part| !part.is_empty())
                .map(|part| part.trim_start_matches('0').into())
                .collect()
        };
        let whole =
            Self::new(self.text.trim_end_matches(|c: char| c.is_ascii_lowercase()), self.kind);
        [self, &whole].into_iter().any(|id| parts(id) == parts(other))
    }

    /// The task that a test is named after.
    pub fn tested(&self) -> Option<Self> {
        Some(Self::new(self.text.strip_suffix("-TEST")?, self.kind))
    }

    /// The likeliest meaning of this ID among those that exist.
    pub fn nearest<'a>(&self, known: &'a BTreeSet<Id>) -> Option<&'a Id> {
        let around = known.range(..self).rev().take(8).chain(known.range(self..).take(8));
        around.filter(|id| id.kind == self.kind).min_by_key(|id| {
            let edits = strsim::osa_distance(&self.text, &id.text);
            let distance = id.number().abs_diff(self.number());
            (id.series() != self.series(), distance != 0, edits.min(2), distance)
        })
    }

    fn folded(&self) -> impl Iterator<Item = u8> + '_ {
        self.text.bytes().map(fold)
    }
}

pub fn family_of(word: &str) -> &str {
    let numbered = word.strip_suffix("-TEST").unwrap_or(word);
    let numbered = match numbered.as_bytes() {
        [.., b'0'..=b'9', b'A'..=b'Z'] => &numbered[..numbered.len() - 1],
        _ => numbered,
    };
    numbered.trim_end_matches(|c: char| !c.is_ascii_uppercase())
}

fn fold(byte: u8) -> u8 {
    if byte == b'.' { b'-' } else { byte.to_ascii_uppercase() }
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.text.len() == other.text.len()
            && (self.text == other.text || self.folded().eq(other.folded()))
            && self.within == other.within
    }
}

impl Eq for Id {}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.folded().for_each(|byte| state.write_u8(byte));
        self.within.iter().for_each(|owner| owner.hash(state));
    }
}

/// A shorter number is the lower one, so `AC-9` comes before `AC-10`.
impl Ord for Id {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.within != other.within {
            return self.within.cmp(&other.within);
        }
        let (own, others) = (self.text.as_bytes(), other.text.as_bytes());
        let differs = |&at: &usize| own[at] != others[at] && fold(own[at]) != fold(others[at]);
        let shared = (0..own.len().min(others.len())).find(differs);
        let Some(shared) = shared else { return own.len().cmp(&others.len()) };
        let digits =
            |text: &[u8]| text[shared..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let lengths = (digits(own), digits(others));
        let in_number =
            lengths.0.min(lengths.1) > 0 || own[..shared].last().is_some_and(u8::is_ascii_digit);
        let by_length = if in_number { lengths.0.cmp(&lengths.1) } else { Ordering::Equal };
        by_length.then(fold(own[shared]).cmp(&fold(others[shared])))
    }
}

impl PartialOrd for Id {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// A report shows an ID's text. The cache keeps all of it.
impl Serialize for Id {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => serializer.serialize_str(&self.text),
            false => (&self.text, self.kind, &self.within).serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(text: &str) -> Id {
        Id::new(text, IdKind::Criterion)
    }

    #[test]
    fn order_and_succession_follow_the_numbers() {
        assert!(id("AC-9") < id("AC-10"));
        assert!(id("TRD-016") < id("TRD-016a"));
        assert_eq!(id("AC-001.2"), id("AC-001-2"));
        assert_eq!(id("REQ-009").with_number(10).as_str(), "REQ-010");
        assert_eq!(id("AC-020b-1").owner(), Some(id("REQ-020b")));
    }
}
