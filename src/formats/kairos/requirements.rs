//! `01-requirements.md`: its sections and use cases.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::criteria::{CriteriaList, Criterion, criteria_in, stated_in, tells_of_the_past};
use super::slices::Slices;
use crate::model::facts::Unread;
use crate::model::id::{Citation, Definition, Id, IdKind, Mention};
use crate::syntax::schemes::STANDARD;
use crate::text::markdown::{self, Block, Markdown, Section, Text, heading_name, strip_separator};
use crate::text::prose::quote;
use crate::text::source::Span;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Requirements {
    /// The folded name of each heading.
    pub sections: Vec<String>,
    pub criteria: Vec<Criterion>,
    /// Criteria that have no ID, with their text.
    pub unnumbered: Vec<(Span, String)>,
    /// Criteria that are written only outside Success Criteria, by ID, each with its heading.
    pub misplaced: Vec<(Mention, String)>,
    pub use_cases: Vec<Definition>,
    pub slices: Option<Slices>,
    /// The ledger's rows that the Constraints section points to.
    pub constraints: Vec<Citation>,
    /// An ID that the Outcome Criterion should not have.
    pub outcome_id: Option<Mention>,
    /// It was written before criteria had IDs.
    pub legacy: bool,
}

impl Requirements {
    pub fn read(markdown: &Markdown) -> Self {
        let headings = markdown.blocks.iter().filter(|block| block.is_heading());
        let mut found = Self {
            sections: headings.map(|block| heading_name(&block.text)).collect(),
            ..Self::default()
        };
        let named =
            |name: &'static str| markdown.sections(move |heading| is_section(heading, name));
        let own = |name| named(name).flat_map(|section| section.own_blocks());

        // A subsection of Scope may quote the issue's own "success criteria".
        let level = |section: &Section| section.heading.heading_level();
        let top = named("success criteria").filter_map(|section| level(&section)).min();
        let mut list = CriteriaList::default();
        for section in named("success criteria").filter(|section| level(section) == top) {
            // Headings of mixed levels can put the next sections inside this one.
            let inside = |block: &&Block| !block.is_heading() || !follows_criteria(&block.text);
            list.read(&section.blocks[..section.blocks.iter().take_while(inside).count()]);
        }
        (found.criteria, found.unnumbered) = (list.criteria, list.unnumbered);
        if !found.has("success criteria") {
            // The missing heading is the one finding. What cites the criteria still resolves.
            let mut repeats = false;
            for block in &markdown.blocks {
                if block.heading_level().is_some_and(|level| level <= 2) {
                    repeats = is_section(&heading_name(&block.text), "scope contract");
                }
                found.criteria.extend(criteria_in(block, |_| false).filter(|_| !repeats));
            }
        }
        found.use_cases = use_cases(named("use cases").flat_map(|own| own.blocks), markdown);
        found.slices = named("slices").find_map(|section| Slices::read(section.own_blocks()));
        found.constraints = own("constraints")
            .filter(|block| block.text.contains("constraints.md"))
            .flat_map(|block| STANDARD.citations(&block.text, &block.text, IdKind::Constraint))
            .collect();
        found.outcome_id = own("outcome criterion")
            .find_map(|block| STANDARD.leading(&block.text, &block.text))
            .filter(|(mention, rest)| {
                mention.id.kind() == IdKind::Criterion && strip_separator(rest).is_some()
            })
            .map(|(mention, _)| mention);
        found.misplaced = found.misplaced_in(markdown);
        let old_layout =
            own("constraints").any(|block| block.table().is_some()) || !found.has("summary");
        found.legacy = old_layout && found.criteria.is_empty() && !found.unnumbered.is_empty();
        found
    }

