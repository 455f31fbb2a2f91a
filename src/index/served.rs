//! The requirements that a source file, or some lines of it, serve.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::code::{Code, ResolvedFile};
use super::resolve::mappings::DocumentIds;
use super::scope::Item;
use super::{Index, ScopeId};
use crate::model::code::{Owner, SourceFile};
use crate::model::id::Citation;
use crate::model::matrix::Via;
use crate::text::path;
use crate::text::source::Span;

/// Which part of a file a link is about.
pub enum Part<'a> {
    Tests(std::ops::Range<usize>),
    /// What the comment at this place speaks of.
    Code(&'a SourceFile, Span),
}

/// Each requirement once, in the order of the documents, with the most direct way in which it is served.
#[derive(Default)]
pub struct Served<'a>(BTreeMap<(&'a str, Span), (Item<'a>, Via)>);

impl<'a> Served<'a> {
    fn add(&mut self, index: &'a Index, scope: ScopeId, citation: &Citation, via: Via) {
        let scope = &index.scopes[scope];
        let items = scope.known().named_by(citation).filter_map(|id| scope.get(id));
        for item in items.filter(|own| own.id().kind().is_provable()) {
            self.0.entry((item.document.path(), item.definition.span)).or_insert((item, via));
        }
    }

    /// Adds what the wanted parts of a file cite, or are named for.
    pub fn add_code(
        &mut self,
        index: &'a Index,
        (file, resolved): &ResolvedFile,
        is_wanted: impl Fn(Part) -> bool,
    ) {
        for own in &resolved.citations {
            let part = match &own.owner {
                Owner::Tests(tests) => Part::Tests(tests.clone()),
                _ => Part::Code(file, own.citation.first.span),
            };
            if is_wanted(part) {
                self.add(index, own.scope, &own.citation, Via::Citation);
            }
        }
        for own in resolved.mapped.iter().filter(|own| is_wanted(Part::Tests(own.tests.clone()))) {
            self.add(index, own.scope, &own.citation, Via::Mapping);
        }
    }

    /// What the file at `path` serves, or one line of it.
    pub fn by(index: &'a Index, code: &Code, path: &str, line: Option<usize>) -> Self {
        let mut served = Self::default();
        if let Some(own) = code.files.iter().find(|(file, _)| *file.source.path == *path) {
            served.add_code(index, own, |part| match (line, part) {
                (None, _) => true,
                (Some(line), Part::Tests(mut tests)) => {
                    tests.any(|test| lines_with_comment(&own.0, test).contains(&line))
                }
                (Some(line), Part::Code(file, at)) => reach(file, at).contains(&line),
            });
        }
        // A task names a whole file, so it is only a last resort for one line.
        if line.is_some() && !served.0.is_empty() {
            return served;
        }
        for document in index.shared_documents() {
            let is_it = |written: &String| {
                path::file_name(written) == path::file_name(path)
                    && path::readings(document.path(), written).iter().any(|own| own == path)
            };
            let ids = LazyCell::new(|| DocumentIds::of(index, document));
            let naming = document.mappings.iter().filter(|own| own.files.iter().any(is_it));
            for (scope, citation) in
                naming.filter_map(|own| own.task).flat_map(|task| ids.within(task))
            {
                served.add(index, *scope, citation, Via::Task);
            }
        }
        served
    }

    pub fn iter(&self) -> impl Iterator<Item = (Item<'a>, Via)> {
        self.0.values().copied()
    }
}

/// A test's lines, from the comment directly above it.
fn lines_with_comment(file: &SourceFile, test: usize) -> RangeInclusive<usize> {
    let (first, last) = file.lines_of(test).into_inner();
    let start = file.tests[test].extent.start;
    let above = file.prose[..file.prose.partition_point(|own| own.span.start < start)].last();
    let above = above.map(|own| file.source.at(own.span)).filter(|own| own.end().line + 1 == first);
    above.map_or(first, |own| own.line())..=last
}

/// The lines that the comment at `at` speaks of, going by indentation: the whole file for its header,
/// the block that it stands in, or at the top level the definition that follows it.
fn reach(file: &SourceFile, at: Span) -> RangeInclusive<usize> {
    let source = &file.source;
    let place = file.prose.partition_point(|own| own.span.start <= at.start).saturating_sub(1);
    let comment = source.at(file.prose.get(place).map_or(at, |own| own.span));
    let indent = |line: &str| line.len() - line.trim_start().len();
    let own = indent(source.line_text(comment.span.start));
    let mut below = source.text[comment.span.end..].lines().skip(1).peekable();
    if place == 0 && comment.line() <= 2 && below.peek().is_none_or(|next| next.trim().is_empty()) {
        return 1..=usize::MAX;
    }
    let mut after_gap = false;
    let inside = below.take_while(|line| {
        let is_blank = line.trim().is_empty();
        let opens_another =
            std::mem::replace(&mut after_gap, is_blank) && own == 0 && indent(line) == 0;
        is_blank || indent(line) >= own && !opens_another
    });
    // A docstring speaks of the line above it too.
    comment.line().saturating_sub(usize::from(own > 0))..=comment.end().line + inside.count()
}
