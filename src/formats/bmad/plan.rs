//! A PRD or an epics file: its requirements, epics and stories.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::format::{PAGE, PLAN};
use super::ids::{self, EPIC, GRAMMAR, REQUIREMENTS, STORY};
use super::place;
use crate::error::Result;
use crate::formats::File;
use crate::formats::project::Change;
use crate::model::document::Document;
use crate::model::finding::{Finding, Raised};
use crate::model::id::{Citation, Definition, FreeIds, Id, IdKind, Mention};
use crate::model::reference::Role;
use crate::rules::ids::{ID_DUPLICATE, duplicate};
use crate::syntax::lists::{Leading, Notation};
use crate::syntax::numbers::prefix_of;
use crate::syntax::page::Page;
use crate::syntax::wording::{Word, Wording};
use crate::syntax::written;
use crate::text::markdown::{Block, Markdown, Text, fold, section_at, strip_separator};
use crate::text::path::{self, is_named};
use crate::text::phrases::is_among;
use crate::text::prose::join;
use crate::text::source::{Source, Span};

#[derive(Debug, Serialize, Deserialize)]
pub struct Plan {
    /// Otherwise it is an epics file, whose requirements are copies.
    pub is_prd: bool,
    pub product: String,
    /// A PRD's definitions, or the requirements that an epics file lists again.
    pub gists: Vec<Gist>,
    /// The requirements that each epic says it covers.
    pub covers: Vec<(Id, Citation)>,
    /// Each story whose number an earlier one has, with the place of that one.
    repeats: Vec<(Mention, Span)>,
}

/// What is compared of a requirement, to tell which PRD some epics were made from.
#[derive(Debug, Serialize, Deserialize)]
pub struct Gist {
    pub id: Id,
    pub folded: String,
    /// The words of its text, and of its details.
    pub words: [Vec<Word>; 2],
}

impl Gist {
    fn of(Definition { id, text, details, .. }: &Definition) -> Self {
        let folded = fold(if text.is_empty() { details } else { text });
        let words = [text, details].map(|own| Wording::of([own.as_str()]).content);
        Self { id: id.clone(), folded, words }
    }
}

/// What tells a repeated story from any other duplicate.
const REPEATED_STORY: &str = "story";

impl Plan {
    /// A plan often keeps an epic that was dropped beside the one that took its number, so this
    /// only informs, unless `block_new_repeats` finds that the change at hand did it.
    pub fn repeated_stories(&self, document: &Document) -> impl Iterator<Item = Finding> {
        let mut free = FreeIds::of(document.ids.iter().map(|own| &own.id));
        self.repeats.iter().map(move |(Mention { id, span }, first)| {
            let finding = duplicate(&document.source, id, *span, *first, &free.take(id));
            finding.nit_if(true).subject(REPEATED_STORY)
        })
    }
}

pub fn block_new_repeats(change: &Change, known: &mut [Raised]) -> Result<Vec<Raised>> {
    let is_new_file = |path: &str| change.cx.bases.iter().all(|base| base.document(path).is_none());
    for Raised { finding, .. } in known.iter_mut().filter(|raised| raised.is_new) {
        if *finding.rule == ID_DUPLICATE && finding.subject == REPEATED_STORY {
            finding.cap_at_nit = is_new_file(finding.at.path());
        }
    }
    Ok(Vec::new())
}

