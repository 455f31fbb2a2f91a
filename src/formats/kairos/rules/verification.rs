//! What history adds to the KAIROS findings of one revision.

use rustc_hash::{FxHashMap, FxHashSet};

use super::coverage::{KAIROS_COVERAGE, UNMAPPED};
use super::criteria::ID_MISSING;
use crate::error::Result;
use crate::formats::Project;
use crate::formats::kairos::{Feature, FileKind, KairosPath, Phase, Variant};
use crate::formats::project::Change;
use crate::index::revisions::BaseScope;
use crate::index::scope::Scope;
use crate::model::finding::Finding;
use crate::model::id::{FreeIds, Id, IdKind};
use crate::syntax::schemes::STANDARD;
use crate::text::path;
use crate::text::source::Span;

pub fn refine<'f>(
    change: &Change,
    head: &Scope,
    before: Option<&BaseScope>,
    findings: impl Iterator<Item = &'f mut Finding>,
) -> Result<()> {
    let is = |finding: &Finding, name| {
        finding.rule.name == name && path::is_within(finding.at.path(), &head.path)
    };
    let (mut unmapped, mut unnumbered) = (Vec::new(), Vec::new());
    for finding in findings {
        if is(finding, KAIROS_COVERAGE.name) && finding.subject == UNMAPPED {
            unmapped.push(finding);
        } else if is(finding, ID_MISSING.name) {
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
        let document = scope
            .documents
            .iter()
            .find(|own| KairosPath::of(own.path()).is_some_and(is_mapping))?;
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
    let Some((feature, first)) = Feature::of(project, head).zip(STANDARD.parse("AC-0")) else {
        return;
    };
    let mut taken: FxHashSet<Id> = head.ids().cloned().collect();
    // A ledger may speak of a removed criterion, and a range may end at one.
    let files = feature.artifacts().flat_map(|(document, _)| &document.references);
    let listed =
        files.filter(|own| own.anchor.as_deref() != Some("") && own.citation.last.is_none());
    let mut orphans: Vec<_> = listed.map(|own| &own.citation.first.id).collect();
    orphans.retain(|id| id.kind() == IdKind::Criterion && !taken.contains(*id));
    orphans.sort();
    orphans.dedup();
    let sole_orphan =
        orphans.first().copied().filter(|_| orphans.len() == 1 && findings.len() == 1);
    let listed_elsewhere =
        feature.artifacts().any(|(_, own)| own.mapping.is_some() || own.slices().is_some());
    let mut numbering = FreeIds::of(past.iter().flat_map(|scope| scope.ids()).chain(&taken));
    let mut by_text: FxHashMap<&str, Vec<&Id>> = FxHashMap::default();
    for item in past
        .iter()
        .flat_map(|scope| scope.items())
        .filter(|item| item.id().kind() == IdKind::Criterion)
    {
        by_text.entry(&item.definition.text).or_default().push(item.id());
    }
    for finding in findings {
        let mut earlier = by_text.get(finding.subject.as_str()).into_iter().flatten().copied();
        let known =
            earlier.find(|id| !taken.contains(*id)).or(sole_orphan
                .filter(|id| past.iter().all(|scope| scope.ids().all(|used| used != *id))));
        let id = known.cloned().unwrap_or_else(|| numbering.take(&first));
        finding.help = Some(format!("start it with `{id} —`"));
        if known.is_some() || !listed_elsewhere {
            // The ID goes before any emphasis or code mark that the text opens with.
            let source = finding.at.source.clone();
            let start = source.text[..finding.at.span.start]
                .trim_end_matches(['*', '_', '`', '[', '~'])
                .len();
            finding.fix.push(crate::model::finding::Edit {
                at: source.at(Span::empty(start)),
                text: format!("{id} — "),
            });
        }
        taken.insert(id);
    }
}
