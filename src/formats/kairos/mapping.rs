//! The Acceptance Criteria Mapping of `05-test-verification.md`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::columns;
use crate::model::id::{Citation, Id, IdKind, Mention};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{Markdown, Row, Table, fold, says_none, undecorated};
use crate::text::source::Span;
use crate::text::vocabulary::{strip_word, vocabulary};

vocabulary! {
    MappedCoverage { Covered = "covered", Manual = "manual", Later = "later", Gap = "gap", Pending = "pending" }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct TestMapping {
    pub table: Table,
    pub rows: Vec<MappedCriterion>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct MappedCriterion {
    pub criteria: Vec<Citation>,
    pub coverage: MappedCoverage,
    /// It has tests, and yet names something that is missing.
    pub partial: bool,
    /// The constraint that `manual` names, or the slice that `later` names.
    pub grounds: Option<Mention>,
    /// The Tests cell.
    pub span: Span,
}

impl TestMapping {
    pub fn read(markdown: &Markdown) -> Option<Self> {
        let is_mapping =
            |name: &str| name.starts_with("acceptance criteria mapping") || name == "ac mapping";
        let section = markdown.sections(is_mapping).next()?;
        let table = columns::table_with(section.blocks, &["tests", "test"])?;
        let (tests, gap) = (table.column(&["tests", "test"]), table.column(&["gap", "gaps"]));
        let read = |row| MappedCriterion::read(&table, row, tests, gap);
        let rows = table.rows.iter().filter_map(read).collect();
        Some(Self { table, rows })
    }

    /// The rows of each criterion among `known`.
    pub fn by_criterion<'a>(
        &'a self,
        known: &'a BTreeSet<Id>,
    ) -> BTreeMap<&'a Id, Vec<&'a MappedCriterion>> {
        let mut rows: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for row in &self.rows {
            let named = row.criteria.iter().flat_map(|cited| known.range::<Id, _>(cited.bounds()));
            named.for_each(|id| rows.entry(id).or_default().push(row));
        }
        rows
    }

    /// The rows that have no test at all, unless each of their criteria is `set_aside`.
    pub fn open_gaps<'a>(
        &'a self,
        set_aside: &BTreeSet<Id>,
    ) -> impl Iterator<Item = &'a MappedCriterion> {
        self.rows.iter().filter(move |row| {
            let mut named = row.criteria.iter().flat_map(Citation::ends);
            row.coverage == MappedCoverage::Gap
                && !row.partial
                && named.any(|end| !set_aside.contains(&end.id))
        })
    }

    pub fn is_readable(&self) -> bool {
        self.rows.iter().all(|row| row.coverage != MappedCoverage::Pending)
    }
}

fn names_no_gap(cell: &str) -> bool {
    says_none(cell) || matches!(fold(cell).as_str(), "no gap" | "no gaps")
}

fn names_no_test(cell: &str) -> bool {
    const ABSENT: [&str; 11] = [
        "gap",
        "no test",
        "no tests",
        "none",
        "not tested",
        "not covered",
        "not written",
        "untested",
        "missing",
        "todo",
        "tbd",
    ];
    let words = fold(cell);
    let bare = says_none(cell) && !cell.starts_with(['(', '[']);
    words.is_empty() || bare || ABSENT.contains(&words.trim_end_matches(" yet"))
}

impl MappedCriterion {
    fn read(table: &Table, row: &Row, tests: Option<usize>, gap: Option<usize>) -> Option<Self> {
        let first = &row.cell(0)?.text;
        // The cell may go on with the criterion's own words.
        let named = first.split([':', '(']).next()?.split(" — ").next()?;
        let criteria = STANDARD.citations(first, named, IdKind::Criterion);
        let cell = row.cell(tests).or(row.cell(0))?;
        let routed = |word, kind| {
            let after = strip_word(undecorated(cell.value()), word)?;
            let joined =
                after.strip_prefix('-').filter(|rest| rest.starts_with(char::is_alphanumeric));
            let rest = joined.unwrap_or(after.trim_start());
            let mut named = STANDARD.mentions(&cell.text, rest).into_iter();
            let grounds = named.find(|mention| mention.id.kind() == kind);
            // `manual refund is logged` and `manual-refund.test.ts` are names of tests.
            let set_off = !rest.starts_with(|c: char| c.is_alphanumeric() || "_./".contains(c));
            (set_off || STANDARD.starts_with_id(rest)).then_some(grounds)
        };
        let manual = routed("manual", IdKind::Constraint);
        let later = routed("later", IdKind::Slice);
        let has_tests = !names_no_test(cell.value());
        let (coverage, grounds) = match (manual, later) {
            _ if !table.fits(row) => (MappedCoverage::Pending, None),
            (Some(constraint), _) => (MappedCoverage::Manual, constraint),
            (_, Some(slice)) => (MappedCoverage::Later, slice),
            _ if has_tests && names_no_gap(row.value(gap)) => (MappedCoverage::Covered, None),
            _ => (MappedCoverage::Gap, None),
        };
        let (partial, span) = (coverage == MappedCoverage::Gap && has_tests, cell.span);
        (!criteria.is_empty()).then_some(Self { criteria, coverage, partial, grounds, span })
    }
}
