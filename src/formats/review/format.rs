//! Review reports, as a format.

use super::{Review, rules};
use crate::formats::requirements;
use crate::model::claim::{Claim, Ids, Kind, Reason};
use crate::model::document::Document;
use crate::model::finding::Finding;
use crate::model::format::{About, Format, Input, Reading};
use crate::model::project::Project;
use crate::text::path;
use crate::text::source::Unreadable;
use crate::text::vocabulary::is_any;

static REVIEW: Kind = Kind::new("review", "review report", &Reviews, Ids::None);

static ABOUT: About = About {
    heading: "Review reports",
    chapter: 5,
    rules: rules::RULES,
    kinds: &[&REVIEW],
    ..About::PLAIN
};

pub struct Reviews;

impl Format for Reviews {
    fn about(&self) -> &About {
        &ABOUT
    }

    fn claim(&self, path: &str) -> Option<Claim> {
        let is_named = path::folders(path).any(|folder| is_any(folder, &["reviews"]))
            || path::words(path).any(|word| is_any(word, &["review"]));
        (is_named && path::is_markdown(path)).then(|| REVIEW.claim(Reason::Possible))
    }

    fn read(&self, input: &Input) -> Result<Option<Reading>, Unreadable> {
        let may_be = input.claim.reason != Reason::Mentioned && !requirements::is_ours(input.claim);
        let markdown = input.markdown.filter(|_| may_be);
        Ok(markdown.and_then(Review::read).map(|review| {
            let tables = review.tables.clone();
            Reading::Sure(Document { tables, ..Document::new(input.source, &REVIEW) }.with(review))
        }))
    }

    fn check(&self, project: &Project, out: &mut Vec<Finding>) {
        rules::check(project, out);
    }
}
