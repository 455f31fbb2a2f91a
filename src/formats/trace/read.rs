//! From a file to a PRD, a TRD or an export.

use std::io::BufRead;

use super::beads::{self, BadExport, Export};
use super::trd::{self, Trd};
use super::{BEADS, PRD, TRD};
use crate::formats::File;
use crate::formats::format::{Input, Reading};
use crate::formats::numbered::{has_traced_requirements, prd};
use crate::model::document::{Damage, Document};
use crate::model::facts::Unread;
use crate::model::id::IdKind;
use crate::model::kind::Reason;
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{Markdown, fold};
use crate::text::path::{self, RepoPath};
use crate::text::phrases::means_record;
use crate::text::source::{Location, Source};
use crate::text::vocabulary::is_any;

pub fn markdown(input: &Input) -> Option<Reading> {
    let (class, markdown) = (input.class, input.markdown?);
    let defines = |file: &File| match *file.kind == PRD {
        true => has_traced_requirements(file),
        false => !file.ids.is_empty(),
    };
    let as_prd = || prd(input, markdown).into();
    let document = match class.reason {
        Reason::Named if *class.kind == PRD => as_prd(),
        Reason::Named if *class.kind == TRD => {
            let document = trd::read(input, markdown);
            if let Some(reason) = why_no_trd(&document, markdown) {
                return Some(Reading::Skipped(reason.into()));
            }
            document
        }
        Reason::Included | Reason::Source => {
            Some(trd::read(input, markdown)).filter(defines).unwrap_or_else(as_prd)
        }
        _ => return None,
    };
    match class.reason {
        _ if defines(&document) => Some(Reading::Sure(document)),
        Reason::Included => None,
        // `cart-prd-review.md` is named after what it reviews.
        _ => Some(Reading::Fallback(document)),
    }
}

/// A work log or a prompt has `trd` in its name when it is about one, or about one of its tasks.
fn why_no_trd(document: &File, markdown: &Markdown) -> Option<&'static str> {
    let (file, trd) = (document.path(), document.detail::<Trd>()?);
    let title = markdown.title().map_or("", |title| title);
    let names_task = |text: &str| STANDARD.first(text).is_some_and(|id| id.kind() == IdKind::Task);
    let (kind, name) =
        (fold(title.split([':', '—', '–']).next().unwrap_or_default()), fold(path::stem(file)));
    let is_record = |text: &str| text.split(' ').any(means_record);
    let is_titled =
        kind.split(' ').any(|word| word == "trd") && !names_task(title) && !is_record(&kind)
            || fold(title).contains("technical requirement");
    let is_filed = path::folders(file).any(|folder| is_any(folder, &["trd", "trds"]));
    // In `audit-log-trd` and `TRD-session-store` such a word is the subject.
    let is_subject = name.starts_with("trd") || name.ends_with("trd");
    let is_annotated = trd.tasks.iter().any(|task| task.cites.all().next().is_some());
    let in_records = path::folders(file).any(|folder| is_record(&fold(folder)));
    if is_filed || is_titled && !in_records || !trd.references.is_empty() && is_annotated {
        return None;
    }
    if in_records || is_record(&name) && !is_subject || is_record(&kind) && !is_annotated {
        return Some("it has `trd` in its name, but is a log, a report or a prompt");
    }
    // `trd-019-notes.md` is about that task, so a line that starts with TRD-019 is no task gone wrong.
    let is_its_subject = |line: &Unread| {
        let id = STANDARD.first(document.source.slice(line.span));
        id.is_some_and(|id| format!("{name} ").contains(&format!("{} ", fold(id.as_str()))))
    };
    let is_empty = trd.tasks.is_empty()
        && trd.references.is_empty()
        && document.unread.iter().all(is_its_subject);
    (is_empty && name != "trd")
        .then_some("it has `trd` in its name, but no task, no PRD and no TRD's title")
}

pub fn export(path: &RepoPath, input: &mut dyn BufRead) -> File {
    of_beads(path, beads::read_export(path, input))
}

/// The beads that `--beads` names.
pub fn listing(name: &RepoPath, input: &mut dyn BufRead) -> File {
    of_beads(name, beads::read_listing(name, input))
}

fn of_beads(path: &RepoPath, read: Result<Export, BadExport>) -> File {
    match read {
        Ok(export) => {
            File::new(Document::empty(&Source::excerpt(path.clone(), 1, ""), &BEADS), export)
        }
        Err((line, cause)) => {
            let at = Location::line_of(path, line);
            Document::damaged(&BEADS, Damage { at, cause, is_surely_ours: true }).into()
        }
    }
}
