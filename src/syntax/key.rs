//! IDs as code spells them: `AC-001-2`, `AC 1.2` and `ac_001_2` have one key.

use rustc_hash::FxHashSet;

use crate::model::id::{Id, Numbering};
use crate::text::source::Span;
use crate::text::vocabulary::is_any;

/// A run of letters, or of digits with perhaps one letter after them: `AC`, `001`, `025b`.
pub type Atom<'a> = &'a str;

pub fn is_number(atom: Atom) -> bool {
    atom.starts_with(|c: char| c.is_ascii_digit())
}

/// Splits at whatever is no letter or digit, between the two, and at the humps of `camelCase`.
pub fn atoms(text: &str) -> Vec<Atom<'_>> {
    let bytes = text.as_bytes();
    let is = |at: usize, test: fn(&u8) -> bool| bytes.get(at).is_some_and(test);
    let run = |from: usize, test| from + (from..).take_while(|&at| is(at, test)).count();
    let (mut found, mut start) = (Vec::new(), 0);
    while start < bytes.len() {
        let mut end = run(start, u8::is_ascii_digit);
        if end > start {
            end += usize::from(
                is(end, u8::is_ascii_lowercase) && !is(end + 1, u8::is_ascii_lowercase),
            );
        } else {
            end = run(start, u8::is_ascii_uppercase);
            if is(end, u8::is_ascii_lowercase) {
                end = if end > start + 1 { end - 1 } else { run(end, u8::is_ascii_lowercase) };
            }
        }
        if end > start {
            found.push(&text[start..end]);
        }
        start = end.max(start + 1);
    }
    found
}

fn join(atoms: &[Atom], number: fn(Atom) -> &str) -> String {
    let mut joined = String::with_capacity(atoms.iter().map(|atom| atom.len() + 1).sum());
    for (index, atom) in atoms.iter().enumerate() {
        let dash = if index > 0 { "-" } else { "" };
        joined.extend([dash, if is_number(atom) { number(atom) } else { atom }]);
    }
    joined.make_ascii_uppercase();
    joined
}

/// An ID without its punctuation and letter case.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Key {
    /// `AC-1-2`.
    pub plain: String,
    /// `AC-001-2`.
    pub padded: String,
    /// `AC-#-#`.
    pub shape: String,
}

impl Key {
    pub fn of(atoms: &[Atom]) -> Self {
        Self { plain: unpadded(atoms), padded: join(atoms, |number| number), shape: shape(atoms) }
    }

    /// What every spelling of an ID has in common: `AC-1-2` for `AC-001.2` and `ac_1_2`.
    pub fn plain(id: &str) -> String {
        unpadded(&atoms(id))
    }

    /// An ID that is a name, which is compared exactly, but for the marks around it.
    pub fn named(name: &str) -> Self {
        let name = unquoted(name);
        Self { plain: name.into(), padded: name.into(), shape: String::new() }
    }

    pub fn of_scenario(name: &str) -> Self {
        Self::named(&format!("{SCENARIO_LABEL} {}", unquoted(name)))
    }

    /// `None` for an ID that code has no way to cite.
    pub fn of_id(id: &Id, numbering: Numbering) -> Option<Self> {
        let text = id.as_str();
        if numbering == Numbering::Named {
            return Some(Self::named(text));
        }
        // A bare number needs a label, as in `Requirements 1.2`, which only cites what a test can prove.
        let is_labelled = id.kind().is_provable();
        (is_labelled || !is_number(text)).then(|| Self::of(&atoms(text)))
    }

    /// This ID with the punctuation of `model`, which has its shape.
    pub fn spelled_like(&self, model: &Id) -> Id {
        let (text, mut spelled, mut from) = (model.as_str(), String::new(), 0);
        for (theirs, own) in atoms(text).into_iter().zip(self.padded.split('-')) {
            let span = Span::of(theirs, text);
            spelled += &text[from..span.start];
            spelled += &if is_number(own) { own.to_ascii_lowercase() } else { theirs.into() };
            from = span.end;
        }
        Id::new(&spelled, model.kind())
    }

