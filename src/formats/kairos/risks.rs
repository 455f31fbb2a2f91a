//! Disposition tables: the risks, issues and findings that a gate decides on.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Phase;
use super::columns::{self, Columns, Header};
use crate::model::id::{Citation, IdKind, Mention};
use crate::syntax::schemes::STANDARD;
use crate::syntax::tables::rejoined;
use crate::text::markdown::{Cell, Markdown, Row, Table, fold, heading_name, undecorated};
use crate::text::vocabulary::{Vocabulary, vocabulary};

vocabulary! {
    /// Worst first.
    Impact { Critical = "critical", High = "high", Medium = "medium", Low = "low" }
}

vocabulary! {
    Disposition {
        Accept = "Accept",
        Mitigate = "Mitigate now",
        Escalate = "Escalate",
        Defer = "Defer",
        Refute = "Refute premise",
        Duplicate = "Duplicate of",
    }
}

pub const COLUMNS: Columns = &["ID", "Description", "Impact", "Mitigation/Fix", "Disposition"];
const TEST_ISSUES: Columns =
    &["ID", "Category", "File:Line", "Description", "Impact", "Mitigation/Fix", "Disposition"];
const QUESTIONS: Columns = &["ID", "Description", "Why it matters", "Disposition"];
const LEGACY: &[Columns] = &[
    &["ID", "Description", "Impact", "Mitigation", "Disposition"],
    &["ID", "Description", "Impact", "Fix", "Disposition"],
];

const HEADINGS: [&str; 6] =
    ["risks", "issues", "findings", "documentation gaps", "scope gaps", "flagged conflicts"];

#[derive(Debug, Serialize, Deserialize)]
pub struct RiskTable {
    /// The folded heading above it.
    pub heading: String,
    pub table: Table,
    pub header: Header,
    pub rows: Vec<Risk>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Risk {
    pub id: Option<Mention>,
    pub description: String,
    /// The criteria that its description names.
    pub criteria: Vec<Citation>,
    pub mitigation: String,
    /// The cells are `None` where the table lacks the column, or the row is of the wrong width.
    pub impact_cell: Option<Cell>,
    pub disposition_cell: Option<Cell>,
}

impl Risk {
    pub fn impact(&self) -> Option<Impact> {
        let value = undecorated(self.impact_cell.as_ref()?.value());
        Impact::leading(value)
            .filter(|impact| !value[impact.word().len()..].starts_with(['/', '-']))
    }

    pub fn is_serious(&self) -> bool {
        self.impact().is_some_and(|impact| impact <= Impact::High)
    }

    pub fn disposition(&self) -> Option<Disposition> {
        Disposition::leading(undecorated(self.disposition_cell.as_ref()?.value()))
    }

    pub fn is_undecided(&self) -> bool {
        let cell = self.disposition_cell.as_ref();
        cell.is_some_and(|cell| cell.is_blank() || fold(cell.value()) == "filled by gate")
    }

    /// The gate has not set it aside.
    pub fn is_open(&self) -> bool {
        self.is_undecided() || self.disposition() == Some(Disposition::Mitigate)
    }

    /// The folded words that a colon ends, such as `pre existing`. A place may come before them.
    fn prefixes(&self) -> impl Iterator<Item = String> {
        let labels = self.description.split_inclusive(':').filter(|part| part.ends_with(':'));
        labels
            .filter_map(|part| part.rsplit(['—', '–', ')']).next()?.rsplit(" - ").next())
            .map(fold)
    }

    pub fn is_preexisting(&self) -> bool {
        self.prefixes().any(|prefix| prefix == "pre existing")
    }

    /// The change under review caused it: no prefix such as `Pre-existing:` or `Taste:` says otherwise.
    pub fn is_own_work(&self) -> bool {
        const OTHERS: [&str; 6] = ["pre existing", "extra", "issue", "design", "taste", "unsure"];
        !self.prefixes().any(|prefix| OTHERS.contains(&prefix.as_str()))
    }

    /// The orchestrator added it after the artifact was written.
    pub fn is_conflict(&self) -> bool {
        self.prefixes().next().is_some_and(|prefix| prefix.ends_with(" conflict"))
    }

    pub fn name(&self) -> &str {
        self.id.as_ref().map_or("this row", |mention| mention.id.as_str())
    }
}

impl RiskTable {
    pub fn read_all(phase: Phase, markdown: &Markdown) -> Vec<Self> {
        let mut heading = String::new();
        let mut tables = Vec::new();
        for (index, block) in markdown.blocks.iter().enumerate() {
            if block.is_heading() {
                heading = heading_name(&block.text);
            }
            let Some(table) = block.table() else { continue };
            // With no delimiter row, the header is the first row. Rows cut off from a table have none.
            let first = table.all_rows().take(1).flat_map(|row| &row.cells);
            let names: Vec<_> = first.map(|cell| fold(&cell.text)).collect();
            let known = COLUMNS.iter().filter(|column| names.contains(&fold(column))).count();
            let decides = names.iter().any(|name| name == "disposition");
            if known >= 3 && (decides || HEADINGS.contains(&heading.as_str())) {
                let whole = rejoined(&markdown.blocks, index);
                tables.extend(whole.map(|table| Self::read(phase, &heading, table)));
            }
        }
        tables
    }

    fn read(phase: Phase, heading: &str, table: Table) -> Self {
        let has = |names| table.column(names).is_some();
        let wanted = match phase {
            Phase::Tests if has(&["category", "file line"]) => TEST_ISSUES,
            Phase::Impact if heading == "open questions" || has(&["why it matters"]) => QUESTIONS,
            _ => COLUMNS,
        };
        let header = Header::of(&table, wanted, LEGACY);
        let [description, impact, disposition] =
            ["description", "impact", "disposition"].map(|name| table.column(&[name]));
        let mitigation = table.column(&["mitigation fix", "mitigation", "fix"]);
        let risk = |row: &Row| {
            let is_readable = header.is_usable() && table.fits(row);
            Risk {
                id: columns::id_of(row),
                description: row.value(description).into(),
                criteria: row.cell(description).map_or_else(Vec::new, |cell| {
                    STANDARD.citations(&cell.text, &cell.text, IdKind::Criterion)
                }),
                mitigation: row.value(mitigation).into(),
                impact_cell: row.cell(impact).filter(|_| is_readable).cloned(),
                disposition_cell: row.cell(disposition).filter(|_| is_readable).cloned(),
            }
        };
        let rows = columns::filled_rows(&table).map(risk).collect();
        Self { heading: heading.into(), table, header, rows }
    }

    pub fn has_impact(&self) -> bool {
        !self.header.is_usable() || self.table.column(&["impact"]).is_some()
    }

    /// Whether its rows can be counted. Otherwise another finding says why not.
    pub fn is_countable(&self) -> bool {
        self.header.is_usable()
            && self.rows.iter().all(|row| row.impact().is_some())
            && self.rows.iter().flat_map(|row| &row.id).map(|mention| &mention.id).all_unique()
    }
}
