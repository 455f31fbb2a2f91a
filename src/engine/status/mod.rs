//! The status tables of every format.

pub mod features;

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::ser::{Serialize, SerializeMap, Serializer};

use self::features::FeatureNames;
use crate::error::Result;
use crate::formats::format::Format;
use crate::formats::{FORMATS, Project, unlisted_status};
use crate::index::history::Timeline;
use crate::model::document::has_stable_ids;
use crate::model::matrix::Matrix;
use crate::model::status::{OpenTask, StatusTable};
use crate::text::path::{self, RepoPath};
use crate::text::prose;

pub struct Status {
    groups: Vec<Group>,
    /// Empty until the caller, who has the code and the results, fills it.
    pub matrix: Matrix,
    /// By path and line.
    pub open_tasks: Vec<OpenTask>,
    /// The documents that define IDs and could not be read, so that rows may be missing.
    unreadable: Vec<RepoPath>,
    /// What the reader should know about all of them.
    pub notes: Vec<String>,
}

struct Group {
    format: &'static Format,
    tables: Vec<StatusTable>,
}

impl Status {
    pub fn of(project: &Project, timeline: Option<&Timeline>) -> Result<Self> {
        let (mut groups, mut open_tasks) = (Vec::new(), Vec::<OpenTask>::new());
        for format in FORMATS {
            let mut tables = (format.status)(project, timeline)?;
            open_tasks.extend(tables.iter_mut().flat_map(|table| table.open_tasks.drain(..)));
            groups.push(Group { format, tables });
        }
        open_tasks.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        open_tasks.dedup_by(|a, b| (&a.path, a.line) == (&b.path, b.line));
        let unread = project.documents().filter(|document| !document.is_readable());
        let unreadable = unread.clone().filter(|document| has_stable_ids(document));
        let unreadable = unreadable.map(|document| document.path().clone()).collect();
        let notes = match prose::list(unread.map(|document| document.path()), 3) {
            paths if paths.is_empty() => Vec::new(),
            paths => vec![format!("{paths} could not be read in full. `reqgate check` says why.")],
        };
        Ok(Self { groups, open_tasks, matrix: Matrix::default(), unreadable, notes })
    }

    pub fn tables(&self) -> impl Iterator<Item = &StatusTable> {
        self.groups.iter().flat_map(|group| &group.tables)
    }

