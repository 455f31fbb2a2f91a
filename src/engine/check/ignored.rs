//! A journalled folder that git ignores is compared with the journal, and recorded in it once it passes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::Path;

use gix::ObjectId;

use crate::engine::config::Config;
use crate::engine::history::open_journal;
use crate::engine::load::Loader;
use crate::engine::policy::Judged;
use crate::engine::snapshot::Snapshot;
use crate::engine::subject::{Subject, Target};
use crate::error::{Context, Result};
use crate::formats;
use crate::formats::Project;
use crate::formats::project::Base;
use crate::git::{File, Git, Journal, Origin, Workspace, name};
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::stability::rules::HISTORY_INCOMPLETE;
use crate::text::path::{self, RepoPath};
use crate::text::prose::{list, shell_word};

/// The files of each feature, by its folder.
type FilesByFeature = BTreeMap<String, BTreeMap<RepoPath, File>>;

pub struct Ignored {
    journal: Journal,
    recorded: FilesByFeature,
    on_disk: FilesByFeature,
    /// Recorded files that are now excluded, or in a folder that cannot be listed. They may still be
    /// there, so they stay in the journal.
    unseen: BTreeMap<RepoPath, File>,
    /// The features that the journal lacks were there before reqgate was.
    is_first_run: bool,
    first_seen: BTreeSet<String>,
}

fn by_feature(files: impl IntoIterator<Item = (RepoPath, File)>) -> FilesByFeature {
    let mut features = FilesByFeature::new();
    for (path, file) in files {
        if let Some(folder) = formats::folder_of(&path) {
            features.entry(folder).or_default().insert(path, file);
        }
    }
    features
}

impl Ignored {
    /// `None` when nothing is ignored, and nothing ever was.
    pub fn open(
        workspace: &Workspace,
        snapshot: &Snapshot,
        config: &Config,
    ) -> Result<Option<Self>> {
        let on_disk = matches!(snapshot.origin, Origin::WorkTree | Origin::Index);
        let is_needed = |git: &&Git| !snapshot.ignored.is_empty() || Journal::exists(git);
        let Some(git) = workspace.git().filter(|git| on_disk && is_needed(git)) else {
            return Ok(None);
        };
        let journal = open_journal(git)?;
        let files = snapshot.files.iter().filter(|(path, _)| snapshot.ignored.contains(*path));
        let files = files.map(|(path, (_, file))| (path.clone(), file.clone()));
        let is_unseen = |path: &RepoPath| {
            config.excludes(path)
                || !snapshot.files.contains_key(path) && is_in_closed_folder(workspace, path)
        };
        let (unseen, recorded): (BTreeMap<_, _>, BTreeMap<_, _>) =
            journal.files()?.into_iter().partition(|(path, _)| is_unseen(path));
        Ok(Some(Self {
            recorded: by_feature(recorded),
            unseen,
            is_first_run: !Journal::has_started(git),
            on_disk: by_feature(files),
            journal,
            first_seen: BTreeSet::new(),
        }))
    }

    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.on_disk.keys().map(String::as_str)
    }

    /// A commit's base, with the recorded features laid over it.
    pub fn base(
        &mut self,
        loader: &Loader,
        commit: Option<ObjectId>,
        snapshot: &mut Snapshot,
        head: &Project,
    ) -> Result<Base> {
        let committed: BTreeSet<_> =
            snapshot.files.keys().filter_map(|path| formats::folder_of(path)).collect();
        // Once a feature is committed, git has its history.
        self.recorded
            .retain(|folder, _| self.on_disk.contains_key(folder) || !committed.contains(folder));
        self.recorded.values().for_each(|files| snapshot.lay(files));
        let mut base = super::base::of(commit, loader.load(snapshot)?, head);

        let is_known =
            |folder: &str| self.recorded.contains_key(folder) || committed.contains(folder);
        let unknown = self.on_disk.iter().filter(|(own, _)| !is_known(&base.moves.earlier(own)));
        let unknown: Vec<_> = unknown.collect();
        if self.is_first_run && !unknown.is_empty() {
            unknown.iter().for_each(|(_, files)| snapshot.lay(files));
            base.project = loader.load(snapshot)?;
            self.first_seen.extend(unknown.into_iter().map(|(folder, _)| folder.clone()));
        }
        base.journalled = self.recorded.keys().chain(&self.first_seen).cloned().collect();
        Ok(base)
    }

    /// Records each feature that has no new blocking finding, and names the way out in the findings of
    /// the others. Returns a finding when the journal cannot be written.
    pub fn settle(
        &mut self,
        head: &Project,
        base: &Base,
        findings: &mut [Judged],
        notes: &mut Vec<String>,
    ) -> Option<Finding> {
        let mut blocked = BTreeSet::new();
        for judged in findings.iter_mut().filter(|judged| judged.new && judged.severity.blocks()) {
            let Some(folder) = formats::folder_of(judged.finding.at.path()) else { continue };
            if self.on_disk.contains_key(&folder) && !self.first_seen.contains(&folder) {
                let name = shell_word(path::file_name(&folder));
                judged.finding.waiver_hint =
                    Some(format!("to keep it as it stands, run `reqgate accept {name}`"));
                blocked.insert(folder);
            }
        }
        if let Err(error) = self.record(head, base, |folder| !blocked.contains(folder)) {
            notes.push(format!("{error}."));
            let first =
                self.on_disk.values().flat_map(BTreeMap::keys).find_map(|own| head.get(own))?;
            let message = format!(
                "this state was not recorded, so later changes cannot be checked against it: {error}"
            );
            let finding = HISTORY_INCOMPLETE.at(first.source.top(), message);
            return Some(finding.help("make that folder writable"));
        }
        if !self.first_seen.is_empty() {
            notes.push(first_sight(&self.first_seen));
        }
        None
    }

    /// Records the features that `passes` accepts. The others keep their last state, under its old
    /// name if they were renamed, and a feature that is gone is dropped.
    pub fn record(
        &mut self,
        head: &Project,
        base: &Base,
        passes: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let mut files = self.unseen.clone();
        for folder in head.documents().filter_map(Document::folder).collect::<BTreeSet<_>>() {
            // A file that could not be read leaves nothing to record.
            let is_whole =
                |files: &&BTreeMap<_, _>| files.values().all(|file| matches!(file, File::Held(..)));
            let current = self.on_disk.get(folder).filter(|_| passes(folder));
            let recorded = self.recorded.get(&*base.moves.earlier(folder));
            let kept = current.filter(is_whole).or(recorded).or(current);
            files.extend(kept.cloned().unwrap_or_default());
        }
        self.journal.record(&files)
    }
}

