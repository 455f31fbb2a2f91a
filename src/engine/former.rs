//! What has become of a commit's files, so that a file or a test is known again after it moved.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use gix::ObjectId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing;
use crate::code::{self, SOURCE_BYTES, paths};
use crate::error::Result;
use crate::git::{ChangedFile, File, Git, Origin, Workspace};
use crate::index::history::LinePrint;
use crate::stability::alignment::line_prints;
use crate::text::path;

/// The files that the work tree no longer has as one commit had them.
pub struct FormerFiles {
    changes: Vec<ChangedFile>,
    test_lines: OnceLock<FxHashSet<LinePrint>>,
}

/// By commit. Each is worked out once in a run.
#[derive(Default)]
pub struct Formers(Mutex<FxHashMap<ObjectId, Arc<FormerFiles>>>);

impl Formers {
    pub fn of(&self, workspace: &Workspace, commit: ObjectId) -> Result<Arc<FormerFiles>> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(files) = known().get(&commit) {
            return Ok(files.clone());
        }
        let may_cite = |file: &str| path::is_markdown(file) || paths::language(file).is_some();
        let changes = listing::changes(workspace, Some(commit), Origin::WorkTree, &may_cite)?;
        let files = FormerFiles { changes, test_lines: OnceLock::new() };
        Ok(known().entry(commit).or_insert(files.into()).clone())
    }
}

impl FormerFiles {
    /// Those that are gone and may have become `file`, likeliest first. A document is followed only
    /// under its name, and a source file under any.
    pub fn may_have_become(&self, file: &str) -> Vec<(&str, ObjectId)> {
        let (name, language) = (path::file_name(file), paths::language(file));
        let gone = self.changes.iter().filter(|own| own.new.is_none());
        let mut gone: Vec<_> = gone.filter_map(|own| Some((&*own.path, own.old?))).collect();
        gone.retain(|(other, _)| match language {
            None => path::file_name(other) == name,
            _ => paths::language(other) == language,
        });
        gone.sort_by_cached_key(|(other, _)| {
            let edits = strsim::levenshtein(path::file_name(other), name);
            (edits, std::cmp::Reverse(path::shared_depth(other, file)))
        });
        gone
    }

    /// Whether one of the test files had this line.
    pub fn had(&self, git: &Git, line: LinePrint) -> bool {
        let read = |own: &ChangedFile| {
            let bytes = File::Blob(own.old?).read(Some(git), SOURCE_BYTES).ok()?;
            code::decode(&own.path.as_str().into(), bytes).ok()
        };
        let tests = self.changes.iter().filter(|own| paths::may_hold_tests(&own.path));
        let all = || tests.filter_map(read).flat_map(|source| line_prints(&source)).collect();
        self.test_lines.get_or_init(all).contains(&line)
    }
}
