//! Which lines of a file stand as they did in an earlier version. Ticking a box, rewrapping, padding a
//! table and moving a passage change nothing. Equal lines are told apart by what they belong to.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::owners::{self, LineOwner, hash_of};
use crate::index::history::LinePrint;
use crate::syntax::requirements::shares_most_words;
use crate::text::path;
use crate::text::source::{Source, Span};

/// A line with fewer words than this beside its IDs, such as `# Requirements 1.2`, could stand anywhere.
const DISTINCTIVE_WORDS: usize = 5;
/// The same limit, for the title of a task or a test.
const DISTINCTIVE_TITLE_WORDS: usize = 2;
/// A longer stretch of changed lines is a rewrite and no rewrapping, and slow to compare.
const LONGEST_REWRAP: usize = 4000;

/// How sure it is that a line is the one that stood in the earlier version. Surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    Certain,
    /// Lines like it, with the same owner, were added or removed.
    Repeated,
    /// Its test or task was renamed, or else replaced by another that has the same line.
    OwnerChanged,
}

struct HashedWord {
    span: Span,
    exact: u64,
    /// Its letters alone, so that a renumbered line still finds its earlier self.
    letters: u64,
    has_digit: bool,
    line: usize,
}

struct WordedLine {
    words: Range<usize>,
    exact: u64,
    /// The same whichever IDs of a family it cites, and however many.
    shape: u64,
    /// No other line has its shape, and it has enough words to be known by them.
    is_distinctive: bool,
    /// It has numbers of two families, as `| FR-002 | T004 |` has, so one tells whose the other is.
    is_cross_reference: bool,
    owner_name: Span,
    owner_path: u64,
    owner_body: u64,
    /// Its counterpart in the other version.
    partner: Option<(usize, Match)>,
}

/// A file's words, and the lines that have any.
struct WordedFile {
    text: String,
    words: Vec<HashedWord>,
    lines: Vec<WordedLine>,
}

impl WordedFile {
    fn of(source: &Source) -> Self {
        let text = source.text.as_str();
        let (mut words, mut written, mut extents) = (Vec::new(), Vec::new(), Vec::new());
        for line in text.lines() {
            let first = words.len();
            for token in line.split(|c: char| c.is_whitespace() || c == '|') {
                let word = token.trim_matches(|c: char| !c.is_alphanumeric());
                let is_tick = word.eq_ignore_ascii_case("x") && token.contains('[');
                let is_marker = words.len() == first
                    && token.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u32>().is_ok());
                words.extend((!word.is_empty() && !is_tick && !is_marker).then(|| HashedWord {
                    span: Span::of(word, text),
                    // A formatter may change the quotes inside `covers('FR-001')`.
                    exact: hash_of(word, |c| !matches!(c, '\'' | '"' | '`')),
                    letters: hash_of(word, char::is_alphabetic),
                    has_digit: word.contains(|c: char| c.is_ascii_digit()),
                    line: written.len(),
                }));
            }
            if words.len() > first {
                written.push(line);
                extents.push(first..words.len());
            }
        }
        let owners = owners::of(text, &written, path::is_markdown(&source.path));
        let line = |(extent, owner): (Range<usize>, LineOwner)| {
            let own = &words[extent.clone()];
            let mut letters: Vec<_> = own.iter().map(|word| word.letters).collect();
            letters.dedup();
            let fewest =
                if owner.is_self_named { DISTINCTIVE_TITLE_WORDS } else { DISTINCTIVE_WORDS };
            let exact: Vec<_> = own.iter().map(|word| word.exact).collect();
            let mut families = own.iter().filter(|word| word.has_digit).map(|word| word.letters);
            WordedLine {
                words: extent,
                exact: FxBuildHasher.hash_one(exact),
                shape: FxBuildHasher.hash_one(letters),
                is_distinctive: own.iter().filter(|word| !word.has_digit).count() >= fewest,
                is_cross_reference: !families.all_equal(),
                owner_name: Span::of(owner.name, text),
                owner_path: owner.path,
                owner_body: owner.body,
                partner: None,
            }
        };
        let mut lines: Vec<_> = extents.into_iter().zip(owners).map(line).collect();
        let copies = lines.iter().counts_by_with_hasher(|line| line.shape, FxBuildHasher);
        lines.iter_mut().for_each(|line| line.is_distinctive &= copies[&line.shape] == 1);
        Self { text: text.into(), words, lines }
    }

    fn owner(&self, line: &WordedLine) -> &str {
        &self.text[line.owner_name.range()]
    }

    /// `None` for a line that belongs to nothing with a body.
    fn print(&self, line: &WordedLine) -> Option<LinePrint> {
        let name = hash_of(self.owner(line), char::is_alphanumeric);
        let test = FxBuildHasher.hash_one((name, line.owner_body));
        (line.owner_body != 0).then_some(LinePrint { words: line.exact, test })
    }

    fn is_line_break(&self, before: usize) -> bool {
        before == 0
            || self.words.get(before).is_none_or(|word| word.line != self.words[before - 1].line)
    }
}

