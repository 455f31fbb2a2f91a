//! The features that were touched by the commits that wrote some lines of code.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use gix::ObjectId;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::Revision;
use crate::code::paths::language;
use crate::engine::discovery::classify;
use crate::engine::history::GitHistory;
use crate::engine::listing;
use crate::error::Result;
use crate::git::blame::{Blame, WordOnLine, Writer};
use crate::git::{Cache, ChangedFile, File, Git, Origin, Reach};
use crate::index::ScopeId;
use crate::index::catalogue::{Catalogue, keys};
use crate::index::history::{History, Timeline};
use crate::index::names::is_named_by_folder;
use crate::index::resolve::code::Touched;
use crate::index::resolve::nearby::is_archived;
use crate::index::revisions::Moves;
use crate::index::scope::Scope;
use crate::model::kind::{Ids, Reason};
use crate::stability::moves::{self, Unpaired};
use crate::text::path::{self, RepoPath};
use crate::text::source::{Source, Span};

/// A commit that touches more features is an import or a tidying, and no work on any one of them.
pub const SWEEP: usize = 8;

pub const LACKS_HISTORY: &str = "This clone lacks history, so a citation's document could not be told from the commit \
 that wrote it. `git fetch --unshallow`, or `fetch-depth: 0` in CI, gets it.";

/// An ID's plain key, its shape, and a hash of its text.
type DefinedKey = (String, String, u64);

#[derive(Default)]
pub struct Authors {
    /// For each place that was asked about.
    writers: Vec<Option<Writer>>,
    touched: FxHashMap<Writer, Vec<Touched>>,
    tips: Vec<ObjectId>,
    /// The change at hand, since the first of the tips, and what it has moved.
    changes: Vec<ChangedFile>,
    moves: OnceLock<Moves>,
    pub lacks_history: bool,
}

impl Authors {
    pub fn of(
        revision: Revision,
        catalogue: &Catalogue,
        places: &[(&Source, Span)],
    ) -> Result<Self> {
        let Revision { workspace, origin, commit, .. } = revision;
        let Some(git) = workspace.git().filter(|_| !places.is_empty()) else {
            return Ok(Self::default());
        };
        let tips: Vec<_> = match origin {
            Origin::Tree(_) | Origin::Nothing => commit.into_iter().collect(),
            _ => git.heads()?,
        };
        let may_cite = |own: &str| path::is_markdown(own) || language(own).is_some();
        let changes_since = |tip| listing::changes(workspace, tip, origin, &may_cite);
        let changes: Vec<_> = tips.iter().map(|&tip| changes_since(Some(tip))).try_collect()?;
        let marks = places.iter().map(|&(source, span)| {
            let (line, word) = (source.position(span.start).line, source.slice(span).into());
            (&*source.path, WordOnLine { line, word })
        });
        let edited: Vec<_> = tips.iter().copied().zip(changes.iter().map(Vec::as_slice)).collect();
        let Blame { writers, is_cut } = git.blame(&workspace.cache, &edited, marks)?;
        let mut touched = FxHashMap::default();
        for &writer in writers.iter().flatten().unique() {
            let documents = match (writer, &changes[..]) {
                (Writer::Commit(commit), _) => documents_of(git, &workspace.cache, commit)?,
                (Writer::Uncommitted, []) => written(&changes_since(None)?).collect(),
                (Writer::Uncommitted, [changes]) => written(changes).collect(),
                // A merge brings in all that its branches did.
                (Writer::Uncommitted, _) => Vec::new(),
            };
            touched.insert(writer, features(revision, catalogue, writer, &documents)?);
        }
        let changes = changes.into_iter().next().unwrap_or_default();
        Ok(Self { writers, touched, tips, changes, moves: OnceLock::new(), lacks_history: is_cut })
    }

    /// By the place's position among those that were asked about.
    pub fn touched(&self, place: usize) -> &[Touched] {
        self.writers.get(place).copied().flatten().map_or(&[], |writer| &self.touched[&writer])
    }

    /// The commit that wrote a place, if it had none of a scope's files where they are today. Never
    /// for an archived scope, since archiving is expected to have moved it.
    pub fn lacking(
        &self,
        place: usize,
        scope: &Scope,
        git: &Git,
        cache: &Cache,
    ) -> Option<ObjectId> {
        let &Some(Writer::Commit(commit)) = self.writers.get(place)? else { return None };
        let lacks = scope.documents.iter().map(|own| own.path()).all(|file| {
            let lacks = || git.blob_at(commit, file).map(|blob| blob.is_none());
            !is_archived(file) && cache.get_or(&("lacks", commit, file), lacks).unwrap_or(false)
        });
        lacks.then_some(commit)
    }

    /// Whether a scope was first committed after `commit`, under any name, or is not committed yet.
    pub fn is_younger(&self, revision: Revision, scope: &Scope, commit: ObjectId) -> bool {
        let history =
            &GitHistory { loader: revision.loader, config: revision.config, journal: None };
        let timeline = Timeline { history, tips: &self.tips, moves: &Moves::default() };
        let moves = self.moves.get_or_init(|| moved(revision, &self.changes).unwrap_or_default());
        let committed = moves.earlier(&scope.path);
        let matters = |file: &str| path::is_within(file, &committed);
        let answer = timeline.remembered(matters, &("younger", &committed, commit), || {
            let past = history.committed(&committed, &self.tips, Reach::default())?;
            let is_after = |first| history.merge_base(first, commit) != Some(first);
            Ok(past.gap.is_none() && past.versions.last().is_none_or(|own| is_after(own.commit)))
        });
        answer.unwrap_or(false)
    }
}

