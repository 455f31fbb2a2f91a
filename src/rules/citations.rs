//! The citations in documents that name nothing.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::ids::{ID_UNRESOLVED, dangling};
use crate::index::Index;
use crate::index::resolve;
use crate::index::resolve::nearby::is_archived;
use crate::index::revisions::Context;
use crate::index::scope::Scope;
use crate::model::finding::Finding;
use crate::model::id::Id;
use crate::model::reference::Role;
use crate::syntax::key::Key;
use crate::syntax::requirements::extends;
use crate::syntax::requirements::family::is_short;
use crate::syntax::schemes::OPEN;
use crate::text::path;

/// When this many tags name nothing, and they are most of them, the two files number in different
/// ways, and no one line is at fault.
const MISREAD: usize = 10;

pub fn check(index: &Index, out: &mut Vec<Finding>) {
    let unreadable = index.documents().filter(|document| !document.is_readable());
    let damaged_folders: FxHashSet<_> =
        unreadable.map(|document| path::parent(document.path())).collect();
    for scope in index.scopes.iter().filter(|scope| !scope.is_damaged()) {
        in_feature(index, scope, out);
        // The ID may be in a file of the same set that could not be read.
        if !damaged_folders.contains(path::parent(&scope.path)) {
            in_cells(index, scope, out);
        }
    }
}

/// A record of finished work may name an ID that has since been removed, but a change may not make
/// it name one that never existed. What lands in an archive was written long before.
pub fn in_new_records(cx: &Context) -> Vec<Finding> {
    let (index, mut found, mut defined) = (cx.index, Vec::new(), FxHashMap::default());
    let Some(base) = cx.bases.first() else { return found };
    let records = index.links.records.iter().filter_map(|path| index.get(path));
    for record in records.filter(|own| !is_archived(own.path()) && !base.holds(own)) {
        let earlier = cx.bases.iter().filter_map(|base| base.document(record.path()));
        let earlier = earlier.flat_map(|old| &old.references).flat_map(|own| own.citation.ends());
        let cited_before: FxHashSet<_> = earlier.map(|end| &end.id).collect();
        let cites = format!("{} cites", path::file_name(record.path()));
        for tag in record.references.iter().filter(|own| own.role == Role::Tag) {
            let Some((place, true)) = resolve::in_feature(index, record, tag) else { continue };
            let scope = &index.scopes[place];
            let Some(old) = base.scope(scope).filter(|_| !scope.is_damaged()) else { continue };
            for end in tag.citation.ends().filter(|end| !cited_before.contains(&end.id)) {
                let is_missing = [scope, old].iter().all(|own| own.known().find(&end.id).is_none());
                if is_missing && scope.known().has_family(&end.id) && !may_hold(scope, &end.id) {
                    let ids =
                        defined.entry(place).or_insert_with(|| scope.ids().cloned().collect());
                    found.push(dangling(&record.source, end, &cites, scope.name(), ids));
                }
            }
        }
    }
    found
}

fn in_feature(index: &Index, scope: &Scope, out: &mut Vec<Finding>) {
    let (mut tags, mut missing) = (0, Vec::new());
    let own = index.feature_citers(&scope.path).iter().filter(|citer| citer.is_certain);
    for citer in own.chain(index.citers_from_elsewhere(&scope.path)) {
        let role = citer.reference().role;
        let is_tag = role == Role::Tag;
        for end in citer.citation.ends().filter(|_| !matches!(role, Role::Note | Role::Field)) {
            if scope.known().contains(&end.id) {
                tags += usize::from(is_tag);
            } else if scope.known().has_family(&end.id) {
                tags += usize::from(is_tag);
                missing.push((citer, end, is_tag && !may_hold(scope, &end.id)));
            }
        }
    }
    let certain = missing.iter().filter(|(.., is_certain)| *is_certain).count();
    let is_misread = certain >= MISREAD && 2 * certain > tags;
    let ids = LazyCell::new(|| scope.ids().cloned().collect::<BTreeSet<_>>());
    for (citer, end, is_certain) in missing {
        let cites = format!("{} cites", citer.name());
        let home = if citer.is_from_elsewhere { &scope.path } else { scope.name() };
        let finding = dangling(&citer.document.source, end, &cites, home, &ids);
        let rule = if is_certain && !is_misread { finding.rule } else { &ID_UNRESOLVED };
        // Tasks are renumbered freely, so their names cannot tell an old finding from a new one.
        out.push(Finding { rule, ..finding }.subject(""));
    }
}

/// Whether a missing ID may only be missing from what was read: its list could be numbered in two
/// ways, or it is a part of something whose parts have no numbers.
fn may_hold(scope: &Scope, id: &Id) -> bool {
    let mut doubtful = scope.documents.iter().flat_map(|document| &document.doubtful_series);
    let known = scope.known();
    doubtful.any(|series| series == id.series())
        || !known.has_series(id) && known.contains(&Id::new(id.series(), id.kind()))
}

fn in_cells(index: &Index, scope: &Scope, out: &mut Vec<Finding>) {
    let ids = LazyCell::new(|| scope.ids().cloned().collect::<BTreeSet<_>>());
    let intended = LazyCell::new(|| IntendedIds::of(scope));
    for citer in index.cell_citers(&scope.path) {
        let document = &citer.document;
        // An archived table cites the IDs of its time, which may be gone now.
        if is_archived(document.path()) && document.ids.is_empty() {
            continue;
        }
        let undefined = citer.citation.ends().filter(|end| !scope.known().contains(&end.id));
        for end in undefined.filter(|end| intended.lacks(scope, &end.id)) {
            out.push(dangling(&document.source, end, "the matrix cites", scope.name(), &ids));
        }
    }
}

/// What a scope defines, or may have meant to.
struct IntendedIds<'a> {
    /// The keys of its IDs, and of those that start its other lines.
    keys: FxHashSet<String>,
    /// Each family, with how many numbers its IDs have.
    shapes: FxHashSet<(&'a str, usize)>,
}

impl<'a> IntendedIds<'a> {
    fn of(scope: &'a Scope) -> Self {
        let lines = scope.documents.iter().flat_map(|document| &document.lookalikes);
        let lines = lines.filter(|line| line.text.is_some()).map(|line| &line.mention.id);
        // `REQ-001 (FR1.1): Title` has two names.
        let aliases = scope.items().filter_map(|item| {
            let after = item.document.source.text.get(item.definition.span.end..)?;
            let alias = after.trim_start_matches(['*', ' ']).strip_prefix(['(', '[', '/'])?;
            OPEN.first(alias.trim_start())
        });
        let keys =
            scope.ids().chain(lines).cloned().chain(aliases).map(|id| Key::plain(id.as_str()));
        let whole = scope.ids().filter(|id| id.within().is_none());
        Self { keys: keys.collect(), shapes: whole.map(|id| (id.family(), id.depth())).collect() }
    }

    /// `FR-3.2` may be a clause of `FR-3`, and `FR-3` may stand for `FR-3.1` and the rest. A letter
    /// alone means too many things to be sure of.
    fn lacks(&self, scope: &Scope, id: &Id) -> bool {
        !is_short(id)
            && self.shapes.contains(&(id.family(), id.depth()))
            && !self.keys.contains(&Key::plain(id.as_str()))
            && !scope.known().at_or_after(id).is_some_and(|next| extends(next, id))
    }
}
