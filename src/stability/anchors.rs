//! The anchor that goes with a citation, as in `[1.1](requirements.md#1.1)`, moves when the ID does.

use std::sync::Arc;

use crate::model::finding::Edit;
use crate::model::id::Id;
use crate::text::source::{Source, Span};

/// How far from an ID its anchor is looked for, in each direction.
const NEAR: usize = 300;

/// The edit of the anchor that goes with the ID at `span`, if it spells that ID or its requirement.
pub fn edit(source: &Arc<Source>, span: Span, old: &Id, new: &Id) -> Option<Edit> {
    let anchor = beside(source, span)?;
    let spellings = |id: &Id| {
        let (whole, numbers) =
            (id.as_str(), id.as_str().trim_start_matches(|c: char| !c.is_ascii_digit()));
        // A heading's slug drops the dots.
        let dotted =
            [whole, numbers].map(|own| [own.into(), own.replace('.', "-"), own.replace('.', "")]);
        dotted.into_iter().flatten().chain([id.series().into()]).collect::<Vec<String>>()
    };
    let lower = anchor.to_ascii_lowercase();
    let (at, old, new) =
        spellings(old).into_iter().zip(spellings(new)).find_map(|(old, new)| {
            // The ID comes first in an anchor. A later number is part of a title.
            let digits = old.find(|c: char| c.is_ascii_digit())?;
            let at = lower.find(|c: char| c.is_ascii_digit())?.checked_sub(digits)?;
            let rest = lower.get(at..)?.strip_prefix(&old.to_ascii_lowercase())?;
            let goes_on = rest.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
            (!goes_on).then_some((at, old, new))
        })?;
    let written = &anchor[at..at + old.len()];
    let text = if written == old { new } else { new.to_ascii_lowercase() };
    (text != written).then(|| Edit { at: source.at(Span::of(written, &source.text)), text })
}

/// The fragment of the link around `span`, or the name of the anchor that is set right beside it.
fn beside(source: &Source, span: Span) -> Option<&str> {
    let line = source.line_at(span.start);
    let before =
        source.slice(Span::new(line.start.max(span.start.saturating_sub(NEAR)), span.start));
    let after = source.slice(Span::new(span.end, line.end.min(span.end + NEAR)));
    let in_link = || {
        let (label, rest) = after.split_once("](")?;
        let is_inside = !label.contains(['[', ']']) && before.rfind('[') > before.rfind(']');
        rest.split([')', ' ']).next().filter(|_| is_inside)?.split_once('#').map(|(_, own)| own)
    };
    let in_tag = || {
        let (tag, rest) = before.rsplit_once("<a ")?.1.split_once('>')?;
        let is_inside = !rest.trim_start_matches("</a>").contains("</a>")
            && !rest.contains(|c: char| c.is_ascii_digit());
        let value = ["#", "id=\"", "name=\""].iter().find_map(|start| tag.split_once(start))?.1;
        value.split(['"', '\'']).next().filter(|_| is_inside)
    };
    in_link().or_else(in_tag)
}
