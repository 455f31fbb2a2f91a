//! ID stability: whether each ID still means what it meant, judged from history alone.

mod changes;
mod citations;
mod collision;
mod excuses;
mod faults;
pub mod id_log;
pub mod moves;
mod pairing;
mod response;
pub mod rules;
mod scope_check;
mod similarity;
mod verification;
pub mod wording;

use std::collections::BTreeMap;

use gix::ObjectId;

pub use changes::{Change, ChangeKind, changes};
pub use citations::{citations, dependants};

use crate::engine::history::Archive;
use crate::engine::status::Status;
use crate::error::Result;
use crate::formats::shared::ids::ID_DUPLICATE;
use crate::formats::trace;
use crate::formats::trace::status::Table;
use crate::git::{Reach, short};
use crate::model::finding::Finding;
use crate::model::project::Project;
use crate::model::revisions::{Base, Lineage};
use crate::model::scope::{Scope, scopes};
use crate::stability::moves::Moves;
use excuses::{explain_duplicates, explain_renumbering, is_overwritten};
use scope_check::{BaseScope, Stability};

/// Adds the findings that need history, each with whether it is new, and refines those given.
pub fn check(
    archive: &Archive,
    lineage: &Lineage,
    head: &Project,
    bases: &[Base],
    findings: &mut Vec<(Finding, bool)>,
) -> Result<()> {
    let earlier: Vec<BTreeMap<_, _>> = bases
        .iter()
        .map(|base| scopes(&base.project).into_iter().map(|s| (s.path, s)).collect())
        .collect();
    let mut found = Vec::new();
    for scope in scopes(head).iter().filter(|scope| !archive.config.excludes(scope.path)) {
        let mut base_scopes: Vec<_> = bases
            .iter()
            .zip(&earlier)
            .filter_map(|(base, earlier)| {
                let scope = earlier.get(&*base.moves.earlier(scope.path))?;
                let committed = base.commit.filter(|_| !base.journalled.contains(scope.path));
                Some(BaseScope {
                    scope,
                    project: &base.project,
                    commit: base.commit,
                    name: committed.map_or("the journal".into(), short),
                })
            })
            .collect();
        if scope.feature.is_some() {
            verification::refine(
                archive,
                scope,
                base_scopes.first(),
                findings.iter_mut().map(|(finding, _)| finding),
            )?;
        }
        if base_scopes.iter().any(|before| before.scope.is_same(scope))
            && (base_scopes.len() == 1 || lineage.merged.is_empty())
        {
            continue;
        }
        explain_duplicates(archive, scope, &base_scopes, findings);
        // A document that is overwritten, or deleted and written again, keeps its IDs while they are cited.
        let is_cited = |base: &&Base| {
            citations(head, scope)
                .iter()
                .any(|cited| base.project.get(&base.moves.earlier(cited.at.path())).is_some())
        };
        if base_scopes.iter().any(|before| is_overwritten(before.scope, scope))
            && !bases.iter().any(|base| is_cited(&base))
        {
            continue;
        }
        let mut last_life = crate::engine::history::Versions::default();
        let is_new = base_scopes.is_empty() && scope.feature.is_none() && !scope.items.is_empty();
        if let Some(base) = bases.first().filter(|_| is_new).filter(is_cited) {
            last_life = archive.committed(
                scope.path,
                base.commit.as_slice(),
                Reach { past_absence: true, ..Reach::default() },
            )?;
            found.extend(last_life.gap.map(|gap| {
                rules::incomplete(
                    scope.documents[0].source.top(),
                    gap,
                    "whether this document existed before",
                )
            }));
        }
        let resumed = last_life.scopes().into_iter().next();
        base_scopes.extend(resumed.as_ref().map(|(version, scope)| BaseScope {
            scope,
            project: head,
            commit: Some(version.commit),
            name: version.name(),
        }));
        let own = Stability { archive, lineage, project: head, head: scope }.check(&base_scopes)?;
        explain_renumbering(archive, scope, &own, findings);
        found.extend(own);
    }

    // Between runs the same fault may already be known, and a collision explains a duplicate.
    findings.retain(|(known, _)| {
        !found.iter().any(|finding: &Finding| {
            let explains = finding.rule.name == rules::ID_COLLISION.name
                && known.rule.name == ID_DUPLICATE.name;
            let applies = archive.config.severity(finding.rule).is_some();
            applies
                && (explains || finding.rule.name == known.rule.name)
                && finding.at.path() == known.at.path()
                && finding.ids == known.ids
        })
    });
    findings.extend(found.into_iter().map(|finding| (finding, true)));
    Ok(())
}

