//! Replacing several files as one, whatever the disk or another process does meanwhile.
//!
//! A list of the files is written first, and then a draft beside each. Each draft is exchanged with
//! its file, and what comes out is compared with what was read. On any failure the exchanges are
//! undone, which needs no room on the disk. After a kill, the list lets the next run finish, unless
//! the files have been put back meanwhile.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::exchange::{exchange, spare};
use crate::error::{Context, Error, Result};
use crate::git::{name, owner};
use crate::text::prose::list;

pub struct Replacement<'a> {
    pub path: &'a str,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

/// A line of the list: a file, and the digests of its content before and after. They are equal for a
/// file that the edit only rests on.
#[derive(Clone, Serialize, Deserialize)]
struct Listed {
    path: String,
    old: String,
    new: String,
}

struct FileSwap {
    listed: Listed,
    /// Past any link.
    target: PathBuf,
    draft: PathBuf,
}

pub fn digest(bytes: &[u8]) -> String {
    let id = gix::objs::compute_hash(gix::hash::Kind::Sha256, gix::objs::Kind::Blob, bytes);
    id.map(|id| id.to_string()).unwrap_or_default()
}

fn holds(path: &Path, wanted: &str) -> bool {
    fs::read(path).is_ok_and(|bytes| digest(&bytes) == wanted)
}

/// Out of sight where there is a `.git` folder.
fn list_path(root: &Path) -> PathBuf {
    let git = root.join(".git");
    (if git.is_dir() { &git } else { root }).join(".reqgate-edit")
}

/// It is never written through a link, or over another file.
fn create(path: &Path, bytes: &[u8], like: Option<&fs::Metadata>) -> io::Result<()> {
    let mut file = fs::File::create_new(path)?;
    if let Some(like) = like {
        owner::give(path, like);
        file.set_permissions(like.permissions())?;
    }
    file.write_all(bytes)?;
    file.sync_all()
}

impl FileSwap {
    fn new(root: &Path, listed: Listed) -> io::Result<Self> {
        let target = name::on_disk(root, &listed.path).canonicalize()?;
        if !target.starts_with(root) {
            return Err(io::Error::other("it lies outside the project"));
        }
        // Of a fixed length, since the file's own name may be as long as a name can be.
        let own = digest(target.as_os_str().as_encoded_bytes());
        let draft = target.with_file_name(format!(".{own:.12}.reqgate-new"));
        Ok(Self { listed, target, draft })
    }

    fn doing(&self) -> String {
        format!("cannot write {}", self.listed.path)
    }

    fn changed(&self) -> Error {
        let path = &self.listed.path;
        Error::new(format!("{path} changed after it was read, so nothing was written"))
            .help("run it again")
    }

    fn prepare(&self, bytes: &[u8]) -> Result<()> {
        let like = fs::metadata(&self.target).context(self.doing())?;
        // Exchanging files asks only for the right to write to their folder.
        if like.permissions().readonly() {
            return Err(Error::new(format!("{}: it is read-only", self.doing())));
        }
        fs::File::options().append(true).open(&self.target).context(self.doing())?;
        self.discard();
        create(&self.draft, bytes, Some(&like)).context(self.doing())
    }

    fn discard(&self) {
        let _ = fs::remove_file(spare(&self.draft));
        let _ = fs::remove_file(&self.draft);
    }

    /// Whether the file was as it had been read, and was therefore replaced.
    fn replace(&self) -> Result<bool> {
        let is_unchanged = holds(&self.target, &self.listed.old);
        if is_unchanged {
            exchange(&self.draft, &self.target).context(self.doing())?;
        }
        Ok(is_unchanged)
    }

    /// Puts the original back. Whatever was saved over the replacement meanwhile is kept beside it.
    fn undo(&self) -> io::Result<Option<PathBuf>> {
        exchange(&self.draft, &self.target)?;
        if holds(&self.draft, &self.listed.new) {
            return Ok(None);
        }
        let kept = self.target.with_extension(format!("saved-{}", std::process::id()));
        fs::rename(&self.draft, &kept).map(|()| Some(kept))
    }
}

