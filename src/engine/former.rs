//! What has become of a commit's files, so that a file or a test is known again after it moved.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use gix::ObjectId;
use itertools::Itertools;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::listing;
use crate::code::{self, SOURCE_BYTES, paths};
use crate::error::Result;
use crate::git::{ChangedFile, File, Git, Origin, Workspace};
use crate::index::history::LinePrint;
use crate::stability::alignment::line_prints;
use crate::text::path;
use crate::text::source::Source;

/// A renamed file is looked for under so many of the names that are most like its own.
const MOST_NAMES: usize = 8;

/// The files that the work tree no longer has as one commit had them.
pub struct FormerFiles {
    changes: Vec<ChangedFile>,
    /// Those that it no longer has at all, by file name.
    gone: BTreeMap<String, Vec<(String, ObjectId)>>,
    lost_lines: OnceLock<FxHashSet<LinePrint>>,
}

/// By commit. Each is worked out once in a run.
#[derive(Default)]
pub struct Formers(Mutex<FxHashMap<ObjectId, Arc<FormerFiles>>>);

impl Formers {
    pub fn of(&self, workspace: &Workspace, commit: ObjectId) -> Result<Arc<FormerFiles>> {
        if let Some(files) = self.0.lock().get(&commit) {
            return Ok(files.clone());
        }
        let may_cite = |file: &str| path::is_markdown(file) || paths::language(file).is_some();
        let changes = listing::changes(workspace, Some(commit), Origin::WorkTree, &may_cite)?;
        let mut gone: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for ChangedFile { path, old, .. } in changes.iter().filter(|own| own.new.is_none()) {
            let namesakes = gone.entry(path::file_name(path).into()).or_default();
            namesakes.extend(old.map(|old| (path.clone(), old)));
        }
        let files = FormerFiles { changes, gone, lost_lines: OnceLock::new() };
        Ok(self.0.lock().entry(commit).or_insert(files.into()).clone())
    }
}

impl FormerFiles {
    /// Those that are gone and may have become `file`, likeliest first. A document is followed only
    /// under its name, and a source file under any.
    pub fn may_have_become(&self, file: &str) -> Vec<(&str, ObjectId)> {
        let (name, language) = (path::file_name(file), paths::language(file));
        let names: Vec<_> = match self.gone.get(name) {
            Some(namesakes) => vec![namesakes],
            None if language.is_none() => Vec::new(),
            None => {
                let others =
                    self.gone.iter().filter(|(other, _)| paths::language(other) == language);
                let others =
                    others.sorted_by_cached_key(|(other, _)| Reverse(shared_ends(other, name)));
                others.take(MOST_NAMES).map(|(_, files)| files).collect()
            }
        };
        let mut gone: Vec<_> =
            names.into_iter().flatten().map(|(path, blob)| (&**path, *blob)).collect();
        gone.sort_by_cached_key(|(other, _)| {
            Reverse((shared_ends(path::file_name(other), name), shared_ends(other, file)))
        });
        gone
    }

    /// Whether a test file had this line, and no longer has its test.
    pub fn lost(&self, git: &Git, line: LinePrint) -> bool {
        let lost_by = |own: &ChangedFile| {
            let prints = |file: Option<File>| {
                let bytes = file?.read(Some(git), SOURCE_BYTES).ok()?;
                Some(line_prints(&*code::decode(&own.path.as_str().into(), bytes).ok()?))
            };
            let mut old = prints(own.old.map(File::Blob)).unwrap_or_default();
            let kept: FxHashSet<_> =
                prints(own.new.clone()).iter().flatten().map(|line| line.test).collect();
            old.retain(|line| !kept.contains(&line.test));
            old
        };
        let tests =
            self.changes.iter().filter(|own| own.old.is_some() && paths::may_hold_tests(&own.path));
        self.lost_lines.get_or_init(|| tests.flat_map(lost_by).collect()).contains(&line)
    }
}

/// How many bytes two texts have in common at their start and at their end.
fn shared_ends(one: &str, other: &str) -> usize {
    let start = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    start + one.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count()
}

/// Whether `later` has most of the lines of `old`. Under another name, only the lines that call or define
/// something count, since two small files may have little but their imports and their header.
pub fn is_alike(old: &Source, later: &Source) -> bool {
    let is_renamed = path::file_name(&old.path) != path::file_name(&later.path);
    let counts =
        |line: &&str| if is_renamed { line.contains('(') } else { !line.trim().is_empty() };
    let has_most = |one: &Source, of: &Source| {
        let (own, lines): (FxHashSet<_>, _) =
            (one.text.lines().collect(), of.text.lines().filter(counts));
        2 * lines.clone().filter(|line| own.contains(line)).count() > lines.count()
    };
    has_most(later, old) && (!is_renamed || has_most(old, later))
}
