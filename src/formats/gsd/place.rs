//! What a path says of a file under `.planning/`.

use crate::model::facts::Part;
use crate::model::id::IdKind;
use crate::text::path;
use crate::text::source::Span;
use crate::text::vocabulary::is_any;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum GsdKind {
    Requirements,
    Roadmap,
    Plan,
    Summary,
    Validation,
}

pub struct GsdPath<'a> {
    /// The folder that has the `REQUIREMENTS.md`: `.planning`, or a workstream's below it.
    pub root: &'a str,
    /// `None` for a file that is left to the other formats, such as a phase's research.
    pub kind: Option<GsdKind>,
    /// For a file of a finished milestone, its path below `milestones/`.
    pub archived: Option<&'a str>,
    /// What its name has before its kind: the `02-01` of `02-01-PLAN.md`.
    pub number: &'a str,
}

impl<'a> GsdPath<'a> {
    pub fn of(file: &'a str) -> Option<Self> {
        let mut folders = path::parent(file).split('/');
        folders.find(|name| *name == ".planning").filter(|_| path::is_markdown(file))?;
        let group = folders.find(|name| is_any(name, &["phases", "quick", "milestones"]));
        let root = group.map_or(path::parent(file), |name| &file[..Span::of(name, file).start - 1]);
        let archived = (group.filter(|name| is_any(name, &["milestones"])))
            .map(|name| &file[Span::of(name, file).end + 1..]);
        // `milestones/v1.0-phases/` holds the phases of a finished milestone.
        let is_in_phase = archived.map_or(group.is_some(), |below| below.matches('/').count() > 1);
        let (number, name) = path::stem(file).rsplit_once('-').unwrap_or(("", path::stem(file)));
        let is_whole = !is_in_phase && (number.is_empty() || archived.is_some());
        let kind = match &*name.to_ascii_uppercase() {
            "REQUIREMENTS" if is_whole => Some(GsdKind::Requirements),
            "ROADMAP" if is_whole => Some(GsdKind::Roadmap),
            "PLAN" if is_in_phase => Some(GsdKind::Plan),
            "SUMMARY" if is_in_phase => Some(GsdKind::Summary),
            "VALIDATION" if is_in_phase => Some(GsdKind::Validation),
            _ => None,
        };
        Some(Self { root, kind, archived, number })
    }
}

/// The requirements of every milestone are one scope.
pub fn part(file: &str) -> Option<Part> {
    let place = GsdPath::of(file).filter(|place| place.kind == Some(GsdKind::Requirements))?;
    Some(Part {
        folder: place.root.into(),
        defines: vec![IdKind::Requirement, IdKind::Criterion],
        archived: place.archived.map(version_order),
        ..Part::default()
    })
}

/// A number that puts `v1.9` before `v1.10`.
fn version_order(name: &str) -> u32 {
    const BASE: u32 = 1000;
    let numbers = name.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok());
    let three = numbers.chain([0; 3]).take(3);
    three.fold(0, |order, number: u32| order * BASE + number.min(BASE - 1))
}
