//! Citations of an ID that is gone: those that this change stranded, and where each ID's text went.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::files::NOTHING_PARSED;
use super::ids::ID_DANGLING;
use super::safety_net::is_usual;
use crate::error::Result;
use crate::index::history::History;
use crate::index::names::is_named_by_folder;
use crate::index::resolve::Citer;
use crate::index::revisions::{BaseScope, Context};
use crate::index::scope::Scope;
use crate::model::document::Document;
use crate::model::finding::{Finding, Raised};
use crate::model::id::{Id, family_of};
use crate::stability::faults::MOST_GUESSES;
use crate::stability::left_behind::EarlierFiles;
use crate::stability::pairing::Comparison;
use crate::syntax::line_scan::{LineStart, line_starts};
use crate::syntax::requirements::shares_most_words;
use crate::text::path;
use crate::text::prose::{list, quote};
use crate::text::source::Source;

pub fn check(cx: &Context, history: &dyn History, known: &mut [Raised]) -> Result<Vec<Finding>> {
    let mut found = Vec::new();
    for (scope, bases) in cx.changed_scopes() {
        found.extend(stranded(cx, history, scope, &bases, known)?);
    }
    let counted = known.iter_mut().filter(|raised| raised.is_new || !cx.changed_only);
    let dangling = counted.map(|raised| &mut raised.finding).filter(|f| *f.rule == ID_DANGLING);
    advise(cx, history, dangling.chain(&mut found).collect())?;
    Ok(found)
}

/// In prose and code, a citation of nothing blocks only the change that removed its ID.
fn stranded(
    cx: &Context,
    history: &dyn History,
    scope: &Scope,
    bases: &[BaseScope],
    known: &[Raised],
) -> Result<Vec<Finding>> {
    let Some((base, others)) = bases.split_first() else { return Ok(Vec::new()) };
    let defined: BTreeSet<_> = scope.ids().collect();
    let mut removed: BTreeSet<_> = base.scope.ids().filter(|id| !defined.contains(id)).collect();
    // In a merge, what one parent had already removed is that parent's doing.
    removed.retain(|id| others.iter().all(|other| other.scope.known().contains(id)));
    let respelled =
        |id: &Id| defined.range::<&Id, _>(id..).next().is_some_and(|next| next.respells(id));
    let is_built = |id| cx.index.links.built.get(&scope.path).is_some_and(|all| all.contains(id));
    removed.retain(|&id| scope.is_comparable(base.scope, id) && !respelled(id) && !is_built(id));
    if removed.is_empty() {
        return Ok(Vec::new());
    }
    let mut findings = Vec::new();
    for Document { source, .. } in scope.documents.iter().map(|own| &**own) {
        let unread = no_longer_read(source, base.scope, Some(scope));
        removed.retain(|id| unread.iter().all(|line| *line.word != *id.as_str()));
        // `nothing-parsed` reports the usual families by itself.
        findings.extend(out_of_sight(source, unread.iter().filter(|line| !is_usual(line.word))));
    }
    let reported = known.iter().map(|raised| &raised.finding).filter(|f| *f.rule == ID_DANGLING);
    let mut seen: FxHashSet<_> = reported.map(|f| (f.at.path(), f.at.span.start)).collect();
    let mut earlier = EarlierFiles::of(history, base);
    for cited in cx.index.citations(&scope.path) {
        // A tracker's records have no text here, and their format's rules judge them.
        let is_own =
            scope.kind().checks_own_citations && path::is_within(cited.at.path(), &scope.path);
        let ends = cited.citation.ends().filter(|_| !is_own && !cited.at.source.text.is_empty());
        // `FR3` cites what was defined as `FR-3`.
        let is_removed = |id: &Id| {
            let defined_as =
                base.scope.known().find(id).filter(|_| scope.known().find(id).is_none());
            removed.contains(defined_as.unwrap_or(id))
        };
        for end in ends.filter(|end| is_removed(&end.id)) {
            let at = cited.at.source.at(end.span);
            if seen.insert((cited.at.path(), at.span.start)) && earlier.is_unchanged(&at)? {
                // Each feature has a `spec.md`.
                let is_far = is_named_by_folder(&scope.path)
                    && !path::is_within(at.path(), path::parent(&scope.path));
                let (id, home) = (&end.id, if is_far { &scope.path } else { scope.name() });
                let message =
                    format!("{} cites {id}, which this change removed from {home}", cited.by);
                let finding =
                    ID_DANGLING.at(at, message).id(id).subject(&cited.by).label("removed");
                findings.push(finding.help(format!("remove this citation, or put {id} back")));
            }
        }
    }
    Ok(findings)
}

