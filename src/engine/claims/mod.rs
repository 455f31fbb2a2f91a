//! "Done means tested": what a change newly claims, the tests that it takes away, and the claims that
//! name tests or files which do not exist.

mod expected;
pub mod lost;
mod missing;
mod untested;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Revision;
use crate::error::Result;
use crate::formats::Project;
use crate::formats::project::Base;
use crate::git::ChangedFile;
use crate::index::code::Code;
use crate::index::scope::{Item, Scope};
use crate::model::document::Document;
use crate::model::finding::{Finding, Raised};
use crate::model::id::Id;
use crate::model::rule::Rule;
use crate::text::prose::list;

/// So many criteria of one finding get advice of their own.
const ADVISED: usize = 5;

/// A base, as these rules need it.
pub struct BaseWithTests<'a> {
    pub base: &'a Base,

    /// All its tests, when the change may have taken one away.
    pub code: Option<Code>,
    /// The files with tests that have changed since.
    pub changes: Vec<ChangedFile>,
}

/// With `all`, the findings that a base has are wanted too.
pub fn check(head: Revision, earlier: &[BaseWithTests], all: bool) -> Result<Vec<Raised>> {
    let mut raised = missing::check(head, earlier, all)?;
    raised.extend(
        untested::check(head, earlier)?
            .into_iter()
            .chain(lost::check(head, head.project.code(), earlier))
            .map(Raised::new),
    );
    Ok(raised)
}

/// Whether documents alone may have made one of these findings.
pub fn may_have_changed(head: &Project, bases: &[Base]) -> bool {
    bases.iter().any(|base| mappings_differ(head, base))
        || !untested::newly_claimed(head, bases.iter()).is_empty()
}

/// Whether a row, item or task that names tests has changed, or the IDs that it may mean have.
pub fn mappings_differ(head: &Project, base: &Base) -> bool {
    fn written(document: &Document) -> impl Iterator<Item = [&str; 2]> {
        let naming = document.mappings.iter().filter(|own| !own.tests.is_empty());
        naming.map(|own| {
            [own.span, own.task.unwrap_or(own.span)].map(|span| document.source.slice(span))
        })
    }
    fn ids(document: &Document) -> impl Iterator<Item = &Id> {
        document
            .ids
            .iter()
            .map(|own| &own.id)
            .chain(document.references.iter().map(|own| &own.citation.first.id))
    }
    let lacks = |other: &Project, own: &Document| {
        let is_alike = |other: &Document| {
            other.has_same_content(own)
                || written(other).eq(written(own)) && ids(other).eq(ids(own))
        };
        written(own).next().is_some() && !other.get(own.path()).is_some_and(is_alike)
    };
    head.documents().any(|own| lacks(&base.project, own))
        || base.project.documents().any(|own| lacks(head, own))
}

/// For each criterion of `new`, the ID that it had in `old`. It is followed by its text when that has moved.
fn earlier_ids<'a>(old: &'a Scope, new: &'a Scope) -> FxHashMap<&'a Id, &'a Id> {
    let by_text: FxHashMap<_, _> = old.items().map(|item| (item.text(), item.id())).collect();
    let texts: FxHashSet<_> = new.items().map(Item::text).collect();
    let earlier = |item: Item<'a>| {
        let same_id = old.get(item.id());
        let unmoved = same_id.filter(|own| own.text() == item.text());
        let reworded = same_id.filter(|own| !texts.contains(own.text()));
        unmoved.map(Item::id).or(by_text.get(item.text()).copied()).or(reworded.map(Item::id))
    };
    new.items().filter_map(|item| Some((item.id(), earlier(item)?))).collect()
}

fn by_document<'a, T>(
    all: impl Iterator<Item = (Item<'a>, T)>,
) -> impl Iterator<Item = Vec<(Item<'a>, T)>> {
    let mut documents: BTreeMap<_, Vec<_>> = BTreeMap::new();
    all.for_each(|own| documents.entry(own.0.document.path()).or_default().push(own));
    documents.into_values()
}

/// One finding about some criteria of a document, of which each can be waived by itself. `says` has the
/// words that follow one ID, and those that follow several.
fn about<T>(rule: &'static Rule, items: &[(Item, T)], says: [&str; 2]) -> Finding {
    let ids: Vec<_> = items.iter().map(|(item, _)| item.id().to_string()).collect();
    let message = format!("{} {}", list(&ids, 2 * ADVISED), says[usize::from(ids.len() > 1)]);
    Finding {
        id_groups: ids.iter().map(|id| vec![id.clone()]).collect(),
        ..rule.at(items[0].0.at(), message).ids(ids.clone())
    }
}
