//! Design documents, plans and convergence records, as a format.

use super::{is_ui_spec, read, rules, status};
use crate::formats::format::Format;
use crate::formats::project::Files;
use crate::model::document::Document;
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::rule::Chapter;
use crate::syntax::schemes::STANDARD;
use crate::text::path;
use crate::text::vocabulary::is_any;

pub static DESIGN: Kind = Kind::new("design", "design document", Ids::Stable, &STANDARD);
pub static PLAN: Kind = Kind::new("plan", "plan", Ids::Unique, &STANDARD);
pub static RECORD: Kind = Kind::new("convergence", "convergence record", Ids::None, &STANDARD);

pub static FORMAT: Format = Format {
    chapter: Chapter { heading: "Convergence", rules: rules::RULES },
    kinds: &[&DESIGN, &PLAN, &RECORD],
    status_key: Some("convergence"),
    classify,
    read: |input| match input.markdown {
        Some(markdown) => Ok(read::markdown(input, markdown)),
        None => read::data(input),
    },
    adopt,
    check: rules::check,
    status: |project, _| Ok(status::tables(project)),
    ..Format::PLAIN
};

fn classify(path: &str) -> Option<Classification> {
    if !path::is_markdown(path) {
        let is_named = || path::stem(path).to_ascii_lowercase().contains("convergence");
        return (path::is_data(path) && is_named()).then(|| RECORD.because(Reason::Likely));
    }
    if path::folders(path).any(|folder| is_any(folder, &["design", "designs", "plans"]))
        || path::words(path).any(|word| is_any(word, &["design", "convergence"]))
    {
        return Some(DESIGN.because(Reason::Possible));
    }
    is_ui_spec(path).then(|| DESIGN.because(Reason::Mentioned))
}

fn adopt(path: &str, read: &Files) -> Option<Classification> {
    let is_wanted = || read.values().any(|file| super::mentions(file).is_some());
    (path::is_markdown(path) && is_ui_spec(path) && is_wanted())
        .then(|| DESIGN.because(Reason::Mentioned))
}

/// Whether the rules of this format apply to a document.
pub fn is_read(document: &Document) -> bool {
    FORMAT.kinds.contains(&document.kind) || document.carries_record
}
