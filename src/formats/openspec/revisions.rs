//! The rules that follow a change from one revision to the next.

use rustc_hash::{FxHashMap, FxHashSet};

use super::place::{OpenSpecPath, Role, main_spec};
use super::read::{ExactName, Operation, Requirement, Spec};
use super::rules::{OPENSPEC_BASE_MOVED, OPENSPEC_NOT_APPLIED, OPENSPEC_SCENARIO_DROPPED};
use super::structure::about;
use super::tree::{Delta, Tree};
use crate::error::Result;
use crate::formats::File;
use crate::formats::project::{Base, Change};
use crate::git::{Reach, short};
use crate::index::scope::Scope;
use crate::model::finding::Raised;
use crate::model::id::Definition;
use crate::text::prose::{NAMED, list, quote};

/// The spec or delta that is now at `path`, as a base has it.
pub fn earlier<'a>(base: &'a Base, path: &str) -> Option<&'a Spec> {
    base.project.file(&base.moves.earlier(path))?.detail()
}

fn block<'a>(delta: &'a Spec, name: &str) -> Option<&'a Requirement> {
    delta.under(Operation::Modified).find(|own| own.name.text == name)
}

fn definition<'a>(spec: &'a Spec, name: &str) -> Option<&'a Definition> {
    spec.requirements.iter().find(|own| own.name.text == name).map(|own| &own.definition)
}

/// Whoever adds a scenario to a main spec need not mend every change that is waiting.
pub fn excuse_waiting_blocks(change: &Change, known: &mut [Raised]) {
    let new = known.iter_mut().filter(|own| own.is_new).map(|own| &mut own.finding);
    for finding in new.filter(|own| *own.rule == OPENSPEC_SCENARIO_DROPPED) {
        let (path, name) = (finding.at.path(), &finding.ids[0]);
        let Some(now) = change.head.file(path).and_then(|file| block(file.detail()?, name)) else {
            continue;
        };
        let mut before = change.bases.iter().filter_map(|base| block(earlier(base, path)?, name));
        finding.cap_at_nit =
            before.any(|old| old.definition.scenarios_not_in(&now.definition).is_empty());
    }
}

pub fn moved_bases(change: &Change) -> Result<Vec<Raised>> {
    let mut found = Vec::new();
    for capability in Tree::all(change.head).flat_map(|tree| tree.capabilities.into_values()) {
        let Some(main) = capability.main else { continue };
        for delta in capability.deltas {
            let is_as_in = |base: &Base| base.view().holds(main) && base.view().holds(delta.file);
            let is_checked = || !change.cx.changed_only || !change.bases.iter().any(is_as_in);
            if delta.spec.modified().next().is_some() && is_checked() {
                moved_base(change, main, delta, &mut found)?;
            }
        }
    }
    Ok(found)
}

/// Compares each requirement with what it was in the commit that last wrote its MODIFIED block.
fn moved_base(change: &Change, main: &File, delta: Delta, out: &mut Vec<Raised>) -> Result<()> {
    let Change { cx, history, .. } = change;
    let Some(current) = main.detail::<Spec>().map(Spec::by_name) else { return Ok(()) };
    let past = history.committed(delta.file.path(), &cx.lineage.own, Reach::default())?;
    let file_of = |scope: &Scope| history.file(&scope.documents[0]);
    let scopes = past.scopes().into_iter();
    let versions: Vec<_> =
        scopes.filter_map(|(own, scope)| Some((own.commit, file_of(scope)?))).collect();
    let mut mains = FxHashMap::default();
    for (now, name) in delta.spec.modified() {
        let has_it = |file: &File| {
            let then = file.detail().and_then(|spec| block(spec, &now.name.text));
            then.is_some_and(|own| own.says_the_same(now))
        };
        let Some((written, _)) = versions.iter().take_while(|(_, file)| has_it(file)).last() else {
            continue;
        };
        if !mains.contains_key(written) {
            let then = history.committed(main.path(), &[*written], Reach::back_to(*written))?;
            mains.insert(written, then.newest().and_then(file_of));
        }
        let then = mains[written].as_ref().and_then(|file| definition(file.detail()?, name));
        let Some((then, today)) = then.zip(current.get(name)) else { continue };
        let undoes = |main: &Definition| would_undo(then, main, &now.definition);
        if undoes(&today.definition) {
            let says = format!(
                "has changed in the main spec since {} wrote this block, so archiving would undo that",
                short(*written)
            );
            let finding = about(&OPENSPEC_BASE_MOVED, delta.file, &now.name, &says)
                .related(main.source.at(today.name.span), "as it is today")
                .help("bring the main spec's change into the block");
            let had_it = |base: &Base| {
                let old = earlier(base, main.path()).and_then(|spec| definition(spec, name));
                earlier(base, delta.file.path()).is_some() && old.is_some_and(undoes)
            };
            out.push(Raised { finding, is_new: !change.bases.iter().any(had_it) });
        }
    }
    Ok(())
}

