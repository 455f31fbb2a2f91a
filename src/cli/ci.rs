//! `reqgate ci`

use std::path::{Path, PathBuf};

use super::input::Input;
use super::{Exit, output};
use crate::engine::check::{self, Report, Request, Target};
use crate::engine::load::Loader;
use crate::error::{Context, Error, Result};
use crate::git::Workspace;
use crate::host::github::event::{Comparison, Event};
use crate::host::github::{Repository, runner};
use crate::host::sticky;
use crate::model::finding::Verdict;
use crate::report::digest::Digest;
use crate::report::{annotations, comment, escape, sarif};

#[derive(clap::Args)]
#[command(mut_arg("staged", |staged| staged.hide(true)))]
pub struct Args {
    /// Do not post the pull-request comment
    #[arg(long)]
    no_comment: bool,
    #[command(flatten)]
    input: Input,
    /// Compare with REV instead of the event's base
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Count existing findings too
    #[arg(long)]
    all: bool,
    /// Fail on nits too
    #[arg(long)]
    strict: bool,
    /// Where report.json and reqgate.sarif go; a new folder in RUNNER_TEMP when absent
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let event = Event::of_this_run()?;
    if event.deletes_a_ref() {
        output::result("Nothing to check: this push deleted a branch or tag\n")?;
        return runner::set_output("verdict", &Verdict::Approved.to_string())
            .map(|()| Exit::Approved);
    }
    let checked = Workspace::discover().and_then(|workspace| {
        let loader = args.input.loader(&workspace)?;
        let run = check_event(args, &event, &loader)?;
        Ok((Digest::of(&run, &loader, event.proposed())?, run))
    });
    let (mut digest, run) = checked.or_else(|error| {
        announce_failure(args, &event, &error)?;
        Err(error)
    })?;
    digest.pull_request = event.pull_request();

    output::raw(&annotations::commands(&run.report))?;
    output::result(&log(&digest, &run.report))?;
    let repository = Repository::of_this_run();
    let web = repository.as_ref().map(Repository::web_url);
    // From here on nothing may change the exit status, which is the verdict's.
    warn_if_failed(runner::summarise(|room| comment::within(room, &digest, web.as_deref())))?;
    warn_if_failed(save(args.output_dir.as_deref(), &digest, &run.report))?;
    if let Some(number) = digest.pull_request.filter(|_| !args.no_comment) {
        warn_if_failed(post(repository.as_ref(), number, &digest))?;
    }
    Ok(Exit::when(digest.verdict == Verdict::Approved))
}

/// Says in each place that shows a verdict that there is none.
fn announce_failure(args: &Args, event: &Event, error: &Error) -> Result<()> {
    output::raw(&annotations::error(&error.to_string()))?;
    warn_if_failed(runner::summarise(|_| comment::not_checked(error)))?;
    match Repository::of_this_run().zip(event.pull_request()).filter(|_| !args.no_comment) {
        Some((repository, number)) => {
            warn_if_failed(sticky::withdraw(&repository, number, error).map(drop))
        }
        None => Ok(()),
    }
}

/// Checks a commit and not the disk, which a sparse checkout or an earlier step may have changed.
fn check_event(args: &Args, event: &Event, loader: &Loader) -> Result<check::Run> {
    let git = loader.workspace.require_git("`reqgate ci`")?;
    let revision = match args.input.target() {
        Target::Revision(revision) => revision,
        Target::WorkTree => "HEAD".into(),
        Target::Staged => {
            return Err(Error::new("`reqgate ci` checks a commit, and not the index"));
        }
    };
    let checked = git.commit(git.resolve(&revision)?)?;
    event.refuse_other_content(git, &checked)?;
    let comparison = match &args.base {
        Some(base) => Comparison::With(base.clone()),
        None => event.comparison(git, &checked)?,
    };
    let (base, note) = match comparison {
        Comparison::With(base) => (Some(base), None),
        Comparison::Alone(reason) => (None, Some(format!("{reason}, so every finding counts."))),
    };
    let request = Request {
        target: Target::Revision(revision),
        base,
        all: args.all,
        strict: args.strict,
        thorough: true,
        ..Request::default()
    };
    let mut run = check::run(loader, &request)?;
    run.report.notes.extend(note);
    super::ignored::note(&mut run, loader.workspace)?;
    Ok(run)
}

fn log(digest: &Digest, report: &Report) -> String {
    let notes = digest.notes.iter().map(|note| format!("note: {note}"));
    let loosenings = digest.loosenings.iter().map(|text| format!("configuration: {text}"));
    let suppressed = digest.suppressed.iter().map(|entry| {
        format!("suppressed: {}:{}: {}: {}", entry.path, entry.line, entry.rule, entry.message)
    });
    let verdict = format!("{}: {}. {}.", digest.verdict, report.tally(), digest.scope);
    let lines = notes.chain(loosenings).chain(suppressed).chain([verdict]);
    lines.map(|line| format!("{}\n", escape::terminal(&line))).collect()
}

fn save(folder: Option<&Path>, digest: &Digest, report: &Report) -> Result<()> {
    let counts = digest.counts();
    runner::set_output("verdict", &digest.verdict.to_string())?;
    for (name, n) in [
        ("critical", counts.critical),
        ("major", counts.major),
        ("nits", counts.nits),
        ("existing", counts.existing),
    ] {
        runner::set_output(name, &n.to_string())?;
    }
    let folder = folder.map_or_else(runner::scratch_folder, |folder| {
        let made = std::fs::create_dir_all(folder).and_then(|()| std::path::absolute(folder));
        made.context(format_args!("cannot make {}", folder.display()))
    })?;
    for (name, file, content) in [
        ("report", "report.json", digest.to_json()),
        ("sarif", "reqgate.sarif", sarif::log(report)),
    ] {
        let path = folder.join(file);
        std::fs::write(&path, content).context(format_args!("cannot write {}", path.display()))?;
        runner::set_output(name, &path.to_string_lossy())?;
    }
    Ok(())
}

fn post(repository: Option<&Repository>, number: u64, digest: &Digest) -> Result<()> {
    let unnamed = || Error::new("cannot comment: GITHUB_REPOSITORY is not OWNER/NAME");
    let posted = sticky::post(repository.ok_or_else(unnamed)?, number, digest)?;
    output::result(&format!("{}\n", escape::terminal(&posted.to_string())))?;
    posted.url.map_or(Ok(()), |url| runner::set_output("comment-url", &url))
}

fn warn_if_failed(result: Result<()>) -> Result<()> {
    result.or_else(|error| output::raw(&annotations::warning(&error.to_string())))
}
