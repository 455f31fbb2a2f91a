//! The work tree, the index, commits, history and the journal. Only this part reads a repository.

pub mod blame;
mod busy_trees;
mod cache;
mod file;
mod filtered;
mod history;
mod index;
mod journal;
mod lines;
mod lookups;
mod memo;
pub mod name;
mod origin;
pub mod owner;
mod repository;
mod subprocess;
mod tree;
pub mod work_tree;
mod workspace;

pub use cache::{Cache, ContentKey, fingerprint, stored_id};
pub use file::{File, ReadError};
pub use history::{Parent, PathRevision, Reach};
pub use index::StagedPath;
pub use journal::Journal;
pub use memo::{Memo, remembered};
pub use origin::Origin;
pub use repository::{Commit, Git, in_parallel, short};
pub use subprocess::hooks_folder;
pub use tree::{ChangedFile, TreeEntry};
pub use workspace::{CONFIG_FILE, Workspace};