/// Whether the block lacks what the main spec's statement or one of its scenarios has become since
/// `then`. For a scenario that it lacks altogether there is `openspec-scenario-dropped`.
fn would_undo(then: &Definition, today: &Definition, block: &Definition) -> bool {
    let [before, after] = [then, today].map(|own| {
        own.scenarios.iter().map(|own| (&own.name, &own.text)).collect::<FxHashMap<_, _>>()
    });
    then.text != today.text && today.text != block.text
        || block.scenarios.iter().any(|own| {
            let today = after.get(&own.name);
            before.get(&own.name) != today && today != Some(&&own.text)
        })
}

/// Checks the deltas that this change puts into the archive against the main specs.
pub fn unapplied(change: &Change) -> Result<Vec<Raised>> {
    let Some(base) = change.bases.first().filter(|base| Tree::all(&base.project).next().is_some())
    else {
        return Ok(Vec::new());
    };
    let files = change.arrivals()?;
    let archived = files.iter().filter_map(|file| {
        let OpenSpecPath { root, role } = OpenSpecPath::of(file.path())?;
        let Role::Archived { capability } = role else { return None };
        Some((main_spec(root, capability), file, file.detail::<Spec>()?))
    });
    let deltas: Vec<_> = archived.collect();
    // Of several that are archived together, a later one may have changed what an earlier one did.
    let mut touching: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for (main, file, delta) in &deltas {
        for (_, name) in delta.uses() {
            touching.entry((main, &name.text)).or_default().insert(file.path());
        }
    }
    let mut found = Vec::new();
    let is_readable = |main: &str| change.head.get(main).is_none_or(|own| own.is_readable());
    for (main, file, delta) in deltas.iter().filter(|(main, ..)| is_readable(main)) {
        let now = change.head.file(main).and_then(File::detail);
        let mut names = unapplied_names(delta, earlier(base, main), now);
        names.retain(|name| touching[&(main, &name.text)].len() == 1);
        let Some(first) = names.first() else { continue };
        let listed = list(names.iter().map(|name| quote(&name.text)), NAMED);
        let message =
            format!("this delta is archived, but {main} does not show what it does to {listed}");
        let help = "apply it to the main spec, or move the change back and run `openspec archive`";
        let finding = OPENSPEC_NOT_APPLIED.at(file.source.at(first.span), message).help(help);
        found.push(Raised::new(finding.ids(names.iter().map(|name| &name.text))));
    }
    Ok(found)
}

/// The names in `delta` whose result does not show in the main spec, as it was `before` and is `now`.
fn unapplied_names<'a>(
    delta: &'a Spec,
    before: Option<&Spec>,
    now: Option<&Spec>,
) -> Vec<&'a ExactName> {
    let [before, now] = [before, now].map(|own| own.map(Spec::by_name).unwrap_or_default());
    let is_there = |name: &ExactName| now.contains_key(&*name.text);
    let is_unmodified = |block: &&Requirement| {
        now.get(&*block.name.text).is_none_or(|own| {
            !own.says_the_same(block)
                && before.get(&*block.name.text).is_some_and(|old| old.says_the_same(own))
        })
    };
    let added = || delta.names_under(Operation::Added);
    let brought: FxHashSet<_> =
        added().chain(delta.renames.iter().map(|(_, new)| new)).map(|name| &name.text).collect();
    let gone =
        delta.renames.iter().map(|(old, _)| old).chain(delta.names_under(Operation::Removed));
    let kept = gone.filter(|name| is_there(name) && !brought.contains(&name.text));
    let modified = delta.under(Operation::Modified).filter(is_unmodified).map(|own| &own.name);
    added().filter(|name| !is_there(name)).chain(kept).chain(modified).collect()
}
