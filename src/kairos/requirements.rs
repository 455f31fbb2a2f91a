//! `01-requirements.md`: its criteria, use cases and slices.

use super::columns;
use super::slices::Slices;
use crate::id::{self, Definition, IdKind, Mention};
use crate::markdown::{self, Block, Markdown, Row, Text, heading_name, strip_separator};
use crate::source::Span;
use crate::trace::prd::definitions_in;

#[derive(Debug, Default)]
pub struct Requirements {
    /// The folded name of each heading.
    pub sections: Vec<String>,
    pub criteria: Vec<Criterion>,
    /// Criteria that have no ID, with their text.
    pub unnumbered: Vec<(Span, String)>,
    pub use_cases: Vec<Definition>,
    pub slices: Option<Slices>,
    /// An ID that the Outcome Criterion should not have.
    pub outcome_id: Option<Mention>,
    /// It was written before criteria had IDs.
    pub legacy: bool,
}

#[derive(Debug)]
pub struct Criterion {
    pub definition: Definition,
    pub use_cases: Vec<Mention>,
}

impl Requirements {
    pub fn read(markdown: &Markdown) -> Self {
        let headings = markdown.blocks.iter().filter(|block| block.heading_level().is_some());
        let mut found = Self {
            sections: headings.map(|block| heading_name(&block.text)).collect(),
            ..Self::default()
        };
        let named =
            |name: &'static str| markdown.sections(move |heading| is_section(heading, name));
        let own = |name| named(name).flat_map(|section| section.own_blocks());

        for section in named("success criteria") {
            // Headings of mixed levels can put the next sections inside this one.
            let inside =
                |block: &&Block| block.heading_level().is_none() || !follows_criteria(&block.text);
            found
                .read_criteria(&section.blocks[..section.blocks.iter().take_while(inside).count()]);
        }
        if !found.has("success criteria") {
            // The missing heading is the one finding. What cites the criteria still resolves.
            let mut repeats = false;
            for block in &markdown.blocks {
                if block.heading_level().is_some_and(|level| level <= 2) {
                    repeats = is_section(&heading_name(&block.text), "scope contract");
                }
                found.criteria.extend(criteria_in(block).filter(|_| !repeats));
            }
        }
        found.use_cases =
            use_cases(named("use cases").flat_map(|section| section.blocks), markdown);
        found.slices = named("slices").find_map(|section| Slices::read(section.own_blocks()));
        found.outcome_id = own("outcome criterion")
            .find_map(|block| id::leading(&block.text, &block.text))
            .filter(|(mention, rest)| {
                mention.id.kind() == IdKind::Criterion && strip_separator(rest).is_some()
            })
            .map(|(mention, _)| mention);
        let old_layout =
            own("constraints").any(|block| block.table().is_some()) || !found.has("summary");
        found.legacy = old_layout && found.criteria.is_empty() && !found.unnumbered.is_empty();
        found
    }

    pub fn has(&self, section: &str) -> bool {
        self.sections.iter().any(|heading| is_section(heading, section))
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.use_cases.iter().chain(self.criteria.iter().map(|criterion| &criterion.definition))
    }

