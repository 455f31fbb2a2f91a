//! Review reports, as a format.

use super::{Review, rules};
use crate::formats::File;
use crate::formats::format::{Format, Input, Reading};
use crate::formats::numbered::REQUIREMENTS;
use crate::model::document::Document;
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::rule::Chapter;
use crate::syntax::schemes::STANDARD;
use crate::text::path;
use crate::text::source::Unreadable;
use crate::text::vocabulary::is_any;

static REVIEW: Kind = Kind::new("review", "review report", Ids::None, &STANDARD);

pub static FORMAT: Format = Format {
    chapter: Chapter { heading: "Review reports", rules: rules::RULES },
    kinds: &[&REVIEW],
    classify,
    read,
    check: rules::check,
    ..Format::PLAIN
};

fn classify(path: &str) -> Option<Classification> {
    let is_named = path::folders(path).any(|folder| is_any(folder, &["reviews"]))
        || path::words(path).any(|word| is_any(word, &["review"]));
    (is_named && path::is_markdown(path)).then(|| REVIEW.because(Reason::Possible))
}

fn read(input: &Input) -> Result<Option<Reading>, Unreadable> {
    let may_be = input.class.reason != Reason::Mentioned && *input.class.kind != REQUIREMENTS;
    let markdown = input.markdown.filter(|_| may_be);
    let Some((facts, review)) = markdown.and_then(Review::read) else { return Ok(None) };
    Ok(Some(Reading::Sure(File::new(Document::new(input.source, &REVIEW, facts), review))))
}
