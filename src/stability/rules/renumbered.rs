//! `id-renumbered`: one finding for all the IDs that moved in a scope, and the way back.

use std::collections::{BTreeMap, BTreeSet};

use crate::index::Cited;
use crate::index::scope::Item;
use crate::model::document::has_stable_ids;
use crate::model::finding::Finding;
use crate::model::id::{FreeIds, Id, Numbering};
use crate::model::rule::{Rule, Severity};
use crate::stability::citation_changes::{CitationChanges, Followed};
use crate::stability::faults::{Breach, EarlierText, Fault};
use crate::stability::rewrite::respell;
use crate::text::prose::{count, join, list, quote};

pub static ID_RENUMBERED: Rule = Rule {
    name: "id-renumbered",
    severity: Severity::Critical,
    summary: "The same text, even if reworded, now has another ID",
    details: "After a shift or a swap, every test, task and token that cites those IDs proves the wrong \
              thing. Moving a duplicated or colliding ID to a fresh number passes, and so does undoing a \
              renumbering that got in. Under the `follow` policy, and for an ID that the default branch \
              never held, it is reported only when a citation is left behind.",
    fix: Some(
        "restores the IDs and gives a newcomer the next free one, when the texts are identical and no citation was touched; under `follow`, it moves the citations to the new IDs",
    ),
    example: [
        "was:  AC-1 — Fees grow daily.\nnow:  AC-1 — Fees are capped.\n      AC-2 — Fees grow daily.",
        "was:  AC-1 — Fees grow daily.\nnow:  AC-2 — Fees are capped.\n      AC-1 — Fees grow daily.",
    ],
    reads: Some(has_stable_ids),
    needs_history: true,
    can_be_accepted: true,
    ..Rule::PLAIN
};

/// Each item that moved, as it was and as it is.
pub fn moves<'a>(faults: &[Fault<'a>]) -> Vec<(Item<'a>, Item<'a>)> {
    faults.iter().filter_map(|fault| Some((fault.moved_from()?, fault.item))).collect()
}

pub fn mapping(moves: &[(Item, Item)]) -> String {
    let steps = moves
        .iter()
        .map(|(from, to)| format!("{} became {}", from.id().qualified(), to.id().qualified()));
    match moves.len() {
        ..=2 => join(steps, ", and "),
        n => format!("{} moved: {}", count(n, "ID"), list(steps, 12)),
    }
}

pub fn with_ids(finding: Finding, moves: &[(Item, Item)]) -> Finding {
    let ids: BTreeSet<_> = moves.iter().flat_map(|(from, to)| [from.id(), to.id()]).collect();
    Finding { id_groups: chains(moves), ..finding.ids(ids) }
}

/// The IDs of each shift or swap: of the moves that lead from one to the next.
fn chains(moves: &[(Item, Item)]) -> Vec<Vec<String>> {
    let mut next: BTreeMap<_, _> = moves.iter().map(|(from, to)| (from.id(), to.id())).collect();
    let ends: BTreeSet<_> = next.values().copied().collect();
    let (starts, circles): (Vec<_>, Vec<_>) =
        next.keys().copied().partition(|id| !ends.contains(id));
    let chains = starts.into_iter().chain(circles).map(|start| {
        let chain = std::iter::successors(Some(start), |id| next.remove(id));
        chain.collect::<BTreeSet<_>>().into_iter().map(Id::to_string).collect::<Vec<_>>()
    });
    chains.filter(|chain| chain.len() > 1).collect()
}

