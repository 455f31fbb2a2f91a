//! A check's report for a terminal, in full and one line to a finding.

use std::collections::{BTreeMap, BTreeSet};

use miette::{GraphicalReportHandler, GraphicalTheme, MietteDiagnostic, Severity};

use super::escape::{self, terminal};
use super::excerpt::Excerpt;
use crate::engine::check::Report;
use crate::engine::policy::Judged;
use crate::model::finding::{Finding, Verdict};
use crate::text::prose::{count, shell_word, shorten};

/// More nits of one rule than this are folded into that many lines.
const NITS_IN_FULL: usize = 2;
const FOLDED_LINES: usize = 3;
const BLOCKING_IN_FULL: usize = 50;
const MOST_RELATED: usize = 10;
/// More existing findings than this, in several files, are grouped by rule.
const EXISTING_IN_FULL: usize = 5;
/// How many findings that block are given as examples, among all the groups.
const EXAMPLES: usize = 6;
const MESSAGE_CHARS: usize = 144;

pub fn full(report: &Report, colour: bool) -> String {
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler =
        GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_context_lines(0);
    let mut out = String::new();
    let base = report.base.as_deref().map(|base| format!(" --base {}", shell_word(base)));
    let command = if report.is_audit { "audit" } else { "check" };
    let fix = format!("fixable with `reqgate {command} --fix{}`", base.unwrap_or_default());
    let existing: Vec<_> = report.counted().filter(|own| !own.new && !report.is_audit).collect();
    let is_grouped = existing.len() > EXISTING_IN_FULL && files(&existing).len() > 1;
    if is_grouped {
        out += &grouped(&existing);
    }
    let shown = report.counted().filter(|judged| judged.new || !is_grouped);
    let (mut blocking, mut nits): (Vec<_>, Vec<_>) = shown.partition(|own| own.severity.blocks());
    nits.sort_by_key(|nit| nit.finding.rule.name);
    for nits in nits.chunk_by(|a, b| a.finding.rule.name == b.finding.rule.name) {
        if nits.len() > NITS_IN_FULL {
            out += &folded(nits);
        } else {
            nits.iter().for_each(|nit| diagnostic(&handler, nit, &fix, &mut out));
        }
    }
    // What blocks comes last, beside the verdict, where the eye lands.
    blocking.sort_by_key(|judged| judged.severity);
    let (first, rest) = blocking.split_at(blocking.len().min(BLOCKING_IN_FULL));
    first.iter().for_each(|judged| diagnostic(&handler, judged, &fix, &mut out));
    if !rest.is_empty() {
        let more = count(rest.len(), "more blocking finding");
        out += &format!("  … and {more}; `--format concise` lists them all\n\n");
    }
    if !existing.is_empty() {
        out += "Old findings need not be mended first. To guard the project from here on:\n  \
                reqgate install    adds a git hook that stops new findings only\n  \
                reqgate audit      finds the citations that past commits left behind\n\n";
    }
    out + &ending(report, colour)
}

fn files<'a>(findings: &[&'a Judged]) -> BTreeSet<&'a str> {
    findings.iter().map(|judged| &**judged.finding.at.path()).collect()
}

/// Many existing findings: a line for each rule, worst first, with examples of what blocks.
fn grouped(existing: &[&Judged]) -> String {
    let mut rules: BTreeMap<_, Vec<&Judged>> = BTreeMap::new();
    for &judged in existing {
        rules.entry((judged.severity, judged.finding.rule.name)).or_default().push(judged);
    }
    let blocking = rules.keys().filter(|(severity, _)| severity.blocks()).count();
    let examples = (EXAMPLES / blocking.max(1)).clamp(1, FOLDED_LINES);
    let mut out = format!("{}, by rule:\n\n", count(existing.len(), "existing finding"));
    for ((severity, rule), own) in &rules {
        let sign = if severity.blocks() { '×' } else { '☞' };
        let extent = match own.len() {
            1 => "once".into(),
            times => format!("{times} times in {}", count(files(own).len(), "file")),
        };
        out += &format!("  {sign} {severity} {rule}, {extent}\n");
        if !severity.blocks() && own.len() > 1 {
            out += &format!("      {}\n", own[0].finding.rule.summary);
            continue;
        }
        for Judged { finding, .. } in own.iter().take(examples) {
            let message = shorten(&finding.message, MESSAGE_CHARS);
            out +=
                &format!("      {}\n        {}\n", terminal(&place(finding)), terminal(&message));
        }
    }
    out += "\n`reqgate check FILE` shows a file's findings in full, `--format concise` lists\n\
            them all, and `reqgate explain RULE` explains a rule.\n";
    let fixable = existing.iter().filter(|judged| !judged.finding.fix.is_empty()).count();
    if fixable > 0 {
        out += &format!("`reqgate check --fix` mends {fixable} of them.\n");
    }
    out + "\n"
}

