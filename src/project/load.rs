//! Parsing a snapshot's files, in parallel and once for each blob.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use gix::ObjectId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Body, Document, Kind, Project, parse};
use crate::error::Result;
use crate::path::{self, RepoPath};
use crate::snapshot::{Exports, File, Git, Role, Snapshot, Workspace};
use crate::trace::link::Catalogue;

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
        let files: Vec<_> =
            files.filter(|(_, role, _)| *role != Role::Export || self.beads.is_none()).collect();
        let mut project = Project { exports: snapshot.exports.clone(), ..Project::default() };
        project.add(self.parse(&files)?);
        if let Some(beads) = &self.beads {
            project.exports = Exports::from([(String::new(), beads.path().clone())]);
            project.add(vec![beads.clone()]);
        }
        let sources = self.sources(snapshot, &project)?;
        let sources: Vec<_> =
            sources.iter().map(|(path, file)| (path, Role::Source, file)).collect();
        project.add(self.parse(&sources)?);
        project.link();
        Ok(project)
    }

    /// The files that documents name as their sources, and that no other rule of discovery found.
    fn sources(&self, snapshot: &Snapshot, project: &Project) -> Result<BTreeMap<RepoPath, File>> {
        let mut found = BTreeMap::new();
        for document in project.documents() {
            let readings = document
                .sources()
                .into_iter()
                .map(|written| path::readings(document.path(), written));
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
        Ok(found)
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
            fresh.par_iter().map_init(local, |git, wanted| read(git.as_ref(), wanted)).collect()
        };
        for (wanted, parsed) in fresh.into_iter().zip(parsed) {
            let parsed = parsed?.map(Arc::new);
            cache.extend(key(wanted).map(|key| (key, parsed.clone())));
            documents.extend(parsed);
        }
        Ok(documents)
    }
}

impl Project {
    fn add(&mut self, documents: Vec<Arc<Document>>) {
        self.documents
            .extend(documents.into_iter().map(|document| (document.path().clone(), document)));
    }

    fn link(&mut self) {
        let mut catalogue = Catalogue::default();
        for document in self.documents().filter(|document| document.kind == Kind::Prd) {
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