pub fn all<'a>(
    root: &Path,
    replacements: &[Replacement],
    premises: impl Iterator<Item = &'a str>,
) -> Result<()> {
    super::lock_project(root)?;
    let step = |Replacement { path, old, new }: &Replacement| {
        let listed = Listed { path: (*path).into(), old: digest(old), new: digest(new) };
        FileSwap::new(root, listed).context(format_args!("cannot write {path}"))
    };
    let steps: Vec<_> = replacements.iter().map(step).collect::<Result<_>>()?;
    let premises = premises.filter_map(|path| {
        let content = digest(&fs::read(name::on_disk(root, path)).ok()?);
        Some(Listed { path: path.into(), old: content.clone(), new: content })
    });
    let listed: Vec<_> = steps.iter().map(|step| step.listed.clone()).chain(premises).collect();
    let listed = serde_json::to_vec(&listed).context("cannot list the edits")?;

    let (record, mut replaced) = (list_path(root), 0);
    let mut attempt = || {
        create(&record, &listed, None)
            .context(format_args!("cannot write {}", record.display()))?;
        steps.iter().zip(replacements).try_for_each(|(step, file)| step.prepare(&file.new))?;
        for step in &steps {
            if !step.replace()? {
                return Err(step.changed());
            }
            replaced += 1;
        }
        // A save that came between the comparison and the exchange is now in the draft.
        let overtaken = steps.iter().find(|step| !holds(&step.draft, &step.listed.old));
        overtaken.map_or(Ok(()), |step| Err(step.changed()))
    };
    let mut outcome = attempt();
    let is_failed = outcome.is_err();
    for step in steps[..replaced].iter().rev().filter(|_| is_failed) {
        let path = &step.listed.path;
        let stuck = format!("{path} could not be put back, and the next run will finish the edit");
        if let Some(kept) = step.undo().context(stuck)? {
            let help = format!("what was saved meanwhile is in {}", kept.display());
            outcome = outcome.map_err(|error| error.help(help));
        }
    }
    steps.iter().for_each(FileSwap::discard);
    let _ = fs::remove_file(record);
    outcome
}

/// Finishes an edit that had replaced a file. Clears away one that had not, or that was undone since.
pub fn resume(root: &Path) -> Result<Option<String>> {
    let record = list_path(root);
    let Ok(listed) = fs::read(&record) else { return Ok(None) };
    // A list that is cut off was written before any draft.
    let listed: Vec<Listed> = serde_json::from_slice(&listed).unwrap_or_default();
    let (premises, listed): (Vec<_>, Vec<_>) =
        listed.into_iter().partition(|own| own.old == own.new);
    let steps: Vec<_> =
        listed.into_iter().filter_map(|listed| FileSwap::new(root, listed).ok()).collect();
    let is_edited = |step: &FileSwap| holds(&step.target, &step.listed.new);
    let was_replaced = |step: &FileSwap| holds(&step.draft, &step.listed.old);
    let has_begun = steps.iter().any(|step| is_edited(step) || was_replaced(step));
    let still_applies = steps.iter().any(is_edited)
        && !steps.iter().any(|step| was_replaced(step) && holds(&step.target, &step.listed.old))
        && premises.iter().all(|own| holds(&name::on_disk(root, &own.path), &own.old));
    let mut changed = Vec::new();
    for step in steps.iter().filter(|step| still_applies && holds(&step.draft, &step.listed.new)) {
        if !step.replace()? {
            changed.push(&step.listed.path);
        }
    }
    steps.iter().for_each(FileSwap::discard);
    fs::remove_file(&record).context(format_args!("cannot remove {}", record.display()))?;
    let all = list(steps.iter().map(|step| &step.listed.path), 10);
    if !changed.is_empty() {
        let changed = list(changed, 10);
        let message = format!("an edit of {all} was cut short, and {changed} has changed since");
        return Err(Error::new(message).help("the other files are edited: finish that by hand"));
    }
    Ok(has_begun.then(|| match still_applies {
        true => format!("Finished an edit of {all} that was cut short."),
        false => {
            format!("Abandoned an edit of {all} that was cut short, since files have changed.")
        }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_after_it_was_read_has_the_others_put_back() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let files = [("a.md", "as read"), ("b.md", "saved since")];
        let replacements = files.map(|(path, text)| {
            fs::write(root.join(path), text).unwrap();
            Replacement { path, old: "as read".into(), new: "edited".into() }
        });
        let error = all(&root, &replacements, [].into_iter()).unwrap_err();
        assert!(error.to_string().starts_with("b.md changed after it was read"));
        for (path, text) in files {
            assert_eq!(fs::read_to_string(root.join(path)).unwrap(), text);
        }
        assert_eq!(fs::read_dir(root).unwrap().count(), files.len());
    }
}
