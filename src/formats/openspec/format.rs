//! OpenSpec, as a format.

use itertools::Itertools;

use super::place::{OpenSpecPath, Role};
use super::read::{Operation, Spec};
use super::tree::Tree;
use super::{proposals, revisions, rules};
use crate::error::Result;
use crate::formats::File;
use crate::formats::format::{Format, Input, Reading};
use crate::formats::project::Change;
use crate::model::document::Document;
use crate::model::finding::Raised;
use crate::model::id::{IdScheme, Numbering};
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::reference::{self, Author, Reference};
use crate::model::rule::Chapter;
use crate::syntax::tasks::TaskList;
use crate::text::path::is_named;

/// Any words can be a name, so none is known for one by its look.
static SCHEME: IdScheme = IdScheme { kind_of: |_| None, numbering: Numbering::Named };

static MAIN: Kind = Kind::new("openspec", "OpenSpec file", Ids::Stable, &SCHEME).following();
/// What it adds is a proposal, and leaves with it for the archive.
static DELTA: Kind = Kind::new("openspec", "OpenSpec file", Ids::Unique, &SCHEME).following();
pub static PAGE: Kind = Kind::new("openspec", "OpenSpec file", Ids::None, &SCHEME).following();

/// An archived delta is read only by the change that archives it.
static ARCHIVED: Kind =
    Kind { is_read_on_arrival: true, ..Kind::new("openspec", "OpenSpec file", Ids::None, &SCHEME) };

pub static FORMAT: Format = Format {
    chapter: Chapter {
        heading: "OpenSpec",
        rules: &[
            &rules::OPENSPEC_TARGET_MISSING,
            &rules::OPENSPEC_SCENARIO_DROPPED,
            &rules::OPENSPEC_STRUCTURE,
            &rules::OPENSPEC_OVERLAP,
            &rules::OPENSPEC_BASE_MOVED,
            &rules::OPENSPEC_NOT_APPLIED,
        ],
    },
    kinds: &[&MAIN, &DELTA, &PAGE, &ARCHIVED],
    status_key: Some("openspec"),
    classify,
    read: |input| Ok(read(input)),
    link: |project| project.tie(Tree::all(project).flat_map(|tree| tree.ties()).collect()),
    check: |project, out| Tree::all(project).for_each(|tree| tree.check(out)),
    check_change,
    proposals: proposals::since,
    status_of: |project, is_meant| {
        Tree::all(project).flat_map(|tree| tree.changes(is_meant)).collect()
    },
    status: |project, _| Ok(Tree::all(project).map(|tree| tree.status()).collect()),
    ..Format::PLAIN
};

fn classify(path: &str) -> Option<Classification> {
    let kind = match OpenSpecPath::of(path)?.role {
        Role::Main { .. } => &MAIN,
        Role::Delta { .. } => &DELTA,
        Role::Beside { .. } if is_named(path, "tasks.md") || is_named(path, "proposal.md") => &PAGE,
        Role::Beside { .. } => return None,
        Role::Stray { .. } => return Some(PAGE.because(Reason::Possible)),
        Role::Archived { .. } => return Some(ARCHIVED.because(Reason::Mentioned)),
    };
    Some(kind.because(Reason::Named))
}

fn read(input: &Input) -> Option<Reading> {
    let (source, path, blocks) = (input.source, &*input.source.path, &input.markdown?.blocks);
    let mut document = Document::empty(source, classify(path)?.kind);
    let spec = Spec::read(source, blocks);
    // A repeated name is left out here. The rules report it, since no fresh number can mend it.
    match OpenSpecPath::of(path)?.role {
        Role::Main { .. } => {
            let definitions = spec.requirements.iter().map(|own| &own.definition);
            document = document.defining(definitions.unique_by(|own| &own.id).cloned());
        }
        Role::Delta { change, .. } => {
            let added = spec.under(Operation::Added).unique_by(|own| &own.definition.id);
            document.ids = added.map(|own| own.name.mention()).collect();
            // `openspec-target-missing` speaks for the blocks whose target is not there.
            let by = Author::Named(format!("change {change}"));
            let cite = |name| Reference::new(name, reference::Role::Note, by.clone());
            let modified = spec.names_under(Operation::Modified);
            document.references = modified.map(|name| cite(name.mention())).collect();
        }
        Role::Beside { .. } => {
            if is_named(path, "tasks.md") {
                document.tasks = TaskList::read(&source.text, blocks, |_| None).tasks;
            }
            return Some(Reading::Sure(document.into()));
        }
        Role::Stray { .. } => return Some(Reading::Fallback(File::new(document, spec))),
        Role::Archived { .. } if !input.class.kind.is_read_on_arrival => return None,
        Role::Archived { .. } => {}
    }
    Some(Reading::Sure(File::new(document, spec)))
}

fn check_change(change: &Change, known: &mut [Raised]) -> Result<Vec<Raised>> {
    revisions::excuse_waiting_blocks(change, known);
    Ok([revisions::moved_bases(change)?, revisions::unapplied(change)?].concat())
}
