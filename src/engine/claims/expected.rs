//! Of which newly claimed criteria their author would expect a test. As a nit, `claim-untested` speaks
//! of these alone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::BaseWithTests;
use crate::code::paths;
use crate::formats::Project;
use crate::index::ScopeId;
use crate::index::names::is_named_by_folder;
use crate::index::resolve::mappings::DocumentIds;
use crate::index::resolve::nearby::is_archived;
use crate::index::scope::Item;
use crate::model::id::Id;
use crate::model::task::Claim;
use crate::syntax::paths::files;
use crate::text::path;
use crate::text::upkeep::{names_upkeep, speaks_of_docs, speaks_of_source};

pub struct Expected(FxHashSet<(ScopeId, Id)>);

impl Expected {
    pub fn among(
        project: &Project,
        earlier: &[BaseWithTests],
        claimed: &[(ScopeId, Item, Claim)],
    ) -> Self {
        // For each document, how many more of its criteria are about code than are not.
        let mut lead: FxHashMap<_, isize> = FxHashMap::default();
        let mut about_code = Vec::new();
        for own @ (_, item, claim) in claimed {
            let is_code = is_about_code(project, *item, claim);
            *lead.entry(item.document.path()).or_default() += if is_code { 1 } else { -1 };
            about_code.extend(is_code.then_some(own));
        }
        about_code.retain(|(_, item, _)| lead[item.document.path()] > 0);
        // What first appears in an archive was finished at some other time. So was what a new file
        // claims of several features at once, as the first commit of a tracker's export does.
        let mut features: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        for (scope, _, claim) in claimed {
            features.entry(claim.at.path()).or_default().insert(scope);
        }
        let is_new =
            |path: &str| earlier.iter().all(|own| own.base.view().document(path).is_none());
        about_code.retain(|(_, item, claim)| {
            let (own, claimer) = (item.document.path(), claim.at.path());
            let is_imported = is_archived(own) && is_new(own)
                || features[claimer].len() > 1 && is_new(claimer) && !is_new(own);
            !is_imported
        });
        let checked_otherwise = std::cell::LazyCell::new(|| checked_otherwise(project));
        let ids = about_code.into_iter().map(|(scope, item, _)| (*scope, item.id().clone()));
        Self(ids.filter(|own| !checked_otherwise.contains(own)).collect())
    }

    pub fn holds(&self, scope: ScopeId, item: Item) -> bool {
        self.0.contains(&(scope, item.id().clone()))
    }
}

/// The criteria of which a table of tests says that something other than a test checks them.
fn checked_otherwise(project: &Project) -> FxHashSet<(ScopeId, Id)> {
    let mut found = FxHashSet::default();
    for document in project.shared_documents().filter(|own| !own.other_checks.is_empty()) {
        let ids = DocumentIds::of(project, document);
        for (scope, citation) in document.other_checks.iter().flat_map(|&row| ids.within(row)) {
            let named = project.scopes[*scope].known().named_by(citation);
            found.extend(named.into_iter().map(|id| (*scope, id.clone())));
        }
    }
    found
}

/// Whether a test could be expected. It is not for upkeep, nor for work on documentation or settings.
fn is_about_code(project: &Project, item: Item, claim: &Claim) -> bool {
    let (path, source) = (item.document.path(), &claim.at.source);
    let task = source.line_text(claim.at.span.start);
    let feature = path::file_name(if is_named_by_folder(path) { path::parent(path) } else { path });
    // A task may point to its spec or its plan.
    let is_read = |file| path::readings(path, file).iter().any(|own| project.get(own).is_some());
    let is_other_work = |text| {
        let is_other =
            |file| path::has_extension(file, &["md", "yml", "yaml", "toml"]) && !is_read(file);
        (speaks_of_docs(text) && !files(text).any(is_read) || files(text).any(is_other))
            && files(text).all(|file| paths::language(file).is_none())
    };
    !(is_other_work(item.text())
        || is_other_work(task)
        || names_upkeep(feature)
        || names_upkeep(item.id().family())
        || speaks_of_source(item.text()))
}