/// The lines that still state a requirement of a family which `before` had, and of which none is read
/// now. One `SYS-2` by itself does not show that `SYS` numbers requirements.
pub fn no_longer_read<'a>(
    source: &'a Source,
    before: &Scope,
    now: Option<&Scope>,
) -> Vec<LineStart<'a>> {
    /// A family with more lines than this is recognised anyway, so no more need checking.
    const MOST_LINES: usize = 16;
    let is_lost = |word: &str| {
        let has = |scope: &Scope| scope.known().first_of_family(family_of(word)).is_some();
        has(before) && !now.is_some_and(has)
    };
    let lines = line_starts(&source.text)
        .into_iter()
        .filter(|line| line.cover.is_none() && is_lost(line.word));
    let states = |line: &LineStart| {
        before.live(before).iter().any(|old| {
            old.id().family() == family_of(line.word) && shares_most_words(old.text(), line.rest)
        })
    };
    lines.take(MOST_LINES).filter(states).collect()
}

pub fn out_of_sight<'a>(
    source: &Arc<Source>,
    lines: impl Iterator<Item = &'a LineStart<'a>> + Clone,
) -> Option<Finding> {
    let (first, ids) = (lines.clone().next()?, lines.map(|line| line.word));
    let message = format!(
        "{} is still written here, but is no longer read, and so not guarded",
        list(ids.clone(), 4)
    );
    let help = format!("list {} under `prefixes` in .reqgate.yaml", family_of(first.word));
    let finding = NOTHING_PARSED.at(source.at(first.span), message);
    Some(finding.ids(ids).subject("out of sight").help(help))
}

/// Where a lost ID's text now stands under another, says so in place of any other advice.
fn advise(cx: &Context, history: &dyn History, findings: Vec<&mut Finding>) -> Result<()> {
    let mut by_file: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for found in findings {
        by_file.entry(found.at.path().clone()).or_default().push(found);
    }
    if by_file.is_empty() {
        return Ok(());
    }
    for (scope, bases) in cx.scopes() {
        let Some(base) = bases.first() else { continue };
        let is_near = |file: &str| {
            !base.scope.is_same(scope)
                || path::is_within(file, scope.folder())
                || cx.index.links.sources.get(file).is_some_and(|source| **source == *scope.path)
        };
        if !by_file.keys().any(|file| is_near(file)) {
            continue;
        }
        let mut lost = Vec::new();
        // An unchanged scope needs no reading of all the prose that cites it.
        let checked = bases.iter().all(|base| base.scope.is_same(scope)).then(|| {
            let citers = cx.index.feature_citers(&scope.path).iter();
            citers.chain(cx.index.cell_citers(&scope.path)).map(Citer::cited).collect::<Vec<_>>()
        });
        for cited in checked.as_deref().unwrap_or_else(|| cx.index.citations(&scope.path)) {
            let Some(own) = by_file.get(cited.at.path()) else { continue };
            for end in cited.citation.ends() {
                let index = own.iter().position(|finding| finding.at.span == end.span);
                lost.extend(index.map(|index| (cited.at.path(), index, &end.id)));
            }
            if lost.len() >= MOST_GUESSES {
                break;
            }
        }
        let holds = |version: &Scope, id: &Id| version.ids().any(|own| own == id);
        let past = match lost.iter().all(|(_, _, id)| holds(base.scope, id)) {
            true => Default::default(),
            false => base.past(history)?,
        };
        let older = past.versions.iter().flat_map(|version| &version.scope);
        let versions = [base.scope].into_iter().chain(older);
        for (file, index, id) in lost {
            let last = versions.clone().find(|version| holds(version, id));
            let help = last.and_then(|last| successor(last, scope, id));
            if let Some((help, own)) = help.zip(by_file.get_mut(file)) {
                own[index].help = Some(help);
            }
        }
    }
    Ok(())
}

fn successor(then: &Scope, now: &Scope, id: &Id) -> Option<String> {
    let comparison = Comparison::between(then, now);
    let Comparison { old, new, pairing, .. } = &comparison;
    if let Some(&(_, n)) = pairing.moved.iter().find(|&&(o, _)| old[o].id() == id) {
        return Some(format!("did you mean {0}? The text of {id} is now {0}", new[n].id()));
    }
    let lost = *pairing.removed.iter().find(|&&o| old[o].id() == id)?;
    let edited = pairing.edited.iter().map(|&(o, n)| (Some(o), n));
    let candidates = edited.chain(pairing.added.iter().map(|&n| (None, n)));
    let heirs =
        candidates.filter_map(|(own, n)| Some((comparison.likely_move(lost, own, n)?, new[n])));
    let (_, heir) = heirs.max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!(
        "{id} seems to have moved, reworded, to {}: {}. If so, give it the ID {id} back, so that what cites either keeps its meaning",
        heir.id(),
        quote(heir.text())
    ))
}
