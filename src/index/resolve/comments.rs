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
    /// What the comments on some tests name, and for each test the closest of those.
    on_tests: (Vec<Naming>, Vec<Option<usize>>),
    header: Naming,
}

impl<'a> Comments<'a> {
    /// Only the comments around the `citing` prose, which is in order, are read.
    pub fn of(file: &'a SourceFile, names: &DocumentNames, citing: &[usize]) -> Self {
        let tests = citing.iter().filter_map(|&place| {
            if let Owner::Tests(tests) = &file.prose[place].owner {
                Some(tests.start)
            } else {
                None
            }
        });
        let tests: BTreeSet<_> = tests.collect();
        let (lines, comments, on_tests, header) = Default::default();
        let (mut all, text) = (Self { file, lines, comments, on_tests, header }, &file.source.text);
        let (mut by_range, in_header) = (FxHashMap::<_, Naming>::default(), header_length(file));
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
        all.on_tests.1 = vec![None; file.tests.len()];
        for (tests, naming) in ranges {
            all.on_tests.1[tests].fill(Some(all.on_tests.0.len()));
            all.on_tests.0.push(naming);
        }
        all
    }

    /// What is named on a citation's line, in its comment, on its test and in the header, in that order.
    pub fn around(&self, prose: usize, citation: Span) -> impl Iterator<Item = &Naming> {
        let test = match &self.file.prose[prose].owner {
            Owner::Tests(tests) => {
                self.on_tests.1[tests.start].map(|place| &self.on_tests.0[place])
            }
            _ => None,
        };
        [self.line(citation), self.comments.get(&prose), test, Some(&self.header)]
            .into_iter()
            .flatten()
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
        let is_label = after.starts_with([':', ')'])
            || before.ends_with('(')
            || !before
                .rsplit('\n')
                .next()
                .into_iter()
                .chain(after.lines().next())
                .any(|part| part.contains(char::is_lowercase))
            || self.line(id.span).is_some_and(|naming| !naming.scopes.is_empty());
        let is_quoted = |before: &str, after: &str| {
            ['"', '\''].iter().any(|&mark| before.ends_with(mark) && after.starts_with(mark))
        };
        let extent = self.file.tests[tests.start].extent;
        let body = Some(source.slice(extent))
            .filter(|body| body.len() <= LONGEST_TEST)
            .unwrap_or_default();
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
        let between = text
            .get(std::mem::replace(&mut end, prose.span.end)..prose.span.start)
            .unwrap_or_default();
        !between
            .trim_start()
            .trim_start_matches("<?php")
            .contains(|c: char| c.is_alphanumeric() && !"rRuU".contains(c))
    });
    let stands_alone = file.prose.first().is_some_and(|first| {
        let (line, after) = (file.source.line_at(first.span.start), &text[first.span.end..]);
        line.start == first.span.start
            && after.lines().nth(1).is_some_and(|next| next.trim().is_empty())
            && file.tests.first().is_none_or(|test| test.extent.start > first.span.start)
    });
    leading.count().max(stands_alone.into())
}