    pub fn numbers(&self) -> usize {
        self.shape.matches('#').count()
    }

    pub fn is_padded(&self) -> bool {
        self.plain != self.padded
    }

    /// `R1` and `T001`, but not `L2-LAYOUT-010`.
    pub fn has_one_letter(&self) -> bool {
        self.shape.bytes().filter(u8::is_ascii_alphabetic).count() == 1
    }

    /// Whether it could as well be a ticket, a list's number or a variable: `1.2`, `R1`, `AC-2`, `US1`.
    pub fn is_short(&self) -> bool {
        let is_like_a_ticket =
            matches!(&*self.shape, "AC-#" | "US-#") && self.plain.len() <= "AC-99".len();
        self.shape.starts_with('#')
            || !self.is_padded() && (is_like_a_ticket || self.has_one_letter())
    }
}

fn unpadded(atoms: &[Atom]) -> String {
    join(atoms, |number| number.trim_start_matches('0'))
}

pub fn shape(atoms: &[Atom]) -> String {
    join(atoms, |_| "#")
}

/// What code writes before an ID that is only a number, as in `Requirements 1.2`.
pub const LABELS: &[&str] =
    &["Requirements", "Requirement", "Requisitos", "Requisito", "Reqs", "Req", "要件", "需求"];

/// What code writes before an ID that is a name.
pub const NAME_LABEL: &str = "Requirement:";
/// What it writes before the name of a scenario, which counts for the scenario's requirement.
pub const SCENARIO_LABEL: &str = "Scenario:";

/// A name without the quotes, punctuation and end of a comment that may stand around it.
pub fn unquoted(name: &str) -> &str {
    name.trim_matches(|c: char| c.is_whitespace() || "*/\"'`.,;".contains(c))
}

fn has_name_label(text: &str) -> bool {
    text.contains(NAME_LABEL) || text.contains(SCENARIO_LABEL)
}

/// Between a family and its number: `AC-2`, `AC #2`, `AC: 2`, `**Requirements:** 1.2`.
pub const SEPARATORS: &[char] = &[' ', '-', '_', '#', ':', '*', '.', '：'];

/// The forms of ID that a project's documents define. Only these are looked for in code.
#[derive(Debug, Default)]
pub struct KnownForms {
    shapes: FxHashSet<String>,
    /// The letters before each shape's first number.
    families: FxHashSet<String>,
    names: FxHashSet<String>,
}

