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
    pub(super) fn extent(&self, loader: &Loader, request: &Request) -> Result<Workload> {
        let workspace = loader.workspace;
        let origin = self.subject.origin;
        let is_by_change = origin == Origin::Index || request.interest == Interest::Blocking;
        let (true, None, Some(git), Some(&head), false) =
            (is_by_change, &request.base, workspace.git(), self.lineage.own.first(), request.all)
        else {
            let is_new_only = request.base.is_some()
                || origin == Origin::Index
                || request.interest != Interest::All;
            return Ok(if is_new_only && !request.all {
                Workload::NewFindings
            } else {
                Workload::AllFindings
            });
        };
        // Any Markdown file may be the source that one of ours links to.
        let config = &self.subject.config;
        let matters = |path: &str| {
            path::is_markdown(path)
                || Config::is_file(path)
                || formats::owner(path).is_some_and(|(_, own)| !own.is_journalled)
                || classify(path, config).is_some()
        };
        let changes: Vec<_> = match origin {
            Origin::Index => workspace
                .index()?
                .differences(git, git.commit(head)?.tree)?
                .into_iter()
                .map(|own| own.path)
                .collect(),
            _ => listing::changes(workspace, Some(head), origin, &|own| {
                matters(own) || may_hold_tests(own)
            })?
            .into_iter()
            .map(|own| own.path)
            .collect(),
        };
        // `pre-commit run --all-files` looks like this, and must not pass for want of a change.
        if changes.is_empty()
            && origin == Origin::Index
            && std::env::var_os("GIT_INDEX_FILE").is_none()
        {
            return Ok(Workload::AllFindings);
        }
        if !loader.results.is_empty() {
            return Ok(Workload::NewFindings);
        }
        let tests = match changes.iter().any(|own| may_hold_tests(own)) {
            true => code::touched_tests(
                workspace,
                config,
                &listing::changes(workspace, Some(head), origin, &may_hold_tests)?,
            ),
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
