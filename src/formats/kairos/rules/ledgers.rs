//! The ledgers as they stand. `rewrites` compares them with their past.

use std::sync::Arc;

use super::criteria::{KAIROS_CRITERION_FORM, check_citation};
use crate::formats::kairos::columns::{self, Header};
use crate::formats::kairos::ledger::{Category, LedgerState};
use crate::formats::kairos::{Feature, Ledger, LedgerFile, LedgerRow};
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::rules::files::NOTHING_PARSED;
use crate::rules::ids::dangling;
use crate::syntax::schemes::STANDARD;
use crate::text::prose::{choices, quote};
use crate::text::source::{Source, Span};
use crate::text::vocabulary::Vocabulary;

pub static LEDGER_COLUMNS: Rule = Rule {
    name: "ledger-columns",
    severity: Severity::Major,
    summary: "A ledger has no table, or a header that is neither the current nor the legacy one",
    details: "Every later agent finds its cells by these columns. A header with no rows passes.",
    example: [
        "| ID | Question | Status | Answer |",
        "| ID | Question | Raised by | Status | Answered by | Answer |",
    ],
    ..Rule::PLAIN
};

pub static LEDGER_LEGACY_COLUMNS: Rule = Rule {
    name: "ledger-legacy-columns",
    severity: Severity::Nit,
    summary: "A ledger has the older header: constraints without Category, or decisions without Supersedes",
    details: "It is read as it is. Constraints have no fix, because a guessed Category could never be corrected.",
    fix: Some("adds Supersedes to a decisions ledger"),
    example: [
        "| ID | Decision | Phase | Rationale | Constraint impact |",
        "| ID | Decision | Phase | Rationale | Constraint impact | Supersedes |",
    ],
    ..Rule::PLAIN
};

pub static LEDGER_CATEGORY: Rule = Rule {
    name: "ledger-category",
    severity: Severity::Major,
    summary: "A constraint's Category is outside the closed, upper-case vocabulary",
    details: "Later checks are switched on by these exact words, so a near miss leaves one off.",
    fix: Some("corrects the letter case"),
    example: [
        "| C1 | Fees need a login | Security | … |",
        "| C1 | Fees need a login | SECURITY | … |",
    ],
    ..Rule::PLAIN
};

pub static LEDGER_STATUS: Rule = Rule {
    name: "ledger-status",
    severity: Severity::Major,
    summary: "A row's Status is outside its ledger's vocabulary",
    details: "A constraint is open, resolved, deferred, modified or dropped. A question is open, answered or \
              deferred. The symbol before the word is optional.",
    example: [
        "| Q1 | Who waives a fee? | pm | ✓ resolved | … |",
        "| Q1 | Who waives a fee? | pm | ✓ answered | … |",
    ],
    ..Rule::PLAIN
};

pub static LEDGER_VERIFICATION: Rule = Rule {
    name: "ledger-verification",
    severity: Severity::Major,
    summary: "A VERIFICATION constraint names no criterion",
    details: "The verifier then counts that criterion as a gap, and asks for a test that nobody can write.",
    example: [
        "| C2 | Needs a real locker | VERIFICATION | … |",
        "| C2 | AC-3: needs a real locker | VERIFICATION | … |",
    ],
    ..Rule::PLAIN
};

pub fn check(feature: &Feature, out: &mut Vec<Finding>) {
    for (document, file) in feature.ledgers() {
        let source = &document.source;
        out.extend(header(source, file));
        for &span in &file.nameless {
            let cell = source.slice(span);
            let name = quote(cell);
            let message = format!("{name} is no ID of this ledger, so the row was not read");
            let help = "number the rows C1, D1 or Q1, and so on";
            out.push(NOTHING_PARSED.at(source.at(span), message).subject(cell).help(help));
        }
        for entry in file.entries.iter().filter(|entry| entry.is_readable) {
            cells(source, file.ledger, entry, out);
            if entry.state() != Some(LedgerState::Dropped) {
                citations(feature, source, entry, out);
            }
        }
    }
}

