//! From a finished check to its digest.

use std::collections::BTreeMap;

use gix::ObjectId;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Digest, SavedFinding, StatusSheet, TouchedFeature, Weight, changes, loosening, proofs,
};
use crate::engine::check::{Outcome, Report, Run};
use crate::engine::load::Loader;
use crate::engine::status::Status;
use crate::engine::status::features::{FeatureNames, changed_documents, with_folders};
use crate::error::Result;
use crate::formats::project::Base;
use crate::git::Git;
use crate::model::finding::Finding;
use crate::model::matrix::tally;
use crate::report::changes::{IdChange, IdEvent};
use crate::report::public;
use crate::report::sheet::Sheet;
use crate::text::{path, prose};

impl Digest {
    /// `proposed` is the pull request's own head, which links prefer to a test merge.
    pub fn of(run: &Run, loader: &Loader, proposed: Option<ObjectId>) -> Result<Self> {
        let workspace = loader.workspace;
        let links = Linker { run, git: workspace.git(), proposed };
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

        let mut status = run.status(loader)?;
        status.matrix = run.matrix(loader)?;
        let matrix = &status.matrix;
        let sheets = Sheet::all(&status).into_iter().chain(proofs::sheets(matrix));
        let mut digest = Self {
            verdict: run.report.verdict(),
            scope: run.report.scope.clone(),
            is_news: run.head.documents().next().is_some(),
            pull_request: None,
            notes: notes(&run.report, status.all_notes()),
            checks: run.report.checks.iter().map(|own| (own.rule.into(), own.status)).collect(),
            findings,
            withheld,
            transitions: Vec::new(),
            ids: Vec::new(),
            proofs: Vec::new(),
            loosenings: Vec::new(),
            suppressed: Vec::new(),
            tables: sheets.map(|sheet| StatusSheet { touched: true, sheet }).collect(),
            affected: Vec::new(),
            names: FeatureNames::new(&status),
            features: None,
        };
        let mut changed = None;
        // With no base named, there is no change to speak of.
        if let (Some(_), Some(base)) = (run.lineage.target, run.bases.first()) {
            let files = changed.insert(changed_documents(&base.project, &run.head));
            // A git-ignored feature is in no commit, so all of it is new to the reader.
            files.extend(base.journalled.iter().cloned());
            digest.compare(&links, &status, base, files)?;
            digest.compare_proofs(&run.base_matrix(loader)?, matrix, &base.moves);
            digest.affected = run.affected(loader)?;
            digest.affected.retain(|own| !public::is_confidential_file(&own.path));
            digest.is_news |= !digest.affected.is_empty();
            if run.config_changed(workspace)? {
                digest.loosen(loader, &links)?;
            }
        }
        digest.features = Some(digest.touched(&status, changed.as_deref()));
        Ok(digest)
    }

    /// With no list of `changed` documents, every feature.
    fn touched(&self, status: &Status, changed: Option<&[String]>) -> Vec<TouchedFeature> {
        let files = changed.into_iter().flatten().chain(self.proofs.iter().map(|own| &own.path));
        let touched: FxHashSet<_> = files.filter_map(|file| self.names.of(file)).collect();
        let mut features = self.names.features(status);
        features.retain(|own| changed.is_none() || touched.contains(own.name));
        let features = features.into_iter().filter_map(|feature| {
            let rows: Vec<_> = feature.rows().cloned().collect();
            (!rows.is_empty())
                .then(|| TouchedFeature { name: feature.name.into(), tally: tally(&rows) })
        });
        features.collect()
    }

