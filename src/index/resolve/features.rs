//! Which feature a name beside a citation means.

use rustc_hash::FxHashMap;

use super::only;
use crate::index::names::is_named_by_folder;
use crate::index::{Index, ScopeId};
use crate::model::id::{Id, Numbering};
use crate::syntax::numbers::{digits, feature_number};
use crate::text::path;

/// If more features than this have one name, they are separate projects, and none is meant.
const MOST_NAMESAKES: usize = 64;

/// For the name of each feature's folder, and for its number, the scopes in that folder.
pub type Features = FxHashMap<String, Vec<ScopeId>>;

/// What the words next to a citation say.
pub enum Named {
    Nothing,
    /// The feature of the document that cites.
    Own,
    /// Another feature, with its scope that has such IDs. `None` for one that is unknown or unclear.
    Other(Option<ScopeId>),
}

impl Index {
    fn features(&self) -> &Features {
        self.features.get_or_init(|| {
            let mut features = Features::default();
            for (id, scope) in self.scopes.iter().enumerate() {
                // Documents in any scheme are told apart in `nearby`.
                let is_of_a_workflow =
                    scope.documents[0].purpose.is_none() && scope.numbering() != Numbering::Named;
                let name = path::file_name(path::parent(&scope.path));
                if is_of_a_workflow && !scope.is_folder && is_named_by_folder(&scope.path) {
                    for key in feature_number(name).into_iter().chain([name]) {
                        features.entry(key.into()).or_default().push(id);
                    }
                }
            }
            features
        })
    }

    /// What `words` name, where the document at `from` writes them next to `id`.
    pub(super) fn named_feature(&self, from: &str, words: &[String], id: &Id) -> Named {
        let folder = |scope: ScopeId| path::parent(&self.scopes[scope].path);
        for word in words {
            let scopes = self.scopes_called(word);
            let nearness = |&scope: &ScopeId| path::shared_depth(from, &self.scopes[scope].path);
            let Some(nearest) = scopes.iter().map(nearness).max() else { continue };
            let scopes: Vec<_> =
                scopes.into_iter().filter(|scope| nearness(scope) == nearest).collect();
            let is_clear = scopes.iter().all(|&scope| folder(scope) == folder(scopes[0]));
            if is_clear && path::is_within(from, folder(scopes[0])) {
                return Named::Own;
            }
            let fitting = scopes.into_iter().filter(|&scope| {
                let scope = &self.scopes[scope];
                is_clear && scope.known().has_family(&scope.read(id))
            });
            return Named::Other(only(fitting));
        }
        let is_numbered = |word: &String| word.starts_with('0') && digits(word) >= 3;
        if words.iter().any(is_numbered) { Named::Other(None) } else { Named::Nothing }
    }

    /// The scopes of the features that a number, a name or a path may mean.
    fn scopes_called(&self, word: &str) -> Vec<ScopeId> {
        let written = word.split('#').next().unwrap_or_default().trim_start_matches(['.', '/']);
        let mut folders = std::iter::once(written).chain(path::ancestors(written));
        let found = folders.find_map(|written| {
            let scopes = self.features().get(path::file_name(written));
            let scopes = scopes.filter(|all| all.len() <= MOST_NAMESAKES)?;
            // `src/login/form.ts` is no path into the feature `specs/login`.
            let leads_there = |&scope: &ScopeId| {
                let folder = path::parent(&self.scopes[scope].path);
                !written.contains('/') || path::ends(folder, '/').any(|end| end == written)
            };
            Some(scopes.iter().copied().filter(leads_there).collect())
        });
        found.unwrap_or_default()
    }
}
