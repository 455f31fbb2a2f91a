//! The `follow` policy: IDs may move, as long as no citation is left behind.

use std::collections::{BTreeMap, BTreeSet};

use super::audit;
use super::faults::{Breach, Fault};
use super::left_behind::{self, CitingLine, EarlierFiles};
use super::rewrite::Rewrite;
use super::rules::renumbered::{ID_RENUMBERED, mapping, with_ids};
use super::rules::{ID_MOVED, ID_REUSED, before};
use super::scope_check::{Compared, ScopeCheck};
use super::shift::Shift;
use crate::error::Result;
use crate::git::Reach;
use crate::index::Cited;
use crate::index::scope::Item;
use crate::model::finding::{Effect, Finding};
use crate::model::id::Id;
use crate::model::kind::Renumbering;
use crate::text::prose::{count, join, list};

impl ScopeCheck<'_> {
    /// Every ID that the default branch has ever held. `None` when no ID can be a draft.
    pub(super) fn published(&self, base: &Compared) -> Result<Option<BTreeSet<Id>>> {
        // What `--base` names holds all that its merge base does.
        let is_judged = self.lineage.target.is_none() && !self.head.kind().counts_upward;
        let tips = if is_judged { self.history.default_branches()? } else { Vec::new() };
        if tips.is_empty() || base.base.commit.is_some_and(|commit| tips.contains(&commit)) {
            return Ok(None);
        }
        let past = base.past.scopes();
        let paths = past.iter().map(|(_, scope)| &scope.path).chain([&base.base.scope.path]);
        let mut ids = BTreeSet::new();
        for path in paths.collect::<BTreeSet<_>>() {
            ids.extend(self.history.committed(path, &tips, Reach::WHOLE)?.ids().cloned());
        }
        Ok(Some(ids))
    }

    /// `faults` are the moves and reuses to judge. Under `forbid` they are those of drafts, and no other
    /// ID is looked at. What cites a `paraphrased` draft is not left behind.
    pub(super) fn follow(
        &self,
        bases: &[Compared],
        faults: &[Fault],
        paraphrased: &[Id],
    ) -> Result<Vec<Finding>> {
        let mut shifts: Vec<_> = bases.iter().map(|base| Shift::of(&base.comparison)).collect();
        let at_fault: BTreeSet<_> = faults.iter().flat_map(Fault::ids).collect();
        for shift in &mut shifts {
            shift.fates.retain(|id, _| self.policy == Renumbering::Follow || at_fault.contains(id));
            paraphrased.iter().for_each(|id| drop(shift.fates.remove(id)));
            for Fault { item, breach, .. } in faults {
                if let Breach::Reused { was_removed: true, .. } = breach {
                    shift.fates.entry(item.id().clone()).or_default();
                }
            }
        }
        if shifts.iter().all(Shift::is_empty) {
            return Ok(Vec::new());
        }
        let defined = self.head.live_ids();
        let mut left = self.left_behind(bases, &shifts, &defined)?;
        // In a merge, the side whose citations were left behind says what moved.
        let side = (0..bases.len()).rev().max_by_key(|&side| left[side].len()).unwrap_or(0);
        let (Compared { base, comparison, .. }, shift) = (&bases[side], &shifts[side]);

        let mut lines = std::mem::take(&mut left[side]);
        let mut findings = Vec::new();
        let mut harmless = Vec::new();
        let mut citing: BTreeMap<&Id, Vec<&CitingLine>> = BTreeMap::new();
        for line in &lines {
            let ids: BTreeSet<_> = line.stale.iter().map(|stale| &stale.id).collect();
            ids.into_iter().for_each(|id| citing.entry(id).or_default().push(line));
        }
        for Fault { item, breach, .. } in faults {
            let Breach::Reused { earlier, .. } = breach else { continue };
            let own = citing.remove(item.id()).unwrap_or_default();
            if own.is_empty() {
                harmless.push(*item);
                continue;
            }
            let message =
                format!("{} now means something unrelated: {}", item.id(), before(earlier, *item));
            let help =
                "update or remove what still cites the old text, or give the new text a fresh ID";
            let finding = ID_REUSED.at(item.at(), message).id(item.id()).help(help);
            findings.push(left_behind::listed(finding, own));
        }
        let reused: BTreeSet<_> =
            findings.iter().flat_map(|finding| &finding.ids).cloned().collect();
        lines.retain(|line| line.stale.iter().any(|stale| !reused.contains(stale.id.as_str())));

        let is_told = |(from, _): &(Item, Item)| {
            shift.fates.contains_key(from.id())
                && (!lines.is_empty() || at_fault.contains(from.id()))
        };
        let moves: Vec<_> = comparison.moved().filter(is_told).collect();
        match moves.first().filter(|_| !lines.is_empty()) {
            Some((from, to)) => {
                let message = format!("{}, and {} left behind", mapping(&moves), were(lines.len()));
                let label = format!("this was {} in {}", from.id(), base.name);
                let finding = ID_RENUMBERED.at(to.at(), message).label(label);
                findings.push(self.with_lines(with_ids(finding, &moves), &lines));
            }
            None => findings.extend(harmless_moves(&moves, &harmless)),
        }
        Ok(findings)
    }

    /// For each base, the lines that are left behind, going by it and by every other base that has them.
    fn left_behind<'a>(
        &'a self,
        bases: &'a [Compared<'a>],
        shifts: &[Shift],
        defined: &BTreeSet<Id>,
    ) -> Result<Vec<Vec<CitingLine<'a>>>> {
        let cited = self.index.citations(&self.head.path);
        let mut earlier: Vec<_> =
            bases.iter().map(|base| EarlierFiles::of(self.history, base.base)).collect();
        let mut found = Vec::new();
        for (side, shift) in shifts.iter().enumerate() {
            let (rewrite, mut lines) = (Rewrite::new(shift, defined, None), Vec::new());
            let stale = |line: &[&'a Cited]| shift.stale(line, defined);
            'lines: for line in left_behind::find(cited, stale, &mut earlier[side])? {
                for (other, revision) in shifts.iter().zip(&mut earlier) {
                    if other.stale(&line.citations, defined).is_empty()
                        && revision.is_unchanged(line.at())?
                    {
                        continue 'lines;
                    }
                }
                lines.push(line.with_fix(&rewrite));
            }
            // A line that was stale already may need another ID than this change alone would give it, or none.
            let Compared { base, past, .. } = &bases[side];
            if let Some(tip) = base.commit.filter(|_| !lines.is_empty()) {
                let traced = audit::trace(self.history, &[tip], self.head, past, lines)?;
                lines = traced.into_iter().map(|(line, _)| line).collect();
                lines.retain(|line| !line.stale.is_empty());
            }
            let updated = left_behind::updated_files(lines.iter(), cited);
            lines.retain(|line| !line.is_updated(&updated));
            found.push(lines);
        }
        Ok(found)
    }

    fn with_lines(&self, finding: Finding, lines: &[CitingLine]) -> Finding {
        let help = match lines.iter().filter(|line| line.fix.is_empty()).count() {
            0 => "move each citation to the new ID".into(),
            n if n == lines.len() => "update each citation by hand, or put the IDs back".into(),
            n => format!(
                "move each citation to the new ID; {} must be updated by hand",
                count(n, "line")
            ),
        };
        let fix = lines.iter().flat_map(|line| &line.fix).cloned().collect();
        let effect = Some(Effect::MovedIds { within: self.head.path.to_string() });
        left_behind::listed(Finding { fix, effect, ..finding.help(help) }, lines)
    }
}

fn were(lines: usize) -> String {
    format!("{} {}", count(lines, "citing line"), if lines == 1 { "was" } else { "were" })
}

fn harmless_moves(moves: &[(Item, Item)], reused: &[Item]) -> Option<Finding> {
    let first = moves.first().map(|(_, to)| to).or(reused.first())?;
    let ids = || reused.iter().map(|item| item.id());
    let said = [
        (!moves.is_empty()).then(|| mapping(moves)),
        (!reused.is_empty()).then(|| format!("{} took another meaning", list(ids(), 6))),
        Some("no citation was left behind".into()),
    ];
    let finding = ID_MOVED.at(first.at(), join(said.iter().flatten(), "; "));
    let help = "update any ticket or page outside this repository that cites them";
    Some(with_ids(finding, moves).ids(ids()).help(help))
}
