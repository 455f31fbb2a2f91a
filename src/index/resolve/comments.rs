//! What the comments of a source file say around a citation.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::index::names::{DocumentNames, Naming, Scopes};
use crate::model::code::{Form, Owner, SourceFile};
use crate::syntax::code_words::IdWord;
use crate::text::source::Span;

pub struct Comments<'a> {
    file: &'a SourceFile,
    /// The lines that name a document, in the order of the file.
    lines: Vec<(Span, Naming)>,
    /// By their place in the file's prose.
    comments: FxHashMap<usize, Naming>,
    /// What the comments on each test or group of tests name.
    on_tests: Vec<Naming>,
    /// For each test, the innermost entry of `on_tests` that covers it.
    closest: Vec<Option<usize>>,
    header: Naming,
}

impl<'a> Comments<'a> {
    /// Only the comments around the `citing` prose, which is in order, are read.
    pub fn of(file: &'a SourceFile, names: &DocumentNames, citing: &[usize]) -> Self {
        let tests = citing.iter().filter_map(|&place| match &file.prose[place].owner {
            Owner::Tests(tests) => Some(tests.start),
            _ => None,
        });
        let tests: BTreeSet<_> = tests.collect();
        let (lines, comments, on_tests, header) = Default::default();
        let closest = vec![None; file.tests.len()];
        let mut all = Self { file, lines, comments, on_tests, closest, header };
        let (text, in_header) = (&file.source.text, header_length(file));
        let mut by_range: FxHashMap<_, Naming> = FxHashMap::default();
        for (place, prose) in
            file.prose.iter().enumerate().filter(|(_, own)| own.form == Form::Text)
        {
            let is_on_a_test = matches!(&prose.owner, Owner::Tests(own) if tests.range(own.clone()).next().is_some());
            if !is_on_a_test && place >= in_header && citing.binary_search(&place).is_err() {
                continue;
            }
            for line in text[prose.span.range()].lines() {
                let naming = names.in_line(line);
                if naming.is_empty() {
                    continue;
                }
                all.comments.entry(place).or_default().add(&naming);
                match &prose.owner {
                    Owner::Tests(tests) => by_range.entry(tests.clone()).or_default().add(&naming),
                    _ if place < in_header => all.header.add(&naming),
                    _ => {}
                }
                all.lines.push((Span::of(line, text), naming));
            }
        }
        let mut ranges: Vec<_> = by_range.into_iter().collect();
        ranges.sort_by_key(|(tests, _)| (std::cmp::Reverse(tests.len()), tests.start));
        for (tests, naming) in ranges {
            all.closest[tests].fill(Some(all.on_tests.len()));
            all.on_tests.push(naming);
        }
        all
    }

    /// What is named on a citation's line, in its comment, on its test and in the header, in that order.
    pub fn around(&self, prose: usize, citation: Span) -> impl Iterator<Item = &Naming> {
        let test = match &self.file.prose[prose].owner {
            Owner::Tests(tests) => self.closest[tests.start].map(|place| &self.on_tests[place]),
            _ => None,
        };
        let namings = [self.line(citation), self.comments.get(&prose), test, Some(&self.header)];
        namings.into_iter().flatten()
    }

    /// Whether a test's name or comment only speaks of an ID that the test has as its data, as in
    /// `"""Parses FR-001."""` above `parse("FR-001")`.
    pub fn is_data(&self, prose: usize, id: &IdWord) -> bool {
        /// A longer test is a group, whose tests may have any data.
        const LONGEST_TEST: usize = 8000;
        let SourceFile { source, prose: all, .. } = self.file;
        let (text, own) = (&source.text, &all[prose]);
        let Owner::Tests(tests) = &own.owner else { return false };
        let (before, after) =
            (&text[own.span.start..id.span.start], &text[id.span.end..own.span.end]);
        let mut rest_of_line = before.rsplit('\n').take(1).chain(after.lines().next());
        let is_label = after.starts_with([':', ')'])
            || before.ends_with('(')
            || !rest_of_line.any(|part| part.contains(char::is_lowercase))
            || self.line(id.span).is_some_and(|naming| !naming.scopes.is_empty());
        let is_quoted = |before: &str, after: &str| {
            ['"', '\''].iter().any(|&mark| before.ends_with(mark) && after.starts_with(mark))
        };
        let extent = self.file.tests[tests.start].extent;
        let body = source.slice(extent);
        let body = if body.len() <= LONGEST_TEST { body } else { "" };
        let is_value = |(at, written): (usize, &str)| {
            let (before, after) = (&body[..at], &body[at + written.len()..]);
            let inside =
                all[..all.partition_point(|own| own.span.start <= extent.start + at)].last();
            inside.is_none_or(|own| !own.span.contains(extent.start + at))
                && (is_quoted(before, after)
                    || ["- ", "**", "| ", "# "].iter().any(|markup| before.ends_with(markup))
                        && !after.starts_with(char::is_numeric))
        };
        let spellings = [source.slice(id.span), &id.key.padded]
            .into_iter()
            .filter(|own| own.starts_with(char::is_uppercase));
        !is_label
            && (is_quoted(before, after)
                || spellings.flat_map(|own| body.match_indices(own)).any(is_value))
    }

    fn line(&self, citation: Span) -> Option<&Naming> {
        let before =
            &self.lines[..self.lines.partition_point(|(line, _)| line.start <= citation.start)];
        before.last().filter(|(line, _)| line.contains(citation.start)).map(|(_, naming)| naming)
    }
}

/// What any comment of the file names.
pub fn anywhere(file: &SourceFile, names: &DocumentNames) -> Scopes {
    let comments = file.prose.iter().filter(|own| own.form == Form::Text);
    comments
        .flat_map(|own| file.source.slice(own.span).lines())
        .flat_map(|line| names.in_line(line).scopes)
        .collect()
}

/// How many of the file's comments are its header: those above all code, or else one that stands alone
/// below the imports.
fn header_length(file: &SourceFile) -> usize {
    let text = &file.source.text;
    let mut end = 0;
    let leading = file.prose.iter().take_while(|prose| {
        let between = text.get(end..prose.span.start).unwrap_or_default();
        end = prose.span.end;
        // A Python docstring may have a prefix, as in `r"""`.
        let is_code = |c: char| c.is_alphanumeric() && !"rRuU".contains(c);
        !between.trim_start().trim_start_matches("<?php").contains(is_code)
    });
    let stands_alone = file.prose.first().is_some_and(|first| {
        let (line, after) = (file.source.line_at(first.span.start), &text[first.span.end..]);
        line.start == first.span.start
            && after.lines().nth(1).is_some_and(|next| next.trim().is_empty())
            && file.tests.first().is_none_or(|test| test.extent.start > first.span.start)
    });
    leading.count().max(stands_alone.into())
}
