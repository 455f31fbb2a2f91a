//! The files of one revision, as the formats' rules are given them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use gix::ObjectId;

use super::{FORMATS, File, InDetail, requirements, trace};
use crate::error::{Error, Result};
use crate::git::{self, Reach};
use crate::index::Index;
use crate::index::coverage::Coverage;
use crate::index::history::History;
use crate::index::resolve::Tie;
use crate::index::revisions::{BaseIndex, Context, Moves};
use crate::model::document::{Document, Skipped};
use crate::model::finding::{Finding, Raised};
use crate::model::id::Families;
use crate::model::kind::Kind;
use crate::model::task::Claim;
use crate::rules;
use crate::text::path::{self, ByFolder, RepoPath};

pub type Files = BTreeMap<RepoPath, Arc<File>>;

/// The index, and beside it what only the formats read.
#[derive(Default)]
pub struct Project {
    pub index: Index,
    files: Files,
    /// For each folder that a located document applies to, that document.
    served: BTreeMap<String, RepoPath>,
    pub(super) traces: trace::Traces,
    claims: OnceLock<Vec<Claim>>,
    /// Equal for projects that were read alike from equal files. Unknown for some.
    pub digest: Option<u128>,
    /// The files that are read only on arrival.
    pub unread: Vec<(RepoPath, &'static Kind, git::File)>,
}

/// A revision that the subject is compared with.
pub struct Base {
    pub commit: Option<ObjectId>,
    pub project: Project,
    pub moves: Moves,
    /// The folders that it has from the journal.
    pub journalled: BTreeSet<String>,
}

/// History, with the details of the files in it.
pub trait Past: History {
    /// All that was read of a document that this history gave.
    fn file(&self, document: &Document) -> Option<Arc<File>>;
    /// Reads a file that is no document of the project.
    fn read_as(
        &self,
        path: &RepoPath,
        kind: &'static Kind,
        file: &git::File,
    ) -> Result<Option<Arc<File>>>;
    /// The names of the folders that have lain directly in `folder`, in the commits that lead to `tips`.
    fn subfolders(&self, folder: &str, tips: &[ObjectId], reach: Reach)
    -> Result<BTreeSet<String>>;
}

/// What a format's rules that compare revisions are given.
pub struct Change<'a> {
    pub cx: &'a Context<'a>,
    pub head: &'a Project,
    pub bases: &'a [Base],
    pub history: &'a dyn Past,
}

/// The files of one kind that a format takes to belong together.
pub struct Folder<'a> {
    pub path: &'a str,
    pub files: Vec<&'a File>,
}

impl Deref for Project {
    type Target = Index;

    fn deref(&self) -> &Index {
        &self.index
    }
}

impl Project {
    pub fn new(
        mut files: Files,
        mut skipped: Vec<Skipped>,
        served: BTreeMap<String, RepoPath>,
        families: ByFolder<Arc<Families>>,
    ) -> Self {
        let index_of = |files: &Files| Index::of(files.values().map(|file| file.document.clone()));
        let mut index = index_of(&files);
        let corrected = requirements::without_restated(&index);
        if !corrected.is_empty() {
            for document in corrected {
                files.insert(document.path().clone(), Arc::new(document.into()));
            }
            index = index_of(&files);
        }
        let mut project = Self { index, files, served, ..Self::default() };
        FORMATS.iter().for_each(|format| (format.link)(&mut project));
        skipped.retain(|file| project.get(&file.path).is_none());
        skipped.sort_by(|a, b| a.path.cmp(&b.path));
        skipped.dedup_by(|a, b| a.path == b.path);
        (project.index.skipped, project.index.families) = (skipped, families);
        project
    }

    pub fn files(&self) -> impl Iterator<Item = &File> + Clone {
        self.files.values().map(|file| &**file)
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.get(path).map(|file| &**file)
    }

