//! A row is stale when every test that it rests on is older than its meaning, or any is newer than its report.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::Revision;
use super::outdated::Edits;
use super::past::PastTests;
use super::rows::Built;
use super::stale::{self, EarlierTexts};
use crate::code::junit::Results;
use crate::error::Result;
use crate::index::code::Code;
use crate::index::history::{Gap, Timeline};
use crate::index::scope::Scope;
use crate::model::matrix::Proof;
use crate::model::results::TestOutcome;
use crate::text::path::RepoPath;
use crate::text::prose::list;

#[derive(Clone, Copy, PartialEq)]
enum Age {
    Fresh,
    OlderThanMeaning,
    NewerThanReport,
}

pub struct Freshness<'a> {
    revision: Revision<'a>,
    timeline: Option<&'a Timeline<'a>>,
    code: &'a Code,
    results: &'a Results,
    past: Option<PastTests<'a>>,
    edits: Edits<'a>,
    /// By a row's list of tests, whether it is proven, and its earlier texts.
    known: FxHashMap<(usize, bool, Vec<EarlierTexts>), Age>,
    edited: BTreeSet<&'a RepoPath>,
}

impl<'a> Freshness<'a> {
    pub fn new(
        revision: Revision<'a>,
        timeline: Option<&'a Timeline<'a>>,
        code: &'a Code,
        results: &'a Results,
    ) -> Self {
        let past = revision.workspace.git().map(|git| PastTests::new(revision, git));
        let edits = Edits::new(revision, timeline.map_or(&[], |timeline| timeline.tips));
        let (known, edited) = Default::default();
        Self { revision, timeline, code, results, past, edits, known, edited }
    }

    /// Marks the stale rows of a scope. Returns why some of its history could not be seen.
    pub fn mark(&mut self, scope: &Scope, rows: &mut [Built]) -> Result<Option<Gap>> {
        let mut tested: Vec<_> =
            rows.iter_mut().filter(|built| !built.row.tests.is_empty()).collect();
        let items: Vec<_> = tested.iter().map(|built| built.item).collect();
        let (texts, gap) = match self.revision.workspace.git().zip(self.timeline) {
            _ if items.is_empty() => return Ok(None),
            Some((git, timeline)) => stale::earlier_texts(git, timeline, scope, &items)?,
            None => (vec![Vec::new(); items.len()], None),
        };
        for (built, texts) in tested.iter_mut().zip(texts) {
            let key = (built.tests.key, built.row.proof == Proof::Proven, texts);
            let age = match self.known.get(&key) {
                Some(&age) => age,
                None => self.age(built, &key.2)?,
            };
            self.known.insert(key, age);
            (built.row.stale, built.row.needs_rerun) =
                (age != Age::Fresh, age == Age::NewerThanReport);
        }
        Ok(gap.or(self.past.as_ref().filter(|past| past.is_partial).map(|_| Gap::Partial)))
    }

    fn age(&mut self, built: &Built, texts: &[EarlierTexts]) -> Result<Age> {
        let (places, is_proven) = (&built.tests.places, built.row.proof == Proof::Proven);
        let latest = places.iter().filter_map(|&at| self.results.passed_at(at)).max();
        let (mut is_edited, mut is_fresh) = (false, false);
        for (&at, shown) in places.iter().zip(built.tests.shown.iter()) {
            let (file, test) = (&self.code.files[at.0].0, at.1);
            // A test that was added after the run is as unproven as one that was edited.
            let report = self.results.passed_at(at).or(latest);
            if let Some(report) = report.filter(|_| is_proven && file.tests[test].runs())
                && self.edits.is_after(report, file, test, self.past.as_mut())?
            {
                self.edited.insert(&file.source.path);
                is_edited = true;
            }
            // A test that did not pass cannot keep an old proof fresh.
            if is_fresh || is_proven && shown.result.outcome != TestOutcome::Passed {
                continue;
            }
            let mut is_old = false;
            if let Some(past) = &mut self.past {
                for texts in texts {
                    is_old = is_old || texts.meant_otherwise(past, file, test)?;
                }
            }
            is_fresh = !is_old;
        }
        Ok(match (is_fresh, is_edited) {
            (false, _) => Age::OlderThanMeaning,
            (true, true) => Age::NewerThanReport,
            (true, false) => Age::Fresh,
        })
    }

    pub fn note(&self) -> Option<String> {
        let files = Some(list(&self.edited, 3)).filter(|files| !files.is_empty())?;
        Some(format!(
            "Tests in {files} were edited after their report was written, so their proofs are stale. Run them again."
        ))
    }
}
