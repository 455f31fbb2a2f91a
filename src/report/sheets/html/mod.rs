//! The matrix as one page that needs no network. It is whole without its script, which only filters.

use std::fmt::{self, Display, Write};

use crate::model::matrix::{Matrix, MatrixRow, Proof, count, tally};
use crate::report::escape::terminal;
use crate::text::prose;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// The browser lays out only the batches that are in view, which keeps a long page quick.
const BATCH_ROWS: usize = 50;

/// What the matrix was drawn from.
pub struct Heading {
    pub project: String,
    /// `commit 1f6535c`, or what differs from one.
    pub revision: String,
    pub date: String,
}

/// A user's text, inert inside an element or a quoted attribute.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        terminal(self.0).chars().try_for_each(|c| match c {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            _ => f.write_char(c),
        })
    }
}

pub fn render(matrix: &Matrix, heading: &Heading) -> String {
    fmt::from_fn(|out| page(out, matrix, heading)).to_string()
}

fn page(out: &mut dyn Write, matrix: &Matrix, heading: &Heading) -> fmt::Result {
    let (project, revision, date) =
        (Text(&heading.project), Text(&heading.revision), Text(&heading.date));
    writeln!(
        out,
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{project}: proof of requirements</title>
<style>
{STYLE}</style>
</head>
<body>
<header>
<h1>{project}: proof of requirements</h1>
<p class="quiet">{revision} · {date} · reqgate {}</p>
<p class="total">{}</p>"#,
        env!("CARGO_PKG_VERSION"),
        tally(&matrix.rows),
    )?;
    overview(out, matrix)?;
    writeln!(out, "</header>")?;
    filters(out, &matrix.rows)?;
    writeln!(out, "<main>")?;
    for (index, rows) in matrix.documents().enumerate() {
        writeln!(out, r#"<section id="d{index}"><h2>{}</h2>"#, Text(&rows[0].path))?;
        for batch in rows.chunks(BATCH_ROWS) {
            writeln!(out, r#"<div class="batch" style="--rows:{}">"#, batch.len())?;
            batch.iter().try_for_each(|each| row(out, each))?;
            writeln!(out, "</div>")?;
        }
        writeln!(out, "</section>")?;
    }
    writeln!(out, r#"</main><footer><h2>What the words mean</h2><dl>"#)?;
    for proof in Proof::ALL {
        writeln!(out, "<dt>{}</dt><dd>{}</dd>", badge(proof.name()), proof.meaning())?;
    }
    writeln!(
        out,
        "<dt>{}</dt><dd>its meaning changed after its tests last did</dd>",
        badge("stale")
    )?;
    writeln!(out, "</dl></footer>\n<script>\n{SCRIPT}</script>\n</body>\n</html>")
}

fn badge(name: &'static str) -> String {
    format!(r#"<span class="badge {name}">{name}</span>"#)
}

/// A bar for each document, and what the results were read from.
fn overview(out: &mut dyn Write, matrix: &Matrix) -> fmt::Result {
    writeln!(out, r#"<table aria-label="Proof by document">"#)?;
    for (index, rows) in matrix.documents().enumerate() {
        let path = Text(&rows[0].path);
        write!(out, r##"<tr><th scope="row"><a href="#d{index}">{path}</a></th>"##)?;
        write!(out, r#"<td><div class="bar" aria-hidden="true">"#)?;
        for (proof, n) in Proof::ALL.map(|proof| (proof.name(), count(rows, proof))) {
            if n > 0 {
                write!(
                    out,
                    r#"<span class="{proof}" style="flex:{n}" title="{n} {proof}"></span>"#
                )?;
            }
        }
        writeln!(out, "</div></td><td>{}</td></tr>", tally(rows))?;
    }
    writeln!(out, "</table>")?;
    if matrix.reports.is_empty() {
        writeln!(
            out,
            r#"<p class="note">No test results were read, so nothing can be proven.</p>"#
        )?;
    } else {
        let cases =
            prose::count(matrix.reports.iter().map(|report| report.cases).sum(), "test case");
        let paths = prose::list(matrix.reports.iter().map(|report| &report.path), 10);
        writeln!(out, r#"<p class="quiet">Results of {cases}, from {}.</p>"#, Text(&paths))?;
    }
    matrix.notes.iter().try_for_each(|note| writeln!(out, r#"<p class="note">{}</p>"#, Text(note)))
}

fn filters(out: &mut dyn Write, rows: &[MatrixRow]) -> fmt::Result {
    writeln!(
        out,
        r#"<form role="search" hidden>
<input type="search" aria-label="Search" placeholder="Search IDs, text and tests (press /)">
<fieldset aria-label="Proof">"#
    )?;
    let having = |test: fn(&MatrixRow) -> bool| rows.iter().filter(|row| test(row)).count();
    let choices = [("all", rows.len()), ("unproven", having(MatrixRow::is_unproven))]
        .into_iter()
        .chain(Proof::ALL.map(|proof| (proof.name(), count(rows, proof))))
        .chain([("stale", having(|row| row.stale))]);
    for (name, n) in choices.filter(|&(name, n)| n > 0 || name == "all") {
        let checked = if name == "all" { " checked" } else { "" };
        let input = format!(r#"<input type="radio" name="proof" value="{name}"{checked}>"#);
        writeln!(out, "<label>{input}{name} <b>{n}</b></label>")?;
    }
    writeln!(out, r#"</fieldset><output aria-live="polite"></output></form>"#)
}

fn row(out: &mut dyn Write, row: &MatrixRow) -> fmt::Result {
    let flag = |is: bool, text: &str| if is { format!(" {text}") } else { String::new() };
    write!(
        out,
        r#"<article data-proof="{}{}{}"><h3>{}</h3> <div>{}{}{}</div> <div><p>{}</p><ul>"#,
        row.proof.name(),
        flag(row.stale, "stale"),
        flag(row.is_unproven(), "unproven"),
        Text(&row.id),
        badge(row.proof.name()),
        flag(row.stale, &badge("stale")),
        flag(row.deferred, &badge("deferred")),
        Text(&row.text),
    )?;
    for test in &row.tests {
        let (class, name, path) = (test.result.outcome.label(), Text(&test.name), Text(&test.path));
        write!(
            out,
            r#" <li><b class="{class}">{}</b> {name} <code>{path}:{}</code>"#,
            test.outcome(),
            test.line
        )?;
        if let Some(message) = &test.result.message {
            write!(out, " <samp>{}</samp>", Text(message))?;
        }
        write!(out, "</li>")?;
    }
    if row.tests.is_empty() && !row.citations.is_empty() {
        let places =
            prose::join(row.citations.iter().map(|at| format!("{}:{}", at.path, at.line)), ", ");
        write!(out, " <li><b>cited in</b> <code>{}</code></li>", Text(&places))?;
    }
    for (done, label) in [(true, "said done by"), (false, "planned in")] {
        let tasks = row.tasks.iter().filter(|task| task.claims == done);
        let names = prose::join(tasks.map(|task| &task.name), ", ");
        if !names.is_empty() {
            write!(out, " <li><b>{label}</b> {}</li>", Text(&names))?;
        }
    }
    writeln!(out, "</ul></div></article>")
}
