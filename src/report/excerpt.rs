//! The lines of a file that a diagnostic shows: cleaned, and cut to fit.

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::escape;
use crate::text::source::{Location, Span};

/// Bytes of a long line to show before and after the start of a label.
const BEFORE: usize = 48;
const AFTER: usize = 72;

#[derive(Debug)]
pub struct Excerpt {
    name: String,
    text: String,
    lines: Vec<ExcerptLine>,
}

#[derive(Debug)]
struct ExcerptLine {
    /// Its place in the excerpt's text.
    span: Span,
    number: usize,
    /// How many columns were cut from its start.
    skipped: usize,
}

impl Excerpt {
    /// The first label is the primary one. Others on its line, or on each other's, are left out.
    pub fn new(labelled: &[(&Location, Option<&str>)]) -> (Self, Vec<LabeledSpan>) {
        let mut order: Vec<_> = labelled.iter().enumerate().collect();
        order.sort_by_key(|(_, (at, _))| at.line());
        order.dedup_by_key(|(_, (at, _))| at.line());
        let name = labelled.first().map(|(at, _)| escape::terminal(at.path()).into_owned());
        let mut excerpt =
            Self { name: name.unwrap_or_default(), text: String::new(), lines: Vec::new() };
        let labels = order.into_iter().map(|(index, (at, label))| {
            let (span, label) =
                (excerpt.add(at), label.map(|label| escape::terminal(label).into_owned()));
            match index {
                0 => LabeledSpan::new_primary_with_span(label, span.range()),
                _ => LabeledSpan::new_with_span(label, span.range()),
            }
        });
        let labels = labels.collect();
        (excerpt, labels)
    }

    /// Appends the line of `at`, and returns where `at` now lies.
    fn add(&mut self, at: &Location) -> Span {
        let source = &at.source;
        let line = source.line_at(at.span.start);
        let start = at.span.start.min(line.end);
        let from = if line.range().len() <= BEFORE + AFTER {
            line.start
        } else {
            start.saturating_sub(BEFORE).max(line.start)
        };
        let shown = source.snap(Span::new(from, line.end.min(from + BEFORE + AFTER)));
        let end = at.span.end.clamp(start, shown.end.max(start));
        let clean = |from, to| escape::terminal(source.slice(Span::new(from, to)));

        let (begin, cut) = (self.text.len(), shown.start > line.start);
        self.text += if cut { "…" } else { "" };
        self.text += &clean(shown.start, start);
        let label_start = self.text.len();
        self.text += &clean(start, end);
        let label = Span::new(label_start, self.text.len());
        self.text += &clean(end, shown.end);
        self.text += if shown.end < line.end { "…\n" } else { " \n" };
        let skipped = source.position(shown.start).column - 1 - usize::from(cut);
        let span = Span::new(begin, self.text.len());
        self.lines.push(ExcerptLine { span, number: at.line(), skipped });
        label
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holding = |offset| {
            let line = self.lines.iter().find(|line| line.span.contains(offset));
            line.ok_or(MietteError::OutOfBounds)
        };
        let first = holding(span.offset())?;
        let last = holding(span.offset() + span.len().saturating_sub(1))?;
        let range = first.span.start..last.span.end;
        let before = self.text.get(first.span.start..span.offset()).unwrap_or_default();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            self.text[range.clone()].as_bytes(),
            range.into(),
            first.number - 1,
            first.skipped + before.chars().count(),
            last.number - first.number + 1,
        )))
    }
}
