//! Which document a citation in a source file means. The first of these that leaves one document:
//!
//! 1. Its own line, its comment or its test's comments name the document.
//! 2. The file's header does.
//! 3. The commit that wrote the line touched one feature, which defined the ID then.
//! 4. The file names the document elsewhere, a task list gives the file's path, or the ID is unique. A
//!    feature that is younger than the line counts only for the last of these.
//!
//! `draft` takes the first two steps. The engine then asks git about what is left, and `settle` ends it.

use std::cell::LazyCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::comments::{self, Comments};
use super::only;
use crate::index::ScopeId;
use crate::index::catalogue::{Catalogue, Definers};
use crate::index::code::{Ambiguous, CodeCitation, Orphan, Resolved};
use crate::index::names::Scopes;
use crate::index::scope::{Item, Scope};
use crate::model::code::{Owner, Prose, SourceFile};
use crate::model::id::{Citation, Id, Mention};
use crate::syntax::code_words::{self, IdWord, Words};
use crate::syntax::key::{Key, SCENARIO_LABEL, is_number};
use crate::text::source::Span;

/// As many candidates as a message can usefully name.
const CANDIDATES_KEPT: usize = 5;

/// A feature that a commit touched, as it was then.
pub struct Touched {
    pub path: String,
    /// `None` if it has since been deleted.
    pub scope: Option<ScopeId>,
    pub keys: FxHashSet<String>,
    pub shapes: FxHashSet<String>,
}

pub struct Draft {
    pub file: Arc<SourceFile>,
    found: Vec<DraftCitation>,
}

struct DraftCitation {
    words: Words,
    /// Its place in the file's prose.
    prose: usize,
    choice: Choice,
}

#[derive(Clone)]
enum Choice {
    Named(ScopeId),
    Inferred(ScopeId),
    Missing(String),
    /// Undecided. `among` are the named scopes that define the ID; `lacking` is a named one that does
    /// not.
    Open {
        among: Scopes,
        lacking: Option<ScopeId>,
    },
    Ambiguous,
    Undefined,
}

impl Draft {
    /// Makes it a draft of `file`, which has the same prose but other text. `place` finds an ID there.
    pub fn relocate(&mut self, file: Arc<SourceFile>, place: impl Fn(&Prose, &IdWord) -> Span) {
        for own in &mut self.found {
            own.words.first.span = place(&file.prose[own.prose], &own.words.first);
        }
        self.file = file;
    }
}

