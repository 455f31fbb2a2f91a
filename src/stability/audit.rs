//! The citations that past commits left behind, and that still stand.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use gix::ObjectId;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::left_behind::{CitingLine, updated_files};
use super::line_history::CitingFiles;
use super::pairing::Comparison;
use super::rewrite::Rewrite;
use super::rules::{CITATION_STALE, incomplete};
use super::shift::{Shift, Stale, by_line};
use crate::error::Result;
use crate::git::{Parent, Reach, short};
use crate::index::history::{History, Timeline, Versions};
use crate::index::scope::Scope;
use crate::index::{Cited, Index};
use crate::model::finding::Finding;
use crate::model::id::Id;
use crate::text::path;
use crate::text::prose::{list, quote};

/// What one commit did to a scope's IDs, going by one of its parents.
struct ShiftingCommit<'a> {
    parent: ObjectId,
    commit: ObjectId,
    before: &'a Scope,
    after: &'a Scope,
    shift: Shift,
    /// From `after` to today.
    since: Rc<Shift>,
}

fn between(old: &Scope, new: &Scope) -> Shift {
    Shift::of(&Comparison::between(old, new))
}

/// The first commit that left a line behind.
pub struct LeftBy<'a> {
    commit: ObjectId,
    /// The scope before that commit.
    before: &'a Scope,
}

pub fn check(head: &Scope, citations: &[Cited], timeline: &Timeline) -> Result<Vec<Finding>> {
    if citations.iter().all(is_in_tracker) {
        return Ok(Vec::new());
    }
    let Timeline { history, tips, moves } = *timeline;
    let past = history.committed(&moves.earlier(&head.path), tips, Reach::default())?;
    let unseen = "the citations that older commits left behind";
    let mut findings = Vec::from_iter(past.gap.map(|gap| incomplete(head.top(), gap, unseen)));

    let lines = by_line(citations).into_iter().map(CitingLine::new).collect();
    let traced = trace(history, tips, head, &past, lines)?;
    let stale = traced.iter().map(|(line, _)| line).filter(|line| !line.stale.is_empty());
    let updated = updated_files(stale, citations);
    let found = traced.iter().filter(|(line, _)| !line.is_updated(&updated));
    findings.extend(found.filter_map(|(line, cause)| describe(line, cause.as_ref()?, head)));
    Ok(findings)
}

/// What stands in a tracker has no line that could be followed through the commits.
fn is_in_tracker(cited: &Cited) -> bool {
    cited.at.source.text.is_empty()
}

/// Sets each line against the commits of `past`. One that a commit left behind is judged by what its IDs
/// meant before that commit, and so has nothing stale if they have since moved back.
pub fn trace<'a>(
    history: &dyn History,
    tips: &[ObjectId],
    head: &Scope,
    past: &'a Versions,
    mut lines: Vec<CitingLine<'a>>,
) -> Result<Vec<(CitingLine<'a>, Option<LeftBy<'a>>)>> {
    const REWRITTEN: &str = "the text that it cites was rewritten since";
    let (defined, mut traced) = (head.live_ids(), Vec::new());
    let mut files = CitingFiles::new(history, tips);
    for event in shifting_commits(past, head).iter().rev() {
        let ShiftingCommit { parent, commit, before, after, .. } = *event;
        let to_today = LazyCell::new(|| event.to_today(head));
        let rewrite = LazyCell::new(|| Rewrite::new(&to_today, &defined, None));
        let moves_or_reuses = LazyCell::new(|| event.moves_or_reuses());
        // A removed ID may have been given to another text only later.
        let held_then: BTreeSet<_> = before.ids().chain(after.ids()).cloned().collect();
        let mut passed_through = |cited: &Cited| {
            if is_in_tracker(cited) {
                return Ok(None);
            }
            let path = path_in(cited.at.path(), head, after);
            let path_before = |file: &str| path_in(file, after, before);
            files.passed_through(&cited.at, (commit, &path), (parent, &path_before))
        };
        for mut line in std::mem::take(&mut lines) {
            if line.names_any(&event.shift.rewritten)
                && passed_through(line.citations[0])?.is_some()
            {
                line.distrust(REWRITTEN);
            }
            let stale = event.shift.stale(&line.citations, &held_then);
            let Some(identity) =
                stale.first().map(|own| passed_through(own.cited)).transpose()?.flatten()
            else {
                lines.push(line);
                continue;
            };
            let is_lost = |own: &Stale| {
                own.now.is_none()
                    && own.cited.citation.last.is_none()
                    && head.get(&own.id).is_none()
                    && *moves_or_reuses
            };
            line.stale = to_today.stale(&line.citations, &defined);
            line.stale.extend(to_today.named_by(&line.citations).into_iter().filter(is_lost));
            line.identity = line.identity.max(identity);
            if line.names_any(&to_today.rewritten) {
                line.distrust(REWRITTEN);
            }
            traced.push((line.with_fix(&rewrite), Some(LeftBy { commit, before })));
        }
    }
    traced.extend(lines.into_iter().map(|line| (line, None)));
    // A test that is older than the document was written for another one.
    let first = past.versions.last().filter(|first| !first.in_journal && first.parents.is_empty());
    let before_first = first.and_then(|first| history.parent(first.commit));
    for (line, cause) in traced.iter_mut().filter(|(line, _)| !line.stale.is_empty()) {
        if let Some(commit) = before_first.filter(|_| !path::is_markdown(line.at().path()))
            && files.stood_in(line.at(), commit)?
        {
            line.distrust("it is older than this document, and may mean another");
            *cause = None;
        }
    }
    traced.sort_by_cached_key(|(line, _)| (line.at().path().clone(), line.at().span));
    Ok(traced)
}