fn header(source: &Arc<Source>, file: &LedgerFile) -> Option<Finding> {
    let wanted = columns::written(file.ledger.columns());
    if let Header::Wrong { span, fault, .. } = &file.header {
        let at = source.at_or_top(file.table.is_some().then_some(*span));
        let finding = LEDGER_COLUMNS.at(at, format!("in this ledger {fault}"));
        return Some(finding.help(format!("the header is {wanted}")));
    }
    let table = file.table.as_ref().filter(|_| matches!(file.header, Header::Legacy))?;
    let header = table.header.as_ref()?;
    let finding = |column| {
        LEDGER_LEGACY_COLUMNS
            .at(source.at(header.span), format!("this ledger is from before the {column} column"))
    };
    if file.ledger != Ledger::Decisions {
        let help = format!("write {wanted}, and give each row its Category or OTHER");
        return Some(finding("Category").help(help));
    }
    let mut finding = finding("Supersedes").help("add that column, with `—` in each row");
    let delimiter =
        source.line_at(source.text[header.span.end..].find('\n')? + header.span.end + 1);
    let delimiter = Span::of(source.slice(delimiter).trim_end(), &source.text);
    // The fix would make a row of another width, or one under a second header, worse.
    if table.rows.iter().all(|row| table.fits(row)) && source.text.matches("Rationale").count() <= 1
    {
        let rows = table.rows.iter().map(|row| (row.span, "—"));
        for (line, cell) in
            [(header.span, "Supersedes"), (delimiter, "---")].into_iter().chain(rows)
        {
            let is_closed =
                source.slice(line).ends_with('|') && !source.slice(line).ends_with("\\|");
            let text = if is_closed { format!(" {cell} |") } else { format!(" | {cell}") };
            finding = finding.fix(source.at(Span::empty(line.end)), text);
        }
    }
    Some(finding)
}

fn cells(source: &Arc<Source>, ledger: Ledger, entry: &LedgerRow, out: &mut Vec<Finding>) {
    let id = entry.id();
    if let Some(cell) = entry.category_cell.as_ref().filter(|_| entry.category().is_none()) {
        let meant = Category::parse_any_case(cell.value());
        let choices = meant.map_or_else(Category::choices, |category| category.to_string());
        let words = ["Category", id.as_str(), &choices];
        let finding = columns::unknown_word(&LEDGER_CATEGORY, source, cell, words);
        let fix = |finding: Finding, category| finding.fix(source.at(cell.text.span()), category);
        out.push(meant.into_iter().fold(finding.id(id), fix));
    }
    let is_allowed = entry.state().is_some_and(|state| ledger.states().contains(&state));
    if let Some(cell) = entry.status_cell.as_ref().filter(|_| !is_allowed) {
        let words = ["Status", id.as_str(), &choices(ledger.states())];
        out.push(columns::unknown_word(&LEDGER_STATUS, source, cell, words).id(id));
    }
    if ledger == Ledger::Questions && is_only_ids(&entry.definition.text) {
        let message = format!("{id} is made only of IDs");
        let help = "say in words what is undecided, and keep the IDs as a trace after it";
        out.push(KAIROS_CRITERION_FORM.at(source.at(entry.text_span), message).id(id).help(help));
    }
}

/// `See AC-2 vs C4`.
fn is_only_ids(text: &str) -> bool {
    const JOINERS: [&str; 5] = ["see", "and", "or", "vs", "blocks"];
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    let words = words.filter(|word| word.contains(char::is_alphanumeric));
    let (ids, others): (Vec<_>, Vec<_>) = words.partition(|word| STANDARD.starts_with_id(word));
    !ids.is_empty() && others.iter().all(|word| JOINERS.contains(&word.to_lowercase().as_str()))
}

fn citations(feature: &Feature, source: &Arc<Source>, entry: &LedgerRow, out: &mut Vec<Finding>) {
    let id = entry.id();
    if entry.is_verification() {
        if entry.criteria.is_empty() {
            let message = format!("{id} is a VERIFICATION row, but names no criterion");
            let help = "start its text with the criterion, as in `AC-7: …`";
            out.push(LEDGER_VERIFICATION.at(source.at(entry.text_span), message).id(id).help(help));
        }
        for cited in &entry.criteria {
            check_citation(feature, source, &format!("{id} names"), cited, out);
        }
    }
    let Some((_, verb, _)) = Ledger::of(id).map(Ledger::pointer) else { return };
    for cited in &entry.cites {
        let home = Ledger::of(&cited.id).and_then(|ledger| feature.complete_ledger(ledger));
        if let Some(home) = home.filter(|home| !home.ids.contains(&cited.id)) {
            let citer = format!("{id} {verb}");
            out.push(dangling(source, cited, &citer, home.ledger.word(), &home.ids));
        }
    }
}
