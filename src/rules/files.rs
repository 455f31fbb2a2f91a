//! The rules for any file.

use super::ids;
use crate::model::document::{Damage, Document};
use crate::model::facts::{RaggedRow, Unread};
use crate::model::finding::{Effect, Finding};
use crate::model::rule::{Rule, Severity};
use crate::syntax::schemes::STANDARD;
use crate::text::prose::count;
use crate::text::source::Location;

pub static UNREADABLE_FILE: Rule = Rule {
    name: "unreadable-file",
    severity: Severity::Critical,
    summary: "A file cannot be opened, decoded or parsed, or is past a limit",
    details: "Nothing in it was checked, so this finding is new whenever the file changes. A PRD's or \
              TRD's front matter need not be valid YAML. It is a nit for a file that may have nothing \
              to check, such as a design document.",
    example: ["{\"sequences\": [", "{\"sequences\": [], \"engine\": {\"running_ids\": []}}"],
    reads: Some(|_| true),
    renews_with_file: true,
    ..Rule::PLAIN
};

pub static CONFLICT_MARKER: Rule = Rule {
    name: "conflict-marker",
    severity: Severity::Critical,
    summary: "A merge conflict was left in a file",
    details: "Markers inside a code block pass. Other findings in the file are held back if the \
              conflict may have caused them.",
    example: [
        "<<<<<<< HEAD\n- AC-4: Ten items at most.\n=======\n- AC-4: Twenty items at most.\n>>>>>>> limits",
        "- AC-4: Twenty items at most.",
    ],
    reads: Some(|_| true),
    ..Rule::PLAIN
};

pub static TABLE_ROW_WIDTH: Rule = Rule {
    name: "table-row-width",
    severity: Severity::Major,
    summary: "A table row has more or fewer cells than its header",
    details: "Checked in ledgers, fixed KAIROS tables, review results and tables that define IDs. \
              Markdown drops extra cells without a word. A `|` splits a cell even inside backticks, \
              unless it is written `\\|`.",
    example: [
        "| ID | Text |\n|---|---|\n| REQ-001 | `a|b` |",
        "| ID | Text |\n|---|---|\n| REQ-001 | `a\\|b` |",
    ],
    reads: Some(|_| true),
    ..Rule::PLAIN
};

pub static NOTHING_PARSED: Rule = Rule {
    name: "nothing-parsed",
    severity: Severity::Nit,
    summary: "Lines look like definitions, but were not read as such",
    details: "What is not read is not guarded, and would otherwise pass in silence. A plain scan reports \
              the IDs that begin a line and are defined nowhere in their scope, examples in a closed code \
              block aside. Also reported: a fence or comment that hides IDs, a file under `include` that \
              gives nothing, a move or an edit that takes guarded IDs out of sight, and a convergence \
              record that does not parse. `reqgate files FILE` says what became of each such line.",

    example: ["### REQ 1 Keep the cart", "### REQ-001: Keep the cart"],
    reads: Some(|_| true),
    ..Rule::PLAIN
};

pub static UNUSED_WAIVER: Rule = Rule {
    name: "unused-waiver",
    severity: Severity::Nit,
    summary: "A waiver in .reqgate.yaml matches no finding",
    details: "Left in place, it would hide the next fault of that kind. A waiver for an ID stability \
              rule is needed only until its change has reached the default branch.",
    example: ["waivers:\n  - { rule: task-cycle, reason: Fixed last spring }", "waivers: []"],
    reads: Some(|_| true),
    ..Rule::PLAIN
};

pub fn conflict_marker(at: Location) -> Finding {
    CONFLICT_MARKER
        .at(at, "a merge conflict was left here")
        .help("keep the right side, and delete the marker lines")
}

pub fn check(document: &Document, out: &mut Vec<Finding>) {
    let source = &document.source;
    if let Some(Damage { at, cause, is_surely_ours }) = &document.damage {
        let help =
            "repair it, or list it under `exclude` in .reqgate.yaml if reqgate should not read it";
        let finding = UNREADABLE_FILE.at(at.clone(), format!("this file was not checked: {cause}"));
        out.push(finding.help(help).nit_if(!is_surely_ours));
    }
    // Both sides of a conflict are read as one text.
    let marker =
        |&span| Finding { effect: Some(Effect::OnFile), ..conflict_marker(source.at(span)) };
    out.extend(document.conflicts.iter().map(marker));
    out.extend(document.ragged_rows.iter().map(|row| row_width(document, row)));
    ids::duplicates(source, document.ids.iter().map(|mention| (&mention.id, mention.span)), out);
    for Unread { span, subject, message, help } in &document.unread {
        out.push(NOTHING_PARSED.at(source.at(*span), message).subject(subject).help(help));
    }
}

fn row_width(document: &Document, row: &RaggedRow) -> Finding {
    let (source, wanted) = (&document.source, row.columns);
    let message = format!("this row has {}, and its header has {wanted}", count(row.cells, "cell"));
    let help = match row.cells > wanted {
        true => format!("give it {wanted} cells, and write a `|` inside a cell as `\\|`"),
        false => format!("give it {wanted} cells, with `—` in those that are empty"),
    };
    TABLE_ROW_WIDTH
        .at(source.at(row.span), message)
        .ids(STANDARD.parse(&row.first_cell))
        .subject(&row.first_cell)
        .related(source.at(row.header), count(wanted, "column"))
        .help(help)
}

/// Whether a finding says that a file, or some bytes of it, could not be read.
pub fn hides_citations(finding: &Finding) -> bool {
    [&UNREADABLE_FILE, &CONFLICT_MARKER].contains(&finding.rule) || finding.subject == "bytes"
}
