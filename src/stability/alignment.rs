//! Which lines of a file stand as they did in an earlier version. Ticking a box, rewrapping, padding a
//! table and moving a paragraph change nothing.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::text::source::Span;

/// A shorter line, such as `_Requirements: 1.2_`, is too common to be known again out of its place.
const TELLING_WORDS: usize = 4;
/// A longer stretch of changed lines is a rewrite and no rewrapping, and slow to compare.
const LONGEST_REWRAP: usize = 4000;

struct Word {
    span: Span,
    exact: u64,
    /// The same whatever its numbers, so that a renumbered line still finds its earlier self.
    shape: u64,
    line: usize,
}

#[derive(Default)]
struct Words {
    all: Vec<Word>,
    /// The words of each line that has any.
    lines: Vec<Range<usize>>,
}

impl Words {
    fn of(text: &str) -> Self {
        let mut words = Self::default();
        for line in text.lines() {
            let first = words.all.len();
            for token in line.split(|c: char| c.is_whitespace() || c == '|') {
                let word = token.trim_matches(|c: char| !c.is_alphanumeric());
                let is_tick = word.eq_ignore_ascii_case("x") && token.contains('[');
                let is_marker = words.all.len() == first
                    && token.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u32>().is_ok());
                if !word.is_empty() && !is_tick && !is_marker {
                    let shape = hash(word.bytes().filter(|b| !b.is_ascii_digit()).map(u64::from));
                    let (span, exact) = (Span::of(word, text), FxBuildHasher.hash_one(word));
                    words.all.push(Word { span, exact, shape, line: words.lines.len() });
                }
            }
            words.lines.extend((words.all.len() > first).then_some(first..words.all.len()));
        }
        words
    }

    fn line_keys(&self, key: fn(&Word) -> u64) -> Vec<u64> {
        self.lines.iter().map(|line| hash(self.all[line.clone()].iter().map(key))).collect()
    }

    /// The words of these lines.
    fn within(&self, lines: Range<usize>) -> Range<usize> {
        let start = |line: usize| self.lines.get(line).map_or(self.all.len(), |words| words.start);
        start(lines.start)..start(lines.end)
    }

    fn is_line_break(&self, before: usize) -> bool {
        before == 0
            || self.all.get(before).is_none_or(|word| word.line != self.all[before - 1].line)
    }
}

fn hash(parts: impl Iterator<Item = u64>) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    parts.for_each(|part| hasher.write_u64(part));
    hasher.finish()
}

pub struct Alignment {
    old: Words,
    new: Words,
    /// For each new word, the old one that stood in its place.
    origins: Vec<Option<usize>>,
}

impl Alignment {
    pub fn of(old: &str, new: &str) -> Self {
        let (old, new) = (Words::of(old), Words::of(new));
        let mut aligned = Self { origins: vec![None; new.all.len()], old, new };
        let shapes = |words: &Words| words.line_keys(|word| word.shape);
        let steps =
            capture_diff_slices(Algorithm::Patience, &shapes(&aligned.old), &shapes(&aligned.new));
        let mut changed = Vec::new();
        for (tag, old, new) in steps.iter().map(|step| step.as_tag_tuple()) {
            match tag {
                DiffTag::Equal => aligned.join(aligned.old.within(old), aligned.new.within(new)),
                _ => changed.push((old, new)),
            }
        }
        changed.iter().for_each(|(old, new)| aligned.join_rewrapped(old.clone(), new.clone()));
        aligned.join_moved(&changed);
        aligned
    }

    fn join(&mut self, old: Range<usize>, new: Range<usize>) {
        old.zip(new).for_each(|(old, new)| self.origins[new] = Some(old));
    }

    fn join_rewrapped(&mut self, old_lines: Range<usize>, new_lines: Range<usize>) {
        let (old, new) = (self.old.within(old_lines), self.new.within(new_lines));
        if old.is_empty() || new.is_empty() || old.len().max(new.len()) > LONGEST_REWRAP {
            return;
        }
        let shapes = |words: &[Word]| words.iter().map(|word| word.shape).collect::<Vec<_>>();
        let (from, to) = (shapes(&self.old.all[old.clone()]), shapes(&self.new.all[new.clone()]));
        let shifted = |range: Range<usize>, by: usize| range.start + by..range.end + by;
        for step in capture_diff_slices(Algorithm::Myers, &from, &to) {
            if let (DiffTag::Equal, own, other) = step.as_tag_tuple() {
                self.join(shifted(own, old.start), shifted(other, new.start));
            }
        }
    }

