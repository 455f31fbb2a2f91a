//! From code back to requirements: what a file serves, and what a change's code serves.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::code::paths::language;
use crate::engine::code::{self, Extent, Revision};
use crate::engine::listing;
use crate::error::Result;
use crate::formats::Project;
use crate::formats::project::Base;
use crate::index::code::ResolvedFile;
use crate::index::scope::Item;
use crate::index::served::{Part, Served};
use crate::model::code::SourceFile;
use crate::model::matrix::{Matrix, MatrixRow, Proof, Via};
use crate::text::path::RepoPath;
use crate::text::prose::one_line;

#[derive(Serialize)]
pub struct Serving {
    pub requirements: Vec<Requirement>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Requirement {
    pub path: RepoPath,
    pub line: usize,
    pub id: String,
    pub text: String,
    pub proof: Proof,
    pub stale: bool,
    pub via: Via,
}

/// A requirement whose citing code or tests a change edits. It is for the reviewer, and never a finding.
#[derive(Serialize, Deserialize)]
pub struct Affected {
    /// The document that defines it.
    pub path: String,
    pub id: String,
    #[serde(default)]
    pub text: String,
    /// The edited files that serve it.
    pub files: Vec<String>,
    /// As `MatrixRow::verdict` words it.
    #[serde(default)]
    pub proof: String,
}

/// The row of each criterion, and for a requirement the least proven of its criteria's.
struct RowsById<'a>(FxHashMap<(&'a str, String), &'a MatrixRow>);

impl<'a> RowsById<'a> {
    fn of(project: &Project, matrix: &'a Matrix) -> Self {
        let mut rows: FxHashMap<_, _> =
            matrix.rows.iter().map(|row| ((&*row.path, row.id.clone()), row)).collect();
        let rank = |row: &MatrixRow| (row.proof == Proof::Failing, row.proof, row.stale);
        for item in project.scopes.iter().flat_map(|scope| scope.provable()) {
            let own = rows.get(&(&**item.document.path(), item.id().to_string())).copied();
            if let Some((row, parent)) = own.zip(item.parent()) {
                let worst = rows.entry((&*row.path, parent.to_string())).or_insert(row);
                *worst = if rank(row) > rank(worst) { row } else { worst };
            }
        }
        Self(rows)
    }

    fn get(&self, item: Item<'a>) -> Option<&'a MatrixRow> {
        self.0.get(&(&**item.document.path(), item.id().to_string())).copied()
    }
}

impl Serving {
    pub fn of(project: &Project, matrix: &Matrix, path: &str, line: Option<usize>) -> Self {
        let rows = RowsById::of(project, matrix);
        let requirement = |(item, via): (Item, Via)| Requirement {
            path: item.document.path().clone(),
            line: item.at().line(),
            id: item.id().to_string(),
            text: one_line(item.text()),
            proof: rows.get(item).map_or(Proof::None, |row| row.proof),
            stale: rows.get(item).is_some_and(|row| row.stale),
            via,
        };
        let code = project.code();
        let ambiguous = code
            .files
            .iter()
            .any(|(file, own)| *file.source.path == *path && !own.ambiguous.is_empty());
        let unread = code.skipped.iter().find(|own| crate::text::path::is_within(path, &own.path));
        let notes = [
            unread.map(|own| format!("{path} was not read: {}.", own.reason)),
            ambiguous.then(|| "It also cites IDs whose document cannot be told. `reqgate check` says how to name it.".into()),
            code.lacks_history.then(|| code::authors::LACKS_HISTORY.into()),
        ];
        Self {
            requirements: Served::by(project, code, path, line).iter().map(requirement).collect(),
            notes: notes.into_iter().flatten().collect(),
        }
    }
}

impl Affected {
    /// Production code counts by the file, and tests by the test. `matrix` is asked only if there are any.
    pub fn since(
        head: Revision,
        base: &Base,
        matrix: impl FnOnce() -> Result<Matrix>,
    ) -> Result<Vec<Self>> {
        let changes = listing::changes(head.workspace, base.commit, head.origin, &|path| {
            language(path).is_some()
        })?;
        let (project, paths) =
            (head.project, changes.iter().map(|own| own.path.clone()).collect::<Vec<_>>());
        let is_changed = |own: &&ResolvedFile| {
            paths.binary_search_by(|path| path.as_str().cmp(&own.0.source.path)).is_ok()
        };
        let now: Vec<_> = project.code().files.iter().filter(is_changed).collect();
        let before = code::read(head.of_base(base)?, &[], Extent::Only(&paths))?;
        let prints = |files: &mut dyn Iterator<Item = &SourceFile>| -> FxHashSet<_> {
            files.flat_map(|file| &file.tests).map(|test| test.fingerprint.code).collect()
        };
        let old_prints = prints(&mut code::before(head, &changes)?.iter().map(|file| &**file));
        let new_prints = prints(&mut now.iter().map(|own| &*own.0));

        let mut all: BTreeMap<_, (Item, Vec<String>)> = BTreeMap::new();
        let earlier: FxHashMap<_, _> = project
            .scopes
            .iter()
            .flat_map(|scope| &scope.documents)
            .map(|own| (base.moves.earlier(own.path()), project.scope_of(own)))
            .collect();
        let sides = now
            .into_iter()
            .map(|own| (own, project, &old_prints))
            .chain(before.files.iter().map(|own| (own, &base.project, &new_prints)));
        for (own, index, other_side) in sides {
            let is_edited = |tests: Range<usize>| {
                own.0.tests[tests].iter().any(|test| !other_side.contains(&test.fingerprint.code))
            };
            let mut served = Served::default();
            served.add_code(index, own, |part| {
                if let Part::Tests(tests) = part { is_edited(tests) } else { true }
            });
            for (item, _) in served.iter() {
                let today = || {
                    project.scopes[(*earlier.get(&**item.document.path())?)?]
                        .get(item.id())
                        .filter(|own| own.text() == item.text())
                };
                if let Some(item) = if std::ptr::eq(index, project) { Some(item) } else { today() }
                {
                    let files = &mut all
                        .entry((item.document.path(), item.definition.span))
                        .or_insert((item, Vec::new()))
                        .1;
                    files.push(own.0.source.path.to_string());
                }
            }
        }
        let matrix = if all.is_empty() { Matrix::default() } else { matrix()? };
        let rows = RowsById::of(project, &matrix);
        let affected = |(item, mut files): (Item, Vec<String>)| {
            files.sort();
            files.dedup();
            let proof = rows.get(item).map(MatrixRow::verdict).unwrap_or_default();
            Self {
                path: item.document.path().to_string(),
                id: item.id().to_string(),
                text: one_line(item.text()),
                files,
                proof,
            }
        };
        Ok(all
            .into_values()
            .filter(|(item, _)| !head.config.excludes(item.document.path()))
            .map(affected)
            .collect())
    }
}
