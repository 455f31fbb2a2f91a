//! Ledger rows are added and their status moves on. The rest of a row is a record.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::kairos::ledger::State;
use crate::formats::kairos::{Feature, Ledger, LedgerRow};
use crate::model::finding::Finding;
use crate::model::id::{Id, STANDARD};
use crate::model::rule::{Rule, Severity};
use crate::model::scope::Revised;
use crate::text::prose::{list, quote};

pub static LEDGER_REWRITTEN: Rule = Rule {
    name: "ledger-rewritten",
    severity: Severity::Major,
    summary: "A constraint's or decision's text changed, or a valid Category did",
    details: "Earlier phases acted on what the row said. Reformatting, a header migration, a changed ID \
              citation, a row marked `modified` and undoing a rewrite all pass.",
    example: [
        "was:  | C1 | Fees are kept for 2 years | PRIVACY | … | open |\nnow:  | C1 | Fees are kept for 5 years | PRIVACY | … | open |",
        "was:  | C1 | Fees are kept for 2 years | PRIVACY | … | open |\nnow:  | C1 | Fees are kept for 5 years | PRIVACY | … | modified |",
    ],
    needs_history: true,
    ..Rule::PLAIN
};

pub static LEDGER_ROW_REMOVED: Rule = Rule {
    name: "ledger-row-removed",
    severity: Severity::Nit,
    summary: "A ledger row that the base has is gone",
    details: "KAIROS deletes a row only when an automatic decision is reverted. Its ID stays used.",
    example: [
        "was:  | C2 | Fees are in euros | … | open |\nnow:",
        "was:  | C2 | Fees are in euros | … | open |\nnow:  | C2 | Fees are in euros | … | dropped |",
    ],
    needs_history: true,
    ..Rule::PLAIN
};

type Compared = fn(&LedgerRow) -> Option<String>;

/// The cells that may not change, each as it is compared.
const FIXED: [(&str, Compared); 2] = [
    ("text", |entry| Some(substance(&entry.definition.text))),
    ("Category", |entry| Some(entry.category()?.to_string())),
];

/// Letters, numbers and comparisons, without the IDs that the text cites.
fn substance(text: &str) -> String {
    let words = text
        .split_whitespace()
        .filter(|word| !STANDARD.starts_with_id(word.trim_start_matches(['(', '['])));
    let telling = |(at, c): (usize, char), word: &str| {
        let is_point = c == '.' && word[at + 1..].starts_with(|next: char| next.is_ascii_digit());
        (c.is_alphanumeric() || is_point || "<>≤≥%+#".contains(c)).then_some(c)
    };
    words
        .flat_map(|word| word.char_indices().filter_map(move |found| telling(found, word)))
        .flat_map(char::to_lowercase)
        .collect()
}

fn entry<'a>(feature: &Feature<'a>, ledger: Ledger, id: &Id) -> Option<&'a LedgerRow> {
    feature.ledger(ledger)?.1.entries.iter().find(|entry| entry.id() == id && entry.is_readable)
}

pub fn check(&Revised { head, base, place, moved, past }: &Revised) -> Vec<Finding> {
    let Some((feature, earlier)) = Feature::of(head).zip(Feature::of(base)) else {
        return Vec::new();
    };
    let past: Vec<_> = past.iter().filter_map(Feature::of).collect();
    let mut findings = Vec::new();
    for (document, file) in
        feature.ledgers().filter(|(document, file)| document.is_readable() && file.is_complete())
    {
        let Some(old) = earlier.complete_ledger(file.ledger) else { continue };
        let source = &document.source;
        let mut now: FxHashMap<_, Vec<_>> = FxHashMap::default();
        file.entries.iter().for_each(|entry| now.entry(entry.id()).or_default().push(entry));
        let mut seen = FxHashSet::default();
        let repeated: FxHashSet<_> =
            old.entries.iter().map(LedgerRow::id).filter(|id| !seen.insert(*id)).collect();
        let judged = |was: &&LedgerRow| {
            was.is_readable
                && !was.definition.is_placeholder
                && !moved.contains(was.id())
                && !repeated.contains(was.id())
        };
        for was in old.entries.iter().filter(judged).filter(|_| file.ledger != Ledger::Questions) {
            let id = was.id();
            let Some(&[is]) = now.get(id).map(Vec::as_slice) else { continue };
            for (cell, value) in FIXED {
                let (before, after) = (value(was), value(is));
                let modified = cell == "text" && is.state() == Some(State::Modified);
                if before.is_none()
                    || after.is_none()
                    || before == after
                    || modified
                    || !is.is_readable
                {
                    continue;
                }
                let mut values =
                    past.iter().rev().filter_map(|feature| value(entry(feature, file.ledger, id)?));
                if values.find(|value| [&before, &after].contains(&&Some(value.clone()))) == after {
                    continue;
                }
                let (span, old) = match &is.category_cell {
                    Some(category) if cell == "Category" => {
                        (category.span, before.unwrap_or_default())
                    }
                    _ => (is.text_span, quote(&was.definition.text)),
                };
                let help = match (cell, file.ledger) {
                    ("text", Ledger::Constraints) => {
                        "restore it and say what changed in Note, or mark the row `♻ modified`"
                    }
                    ("text", _) => "restore it, and add a new decision that supersedes it",
                    _ => {
                        "restore it; for another Category, mark this row `❌ dropped` and add a new one"
                    }
                };
                let message = format!("the {cell} of {id} was rewritten: in {place} it was {old}");
                findings.push(
                    LEDGER_REWRITTEN.at(source.at(span), message).id(id).subject(cell).help(help),
                );
            }
        }
        let gone: Vec<_> = old.ids.difference(&file.ids).filter(|id| !moved.contains(id)).collect();
        if let Some(header) =
            file.table.as_ref().and_then(|table| table.header.as_ref()).filter(|_| !gone.is_empty())
        {
            let message =
                format!("this ledger has lost {}, which it had in {place}", list(&gone, 6));
            findings.push(
                LEDGER_ROW_REMOVED
                    .at(source.at(header.span), message)
                    .ids(gone)
                    .help("put the row back, and change its status instead"),
            );
        }
    }
    findings
}
