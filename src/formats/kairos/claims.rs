//! What the coverage mapping says is tested.

use std::collections::BTreeMap;

use super::mapping::Coverage;
use super::{Feature, Phase, Variant};
use crate::model::format::Done;

pub fn of(feature: &Feature) -> Vec<Done> {
    let known = feature.criteria().into_keys().cloned().collect();
    let mut latest = BTreeMap::new();
    // A recheck is newer than its base file.
    for variant in [Variant::Current, Variant::Recheck] {
        let Some((document, tests)) = feature.artifact(Phase::Tests, variant) else { continue };
        let mapped = tests.mapping.iter().flat_map(|mapping| mapping.by_criterion(&known));
        latest.extend(mapped.map(|(id, rows)| (id, (&document.source, rows))));
    }
    let claims = latest.into_iter().filter_map(|(id, (source, rows))| {
        let row = rows.into_iter().max_by_key(|row| row.coverage)?;
        // A `manual` row only plans a check.
        (row.coverage == Coverage::Covered).then(|| Done {
            scope: feature.folder.into(),
            id: id.clone(),
            at: source.at(row.span),
            by: "the mapping".into(),
            test_file: Some(source.slice(row.span).into()),
        })
    });
    claims.collect()
}