pub fn concise(report: &Report) -> String {
    let line = |judged: &Judged| format!("{}: {}", place(&judged.finding), headline(judged));
    escape::lines(report.counted().map(line)) + &ending(report, false)
}

/// `path:line:column`, which terminals and editors can follow.
fn place(finding: &Finding) -> String {
    let start = finding.at.start();
    format!("{}:{}:{}", finding.at.path(), start.line, start.column)
}

fn headline(judged: &Judged) -> String {
    format!("{} {}: {}", judged.severity, judged.finding.rule.name, judged.finding.message)
}

fn ending(report: &Report, colour: bool) -> String {
    let notes = escape::lines(report.notes.iter().map(|note| format!("note: {note}")));
    let verdict = report.verdict();
    let hue = if verdict == Verdict::Approved { 32 } else { 31 };
    let verdict =
        if colour { format!("\x1b[1;{hue}m{verdict}\x1b[0m") } else { verdict.to_string() };
    format!("{notes}{}.\n{verdict}: {}\n", terminal(&report.scope), report.tally())
}

/// Many nits of one rule, in a few lines.
fn folded(nits: &[&Judged]) -> String {
    let rule = nits[0].finding.rule.name;
    let mut lines = vec![format!("  ☞ nit {rule}, {} times", nits.len())];
    for Judged { finding, .. } in nits.iter().take(FOLDED_LINES) {
        lines.push(format!("    {}: {}", place(finding), finding.message));
    }
    if let Some(more @ 1..) = nits.len().checked_sub(FOLDED_LINES) {
        lines.push(format!("    … and {more} more; `--format concise` lists them all"));
    }
    escape::lines(lines) + &format!("  help: `reqgate explain {rule}`\n\n")
}

fn diagnostic(handler: &GraphicalReportHandler, judged: &Judged, fix: &str, out: &mut String) {
    let finding = &judged.finding;
    let quotable = !finding.at.source.text.is_empty();
    let related = finding.related.iter().take(MOST_RELATED);
    let (near, far): (Vec<_>, Vec<_>) = related.partition(|related| {
        quotable
            && std::sync::Arc::ptr_eq(&related.at.source, &finding.at.source)
            && related.at.line() != finding.at.line()
    });
    let labelled = near.iter().map(|related| (&related.at, Some(related.label.as_str())));
    let labelled: Vec<_> =
        [(&finding.at, finding.label.as_deref())].into_iter().chain(labelled).collect();
    let severity = if judged.severity.blocks() { Severity::Error } else { Severity::Advice };
    let shown = MietteDiagnostic::new(terminal(&headline(judged))).with_severity(severity);
    let shown = if quotable {
        let (excerpt, labels) = Excerpt::new(&labelled);
        miette::Report::new(shown.with_labels(labels)).with_source_code(excerpt)
    } else {
        miette::Report::new(shown)
    };
    let mut drawn = String::new();
    let complete = handler.render_report(&mut drawn, &*shown).is_ok();
    for line in drawn.lines().filter(|line| !line.is_empty()) {
        *out += line.trim_end();
        out.push('\n');
    }
    let mut say = |line: &str| *out += &format!("  {}\n", terminal(line));
    if !quotable || !complete {
        say(&format!("  {}", place(finding)));
    }
    far.iter().for_each(|related| say(&format!("{}: {}", related.at, related.label)));
    if let Some(more @ 1..) = finding.related.len().checked_sub(MOST_RELATED) {
        say(&format!("… and {more} more; `--format json` lists them all"));
    }
    for (place, line) in finding.help.iter().flat_map(|help| help.lines()).enumerate() {
        say(&format!("{:5} {line}", if place == 0 { "help:" } else { "" }));
    }
    if !finding.fix.is_empty() {
        say(fix);
    }
    finding.waiver_hint.iter().for_each(|hint| say(hint));
    out.push('\n');
}
