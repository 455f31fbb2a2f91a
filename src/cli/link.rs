//! `reqgate link`

use std::path::{Path, PathBuf};

use super::file::{OpenedDocument, parse_id};
use super::input::{locate, lock};
use super::{Exit, output};
use crate::code::link;
use crate::engine::code::Revision;
use crate::engine::link::{self as linking, Linked};
use crate::engine::load::Loader;
use crate::error::{Error, Result};
use crate::git::Workspace;
use crate::text::prose::{choices, shell_word};

#[derive(clap::Args)]
pub struct Args {
    /// The document that defines the ID
    file: PathBuf,
    id: String,
    /// PATH::NAME or PATH:LINE
    test: String,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    lock(&workspace)?;
    let (path, place) = link::split(&args.test).ok_or_else(|| {
        Error::new(format!("{} names no test", args.test)).help("write PATH::NAME or PATH:LINE")
    })?;
    let loader = Loader::new(&workspace, None);
    let opened = OpenedDocument::new(&loader, &args.file)?;
    let (project, own) = (&opened.project, opened.scope(Some(&args.id))?);
    let found = project.id_of(&own.path).map(|place| (place, &project.scopes[place]));
    let (scope, all) = found.ok_or_else(|| {
        Error::new(format!("{} defines nothing that a test can prove", opened.path))
    })?;
    let id = parse_id(all, &args.id).ok();
    let known = id.as_ref().and_then(|id| all.known().find(id));
    let Some(item) = known.and_then(|id| all.get(id)) else {
        let mut near: Vec<_> = all.provable().into_iter().map(|item| item.id()).collect();
        near.sort_by_key(|own| {
            let numbers_apart = id.as_ref().map(|id| id.number().abs_diff(own.number()));
            (strsim::osa_distance(own.as_str(), &args.id), numbers_apart)
        });
        let error = Error::new(format!("{} does not define {}", opened.path, args.id));
        return Err(error.suggesting((!near.is_empty()).then(|| choices(near.iter().take(3)))));
    };
    let id = item.id();
    if !id.kind().is_provable() {
        let error = format!("{id} is no requirement or criterion, so no test proves it");
        return Err(Error::new(error).help("name the criterion that it builds"));
    }
    let mut criteria = all.provable();
    criteria.retain(|own| own.parent().as_ref() == Some(id));
    if !criteria.is_empty() {
        let error = format!("a test proves one of the criteria of {id}, and not the whole of it");
        let names = choices(criteria.iter().take(8).map(|own| own.id()));
        return Err(Error::new(error).help(format_args!("name {names}")));
    }
    let revision = Revision::new(&loader, &opened.subject, project);
    let Linked { file, test, plan } =
        linking::plan(revision, (scope, item), &locate(&workspace, Path::new(path))?, place)?;
    plan.iter().try_for_each(|plan| plan.write(&workspace.root))?;
    let name = format!("{} in {}", file.full_name(test), file.source.path);
    let said = match plan {
        Some(_) if !file.tests[test].runs() => format!(
            "Linked {id} to {name}.\nThat test is skipped or checks nothing, so it cannot prove {id} yet."
        ),
        Some(_) => format!(
            "Linked {id} to {name}.\nRun the tests with a JUnit XML report, and then:\n  reqgate show {} {} --results junit.xml",
            shell_word(id.as_str()),
            shell_word(item.document.path())
        ),
        None => format!("{name} cites {id} already."),
    };
    output::say(said.lines())
}