/// `None` when it is no such file, or nothing shows that it is BMAD's.
pub fn read(source: &Arc<Source>, markdown: &Markdown) -> Option<File> {
    let (path, blocks) = (&*source.path, markdown.blocks.as_slice());
    let is_prd = place::is_prd(path) && !place::may_be_epics(path);
    if is_report(path) || !is_prd && !place::may_be_epics(path) {
        return None;
    }
    let mut definitions = epics_and_stories(blocks);
    let has = |kind| definitions.iter().any(|own| own.id.kind() == kind);
    let (has_epics, has_stories) = (has(EPIC), has(STORY));
    let mut candidates = written::candidates(&source.text, blocks, &REQUIREMENTS);
    // `FR1: Epic 2` is a line of the coverage map.
    candidates.retain(|own| ids::epic(&own.definition.text).is_none());
    candidates.retain(|own| !ids::is_capability(&own.definition.id));
    let is_tagged = |id: &Id| prefix_of(id).trim_end_matches('-').contains('-');
    let mut seen = FxHashSet::default();
    let (requirements, restated): (Vec<_>, Vec<_>) =
        written::choose(candidates).into_iter().partition(|own| {
            let is_added = own.id.kind() == IdKind::Requirement && is_tagged(&own.id);
            is_prd || is_added && seen.insert(own.id.clone())
        });
    let is_evident = match is_prd {
        true if requirements.is_empty() => has_stories && has_epics,
        true => has_stories || is_evident_prd(source, markdown, &requirements),
        false => has_stories && (has_epics || place::is_output(path) || place::is_shard(path)),
    };
    if !is_evident || has_standard_ids(blocks) {
        return None;
    }
    let (mut firsts, mut repeats) = (FxHashMap::default(), Vec::new());
    definitions.retain(|Definition { id, span, .. }| {
        let first = *firsts.entry(id.clone()).or_insert(*span);
        repeats.extend((first != *span).then(|| (Mention { id: id.clone(), span: *span }, first)));
        first == *span
    });
    definitions.extend(requirements);
    let gists = if is_prd { &definitions } else { &restated }.iter().map(Gist::of).collect();
    let plan =
        Plan { is_prd, product: place::product(path), gists, covers: covers(blocks), repeats };
    Some(File::new(Document::new(source, &PLAN, page(blocks).facts(definitions)), plan))
}

/// A product's `SPEC.md`. `None` when it defines no capability.
pub fn spec(source: &Arc<Source>, markdown: &Markdown) -> Option<File> {
    let blocks = place::is_product_spec(&source.path).then_some(&markdown.blocks)?;
    let mut candidates = written::candidates(&source.text, blocks, &REQUIREMENTS);
    candidates.retain(|own| ids::is_capability(&own.definition.id));
    let definitions = Some(written::choose(candidates)).filter(|found| !found.is_empty())?;
    Some(Document::new(source, &PLAN, page(blocks).facts(definitions)).into())
}

/// A report on a PRD or an epic restates it.
fn is_report(path: &str) -> bool {
    const WORDS: &str =
        "report validation review retro retrospective context proposal reconcile addendum";
    let name = path::stem(path);
    let is_titled = name.starts_with("epic-") && place::is_shard(path);
    name.starts_with("tech-spec")
        || !is_titled && path::words(path).any(|word| is_among(&word.to_lowercase(), WORDS))
}

/// `REQ-001` marks a PRD that TRDs are traced to.
pub fn has_standard_ids(blocks: &[Block]) -> bool {
    let mut texts = blocks.iter().flat_map(Block::texts);
    texts.any(|text| text.trim_start_matches(|c: char| !c.is_alphabetic()).starts_with("REQ-"))
}

fn is_evident_prd(source: &Source, markdown: &Markdown, requirements: &[Definition]) -> bool {
    let front_matter = markdown.front_matter.map_or("", |span| source.slice(span));
    let is_its_own = |name: &str| matches!(name, "goals and background context" | "epic list");
    let is_split =
        || place::is_shard(&source.path) && path::stem(&source.path).ends_with("requirements");
    place::is_output(&source.path)
        || front_matter.contains("stepsCompleted")
        || markdown.sections(is_its_own).next().is_some()
        || is_split() && requirements.iter().all(|own| matches!(prefix_of(&own.id), "FR" | "NFR"))
}

/// Any other file of BMAD's, which only cites.
pub fn other(source: &Arc<Source>, markdown: &Markdown) -> Option<File> {
    let (path, blocks) = (&*source.path, markdown.blocks.as_slice());
    let is_contents = place::is_shard(path)
        && (is_named(path, "index.md") || path::stem(path).ends_with("epic-list"));
    if !is_contents && !place::is_output(path) || place::is_prd(path) && has_standard_ids(blocks) {
        return None;
    }
    let page = page(blocks);
    let names_epics = page.references.iter().any(|own| own.citation.first.id.kind() == EPIC);
    (place::is_output(path) || names_epics)
        .then(|| Document::new(source, &PAGE, page.facts(Vec::new())).into())
}

