//! Bead exports of `br` and `bd`, reduced to what concerns a TRD.

mod reader;
mod record;
mod title;
mod token;

use std::collections::{BTreeMap, BTreeSet};

pub use reader::{read_export, read_listing};
pub use title::BeadTitle;
pub use token::{Attestation, Attested, BeadToken};

use serde::{Deserialize, Serialize};

use crate::model::id::Id;
use crate::text::source::Location;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Export {
    /// How many beads it holds, whatever they are about.
    pub count: usize,
    /// The live beads of each TRD, by slug.
    pub groups: BTreeMap<String, BeadGroup>,
    /// Live beads whose `[trd…]` prefix cannot be read, by what the prefix says.
    pub damaged_titles: BTreeMap<String, Vec<Bead>>,
    /// A `list --json` that stopped before its end.
    pub truncated: bool,
    pub faults: Vec<ExportFault>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct BeadGroup {
    pub epics: Vec<Bead>,
    /// Each task's beads, most recently updated first.
    pub tasks: BTreeMap<Id, Vec<Bead>>,
    /// Stories, and whatever else carries the slug.
    pub others: Vec<Bead>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Bead {
    pub id: String,
    pub line: usize,
    pub title: String,
    pub is_epic: bool,
    /// An open set of words. Only `open`, `closed` and `tombstone` are told apart.
    pub status: String,
    pub updated: Option<jiff::Timestamp>,
    /// The tokens of its comments, oldest first.
    pub tokens: Vec<BeadToken>,
    /// The place among them of the last that voids those before it.
    pub withdrawal: Option<usize>,
    /// The export left out some of its comments.
    pub comments_missing: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum ExportFault {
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

/// A proof, with the bead that holds it and the task that it speaks for.
pub struct Recorded<'a> {
    pub bead: &'a Bead,
    pub task: Option<&'a Id>,
    pub proof: &'a Attested,
    /// It is on an epic, or on the bead of its task that counts.
    pub is_current: bool,
}

impl BeadGroup {
    /// The bead that counts for a task: the one that was updated last.
    pub fn bead_of(&self, task: &Id) -> Option<&Bead> {
        self.tasks.get(task)?.first()
    }

    pub fn proofs(&self) -> impl Iterator<Item = Recorded<'_>> {
        let epics = self.epics.iter().map(|bead| (None, bead, true));
        let tasks = self.tasks.iter().flat_map(|(task, beads)| {
            beads.iter().enumerate().map(move |(place, bead)| (Some(task), bead, place == 0))
        });
        let others = self.others.iter().map(|bead| (None, bead, false));
        epics.chain(tasks).chain(others).flat_map(|(task, bead, is_current)| {
            bead.tokens.iter().filter_map(move |token| {
                let by = if let Attestation::Verified(_, by) = &token.event {
                    by.as_ref()
                } else {
                    None
                };
                Some(Recorded { bead, task: by.or(task), proof: token.proof()?, is_current })
            })
        })
    }

    pub fn beads(&self) -> impl Iterator<Item = &Bead> {
        self.epics.iter().chain(self.tasks.values().flatten()).chain(&self.others)
    }
}

impl Export {
    /// `beads` are in the order of their lines.
    fn file_all(&mut self, beads: impl Iterator<Item = Bead>) {
        beads.for_each(|bead| self.file(bead));
        for beads in self.groups.values_mut().flat_map(|group| group.tasks.values_mut()) {
            beads.sort_by_key(|bead| bead.updated);
            beads.reverse();
        }
    }

    /// The tasks of beads that may be this TRD's, and whose titles no longer say so.
    pub fn mistitled(&self, slug: &str) -> BTreeSet<Id> {
        let own = format!("trd:{slug}");
        let near = self
            .damaged_titles
            .range(own.clone()..)
            .take_while(|(prefix, _)| prefix.starts_with(&own));
        let has_none = self.groups.get(slug).is_none_or(|group| group.tasks.is_empty());
        let slugless = self.damaged_titles.get(title::SLUGLESS).filter(|_| has_none);
        let beads = near.map(|(_, beads)| beads).chain(slugless).flatten();
        beads.filter_map(|bead| BeadTitle::task_in(&bead.title)).collect()
    }

    fn file(&mut self, bead: Bead) {
        match BeadTitle::read(&bead.title) {
            _ if bead.status == "tombstone" => {}
            None => {}
            Some(BeadTitle::Damaged(prefix)) => {
                self.damaged_titles.entry(prefix).or_default().push(bead)
            }
            Some(BeadTitle::Root(slug)) if bead.is_epic => {
                self.groups.entry(slug).or_default().epics.push(bead)
            }
            Some(BeadTitle::Root(slug) | BeadTitle::Part(slug)) => {
                self.groups.entry(slug).or_default().others.push(bead)
            }
            Some(BeadTitle::Task(slug, task)) => {
                self.groups.entry(slug).or_default().tasks.entry(task).or_default().push(bead)
            }
        }
    }
}
