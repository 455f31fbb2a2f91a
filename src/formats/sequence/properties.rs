//! What holds for every valid store.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::report::StoreReport;
use super::{Store, verify};
use crate::text::data::{Node, Syntax};
use crate::text::source::{Encoding, Source};

/// A slot's state, its two counts, whether it runs, and the status that it must get.
type SlotCase = (&'static str, u64, u64, bool, &'static str);

fn slot() -> impl Strategy<Value = SlotCase> {
    let sizes = (prop_oneof![2..9u64, Just(u64::MAX)], any::<u64>());
    (0..6, sizes).prop_map(|(kind, (held, pick))| match kind {
        0 => ("empty", 0, 0, false, "not-loaded"),
        1 => ("under-load", pick % held, 0, false, "loading"),
        2 => ("loaded", held, held.min(pick % 10), true, "executing"),
        3 => ("loaded", held, 0, false, "inactive"),
        4 => ("loaded", held, 1 + pick % (held - 1), false, "aborted"),
        _ => ("loaded", held, held, false, "completed"),
    })
}

/// Descending, so that a sorted report would show.
fn id(index: usize) -> String {
    format!("RS-{}", 900 - index)
}

fn parse(text: String) -> (std::sync::Arc<Source>, Node) {
    let root = Syntax::Json.parse_all(&text).unwrap();
    (Source::new("test.json".into(), text, Encoding::default()), root)
}

fn report(slots: &[SlotCase]) -> StoreReport {
    let entries = slots.iter().enumerate().map(|(index, (state, held, released, ..))| {
        json!({"id": id(index), "load_state": state, "request_count": held, "released_count": released})
    });
    let running = (0..slots.len()).filter(|&index| slots[index].3).map(id);
    let store = json!({"sequences": Value::from_iter(entries), "engine": {"running_ids": Value::from_iter(running)}});
    let (source, root) = parse(store.to_string());
    StoreReport::of(&Store::read(&source, &root).unwrap())
}

fn faults(report: &StoreReport) -> usize {
    let (source, root) = parse(serde_json::to_string(report).unwrap());
    verify::faults(&source, &root).len()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(6216),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_slot_has_its_entry_in_order_and_the_totals_verify(slots in prop::collection::vec(slot(), 0..24)) {
        let report = report(&slots);
        let found: Vec<_> = report.entries.iter().map(|e| (e.id.clone(), e.status.to_string())).collect();
        let wanted: Vec<_> = slots.iter().enumerate().map(|(i, slot)| (id(i), slot.4.to_owned())).collect();
        prop_assert_eq!(found, wanted);
        let pending: u128 = slots.iter().map(|slot| u128::from(slot.1 - slot.2)).sum();
        prop_assert_eq!(report.totals.pending_total, pending);
        prop_assert_eq!(faults(&report), 0);
    }

    #[test]
    fn dropping_any_entry_fails_verification_once(slots in prop::collection::vec(slot(), 1..10)) {
        for dropped in 0..slots.len() {
            let mut report = report(&slots);
            report.entries.remove(dropped);
            prop_assert_eq!(faults(&report), 1);
        }
    }
}
