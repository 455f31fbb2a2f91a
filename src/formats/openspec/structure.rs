//! What is wrong with one spec or delta, whatever the others say.

use rustc_hash::{FxHashMap, FxHashSet};

use super::read::{ExactName, NameUse, Operation, Requirement, SectionKind, Spec};
use super::rules::OPENSPEC_STRUCTURE;
use crate::formats::File;
use crate::model::finding::Finding;
use crate::model::rule::Rule;
use crate::rules::ids::ID_DUPLICATE;
use crate::text::prose::quote;

pub fn at_name(rule: &'static Rule, file: &File, name: &ExactName, message: String) -> Finding {
    rule.at(file.source.at(name.span), message).id(&name.text)
}

/// A finding about a name, whose message goes on from that name.
pub fn about(rule: &'static Rule, file: &File, name: &ExactName, says: &str) -> Finding {
    at_name(rule, file, name, format!("{} {says}", quote(&name.text)))
}

/// Something for which OpenSpec refuses the file, or passes over the requirement.
fn refused(file: &File, name: &ExactName, says: &str, help: &str) -> Finding {
    about(&OPENSPEC_STRUCTURE, file, name, says).help(help)
}

fn twice(file: &File, name: &ExactName, first: &ExactName) -> Finding {
    about(&ID_DUPLICATE, file, name, "is defined twice")
        .label("defined again here")
        .related(file.source.at(first.span), "first defined here")
        .help("merge the two, or give one another name")
}

fn wide_colons<'a>(file: &'a File, spec: &'a Spec) -> impl Iterator<Item = Finding> {
    let says = "follows a full-width colon, so OpenSpec sees no requirement here";
    let finding = |name| refused(file, name, says, "write `Requirement:`").subject("colon");
    spec.after_wide_colon.iter().map(finding)
}

pub fn main_spec(file: &File, spec: &Spec, out: &mut Vec<Finding>) {
    let mut firsts = FxHashMap::default();
    for Requirement { name, section, .. } in &spec.requirements {
        let first = *firsts.entry(&name.text).or_insert(name);
        out.extend((first.span != name.span).then(|| twice(file, name, first)));
        if *section != SectionKind::Requirements {
            let says = "stands outside `## Requirements`, so OpenSpec does not read it";
            out.push(refused(file, name, says, "move it under `## Requirements`"));
        }
    }
    out.extend(wide_colons(file, spec).map(|found| found.nit_if(true)));
}

pub fn delta(file: &File, spec: &Spec, out: &mut Vec<Finding>) {
    let before = out.len();
    for (section, heading) in &spec.sections {
        let SectionKind::Malformed(operation) = section else { continue };
        let message = format!("OpenSpec cannot read the section {}", quote(&heading.text));
        let help = format!(
            "write `## {operation} Requirements`, and each requirement under it as `### Requirement: Name`"
        );
        let finding = OPENSPEC_STRUCTURE.at(file.source.at(heading.span), message);
        out.push(finding.subject(operation).help(help));
    }
    out.extend(wide_colons(file, spec));
    out.extend(spec.unpaired.iter().map(|name| {
        refused(file, name, "is half of a rename", "follow each `FROM:` line with its `TO:` line")
            .subject("rename")
    }));
    let is_empty = spec.uses().next().is_none();
    for Requirement { name, section, .. } in &spec.requirements {
        if matches!(section, SectionKind::Requirements | SectionKind::Other) {
            let says = "is in no section of a delta, so archiving ignores it";
            let help = "move it under `## ADDED Requirements` or `## MODIFIED Requirements`";
            out.push(refused(file, name, says, help).nit_if(!is_empty));
        }
    }
    if is_empty && out.len() == before {
        let help = "write `### Requirement: Name` under `## ADDED Requirements`, or move notes out of specs/";
        let finding = OPENSPEC_STRUCTURE
            .at(file.source.top(), "this delta has no requirement that OpenSpec can read");
        out.push(finding.subject("empty").help(help));
    }
    conflicts(file, spec, out);
}

