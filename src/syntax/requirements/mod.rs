//! The reader of requirements and criteria in any scheme: `FR-1.1`, `LEX-01` or `R1`.
//!
//! `walk` collects the lines that start with an ID, `family` decides which of them are requirements,
//! and `repeats` which line defines each.

mod candidate;
pub mod family;
pub mod prefilter;
pub mod prose;
pub mod purpose;
mod repeats;
mod restarts;
mod rows;
mod topic;
mod walk;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use self::candidate::{Candidate, Shape};
pub use self::candidate::{extends, is_standard};
use self::family::FamilyJudge;
use self::repeats::Occurrence;
pub use self::repeats::shares_most_words;
use self::walk::Walk;
use crate::model::facts::{Facts, Lookalike, Purpose, RaggedRow};
use crate::model::id::{Definition, Families, IdKind, Mention};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::Markdown;
use crate::text::source::Source;

/// What is known of a file before it is read.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub families: &'a Families,
    /// `include` names it.
    pub is_included: bool,
    /// It is known to be a PRD, where `REQ` and `AC` count wherever they stand.
    pub is_prd: bool,
}

pub fn read(source: &Source, markdown: &Markdown, setting: Setting) -> Facts {
    let Setting { families, is_included, is_prd } = setting;
    let purpose = match purpose::of(&source.path, markdown.title().map_or("", |title| title)) {
        purpose if is_included && purpose != Purpose::Matrix => Purpose::Included,
        Purpose::Unnamed if is_prd => Purpose::Filed,
        purpose => purpose,
    };
    let Walk { candidates, matrices, .. } = Walk::over(&source.text, &markdown.blocks, families);
    let rejections = FamilyJudge { purpose, is_prd, families }.rejections(&candidates);
    let (mut kept, mut rejected) = partition(candidates, rejections);
    restarts::qualify(&mut kept);
    let occurrences = repeats::occurrences(&kept);
    absorb_repeats(&mut kept, &occurrences);
    set_parents(&mut kept, &occurrences);

    let (mut definitions, mut tables) = (Vec::new(), Vec::new());
    for (candidate, role) in kept.into_iter().zip(occurrences) {
        match role {
            Occurrence::Defines => {
                tables.extend(candidate.table.filter(|_| is_width_checked(&candidate)));
                definitions.push(candidate.definition);
            }
            Occurrence::Repeats(_) => {}
            Occurrence::Mentions(reason) => rejected.push((candidate, reason.into())),
        }
    }
    let tables = tables.into_iter().dedup().filter_map(|at| markdown.blocks[at].table());
    definitions.sort_by_key(|definition| definition.id.kind() == IdKind::Criterion);
    let ids = definitions.iter().map(Definition::mention).collect();
    let matrices = if purpose == Purpose::Matrix { markdown.tables().collect() } else { matrices };
    let ragged_rows = RaggedRow::all_in(tables);
    let mut facts =
        Facts { purpose: Some(purpose), definitions, ids, ragged_rows, ..Facts::default() };
    prose::add_cells(&mut facts, source, &matrices, families);
    let cited: FxHashSet<_> = facts.references.iter().map(|own| own.citation.first.span).collect();
    let lookalike = |(one, reason): (Candidate, String)| {
        let Definition { id, span, text, .. } = one.definition;
        let text = (!cited.contains(&span)).then_some(text);
        Lookalike { mention: Mention { id, span }, text, reason }
    };
    facts.lookalikes = rejected.into_iter().map(lookalike).collect();
    if purpose != Purpose::Record {
        prose::add_text(&mut facts, source, markdown, families);
    }
    facts
}

/// A row's width is judged where a TRD rests on the row. Elsewhere the text is read from one cell, and
/// a stray `|` among the others is not worth a blocked commit.
fn is_width_checked(candidate: &Candidate) -> bool {
    let Definition { id, parent, .. } = &candidate.definition;
    is_standard(id) && (!candidate.is_criterion() || parent.as_ref().is_some_and(is_standard))
}

/// Those that are kept, each under the nearest kept one above it; and the others, with why.
fn partition<'a>(
    candidates: Vec<Candidate<'a>>,
    rejections: Vec<Option<String>>,
) -> (Vec<Candidate<'a>>, Vec<(Candidate<'a>, String)>) {
    let (mut kept, mut rejected) = (Vec::new(), Vec::new());
    let mut nearest_kept: Vec<Option<usize>> = Vec::new();
    for (mut candidate, rejection) in candidates.into_iter().zip(rejections) {
        candidate.owner = candidate.owner.and_then(|owner| nearest_kept[owner]);
        nearest_kept.push(if rejection.is_none() { Some(kept.len()) } else { candidate.owner });
        match rejection {
            None => kept.push(candidate),
            Some(reason) => rejected.push((candidate, reason)),
        }
    }
    (kept, rejected)
}

/// A part adds to the text of its whole, and an index may be what says that a requirement is put off.
fn absorb_repeats(candidates: &mut [Candidate], occurrences: &[Occurrence]) {
    for (index, role) in occurrences.iter().enumerate() {
        let Occurrence::Repeats(first) = *role else { continue };
        let Ok([first, repeat]) = candidates.get_disjoint_mut([first, index]) else { continue };
        let (whole, said) = (&mut first.definition, &repeat.definition);
        if repeat.is_part {
            whole.add_detail(&said.text);
            whole.add_detail(&said.details);
        } else if matches!(repeat.shape, Shape::Row | Shape::Heading) {
            whole.is_deferred |= said.is_deferred;
            whole.priority = whole.priority.take().or(said.priority.clone());
        }
    }
}

/// A criterion belongs to the requirement that its number or its row names, or else that it stands under.
fn set_parents(candidates: &mut [Candidate], occurrences: &[Occurrence]) {
    let defining = occurrences.iter().positions(|role| *role == Occurrence::Defines);
    let defined = defining.map(|at| &candidates[at]).filter(|one| !one.is_criterion());
    let requirements: FxHashMap<_, _> =
        defined.map(|one| (one.id().clone(), one.definition.is_deferred)).collect();
    for index in 0..candidates.len() {
        let one = &candidates[index];
        let above = std::iter::successors(one.owner, |&owner| candidates[owner].owner);
        let padded = || STANDARD.parse(&format!("REQ-{:03}", one.id().owner()?.number()));
        let named = [one.id().owner(), padded(), one.definition.parent.clone()];
        let above = above.map(|owner| candidates[owner].id().clone());
        let mut parents = named.into_iter().flatten().chain(above).filter(|_| one.is_criterion());
        let parent = parents.find_map(|id| requirements.get_key_value(&id));
        let is_deferred = one.owner.is_some_and(|owner| candidates[owner].definition.is_deferred);
        let definition = &mut candidates[index].definition;
        definition.parent = parent.map(|(id, _)| id.clone());
        definition.is_deferred |= parent.map_or(is_deferred, |(_, is_deferred)| *is_deferred);
    }
}
