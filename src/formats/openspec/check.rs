//! One capability's main spec and deltas, set against each other.

use rustc_hash::{FxHashMap, FxHashSet};

use super::read::{ExactName, NameUse, Operation, Requirement, Spec};
use super::rules::{
    OPENSPEC_OVERLAP, OPENSPEC_SCENARIO_DROPPED, OPENSPEC_STRUCTURE, OPENSPEC_TARGET_MISSING,
};
use super::structure::{self, about, at_name};
use super::tree::{Capability, Delta};
use crate::formats::File;
use crate::model::finding::Finding;
use crate::model::id::Scenario;
use crate::rules::ids::ID_DUPLICATE;
use crate::stability::similarity::{REWORDED, Weights};
use crate::syntax::wording::Wording;
use crate::text::prose::{NAMED, count, list, quote};

/// So many scenarios of a block are compared with those that it lacks, to find a new title.
const MOST_COMPARED: usize = 32;

/// What the deltas of one capability are judged by.
struct Current<'a> {
    capability: &'a str,
    main: Option<&'a File>,
    requirements: FxHashMap<&'a str, &'a Requirement>,
    by_folded_name: FxHashMap<String, &'a ExactName>,
    /// What the active changes do to each name.
    actions: FxHashMap<(&'a str, Action), Vec<(Delta<'a>, &'a ExactName)>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Action {
    /// It is ADDED, or is the new name of a rename.
    Brings,
    Modifies,
    /// It is REMOVED, or is the old name of a rename.
    Frees,
}

fn actions(spec: &Spec) -> impl Iterator<Item = (Action, &ExactName)> {
    spec.uses().map(|(usage, name)| match usage {
        NameUse::To | NameUse::Block(Operation::Added) => (Action::Brings, name),
        NameUse::Block(Operation::Modified) => (Action::Modifies, name),
        NameUse::From | NameUse::Block(_) => (Action::Frees, name),
    })
}

pub fn capability(name: &str, capability: &Capability, out: &mut Vec<Finding>) {
    let main = capability.main.and_then(|main| Some((main, main.detail::<Spec>()?)));
    main.inspect(|(file, spec)| structure::main_spec(file, spec, out));
    let requirements = main.map(|(_, spec)| spec.by_name()).unwrap_or_default();
    let mut current = Current {
        capability: name,
        main: capability.main,
        by_folded_name: requirements.values().map(|own| (own.name.folded(), &own.name)).collect(),
        requirements,
        actions: FxHashMap::default(),
    };
    for &delta in &capability.deltas {
        for (action, name) in actions(delta.spec) {
            current.actions.entry((&name.text, action)).or_default().push((delta, name));
        }
    }
    for &delta in &capability.deltas {
        let (Delta { file, spec, .. }, before) = (delta, out.len());
        structure::delta(file, spec, out);
        // Otherwise a name may stand in a file that could not be read.
        if !capability.is_damaged {
            current.targets(delta, out);
        }
        // A block that is at fault already may have to go.
        let at_fault = out[before..].iter().filter(|own| !own.cap_at_nit).flat_map(|own| &own.ids);
        let at_fault: FxHashSet<_> = at_fault.cloned().collect();
        let blocks = spec.under(Operation::Added).chain(spec.under(Operation::Modified));
        let blocks = blocks.filter(|own| !at_fault.contains(&own.name.text));
        out.extend(blocks.filter_map(|own| structure::block(file, own)));
        out.extend(actions(spec).filter_map(|(action, name)| current.overlap(delta, action, name)));
    }
}

impl<'a> Current<'a> {
    /// The deltas of other changes that do this to the name, each with where it writes that name.
    fn others(
        &self,
        delta: Delta<'a>,
        action: Action,
        name: &'a ExactName,
    ) -> impl Iterator<Item = &(Delta<'a>, &'a ExactName)> + Clone {
        let all = self.actions.get(&(name.text.as_str(), action)).into_iter().flatten();
        all.filter(move |(other, _)| other.change != delta.change)
    }

