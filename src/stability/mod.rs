//! ID stability: whether each ID still means what it meant, judged from history alone.

pub mod alignment;
pub mod anchors;
pub mod audit;
mod changes;
mod citation_changes;
mod collision;
pub mod duplicate;
pub mod faults;
mod follow;
pub mod id_log;
pub mod left_behind;
mod line_history;
pub mod meaning;
pub mod moves;
mod owners;
pub mod pairing;
pub mod rewrite;
pub mod rules;
mod scope_check;
pub mod shift;
pub mod similarity;
#[cfg(test)]
mod testing;

pub use changes::{ChangeKind, ItemChange, changes, compare};

use crate::error::Result;
use crate::git::Reach;
use crate::index::history::History;
use crate::index::revisions::{BaseIndex, BaseScope, Context};
use crate::index::scope::Scope;
use crate::model::finding::Finding;
use crate::model::id::Numbering;
use crate::syntax::wording::Wording;
use faults::Drift;
use pairing::Comparison;
use scope_check::ScopeCheck;
use similarity::{REWORDED, Weights};

/// The findings of each changed scope against its bases.
pub fn check(cx: &Context, history: &dyn History) -> Result<Vec<Finding>> {
    let mut found = Vec::new();
    for (scope, mut base_scopes) in cx.changed_scopes() {
        if scope.numbering() == Numbering::Named {
            continue;
        }
        // A document that is overwritten, or deleted and written again, keeps its IDs while they are cited.
        let cited = || cx.index.citations(&scope.path).iter();
        let is_cited =
            |base: &&BaseIndex| cited().any(|cited| base.document(cited.at.path()).is_some());
        let was_overwritten = base_scopes.iter().any(|base| is_overwritten(base.scope, scope));
        if was_overwritten && !cx.bases.iter().any(|base| is_cited(&base)) {
            continue;
        }
        let is_new = base_scopes.is_empty() && !scope.kind().counts_upward && !scope.is_empty();
        let past;
        if let Some(base) = cx.bases.first().filter(|_| is_new).filter(is_cited) {
            past = history.committed(&scope.path, base.commit.as_slice(), Reach::WHOLE)?;
            let unchecked = "whether this document existed before";
            found.extend(past.gap.map(|gap| rules::incomplete(scope.top(), gap, unchecked)));
            if let Some(&(version, scope)) = past.scopes().first() {
                let (commit, name) = (Some(version.commit), version.name());
                base_scopes.push(BaseScope { scope, whole: None, commit, name });
            }
        }
        let (lineage, index, policy) = (cx.lineage, cx.index, cx.settings.renumbering(scope));
        let stability = ScopeCheck { history, lineage, index, head: scope, policy };
        found.extend(stability.check(&base_scopes)?);
    }
    Ok(found)
}

/// Another document at the same path: it has another title, and nothing of what the old one defined.
fn is_overwritten(old: &Scope, new: &Scope) -> bool {
    let title = |scope: &Scope| {
        let text = &scope.documents[0].source.text;
        let heading = text.lines().find_map(|line| line.strip_prefix("# "))?;
        Some(Weights::default().profile(Wording::of(heading.rsplit(':').next())))
    };
    let retitled =
        title(old).zip(title(new)).is_some_and(|(old, new)| old.likeness(&new) < REWORDED);
    !new.kind().counts_upward && retitled && {
        let comparison = Comparison::between(old, new);
        let changed = comparison.drifts().iter().filter(|found| found.2 > Drift::Reworded).count();
        changed + comparison.pairing.removed.len() == comparison.old.len()
    }
}
