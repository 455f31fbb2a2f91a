//! `reqgate accept`

use std::collections::BTreeSet;

use super::input::{locate, lock};
use super::{Exit, output};
use crate::engine::accept::Request;
use crate::engine::check;
use crate::engine::check::ignored::Ignored;
use crate::engine::config::FILE;
use crate::engine::history::GitHistory;
use crate::engine::load::Loader;
use crate::engine::subject::{Subject, Target};
use crate::error::{Error, Result};
use crate::git::Workspace;
use crate::index::history::History;
use crate::text::{path, prose};

#[derive(clap::Args)]
pub struct Args {
    /// The file of the finding; or, alone, a git-ignored KAIROS feature's folder or name
    #[arg(value_name = "FILE")]
    subject: String,
    /// The IDs whose present wording is meant
    #[arg(value_name = "ID", requires = "reason")]
    ids: Vec<String>,
    /// Why, for the reviewer
    #[arg(long, value_name = "TEXT", requires = "ids")]
    reason: Option<String>,
    /// The branch against which the finding was raised [default: HEAD, and the default branch]
    #[arg(long, value_name = "REV", requires = "ids")]
    base: Option<String>,
}

pub fn run(args: &Args) -> Result<Exit> {
    match &args.reason {
        Some(reason) => accept_wording(args, &prose::one_line(reason)),
        None => record_feature(&args.subject),
    }
}

fn accept_wording(args: &Args, reason: &str) -> Result<Exit> {
    if reason.is_empty() {
        return Err(Error::new("a waiver needs a reason").help("say why, for the reviewer"));
    }
    let workspace = Workspace::discover()?;
    let loader = Loader::new(&workspace, None);
    lock(&workspace)?;
    let path = locate(&workspace, args.subject.as_ref())?;
    let check = |base| {
        let request = check::Request { base, paths: vec![path.clone()], ..Default::default() };
        check::run(&loader, &request)
    };
    let run = check(None)?;
    let mut request = Request::new(&path, &args.ids);
    request.search(&run);
    // A change that is already committed is a finding only for its pull request.
    let history = GitHistory { loader: &loader, config: &run.subject.config, journal: None };
    let is_related = |tip: &_| {
        run.lineage.own.first().is_some_and(|&own| history.merge_base(own, *tip).is_some())
    };
    let defaults =
        history.default_branches()?.into_iter().filter(is_related).map(|tip| tip.to_string());
    let bases: BTreeSet<_> =
        args.base.clone().map_or_else(|| defaults.collect(), |named| [named].into());
    for base in bases {
        request.search(&check(Some(base))?);
    }
    if let unmet @ [_, ..] = request.unmet().as_slice() {
        return Err(Error::new(format!("{path} has no ID finding about {}, so nothing was written", prose::list(unmet, 5)))
            .help("`reqgate check` prints the command with each finding; for one against another branch, add `--base BRANCH`"));
    }
    if request.found.is_empty() {
        return output::say([format!("{FILE} already lets that through.")]);
    }
    request.write(&workspace.root, &run.subject.config, reason)?;
    let said = request.found.iter().map(|own| {
        format!("Accepted {} for {}, as now worded.", own.rule, prose::list(&own.ids, 8))
    });
    output::say(said.chain([format!("Commit {FILE} with the change.")]))?;
    // What only followed from the accepted finding now stands by itself.
    let after = check::run(&loader, &check::Request::default())?;
    let blocking = after.report.counted().filter(|own| own.severity.blocks()).count();
    if blocking > 0 {
        let left = prose::count(blocking, "blocking finding");
        output::result(&format!("That leaves {left}: run `reqgate check`.\n"))?;
    }
    Ok(Exit::Approved)
}

fn record_feature(name: &str) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    workspace.require_git("accept")?;
    let loader = Loader::new(&workspace, None);
    let subject = Subject::find(&workspace, &Target::WorkTree)?;
    let snapshot = subject.snapshot(&workspace)?;
    let unknown = || Error::new(format!("{name} is not a git-ignored KAIROS feature"));
    let committed =
        "only those have a journal; for any other file, run `reqgate accept FILE ID --reason TEXT`";
    let mut ignored = Ignored::open(&workspace, &snapshot, &subject.config)?
        .ok_or_else(|| unknown().help(committed))?;

    let located = workspace.locate(name.as_ref());
    let is_meant =
        |folder: &str| path::file_name(folder) == name || located.as_deref() == Some(folder);
    if !ignored.folders().any(is_meant) {
        return Err(match prose::nearest(name, ignored.folders().map(path::file_name)) {
            Some(nearest) => unknown().help(format_args!("did you mean {nearest}?")),
            None => unknown().help(committed),
        });
    }
    let head = loader.load(&snapshot)?;
    let base = ignored.base(&loader, None, &mut subject.base_snapshot(&workspace, None)?, &head)?;
    ignored.record(&head, &base, is_meant)?;
    output::say([format!("Recorded {name} in the journal as it stands.")])
}
