//! Commands that edit a project take turns.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::replace;
use crate::error::Result;

/// Held until the process ends, when the system releases them however that happens.
static LOCKS: Mutex<BTreeMap<PathBuf, Option<File>>> = Mutex::new(BTreeMap::new());

/// Waits for any other run that edits this project, and finishes an edit that was cut short.
/// Call it before reading what is to be edited. Returns what the user should know of such an edit.
pub fn lock_project(root: &Path) -> Result<Option<String>> {
    let mut locks = LOCKS.lock();
    if locks.contains_key(root) {
        return Ok(None);
    }
    locks.insert(root.into(), lock(root));
    replace::resume(root)
}

/// Locking the folder itself leaves nothing behind, but Windows and NFS lock only files. With no
/// lock at all, a run still refuses to replace a file that changed under it.
fn lock(root: &Path) -> Option<File> {
    let locked = |file: File| file.lock().ok().map(|()| file);
    File::open(root).ok().and_then(locked).or_else(|| {
        let name = format!("reqgate-{}.lock", replace::digest(root.as_os_str().as_encoded_bytes()));
        let path = std::env::temp_dir().join(name);
        let file = File::create_new(&path).or_else(|_| File::options().append(true).open(&path));
        locked(file.ok()?)
    })
}
