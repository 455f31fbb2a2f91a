//! The tests of a row. A group may link a thousand tests to a thousand rows, so rows that have the
//! same tests share one list, and what is worked out from it is worked out once.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::code::junit::{Results, TestRef};
use crate::index::code::{Code, TestLink};
use crate::model::code::TestKind;
use crate::model::matrix::{Proof, RowTest, Via};

/// A file, and some of its tests.
type TestRange = (usize, Range<usize>);

pub struct LinkedTests {
    /// Equal for equal lists.
    pub key: usize,
    pub places: Vec<TestRef>,
    pub shown: Arc<[RowTest]>,
    /// What their results make of a row, if anything.
    pub proof: Option<Proof>,
}

pub struct TestLists<'a> {
    code: &'a Code,
    results: &'a Results,
    /// For each file, the entries that are tests and not groups.
    tests: Vec<Vec<usize>>,
    /// By ranges of those.
    known: Mutex<FxHashMap<[Vec<TestRange>; 2], Arc<LinkedTests>>>,
}

impl<'a> TestLists<'a> {
    pub fn new(code: &'a Code, results: &'a Results) -> Self {
        let tests = code.files.iter().map(|(file, _)| {
            (0..file.tests.len()).filter(|&test| file.tests[test].kind == TestKind::Test).collect()
        });
        Self { code, results, tests: tests.collect(), known: Mutex::default() }
    }

    /// The tests of these links, which may overlap.
    pub fn of(&self, links: &[TestLink]) -> Arc<LinkedTests> {
        let ranges = [Via::Citation, Via::Mapping]
            .map(|via| self.merged(links.iter().filter(|link| link.via == via)));
        let mut known = self.known.lock();
        let key = known.len();
        known.entry(ranges).or_insert_with_key(|ranges| self.list(key, ranges).into()).clone()
    }

    fn merged<'l>(&self, links: impl Iterator<Item = &'l TestLink>) -> Vec<TestRange> {
        let narrowed = links.map(|link| {
            let place = |entry| self.tests[link.file].partition_point(|&test| test < entry);
            (link.file, place(link.tests.start)..place(link.tests.end))
        });
        let mut ranges: Vec<_> = narrowed.filter(|(_, range)| !range.is_empty()).collect();
        ranges.sort_by_key(|(file, range)| (*file, range.start));
        ranges.dedup_by(|(file, next), (earlier_file, earlier)| {
            let touches = file == earlier_file && next.start <= earlier.end;
            earlier.end = if touches { earlier.end.max(next.end) } else { earlier.end };
            touches
        });
        ranges
    }

    fn list(&self, key: usize, ranges: &[Vec<TestRange>; 2]) -> LinkedTests {
        let mut all = Vec::new();
        for (ranges, via) in ranges.iter().zip([Via::Citation, Via::Mapping]) {
            for (file, range) in ranges {
                let tests = &self.tests[*file][range.clone()];
                all.extend(tests.iter().map(|&test| ((*file, test), via)));
            }
        }
        all.sort();
        all.dedup_by_key(|(at, _)| *at);
        let (places, shown): (Vec<_>, Vec<_>) =
            all.into_iter().filter_map(|(at, via)| Some((at, self.shown(at, via)?))).unzip();
        LinkedTests { key, places, proof: Proof::of_tests(&shown), shown: shown.into() }
    }

    fn shown(&self, (index, test): TestRef, via: Via) -> Option<RowTest> {
        let file = &self.code.files[index].0;
        Some(RowTest {
            result: self.results.of(file, (index, test))?,
            path: file.source.path.clone(),
            line: file.line_of(test),
            name: file.full_name(test),
            via,
        })
    }
}
