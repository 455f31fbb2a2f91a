//! The three ledgers: constraints, decisions and open questions.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::columns::{self, Columns, Header};
use crate::model::id::{Citation, Definition, Id, IdKind, Mention};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{Cell, Markdown, Row, Table, fold, undecorated};
use crate::text::source::Span;
use crate::text::vocabulary::{Vocabulary, is_any, vocabulary};

vocabulary! {
    Ledger { Constraints = "constraints.md", Decisions = "decisions.md", Questions = "open-questions.md" }
}

vocabulary! {
    Category {
        Performance = "PERFORMANCE",
        Scale = "SCALE",
        Security = "SECURITY",
        Privacy = "PRIVACY",
        Compliance = "COMPLIANCE",
        Accessibility = "ACCESSIBILITY",
        I18n = "I18N",
        Team = "TEAM",
        Timeline = "TIMELINE",
        Compatibility = "COMPATIBILITY",
        Verification = "VERIFICATION",
        Other = "OTHER",
    }
}

vocabulary! {
    LedgerState {
        Open = "open",
        Resolved = "resolved",
        Answered = "answered",
        Deferred = "deferred",
        Modified = "modified",
        Dropped = "dropped",
    }
}

impl Ledger {
    pub fn columns(self) -> Columns {
        match self {
            Self::Constraints => {
                &["ID", "Constraint", "Category", "Source", "Status", "Updated by", "Note"]
            }
            Self::Decisions => {
                &["ID", "Decision", "Phase", "Rationale", "Constraint impact", "Supersedes"]
            }
            Self::Questions => &["ID", "Question", "Raised by", "Status", "Answered by", "Answer"],
        }
    }

