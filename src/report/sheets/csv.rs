//! The matrix for a spreadsheet.

use crate::model::matrix::{Matrix, MatrixRow, RowTask};
use crate::report::escape::terminal;
use crate::text::prose::join;

const COLUMNS: [&str; 10] =
    ["path", "line", "id", "text", "proof", "stale", "deferred", "tasks", "tests", "citations"];

pub fn render(matrix: &Matrix) -> String {
    let lines = matrix.rows.iter().map(|row| join(cells(row).iter().map(|text| cell(text)), ","));
    std::iter::once(COLUMNS.join(",")).chain(lines).map(|line| line + "\r\n").collect()
}

fn cells(row: &MatrixRow) -> [String; COLUMNS.len()] {
    let state = |task: &RowTask| if task.claims { "said done" } else { "planned" };
    let tasks = row.tasks.iter().map(|task| format!("{} ({})", task.name, state(task)));
    let manual = row.manual.iter().map(|reason| format!("verified by hand: {reason}"));
    let tests =
        row.tests.iter().map(|t| format!("{} ({}:{}): {}", t.name, t.path, t.line, t.outcome()));
    [
        row.path.to_string(),
        row.line.to_string(),
        row.id.clone(),
        row.text.clone(),
        row.proof.name().into(),
        row.stale.to_string(),
        row.deferred.to_string(),
        join(tasks.chain(manual), "; "),
        join(tests, "; "),
        join(row.citations.iter().map(|at| format!("{}:{}", at.path, at.line)), "; "),
    ]
}

fn cell(text: &str) -> String {
    let text = terminal(text);
    // A spreadsheet runs a cell that starts with one of these, quoted or not.
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    let guard = if is_formula { "'" } else { "" };
    // Where the decimal mark is a comma, `;` separates cells.
    match text.contains([',', ';', '"']) {
        true => format!("\"{guard}{}\"", text.replace('"', "\"\"")),
        false => format!("{guard}{text}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_never_a_formula() {
        assert_eq!(cell("=SUM(A1,\"x\")"), "\"'=SUM(A1,\"\"x\"\")\"");
        assert_eq!(cell("\t@cmd"), "' @cmd");
        assert_eq!(cell("a;=1"), "\"a;=1\"");
        assert_eq!(cell("a-b\nc"), "a-b c");
    }
}