impl KnownForms {
    pub fn add(&mut self, key: &Key) {
        if key.shape.is_empty() {
            self.names.insert(key.plain.clone());
        } else if self.shapes.insert(key.shape.clone()) {
            let family = key.shape.split('-').take_while(|atom| *atom != "#").last();
            self.families.insert(family.unwrap_or_default().into());
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty() && self.names.is_empty()
    }

    pub fn has_shape(&self, atoms: &[Atom]) -> bool {
        atoms.iter().any(|atom| is_number(atom)) && self.shapes.contains(&shape(atoms))
    }

    pub fn has_names(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// All that `may_be_cited_in` depends on.
    pub fn search_key(&self) -> impl std::hash::Hash {
        (self.families.iter().collect::<std::collections::BTreeSet<_>>(), self.names.is_empty())
    }

    /// The fast search: whether any number in `text` follows one of the families.
    pub fn may_be_cited_in(&self, text: &str) -> bool {
        let mut upper = String::new();
        let mut is_family = |word: &str| {
            upper.clear();
            upper.extend(word.chars().map(|c| c.to_ascii_uppercase()));
            self.families.contains(&upper)
        };
        let has_numbers = self.families.contains("");
        (!self.names.is_empty() && has_name_label(text))
            || before_numbers(text).any(|(word, before)| {
                (has_numbers && ends_with_label(before))
                    || match word.len() {
                        0 => false,
                        // `x1` and `a-1` are everywhere.
                        1 => word.bytes().all(|byte| byte.is_ascii_uppercase()) && is_family(word),
                        _ => is_family(word) || word.strip_suffix('s').is_some_and(&mut is_family),
                    }
            })
    }
}

/// Whether the last word of `text` is one of `LABELS`.
fn ends_with_label(text: &str) -> bool {
    LABELS.iter().any(|label| {
        let (before, end) = text.as_bytes().split_at(text.len().saturating_sub(label.len()));
        end.eq_ignore_ascii_case(label.as_bytes())
            && !before.last().is_some_and(u8::is_ascii_alphabetic)
    })
}

/// For each number, the word before it and all the text up to that word's end.
fn before_numbers(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let bytes = text.as_bytes();
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next + bytes[next..].iter().position(u8::is_ascii_digit)?;
        next = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let before = text[..start].trim_end_matches(SEPARATORS);
        let lower = before.trim_end_matches(|c: char| c.is_ascii_lowercase());
        let upper = lower.trim_end_matches(|c: char| c.is_ascii_uppercase());
        // `testAc1` ends in `Ac`, `testAC1` in `AC`, and `ACs 1` in `ACs`.
        let is_hump = lower.len() < before.len()
            && upper.len() < lower.len()
            && &before[lower.len()..] != "s";
        let word = &before[if is_hump { lower.len() - 1 } else { upper.len() }..];
        Some((word, &text[..Span::of(before, text).end]))
    })
}

/// The fast search before any document is read: whether `text` has something like an ID.
pub fn may_cite(text: &str) -> bool {
    const ABBREVIATIONS: &[&str] = &["ac", "fr", "nfr", "req", "sc", "uc", "us"];
    has_name_label(text)
        || before_numbers(text).any(|(word, before)| {
            let is_upper = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_uppercase());
            (is_upper && text[before.len()..].starts_with('-'))
                || is_any(word, ABBREVIATIONS)
                || ends_with_label(before)
        })
}

#[cfg(test)]
impl KnownForms {
    pub fn of(ids: &str) -> Self {
        let mut vocabulary = Self::default();
        ids.split(' ').for_each(|id| vocabulary.add(&Key::of(&atoms(id))));
        vocabulary
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_split_at_humps_and_keep_a_number_s_letter() {
        assert_eq!(atoms("TestAC001_1_FreeSlot"), ["Test", "AC", "001", "1", "Free", "Slot"]);
        assert_eq!(atoms("test_fr_025b_2fa"), ["test", "fr", "025b", "2", "fa"]);
        assert_eq!(atoms("HTTPServer é1"), ["HTTP", "Server", "1"]);
    }

    #[test]
    fn only_ids_that_anyone_might_write_are_short() {
        let is_short = |id| Key::of(&atoms(id)).is_short();
        assert!(["1.2", "AC2", "AC-12", "US1", "R1"].into_iter().all(is_short));
        assert!(!["AC-001", "AC-1.2", "FR-1", "F-001", "L2-LAYOUT-1"].into_iter().any(is_short));
    }

    #[test]
    fn the_fast_search_passes_over_files_without_a_known_family() {
        let known = KnownForms::of("AC-001-1 REQ-NF-001 1.2 R1");
        for text in
            ["AC #2", "testAc1", "TestAC001", "req_nf_1", "ACs 1", "Requirements:** 1.2", "R1"]
        {
            assert!(known.may_be_cited_in(text), "{text}");
        }
        assert!(!known.may_be_cited_in("let r1 = mac_1 + UTF-8 * 1.2; // FR-001"));
        assert!(may_cite("// LEX-01") && may_cite("def test_ac_1") && !may_cite("x = sha256(b-1)"));
    }
}
