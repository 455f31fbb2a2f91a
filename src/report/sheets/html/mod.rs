//! The matrix as one page that needs no network. It is whole without its script, which only filters.

use std::cmp::Reverse;
use std::fmt::{self, Display, Write};

use crate::engine::proof::NO_RESULTS;
use crate::engine::status::features::Feature;
use crate::model::matrix::{Matrix, MatrixRow, Proof, count};
use crate::report::escape::terminal;
use crate::report::status::{View, proof_counts};
use crate::text::prose;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// The browser lays out only the batches that are in view, which keeps a long page quick.
const BATCH_ROWS: usize = 50;

/// A user's text, inert inside an element or a quoted attribute.
struct Escaped<'a>(&'a str);

impl Display for Escaped<'_> {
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

/// `subtitle` says what the matrix was drawn from, and when.
pub fn render(view: &View, project: &str, subtitle: &str) -> String {
    fmt::from_fn(|out| page(out, view, Escaped(project), Escaped(subtitle))).to_string()
}

fn page(out: &mut dyn Write, view: &View, project: Escaped, subtitle: Escaped) -> fmt::Result {
    let matrix = &view.status.matrix;
    let mut features: Vec<_> =
        view.features.iter().filter(|own| !own.documents.is_empty()).collect();
    features.sort_by_cached_key(|feature| Reverse(urgency(feature)));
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
<h1>{project}: {} of {} proven</h1>
<p class="quiet">{subtitle} · reqgate {}</p>"#,
        count(&matrix.rows, Proof::Proven),
        prose::count(matrix.rows.len(), "criterion"),
        env!("CARGO_PKG_VERSION"),
    )?;
    bar(out, matrix.rows.iter())?;
    legend(out, &matrix.rows)?;
    sources(out, matrix, view.status.all_notes().collect())?;
    writeln!(out, "</header>")?;
    filters(out, &matrix.rows)?;
    writeln!(out, "<main>")?;
    features.iter().try_for_each(|own| feature(out, own, features.len() == 1))?;
    writeln!(out, "</main>\n<script>\n{SCRIPT}</script>\n</body>\n</html>")
}

/// Features are sorted by this: what fails, what is stale, what is only claimed, and what is left.
fn urgency(feature: &Feature) -> [usize; 4] {
    let unproven = |proof| feature.count(|row| row.proof == proof && row.is_unproven());
    [
        feature.count(|row| row.proof == Proof::Failing),
        feature.count(|row| row.stale),
        unproven(Proof::Claimed),
        feature.count(MatrixRow::is_unproven),
    ]
}

