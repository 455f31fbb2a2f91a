//! The ledgers against their past. A row's status may change, and its text and Category may not.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::error::Result;
use crate::formats::File;
use crate::formats::kairos::ledger::LedgerState;
use crate::formats::kairos::substance::Substance;
use crate::formats::kairos::{Feature, Ledger, LedgerRow, features};
use crate::formats::project::Change;
use crate::index::revisions::BaseScope;
use crate::index::scope::Scope;
use crate::model::finding::Finding;
use crate::model::id::Id;
use crate::model::rule::{Rule, Severity};
use crate::stability::pairing::Comparison;
use crate::stability::rules::incomplete;
use crate::text::prose::{list, quote};
use crate::text::source::Source;

pub static LEDGER_REWRITTEN: Rule = Rule {
    name: "ledger-rewritten",
    severity: Severity::Major,
    summary: "A constraint's or decision's text changed, or a valid Category did",
    details: "Earlier phases acted on what the row said. Reformatting, a header migration, a changed ID \
              citation, a row marked `modified` and undoing a rewrite all pass. A word such as `Q3` or `S3` \
              is a citation only where it names a ledger row.",
    example: [
        "was:  | C1 | Fees are kept for 2 years | PRIVACY | … | open |\nnow:  | C1 | Fees are kept for 5 years | PRIVACY | … | open |",
        "was:  | C1 | Fees are kept for 2 years | PRIVACY | … | open |\nnow:  | C1 | Fees are kept for 5 years | PRIVACY | … | modified |",
    ],
    needs_history: true,
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static LEDGER_ROW_REMOVED: Rule = Rule {
    name: "ledger-row-removed",
    severity: Severity::Nit,
    summary: "A ledger row that the base has is gone",
    details: "KAIROS deletes a row only when an automatic decision is reverted. Its ID stays used.",
    example: [
        "was:  | C2 | Fees are in euros | … | open |\nnow:",
        "was:  | C2 | Fees are in euros | … | open |\nnow:  | C2 | Fees are in euros | … | dropped |",
    ],
    needs_history: true,
    can_be_accepted: true,
    ..Rule::PLAIN
};

/// A row, in the revision that has it.
#[derive(Clone, Copy)]
struct RowVersion<'a> {
    feature: &'a Feature<'a>,
    row: &'a LedgerRow,
}

/// The cells that may not change.
#[derive(Clone, Copy)]
enum FixedCell {
    Text,
    Category,
}

impl FixedCell {
    /// `None` when either cell has no valid value.
    fn agrees(self, one: RowVersion, other: RowVersion) -> Option<bool> {
        let substance = |RowVersion { feature, row }| Substance::of(row, feature);
        Some(match self {
            Self::Text => {
                one.row.definition.text == other.row.definition.text
                    || substance(one).is_same(&substance(other))
            }
            Self::Category => one.row.category()? == other.row.category()?,
        })
    }

    /// `past` is oldest first. Going back to the earlier of the two values undoes a rewrite.
    fn is_rewritten<'a>(
        self,
        was: RowVersion,
        is: RowVersion,
        mut past: impl Iterator<Item = RowVersion<'a>>,
    ) -> bool {
        let is_declared =
            matches!(self, Self::Text) && is.row.state() == Some(LedgerState::Modified);
        let has = |old: RowVersion, value: RowVersion| self.agrees(old, value) == Some(true);
        self.agrees(was, is) == Some(false)
            && !is_declared
            && !past.find(|&old| has(old, was) || has(old, is)).is_some_and(|old| has(old, is))
    }

    /// `place` is what the message calls the revision that has `was`.
    fn finding(self, source: &Arc<Source>, [was, is]: [&LedgerRow; 2], place: &str) -> Finding {
        let help = match (self, Ledger::of(is.id())) {
            (Self::Category, _) => {
                "restore it; for another Category, mark this row `❌ dropped` and add a new one"
            }
            (Self::Text, Some(Ledger::Constraints)) => {
                "restore it and say what changed in Note, or mark the row `♻ modified`"
            }
            (Self::Text, _) => "restore it, and add a new decision that supersedes it",
        };
        let (cell, span, old) = match (self, &is.category_cell, was.category()) {
            (Self::Category, Some(cell), Some(old)) => ("Category", cell.span, old.to_string()),
            _ => ("text", is.text_span, quote(&was.definition.text)),
        };
        let message = format!("the {cell} of {} was rewritten: in {place} it was {old}", is.id());
        LEDGER_REWRITTEN.at(source.at(span), message).id(is.id()).subject(cell).help(help)
    }
}

