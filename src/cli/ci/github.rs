//! How GitHub Actions shows a check: annotations, the job summary and the step's outputs.

use std::path::Path;

use super::{REPORT_FILE, SARIF_FILE, Service, save};
use crate::cli::{Exit, output};
use crate::engine::check::Report;
use crate::error::Result;
use crate::host::github::event::Event;
use crate::host::github::{page_of_this_run, runner};
use crate::host::sticky::Posted;
use crate::host::unchecked::Unchecked;
use crate::model::finding::Verdict;
use crate::report::digest::{Counts, Digest};
use crate::report::{annotations, comment, json, sarif};

pub fn approve_deletion() -> Result<Exit> {
    output::result("Nothing to check: this push deleted a branch or tag\n")?;
    runner::set_output("verdict", &Verdict::Approved.to_string()).map(|()| Exit::Approved)
}

impl Service for Event {
    fn findings(&self, report: &Report) -> String {
        annotations::commands(report)
    }

    fn warning(&self, message: &str) -> String {
        annotations::warning(message)
    }

    fn publish(&self, digest: &Digest, report: &Report, folder: Option<&Path>) -> Vec<Result<()>> {
        let files =
            [("report", REPORT_FILE, digest.to_json()), ("sarif", SARIF_FILE, sarif::log(report))];
        vec![
            runner::summarise(|room| comment::within(room, digest, page_of_this_run().as_deref())),
            set_counts(digest),
            hand_over(folder, &files),
        ]
    }

    fn publish_failure(&self, failure: &Unchecked, folder: Option<&Path>) -> Vec<Result<()>> {
        vec![
            output::raw(&annotations::error(&failure.could_not_run)),
            runner::summarise(|_| comment::not_checked(&failure.could_not_run)),
            hand_over(folder, &[("report", REPORT_FILE, json::pretty(failure))]),
        ]
    }

    fn commented(&self, posted: &Posted) -> Result<()> {
        posted.url.as_ref().map_or(Ok(()), |url| runner::set_output("comment-url", url))
    }
}

fn set_counts(digest: &Digest) -> Result<()> {
    let Counts { critical, major, nits, existing } = digest.counts();
    runner::set_output("verdict", &digest.verdict.to_string())?;
    let counts = [("critical", critical), ("major", major), ("nits", nits), ("existing", existing)];
    counts.iter().try_for_each(|(name, n)| runner::set_output(name, &n.to_string()))
}

/// Saves each file, and sets an output to its path.
fn hand_over(folder: Option<&Path>, files: &[(&str, &str, String)]) -> Result<()> {
    let folder = folder.map_or_else(runner::scratch_folder, |folder| Ok(folder.into()))?;
    files.iter().try_for_each(|(output, file, content)| {
        runner::set_output(output, &save(&folder, file, content)?.to_string_lossy())
    })
}
