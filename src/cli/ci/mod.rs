//! `reqgate ci`

mod github;
mod gitlab;
mod laptop;

use std::path::{Path, PathBuf};

use super::input::Input;
use super::progress::Progress;
use super::{Exit, output};
use crate::engine::check::{self, Report, Request};
use crate::engine::subject::Target;
use crate::error::{Context, Error, Result};
use crate::git::Workspace;
use crate::host::ChangeRequest;
use crate::host::github::event::Event;
use crate::host::gitlab::job::Job;
use crate::host::pipeline::{ComparedWith, Pipeline};
use crate::host::sticky::{CommentDraft, Posted};
use crate::host::unchecked::Unchecked;
use crate::report::digest::Digest;
use crate::report::escape;

const REPORT_FILE: &str = "report.json";
const SARIF_FILE: &str = "reqgate.sarif";

#[derive(clap::Args)]
#[command(mut_arg("staged", |staged| staged.hide(true)))]
pub struct Args {
    /// Do not comment on the pull request or merge request
    #[arg(long)]
    no_comment: bool,
    /// Print the comment for the current branch, anywhere, and send and save nothing
    #[arg(long)]
    dry_run: bool,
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
    /// Where the reports go; when absent, a new folder in RUNNER_TEMP, or on GitLab this one
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
}

/// How a service shows the outcome of a job. `folder` is where the user wants the files.
trait Service: Pipeline {
    /// The findings, for the log.
    fn findings(&self, report: &Report) -> String;

    fn warning(&self, message: &str) -> String;

    /// Each result is that of one place which shows the outcome.
    fn publish(&self, digest: &Digest, report: &Report, folder: Option<&Path>) -> Vec<Result<()>>;

    /// Says in each of those places that there is no verdict.
    fn publish_failure(&self, failure: &Unchecked, folder: Option<&Path>) -> Vec<Result<()>>;

    fn commented(&self, _: &Posted) -> Result<()> {
        Ok(())
    }
}

