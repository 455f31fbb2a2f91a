//! The citations that a change left as they were, though their IDs now name something else.

use std::collections::BTreeSet;

use gix::ObjectId;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::alignment::{Alignment, Match};
use super::rewrite::Rewrite;
use super::shift::{Stale, by_line, named_among};
use crate::error::Result;
use crate::index::Cited;
use crate::index::history::History;
use crate::index::revisions::{BaseIndex, BaseScope};
use crate::model::finding::{Edit, Finding};
use crate::model::id::Id;
use crate::text::path::RepoPath;
use crate::text::prose::list;
use crate::text::source::{Location, Source};

/// The citing files as one revision has them, each compared with today's at most once.
pub struct EarlierFiles<'a> {
    history: &'a dyn History,
    commit: Option<ObjectId>,
    /// What has been read of that revision already, and where its files stood.
    read: Option<BaseIndex<'a>>,
    /// `None` for a file that is as it was.
    files: FxHashMap<RepoPath, Option<Alignment>>,
}

impl<'a> EarlierFiles<'a> {
    pub fn at(history: &'a dyn History, commit: ObjectId) -> Self {
        Self { history, commit: Some(commit), read: None, files: FxHashMap::default() }
    }

    pub fn of(history: &'a dyn History, base: &BaseScope<'a>) -> Self {
        Self { history, commit: base.commit, read: base.whole, files: FxHashMap::default() }
    }

    /// Whether this line is unchanged, and how surely. A line whose text is not at hand counts as
    /// unchanged.
    pub fn unchanged(&mut self, at: &Location) -> Result<Option<Match>> {
        if !self.files.contains_key(at.path()) {
            self.files.insert(at.path().clone(), self.compare(&at.source)?);
        }
        let Some(alignment) = &self.files[at.path()] else { return Ok(Some(Match::Certain)) };
        let here = alignment.unchanged(at.span.start);
        // Its test may have come from another file.
        let print = alignment.print_at(at.span.start).filter(|_| here.is_none());
        match self.commit.zip(print) {
            Some((commit, print)) if self.history.has_left_its_file(commit, print)? => {
                Ok(Some(Match::Certain))
            }
            _ => Ok(here),
        }
    }

    pub fn is_unchanged(&mut self, at: &Location) -> Result<bool> {
        Ok(self.unchanged(at)?.is_some())
    }

    fn compare(&self, now: &Source) -> Result<Option<Alignment>> {
        let path = self.read.map_or((*now.path).into(), |base| base.moves.earlier(&now.path));
        let old = match (self.read.and_then(|base| base.index.get(&path)), self.commit) {
            _ if now.text.is_empty() => return Ok(None),
            (Some(document), _) => Some(document.source.clone()),
            (None, Some(commit)) => self.history.source(commit, &path, now)?,
            (None, None) => None,
        };
        let old = old.unwrap_or_else(|| Source::excerpt(now.path.clone(), 1, ""));
        Ok((old.text != now.text).then(|| Alignment::of(&old, now)))
    }
}

/// A line that was left behind.
pub struct CitingLine<'a> {
    pub citations: Vec<&'a Cited>,
    pub stale: Vec<Stale<'a>>,
    pub identity: Match,
    /// Why it may not have meant the text that moved.
    pub other_meaning: Option<&'static str>,
    /// What puts it right. Empty where that is not known for sure.
    pub fix: Vec<Edit>,
}

/// The unchanged lines in which `judge` finds something stale.
pub fn find<'a>(
    citations: &'a [Cited],
    judge: impl Fn(&[&'a Cited]) -> Vec<Stale<'a>>,
    earlier: &mut EarlierFiles,
) -> Result<Vec<CitingLine<'a>>> {
    let mut lines = Vec::new();
    for citations in by_line(citations) {
        let stale = judge(&citations);
        if let Some(first) = stale.first()
            && let Some(identity) = earlier.unchanged(&first.cited.at)?
        {
            lines.push(CitingLine { stale, identity, ..CitingLine::new(citations) });
        }
    }
    Ok(lines)
}

