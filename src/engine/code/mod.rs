//! Reading source files for their citations, which happens only when something needs them.

pub mod authors;
mod files;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

pub use files::{Digested, Listing};
use gix::ObjectId;
use rustc_hash::FxHashMap;

use self::authors::Authors;
use crate::code;
use crate::code::paths;
use crate::engine::config::Config;
use crate::engine::load::Loader;
use crate::engine::sources::Search;
use crate::engine::subject::Subject;
use crate::error::Result;
use crate::formats::Project;
use crate::formats::project::Base;
use crate::git::{ChangedFile, File, Git, Origin, Workspace, in_parallel};
use crate::index::catalogue::Catalogue;
use crate::index::code::{Code, ResolvedFile};
use crate::index::resolve::code::Draft;
use crate::index::resolve::mappings::{self, NamedTests};
use crate::index::scope::{Item, Scope};
use crate::model::code::{Language, SourceFile};
use crate::model::id::Id;
use crate::stability::meaning;
use crate::stability::pairing::Comparison;
use crate::syntax::key;
use crate::text::source::Source;

/// Which source files to read.
#[derive(Clone, Copy)]
pub enum Extent<'a> {
    All,
    Tests,
    Only(&'a [String]),
}

/// A project, and where its source files are.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    pub loader: &'a Loader<'a>,
    pub workspace: &'a Workspace,
    pub origin: Origin,
    /// The commit whose tree `origin` is.
    pub commit: Option<ObjectId>,
    pub config: &'a Config,
    pub project: &'a Project,
}

impl<'a> Revision<'a> {
    pub fn new(loader: &'a Loader, subject: &'a Subject, project: &'a Project) -> Self {
        let (workspace, commit) = (loader.workspace, subject.commit.as_ref().map(|own| own.id));
        Self { loader, workspace, origin: subject.origin, commit, config: &subject.config, project }
    }

    /// One of this revision's bases, under the same configuration.
    pub fn of_base(self, base: &'a Base) -> Result<Self> {
        let commit =
            base.commit.zip(self.workspace.git()).map(|(id, git)| git.commit(id)).transpose()?;
        let origin = commit.map_or(Origin::Nothing, |commit| Origin::Tree(commit.tree));
        Ok(Self { origin, commit: base.commit, project: &base.project, ..self })
    }
}

/// Adds the citations of all source files to the project's index.
pub fn attach(
    loader: &Loader,
    subject: &Subject,
    project: &mut Project,
    bases: &[Base],
) -> Result<()> {
    let code =
        project.preparing(|| read(Revision::new(loader, subject, project), bases, Extent::All))?;
    project.index.attach(code);
    Ok(())
}

pub fn read(revision: Revision, bases: &[Base], extent: Extent) -> Result<Code> {
    if matches!(extent, Extent::Only([])) {
        return Ok(Code::default());
    }
    let bases: Vec<_> = bases.iter().map(Base::view).collect();
    read_with(revision, &Catalogue::new(revision.project, &bases), extent)
}

pub fn read_with(revision: Revision, catalogue: &Catalogue, extent: Extent) -> Result<Code> {
    let Revision { loader, workspace, origin, config, project, .. } = revision;
    let vocabulary = &catalogue.vocabulary;
    let listing = match extent {
        _ if vocabulary.is_empty() => Listing::default(),
        Extent::All => {
            Listing::scan(workspace, origin, config, |path| paths::language(path).is_some())?
        }
        Extent::Tests => Listing::scan(workspace, origin, config, paths::may_hold_tests)?,
        Extent::Only(paths) => Listing::of(workspace, origin, paths.iter().map(String::as_str))?,
    };
    let names = NamedTests::of(project);
    let search = Search::new(&(vocabulary.search_key(), &names.words), |source: &Source| {
        vocabulary.may_be_cited_in(&source.text)
            || paths::may_hold_tests(&source.path) && names.may_be_in(&source.text)
    });
    let Digested { kept: drafts, skipped } =
        listing.parse(loader, &search, |file| Some(catalogue.draft(file)))?;

    let is_thorough = !matches!(extent, Extent::Only(_));
    let (mut files, lacks_history) = settle(revision, catalogue, &drafts, is_thorough)?;
    let has_all_tests = is_thorough && !vocabulary.is_empty();
    // A repository of documents alone keeps its tests elsewhere.
    let unwritten = mappings::link(project, &mut files, has_all_tests && !listing.files.is_empty());
    files.retain(|(_, resolved)| !resolved.is_empty());
    let mut code = Code::new(files);
    (code.has_all_tests, code.skipped, code.unwritten) = (has_all_tests, skipped, unwritten);
    (code.is_whole, code.lacks_history) = (matches!(extent, Extent::All), lacks_history);
    Ok(code)
}

