//! What a format tells the engine.

use std::sync::Arc;

use super::project::{Base, Change, Files};
use super::{File, Project};
use crate::error::Result;
use crate::index::history::Timeline;
use crate::model::finding::{Finding, Raised};
use crate::model::id::{Families, Id};
use crate::model::kind::{Classification, Kind};
use crate::model::rule::Chapter;
use crate::model::status::StatusTable;
use crate::model::task::Claim;
use crate::stability;
use crate::text::data::{Node, Syntax};
use crate::text::markdown::{Markdown, conflict};
use crate::text::source::{Source, Unreadable, UnreadableKind};

/// What a format has, and then its steps in the order of a check. It needs `classify` and `read`.
pub struct Format {
    pub chapter: Chapter,
    pub kinds: &'static [&'static Kind],
    /// The key of its tables in the JSON of `status`.
    pub status_key: Option<&'static str>,
    /// The name of the file that makes a folder one of its features. Such files are read first.
    pub anchor: Option<&'static str>,
    /// A folder in which every file is its own.
    pub folder: Option<OwnFolder>,
    /// Judges by the path alone. The strongest reason wins, and then the first format.
    pub classify: fn(&str) -> Option<Classification>,
    /// Sees one file and no other. A file is offered to each format in turn, until one is sure of it.
    pub read: fn(&Input) -> Result<Option<Reading>, Unreadable>,
    /// What a file that gives no document is read as, because of the files that were read before it.
    /// The first format to answer has it.
    pub adopt: fn(&str, &Files) -> Option<Classification>,
    /// Tells the index which scopes each of its documents is written against.
    pub link: fn(&mut Project),
    /// Its rules that need one revision only.
    pub check: fn(&Project, &mut Vec<Finding>),
    /// Its rules that compare revisions. They may also refine the findings that are already known.
    pub check_change: fn(&Change, &mut [Raised]) -> Result<Vec<Raised>>,
    /// What its documents that are new since the base would do to the IDs, once they are applied.
    pub proposals: fn(Option<&Base>, &Project) -> Vec<stability::ItemChange>,
    /// What its files together say is done. The index knows of ticked tasks already.
    pub claims: fn(&Project) -> Vec<Claim>,
    /// The IDs that are put off where their definitions do not say so, each with the path of its scope.
    pub deferred: fn(&Project) -> Vec<(String, Id)>,
    /// With a timeline, what history says of the statuses is marked too.
    pub status: fn(&Project, Option<&Timeline>) -> Result<Vec<StatusTable>>,
    /// The tables that only `status NAME` shows.
    pub status_of: fn(&Project, FolderFilter) -> Vec<StatusTable>,
}

/// Says whether the user means the folder at a path.
pub type FolderFilter<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Clone, Copy)]
pub struct OwnFolder {
    pub name: &'static str,
    /// A file that it may hold, which stands in for the content of a folder that cannot be listed.
    pub sample: &'static str,
    /// It is read even where git ignores it, and the journal then keeps its history.
    pub is_journalled: bool,
}

impl Format {
    pub const PLAIN: Self = Self {
        chapter: Chapter { heading: "", rules: &[] },
        kinds: &[],
        status_key: None,
        anchor: None,
        folder: None,
        classify: |_| None,
        read: |_| Ok(None),
        adopt: |_, _| None,
        link: |_| {},
        check: |_, _| {},
        check_change: |_, _| Ok(Vec::new()),
        proposals: |_, _| Vec::new(),
        claims: |_| Vec::new(),
        deferred: |_| Vec::new(),
        status: |_, _| Ok(Vec::new()),
        status_of: |_, _| Vec::new(),
    };
}

/// A classified file, decoded.
pub struct Input<'a> {
    pub source: &'a Arc<Source>,
    pub class: Classification,
    /// `None` for any other kind of file.
    pub markdown: Option<&'a Markdown>,
    pub families: &'a Families,
}

impl Input<'_> {
    /// The file as JSON or YAML.
    pub fn data(&self) -> Result<Node, Unreadable> {
        let text = &self.source.text;
        if let Some(marker) = conflict::conflicts(text, None).first() {
            let error = Unreadable::at(marker.start, "it holds a merge conflict");
            return Err(Unreadable { kind: UnreadableKind::Conflict, ..error });
        }
        let guess = if text.trim_start().starts_with('{') { Syntax::Json } else { Syntax::Yaml };
        Syntax::named(&self.source.path).unwrap_or(guess).parse_all(text)
    }
}

pub enum Reading {
    Sure(File),
    /// It stands unless a later format reads the file too.
    Fallback(File),
    /// It is not what its path suggests, for this reason. A later format may still read it.
    Skipped(String),
}
