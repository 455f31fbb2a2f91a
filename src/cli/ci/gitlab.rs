//! How GitLab CI shows a check: the job's log, and a Code Quality report.

use std::cmp::Reverse;
use std::path::Path;

use itertools::Itertools;

use super::{REPORT_FILE, SARIF_FILE, Service, save};
use crate::engine::check::Report;
use crate::engine::policy::Judged;
use crate::error::Result;
use crate::host::gitlab::job::Job;
use crate::host::unchecked::Unchecked;
use crate::report::digest::Digest;
use crate::report::{escape, gitlab, json, public, sarif};

/// The name that GitLab's own templates use.
const CODE_QUALITY_FILE: &str = "gl-code-quality-report.json";

impl Service for Job {
    /// Those that count, with the worst last, beside the verdict. Others can read a job's log.
    fn findings(&self, report: &Report) -> String {
        let counted = report.counted().sorted_by_key(|judged| Reverse(judged.severity));
        let lines = counted.flat_map(|Judged { finding, severity, .. }| {
            let (message, help) = public::wording(finding);
            let headline = format!("{}: {severity} {}: {message}", finding.at, finding.rule.name);
            [Some(headline), help.map(|help| format!("  help: {help}"))]
        });
        escape::lines(lines.flatten())
    }

    fn warning(&self, message: &str) -> String {
        escape::lines(format!("warning: {message}").lines())
    }

    /// GitLab takes artifacts only from the checkout, so by default only what it shows goes there.
    fn publish(&self, digest: &Digest, report: &Report, folder: Option<&Path>) -> Vec<Result<()>> {
        let mut files = vec![(CODE_QUALITY_FILE, gitlab::code_quality(report))];
        if folder.is_some() {
            files.extend([(REPORT_FILE, digest.to_json()), (SARIF_FILE, sarif::log(report))]);
        }
        let folder = folder.unwrap_or(Path::new("."));
        vec![files.iter().try_for_each(|(file, content)| save(folder, file, content).map(drop))]
    }

    /// There is no Code Quality report, since an empty one would say that everything is fixed.
    fn publish_failure(&self, failure: &Unchecked, folder: Option<&Path>) -> Vec<Result<()>> {
        let saved =
            folder.map(|folder| save(folder, REPORT_FILE, &json::pretty(failure)).map(drop));
        saved.into_iter().collect()
    }
}