/// The commits that moved, removed or rewrote IDs, newest first, each with what became of those IDs
/// since.
fn shifting_commits<'a>(past: &'a Versions, head: &Scope) -> Vec<ShiftingCommit<'a>> {
    let versions: Vec<_> = past.versions.iter().filter(|version| !version.in_journal).collect();
    let by_state = (0..versions.len()).into_group_map_by(|&index| versions[index].state);
    // After a revert two versions are alike, and the nearest older one is meant.
    let version_of = |parent: &Parent, child: usize| {
        let alike = by_state.get(&parent.state)?;
        let older = alike.get(alike.partition_point(|&old| old <= child)).or(alike.last())?;
        Some((parent.commit, *older))
    };
    // A version with a NUL or a merge conflict is passed over, for the one before it.
    let readable = |index: usize| {
        versions[index].scope.as_ref().filter(|own| own.is_folder || !own.is_damaged())
    };
    let mut steps = Vec::new();
    for (new, after) in (0..versions.len()).filter_map(|new| Some((new, readable(new)?))) {
        for parent in &versions[new].parents {
            let older = |&(_, old): &(_, usize)| version_of(versions[old].parents.first()?, old);
            let mut line =
                std::iter::successors(version_of(parent, new), older).take(versions.len());
            let old = line.find_map(|(parent, old)| Some((parent, (old, readable(old)?))));
            steps.extend(old.map(|(parent, old)| (parent, old, (new, after))));
        }
    }
    let shifts: Vec<_> = steps.par_iter().map(|(_, old, new)| between(old.1, new.1)).collect();

    let mut to_today: Vec<Option<Rc<Shift>>> = vec![None; versions.len()];
    let mut events = Vec::new();
    for ((parent, (old, before), (new, after)), shift) in steps.into_iter().zip(shifts) {
        let is_idle = shift.is_empty() && shift.rewritten.is_empty();
        let since = to_today[new].get_or_insert_with(|| between(after, head).into()).clone();
        to_today[old]
            .get_or_insert_with(|| if is_idle { since.clone() } else { shift.then(&since).into() });
        if !is_idle {
            let commit = versions[new].commit;
            events.push(ShiftingCommit { parent, commit, before, after, shift, since });
        }
    }
    events
}

impl ShiftingCommit<'_> {
    /// A commit that only removes IDs leaves citations of nothing, which `check` reports.
    fn moves_or_reuses(&self) -> bool {
        let kept = self.after.live_ids();
        self.shift.fates.iter().any(|(id, now)| now.is_some() || kept.contains(id))
    }

    /// From before it to today. A text that was removed on the way may have come back.
    fn to_today(&self, head: &Scope) -> Shift {
        let (mut shift, direct) = (self.shift.then(&self.since), between(self.before, head));
        let held: BTreeSet<&Id> = self.before.live(head).iter().map(|item| item.id()).collect();
        let is_like = |id: &Id| {
            let words = |scope: &Scope| scope.get(id).map(|item| item.wording().sequence);
            words(self.before) == words(head)
        };
        shift.fates.retain(|id, now| held.contains(id) && (now.is_some() || !is_like(id)));
        for (id, now) in shift.fates.iter_mut().filter(|(_, now)| now.is_none()) {
            *now = direct.fates.get(id).cloned().flatten();
        }
        shift
    }
}

