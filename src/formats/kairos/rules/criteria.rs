//! `01-requirements.md`: its sections, criteria and slices.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;

use super::folder::KAIROS_LEGACY;
use crate::formats::kairos::Feature;
use crate::formats::kairos::phase::Effort;
use crate::formats::kairos::requirements::Requirements;
use crate::model::finding::{Effect, Finding};
use crate::model::id::{Citation, Definition, Id, IdKind};
use crate::model::rule::{Cause, Rule, Severity};
use crate::rules::files::NOTHING_PARSED;
use crate::rules::ids::dangling;
use crate::stability::rules::renumbered::ID_RENUMBERED;
use crate::text::prose::{choices, quote};
use crate::text::source::Source;
use crate::text::vocabulary::strip_word;

const REQUIREMENTS_FILE: &str = "01-requirements.md";

pub static ID_MISSING: Rule = Rule {
    name: "id-missing",
    severity: Severity::Major,
    summary: "A KAIROS criterion has no `AC-n`",
    details: "Without one, the verifier numbers criteria by position, and every insertion changes what a \
              citation means.",
    fix: Some(
        "gives back the ID that the text had, or else the next free one unless slices or a mapping would then lack it",
    ),
    example: [
        "- When a loan is late, the desk shall charge a fee.",
        "- AC-4 — When a loan is late, the desk shall charge a fee.",
    ],
    reads: Some(|document| *document.kind == crate::formats::kairos::KAIROS),
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static KAIROS_SECTION: Rule = Rule {
    name: "kairos-section",
    severity: Severity::Major,
    summary: "01-requirements.md lacks a section that its mode requires",
    details: "Every mode needs Scope, Constraints, Success Criteria and Integration Points. Trimmed and Full \
              mode also need Slices, Use Cases, Risks and Outcome Criterion. The mode is the `effort` of \
              `ledger/run.md`, or else of `00b-impact.md`; with neither, it is taken to be Lean. A folder with no sign \
              of KAIROS 9 or later, such as a `size` field, is not asked for Slices.",
    example: [
        "## Scope\n## Success Criteria",
        "## Scope\n## Constraints\n## Success Criteria\n## Integration Points",
    ],
    ..Rule::PLAIN
};

pub static KAIROS_SLICES: Rule = Rule {
    name: "kairos-slices",
    severity: Severity::Major,
    summary: "A criterion is in no slice, or in two",
    details: "The verifier reads this table to tell a gap from work that a later slice will do.",
    example: [
        "| S1 | fees | AC-1 to AC-3 | … |\n| S2 | emails | AC-3, AC-4 | … |",
        "| S1 | fees | AC-1 to AC-3 | … |\n| S2 | emails | AC-4 | … |",
    ],
    follows: &[Cause::Moving(&ID_RENUMBERED)],
    ..Rule::PLAIN
};

pub static KAIROS_CRITERION_FORM: Rule = Rule {
    name: "kairos-criterion-form",
    severity: Severity::Nit,
    summary: "A `When …` criterion has no `shall`, the Outcome Criterion has an ID, or a question is only IDs",
    details: "Plain prose is fine for a criterion that has no trigger.",
    example: [
        "- AC-1 — When a loan is late, a fee is due.",
        "- AC-1 — When a loan is late, the desk shall charge a fee.",
    ],
    ..Rule::PLAIN
};

pub fn check(feature: &Feature, out: &mut Vec<Finding>) {
    let Some((document, requirements)) = feature.requirements() else { return };
    let source = &document.source;
    if let Some((span, _)) = requirements.unnumbered.first().filter(|_| requirements.legacy) {
        let message = "these criteria are from before criteria had IDs";
        let help = "give each its `AC-n`, and reqgate will keep those IDs stable";
        return out
            .push(KAIROS_LEGACY.at(source.at(*span), message).subject("criteria").help(help));
    }
    let lacking = lacking_sections(feature, requirements);
    out.extend(lacking.iter().map(|name| lacking_section(feature, source, name)));
    for (span, text) in &requirements.unnumbered {
        let finding = ID_MISSING.at(source.at(*span), "this criterion has no ID").subject(text);
        out.push(finding.help("start it with the next free `AC-n —`"));
    }
    form(source, requirements, out);

    let Some(known) = feature.citable() else { return };
    let criteria = requirements.criteria.iter();
    let tagged = criteria.map(|own| (format!("{} is tagged", own.definition.id), &own.use_cases));
    let rows = requirements.slices.iter().flat_map(|slices| &slices.rows);
    let held = rows.map(|slice| (format!("{} holds", slice.name), &slice.use_cases));
    let mut reported = BTreeSet::new();
    for (citer, tags) in tagged.chain(held).filter(|_| !lacking.contains(&"Use Cases")) {
        for tag in tags.iter().filter(|tag| !known.contains(&tag.id) && reported.insert(&tag.id)) {
            out.push(dangling(source, tag, &citer, REQUIREMENTS_FILE, known).subject("use case"));
        }
    }
    slices(feature, source, requirements, out);
}

/// Reports the ends of `cited` that name no criterion, and says whether there were any.
pub fn check_citation(
    feature: &Feature,
    source: &Arc<Source>,
    citer: &str,
    cited: &Citation,
    out: &mut Vec<Finding>,
) -> bool {
    let Some(known) = feature.citable() else { return false };
    let highest = || known.iter().rfind(|id| id.kind() == IdKind::Criterion);
    // A range may start or stop at a removed ID, as long as it holds something.
    let is_removed = |id: &Id| {
        highest() > Some(id)
            && cited.last.is_some()
            && known.range::<Id, _>(cited.bounds()).next().is_some()
    };
    let unknown: Vec<_> =
        cited.ends().filter(|end| !known.contains(&end.id) && !is_removed(&end.id)).collect();
    // A criterion that lost its ID is very likely the one meant, and a misplaced one has its finding.
    let is_explained = |id: &Id| {
        let requirements = feature.requirements();
        requirements.is_some_and(|(_, own)| !own.unnumbered.is_empty() || own.is_misplaced(id))
    };
    let unexplained = unknown.iter().filter(|end| !is_explained(&end.id));
    out.extend(unexplained.map(|end| dangling(source, end, citer, REQUIREMENTS_FILE, known)));
    !unknown.is_empty()
}

/// The sections that every mode needs, and those that Trimmed and Full mode add.
const LEAN: [&str; 4] = ["Scope", "Constraints", "Success Criteria", "Integration Points"];
const FULLER: [&str; 4] = ["Slices", "Use Cases", "Risks", "Outcome Criterion"];

fn lacking_sections(feature: &Feature, requirements: &Requirements) -> Vec<&'static str> {
    let is_lean = feature.effort().is_none_or(|effort| effort == Effort::SimpleFix);
    let wanted = LEAN.into_iter().chain(FULLER.into_iter().filter(|_| !is_lean));
    wanted.filter(|name| !requirements.has(&name.to_lowercase())).collect()
}

