//! Reading a snapshot's files into a project, in parallel and once for each blob.

use std::collections::BTreeMap;
use std::sync::Arc;

use gix::ObjectId;
use itertools::Itertools;
use parking_lot::Mutex;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::discovery::MANY_PATHS;
use super::former::Formers;
use super::parse::{Opened, Parsed};
use super::snapshot::Snapshot;
use super::sources::Sources;
use crate::error::Result;
use crate::formats::project::Files;
use crate::formats::{self, FORMATS, File, Project};
use crate::git::{self, Cache, Git, Workspace};
use crate::model::document::{Document, Skipped};
use crate::model::id::Families;
use crate::model::kind::{Classification, Reason};
use crate::text::path::{self, ByFolder, RepoPath};

/// A file to be read.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub path: &'a RepoPath,
    pub file: &'a git::File,
    pub class: Classification,
    /// What it is read as if that gives no document.
    pub otherwise: Option<Classification>,
}

/// What came of reading one.
#[derive(Default)]
pub struct LoadedFile {
    pub file: Option<Arc<File>>,
    /// Why it is not what it was first taken for.
    skipped: Option<String>,
    /// It was read as its second choice.
    is_adopted: bool,
}

/// Each way in which a file was read.
type Readings = Vec<(Classification, Arc<Families>, Parsed)>;

pub struct Loader<'a> {
    pub workspace: &'a Workspace,
    /// A file from the command line, which stands in for those of its kind in every snapshot.
    stand_in: Option<Arc<File>>,
    /// What `--results` names, in place of the configuration's.
    pub results: Vec<String>,
    memory: Memory,
    pub(super) sources: Sources,
    pub(super) formers: Formers,
}

/// All that this run has read, so that revisions share their files.
#[derive(Default)]
struct Memory(Mutex<FxHashMap<(RepoPath, ObjectId), Readings>>);

