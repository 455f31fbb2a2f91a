//! Tasks that are the rows of a table.

use super::{Statement, TaskForm, leading_tasks};
use crate::model::facts::RaggedRow;
use crate::model::id::IdKind;
use crate::syntax::annotations::{Annotations, Field};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{Markdown, Row};

/// A table that only repeats tasks of earlier tables is a plan or a matrix, and defines nothing.
pub fn in_tables(markdown: &Markdown) -> (Vec<Statement<'_>>, Vec<RaggedRow>) {
    let (mut statements, mut ragged) = (Vec::new(), Vec::new());
    let mut known = rustc_hash::FxHashSet::default();
    for table in markdown.tables() {
        let fields: Vec<_> = table.names().iter().map(|name| Field::named(name)).collect();
        let rows: Vec<_> = table.rows.iter().filter_map(|row| in_row(row, &fields)).collect();
        let repeated = rows.iter().filter(|row| known.contains(&row.ids[0].id)).count();
        if repeated * 2 < rows.len() {
            known.extend(rows.iter().map(|row| row.ids[0].id.clone()));
            statements.extend(rows);
            ragged.extend(RaggedRow::all_in([table]));
        }
    }
    (statements, ragged)
}

fn in_row<'a>(row: &'a Row, fields: &[Option<Field>]) -> Option<Statement<'a>> {
    let start = usize::from(row.value(0).parse::<u32>().is_ok());
    let first = &row.cell(start)?.text;
    let (ids, _) = leading_tasks(first, first)?;
    let mut cites = Annotations::default();
    for (column, cell) in row.cells.iter().enumerate() {
        // An unnamed column that holds a list of IDs says by their kind what it is.
        let leading = STANDARD.leading(&cell.text, &cell.text).filter(|_| column > start + 1);
        let kind = leading.map(|(mention, _)| mention.id.kind());
        let field = fields.get(column).copied().flatten().or(match kind {
            Some(IdKind::Requirement) => Some(Field::Satisfies),
            Some(IdKind::Criterion) if fields.is_empty() => Some(Field::Validates),
            _ => None,
        });
        match field.filter(|_| !cell.text.contains('[')) {
            Some(field) => cites.add(field, &cell.text, &cell.text),
            None => cites.read(&cell.text),
        }
    }
    let title = row.value(start + 1);
    Some(Statement { form: TaskForm::Row, ids, title, cites, ..Default::default() })
}
