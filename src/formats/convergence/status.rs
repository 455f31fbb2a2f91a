//! A record in `reqgate status`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::compact::Band;
use super::{Field, FieldState, Ground, Readiness, Record, Unresolved, rules};
use crate::formats::{File, Project};
use crate::model::document::Document;
use crate::model::status::{Grid, StatusTable};
use crate::text::path::RepoPath;
use crate::text::prose::{count, join, list, shorten};
use crate::text::vocabulary::Vocabulary;

#[derive(Debug, Serialize)]
pub struct RecordStatus {
    pub path: RepoPath,
    line: usize,
    converged: bool,
    open_fields: Vec<String>,
    readiness: BTreeMap<Field, &'static str>,
    outcome: Option<String>,
    cost_band: Option<Band>,
    excluded: Vec<Excluded>,
    /// The documents that hold some of its fields.
    carriers: Vec<RepoPath>,
}

#[derive(Debug, Serialize)]
struct Excluded {
    item: String,
    kind: Ground,
    /// The document that says so.
    path: RepoPath,
}

/// Whether a record passes by itself, whatever the documents that it names may say.
fn holds(record: &Record) -> bool {
    let mut rated = Field::ALL.iter().filter_map(|&field| record.readiness(field));
    rated.all(Readiness::is_settled)
        && record.faults.iter().all(|fault| fault.is_nit)
        && rules::overlaps(record).is_empty()
}

fn readiness(record: &Record, field: Field) -> &'static str {
    let is_open = record.open.iter().any(|open| open.field == Some(field));
    match record.fields.get(&field) {
        _ if is_open => Readiness::WeakButExplicit.word(),
        Some((FieldState::Rated(readiness), _)) => readiness.word(),
        Some((FieldState::Stated, _)) => "stated",
        Some((FieldState::InPrd, _)) => "in the PRD",
        Some((FieldState::NotApplicable, _)) => "not applicable",
        None => "not recorded",
    }
}

pub fn tables(project: &Project) -> Vec<StatusTable> {
    let records = project.files().flat_map(|file| file.records.iter().map(move |own| (file, own)));
    records.map(|(file, record)| RecordStatus::of(project, file, record).shown()).collect()
}

impl RecordStatus {
    fn of(project: &Project, document: &File, record: &Record) -> Self {
        let targets = record.carriers.iter().map(|link| link.target(project, document.path()));
        let carriers: BTreeSet<_> = targets.clone().flatten().map(Document::path).collect();
        let others = carriers.iter().filter(|&&path| path != document.path());
        let held = others
            .filter_map(|path| project.file(path))
            .flat_map(|file| file.records.iter().map(|record| (file.path(), record)));
        let records: Vec<_> = [(document.path(), record)].into_iter().chain(held).collect();
        let excluded = records.iter().flat_map(|&(path, record)| {
            let items = record.excluded.iter().cloned();
            items.map(|(item, kind)| Excluded { item: item.text, kind, path: path.clone() })
        });
        Self {
            path: document.path().clone(),
            line: document.source.at(record.span).line(),
            converged: document.is_readable()
                && targets.into_iter().all(|target| target.is_some_and(Document::is_readable))
                && records.iter().all(|(_, record)| holds(record)),
            open_fields: record.open.iter().map(Unresolved::name).collect(),
            readiness: Field::ALL.iter().map(|&field| (field, readiness(record, field))).collect(),
            outcome: records.iter().find_map(|(_, record)| record.outcome.clone()),
            cost_band: record.band,
            excluded: excluded.collect(),
            carriers: carriers.into_iter().cloned().collect(),
        }
    }

    pub fn shown(self) -> StatusTable {
        let verdict = if self.converged { "Converged" } else { "Not converged" };
        let open = match self.open_fields.as_slice() {
            [] => "nothing open".into(),
            open => format!("open: {}", list(open.iter().map(|name| shorten(name, 60)), 5)),
        };
        let summary =
            format!("{verdict}; {open}; {} excluded.", count(self.excluded.len(), "item"));
        let fields = self.readiness.iter().map(|(field, readiness)| {
            let value = match field {
                Field::Outcome => self.outcome.as_deref(),
                Field::Cost => self.cost_band.map(Band::word),
                _ => None,
            };
            [field.to_string(), readiness.to_string(), shorten(value.unwrap_or_default(), 80)]
        });
        // A carrier's exclusions are listed once, in its own table.
        let own = self.excluded.iter().filter(|excluded| excluded.path == self.path);
        let carriers = Some(join(&self.carriers, ", ")).filter(|paths| !paths.is_empty());
        let excluded = own.map(|excluded| [shorten(&excluded.item, 80), excluded.kind.to_string()]);

        StatusTable::new("Convergence", &self.path, summary)
            .from([&self.path])
            .noting(carriers.map(|paths| format!("The rest of the record is in {paths}.")))
            .with(Grid::new(["Field", "Readiness", "Value"], fields))
            .with(Grid::new(["Excluded from the build", "As"], excluded))
            .holding(self)
    }
}
