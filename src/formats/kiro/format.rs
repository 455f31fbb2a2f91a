//! Kiro, as a format.

use rustc_hash::FxHashSet;

use super::citations;
use super::ids::SCHEME;
use super::requirements::Requirements;
use super::spec::Spec;
use crate::formats::format::{Format, Input, Reading};
use crate::formats::project::Files;
use crate::model::document::Document;
use crate::model::facts::{Facts, Unread};
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::syntax::criteria::is_label;
use crate::syntax::numbers::prefixed;
use crate::text::markdown::{Block, Markdown, undecorated};
use crate::text::path::{self, is_named};

pub const REQUIREMENTS: &str = "requirements.md";
pub const BUGFIX: &str = "bugfix.md";

static SPEC: Kind = Kind::new("kiro", "Kiro file", Ids::Stable, &SCHEME).following();
pub static PAGE: Kind = Kind::new("kiro", "Kiro file", Ids::None, &SCHEME).following();

pub static FORMAT: Format = Format {
    anchor: Some(REQUIREMENTS),
    kinds: &[&SPEC, &PAGE],
    status_key: Some("kiro"),
    classify,
    read: |input| Ok(input.markdown.and_then(|markdown| read(input, markdown))),
    adopt,
    link: |project| project.tie(Spec::all(project).flat_map(|spec| spec.ties()).collect()),
    check: |project, out| Spec::all(project).for_each(|spec| spec.check(out)),
    status: |project, timeline| Spec::all(project).map(|spec| spec.status(timeline)).collect(),
    ..Format::PLAIN
};

/// Whether a file lies where Kiro or a clone keeps its specs, archived or not.
fn is_placed(path: &str) -> bool {
    let mut above =
        path::folders(path).skip(1).skip_while(|folder| !matches!(*folder, "specs" | "archive"));
    above.any(|folder| matches!(folder, ".kiro" | ".spec-workflow"))
}

/// Tools that copy Kiro let `specs/` stand anywhere, and there only a file's content shows whose it is.
fn may_be_placed(path: &str) -> bool {
    path::folders(path).skip(1).any(|folder| folder == "specs")
}

fn classify(path: &str) -> Option<Classification> {
    match (path::is_markdown(path) && is_placed(path), is_named(path, REQUIREMENTS)) {
        (true, defines) if defines || is_named(path, BUGFIX) => Some(SPEC.because(Reason::Named)),
        (true, _) => Some(PAGE.because(Reason::Named)),
        (false, true) => may_be_placed(path).then(|| SPEC.because(Reason::Possible)),
        (false, false) => (is_named(path, "design.md") || is_named(path, "tasks.md"))
            .then(|| PAGE.because(Reason::Mentioned))
            .filter(|_| may_be_placed(path)),
    }
}

fn adopt(path: &str, read: &Files) -> Option<Classification> {
    let is_page = is_named(path, "design.md") || is_named(path, "tasks.md");
    let spec = is_page.then(|| read.get(&*path::child(path::parent(path), REQUIREMENTS)))??;
    (*spec.kind == SPEC).then(|| PAGE.because(Reason::Likely))
}

fn read(input: &Input, markdown: &Markdown) -> Option<Reading> {
    let (source, blocks) = (input.source, markdown.blocks.as_slice());
    let (path, text) = (&*source.path, source.text.as_str());
    let is_sure = is_placed(path) || input.class == PAGE.because(Reason::Likely);
    let found = match () {
        _ if is_named(path, REQUIREMENTS) && (is_sure || may_be_placed(path)) => {
            Requirements::read(text, blocks)
        }
        _ if !is_sure => return None,
        _ if is_named(path, BUGFIX) => Requirements::read_bugfix(text, blocks),
        _ => {
            let facts = citations::read(source, blocks).facts(Vec::new());
            return Some(Reading::Sure(Document::new(source, &PAGE, facts).into()));
        }
    };
    if !is_sure && !found.is_evident {
        return None;
    }
    let facts = citations::read(source, blocks).facts(found.definitions);
    let facts = Facts { doubtful_series: found.doubtful, ..facts };
    let mut document = Document::new(source, &SPEC, facts);
    drop_repeated_criteria(&mut document);
    if !document.ids.is_empty() {
        return Some(Reading::Sure(document.into()));
    }
    document.unread.extend(blocks.iter().find(|block| is_label(block)).map(|label| Unread {
        span: label.text.span(),
        subject: "criteria".into(),
        message: "these criteria stand under no requirement that could be read".into(),
        help: "head each requirement with `### Requirement 1: Title`".into(),
    }));
    // With IDs of another scheme, it is a list of requirements like any other.
    let has_other_ids =
        blocks.iter().flat_map(Block::texts).any(|text| prefixed(undecorated(text)).is_some());
    Some(if has_other_ids {
        Reading::Fallback(document.into())
    } else {
        Reading::Sure(document.into())
    })
}

/// A repeated heading is one fault, however many criteria it repeats.
fn drop_repeated_criteria(document: &mut Facts) {
    let (mut seen, mut repeated) = (FxHashSet::default(), FxHashSet::default());
    let mut definitions = document.definitions.iter();
    document.ids.retain(|_| {
        definitions.next().is_some_and(|own| {
            let is_first = seen.insert(&own.id);
            repeated.extend((!is_first).then_some(&own.id));
            is_first || !own.parent.as_ref().is_some_and(|parent| repeated.contains(parent))
        })
    });
}
