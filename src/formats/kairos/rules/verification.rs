//! What history adds to the KAIROS findings of one revision.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::coverage::{KAIROS_COVERAGE, UNMAPPED};
use super::criteria::ID_MISSING;
use crate::error::Result;
use crate::formats::Project;
use crate::formats::kairos::{Feature, FileKind, KairosPath, Phase, Variant};
use crate::formats::project::Change;
use crate::index::revisions::BaseScope;
use crate::index::scope::Scope;
use crate::model::finding::{Edit, Finding, Raised};
use crate::model::id::{FreeIds, Id, IdKind};
use crate::text::path;
use crate::text::source::Span;

/// Makes a nit of a criterion that is missing from the mapping because it was added since, and
/// finds an ID for each criterion that has none.
pub fn refine(
    change: &Change,
    head: &Scope,
    before: Option<&BaseScope>,
    known: &mut [Raised],
) -> Result<()> {
    let is_own = |finding: &Finding| path::is_within(finding.at.path(), &head.path);
    let (mut unmapped, mut unnumbered) = (Vec::new(), Vec::new());
    for Raised { finding, .. } in known {
        if *finding.rule == KAIROS_COVERAGE && finding.subject == UNMAPPED && is_own(finding) {
            unmapped.push(finding);
        } else if *finding.rule == ID_MISSING && is_own(finding) {
            unnumbered.push(finding);
        }
    }
    if unmapped.is_empty() && unnumbered.is_empty() {
        return Ok(());
    }
    let past = before.map(|before| before.past(change.history)).transpose()?.unwrap_or_default();
    let scopes: Vec<_> = past.scopes().into_iter().map(|(_, scope)| scope).collect();

    let mapping = |scope: &Scope| {
        let is_mapping =
            |place: KairosPath| place.file == FileKind::Artifact(Phase::Tests, Variant::Current);
        let mut documents = scope.documents.iter();
        let document = documents.find(|own| KairosPath::of(own.path()).is_some_and(is_mapping))?;
        Some(document.source.text.replace('\r', ""))
    };
    let now = mapping(head);
    let since_verified = scopes.iter().take_while(|scope| mapping(scope) == now);
    let since_verified: Vec<FxHashSet<_>> =
        since_verified.map(|scope| scope.ids().map(Id::as_str).collect()).collect();
    for finding in unmapped {
        let lacks = |ids: &FxHashSet<&str>| finding.ids.iter().all(|id| !ids.contains(id.as_str()));
        finding.cap_at_nit = since_verified.iter().any(lacks);
    }
    if !unnumbered.is_empty() {
        number(change.head, head, &scopes, unnumbered);
    }
    Ok(())
}

/// Gives each `id-missing` finding its ID.
fn number(project: &Project, head: &Scope, past: &[&Scope], findings: Vec<&mut Finding>) {
    let Some(feature) = Feature::of(project, head) else { return };
    let mut taken: FxHashSet<Id> = head.ids().cloned().collect();
    // A ledger may speak of a removed criterion, and a range may end at one.
    let files = feature.artifacts().flat_map(|(document, _)| &document.references);
    let listed =
        files.filter(|own| own.anchor.as_deref() != Some("") && own.citation.last.is_none());
    // An orphan is cited and not defined. The only orphan belongs to the only criterion with no ID.
    let cited = listed.map(|own| &own.citation.first.id);
    let mut orphans = cited.filter(|id| id.kind() == IdKind::Criterion && !taken.contains(*id));
    let sole_orphan = orphans.all_equal_value().ok().filter(|_| findings.len() == 1);
    let listed_elsewhere =
        feature.artifacts().any(|(_, own)| own.mapping.is_some() || own.slices().is_some());
    let mut numbering = FreeIds::of(past.iter().flat_map(|scope| scope.ids()).chain(&taken));
    let by_text = (past.iter().flat_map(|scope| scope.items()))
        .filter(|item| item.id().kind() == IdKind::Criterion)
        .into_group_map_by(|item| item.definition.text.as_str());
    let is_unused = |id: &&Id| !past.iter().flat_map(|scope| scope.ids()).contains(id);
    for finding in findings {
        let earlier = by_text.get(finding.subject.as_str()).into_iter().flatten();
        let earlier = earlier.map(|item| item.id()).find(|id| !taken.contains(*id));
        let known = earlier.or(sole_orphan.filter(is_unused));
        let next_free = || numbering.take(&Id::new("AC-0", IdKind::Criterion));
        let id = known.cloned().unwrap_or_else(next_free);
        finding.help = Some(format!("start it with `{id} —`"));
        if known.is_some() || !listed_elsewhere {
            // The ID goes before any emphasis or code mark that the text opens with.
            let (source, start) = (&finding.at.source, finding.at.span.start);
            let start = source.text[..start].trim_end_matches(['*', '_', '`', '[', '~']).len();
            finding
                .fix
                .push(Edit { at: source.at(Span::empty(start)), text: format!("{id} — ") });
        }
        taken.insert(id);
    }
}
