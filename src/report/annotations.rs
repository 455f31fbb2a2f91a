//! Workflow commands, which GitHub shows beside the lines of a change.

use itertools::Itertools;

use super::escape::terminal;
use super::public;
use crate::engine::check::Report;
use crate::engine::policy::Judged;
use crate::text::prose::shorten;

/// The runner cuts a message at 4,096 characters, and the help comes last.
const PART: usize = 2000;

/// Worst first, because GitHub keeps only ten of each level. Nits are notices, which leaves the
/// warnings for what went wrong with the run.
pub fn commands(report: &Report) -> String {
    report.counted().sorted_by_key(|judged| (!judged.fails, judged.severity)).map(command).collect()
}

pub fn warning(message: &str) -> String {
    format!("::warning title=reqgate::{}\n", data(message))
}

pub fn error(message: &str) -> String {
    format!("::error title=reqgate::{}\n", data(message))
}

fn command(judged: &Judged) -> String {
    let finding = &judged.finding;
    let (start, end) = (finding.at.start(), finding.at.end());
    // The runner drops the columns of anything longer than a line.
    let columns = format!(",col={},endColumn={}", start.column, end.column);
    let columns = if start.line == end.line { &columns } else { "" };
    let (message, help) = public::wording(finding);
    let help = help.map(|help| format!("%0Ahelp: {}", data(help))).unwrap_or_default();
    format!(
        "::{} file={},line={},endLine={}{columns},title={}::{}{help}\n",
        if judged.fails { "error" } else { "notice" },
        property(finding.at.path()),
        start.line,
        end.line,
        property(&format!("{} {}", judged.severity, finding.rule.name)),
        data(message),
    )
}

fn encode(text: &str) -> String {
    let text = text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    terminal(&text).replace("##[", "## [")
}

fn data(text: &str) -> String {
    encode(&shorten(text, PART))
}

fn property(text: &str) -> String {
    encode(text).replace(':', "%3A").replace(',', "%2C")
}
