//! `reqgate history`

use std::path::PathBuf;

use super::file::{OpenedDocument, parse_id};
use super::{Exit, output};
use crate::engine::load::Loader;
use crate::error::{Error, Result};
use crate::git::{Workspace, short};
use crate::stability::shift::names;

#[derive(clap::Args)]
pub struct Args {
    /// The document, or any file of a KAIROS feature
    file: PathBuf,
    id: String,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let loader = Loader::new(&workspace, None);
    let opened = OpenedDocument::new(&loader, &args.file)?.with_code()?;
    let scope = opened.scope(Some(&args.id))?;
    let id = parse_id(&scope, &args.id)?;
    let events = opened.id_log(&scope, false)?.events(&scope, &id);
    if events.is_empty() {
        let error = Error::new(format!("{} has no history of {id}", scope.path));
        let nearest = id.nearest(&scope.ids().cloned().collect()).cloned();
        let kept = "history is kept of requirements, criteria, use cases and ledger rows";
        return Err(if nearest.is_some() { error.suggesting(nearest) } else { error.help(kept) });
    }

    let mut lines = vec![format!("{id} in {}", scope.path)];
    let journal = opened.journal.as_ref().and_then(|journal| journal.history()).map(|(git, _)| git);
    for event in events {
        let when = match (event.commit, journal, workspace.git()) {
            (Some((commit, true)), Some(journal), _) => {
                format!("journal {}", output::day(journal.authored(commit)?))
            }
            (Some((commit, false)), _, Some(git)) => {
                format!("{} {}", short(commit), output::day(git.authored(commit)?))
            }
            _ => "work tree".into(),
        };
        lines.push(format!("  {when:<18}  {}", event.what));
    }
    let citations = opened.project.citations(&scope.path);
    let cited: Vec<_> = citations.iter().filter(|cited| names(&cited.citation, &id)).collect();
    lines.push(if cited.is_empty() { "Nothing cites it." } else { "Cited by" }.into());
    lines.extend(cited.iter().map(|cited| format!("  {}: {}", cited.at, cited.by)));
    output::say(lines)
}
