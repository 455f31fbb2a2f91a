//! `reqgate files`

use std::path::PathBuf;

use itertools::Itertools;
use serde::Serialize;

use super::input::{Input, locate};
use super::output::TextOrJson as Format;
use super::{Exit, output};
use crate::engine::check::Guarded;
use crate::engine::subject::Subject;
use crate::error::{Error, Result};
use crate::formats::{PLACES, Project};
use crate::git::Workspace;
use crate::model::document::{Document, Skipped};
use crate::report::json;
use crate::rules::safety_net::{self, WhyUndefined};
use crate::text::path;
use crate::text::prose::{count, shorten};

#[derive(clap::Args)]
pub struct Args {
    /// A folder to list, or one file to show in full
    path: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct FileList<'a> {
    documents: Vec<ListedFile<'a>>,
    skipped: Vec<&'a Skipped>,
}

#[derive(Serialize)]
struct ListedFile<'a> {
    path: &'a str,
    kind: &'static str,
    count: usize,
    /// Why it gave nothing.
    unreadable: Option<&'a str>,
    /// Only for a file that is asked for by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ids: Vec<ListedLine>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lookalikes: Vec<ListedLine>,
}

#[derive(Serialize)]
struct ListedLine {
    line: usize,
    id: String,
    /// What the ID stands for, or why it does not count.
    text: String,
}

pub fn run(args: &Args) -> Result<Exit> {
    let workspace = Workspace::discover()?;
    let subject = Subject::find(&workspace, &args.input.target())?;
    let loader = args.input.loader(&workspace)?;
    let mut project = loader.load(&subject.snapshot(&workspace)?)?;
    crate::engine::code::attach(&loader, &subject, &mut project, &[])?;
    let wanted = args.path.as_ref().map(|path| locate(&workspace, path)).transpose()?;
    let wanted = wanted.unwrap_or_default();
    let documents: Vec<_> =
        project.documents().filter(|d| path::is_within(d.path(), &wanted)).collect();
    let mut skipped: Vec<_> =
        project.skipped.iter().filter(|file| path::is_within(&file.path, &wanted)).collect();
    let unclassified = Skipped {
        path: wanted.as_str().into(),
        reason: "neither its path nor its text says that it holds requirements. `include` in \
                 .reqgate.yaml has it read"
            .into(),
        is_included: false,
    };
    if documents.is_empty() && skipped.is_empty() && !wanted.is_empty() {
        if subject.origin.find(&workspace, &wanted)?.is_some() {
            skipped.push(&unclassified);
        } else if !workspace.root.join(&wanted).is_dir() {
            return Err(Error::new(format!("{wanted} is not in {subject}")));
        }
    }
    let read = documents
        .iter()
        .map(|document| ListedFile::of(&project, document, **document.path() == *wanted));
    let listing = FileList { documents: read.collect(), skipped };
    if let Format::Json = args.format {
        return output::result(&json::versioned(&listing)).map(|()| Exit::Approved);
    }
    let total = match (documents.len(), listing.skipped.len()) {
        (0, 0) => format!("No artifacts in {subject}. Looked for {PLACES}."),
        (read, skipped) => {
            let guarded = Guarded::of(&project, &documents);
            format!("Read {}{guarded}. Skipped {skipped}.", count(read, "file"))
        }
    };
    output::say(listing.lines().into_iter().chain([total]))
}

impl<'a> ListedFile<'a> {
    fn of(project: &Project, document: &'a Document, in_full: bool) -> Self {
        Self {
            path: document.path(),
            kind: document.kind.name,
            count: document.ids.len(),
            unreadable: document.why_unreadable(),
            ids: if in_full { ids(document) } else { Vec::new() },
            lookalikes: if in_full { lookalikes(project, document) } else { Vec::new() },
        }
    }
}

fn ids(document: &Document) -> Vec<ListedLine> {
    let texts: rustc_hash::FxHashMap<_, _> =
        document.definitions.iter().map(|found| (found.span, &found.text)).collect();
    let ids = document.ids.iter().map(|own| ListedLine {
        line: document.source.at(own.span).line(),
        id: own.id.to_string(),
        text: texts.get(&own.span).map(|text| text.to_string()).unwrap_or_default(),
    });
    ids.sorted_by_key(|id| id.line).collect()
}

fn lookalikes(project: &Project, document: &Document) -> Vec<ListedLine> {
    let found = safety_net::lookalikes(project, document).into_iter().map(|(line, verdict)| {
        let text = match (safety_net::reason(document, &line), verdict) {
            (Some(reason), _) => reason.into(),
            (None, WhyUndefined::Explained(reason)) => reason,
            (None, WhyUndefined::Unread) => "nothing defines it, and this line was not read".into(),
        };
        ListedLine { line: document.source.at(line.span).line(), id: line.word.into(), text }
    });
    found.collect()
}

impl FileList<'_> {
    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for ListedFile { path, kind, count: n, unreadable, ids, lookalikes } in &self.documents {
            let cause = unreadable.map(|cause| format!(": {cause}")).unwrap_or_default();
            lines.push(format!("{kind:<12} {:>8}  {path}{cause}", count(*n, "ID")));
            let width = ids.iter().chain(lookalikes).map(|line| line.id.len()).max().unwrap_or(0);
            let show = |ListedLine { line, id, text }: &ListedLine| {
                format!("  {line:>5}  {id:<width$}  {}", shorten(text, 80)).trim_end().to_owned()
            };
            lines.extend(ids.iter().map(show));
            lines.extend((!lookalikes.is_empty()).then(|| "Not definitions:".into()));
            lines.extend(lookalikes.iter().map(show));
        }
        for Skipped { path, reason, .. } in &self.skipped {
            lines.push(format!("{:<23}{path}: {reason}", "skipped"));
        }
        lines
    }
}