/// The files whose repeated lines need no change. When `1.1` and `1.2` move down, a list that went from
/// `1.1, 1.2` to `1.1, 1.2, 1.3` has followed them, though two of its lines look untouched.
pub fn updated_files<'a>(
    lines: impl Iterator<Item = &'a CitingLine<'a>>,
    citations: &[Cited],
) -> BTreeSet<RepoPath> {
    let (mut wanted, mut stale) = (FxHashMap::<_, BTreeSet<_>>::default(), BTreeSet::new());
    for line in lines {
        if line.identity == Match::Repeated {
            let new_ids = line.stale.iter().map(|own| own.now.clone());
            wanted.entry(line.at().path()).or_default().extend(new_ids);
        } else {
            stale.insert((line.at().path(), line.at().line()));
        }
    }
    let mut others: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for cited in citations.iter().filter(|cited| wanted.contains_key(cited.at.path())) {
        let is_stale = stale.contains(&(cited.at.path(), cited.at.line()));
        others.entry(cited.at.path()).or_default().extend((!is_stale).then_some(cited));
    }
    others.retain(|path, own| {
        let ids = wanted[path].iter().flatten().cloned().collect();
        named_among(own.iter().copied(), &ids).len() == wanted[path].len()
    });
    others.into_keys().cloned().collect()
}

impl<'a> CitingLine<'a> {
    pub fn new(citations: Vec<&'a Cited>) -> Self {
        Self {
            citations,
            stale: Vec::new(),
            identity: Match::Certain,
            other_meaning: None,
            fix: Vec::new(),
        }
    }

    pub fn names_any(&self, ids: &BTreeSet<Id>) -> bool {
        !ids.is_empty() && !named_among(self.citations.iter().copied(), ids).is_empty()
    }

    pub fn at(&self) -> &Location {
        &self.citations[0].at
    }

    /// Where its first stale citation stands.
    pub fn first_stale(&self) -> Location {
        self.stale.first().map_or(self.at(), |stale| &stale.cited.at).clone()
    }

    /// Whether it is one of the repeated lines of these [`updated_files`].
    pub fn is_updated(&self, files: &BTreeSet<RepoPath>) -> bool {
        self.identity == Match::Repeated && files.contains(self.at().path())
    }

    /// It gets no fix unless all of it can be put right: a half-edited line would pass for up to date.
    pub fn with_fix(self, rewrite: &Rewrite) -> Self {
        let can_move = |stale: &Stale| stale.now.is_some() && stale.cited.is_editable;
        let cites_nothing = |cited: &&Cited| {
            cited.citation.last.is_none()
                && rewrite.shift.follow(&cited.citation.first.id).is_none()
        };
        if self.doubt().is_some()
            || !self.stale.iter().all(can_move)
            || self.citations.iter().any(cites_nothing)
        {
            return Self { fix: Vec::new(), ..self };
        }
        let editable = self.citations.iter().filter(|cited| cited.is_editable);
        let citations: Vec<_> = editable.map(|cited| &cited.citation).collect();
        Self { fix: rewrite.edits(&self.at().source, &citations), ..self }
    }

    pub fn distrust(&mut self, reason: &'static str) {
        (self.other_meaning, self.fix) = (Some(reason), Vec::new());
    }

    /// Why a person has to look before its IDs are moved.
    pub fn doubt(&self) -> Option<&'static str> {
        match self.identity {
            Match::Certain => self.other_meaning,
            Match::Repeated => Some("it is one of several like lines, and may be a new one"),
            Match::OwnerChanged => Some("what it belongs to has changed, so it may be a new line"),
        }
    }
}

/// Adds each line as a related place.
pub fn listed<'a>(
    finding: Finding,
    lines: impl IntoIterator<Item = &'a CitingLine<'a>>,
) -> Finding {
    lines.into_iter().fold(finding, |finding, line| {
        let mut label = line.stale[0].label();
        let others: Vec<_> = line.stale.iter().map(|stale| &stale.id).dedup().collect();
        if others.len() > 1 {
            label += &format!("; likewise {}", list(&others[1..], 3));
        }
        label.extend(line.doubt().map(|doubt| format!("; {doubt}")));
        finding.related(line.first_stale(), label)
    })
}
