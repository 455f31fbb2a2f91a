//! What a path under `.kairos/` is: its feature, its run, and the kind of file.

use serde::{Deserialize, Serialize};

use super::{Ledger, Phase};
use crate::model::facts::Part;
use crate::model::id::IdKind;
use crate::text::path;
use crate::text::vocabulary::Vocabulary;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KairosPath<'a> {
    /// The feature's folder, or `.kairos` itself for a file that belongs to no feature.
    pub folder: &'a str,
    /// `k`, for a file archived under `runs/run-k/`.
    pub archived: Option<u32>,
    pub file: FileKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileKind {
    Artifact(Phase, Variant),
    Ledger(Ledger),
    Run,
    /// From before the Markdown format.
    Json,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Variant {
    Current,
    /// `-recheck`: newer than its base file, and about the fix only.
    Recheck,
    /// `-iter2`: a frozen copy.
    Frozen,
}

impl<'a> KairosPath<'a> {
    /// `None` for a file whose form the format does not fix.
    pub fn of(path: &'a str) -> Option<Self> {
        let is_whole_name = |&(at, _): &(usize, _)| at == 0 || path[..at].ends_with('/');
        let root = path.match_indices(".kairos/").find(is_whole_name)?.0 + ".kairos".len();
        let parts: Vec<_> = path[root + 1..].split('/').collect();
        let (mut folder, mut archived) = (&path[..root + 1 + parts[0].len()], None);
        let file = match *parts.as_slice() {
            [name] => {
                folder = &path[..root];
                match top_level(name)? {
                    FileKind::Artifact(phase, _) if !phase.is_project_wide() => return None,
                    file => file,
                }
            }
            ["decisions", ..] => return None,
            [_, name] => top_level(name)?,
            [_, "ledger", "run.md"] => FileKind::Run,
            [_, "ledger", name] => FileKind::Ledger(Ledger::parse(name)?),
            [_, "runs", run, "01-requirements.md"] => {
                archived = Some(run.strip_prefix("run-")?.parse().ok()?);
                FileKind::Artifact(Phase::Requirements, Variant::Current)
            }
            _ => return None,
        };
        Some(Self { folder, archived, file })
    }
}

fn top_level(name: &str) -> Option<FileKind> {
    if name.ends_with(".json") {
        let numbered =
            name.starts_with('0') && name.get(2..4).is_some_and(|after| after.contains('-'));
        return numbered.then_some(FileKind::Json);
    }
    let stem = name.strip_suffix(".md")?;
    let frozen = stem.rsplit_once("-iter").filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = frozen.map_or(stem, |(stem, _)| stem);
    let (stem, variant) = match stem.strip_suffix("-recheck") {
        base if frozen.is_some() => (base.unwrap_or(stem), Variant::Frozen),
        Some(base) => (base, Variant::Recheck),
        None => (stem, Variant::Current),
    };
    Some(FileKind::Artifact(Phase::named(stem)?, variant))
}

/// `PROJ-42` or `issue-7`, which identifies the folder whatever its slug.
pub fn issue(name: &str) -> Option<&str> {
    let (prefix, _) = name.split_once('_')?;
    let (key, number) = prefix.rsplit_once('-')?;
    let is_key = key == "issue"
        || key.starts_with(|c: char| c.is_ascii_uppercase()) && !key.contains(char::is_lowercase);
    (is_key && number.parse::<u64>().is_ok()).then_some(prefix)
}

/// The place of a file in its feature's scope.
pub fn part(file: &str) -> Option<Part> {
    let place = KairosPath::of(file)?;
    let defines = match place.file {
        FileKind::Ledger(ledger) => vec![ledger.id_kind()],
        // Each run has its own use cases.
        FileKind::Artifact(Phase::Requirements, _) if place.archived.is_some() => {
            vec![IdKind::Criterion]
        }
        FileKind::Artifact(Phase::Requirements, Variant::Current) => {
            vec![IdKind::Criterion, IdKind::UseCase]
        }
        _ => Vec::new(),
    };
    let (above, name) = (path::parent(place.folder), path::file_name(place.folder));
    let aliases = issue(name).into_iter().chain([name]).map(|name| path::child(above, name));
    Some(Part {
        folder: place.folder.into(),
        aliases: aliases.collect(),
        defines,
        own_id: None,
        archived: place.archived,
        is_loose: name == ".kairos",
    })
}