    fn read_criteria(&mut self, blocks: &[Block]) {
        let mut under_criterion = None;
        // A list that a sentence such as `Not covered:` introduces, until it shows itself to be criteria.
        let mut aside: Option<Vec<(Span, String)>> = None;
        for (index, block) in blocks.iter().enumerate() {
            under_criterion = under_criterion.filter(|&depth| block.depth > depth);
            let before = self.criteria.len();
            if block.depth == 0 && !block.is_item() {
                aside = (before > 0 && block.text.trim_end().ends_with(':')).then(Vec::new);
            }
            self.criteria.extend(criteria_in(block));
            let rows = block.table().into_iter().flat_map(|table| &table.rows);
            self.criteria.extend(rows.filter_map(criterion_in_row));
            let introduces = || {
                markdown::nested(blocks, index).iter().any(|inner| id::starts_with_id(&inner.text))
            };
            match (self.criteria.len() > before, self.criteria.last_mut()) {
                (true, _) => {
                    under_criterion = block.is_item().then_some(block.depth);
                    self.unnumbered.extend(aside.take().unwrap_or_default());
                }
                (false, Some(last)) if under_criterion.is_some() => {
                    last.definition.add_detail(&block.text)
                }
                _ if block.is_item()
                    && block.depth == 0
                    && !block.text.trim().is_empty()
                    && !introduces() =>
                {
                    let mentions_one = id::starts_with_id(columns::words(&block.text));
                    let says_none = crate::vocabulary::strip_word(&block.text, "none").is_some();
                    if !mentions_one && !says_none {
                        let list = aside.as_mut().filter(|_| !block.text.contains("shall"));
                        list.unwrap_or(&mut self.unnumbered)
                            .push((block.text.span(), crate::prose::one_line(&block.text)));
                    }
                }
                _ => {}
            }
        }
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

/// The use cases named in parentheses: `(UC-1, UC-2)`.
fn tags(text: &Text, part: &str) -> Vec<Mention> {
    let enclosed = part.split('(').skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let tagged = enclosed
        .filter(|inside| id::starts_with_id(inside))
        .flat_map(|inside| id::mentions(text, inside));
    tagged.filter(|mention| mention.id.kind() == IdKind::UseCase).collect()
}

fn criteria_in(block: &Block) -> impl Iterator<Item = Criterion> {
    let mut definitions = definitions_in(block);
    // In this list even a bare `AC-3 the file …` is a definition.
    if definitions.is_empty() && block.is_item() && block.depth == 0 {
        let start = id::leading(&block.text, &block.text).filter(|(_, rest)| rest.starts_with(' '));
        let start = start.filter(|(_, rest)| {
            !rest.split(' ').take(3).any(|word| ["is", "was", "and", "has"].contains(&word))
        });
        definitions
            .extend(start.map(|(mention, rest)| Definition::new(mention, &block.text, rest)));
    }
    definitions.retain(|definition| definition.id.kind() == IdKind::Criterion);
    let ends: Vec<_> =
        definitions.iter().skip(1).map(|next| next.span.start).chain([usize::MAX]).collect();
    let mut tags = tags(&block.text, &block.text).into_iter().peekable();
    definitions.into_iter().zip(ends).map(move |(definition, end)| Criterion {
        definition,
        use_cases: std::iter::from_fn(|| tags.next_if(|tag| tag.span.start < end)).collect(),
    })
}

fn criterion_in_row(row: &Row) -> Option<Criterion> {
    let (first, text) = (&row.cell(0)?.text, &row.cell(1)?.text);
    let (mention, _) =
        id::leading(first, first).filter(|(mention, _)| mention.id.kind() == IdKind::Criterion)?;
    Some(Criterion {
        definition: Definition::new(mention, text, text),
        use_cases: tags(text, text),
    })
}

fn use_cases<'a>(section: impl Iterator<Item = &'a Block>, markdown: &Markdown) -> Vec<Definition> {
    let define = |text: &Text, line: &str| {
        let (mention, rest) =
            id::leading(text, line.trim_start_matches(|c: char| !c.is_alphabetic()))?;
        let title = strip_separator(rest).filter(|_| mention.id.kind() == IdKind::UseCase)?;
        Some(Definition::new(mention, text, title))
    };
    let mut headed = Vec::new();
    for (index, block) in
        markdown.blocks.iter().enumerate().filter(|(_, block)| block.heading_level().is_some())
    {
        let Some(mut use_case) = define(&block.text, &block.text) else { continue };
        let flow = markdown::section_at(&markdown.blocks, index)
            .into_iter()
            .flat_map(|section| section.own_blocks());
        for line in flow.flat_map(|block| block.text.lines()) {
            use_case.add_detail(markdown::labelled(line).map_or(line, |field| field.value));
        }
        headed.push(use_case);
    }
    let mut lined: Vec<Definition> = Vec::new();
    for block in section.filter(|block| block.heading_level().is_none() && block.depth == 0) {
        let before = lined.len();
        for line in block.text.lines() {
            match (define(&block.text, line), lined[before..].last_mut()) {
                (Some(use_case), _) => lined.push(use_case),
                (None, Some(wrapped)) => wrapped.text = format!("{} {line}", wrapped.text),
                (None, None) => {}
            }
        }
    }
    let in_full: rustc_hash::FxHashSet<_> =
        headed.iter().map(|use_case| use_case.id.clone()).collect();
    headed.extend(lined.into_iter().filter(|use_case| !in_full.contains(&use_case.id)));
    headed
}