    fn misplaced_in(&self, markdown: &Markdown) -> Vec<(Mention, String)> {
        let defined = self.criteria.iter().map(|criterion| &criterion.definition.id);
        let outcome = self.outcome_id.iter().map(|mention| &mention.id);
        let mut seen: FxHashSet<_> = defined.chain(outcome).cloned().collect();
        let (mut misplaced, mut heading) = (Vec::new(), "");
        // The level of the open section that only goes over criteria, present or past.
        let mut recap: Option<usize> = None;
        for block in &markdown.blocks {
            if let Some(level) = block.heading_level() {
                let name = heading_name(&block.text);
                let recaps = is_section(&name, "scope contract") || tells_of_the_past(&name);
                recap = recap.filter(|&open| open < level).or(recaps.then_some(level));
                if !STANDARD.starts_with_id(&block.text) {
                    heading = &block.text;
                }
            }
            for Criterion { definition, .. } in stated_in(block).filter(|_| recap.is_none()) {
                if !definition.is_placeholder && seen.insert(definition.id.clone()) {
                    misplaced.push((definition.mention(), heading.to_owned()));
                }
            }
        }
        misplaced.sort_by(|one, other| one.0.id.cmp(&other.0.id));
        misplaced
    }

    pub fn is_misplaced(&self, id: &Id) -> bool {
        self.misplaced.binary_search_by(|(mention, _)| mention.id.cmp(id)).is_ok()
    }

    pub fn unread(&self) -> impl Iterator<Item = Unread> {
        self.misplaced.iter().map(|(Mention { id, span }, heading)| Unread {
            span: *span,
            subject: "misplaced criterion".into(),
            message: format!("{id} stands under {}, so it was not read", quote(heading)),
            help: "move it under `## Success Criteria`, the only place where KAIROS looks".into(),
        })
    }

    pub fn has(&self, section: &str) -> bool {
        self.sections.iter().any(|heading| is_section(heading, section))
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.use_cases.iter().chain(self.criteria.iter().map(|criterion| &criterion.definition))
    }
}

/// A heading may go on after the section's name, as in `Success Criteria (EARS)`.
fn is_section(heading: &str, name: &str) -> bool {
    let longer = name == "scope" && heading.starts_with("scope contract");
    !longer
        && heading.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

fn follows_criteria(heading: &str) -> bool {
    let name = heading_name(heading);
    ["outcome criterion", "integration points"].iter().any(|section| is_section(&name, section))
}

/// The use cases that any heading defines, and then those that only a line of `section` does.
fn use_cases<'a>(section: impl Iterator<Item = &'a Block>, markdown: &Markdown) -> Vec<Definition> {
    let define = |text: &Text, line: &str| {
        let (mention, rest) =
            STANDARD.leading(text, line.trim_start_matches(|c: char| !c.is_alphabetic()))?;
        let title = strip_separator(rest).filter(|_| mention.id.kind() == IdKind::UseCase)?;
        Some(Definition::new(mention, text, title))
    };
    let mut headed: Vec<Definition> = Vec::new();
    let mut open_level = 0;
    for (index, block) in markdown.blocks.iter().enumerate() {
        let Some(level) = block.heading_level() else { continue };
        let Some(mut use_case) = define(&block.text, &block.text) else { continue };
        // `#### UC-1: alternate flow`, under UC-1, is part of it.
        if level > open_level && headed.last().is_some_and(|open| open.id == use_case.id) {
            continue;
        }
        open_level = level;
        let flow = markdown.blocks[index + 1..].iter().take_while(|block| !block.is_heading());
        for line in flow.flat_map(|block| block.text.lines()) {
            use_case.add_detail(markdown::labelled(line).map_or(line, |field| field.value));
        }
        headed.push(use_case);
    }
    let mut lined: Vec<Definition> = Vec::new();
    for block in section.filter(|block| !block.is_heading() && block.depth == 0) {
        let before = lined.len();
        for line in block.text.lines() {
            match (define(&block.text, line), lined[before..].last_mut()) {
                (Some(use_case), _) => lined.push(use_case),
                (None, Some(wrapped)) => wrapped.continue_text(line),
                (None, None) => {}
            }
        }
    }
    let in_full: FxHashSet<_> = headed.iter().map(|use_case| use_case.id.clone()).collect();
    headed.extend(lined.into_iter().filter(|use_case| !in_full.contains(&use_case.id)));
    headed
}
