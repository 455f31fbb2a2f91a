//! What a test says, apart from where it stands and how it is laid out.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash, Hasher};
use std::num::Wrapping;

use crate::model::code::{Fingerprint, Form, Owner, Prose, Test, TestKind};
use crate::syntax::key::{NAME_LABEL, SCENARIO_LABEL};
use crate::text::vocabulary::is_any;

/// What a formatter adds and removes.
const LAYOUT: &str = ",;()'\"`\\{}";

/// Labels after which a bare number is an ID, as in `Requirements 1.2`.
const LABELS: [&str; 6] = ["requirement", "requirements", "req", "criterion", "criteria", "story"];

#[derive(Default)]
struct Hashers {
    code: DefaultHasher,
    words: DefaultHasher,
    ids: DefaultHasher,
}

impl Hashers {
    fn code(&mut self, text: &str) {
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c: char| !c.is_alphanumeric()).unwrap_or(rest.len());
            let (token, after) = rest.split_at(word.max(first.len_utf8()));
            // A Python function gains `self` when it moves into a class.
            if !first.is_whitespace() && !LAYOUT.contains(first) && token != "self" {
                token.hash(&mut self.code);
            }
            rest = after;
        }
    }

    /// Returns how many IDs it holds. No document is at hand, so any word shaped like an ID counts.
    fn prose(&mut self, text: &str, form: Form) -> usize {
        let mut ids = 0;
        if form == Form::Name {
            // In `test_fr_001_boards`, each number and the word before it may be an ID.
            let mut words = name_parts(text).peekable();
            while let Some(word) = words.next() {
                let is_id = has_digit(word) || words.peek().is_some_and(|next| has_digit(next));
                word.hash(if is_id { &mut self.ids } else { &mut self.words });
            }
            return usize::from(has_digit(text));
        }
        for line in text.lines().filter(|line| !is_directive(line)) {
            // A document that moves takes its path in the comment along, as an ID that is renamed does.
            let (paths, rest): (Vec<_>, Vec<_>) =
                line.split(' ').partition(|word| word.contains(".md"));
            paths.iter().for_each(|path| path.hash(&mut self.ids));
            let line = &rest.join(" ");
            // OpenSpec cites by name.
            let (line, name) = (line.split_once(NAME_LABEL))
                .or_else(|| line.split_once(SCENARIO_LABEL))
                .unwrap_or((line, ""));
            let words = line.split(|c: char| !c.is_alphanumeric() && !"-._".contains(c));
            let mut in_list = false;
            for word in words.map(|word| word.trim_matches(['-', '.', '_'])) {
                let is_id = has_digit(word) && (in_list || word.starts_with(char::is_alphabetic));
                if !word.is_empty() {
                    word.hash(if is_id { &mut self.ids } else { &mut self.words });
                    in_list = is_id
                        || in_list && matches!(word, "and" | "through" | "to")
                        || word.chars().all(char::is_uppercase)
                        || is_any(word, &LABELS);
                }
                ids += usize::from(is_id);
            }
            let name = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            ids += name.inspect(|word| word.hash(&mut self.ids)).count().min(1);
        }
        ids
    }

    fn finish(&self) -> Fingerprint {
        Fingerprint { code: self.code.finish(), words: self.words.finish(), ids: self.ids.finish() }
    }
}

/// A comment for a linter or a formatter, which says nothing of what is tested.
pub fn is_directive(line: &str) -> bool {
    opens_with(line, "noqa|nolint|nosec|type: |pylint:|pragma:|eslint-|@ts-|prettier-|biome-")
}

/// Whether a line of a comment starts, past its marks, with one of the `|`-separated `openings`.
pub(super) fn opens_with(line: &str, openings: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '/', '*', '#']).as_bytes();
    openings.as_bytes().split(|&byte| byte == b'|').any(|opening| line.starts_with(opening))
}