enum PipelineCheck {
    Done(Box<(Digest, Report)>),
    /// There is nothing to check, for this reason.
    NothingToCheck(&'static str),
}

pub fn run(args: &Args) -> Result<Exit> {
    match (Event::of_this_run()?, Job::of_this_run()) {
        (Some(event), _) if args.dry_run => dry_run(&event, args),
        (None, Some(job)) if args.dry_run => dry_run(&job, args),
        (None, None) if args.dry_run => dry_run(&laptop::Laptop, args),
        (Some(event), _) if event.deletes_a_ref() => github::approve_deletion(),
        (Some(event), _) => run_on(&event, args),
        (None, Some(job)) => run_on(&job, args),
        (None, None) => Err(Error::new(
            "`reqgate ci` runs in GitHub Actions or GitLab CI, and neither GITHUB_EVENT_NAME nor \
             GITLAB_CI is set",
        )
        .help("anywhere else, run `reqgate ci --dry-run`, or `reqgate check --base origin/main`")),
    }
}

fn dry_run(pipeline: &impl Pipeline, args: &Args) -> Result<Exit> {
    let digest = match check_commit(args, pipeline)? {
        PipelineCheck::Done(done) => done.0,
        PipelineCheck::NothingToCheck(reason) => return nothing_to_check(reason),
    };
    output::result(&crate::report::comment::comment(&digest, None))?;
    if !digest.is_news {
        output::aside(
            "The change touches no artifact, so this would only replace an earlier comment.",
        );
    }
    Ok(digest.verdict.into())
}

fn nothing_to_check(reason: &str) -> Result<Exit> {
    output::say([format!("Nothing to check: {reason}")])
}

fn run_on(service: &impl Service, args: &Args) -> Result<Exit> {
    let folder = args.output_dir.as_deref();
    // The exit status is the check's alone, so all that follows the check can only warn.
    let warn = |results: Vec<Result<()>>| {
        let mut errors = results.into_iter().filter_map(Result::err);
        errors.try_for_each(|error| output::raw(&service.warning(&error.to_string())))
    };
    match check_commit(args, service) {
        Ok(PipelineCheck::Done(done)) => {
            let (digest, report) = &*done;
            output::raw(&service.findings(report))?;
            output::result(&log(digest, report))?;
            warn(service.publish(digest, report, folder))?;
            warn(vec![comment(service, args, |request| CommentDraft::of(digest, request))])?;
            Ok(digest.verdict.into())
        }
        Ok(PipelineCheck::NothingToCheck(reason)) => nothing_to_check(reason),
        Err(error) => {
            let failure = Unchecked::new(&error, service.number());
            warn(service.publish_failure(&failure, folder))?;
            let withdrawal = |request| CommentDraft::withdrawal(&failure.could_not_run, request);
            warn(vec![comment(service, args, withdrawal)])?;
            Err(error)
        }
    }
}

/// Checks a commit and not the disk, which a sparse checkout or an earlier step may have changed.
fn check_commit(args: &Args, pipeline: &impl Pipeline) -> Result<PipelineCheck> {
    let workspace = Workspace::discover()?;
    let loader = args.input.loader(&workspace)?;
    let git = workspace.require_git("`reqgate ci`")?;
    let revision = match args.input.target() {
        Target::Revision(revision) => revision,
        Target::WorkTree => "HEAD".into(),
        Target::Staged => {
            return Err(Error::new("`reqgate ci` checks a commit, and not the index"));
        }
    };
    let checked = git.commit(git.resolve(&revision)?)?;
    let (base, note) = match pipeline.comparison(git, &checked, args.base.as_deref())? {
        ComparedWith::Revision(base) => (Some(base), None),
        ComparedWith::Nothing(reason) => {
            (None, Some(format!("{reason}, so every finding counts.")))
        }
        ComparedWith::NothingToCheck(reason) => return Ok(PipelineCheck::NothingToCheck(reason)),
    };
    let request = Request {
        target: Target::Revision(revision),
        base,
        all: args.all,
        strict: args.strict,
        thorough: true,
        ..Request::default()
    };
    let _progress = Progress::start("Checking");
    let mut run = check::run(&loader, &request)?;
    run.report.notes.extend(note.into_iter().chain(pipeline.note(git)));
    super::ignored::note(&mut run, &workspace)?;
    let mut digest = Digest::of(&run, &loader, pipeline.proposed())?;
    digest.pull_request = pipeline.number();
    Ok(PipelineCheck::Done(Box::new((digest, run.report))))
}

fn log(digest: &Digest, report: &Report) -> String {
    let notes = digest.notes.iter().map(|note| format!("note: {note}"));
    let loosenings = digest.loosenings.iter().map(|text| format!("configuration: {text}"));
    let suppressed = digest.suppressed.iter().map(|entry| {
        format!("suppressed: {}:{}: {}: {}", entry.path, entry.line, entry.rule, entry.message)
    });
    let verdict = format!("{}: {}. {}.", digest.verdict, report.tally(), digest.scope);
    escape::lines(notes.chain(loosenings).chain(suppressed).chain([verdict]))
}

fn comment(
    service: &impl Service,
    args: &Args,
    draft: impl FnOnce(ChangeRequest) -> CommentDraft,
) -> Result<()> {
    if args.no_comment {
        return Ok(());
    }
    let Some(request) = service.change_request()? else { return Ok(()) };
    let posted = draft(request).post()?;
    output::say([posted.to_string()])?;
    service.commented(&posted)
}

/// Returns the file's absolute path.
fn save(folder: &Path, file: &str, content: &str) -> Result<PathBuf> {
    let made = std::fs::create_dir_all(folder).and_then(|()| std::path::absolute(folder));
    let path = made.context(format_args!("cannot make {}", folder.display()))?.join(file);
    std::fs::write(&path, content).context(format_args!("cannot write {}", path.display()))?;
    Ok(path)
}
