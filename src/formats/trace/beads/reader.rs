//! Reading an export a line at a time, so that one bad line costs only itself.

use std::io::{BufRead, Cursor, Read};

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::record::BeadRecord;
use super::{Bead, Export, ExportFault};
use crate::text::data::{json_cause, refuse_deep_json};
use crate::text::limits;
use crate::text::markdown::conflict;
use crate::text::path::RepoPath;
use crate::text::source::{self, Encoding, Source, Span};

/// A file with more bad lines than this is no export at all.
const MOST_FAULTS: usize = 10_000;

/// Why nothing of the file can be used, and the line where that shows.
pub type BadExport = (usize, String);

fn failed(error: std::io::Error) -> BadExport {
    (1, format!("it cannot be read: {error}"))
}

fn decoded(input: &mut dyn BufRead) -> Result<String, BadExport> {
    let mut bytes = Vec::new();
    input.take(limits::EXPORT_BYTES + 1).read_to_end(&mut bytes).map_err(failed)?;
    if bytes.len() as u64 > limits::EXPORT_BYTES {
        return Err((1, limits::too_large(limits::EXPORT_BYTES)));
    }
    Ok(source::decode(bytes).map_err(|error| (error.line, error.cause.into()))?.0)
}

pub fn read_export(path: &RepoPath, input: &mut dyn BufRead) -> Result<Export, BadExport> {
    if Encoding::hides_lines(input.fill_buf().map_err(failed)?) {
        return read_lines(path, &mut Cursor::new(decoded(input)?));
    }
    read_lines(path, input)
}

/// Reads an export, or any of the shapes in which `br` and `bd` print `list --json`.
pub fn read_listing(path: &RepoPath, input: &mut dyn BufRead) -> Result<Export, BadExport> {
    #[derive(Deserialize)]
    struct Envelope<'a> {
        #[serde(borrow, alias = "data")]
        issues: &'a RawValue,
        #[serde(default)]
        has_more: bool,
        /// How many came before this page.
        offset: Option<u64>,
    }

    let text = decoded(input)?;
    let (mut list, mut truncated) = (text.trim(), false);
    // The list may lie in two envelopes: `{"data": {"issues": […]}}`.
    for _ in 0..2 {
        if list.starts_with('{')
            && let Ok(Envelope { issues, has_more, offset }) = serde_json::from_str(list)
        {
            list = issues.get();
            truncated |= has_more || offset > Some(0);
        }
    }
    let spread = list.lines().next().is_some_and(|line| line.trim() == "{");
    if !list.starts_with('[') && !spread && list != "null" {
        return read_lines(path, &mut text.as_bytes());
    }
    let records: Option<Vec<&RawValue>> = serde_json::from_str(list).map_err(|error| {
        (error.line().max(1), format!("it is not a list of beads: {}", json_cause(&error)))
    })?;
    let mut collector = Collector::default();
    let (mut line, mut counted) = (1, 0);
    for record in records.unwrap_or_default() {
        let start = Span::of(record.get(), &text).start;
        line += text[counted..start].matches('\n').count();
        counted = start;
        collector.take(path, line, record.get());
    }
    // A `br` list carries no comments, and does not say so.
    let comments_missing = !collector.saw_comments;
    Ok(Export { truncated, ..collector.finish(comments_missing) })
}

fn read_lines(path: &RepoPath, input: &mut dyn BufRead) -> Result<Export, BadExport> {
    let (mut collector, mut bytes) = (Collector::default(), Vec::new());
    for line in 1.. {
        bytes.clear();
        input.take(limits::DOCUMENT_BYTES + 1).read_until(b'\n', &mut bytes).map_err(failed)?;
        if bytes.is_empty() {
            break;
        }
        if bytes.len() as u64 > limits::DOCUMENT_BYTES {
            let most = limits::DOCUMENT_BYTES >> 20;
            return Err((line, format!("this line is longer than {most} MiB")));
        }
        match std::str::from_utf8(&bytes) {
            Ok(text) => collector.take(path, line, text),
            Err(_) => match source::decode(bytes.clone()) {
                Ok((text, _)) => collector.take(path, line, &text),
                Err(_) => collector.take(path, line, &String::from_utf8_lossy(&bytes)),
            },
        }
        if collector.faults.len() > MOST_FAULTS {
            return Err((line, format!("more than {MOST_FAULTS} of its lines are damaged")));
        }
    }
    Ok(collector.finish(false))
}

/// What is kept of every bead, whether or not it concerns a TRD.
struct Seen {
    first: usize,
    used: usize,
    content: u64,
    updated: Option<Timestamp>,
    bead: Option<Box<Bead>>,
}

#[derive(Default)]
struct Collector {
    seen: FxHashMap<Box<str>, Seen>,
    faults: Vec<ExportFault>,
    saw_comments: bool,
}

impl Collector {
    fn take(&mut self, path: &RepoPath, line: usize, text: &str) {
        let text = text.trim_start_matches('\u{feff}').trim();
        let start = &text[..text.floor_char_boundary(200)];
        let excerpt = || Source::excerpt(path.clone(), line, start).top();
        if text.is_empty() {
            return;
        }
        if conflict::marker(text.as_bytes()).is_some() {
            return self.faults.push(ExportFault::ConflictMarker(excerpt()));
        }
        let shallow = refuse_deep_json(text, 0).map_err(|deep| deep.cause);
        match shallow.and_then(|()| BeadRecord::parse(text)) {
            Ok(Some(record)) => self.record(line, text, record),
            Ok(None) => {}
            Err(cause) => self.faults.push(ExportFault::Malformed { at: excerpt(), cause }),
        }
    }

    fn record(&mut self, line: usize, text: &str, record: BeadRecord) {
        self.saw_comments |= record.accounts_for_comments();
        let (id, updated) = (Box::<str>::from(record.id()), record.updated());
        let content = xxhash_rust::xxh3::xxh3_64(text.as_bytes());
        let bead = record.into_bead(line).map(Box::new);
        let new = Seen { first: line, used: line, content, updated, bead };
        match self.seen.get_mut(&id) {
            None => drop(self.seen.insert(id, new)),
            Some(seen) if seen.content == content => {}
            Some(seen) => {
                let first = seen.first;
                if updated >= seen.updated {
                    *seen = Seen { first, ..new };
                }
                self.faults.push(ExportFault::Repeated { id: id.into(), line, first, used: 0 });
            }
        }
    }

    fn finish(mut self, comments_missing: bool) -> Export {
        for fault in &mut self.faults {
            if let ExportFault::Repeated { id, used, .. } = fault {
                *used = self.seen.get(id.as_str()).map_or(0, |seen| seen.used);
            }
        }
        let mut export =
            Export { count: self.seen.len(), faults: self.faults, ..Export::default() };
        let mut beads: Vec<_> = self.seen.into_values().filter_map(|seen| seen.bead).collect();
        beads.sort_by(|a, b| (a.line, &a.id).cmp(&(b.line, &b.id)));
        for mut bead in beads {
            bead.comments_missing |= comments_missing;
            export.file(*bead);
        }
        for beads in export.groups.values_mut().flat_map(|group| group.tasks.values_mut()) {
            beads.sort_by_key(|bead| bead.updated);
            beads.reverse();
        }
        export
    }
}
