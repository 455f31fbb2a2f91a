//! The IDs in a piece of prose, with their lists and ranges.

#[cfg(test)]
mod tests;

use super::key::{self, Atom, Key, KnownForms, LABELS, NAME_LABEL, SEPARATORS, atoms, is_number};
use super::lists::{LONGEST_JOINER, Leading, Member, Notation, each_word, range_end, token};
use crate::model::code::Form;
use crate::model::id::{Id, IdKind};
use crate::text::path;
use crate::text::source::Span;

/// `REQ-F-DISC-001.2` has five. Longer words are not looked into, which keeps the search linear.
const MOST_ATOMS: usize = 8;

#[derive(Debug, Clone)]
pub struct IdWord {
    pub key: Key,
    /// What a rename replaces.
    pub span: Span,
}

/// An ID, or a range from `first` to `last`.
#[derive(Debug, Clone)]
pub struct Words {
    pub first: IdWord,
    pub last: Option<IdWord>,
    /// Written `FR-011-016`, which is a range only if a document defines both ends.
    pub is_doubtful: bool,
    pub form: Form,
}

impl Words {
    /// Whether it is meant as an ID even if nothing defines it. `P95` and `test_req_404` are not.
    pub fn is_surely_an_id(&self) -> bool {
        let key = &self.first.key;
        let is_spelled_out = key.is_padded() || key.numbers() > 1 || key.shape == "AC-#";
        !key.shape.is_empty()
            && !key.has_one_letter()
            && (self.form == Form::Text || is_spelled_out)
    }
}

/// The citations in `part`, a slice of `text`.
pub fn find(text: &str, part: &str, form: Form, vocabulary: &KnownForms) -> Vec<Words> {
    let mut finder = Finder { text, vocabulary, found: Vec::new() };
    if form == Form::Name {
        finder.name(part);
    } else {
        part.lines().for_each(|line| finder.line(line));
    }
    finder.found
}

/// The citations in a line that may be prose or may hold a function's name.
pub fn find_in_any_form(line: &str, vocabulary: &KnownForms) -> Vec<Words> {
    let mut in_prose = find(line, line, Form::Text, vocabulary);
    in_prose.retain(|found| found.form == Form::Text);
    if in_prose.is_empty() { find(line, line, Form::Name, vocabulary) } else { in_prose }
}

fn is_id_atom(atom: Atom) -> bool {
    is_number(atom) && !atom.ends_with('x') || atom.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// Code cites by key, so the kind of an ID does not matter here.
fn id_of(atoms: &[Atom]) -> Id {
    Id::new(&atoms.join("-"), IdKind::Requirement)
}

/// The slice of `text` from the first of `atoms` to the last.
fn covering<'a>(text: &'a str, atoms: &[Atom]) -> &'a str {
    let span = |atom: Option<&Atom>| atom.map(|atom| Span::of(atom, text)).unwrap_or_default();
    &text[span(atoms.first()).start..span(atoms.last()).end]
}

impl KnownForms {
    /// How many atoms from the start make the longest ID of a known shape.
    fn longest(&self, atoms: &[Atom]) -> Option<usize> {
        (1..=atoms.len().min(MOST_ATOMS)).rev().find(|&len| self.has_shape(&atoms[..len]))
    }

    /// The ID that `atoms`, which are slices of `text`, start with. Its token must end there, or go on
    /// as a range.
    fn id_in<'a>(&self, text: &'a str, atoms: &[Atom<'a>]) -> Option<Leading<'a>> {
        let up_to = |len: usize| {
            let written = covering(text, &atoms[..len]);
            let rest = &text[Span::of(written, text).end..];
            Leading { id: id_of(&atoms[..len]), written, rest }
        };
        // `1.1-1.4` is a range even where IDs have four numbers, and `AC-1.2` never is.
        let half = atoms.len() / 2;
        let has_halves = half > 0
            && key::shape(&atoms[..half]) == key::shape(&atoms[half..])
            && self.has_shape(&atoms[..half])
            && up_to(half).rest.starts_with('-');
        let len = if has_halves { half } else { self.longest(atoms)? };
        let found = up_to(len);
        let is_complete = match &atoms[len..] {
            [] => true,
            [first, ..] if is_number(first) => range_end(self, &found).is_some(),
            // `US1-AC2` is a part of `US1`, but `AC-1-TEST` may be anything.
            [.., last] => is_number(last),
        };
        is_complete.then_some(found)
    }

    /// An ID whose number stands apart from its family, `AC #2`, or from a label, `Requirements 1.2`.
    fn apart<'a>(&self, text: &'a str, word: &'a str) -> Option<Leading<'a>> {
        let label = LABELS.iter().find(|label| match label.is_ascii() {
            true => word.eq_ignore_ascii_case(label),
            false => text.starts_with(*label),
        });
        let family = word.strip_suffix('s').unwrap_or(word);
        let is_family = family.len() > 1 && family.bytes().all(|byte| byte.is_ascii_uppercase());
        let after = &text[label.map(|label| label.len()).or(is_family.then_some(word.len()))?..];
        let from_number = after.trim_start_matches(SEPARATORS);
        let gap = &after[..after.len() - from_number.len()];
        // In `the AC. 2 more`, a sentence has ended. `PR #101` is a pull request.
        if !is_number(from_number)
            || gap.contains('#') && matches!(family, "PR" | "MR")
            || gap.len() > LONGEST_JOINER
            || gap.contains(". ") && word != "Req"
        {
            return None;
        }
        let numbers = id_atoms(token(from_number).0)?;
        let whole = [&[family], &numbers[..]].concat();
        if is_family && !gap.contains(" - ") && self.longest(&whole).is_some() {
            return self.id_in(text, &whole);
        }
        label.and_then(|_| self.id_in(text, &numbers))
    }
}

/// The atoms of the ID that a token is. `FR-001-compliant` cites, and `FR-001.md` or `AC-6.x` does not.
fn id_atoms(token: &str) -> Option<Vec<Atom<'_>>> {
    let mut found = atoms(token);
    if let Some(word) = found.iter().position(|atom| !is_id_atom(atom)) {
        let is_joined = token[..Span::of(found[word], token).start].ends_with('-');
        (is_joined && found[word].len() > 2).then_some(())?;
        found.truncate(word);
    }
    (found.len() <= 2 * MOST_ATOMS).then_some(found)
}

