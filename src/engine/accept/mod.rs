//! A person's "I meant that": writing a waiver of the present wording.

pub mod spent;
mod yaml;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use rustc_hash::FxHashSet;

use crate::engine::check::Run;
use crate::engine::config::waivers::{WaivedId, faults, is_about_ids};
use crate::engine::config::wording::{self, Wordings};
use crate::engine::config::{Config, FILE};
use crate::engine::fix::Plan;
use crate::error::{Context, Result};
use crate::model::finding::Finding;
use crate::text::path;

/// A waiver that is yet to be written.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Acceptance {
    pub rule: &'static str,
    /// A pattern that names one file.
    pub path: String,
    pub ids: Vec<String>,
    pub wording: String,
}

/// What a person asked to accept, and what the checks so far have found of it.
pub struct Request<'a> {
    /// A file, or the folder of a feature.
    path: &'a str,
    ids: &'a [String],
    pub found: BTreeSet<Acceptance>,
    /// The IDs of the findings that were met, waived or not.
    met: FxHashSet<WaivedId>,
}

impl<'a> Request<'a> {
    pub fn new(path: &'a str, ids: &'a [String]) -> Self {
        Self { path, ids, found: BTreeSet::new(), met: FxHashSet::default() }
    }

    pub fn search(&mut self, run: &Run) {
        let wordings = Wordings::of(&run.head);
        let wanted: FxHashSet<_> = self.ids.iter().map(|id| WaivedId::of(id)).collect();
        let is_meant = |finding: &&Finding| {
            is_about_ids(finding) && path::is_within(finding.at.path(), self.path)
        };
        let counted = run.report.counted().map(|judged| &judged.finding).filter(is_meant);
        for finding in counted.clone().chain(run.suppressed.iter().filter(is_meant)) {
            self.met.extend(faults(finding).iter().flatten().map(|id| WaivedId::of(id)));
        }
        for finding in counted {
            let is_wanted =
                |ids: &&Vec<String>| ids.iter().any(|id| wanted.contains(&WaivedId::of(id)));
            for ids in run.subject.config.waivers.uncovered(finding).filter(is_wanted) {
                let (rule, path) = (finding.rule.name, globset::escape(finding.at.path()));
                let wording =
                    wordings.defined(&path, ids).unwrap_or_else(|| wording::of_line(finding));
                self.found.insert(Acceptance { rule, path, ids: ids.clone(), wording });
            }
        }
    }

    /// The IDs that no finding is about.
    pub fn unmet(&self) -> Vec<&'a String> {
        self.ids.iter().filter(|id| !self.met.contains(&WaivedId::of(id))).collect()
    }

    /// Adds the waivers to the configuration at the root, which it makes if there is none.
    pub fn write(&self, root: &Path, config: &Config, reason: &str) -> Result<()> {
        let Some(source) = config.sources.iter().find(|source| &*source.path == FILE) else {
            let text = yaml::new_file(&self.found, reason);
            let file = std::fs::File::create_new(root.join(FILE));
            return file
                .and_then(|mut file| file.write_all(text.as_bytes()))
                .context(format_args!("cannot write {FILE}"));
        };
        let mut plan = Plan::default();
        plan.add(&[yaml::addition(source, &self.found, reason)?]);
        plan.write(root)
    }
}
