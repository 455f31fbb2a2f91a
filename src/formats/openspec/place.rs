//! What a path under `openspec/` says of its file.

use crate::text::path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role<'a> {
    Main {
        capability: &'a str,
    },
    Delta {
        change: &'a str,
        capability: &'a str,
    },
    /// A change's proposal, design or tasks.
    Beside {
        change: &'a str,
    },
    /// A record of what was done, which today's specs need not agree with.
    Archived,
}

#[derive(Debug, Clone, Copy)]
pub struct Place<'a> {
    /// The `openspec` folder.
    pub root: &'a str,
    pub role: Role<'a>,
}

impl<'a> Place<'a> {
    pub fn of(path: &'a str) -> Option<Self> {
        const FOLDER: &str = "openspec";
        path.match_indices(FOLDER).filter(|_| path::is_markdown(path)).find_map(|(at, _)| {
            let (root, below) = path.split_at(at + FOLDER.len());
            let role = Role::of(below.strip_prefix('/')?)?;
            (path::file_name(root) == FOLDER).then_some(Self { root, role })
        })
    }
}

impl<'a> Role<'a> {
    fn of(below: &'a str) -> Option<Self> {
        let capability = |path: &'a str| path.strip_prefix("specs/")?.strip_suffix("/spec.md");
        let Some(changed) = below.strip_prefix("changes/") else {
            return capability(below).map(|capability| Self::Main { capability });
        };
        match changed.split_once('/')? {
            ("archive" | "archived", _) => Some(Self::Archived),
            (change, file) if !file.contains('/') => Some(Self::Beside { change }),
            (change, file) => capability(file).map(|capability| Self::Delta { change, capability }),
        }
    }
}
