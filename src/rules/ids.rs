//! The rules about IDs that every format shares.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::index::revisions::Context;
use crate::index::scope::Scope;
use crate::model::document::has_ids;
use crate::model::finding::{Effect, Finding, Raised};
use crate::model::id::{FreeIds, Id, Mention, Numbering};
use crate::model::rule::{Cause, Rule, Severity};
use crate::stability::pairing::Comparison;
use crate::stability::rules::renumbered::ID_RENUMBERED;
use crate::stability::rules::{ID_COLLISION, give_fresh_id};
use crate::text::source::{Location, Source, Span};

pub static ID_DUPLICATE: Rule = Rule {
    name: "id-duplicate",
    severity: Severity::Critical,
    summary: "One file defines an ID twice",
    details: "Whatever cites the ID no longer says which of the two it means. A task's number counts \
              too, as do two files of a folder that are each the same requirement. A table or list \
              that goes over the IDs again defines none, and a TRD may state a task once as a checkbox \
              and once as a heading.",
    example: [
        "- AC-001-1: The cart keeps its items.\n- AC-001-1: The cart shows a total.",
        "- AC-001-1: The cart keeps its items.\n- AC-001-2: The cart shows a total.",
    ],
    reads: Some(has_ids),
    follows: &[Cause::SameId(&ID_COLLISION)],
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static ID_DANGLING: Rule = Rule {
    name: "id-dangling",
    severity: Severity::Major,
    summary: "A citation names an ID that is not defined",
    details: "Checked in a task's `[satisfies]`, `[verifies]`, `[depends]` and `Validates PRD ACs`; in \
              a KAIROS criterion's `(UC-n)`, Slices, the coverage mapping, `VERIFICATION` rows, \
              Supersedes, `blocks Cn` and `see Qn`; in a plan's `Depends on`; in a traceability \
              matrix; and in Kiro's `_Requirements:`, spec-kit's `[US1]` and BMAD's `(AC: 1)`. In \
              prose and code it blocks only the change that removed the ID, or that gave a test the \
              citation. A range may span a removed ID.",
    example: [
        "- [ ] **TRD-004**: Sum the cart [satisfies REQ-020]",
        "- [ ] **TRD-004**: Sum the cart [satisfies REQ-002]",
    ],
    reads: Some(has_ids),
    follows: &[Cause::Moving(&ID_RENUMBERED)],
    can_be_accepted: true,
    ..Rule::PLAIN
};

pub static ID_UNRESOLVED: Rule = Rule {
    name: "id-unresolved",
    severity: Severity::Nit,
    summary: "Prose or a test cites an ID that is found nowhere",
    details: "For a design document or plan, it is looked for in the file, in the documents that the file \
              names, and in every PRD and UI spec. For a spec's other files, and for a test whose document \
              is known, it is looked for in that document. Only the ends of a range are looked for.",
    example: ["- **Source**: design, AC-040", "- **Source**: design, AC-004"],
    reads: Some(has_ids),
    follows: &[Cause::SameId(&ID_DANGLING)],
    ..Rule::PLAIN
};

pub fn duplicate(source: &Arc<Source>, id: &Id, repeat: Span, first: Span, free: &Id) -> Finding {
    ID_DUPLICATE
        .at(source.at(repeat), format!("{id} is defined twice"))
        .id(id)
        .label("defined again here")
        .related(source.at(first), "first defined here")
        .help(format!("give the newer one a fresh number, such as {free}"))
}

/// Reports each ID that comes a second time among the definitions of one file.
pub fn duplicates<'a>(
    source: &Arc<Source>,
    defined: impl Iterator<Item = (&'a Id, Span)> + Clone,
    out: &mut Vec<Finding>,
) {
    let mut seen = FxHashMap::default();
    let mut free_ids = LazyCell::new(|| FreeIds::of(defined.clone().map(|(id, _)| id)));
    for (id, span) in defined.clone() {
        let first = *seen.entry(id).or_insert(span);
        if first != span {
            out.push(duplicate(source, id, span, first, &free_ids.take(id)));
        }
    }
}

/// `citer` says who cites it and how, as in `TRD-004 satisfies`. `home` is where it should be.
pub fn dangling(
    source: &Arc<Source>,
    cited: &Mention,
    citer: &str,
    home: &str,
    known: &BTreeSet<Id>,
) -> Finding {
    let id = &cited.id;
    let help = match id.nearest(known) {
        Some(nearest) => {
            format!("did you mean {nearest}? If {id} was removed, remove this citation too")
        }
        None => format!("define {id} in {home}, or remove this citation"),
    };
    ID_DANGLING
        .at(source.at(cited.span), format!("{citer} {id}, which {home} does not define"))
        .id(id)
        .subject(citer)
        .label("not defined")
        .help(help)
}

/// Says which of two definitions is the newer, and how to give it another ID.
pub fn explain_duplicates(cx: &Context, known: &mut [Raised]) {
    let mut by_scope: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for raised in known.iter_mut().filter(|raised| *raised.finding.rule == ID_DUPLICATE) {
        let scope = cx.index.get(raised.finding.at.path()).and_then(|own| cx.index.scope_of(own));
        by_scope.entry(scope).or_default().push(raised);
    }
    for (scope, duplicates) in by_scope {
        let Some(scope) = scope.map(|scope| &cx.index.scopes[scope]) else { continue };
        let base = cx.bases.first().and_then(|base| base.scope(scope));
        let mut free = FreeIds::of(scope.ids().chain(base.into_iter().flat_map(Scope::ids)));
        let items = scope.items().map(|item| ((item.document.path(), item.definition.span), item));
        let items: FxHashMap<_, _> = items.collect();
        let mut may_be_mistyped = true;
        for Raised { finding, is_new } in duplicates {
            let item_at = |at: &Location| items.get(&(at.path(), at.span)).copied();
            let first = finding.related.first().and_then(|first| item_at(&first.at));
            let Some((repeat, first)) = item_at(&finding.at).zip(first) else { continue };
            let in_base = base.and_then(|base| base.get(repeat.id()));
            let was_there = in_base.is_some_and(|old| old.is_written_as(repeat));
            if scope.numbering() == Numbering::Written {
                let newer = if was_there { first } else { repeat };
                finding.help = Some(give_fresh_id(newer, &free.take(newer.id())));
            }
            if *is_new && cx.settings.blocks(finding) && std::mem::take(&mut may_be_mistyped) {
                explain_mistyped(cx, scope, finding);
            }
        }
    }
}

/// A mistyped ID doubles one and loses another. What cites the lost one follows from the duplicate.
fn explain_mistyped(cx: &Context, scope: &Scope, duplicate: &mut Finding) {
    let bases = cx.bases_of(scope);
    let Some(base) = bases.first() else { return };
    let comparison = Comparison::between(base.scope, scope);
    let mut moves = comparison.moved().map(|(old, new)| (old.id(), new.id()));
    let lost = moves.find(|(old, new)| duplicate.ids == [new.as_str()] && scope.get(old).is_none());
    let Some((lost, _)) = lost else { return };
    duplicate.help =
        Some(format!("one of the two was {lost} in {}: give it that ID back", base.name));
    let within = if scope.is_folder { &*scope.path } else { "" };
    duplicate.effect = Some(Effect::LostId { id: lost.to_string(), within: within.into() });
}