impl Catalogue<'_> {
    pub fn draft(&self, file: Arc<SourceFile>) -> Draft {
        let text = &file.source.text;
        let mut found = Vec::new();
        for (place, prose) in file.prose.iter().enumerate() {
            let written = &text[prose.span.range()];
            for words in code_words::find(text, written, prose.form, &self.vocabulary) {
                found.push(DraftCitation { words, prose: place, choice: Choice::Undefined });
            }
        }
        if found.is_empty() {
            return Draft { file, found };
        }
        let citing: Vec<_> = found.iter().map(|own| own.prose).collect();
        let comments = Comments::of(&file, &self.names, &citing);
        found.retain(|own| !comments.is_data(own.prose, &own.words.first));
        for own in &mut found {
            own.choice = self.by_names(&own.words.first, own.prose, &comments);
        }
        Draft { file, found }
    }

    fn defines(&self, scope: ScopeId, key: &Key) -> bool {
        self.by_key.get(&key.plain).is_some_and(|definers| definers.all.contains_key(&scope))
    }

    fn has_shape(&self, scope: ScopeId, key: &Key) -> bool {
        self.scopes[scope].shapes.contains_key(&key.shape)
    }

    fn by_names(&self, word: &IdWord, prose: usize, comments: &Comments) -> Choice {
        let (mut among, mut lacking) = (Scopes::new(), None);
        for naming in comments.around(prose, word.span) {
            let named = || naming.scopes.iter().copied();
            let is_left = |scope: &ScopeId| among.is_empty() || among.contains(scope);
            let defining: Scopes =
                named().filter(|&scope| self.defines(scope, &word.key)).filter(is_left).collect();
            match (only(defining.iter().copied()), &naming.unknown) {
                (Some(scope), _) if lacking.is_none() => return Choice::Named(scope),
                _ if !defining.is_empty() => among = defining,
                (_, Some(name)) if among.is_empty() && lacking.is_none() => {
                    return Choice::Missing(name.clone());
                }
                _ if among.is_empty() => {
                    lacking =
                        lacking.or(only(named().filter(|&scope| self.has_shape(scope, &word.key))))
                }
                _ => {}
            }
        }
        Choice::Open { among, lacking }
    }

    /// The citations whose document history may tell. Each comes with whether it is in real doubt: where
    /// one scope alone has such IDs, history can only show that a deleted document was meant.
    pub fn open_in(&self, draft: &Draft) -> impl Iterator<Item = (Span, bool)> {
        let open = draft.found.iter().filter(|own| matches!(own.choice, Choice::Open { .. }));
        open.filter_map(|own| {
            let IdWord { key, span } = &own.words.first;
            let is_in_doubt = match self.by_key.get(&key.plain) {
                Some(definers) if definers.all.values().next()?.id.kind().is_provable() => {
                    self.shapes.get(&key.shape) != Some(&1) || unique(definers, key).is_none()
                }
                None if own.words.is_surely_an_id() => false,
                _ => return None,
            };
            (!span.range().is_empty()).then_some((*span, is_in_doubt))
        })
    }

    /// `touched` gives the features that were touched by the commit that wrote a citation, and
    /// `is_later` says whether a scope came after that commit.
    pub fn settle<'t>(
        &self,
        draft: &Draft,
        touched: impl Fn(Span) -> &'t [Touched],
        is_later: impl Fn(Span, &Scope) -> bool,
    ) -> Resolved {
        let Draft { file, found } = draft;
        let named = &LazyCell::new(|| comments::anywhere(file, &self.names));
        let (mut resolved, mut undefined) = (Resolved::default(), Vec::new());
        let listed = LazyCell::new(|| self.listing(&file.source.path));
        for DraftCitation { words, prose, choice } in found {
            let (prose, IdWord { key, span }) = (&file.prose[*prose], &words.first);
            let choice = match choice.clone() {
                Choice::Open { among, lacking } => match by_history(key, touched(*span), &among) {
                    Some(Choice::Inferred(scope)) if lacking == Some(scope) => Choice::Named(scope),
                    Some(told) => told,
                    None if let Some(scope) = lacking
                        && among.is_empty() =>
                    {
                        Choice::Named(scope)
                    }
                    None => {
                        let is_later = |scope: ScopeId| is_later(*span, self.scopes[scope].scope);
                        // A later feature's tests may have been added to the file, with its name.
                        let named = match among.is_empty() {
                            true => named.iter().copied().filter(|&own| !is_later(own)).collect(),
                            false => among,
                        };
                        self.by_file(key, &listed, &prose.owner, &named, is_later)
                    }
                },
                settled => settled,
            };
            // A missing or ambiguous ID is reported only in test code, and only if surely cited.
            let is_reported = prose.owner != Owner::Production && !words.is_doubtful;
            match choice {
                Choice::Named(scope) | Choice::Inferred(scope) => {
                    let cited =
                        self.cite(scope, words, prose).filter(|own| own.is_defined || is_reported);
                    let is_named = matches!(choice, Choice::Named(_));
                    resolved.citations.extend(cited.map(|own| CodeCitation { is_named, ..own }));
                }
                _ if !is_reported => {}
                Choice::Missing(document) if words.is_surely_an_id() || key.shape.is_empty() => {
                    let is_just_deleted = !self.deleted.in_line(&document).scopes.is_empty();
                    let (span, owner) = (*span, prose.owner.clone());
                    let written = file.source.slice(span);
                    let is_shortened =
                        is_number(written) && key.shape.starts_with(char::is_alphabetic);
                    let id = if is_shortened { key.padded.clone() } else { written.into() };
                    resolved.orphans.push(Orphan { span, id, owner, document, is_just_deleted });
                }
                Choice::Missing(_) => {}
                Choice::Ambiguous => {
                    resolved.ambiguous.extend(self.ambiguous(&words.first, prose, &listed, named))
                }
                Choice::Undefined | Choice::Open { .. } => undefined.push((words, prose)),
            }
        }
        // An ID that nothing defines is said to be missing from the one document that the file is about.
        let cited: Scopes = resolved.citations.iter().map(|citation| citation.scope).collect();

        for (words, prose) in undefined {
            let key = &words.first.key;
            let signs = [&**named, &*listed]
                .into_iter()
                .chain(Some(&cited).filter(|_| resolved.ambiguous.is_empty() && !key.is_short()));
            let fitting = signs
                .map(|scopes| scopes.iter().copied().filter(|&scope| self.has_shape(scope, key)));
            let scope =
                fitting.clone().find(|scopes| scopes.clone().next().is_some()).and_then(only);
            resolved.citations.extend(scope.and_then(|scope| self.cite(scope, words, prose)));
        }
        resolved
    }

    /// Step 4: the scopes that the file names, those that list the file, or the only one with the ID.
    fn by_file(
        &self,
        key: &Key,
        listed: &Scopes,
        owner: &Owner,
        named: &Scopes,
        is_later: impl Fn(ScopeId) -> bool,
    ) -> Choice {
        let Some(definers) = self.by_key.get(&key.plain) else { return Choice::Undefined };
        let defines = |scope: &ScopeId| definers.all.contains_key(scope);
        let naming: Scopes = named.iter().copied().filter(defines).collect();
        let listed = || listed.iter().copied().filter(defines);
        let is_about_another =
            naming.is_empty() && named.iter().any(|&scope| self.has_shape(scope, key));
        // Production code serves several features, so a list of files says little of one comment.
        let is_listed = *owner != Owner::Production && listed().next().is_some();
        let chosen = match (naming.is_empty(), is_listed) {
            (false, true) => only(listed().filter(|scope| naming.contains(scope))),
            (false, false) => only(naming.into_iter()),
            // A later feature may extend an old test file, or copy an earlier spec with its list of files.
            (true, true) => match only(listed()) {
                Some(scope) if is_later(scope) => unique(definers, key).filter(|&own| own == scope),
                one => one.filter(|scope| definers.by_text[&*definers.all[scope].text] == 1),
            },
            (true, false) if is_about_another => return Choice::Undefined,
            (true, false) => unique(definers, key),
        };
        chosen.map_or(Choice::Ambiguous, Choice::Inferred)
    }

    fn cite(&self, scope: ScopeId, words: &Words, prose: &Prose) -> Option<CodeCitation> {
        let defined = |word: &IdWord| {
            let definition = self.by_key.get(&word.key.plain)?.all.get(&scope)?;
            Some(Mention { id: definition.id.clone(), span: word.span })
        };
        let IdWord { key, span } = &words.first;
        let lacking = || {
            let like =
                self.scopes[scope].shapes.get(&key.shape).filter(|_| words.is_surely_an_id())?;
            Some(Mention { id: key.spelled_like(like), span: *span })
        };
        let (mut is_defined, mut first) =
            (self.defines(scope, key), defined(&words.first).or_else(lacking)?);
        // Only a base has this scenario, and its requirement is still there.
        let lacks_it = |now: Item| {
            now.definition.scenarios.iter().all(|own| Key::of_scenario(&own.name) != *key)
        };
        if key.plain.starts_with(SCENARIO_LABEL)
            && self.scopes[scope].scope.get(&first.id).is_some_and(lacks_it)
        {
            (is_defined, first.id) = (false, Id::new(&key.plain, first.id.kind()));
        }
        let last =
            words.last.as_ref().and_then(defined).filter(|last| is_defined && last.id > first.id);
        (last.is_some() || !words.is_doubtful).then(|| CodeCitation {
            scope,
            citation: Citation { first, last },
            owner: prose.owner.clone(),
            form: words.form,
            is_defined,
            is_named: false,
        })
    }

    /// Only an ID that a test could prove is reported as ambiguous.
    fn ambiguous(
        &self,
        word: &IdWord,
        prose: &Prose,
        listed: &Scopes,
        named: &Scopes,
    ) -> Option<Ambiguous> {
        let definers = &self.by_key.get(&word.key.plain)?.all;
        let id = &definers.values().next()?.id;
        let defines = |scope: &&ScopeId| definers.contains_key(*scope);
        let likeliest = only(named.iter().filter(defines))
            .or_else(|| only(listed.iter().filter(defines)))
            .or_else(|| only(definers.keys()));
        let candidates = likeliest.into_iter().chain(named).chain(definers.keys()).filter(defines);
        (id.kind().is_provable() && !word.key.has_one_letter()).then(|| Ambiguous {
            span: word.span,
            owner: prose.owner.clone(),
            id: id.clone(),
            scopes: candidates.unique().take(CANDIDATES_KEPT).copied().collect(),
            count: definers.len(),
            has_evidence: likeliest.is_some(),
        })
    }
}

/// Step 3. A feature that has no ID of this shape, such as the epics beside a story, is not counted.
fn by_history(key: &Key, touched: &[Touched], among: &Scopes) -> Option<Choice> {
    let alike = touched.iter().filter(|own| own.shapes.contains(&key.shape));
    let feature = only(alike).filter(|own| own.keys.contains(&key.plain))?;
    let choice =
        feature.scope.map_or_else(|| Choice::Missing(feature.path.clone()), Choice::Inferred);
    (among.is_empty() || feature.scope.is_some_and(|scope| among.contains(&scope)))
        .then_some(choice)
}

/// The one scope that defines an ID which is not too short to be sure of. `REQ-1` is `REQ-001` only on
/// some other sign, though `AC-1-2` can be little but `AC-001-2`.
fn unique(definers: &Definers, key: &Key) -> Option<ScopeId> {
    let scope = match definers.by_padding.get(&key.padded) {
        Some(exact) => only(exact.iter().copied()),
        None => only(definers.all.keys().copied()).filter(|_| key.numbers() > 1),
    };
    scope.filter(|_| !key.is_short())
}