fn has_digit(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

/// `Test`, `FR`, `001` and `Boards` for `TestFR001_Boards`.
fn name_parts(name: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let parts = name.as_bytes().chunk_by(|a, b| {
        a.is_ascii_digit() == b.is_ascii_digit()
            && (*a == b'_') == (*b == b'_')
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    });
    let parts = parts.map(move |part| {
        start += part.len();
        &name[start - part.len()..start]
    });
    parts.filter(|part| !part.starts_with('_'))
}

fn mixed(one: Fingerprint, other: Fingerprint) -> Fingerprint {
    let mix =
        |one: u64, other: u64| BuildHasherDefault::<DefaultHasher>::new().hash_one((one, other));
    Fingerprint {
        code: mix(one.code, other.code),
        words: mix(one.words, other.words),
        ids: mix(one.ids, other.ids),
    }
}

/// Sets each test's fingerprint. Every byte is hashed once, for the innermost test that holds it.
pub fn take(text: &str, tests: &mut [Test], prose: &[Prose], block_sizes: &[(usize, usize)]) {
    let mut own: Vec<Hashers> = tests.iter().map(|_| Hashers::default()).collect();
    let code = |own: &mut Hashers, mut at: usize, to: usize| {
        let inside = &prose[prose.partition_point(|prose| prose.span.start < at)..];
        for prose in inside.iter().take_while(|prose| prose.span.start < to) {
            own.code(text.get(at..prose.span.start).unwrap_or_default());
            at = at.max(prose.span.end);
        }
        own.code(text.get(at..to).unwrap_or_default());
    };
    let first_block = |from: usize| block_sizes.partition_point(|&(start, _)| start < from);
    let (mut open, mut read_to) = (Vec::<usize>::new(), 0);
    let starts = tests.iter().map(|test| test.extent.start).chain([usize::MAX]);
    for (next, start) in starts.enumerate() {
        while let Some(&test) = open.last() {
            let Test { kind, extent, .. } = tests[test];
            let end = extent.end.min(start).max(read_to);
            if kind == TestKind::Test {
                // Indentation and braces are layout, so only a block's size shows what moved into it.
                // The test's own body is left out, and so is a lone statement, which a formatter may brace.
                let first = first_block(read_to).max(first_block(extent.start + 1) + 1);
                let blocks = block_sizes.get(first..first_block(end)).unwrap_or_default();
                for &(start, size) in blocks.iter().filter(|(_, size)| *size != 1) {
                    code(&mut own[test], read_to, start);
                    size.hash(&mut own[test].code);
                    read_to = start;
                }
                code(&mut own[test], read_to, end);
            }
            read_to = end;
            if extent.end > start {
                break;
            }
            open.pop();
        }
        open.push(next);
        read_to = start;
    }

    // A test keeps its fingerprint in another group, so a group's prose counts only by its IDs.
    // At each test, the change in the number of IDs cited, and in the sum of their hashes.
    let mut counts = vec![Wrapping(0usize); tests.len() + 1];
    let mut sums = vec![Wrapping(0u64); tests.len() + 1];
    for prose in prose {
        let Owner::Tests(owners) = &prose.owner else { continue };
        let (written, mut shared) = (&text[prose.span.range()], Hashers::default());
        let ids = shared.prose(written, prose.form);
        let ends = tests[owners.start].extent.end;
        if tests[owners.end - 1].extent.start < ends {
            own[owners.start].prose(written, prose.form);
        }
        let which = if ids > 0 { shared.ids.finish() } else { 0 };
        counts[owners.start] += ids;
        counts[owners.end] -= ids;
        sums[owners.start] += which;
        sums[owners.end] -= which;
    }

    let (mut count, mut sum) = (Wrapping(0), Wrapping(0));
    for at in 0..tests.len() {
        (count, sum) = (count + counts[at], sum + sums[at]);
        count.hash(&mut own[at].words);
        sum.hash(&mut own[at].ids);
        // A row of a table is run by the code around it.
        let around = outer_test(tests, at).map(|outer| tests[outer].fingerprint);
        tests[at].fingerprint = around.into_iter().fold(own[at].finish(), mixed);
    }
    for at in (0..tests.len()).rev() {
        if let Some(outer) = outer_test(tests, at) {
            tests[outer].fingerprint = mixed(tests[outer].fingerprint, tests[at].fingerprint);
        }
    }
}

fn outer_test(tests: &[Test], test: usize) -> Option<usize> {
    tests[test].parent.filter(|&parent| tests[parent].kind == TestKind::Test)
}

pub fn of_file(text: &str) -> Fingerprint {
    let mut hashers = Hashers::default();
    hashers.prose(&text.replace('_', " "), Form::Text);
    Fingerprint { code: hashers.words.finish(), ..hashers.finish() }
}
