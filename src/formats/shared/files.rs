//! The rules for any file.

use crate::formats::shared::ids;
use crate::model::document::{Body, Document};
use crate::model::finding::{Finding, Rule, Severity, Topic};
use crate::model::id::STANDARD;
use crate::model::project::Project;
use crate::text::markdown::Table;
use crate::text::prose::count;
use crate::text::source::{Location, Unreadable};

pub static UNREADABLE_FILE: Rule = Rule {
    name: "unreadable-file",
    severity: Severity::Critical,
    topic: Topic::Files,
    summary: "A file cannot be opened, decoded or parsed, or is past a limit",
    details: "Nothing in it was checked, so this finding is new whenever the file changes. A PRD's or \
              TRD's front matter need not be valid YAML. For a file that is ours only if its content \
              says so, such as a design document, it is a nit.",
    fix: None,
    example: ["{\"sequences\": [", "{\"sequences\": [], \"engine\": {\"running_ids\": []}}"],
};

pub static CONFLICT_MARKER: Rule = Rule {
    name: "conflict-marker",
    severity: Severity::Critical,
    topic: Topic::Files,
    summary: "A merge conflict was left in a file",
    details: "Markers inside a code block pass. Other findings in the file are held back while they \
              may only be echoes of the conflict.",
    fix: None,
    example: [
        "<<<<<<< HEAD\n- AC-4: Ten items at most.\n=======\n- AC-4: Twenty items at most.\n>>>>>>> limits",
        "- AC-4: Twenty items at most.",
    ],
};

pub static TABLE_ROW_WIDTH: Rule = Rule {
    name: "table-row-width",
    severity: Severity::Major,
    topic: Topic::Files,
    summary: "A table row has more or fewer cells than its header",
    details: "Checked in ledgers, fixed KAIROS tables, review results and tables that define IDs. \
              Markdown drops extra cells without a word. A `|` splits a cell even inside backticks, \
              unless it is written `\\|`.",
    fix: None,
    example: [
        "| ID | Text |\n|---|---|\n| REQ-001 | `a|b` |",
        "| ID | Text |\n|---|---|\n| REQ-001 | `a\\|b` |",
    ],
};

pub static NOTHING_PARSED: Rule = Rule {
    name: "nothing-parsed",
    severity: Severity::Nit,
    topic: Topic::Files,
    summary: "Lines look like definitions or annotations, but none could be read",
    details: "A document that yields nothing would otherwise pass in silence. Also reported: a code \
              fence that is never closed, and so hides the IDs below it, and a convergence record in \
              front matter or a code block that does not parse.",
    fix: None,
    example: ["### REQ 1 Keep the cart", "### REQ-001: Keep the cart"],
};

pub fn conflict_marker(at: Location) -> Finding {
    CONFLICT_MARKER
        .at(at, "a merge conflict was left here")
        .help("keep the right side, and delete the marker lines")
}

pub fn check(project: &Project, out: &mut Vec<Finding>) {
    project.documents().for_each(|document| check_document(document, out));
}

pub fn check_document(document: &Document, out: &mut Vec<Finding>) {
    let source = &document.source;
    if let Body::Unreadable { at, cause, owned } = &document.body {
        let finding =
            UNREADABLE_FILE.at(at.clone(), format!("this file was not checked: {cause}")).help(
                "mend it, or list it under `exclude` in .reqgate.yaml if it is none of reqgate's",
            );
        out.push(Finding { cap_at_nit: !owned, ..finding });
    }
    out.extend(document.conflicts.iter().map(|&span| conflict_marker(source.at(span))));
    for table in document.fixed_tables() {
        row_widths(document, table, out);
    }
    ids::duplicates(source, document.ids().into_iter(), out);
    nothing_parsed(document, out);
}

fn row_widths(document: &Document, table: &Table, out: &mut Vec<Finding>) {
    let (source, Some(header)) = (&document.source, &table.header) else { return };
    let wanted = header.cells.len();
    for row in table.rows.iter().filter(|row| row.cells.len() != wanted) {
        let message =
            format!("this row has {}, and its header has {wanted}", count(row.cells.len(), "cell"));
        let help = match row.cells.len() > wanted {
            true => format!("give it {wanted} cells, and write a `|` inside a cell as `\\|`"),
            false => format!("give it {wanted} cells, with `—` in those that are empty"),
        };
        out.push(
            TABLE_ROW_WIDTH
                .at(source.at(row.span), message)
                .ids(STANDARD.parse(row.value(0)))
                .subject(row.value(0))
                .related(source.at(header.span), count(wanted, "column"))
                .help(help),
        );
    }
}

fn nothing_parsed(document: &Document, out: &mut Vec<Finding>) {
    let (unread, noun, form) = match &document.body {
        Body::Prd(prd) => (prd.unread, "requirement", "### REQ-001: Title"),
        Body::Trd(trd) => (trd.unread, "task", "- [ ] **TRD-001**: Title [satisfies REQ-001]"),
        _ => (None, "", ""),
    };
    if let Some(span) = unread {
        let message = format!("this looks like part of a {noun}, but no {noun} could be read");
        out.push(
            NOTHING_PARSED
                .at(document.source.at(span), message)
                .help(format!("write each as `{form}`")),
        );
    }
    if let Some(span) = document.open_fence {
        let message = "this code block is never closed, so the IDs below it were not read";
        out.push(
            NOTHING_PARSED
                .at(document.source.at(span), message)
                .subject("fence")
                .help("close the fence"),
        );
    }
    for Unreadable { span, cause, .. } in &document.broken_records {
        let message = format!("this convergence record was not checked: {cause}");
        let finding = NOTHING_PARSED.at(document.source.at(*span), message);
        out.push(finding.subject("record").help("make the block valid JSON or YAML"));
    }
}
