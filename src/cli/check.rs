//! `reqgate check`

use std::path::PathBuf;

use super::input::{Input, locate};
use super::{Exit, output};
use crate::engine::check::{self, Request, Target};
use crate::engine::fix::Plan;
use crate::error::{Error, Result};
use crate::formats::shared::files::{NOTHING_PARSED, UNREADABLE_FILE};
use crate::git::Workspace;
use crate::model::finding::Verdict;
use crate::report;
use crate::report::sheet::Sheet;
use crate::stability::rules::HISTORY_INCOMPLETE;
use crate::text::prose::{count, list};

#[derive(clap::Args)]
pub struct Args {
    /// Report only findings in these files or folders; everything is still read
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    input: Input,
    /// Count only what is new since the merge base with REV
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Count existing findings too
    #[arg(long)]
    all: bool,
    /// Fail on nits too
    #[arg(long)]
    strict: bool,
    /// Apply the safe fixes to the work tree, then check again
    #[arg(long, conflicts_with = "diff")]
    fix: bool,
    /// Show the safe fixes as a diff, and change nothing
    #[arg(long)]
    diff: bool,
    /// Print nothing when the verdict is APPROVED
    #[arg(long, short)]
    quiet: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Concise,
    Json,
    Markdown,
    Sarif,
    Github,
    Gitlab,
}

const MOST_PASSES: usize = 5;

/// What `pre-commit run --from-ref A --to-ref B` asks for. Nothing is staged then.
fn framework_range() -> Option<(String, String)> {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let range = variable("PRE_COMMIT_FROM_REF").zip(variable("PRE_COMMIT_TO_REF"));
    range.filter(|_| variable("GIT_INDEX_FILE").is_none())
}

pub fn run(args: &Args) -> Result<Exit> {
    if (args.fix || args.diff) && !matches!(args.input.target(), Target::WorkTree) {
        let refusal = "fixes are for the work tree: written from the index or a commit, they would overwrite unstaged edits";
        return Err(
            Error::new(refusal).help("drop --staged or --rev, and stage the result yourself")
        );
    }
    let workspace = Workspace::discover()?;
    let loader = args.input.loader(&workspace)?;
    let (target, base) = match (args.input.target(), &args.base, framework_range()) {
        (Target::Staged, None, Some((from, to))) => (Target::Revision(to), Some(from)),
        (target, base, _) => (target, base.clone()),
    };
    let request = Request {
        target,
        base,
        all: args.all,
        strict: args.strict,
        paths: args.paths.iter().map(|path| locate(&workspace, path)).collect::<Result<_>>()?,
        thorough: args.format == Format::Markdown,
    };
    let mut run = check::run(&loader, &request)?;
    if args.diff {
        let plan = Plan::for_findings(run.report.counted().map(|judged| &judged.finding));
        output::result(&report::diff::unified(&plan))?;
        output::aside(&format!("--fix would mend {}", count(plan.mended, "finding")));
        return Ok(Exit::when(run.report.verdict() == Verdict::Approved));
    }
    // A fix that overlaps another waits for the next pass.
    for _ in (0..MOST_PASSES).filter(|_| args.fix) {
        let plan = Plan::for_findings(run.report.counted().map(|judged| &judged.finding));
        if plan.mended == 0 {
            break;
        }
        plan.write(&workspace.root)?;
        output::aside(&format!(
            "Fixed {} in {}",
            count(plan.mended, "finding"),
            list(plan.paths(), 5)
        ));
        run = check::run(&loader, &request)?;
    }
    let report = &run.report;
    let approved = report.verdict() == Verdict::Approved;
    if approved && args.quiet {
        // Silence would say that everything was checked.
        let unchecked = report
            .counted()
            .filter(|judged| match judged.finding.rule {
                rule if *rule == NOTHING_PARSED => judged.new,
                rule => *rule == HISTORY_INCOMPLETE || *rule == UNREADABLE_FILE && judged.new,
            })
            .map(|judged| &judged.finding);
        unchecked.for_each(|finding| {
            let help = finding.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
            output::aside(&format!("reqgate: {}: {}{help}", finding.at.path(), finding.message))
        });
    } else {
        output::result(&match args.format {
            Format::Text => report::text::full(report, output::wants_colour()),
            Format::Concise => report::text::concise(report),
            Format::Sarif => report::sarif::log(report),
            Format::Github => {
                return output::raw(&report::annotations::commands(report))
                    .map(|()| Exit::when(approved));
            }
            Format::Gitlab => report::gitlab::code_quality(report),
            Format::Json => report::json::check(&run),
            Format::Markdown => {
                report::markdown::report(report, &Sheet::all(&run.status(&loader)?))
            }
        })?;
    }
    // The process ends here, and freeing every parsed document first would only take time.
    std::mem::forget((run, loader));
    Ok(Exit::when(approved))
}
