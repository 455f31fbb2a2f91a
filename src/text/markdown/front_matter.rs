//! Where front matter ends and the body begins.

use crate::text::source::Span;

/// The front matter's span, and the offset of the body.
pub fn split(source: &str) -> (Option<Span>, usize) {
    let mut lines = source.split_inclusive('\n').skip_while(|line| line.trim().is_empty());
    let Some(opening) = lines.next().filter(|line| line.trim_end() == "---") else {
        return (None, 0);
    };
    let start = Span::of(opening, source).end;
    let Some(closing) = lines.find(|line| matches!(line.trim_end(), "---" | "...")) else {
        return (None, 0);
    };
    let closing = Span::of(closing, source);
    let inside = &source[start..closing.start];
    // A document may also open with a horizontal rule, and have another further down.
    let opens_with_field = inside
        .trim_start()
        .lines()
        .next()
        .is_some_and(|line| line.contains(':') && !line.starts_with('#'));
    if !opens_with_field && inside.lines().any(|line| line.starts_with("##")) {
        return (None, 0);
    }
    (Some(Span::new(start, closing.start)), closing.end)
}