/// Pairs the documents that these changes remove with those that they add.
fn moved(revision: Revision, changes: &[ChangedFile]) -> Result<Moves> {
    let Revision { loader, config, project, .. } = revision;
    let removed = changes.iter().filter(|own| own.new.is_none()).filter_map(|own| {
        Some((own.path.as_str().into(), classify(&own.path, config)?, File::Blob(own.old?)))
    });
    let old = loader.documents(&removed.collect_vec(), &project.families)?;
    let added = changes.iter().filter(|own| own.old.is_none());
    let added: BTreeSet<_> = added.map(|own| own.path.as_str()).collect();
    let new = project.shared_documents().filter(|own| added.contains(&**own.path()));
    Ok(moves::pair(&Unpaired::all(&old), &Unpaired::all(&new.cloned().collect_vec())))
}

/// The documents, and the files that might be, that a commit wrote.
pub fn documents_of(git: &Git, cache: &Cache, commit: ObjectId) -> Result<Vec<String>> {
    cache.get_or(&("documents", commit), || {
        let own = git.commit(commit)?;
        let parent = own.parents.first().map(|&parent| git.commit(parent)).transpose()?;
        let before = parent.map_or(own.tree.kind().empty_tree(), |parent| parent.tree);
        Ok(written(&git.changes(before, own.tree)?).filter(|own| language(own).is_none()).collect())
    })
}

/// The paths of the files that were added or edited.
fn written(changes: &[ChangedFile]) -> impl Iterator<Item = String> {
    changes.iter().filter(|own| own.new.is_some()).map(|own| own.path.clone())
}

fn features(
    revision: Revision,
    catalogue: &Catalogue,
    writer: Writer,
    documents: &[String],
) -> Result<Vec<Touched>> {
    // For each scope of today, or else each folder or file that is gone, where it may have been defined.
    let mut places: FxHashMap<Result<ScopeId, &str>, BTreeSet<String>> = FxHashMap::default();
    let scopes = &revision.project.scopes;
    for written in documents.iter().filter(|own| path::is_markdown(own)) {
        let is_beside = is_named_by_folder(written);
        let beside = |other: &str| path::child(path::parent(written), path::file_name(other));
        for &scope in catalogue.scopes_of(written).into_iter().flatten() {
            let defining = scopes[scope].documents.iter().filter(|own| !own.definitions.is_empty());
            let paths = defining.flat_map(|own| [own.path().to_string(), beside(own.path())]);
            places.entry(Ok(scope)).or_default().extend(paths);
        }
        let may_define = classify(written, revision.config).is_some_and(|class| {
            (is_beside || class.kind.ids == Ids::Stable) && class.reason < Reason::Mentioned
        });
        let is_gone =
            catalogue.scopes_of(written).is_none() && revision.project.get(written).is_none();
        if may_define && is_gone {
            let feature = if is_beside { path::parent(written) } else { written };
            let own = places.entry(Err(feature)).or_default();
            own.insert(written.clone());
            if is_beside {
                own.extend(["spec.md", "requirements.md"].map(beside));
            }
        }
    }
    let mut touched: Vec<Touched> = Vec::new();
    for (feature, paths) in places.iter().filter(|_| places.len() <= SWEEP) {
        let defined = match (writer, feature) {
            (Writer::Commit(commit), _) => defined_at(revision, commit, paths)?,
            (Writer::Uncommitted, Ok(scope)) => defined_in(&scopes[*scope]).collect(),
            (Writer::Uncommitted, Err(_)) => continue,
        };
        let texts = defined.iter().map(|(key, _, hash)| {
            (key.as_str(), move |text: &str| xxh3_64(text.as_bytes()) == *hash)
        });
        let scope = feature.ok().or_else(|| catalogue.holding(texts));
        // A scope that this commit moved is met under both of its names.
        if scope.is_none() || touched.iter().all(|own| own.scope != scope) {
            let (keys, mut shapes): (_, FxHashSet<_>) =
                defined.into_iter().map(|(key, shape, _)| (key, shape)).unzip();
            // Its documents may have stood elsewhere then, so it is still a rival of the others.
            if let Some(scope) = scope.filter(|_| shapes.is_empty()) {
                shapes.extend(defined_in(&scopes[scope]).map(|(_, shape, _)| shape));
            }
            let path = feature.err().unwrap_or_default().into();
            touched.push(Touched { path, scope, keys, shapes });
        }
    }
    Ok(touched)
}

fn defined_in(scope: &Scope) -> impl Iterator<Item = DefinedKey> {
    keys(scope)
        .filter(|(_, own)| own.id.kind().is_provable())
        .map(|(key, own)| (key.plain, key.shape, xxh3_64(own.text.as_bytes())))
}

fn defined_at(
    revision: Revision,
    commit: ObjectId,
    paths: &BTreeSet<String>,
) -> Result<Vec<DefinedKey>> {
    let Revision { loader, workspace, config, project, .. } = revision;
    let classes = paths.iter().filter_map(|own| {
        let linked = || project.get(own).map(|_| crate::formats::unnamed(Reason::Source));
        Some((RepoPath::from(own.as_str()), classify(own, config).or_else(linked)?))
    });
    let classes: Vec<_> = classes.collect();
    let name = classes
        .iter()
        .map(|(own, class)| (own, class.kind.name, class.reason, project.families.at(own)));
    workspace.cache.get_or(&("defined", commit, name.collect_vec()), || {
        let (git, mut files) = (workspace.require_git("history")?, Vec::new());
        for (own, class) in &classes {
            files.extend(git.blob_at(commit, own)?.map(|id| (own.clone(), *class, File::Blob(id))));
        }
        let documents = loader.documents(&files, &project.families)?;
        Ok(Scope::all(&documents).iter().flat_map(defined_in).collect())
    })
}
