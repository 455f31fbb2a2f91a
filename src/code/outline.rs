//! Collecting a file's tests and prose, and deciding which tests each comment speaks of.

use std::ops::Range;
use std::sync::Arc;

use super::fingerprint;
use crate::model::code::{
    Form, Language, Mark, ModuleFile, Owner, Prose, SourceFile, Test, TestKind, Title, with_inner,
};
use crate::text::limits;
use crate::text::source::{Source, Span};

/// Filled in the order of the file.
#[derive(Default)]
pub struct Outline<'a> {
    pub text: &'a str,
    pub is_test_file: bool,
    pub tests: Vec<Test>,
    /// The tests and groups that are not yet closed.
    open: Vec<usize>,
    pub comments: Vec<Span>,
    /// A comment above a loop speaks of the tests that the loop makes.
    pub statements: Vec<Span>,
    /// Where each block of a test starts, and how many statements it holds.
    pub block_sizes: Vec<(usize, usize)>,
    /// Prose that is no comment, and the test that it was written on.
    written: Vec<(Span, Form, Option<usize>)>,
    /// The labels that are on every test of the file, as Python's `pytestmark` is.
    pub file_labels: Vec<Span>,
    pub tables: Vec<Vec<String>>,
    pub modules: Vec<ModuleFile>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str, is_test_file: bool) -> Self {
        Self { text, is_test_file, ..Self::default() }
    }

    /// The innermost test or group that holds `offset`, which no earlier call has passed.
    pub fn around(&mut self, offset: usize) -> Option<usize> {
        while self.open.pop_if(|&mut test| self.tests[test].extent.end <= offset).is_some() {}
        self.open.last().copied()
    }

    pub fn open(&mut self, kind: TestKind, title: Title, at: usize, extent: Span) -> usize {
        self.around(extent.start);
        // Names are built from every group around a test, so their depth has a limit.
        self.open.truncate(limits::NESTING);
        let parent = self.open.last().copied();
        let mark = parent.and_then(|parent| self.tests[parent].mark);
        self.tests.push(Test { kind, parent, title, at, extent, mark, ..Test::default() });
        self.open.push(self.tests.len() - 1);
        self.tests.len() - 1
    }

    /// Opens a function or class, whose name may cite.
    pub fn open_named(&mut self, kind: TestKind, name: Span, extent: Span) -> usize {
        let test = self.open(kind, Title::literal(&self.text[name.range()]), name.start, extent);
        if kind != TestKind::Module {
            self.written.push((name, Form::Name, Some(test)));
        }
        test
    }

    pub fn mark(&mut self, test: usize, mark: Option<Mark>) {
        let own = &mut self.tests[test].mark;
        if *own != Some(Mark::Unreachable) {
            *own = mark.or(*own);
        }
    }

    /// A title or a name, in a language whose tests are not known. A comment that holds one hides it.
    pub fn write_title(&mut self, span: Span, form: Form) {
        let before = &self.comments[..self.comments.partition_point(|own| own.start <= span.start)];
        if !before.last().is_some_and(|comment| comment.contains(span.start)) {
            self.written.push((span, form, None));
        }
    }

    /// A title, docstring or tag.
    pub fn write(&mut self, span: Span, test: Option<usize>) {
        self.written.push((span, Form::Text, test));
    }

    pub fn finish(mut self, source: Arc<Source>, language: Language) -> SourceFile {
        let mut prose = Vec::new();
        for &(span, form, test) in &self.written {
            let is_on_all = || self.file_labels.iter().any(|label| label.contains(span.start));
            let tests = test.map(|test| with_inner(&self.tests, test));
            let tests = tests.or_else(|| is_on_all().then_some(0..self.tests.len()));
            let owner = tests.filter(|tests| !tests.is_empty()).map(Owner::Tests);
            let owner = owner.unwrap_or_else(|| self.unowned(self.holder(span.start)));
            prose.push(Prose { span, form, owner });
        }
        for comment in &mut self.comments {
            comment.end = comment.start + self.text[comment.range()].trim_end().len();
        }
        let blocks = self.blocks();
        // From the end, so that each block knows the code and the banner that follow it.
        let (mut code, mut next_block, mut next_banner) = (0, usize::MAX, usize::MAX);
        for &block in blocks.iter().rev() {
            let next = self.text.len() - self.text[block.end..].trim_start().len();
            code = if next == next_block { code } else { next };
            let owner = self.owner(block, code, next_banner);
            prose.push(Prose { span: block, form: Form::Text, owner });
            next_block = block.start;
            if is_banner(&self.text[block.range()]) {
                next_banner = block.start;
            }
        }
        prose.sort_by_key(|prose| prose.span);
        let Self { text, mut tests, mut tables, modules, .. } = self;
        let mut is_used = vec![false; tables.len()];
        tests.iter().filter_map(|test| test.table).for_each(|table| is_used[table] = true);
        tables.iter_mut().zip(is_used).filter(|(_, is_used)| !is_used).for_each(|(t, _)| t.clear());
        fingerprint::take(text, &mut tests, &prose, &self.block_sizes);
        let fingerprint =
            (language == Language::Other && self.is_test_file).then(|| fingerprint::of_file(text));
        SourceFile { source, language, tests, prose, tables, modules, fingerprint }
    }

    /// Comments on consecutive lines are one.
    fn blocks(&self) -> Vec<Span> {
        let mut blocks: Vec<Span> = Vec::new();
        let mut may_grow = false;
        for &comment in &self.comments {
            match blocks.last_mut() {
                Some(last) if may_grow && self.is_adjacent(last.end, comment.start) => {
                    last.end = comment.end
                }
                _ => {
                    blocks.push(comment);
                    may_grow = !self.follows_code(comment.start) && !self.is_inner_doc(comment);
                }
            }
        }
        blocks
    }

    fn is_adjacent(&self, end: usize, start: usize) -> bool {
        let between = self.text.get(end..start).unwrap_or_default();
        between.trim_start().is_empty() && between.matches('\n').count() <= 1
    }

    fn follows_code(&self, offset: usize) -> bool {
        let before = self.text[..offset].trim_end_matches([' ', '\t']);
        !before.is_empty() && !before.ends_with('\n')
    }

    /// Rust's `//!` speaks of what it stands in, never of what follows.
    fn is_inner_doc(&self, comment: Span) -> bool {
        self.text[comment.range()].starts_with("//!")
    }

    /// Whether a comment is the last thing in an indented body, and so not about the `code` below.
    fn closes_a_test(&self, comment: Span, holder: Option<usize>, code: usize) -> bool {
        let indent = |at: usize| at - self.text[..at].trim_end_matches([' ', '\t']).len();
        holder.is_some_and(|test| self.tests[test].extent.end <= code)
            && indent(comment.start) > indent(code)
    }

    fn first_from(&self, offset: usize) -> usize {
        self.tests.partition_point(|test| test.extent.start < offset)
    }

    /// The innermost test or group that holds `offset`.
    fn holder(&self, offset: usize) -> Option<usize> {
        let last = self.first_from(offset + 1).checked_sub(1);
        std::iter::successors(last, |&test| self.tests[test].parent)
            .find(|&test| self.tests[test].extent.contains(offset))
    }

    fn unowned(&self, holder: Option<usize>) -> Owner {
        let in_tests = holder.is_some_and(|test| self.tests[test].kind != TestKind::Module);
        if self.is_test_file || in_tests { Owner::TestFile } else { Owner::Production }
    }

    /// The tests of the definition or statement that starts at `offset`.
    fn starting_at(&self, offset: usize) -> Option<Range<usize>> {
        let first = self.first_from(offset);
        let test = self.tests.get(first).filter(|test| test.kind != TestKind::Module)?;
        if test.extent.start == offset {
            return Some(with_inner(&self.tests, first));
        }
        let statement = self.statements.partition_point(|span| span.start < offset);
        let statement = self.statements.get(statement).filter(|span| span.start == offset)?;
        Some(first..self.first_from(statement.end)).filter(|tests| !tests.is_empty())
    }

    /// `code` is where the next code starts.
    fn owner(&self, block: Span, code: usize, next_banner: usize) -> Owner {
        let holder = self.holder(block.start);
        let text = &self.text[block.range()];
        if promises_a_test(text) {
            return self.unowned(holder);
        }
        let inner = |test| with_inner(&self.tests, test);
        let beside = if self.follows_code(block.start) {
            let line = self.text[..block.start].trim_end().trim_end_matches([';', ',']);
            let is_on_this_line = |test: &Test| !line[test.at.min(line.len())..].contains('\n');
            self.holder(line.len().saturating_sub(1))
                .filter(|&test| self.tests[test].kind != TestKind::Module)
                .filter(|&test| Some(test) != holder || is_on_this_line(&self.tests[test]))
                .map(inner)
        } else if self.is_inner_doc(block) || self.closes_a_test(block, holder, code) {
            None
        } else if self.is_adjacent(block.end, code) {
            self.starting_at(code)
        } else if is_banner(text) && !self.text[..block.start].trim_start().is_empty() {
            // A banner heads a section, which runs to the next one.
            let end = holder.map_or(usize::MAX, |group| self.tests[group].extent.end);
            self.starting_at(code).map(|first| first.start..self.first_from(end.min(next_banner)))
        } else {
            None
        };
        let is_inside = |&test: &usize| match self.tests[test].kind {
            TestKind::Test => true,
            // Further down in a group, a comment is about a helper or a gap.
            TestKind::Group => {
                self.first_from(block.start) == test + 1
                    && self.text[..block.start].trim_end().ends_with(['{', ':'])
            }
            TestKind::Module => false,
        };
        let within = holder.filter(is_inside).map(inner);
        let tests = beside.filter(|tests| !tests.is_empty()).or(within);
        tests.map_or_else(|| self.unowned(holder), Owner::Tests)
    }
}

fn is_banner(comment: &str) -> bool {
    ["---", "===", "──", "══", "━━", "####", "****"].iter().any(|rule| comment.contains(rule))
}

/// A to-do, or a test that is commented out. The test that happens to follow proves neither.
fn promises_a_test(comment: &str) -> bool {
    const OPENINGS: &str = "TODO|FIXME|it(|it.skip(|test(|test.skip(|describe(|def test|async def test|\
                            func Test|t.Run(|[test]|@Test";
    comment.lines().any(|line| fingerprint::opens_with(line, OPENINGS))
}
