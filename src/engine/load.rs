//! Parsing a snapshot's files, in parallel and once for each blob.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use gix::ObjectId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::parse;
use crate::engine::snapshot::Snapshot;
use crate::error::Result;
use crate::formats::FORMATS;
use crate::git::{File, Git, Workspace};
use crate::model::claim::{Claim, Reason};
use crate::model::document::Document;
use crate::model::project::Project;
use crate::text::path::{self, RepoPath};

type Parsed = Option<Arc<Document>>;
type Wanted<'a> = (&'a RepoPath, Claim, &'a File);
/// A claim's kind decides the scheme that a file is read with.
type Key = (RepoPath, &'static str, Reason, ObjectId);

pub struct Loader<'a> {
    pub workspace: &'a Workspace,
    /// A document from the command line, which stands in for those of its kind in every snapshot.
    stand_in: Option<Arc<Document>>,
    cache: RefCell<FxHashMap<Key, Parsed>>,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace, stand_in: Option<Document>) -> Self {
        Self { workspace, stand_in: stand_in.map(Arc::new), cache: RefCell::default() }
    }

    pub fn load(&self, snapshot: &Snapshot) -> Result<Project> {
        let is_wanted = |(_, claim, _): &Wanted| {
            claim.reason != Reason::Mentioned
                && self.stand_in.as_ref().is_none_or(|given| given.kind != claim.kind)
        };
        let files = snapshot.files.iter().map(|(path, (claim, file))| (path, *claim, file));
        let mut project = Project::new(FORMATS);
        project.add(self.parse(&files.filter(is_wanted).collect::<Vec<_>>())?);
        project.served = match &self.stand_in {
            Some(given) => BTreeMap::from([(String::new(), given.path().clone())]),
            None => snapshot.served.clone(),
        };
        project.add(self.stand_in.clone());
        self.follow(snapshot, &mut project, Reason::Source)?;
        // What governs a document may itself be governed by another.
        while self.follow(snapshot, &mut project, Reason::Governing)? {}
        self.follow(snapshot, &mut project, Reason::Mentioned)?;

        let unread: Vec<_> =
            snapshot.files.keys().filter(|path| project.get(path).is_none()).collect();
        let more: Vec<_> =
            FORMATS.iter().flat_map(|format| format.supplement(&project, &unread)).collect();
        let more = more
            .iter()
            .filter_map(|(path, claim)| Some((path, *claim, &snapshot.files.get(path)?.1)));
        project.add(self.parse(&more.collect::<Vec<_>>())?);
        Ok(project.linked())
    }

    /// Reads the files that documents name for this reason, and that no other rule of discovery found.
    /// Says whether that gave any document.
    fn follow(&self, snapshot: &Snapshot, project: &mut Project, reason: Reason) -> Result<bool> {
        let mut found: BTreeMap<RepoPath, (Claim, File)> = BTreeMap::new();
        for document in project.documents() {
            let links = document.links.iter().filter(|link| link.claim.reason == reason);
            let distinct: BTreeMap<_, _> = links.map(|link| (&link.path, link.claim)).collect();
            for (written, claim) in distinct {
                let readings = path::readings(document.path(), written);
                if readings.iter().any(|path| project.get(path).is_some()) {
                    continue;
                }
                for path in readings {
                    if let Some(file) = snapshot.origin.find(self.workspace, &path)? {
                        found.insert(path.into(), (claim, file));
                        break;
                    }
                }
            }
        }
        let wanted: Vec<_> =
            found.iter().map(|(path, (claim, file))| (path, *claim, file)).collect();
        let documents = self.parse(&wanted)?;
        let any = !documents.is_empty();
        project.add(documents);
        Ok(any)
    }

    pub fn parse(&self, files: &[Wanted]) -> Result<Vec<Arc<Document>>> {
        let key = |&(path, claim, file): &Wanted| {
            Some((path.clone(), claim.kind.name, claim.reason, file.id()?))
        };
        let mut cache = self.cache.borrow_mut();
        let (known, mut fresh): (Vec<_>, Vec<_>) = files
            .iter()
            .partition(|wanted| key(wanted).is_some_and(|key| cache.contains_key(&key)));
        let mut documents: Vec<_> =
            known.into_iter().filter_map(|wanted| cache[&key(wanted)?].clone()).collect();

        // A streamed file takes longest, so it starts first.
        fresh.sort_by_key(|(_, claim, _)| claim.kind.stream.is_none());
        let read =
            |git: Option<&Git>, &(path, claim, file): &Wanted| parse::read(git, path, claim, file);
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
