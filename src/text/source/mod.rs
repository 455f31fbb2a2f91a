//! A decoded file, and positions in it.

mod encoding;

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub use encoding::{Encoding, decode, decode_prose};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::text::path::RepoPath;

/// Bytes of a source's decoded text.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end: end.max(start) }
    }

    pub fn empty(at: usize) -> Self {
        Self::new(at, at)
    }

    /// Where `part`, a slice of `whole`, lies in it.
    pub fn of(part: &str, whole: &str) -> Self {
        let start = (part.as_ptr() as usize).wrapping_sub(whole.as_ptr() as usize);
        debug_assert!(start <= whole.len() || part.is_empty(), "not a slice of the text");
        let start = start.min(whole.len());
        Self::new(start, (start + part.len()).min(whole.len()))
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn shifted(self, by: usize) -> Self {
        Self::new(self.start + by, self.end + by)
    }

    pub fn contains(self, offset: usize) -> bool {
        self.range().contains(&offset)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// Why a file cannot be read at all, and where that shows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unreadable {
    pub kind: UnreadableKind,
    pub cause: String,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum UnreadableKind {
    Malformed,
    PastLimit,
    /// A YAML stream of several documents.
    SeveralDocuments,
    /// Data that conflict markers keep from being parsed.
    Conflict,
    /// It is malformed, and nothing shows that it is ours.
    MaybeForeign,
}

impl Unreadable {
    pub fn at(offset: usize, cause: impl Into<String>) -> Self {
        Self { kind: UnreadableKind::Malformed, cause: cause.into(), span: Span::empty(offset) }
    }

    pub fn past_limit(offset: usize, cause: impl Into<String>) -> Self {
        Self { kind: UnreadableKind::PastLimit, ..Self::at(offset, cause) }
    }
}

/// A line and a column, both from 1. Columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Source {
    pub path: RepoPath,
    #[serde(deserialize_with = "stored_text")]
    pub text: String,
    pub encoding: Encoding,
    /// The number of the first line: above 1 for one line of a file that is never held whole.
    first_line: usize,
    #[serde(skip)]
    line_starts: OnceLock<Vec<usize>>,
    /// Characters before each stride, so that a column on a very long line is found at once.
    #[serde(skip)]
    strides: OnceLock<Vec<usize>>,
    digest: u128,
}

/// Most of the cache is text, which this checks many times as fast as `String` does.
fn stored_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let bytes = <&[u8]>::deserialize(deserializer)?;
    let text = encoding_rs::UTF_8.decode_without_bom_handling_and_without_replacement(bytes);
    text.map(String::from).ok_or_else(|| de::Error::custom("not UTF-8"))
}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.path, self.first_line, self.digest).hash(state);
    }
}

const STRIDE: usize = 512;

fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl Source {
    pub fn new(path: RepoPath, text: String, encoding: Encoding) -> Arc<Self> {
        Self::from_line(1, path, text, encoding)
    }

    /// One line of a file.
    pub fn excerpt(path: RepoPath, line: usize, text: &str) -> Arc<Self> {
        Self::from_line(line, path, text.to_owned(), Encoding::default())
    }

    fn from_line(first_line: usize, path: RepoPath, text: String, encoding: Encoding) -> Arc<Self> {
        let (line_starts, strides) = Default::default();
        let digest = xxhash_rust::xxh3::xxh3_128(text.as_bytes());
        Arc::new(Self { path, text, encoding, first_line, line_starts, strides, digest })
    }

    fn line_starts(&self) -> &[usize] {
        let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
        self.line_starts.get_or_init(|| std::iter::once(0).chain(breaks).collect())
    }

    fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset) - 1
    }

    fn chars_before(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let totals = bytes.chunks(STRIDE).scan(0, |total, chunk| {
            *total += count_chars(chunk);
            Some(*total)
        });
        let strides = self.strides.get_or_init(|| std::iter::once(0).chain(totals).collect());
        strides[offset / STRIDE] + count_chars(&bytes[offset / STRIDE * STRIDE..offset])
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.min(self.text.len());
        let line = self.line_index(offset);
        let start = self.line_starts()[line];
        let before = match offset - start {
            ..STRIDE => count_chars(&self.text.as_bytes()[start..offset]),
            _ => self.chars_before(offset) - self.chars_before(start),
        };
        Position { line: line + self.first_line, column: before + 1 }
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_at(&self, offset: usize) -> Span {
        let starts = self.line_starts();
        let line = self.line_index(offset);
        let end = starts.get(line + 1).copied().unwrap_or(self.text.len());
        let text = self.text[starts[line]..end].trim_end_matches(['\r', '\n']);
        Span::of(text, &self.text)
    }

    pub fn line_text(&self, offset: usize) -> &str {
        self.slice(self.line_at(offset))
    }

    /// The line end that a new line should have.
    pub fn line_end(&self) -> &'static str {
        if self.text[self.line_at(0).end..].starts_with("\r\n") { "\r\n" } else { "\n" }
    }

    /// `span`, widened to whole characters of this text.
    pub fn snap(&self, span: Span) -> Span {
        Span::new(self.text.floor_char_boundary(span.start), self.text.ceil_char_boundary(span.end))
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[self.snap(span).range()]
    }

    pub fn at(self: &Arc<Self>, span: Span) -> Location {
        Location { source: Arc::clone(self), span: self.snap(span) }
    }

    /// At `span`, or else the first line.
    pub fn at_or_top(self: &Arc<Self>, span: Option<Span>) -> Location {
        self.at(span.unwrap_or_else(|| self.line_at(0)))
    }

    /// The first line: where a finding about the whole file points.
    pub fn top(self: &Arc<Self>) -> Location {
        self.at(self.line_at(0))
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Span,
}

/// `path:line`, which terminals and editors can follow.
impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.path(), self.line())
    }
}

impl Location {
    /// A line of a file whose text is not at hand.
    pub fn line_of(path: &RepoPath, line: usize) -> Self {
        Source::excerpt(path.clone(), line, "").top()
    }

    pub fn path(&self) -> &RepoPath {
        &self.source.path
    }

    pub fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    pub fn end(&self) -> Position {
        self.source.position(self.span.end)
    }

    pub fn line(&self) -> usize {
        self.start().line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_on_lines_longer_than_a_stride() {
        let text = format!("first\r\n{}x\n", "é".repeat(700));
        let at = text.find('x').unwrap();
        let source = Source::new("a.md".into(), text, Encoding::default());
        assert_eq!(source.position(at), Position { line: 2, column: 701 });
        assert_eq!(source.line_text(2), "first");
    }
}
