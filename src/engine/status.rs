//! The status tables of every format.

use std::collections::BTreeSet;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::error::Result;
use crate::model::format::Format;
use crate::model::history::Timeline;
use crate::model::project::Project;
use crate::model::status::StatusTable;
use crate::text::path;

pub struct Status {
    groups: Vec<Group>,
    /// What the reader should know about all of them.
    pub notes: Vec<String>,
}

struct Group {
    format: &'static dyn Format,
    tables: Vec<StatusTable>,
}

impl Status {
    pub fn of(project: &Project, timeline: Option<&Timeline>) -> Result<Self> {
        let groups = (project.formats.iter())
            .map(|&format| Ok(Group { format, tables: format.status(project, timeline)? }));
        let unread = project.documents().filter(|document| !document.is_readable());
        let notes = unread.map(|document| {
            format!("{} could not be read in full. `reqgate check` says why.", document.path())
        });
        Ok(Self { groups: groups.collect::<Result<_>>()?, notes: notes.collect() })
    }

    pub fn tables(&self) -> impl Iterator<Item = &StatusTable> {
        self.groups.iter().flat_map(|group| &group.tables)
    }

    /// Keeps the tables that `name` means. `path` is that name, taken as a path.
    pub fn select(&mut self, project: &Project, name: &str, path: Option<&str>) {
        let is_meant = |own: &String| {
            own == name
                || path::file_name(own) == name
                || path.is_some_and(|folder| path::is_within(own, folder))
        };
        for group in &mut self.groups {
            group
                .tables
                .retain(|table| (table.is_called)(table, name) || table.paths.iter().any(is_meant));
        }
        if self.is_empty() {
            for group in &mut self.groups {
                group.tables = group.format.unlisted_status(project, name);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.tables().next().is_none()
    }

    /// Whether there is something to prove, and all of it is proven.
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
            let own = format.about().status_key;
            let others: BTreeSet<_> = tables.iter().filter_map(|table| table.key).collect();
            for key in own.into_iter().chain(others) {
                let listed = tables.iter().filter(|table| table.key.or(own) == Some(key));
                map.serialize_entry(key, &listed.map(|table| &table.data).collect::<Vec<_>>())?;
            }
        }
        map.serialize_entry("notes", &self.notes)?;
        map.end()
    }
}
