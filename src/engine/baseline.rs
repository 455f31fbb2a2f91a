//! Telling new findings from those that a base already had. Lines play no part.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::index::revisions::Moves;
use crate::model::finding::Finding;

type FindingKey<'a> = (&'a str, &'a str, &'a str);

/// What recognises a finding in another revision: its rule, file and subject, and its IDs.
pub type Identity = ([String; 3], Vec<String>);

pub fn identities(findings: &[Finding]) -> Vec<Identity> {
    let of = |own: &Finding| {
        ([own.rule.name, own.at.path(), &own.subject].map(String::from), own.ids.clone())
    };
    findings.iter().map(of).collect()
}

/// For each of `findings`, whether the base has it too. Each finding of the base accounts for one
/// at most, so an old fault cannot hide a second one like it. One that has left a file of `edited`,
/// as a test does when it is moved, accounts for its like in any file.
pub fn existing(
    findings: &[Finding],
    base: &[Identity],
    moves: &Moves,
    edited: &[String],
) -> Vec<bool> {
    let mut unclaimed: FxHashMap<(FindingKey, &[String]), usize> = FxHashMap::default();
    for ([rule, path, subject], ids) in base {
        *unclaimed.entry(((rule, path, subject), ids)).or_default() += 1;
    }
    let paths: Vec<_> = findings.iter().map(|finding| moves.earlier(finding.at.path())).collect();
    let key = |index: usize| {
        (findings[index].rule.name, &*paths[index], findings[index].subject.as_str())
    };
    let claim = |left: &mut usize| left.checked_sub(1).map(|fewer| *left = fewer).is_some();
    let mut existing: Vec<_> = (0..findings.len())
        .map(|index| unclaimed.get_mut(&(key(index), &findings[index].ids)).is_some_and(claim))
        .collect();

    let edited: FxHashSet<_> = edited.iter().map(String::as_str).collect();
    let mut moved = FxHashMap::default();
    for (&((rule, path, subject), ids), left) in &unclaimed {
        if edited.contains(path) {
            *moved.entry((rule, subject, ids)).or_default() += left;
        }
    }
    for (own, exists) in findings.iter().zip(&mut existing).filter(|(_, exists)| !**exists) {
        *exists = moved.get_mut(&(own.rule.name, &*own.subject, &*own.ids)).is_some_and(claim);
    }

    // A finding that lists several IDs is still the old one after some of them are mended.
    let mut longer: FxHashMap<FindingKey, Vec<(&[String], usize)>> = FxHashMap::default();
    unclaimed.retain(|(_, ids), left| ids.len() > 1 && *left > 0);
    for ((key, ids), left) in unclaimed {
        longer.entry(key).or_default().push((ids, left));
    }
    for (index, exists) in existing.iter_mut().enumerate().filter(|(_, exists)| !**exists) {
        let ids = &findings[index].ids;
        *exists = longer.get_mut(&key(index)).into_iter().flatten().any(|(old, left)| {
            let old: FxHashSet<_> = old.iter().collect();
            ids.iter().all(|id| old.contains(id)) && claim(left)
        });
    }
    existing
}
