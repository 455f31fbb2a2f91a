//! The rules that compare a scope with its past.

pub mod renumbered;

use super::changes::citers;
use super::collision::Collision;
use super::faults::{Breach, EarlierText, Fault};
use crate::index::Cited;
use crate::index::history::Gap;
use crate::index::scope::Item;
use crate::model::document::has_stable_ids;
use crate::model::finding::Finding;
use crate::model::id::{FreeIds, Id, IdKind, Numbering};
use crate::model::rule::{Rule, Severity};
use crate::text::prose::{count, quote, shell_word};
use crate::text::source::Location;

pub static ID_REUSED: Rule = Rule {
    name: "id-reused",
    severity: Severity::Critical,
    summary: "An ID now stands for something unrelated to what it stood for",
    details: "Its text was replaced, or it was removed and has come back with another text. In a KAIROS \
              feature, a new criterion that fills a gap counts too, because a gap is a removed ID. \
              Restoring the old text passes.",
    example: [
        "was:  AC-3 — A late loan costs 50 cents a day.\nnow:  AC-3 — Volunteers can export the member list.",
        "was:  AC-3 — A late loan costs 50 cents a day.\nnow:  AC-6 — Volunteers can export the member list.",
    ],
    reads: Some(has_stable_ids),
    needs_history: true,
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static ID_REPURPOSED: Rule = Rule {
    name: "id-repurposed",
    severity: Severity::Nit,
    summary: "A text changed so far that it may be another requirement",
    details: "Word overlap cannot tell a thorough rewrite from a change of meaning, so this asks a person \
              to look. A translated document is reported once.",
    example: [
        "was:  AC-3 — A late loan costs 50 cents for each day.\nnow:  AC-3 — A late member may not reserve until they have paid.",
        "was:  AC-3 — A late loan costs 50 cents for each day.\nnow:  AC-3 — Each day that a loan is late costs 80 cents.",
    ],
    reads: Some(has_stable_ids),
    needs_history: true,
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static ID_MOVED: Rule = Rule {
    name: "id-moved",
    severity: Severity::Nit,
    summary: "IDs moved or took another meaning, and no citation was left behind",
    details: "In spec-kit, Kiro and BMAD, and for an ID that the default branch never held, renumbering is \
              ordinary work. It blocks, as `id-renumbered` or `id-reused`, only when a line that cites one \
              of those IDs stays as it was. `renumbering` in the configuration sets this policy.",
    example: [
        "was:  - AC-001-1: Fees grow daily.\n      - AC-001-2: Receipts are emailed.\nnow:  - AC-001-1: Receipts are emailed.",
        "was:  - AC-001-1: Fees grow daily.\n      - AC-001-2: Receipts are emailed.\nnow:  - AC-001-2: Receipts are emailed.",
    ],
    reads: Some(has_stable_ids),
    needs_history: true,
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static CITATION_STALE: Rule = Rule {
    name: "citation-stale",
    severity: Severity::Major,
    summary: "A past commit moved or reused an ID, and this citation of it was left behind",
    details: "Only `reqgate audit` looks for these. The line stayed as it was in that commit, and has kept \
              its numbers since, so it names another requirement than it was written for.",
    fix: Some("writes the ID that the old text has today, where it has one"),
    example: [
        "was:  - AC-001-1: Fees grow daily.\nnow:  - AC-001-1: Fees are capped.\n      - AC-001-2: Fees grow daily.",
        "was:  - AC-001-1: Fees grow daily.\nnow:  - AC-001-1: Fees grow daily.\n      - AC-001-2: Fees are capped.",
    ],
    reads: Some(|_| false),
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static ID_COLLISION: Rule = Rule {
    name: "id-collision",
    severity: Severity::Critical,
    summary: "This branch and its target each added the same ID, for different things",
    details: "Found with `--base`, in `ci`, and while a merge is committed. Moving one of them to a fresh \
              number is the repair, and is not a renumbering. A text that this branch once held is no \
              collision, so a branch may go on after its squash merge.",
    example: [
        "main:    AC-5 — Fees can be waived.\nbranch:  AC-5 — Receipts are emailed.",
        "main:    AC-5 — Fees can be waived.\nbranch:  AC-6 — Receipts are emailed.",
    ],
    reads: Some(has_stable_ids),
    needs_history: true,
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static HISTORY_INCOMPLETE: Rule = Rule {
    name: "history-incomplete",
    severity: Severity::Nit,
    summary: "A check needed history that is not here",
    details: "A shallow clone ends too soon, a partial clone cannot fetch what it lacks, or the journal \
              cannot be written. The stability rules then show as `warn`, and not as passed.",
    example: ["git clone --depth 1", "git fetch --unshallow"],
    reads: Some(has_stable_ids),
    needs_history: true,
    ..Rule::PLAIN
};

pub fn incomplete(at: Location, gap: Gap, unchecked: &str) -> Finding {
    let (cause, help) = gap.describe();
    HISTORY_INCOMPLETE.at(at, format!("could not check {unchecked}: {cause}")).help(help)
}

/// What `item` was, by its description where the title stayed.
pub fn before(earlier: &EarlierText, item: Item) -> String {
    let (place, was) = (&earlier.place, earlier.item.definition);
    match was.text == item.text() && !was.details.is_empty() {
        true => format!("in {place} its description was {}", quote(&was.details)),
        false => format!("in {place} it was {}", quote(earlier.item.text())),
    }
}

/// The findings for every fault but renumbering.
pub fn describe(faults: &[Fault], citations: &[Cited], free_ids: &mut FreeIds) -> Vec<Finding> {
    let (mut findings, citers) =
        (Vec::new(), citers(citations, faults.iter().map(|fault| fault.item.id())));
    for Fault { item, breach, likely_from } in faults {
        let id = item.id();
        // What cites an ID that was live in the base means the old text, and so stays.
        let was_live =
            matches!(breach, Breach::Reused { was_removed: false, .. } | Breach::Repurposed(_));
        let flag = if was_live { " --definition-only" } else { "" };
        let mut fresh = || give(*item, &free_ids.reassign(id), flag, "");
        let was = |earlier| before(earlier, *item);
        let (rule, message, help) = match breach {
            Breach::Reused { earlier, was_removed: true } => (
                &ID_REUSED,
                format!("was removed, and is back with another meaning: {}", was(earlier)),
                fresh(),
            ),
            Breach::Reused { earlier, .. } => {
                let or_reword =
                    "If it is the same requirement in other words, keep a few of its terms";
                let help = format!("restore or remove {id}, and {}. {or_reword}", fresh());
                (&ID_REUSED, format!("now means something unrelated: {}", was(earlier)), help)
            }
            Breach::InGap(highest) => {
                let message =
                    format!("fills a gap below {highest}, and a gap is an ID that was removed");
                (&ID_REUSED, message, fresh())
            }
            Breach::Repurposed(earlier) => {
                let help = format!("if it does, remove {id} and {}", fresh());
                (&ID_REPURPOSED, format!("may now mean something else: {}", was(earlier)), help)
            }
            Breach::Renumbered { .. } | Breach::Translated => continue,
        };
        let help = match item.document.kind.scheme.numbering {
            Numbering::Written => likely_from.map_or(help, |from| give_back(*item, from)),
            // A place in a list cannot be given another number.
            _ => format!(
                "if it is a new one, put it at the end of its list, and keep {id} for the old"
            ),
        };
        let mut finding = rule.at(item.at(), format!("{id} {message}")).id(id).help(help);
        for Cited { at, by, .. } in citers.get(id).into_iter().flatten() {
            finding = finding.related(at.clone(), format!("{by} may cite {id} in its old meaning"));
        }
        findings.push(finding);
    }
    let translated = faults.iter().filter(|fault| matches!(fault.breach, Breach::Translated));
    let translated: Vec<_> = translated.map(|fault| fault.item).collect();
    if let Some(first) = translated.first() {
        let message = format!(
            "{} changed language, so a change of meaning would go unseen",
            count(translated.len(), "text")
        );
        let finding =
            ID_REPURPOSED.at(first.at(), message).ids(translated.iter().map(|item| item.id()));
        findings.push(finding.help("check that each ID kept its meaning"));
    }
    findings
}

/// `flag` and `more` are empty, or start with a space.
fn rename_command(item: Item, old: &Id, new: &Id, flag: &str, more: &str) -> String {
    let (path, old, new) = (shell_word(item.document.path()), old.qualified(), new.qualified());
    format!("`reqgate rename{flag} {path} {old} {new}{more}`")
}

fn give(item: Item, free: &Id, flag: &str, more: &str) -> String {
    let command = rename_command(item, item.id(), free, flag, more);
    format!("give this one the next free ID, {}: {command}", free.qualified())
}

/// The help for the newer of two definitions of one ID.
pub fn give_fresh_id(item: Item, free: &Id) -> String {
    let command =
        rename_command(item, item.id(), free, "", &format!(" --line {}", item.at().line()));
    format!(
        "give the newer one a fresh number, such as {free}. {command} moves its own citations too"
    )
}

fn give_back(item: Item, from: &Id) -> String {
    let command = rename_command(item, item.id(), from, " --definition-only", "");
    let from = from.qualified();
    format!("{from} seems to have moved here, reworded. If so, give it that ID back: {command}")
}

/// `is_twice` says that the author's file defines the ID twice.
pub fn collision(item: Item, found: &Collision, free: &Id, is_twice: bool) -> Finding {
    let id = found.id;
    let message = format!(
        "the other branch also added {id}: in {} it is {}",
        found.commit,
        quote(found.theirs.text())
    );
    let line = if is_twice { format!(" --line {}", item.at().line()) } else { String::new() };
    let criteria =
        if id.kind() == IdKind::Requirement { ", and number its criteria to match" } else { "" };
    ID_COLLISION.at(item.at(), message).id(id).help(give(item, free, "", &line) + criteria)
}