    fn compare(
        &mut self,
        links: &Linker,
        status: &Status,
        base: &Base,
        changed: &[String],
    ) -> Result<()> {
        let run = links.run;
        let before = Status::of(&base.project, None)?;
        self.transitions = changes::transitions(&before, status, &base.moves);
        self.ids = links.ids()?;
        let files: FxHashSet<_> = changed.iter().map(String::as_str).collect();
        let folders: FxHashSet<_> = changed.iter().flat_map(|file| with_folders(file)).collect();
        let earlier: FxHashSet<_> =
            before.tables().map(|old| (old.topic, &old.name, &old.summary)).collect();
        let differing =
            status.tables().filter(|now| !earlier.contains(&(now.topic, &now.name, &now.summary)));
        let differing: FxHashSet<_> = differing.map(|table| (table.topic, &table.name)).collect();
        let moved: FxHashSet<_> =
            self.transitions.iter().map(|own| (&own.scope, &own.id)).collect();
        for StatusSheet { touched, sheet } in &mut self.tables {
            // A folder of another name holds other features too.
            let is_changed = |own: &String| {
                files.contains(&**own)
                    || path::file_name(own) == sheet.name && folders.contains(&**own)
            };
            let mut ids =
                sheet.grids.iter().flat_map(|grid| &grid.rows).filter_map(|row| row.first());
            *touched = differing.contains(&(&*sheet.topic, &sheet.name))
                || sheet.paths.iter().any(is_changed)
                || ids.any(|id| moved.contains(&(&sheet.name, id)));
        }
        self.is_news = !changed.is_empty() || run.report.counted().next().is_some();
        Ok(())
    }

    fn loosen(&mut self, loader: &Loader, links: &Linker) -> Result<()> {
        let run = links.run;
        let before = run.base_config(loader.workspace)?;
        before.waivers.bind(&run.head);
        self.is_news = true;
        let loosenings = loosening::between(&before, &run.subject.config);
        self.loosenings = loosenings.into_iter().map(|loosening| loosening.text).collect();
        let (withheld, shown): (Vec<_>, Vec<_>) = loosening::suppressed(run, loader, &before)?
            .into_iter()
            .partition(public::is_confidential);
        if !withheld.is_empty() {
            let findings = prose::count(withheld.len(), "finding");
            self.loosenings.push(format!("Suppresses {findings} in a security review"));
        }
        for finding in shown {
            let severity = before.severity_of(&finding).unwrap_or(finding.rule.severity);
            self.suppressed
                .push(links.entry(&finding, Weight { severity, new: false, counted: false })?);
        }
        self.suppressed.sort_by_key(|entry| entry.weight.severity);
        Ok(())
    }
}

/// A rule that could not run must not pass for one that found nothing.
fn notes<'a>(report: &'a Report, more: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut notes: Vec<_> = report.notes.iter().chain(more).unique().cloned().collect();
    let mut idle: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for check in report.checks.iter().filter(|check| check.status == Outcome::Warn) {
        let found = report.findings.iter().any(|judged| judged.finding.rule.name == check.rule);
        if !found && !notes.contains(&check.detail) {
            idle.entry(&check.detail).or_default().push(check.rule);
        }
    }
    for (detail, rules) in idle {
        notes.push(format!("{} {detail}", prose::list(rules, 3)));
    }
    notes
}

/// Makes the entries of a digest, each with the commit that a link to its line may name.
struct Linker<'a> {
    run: &'a Run,
    git: Option<&'a Git>,
    proposed: Option<ObjectId>,
}

impl Linker<'_> {
    fn entry(&self, finding: &Finding, weight: Weight) -> Result<SavedFinding> {
        Ok(SavedFinding {
            rule: finding.rule.name.into(),
            weight,
            path: finding.at.path().to_string(),
            line: finding.at.line(),
            commit: self.commit(finding.at.path())?,
            message: finding.message.clone(),
            help: finding.help.clone(),
            waiver_hint: finding.waiver_hint.clone(),
        })
    }

    fn ids(&self) -> Result<Vec<IdChange>> {
        let mut changes = IdChange::all(self.run);
        changes.retain(|change| !public::is_confidential_file(&change.path));
        for document in changes.chunk_by_mut(|a, b| a.path == b.path) {
            let commit = self.commit(&document[0].path)?;
            for change in document {
                change.cited_by.retain(|citer| !public::is_confidential_file(&citer.path));
                change.commit = commit.clone().filter(|_| change.event != IdEvent::Removed);
            }
        }
        Ok(changes)
    }

    /// A line number is right only where the file is the very one that was checked.
    fn commit(&self, path: &str) -> Result<Option<String>> {
        let Some(git) = self.git else { return Ok(None) };
        let checked = match &self.run.subject.commit {
            Some(commit) => git.blob_at(commit.id, path)?,
            None => self.run.head.get(path).and_then(|document| document.content),
        };
        for &commit in self.proposed.iter().chain(self.run.lineage.own.first()) {
            if checked.is_some() && git.blob_at(commit, path)? == checked {
                return Ok(Some(commit.to_string()));
            }
        }
        Ok(None)
    }
}