pub fn line_prints(source: &Source) -> Vec<LinePrint> {
    let file = WordedFile::of(source);
    file.lines.iter().filter_map(|line| file.print(line)).collect()
}

pub struct Alignment {
    old: WordedFile,
    new: WordedFile,
    /// For each new word, the old one that stood in its place.
    origins: Vec<Option<usize>>,
    /// For each old word, whether it is still there.
    is_kept: Vec<bool>,
    /// The owners that the new version has.
    owner_paths: FxHashSet<u64>,
}

impl Alignment {
    pub fn of(old: &Source, new: &Source) -> Self {
        let (old, new) = (WordedFile::of(old), WordedFile::of(new));
        let owner_paths = new.lines.iter().map(|line| line.owner_path).collect();
        let (origins, is_kept) = (vec![None; new.words.len()], vec![false; old.words.len()]);
        let mut aligned = Self { old, new, origins, is_kept, owner_paths };
        aligned.pair_lines();
        aligned.join_words();
        aligned
    }

    /// The lines that have no partner yet, old and new, grouped by a key.
    fn groups<K: Hash + Eq>(
        &self,
        key: impl Fn(&WordedFile, &WordedLine) -> Option<K>,
    ) -> Vec<[Vec<usize>; 2]> {
        let mut groups: FxHashMap<K, [Vec<usize>; 2]> = FxHashMap::default();
        for (side, version) in [&self.old, &self.new].into_iter().enumerate() {
            for (index, line) in version.lines.iter().enumerate() {
                if let Some(key) = line.partner.is_none().then(|| key(version, line)).flatten() {
                    groups.entry(key).or_default()[side].push(index);
                }
            }
        }
        groups.into_values().filter(|sides| sides.iter().all(|side| !side.is_empty())).collect()
    }

    fn pair(&mut self, old: usize, new: usize, how: Match) {
        self.old.lines[old].partner = Some((new, how));
        self.new.lines[new].partner = Some((old, how));
    }

    /// From the strongest evidence to the weakest.
    fn pair_lines(&mut self) {
        // `test_fr_001` may have been renumbered with its ID, and is then known by its body.
        let by_body = |version: &WordedFile, line: &WordedLine| {
            let name = hash_of(version.owner(line), char::is_alphabetic);
            (line.owner_body != 0).then_some((line.shape, name, line.owner_body))
        };
        for [old, new] in self.groups(by_body) {
            if let (&[old], &[new]) = (&old[..], &new[..]) {
                let is_same = self.old.lines[old].owner_path == self.new.lines[new].owner_path;
                self.pair(old, new, if is_same { Match::Certain } else { Match::OwnerChanged });
            }
        }
        for [old, new] in self.groups(|_, line| Some((line.shape, line.owner_path))) {
            if old.len() == new.len() {
                old.into_iter().zip(new).for_each(|(old, new)| self.pair(old, new, Match::Certain));
            }
        }
        for [old, new] in self.groups(|_, line| Some((line.exact, line.owner_path))) {
            let is_certain = old.len() == new.len() && self.new.lines[new[0]].is_cross_reference;
            self.pair_equal(&old, &new, if is_certain { Match::Certain } else { Match::Repeated });
        }
        for [old, new] in self.groups(|_, line| line.is_distinctive.then_some(line.shape)) {
            self.pair(old[0], new[0], Match::Certain);
        }
        let by_name = |version: &WordedFile, line: &WordedLine| {
            Some((line.exact, hash_of(version.owner(line), char::is_alphanumeric)))
        };
        for [old, new] in self.groups(by_name) {
            self.pair_equal(&old, &new, Match::OwnerChanged);
        }
        for [old, new] in
            self.groups(|_, line| (line.owner_body != 0).then_some((line.exact, line.owner_body)))
        {
            self.pair_equal(&old, &new, Match::OwnerChanged);
        }
    }

    /// Where there are more new lines than old ones, any of them may be an old one.
    fn pair_equal(&mut self, old: &[usize], new: &[usize], how: Match) {
        old.iter().cycle().zip(new).for_each(|(&old, &new)| self.pair(old, new, how));
    }

