//! spec-kit, as a format.

use super::feature::Feature;
use super::ids::SCHEME;
use super::{duplicates, read, rules};
use crate::formats::format::{Format, Input, Reading};
use crate::formats::project::Files;
use crate::formats::{File, Project};
use crate::model::finding::Finding;
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::rule::Chapter;
use crate::syntax::numbers;
use crate::text::path::{self, is_named};

pub const SPEC: &str = "spec.md";
pub const TASKS: &str = "tasks.md";

pub static DEFINING: Kind =
    Kind::new("spec-kit", "spec-kit file", Ids::Stable, &SCHEME).following();
pub static PAGE: Kind = Kind::new("spec-kit", "spec-kit file", Ids::None, &SCHEME).following();

pub static FORMAT: Format = Format {
    chapter: Chapter {
        heading: "spec-kit",
        rules: &[&rules::NEEDS_CLARIFICATION, &duplicates::FEATURE_DUPLICATE],
    },
    kinds: &[&DEFINING, &PAGE],
    anchor: Some(SPEC),
    status_key: Some("spec_kit"),
    classify,
    read: |input| Ok(read(input).map(Reading::Sure)),
    adopt,
    link: |project| project.tie(Feature::all(project).flat_map(|feature| feature.ties()).collect()),
    check,
    check_change: duplicates::check_change,
    status: |project, timeline| {
        Feature::all(project).filter_map(|feature| feature.status(timeline)).collect()
    },
    ..Format::PLAIN
};

/// The number in a folder's name.
pub fn feature_number(folder: &str) -> Option<&str> {
    numbers::feature_number(path::file_name(folder))
}

/// Whether a file lies where features are kept, so that it may be a spec or a task list.
fn may_be_placed(path: &str) -> bool {
    let holds_features =
        |folder| matches!(folder, "specs" | "kitty-specs" | ".specify" | ".speckit");
    may_be_page(path)
        && (path::folders(path).skip(1).any(holds_features)
            || feature_number(path::parent(path)).is_some())
}

fn may_be_page(path: &str) -> bool {
    path::is_markdown(path)
        && !path::folders(path).any(|folder| matches!(folder, "openspec" | "templates"))
}

/// The folder of the nearest spec at or above a file.
pub fn feature_of<'p, 'd>(
    path: &'p str,
    get: impl Fn(&str) -> Option<&'d File>,
) -> Option<&'p str> {
    let has_spec =
        |folder: &&str| get(&path::child(folder, SPEC)).is_some_and(|spec| *spec.kind == DEFINING);
    path::ancestors(path).filter(|folder| !folder.is_empty()).find(has_spec)
}

/// `checklists/requirements.md` has the name of another kind of document.
fn is_checklist(path: &str) -> bool {
    let folder = path::parent(path);
    path::file_name(folder) == "checklists" && feature_number(path::parent(folder)).is_some()
}

fn classify(path: &str) -> Option<Classification> {
    if !may_be_placed(path) {
        return None;
    }
    let is_usual = feature_number(path::parent(path)).is_some()
        && path::folders(path).nth(1).is_some_and(|above| above.ends_with("specs"));
    Some(match is_named(path, SPEC) || is_named(path, TASKS) {
        true if is_usual => DEFINING.because(Reason::Likely),
        true => DEFINING.because(Reason::Possible),
        false => PAGE.because(Reason::Mentioned),
    })
}

fn read(input: &Input) -> Option<File> {
    let (source, path) = (input.source, &*input.source.path);
    let is_adopted = input.class == PAGE.because(Reason::Named);
    let markdown = input.markdown.filter(|_| is_adopted || may_be_placed(path))?;
    match () {
        _ if is_adopted || is_checklist(path) => Some(read::other(source, markdown).into()),
        _ if is_named(path, SPEC) => read::spec(source, markdown),
        _ if is_named(path, TASKS) => read::tasks(source, markdown).map(File::from),
        _ => None,
    }
}

fn adopt(path: &str, read: &Files) -> Option<Classification> {
    let get = |path: &str| read.get(path).map(|file| &**file);
    (may_be_page(path) && feature_of(path, get).is_some()).then(|| PAGE.because(Reason::Named))
}

fn check(project: &Project, out: &mut Vec<Finding>) {
    Feature::all(project).for_each(|feature| feature.check(out));
    duplicates::check(project, out);
}