    /// Keeps what `name` means: a feature, a document, a folder, or any part of the name or path of
    /// one feature. `path` is that name, taken as a path. `names` are those of the whole project.
    pub fn select(
        &mut self,
        project: &Project,
        names: &FeatureNames,
        name: &str,
        path: Option<&str>,
    ) -> Result<()> {
        let is_meant = |own: &str| {
            own == name
                || path::file_name(own) == name
                || path.is_some_and(|folder| path::is_within(own, folder))
        };
        let is_called = |table: &StatusTable| {
            (table.is_called)(table, name) || table.paths.iter().any(|own| is_meant(own))
        };
        let called = self.tables().filter(|table| is_called(table));
        let called: FxHashSet<_> = called.flat_map(|table| table.paths.clone()).collect();
        let is_named = |own: &str| {
            is_meant(own)
                || path::stem(own).eq_ignore_ascii_case(name)
                || features::with_folders(own).any(|own| called.contains(own))
        };
        let ask = |is_meant: &dyn Fn(&str) -> bool| -> Vec<_> {
            FORMATS.iter().map(|format| (format.status_of)(project, is_meant)).collect()
        };
        let has_the_name = |folder: &str| path::file_name(folder) == name || Some(folder) == path;
        let mut asked = ask(&has_the_name);
        let is_whole_name = asked.iter().any(|tables| !tables.is_empty())
            || self.tables().any(is_called)
            || self.matrix.rows.iter().any(|row| is_named(&row.path));
        let feature = match names.all().find(|own| own.eq_ignore_ascii_case(name)) {
            None if is_whole_name => None,
            None => {
                let mut unlisted = unlisted_status(project, name);
                if !unlisted.is_empty() {
                    for Group { format, tables } in &mut self.groups {
                        let is_traced = format.status_key == Some("requirements");
                        *tables =
                            if is_traced { std::mem::take(&mut unlisted) } else { Vec::new() };
                    }
                    self.matrix.rows.clear();
                    self.open_tasks.clear();
                    self.unreadable.clear();
                    return Ok(());
                }
                let having = ask(&|folder| path::file_name(folder).contains(name));
                let feature = names.find(name);
                // The one folder with this in its name is meant, unless another feature's name has it too.
                if let Ok(only) = having.iter().flatten().exactly_one().map_err(drop)
                    && feature.iter().all(|&own| names.of(&only.paths[0]) == Some(own))
                {
                    asked = having;
                }
                if asked.iter().all(Vec::is_empty) { Some(feature?) } else { feature.ok() }
            }
            exact => exact,
        };
        let is_in_feature = |own: &str| feature.is_some() && names.of(own) == feature;
        let is_kept = |own: &str| is_named(own) || is_in_feature(own);
        for (group, asked) in self.groups.iter_mut().zip(asked) {
            group
                .tables
                .retain(|own| is_called(own) || own.paths.iter().any(|own| is_in_feature(own)));
            group.tables.extend(asked);
        }
        self.open_tasks.retain(|task| is_kept(&task.path));
        self.matrix.rows.retain(|row| is_kept(&row.path));
        self.unreadable.retain(|own| is_kept(own));
        self.matrix.doubts.retain(|doubt| doubt.path.as_ref().is_none_or(|own| is_kept(own)));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.tables().next().is_none() && self.matrix.rows.is_empty() && self.open_tasks.is_empty()
    }

    pub fn all_notes(&self) -> impl Iterator<Item = &String> {
        self.notes.iter().chain(&self.matrix.notes)
    }

    /// Whether there is something to prove, all of it could be seen, and tests prove it.
    pub fn is_proven(&self) -> bool {
        self.reasons().is_empty()
    }

    /// Why it is not proven, with a line for each reason.
    pub fn shortfall(&self) -> String {
        format!("Not proven: {}", self.reasons().join("\n  "))
    }

    fn reasons(&self) -> Vec<String> {
        let Matrix { rows, doubts, .. } = &self.matrix;
        let mut reasons = match rows.iter().filter(|row| row.is_unproven()).count() {
            0 if rows.is_empty() => vec!["there is no criterion to prove.".into()],
            0 if doubts.is_empty() && self.unreadable.is_empty() => Vec::new(),
            0 => vec!["the evidence is incomplete.".into()],
            unproven => vec![format!("{unproven} of {}.", prose::count(rows.len(), "criterion"))],
        };
        reasons.extend(self.unreadable.iter().map(|path| format!("{path} could not be read.")));
        reasons.extend(doubts.iter().map(|doubt| &doubt.reason).unique().cloned());
        reasons
    }

    /// Whether some table has a row, and every row is satisfied.
    pub fn is_satisfied(&self) -> bool {
        let mut standings = self.tables().flat_map(|table| &table.standings).peekable();
        self.tables().all(|table| !table.is_incomplete)
            && standings.peek().is_some()
            && standings.all(|standing| standing.is_satisfied)
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        for Group { format, tables } in &self.groups {
            let own = format.status_key;
            let others: BTreeSet<_> = tables.iter().filter_map(|table| table.key).collect();
            for key in own.into_iter().chain(others) {
                let listed = tables.iter().filter(|table| table.key.or(own) == Some(key));
                map.serialize_entry(key, &listed.map(|table| &table.data).collect::<Vec<_>>())?;
            }
        }
        map.serialize_entry("matrix", &self.matrix.rows)?;
        map.serialize_entry("results", &self.matrix.reports)?;
        map.serialize_entry("unmatched", &self.matrix.unmatched)?;
        map.serialize_entry("notes", &self.all_notes().collect::<Vec<_>>())?;
        map.end()
    }
}
