//! What PRDs and TRDs have in common: a header, recap sections, and lines that start with an ID.

use crate::model::id::IdScheme;
use crate::text::markdown::{
    Block, Labelled, Markdown, Text, bold_fields, fold, heading_name, labelled,
};
use crate::text::phrases::has_word;
use crate::text::source::Span;
use crate::text::vocabulary::after_word;

/// Visits each `Label: value` of a document's header: its front matter, which need not be valid
/// YAML, and its opening blocks. Further down, such lines are examples.
pub fn header_fields(source: &str, markdown: &Markdown, mut visit: impl FnMut(&Text, Labelled)) {
    for line in markdown.front_matter.iter().flat_map(|span| source[span.range()].lines()) {
        let text = Text::verbatim(line, Span::of(line, source).start);
        if let Some(field) = labelled(&text) {
            visit(&text, field);
        }
    }
    for block in header_blocks(markdown) {
        let parts = block.text.lines().flat_map(|line| line.split(" | "));
        for field in parts.filter_map(labelled).chain(bold_fields(&block.text)) {
            visit(&block.text, field);
        }
        let Some(table) = block.table() else { continue };
        for row in table.all_rows() {
            if let [label, value] = row.cells.as_slice() {
                visit(&value.text, Labelled { label: fold(&label.text), value: value.value() });
            }
        }
    }
}

/// Everything before the first section that is not about the document itself.
fn header_blocks(markdown: &Markdown) -> impl Iterator<Item = &Block> {
    const ABOUT: &str = "document metadata information info control references header trd";
    let mut headings = 0;
    markdown.blocks.iter().take_while(move |block| {
        if !block.is_heading() {
            return true;
        }
        headings += 1;
        let is_subtitle = headings == 2 && block.span.start < 400;
        let is_about_it = || has_word(&block.text, ABOUT);
        headings == 1 || is_subtitle || is_about_it()
    })
}

fn ends_with_any(name: &str, endings: &[&str]) -> bool {
    let mut starts = endings.iter().filter_map(|ending| name.strip_suffix(ending));
    starts.any(|rest| rest.is_empty() || rest.ends_with(' '))
}

/// Whether a heading opens the document's own list of changes. `Plan changes` is a subject.
pub fn is_history(heading: &str) -> bool {
    const WHOLE: [&str; 4] = ["changes", "change log", "history", "recent changes"];
    const ENDINGS: [&str; 5] =
        ["changelog", "revision history", "version history", "document history", "change history"];
    let name = heading_name(heading);
    WHOLE.contains(&name.as_str()) || ends_with_any(&name, &ENDINGS)
}

/// Whether a section goes over things that are defined elsewhere, or no longer are. That is a guess,
/// so it makes an ID a mention only where something else defines it.
fn is_recap(name: &str) -> bool {
    const OVERVIEWS: [&str; 4] = ["summary", "index", "open questions", "definition of done"];
    const MAPPINGS: [&str; 5] =
        ["traceability", "matrix", "coverage", "dependency map", "dependency graph"];
    ends_with_any(name, &OVERVIEWS)
        || ends_with_any(name, &MAPPINGS)
        || ends_with_any(name, &["change log", "changes"])
        || is_history(name)
}

/// Whether a heading or label opens remarks on things that are defined elsewhere. Unlike a recap, such
/// a section may be the only place that defines an ID.
fn is_commentary(name: &str) -> bool {
    const WHOLE: [&str; 6] = ["status", "progress", "feedback", "risks", "decisions", "updates"];
    const ENDINGS: [&str; 9] = [
        "notes",
        "questions",
        "clarifications",
        "implementation status",
        "review feedback",
        "test plan",
        "sprint plan",
        "sprint planning",
        "implementation progress",
    ];
    WHOLE.contains(&name)
        || name.starts_with("changes in ")
        || ENDINGS.iter().any(|ending| name.ends_with(ending))
}

/// What a section does with the IDs that open its lines. A subsection does no more than its parent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectionRole {
    Defines,
    Comments,
    Recaps,
}

impl SectionRole {
    pub fn of(heading: &str) -> Self {
        let name = if heading.len() < 80 { heading_name(heading) } else { String::new() };
        match () {
            _ if is_recap(&name) => Self::Recaps,
            _ if is_commentary(&name) => Self::Comments,
            _ => Self::Defines,
        }
    }
}

/// The level and role of each heading above the block being read.
#[derive(Default)]
pub struct HeadingStack(Vec<(usize, SectionRole)>);

impl HeadingStack {
    pub fn enter(&mut self, level: usize, role: SectionRole) {
        self.0.retain(|&(above, _)| above < level);
        self.0.push((level, if level > 1 { role.max(self.role()) } else { SectionRole::Defines }));
    }

    pub fn role(&self) -> SectionRole {
        self.0.last().map_or(SectionRole::Defines, |&(_, role)| role)
    }

    pub fn in_recap(&self) -> bool {
        self.role() == SectionRole::Recaps
    }
}

/// A heading's text without its section number or emoji.
pub fn unnumbered(heading: &str) -> &str {
    heading.trim_start_matches(|c: char| !c.is_alphabetic())
}

/// Whether what follows an ID makes it the start of a list, a range or a sentence about it.
pub fn continues_a_mention(scheme: &IdScheme, rest: &str) -> bool {
    const LINKS: [&str; 5] = ["through", "to", "and", "depends", "thru"];
    let is_short_range = ["..", "…", "–", "~", "〜"]
        .iter()
        .filter_map(|joiner| rest.strip_prefix(joiner))
        .any(|last| last.starts_with(|c: char| c.is_ascii_digit()));
    let rest = rest.trim_start();
    let next = rest.trim_start_matches(['-', '–', '>', '+', '&', '→', '.', '…', '~', '〜', ' ']);
    let is_separator = rest.starts_with("- ") || rest.starts_with("-- ");
    is_short_range
        || rest.starts_with([',', '、', '\'', '’', '/'])
        || LINKS.iter().any(|link| rest.strip_prefix(link).is_some_and(|r| r.starts_with(' ')))
        || next.len() < rest.len() && !is_separator && scheme.starts_with_id(next)
}

/// The first line, outside code and comments, that starts with `prefix` and a number.
pub fn first_lookalike(markdown: &Markdown, prefix: &str) -> Option<Span> {
    let opening = markdown.blocks.iter().filter(|b| b.is_item() || b.is_heading());
    opening.map(|block| &block.text).find_map(|text| {
        let rest = after_word(unnumbered(text), prefix)?;
        let numbered =
            rest.trim_start_matches(['-', '_', ' ', '#']).starts_with(|c: char| c.is_ascii_digit());
        let dated = rest.split(|c: char| !c.is_ascii_digit()).any(|run| run.len() == 4);
        (numbered && !dated).then(|| text.span())
    })
}

/// The ID that a document's header gives it, such as `PRD-2026-014`.
pub fn document_id(source: &str, markdown: &Markdown) -> Option<String> {
    // A PRD's header may also give the ID of its TRD.
    let (mut own, mut of_trd) = (None, None);
    header_fields(source, markdown, |_, field| {
        let id = || {
            Some(field.value.split_whitespace().next()?.trim_matches(['"', '\'', '`']).to_owned())
        };
        match field.label.as_str() {
            "document id" | "prd id" | "doc id" | "id" => own = own.take().or_else(id),
            "trd id" => of_trd = of_trd.take().or_else(id),
            _ => {}
        }
    });
    own.or(of_trd)
}
