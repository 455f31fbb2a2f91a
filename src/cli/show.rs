//! `reqgate show`

use std::path::{Path, PathBuf};

use super::Exit;
use super::input::{Input, locate};
use super::output::TextOrJson as Format;
use super::status::Loaded;
use crate::code::paths::language;
use crate::code::{self, SOURCE_BYTES, link};
use crate::engine::proof::{Serving, Shown};
use crate::engine::subject::Subject;
use crate::error::{Error, Result};
use crate::git::Workspace;
use crate::report::sheets::show;
use crate::text::path;
use crate::text::prose::{count, shell_word};

#[derive(clap::Args)]
pub struct Args {
    /// An ID; or a source file, with `:LINE` or `::TEST` for one line or test of it
    #[arg(value_name = "ID|PATH")]
    id: String,
    /// The document or folder that defines it; each that does when absent
    file: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let within = args.file.as_deref().map(|file| locate(&workspace, file)).transpose()?;
    let source = source_file(&workspace, args)?;
    let Loaded { project, status, .. } = Loaded::new(&args.input.loader(&workspace)?, &args.input)?;
    if let Some((path, line)) = source {
        let serving = Serving::of(&project, &status.matrix, &path, line);
        return args
            .format
            .print(&serving, |serving, width| show::serving(&args.id, serving, width));
    }
    let shown = Shown::of(&project, status.matrix, &args.id, within.as_deref());
    let is_a_path = || args.id.split(':').next().is_some_and(|own| Path::new(own).exists());
    if shown.is_err() && within.is_none() && is_a_path() {
        let error = format!("{} is no ID, source file, PATH:LINE or PATH::TEST", args.id);
        return Err(Error::new(error).help("`reqgate status FOLDER` shows a feature's criteria"));
    }
    args.format.print(&shown?, show::text)
}

/// The file and the line that the argument names, unless it is an ID.
fn source_file(workspace: &Workspace, args: &Args) -> Result<Option<(String, Option<usize>)>> {
    let (written, place) = link::split(&args.id).unwrap_or((&args.id, ""));
    let Some(path) = workspace.locate(written.as_ref()).filter(|_| args.file.is_none()) else {
        return Ok(None);
    };
    let origin = Subject::find(workspace, &args.input.target())?.origin;
    let Some(file) = origin.find(workspace, &path)? else {
        let is_meant = language(written).is_some() && !written.contains(' ');
        return match is_meant {
            true => Err(Error::new(format!("there is no file {path}"))),
            false => Ok(None),
        };
    };
    if path::is_markdown(&path) {
        let help = format!("`reqgate status {}` shows a document's criteria", shell_word(&path));
        return Err(Error::new(format!("{path} is no source file")).help(help));
    }
    // The answer itself says why a file was not read.
    let Ok(bytes) = file.read(workspace.git(), SOURCE_BYTES) else { return Ok(Some((path, None))) };
    if place.starts_with("::") {
        let file = code::decode(&path.as_str().into(), bytes).and_then(code::parse);
        let file = file.map_err(|reason| Error::new(format!("{path} cannot be read: {reason}")))?;
        return Ok(Some((path, Some(file.line_of(link::find(&file, place)?)))));
    }
    let length = bytes.split_inclusive(|&byte| byte == b'\n').count();
    match place.strip_prefix(':').and_then(|line| line.parse().ok()) {
        Some(line) if !(1..=length).contains(&line) => {
            Err(Error::new(format!("{path} has {}, and no line {line}", count(length, "line"))))
        }
        line => Ok(Some((path, line))),
    }
}