/// A project while it is being read.
#[derive(Default)]
struct PartialProject {
    files: Files,
    skipped: Vec<Skipped>,
    adopted: FxHashSet<RepoPath>,
    /// A digest of each file that gave a document, and of how it was asked for, where that is known.
    inputs: Vec<Option<u128>>,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace, stand_in: Option<File>) -> Self {
        let (results, memory, sources, formers) = Default::default();
        Self { workspace, stand_in: stand_in.map(Arc::new), results, memory, sources, formers }
    }

    pub fn load(&self, snapshot: &Snapshot) -> Result<Project> {
        let anchors: Vec<_> = FORMATS.iter().filter_map(|format| format.anchor).collect();
        // Whose a file is may depend on the anchor of its folder, or on a link to it.
        let turn = |path: &str, class: Classification| match class.reason {
            Reason::Mentioned => anchors.len() + 1,
            _ => {
                anchors.iter().position(|name| path::is_named(path, name)).unwrap_or(anchors.len())
            }
        };
        let mut turns = vec![Vec::new(); anchors.len() + 2];
        for (path, &(class, ref file)) in &snapshot.files {
            if self.stand_in.as_ref().is_none_or(|given| given.kind != class.kind) {
                turns[turn(path, class)].push(Wanted { path, file, class, otherwise: None });
            }
        }
        let (mut progress, mentioned) =
            (PartialProject::default(), turns.pop().unwrap_or_default());
        for mut wanted in turns {
            let all = wanted.par_iter_mut().with_min_len(MANY_PATHS);
            let adoptable = all.filter(|own| own.class.reason != Reason::Included);
            adoptable.for_each(|own| own.otherwise = progress.adoption(own.path));
            self.add(&mut progress, &wanted, snapshot)?;
        }
        self.follow(snapshot, &mut progress, Reason::Source)?;
        // What governs a document may itself be governed by another.
        while self.follow(snapshot, &mut progress, Reason::Governing)? {}
        self.follow(snapshot, &mut progress, Reason::Mentioned)?;
        let unread = mentioned.into_iter().filter(|own| !progress.files.contains_key(own.path));
        let adopted: Vec<_> = unread
            .filter_map(|own| Some(Wanted { class: progress.adoption(own.path)?, ..own }))
            .collect();
        self.add(&mut progress, &adopted, snapshot)?;

        let PartialProject { mut files, mut skipped, inputs, .. } = progress;
        for (path, &reason) in &snapshot.skipped {
            skipped.push(Skipped { path: path.clone(), reason: reason.into(), is_included: false });
        }
        let served = match &self.stand_in {
            Some(given) => BTreeMap::from([(String::new(), given.path().clone())]),
            None => snapshot.served.clone(),
        };
        files.extend(self.stand_in.iter().map(|given| (given.path().clone(), given.clone())));
        let mut project = Project::new(files, skipped, served, snapshot.families.clone());
        let is_known = self.stand_in.is_none() && inputs.iter().all(Option::is_some);
        project.digest = is_known.then(|| {
            git::fingerprint(&(inputs, &project.skipped, &snapshot.served, &snapshot.families))
        });
        let unread = snapshot.files.iter().filter(|(_, (class, _))| class.kind.is_read_on_arrival);
        project.unread =
            unread.map(|(path, (class, file))| (path.clone(), class.kind, file.clone())).collect();
        Ok(project)
    }

    /// Reads the files that documents name for this reason, and that no other rule of discovery found.
    /// Says whether that gave any document.
    fn follow(
        &self,
        snapshot: &Snapshot,
        progress: &mut PartialProject,
        reason: Reason,
    ) -> Result<bool> {
        let mut found: BTreeMap<RepoPath, git::File> = BTreeMap::new();
        let is_read = |path: &String| {
            progress.files.contains_key(&**path) && !progress.adopted.contains(&**path)
        };
        for document in progress.files.values() {
            let links = document.links.iter().filter(|link| link.reason == reason);
            for written in links.map(|link| &link.path).unique() {
                let readings = path::readings(document.path(), written);
                for path in readings.iter().filter(|_| !readings.iter().any(is_read)) {
                    let file = match snapshot.files.get(&**path) {
                        Some((_, listed)) => Some(listed.clone()),
                        None => snapshot.origin.find(self.workspace, path)?,
                    };
                    if let Some(file) = file {
                        found.insert(path.as_str().into(), file);
                        break;
                    }
                }
            }
        }
        let class = formats::linked(reason);
        let wanted = found.iter().map(|(path, file)| Wanted { path, file, class, otherwise: None });
        self.add(progress, &wanted.collect_vec(), snapshot)
    }

    /// Says whether any of them is a document.
    fn add(
        &self,
        progress: &mut PartialProject,
        wanted: &[Wanted],
        snapshot: &Snapshot,
    ) -> Result<bool> {
        let loaded = self.parse(wanted, &snapshot.families)?;
        let any = loaded.iter().any(|own| own.file.is_some());
        for (&Wanted { path, class, file: input, .. }, loaded) in wanted.iter().zip(loaded) {
            if let Some(reason) = loaded.skipped {
                let is_included = class.reason == Reason::Included;
                progress.skipped.push(Skipped { path: path.clone(), reason, is_included });
            }
            let Some(file) = loaded.file else { continue };
            // The text of a streamed file is not kept.
            let streamed = input.id().filter(|_| class.kind.is_streamed && file.damage.is_none());
            let damage = file.damage.as_ref().map(|damage| &damage.cause);
            progress.inputs.push((streamed.is_some() == class.kind.is_streamed).then(|| {
                git::fingerprint(&(&file.source, streamed, damage, class.kind.name, class.reason))
            }));
            progress.files.insert(path.clone(), file);
            match loaded.is_adopted {
                true => progress.adopted.insert(path.clone()),
                false => progress.adopted.remove(path),
            };
        }
        Ok(any)
    }

    /// What each of these files gives, in their order.
    pub fn parse(
        &self,
        wanted: &[Wanted],
        families: &ByFolder<Arc<Families>>,
    ) -> Result<Vec<LoadedFile>> {
        let (memory, git, cache) = (&self.memory, self.workspace.git(), &self.workspace.cache);
        let is_fresh = |own: &Wanted| memory.get(own, own.class, families.at(own.path)).is_none();
        let mut fresh = wanted.iter().positions(is_fresh).collect_vec();
        if let Some(git) = git.filter(|_| fresh.len() > 1) {
            git.prefetch(fresh.iter().map(|&place| wanted[place].file));
        }
        // A streamed file takes longest, so it starts first.
        fresh.sort_by_key(|&place| !wanted[place].class.kind.is_streamed);
        let load = |git: Option<&Git>, &place: &usize| {
            memory.load(git, cache, &wanted[place], families.at(wanted[place].path))
        };
        let mut read: FxHashMap<_, _> =
            fresh.iter().zip(git::in_parallel(git, &fresh, load)).collect();
        (0..wanted.len())
            .map(|place| read.remove(&place).unwrap_or_else(|| load(git, &place)))
            .collect()
    }

    /// The documents among these files, which are of no snapshot.
    pub fn documents(
        &self,
        files: &[(RepoPath, Classification, git::File)],
        families: &ByFolder<Arc<Families>>,
    ) -> Result<Vec<Arc<Document>>> {
        let wanted = files.iter().map(|&(ref path, class, ref file)| Wanted {
            path,
            file,
            class,
            otherwise: None,
        });
        let loaded = self.parse(&wanted.collect_vec(), families)?;
        Ok(loaded.into_iter().filter_map(|own| Some(own.file?.document.clone())).collect())
    }

    /// All that was read of a document that this loader gave.
    pub fn file(&self, document: &Document) -> Option<Arc<File>> {
        let memory = self.memory.0.lock();
        let readings = memory.get(&(document.path().clone(), document.content?))?;
        let mut files = readings.iter().filter_map(|(.., parsed)| parsed.clone().file());
        files.find(|file| file.kind == document.kind)
    }
}

