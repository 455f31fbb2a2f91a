//! Which commit wrote a line. One walk through history answers for all files, follows lines that moved
//! between files, and ends at any commit for which the cache has the answers.

use std::collections::{BTreeMap, BinaryHeap};

use gix::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::lines::{EarlierLine, Lines, Signature};
use super::{Cache, ChangedFile, File, Git};
use crate::error::Result;

/// A word on a line. The line keeps its writer while it is reworded around that word.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WordOnLine {
    pub line: usize,
    pub word: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Writer {
    /// The change at hand.
    Uncommitted,
    Commit(#[serde(with = "super::stored_id")] ObjectId),
}

#[derive(Default)]
pub struct Blame {
    /// For each mark that was asked about. A merge's own lines have none, and nor has an unclear one.
    pub writers: Vec<Option<Writer>>,
    /// This clone lacks some of the history that was needed.
    pub is_cut: bool,
}

/// For the files of one commit, the writer of each mark.
pub(super) type KnownWriters = BTreeMap<String, BTreeMap<WordOnLine, Option<Writer>>>;

/// By file, the marks whose writer is still to be found, each with its place in the answer.
type Pending = FxHashMap<String, Vec<(WordOnLine, usize)>>;

impl Git {
    /// `tips` are the commits that the files follow, each with how they differ from it.
    pub fn blame<'a>(
        &self,
        cache: &Cache,
        tips: &[(ObjectId, &[ChangedFile])],
        marks: impl Iterator<Item = (&'a str, WordOnLine)>,
    ) -> Result<Blame> {
        let (mut pending, mut blame) = (Pending::default(), Blame::default());
        for (path, mark) in marks {
            pending.entry(path.into()).or_default().push((mark, blame.writers.len()));
            blame.writers.push(None);
        }
        for &(tip, changes) in tips {
            let mut follow = || -> Result<()> {
                let passed = self.pass(&mut pending, changes)?;
                if self.is_shallow() {
                    blame.is_cut |= passed.values().any(|marks| !marks.is_empty());
                    return Ok(());
                }
                self.answer(cache, tip, passed, &mut blame.writers)
            };
            match follow() {
                Err(_) if self.is_partial() => blame.is_cut = true,
                followed => followed?,
            }
        }
        for (_, place) in pending.into_values().flatten() {
            blame.writers[place] = Some(Writer::Uncommitted);
        }
        Ok(blame)
    }

    /// Finds the writers of marks in the files of `tip`, and records them.
    fn answer(
        &self,
        cache: &Cache,
        tip: ObjectId,
        mut pending: Pending,
        writers: &mut [Option<Writer>],
    ) -> Result<()> {
        let known = self.lookups.borrow_mut().writers.remove(&tip);
        let mut record: KnownWriters =
            known.or_else(|| cache.get(&("writers", tip))).unwrap_or_default();
        recall(&record, &mut pending, writers);
        if !pending.is_empty() {
            self.prefetch_versions(tip, &pending)?;
            self.walk_back(cache, tip, pending.clone(), writers)?;
            for (path, marks) in pending {
                let found = marks.into_iter().map(|(mark, place)| (mark, writers[place]));
                record.entry(path).or_default().extend(found);
            }
            cache.put(&("writers", tip), &record);
        }
        self.lookups.borrow_mut().writers.insert(tip, record);
        Ok(())
    }

    fn walk_back(
        &self,
        cache: &Cache,
        tip: ObjectId,
        pending: Pending,
        writers: &mut [Option<Writer>],
    ) -> Result<()> {
        // Newest first, so that the lines of two branches meet again at their common ancestor.
        let mut queue = BinaryHeap::from([(0, tip)]);
        let mut waiting = FxHashMap::from_iter([(tip, (self.commit(tip)?, pending))]);
        while let Some((commit, mut pending)) = queue.pop().and_then(|(_, id)| waiting.remove(&id))
        {
            cache
                .get(&("writers", commit.id))
                .inspect(|record| recall(record, &mut pending, writers));
            for &parent in &commit.parents {
                if pending.is_empty() {
                    break;
                }
                let parent = self.commit(parent)?;
                let passed = self.pass(&mut pending, &self.changes(parent.tree, commit.tree)?)?;
                if let Some((_, met)) = waiting.get_mut(&parent.id) {
                    for (path, marks) in passed {
                        met.entry(path).or_default().extend(marks);
                    }
                } else if !passed.is_empty() {
                    queue.push((parent.committed, parent.id));
                    waiting.insert(parent.id, (parent, passed));
                }
            }
            for (_, place) in pending.into_values().flatten().filter(|_| commit.parents.len() < 2) {
                writers[place] = Some(Writer::Commit(commit.id));
            }
        }
        Ok(())
    }

    /// Takes the marks that were there before these changes, and returns them as they stood then.
    fn pass(&self, pending: &mut Pending, changes: &[ChangedFile]) -> Result<Pending> {
        let mut passed = std::mem::take(pending);
        let (mut found, mut absent) = (Vec::new(), Vec::new());
        for change in changes {
            let Some(marks) = passed.remove(&change.path) else { continue };
            let new = Lines::read(self, change.new.as_ref())?;
            let old = Lines::read(self, change.old.map(File::Blob).as_ref())?;
            let earlier = new.find_in(&old, marks.iter().map(|(mark, _)| (mark.line, &*mark.word)));
            for ((mark, place), earlier) in marks.into_iter().zip(earlier) {
                match earlier {
                    EarlierLine::Line(line) => {
                        found.push((&change.path, WordOnLine { line, ..mark }, place))
                    }
                    EarlierLine::Absent => {
                        let signatures: Vec<_> = new.signatures(mark.line).collect();
                        absent.push((&change.path, signatures, mark, place));
                    }
                    EarlierLine::Unclear => {}
                }
            }
        }
        let kinds: FxHashSet<_> = absent.iter().map(|own| extension(own.0)).collect();
        let wanted = absent.iter().flat_map(|own| own.1.iter().copied()).collect();
        let alike = changes.iter().filter(|own| kinds.contains(extension(&own.path)));
        let gone = self.taken_out(alike, &wanted)?;
        for (path, signatures, mark, place) in absent {
            match signatures.iter().find_map(|signature| gone.get(signature)) {
                Some(&(from, line)) => found.push((from, WordOnLine { line, ..mark }, place)),
                None => pending.entry(path.clone()).or_default().push((mark, place)),
            }
        }
        for (path, mark, place) in found {
            passed.entry(path.clone()).or_default().push((mark, place));
        }
        Ok(passed)
    }

    /// Where the lines with these signatures stood, that the changes took out of their files.
    fn taken_out<'a>(
        &self,
        changes: impl Iterator<Item = &'a ChangedFile>,
        wanted: &FxHashSet<Signature>,
    ) -> Result<FxHashMap<Signature, (&'a String, usize)>> {
        let having = |file: Option<&File>| -> Result<FxHashMap<_, _>> {
            let lines = Lines::read(self, file)?;
            let all =
                lines.numbers().flat_map(|line| lines.signatures(line).map(move |own| (own, line)));
            Ok(all.filter(|(signature, _)| wanted.contains(signature)).collect())
        };
        let mut gone = FxHashMap::default();
        for change in changes {
            let had = having(change.old.map(File::Blob).as_ref())?;
            let has = having(change.new.as_ref().filter(|_| !had.is_empty()))?;
            let lost = had.into_iter().filter(|(signature, _)| !has.contains_key(signature));
            gone.extend(lost.map(|(signature, line)| (signature, (&change.path, line))));
        }
        Ok(gone)
    }

    /// A partial clone would otherwise fetch each version of a file by itself.
    fn prefetch_versions(&self, tip: ObjectId, pending: &Pending) -> Result<()> {
        let kinds: FxHashSet<_> = pending.keys().map(|path| extension(path)).collect();
        let (mut commits, mut seen) =
            (Vec::from_iter(self.is_partial().then_some(tip)), FxHashSet::default());
        let (mut listed, mut versions) = (FxHashSet::default(), Vec::new());
        while let Some(id) = commits.pop() {
            let commit = self.commit(id)?;
            commits.extend(commit.parents.iter().filter(|&&parent| seen.insert(parent)));
            let mut files = self.unseen_files(commit.tree, &mut listed)?;
            files.retain(|(path, _)| kinds.contains(extension(path)));
            versions.extend(files.into_iter().map(|(_, blob)| File::Blob(blob)));
        }
        self.prefetch(&versions);
        Ok(())
    }
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Answers the marks that a record has, and leaves the others pending.
fn recall(record: &KnownWriters, pending: &mut Pending, writers: &mut [Option<Writer>]) {
    pending.retain(|path, marks| {
        let known = record.get(path);
        marks.retain(|(mark, place)| {
            let Some(&writer) = known.and_then(|known| known.get(mark)) else { return true };
            writers[*place] = writer;
            false
        });
        !marks.is_empty()
    });
}
