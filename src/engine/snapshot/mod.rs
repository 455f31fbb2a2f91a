//! Which files are ours, in the work tree, in the index or in a commit.

mod located;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gix::ObjectId;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::engine::config::Config;
use crate::engine::discovery::{MANY_PATHS, classify, is_candidate, skip_reason};
use crate::engine::listing::journalled_name;
use crate::error::Result;
use crate::formats;
use crate::git::work_tree::{self, DiskEntry, DiskEntryKind};
use crate::git::{File, Origin, TreeEntry, Workspace};
use crate::model::id::Families;
use crate::model::kind::{Classification, Reason};
use crate::text::limits;
use crate::text::path::{self, ByFolder, RepoPath};

#[derive(Debug, Default, Clone)]
pub struct Snapshot {
    pub origin: Origin,
    pub files: BTreeMap<RepoPath, (Classification, File)>,
    /// For each folder that a located document applies to, that document.
    pub served: BTreeMap<String, RepoPath>,
    /// The files of a journalled folder that git ignores, which are read from disk whatever the origin.
    pub ignored: BTreeSet<RepoPath>,
    /// The files that are not read though their paths speak for them, with the reason.
    pub skipped: BTreeMap<RepoPath, &'static str>,
    pub families: ByFolder<Arc<Families>>,
}

impl Snapshot {
    pub fn take(workspace: &Workspace, origin: Origin, config: &Config) -> Result<Self> {
        let mut lister = Lister::new(workspace, origin, config);
        origin.walk_stored(workspace, &mut |path, entry| lister.stored(path, entry))?;
        match origin {
            Origin::WorkTree => lister.work_tree()?,
            Origin::Index => {
                lister.mark_unmerged()?;
                lister.ignored_folders()?;
            }
            Origin::Tree(_) | Origin::Nothing => return lister.finish(false),
        }
        lister.finish(true)
    }

    /// As `take` for a commit's tree, when the index is at hand and mostly the same.
    pub fn take_near_index(workspace: &Workspace, tree: ObjectId, config: &Config) -> Result<Self> {
        let (git, index) = (workspace.require_git("a base")?, workspace.index()?);
        let mut lister = Lister::new(workspace, Origin::Tree(tree), config);
        let differences = index.differences(git, tree)?;
        let differing: FxHashSet<_> = differences.iter().map(|d| d.path.as_str()).collect();
        index.walk(git, &mut |path, entry, _| {
            if classify(path, config).is_some() && !differing.contains(path) {
                lister.stored(path, entry);
            }
        })?;
        for difference in &differences {
            if let Some(entry) = difference.committed {
                lister.stored(&difference.path, entry);
            }
        }
        lister.finish(true)
    }

    /// Adds files that the journal holds, or will.
    pub fn lay(&mut self, files: &BTreeMap<RepoPath, File>) {
        let claimed = files.iter().filter_map(|(path, file)| {
            Some((path.clone(), ((formats::owner(path)?.0.classify)(path)?, file.clone())))
        });
        self.files.extend(claimed);
    }

    /// Says that an ignored folder was read, when one was.
    pub fn ignored_note(&self) -> Option<String> {
        let files = crate::text::prose::count(self.ignored.len(), "file");
        let folder = formats::journalled().filter(|_| !self.ignored.is_empty())?;
        Some(format!("{}/ is git-ignored: read {files} of it from disk.", folder.name))
    }

    /// Only the git-ignored files that a check of the index would read.
    pub fn take_ignored(workspace: &Workspace, config: &Config) -> Result<Self> {
        let mut lister = Lister::new(workspace, Origin::Index, config);
        lister.ignored_folders()?;
        lister.finish(false)
    }
}

struct Lister<'a> {
    workspace: &'a Workspace,
    config: &'a Config,
    snapshot: Snapshot,
    links: Vec<(RepoPath, Classification)>,
}

impl<'a> Lister<'a> {
    fn new(workspace: &'a Workspace, origin: Origin, config: &'a Config) -> Self {
        let snapshot =
            Snapshot { origin, families: config.families().clone(), ..Snapshot::default() };
        Self { workspace, config, snapshot, links: Vec::new() }
    }

    fn stored(&mut self, path: &str, entry: TreeEntry) {
        match (classify(path, self.config), entry) {
            (Some(class), TreeEntry::File(id)) => {
                drop(self.snapshot.files.insert(path.into(), (class, File::Blob(id))))
            }
            (Some(class), TreeEntry::Link(_)) => self.links.push((path.into(), class)),
            (None, _) => self.skip(path),
            _ => {}
        }
    }

    fn skip(&mut self, path: &str) {
        self.snapshot.skipped.extend(skip_reason(path, self.config).map(|why| (path.into(), why)));
    }

