//! `reqgate next-id`

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::file::OpenedDocument;
use super::{Exit, output};
use crate::engine::load::Loader;
use crate::error::{Context, Error, Result};
use crate::git::{Reach, Workspace};
use crate::index::scope::Scope;
use crate::model::id::{FreeIds, Id, IdKind, Numbering};
use crate::syntax::numbers::serial_number;
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::Text;
use crate::text::path;

#[derive(clap::Args)]
pub struct Args {
    /// The document, any file of a KAIROS feature, or a folder of features or of requirements
    file: PathBuf,
    /// The series: AC, REQ, FR, AC-003, C, or a Kiro requirement's number; by default AC, or else the
    /// document's commonest
    prefix: Option<String>,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let loader = Loader::new(&workspace, None);
    let opened = OpenedDocument::new(&loader, &args.file)?;
    let is_features =
        workspace.root.join(&opened.path).is_dir() && opened.project.scope(&opened.path).is_none();
    if is_features && let Some(number) = next_feature(&workspace, &opened)? {
        return output::say([number]);
    }
    let scope = opened.scope(args.prefix.as_deref())?;
    let mut used = match scope.numbering() {
        Numbering::Written => opened.id_log(&scope, true)?.ids(&scope, &opened.path),
        // A place in a list follows the last one, whatever stood there once.
        Numbering::Positional => scope.ids().cloned().collect(),
        Numbering::Named => {
            let error = Error::new(format!("the IDs of {} are names, so none is next", scope.path));
            return Err(error.help("choose a name that the capability does not have"));
        }
    };

    let prefix = args.prefix.clone().unwrap_or_else(|| usual_series(&scope, &opened.path));
    let prefix = prefix.trim_end_matches(['-', '.']);
    let scheme = scope.documents.first().map_or(&STANDARD, |document| document.kind.scheme);
    let padded_as = |id: &Id| match (scheme.parse_any_case(prefix), scheme.parse(id.series())) {
        (Some(asked), Some(series)) => series.respells(&asked) && asked.respells(&series),
        _ => false,
    };
    let in_series = |id: &&Id| id.series().eq_ignore_ascii_case(prefix) || padded_as(id);
    // A series that is defined in no form that is read may still be in use.
    if !scope.kind().counts_upward && used.iter().all(|id| id.kind() != IdKind::Criterion) {
        let texts = scope.documents.iter().map(|document| Text::verbatim(&document.source.text, 0));
        let written =
            texts.flat_map(|text| STANDARD.mentions(&text, &text)).map(|mention| mention.id);
        used.extend(written.filter(|id| id.kind() == IdKind::Criterion && in_series(&id)));
    }
    let nested = used.iter().find(|id| id.kind() == IdKind::Criterion && id.depth() > 1);
    let next = match used.iter().find(in_series) {
        Some(like) => FreeIds::of(&used).take(like),
        None if let Some(nested) = nested.filter(|_| prefix.eq_ignore_ascii_case("AC")) => {
            let example = format!("name one, as in `reqgate next-id FILE {}`", nested.series());
            return Err(Error::new("this document numbers its criteria under each requirement")
                .help(example));
        }
        None => {
            let dotted = nested.is_some_and(|id| id.as_str().contains('.')) && prefix.contains('-');
            let padded = !scope.kind().counts_upward && !prefix.contains('-');
            let number = match (dotted, padded) {
                (true, _) => ".1",
                (false, true) => "-001",
                (false, false) => "-1",
            };
            let with = |number| scheme.parse_any_case(&format!("{prefix}{number}"));
            let is_requirement = |id: Id| id.kind() == IdKind::Requirement;
            let names_a_requirement = scheme.parse_any_case(prefix).is_some_and(is_requirement);
            let first = with(number).or_else(|| with("1")).filter(|_| !names_a_requirement);
            let own = used.iter().map(Id::series).find(|own| !own.is_empty()).unwrap_or("AC");
            let error = Error::new(format!("{prefix} is not a series of IDs"));
            first.ok_or_else(|| error.help(format_args!("name one such as {own}")))?
        }
    };
    output::say([next.to_string()])
}

/// The number after that of every feature that the folder has here, archives included, or has had on
/// any branch. `None` when it is no folder of features.
fn next_feature(workspace: &Workspace, opened: &OpenedDocument) -> Result<Option<String>> {
    let folder = &opened.path;
    let mut names = BTreeSet::new();
    if let Some(git) = workspace.git() {
        let tips: Vec<_> = git.branch_tips()?.into_iter().chain(git.try_resolve("HEAD")?).collect();
        names = git.subfolders(folder, &tips, Reach::WHOLE)?;
    }
    let on_disk =
        std::fs::read_dir(workspace.root.join(folder)).context("cannot list the folder")?;
    let on_disk = on_disk.flatten().filter(|entry| entry.path().is_dir());
    names.extend(on_disk.map(|entry| entry.file_name().to_string_lossy().into_owned()));
    let below = opened.project.scopes.iter().filter(|scope| path::is_within(&scope.path, folder));
    names.extend(
        below.map(|scope| path::file_name(path::parent(&scope.path[folder.len()..])).into()),
    );
    let numbers = names.iter().filter_map(|name| serial_number(name));
    let highest =
        numbers.filter_map(|number| Some((number.parse::<u64>().ok()?, number.len()))).max();
    let highest = highest.or(folder.ends_with("specs").then_some((0, "001".len())));
    Ok(highest.map(|(number, width)| format!("{:0width$}", number + 1)))
}

/// `AC`, unless the document has IDs and is of a kind that has other families for them.
fn usual_series(scope: &Scope, file: &str) -> String {
    let is_standard =
        |id: &Id| STANDARD.parse(id.as_str()).is_some_and(|id| id.kind() != IdKind::Row);
    let own = scope.documents.iter().filter(|document| **document.path() == *file);
    let mut ids: Vec<_> = own.flat_map(|document| &document.ids).map(|own| &own.id).collect();
    let is_whole_folder = *scope.path == *file && scope.is_folder && !scope.kind().counts_upward;
    ids.extend(scope.ids().filter(|_| is_whole_folder));
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for id in ids {
        if is_standard(id) && !is_whole_folder {
            return "AC".into();
        }
        // The series of a Kiro requirement is empty, and that of its criteria is its number.
        let weight = if id.series().is_empty() { usize::MAX } else { 1 };
        let count = counts.entry(id.series()).or_default();
        *count = count.saturating_add(weight);
    }
    let commonest = counts.into_iter().min_by_key(|&(_, count)| Reverse(count));
    commonest.map_or("AC", |(series, _)| series).into()
}
