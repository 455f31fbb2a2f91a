//! The earlier versions of a scope, from git and from the journal.

use std::collections::BTreeMap;
use std::sync::Arc;

use gix::ObjectId;

use crate::engine::config::Config;
use crate::engine::load::Loader;
use crate::engine::role::{Role, role};
use crate::error::Result;
use crate::formats::kairos::{self, Place};
use crate::git::{File, Git, Journal, Reach, Revision, short};
use crate::model::document::Document;
use crate::model::scope::Scope;
use crate::stability::moves::{Candidate, Moves};
use crate::text::path::RepoPath;

pub struct Archive<'a> {
    pub loader: &'a Loader<'a>,
    pub config: &'a Config,
    pub journal: Option<&'a Journal>,
}

pub struct Version {
    pub commit: ObjectId,
    pub in_journal: bool,
    documents: Vec<Arc<Document>>,
}

#[derive(Default)]
pub struct Versions {
    /// Newest first.
    pub versions: Vec<Version>,
    pub gap: Option<Gap>,
}

/// Why some history is not here.
#[derive(Debug, Clone, Copy)]
pub enum Gap {
    Shallow,
    Partial,
}

impl Version {
    pub fn scope(&self) -> Option<Scope<'_>> {
        Scope::of(self.documents.iter().map(|document| &**document))
    }

    /// `4f1c9e2`, or `the journal`.
    pub fn name(&self) -> String {
        if self.in_journal { "the journal".into() } else { short(self.commit) }
    }
}

impl Versions {
    /// Each version that could be read, newest first.
    pub fn scopes(&self) -> Vec<(&Version, Scope<'_>)> {
        self.versions.iter().filter_map(|version| Some((version, version.scope()?))).collect()
    }

    pub fn extend(&mut self, older: Self) {
        self.versions.extend(older.versions);
        self.gap = self.gap.or(older.gap);
    }
}

impl<'a> Archive<'a> {
    pub fn git(&self) -> Option<&'a Git> {
        self.loader.workspace.git()
    }

    /// What the journal has recorded of `path`, and then what these commits have.
    pub fn past(&self, path: &str, tips: &[ObjectId], reach: Reach) -> Result<Versions> {
        let mut past = Versions::default();
        if let Some((journal, (git, tip))) =
            self.journal.and_then(|journal| Some((journal, journal.history()?)))
        {
            past = self
                .read(git, Some(journal), path, &[tip], Reach::default())
                .map_err(|error| journal.damaged(&error))?;
        }
        past.extend(self.committed(path, tips, reach)?);
        Ok(past)
    }

    pub fn committed(&self, path: &str, tips: &[ObjectId], reach: Reach) -> Result<Versions> {
        let Some(git) = self.git() else { return Ok(Versions::default()) };
        match self.read(git, None, path, tips, reach) {
            Err(_) if git.is_partial() => {
                Ok(Versions { versions: Vec::new(), gap: Some(Gap::Partial) })
            }
            read => read,
        }
    }

    fn read(
        &self,
        git: &Git,
        journal: Option<&Journal>,
        path: &str,
        tips: &[ObjectId],
        reach: Reach,
    ) -> Result<Versions> {
        let role = role(path, self.config).unwrap_or(Role::Source);
        let parse = |files: Vec<(RepoPath, File)>| self.parse(journal, files, role);
        let renamed = |revision: &Revision, mut removed: Vec<(RepoPath, File)>| {
            let is_feature = |path: &str| Place::of(path).is_some();
            let own = git.files(revision)?;
            removed.retain(|(path, _)| {
                own.first().is_some_and(|(own, _)| own.contains(".kairos/") == is_feature(path))
            });
            if removed.is_empty() {
                return Ok(None);
            }
            let moves = Moves::pair(&candidates(&parse(removed)?), &candidates(&parse(own)?));
            Ok(Some(moves.earlier(&revision.path).into_owned())
                .filter(|earlier| **earlier != *revision.path))
        };
        let path_history = git.path_history(tips, path, reach, &renamed)?;
        let mut versions = Vec::new();
        for revision in &path_history.revisions {
            let documents = parse(git.files(revision)?)?;
            versions.push(Version {
                commit: revision.commit,
                in_journal: journal.is_some(),
                documents,
            });
        }
        Ok(Versions { versions, gap: path_history.cut_short.then_some(Gap::Shallow) })
    }

    fn parse(
        &self,
        journal: Option<&Journal>,
        files: Vec<(RepoPath, File)>,
        role: Role,
    ) -> Result<Vec<Arc<Document>>> {
        let mut wanted = BTreeMap::new();
        for (path, file) in files {
            let role = if path.contains(".kairos/") {
                Place::of(&path).map(|_| Role::Kairos)
            } else {
                Some(role)
            };
            if let Some(role) = role {
                wanted.insert(
                    path,
                    (role, journal.map_or(Ok(file.clone()), |journal| journal.hold(&file))?),
                );
            }
        }
        let mut documents = self.loader.parse(
            &wanted.iter().map(|(path, (role, file))| (path, *role, file)).collect::<Vec<_>>(),
        )?;
        documents.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(documents)
    }
}

fn candidates(documents: &[Arc<Document>]) -> Vec<Candidate> {
    let documents = documents.iter().map(|document| &**document);
    match kairos::features(documents.clone()).as_slice() {
        [] => documents.map(Candidate::of).collect(),
        features => features.iter().map(Candidate::of_feature).collect(),
    }
}
