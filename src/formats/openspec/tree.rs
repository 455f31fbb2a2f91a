//! One `openspec` folder: each capability with the deltas that wait for it, and each active change.

use std::collections::BTreeMap;

use super::format::PAGE;
use super::place::{OpenSpecPath, Role};
use super::read::{Operation, Spec};
use super::{check, structure};
use crate::formats::task_table::{TaskRow, TaskState, TaskTable};
use crate::formats::{File, Project};
use crate::index::resolve::Tie;
use crate::model::finding::Finding;
use crate::model::id::{Id, IdKind};
use crate::model::status::{Grid, StatusTable};
use crate::text::path::RepoPath;
use crate::text::prose::{count, join};
use crate::text::vocabulary::Vocabulary;

const COLUMNS: [&str; 2] = ["Change", "Operations"];

#[derive(Clone, Copy)]
pub struct Delta<'a> {
    pub change: &'a str,
    pub file: &'a File,
    pub spec: &'a Spec,
}

#[derive(Default)]
pub struct Capability<'a> {
    pub main: Option<&'a File>,
    pub deltas: Vec<Delta<'a>>,
    /// One of its files could not be read.
    pub is_damaged: bool,
}

#[derive(Default)]
pub struct Tree<'a> {
    pub root: &'a str,
    pub capabilities: BTreeMap<&'a str, Capability<'a>>,
    changes: BTreeMap<&'a str, Vec<&'a File>>,
    strays: Vec<Delta<'a>>,
}

impl<'a> Tree<'a> {
    pub fn all(project: &'a Project) -> impl Iterator<Item = Self> {
        let folders =
            project.folders(&PAGE, |path| OpenSpecPath::of(path).map_or("", |place| place.root));
        folders.into_iter().map(|folder| {
            let mut tree = Self { root: folder.path, ..Self::default() };
            folder.files.into_iter().for_each(|file| tree.add(file));
            tree
        })
    }

    fn add(&mut self, file: &'a File) {
        let delta = |change| file.detail().map(|spec| Delta { change, file, spec });
        match OpenSpecPath::of(file.path()).map(|place| place.role) {
            Some(Role::Main { capability }) => self.capability(capability, file).main = Some(file),
            Some(Role::Delta { change, capability }) => {
                self.capability(capability, file).deltas.extend(delta(change));
                self.changes.entry(change).or_default().push(file);
            }
            Some(Role::Beside { change }) => self.changes.entry(change).or_default().push(file),
            Some(Role::Stray { change }) => self.strays.extend(delta(change)),
            Some(Role::Archived { .. }) | None => {}
        }
    }

    fn capability(&mut self, name: &'a str, file: &File) -> &mut Capability<'a> {
        let capability = self.capabilities.entry(name).or_default();
        capability.is_damaged |= !file.is_readable();
        capability
    }

    pub fn ties(&self) -> Vec<(RepoPath, Vec<Tie>)> {
        let with_main = self.capabilities.values().filter_map(|own| Some((own.main?, &own.deltas)));
        let ties = with_main.flat_map(|(main, deltas)| {
            deltas.iter().map(|delta| (delta.file.path().clone(), vec![Tie::to(main.path())]))
        });
        ties.collect()
    }

    pub fn check(&self, out: &mut Vec<Finding>) {
        self.capabilities.iter().for_each(|(name, own)| check::capability(name, own, out));
        out.extend(self.strays.iter().filter_map(|&Delta { change, file, spec }| {
            let mut files = self.changes.get(change).into_iter().flatten();
            let has_deltas = files.any(|own| own.detail::<Spec>().is_some());
            structure::stray(file, spec, change, has_deltas)
        }));
    }

    /// A table for each active change that `is_meant` accepts by its folder, with what it does.
    pub fn changes(&self, is_meant: &dyn Fn(&str) -> bool) -> Vec<StatusTable> {
        let tables = self.changes.iter().filter_map(|(name, files)| {
            let folder =
                Some(format!("{}/changes/{name}", self.root)).filter(|own| is_meant(own))?;
            let rows = files.iter().filter_map(|file| operations(file)).flatten();
            let grid = Grid::new(["Capability", "Operation", "Requirement"], rows);
            let table = TaskTable::new(name, &folder, vec![row(name, files)]);
            Some(table.shown("OpenSpec change", COLUMNS, files).with(grid))
        });
        tables.collect()
    }

    pub fn status(&self) -> StatusTable {
        let rows = self.changes.iter().map(|(name, documents)| row(name, documents));
        let mut table = TaskTable::new(self.root, self.root, rows.collect());
        let mains: Vec<_> = self.capabilities.values().filter_map(|own| own.main).collect();
        let current = count(mains.iter().map(|main| main.ids.len()).sum(), "requirement");
        let specs = count(mains.len(), "main spec");
        table.notes.push(format!("{current} in {specs}: current, which is not proven."));
        let documents: Vec<_> = self.changes.values().flatten().copied().chain(mains).collect();
        let mut shown = table.shown("OpenSpec changes", COLUMNS, &documents);
        if self.changes.is_empty() {
            shown.summary = "No change is active.".into();
        }
        shown
    }
}

/// For a delta, a row for each thing that it does: the capability, the operation and the requirement.
fn operations(file: &File) -> Option<Vec<[String; 3]>> {
    let Role::Delta { capability, .. } = OpenSpecPath::of(file.path())?.role else { return None };
    let spec = file.detail::<Spec>()?;
    let row = |operation: Operation, name| [capability.into(), operation.to_string(), name];
    let renames = spec.renames.iter().map(|(old, new)| format!("{} → {}", old.text, new.text));
    let blocks = spec.blocks().map(|(operation, name)| row(operation, name.text.clone()));
    Some(renames.map(|names| row(Operation::Renamed, names)).chain(blocks).collect())
}

fn row(name: &str, documents: &[&File]) -> TaskRow {
    let specs = || documents.iter().filter_map(|document| document.detail::<Spec>());
    let operations = Operation::ALL.iter().filter_map(|&operation| {
        let own = |spec: &Spec| match operation {
            Operation::Renamed => spec.renames.len(),
            _ => spec.under(operation).count(),
        };
        let total: usize = specs().map(own).sum();
        (total > 0).then(|| format!("{total} {}", operation.word().to_lowercase()))
    });
    let tasks: Vec<_> = documents.iter().flat_map(|document| &document.tasks).collect();
    let (id, text) = (Id::new(name, IdKind::Slice), join(operations, ", "));
    TaskRow::new(&id, &text, TaskState::of(&tasks), &tasks)
}
