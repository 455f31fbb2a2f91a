//! Finding tests by their full title, in time that does not grow with their number.

use std::cell::OnceCell;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::model::code::{Mark, SourceFile, Title};

/// A test, as an index into the files and one into that file's tests.
pub type TestRef = (usize, usize);

/// Stands for a value that is filled in at run time. Source text never holds it.
const WILDCARD: char = '\0';

/// Runners join groups with ` > `, `::`, `/` or a space, and Go writes a space as `_`.
pub fn normalise(title: &str) -> String {
    // Node escapes quotes twice.
    let title = title.replace("&quot;", "\"").replace("::", " ");
    let words = title.split(|c: char| c.is_whitespace() || matches!(c, '_' | '/'));
    words.filter(|word| !matches!(*word, "" | ">" | "›")).collect_vec().join(" ")
}

/// A title that more tests share is not looked into, which keeps the work linear.
pub const MOST_NAMESAKES: usize = 64;

/// A title with its wildcards.
pub fn pattern(title: &Title) -> String {
    title.0.join(WILDCARD.encode_utf8(&mut [0]))
}

/// A title that may stand under anything.
pub fn under_any(title: &str) -> String {
    format!("{WILDCARD} {title}")
}

/// The tests that a case may be a run of.
#[derive(Debug, Clone)]
pub struct TitleMatch {
    pub tests: Vec<TestRef>,
    /// How many bytes of the title they spell out. The most for a title with no wildcard.
    pub literal: usize,
    /// Each of them is known to give a case of this title, and does not merely fit it.
    pub is_certain: bool,
}

impl TitleMatch {
    pub fn certain(tests: Vec<TestRef>) -> Self {
        Self { tests, literal: usize::MAX, is_certain: true }
    }
}

#[derive(Default)]
pub struct Titles {
    exact: FxHashMap<String, Vec<TestRef>>,
    patterns: FxHashMap<String, Vec<TestRef>>,
    /// The table that fills in each test's pattern.
    table_of: FxHashMap<TestRef, usize>,
    /// The values of those tables, by file and table.
    values: FxHashMap<(usize, usize), FxHashSet<String>>,
    index: OnceCell<PatternIndex>,
}

/// Each pattern is filed under its rarest literal part, so a title meets few that it does not fit.
struct PatternIndex {
    parts: Option<AhoCorasick>,
    by_part: Vec<Vec<String>>,
    /// Those that have no literal part.
    bare: Vec<String>,
}

fn parts(pattern: &str) -> impl Iterator<Item = &str> {
    pattern.split(WILDCARD).map(str::trim).filter(|part| !part.is_empty())
}

impl PatternIndex {
    fn new<'a>(patterns: impl Iterator<Item = &'a String> + Clone) -> Self {
        let uses = patterns.clone().flat_map(|p| parts(p)).counts_with_hasher(FxBuildHasher);
        let (mut filed, mut bare) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        for pattern in patterns {
            match parts(pattern).min_by_key(|part| (uses[part], usize::MAX - part.len())) {
                Some(part) => filed.entry(part).or_default().push(pattern.clone()),
                None => bare.push(pattern.clone()),
            }
        }
        let (parts, by_part): (Vec<_>, _) = filed.into_iter().unzip();
        let kind = Some(AhoCorasickKind::NoncontiguousNFA);
        Self { parts: AhoCorasick::builder().kind(kind).build(parts).ok(), by_part, bare }
    }

    fn candidates(&self, title: &str) -> impl Iterator<Item = &String> {
        let found = self.parts.iter().flat_map(|parts| parts.find_overlapping_iter(title));
        let found = found.map(|part| part.pattern().as_usize()).sorted_unstable().dedup();
        found.flat_map(|part| &self.by_part[part]).chain(&self.bare)
    }
}

impl Titles {
    /// `title` is made with `pattern`.
    pub fn add(&mut self, title: &str, files: &[&SourceFile], (file, test): TestRef) {
        let own = &files[file].tests[test];
        if own.mark == Some(Mark::Unreachable) {
            return;
        }
        let title = normalise(title);
        let titles = if title.contains(WILDCARD) { &mut self.patterns } else { &mut self.exact };
        let tests = titles.entry(title).or_default();
        if tests.last() != Some(&(file, test)) && tests.len() <= MOST_NAMESAKES {
            tests.push((file, test));
        }
        if let Some(table) = own.table.filter(|_| own.title.is_template()) {
            self.table_of.insert((file, test), table);
            let values = files[file].tables[table].iter().map(|value| normalise(value));
            self.values.entry((file, table)).or_insert_with(|| values.collect());
        }
    }

    /// The tests with this title, and those whose table has the value that would give it. Failing
    /// both, those whose pattern fits it with the most literal text, which must be `least` bytes.
    pub fn find(&self, title: &str, least: usize) -> Option<TitleMatch> {
        let title = normalise(title);
        let mut certain = self.exact.get(&title).cloned().map(TitleMatch::certain);
        if self.patterns.is_empty() {
            return certain;
        }
        let mut likely = None::<TitleMatch>;
        let index = self.index.get_or_init(|| PatternIndex::new(self.patterns.keys()));
        for pattern in index.candidates(&title) {
            let Some(value) = last_value(pattern, &title) else { continue };
            let literal = pattern.bytes().filter(|byte| !b" \0".contains(byte)).count();
            let tests = &self.patterns[pattern];
            let has_value = |test: &&TestRef| {
                let table = self.table_of.get(*test);
                table.is_some_and(|&table| self.values[&(test.0, table)].contains(value))
            };
            for &test in tests.iter().filter(has_value) {
                let empty = TitleMatch { tests: Vec::new(), literal, is_certain: true };
                certain.get_or_insert(empty).tests.push(test);
            }
            match &mut likely {
                Some(best) if best.literal > literal => {}
                Some(best) if best.literal == literal => best.tests.extend(tests),
                _ if literal < least => {}
                _ => likely = Some(TitleMatch { tests: tests.clone(), literal, is_certain: false }),
            }
        }
        let mut found = certain.or(likely)?;
        found.tests.sort_unstable();
        found.tests.dedup();
        Some(found)
    }
}

/// What stands for the pattern's last wildcard in `title`. `None` when the pattern does not fit.
fn last_value<'a>(pattern: &str, title: &'a str) -> Option<&'a str> {
    // A value may be empty, and the spaces around it are then one.
    let mut parts = pattern.split(WILDCARD).map(str::trim);
    let inside = title.strip_prefix(parts.next()?)?.strip_suffix(parts.next_back()?)?;
    let last = parts.try_fold(inside, |rest, part| Some(rest.split_once(part)?.1))?;
    Some(last.trim_matches([' ', '"', '\'']))
}
