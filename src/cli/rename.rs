//! `reqgate rename`

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::file::{OpenedDocument, parse_id};
use super::input::lock;
use super::{Exit, output};
use crate::engine::fix::rename::{Rename, RenameReach};
use crate::engine::load::Loader;
use crate::error::{Error, Result};
use crate::formats::{one_per_file, trace};
use crate::git::Workspace;
use crate::index::scope::Scope;
use crate::model::document::Document;
use crate::model::id::{FreeIds, IdKind, Numbering};
use crate::text::path;
use crate::text::prose::list;

#[derive(clap::Args)]
pub struct Args {
    /// The document that defines the ID
    file: PathBuf,
    old: String,
    new: String,
    /// Which definition to move when there are two; the later one by default
    #[arg(long)]
    line: Option<usize>,
    /// Leave the citations as they are
    #[arg(long)]
    definition_only: bool,
    /// Leave the citations in other files as they are
    #[arg(long, conflicts_with = "definition_only")]
    this_file: bool,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let is_resumed = lock(&workspace)?;
    let loader = Loader::new(&workspace, None);
    let opened = OpenedDocument::new(&loader, &args.file)?.with_code()?;
    let scope = opened.scope(Some(&args.old))?;
    refuse_unwritten(&scope)?;
    let (old, new) = (parse_id(&scope, &args.old)?, parse_id(&scope, &args.new)?);
    // The new number is under the same requirement, unless another is named.
    let new = match old.within().filter(|_| !args.new.contains('/')) {
        Some(owner) => new.under(owner),
        None => new,
    };
    let named = |document: &&Arc<Document>| path::is_within(document.path(), &opened.path);
    let within =
        scope.documents.iter().filter(|document| old.kind() != IdKind::Row || named(document));
    let known: BTreeSet<_> =
        within.flat_map(|document| &document.ids).map(|own| own.id.clone()).collect();
    let places = scope.documents.iter().filter(named).flat_map(|document| {
        document.ids.iter().filter(|own| own.id == old).map(|own| document.source.at(own.span))
    });
    let mut places: Vec<_> = places.collect();
    let mut own = scope.items().filter(|own| *own.id() == old && **own.at().path() == *opened.path);
    let is_twice = places.len() > 1 || own.any(|own| one_per_file::has_rival(&scope, own));
    places.retain(|place| args.line.is_none_or(|line| place.line() == line));
    let Some(definition) = places.pop() else {
        if is_resumed && known.contains(&new) {
            return Ok(Exit::Approved);
        }
        let line = args.line.map(|line| format!(" on line {line}")).unwrap_or_default();
        let error = Error::new(format!("{} does not define {old}{line}", opened.path));
        return Err(match old.nearest(&known).filter(|nearest| **nearest != old) {
            Some(nearest) => error.help(format_args!("did you mean {nearest}?")),
            None => error.help("name the file that defines it"),
        });
    };
    if definition.span.range().is_empty() {
        let error =
            Error::new(format!("only the name of {} says that it is {old}", definition.path()));
        return Err(error.help("write the ID in its title first"));
    }
    if new.kind() != old.kind() {
        return Err(Error::new(format!("{new} is another kind of ID than {old}")));
    }
    let used = opened.id_log(&scope, true)?.ids(&scope, &opened.path);
    // An archived run may hold the ID that its criterion is being given back.
    let is_current = |document: &&Arc<Document>| {
        document.part.as_ref().is_none_or(|part| part.archived.is_none())
    };
    let mut current = scope.documents.iter().filter(is_current).flat_map(|document| &document.ids);
    if known.contains(&new) && current.any(|own| own.id == new) {
        let free = FreeIds::of(&used).take(&new);
        return Err(Error::new(format!("{new} is already defined"))
            .help(format_args!("the next free ID is {free}")));
    }

    let reach = if args.definition_only || is_twice && args.this_file {
        RenameReach::Definition
    } else if is_twice {
        RenameReach::Only(opened.citations_meaning(&scope, &definition)?)
    } else if args.this_file {
        RenameReach::ItsFile
    } else {
        RenameReach::Everywhere
    };
    let rename = Rename { old: &old, new: &new, definition, known: &known };
    let (plan, left) = rename.plan(&opened.project, &scope, reach);
    plan.write(&workspace.root)?;

    let mut lines = vec![format!("Renamed {old} to {new} in {}.", list(plan.paths(), 10))];
    if used.contains(&new) {
        lines.push(format!(
            "{new} has been used before, so this passes only if it gives that ID its old text back."
        ));
    }
    let mut left: Vec<_> =
        (left.iter()).map(|cited| format!("  {}: {}", cited.at, cited.by)).collect();
    let traced = trace::traced(&opened.project).filter(|own| **own.document.path() == *scope.path);
    for traced in traced {
        let Some((export, group)) = traced.group() else { continue };
        for bead in group.tasks.get(&old).into_iter().flatten() {
            left.push(format!("  {}:{}: the title of {}", export.path(), bead.line, bead.id));
        }
    }
    if !left.is_empty() {
        lines.push(format!("Not edited, and still naming {old}:"));
        lines.append(&mut left);
    }
    output::say(lines)
}

fn refuse_unwritten(scope: &Scope) -> Result<()> {
    let (cause, help) = match scope.numbering() {
        Numbering::Written => return Ok(()),
        Numbering::Positional => (
            "are places in its lists",
            "move the item, and `reqgate check --fix` takes its citations along",
        ),
        Numbering::Named => {
            ("are names", "rename a requirement with a change that has a RENAMED section")
        }
    };
    Err(Error::new(format!("the IDs of {} {cause}, which `rename` cannot change", scope.path))
        .help(help))
}