fn page(blocks: &[Block]) -> Page {
    let mut page = Page::default();
    for text in blocks.iter().flat_map(Block::texts) {
        add_planned(&mut page, text, None, GRAMMAR.all_in(text));
    }
    page
}

/// Stories and epics are added as work goes on, often with no word in the plan, so only requirements
/// have to exist.
pub fn add_planned(page: &mut Page, text: &Text, task: Option<usize>, found: Vec<Citation>) {
    let first = page.references.len();
    page.add(text, task, Role::Prose, found);
    for own in page.references[first..].iter_mut().filter(|own| own.role == Role::Prose) {
        if [STORY, EPIC].contains(&own.citation.first.id.kind()) {
            own.role = Role::Field;
        }
    }
}

/// The epic or story that a heading is about, and its title.
pub fn headed(text: &Text) -> Option<(Leading<'_>, &str)> {
    let title = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let found = ids::story(title).or_else(|| ids::epic(title))?;
    let rest = found.rest.trim_start();
    let title = strip_separator(rest).filter(|_| !found.rest.starts_with(['-', '–']));
    let is_titled =
        rest.is_empty() || rest.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase());
    Some((found, title.or(is_titled.then_some(rest))?))
}

/// A list of epics repeats their headings, and a summary may repeat a story's. The heading with the
/// most under it defines, and only a second story that is written out in full is a duplicate.
fn epics_and_stories(blocks: &[Block]) -> Vec<Definition> {
    let mut found: Vec<(Definition, usize, bool)> = Vec::new();
    let mut places: FxHashMap<Id, usize> = FxHashMap::default();
    for (index, block) in blocks.iter().enumerate().filter(|(_, block)| block.is_heading()) {
        let Some((id, title)) = headed(&block.text) else { continue };
        let Some(section) = section_at(blocks, index) else { continue };
        let mut definition = Definition::new(id.mention(&block.text), &block.text, title);
        let own = if id.id.kind() == STORY { section.blocks } else { section.own_blocks() };
        own.iter().for_each(|block| definition.describe(&block.text));
        let is_full = id.id.kind() == STORY && own.iter().any(crate::syntax::criteria::is_label);
        let size = section.blocks.len();
        let place = *places.entry(id.id).or_insert(found.len());
        match found.get_mut(place) {
            Some((first, _, was_full))
                if !(*was_full && is_full) || fold(&first.text) == fold(title) =>
            {
                if size > found[place].1 {
                    found[place] = (definition, size, is_full);
                }
            }
            _ => found.push((definition, size, is_full)),
        }
    }
    found.into_iter().map(|(definition, ..)| definition).collect()
}

/// From `FR1: Epic 2` in a coverage map, and from `FRs covered: FR1` under an epic.
fn covers(blocks: &[Block]) -> Vec<(Id, Citation)> {
    let (mut found, mut under) = (Vec::new(), None);
    for block in blocks {
        if block.is_heading() {
            under = headed(&block.text).map(|(own, _)| own.id).filter(|id| id.kind() == EPIC);
        }
        let is_read = block.texts().any(|text| text.contains("FR"));
        let rows = block.rows().map(|row| join(row.cells.iter().map(|cell| cell.value()), " | "));
        for line in block.text.lines().map(String::from).chain(rows).filter(|_| is_read) {
            let cited = GRAMMAR.all_in(&Text::verbatim(&line, 0));
            let first = |kind| cited.iter().position(|own| own.first.id.kind() == kind);
            let (epic, listed) = match (first(IdKind::Requirement), first(EPIC)) {
                _ if line.starts_with("FRs") || line.starts_with("NFRs") => {
                    (under.clone(), cited.len())
                }
                (Some(0), Some(epic)) if cited[0].first.span.start == 0 => {
                    (Some(cited[epic].first.id.clone()), epic)
                }
                _ => continue,
            };
            let listed = cited.into_iter().take(listed);
            let listed = listed.filter(|own| own.first.id.kind() == IdKind::Requirement);
            found.extend(listed.filter_map(|own| Some((epic.clone()?, own))));
        }
    }
    found
}
