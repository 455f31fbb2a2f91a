//! Merge conflict markers.

use super::{BlockKind, Markdown};
use crate::text::source::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConflictMarker {
    Opening,
    Ancestor,
    Divider,
    Closing,
}

pub fn marker(line: &[u8]) -> Option<ConflictMarker> {
    let (sign, rest) = line.trim_ascii_end().split_at_checked(7)?;
    match (sign, rest.first()) {
        (b"<<<<<<<", None | Some(b' ')) => Some(ConflictMarker::Opening),
        (b"|||||||", None | Some(b' ')) => Some(ConflictMarker::Ancestor),
        (b"=======", None) => Some(ConflictMarker::Divider),
        (b">>>>>>>", None | Some(b' ')) => Some(ConflictMarker::Closing),
        _ => None,
    }
}

/// The line that opens each conflict, or that closes one whose opening was deleted. A divider alone
/// is none: it also underlines a heading.
pub fn conflicts(source: &str, markdown: Option<&Markdown>) -> Vec<Span> {
    let has = |sign: &str| memchr::memmem::find(source.as_bytes(), sign.as_bytes()).is_some();
    if !has("<<<<<<<") && !has(">>>>>>>") {
        return Vec::new();
    }
    let blocks = markdown.iter().flat_map(|markdown| &markdown.blocks);
    let code = blocks.filter(|block| matches!(block.kind, BlockKind::Code { .. }));
    let mut code = code.map(|block| block.span).peekable();
    let mut found = Vec::new();
    let mut open = false;
    for line in source.lines() {
        let span = Span::of(line, source);
        while code.next_if(|block| block.end <= span.start).is_some() {}
        if code.peek().is_some_and(|block| block.contains(span.start)) {
            continue;
        }
        match marker(line.as_bytes()) {
            Some(ConflictMarker::Opening) => {
                found.push(span);
                open = true;
            }
            Some(ConflictMarker::Closing) if !std::mem::take(&mut open) => found.push(span),
            _ => {}
        }
    }
    found
}
