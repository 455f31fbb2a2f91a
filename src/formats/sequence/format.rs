//! Sequence stores and their saved reports, as a format.

use super::report::StoreStatus;
use super::{SequenceFile, is_store, rules};
use crate::error::Result;
use crate::formats::format::{Format, Input, Reading};
use crate::formats::{File, Project};
use crate::index::history::Timeline;
use crate::model::document::Document;
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::rule::Chapter;
use crate::model::status::StatusTable;
use crate::syntax::schemes::STANDARD;
use crate::text::path;
use crate::text::source::Unreadable;

pub static STORE: Kind = Kind::new("sequences", "sequence file", Ids::None, &STANDARD);
/// A user sees the same kind. Only the path tells the two apart.
pub static SAVED_REPORT: Kind = Kind::new("sequences", "sequence file", Ids::None, &STANDARD);

pub static FORMAT: Format = Format {
    chapter: Chapter { heading: "Sequence stores", rules: rules::RULES },
    kinds: &[&STORE, &SAVED_REPORT],
    status_key: Some("sequences"),
    classify,
    read,
    check: rules::check,
    status,
    ..Format::PLAIN
};

fn classify(path: &str) -> Option<Classification> {
    match path::is_data(path).then(|| path::stem(path).to_ascii_lowercase())?.as_str() {
        stem if stem.ends_with(".sequences") => Some(STORE.because(Reason::Named)),
        stem if stem.ends_with(".sequence-report") => Some(SAVED_REPORT.because(Reason::Named)),
        "sequences" | "sequence-store" => Some(STORE.because(Reason::Possible)),
        _ => None,
    }
}

fn read(input: &Input) -> Result<Option<Reading>, Unreadable> {
    let Input { source, class, markdown, .. } = *input;
    let is_offered = *class.kind == STORE || class.reason == Reason::Included;
    let file = match class.reason {
        _ if markdown.is_some() || !is_offered => None,
        _ if std::ptr::eq(class.kind, &SAVED_REPORT) => {
            Some(SequenceFile::saved(source, input.data()?))
        }
        Reason::Named => Some(SequenceFile::store(source, input.data()?)),
        _ if !source.text.contains("load_state") => None,
        _ => Some(input.data()?).filter(is_store).map(|root| SequenceFile::store(source, root)),
    };
    Ok(file.map(|file| Reading::Sure(File::new(Document::empty(source, &STORE), file))))
}

fn status(project: &Project, _timeline: Option<&Timeline>) -> Result<Vec<StatusTable>> {
    let files = project.with::<SequenceFile>();
    let stores = files.filter_map(|(document, file)| StoreStatus::of(document.path(), file));
    Ok(stores.map(StoreStatus::shown).collect())
}
