//! Request-sequence stores, and the whole-store status report of ECSS-E-ST-70-41C clause 6.21.6.

mod fields;
mod format;
#[cfg(test)]
mod properties;
pub mod report;
mod rules;
mod store;
mod verify;

use std::sync::Arc;

pub use format::{FORMAT, SAVED_REPORT, STORE};
pub use store::Store;

use serde::{Deserialize, Serialize};

use crate::model::finding::Finding;
use crate::text::data::Node;
use crate::text::source::Source;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    LoadState { Empty = "empty", UnderLoad = "under-load", Loaded = "loaded" }
}

vocabulary! {
    Execution {
        NotLoaded = "not-loaded",
        Loading = "loading",
        Executing = "executing",
        Inactive = "inactive",
        Aborted = "aborted",
        Completed = "completed",
    }
}

impl Execution {
    /// A running sequence is executing whatever its counts say: its last request may be in flight.
    pub fn derive(state: LoadState, running: bool, requests: u64, released: u64) -> Self {
        match state {
            LoadState::Empty => Self::NotLoaded,
            LoadState::UnderLoad => Self::Loading,
            LoadState::Loaded if running => Self::Executing,
            LoadState::Loaded if released == 0 => Self::Inactive,
            LoadState::Loaded if released < requests => Self::Aborted,
            LoadState::Loaded => Self::Completed,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum SequenceFile {
    Store(Store),
    /// A store that gives no report. Findings are not cached, so it is judged again when they are wanted.
    Invalid(Node),
    /// A saved report, which is kept if it disagrees with itself.
    Saved(Option<Node>),
}

impl SequenceFile {
    pub fn faults(&self, source: &Arc<Source>) -> Vec<Finding> {
        match self {
            Self::Invalid(root) => Store::read(source, root).err().unwrap_or_default(),
            Self::Saved(Some(root)) => verify::faults(source, root),
            Self::Store(_) | Self::Saved(None) => Vec::new(),
        }
    }
}