    /// Word for word in paired lines of one length, and by a diff in the stretches between those.
    fn join_words(&mut self) {
        let partner = |own: &WordedFile, other: &WordedFile, line: usize| {
            let (partner, _) = own.lines[line].partner?;
            (other.lines[partner].words.len() == own.lines[line].words.len()).then_some(partner)
        };
        let (old, new) = (&self.old, &self.new);
        let mut is_taken: Vec<_> =
            (0..old.lines.len()).map(|line| partner(old, new, line).is_some()).collect();
        let partners: Vec<_> = (0..new.lines.len()).map(|line| partner(new, old, line)).collect();
        let (mut joined, mut start) = (Vec::new(), 0);
        for stretch in partners.chunk_by(|a, b| a.is_none() && b.is_none()) {
            let (first, end) = (start, start + stretch.len());
            start = end;
            let words = new.lines[first].words.start..new.lines[end - 1].words.end;
            if let Some(line) = stretch[0] {
                joined.extend(old.lines[line].words.clone().zip(words));
                continue;
            }
            // The old lines that followed the line above it, or else that led to the line below.
            let is_free = |line: &usize| !is_taken[*line];
            let after =
                first.checked_sub(1).and_then(|above| partners[above]).map_or(0, |own| own + 1);
            let mut lines = after..after + (after..old.lines.len()).take_while(is_free).count();
            if lines.is_empty() {
                let before = partners.get(end).copied().flatten().unwrap_or(old.lines.len());
                lines = before - (0..before).rev().take_while(is_free).count()..before;
            }
            let Some(last) = lines.clone().next_back() else { continue };
            let earlier = old.lines[lines.start].words.start..old.lines[last].words.end;
            is_taken[lines].fill(true);
            if earlier.len().max(words.len()) <= LONGEST_REWRAP {
                let letters = |words: &[HashedWord]| {
                    words.iter().map(|word| word.letters).collect::<Vec<_>>()
                };
                let (from, to) =
                    (letters(&old.words[earlier.clone()]), letters(&new.words[words.clone()]));
                for step in capture_diff_slices(Algorithm::Myers, &from, &to) {
                    if let (DiffTag::Equal, own, other) = step.as_tag_tuple() {
                        let own = own.map(|word| earlier.start + word);
                        joined.extend(own.zip(other.map(|word| words.start + word)));
                    }
                }
            }
        }
        for (old, new) in joined {
            if self.old.words[old].exact == self.new.words[new].exact {
                (self.origins[new], self.is_kept[old]) = (Some(old), true);
            }
        }
    }

    /// The word at `offset` of the new text, and its line.
    fn word_at(&self, offset: usize) -> Option<(usize, &WordedLine)> {
        let index = self.new.words.partition_point(|word| word.span.end <= offset);
        Some((index, &self.new.lines[self.new.words.get(index)?.line]))
    }

    /// The hashes of the line at this offset of the new text.
    pub fn print_at(&self, offset: usize) -> Option<LinePrint> {
        self.new.print(self.word_at(offset)?.1)
    }

    /// Whether a line is the old one that has the word `origin`. `None` when it only resembles it.
    fn identity(&self, line: &WordedLine, origin: usize) -> Option<Match> {
        let place = self.old.words[origin].line;
        let old = &self.old.lines[place];
        let name = |version: &WordedFile, line| {
            version.owner(line).replace("test", "").replace("Test", "")
        };
        match line.partner {
            Some((partner, how)) if partner == place => Some(how),
            _ if old.partner.is_some() => None,
            _ if old.owner_path == line.owner_path => Some(Match::Certain),
            // A new test was put between a comment and its test, or the owner was reworded.
            _ => (self.owner_paths.contains(&old.owner_path)
                || line.owner_body != 0 && line.owner_body == old.owner_body
                || shares_most_words(&name(&self.old, old), &name(&self.new, line)))
            .then_some(Match::OwnerChanged),
        }
    }

    /// `None` when the line at this offset of the new text was edited, or is new.
    pub fn unchanged(&self, offset: usize) -> Option<Match> {
        let (_, line) = self.word_at(offset)?;
        let (words, start) = (&line.words, self.origins[line.words.start]?);
        let end = start + words.len();
        if !words.clone().zip(start..).all(|(word, old)| self.origins[word] == Some(old)) {
            return None;
        }
        if self.old.lines[self.old.words[start].line].words == (start..end) {
            return self.identity(line, start);
        }
        // It was rewrapped: where the old line went on, those words stand on the next line or the one before.
        let continues = |old: usize, new: Option<usize>| {
            new.and_then(|new| *self.origins.get(new)?) == Some(old)
        };
        ((self.old.is_line_break(start) || continues(start - 1, words.start.checked_sub(1)))
            && (self.old.is_line_break(end) || continues(end, Some(words.end))))
        .then_some(Match::Certain)
    }

