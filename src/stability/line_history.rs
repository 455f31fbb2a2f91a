//! Following one of today's lines back through the versions of its file.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use gix::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::alignment::{Alignment, Match};
use crate::error::Result;
use crate::index::history::{History, Version};
use crate::text::path::RepoPath;
use crate::text::source::{Location, Source};

/// A file as a commit had it, and how its lines pair with today's.
type AlignedFile = (Arc<Source>, Alignment);

/// The citing files of one scope. Each version of one is read and aligned at most once.
pub struct CitingFiles<'a> {
    history: &'a dyn History,
    tips: &'a [ObjectId],
    /// A file as a commit has it, aligned with today's.
    since: FxHashMap<(RepoPath, ObjectId), Option<AlignedFile>>,
    /// A file from a parent to its commit.
    within: FxHashMap<(RepoPath, ObjectId, ObjectId), Option<Alignment>>,
    versions: FxHashMap<RepoPath, Vec<Version>>,
}

impl<'a> CitingFiles<'a> {
    pub fn new(history: &'a dyn History, tips: &'a [ObjectId]) -> Self {
        let (since, within, versions) = Default::default();
        Self { history, tips, since, within, versions }
    }

    /// Whether the line at `at` stood unchanged from `parent` to `commit`, and has stood ever since.
    /// `path` is that of its file in the commit, and `earlier_path` gives it in the parent.
    pub fn passed_through(
        &mut self,
        at: &Location,
        (commit, path): (ObjectId, &str),
        (parent, earlier_path): (ObjectId, &dyn Fn(&str) -> String),
    ) -> Result<Option<Match>> {
        let Some((then, since)) = self.aligned(at, commit, path)? else { return Ok(None) };
        let Some((offset, since)) = since.origin(at.span.start) else { return Ok(None) };
        let then = then.clone();
        let within = match self.within.entry((at.path().clone(), parent, commit)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let old = self.history.source(parent, &earlier_path(&then.path), &then)?;
                new.insert(old.map(|old| Alignment::of(&old, &then)))
            }
        };
        let Some(within) = within.as_ref().and_then(|own| own.unchanged(offset)) else {
            return Ok(None);
        };
        Ok(self.stood_since(at, commit, &then)?.then_some(since.max(within)))
    }

    /// Whether a commit has the line at `at`.
    pub fn stood_in(&mut self, at: &Location, commit: ObjectId) -> Result<bool> {
        let aligned = self.aligned(at, commit, at.path())?;
        Ok(aligned.is_some_and(|(_, own)| own.origin(at.span.start).is_some()))
    }

    fn aligned(
        &mut self,
        at: &Location,
        commit: ObjectId,
        path: &str,
    ) -> Result<Option<&AlignedFile>> {
        let known = match self.since.entry((at.path().clone(), commit)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let old = self.history.source(commit, path, &at.source)?;
                new.insert(old.map(|old| (old.clone(), Alignment::of(&old, &at.source))))
            }
        };
        Ok(known.as_ref())
    }

    /// Whether some chain of versions from today's back to `then` has the line throughout. A line that
    /// was deleted or corrected, and later written again, means what it meant on that later day.
    fn stood_since(&mut self, at: &Location, commit: ObjectId, then: &Source) -> Result<bool> {
        let path = at.path();
        let versions = match self.versions.remove(path) {
            Some(versions) => versions,
            None => self.history.file_versions(path, self.tips)?,
        };
        let (mut waiting, mut seen) = (vec![0], FxHashSet::default());
        let has_moved = then.path != *path;
        let mut has_stood = versions.is_empty() && has_moved;
        while let Some(index) = waiting.pop().filter(|_| !has_stood) {
            let Some(version) = versions.get(index).filter(|_| seen.insert(index)) else {
                continue;
            };
            // A version that cannot be read says nothing against the line.
            let aligned = self.aligned(at, version.commit, path)?;
            if aligned.is_some_and(|(_, own)| own.origin(at.span.start).is_none()) {
                continue;
            }
            let is_then = aligned.is_some_and(|(own, _)| own.text == then.text);
            has_stood = version.parents.is_empty() && has_moved
                || is_then
                    && self.history.merge_base(version.commit, commit) == Some(version.commit);
            waiting.extend(version.parents.iter().filter_map(|parent| {
                (index + 1..versions.len()).find(|&older| versions[older].state == parent.state)
            }));
        }
        self.versions.insert(path.clone(), versions);
        Ok(has_stood)
    }
}