/// `items` are all those of the scope. `free_ids` knows the IDs that were used before this change.
/// `earlier` are the citations before it.
pub fn describe(
    faults: &[Fault],
    items: &[Item],
    citations: &[Cited],
    earlier: &[Cited],
    mut free_ids: FreeIds,
) -> Option<Finding> {
    let moves = faults.iter().filter_map(|fault| match &fault.breach {
        Breach::Renumbered { from, identical } => Some((from, fault.item, *identical)),
        _ => None,
    });
    let moves: Vec<_> = moves.collect();
    let &(first_from, first, _) = moves.first()?;
    let pairs: Vec<_> = moves.iter().map(|(from, to, _)| (from.item, *to)).collect();

    let was = |from: &EarlierText| format!("this was {} in {}", from.item.id(), from.place);
    let mut finding =
        with_ids(ID_RENUMBERED.at(first.at(), mapping(&pairs)), &pairs).label(was(first_from));
    let changes = CitationChanges::of(first.document.kind.scheme, earlier, citations, &pairs);
    for (from, to, _) in &moves {
        finding = finding.related(to.at(), format!("{}: {}", was(from), quote(from.item.text())));
    }

    let mut renames: Vec<(Item, Id)> =
        moves.iter().map(|(from, to, _)| (*to, from.item.id().clone())).collect();
    renames.extend(newcomers(&renames, items, &mut free_ids));
    // The repair of a collision looks like this until the other branch has been fetched.
    let left: BTreeSet<_> = moves.iter().map(|(from, ..)| from.item.id()).collect();
    let or_fetch = match items.iter().any(|item| left.contains(item.id())) {
        true => "",
        false => ". If another branch took the old number, run `git fetch` and try again",
    };
    let steps = list(renames.iter().map(|(item, id)| format!("{} → {id}", item.id())), 8);
    if first.document.kind.scheme.numbering == Numbering::Positional {
        let help = "put the items back in their order, and add a new one at the end";
        return Some(finding.help(help));
    }
    // An ID that only a file's name gives has no text to edit.
    let is_written = renames.iter().all(|(item, _)| !item.definition.span.range().is_empty());
    if is_written && changes.untouched && moves.iter().all(|(_, _, identical)| *identical) {
        let finding = finding.help(format!("put the IDs back: {steps}{or_fetch}"));
        return Some(renames.iter().fold(finding, |finding, (item, id)| {
            let written = item.document.source.slice(item.definition.span);
            finding.fix(item.at(), respell(written, item.id(), id))
        }));
    }
    free_ids.extend(items.iter().map(|item| item.id()));
    let origins: BTreeMap<_, _> = pairs.iter().map(|(from, to)| (to.id(), from.id())).collect();
    let commands = in_order(renames, &mut free_ids).into_iter().map(|(item, old, new)| {
        let only = match changes.followed(origins.get(item.id()).unwrap_or(&item.id())) {
            Followed::Nowhere => " --definition-only",
            Followed::InItsFile => " --this-file",
            Followed::Everywhere => "",
        };
        super::rename_command(item, &old, &new, only, "")
    });
    Some(finding.help(format!("put the IDs back: {}{or_fetch}", list(commands, 20))))
}

/// Fresh IDs for the items that have taken one which is to be given back.
fn newcomers<'a>(
    renames: &[(Item<'a>, Id)],
    items: &[Item<'a>],
    free_ids: &mut FreeIds,
) -> Vec<(Item<'a>, Id)> {
    let (moving, wanted): (BTreeSet<_>, BTreeSet<_>) =
        renames.iter().map(|(item, id)| (item.id(), id)).unzip();
    let staying = || items.iter().filter(|item| !moving.contains(item.id()));
    free_ids.extend(staying().map(|item| item.id()));
    let mut found = Vec::new();
    for item in staying() {
        if wanted.contains(item.id()) || free_ids.follower(item.id()).is_some() {
            found.push((*item, free_ids.reassign(item.id())));
        }
    }
    found
}

/// Orders renames so that each finds its new ID free. A circle goes through a spare one.
fn in_order<'a>(renames: Vec<(Item<'a>, Id)>, free_ids: &mut FreeIds) -> Vec<(Item<'a>, Id, Id)> {
    let mut waiting: BTreeMap<Id, (Item, Id)> =
        renames.into_iter().map(|(item, new)| (item.id().clone(), (item, new))).collect();
    let mut ordered = Vec::new();
    while let Some((old, (item, new))) = waiting.pop_first() {
        let mut chain = vec![(item, old, new)];
        while let Some((old, (item, new))) =
            chain.last().and_then(|last| waiting.remove_entry(&last.2))
        {
            chain.push((item, old, new));
        }
        if chain.len() > 1 && chain.last().is_some_and(|last| last.2 == chain[0].1) {
            let spare = free_ids.take(&chain[0].1);
            ordered.push((item, std::mem::replace(&mut chain[0].1, spare.clone()), spare));
        }
        ordered.extend(chain.into_iter().rev());
    }
    ordered
}