/// Where a file stood in another version of a scope, if it moved with that scope's folder.
fn path_in(file: &str, scope: &Scope, other: &Scope) -> String {
    match file.strip_prefix(scope.folder()).and_then(|rest| rest.strip_prefix('/')) {
        _ if *file == *scope.path => other.path.to_string(),
        Some(inside) => path::child(other.folder(), inside),
        None => file.into(),
    }
}

fn describe(
    line: &CitingLine,
    LeftBy { commit, before }: &LeftBy,
    head: &Scope,
) -> Option<Finding> {
    let Stale { cited, id, now } = line.stale.first()?;
    let (by, commit) = (&cited.by, short(*commit));
    let today =
        now.as_ref().map_or("which has no ID today".into(), |now| format!("which is {now} today"));
    let meant = before.get(id).map(|item| quote(item.text())).unwrap_or_default();
    let message = format!("{by} cites {id}, but until {commit} that was {meant}, {today}");
    let mut finding = CITATION_STALE
        .at(line.first_stale(), message)
        .ids(line.stale.iter().map(|stale| &stale.id).collect::<BTreeSet<_>>())
        .label(format!("left behind by {commit}"));
    if let Some(item) = head.get(id) {
        finding = finding.related(item.at(), format!("{id} now means {}", quote(item.text())));
    }
    let step = |Stale { id, now, .. }: &Stale| Some(format!("{id} → {}", now.as_ref()?));
    let help = match line.stale.iter().map(step).collect::<Option<Vec<_>>>() {
        Some(steps) => format!("cite today's ID: {}", list(steps, 8)),
        None => "remove the citation, or cite what has taken the old text's place".into(),
    };
    let doubt = line.doubt().map(|doubt| format!(". Check it first: {doubt}")).unwrap_or_default();
    Some(Finding { fix: line.fix.clone(), ..finding.help(help + &doubt) })
}

/// The citations that past commits left behind, as a status table shows them.
#[derive(Default)]
pub struct StaleLines {
    /// For each cited ID, the lines on which it meant something else, as in `tasks.md:12`.
    pub lines: FxHashMap<String, Vec<String>>,
    /// Why there may be more.
    pub caveat: Option<&'static str>,
}

impl StaleLines {
    /// Of the scopes at these paths. Without a timeline there are none.
    pub fn of<'a>(
        index: &Index,
        scopes: impl IntoIterator<Item = &'a str>,
        timeline: Option<&Timeline>,
    ) -> Result<Self> {
        let mut stale = Self::default();
        let Some(timeline) = timeline else { return Ok(stale) };
        for scope in scopes.into_iter().filter_map(|path| index.scope(path)) {
            let cited = &index.current_citations(&scope.path);
            let inputs = cited.iter().map(|own| {
                (&own.at.source, own.at.span, own.citation.bounds(), own.citation.first.id.kind())
            });
            let name = ("stale lines", scope.inputs(), inputs.collect::<Vec<_>>());
            let earlier = timeline.moves.earlier(&scope.path);
            let files =
                LazyCell::new(|| cited.iter().map(|own| &**own.at.path()).collect::<BTreeSet<_>>());
            let matters = |file: &str| path::is_within(file, &earlier) || files.contains(file);
            // `None` stands for the finding that history is incomplete.
            let found: Vec<Option<(String, Vec<String>)>> =
                timeline.remembered(matters, &name, || {
                    let line = |Finding { rule, at, ids, .. }| {
                        (*rule == CITATION_STALE)
                            .then(|| (format!("{}:{}", path::file_name(at.path()), at.line()), ids))
                    };
                    Ok(check(scope, cited, timeline)?.into_iter().map(line).collect())
                })?;
            if found.contains(&None) {
                stale.caveat =
                    Some("Some history is not in this clone, so a citation may be stale unmarked.");
            }
            for (line, ids) in found.into_iter().flatten() {
                ids.into_iter()
                    .for_each(|id| stale.lines.entry(id).or_default().push(line.clone()));
            }
        }
        Ok(stale)
    }
}
