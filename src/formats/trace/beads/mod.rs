//! Bead exports of `br` and `bd`, reduced to what concerns a TRD.

mod reader;
mod record;
mod title;
mod token;

use std::collections::BTreeMap;

pub use reader::{read_export, read_listing};
pub use title::Title;
pub use token::{Event, Proof, Token};

use crate::model::id::Id;
use crate::text::source::Location;

#[derive(Debug, Default)]
pub struct Export {
    /// How many beads it holds, whatever they are about.
    pub count: usize,
    /// The live beads of each TRD, by slug.
    pub groups: BTreeMap<String, Group>,
    /// Live beads whose `[trd…]` prefix cannot be read, by what the prefix says.
    pub damaged_titles: BTreeMap<String, Vec<Bead>>,
    /// A `list --json` that stopped before its end.
    pub truncated: bool,
    pub faults: Vec<Fault>,
}

#[derive(Debug, Default)]
pub struct Group {
    pub epics: Vec<Bead>,
    /// Each task's beads, most recently updated first.
    pub tasks: BTreeMap<Id, Vec<Bead>>,
    /// Stories, and whatever else carries the slug.
    pub others: Vec<Bead>,
}

#[derive(Debug, Clone)]
pub struct Bead {
    pub id: String,
    pub line: usize,
    pub title: String,
    pub is_epic: bool,
    /// An open set of words. Only `open`, `closed` and `tombstone` are told apart.
    pub status: String,
    pub updated: Option<jiff::Timestamp>,
    /// The tokens of its comments, oldest first.
    pub tokens: Vec<Token>,
    /// The export left out some of its comments.
    pub comments_missing: bool,
}

#[derive(Debug)]
pub enum Fault {
    ConflictMarker(Location),
    Malformed {
        at: Location,
        cause: String,
    },
    /// A second, different record for a bead, and the line of the record that is used.
    Repeated {
        id: String,
        line: usize,
        first: usize,
        used: usize,
    },
}

impl Bead {
    pub fn is_closed(&self) -> bool {
        self.status == "closed"
    }

    pub fn is_open(&self) -> bool {
        self.status == "open"
    }
}

impl Group {
    pub fn beads(&self) -> impl Iterator<Item = &Bead> {
        self.epics.iter().chain(self.tasks.values().flatten()).chain(&self.others)
    }
}

impl Export {
    fn file(&mut self, bead: Bead) {
        match Title::read(&bead.title) {
            _ if bead.status == "tombstone" => {}
            None => {}
            Some(Title::Damaged(prefix)) => {
                self.damaged_titles.entry(prefix).or_default().push(bead)
            }
            Some(Title::Root(slug)) if bead.is_epic => {
                self.groups.entry(slug).or_default().epics.push(bead)
            }
            Some(Title::Root(slug) | Title::Part(slug)) => {
                self.groups.entry(slug).or_default().others.push(bead)
            }
            Some(Title::Task(slug, task)) => {
                let beads = self.groups.entry(slug).or_default().tasks.entry(task).or_default();
                let place = beads.partition_point(|other| other.updated > bead.updated);
                beads.insert(place, bead);
            }
        }
    }
}
