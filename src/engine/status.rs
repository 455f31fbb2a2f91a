//! The status tables of every format.

use serde::Serialize;

use crate::error::{Error, Result};
use crate::formats::convergence::status::RecordStatus;
use crate::formats::kairos::status::{Coverage, FeatureStatus};
use crate::formats::sequence::report::StoreStatus;
use crate::formats::trace::status::{State, Table};
use crate::formats::{kairos, trace};
use crate::model::document::{Body, Kind};
use crate::model::project::Project;
use crate::model::status::Sheet;
use crate::text::{path, prose};

#[derive(Debug, Default, Serialize)]
pub struct Status {
    pub requirements: Vec<Table>,
    pub features: Vec<FeatureStatus>,
    pub convergence: Vec<RecordStatus>,
    pub sequences: Vec<StoreStatus>,
    /// What the reader should know about all of them.
    pub notes: Vec<String>,
}

impl Status {
    pub fn of(project: &Project) -> Self {
        let mut status = Self {
            requirements: trace::traced(project).map(|traced| Table::of(&traced)).collect(),
            features: kairos::features(project.documents())
                .iter()
                .filter(|feature| feature.is_real())
                .map(FeatureStatus::of)
                .collect(),
            ..Self::default()
        };
        for document in project.documents() {
            let records = document.records.iter();
            status
                .convergence
                .extend(records.map(|record| RecordStatus::of(project, document, record)));
            if let Body::Sequences(file) = &document.body {
                status.sequences.extend(StoreStatus::of(document.path(), file));
            }
        }
        for document in project.documents().filter(|document| !document.is_readable()) {
            if document.kind == Kind::Trd && !matches!(document.body, Body::Trd(_)) {
                status.requirements.push(Table::of_unreadable(document.path()));
            }
            status.notes.push(format!(
                "{} could not be read in full. `reqgate check` says why.",
                document.path()
            ));
        }
        status
    }

    /// Keeps what `name` means: a slug, a feature, or `path`, which is the name taken as a path.
    pub fn select(&mut self, project: &Project, name: &str, path: Option<&str>) -> Result<()> {
        let known: Vec<String> = self
            .sheets()
            .into_iter()
            .flat_map(|sheet| sheet.paths.into_iter().chain([sheet.name]))
            .collect();
        let wanted = |own: &str, paths: &[Option<&str>]| {
            let mut paths = paths.iter().flatten();
            own.eq_ignore_ascii_case(name)
                || paths.any(|p| {
                    *p == name
                        || path::file_name(p) == name
                        || path.is_some_and(|folder| path::is_within(p, folder))
                })
        };
        let slug = trace::slug(&format!("{name}.md"));
        self.requirements.retain(|table| {
            table.slug == slug || wanted(&table.slug, &[table.trd.as_deref(), table.prd.as_deref()])
        });
        let is_issue = |own: &str| {
            own.split_once('_').is_some_and(|(issue, _)| issue.eq_ignore_ascii_case(name))
        };
        self.features.retain(|feature| {
            is_issue(&feature.name) || wanted(&feature.name, &[Some(&feature.path)])
        });
        self.convergence.retain(|record| wanted(path::stem(&record.path), &[Some(&record.path)]));
        self.sequences.retain(|store| wanted(path::stem(&store.path), &[Some(&store.path)]));
        if self.is_empty() {
            let exports = project.documents().filter_map(|d| {
                if let Body::Beads(export) = &d.body { Some(export) } else { None }
            });
            self.requirements.extend(
                exports
                    .filter(|e| e.groups.contains_key(&slug))
                    .map(|e| Table::of_tokens(&slug, e)),
            );
        }
        if !self.is_empty() {
            return Ok(());
        }
        let error = Error::new(format!("{name} is no TRD, slug, feature or record here"));
        Err(match prose::nearest(name, known.iter().map(String::as_str)) {
            Some(nearest) => error.help(format_args!("did you mean {nearest}?")),
            None => error.help(format_args!("reqgate reads {}", crate::engine::role::PLACES)),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty()
            && self.features.is_empty()
            && self.convergence.is_empty()
            && self.sequences.is_empty()
    }

    /// Whether there is something to prove, and all of it is proven.
    pub fn is_satisfied(&self) -> bool {
        let rows = self.requirements.iter().flat_map(|table| &table.rows);
        let criteria = self.features.iter().flat_map(|feature| &feature.criteria);
        let covered = criteria
            .map(|criterion| matches!(criterion.coverage, Coverage::Covered | Coverage::Manual));
        let mut proven = rows.map(|row| row.status == State::Satisfied).chain(covered).peekable();
        let unread = self.requirements.iter().any(|table| table.incomplete)
            || self.features.iter().any(|feature| feature.incomplete);
        !unread && proven.peek().is_some() && proven.all(|proven| proven)
    }

    pub fn sheets(&self) -> Vec<Sheet> {
        self.requirements
            .iter()
            .map(Table::sheet)
            .chain(self.features.iter().map(FeatureStatus::sheet))
            .chain(self.convergence.iter().map(RecordStatus::sheet))
            .chain(self.sequences.iter().map(StoreStatus::sheet))
            .collect()
    }
}
