//! `reqgate diff`

use super::output::TextMarkdownOrJson as Format;
use super::{Exit, output};
use crate::engine::check::{self, Request, Run};
use crate::engine::load::Loader;
use crate::engine::subject::Target;
use crate::error::Result;
use crate::git::{Git, Workspace, short};
use crate::model::document::has_stable_ids;
use crate::report::changes::{self, Diff, IdChange};
use crate::report::comment;

#[derive(clap::Args)]
pub struct Args {
    /// Compare with this revision, or with its merge base if it has gone on [default: HEAD]
    base: Option<String>,
    /// Read the index, which is what is about to be committed
    #[arg(long, conflicts_with = "rev")]
    staged: bool,
    /// Read a commit. Without BASE, one that HEAD already has is compared with its parent
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    fn request(&self, git: &Git) -> Result<Request> {
        let (target, base) = match &self.rev {
            Some(revision) => {
                let own = git.resolve(revision)?;
                let fork = git.head()?.map(|head| git.merge_base(own, head)).transpose()?.flatten();
                let is_ahead = fork.is_some_and(|fork| fork != own);
                (Target::Revision(revision.clone()), is_ahead.then(|| "HEAD".into()))
            }
            None if self.staged => (Target::Staged, None),
            None => (Target::WorkTree, None),
        };
        Ok(Request { target, base: self.base.clone().or(base), ..Request::default() })
    }
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let request = args.request(workspace.require_git("diff")?)?;
    let loader = Loader::new(&workspace, None);
    let run = check::load(&loader, &request)?;
    let scope = match run.bases.first().and_then(|base| base.commit) {
        Some(commit) => format!("Compared {} with {}", run.subject, short(commit)),
        None => format!("Read {}, which follows no commit", run.subject),
    };
    let affected = run.affected(&loader)?;
    let diff = Diff { changes: IdChange::all(&run), affected, scope, notes: notes(&run) };
    output::result(&match args.format {
        Format::Text => changes::text::report(&diff, output::wants_colour()),
        Format::Markdown => comment::of_diff(&diff),
        Format::Json => changes::json::report(&diff),
    })?;
    Ok(Exit::Approved)
}

/// A document that cannot be read must not pass for one that did not change.
fn notes(run: &Run) -> Vec<String> {
    let base = run.bases.first().map(|base| (&base.project, " in the base"));
    let mut notes = Vec::new();
    for (project, place) in [(&run.head, "")].into_iter().chain(base) {
        let own = project.documents().filter(|document| {
            has_stable_ids(document) && !run.subject.config.excludes(document.path())
        });
        for (path, cause) in own.filter_map(|own| Some((own.path(), own.why_unreadable()?))) {
            notes.push(format!(
                "{path} was not compared, because it cannot be read{place}: {cause}"
            ));
        }
    }
    notes
}
