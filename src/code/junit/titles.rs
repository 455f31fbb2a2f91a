//! Finding tests by their full title, in time that does not grow with their number.

use std::cell::OnceCell;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::{FxHashMap, FxHashSet};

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
    let mut joined = String::with_capacity(title.len());
    for word in words.filter(|word| !matches!(*word, "" | ">" | "›")) {
        joined.push_str(if joined.is_empty() { "" } else { " " });
        joined.push_str(word);
    }
    joined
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
    /// The values of the tables that fill those in, each with its file and table.
    values: FxHashSet<(usize, usize, String)>,
    tables: FxHashSet<(usize, usize)>,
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
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        patterns
            .clone()
            .flat_map(|p| parts(p))
            .for_each(|part| *uses.entry(part).or_default() += 1);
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
        let mut found: Vec<_> = found.map(|part| part.pattern().as_usize()).collect();
        found.sort_unstable();
        found.dedup();
        found.into_iter().flat_map(|part| &self.by_part[part]).chain(&self.bare)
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
        let table = own.table.filter(|_| own.title.is_template());
        if let Some(table) = table.filter(|&table| self.tables.insert((file, table))) {
            let values = files[file].tables[table].iter();
            self.values.extend(values.map(|value| (file, table, normalise(value))));
        }
    }

    /// The tests with this title, and those whose table has the value that would give it. Failing
    /// both, those whose pattern fits it with the most literal text, which must be `least` bytes.
    pub fn find(&self, title: &str, files: &[&SourceFile], least: usize) -> Option<TitleMatch> {
        let title = normalise(title);
        let exact = self.exact.get(&title).cloned();
        if self.patterns.is_empty() {
            return exact.map(TitleMatch::certain);
        }
        let (mut certain, mut likely) = (exact.map(TitleMatch::certain), None::<TitleMatch>);
        let index = self.index.get_or_init(|| PatternIndex::new(self.patterns.keys()));
        for pattern in index.candidates(&title) {
            let Some(value) = last_value(pattern, &title) else { continue };
            let literal = pattern.bytes().filter(|byte| !b" \0".contains(byte)).count();
            let tests = &self.patterns[pattern];
            let has_value = |&&(file, test): &&TestRef| {
                let own = &files[file].tests[test];
                let table = own.table.filter(|_| own.title.is_template());
                table.is_some_and(|table| self.values.contains(&(file, table, value.into())))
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