    fn mark_unmerged(&mut self) -> Result<()> {
        let index = self.workspace.index()?;
        for (path, (_, file)) in &mut self.snapshot.files {
            if index.is_unmerged(path) {
                *file = File::Broken("it is unmerged: resolve its conflict and stage it".into());
            }
        }
        Ok(())
    }

    fn ignored_folders(&mut self) -> Result<()> {
        let (workspace, config) = (self.workspace, self.config);
        let Some(name) = journalled_name() else { return Ok(()) };
        let folders = work_tree::folders_named(name, &workspace.root, workspace.index()?);
        let mut ignores = if folders.is_empty() { None } else { workspace.ignores()? };
        for folder in folders {
            let wanted = |path: &str| classify(path, config).is_some();
            let found =
                work_tree::walk(&workspace.root, &folder, Some(name), ignores.as_mut(), wanted);
            for found in found.into_iter().filter(|found| found.ignored) {
                self.on_disk(found)?;
            }
        }
        Ok(())
    }

    fn work_tree(&mut self) -> Result<()> {
        let (workspace, config) = (self.workspace, self.config);
        let wanted =
            |path: &str| classify(path, config).is_some() || skip_reason(path, config).is_some();
        // `classify` remembers its answers, and they take longer than the rest of the listing.
        let listed = workspace.listed(journalled_name())?.par_iter().with_min_len(MANY_PATHS);
        listed.for_each(|found| _ = classify(&found.path, config));
        for found in workspace.files(journalled_name(), wanted)? {
            self.on_disk(found)?;
        }
        Ok(())
    }

    fn on_disk(&mut self, found: DiskEntry) -> Result<()> {
        let DiskEntry { path, full, kind, ignored } = found;
        if let DiskEntryKind::Closed(cause) = &kind {
            return self.closed(&path, cause);
        }
        let Some(class) = classify(&path, self.config) else {
            self.skip(&path);
            return Ok(());
        };
        let path = RepoPath::from(path);
        if let DiskEntryKind::Link = kind {
            self.links.push((path, class));
            return Ok(());
        }
        let file = File::Disk(full, None);
        let file = match self.workspace.git().filter(|_| ignored) {
            Some(git) => {
                self.snapshot.ignored.insert(path.clone());
                let held = |bytes: Vec<u8>| File::Held(bytes.as_slice().into(), git.hash(&bytes));
                file.read(None, limits::DOCUMENT_BYTES).map_or(file, held)
            }
            None => self.workspace.identified(&path, &file)?,
        };
        self.snapshot.files.insert(path, (class, file));
        Ok(())
    }

    /// The files that git tracks in a folder that cannot be listed are unreadable. Where none of
    /// them is surely ours the folder itself is, and that blocks only if its name speaks for it.
    fn closed(&mut self, folder: &str, cause: &str) -> Result<()> {
        let (workspace, config) = (self.workspace, self.config);
        let is_sure =
            |class: &Classification| matches!(class.reason, Reason::Named | Reason::Included);
        let index = workspace.git().map(|_| workspace.index()).transpose()?;
        let mut holds_ours = false;
        for path in index.iter().flat_map(|index| index.paths_below(folder)) {
            if let Some(class) = classify(&path, config).filter(is_candidate) {
                holds_ours |= is_sure(&class);
                let file = File::Broken(format!("its folder {folder} cannot be listed: {cause}"));
                self.snapshot.files.entry(path.into()).or_insert((class, file));
            }
        }
        let sample = path::child(folder, "any.md");
        if !holds_ours && !config.excludes(folder) && !config.excludes(&sample) {
            let is_ours = formats::owner(&sample).is_some()
                || classify(&sample, config).is_some_and(|class| is_sure(&class));
            let class = formats::unnamed(if is_ours { Reason::Included } else { Reason::Possible });
            let file = File::Broken(format!("the folder cannot be listed: {cause}"));
            self.snapshot.files.insert(folder.into(), (class, file));
        }
        Ok(())
    }

    /// `is_local` says that the snapshot stands for this checkout, and not for a commit anywhere.
    fn finish(mut self, is_local: bool) -> Result<Snapshot> {
        for (path, class) in self.links {
            let Some((target, file)) = self.snapshot.origin.follow(self.workspace, &path)? else {
                continue;
            };
            let files = &mut self.snapshot.files;
            // A link's name may be all that says what its target is.
            let is_unnamed = files.get(&*target).is_some_and(|own| own.0.reason == Reason::Unnamed);
            if is_unnamed && class.reason < Reason::Unnamed {
                files.remove(&*target);
            }
            // A second name for a document that is checked anyway would define it twice.
            if class.reason == Reason::Locator || !files.contains_key(&*target) {
                files.insert(path, (class, file));
            }
        }
        located::add(&mut self.snapshot, self.workspace, self.config, is_local)?;
        Ok(self.snapshot)
    }
}
