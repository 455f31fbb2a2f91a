//! Where two rows of words differ.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

/// The ranges of `old` and `new` that stand between words that stayed. Aligning takes time as the
/// square of the words from the first change to the last, so more than `most` of them are one change.
pub fn changed_ranges(old: &[&str], new: &[&str], most: usize) -> Vec<[Range<usize>; 2]> {
    let is_same = |(a, b): &(&&str, &&str)| a == b;
    let start = old.iter().zip(new).take_while(is_same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
    let (went, came) = (start..old.len() - end, start..new.len() - end);
    if went.len().max(came.len()) > most {
        return vec![[went, came]];
    }
    let steps = similar::capture_diff(Algorithm::Myers, old, went, new, came);
    let steps = steps.iter().map(|step| step.as_tag_tuple());
    steps.filter(|step| step.0 != DiffTag::Equal).map(|(_, went, came)| [went, came]).collect()
}
