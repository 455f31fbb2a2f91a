//! From a finished check to its digest.

use std::collections::BTreeMap;

use gix::ObjectId;

use super::{Digest, SavedFinding, Table, Weight, changes, loosening};
use crate::engine::check::{Outcome, Report, Run};
use crate::engine::load::Loader;
use crate::engine::status::Status;
use crate::error::Result;
use crate::git::Git;
use crate::model::finding::Finding;
use crate::model::project::Project;
use crate::model::revisions::Base;
use crate::report::public;
use crate::report::sheet::Sheet;
use crate::text::{path, prose};

impl Digest {
    /// `proposed` is the pull request's own head, which links prefer to a test merge.
    pub fn of(run: &Run, loader: &Loader, proposed: Option<ObjectId>) -> Result<Self> {
        let workspace = loader.workspace;
        let links = Links { run, git: workspace.git(), proposed };
        let mut judged: Vec<_> = run.report.findings.iter().collect();
        judged.sort_by_key(|judged| (!judged.counts, judged.severity));
        let (mut findings, mut withheld) = (Vec::new(), Vec::new());
        for judged in judged {
            let weight =
                Weight { severity: judged.severity, new: judged.new, counted: judged.counts };
            match public::is_confidential(&judged.finding) {
                true => withheld.push(weight),
                false => findings.push(links.entry(&judged.finding, weight)?),
            }
        }

        let status = run.status(loader)?;
        let mut digest = Self {
            verdict: run.report.verdict(),
            scope: run.report.scope.clone(),
            is_news: run.head.documents().next().is_some(),
            pull_request: None,
            notes: notes(&run.report, &status),
            checks: run
                .report
                .checks
                .iter()
                .map(|check| (check.rule.into(), check.status))
                .collect(),
            findings,
            withheld,
            transitions: Vec::new(),
            ids: Vec::new(),
            loosenings: Vec::new(),
            suppressed: Vec::new(),
            tables: Sheet::all(&status)
                .into_iter()
                .map(|sheet| Table { touched: true, sheet })
                .collect(),
        };
        // With no base named, there is no change to speak of.
        if let (Some(_), Some(base)) = (run.lineage.target, run.bases.first()) {
            digest.compare(run, &status, base)?;
            if run.config_changed(workspace)? {
                digest.loosen(loader, &links)?;
            }
        }
        Ok(digest)
    }

    fn compare(&mut self, run: &Run, status: &Status, base: &Base) -> Result<()> {
        let before = Status::of(&base.project, None)?;
        self.transitions = changes::transitions(&before, status, &base.moves);
        self.ids = changes::ids(run);
        let mut changed = changed_paths(&base.project, &run.head);
        // A git-ignored feature is in no commit, so all of it is new to the reader.
        changed.extend(base.journalled.iter().map(String::as_str));
        let earlier = Sheet::all(&before);
        let is_touched = |sheet: &Sheet| {
            let drawn_on = |file: &&str| sheet.paths.iter().any(|own| path::is_within(file, own));
            !earlier.iter().any(|old| (&old.name, &old.summary) == (&sheet.name, &sheet.summary))
                || self.transitions.iter().any(|transition| transition.scope == sheet.name)
                || changed.iter().any(drawn_on)
        };
        self.tables.iter_mut().for_each(|table| table.touched = is_touched(&table.sheet));
        self.is_news = !changed.is_empty() || run.report.counted().next().is_some();
        Ok(())
    }

    fn loosen(&mut self, loader: &Loader, links: &Links) -> Result<()> {
        let run = links.run;
        let before = run.base_config(loader.workspace)?;
        self.is_news = true;
        self.loosenings = loosening::between(&before, &run.subject.config);
        let (withheld, shown): (Vec<_>, Vec<_>) = loosening::suppressed(run, loader, &before)?
            .into_iter()
            .partition(public::is_confidential);
        if !withheld.is_empty() {
            let findings = prose::count(withheld.len(), "finding");
            self.loosenings.push(format!("Suppresses {findings} in a security review"));
        }
        for finding in shown {
            let severity = before.severity(finding.rule).unwrap_or(finding.rule.severity);
            self.suppressed
                .push(links.entry(&finding, Weight { severity, new: false, counted: false })?);
        }
        self.suppressed.sort_by_key(|entry| entry.weight.severity);
        Ok(())
    }
}

/// A rule that could not run must not pass for one that found nothing.
fn notes(report: &Report, status: &Status) -> Vec<String> {
    let mut notes: Vec<_> = report.notes.iter().chain(&status.notes).cloned().collect();
    let mut idle: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for check in report.checks.iter().filter(|check| check.status == Outcome::Warn) {
        let found = report.findings.iter().any(|judged| judged.finding.rule.name == check.rule);
        if !found && !notes.contains(&check.detail) {
            idle.entry(&check.detail).or_default().push(check.rule);
        }
    }
    notes.extend(
        idle.into_iter().map(|(detail, rules)| format!("{} {detail}", prose::list(rules, 3))),
    );
    notes
}

fn changed_paths<'a>(base: &'a Project, head: &'a Project) -> Vec<&'a str> {
    let edited = head.documents().filter(|document| {
        !base.get(document.path()).is_some_and(|old| old.has_same_content(document))
    });
    let removed = base.documents().filter(|document| head.get(document.path()).is_none());
    edited.chain(removed).map(|document| &**document.path()).collect()
}

struct Links<'a> {
    run: &'a Run,
    git: Option<&'a Git>,
    proposed: Option<ObjectId>,
}

impl Links<'_> {
    fn entry(&self, finding: &Finding, weight: Weight) -> Result<SavedFinding> {
        Ok(SavedFinding {
            rule: finding.rule.name.into(),
            weight,
            path: finding.at.path().to_string(),
            line: finding.at.line(),
            commit: self.commit(finding.at.path())?.map(|commit| commit.to_string()),
            message: finding.message.clone(),
            help: finding.help.clone(),
        })
    }

    /// A line number is right only where the file is the very one that was checked.
    fn commit(&self, path: &str) -> Result<Option<ObjectId>> {
        let Some(git) = self.git else { return Ok(None) };
        let checked = match &self.run.subject.commit {
            Some(commit) => git.blob_at(commit.id, path)?,
            None => self.run.head.get(path).and_then(|document| document.content),
        };
        for &commit in self.proposed.iter().chain(self.run.lineage.own.first()) {
            if checked.is_some() && git.blob_at(commit, path)? == checked {
                return Ok(Some(commit));
            }
        }
        Ok(None)
    }
}
