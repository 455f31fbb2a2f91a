//! Which tests a commit had, by their fingerprints.

use gix::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::paths;
use crate::engine::code::{Listing, Revision};
use crate::engine::load::Loader;
use crate::engine::sources::Search;
use crate::error::Result;
use crate::git::{File, Git, remembered};
use crate::index::resolve::mappings::NamedTests;
use crate::model::code::{Fingerprint, TestKind};
use crate::syntax::key;
use crate::text::path::RepoPath;

/// How much of a fingerprint has to be equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Likeness {
    Exact,
    /// Its IDs may have been renamed.
    ApartFromIds,
    /// Its comments and its name may differ.
    Code,
}

type Print = (Likeness, Fingerprint);

fn print(likeness: Likeness, whole: Fingerprint) -> Print {
    let part = match likeness {
        Likeness::Exact => whole,
        Likeness::ApartFromIds => Fingerprint { ids: 0, ..whole },
        Likeness::Code => Fingerprint { ids: 0, words: 0, ..whole },
    };
    (likeness, part)
}

pub struct PastTests<'a> {
    loader: &'a Loader<'a>,
    git: &'a Git,
    named: NamedTests<'a>,
    /// The tests of each version of a file that has been read.
    files: FxHashMap<(RepoPath, ObjectId), FxHashSet<Print>>,
    blobs: FxHashMap<(ObjectId, RepoPath), Option<ObjectId>>,
    /// Every path at which one of those versions has a test.
    paths_with: FxHashMap<Print, FxHashSet<RepoPath>>,
    /// The commits of which every test file has been read, and all that they hold.
    searched: FxHashSet<ObjectId>,
    seen: FxHashSet<(String, ObjectId)>,
    /// A partial clone could not fetch some version.
    pub is_partial: bool,
}

impl<'a> PastTests<'a> {
    pub fn new(Revision { loader, project, .. }: Revision<'a>, git: &'a Git) -> Self {
        let (files, blobs, paths_with, searched, seen) = Default::default();
        Self {
            loader,
            git,
            named: NamedTests::of(project),
            files,
            blobs,
            paths_with,
            searched,
            seen,
            is_partial: false,
        }
    }

    fn read(&mut self, mut files: Vec<(RepoPath, ObjectId)>, only_linked: bool) -> Result<()> {
        files.retain(|file| !self.files.contains_key(file));
        let blobs: FxHashMap<_, _> = files.into_iter().collect();
        let files = blobs.iter().map(|(path, &blob)| (path.clone(), File::Blob(blob)));
        let search = Search::new(&(only_linked, &self.named.words), |source| {
            !only_linked || key::may_cite(&source.text) || self.named.may_be_in(&source.text)
        });
        let parsed = Listing::given(files).parse(self.loader, &search, Some)?;
        self.is_partial |= !parsed.skipped.is_empty() && self.git.is_partial();
        for file in parsed.kept {
            let path = &file.source.path;
            let tests = file.tests.iter().filter(|test| test.kind == TestKind::Test);
            let all = [Likeness::Exact, Likeness::ApartFromIds, Likeness::Code];
            let whole = tests.map(|test| test.fingerprint).chain(file.fingerprint);
            let prints: FxHashSet<_> =
                whole.flat_map(|own| all.map(|likeness| print(likeness, own))).collect();
            for print in prints.iter().filter(|print| print.0 != Likeness::Code) {
                self.paths_with.entry(*print).or_default().insert(path.clone());
            }
            self.files.insert((path.clone(), blobs[path]), prints);
        }
        for file in parsed.skipped {
            self.files.insert((file.path.clone(), blobs[&file.path]), FxHashSet::default());
        }
        Ok(())
    }

    /// Whether the file at `path` had this test. `None` when the commit has no such file.
    pub fn in_file(
        &mut self,
        commit: ObjectId,
        path: &RepoPath,
        likeness: Likeness,
        test: Fingerprint,
    ) -> Result<Option<bool>> {
        let blob = *remembered(&mut self.blobs, (commit, path.clone()), || {
            self.git.blob_at(commit, path)
        })?;
        let Some(file) = blob.map(|blob| (path.clone(), blob)) else { return Ok(None) };
        if !self.files.contains_key(&file) {
            self.read(vec![file.clone()], false)?;
        }
        Ok(Some(self.files.get(&file).is_some_and(|tests| tests.contains(&print(likeness, test)))))
    }

    /// Whether any file had this test, which is now at `path`.
    pub fn anywhere(
        &mut self,
        commit: ObjectId,
        path: &RepoPath,
        likeness: Likeness,
        test: Fingerprint,
    ) -> Result<bool> {
        if self.in_file(commit, path, likeness, test)? == Some(true) {
            return Ok(true);
        }
        if self.searched.insert(commit) {
            let mut files = self.git.unseen_files(self.git.commit(commit)?.tree, &mut self.seen)?;
            files.retain(|(path, _)| {
                paths::may_hold_tests(path) && paths::vendored_folder(path).is_none()
            });
            self.read(files.into_iter().map(|(path, blob)| (path.into(), blob)).collect(), true)?;
        }
        let paths_with: Vec<_> =
            self.paths_with.get(&print(likeness, test)).into_iter().flatten().cloned().collect();
        for other in paths_with {
            if self.in_file(commit, &other, likeness, test)? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
