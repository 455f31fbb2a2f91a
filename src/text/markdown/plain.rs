//! The text that the parser is given in place of the source, and the way back from its offsets.

use std::borrow::Cow;

use crate::text::source::Span;

/// Markdown takes no typeset space for a space, so `-\u{a0}item` would be no list. The parser gets
/// plain ones, and a part that is indented as a whole gets none of that indentation.
pub struct Plain<'a> {
    pub text: Cow<'a, str>,
    start: usize,
    /// The offset after each change, and how many bytes were lost up to there.
    lost: Vec<(usize, usize)>,
}

const TYPESET_SPACES: [&str; 5] = ["\u{a0}", "\u{202f}", "\u{2007}", "\u{2009}", "\u{3000}"];

impl<'a> Plain<'a> {
    /// Up to `indent` spaces or tabs are taken from the start of each line of the part.
    pub fn new(source: &'a str, part: Span, indent: usize) -> Self {
        let (source, start) = (&source[part.range()], part.start);
        let places = |space: &'static str| {
            memchr::memmem::find_iter(source.as_bytes(), space).map(|at| (at, space.len(), " "))
        };
        let mut changes: Vec<_> = TYPESET_SPACES.into_iter().flat_map(places).collect();
        changes.extend(tabs_after_fences(source).map(|at| (at, 1, " ")));
        let indented = if indent > 0 { source } else { "" }.lines();
        changes.extend(
            indented.map(|line| (Span::of(line, source).start, indent_of(line).min(indent), "")),
        );
        if changes.is_empty() {
            return Self { text: source.into(), start, lost: Vec::new() };
        }
        changes.sort_unstable();
        let (mut text, mut lost, mut copied) = (String::new(), Vec::new(), 0);
        for (at, length, plain) in changes {
            text.extend([&source[copied..at], plain]);
            copied = at + length;
            lost.push((text.len(), copied - text.len()));
        }
        Self { text: (text + &source[copied..]).into(), start, lost }
    }

    pub fn original(&self, offset: usize) -> usize {
        let before = &self.lost[..self.lost.partition_point(|&(after, _)| after <= offset)];
        self.start + offset + before.last().map_or(0, |&(_, lost)| lost)
    }
}

pub fn indent_of(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The parser does not let a fence close when a tab follows it.
fn tabs_after_fences(source: &str) -> impl Iterator<Item = usize> {
    let tabbed = if source.contains('\t') { source } else { "" };
    let is_fence =
        |line: &&str| ["```", "~~~"].iter().any(|fence| line.trim_end().ends_with(fence));
    let padding = tabbed.lines().filter(is_fence).map(|line| &line[line.trim_end().len()..]);
    padding.flat_map(|end| end.matches('\t')).map(|tab| Span::of(tab, source).start)
}
