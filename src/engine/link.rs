//! Writing a citation above a test.

use std::sync::Arc;

use super::code::{Extent, Listing, Revision, read_with};
use super::fix::Plan;
use crate::code::{self, fingerprint, link, paths};
use crate::error::{Error, Result};
use crate::index::ScopeId;
use crate::index::catalogue::Catalogue;
use crate::index::code::CodeCitation;
use crate::index::scope::Item;
use crate::model::code::{Language, Owner, SourceFile};
use crate::model::finding::Edit;
use crate::text::prose::nearest;
use crate::text::source::{Source, Span};

pub struct Linked {
    pub file: Arc<SourceFile>,
    pub test: usize,
    /// `None` when the test cites the ID already.
    pub plan: Option<Plan>,
}

/// `place` is `::NAME` or `:LINE` in the file at `path`.
pub fn plan(
    revision: Revision,
    (scope, item): (ScopeId, Item),
    path: &str,
    place: &str,
) -> Result<Linked> {
    let file = test_file(revision, path)?;
    let test = link::find(&file, place)?;
    let catalogue = Catalogue::new(revision.project, &[]);
    // Only a comment that names the document counts, since history may be missing or be rewritten.
    let named_in = |file: Arc<SourceFile>| {
        let mut all = catalogue.settle(&catalogue.draft(file), |_| &[], |_, _| false).citations;
        all.retain(|own| own.is_named && own.scope == scope);
        all
    };
    let cites = |named: &[CodeCitation], is_alone: bool| {
        let is_its = |owner: &Owner| match owner {
            Owner::Tests(tests) => tests.contains(&test) && (tests.start == test || !is_alone),
            _ => false,
        };
        named.iter().any(|own| own.citation.covers(item.id()) && is_its(&own.owner))
    };
    if cites(&named_in(file.clone()), false) {
        return Ok(Linked { file, test, plan: None });
    }
    let source = &file.source;
    let mut line = source.line_at(file.tests[test].extent.start);
    // A directive such as `eslint-disable-next-line` has to stay directly above the test.
    let above = source.line_at(line.start.saturating_sub(1));
    let text = source.slice(above);
    let is_directive = text.contains("-next-line") || fingerprint::is_directive(text);
    if text.trim_start().starts_with('/') && is_directive {
        line = above;
    }
    let indent = source.slice(line).split(|c: char| !c.is_whitespace()).next().unwrap_or_default();
    let (comment, end) = (link::comment(item, path), source.line_end());
    // Directly below a `TODO`, the citation would be part of it.
    for text in [format!("{indent}{comment}{end}"), format!("{end}{indent}{comment}{end}")] {
        let mut edited = source.text.clone();
        edited.insert_str(line.start, &text);
        let edited = code::parse(Source::new(source.path.clone(), edited, source.encoding));
        let edited = edited.ok().filter(|own| own.tests.len() == file.tests.len());
        let named = edited.map(|own| named_in(own.into())).unwrap_or_default();
        if cites(&named, true) && !comment.contains('\\') {
            let edit = Edit { at: source.at(Span::empty(line.start)), text };
            refuse_takeover(revision, &catalogue, &edit, &named)?;
            let mut plan = Plan::default();
            plan.add(&[edit]);
            return Ok(Linked { file, test, plan: Some(plan) });
        }
    }
    let (line, id) = (file.line_of(test), item.id());
    let message = format!("`{comment}` above {path}:{line} would not link that test to {id}");
    Err(Error::new(message).help("the test has to start a line of its own"))
}

/// The new comment speaks for the whole test, so it must not take over a citation of another document.
/// `named` are the citations that mean the comment's document once it is written.
fn refuse_takeover(
    revision: Revision,
    catalogue: &Catalogue,
    edit: &Edit,
    named: &[CodeCitation],
) -> Result<()> {
    let before = read_with(revision, catalogue, Extent::Only(&[edit.at.path().to_string()]))?;
    let is_taken = |old: &&CodeCitation| {
        let span = old.citation.first.span;
        let span =
            if span.start < edit.at.span.start { span } else { span.shifted(edit.text.len()) };
        named.iter().any(|new| new.citation.first.span == span && new.scope != old.scope)
    };
    let mut all = before.files.iter().flat_map(|(_, resolved)| &resolved.citations);
    let Some(CodeCitation { scope, citation, .. }) = all.find(is_taken) else { return Ok(()) };
    let (at, id) = (edit.at.source.at(citation.first.span), &citation.first.id);
    let other = &revision.project.scopes[*scope].path;
    Err(Error::new(format!("{at} cites {id} of {other}, and this link would change its document"))
        .help(format_args!("write {other} beside that {id}, and run this again")))
}

fn test_file(revision: Revision, path: &str) -> Result<Arc<SourceFile>> {
    let Revision { workspace, origin, config, .. } = revision;
    if paths::language(path) == Some(Language::Other) {
        return Err(Error::new(format!("tests are not parsed in the language of {path}"))
            .help("put the ID in the test's name, and the document's path in a comment at the top: its JUnit result then proves it"));
    }
    let included = Some(path).filter(|own| !config.excludes(own));
    let mut read = Listing::of(workspace, origin, included)?.read(workspace, Some)?;
    let unread = read.skipped.pop().map(|skipped| Err(skipped.reason));
    match read.kept.pop().map(code::parse).or(unread) {
        Some(Ok(file)) => Ok(file.into()),
        Some(Err(reason)) => Err(Error::new(format!("{path} cannot be read: {reason}"))),
        None => {
            let all = Listing::scan(workspace, origin, config, paths::may_hold_tests)?;
            Err(Error::new(format!("{path} is no test file of this project"))
                .suggesting(nearest(path, all.files.keys().map(|own| &**own))))
        }
    }
}
