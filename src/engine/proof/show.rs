//! All that is known of one ID.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::formats::Project;
use crate::index::Cited;
use crate::index::scope::{Item, Scope};
use crate::model::code::Owner;
use crate::model::id::{Id, Scenario};
use crate::model::matrix::{Matrix, MatrixRow, RowTest};
use crate::syntax::key::{Key, SCENARIO_LABEL, atoms, unquoted};
use crate::text::path::{self, RepoPath};
use crate::text::prose;

#[derive(Serialize)]
pub struct Shown {
    /// One for each document that defines the ID.
    pub definitions: Vec<Defined>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Defined {
    pub id: Id,
    pub path: RepoPath,
    pub line: usize,
    pub text: String,
    pub details: String,
    /// Its own row, or those of its criteria.
    pub matrix: Vec<MatrixRow>,
    /// In documents and in code.
    pub cited_by: Vec<ShownCiter>,
    pub scenarios: Vec<ShownScenario>,
}

#[derive(Serialize)]
pub struct ShownScenario {
    pub name: String,
    pub text: String,
    /// Those of the requirement's tests that cite it by its name.
    pub tests: Vec<RowTest>,
}

#[derive(Serialize, PartialEq)]
pub struct ShownCiter {
    pub path: RepoPath,
    pub line: usize,
    pub by: String,
}

impl Shown {
    /// `written` may be in any spelling that code may use. `within` is a file or a folder.
    pub fn of(
        project: &Project,
        matrix: Matrix,
        written: &str,
        within: Option<&str>,
    ) -> Result<Self> {
        let is_wanted = |scope: &&Scope| {
            within.is_none_or(|own| {
                let source = project.links.sources.get(own).map_or(own, |source| source);
                path::is_within(&scope.path, own) || path::is_within(source, &scope.path)
            })
        };
        let scopes = || project.scopes.iter().filter(is_wanted);
        let items = || scopes().flat_map(|scope| scope.items().map(move |item| (scope, item)));
        let key = |text: &str| Key::of(&atoms(text)).plain;
        let wanted = key(written);
        let mut found: Vec<_> =
            items().filter(|(_, item)| item.id().as_str().eq_ignore_ascii_case(written)).collect();
        if found.is_empty() && !wanted.is_empty() {
            found.extend(items().filter(|(_, item)| key(item.id().as_str()) == wanted));
        }
        if found.is_empty() {
            let wanted = Key::of_scenario(written.trim_start_matches(SCENARIO_LABEL));
            let is_it = |own: &Scenario| Key::of_scenario(&own.name) == wanted;
            found.extend(items().filter(|(_, item)| item.definition.scenarios.iter().any(is_it)));
        }
        if found.is_empty() {
            let error = Error::new(match within {
                Some(own) if items().next().is_none() => {
                    format!("{own} is no document that defines IDs")
                }
                Some(own) => format!("{own} does not define {written}"),
                None => format!("no document defines {written}"),
            });
            let ids = items().map(|(_, item)| item.id().as_str());
            return Err(match prose::nearest(written, ids) {
                Some(nearest) => error.help(format_args!("did you mean {nearest}?")),
                None => error.help("`reqgate files` lists the documents that are read"),
            });
        }
        let rows: FxHashMap<_, _> =
            matrix.rows.iter().map(|row| ((&*row.path, row.id.as_str()), row)).collect();
        let row_of = |item: Item| {
            rows.get(&(&**item.document.path(), item.id().as_str())).map(|&row| row.clone())
        };
        let defined = |(scope, item): (&Scope, Item)| {
            let id = item.id();
            let own =
                scope.items().filter(|own| own.id() == id || own.parent().as_ref() == Some(id));
            let cited = project.citations(&scope.path).iter().filter(|own| own.citation.covers(id));
            let citer = |Cited { at, by, .. }: &Cited| ShownCiter {
                path: at.path().clone(),
                line: at.line(),
                by: by.clone(),
            };
            let tests = row_of(item).map(|row| row.tests).unwrap_or_default();
            Defined {
                scenarios: scenarios(project, scope, item, &tests),
                id: id.clone(),
                path: item.document.path().clone(),
                line: item.at().line(),
                text: item.definition.text.clone(),
                details: item.definition.details.clone(),
                matrix: own.unique_by(|own| own.id()).filter_map(row_of).collect(),
                cited_by: cited.map(citer).dedup().collect(),
            }
        };
        let definitions = found.into_iter().map(defined).collect();
        Ok(Self { definitions, notes: matrix.notes })
    }
}

fn scenarios(project: &Project, scope: &Scope, item: Item, all: &[RowTest]) -> Vec<ShownScenario> {
    let (code, mut citing) = (project.code(), FxHashSet::default());
    for (file, found) in project.id_of(&scope.path).into_iter().flat_map(|place| code.of(place)) {
        let (file, Owner::Tests(tests)) = (&code.files[file].0, &found.owner) else { continue };
        let name = file.source.slice(found.citation.first.span);
        citing.extend(tests.clone().map(|test| (name, &file.source.path, file.line_of(test))));
    }
    let shown = |Scenario { name, text, .. }: &Scenario| {
        let cites = |test: &&RowTest| citing.contains(&(unquoted(name), &test.path, test.line));
        let tests = all.iter().filter(cites).cloned().collect();
        ShownScenario { name: name.clone(), text: text.clone(), tests }
    };
    item.definition.scenarios.iter().map(shown).collect()
}
