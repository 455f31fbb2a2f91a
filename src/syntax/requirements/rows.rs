//! Which cell of a row holds its ID, and which its text.

use super::topic::Topic;
use crate::syntax::openings::{self, Opening};
use crate::syntax::schemes::OPEN;
use crate::text::markdown::{Row, Table, Text, fold};
use crate::text::phrases::{is_among, names_bookkeeping, obliges, says_deferred, says_superseded};

const STATEMENTS: &str = "requirement description statement criterion criteria story text";
const TITLES: &str = "title name";
const PRIORITIES: &str = "priority moscow prioridade prioridad 優先度 优先级 우선순위";
/// A column with one of these words in its name holds a part of what the row asks for.
const PARTICULARS: &str = "target threshold metric measure measurement limit value budget goal slo sla \
                           acceptance criteria criterion expected given when then condition constraint \
                           specification behavior behaviour details";

pub struct ColumnRoles<'a> {
    id: usize,
    text: Option<usize>,
    /// The statement, where `text` is only a title.
    details: Option<usize>,
    particulars: Vec<usize>,
    priority: Option<usize>,
    /// A column is named as the requirement's text.
    pub has_statements: bool,
    /// What the header calls its IDs: `Risk ID`, or `ID` and then `Question`.
    pub topic: Option<(Topic, &'a str)>,
}

impl<'a> ColumnRoles<'a> {
    pub fn of(table: &'a Table) -> Self {
        /// A number or a category may come before the ID, and no more.
        const ID_COLUMNS: usize = 3;
        let names = table.names();
        let holds_ids = |column: usize| {
            let ids = table.rows.iter().filter(|row| OPEN.starts_with_id(row.value(column)));
            2 * ids.count() > table.rows.len()
        };
        let is_numbered = || table.rows.iter().all(|row| row.value(0).parse::<u32>().is_ok());
        let name = |column: usize| names.get(column).map_or("", String::as_str);
        let is_called_so = |&column: &usize| name(column) == "id" && holds_ids(column);
        let may_be = |&column: &usize| {
            let is_named = name(column).starts_with("req") && name(column).ends_with(" id");
            (column == 0 || is_named || column == 1 && is_numbered()) && holds_ids(column)
        };
        let id = (0..ID_COLUMNS).find(is_called_so).or((0..ID_COLUMNS).find(may_be)).unwrap_or(0);
        let width = table.width().or(table.rows.first().map(|row| row.cells.len())).unwrap_or(0);
        let prose: Vec<_> =
            (id + 1..width).filter(|&column| !is_list_of_ids(table, column)).collect();
        let named = |words| {
            let mut columns = prose.iter().copied();
            columns.find(|&column| is_among(name(column).trim_start_matches("user "), words))
        };
        let length =
            |&column: &usize| table.rows.iter().map(|row| row.value(column).len()).sum::<usize>();
        // What is written of how to test it may be longer than the requirement.
        let is_about_it = |&column: &usize| {
            const ABOUT: &str = "accept test verif note rationale source status";
            ABOUT.split(' ').any(|word| name(column).contains(word))
        };
        let widest = || {
            let own = prose.iter().copied().rev().filter(|column| !is_about_it(column));
            own.max_by_key(length).or(prose.first().copied())
        };
        let statement = named(STATEMENTS);
        let text = [statement, named(TITLES)].into_iter().flatten().min().or_else(widest);
        let description = named("description statement").or(statement);
        let is_particular = |&column: &usize| {
            name(column).split(' ').any(|word| is_among(word, PARTICULARS))
                && !names_bookkeeping(name(column))
                && ![text, description].contains(&Some(column))
        };
        let header = table.header_cells().skip(id).take(2);
        let mut topics = header.filter_map(|cell| Some((Topic::of(cell.value())?, cell.value())));
        Self {
            id,
            text,
            has_statements: statement.is_some(),
            details: description.filter(|&column| Some(column) != text),
            particulars: prose.iter().copied().filter(is_particular).collect(),
            priority: names.iter().position(|name| is_among(name, PRIORITIES)),
            topic: topics.find(|(topic, _)| matches!(topic, Topic::Requirements | Topic::Other)),
        }
    }

    pub fn read(&self, row: &Row) -> Option<Opening> {
        /// A longer cell is no tag, whatever words it has.
        const LONGEST_TAG: usize = 30;
        let mut opening = openings::heading(&OPEN, &row.cell(self.id)?.text)?;
        let cell = row.cell(self.text);
        if let Some(cell) = cell.filter(|_| !opening.is_titled) {
            opening.definition = opening.definition.worded(&cell.text, cell.value());
        } else if let Some(cell) = cell {
            opening.definition.add_detail(cell.value());
        }
        opening.definition.add_detail(row.value(self.details));
        let particulars = self.particulars.iter().filter_map(|&column| row.cell(column));
        for cell in particulars.filter(|cell| !cell.is_blank()) {
            opening.definition.add_particular(cell.value());
        }
        let others = row.cells.iter().enumerate().skip(self.id + 1);
        let tags = others.filter(|(_, cell)| cell.text.len() < LONGEST_TAG && !cell.is_blank());
        for (column, cell) in tags {
            if Some(column) == self.priority {
                opening.definition.priority = Some(cell.value().into());
            } else if let Some(parent) = OPEN.parse(cell.value()) {
                opening.definition.parent.get_or_insert(parent);
            }
            opening.definition.is_deferred |= says_deferred(cell.value());
            if says_superseded(cell.value()) {
                opening.definition.retire(cell.value());
            }
            if self.priority.is_none() && obliges(cell.value()) {
                opening.tags.push(cell.value().into());
            }
        }
        Some(opening)
    }
}

/// A column of parents or of tests.
fn is_list_of_ids(table: &Table, column: usize) -> bool {
    let is_list = |text: &str| {
        text.split([',', ' ', ';', '/']).all(|word| word.is_empty() || OPEN.parse(word).is_some())
    };
    let mut cells = table.rows.iter().filter_map(|row| row.cell(column));
    cells.all(|cell| cell.is_blank() || is_list(cell.value()))
}

/// The label of a field that gives a requirement its ID.
pub fn is_id_label(label: &str) -> bool {
    matches!(label, "id" | "req id" | "requirement id" | "story id" | "use case id")
}

/// The cell with the ID, in a table that describes one requirement.
pub fn own_id(table: &Table) -> Option<&Text> {
    let rows = table.all_rows().take(2);
    let mut rows = rows.filter(|row| row.cells.len() == 2 && is_id_label(&fold(row.value(0))));
    Some(&rows.find(|row| OPEN.parse(row.value(1)).is_some())?.cells[1].text)
}

/// The rows of a table that describes one requirement, as `| Description | … |` does.
pub fn fields(table: &Table) -> impl Iterator<Item = (String, &str)> {
    let rows = || table.all_rows().filter(|row| row.cells.len() == 2);
    let describes = rows().any(|row| is_among(&fold(row.value(0)), STATEMENTS));
    let own = table.rows.iter().filter(move |row| describes && row.cells.len() == 2);
    own.map(|row| (fold(row.value(0)), row.value(1))).filter(|(label, _)| !is_id_label(label))
}
