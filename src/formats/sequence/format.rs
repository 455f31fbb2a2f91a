//! Sequence stores and their saved reports, as a format.

use super::{SequenceFile, Store, report, rules, verify};
use crate::formats::File;
use crate::formats::format::{Format, Input, Reading};
use crate::model::document::Document;
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::rule::Chapter;
use crate::syntax::schemes::STANDARD;
use crate::text::data::Node;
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
    status: |project, _| Ok(project.with().filter_map(report::status).collect()),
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
    let store =
        |root| Store::read(source, &root).map_or(SequenceFile::Invalid(root), SequenceFile::Store);
    let file = match class.reason {
        _ if markdown.is_some() || !is_offered => None,
        _ if std::ptr::eq(class.kind, &SAVED_REPORT) => {
            let faulty =
                Some(input.data()?).filter(|root| !verify::faults(source, root).is_empty());
            Some(SequenceFile::Saved(faulty))
        }
        Reason::Named => Some(store(input.data()?)),
        _ if !source.text.contains("load_state") => None,
        _ => Some(input.data()?).filter(is_store).map(store),
    };
    Ok(file.map(|file| Reading::Sure(File::new(Document::empty(source, &STORE), file))))
}

/// Whether a file that is only named like a store is one.
fn is_store(root: &Node) -> bool {
    let entries = root.get("sequences").unwrap_or(root).as_list().unwrap_or_default();
    entries.iter().any(|entry| entry.get("load_state").is_some())
}
