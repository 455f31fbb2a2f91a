//! Where a snapshot's files come from, and finding one of them by its path.

use gix::ObjectId;

use super::tree::TreeEntry;
use super::{File, Workspace, name};
use crate::error::Result;
use crate::text::path;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    WorkTree,
    Index,
    Tree(ObjectId),
    /// What comes before the first commit.
    #[default]
    Nothing,
}

enum FileOrLink {
    File(File),
    Link(String),
}

const LONGEST_CHAIN: usize = 16;

impl Origin {
    /// Visits the files and links that are read from git, and not from the disk.
    pub fn walk_stored(
        self,
        workspace: &Workspace,
        visit: &mut dyn FnMut(&str, TreeEntry),
    ) -> Result<()> {
        match (self, workspace.git()) {
            (Self::Nothing, _) | (_, None) => Ok(()),
            (Self::Tree(tree), Some(git)) => git.walk(tree, "", visit),
            // A sparse checkout keeps files off the disk that are still part of the project.
            (_, Some(git)) => workspace.index()?.walk(git, &mut |path, entry, is_off_disk| {
                if is_off_disk || self == Self::Index {
                    visit(path, entry);
                }
            }),
        }
    }

    /// The file at `path`, through any symbolic links that stay inside the project.
    pub fn find(self, workspace: &Workspace, path: &str) -> Result<Option<File>> {
        Ok(self.follow(workspace, path)?.map(|(_, file)| file))
    }

    /// As `find`, with the path at which the links end.
    pub fn follow(self, workspace: &Workspace, path: &str) -> Result<Option<(String, File)>> {
        let mut path = path.to_owned();
        'chain: for _ in 0..LONGEST_CHAIN {
            let ends = path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]);
            for end in ends.collect::<Vec<_>>() {
                let (reached, rest) = path.split_at(end);
                match self.at(workspace, reached)? {
                    Some(FileOrLink::File(file)) if rest.is_empty() => {
                        return Ok(Some((path, file)));
                    }
                    Some(FileOrLink::Link(target)) => {
                        let next = path::resolve(path::parent(reached), &format!("{target}{rest}"));
                        let Some(next) = next.filter(|_| !target.starts_with('/')) else {
                            return Ok(None);
                        };
                        path = next;
                        continue 'chain;
                    }
                    _ => {}
                }
            }
            return Ok(None);
        }
        Ok(Some((path, File::Broken("it is a symbolic link that leads back to itself".into()))))
    }

    fn at(self, workspace: &Workspace, path: &str) -> Result<Option<FileOrLink>> {
        let entry = match (self, workspace.git()) {
            (Self::Nothing, _) => None,
            (Self::WorkTree, _) | (_, None) => return Ok(on_disk(workspace, path)),
            (Self::Index, Some(git)) => workspace.index()?.entry(git, path)?,
            (Self::Tree(tree), Some(git)) => git.entry(tree, path)?,
        };
        Ok(match entry {
            Some(TreeEntry::File(id)) => Some(FileOrLink::File(File::Blob(id))),
            Some(TreeEntry::Link(id)) => {
                let target = File::Blob(id).read(workspace.git(), 4096).unwrap_or_default();
                Some(FileOrLink::Link(name::text(&target).into_owned()))
            }
            _ => None,
        })
    }
}

fn on_disk(workspace: &Workspace, path: &str) -> Option<FileOrLink> {
    let full = name::on_disk(&workspace.root, path);
    let metadata = full.symlink_metadata().ok()?;
    if !metadata.is_symlink() {
        return metadata.is_file().then_some(FileOrLink::File(File::Disk(full, None)));
    }
    let target = std::fs::read_link(&full).ok()?;
    Some(FileOrLink::Link(match target.strip_prefix(&workspace.root) {
        Ok(inside) => path::relative(path::parent(path), &name::of_path(inside)),
        Err(_) if target.is_absolute() => "/".into(),
        Err(_) => name::of_path(&target),
    }))
}
