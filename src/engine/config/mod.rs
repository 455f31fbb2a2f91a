//! `.reqgate.yaml`: the one at the root, and those that apply below a folder.

mod file;
pub mod waivers;
pub mod wording;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use globset::GlobSet;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

pub use crate::engine::config::waivers::Waiver;
use crate::engine::config::waivers::Waivers;
use crate::engine::listing;
use crate::error::{Error, Result};
use crate::git::{File, Origin, Workspace};
use crate::index::revisions::Settings;
use crate::index::scope::Scope;
use crate::model::finding::Finding;
use crate::model::id::Families;
use crate::model::kind::{Classification, Renumbering};
use crate::model::rule::{Rule, Severity};
use crate::text::path::ByFolder;
use crate::text::source::Source;
use crate::text::{limits, path};

pub const FILE: &str = crate::git::CONFIG_FILE;

/// Its patterns are all relative to the root, whichever file they come from.
#[derive(Debug, Default)]
pub struct Config {
    pub sources: Vec<Arc<Source>>,
    pub include: Patterns,
    pub exclude: Patterns,
    pub waivers: Waivers,
    /// Where test reports are.
    pub results: Vec<String>,
    pub sections: ByFolder<Section>,
    /// Those of `sections`, once all are read.
    families: OnceLock<ByFolder<Arc<Families>>>,
    /// What each path has been classified as.
    pub(super) classes: Mutex<FxHashMap<String, Option<Classification>>>,
}

/// What holds in one folder, with all that it inherits.
#[derive(Debug, Default, Clone)]
pub struct Section {
    /// `None` turns a rule off.
    pub rules: BTreeMap<&'static str, Option<Severity>>,
    pub renumbering: Option<Renumbering>,
    pub families: Arc<Families>,
}

#[derive(Debug, Default)]
pub struct Patterns {
    pub written: Vec<String>,
    /// By the folder whose file has them. They match nothing outside it.
    sets: BTreeMap<String, GlobSet>,
}

impl Config {
    pub fn read(workspace: &Workspace, origin: Origin) -> Result<Self> {
        let mut config = Self::default();
        let mut add = |path: &str, file: File| {
            // An excluded folder may hold anything, such as the fixtures of a test.
            if path != FILE && config.excludes(path) {
                return Ok(());
            }
            match file.read(workspace.git(), limits::DOCUMENT_BYTES) {
                Ok(bytes) => file::add(&mut config, path, bytes),
                Err(error) => Err(Error::new(format!("{path}: {}", error.cause()?))),
            }
        };
        origin.find(workspace, FILE)?.map_or(Ok(()), |file| add(FILE, file))?;
        if origin == Origin::Index && !workspace.index()?.may_have_path_with(&format!("/{FILE}")) {
            return Ok(config);
        }
        let is_nested =
            |path: &str| path.strip_suffix(FILE).is_some_and(|rest| rest.ends_with('/'));
        let mut nested = listing::matching(workspace, origin, &is_nested)?;
        nested.sort_by_key(|(path, _)| path.len());
        nested.into_iter().try_for_each(|(path, file)| add(&path, file))?;
        Ok(config)
    }

    #[cfg(any(test, fuzzing))]
    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        let mut config = Self::default();
        file::add(&mut config, FILE, bytes).map(|()| config)
    }

    pub fn includes(&self, path: &str) -> bool {
        self.include.matches(path)
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.matches(path)
    }

    pub fn waives(&self, finding: &Finding) -> bool {
        self.waivers.cover(finding)
    }

    /// In the folder of this finding. `None` when the rule is off there.
    pub fn severity_of(&self, finding: &Finding) -> Option<Severity> {
        self.sections.at(finding.at.path()).severity(finding.rule)
    }

    /// In each folder where the rule is on.
    pub fn severities(&self, rule: &Rule) -> impl Iterator<Item = Severity> {
        let ByFolder { root, below } = &self.sections;
        below.values().chain([root]).filter_map(|section| section.severity(rule))
    }

    pub fn families(&self) -> &ByFolder<Arc<Families>> {
        self.families.get_or_init(|| {
            let ByFolder { root, below } = &self.sections;
            let below = below.iter().map(|(folder, own)| (folder.clone(), own.families.clone()));
            ByFolder { root: root.families.clone(), below: below.collect() }
        })
    }

    pub fn is_file(path: &str) -> bool {
        path::file_name(path) == FILE
    }
}

impl Section {
    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        self.rules.get(rule.name).copied().unwrap_or(Some(rule.severity))
    }
}

impl Settings for Config {
    fn excludes(&self, path: &str) -> bool {
        self.exclude.matches(path)
    }

    fn renumbering(&self, scope: &Scope) -> Renumbering {
        let usual = scope.documents.first().map(|document| document.kind.renumbering);
        self.sections.at(&scope.path).renumbering.or(usual).unwrap_or(Renumbering::Forbid)
    }

    fn blocks(&self, finding: &Finding) -> bool {
        self.severity_of(finding).is_some_and(Severity::blocks) && !self.waives(finding)
    }
}

impl Patterns {
    pub fn matches(&self, path: &str) -> bool {
        let mut folders = std::iter::once(path).chain(path::ancestors(path));
        !self.sets.is_empty()
            && folders.any(|own| self.sets.get(own).is_some_and(|set| set.is_match(path)))
    }

    fn extend(&mut self, other: Self) {
        self.written.extend(other.written);
        self.sets.extend(other.sets);
    }
}
