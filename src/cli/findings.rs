//! What `check` and `audit` do with their findings: fix them, and print them.

use rustc_hash::FxHashMap;

use super::input::lock;
use super::{Exit, output};
use crate::engine::accept::spent;
use crate::engine::check::Run;
use crate::engine::fix::Plan;
use crate::engine::load::Loader;
use crate::engine::policy::Judged;
use crate::engine::subject::Target;
use crate::error::{Error, Result};
use crate::git::Origin;
use crate::model::finding::Verdict;
use crate::report;
use crate::report::digest::loosening::{self, Loosening};
use crate::report::escape::terminal;
use crate::report::sheet::Sheet;
use crate::rules::files::{NOTHING_PARSED, UNREADABLE_FILE};
use crate::stability::rules::HISTORY_INCOMPLETE;
use crate::text::prose::{count, list};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Apply the safe fixes to the work tree, then check again
    #[arg(long, conflicts_with = "diff")]
    fix: bool,
    /// Show the safe fixes as a diff, and change nothing
    #[arg(long)]
    diff: bool,
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Concise,
    Json,
    Markdown,
    Sarif,
    Github,
    Gitlab,
}

/// A fix that overlaps another waits for the next pass.
const MOST_PASSES: usize = 5;
/// A commit that passes should not fill the screen.
const MOST_NITS: usize = 5;

impl Args {
    pub fn refuse_unless_on_disk(&self, target: &Target) -> Result<()> {
        if (self.fix || self.diff) && !matches!(target, Target::WorkTree) {
            let refusal = "fixes are for the work tree: written from the index or a commit, they would overwrite unstaged edits";
            let help = "drop --staged or --rev, and stage the result yourself";
            return Err(Error::new(refusal).help(help));
        }
        Ok(())
    }

    /// With `quiet`, an approval prints only a few lines, on standard error. With
    /// `drop_spent_waivers`, the fixes also remove the waivers that have done their work.
    pub fn report(
        &self,
        loader: Loader,
        quiet: bool,
        drop_spent_waivers: bool,
        find: impl Fn(&Loader) -> Result<Run>,
    ) -> Result<Exit> {
        let plan = |run: &Run| -> Result<Plan> {
            let mut plan = Plan::for_findings(run.report.counted().map(|judged| &judged.finding));
            if drop_spent_waivers {
                spent::remove(run, &loader, &mut plan)?;
            }
            Ok(plan)
        };
        if self.fix {
            lock(loader.workspace)?;
        }
        let mut run = find(&loader)?;
        for _ in (0..MOST_PASSES).filter(|_| self.fix) {
            let plan = plan(&run)?;
            if plan.mended == 0 {
                break;
            }
            plan.write(&loader.workspace.root)?;
            let fixed = count(plan.mended, "finding");
            output::aside(&format!("Fixed {fixed} in {}", list(plan.paths(), 5)));
            run = find(&loader)?;
        }
        let approved = run.report.verdict() == Verdict::Approved;
        let loosenings = loosening_notes(&run, &loader)?;
        if self.diff {
            let plan = plan(&run)?;
            let mut patch = report::diff::unified(&plan);
            if output::in_actions() {
                patch = report::diff::for_runner(patch);
            }
            output::raw(&patch)?;
            output::aside(&format!("{} fixable with --fix", count(plan.mended, "finding")));
        } else if approved && quiet {
            say_unchecked(&run);
            if run.subject.origin == Origin::Index {
                say_new_nits(&run);
            }
            loosenings.iter().for_each(|note| output::aside(&format!("reqgate: {note}")));
        } else {
            run.report.notes.extend_from_slice(&loosenings);
            self.print(&run, &loader, &loosenings)?;
        }
        // The process ends here, and freeing every parsed document first would only take time.
        std::mem::forget((run, loader));
        Ok(Exit::when(approved))
    }

    fn print(&self, run: &Run, loader: &Loader, loosenings: &[String]) -> Result<()> {
        let report = &run.report;
        // These formats show none of the report's notes.
        for note in loosenings {
            match self.format {
                Format::Github => output::raw(&report::annotations::warning(note))?,
                Format::Sarif | Format::Gitlab => output::aside(&format!("note: {note}")),
                Format::Text | Format::Concise | Format::Json | Format::Markdown => {}
            }
        }
        output::result(&match self.format {
            Format::Text => report::text::full(report, output::wants_colour()),
            Format::Concise => report::text::concise(report),
            Format::Sarif => report::sarif::log(report),
            Format::Github => return output::raw(&report::annotations::commands(report)),
            Format::Gitlab => report::gitlab::code_quality(report),
            Format::Json => report::json::check(run),
            Format::Markdown => report::markdown::report(report, &Sheet::all(&run.status(loader)?)),
        })
    }
}

/// A loosened configuration judges the very change that loosens it, so the reader has to be told.
fn loosening_notes(run: &Run, loader: &Loader) -> Result<Vec<String>> {
    // A change that needed no base touches no configuration.
    if run.bases.is_empty() {
        return Ok(Vec::new());
    }
    let note = |own: &Loosening| format!("the configuration is loosened: {}", terminal(&own.text));
    Ok(loosening::since_base(run, loader.workspace)?.iter().map(note).collect())
}

fn is_unchecked(judged: &Judged) -> bool {
    match judged.finding.rule {
        rule if [&NOTHING_PARSED, &UNREADABLE_FILE].contains(&rule) => judged.new,
        rule => *rule == HISTORY_INCOMPLETE,
    }
}

/// Silence would say that everything was checked.
fn say_unchecked(run: &Run) {
    for Judged { finding, .. } in run.report.counted().filter(|judged| is_unchecked(judged)) {
        let help = finding.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        output::aside(&format!("reqgate: {}: {}{help}", finding.at.path(), finding.message));
    }
}

/// The rules take turns, so that many nits of one cannot hide the only nit of another.
fn say_new_nits(run: &Run) {
    let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
    let nits = run.report.counted().filter(|judged| judged.new && !is_unchecked(judged));
    let mut nits: Vec<_> = nits
        .map(|Judged { finding, .. }| {
            (*seen.entry(finding.rule.name).and_modify(|turn| *turn += 1).or_default(), finding)
        })
        .collect();
    nits.sort_by_key(|(turn, _)| *turn);
    for (index, (_, nit)) in nits.iter().take(MOST_NITS).enumerate() {
        let mut said = format!("reqgate: {}: nit {}: {}", nit.at, nit.rule.name, nit.message);
        if index + 1 == MOST_NITS && nits.len() > MOST_NITS {
            let more = count(nits.len() - MOST_NITS, "more nit");
            said += &format!(" (and {more}: after the commit, see `reqgate check --rev HEAD`)");
        }
        output::aside(&terminal(&said));
    }
}
