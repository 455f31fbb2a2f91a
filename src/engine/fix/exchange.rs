//! Giving each of two files the other's name.

use std::path::Path;
use std::{fs, io};

/// In one step where the system can, so that no save by another program falls between two.
pub fn exchange(draft: &Path, target: &Path) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, draft, CWD, target, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    in_steps(draft, target)
}

/// Where `exchange` may leave a third file if it is killed.
pub fn spare(draft: &Path) -> std::path::PathBuf {
    draft.with_extension("reqgate-old")
}

/// The target is there throughout.
fn in_steps(draft: &Path, target: &Path) -> io::Result<()> {
    let spare = spare(draft);
    let _ = fs::remove_file(&spare);
    let replaced = fs::hard_link(target, &spare)
        .or_else(|_| fs::copy(target, &spare).map(drop))
        .and_then(|()| fs::rename(draft, target));
    if replaced.is_err() {
        let _ = fs::remove_file(&spare);
    }
    replaced.and_then(|()| fs::rename(&spare, draft))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_leave_two_files_with_each_other_s_content() {
        for way in [exchange, in_steps] {
            let folder = tempfile::tempdir().unwrap();
            let (draft, target) = (folder.path().join("a"), folder.path().join("b"));
            fs::write(&draft, "new").and(fs::write(&target, "old")).unwrap();
            way(&draft, &target).unwrap();
            assert_eq!(
                [draft, target].map(|path| fs::read_to_string(path).unwrap()),
                ["old", "new"]
            );
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        }
    }
}