impl Notation for KnownForms {
    fn read<'a>(&self, text: &'a str) -> Option<Leading<'a>> {
        let (word, rest) = token(text);
        // `AC-003-*` names no one ID.
        let is_pattern = rest.starts_with("-*") || rest.starts_with(".*");
        if is_pattern || is_number(word) || word.contains('_') || path::is_markdown(word) {
            return None;
        }
        match word.contains(|c: char| c.is_ascii_digit()) {
            true => self.id_in(text, &id_atoms(word)?),
            false => self.apart(text, word),
        }
    }

    /// After `Requirements 1.2`, any number is a whole ID.
    fn bare(&self, before: &Id, number: &str) -> Option<Id> {
        let atoms = atoms(number);
        (is_number(before.as_str()) && self.has_shape(&atoms)).then(|| id_of(&atoms))
    }
}

struct Finder<'a> {
    text: &'a str,
    vocabulary: &'a KnownForms,
    found: Vec<Words>,
}

impl<'a> Finder<'a> {
    fn push(&mut self, key: Key, written: &str, form: Form) {
        let first = IdWord { key, span: Span::of(written, self.text) };
        self.found.push(Words { first, last: None, is_doubtful: false, form });
    }

    fn name(&mut self, name: &'a str) {
        if !name.contains(|c: char| c.is_ascii_digit()) {
            return;
        }
        let atoms = atoms(name);
        let vocabulary = self.vocabulary;
        let longest = |atoms: &[Atom]| vocabulary.longest(atoms);
        let mut at = 0;
        while let Some(&atom) = atoms.get(at) {
            let after = &atoms[at + 1..];
            let numbers = after.iter().take(MOST_ATOMS).take_while(|atom| is_number(atom)).count();
            let is_label = LABELS.iter().any(|label| atom.eq_ignore_ascii_case(label));
            // `test_a_1` and `test_1_2` name no requirement.
            let is_family = !is_number(atom) && (atom.len() > 1 || is_id_atom(atom));
            let own = longest(&atoms[at..]).filter(|_| is_family).map(|len| at..at + len);
            let labelled =
                || Some(at + 1..at + 1 + longest(&after[..numbers]).filter(|_| is_label)?);
            match own.or_else(labelled) {
                Some(id) => {
                    at = id.end;
                    self.push(Key::of(&atoms[id.clone()]), covering(name, &atoms[id]), Form::Name);
                }
                None => at += 1,
            }
        }
    }

    /// Whether the line cites a requirement or a scenario by its name.
    fn by_name(&mut self, line: &'a str) -> bool {
        let (before, scenario) = line.split_once(key::SCENARIO_LABEL).unwrap_or((line, ""));
        let requirement = before.split_once(NAME_LABEL).map_or("", |(_, name)| name);
        let count = self.found.len();
        let keys: [fn(&str) -> Key; 2] = [Key::named, Key::of_scenario];
        for (name, key) in [requirement, scenario].map(key::unquoted).into_iter().zip(keys) {
            if !name.is_empty() && self.vocabulary.has_name(&key(name).plain) {
                self.push(key(name), name, Form::Text);
            }
        }
        self.found.len() > count
    }

    fn line(&mut self, line: &'a str) {
        if self.vocabulary.has_names() && self.by_name(line) {
            return;
        }
        each_word(line, |word| {
            let (token, after) = token(word);
            // A constant such as `AC_001_2` is read as a name.
            if token.contains('_') {
                if token.starts_with(|c: char| c.is_ascii_uppercase()) && !token.starts_with("Test")
                {
                    self.name(token);
                }
                return Some(after);
            }
            let (members, rest) = self.vocabulary.members(self.vocabulary.read(word)?);
            self.found.extend(members.into_iter().map(|member| words(self.text, member)));
            Some(rest)
        });
    }
}

fn words(text: &str, Member { first, last }: Member) -> Words {
    let is_doubtful = last.as_ref().is_some_and(|last| {
        !is_number(first.id.as_str())
            && first.rest.strip_prefix('-').is_some_and(is_number)
            && is_number(last.written)
    });
    let word = |found: Leading| IdWord {
        key: Key::of(&atoms(found.id.as_str())),
        span: Span::of(found.written, text),
    };
    Words { first: word(first), last: last.map(word), is_doubtful, form: Form::Text }
}
