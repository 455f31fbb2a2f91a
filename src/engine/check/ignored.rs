//! A journalled folder that git ignores is compared with the journal, and recorded in it once it passes.

use std::collections::{BTreeMap, BTreeSet};

use gix::ObjectId;

use crate::engine::config::Config;
use crate::engine::history::open_journal;
use crate::engine::load::Loader;
use crate::engine::policy::Judged;
use crate::engine::snapshot::Snapshot;
use crate::error::Result;
use crate::formats;
use crate::git::{File, Journal, Origin, Workspace};
use crate::model::finding::Finding;
use crate::model::project::Project;
use crate::model::revisions::Base;
use crate::stability::rules::HISTORY_INCOMPLETE;
use crate::text::path::{self, RepoPath};
use crate::text::prose::{list, shell_word};

/// The files of each feature, by its folder.
type Features = BTreeMap<String, BTreeMap<RepoPath, File>>;

pub struct Ignored {
    journal: Journal,
    recorded: Features,
    on_disk: Features,
    /// Recorded files that the configuration now excludes. They were not seen absent, so they stay.
    excluded: BTreeMap<RepoPath, File>,
    first_seen: BTreeSet<String>,
}

fn by_feature(files: impl IntoIterator<Item = (RepoPath, File)>) -> Features {
    let mut features = Features::new();
    for (path, file) in files {
        if let Some(folder) = formats::folder_of(&path).map(str::to_owned) {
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
        let Some(git) = workspace
            .git()
            .filter(|git| on_disk && (!snapshot.ignored.is_empty() || Journal::exists(git)))
        else {
            return Ok(None);
        };
        let journal = open_journal(git)?;
        let files = snapshot
            .ignored
            .iter()
            .filter_map(|path| Some((path.clone(), snapshot.files.get(path)?.1.clone())));
        let (excluded, recorded): (BTreeMap<_, _>, BTreeMap<_, _>) =
            journal.files()?.into_iter().partition(|(path, _)| config.excludes(path));
        Ok(Some(Self {
            recorded: by_feature(recorded),
            excluded,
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
        let committed: BTreeSet<_> = snapshot
            .files
            .keys()
            .filter_map(|path| formats::folder_of(path).map(str::to_owned))
            .collect();
        // Once a feature is committed, git has its history.
        self.recorded
            .retain(|folder, _| self.on_disk.contains_key(folder) || !committed.contains(folder));
        self.recorded.values().for_each(|files| snapshot.lay(files));
        let mut base = super::base::of(commit, loader.load(snapshot)?, head);

        let is_known =
            |folder: &str| self.recorded.contains_key(folder) || committed.contains(folder);
        let unknown: Vec<_> = self
            .on_disk
            .iter()
            .filter(|(folder, _)| !is_known(&base.moves.earlier(folder)))
            .collect();
        if !unknown.is_empty() {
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
            let folder = formats::folder_of(judged.finding.at.path())
                .and_then(|folder| self.on_disk.get_key_value(folder));
            let Some((folder, _)) = folder.filter(|(folder, _)| !self.first_seen.contains(*folder))
            else {
                continue;
            };
            let help = judged.finding.help.get_or_insert_default();
            *help += &format!(
                "; or, to keep it as it stands, run `reqgate accept {}`",
                shell_word(path::file_name(folder))
            );
            blocked.insert(folder.clone());
        }
        if let Err(error) = self.record(head, base, |folder| !blocked.contains(folder)) {
            let first = self
                .on_disk
                .values()
                .flat_map(|files| files.keys())
                .find_map(|path| head.get(path));
            notes.push(format!("{error}."));
            let message = format!(
                "this state was not recorded, so later changes cannot be checked against it: {error}"
            );
            return Some(
                HISTORY_INCOMPLETE
                    .at(first?.source.top(), message)
                    .help("make that folder writable"),
            );
        }
        if !self.first_seen.is_empty() {
            let names = list(self.first_seen.iter().map(|folder| path::file_name(folder)), 4);
            notes.push(format!("First sight of {names}: recorded in the journal, which later changes are compared with."));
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
        let mut files = self.excluded.clone();
        for feature in crate::model::graph::folders(head) {
            let current = self.on_disk.get(feature.path).filter(|_| passes(feature.path));
            files.extend(
                current
                    .or(self.recorded.get(&*base.moves.earlier(feature.path)))
                    .cloned()
                    .unwrap_or_default(),
            );
        }
        self.journal.record(&files)
    }
}