    /// The documents that have a detail of this type.
    pub fn with<T: InDetail + 'static>(&self) -> impl Iterator<Item = (&Document, &T)> {
        self.files().filter_map(|file| Some((&**file, file.detail()?)))
    }

    /// Groups the files of this kind by the folder that `folder_of` gives each.
    pub fn folders<'a>(
        &'a self,
        kind: &Kind,
        folder_of: impl Fn(&'a str) -> &'a str,
    ) -> Vec<Folder<'a>> {
        let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for file in self.files().filter(|file| file.kind == kind) {
            folders.entry(folder_of(file.path())).or_default().push(file);
        }
        folders.into_iter().map(|(path, files)| Folder { path, files }).collect()
    }

    /// The located file of the nearest folder above `path` that has one.
    pub fn serving(&self, path: &str) -> Option<&File> {
        self.file(path::ancestors(path).find_map(|folder| self.served.get(folder))?)
    }

    pub(super) fn tie(&mut self, ties: Vec<(RepoPath, Vec<Tie>)>) {
        self.index.links.ties.extend(ties);
    }

    /// Drops a file that defines nothing.
    pub(super) fn forget(&mut self, path: &str) {
        self.files.remove(path);
        self.index.forget(path);
    }

    /// All that is said to be done.
    pub fn claims(&self) -> &[Claim] {
        let ticked = self.scopes.iter().flat_map(|scope| Coverage::of(self, scope).claims());
        self.claims.get_or_init(|| {
            ticked.chain(FORMATS.iter().flat_map(|format| (format.claims)(self))).collect()
        })
    }

    /// Does `work`, while another thread works out the claims.
    pub fn preparing<T>(&self, work: impl FnOnce() -> T) -> T {
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| _ = self.claims());
            work()
        })
    }

    /// The findings of the rules that need one revision only.
    pub fn check(&self) -> Result<Vec<Finding>> {
        let (mut findings, mut of_formats) = (Vec::new(), Vec::new());
        rayon::join(
            || rules::check(self, &mut findings),
            || FORMATS.iter().for_each(|format| (format.check)(self, &mut of_formats)),
        );
        findings.append(&mut of_formats);
        refuse_unlisted(findings.iter()).map(|()| findings)
    }
}

impl Change<'_> {
    /// The files of kinds that are read on arrival, which no base has at that path or any other.
    pub fn arrivals(&self) -> Result<Vec<Arc<File>>> {
        let old = self.bases.iter().flat_map(|base| &base.project.unread);
        let (paths, contents): (BTreeSet<_>, BTreeSet<_>) =
            old.map(|(path, _, file)| (path, file.id())).unzip();
        let new = self.head.unread.iter().filter(|(path, _, file)| {
            !paths.contains(path) && (file.id().is_none() || !contents.contains(&file.id()))
        });
        new.filter_map(|(path, kind, file)| self.history.read_as(path, kind, file).transpose())
            .collect()
    }

    /// The findings of the rules that compare revisions.
    pub fn check(&self, known: &mut [Raised]) -> Result<Vec<Raised>> {
        let mut findings = rules::check_change(self.cx, self.history, known)?;
        for format in FORMATS {
            findings.extend((format.check_change)(self, known)?);
        }
        refuse_unlisted(findings.iter().map(|raised| &raised.finding)).map(|()| findings)
    }
}

/// A rule that no chapter has could not be explained, configured or waived.
fn refuse_unlisted<'a>(found: impl Iterator<Item = &'a Finding>) -> Result<()> {
    let names: BTreeSet<_> = found.map(|finding| finding.rule.name).collect();
    let unlisted = names.into_iter().find(|name| super::rules().all(|rule| rule.name != *name));
    let Some(name) = unlisted else { return Ok(()) };
    Err(Error::new(format!("`{name}` is in no list of rules, which is a fault in reqgate")))
}

impl Base {
    pub fn view(&self) -> BaseIndex<'_> {
        BaseIndex {
            commit: self.commit,
            index: &self.project,
            moves: &self.moves,
            journalled: &self.journalled,
        }
    }
}

impl<'a> Folder<'a> {
    /// Says that each of its files is written against these scopes.
    pub fn tied_to(&self, ties: &[Tie]) -> Vec<(RepoPath, Vec<Tie>)> {
        self.files.iter().map(|file| (file.path().clone(), ties.to_vec())).collect()
    }

    pub fn name(&self) -> &'a str {
        path::file_name(self.path)
    }

    /// The file of this name that lies directly in it.
    pub fn file(&self, name: &str) -> Option<&'a File> {
        let is_it = |own: &str| path::parent(own) == self.path && path::is_named(own, name);
        self.files.iter().copied().find(|file| is_it(file.path()))
    }
}