    /// Where this offset stood in the old text, if its line has kept all its numbers and two thirds of
    /// its words.
    pub fn origin(&self, offset: usize) -> Option<(usize, Match)> {
        let (word, line) = self.word_at(offset)?;
        let origin = self.origins[word]?;
        let added = || line.words.clone().filter(|&word| self.origins[word].is_none());
        let mut old_words = self.old.lines[self.old.words[origin].line].words.clone();
        let stands = !added().any(|word| self.new.words[word].has_digit)
            && old_words.all(|word| self.is_kept[word] || !self.old.words[word].has_digit)
            && 3 * added().count() <= line.words.len();
        let how =
            self.unchanged(offset).or_else(|| self.identity(line, origin).filter(|_| stands))?;
        Some((self.old.words[origin].span.start, how))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn aligned(path: &str, old: &str, new: &str) -> Alignment {
        Alignment::of(&Source::excerpt(path.into(), 1, old), &Source::excerpt(path.into(), 1, new))
    }

    /// Whether the line of `new` that holds `at` is surely unchanged.
    fn is_unchanged(old: &str, new: &str, at: &str) -> bool {
        aligned("a.md", old, new).unchanged(new.find(at).unwrap()) == Some(Match::Certain)
    }

    /// A character for each `1.1` of `new`: `=` if it is the old line, `?` if it may be, and `+` if not.
    fn marks(path: &str, old: &str, new: &str) -> String {
        let alignment = aligned(path, old, new);
        let mark = |(at, _)| match alignment.unchanged(at) {
            Some(Match::Certain) => '=',
            Some(_) => '?',
            None => '+',
        };
        new.match_indices("1.1").map(mark).collect()
    }

    #[test]
    fn equal_lines_are_told_apart_by_their_owners() {
        for (path, form) in [
            ("a.py", "# Requirements 1.1\ndef test_NAME():\n    NAME()\n\n"),
            ("a.py", "# Requirements 1.1\n@mark.each(\n    'a',\n)\ndef test_NAME(a): NAME()\n"),
            (
                "a.py",
                "def test_NAME():\n    \"\"\"\n    Validates:\n        Requirements 1.1\n    \"\"\"\n    NAME()\n",
            ),
            ("a.py", "def test_NAME():\n    # Requirements 1.1\n    assert NAME\n"),
            (
                "a.js",
                "  /**\n   * Requirements 1.1\n   */\n  it('NAME', () => {\n    NAME();\n  });\n",
            ),
            ("a.rs", "    // Requirements 1.1\n    #[test]\n    fn NAME() { NAME() }\n"),
            ("a.cs", "// Requirements 1.1\n[Fact]\npublic void NAME()\n{\n    NAME();\n}\n"),
            ("a.md", "- [ ] 2. NAME\n  - Write it\n  - _Requirements: 1.1_\n"),
            ("a.md", "- [x] NAME\n- Requirements: 1.1\n"),
            ("a.md", "**Property 4: NAME**\n\n**Validates: Requirements 1.1**\n\n"),
            ("a.md", "### NAME\n\n| Requirements | 1.1 |\n\n"),
        ] {
            let [scan, beep] = ["scan", "beep"].map(|name| form.replace("NAME", name));
            let updated = scan.replace("1.1", "1.2, 1.3");
            assert_eq!(marks(path, &scan, &format!("{beep}{scan}")), "+=", "{form}");
            assert_eq!(marks(path, &scan, &format!("{scan}{beep}")), "=+", "{form}");
            assert_eq!(marks(path, &scan, &format!("{beep}{updated}")), "+", "{form}");
            assert_eq!(marks(path, &scan, &format!("{scan}{scan}")), "??", "{form}");
            assert_ne!(marks(path, &scan, &beep), "=", "{form}");
        }
    }

    #[test]
    fn a_renamed_test_may_be_the_same_and_a_rewritten_one_is_not() {
        let test =
            |name: &str, body: &str| format!("# Requirements 1.1\ndef {name}:\n    {body}\n");
        let after = |name, body| marks("a.py", &test("test_scan()", "scan()"), &test(name, body));
        assert_eq!(after("test_scan(gate)", "gate.scan()"), "=");
        assert_eq!(after("test_gate()", "scan()"), "?");
        assert_eq!(after("test_scan_twice()", "scan(2)"), "?");
        assert_eq!(after("test_beep()", "beep()"), "+");
    }

    #[test]
    fn tests_that_are_named_by_their_ids_are_known_by_their_bodies() {
        let test =
            |n: u8, body: &str| format!("# Requirements 1.{n}\ndef test_1_{n}():\n    {body}()\n");
        assert_eq!(marks("a.py", &(test(1, "scan") + &test(2, "beep")), &test(1, "beep")), "+");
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
        let origin = |new: &str| aligned("a.md", "| FR-2 | door test | open |", new).origin(2);
        assert_eq!(origin("| FR-2 | door test | done |"), Some((2, Match::Certain)));
        assert_eq!(origin("| FR-3 | door test | open |"), None);
    }
}