    /// Lines that left one place and stand, just as they were, in another.
    fn join_moved(&mut self, changed: &[(Range<usize>, Range<usize>)]) {
        let (old_keys, new_keys) =
            (self.old.line_keys(|w| w.exact), self.new.line_keys(|w| w.exact));
        let left = changed.iter().flat_map(|(old, _)| old.clone());
        let left: FxHashMap<_, _> = left.map(|line| (old_keys[line], line)).collect();
        for line in changed.iter().flat_map(|(_, new)| new.clone()) {
            let words = self.new.lines[line].clone();
            let above = words.start.checked_sub(1).and_then(|last| self.origins[last]);
            let in_step = above.map(|word| self.old.all[word].line + 1);
            let in_step = in_step.filter(|&old| old_keys.get(old) == Some(&new_keys[line]));
            let anywhere =
                || left.get(&new_keys[line]).copied().filter(|_| words.len() >= TELLING_WORDS);
            if let Some(old) = in_step.or_else(anywhere) {
                self.join(self.old.lines[old].clone(), words);
            }
        }
    }

    /// The word at `offset`, and all those of its line.
    fn word_at(&self, offset: usize) -> Option<(usize, Range<usize>)> {
        let index = self.new.all.partition_point(|word| word.span.end <= offset);
        Some((index, self.new.lines[self.new.all.get(index)?.line].clone()))
    }

    fn same_origin(&self, word: usize) -> Option<usize> {
        self.origins[word].filter(|&old| self.old.all[old].exact == self.new.all[word].exact)
    }

    /// Whether the line at this offset of the new text is unchanged.
    pub fn is_unchanged(&self, offset: usize) -> bool {
        let Some((_, line)) = self.word_at(offset) else { return false };
        let Some(start) = self.same_origin(line.start) else { return false };
        let end = start + line.len();
        // Where the old line went on, those words must now stand on the next line, or the one before.
        let continues = |old: usize, new: Option<usize>| {
            new.and_then(|new| *self.origins.get(new)?) == Some(old)
        };
        line.clone().zip(start..).all(|(word, old)| self.same_origin(word) == Some(old))
            && (self.old.is_line_break(start) || continues(start - 1, line.start.checked_sub(1)))
            && (self.old.is_line_break(end) || continues(end, Some(line.end)))
    }

    /// Where this offset stood in the old text, if its line has kept all its numbers and most of its
    /// words.
    pub fn origin(&self, offset: usize, text: &str) -> Option<usize> {
        let (word, line) = self.word_at(offset)?;
        let has_digit = |word: &usize| {
            text[self.new.all[*word].span.range()].contains(|c: char| c.is_ascii_digit())
        };
        let changed = || line.clone().filter(|&word| self.same_origin(word).is_none());
        let stands = !changed().any(|word| has_digit(&word)) && 3 * changed().count() <= line.len();
        self.same_origin(word).filter(|_| stands).map(|old| self.old.all[old].span.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the line of `new` that holds `at` is unchanged.
    fn is_unchanged(old: &str, new: &str, at: &str) -> bool {
        Alignment::of(old, new).is_unchanged(new.find(at).unwrap())
    }

    #[test]
    fn ticking_padding_and_rewrapping_are_no_change() {
        assert!(is_unchanged("- [ ] Lock it (FR-2)", "* [x] Lock it (FR-2)", "FR-2"));
        assert!(is_unchanged("|FR-2|T004|", "| FR-2   | T004 | ✅", "FR-2"));
        assert!(is_unchanged(
            "Doors lock as FR-2 asks, at dusk.",
            "Doors lock\nas FR-2 asks,\nat dusk.",
            "FR-2"
        ));
    }

    #[test]
    fn any_other_edit_of_the_line_is_one() {
        assert!(!is_unchanged("Lock it (FR-2)", "Lock it (FR-3)", "FR-3"));
        assert!(!is_unchanged("Lock it (FR-2)", "Bolt it (FR-2)", "FR-2"));
        assert!(!is_unchanged("Needs FR-2, FR-3\nMore", "Needs FR-2\nMore", "FR-2"));
    }

    #[test]
    fn an_updated_line_is_not_taken_for_its_neighbours_old_self() {
        let old = "- Lock\n  Requirements: 1.1\n- Open\n  Requirements: 1.2\n";
        let new = "- Lock\n  Requirements: 1.2\n- Open\n  Requirements: 1.3\n";
        assert!(!is_unchanged(old, new, "1.2"));
    }

    #[test]
    fn a_moved_passage_is_known_again() {
        let (lock, rest) = ("- Lock every door at dusk\n  Requirements: 1.1\n", "a\nb\nc\nd\n");
        assert!(is_unchanged(&format!("{lock}{rest}"), &format!("{rest}{lock}"), "1.1"));
    }

    #[test]
    fn a_line_that_keeps_its_numbers_still_has_an_origin() {
        let origin = |new: &str| Alignment::of("| FR-2 | door test | open |", new).origin(2, new);
        assert_eq!(origin("| FR-2 | door test | done |"), Some(2));
        assert_eq!(origin("| FR-3 | door test | open |"), None);
    }
}
