//! A check's report for a terminal, in full and one line to a finding.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::escape::{self, terminal};
use super::excerpt::Excerpt;
use super::place;
use crate::engine::check::Report;
use crate::engine::policy::Judged;
use crate::model::finding::Verdict;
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
    let mut nits: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut blocking = Vec::new();
    let existing: Vec<_> = report.counted().filter(|own| !own.new && !report.is_audit).collect();
    let is_grouped = existing.len() > EXISTING_IN_FULL && files(&existing).len() > 1;
    if is_grouped {
        out += &grouped(&existing);
    }
    for judged in report.counted().filter(|judged| judged.new || !is_grouped) {
        if judged.severity.blocks() {
            &mut blocking
        } else {
            nits.entry(judged.finding.rule.name).or_default()
        }
        .push(judged);
    }
    for (rule, nits) in nits {
        match nits.len() {
            ..=NITS_IN_FULL => {
                nits.iter().for_each(|nit| diagnostic(&handler, nit, &fix, &mut out))
            }
            _ => folded(rule, &nits, &mut out),
        }
    }
    // What blocks comes last, beside the verdict, where the eye lands.
    blocking.sort_by_key(|judged| judged.severity);
    let (first, rest) = blocking.split_at(blocking.len().min(BLOCKING_IN_FULL));
    first.iter().for_each(|judged| diagnostic(&handler, judged, &fix, &mut out));
    if !rest.is_empty() {
        out += &format!(
            "  … and {}; `--format concise` lists them all\n\n",
            count(rest.len(), "more blocking finding")
        );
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

/// What an old project has gathered: a line for each rule, worst first, with examples of what blocks.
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

fn headline(judged: &Judged) -> String {
    format!("{} {}: {}", judged.severity, judged.finding.rule.name, judged.finding.message)
}

fn ending(report: &Report, colour: bool) -> String {
    let notes = escape::lines(report.notes.iter().map(|note| format!("note: {note}")));
    let verdict = match (report.verdict(), colour) {
        (verdict, false) => verdict.to_string(),
        (verdict @ Verdict::Approved, true) => format!("\x1b[1;32m{verdict}\x1b[0m"),
        (verdict, true) => format!("\x1b[1;31m{verdict}\x1b[0m"),
    };
    format!("{notes}{}.\n{verdict}: {}\n", terminal(&report.scope), report.tally())
}

fn folded(rule: &str, nits: &[&Judged], out: &mut String) {
    *out += &format!("  ☞ nit {rule}, {} times\n", nits.len());
    for Judged { finding, .. } in nits.iter().take(FOLDED_LINES) {
        *out += &format!("    {}\n", terminal(&format!("{}: {}", place(finding), finding.message)));
    }
    if nits.len() > FOLDED_LINES {
        *out += &format!(
            "    … and {} more; `--format concise` lists them all\n",
            nits.len() - FOLDED_LINES
        );
    }
    *out += &format!("  help: `reqgate explain {rule}`\n\n");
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
    let shown = ShownFinding {
        headline: terminal(&headline(judged)).into_owned(),
        blocks: judged.severity.blocks(),
        excerpt: quotable.then(|| Excerpt::new(&labelled)),
    };
    let mut drawn = String::new();
    let complete = handler.render_report(&mut drawn, &shown).is_ok();
    for line in drawn.lines().filter(|line| !line.is_empty()) {
        *out += line.trim_end();
        out.push('\n');
    }
    let mut say = |line: &str| *out += &format!("  {}\n", terminal(line));
    if !quotable || !complete {
        say(&format!("  {}", place(finding)));
    }
    far.iter().for_each(|related| say(&format!("{}: {}", related.at, related.label)));
    if finding.related.len() > MOST_RELATED {
        say(&format!(
            "… and {} more; `--format json` lists them all",
            finding.related.len() - MOST_RELATED
        ));
    }
    finding.help.iter().for_each(|help| say(&format!("help: {help}")));
    if !finding.fix.is_empty() {
        say(fix);
    }
    finding.waiver_hint.iter().for_each(|hint| say(hint));
    out.push('\n');
}

#[derive(Debug)]
struct ShownFinding {
    headline: String,
    blocks: bool,
    excerpt: Option<(Excerpt, Vec<LabeledSpan>)>,
}

impl Display for ShownFinding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline)
    }
}

impl std::error::Error for ShownFinding {}

impl Diagnostic for ShownFinding {
    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.blocks { miette::Severity::Error } else { miette::Severity::Advice })
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt.as_ref()?.0)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.as_ref()?.1.iter().cloned()))
    }
}
