//! Bead exports of `br` and `bd`, reduced to what concerns a TRD.

mod reader;
mod record;
mod title;
mod token;

use std::collections::{BTreeMap, BTreeSet};

pub use reader::{BadExport, read_export, read_listing};
pub use title::BeadTitle;
pub use token::{Attestation, Attested, BeadToken};

use serde::{Deserialize, Serialize};

use crate::model::document::Document;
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

    pub fn at(&self, export: &Document) -> Location {
        Location::line_of(export.path(), self.line)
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
            let proofs = bead.tokens.iter().filter_map(BeadToken::proof);
            let named = proofs.map(move |proof| (proof, proof.by.as_ref().or(task)));
            named.map(move |(proof, task)| Recorded { bead, task, proof, is_current })
        })
    }

    pub fn beads(&self) -> impl Iterator<Item = &Bead> {
        self.epics.iter().chain(self.tasks.values().flatten()).chain(&self.others)
    }
}

impl Export {
    /// The tasks of beads that may be this TRD's, and whose titles no longer say so.
    pub fn mistitled(&self, slug: &str) -> BTreeSet<Id> {
        let own = format!("trd:{slug}");
        let onward = self.damaged_titles.range(own.clone()..);
        let near = onward.take_while(|(prefix, _)| prefix.starts_with(&own));
        let has_none = self.groups.get(slug).is_none_or(|group| group.tasks.is_empty());
        let slugless = self.damaged_titles.get(title::SLUGLESS).filter(|_| has_none);
        let beads = near.map(|(_, beads)| beads).chain(slugless).flatten();
        beads.filter_map(|bead| BeadTitle::task_in(&bead.title)).collect()
    }

    fn file(&mut self, bead: Bead) {
        let title = BeadTitle::read(&bead.title).filter(|_| bead.status != "tombstone");
        let groups = &mut self.groups;
        let beads = match title {
            None => return,
            Some(BeadTitle::Damaged(prefix)) => self.damaged_titles.entry(prefix).or_default(),
            Some(BeadTitle::Root(slug)) if bead.is_epic => {
                &mut groups.entry(slug).or_default().epics
            }
            Some(BeadTitle::Root(slug) | BeadTitle::Part(slug)) => {
                &mut groups.entry(slug).or_default().others
            }
            Some(BeadTitle::Task(slug, task)) => {
                groups.entry(slug).or_default().tasks.entry(task).or_default()
            }
        };
        beads.push(bead);
    }
}