fn badge(name: &'static str) -> String {
    format!(r#"<span class="badge {name}">{name}</span>"#)
}

/// A stale proof gets no part of the green.
fn bar<'a>(out: &mut dyn Write, rows: impl Iterator<Item = &'a MatrixRow> + Clone) -> fmt::Result {
    let is_stale = |row: &&MatrixRow| row.stale && row.proof == Proof::Proven;
    let fresh = proof_counts(rows.clone().filter(|row| !is_stale(row)));
    let mut parts: Vec<_> = fresh.into_iter().map(|(proof, n)| (proof.name(), n)).collect();
    let after_proven = usize::from(parts.first().is_some_and(|own| own.0 == Proof::Proven.name()));
    parts.insert(after_proven, ("stale", rows.filter(is_stale).count()));
    write!(out, r#"<span class="bar" aria-hidden="true">"#)?;
    for (name, n) in parts.into_iter().filter(|&(_, n)| n > 0) {
        write!(out, r#"<i class="{name}" style="flex:{n}"></i>"#)?;
    }
    write!(out, "</span>")
}

/// The totals, with what each word means.
fn legend(out: &mut dyn Write, rows: &[MatrixRow]) -> fmt::Result {
    let stale = rows.iter().filter(|row| row.stale).count();
    let proofs =
        proof_counts(rows.iter()).into_iter().map(|(proof, n)| (proof.name(), n, proof.meaning()));
    let causes = "its tests are older than its meaning, or were edited after they ran";
    let stale = (stale > 0).then_some(("stale", stale, causes));
    writeln!(out, "<dl>")?;
    for (name, n, meaning) in proofs.chain(stale) {
        writeln!(out, r#"<div><dt><i class="{name}"></i>{n} {name}</dt><dd>{meaning}</dd></div>"#)?;
    }
    writeln!(out, "</dl>")
}

/// What the results were read from, and what could not be read.
fn sources(out: &mut dyn Write, matrix: &Matrix, mut notes: Vec<&String>) -> fmt::Result {
    if matrix.reports.is_empty() {
        writeln!(
            out,
            r#"<p class="note">No test results were read, so nothing can be proven. Pass JUnit XML with <code>--results</code>.</p>"#
        )?;
    } else {
        let cases =
            prose::count(matrix.reports.iter().map(|report| report.cases).sum(), "test case");
        let paths = prose::list(matrix.reports.iter().map(|report| &report.path), 3);
        writeln!(out, r#"<p class="quiet">Results of {cases}, from {}.</p>"#, Escaped(&paths))?;
    }
    notes.retain(|note| *note != NO_RESULTS);
    if notes.is_empty() {
        return Ok(());
    }
    let title = prose::count(notes.len(), "note");
    let open = if matrix.doubts.is_empty() { "" } else { " open" };
    let summary = format!("<summary>{title} on what may be missing</summary>");
    writeln!(out, r#"<details class="note"{open}>{summary}"#)?;
    notes.iter().try_for_each(|note| writeln!(out, "<p>{}</p>", Escaped(note)))?;
    writeln!(out, "</details>")
}

fn filters(out: &mut dyn Write, rows: &[MatrixRow]) -> fmt::Result {
    writeln!(
        out,
        r#"<form role="search" hidden>
<input type="search" aria-label="Search" aria-keyshortcuts="/" placeholder="Search (press /)">
<fieldset aria-label="Proof">"#
    )?;
    let having = |test: fn(&MatrixRow) -> bool| rows.iter().filter(|row| test(row)).count();
    let choices = [("all", rows.len()), ("unproven", having(MatrixRow::is_unproven))]
        .into_iter()
        .chain(Proof::ALL.map(|proof| (proof.name(), count(rows, proof))))
        .chain([("stale", having(|row| row.stale))]);
    for (name, _) in choices.filter(|&(name, n)| n > 0 || name == "all") {
        let checked = if name == "all" { " checked" } else { "" };
        let input = format!(r#"<input type="radio" name="proof" value="{name}"{checked}>"#);
        writeln!(out, "<label>{input}{name}</label>")?;
    }
    writeln!(out, r#"</fieldset><output aria-live="polite"></output></form>"#)
}

fn feature(out: &mut dyn Write, feature: &Feature, is_open: bool) -> fmt::Result {
    let open = if is_open { " open" } else { "" };
    write!(out, "<details{open}><summary><h2>{}</h2> ", Escaped(feature.name))?;
    bar(out, feature.rows())?;
    let proven = feature.count(|row| row.proof == Proof::Proven);
    write!(out, " <span>{proven} of {} proven", feature.rows().count())?;
    let others = proof_counts(feature.rows()).into_iter().map(|(proof, n)| (proof.name(), n));
    for (name, n) in others.chain([("stale", feature.count(|row| row.stale))]) {
        if n > 0 && ![Proof::Proven.name(), Proof::None.name()].contains(&name) {
            write!(out, r#", <b class="{name}">{n} {name}</b>"#)?;
        }
    }
    writeln!(out, "</span></summary>")?;
    for rows in &feature.documents {
        writeln!(out, r#"<p class="path">{}</p>"#, Escaped(&rows[0].path))?;
        for batch in rows.chunks(BATCH_ROWS) {
            writeln!(out, r#"<div class="batch" style="--rows:{}">"#, batch.len())?;
            batch.iter().try_for_each(|each| row(out, each))?;
            writeln!(out, "</div>")?;
        }
    }
    writeln!(out, "</details>")
}

fn row(out: &mut dyn Write, row: &MatrixRow) -> fmt::Result {
    let flag = |is: bool, text: &str| if is { format!(" {text}") } else { String::new() };
    write!(
        out,
        r#"<article data-proof="{}{}{}"><h3>{}</h3> <div>{}{}{}</div> <div><p>{}</p><ul>"#,
        row.proof.name(),
        flag(row.stale, "stale"),
        flag(row.is_unproven(), "unproven"),
        Escaped(&row.id),
        badge(row.proof.name()),
        flag(row.stale, &badge("stale")),
        flag(row.deferred, &badge("deferred")) + &flag(row.manual.is_some(), &badge("manual")),
        Escaped(&row.text),
    )?;
    if let Some(reason) = &row.manual {
        write!(out, " <li><b>verified by hand</b> {}</li>", Escaped(reason))?;
    }
    for test in row.tests.iter() {
        let (class, outcome) = (test.result.outcome.label(), test.outcome());
        let (name, path, line) = (Escaped(&test.name), Escaped(&test.path), test.line);
        write!(out, r#" <li><b class="{class}">{outcome}</b> {name} <code>{path}:{line}</code>"#)?;
        if let Some(message) = &test.result.message {
            write!(out, " <samp>{}</samp>", Escaped(message))?;
        }
        write!(out, "</li>")?;
    }
    if row.tests.is_empty() && !row.citations.is_empty() {
        let places =
            prose::join(row.citations.iter().map(|at| format!("{}:{}", at.path, at.line)), ", ");
        write!(out, " <li><b>cited in</b> <code>{}</code></li>", Escaped(&places))?;
    }
    for (done, label) in [(true, "said done by"), (false, "planned in")] {
        let tasks = row.tasks.iter().filter(|task| task.claims == done);
        let names = prose::join(tasks.map(|task| &task.name), ", ");
        if !names.is_empty() {
            write!(out, " <li><b>{label}</b> {}</li>", Escaped(&names))?;
        }
    }
    writeln!(out, "</ul></div></article>")
}
