//! From code back to requirements: what a file serves, and what a change's code serves.

use std::collections::{BTreeMap, BTreeSet};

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
use crate::model::code::{SourceFile, Test};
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
        let mut own = code.files.iter().filter(|(file, _)| *file.source.path == *path);
        let ambiguous = own.any(|(_, resolved)| !resolved.ambiguous.is_empty());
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
        let Revision { workspace, origin, config, project, .. } = head;
        let changes =
            listing::changes(workspace, base.commit, origin, &|own| language(own).is_some())?;
        let paths: Vec<_> = changes.iter().map(|own| own.path.clone()).collect();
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

        let mut all = BTreeMap::new();
        let documents = project.scopes.iter().flat_map(|scope| &scope.documents);
        let earlier: FxHashMap<_, _> =
            documents.map(|own| (base.moves.earlier(own.path()), project.scope_of(own))).collect();
        let today = |old: Item| {
            let scope = &project.scopes[(*earlier.get(&**old.document.path())?)?];
            scope.get(old.id()).filter(|own| own.text() == old.text())
        };
        let mut add = |item, (file, _): &ResolvedFile| {
            let Item { document, definition } = item;
            let (_, files) =
                all.entry((document.path(), definition.span)).or_insert((item, BTreeSet::new()));
            files.insert(file.source.path.to_string());
        };
        for file in now {
            served_by_edits(project, file, &old_prints)
                .iter()
                .for_each(|(item, _)| add(item, file));
        }
        for file in &before.files {
            let served = served_by_edits(&base.project, file, &new_prints);
            served.iter().filter_map(|(item, _)| today(item)).for_each(|item| add(item, file));
        }
        let matrix = if all.is_empty() { Matrix::default() } else { matrix()? };
        let rows = RowsById::of(project, &matrix);
        let affected = |(item, files): (Item, BTreeSet<String>)| Self {
            path: item.document.path().to_string(),
            id: item.id().to_string(),
            text: one_line(item.text()),
            files: files.into_iter().collect(),
            proof: rows.get(item).map(MatrixRow::verdict).unwrap_or_default(),
        };
        let included = all.into_values().filter(|(item, _)| !config.excludes(item.document.path()));
        Ok(included.map(affected).collect())
    }
}

/// What a changed file serves, less what only its `unchanged` tests serve, which are given by their code.
fn served_by_edits<'a>(
    project: &'a Project,
    file: &'a ResolvedFile,
    unchanged: &FxHashSet<u64>,
) -> Served<'a> {
    let is_edited = |test: &Test| !unchanged.contains(&test.fingerprint.code);
    let mut served = Served::default();
    served.add_code(project, file, |part| match part {
        Part::Tests(tests) => file.0.tests[tests].iter().any(is_edited),
        _ => true,
    });
    served
}