/// `evidence-stale`. With `changed_only`, PRDs that the base has as they are now are passed over.
pub fn check_evidence(
    archive: &Archive,
    lineage: &Lineage,
    head: &Project,
    base: Option<&Base>,
    changed_only: bool,
    findings: &mut Vec<(Finding, bool)>,
) -> Result<()> {
    // An ID that was broken has changed its text too, which is the same fault.
    let breaks = [rules::renumbered::ID_RENUMBERED.name, rules::ID_REUSED.name];
    let broken = findings
        .iter()
        .map(|(finding, _)| finding)
        .filter(|finding| breaks.contains(&finding.rule.name));
    let broken: rustc_hash::FxHashSet<_> =
        broken.flat_map(|f| f.ids.iter().map(|id| (f.at.path().clone(), id.clone()))).collect();
    let has_proof = |group: &trace::beads::Group| {
        group.beads().any(|bead| bead.tokens.iter().any(|token| token.proof().is_some()))
    };
    for traced in trace::traced(head)
        .filter(|traced| traced.group().is_some_and(|(_, group)| has_proof(group)))
    {
        let Some(prd) = traced
            .prd_document
            .filter(|prd| !(changed_only && base.is_some_and(|base| base.holds(prd))))
        else {
            continue;
        };
        let earlier = base.and_then(|base| base.project.get(&base.moves.earlier(prd.path())));
        let (path, tips) = match (earlier, base) {
            (Some(earlier), Some(base)) if earlier.path() != prd.path() => {
                (earlier.path(), base.commit.as_slice())
            }
            _ => (prd.path(), lineage.own.as_slice()),
        };
        let before = earlier.map(Scope::of_document);
        let (stale, gap) =
            rules::stale::find(archive, &traced, &Table::of(&traced), path, tips, before.as_ref())?;
        let is_echo = |finding: &Finding| {
            finding.ids.iter().any(|id| broken.contains(&(prd.path().clone(), id.clone())))
        };
        findings.extend(
            stale
                .into_iter()
                .filter(|stale| !is_echo(&stale.finding))
                .map(|stale| (stale.finding, !stale.inherited)),
        );
        let unchanged = base.is_some_and(|base| base.holds(prd));
        findings.extend(gap.map(|gap| {
            (
                rules::incomplete(
                    prd.source.top(),
                    gap,
                    "whether this PRD changed after its proofs",
                ),
                !unchanged,
            )
        }));
    }
    Ok(())
}

/// Marks the rows whose proof is older than their text.
pub fn mark_stale(
    archive: &Archive,
    project: &Project,
    tips: &[ObjectId],
    moves: &Moves,
    status: &mut Status,
) -> Result<()> {
    for traced in trace::traced(project) {
        let table = status
            .requirements
            .iter_mut()
            .find(|table| table.trd.as_ref() == Some(traced.document.path()));
        let Some((table, prd)) = table.zip(traced.link.prd()) else { continue };
        let (stale, gap) =
            rules::stale::find(archive, &traced, table, &moves.earlier(prd), tips, None)?;
        for row in &mut table.rows {
            row.stale = stale.iter().any(|stale| stale.requirement == row.id);
        }
        table.notes.extend(gap.map(|gap| {
            format!(
                "Stale proofs may go unmarked, because {}: {}.",
                gap.describe().0,
                gap.describe().1
            )
        }));
    }
    Ok(())
}
