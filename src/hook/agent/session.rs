//! What one session of an agent has been told, kept in the git directory.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::git::Git;
use crate::model::finding::Finding;

const FOLDER: &str = "reqgate/sessions";
/// A session that is resumed after this long hears its advice again.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub struct Session {
    /// `None` when the session's name could not be hashed.
    file: Option<PathBuf>,
    saved: SessionMemory,
    pub memory: SessionMemory,
}

#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionMemory {
    /// The rule, path, subject and ID of each finding.
    told: BTreeSet<[String; 4]>,
    /// How the configuration was already loosened when the session began.
    pub earlier_loosenings: BTreeSet<String>,
    /// The roots of the other work trees in which the agent edited files.
    pub edited_elsewhere: BTreeSet<PathBuf>,
    /// The host's count of follow-ups at the last stop.
    pub follow_ups: u64,
    /// The stops in a row at which the agent was sent back with no loop marker to go by.
    pub unmarked_holds: u8,
}

impl Session {
    /// A record that is missing or damaged is an empty one.
    pub fn open(git: &Git, name: &str) -> Self {
        // The name is the host's text, and so is never part of a path.
        let file = git.hash(name.as_bytes()).map(|id| git.dir().join(FOLDER).join(id.to_string()));
        let bytes = file.as_ref().and_then(|file| fs::read(file).ok()).unwrap_or_default();
        let saved: SessionMemory = serde_json::from_slice(&bytes).unwrap_or_default();
        Self { file, memory: saved.clone(), saved }
    }

    /// Says whether the next hook will know all that this one does.
    pub fn save(self) -> bool {
        if self.memory == self.saved {
            return true;
        }
        let (Some(file), Ok(text)) = (self.file, serde_json::to_string(&self.memory)) else {
            return false;
        };
        let others = file.parent().and_then(|folder| fs::read_dir(folder).ok());
        for other in others.into_iter().flatten().flatten() {
            let age = other.metadata().and_then(|own| own.modified()).map(|time| time.elapsed());
            if matches!(age, Ok(Ok(age)) if age > KEPT_FOR) {
                let _ = fs::remove_file(other.path());
            }
        }
        crate::hook::replace(&file, &text, None).is_ok()
    }
}

impl SessionMemory {
    pub fn was_told(&self, finding: &Finding) -> bool {
        keys(finding).all(|key| self.told.contains(&key))
    }

    pub fn note_told(&mut self, finding: &Finding) {
        self.told.extend(keys(finding));
    }
}

/// One for each ID, so that a finding is not new again when some of its IDs have been seen to.
fn keys(finding: &Finding) -> impl Iterator<Item = [String; 4]> {
    let ids = finding.ids.iter().map(String::as_str).chain(finding.ids.is_empty().then_some(""));
    ids.map(|id| [finding.rule.name, finding.at.path(), &finding.subject, id].map(String::from))
}
