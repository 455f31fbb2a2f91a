//! `reqgate next-id`

use std::path::PathBuf;

use super::file::Opened;
use super::{Exit, output};
use crate::engine::load::Loader;
use crate::error::{Error, Result};
use crate::git::Workspace;
use crate::model::id::{FreeIds, Id, IdKind, STANDARD};
use crate::text::markdown::Text;

#[derive(clap::Args)]
pub struct Args {
    /// The document, or any file of a KAIROS feature
    file: PathBuf,
    /// The series: AC, REQ, AC-003, UC, C, D, Q, TRD
    #[arg(default_value = "AC")]
    prefix: String,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let loader = Loader::new(&workspace, None);
    let opened = Opened::new(&loader, &args.file)?;
    let scope = opened.scope()?;
    let mut used = opened.id_log(&loader, &scope, true)?.ids(&scope, &opened.path);

    let prefix = args.prefix.trim_end_matches(['-', '.']);
    let padded_as = |id: &Id| match (STANDARD.parse_any_case(prefix), STANDARD.parse(id.series())) {
        (Some(asked), Some(series)) => series.respells(&asked) && asked.respells(&series),
        _ => false,
    };
    let in_series = |id: &&Id| id.series().eq_ignore_ascii_case(prefix) || padded_as(id);
    // A series that is defined in no form that is read may still be in use.
    if !scope.is_folder && used.iter().all(|id| id.kind() != IdKind::Criterion) {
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
            let padded = !scope.is_folder && !prefix.contains('-');
            let first = if dotted {
                ".1"
            } else if padded {
                "-001"
            } else {
                "-1"
            };
            let first = [first, "1"]
                .iter()
                .find_map(|number| STANDARD.parse_any_case(&format!("{prefix}{number}")));
            let is_requirement = |id: Id| id.kind() == IdKind::Requirement;
            first
                .filter(|_| !STANDARD.parse_any_case(prefix).is_some_and(is_requirement))
                .ok_or_else(|| {
                    Error::new(format!("{prefix} is not a series of IDs"))
                        .help("use AC, REQ, AC-003, UC, C, D, Q or TRD")
                })?
        }
    };
    output::result(&format!("{next}\n")).map(|()| Exit::Approved)
}
