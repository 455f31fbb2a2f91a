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
    /// Any other file of a change that may have been meant as a delta.
    Stray {
        change: &'a str,
    },
    /// A delta of a finished change, which today's specs need not agree with.
    Archived {
        capability: &'a str,
    },
}

#[derive(Debug, Clone, Copy)]
pub struct OpenSpecPath<'a> {
    /// The `openspec` folder.
    pub root: &'a str,
    pub role: Role<'a>,
}

pub fn main_spec(root: &str, capability: &str) -> String {
    format!("{root}/specs/{capability}/spec.md")
}

impl<'a> OpenSpecPath<'a> {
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
        let (change, file) = changed.split_once('/')?;
        let is_aside =
            !file.contains('/') && !file.starts_with("spec") && !file.starts_with("delta");
        Some(match (change, capability(file)) {
            ("archive" | "archived", _) => {
                Self::Archived { capability: capability(file.split_once('/')?.1)? }
            }
            (_, Some(capability)) => Self::Delta { change, capability },
            _ if is_aside => Self::Beside { change },
            _ => Self::Stray { change },
        })
    }
}