fn lacking_section(feature: &Feature, source: &Arc<Source>, name: &str) -> Finding {
    if name == "Slices" && !feature.knows_slices() {
        let message = "these requirements are from before KAIROS had a Slices section";
        let help = "add `## Slices`, with a table or with `N/A — one run`";
        return KAIROS_LEGACY.at(source.top(), message).subject("slices").help(help);
    }
    let mode = feature.effort().filter(|_| FULLER.contains(&name)).map_or("every", Effort::mode);
    let message = format!("the section {} is missing, and {mode} mode requires it", quote(name));
    KAIROS_SECTION.at(source.top(), message).subject(name).help(format!("add `## {name}`"))
}

fn form(source: &Arc<Source>, requirements: &Requirements, out: &mut Vec<Finding>) {
    for criterion in &requirements.criteria {
        let Definition { id, span, text, details, .. } = &criterion.definition;
        let says_shall = [text, details].iter().any(|own| own.to_lowercase().contains("shall"));
        if strip_word(text, "when").is_some() && !says_shall {
            let message = format!("{id} has a trigger but no `shall`");
            let help = "write `When <trigger>, the <system> shall <response>`";
            out.push(KAIROS_CRITERION_FORM.at(source.at(*span), message).id(id).help(help));
        }
    }
    if let Some(named) = &requirements.outcome_id {
        let finding = KAIROS_CRITERION_FORM
            .at(source.at(named.span), "the Outcome Criterion has an ID")
            .id(&named.id)
            .subject("outcome")
            .help("remove it: no test maps to the outcome");
        out.push(Finding { effect: Some(Effect::Replaces(&NOTHING_PARSED)), ..finding });
    }
}

fn slices(feature: &Feature, source: &Arc<Source>, own: &Requirements, out: &mut Vec<Finding>) {
    let Some(slices) = &own.slices else { return };
    // A mistyped ID also leaves the right one out, which is the same fault.
    let mut mistyped = false;
    for slice in &slices.rows {
        for cited in &slice.criteria {
            mistyped |=
                check_citation(feature, source, &format!("{} holds", slice.name), cited, out);
        }
    }
    let names = choices(slices.rows.iter().take(8).map(|slice| &slice.name));
    let live = own.criteria.iter().map(|own| &own.definition).filter(|own| !own.is_placeholder);
    for Definition { id, span, .. } in live.unique_by(|criterion| &criterion.id) {
        let mut holders = slices.holding(id);
        let finding = match (holders.next(), holders.next()) {
            (None, _) if !mistyped => KAIROS_SLICES
                .at(source.at(*span), format!("{id} is in no slice"))
                .help(format!("add it to {names} in the Slices table")),
            (Some((first, there)), Some((second, again))) => KAIROS_SLICES
                .at(
                    source.at(again.first.span),
                    format!("{id} is in both {} and {}", first.name, second.name),
                )
                .related(source.at(there.first.span), format!("{} holds it", first.name))
                .help("keep it in one slice"),
            _ => continue,
        };
        out.push(finding.id(id));
    }
}