/// Whether a folder above `path` is there, and cannot be looked into.
fn is_in_closed_folder(workspace: &Workspace, path: &str) -> bool {
    let is_closed = |folder: &Path| {
        std::fs::read_dir(folder).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied)
    };
    let full = name::on_disk(&workspace.root, path);
    full.ancestors().skip(1).take_while(|folder| *folder != workspace.root).any(is_closed)
}

/// For `install`: the features that are here now are existing ones, and any later one is new.
/// Returns what the user should know.
pub fn start(workspace: &Workspace) -> Option<String> {
    match record_present(workspace) {
        Ok(present) if present.is_empty() => None,
        Ok(present) => Some(first_sight(&present)),
        Err(error) => Some(format!("git-ignored features were not recorded: {error}")),
    }
}

fn record_present(workspace: &Workspace) -> Result<BTreeSet<String>> {
    let git = workspace.require_git("the journal")?;
    if git.work_tree().is_none() {
        return Ok(BTreeSet::new());
    }
    let subject = Subject::find(workspace, &Target::WorkTree)?;
    let snapshot = subject.snapshot(workspace)?;
    let mut present = BTreeSet::new();
    if let Some(mut ignored) = Ignored::open(workspace, &snapshot, &subject.config)? {
        ignored.is_first_run = true;
        let loader = Loader::new(workspace, None);
        let (head, commit) = (loader.load(&snapshot)?, git.head()?);
        let base =
            ignored.base(&loader, commit, &mut subject.base_snapshot(workspace, commit)?, &head)?;
        present = ignored.first_seen.clone();
        ignored.record(&head, &base, |folder| present.contains(folder))?;
    }
    if !Journal::has_started(git) {
        Journal::start_empty(git).context("cannot write in the git directory")?;
    }
    Ok(present)
}

/// After a check that found no ignored feature: any that comes later is new. Nothing is written
/// unless a hook is at work, or git would ignore one.
pub fn note_first_run(workspace: &Workspace, subject: &Subject) -> Result<()> {
    let git = workspace.git().filter(|git| subject.commit.is_none() && !Journal::has_started(git));
    let Some((git, folder)) = git.zip(formats::journalled()) else { return Ok(()) };
    let is_expected = std::env::var_os("GIT_INDEX_FILE").is_some()
        || workspace.would_ignore(&format!("{}/any/{}", folder.name, folder.sample))?;
    if is_expected && Snapshot::take_ignored(workspace, &subject.config)?.files.is_empty() {
        // Where this fails, so will the journal, and the check that needs it says so.
        let _ = Journal::start_empty(git);
    }
    Ok(())
}

fn first_sight(folders: &BTreeSet<String>) -> String {
    let names = list(folders.iter().map(|folder| path::file_name(folder)), 4);
    format!(
        "First sight of {names}: recorded in the journal, which later changes are compared with."
    )
}
