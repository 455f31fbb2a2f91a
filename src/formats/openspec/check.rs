//! One capability's main spec and deltas, set against each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::read::{Name, Operation, Requirement, Section, Spec};
use super::rules::{
    OPENSPEC_OVERLAP, OPENSPEC_SCENARIO_DROPPED, OPENSPEC_STRUCTURE, OPENSPEC_TARGET_MISSING,
};
use super::tree::Capability;
use crate::formats::File;
use crate::model::finding::Finding;
use crate::model::rule::Rule;
use crate::rules::ids::ID_DUPLICATE;
use crate::text::prose::{NAMED, count, list, quote};

fn at(rule: &'static Rule, document: &File, name: &Name, message: String) -> Finding {
    rule.at(document.source.at(name.span), message).id(&name.text)
}

/// A name without its case and spacing.
fn loosely(name: &str) -> String {
    name.split_whitespace().collect::<String>().to_lowercase()
}

/// What the deltas of one capability are judged by.
struct Current<'a> {
    capability: &'a str,
    main: Option<&'a File>,
    requirements: FxHashMap<&'a str, &'a Requirement>,
    by_loose_name: FxHashMap<String, &'a str>,
    /// The changes that bring each name, and those that modify it.
    bringing: FxHashMap<&'a str, Vec<&'a str>>,
    modifying: FxHashMap<&'a str, Vec<(&'a str, &'a File, &'a Name)>>,
    /// Otherwise a name may stand in a file that could not be read.
    is_whole: bool,
}

pub fn capability(name: &str, capability: &Capability, out: &mut Vec<Finding>) {
    let main = capability.main.and_then(|main| Some((main, main.detail::<Spec>()?)));
    if let Some((document, spec)) = main {
        duplicates(document, spec.requirements.iter(), out);
        out.extend(
            spec.requirements.iter().filter(|own| own.section != Section::Requirements).map(
                |own| {
                    let message = format!(
                        "{} stands outside `## Requirements`, so OpenSpec does not read it",
                        quote(&own.name.text)
                    );
                    at(&OPENSPEC_STRUCTURE, document, &own.name, message)
                        .help("move it under `## Requirements`")
                },
            ),
        );
    }
    let deltas = || {
        capability
            .deltas
            .iter()
            .filter_map(|&(change, delta)| Some((change, delta, delta.detail::<Spec>()?)))
    };
    let requirements = main.iter().flat_map(|(_, spec)| &spec.requirements);
    let mut current = Current {
        capability: name,
        main: capability.main,
        requirements: requirements.clone().map(|own| (own.name.text.as_str(), own)).collect(),
        by_loose_name: requirements
            .map(|own| (loosely(&own.name.text), own.name.text.as_str()))
            .collect(),
        bringing: FxHashMap::default(),
        modifying: FxHashMap::default(),
        is_whole: capability
            .main
            .iter()
            .chain(capability.deltas.iter().map(|own| &own.1))
            .all(|own| own.is_readable()),
    };
    for (change, document, spec) in deltas() {
        for name in spec
            .under(Operation::Added)
            .map(|own| &own.name)
            .chain(spec.renames.iter().map(|(_, new)| new))
        {
            current.bringing.entry(&name.text).or_default().push(change);
        }
        for own in spec.under(Operation::Modified) {
            current
                .modifying
                .entry(&own.name.text)
                .or_default()
                .push((change, document, &own.name));
        }
    }
    for (change, document, spec) in deltas() {
        structure(document, spec, out);
        duplicates(document, spec.under(Operation::Added), out);
        duplicates(document, spec.under(Operation::Modified), out);
        out.extend(
            spec.under(Operation::Modified)
                .filter_map(|own| current.overlap(change, document, &own.name)),
        );
        if current.is_whole {
            current.targets(change, document, spec, out);
        }
    }
}

fn structure(document: &File, spec: &Spec, out: &mut Vec<Finding>) {
    for (operation, heading) in &spec.malformed {
        let message = format!("OpenSpec cannot read the section {}", quote(&heading.text));
        let help = format!(
            "write `## {operation} Requirements`, and each requirement under it as `### Requirement: Name`"
        );
        out.push(
            OPENSPEC_STRUCTURE
                .at(document.source.at(heading.span), message)
                .subject(operation)
                .help(help),
        );
    }
    for own in spec
        .requirements
        .iter()
        .filter(|own| matches!(own.section, Section::Requirements | Section::Other))
    {
        let message = format!(
            "{} is in no section of a delta, so archiving ignores it",
            quote(&own.name.text)
        );
        let finding = at(&OPENSPEC_STRUCTURE, document, &own.name, message);
        out.push(
            Finding { cap_at_nit: true, ..finding }
                .help("move it under `## ADDED Requirements` or `## MODIFIED Requirements`"),
        );
    }
}

fn duplicates<'a>(
    document: &File,
    requirements: impl Iterator<Item = &'a Requirement>,
    out: &mut Vec<Finding>,
) {
    let mut seen = FxHashMap::default();
    for Requirement { name, .. } in requirements {
        let first = *seen.entry(&name.text).or_insert(name.span);
        if first != name.span {
            out.push(
                at(
                    &ID_DUPLICATE,
                    document,
                    name,
                    format!("{} is defined twice", quote(&name.text)),
                )
                .label("defined again here")
                .related(document.source.at(first), "first defined here")
                .help("merge the two, or give one another name"),
            );
        }
    }
}

