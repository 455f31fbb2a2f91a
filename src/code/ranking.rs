//! Ranking tests by how many of a criterion's words they have, with BM25. That is a hint, and never proof.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::index::scope::Item;
use crate::model::code::{Owner, SourceFile, TestKind};
use crate::syntax::key::atoms;
use crate::syntax::wording::{Word, Wording};
use crate::text::path;

/// BM25's usual constants: how soon a repeated word stops counting, and how much length matters.
const SATURATION: f32 = 1.2;
const LENGTH_EFFECT: f32 = 0.75;
/// One word in common is chance.
const FEWEST_WORDS: usize = 2;
/// A word that more tests have tells little, and would make the search quadratic.
const MOST_TESTS: usize = 2000;

pub struct Ranking<'a> {
    pub tests: Vec<(&'a SourceFile, usize)>,
    /// For each word, the tests that have it, and what it is worth in each.
    by_word: FxHashMap<Word, Vec<(usize, f32)>>,
}

/// With `testFreeSlot` and `free_slot` split into their words.
fn words(text: &str) -> Vec<Word> {
    let split = |word| if str::is_ascii(word) { atoms(word) } else { vec![word] };
    let parts = text.split_whitespace().flat_map(split);
    Wording::of(parts.filter(|part| !part.eq_ignore_ascii_case("test"))).content
}

/// The words of each test's name, its comments, its groups' names and its file's name.
fn tests_in(file: &SourceFile) -> Vec<(usize, Vec<Word>)> {
    let mut written = vec![Vec::new(); file.tests.len()];
    for prose in &file.prose {
        if let Owner::Tests(tests) = &prose.owner {
            written[tests.start].extend(words(file.source.slice(prose.span)));
        }
    }
    let of_file = words(path::stem(&file.source.path));
    let running =
        file.tests.iter().enumerate().filter(|(_, own)| own.kind == TestKind::Test && own.runs());
    let all_words = |test: usize| {
        let titles = file.lineage(test).into_iter().flat_map(|own| words(&own.title.to_string()));
        titles.chain(written[test].iter().copied()).chain(of_file.iter().copied()).collect()
    };
    running.map(|(test, _)| (test, all_words(test))).collect()
}

impl<'a> Ranking<'a> {
    pub fn new(files: &'a [Arc<SourceFile>]) -> Self {
        let all = files.par_iter().flat_map_iter(|file| {
            tests_in(file).into_iter().map(move |(test, words)| ((&**file, test), words))
        });
        let (tests, texts): (Vec<_>, Vec<_>) = all.unzip();
        let average = texts.iter().map(Vec::len).sum::<usize>() as f32 / texts.len() as f32;
        let mut by_word: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (test, mut words) in texts.into_iter().enumerate() {
            let length =
                SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * words.len() as f32 / average);
            words.sort_unstable();
            for same in words.chunk_by(|a, b| a == b) {
                let times = same.len() as f32;
                let worth = times * (SATURATION + 1.0) / (times + length);
                by_word.entry(same[0]).or_default().push((test, worth));
            }
        }
        Self { tests, by_word }
    }

    /// The `most` likeliest, best first, as places in `tests` with their scores. `weight` scales those.
    pub fn best(
        &self,
        item: Item,
        most: usize,
        weight: impl Fn(usize) -> f32,
    ) -> Vec<(usize, f32)> {
        let wanted = words(&format!("{} {}", item.definition.text, item.definition.details));
        let mut scores: FxHashMap<usize, (usize, f32)> = FxHashMap::default();
        let known = wanted.iter().filter_map(|word| self.by_word.get(word));
        for having in known.filter(|all| all.len() <= MOST_TESTS) {
            let (with, without) = (having.len() as f32, (self.tests.len() - having.len()) as f32);
            let rarity = (1.0 + (without + 0.5) / (with + 0.5)).ln();
            for &(test, worth) in having {
                let (shared, score) = scores.entry(test).or_default();
                (*shared, *score) = (*shared + 1, *score + rarity * worth);
            }
        }
        // Of a short text, one word is all that a test's name can be expected to have.
        let fewest = if wanted.len() > 4 * FEWEST_WORDS { FEWEST_WORDS } else { 1 };
        let likely = scores.into_iter().filter(|(_, (shared, _))| *shared >= fewest);
        let mut best: Vec<_> =
            likely.map(|(test, (_, score))| (test, score * weight(test))).collect();
        best.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        best.truncate(most);
        best
    }
}
