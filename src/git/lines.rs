//! Finding a line of a file in an earlier version. Only letters and digits count, so that reformatting
//! changes nothing, and equal lines are told apart by their neighbours.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::{File, Git};
use crate::error::Result;
use crate::text::source::Span;

/// A larger file is not followed through history.
const LARGEST: u64 = 8 << 20;

/// The neighbours that must be equal too, from the strictest test to none.
const NEIGHBOURS: [&[isize]; 5] = [&[-1, 1, 2], &[1, 2], &[-1], &[1], &[]];

/// The hashes of a line and of one of its neighbours.
pub type Signature = (u64, u64);

#[derive(Default)]
pub struct Lines {
    text: String,
    /// Those with a letter or digit: each one's number, place and hash.
    all: Vec<(usize, Span, u64)>,
    by_hash: FxHashMap<u64, Vec<usize>>,
}

#[derive(Clone, Copy)]
pub enum EarlierLine {
    Line(usize),
    Absent,
    /// There are equal lines, and nothing tells which it is.
    Unclear,
}

impl Lines {
    pub fn read(git: &Git, file: Option<&File>) -> Result<Self> {
        let Some(file) = file else { return Ok(Self::default()) };
        let (text, _) = file.text(Some(git), LARGEST)?.unwrap_or_default();
        let mut lines = Self::default();
        for (line, number) in text.lines().zip(1..) {
            let mut hasher = FxHasher::default();
            let kept = line.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii());
            if kept.inspect(|&byte| hasher.write_u8(byte)).count() > 0 {
                lines.by_hash.entry(hasher.finish()).or_default().push(lines.all.len());
                lines.all.push((number, Span::of(line, &text), hasher.finish()));
            }
        }
        Ok(Self { text, ..lines })
    }

    fn place(&self, number: usize) -> Option<usize> {
        self.all.binary_search_by_key(&number, |line| line.0).ok()
    }

    fn hash(&self, place: usize, offset: isize) -> Option<u64> {
        Some(self.all.get(place.checked_add_signed(offset)?)?.2)
    }

    fn equal_to(&self, hash: u64) -> &[usize] {
        self.by_hash.get(&hash).map_or(&[], Vec::as_slice)
    }

    /// Where `old` has each of these lines, which are given by number and by a word on them.
    pub fn find_in<'a>(
        &self,
        old: &Self,
        wanted: impl Iterator<Item = (usize, &'a str)>,
    ) -> Vec<EarlierLine> {
        let mut paired = FxHashMap::default();
        let find = |(number, word)| {
            let Some(place) = self.place(number) else { return EarlierLine::Unclear };
            if !paired.contains_key(&place) {
                self.pair_equals(old, self.all[place].2, &mut paired);
            }
            match paired[&place] {
                EarlierLine::Absent => {
                    self.reworded(old, place, word).map_or(EarlierLine::Absent, EarlierLine::Line)
                }
                found => found,
            }
        };
        wanted.map(find).collect()
    }

    fn pair_equals(&self, old: &Self, hash: u64, paired: &mut FxHashMap<usize, EarlierLine>) {
        let mut left = [self, old].map(|lines| lines.equal_to(hash).to_vec());
        for offsets in NEIGHBOURS {
            let mut groups: FxHashMap<_, [Vec<usize>; 2]> = FxHashMap::default();
            for (side, lines) in [self, old].into_iter().enumerate() {
                left[side].sort_unstable();
                for place in left[side].drain(..) {
                    let around: Vec<_> = offsets.iter().map(|&by| lines.hash(place, by)).collect();
                    groups.entry(around).or_default()[side].push(place);
                }
            }
            for [new, earlier] in groups.into_values() {
                if new.len() == earlier.len() {
                    let lines = earlier.iter().map(|&place| EarlierLine::Line(old.all[place].0));
                    paired.extend(new.into_iter().zip(lines));
                } else {
                    left[0].extend(new);
                    left[1].extend(earlier);
                }
            }
        }
        let rest = if left[1].is_empty() { EarlierLine::Absent } else { EarlierLine::Unclear };
        paired.extend(left[0].iter().map(|&place| (place, rest)));
    }

    /// A line of `old` that had the word too, beside the same unique line, and that is gone.
    fn reworded(&self, old: &Self, place: usize, word: &str) -> Option<usize> {
        [-1, 1, 2].into_iter().find_map(|offset| {
            let &[neighbour] = old.equal_to(self.hash(place, offset)?) else { return None };
            let &(number, span, hash) = old.all.get(neighbour.checked_add_signed(-offset)?)?;
            (old.text[span.range()].contains(word)
                && self.equal_to(hash).len() < old.equal_to(hash).len())
            .then_some(number)
        })
    }

    /// What recognises a line in another file: itself with the line after it, or the line before.
    pub fn signatures(&self, number: usize) -> impl Iterator<Item = Signature> {
        let place = self.place(number);
        [1, -1].into_iter().filter_map(move |by| self.hash(place?, 0).zip(self.hash(place?, by)))
    }

    /// The numbers of the lines that have a letter or digit.
    pub fn numbers(&self) -> impl Iterator<Item = usize> {
        self.all.iter().map(|line| line.0)
    }
}
