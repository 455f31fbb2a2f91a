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
use crate::model::id::{Definition, Mention};
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::syntax::criteria::is_label;
use crate::syntax::numbers::prefixed;
use crate::text::markdown::{Block, undecorated};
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
    read: |input| Ok(read(input)),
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

fn is_page(path: &str) -> bool {
    is_named(path, "design.md") || is_named(path, "tasks.md")
}

fn classify(path: &str) -> Option<Classification> {
    let is_spec = is_named(path, REQUIREMENTS);
    if path::is_markdown(path) && is_placed(path) {
        let kind = if is_spec || is_named(path, BUGFIX) { &SPEC } else { &PAGE };
        return Some(kind.because(Reason::Named));
    }
    let class =
        if is_spec { SPEC.because(Reason::Possible) } else { PAGE.because(Reason::Mentioned) };
    ((is_spec || is_page(path)) && may_be_placed(path)).then_some(class)
}

fn adopt(path: &str, read: &Files) -> Option<Classification> {
    let spec =
        is_page(path).then(|| read.get(&*path::child(path::parent(path), REQUIREMENTS)))??;
    (*spec.kind == SPEC).then(|| PAGE.because(Reason::Likely))
}

fn read(input: &Input) -> Option<Reading> {
    let (source, blocks) = (input.source, input.markdown?.blocks.as_slice());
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
    let (ids, doubtful_series) = (without_repeated_criteria(&facts.definitions), found.doubtful);
    let mut document = Document::new(source, &SPEC, Facts { ids, doubtful_series, ..facts });
    if document.ids.is_empty() {
        let message = "these criteria stand under no requirement that could be read";
        let help = "head each requirement with `### Requirement 1: Title`";
        let label = blocks.iter().find(|block| is_label(block)).map(|label| label.text.span());
        document.unread.extend(label.map(|at| Unread::new(at, "criteria", message, help)));
        // With IDs of another scheme, it is a list of requirements like any other.
        if blocks.iter().flat_map(Block::texts).any(|text| prefixed(undecorated(text)).is_some()) {
            return Some(Reading::Fallback(document.into()));
        }
    }
    Some(Reading::Sure(document.into()))
}

/// A repeated heading is one fault, however many criteria it repeats.
fn without_repeated_criteria(definitions: &[Definition]) -> Vec<Mention> {
    let (mut seen, mut repeated) = (FxHashSet::default(), FxHashSet::default());
    let kept = definitions.iter().filter(|own| {
        let is_first = seen.insert(&own.id);
        repeated.extend((!is_first).then_some(&own.id));
        is_first || !own.parent.as_ref().is_some_and(|parent| repeated.contains(parent))
    });
    kept.map(Definition::mention).collect()
}