/// Asks history about what the drafts leave in doubt, and if `is_thorough` about all that they leave open.
/// Also says whether this clone lacks some of it.
pub fn settle(
    revision: Revision,
    catalogue: &Catalogue,
    drafts: &[Draft],
    is_thorough: bool,
) -> Result<(Vec<ResolvedFile>, bool)> {
    let (mut open, mut has_doubt) = (Vec::new(), false);
    for draft in drafts {
        for (span, is_in_doubt) in catalogue.open_in(draft) {
            open.extend((is_in_doubt || is_thorough).then_some((&*draft.file.source, span)));
            has_doubt |= is_in_doubt;
        }
    }
    let authors = Authors::of(revision, catalogue, &open)?;
    let places: FxHashMap<_, _> =
        open.iter().map(|&(source, span)| (&source.path, span)).zip(0..).collect();
    let (git, cache) = (revision.workspace.git(), &revision.workspace.cache);
    let settle = |git: Option<&Git>, draft: &Draft, is_younger: &dyn Fn(&Scope, _) -> bool| {
        let place = |span| places.get(&(&draft.file.source.path, span)).copied();
        let touched = |span| place(span).map_or(&[][..], |place| authors.touched(place));
        let is_later = |span, scope: &Scope| {
            let lacking = place(span).and_then(|at| authors.lacking(at, scope, git?, cache));
            lacking.is_some_and(|commit| is_younger(scope, commit))
        };
        (draft.file.clone(), catalogue.settle(draft, touched, is_later))
    };
    // A scope's age takes its history, which only this thread can read. The few files that turn out
    // to ask for an age are left unsettled by the other threads.
    let without_ages = in_parallel(git, drafts, |git, draft| {
        let needs_age = Cell::new(false);
        let settled = settle(git, draft, &|_, _| {
            needs_age.set(true);
            false
        });
        (!needs_age.get()).then_some(settled)
    });
    let known = RefCell::new(FxHashMap::default());
    let is_younger = |scope: &Scope, commit| {
        let answer = || authors.is_younger(revision, scope, commit);
        *known.borrow_mut().entry((scope.path.clone(), commit)).or_insert_with(answer)
    };
    let settled = without_ages.into_iter().zip(drafts);
    let settled =
        settled.map(|(own, draft)| own.unwrap_or_else(|| settle(git, draft, &is_younger)));
    Ok((settled.collect(), authors.lacks_history && has_doubt))
}

/// Every file that may hold tests, parsed.
pub fn all_tests(revision: Revision) -> Result<Vec<Arc<SourceFile>>> {
    let Revision { loader, workspace, origin, config, .. } = revision;
    let search = Search::new(&"tests", |source: &Source| {
        paths::is_test(&source.path) || has_rust_tests(&source.text)
    });
    let is_wanted =
        |path: &str| paths::may_hold_tests(path) && paths::language(path) != Some(Language::Other);
    Ok(Listing::scan(workspace, origin, config, is_wanted)?.parse(loader, &search, Some)?.kept)
}

/// The changed source files as they were before, parsed.
pub fn before(revision: Revision, changes: &[ChangedFile]) -> Result<Vec<Arc<SourceFile>>> {
    let files =
        changes.iter().filter_map(|own| Some((own.path.as_str().into(), File::Blob(own.old?))));
    Ok(Listing::given(files).parse_all(revision.loader)?.kept)
}

fn has_rust_tests(text: &str) -> bool {
    ["test]", "test(", "test_case"].iter().any(|attribute| text.contains(attribute))
}

/// Of these changed test files, those that may add, edit or remove a test that belongs to an ID. An
/// edited test need not cite one, since a document may name it.
pub fn touched_tests(
    workspace: &Workspace,
    config: &Config,
    changes: &[ChangedFile],
) -> Vec<String> {
    // A file that cannot be read may hold anything.
    let may_hold = |file: File, holds: fn(&str) -> bool| {
        let read = file.text(workspace.git(), code::SOURCE_BYTES).unwrap_or_default();
        read.is_none_or(|(text, _)| holds(&text))
    };
    let may_matter = |own: &&ChangedFile| {
        own.old.is_some() && paths::is_test(&own.path)
            || own.new.clone().is_some_and(|new| may_hold(new, key::may_cite))
            || own.old.is_some_and(|old| may_hold(File::Blob(old), has_rust_tests))
    };
    let included = changes.iter().filter(|own| !config.excludes(&own.path));
    included.filter(may_matter).map(|own| own.path.clone()).collect()
}

/// Whether an ID of a base is gone or means something else, so that whatever cites it may be affected.
pub fn ids_changed(project: &Project, bases: &[Base]) -> bool {
    bases.iter().filter(|base| !base.project.is_same(project)).any(|base| {
        let kept = project.scopes.iter().filter_map(|new| Some((base.view().scope(new)?, new)));
        kept.clone().count() < base.project.scopes.len()
            || kept.filter(|(old, new)| !old.is_same(new)).any(|(old, new)| ids_differ(old, new))
    })
}

fn ids_differ(old: &Scope, new: &Scope) -> bool {
    let now: FxHashMap<_, _> = new.items().map(|item| (item.id(), item)).collect();
    let is_kept = |item: Item| now.get(item.id()).is_some_and(|own| own.is_written_as(item));
    now.len() < new.items().len()
        || !retired(old).eq(retired(new))
        || !old.items().all(is_kept) && !is_only_reworded(old, new)
}

/// Whether an ID is struck out or superseded, so that any source file may be wrong to cite it.
pub fn has_retired_ids(project: &Project) -> bool {
    project.scopes.iter().any(|scope| retired(scope).next().is_some())
}

fn retired(scope: &Scope) -> impl Iterator<Item = &Id> {
    scope.items().filter(|item| item.definition.retirement.is_some()).map(Item::id)
}

fn is_only_reworded(old: &Scope, new: &Scope) -> bool {
    let comparison = Comparison::between(old, new);
    let Comparison { old: before, new: after, pairing, .. } = &comparison;
    !comparison.is_eventful()
        && pairing.removed.is_empty()
        && old.ids().eq(new.ids())
        && pairing.edited.iter().all(|&(o, n)| !meaning::has_changed(before[o], after[n]))
}
