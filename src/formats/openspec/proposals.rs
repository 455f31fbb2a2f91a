//! What an active change would do to the main specs. The proposal is the pull request, so that is
//! what its reviewer has to see.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::place::main_spec;
use super::read::{ExactName, Operation, SectionKind, Spec};
use super::revisions::earlier;
use super::tree::{Delta, Tree};
use crate::formats::project::Base;
use crate::formats::{File, Project};
use crate::index::scope::Scope;
use crate::model::document::Document;
use crate::model::id::{Definition, Id};
use crate::stability::{ItemChange, compare};

/// The changes to requirements that are proposed by blocks and renames which are new since `base`.
pub fn since(base: Option<&Base>, head: &Project) -> Vec<ItemChange> {
    let mut changes = Vec::new();
    for tree in Tree::all(head) {
        for (name, capability) in tree.capabilities.iter().filter(|(_, own)| !own.is_damaged) {
            let target = main_spec(tree.root, name);
            for &delta in &capability.deltas {
                let before = base.and_then(|base| earlier(base, delta.file.path()));
                let proposed = of_delta(head, capability.main, delta, before).into_iter();
                changes
                    .extend(proposed.map(|own| ItemChange { target: Some(target.clone()), ..own }));
            }
        }
    }
    changes
}

fn of_delta(
    head: &Project,
    main: Option<&File>,
    delta: Delta,
    before: Option<&Spec>,
) -> Vec<ItemChange> {
    let Delta { file, spec, .. } = delta;
    let current = main.and_then(File::detail).map(Spec::by_name).unwrap_or_default();
    let old_blocks = before.map(Spec::by_name).unwrap_or_default();
    let old_renames = before.iter().flat_map(|own| &own.renames);
    let old_renames: FxHashSet<_> = old_renames.map(|(old, new)| (&old.text, &new.text)).collect();
    // Both sides are placed where the delta speaks of them.
    let placed = |definition: &Definition, id: &Id, at: &ExactName| {
        let mut definition = definition.clone();
        (definition.id, definition.span) = (id.clone(), at.span);
        definition.scenarios.iter_mut().for_each(|own| own.span = at.span);
        definition
    };
    let (mut old, mut new) = (FxHashMap::default(), FxHashMap::default());
    for (from, to) in
        spec.renames.iter().filter(|(a, b)| !old_renames.contains(&(&a.text, &b.text)))
    {
        let Some(own) = current.get(&*from.text).map(|own| &own.definition) else { continue };
        old.insert(&*from.text, placed(own, &own.id, to));
        new.insert(&*to.text, placed(own, &to.mention().id, to));
    }
    let others = spec.under(Operation::Added).chain(spec.under(Operation::Removed));
    for (block, name) in spec.modified().chain(others.map(|own| (own, &*own.name.text))) {
        let old_block = old_blocks.get(&*block.name.text);
        if old_block.is_some_and(|own| own.section == block.section && own.says_the_same(block)) {
            continue;
        }
        if let Some(own) = [name, &block.name.text].into_iter().find_map(|name| current.get(name)) {
            old.insert(&own.name.text, placed(&own.definition, &own.definition.id, &block.name));
        }
        if block.section != SectionKind::Delta(Operation::Removed) {
            new.insert(&block.name.text, block.definition.clone());
        }
    }
    let [old, new] = [old, new].map(|side| {
        let mut definitions: Vec<_> = side.into_values().collect();
        definitions.sort_by_key(|own| own.span);
        Scope::of_document(Arc::new(Document::empty(&file.source, file.kind).defining(definitions)))
    });
    compare(Some(&old), Some(&new), || {
        let cited = main.map_or(&[][..], |main| head.citations(main.path())).iter();
        cited.filter(|own| own.at.path() != file.path()).cloned().collect()
    })
}