    /// OpenSpec applies RENAMED, REMOVED, MODIFIED and ADDED, in that order.
    fn targets(&self, delta: Delta<'a>, out: &mut Vec<Finding>) {
        let Delta { file, spec, .. } = delta;
        let is_current = |name: &ExactName| self.requirements.contains_key(name.text.as_str());
        let (mut freed, mut renamed_to) = (FxHashSet::default(), FxHashSet::default());
        let is_brought =
            |name: &'a ExactName| self.others(delta, Action::Brings, name).next().is_some();
        for (old, new) in &spec.renames {
            let exists = is_current(old) || is_brought(old) || renamed_to.contains(&old.text);
            let is_applied = is_current(new)
                && self.by_folded_name.get(&old.folded()).is_none_or(|near| near.text == new.text);
            freed.extend((old.text != new.text).then_some(&old.text));
            match exists {
                true if is_current(old) => out.extend(self.taken(file, new, &freed)),
                false if !is_applied => out.push(self.missing(file, old, "renames")),
                _ => {}
            }
            renamed_to.insert(&new.text);
        }
        let exists = |name: &'a ExactName| {
            is_current(name) || is_brought(name) || renamed_to.contains(&name.text)
        };
        for Requirement { name, .. } in spec.under(Operation::Removed) {
            freed.insert(&name.text);
            let is_nit = !self.by_folded_name.contains_key(&name.folded());
            out.extend((!exists(name)).then(|| self.missing(file, name, "removes").nit_if(is_nit)));
        }
        for (block, earlier_name) in spec.modified() {
            let names = [earlier_name, &block.name.text];
            match names.iter().find_map(|name| self.requirements.get(name)) {
                Some(current) => out.extend(self.dropped(file, block, current)),
                None if exists(&block.name) => {}
                None => out.push(self.missing(file, &block.name, "modifies")),
            }
        }
        for block in spec.under(Operation::Added) {
            let current = self.requirements.get(&*block.name.text);
            let is_applied = current.is_some_and(|own| own.says_the_same(block));
            out.extend(self.taken(file, &block.name, &freed).filter(|_| !is_applied));
        }
    }

    fn missing(&self, file: &File, name: &ExactName, verb: &str) -> Finding {
        let help = match (self.by_folded_name.get(&name.folded()), self.main) {
            (Some(near), _) => format!("names are compared exactly: write {}", quote(&near.text)),
            (None, Some(main)) => format!("use its name in {}; if it is new, put it under `## ADDED Requirements`", main.path()),
            (None, None) => "this capability has no main spec, so its requirements go under `## ADDED Requirements`".into(),
        };
        let (quoted, capability) = (quote(&name.text), self.capability);
        let message = format!("this change {verb} {quoted}, which {capability} does not have");
        at_name(&OPENSPEC_TARGET_MISSING, file, name, message).subject(verb).help(help)
    }

    /// Reports a new name that the main spec has, unless the delta has `freed` it.
    fn taken(&self, file: &File, name: &ExactName, freed: &FxHashSet<&String>) -> Option<Finding> {
        let exact = self.requirements.get(&*name.text).map(|own| &own.name);
        let holder = exact.or(self.by_folded_name.get(&name.folded()).copied());
        let (main, holder) = self.main.zip(holder.filter(|own| !freed.contains(&own.text)))?;
        let finding = if exact.is_some() {
            let message =
                format!("{} already has {}, with other text", self.capability, quote(&name.text));
            at_name(&ID_DUPLICATE, file, name, message)
        } else {
            let says = format!("differs only in case or spacing from {}", quote(&holder.text));
            about(&OPENSPEC_STRUCTURE, file, name, &says)
        };
        let help =
            "put it under `## MODIFIED Requirements` with that exact name, or give it another name";
        let finding = finding.subject("main spec").help(help);
        Some(finding.related(main.source.at(holder.span), "defined here"))
    }

    fn dropped(&self, file: &File, block: &Requirement, current: &Requirement) -> Option<Finding> {
        let lost = current.definition.scenarios_not_in(&block.definition);
        let main = self.main.filter(|_| !lost.is_empty())?;
        let names = || lost.iter().map(|own| quote(&own.name));
        let (scenarios, name) = (count(lost.len(), "scenario"), quote(&block.name.text));
        let message =
            format!("this block would erase {scenarios} of {name}: {}", list(names(), NAMED));
        let titles = new_titles(&lost, &block.definition.scenarios_not_in(&current.definition));
        let retitled = lost.iter().zip(&titles).filter_map(|(old, new)| {
            Some(format!("{} looks retitled as {}", quote(&old.name), quote(&(*new)?.name)))
        });
        let retitled =
            Some(list(retitled, NAMED)).filter(|all| !all.is_empty()).map(|all| all + ". ");
        let help = format!(
            "{}OpenSpec refuses a MODIFIED block that lacks one of the main spec's scenario titles: copy them in. \
             To retitle or remove one on purpose, do the same in {}",
            retitled.unwrap_or_default(),
            main.path()
        );
        let finding = at_name(&OPENSPEC_SCENARIO_DROPPED, file, &block.name, message);
        let finding = finding.subject(list(names(), usize::MAX)).help(help);
        Some(lost.iter().fold(finding, |finding, own| {
            finding.related(main.source.at(own.span), "not in the block")
        }))
    }

    fn overlap(&self, delta: Delta<'a>, action: Action, name: &'a ExactName) -> Option<Finding> {
        let clashes: &[_] = match action {
            Action::Brings => &[(Action::Brings, "also added")],
            Action::Modifies => {
                &[(Action::Frees, "removed or renamed"), (Action::Modifies, "also modified")]
            }
            Action::Frees => &[(Action::Modifies, "modified")],
        };
        let &(clash, done) =
            clashes.iter().find(|(own, _)| self.others(delta, *own, name).next().is_some())?;
        let others = self.others(delta, clash, name);
        let says =
            format!("is {done} by {}", list(others.clone().map(|(other, _)| other.change), NAMED));
        let finding = about(&OPENSPEC_OVERLAP, delta.file, name, &says)
            .help("archive one of them, and then bring the other up to date");
        Some(others.take(NAMED).fold(finding, |finding, (other, name)| {
            finding.related(other.file.source.at(name.span), format!("{done} by {}", other.change))
        }))
    }
}

/// For each scenario that is `lost`, the one of those `added` that says much the same.
fn new_titles<'a>(lost: &[&Scenario], added: &[&'a Scenario]) -> Vec<Option<&'a Scenario>> {
    let profile = |own: &Scenario| Weights::default().profile(Wording::of([&*own.name, &own.text]));
    let added: Vec<_> = added.iter().take(MOST_COMPARED).map(|own| (*own, profile(own))).collect();
    let likeliest = |old: &&Scenario| {
        let old = profile(old);
        let alike = added.iter().map(|(own, new)| (old.likeness(new), *own));
        let alike = alike.filter(|(likeness, _)| *likeness >= REWORDED);
        alike.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, own)| own)
    };
    lost.iter().map(likeliest).collect()
}