impl PartialProject {
    fn adoption(&self, path: &str) -> Option<Classification> {
        FORMATS.iter().find_map(|format| (format.adopt)(path, &self.files))
    }
}

impl Memory {
    fn get(
        &self,
        wanted: &Wanted,
        class: Classification,
        families: &Arc<Families>,
    ) -> Option<Parsed> {
        let memory = self.0.lock();
        let readings = memory.get(&(wanted.path.clone(), wanted.file.id()?))?;
        readings.iter().find(|own| own.0 == class && own.1 == *families).map(|own| own.2.clone())
    }

    fn load(
        &self,
        git: Option<&Git>,
        cache: &Cache,
        wanted: &Wanted,
        families: &Arc<Families>,
    ) -> Result<LoadedFile> {
        let Wanted { path, file, .. } = *wanted;
        let (mut opened, mut loaded) = (None, LoadedFile::default());
        let mut read = |class: Classification| -> Result<Parsed> {
            let name = (path, class.kind.name, class.reason, families);
            if let Some(known) = cache.get_for(cache.digest_of(file), &name) {
                return Ok(known);
            }
            let content =
                opened.take().map_or_else(|| Opened::read((git, cache), path, class, file), Ok)?;
            let (content, digest) = opened.insert(content);
            Ok(cache.get_for(*digest, &name).unwrap_or_else(|| {
                let parsed = content.parse(path, class, families);
                cache.put_for(*digest, &name, &parsed);
                parsed
            }))
        };
        for class in std::iter::once(wanted.class).chain(wanted.otherwise) {
            let parsed = match self.get(wanted, class, families) {
                Some(known) => known,
                None => {
                    let mut parsed = read(class)?;
                    if let Parsed::File(own) = &mut parsed {
                        Arc::get_mut(own).into_iter().for_each(|own| own.content = file.id());
                    }
                    if let Some(id) = file.id() {
                        let reading = (class, families.clone(), parsed.clone());
                        self.0.lock().entry((path.clone(), id)).or_default().push(reading);
                    }
                    parsed
                }
            };
            match parsed {
                Parsed::File(file) => return Ok(LoadedFile { file: Some(file), ..loaded }),
                Parsed::Skipped(reason) => loaded.skipped = loaded.skipped.or(Some(reason)),
                Parsed::Nothing => {}
            }
            loaded.is_adopted = true;
        }
        Ok(loaded)
    }
}
