//! Installing the git hooks and a coding agent's beside whatever is already there, and removing them.

pub mod agent;
mod json;
pub mod manager;
pub mod program;
mod script;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::git;

/// A clean merge runs only the second.
const NAMES: [&str; 2] = ["pre-commit", "pre-merge-commit"];
/// The suffix of a hook that was set aside, and the folder of links that keep such a hook's name.
const EARLIER: &str = "before-reqgate";
const EXECUTABLE: u32 = 0o755;
const READABLE: u32 = 0o644;

pub struct Hook {
    name: &'static str,
    folder: PathBuf,
    /// husky gives its scripts to `sh`, executable or not.
    run_by_husky: bool,
}

pub fn hooks() -> Result<[Hook; 2]> {
    let mut folder = git::hooks_folder()?;
    // husky regenerates `_`, whose scripts call those of the folder above.
    let run_by_husky =
        folder.ends_with(".husky/_") || (folder.ends_with("_") && folder.join("h").is_file());
    if run_by_husky {
        folder.pop();
    }
    Ok(NAMES.map(|name| Hook { name, folder: folder.clone(), run_by_husky }))
}

impl Hook {
    pub fn path(&self) -> PathBuf {
        self.folder.join(self.name)
    }

    fn earlier_name(&self) -> String {
        format!("{}.{EARLIER}", self.name)
    }

    fn earlier_path(&self) -> PathBuf {
        self.folder.join(self.earlier_name())
    }

    /// `None` for a link, whose target is not ours to edit, and for what is not text.
    fn text(&self) -> Result<Option<String>> {
        let path = self.path();
        if !fs::symlink_metadata(&path).is_ok_and(|found| found.is_file()) {
            return Ok(None);
        }
        let bytes = fs::read(&path).context(format_args!("cannot read {}", path.display()))?;
        Ok(String::from_utf8(bytes).ok())
    }

    fn without_block(&self, text: &str) -> Result<Option<String>> {
        script::without_block(text).map_err(|script::Unclosed| {
            Error::new(format!("reqgate's block in {} has no END line", self.path().display()))
                .help("delete what is left of the block, and run this again")
        })
    }

    /// Returns what to tell the user.
    pub fn install(&self) -> Result<String> {
        let path = self.path();
        let shown = path.display();
        if !exists(&path) {
            // Another tool may have deleted our script, and left the hook that it called.
            let start =
                if exists(&self.earlier_path()) { self.wrapper() } else { script::HEADER.into() };
            self.write(&script::with_block(&start), true)?;
            return Ok(format!("Installed {shown}"));
        }
        let runs = self.run_by_husky || os::is_executable(&path);
        if let Some(text) = self.text()? {
            let own = self.without_block(&text)?;
            if own.is_some() || self.run_by_husky || (runs && script::is_shell(&text)) {
                let wanted = script::with_block(own.as_deref().unwrap_or(&text));
                if wanted == text && runs {
                    return Ok(format!("Already installed in {shown}"));
                }
                self.write(&wanted, !runs)?;
                return Ok(format!("Installed in {shown}, and kept its other lines"));
            }
        }
        self.wrap()?;
        Ok(format!("Installed {shown}; the earlier hook is now {}", self.earlier_path().display()))
    }

    /// Sets the earlier hook aside, and writes one that runs it first.
    fn wrap(&self) -> Result<()> {
        let (path, earlier) = (self.path(), self.earlier_path());
        if exists(&earlier) {
            return Err(Error::new(format!("{} is in the way", earlier.display()))
                .help(format_args!("it is an older {} hook: delete it, or move it", self.name)));
        }
        fs::rename(&path, &earlier).context(format_args!("cannot move {}", path.display()))?;
        let written = self.write(&script::with_block(&self.wrapper()), true);
        written.inspect_err(|_| _ = fs::rename(&earlier, &path))
    }

    /// One program that serves every hook is called through a link that has the hook's own name.
    fn wrapper(&self) -> String {
        let earlier = self.earlier_name();
        let text = fs::read_to_string(self.earlier_path()).unwrap_or_default();
        let alias = format!("{EARLIER}/{}", self.name);
        let linked = script::reads_its_name(&text)
            && os::link(&Path::new("..").join(&earlier), &self.folder.join(&alias)).is_ok();
        script::wrapper(if linked { &alias } else { &earlier })
    }

    /// Returns what was done, in words that the hook's path can follow.
    pub fn uninstall(&self) -> Result<&'static str> {
        let text = self.text()?.unwrap_or_default();
        let Some(rest) = self.without_block(&text)? else { return Ok("Not installed in") };
        // hooks/pre-commit, copied by hand, leaves only its first line.
        if !script::is_scaffold(&rest) && text != script::with_block("#!/bin/sh\n") {
            return self.write(&rest, false).map(|()| "Restored");
        }
        let (path, earlier) = (self.path(), self.earlier_path());
        let doing = format!("cannot remove {}", path.display());
        if !exists(&earlier) {
            return fs::remove_file(&path).context(doing).map(|()| "Removed");
        }
        fs::rename(&earlier, &path).context(doing)?;
        // Most hooks have no link, and the other hook's may still be in the folder.
        let _ = fs::remove_file(self.folder.join(EARLIER).join(self.name));
        let _ = fs::remove_dir(self.folder.join(EARLIER));
        Ok("Restored")
    }

    fn write(&self, text: &str, make_executable: bool) -> Result<()> {
        replace(&self.path(), text, make_executable.then_some(EXECUTABLE))
    }
}

/// Replaces a file in one step, so that nothing meets half of it. Without a `mode` it keeps its own.
fn replace(path: &Path, text: &str, mode: Option<u32>) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(text.as_bytes())?;
        let permissions = match (mode, fs::metadata(path)) {
            (None, Ok(earlier)) => earlier.permissions(),
            _ => os::with_mode(file.as_file().metadata()?.permissions(), mode.unwrap_or(READABLE)),
        };
        file.as_file().set_permissions(permissions)?;
        Ok(file.persist(path).map(drop)?)
    };
    write().context(format_args!("cannot write {}", path.display()))
}

/// True of a dangling link too.
fn exists(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

#[cfg(unix)]
mod os {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::{Path, exists, fs, io};

    pub fn is_executable(path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|found| found.permissions().mode() & 0o100 != 0)
    }

    pub fn with_mode(_: fs::Permissions, mode: u32) -> fs::Permissions {
        fs::Permissions::from_mode(mode)
    }

    pub fn link(target: &Path, name: &Path) -> io::Result<()> {
        name.parent().map_or(Ok(()), fs::create_dir_all)?;
        if exists(name) { Ok(()) } else { symlink(target, name) }
    }
}

#[cfg(not(unix))]
mod os {
    use super::{Path, fs, io};

    pub fn is_executable(path: &Path) -> bool {
        path.is_file()
    }

    pub fn with_mode(permissions: fs::Permissions, _: u32) -> fs::Permissions {
        permissions
    }

    pub fn link(_: &Path, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
