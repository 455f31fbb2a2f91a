//! The likeliest tests for each criterion that has none.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::code::authors::{Authors, LACKS_HISTORY};
use super::code::{self, Revision};
use crate::code::link;
use crate::code::ranking::Ranking;
use crate::error::Result;
use crate::index::catalogue::Catalogue;
use crate::index::scope::Item;
use crate::model::matrix::MatrixRow;
use crate::text::path::RepoPath;
use crate::text::source::Span;

const OFFERED: usize = 3;
/// How much more a test's words count when a commit of the criterion's own feature wrote it, and when
/// that feature's documents name its file.
const WRITTEN_WITH_IT: f32 = 2.0;
const LISTED_BY_IT: f32 = 1.25;

#[derive(Serialize)]
pub struct Suggestions {
    pub suggestions: Vec<Suggestion>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Suggestion {
    pub path: RepoPath,
    pub id: String,
    pub text: String,
    /// Best first.
    pub tests: Vec<LikelyTest>,
}

#[derive(Serialize)]
pub struct LikelyTest {
    pub path: RepoPath,
    pub line: usize,
    pub name: String,
    pub score: f64,
    /// The command that links it.
    pub link: String,
}

impl Suggestions {
    pub fn of(revision: Revision, rows: &[MatrixRow]) -> Result<Self> {
        let project = revision.project;
        let untested = rows.iter().filter(|row| row.tests.is_empty() && row.is_unproven());
        let wanted: FxHashMap<_, _> =
            untested.map(|row| ((&*row.path, row.line, row.id.as_str()), row)).collect();
        let mut items = Vec::new();
        for (place, scope) in project.scopes.iter().enumerate() {
            for item in scope.provable() {
                let row =
                    wanted.get(&(&**item.document.path(), item.at().line(), item.id().as_str()));
                items.extend(row.map(|&row| (place, item, row)));
            }
        }
        items.sort_by_key(|(.., row)| &row.path);

        let files = if items.is_empty() { Vec::new() } else { code::all_tests(revision)? };
        let (ranking, catalogue) = (Ranking::new(&files), Catalogue::new(project, &[]));
        let names = ranking.tests.iter().map(|&(file, test)| {
            let (at, title) =
                (file.tests[test].at, file.tests[test].title.0.first().map_or(0, String::len));
            (&*file.source, Span::new(at, (at + title).min(file.source.line_at(at).end)))
        });
        let authors = Authors::of(revision, &catalogue, &names.collect::<Vec<_>>())?;
        let suggest = |&(scope, item, row): &(usize, Item, &MatrixRow)| {
            let weight = |test: usize| {
                let is_own = authors.touched(test).iter().any(|own| own.scope == Some(scope));
                let is_listed =
                    catalogue.listing(&ranking.tests[test].0.source.path).contains(&scope);
                (if is_own { WRITTEN_WITH_IT } else { 1.0 })
                    * (if is_listed { LISTED_BY_IT } else { 1.0 })
            };
            let candidate = |(place, score): (usize, f32)| {
                let (file, test) = ranking.tests[place];
                LikelyTest {
                    path: file.source.path.clone(),
                    line: file.line_of(test),
                    name: file.full_name(test),
                    score: (f64::from(score) * 100.0).round() / 100.0,
                    link: link::command(item, file, test),
                }
            };
            let tests = ranking.best(item, OFFERED, weight).into_iter().map(candidate).collect();
            Suggestion { path: row.path.clone(), id: row.id.clone(), text: row.text.clone(), tests }
        };
        let notes = [
            authors.lacks_history.then_some(LACKS_HISTORY),
            (ranking.tests.is_empty() && !items.is_empty()).then_some("No test was found. Tests are known in Python, JavaScript, TypeScript, Go, Rust and Java."),
        ];
        Ok(Self {
            suggestions: items.par_iter().map(suggest).collect(),
            notes: notes.into_iter().flatten().map(String::from).collect(),
        })
    }
}
