//! How much a check has to look at.

use super::{Interest, Request, Run};
use crate::code::paths::may_hold_tests;
use crate::engine::config::Config;
use crate::engine::discovery::classify;
use crate::engine::history::open_journal;
use crate::engine::load::Loader;
use crate::engine::snapshot::Snapshot;
use crate::engine::{code, listing};
use crate::error::Result;
use crate::formats;
use crate::git::{Journal, Origin};
use crate::text::path;

pub enum Workload {
    Nothing,
    /// What a commit adds. These are its test files that may belong to an ID.
    Staged(Vec<String>),
    NewFindings,
    AllFindings,
}

impl Run {
    pub(super) fn workload(&self, loader: &Loader, request: &Request) -> Result<Workload> {
        let workspace = loader.workspace;
        let origin = self.subject.origin;
        if request.all {
            return Ok(Workload::AllFindings);
        }
        if request.base.is_some() {
            return Ok(Workload::NewFindings);
        }
        match request.interest {
            _ if origin == Origin::Index => {}
            Interest::All => return Ok(Workload::AllFindings),
            Interest::New => return Ok(Workload::NewFindings),
            Interest::Blocking => {}
        }
        let Some((git, &head)) = workspace.git().zip(self.lineage.own.first()) else {
            return Ok(Workload::NewFindings);
        };
        // Any Markdown file may be the source that one of ours links to.
        let config = &self.subject.config;
        let matters = |path: &str| {
            path::is_markdown(path)
                || Config::is_file(path)
                || formats::owner(path).is_some_and(|(_, own)| !own.is_journalled)
                || classify(path, config).is_some()
        };
        let changes_in =
            |wanted: &dyn Fn(&str) -> bool| listing::changes(workspace, Some(head), origin, wanted);
        let changes: Vec<_> = if origin == Origin::Index {
            let staged = workspace.index()?.differences(git, git.commit(head)?.tree)?;
            staged.into_iter().map(|own| own.path).collect()
        } else {
            let edited = changes_in(&|own| matters(own) || may_hold_tests(own))?;
            edited.into_iter().map(|own| own.path).collect()
        };
        // `pre-commit run --all-files` looks like this, and must not pass for want of a change.
        let is_committing = std::env::var_os("GIT_INDEX_FILE").is_some();
        if changes.is_empty() && origin == Origin::Index && !is_committing {
            return Ok(Workload::AllFindings);
        }
        if !loader.results.is_empty() {
            return Ok(Workload::NewFindings);
        }
        let tests = match changes.iter().any(|own| may_hold_tests(own)) {
            true => code::touched_tests(workspace, config, &changes_in(&may_hold_tests)?),
            false => Vec::new(),
        };
        let idle = !request.thorough
            && tests.is_empty()
            && request.paths.is_empty()
            && self.lineage.own.len() == 1
            && !changes.iter().any(|change| matters(change))
            && Snapshot::take_ignored(workspace, config)?.files.is_empty()
            && (!Journal::exists(git) || open_journal(git)?.files()?.is_empty());
        Ok(if idle { Workload::Nothing } else { Workload::Staged(tests) })
    }
}