impl Current<'_> {
    /// OpenSpec applies RENAMED, REMOVED, MODIFIED and ADDED, in that order.
    fn targets(&self, change: &str, document: &File, spec: &Spec, out: &mut Vec<Finding>) {
        let is_current = |name: &Name| self.requirements.contains_key(name.text.as_str());
        let exists = |name: &Name| {
            is_current(name)
                || self
                    .bringing
                    .get(name.text.as_str())
                    .is_some_and(|all| all.iter().any(|own| *own != change))
        };
        let mut freed = FxHashSet::default();
        let mut earlier_names = FxHashMap::default();
        for (old, new) in &spec.renames {
            if !exists(old) && !is_current(new) && !earlier_names.contains_key(&old.text) {
                out.push(self.missing(document, old, "renames"));
            } else if is_current(old) && old.text != new.text && !freed.contains(&new.text) {
                out.extend(self.taken(document, new));
            }
            freed.insert(&old.text);
            earlier_names.insert(&new.text, &old.text);
        }
        for Requirement { name, .. } in spec.under(Operation::Removed) {
            freed.insert(&name.text);
            let cap_at_nit = !self.by_loose_name.contains_key(&loosely(&name.text));
            out.extend(
                (!exists(name))
                    .then(|| Finding { cap_at_nit, ..self.missing(document, name, "removes") }),
            );
        }
        for block in spec.under(Operation::Modified) {
            let earlier = earlier_names.get(&block.name.text).copied();
            match earlier
                .into_iter()
                .chain([&block.name.text])
                .find_map(|name| self.requirements.get(name.as_str()))
            {
                Some(current) => out.extend(self.dropped(document, block, current)),
                None if earlier.is_some() || exists(&block.name) => {}
                None => out.push(self.missing(document, &block.name, "modifies")),
            }
        }
        for block in spec.under(Operation::Added).filter(|own| !freed.contains(&own.name.text)) {
            let differs = self
                .requirements
                .get(block.name.text.as_str())
                .is_some_and(|own| !own.shares_most_words(block));
            out.extend(self.taken(document, &block.name).filter(|_| differs));
        }
    }

    fn missing(&self, document: &File, name: &Name, verb: &str) -> Finding {
        let help = match (self.by_loose_name.get(&loosely(&name.text)), self.main) {
            (Some(near), _) => format!("names are compared exactly: write {}", quote(near)),
            (None, Some(main)) => format!("use its name in {}; if it is new, put it under `## ADDED Requirements`", main.path()),
            (None, None) => "this capability has no main spec, so its requirements go under `## ADDED Requirements`".into(),
        };
        let message = format!(
            "this change {verb} {}, which {} does not have",
            quote(&name.text),
            self.capability
        );
        at(&OPENSPEC_TARGET_MISSING, document, name, message).subject(verb).help(help)
    }

    fn taken(&self, document: &File, name: &Name) -> Option<Finding> {
        let (main, current) = self.main.zip(self.requirements.get(name.text.as_str()))?;
        let message =
            format!("{} already has {}, with other text", self.capability, quote(&name.text));
        let finding = at(&ID_DUPLICATE, document, name, message)
            .related(main.source.at(current.name.span), "defined here");
        Some(
            finding
                .subject("main spec")
                .help("put it under `## MODIFIED Requirements`, or give it another name"),
        )
    }

    fn dropped(
        &self,
        document: &File,
        block: &Requirement,
        current: &Requirement,
    ) -> Option<Finding> {
        let kept: FxHashSet<_> = block.scenarios.iter().map(|own| &own.text).collect();
        let lost: Vec<_> =
            current.scenarios.iter().filter(|own| !kept.contains(&own.text)).collect();
        let main = self.main.filter(|_| !lost.is_empty())?;
        let names = || lost.iter().map(|own| quote(&own.text));
        let message = format!(
            "this block would erase {} of {}: {}",
            count(lost.len(), "scenario"),
            quote(&block.name.text),
            list(names(), NAMED)
        );
        let finding = at(&OPENSPEC_SCENARIO_DROPPED, document, &block.name, message)
            .subject(list(names(), usize::MAX))
            .help("a MODIFIED block replaces the whole requirement: copy into it each scenario of the main spec");
        Some(lost.iter().fold(finding, |finding, own| {
            finding.related(main.source.at(own.span), "not in the block")
        }))
    }

    fn overlap(&self, change: &str, document: &File, name: &Name) -> Option<Finding> {
        let others = || {
            self.modifying
                .get(name.text.as_str())
                .into_iter()
                .flatten()
                .filter(|(own, ..)| *own != change)
        };
        others().next()?;
        let message = format!(
            "{} is also modified by {}",
            quote(&name.text),
            list(others().map(|(own, ..)| own), NAMED)
        );
        let finding = at(&OPENSPEC_OVERLAP, document, name, message)
            .help("archive one of them, and then bring the other's block up to date");
        Some(others().take(NAMED).fold(finding, |finding, (own, delta, name)| {
            finding.related(delta.source.at(name.span), format!("modified by {own}"))
        }))
    }
}
