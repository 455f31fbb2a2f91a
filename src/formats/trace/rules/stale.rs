//! Proof that is older than what it proves.

use std::collections::{BTreeMap, BTreeSet};

use gix::ObjectId;
use itertools::Itertools;

use crate::error::Result;
use crate::formats::project::Change;
use crate::formats::trace::Traced;
use crate::formats::trace::status::{TraceState, TraceTable};
use crate::git::Reach;
use crate::index::Index;
use crate::index::history::{Gap, History, Timeline};
use crate::index::scope::{Item, Scope};
use crate::model::finding::Raised;
use crate::model::id::Id;
use crate::model::rule::{Cause, Rule, Severity};
use crate::stability::meaning;
use crate::stability::rules::renumbered::ID_RENUMBERED;
use crate::stability::rules::{ID_REUSED, incomplete};
use crate::text::prose::{list, quote};

pub static EVIDENCE_STALE: Rule = Rule {
    name: "evidence-stale",
    severity: Severity::Nit,
    summary: "A requirement or criterion changed its meaning after its token was written",
    details: "A change of meaning is what `id-meaning-changed` reports, or another text altogether. \
              The token's time is compared with the commits' author dates. The row stays SATISFIED, \
              marked `stale`, until a newer token names it.",
    example: [
        "proven:  AC-001-2: At most 3 open reservations.\nnow:     AC-001-2: At most 5 open reservations.",
        "proven:  AC-001-2: At most 3 open reservations.\nnow:     AC-001-2: Open reservations: 3 at most.",
    ],
    reads: Some(super::is_export),
    needs_history: true,
    // An ID that was broken has changed its text too, which is the same fault.
    follows: &[Cause::SameId(&ID_RENUMBERED), Cause::SameId(&ID_REUSED)],
    ..Rule::PLAIN
};

/// A finding for each stale row, whose first ID is the row's. It is new unless `base`, the PRD as the
/// base has it, already had the changed texts. `path` is the PRD's in the commits `tips`.
fn find(
    index: &Index,
    history: &dyn History,
    traced: &Traced,
    table: &TraceTable,
    path: &str,
    tips: &[ObjectId],
    base: Option<&Scope>,
) -> Result<(Vec<Raised>, Option<Gap>)> {
    let satisfied = table.rows.iter().filter(|row| row.status == TraceState::Satisfied);
    let proven = satisfied.filter_map(|row| Some((row, row.proven_at?.as_second())));
    let oldest = proven.clone().map(|(_, time)| time).min();
    let scope = traced.link.prd().and_then(|prd| index.scope(prd));
    let (Some(head), Some(prd), Some(_)) = (scope, traced.prd, oldest) else {
        return Ok((Vec::new(), None));
    };
    let past = history.committed(path, tips, Reach { time: oldest, ..Reach::default() })?;

    let mut versions = Vec::new();
    for (version, scope) in past.scopes() {
        if !scope.is_same(head) || past.versions.len() > 1 {
            let items = by_id(scope.live(head));
            versions.push((history.authored(version.commit)?, version.name(), items));
        }
    }
    let Some(first_version) = versions.last() else { return Ok((Vec::new(), past.gap)) };
    let in_base = by_id(base.iter().flat_map(|base| base.items()));
    let by_requirement =
        head.items().into_group_map_by(|item| prd.owner(item.id()).unwrap_or(item.id()));

    let mut found = Vec::new();
    for (row, time) in proven {
        // A PRD that was first committed after the token was written is taken as it was then committed.
        let (_, commit, then) = versions.iter().find(|own| own.0 <= time).unwrap_or(first_version);
        let is_proven = |item: &&Item| {
            *item.id() == row.id || row.acs_proven.is_empty() || row.acs_proven.contains(item.id())
        };
        let own = by_requirement.get(&row.id).into_iter().flatten().filter(is_proven);
        let pairs = own.filter_map(|now| Some((*then.get(now.id())?, *now)));
        let changed: Vec<_> =
            pairs.filter(|(then, now)| meaning::has_changed(*then, *now)).collect();
        let Some((was, first)) = changed.first() else { continue };
        let ids = || changed.iter().map(|(_, now)| now.id());
        let message = format!(
            "{} changed after the proof of {}: in {commit} it was {}",
            list(ids(), 4),
            row.id,
            quote(if was.text() == first.text() { &was.definition.details } else { was.text() })
        );
        let finding = EVIDENCE_STALE
            .at(first.at(), message)
            .ids(std::iter::once(&row.id).chain(ids().filter(|id| **id != row.id)))
            .help("run its tests again, and write a new token");
        let is_old = |now: &Item| in_base.get(now.id()).is_some_and(|old| old.says_as(*now));
        found.push(Raised { finding, is_new: !changed.iter().all(|(_, now)| is_old(now)) });
    }
    Ok((found, past.gap))
}

fn by_id<'a>(items: impl IntoIterator<Item = Item<'a>>) -> BTreeMap<&'a Id, Item<'a>> {
    items.into_iter().map(|item| (item.id(), item)).collect()
}

pub fn check(&Change { cx, head, history, .. }: &Change) -> Result<Vec<Raised>> {
    let base = cx.bases.first().copied();
    let has_proof = |traced: &Traced| {
        let mut beads = traced.group().into_iter().flat_map(|(_, group)| group.beads());
        beads.any(|bead| bead.tokens.iter().any(|token| token.proof().is_some()))
    };
    let mut found = Vec::new();
    for traced in crate::formats::trace::parts(head).filter(has_proof) {
        let Some(prd) = traced.prd_document else { continue };
        let unchanged = base.is_some_and(|base| base.holds(prd));
        if unchanged && cx.changed_only {
            continue;
        }
        let earlier = base.and_then(|base| base.index.scope(&base.moves.earlier(prd.path())));
        let (path, tips) = match earlier.zip(base.as_ref()) {
            Some((earlier, base)) if earlier.path != *prd.path() => {
                (&earlier.path, base.commit.as_slice())
            }
            _ => (prd.path(), cx.lineage.own.as_slice()),
        };

        let (stale, gap) =
            find(head, history, &traced, &TraceTable::of(&traced), path, tips, earlier)?;
        found.extend(stale);
        let unchecked = "whether this PRD changed after its proofs";
        let gap = gap.map(|gap| incomplete(prd.source.top(), gap, unchecked));
        found.extend(gap.map(|finding| Raised { finding, is_new: !unchanged }));
    }
    Ok(found)
}

/// Marks the rows whose proof is older than their text.
pub fn mark(
    index: &Index,
    timeline: &Timeline,
    traced: &Traced,
    table: &mut TraceTable,
) -> Result<()> {
    let Some(prd) = traced.link.prd() else { return Ok(()) };
    let path = timeline.moves.earlier(prd);
    let (stale, gap) = find(index, timeline.history, traced, table, &path, timeline.tips, None)?;
    let stale: BTreeSet<_> = stale.iter().map(|own| own.finding.ids[0].as_str()).collect();
    for row in &mut table.rows {
        row.stale = stale.contains(row.id.as_str());
    }
    if let Some((cause, help)) = gap.map(Gap::describe) {
        table.notes.push(format!("Stale proofs may go unmarked, because {cause}: {help}."));
    }
    Ok(())
}
