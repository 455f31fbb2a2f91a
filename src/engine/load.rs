//! Parsing a snapshot's files, in parallel and once for each blob.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gix::ObjectId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::parse;
use crate::engine::exports::Exports;
use crate::engine::role::Role;
use crate::engine::snapshot::Snapshot;
use crate::error::Result;
use crate::formats::convergence::{Link, is_ui_spec};
use crate::formats::trace::link::Catalogue;
use crate::git::{File, Git, Workspace};
use crate::model::document::{Body, Document, Kind};
use crate::model::project::Project;
use crate::text::path::{self, RepoPath};

type Parsed = Option<Arc<Document>>;
type Wanted<'a> = (&'a RepoPath, Role, &'a File);

pub struct Loader<'a> {
    pub workspace: &'a Workspace,
    /// `--beads`, which stands in for the exports of every snapshot.
    beads: Option<Arc<Document>>,
    cache: RefCell<FxHashMap<(RepoPath, Role, ObjectId), Parsed>>,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace, beads: Option<Document>) -> Self {
        Self { workspace, beads: beads.map(Arc::new), cache: RefCell::default() }
    }

    pub fn load(&self, snapshot: &Snapshot) -> Result<Project> {
        let files = snapshot.files.iter().map(|(path, (role, file))| (path, *role, file));
        let files: Vec<_> = files
            .filter(|(_, role, _)| match role {
                Role::Export => self.beads.is_none(),
                role => *role != Role::Reference,
            })
            .collect();
        let mut project = Project { exports: snapshot.exports.clone(), ..Project::default() };
        project.add(self.parse(&files)?);
        if let Some(beads) = &self.beads {
            project.exports = Exports::from([(String::new(), beads.path().clone())]);
            project.add(vec![beads.clone()]);
        }
        self.follow(snapshot, &mut project, Role::Source, Document::sources)?;
        // A plan names a design, which names a PRD.
        while self.follow(snapshot, &mut project, Role::Carrier, |d| paths(d.carriers()))? {}
        if project.documents().any(|d| matches!(d.body, Body::Design(_) | Body::Plan(_))) {
            self.follow(snapshot, &mut project, Role::Reference, |d| paths(d.mentions()))?;
            let unread = snapshot.files.iter().filter(|(path, _)| project.get(path).is_none());
            let specs = unread.filter(|(path, _)| path::is_markdown(path) && is_ui_spec(path));
            let specs: Vec<_> =
                specs.map(|(path, (_, file))| (path, Role::Reference, file)).collect();
            project.add(self.parse(&specs)?);
        }
        project.link();
        Ok(project)
    }

    /// Reads the files that documents name, and that no other rule of discovery found. Says whether
    /// that gave any document.
    fn follow(
        &self,
        snapshot: &Snapshot,
        project: &mut Project,
        role: Role,
        named: fn(&Document) -> Vec<&str>,
    ) -> Result<bool> {
        let mut found: BTreeMap<RepoPath, File> = BTreeMap::new();
        for document in project.documents() {
            let readings =
                named(document).into_iter().map(|written| path::readings(document.path(), written));
            for readings in
                readings.filter(|readings| !readings.iter().any(|p| project.get(p).is_some()))
            {
                for path in readings {
                    if let Some(file) = snapshot.origin.find(self.workspace, &path)? {
                        found.insert(path.into(), file);
                        break;
                    }
                }
            }
        }
        let wanted: Vec<_> = found.iter().map(|(path, file)| (path, role, file)).collect();
        let documents = self.parse(&wanted)?;
        let any = !documents.is_empty();
        project.add(documents);
        Ok(any)
    }

    pub fn parse(&self, files: &[Wanted]) -> Result<Vec<Arc<Document>>> {
        let key = |&(path, role, file): &Wanted| Some((path.clone(), role, file.id()?));
        let mut cache = self.cache.borrow_mut();
        let (known, mut fresh): (Vec<_>, Vec<_>) = files
            .iter()
            .partition(|wanted| key(wanted).is_some_and(|key| cache.contains_key(&key)));
        let mut documents: Vec<_> =
            known.into_iter().filter_map(|wanted| cache[&key(wanted)?].clone()).collect();

        // An export takes longest, so it starts first.
        fresh.sort_by_key(|(_, role, _)| *role != Role::Export);
        let read =
            |git: Option<&Git>, &(path, role, file): &Wanted| parse::read(git, path, role, file);
        let parsed: Vec<_> = if fresh.len() < 4 {
            fresh.iter().map(|wanted| read(self.workspace.git(), wanted)).collect()
        } else {
            let shared = self.workspace.git().map(Git::share);
            let local = || shared.as_ref().map(|shared| shared.local());
            fresh
                .par_iter()
                .with_max_len(2)
                .map_init(local, |git, wanted| read(git.as_ref(), wanted))
                .collect()
        };
        for (wanted, parsed) in fresh.into_iter().zip(parsed) {
            let parsed = parsed?.map(Arc::new);
            cache.extend(key(wanted).map(|key| (key, parsed.clone())));
            documents.extend(parsed);
        }
        Ok(documents)
    }
}

fn paths<'a>(links: impl IntoIterator<Item = &'a Link>) -> Vec<&'a str> {
    let distinct: BTreeSet<_> = links.into_iter().map(|link| link.path.as_str()).collect();
    distinct.into_iter().collect()
}

impl Project {
    fn add(&mut self, documents: Vec<Arc<Document>>) {
        self.documents
            .extend(documents.into_iter().map(|document| (document.path().clone(), document)));
    }

    fn link(&mut self) {
        let mut catalogue = Catalogue::default();
        // A TRD may name a design document as its source. The link holds, and leads to no requirement.
        let named = self.documents().flat_map(|d| {
            d.sources().into_iter().flat_map(|written| path::readings(d.path(), written))
        });
        let named: BTreeSet<_> = named.collect();
        let is_source = |d: &&Document| {
            d.kind == Kind::Prd || d.kind == Kind::Design && named.contains(&**d.path())
        };
        for document in self.documents().filter(is_source) {
            catalogue.add(
                document.path(),
                if let Body::Prd(prd) = &document.body { Some(prd) } else { None },
            );
        }
        let links = self.documents().filter_map(|document| match &document.body {
            Body::Trd(trd) => {
                Some((document.path().clone(), catalogue.resolve(document.path(), trd)))
            }
            _ => None,
        });
        self.links = links.collect();
    }
}

#[cfg(any(test, fuzzing))]
impl Project {
    pub fn of(documents: impl Iterator<Item = Document>) -> Self {
        let mut project = Self::default();
        project.add(documents.map(Arc::new).collect());
        project.link();
        project
    }
}
