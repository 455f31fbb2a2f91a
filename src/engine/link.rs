//! Writing a citation above a test.

use std::sync::Arc;

use super::code::{Listing, Revision};
use super::fix::Plan;
use crate::code::{self, fingerprint, link, paths};
use crate::error::{Error, Result};
use crate::index::ScopeId;
use crate::index::catalogue::Catalogue;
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
    let cites = |file: Arc<SourceFile>, is_alone: bool| {
        catalogue.settle(&catalogue.draft(file), |_| &[], |_, _| false).citations.iter().any(|own| {
            own.is_named
                && own.scope == scope
                && own.citation.covers(item.id())
                && matches!(&own.owner, Owner::Tests(tests) if tests.contains(&test) && (tests.start == test || !is_alone))
        })
    };
    if cites(file.clone(), false) {
        return Ok(Linked { file, test, plan: None });
    }
    let source = &file.source;
    let mut line = source.line_at(file.tests[test].extent.start);
    // A directive such as `eslint-disable-next-line` has to stay directly above the test.
    let above = source.line_at(line.start.saturating_sub(1));
    if source.slice(above).trim_start().starts_with('/')
        && (source.slice(above).contains("-next-line")
            || fingerprint::is_directive(source.slice(above)))
    {
        line = above;
    }
    let indent = source.slice(line).split(|c: char| !c.is_whitespace()).next().unwrap_or_default();
    let (comment, end) = (link::comment(item, path), source.line_end());
    // Directly below a `TODO`, the citation would be part of it.
    for text in [format!("{indent}{comment}{end}"), format!("{end}{indent}{comment}{end}")] {
        let mut edited = source.text.clone();
        edited.insert_str(line.start, &text);
        let edited = code::parse(Source::new(source.path.clone(), edited, source.encoding));
        if edited.is_ok_and(|own| own.tests.len() == file.tests.len() && cites(own.into(), true))
            && !comment.contains('\\')
        {
            let mut plan = Plan::default();
            plan.add(&[Edit { at: source.at(Span::empty(line.start)), text }]);
            return Ok(Linked { file, test, plan: Some(plan) });
        }
    }
    Err(Error::new(format!(
        "`{comment}` above {path}:{} would not link that test to {}",
        file.line_of(test),
        item.id()
    ))
    .help("the test has to start a line of its own"))
}

fn test_file(revision: Revision, path: &str) -> Result<Arc<SourceFile>> {
    let Revision { workspace, origin, config, .. } = revision;
    if paths::language(path) == Some(Language::Other) {
        return Err(Error::new(format!("tests are not parsed in the language of {path}"))
            .help("put the ID in the test's name, and the document's path in a comment at the top: its JUnit result then proves it"));
    }
    let mut read =
        Listing::of(workspace, origin, [path].into_iter().filter(|own| !config.excludes(own)))?
            .read(workspace, Some)?;
    match (read.kept.pop().map(code::parse), read.skipped.pop()) {
        (Some(Ok(file)), _) => Ok(file.into()),
        (Some(Err(reason)), _) => Err(Error::new(format!("{path} cannot be read: {reason}"))),
        (_, Some(skipped)) => Err(Error::new(format!("{path} cannot be read: {}", skipped.reason))),
        _ => {
            let (error, all) = (
                Error::new(format!("{path} is no test file of this project")),
                Listing::scan(workspace, origin, config, paths::may_hold_tests)?,
            );
            Err(match nearest(path, all.files.keys().map(|own| &**own)) {
                Some(nearest) => error.help(format_args!("did you mean {nearest}?")),
                None => error,
            })
        }
    }
}
