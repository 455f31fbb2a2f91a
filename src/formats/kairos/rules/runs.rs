//! Each run of a KAIROS feature against its earlier runs, which needs no git.

use std::collections::BTreeMap;

use crate::formats::kairos::Feature;
use crate::index::scope::Item;
use crate::model::finding::Finding;
use crate::model::id::{FreeIds, IdKind};
use crate::stability::faults::{Breach, Judge, TextsById};
use crate::stability::pairing::Comparison;
use crate::stability::rules::{describe, renumbered};

pub fn check(feature: &Feature, out: &mut Vec<Finding>) {
    let Some(runs) = Some(feature.runs()).filter(|runs| runs.len() > 1) else { return };
    let mut earlier: BTreeMap<_, Item> = BTreeMap::new();
    for (document, _) in runs.iter().filter(|(document, _)| document.is_readable()) {
        let own: Vec<_> = Item::all_in(document)
            .filter(|item| item.id().kind() == IdKind::Criterion && !item.definition.is_placeholder)
            .collect();
        let comparison = Comparison::new(earlier.values().copied().collect(), own.clone());
        let judge = Judge {
            comparison: &comparison,
            earlier_texts: &TextsById::default(),
            base: "an earlier run",
            colliding: &Default::default(),
            counts_upward: true,
        };
        let mut faults = judge.faults();
        // A run that repeats only some criteria has not moved the others, however alike a new one is.
        faults.retain(|fault| match &fault.breach {
            Breach::Renumbered { identical, .. } => {
                *identical || earlier.contains_key(fault.item.id())
            }
            _ => true,
        });
        let used = || FreeIds::of(earlier.keys().copied());
        out.extend(renumbered::describe(&faults, &own, &[], &[], used()));
        let mut numbering = used();
        numbering.extend(own.iter().map(|item| item.id()));
        out.extend(describe(&faults, &[], &mut numbering));
        earlier.extend(own.iter().map(|item| (item.id(), *item)));
    }
}
