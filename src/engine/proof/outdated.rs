//! Whether a test was edited after the report in which it passed was written.
//!
//! A checkout makes every file new, and a commit may follow the run that it was tested in. So the file
//! has to be newer than the report, and the test's code has to differ from what was committed by then.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use gix::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Revision;
use super::past::{Likeness, PastTests};
use crate::error::Result;
use crate::git::{Git, Origin, remembered};
use crate::model::code::SourceFile;
use crate::text::path::RepoPath;

/// Files that are copied or unpacked together get times about this far apart, in any order.
const COPY_TIME: Duration = Duration::from_secs(1);

pub struct Edits<'a> {
    revision: Revision<'a>,
    tips: &'a [ObjectId],
    saved: FxHashMap<RepoPath, SystemTime>,
    /// By seconds since the epoch.
    committed_by: FxHashMap<i64, Vec<ObjectId>>,
}

impl<'a> Edits<'a> {
    pub fn new(revision: Revision<'a>, tips: &'a [ObjectId]) -> Self {
        Self { revision, tips, saved: FxHashMap::default(), committed_by: FxHashMap::default() }
    }

    /// When a file was last saved. Now, for a version that is not the one on disk.
    fn saved(&mut self, file: &SourceFile) -> SystemTime {
        let Revision { workspace, origin, .. } = self.revision;
        *self.saved.entry(file.source.path.clone()).or_insert_with(|| {
            let full = workspace.root.join(&*file.source.path);
            let is_on_disk = origin == Origin::WorkTree
                || std::fs::read(&full).is_ok_and(|bytes| bytes == file.source.text.as_bytes());
            let saved = full.metadata().and_then(|metadata| metadata.modified());
            saved.ok().filter(|_| is_on_disk).unwrap_or_else(SystemTime::now)
        })
    }

    /// The last commits that had been made by that time.
    fn committed_by(&mut self, git: &Git, time: SystemTime) -> Result<&mut Vec<ObjectId>> {
        let seconds = time.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64);
        remembered(&mut self.committed_by, seconds, || {
            let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
            let mut pending = self.tips.to_vec();
            while let Some(id) = pending.pop() {
                match seen.insert(id).then(|| git.try_commit(id)).transpose()?.flatten() {
                    Some(commit) if commit.committed <= seconds => found.push(id),
                    Some(commit) => pending.extend(commit.parents),
                    None => {}
                }
            }
            Ok(found)
        })
    }

    /// `past` is `None` outside git.
    pub fn is_after(
        &mut self,
        report: SystemTime,
        file: &SourceFile,
        test: usize,
        past: Option<&mut PastTests>,
    ) -> Result<bool> {
        let later = self.saved(file).duration_since(report).unwrap_or_default();
        if later.is_zero() {
            return Ok(false);
        }
        let (path, fingerprint) = (&file.source.path, file.tests[test].fingerprint);
        let mut was_committed = false;
        if let Some((git, past)) = self.revision.workspace.git().zip(past) {
            for &mut commit in self.committed_by(git, report)? {
                match past.in_file(commit, path, Likeness::Code, fingerprint)? {
                    Some(true) => return Ok(false),
                    Some(false) => was_committed = true,
                    None => {}
                }
            }
        }
        Ok(was_committed || later > COPY_TIME)
    }
}
