//! The paths by which one document names another.

use serde::{Deserialize, Serialize};

use crate::formats::Project;
use crate::model::document::Document;
use crate::text::markdown::{Mark, Markdown, Text, fold};
use crate::text::path;
use crate::text::source::Span;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WrittenLink {
    /// As written, without an anchor or a line number.
    pub path: String,
    pub span: Span,
}

impl WrittenLink {
    /// The Markdown files that `part`, a slice of `text`, names: in links, code spans or bare.
    pub(super) fn all(text: &Text, part: &str) -> Vec<Self> {
        let mut found = Vec::new();
        let mut marked = Vec::new();
        for (shown, mark) in text.marked_in(part) {
            let span = text.span_of(shown);
            let written = match mark {
                Mark::Link(target, _) => target,
                Mark::Code if !is_command(shown) => shown,
                _ => continue,
            };
            if marked.last().is_none_or(|last: &Span| !last.contains(span.start)) {
                marked.push(span);
                found.extend(Self::new(written, span));
            }
        }
        let words = part.split(|c: char| c.is_whitespace() || "()[]<>,;\"、。「」『』".contains(c));
        for word in words.filter(|word| word.contains(".md") || word.contains(".markdown")) {
            let span = text.span_of(word);
            let before = &marked[..marked.partition_point(|mark| mark.start < span.end)];
            if before.last().is_none_or(|mark| mark.end <= span.start) {
                // Japanese goes on with no space.
                let written = word.trim_end_matches(|c: char| c == '.' || !c.is_ascii());
                found.extend(Self::new(written, span));
            }
        }
        found.sort_by_key(|link| link.span);
        found
    }

    pub(super) fn all_in(markdown: &Markdown) -> Vec<Self> {
        markdown.texts().flat_map(|text| Self::all(text, text)).collect()
    }

    fn new(written: &str, span: Span) -> Option<Self> {
        let path = written.split(['#', ':']).next()?.trim();
        let is_file = path::is_markdown(path) && !path.contains(['*', '{', '<']);
        is_file.then(|| Self { path: path.into(), span })
    }

    /// A bare file name means the one document that has it.
    pub fn target<'a>(&self, project: &'a Project, from: &str) -> Option<&'a Document> {
        let by_path = path::readings(from, &self.path).iter().find_map(|path| project.get(path));
        let is_bare = !self.path.contains('/');
        by_path.or_else(|| is_bare.then(|| named(project, &self.path))?)
    }
}

/// The first document that has this file name.
pub fn named<'a>(project: &'a Project, name: &str) -> Option<&'a Document> {
    project.documents().find(|document| path::file_name(document.path()) == name)
}

/// `cat notes.md` is a command, and `docs/my notes.md` a path.
fn is_command(code: &str) -> bool {
    code.split_once(' ').is_some_and(|(first, _)| !first.contains('/'))
}

/// A UI spec holds no record, but it may own the criteria that a design cites.
pub fn is_ui_spec(path: &str) -> bool {
    let words = format!(" {} ", fold(path));
    [" ui spec ", " ui specs ", " uispec "].iter().any(|name| words.contains(name))
}
