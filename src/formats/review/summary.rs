//! The four counts of a Summary, in rows or in columns.

use serde::{Deserialize, Serialize};

use super::past_emoji;
use super::scope::ReviewOutline;
use crate::model::rule::Outcome;
use crate::text::markdown::{Cell, Section, Table, fold};
use crate::text::source::Span;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    Tally { Total = "total checks", Passed = "passed", Failed = "failed", Warned = "warned" }
}

impl Tally {
    fn named(label: &str) -> Option<Self> {
        let name = fold(past_emoji(label));
        let words = name.split(' ').filter(|word| !["checks", "count"].contains(word));
        match words.collect::<Vec<_>>().as_slice() {
            ["total"] | ["total", "run" | "performed"] => Some(Self::Total),
            [] if name == "checks" => Some(Self::Total),
            ["passed" | "pass" | "passes" | "passing"] => Some(Self::Passed),
            ["failed" | "fail" | "fails" | "failures" | "failing"] => Some(Self::Failed),
            ["warned" | "warn" | "warns" | "warning" | "warnings"] => Some(Self::Warned),
            _ => None,
        }
    }

    /// The status that it counts. `None` is every row.
    pub fn outcome(self) -> Option<Outcome> {
        match self {
            Self::Total => None,
            Self::Passed => Some(Outcome::Pass),
            Self::Failed => Some(Outcome::Fail),
            Self::Warned => Some(Outcome::Warn),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Summary {
    pub counts: Vec<Count>,
    /// Where the checks that it counts stand.
    pub scope: Span,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Count {
    pub tally: Tally,
    /// `None` when the cell holds no number.
    pub value: Option<usize>,
    /// The digits, or else the whole cell.
    pub span: Span,
}

impl Count {
    fn read(tally: Tally, cell: &Cell) -> Self {
        let text = past_emoji(cell.value());
        let digits = &text[..text.bytes().take_while(u8::is_ascii_digit).count()];
        let fraction = text[digits.len()..]
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let negative = cell.value().strip_prefix('-') == Some(text);
        let (value, span) = match digits {
            "" => (cell.is_blank().then_some(0), cell.span),
            _ if fraction || negative => (None, cell.span),
            _ => (digits.parse().ok(), cell.text.span_of(digits)),
        };
        Self { tally, value, span }
    }
}

pub(super) fn read(sections: &[Section], outline: &ReviewOutline) -> Vec<Summary> {
    // Several tables in one section are breakdowns, and the last sums them up.
    let counted = |section: &Section| section.tables().map(counts).filter(|c| c.len() > 1).last();
    let found: Vec<_> = sections.iter().filter_map(counted).collect();
    let places: Vec<_> = found.iter().map(|counts| counts[0].span.start).collect();
    let scopes = outline.scopes(&places);
    found.into_iter().zip(scopes).map(|(counts, scope)| Summary { counts, scope }).collect()
}

fn counts(table: &Table) -> Vec<Count> {
    let header = table.header_cells();
    let columns: Vec<_> = header.map(|cell| Tally::named(cell.value())).collect();
    if columns.iter().flatten().count() > 1 {
        // With a row for each agent, the one that sums them is the summary.
        let row = match table.rows.as_slice() {
            [only] => Some(only),
            rows => rows.iter().find(|row| {
                matches!(fold(row.value(0)).as_str(), "total" | "totals" | "all" | "overall")
            }),
        };
        let cells = columns.into_iter().zip(row.into_iter().flat_map(|row| &row.cells));
        return cells.filter_map(|(tally, cell)| Some(Count::read(tally?, cell))).collect();
    }
    // An earlier round's counts may stand beside this one's.
    let named = |names| table.column(names).filter(|&column| column > 0);
    let column =
        named(&["now", "current", "after"]).or(named(&["count", "total", "value"])).unwrap_or(1);
    let rows = table.header.iter().filter(|row| row.value(column).parse::<usize>().is_ok());
    rows.chain(&table.rows)
        .filter_map(|row| Some(Count::read(Tally::named(row.value(0))?, row.cell(column)?)))
        .collect()
}