    fn legacy_columns(self) -> &'static [Columns] {
        match self {
            Self::Constraints => &[&["ID", "Constraint", "Source", "Status", "Updated by", "Note"]],
            Self::Decisions => &[&["ID", "Decision", "Phase", "Rationale", "Constraint impact"]],
            Self::Questions => &[],
        }
    }

    pub fn states(self) -> &'static [LedgerState] {
        use LedgerState::{Answered, Deferred, Dropped, Modified, Open, Resolved};
        match self {
            Self::Constraints => &[Open, Resolved, Deferred, Modified, Dropped],
            Self::Decisions => &[],
            Self::Questions => &[Open, Answered, Deferred],
        }
    }

    /// How a row points to another: the word before the ID, the verb in a message, and the ID's kind.
    pub fn pointer(self) -> (&'static str, &'static str, IdKind) {
        match self {
            Self::Constraints => ("see ", "points to", IdKind::Question),
            Self::Questions => ("blocks ", "blocks", IdKind::Constraint),
            Self::Decisions => ("", "supersedes", IdKind::Decision),
        }
    }

    /// The ledger that numbers this ID.
    pub fn of(id: &Id) -> Option<Self> {
        Self::ALL.iter().copied().find(|ledger| ledger.id_kind() == id.kind())
    }

    pub fn id_kind(self) -> IdKind {
        match self {
            Self::Constraints => IdKind::Constraint,
            Self::Decisions => IdKind::Decision,
            Self::Questions => IdKind::Question,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LedgerFile {
    pub ledger: Ledger,
    pub table: Option<Table>,
    pub header: Header,
    pub entries: Vec<LedgerRow>,
    pub ids: BTreeSet<Id>,
    /// Where in `entries` each ID first stands.
    positions: FxHashMap<Id, usize>,
    /// The first cell of each row that has no ID of this ledger.
    pub nameless: Vec<Span>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct LedgerRow {
    pub definition: Definition,
    pub text_span: Span,
    /// The row is as wide as a header that can be trusted. Otherwise its cells are not judged.
    pub is_readable: bool,
    pub category_cell: Option<Cell>,
    pub status_cell: Option<Cell>,
    /// All its cells, for markers such as `BLOCKING` that may stand in any.
    pub remarks: String,
    /// The criteria that its own text names.
    pub criteria: Vec<Citation>,
    /// `blocks C8`, `see Q3` and Supersedes.
    pub cites: Vec<Mention>,
}

impl LedgerRow {
    pub fn id(&self) -> &Id {
        &self.definition.id
    }

    pub fn category(&self) -> Option<Category> {
        Category::parse(self.category_cell.as_ref()?.value())
    }

    pub fn state(&self) -> Option<LedgerState> {
        LedgerState::leading(undecorated(self.status_cell.as_ref()?.value()))
    }

    /// It sends the criteria that it names to be checked by hand.
    pub fn is_verification(&self) -> bool {
        self.category() == Some(Category::Verification)
            && self.state() != Some(LedgerState::Dropped)
    }

    /// Older versions left a deferred risk `open`, and said so in another cell.
    pub fn is_open(&self) -> bool {
        const MARKS: [&str; 2] = ["deferred risk", "deferred contract mismatch"];
        let deferred = self.id().kind() == IdKind::Question
            && MARKS.iter().any(|mark| self.remarks.contains(mark));
        self.state() == Some(LedgerState::Open) && !deferred
    }

    pub fn is_blocking(&self) -> bool {
        let stands = |(at, _)| {
            let before = format!(" {}", fold(&self.remarks[..at]));
            ![" non", " not", " no longer"].iter().any(|denial| before.ends_with(denial))
        };
        self.is_open() && self.remarks.match_indices("BLOCKING").take(4).any(stands)
    }
}

/// The first table that has two of the ledger's columns, with the rows that continue it. Without
/// one, the first table of all.
fn find_table(ledger: Ledger, markdown: &Markdown) -> Option<Table> {
    let is_wanted = |name: &&String| is_any(name, ledger.columns());
    let mut tables = markdown.tables();
    let likely = tables.find(|table| table.names().iter().filter(is_wanted).count() >= 2);
    let mut table = likely.or_else(|| markdown.tables().next())?.clone();
    // Rows appended after a blank line, or under a second copy of the header, are rows too.
    let names = table.names();
    let more = tables.filter(|more| more.header.is_none() || more.names() == names);
    let is_own = |row: &&Row| (STANDARD.kind_of)(row.value(0)) == Some(ledger.id_kind());
    table.rows.extend(more.flat_map(|more| &more.rows).filter(is_own).cloned());
    Some(table)
}

impl LedgerFile {
    pub fn read(ledger: Ledger, markdown: &Markdown) -> Self {
        let table = find_table(ledger, markdown);
        let header = match &table {
            Some(table) => Header::of(table, ledger.columns(), ledger.legacy_columns()),
            None => Header::wrong(Span::default(), "there is no table", ledger.columns()),
        };
        let (mut entries, mut nameless) = (Vec::new(), Vec::new());
        if let Some(table) = &table {
            let columns = ["category", "status", "supersedes"].map(|name| table.column(&[name]));
            for row in columns::filled_rows(table) {
                let is_readable = header.is_usable() && table.fits(row);
                let cell = |column| row.cell(column).filter(|_| is_readable);
                match LedgerRow::read(ledger, row, columns.map(cell), is_readable) {
                    Some(entry) => entries.push(entry),
                    None => nameless.extend(cell(Some(0)).map(|cell| cell.span)),
                }
            }
        }
        let ids = entries.iter().map(|entry| entry.id().clone()).collect();
        let positions = entries.iter().enumerate().rev().map(|(at, row)| (row.id().clone(), at));
        Self { ledger, table, header, positions: positions.collect(), entries, ids, nameless }
    }

    pub fn row(&self, id: &Id) -> Option<&LedgerRow> {
        self.entries.get(*self.positions.get(id)?)
    }

    /// Whether an ID that it lacks is really not there.
    pub fn is_complete(&self) -> bool {
        self.header.is_usable() && self.nameless.is_empty()
    }
}

impl LedgerRow {
    fn read(
        ledger: Ledger,
        row: &Row,
        [category, status, supersedes]: [Option<&Cell>; 3],
        is_readable: bool,
    ) -> Option<Self> {
        let mention = STANDARD.opening(&row.cell(0)?.text, ledger.id_kind())?;
        let wording = row.cell(1).or(row.cell(0))?;
        let (marker, _, kind) = ledger.pointer();
        let mut cited = Vec::new();
        for Cell { text, .. } in row.cells.iter().filter(|_| is_readable && !marker.is_empty()) {
            for (at, _) in text.to_ascii_lowercase().match_indices(marker) {
                let found = STANDARD.leading(text, &text[at + marker.len()..]);
                // `see Q3 2026` is a quarter of a year.
                let found = found.filter(|(_, rest)| !rest.trim_start().starts_with("20"));
                cited.extend(found.map(|(mention, _)| mention));
            }
        }
        cited.extend(supersedes.iter().flat_map(|cell| STANDARD.mentions(&cell.text, &cell.text)));
        cited.retain(|mention| mention.id.kind() == kind);
        Some(Self {
            definition: Definition::new(mention, &wording.text, &wording.text),
            text_span: wording.span,
            is_readable,
            category_cell: category.cloned(),
            status_cell: status.cloned(),
            remarks: crate::text::prose::join(row.cells.iter().skip(1).map(Cell::value), " | "),
            criteria: STANDARD.citations(&wording.text, &wording.text, IdKind::Criterion),
            cites: cited,
        })
    }
}