/// A delta may do one thing to each name, and modify a requirement that it renames under its new name.
fn conflicts(file: &File, spec: &Spec, out: &mut Vec<Finding>) {
    let mut uses: FxHashMap<String, Vec<(NameUse, &ExactName)>> = FxHashMap::default();
    for (usage, name) in spec.uses() {
        use {NameUse::*, Operation::*};
        let earlier = uses.entry(name.folded()).or_default();
        let conflict = earlier.iter().find_map(|&(first_usage, first)| {
            let says = match (first_usage, usage) {
                (From, Block(Removed)) => "is both RENAMED and REMOVED".into(),
                (To | Block(Added), To | Block(Added)) if first.text != name.text => {
                    format!("differs only in case or spacing from {}", quote(&first.text))
                }
                _ if first.text != name.text => return None,
                (Block(Added), Block(Added)) | (Block(Modified), Block(Modified)) => {
                    return Some(twice(file, name, first));
                }
                (Block(Removed), Block(Removed)) => "is REMOVED twice".into(),
                (Block(one), Block(other)) => format!("is both {one} and {other}"),
                (From, From) | (To, To) => "is in two renames".into(),
                (From, Block(Modified)) => {
                    "is RENAMED, so its MODIFIED block needs the new name".into()
                }
                (To, Block(Added)) => {
                    "is both ADDED and the new name of another requirement".into()
                }
                _ => return None,
            };
            let help = "OpenSpec refuses this delta: keep what you meant of the two";
            let finding = refused(file, name, &says, help).subject("conflict");
            Some(finding.related(file.source.at(first.span), "the other"))
        });
        match conflict {
            Some(finding) => out.push(finding),
            None if earlier.iter().all(|(own, _)| *own != usage) => earlier.push((usage, name)),
            None => {}
        }
    }
}

/// What an ADDED or MODIFIED block lacks, or has twice.
pub fn block(file: &File, block: &Requirement) -> Option<Finding> {
    let (mut names, scenarios) = (FxHashSet::default(), &block.definition.scenarios);
    let finding = match scenarios.iter().find(|own| !names.insert(&own.name)) {
        _ if !block.has_steps => {
            let help = "add `#### Scenario: Name`, with its `- **WHEN**` and `- **THEN**` steps";
            refused(file, &block.name, "has no scenario with steps, so OpenSpec refuses it", help)
        }
        _ if !block.has_statement => {
            let help = "say what the system SHALL do, below the heading";
            let says = "has no text before its scenarios, so OpenSpec refuses it";
            refused(file, &block.name, says, help)
        }
        repeat => {
            let (repeat, help) = (repeat?, "merge the two, or give one another name");
            let says = format!("has the scenario {} twice", quote(&repeat.name));
            Finding { at: file.source.at(repeat.span), ..refused(file, &block.name, &says, help) }
        }
    };
    Some(finding.subject("block"))
}

/// A delta that is saved where OpenSpec does not look. It is only a nit as a draft beside real ones.
pub fn stray(file: &File, spec: &Spec, change: &str, has_deltas: bool) -> Option<Finding> {
    let below = file.path().split_once(&format!("changes/{change}/"))?.1;
    let at = match spec.sections.iter().find(|(kind, _)| matches!(kind, SectionKind::Delta(_))) {
        Some((_, heading)) => file.source.at(heading.span),
        None => (below == "specs/spec.md").then(|| file.source.top())?,
    };
    let finding = OPENSPEC_STRUCTURE
        .at(at, "OpenSpec does not read a delta here, so archiving would drop it");
    let help = format!("move it to changes/{change}/specs/CAPABILITY/spec.md");
    Some(finding.subject("place").help(help).nit_if(has_deltas && !below.starts_with("specs/")))
}