fn feature_of(files: &[Arc<File>]) -> Option<Feature<'_>> {
    features(files.iter().map(Arc::as_ref)).pop()
}

/// In a merge, only what differs from every parent is reported.
pub fn check(change: &Change, head: &Scope, bases: &[BaseScope]) -> Result<Vec<Finding>> {
    let Some(feature) = Feature::of(change.head, head) else { return Ok(Vec::new()) };
    let files = |scope: &Scope| {
        scope.documents.iter().filter_map(|own| change.history.file(own)).collect::<Vec<_>>()
    };
    let (mut agreed, mut gap) = (None::<Vec<Finding>>, None);
    for base in bases {
        let before = files(base.scope);
        let Some(earlier) = feature_of(&before) else { continue };
        let mut found = compare(&feature, &earlier, &base.name, &FxHashSet::default(), &[]);
        // Only then is it worth asking what moved, and what the rows said before.
        if !found.is_empty() {
            let comparison = Comparison::between(base.scope, head);
            let moved = comparison.moved().flat_map(|(old, new)| [old.id(), new.id()]).collect();
            let versions = base.past(change.history)?;
            let past = versions.scopes().into_iter().map(|(_, scope)| files(scope)).collect_vec();
            let past = past.iter().filter_map(|files| feature_of(files)).collect_vec();
            found = compare(&feature, &earlier, &base.name, &moved, &past);
            // Otherwise the rules about IDs have said so.
            gap = gap.or(versions.gap.filter(|_| !comparison.is_eventful()));
        }
        let is_found = |own: &Finding| {
            found.iter().any(|other| other.ids == own.ids && other.subject == own.subject)
        };
        agreed.get_or_insert_with(|| found.clone()).retain(is_found);
    }
    let unchecked = gap.map(|gap| {
        incomplete(head.documents[0].source.top(), gap, "this change against the earlier ones")
    });
    Ok(agreed.into_iter().flatten().chain(unchecked).collect())
}

/// `place` is what a message calls the earlier revision, and `moved` are the IDs that a renumbering
/// accounts for. `past` is newest first.
fn compare(
    feature: &Feature,
    earlier: &Feature,
    place: &str,
    moved: &FxHashSet<&Id>,
    past: &[Feature],
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (document, file) in feature.ledgers().filter(|(own, _)| own.is_readable()) {
        let old = earlier.complete_ledger(file.ledger).filter(|_| file.is_complete());
        let Some(old) = old else { continue };
        let source = &document.source;
        // `id-duplicate` reports an ID that comes twice.
        let repeated: FxHashSet<_> = [old, file]
            .iter()
            .flat_map(|own| own.entries.iter().map(LedgerRow::id).duplicates())
            .collect();
        let judged = |was: &&LedgerRow| {
            was.is_readable
                && !was.definition.is_placeholder
                && !moved.contains(was.id())
                && !repeated.contains(was.id())
        };
        for was in old.entries.iter().filter(judged).filter(|_| file.ledger != Ledger::Questions) {
            let id = was.id();
            let Some(is) = file.row(id).filter(|row| row.is_readable) else { continue };
            let versions = past.iter().rev().filter_map(|feature| {
                let row = feature.ledger(file.ledger)?.row(id).filter(|row| row.is_readable)?;
                Some(RowVersion { feature, row })
            });
            let before = RowVersion { feature: earlier, row: was };
            let after = RowVersion { feature, row: is };
            for cell in [FixedCell::Text, FixedCell::Category] {
                if cell.is_rewritten(before, after, versions.clone()) {
                    findings.push(cell.finding(source, [was, is], place));
                }
            }
        }
        let gone: Vec<_> = old.ids.difference(&file.ids).filter(|id| !moved.contains(id)).collect();
        let header = file.table.as_ref().and_then(|table| table.header.as_ref());
        if let Some(header) = header.filter(|_| !gone.is_empty()) {
            let lost = list(&gone, 6);
            let message = format!("this ledger has lost {lost}, which it had in {place}");
            let finding = LEDGER_ROW_REMOVED.at(source.at(header.span), message).ids(gone);
            findings.push(finding.help("put the row back, and change its status instead"));
        }
    }
    findings
}
