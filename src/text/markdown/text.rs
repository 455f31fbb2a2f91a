//! Inline text without its markup, which still knows where each part of it was written.

use std::ops::{Deref, Range};

use serde::{Deserialize, Serialize};

use crate::text::source::Span;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    Strong,
    Struck,
    Code,
    /// With its destination, and the whole link's place in the source.
    Link(Box<str>, Span),
}

/// Typography is evened out: runs of spaces become one, a soft or hard break becomes `\n`, and
/// full-width punctuation, typeset dashes inside IDs and invisible characters become plain.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Text {
    plain: String,
    pieces: Vec<Piece>,
    marks: Vec<(Range<usize>, Mark)>,
    /// The indexes in `marks` of each `Mark::Struck`.
    struck: Vec<usize>,
    /// The word being written is an ID whose hyphens were typeset as dashes.
    dashed_id: bool,
}

/// The plain text from `at` up to the next piece came from `source`.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Piece {
    at: usize,
    source: Span,
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.plain
    }
}

impl Text {
    /// Text that is not Markdown, found at `offset` of its source.
    pub fn verbatim(text: &str, offset: usize) -> Self {
        let mut new = Self::default();
        new.push(text, Span::new(offset, offset + text.len()));
        new
    }

    /// Where `part`, a slice of this text, stands in the source.
    pub fn span_of(&self, part: &str) -> Span {
        let within = Span::of(part, &self.plain);
        let index = self.pieces.partition_point(|piece| piece.at <= within.start);
        let Some(first) = self.pieces.get(index.saturating_sub(1)) else { return Span::default() };
        let start = (first.source.start + within.start - first.at).min(first.source.end);
        if part.is_empty() {
            return Span::empty(start);
        }
        let index = self.pieces.partition_point(|piece| piece.at < within.end);
        let last = self.pieces[index.saturating_sub(1)];
        let piece_end = self.pieces.get(index).map_or(self.plain.len(), |next| next.at);
        let end = if within.end == piece_end {
            last.source.end
        } else {
            (last.source.start + within.end - last.at).min(last.source.end)
        };
        Span::new(start, end)
    }

    pub fn span(&self) -> Span {
        self.span_of(self.trim())
    }

    /// Each marked stretch of the text, with its mark.
    pub fn marked(&self) -> impl Iterator<Item = (&str, &Mark)> {
        self.marks.iter().filter_map(|(range, mark)| Some((self.plain.get(range.clone())?, mark)))
    }

    /// Each stretch of the text that has this mark.
    pub fn marked_as(&self, wanted: Mark) -> impl Iterator<Item = &str> {
        self.marked().filter(move |(_, mark)| **mark == wanted).map(|(part, _)| part)
    }

    /// The marked stretches that start inside `part`, a slice of this text.
    pub fn marked_in(&self, part: &str) -> impl Iterator<Item = (&str, &Mark)> {
        let within = Span::of(part, &self.plain);
        let first = self.marks.partition_point(|(range, _)| range.start < within.start);
        let marks = self.marks[first..].iter().take_while(move |(r, _)| r.start < within.end);
        marks.filter_map(|(range, mark)| Some((self.plain.get(range.clone())?, mark)))
    }

    /// The stretch with this mark that `part` starts with.
    pub fn opening(&self, part: &str, wanted: &Mark) -> Option<&str> {
        let first = &part[..part.ceil_char_boundary(1)];
        self.marked_in(first).find(|(_, mark)| *mark == wanted).map(|(marked, _)| marked)
    }

    fn has_slice(&self, part: &str) -> bool {
        self.plain.as_bytes().as_ptr_range().contains(&part.as_ptr())
    }

    /// What stands before `part` on its line, if `part` is a slice of this text.
    pub fn before(&self, part: &str) -> Option<&str> {
        let start = self.has_slice(part).then(|| Span::of(part, &self.plain).start)?;
        self.plain[..start].rsplit('\n').next()
    }

    /// Whether this text has any struck words, and `part` is a slice of it.
    fn may_strike(&self, part: &str) -> bool {
        !self.struck.is_empty() && self.has_slice(part)
    }

    /// If `part`, a slice of this text, starts in struck-out words: the rest of the line after them.
    pub fn after_struck(&self, part: &str) -> Option<&str> {
        let start = self.may_strike(part).then(|| Span::of(part, &self.plain).start)?;
        let before = self.struck.partition_point(|&mark| self.marks[mark].0.start <= start);
        let end = self.marks[*self.struck[..before].last()?].0.end;
        self.plain.get(end..).filter(|_| start < end)?.split('\n').next()
    }

    /// Whether all of `part`, a slice of this text, is struck out.
    pub fn is_struck(&self, part: &str) -> bool {
        self.after_struck(part).is_some_and(|rest| {
            Span::of(rest, &self.plain).start >= Span::of(part, &self.plain).end
        })
    }

    /// Whether what is written at this place of the source is struck out.
    pub fn strikes(&self, source: Span) -> bool {
        let struck = |&mark: &usize| {
            self.span_of(self.plain.get(self.marks[mark].0.clone()).unwrap_or_default())
        };
        let before = self.struck.partition_point(|mark| struck(mark).start <= source.start);
        self.struck[..before].last().is_some_and(|mark| struck(mark).contains(source.start))
    }

    /// `part`, a slice of this text, without what is struck out in it. `None` where nothing is.
    pub fn unstruck(&self, part: &str) -> Option<String> {
        if !self.may_strike(part) {
            return None;
        }
        let (mut kept, mut rest) = (String::new(), 0);
        for (struck, _) in self.marked_in(part).filter(|(_, mark)| **mark == Mark::Struck) {
            let start = Span::of(struck, &self.plain).start - Span::of(part, &self.plain).start;
            kept.push_str(part.get(rest..start).unwrap_or_default());
            rest = rest.max(start + struck.len());
        }
        (rest > 0).then(|| kept + part.get(rest..).unwrap_or_default())
    }

