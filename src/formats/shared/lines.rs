//! The definitions in one list item or paragraph, in a PRD or any other format.

use crate::formats::shared::outline::continues_a_mention;
use crate::model::id::{Definition, IdKind, Mention, STANDARD};
use crate::text::markdown::{Block, Mark, Text, strip_separator};
use crate::text::source::Span;

/// What a list item or paragraph defines: each of its lines that starts with an ID and a separator,
/// up to the next such line.
pub fn definitions_in(block: &Block) -> Vec<Definition> {
    let text = &block.text;
    let mut starts = Vec::new();
    for (number, line) in text.lines().enumerate() {
        // After a first line that is prose, an ID starts a line only because the text wrapped there.
        let bold = text.opening(line, &Mark::Strong).is_some();
        if (number == 0 || bold || (block.is_paragraph() && !starts.is_empty()))
            && let Some((mention, wording)) =
                opening(text, line, block.is_item() && number == 0, bold)
        {
            starts.push((mention, Span::of(line, text).start, Span::of(wording, text).start));
        }
    }
    let ends: Vec<_> = starts.iter().skip(1).map(|start| start.1).chain([text.len()]).collect();
    let definitions = starts.into_iter().zip(ends);
    definitions
        .map(|((mention, _, from), to)| Definition::new(mention, text, &text[from..to]))
        .collect()
}

fn opening<'a>(text: &Text, line: &'a str, item: bool, bold: bool) -> Option<(Mention, &'a str)> {
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '(');
    let (mention, rest) = STANDARD.leading(text, line)?;
    let rest = rest.trim_start_matches(']');
    let kind = mention.id.kind();
    if !matches!(kind, IdKind::Criterion | IdKind::Requirement) || continues_a_mention(rest) {
        return None;
    }
    let sentence =
        || rest.trim_start().starts_with(char::is_uppercase) || rest.trim().is_empty() && bold;
    let bare = kind == IdKind::Criterion && (item || bold) && sentence();
    Some((mention, strip_separator(rest).or(bare.then_some(rest))?))
}
