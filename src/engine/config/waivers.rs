//! The waivers of a configuration, and the findings that they cover.

use std::sync::OnceLock;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Patterns;
use super::wording::{self, Wordings};
use crate::formats::Project;
use crate::index::scope::Item;
use crate::model::finding::Finding;
use crate::model::id::Id;
use crate::model::rule::Rule;
use crate::model::task::Claim;
use crate::rules::proof::CLAIM_UNTESTED;
use crate::syntax::schemes::STANDARD;
use crate::text::prose::{join, shell_word};
use crate::text::source::Location;

#[derive(Debug)]
pub struct Waiver {
    pub rule: &'static Rule,
    pub path: Patterns,
    pub ids: Vec<String>,
    /// A fingerprint of the texts that were accepted. Without one the waiver stands for any text.
    pub wording: Option<String>,
    pub reason: String,
    pub at: Location,
}

/// An ID, whichever way it is spelled.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum WaivedId {
    Standard(Id),
    Other(String),
}

impl WaivedId {
    pub fn of(written: &str) -> Self {
        STANDARD.parse_any_case(written).map_or_else(|| Self::Other(written.into()), Self::Standard)
    }
}

#[derive(Debug, Default)]
pub struct Waivers {
    all: Vec<Waiver>,
    /// Places in that list, by rule, by the plain start of the path, and by ID. So a finding is tried
    /// against the few waivers that could cover it.
    index: FxHashMap<(&'static str, String, Option<WaivedId>), Vec<usize>>,
    /// For each waiver with a `wording`, the fingerprint that its IDs have now, if its file defines any.
    present: OnceLock<Vec<Option<String>>>,
}

/// The folders, or the file, that a pattern names before its first wildcard.
fn plain_start(pattern: &str) -> String {
    let parts = pattern.trim_start_matches("./").trim_matches('/').split('/');
    parts.take_while(|part| !part.contains(['*', '?', '[', '{', '\\'])).join("/")
}

/// The separate faults that a finding reports, each as its IDs.
pub fn faults(finding: &Finding) -> &[Vec<String>] {
    match finding.id_groups.is_empty() {
        true => std::slice::from_ref(&finding.ids),
        false => &finding.id_groups,
    }
}

impl Waivers {
    pub fn push(&mut self, waiver: Waiver) {
        let start =
            waiver.path.written.first().map(|pattern| plain_start(pattern)).unwrap_or_default();
        let names = waiver.ids.iter().map(|id| Some(WaivedId::of(id)));
        for name in names.chain(waiver.ids.is_empty().then_some(None)) {
            let key = (waiver.rule.name, start.clone(), name);
            self.index.entry(key).or_default().push(self.all.len());
        }
        self.all.push(waiver);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Waiver> {
        self.all.iter()
    }

    /// Takes note of the wordings in `head`. Until then, a waiver of one wording covers nothing.
    pub fn bind(&self, head: &Project) {
        if self.iter().all(|waiver| waiver.wording.is_none()) {
            return;
        }
        let wordings = Wordings::of(head);
        let present = |waiver: &Waiver| {
            let path = waiver.wording.as_ref().and(waiver.path.written.first())?;
            wordings.defined(path, &waiver.ids)
        };
        self.present.get_or_init(|| self.iter().map(present).collect());
    }

    /// The places of the waivers that cover one of a finding's faults.
    fn covering<'a>(
        &'a self,
        finding: &'a Finding,
        ids: &'a [String],
    ) -> impl Iterator<Item = usize> {
        self.matching(finding.rule.name, finding.at.path(), ids, || Some(wording::of_line(finding)))
    }

    /// `line` gives the fingerprint that stands in where the file does not define the IDs.
    fn matching<'a>(
        &'a self,
        rule: &'static str,
        path: &'a str,
        ids: &'a [String],
        line: impl Fn() -> Option<String>,
    ) -> impl Iterator<Item = usize> {
        let ends = path.match_indices('/').map(|(slash, _)| slash).chain([0, path.len()]);
        let keys = ends.filter(|_| !self.all.is_empty()).flat_map(move |end| {
            let names = ids.iter().map(|id| Some(WaivedId::of(id))).chain([None]);
            names.map(move |name| (rule, path[..end].to_owned(), name))
        });
        keys.filter_map(|key| self.index.get(&key)).flatten().copied().filter(move |&place| {
            let waiver = &self.all[place];
            let is_worded = |accepted: &String| match self.present.get().map(|all| &all[place]) {
                Some(Some(present)) => present == accepted,
                Some(None) => line().as_ref() == Some(accepted),
                None => false,
            };
            (waiver.path.written.is_empty() || waiver.path.matches(path))
                && waiver.wording.as_ref().is_none_or(is_worded)
        })
    }

    /// The waiver of `claim-untested` that names this criterion, for its document or for one that claims it.
    pub fn manual<'c>(
        &self,
        item: Item<'c>,
        claims: impl Iterator<Item = &'c Claim>,
    ) -> Option<&Waiver> {
        let ids = [item.id().to_string()];
        let paths = std::iter::once(item.document.path()).chain(claims.map(|own| own.at.path()));
        let places = paths.flat_map(|path| self.matching(CLAIM_UNTESTED.name, path, &ids, || None));
        places.map(|place| &self.all[place]).find(|own| !own.ids.is_empty())
    }

    /// The faults of a finding that no waiver covers. One waived swap says nothing of the next.
    pub fn uncovered<'a>(&'a self, finding: &'a Finding) -> impl Iterator<Item = &'a Vec<String>> {
        faults(finding).iter().filter(move |ids| self.covering(finding, ids).next().is_none())
    }

    pub fn cover(&self, finding: &Finding) -> bool {
        self.uncovered(finding).next().is_none()
    }

    /// Those that cover no part of any of these findings, each with its place.
    pub fn unused<'f>(&self, findings: impl Iterator<Item = &'f Finding>) -> Vec<(usize, &Waiver)> {
        let mut used = FxHashSet::default();
        for finding in findings {
            faults(finding).iter().for_each(|ids| used.extend(self.covering(finding, ids)));
        }
        // The finding that such a waiver answers is raised only once, and the waiver goes on saying "verified by hand".
        let lasts =
            |place, waiver: &Waiver| *waiver.rule == CLAIM_UNTESTED && !self.is_outdated(place);
        let unused = self.iter().enumerate().filter(|(place, _)| !used.contains(place));
        unused.filter(|&(place, waiver)| !lasts(place, waiver)).collect()
    }

    /// Whether the IDs of the waiver at `place` have been given other texts since.
    pub fn is_outdated(&self, place: usize) -> bool {
        let present = self.present.get().and_then(|all| all[place].as_ref());
        present.is_some() && present != self.all[place].wording.as_ref()
    }
}

pub fn is_about_ids(finding: &Finding) -> bool {
    finding.rule.can_be_accepted && !finding.ids.is_empty()
}

/// The command that would let this finding through.
pub fn offer(finding: &Finding, waivers: &Waivers) -> Option<String> {
    let ids = waivers.uncovered(finding).filter_map(|ids| ids.first()).map(|id| shell_word(id));
    is_about_ids(finding).then(|| {
        let (path, ids) = (shell_word(finding.at.path()), join(ids, " "));
        format!("if you meant it: `reqgate accept {path} {ids} --reason \"WHY\"`")
    })
}