    /// Makes room for the text of a block that has this many bytes of source.
    pub(super) fn reserve(&mut self, bytes: usize) {
        self.plain.reserve(bytes);
    }

    pub(super) fn push(&mut self, text: &str, source: Span) {
        let exact = text.len() == source.range().len();
        let place = |range: Range<usize>| {
            if exact { Span::from(range).shifted(source.start) } else { source }
        };
        let bytes = text.as_bytes();
        // Without a branch, so that it is done many bytes at a time.
        let pairs = bytes.iter().zip(bytes.iter().skip(1));
        let doubled = pairs.fold(false, |found, (a, b)| found | ((*a == b' ') & (*b == b' ')));
        let odd =
            bytes.iter().fold(false, |found, byte| found | (*byte >= 0x80) | (*byte == b'\t'));
        if !(doubled || odd || text.starts_with(' ') && self.after_space()) {
            self.dashed_id = self.dashed_id && !text.contains(' ');
            return self.append(text, source);
        }
        let mut run = 0;
        for (at, c) in text.char_indices().filter(|(_, c)| !c.is_ascii_graphic()) {
            let end = at + c.len_utf8();
            let pending = &text[run..at];
            let Some(plain) = self.plain_form(c, pending, &text[end..]) else { continue };
            self.append(pending, place(run..at));
            self.append(plain, place(at..end));
            run = end;
        }
        self.append(&text[run..], place(run..text.len()));
    }

    /// What to write for `c`, when that is not `c`. `pending` precedes it but is not yet written.
    fn plain_form(&mut self, c: char, pending: &str, after: &str) -> Option<&'static str> {
        Some(match c {
            '\n' => return None,
            _ if c.is_whitespace() => {
                self.dashed_id = false;
                let repeated = pending.ends_with(' ') || pending.is_empty() && self.after_space();
                match c {
                    _ if repeated => "",
                    ' ' => return None,
                    _ => " ",
                }
            }
            '\u{fe0f}' | '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{ad}' => "",
            '\u{2010}' | '\u{2011}' => "-",
            '\u{2012}'..='\u{2015}' | '\u{2212}' | '－' => {
                let before = if pending.is_empty() { &self.plain } else { pending };
                // A longer word in capitals is shouted, and the dash after it is a dash.
                let capitals = before.bytes().rev().take(8).take_while(u8::is_ascii_uppercase);
                let opens = (2..=4).contains(&capitals.count());
                let number = after.starts_with(|c: char| c.is_ascii_digit());
                let part = number || after.starts_with("NF") || after.starts_with("TEST");
                self.dashed_id = part && (opens || self.dashed_id);
                if !self.dashed_id {
                    return None;
                }
                "-"
            }
            '：' => ":",
            '，' => ",",
            '；' => ";",
            '（' => "(",
            '）' => ")",
            '［' => "[",
            '］' => "]",
            '／' => "/",
            _ => return None,
        })
    }

    fn after_space(&self) -> bool {
        self.plain.is_empty() || self.plain.ends_with([' ', '\n'])
    }

    fn append(&mut self, text: &str, source: Span) {
        if text.is_empty() {
            return;
        }
        // One piece serves for as long as the text follows the source byte for byte.
        let follows = |last: &Piece| {
            last.source.end == source.start
                && last.source.range().len() == self.plain.len() - last.at
                && source.range().len() == text.len()
        };
        match self.pieces.last_mut() {
            Some(last) if follows(last) => last.source.end = source.end,
            _ => self.pieces.push(Piece { at: self.plain.len(), source }),
        }
        self.plain.push_str(text);
    }

    /// Starts a mark here, and returns the handle that `close` takes.
    pub(super) fn open(&mut self, mark: Mark) -> usize {
        self.struck.extend((mark == Mark::Struck).then_some(self.marks.len()));
        self.marks.push((self.plain.len()..self.plain.len(), mark));
        self.marks.len() - 1
    }

    pub(super) fn close(&mut self, handle: usize) {
        if let Some((range, _)) = self.marks.get_mut(handle) {
            range.end = self.plain.len();
        }
    }

    /// The part of this text that was written inside `source`.
    pub(super) fn cut(&self, source: Span) -> Self {
        let offset = |at: usize| {
            let index = self.pieces.partition_point(|piece| piece.source.end <= at);
            let Some(piece) = self.pieces.get(index) else { return self.plain.len() };
            let end = self.pieces.get(index + 1).map_or(self.plain.len(), |next| next.at);
            let offset = (piece.at + at.saturating_sub(piece.source.start)).min(end);
            self.plain.floor_char_boundary(offset)
        };
        let start = offset(source.start);
        let end = offset(source.end).max(start);
        let mut cut = Self::default();
        let first = self.pieces.partition_point(|piece| piece.at <= start).saturating_sub(1);
        for (index, piece) in self.pieces.iter().enumerate().skip(first) {
            if piece.at >= end {
                break;
            }
            let next = self.pieces.get(index + 1).map_or(end, |next| next.at.min(end));
            let part = &self.plain[piece.at.max(start)..next.max(start)];
            cut.append(part, self.span_of(part));
        }
        for (marked, mark) in self.marked_in(&self.plain[start..end]) {
            let within = Span::of(marked, &self.plain);
            cut.struck.extend((*mark == Mark::Struck).then_some(cut.marks.len()));
            cut.marks.push((within.start - start..within.end.min(end) - start, mark.clone()));
        }
        cut
    }
}
