//! Where front matter ends and the body begins.

use crate::text::source::Span;

/// The front matter's span, and the offset of the body. `None` when the file has no front matter.
pub fn split(source: &str) -> Option<(Span, usize)> {
    let mut lines = source.split_inclusive('\n').skip_while(|line| line.trim().is_empty());
    let opening = lines.next().filter(|line| line.trim_end() == "---")?;
    let closing = lines.find(|line| matches!(line.trim_end(), "---" | "..."))?;
    let (start, closing) = (Span::of(opening, source).end, Span::of(closing, source));
    let inside = &source[start..closing.start];
    // A document may also open with a horizontal rule, and have another further down.
    let first = inside.trim_start().lines().next().unwrap_or_default();
    let opens_with_field = first.contains(':') && !first.starts_with('#');
    let is_body = !opens_with_field && inside.lines().any(|line| line.starts_with("##"));
    (!is_body).then_some((Span::new(start, closing.start), closing.end))
}
