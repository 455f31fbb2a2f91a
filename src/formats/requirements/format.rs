//! Requirements in any scheme, as a format.

use rustc_hash::FxHashSet;

use crate::formats::format::{Format, Input, Reading};
use crate::formats::numbered::{self, REQUIREMENTS};
use crate::formats::project::Files;
use crate::formats::{self, Project};
use crate::index::resolve::nearby::is_archived;
use crate::index::scope::Scope;
use crate::model::document::Document;
use crate::model::facts::Purpose;
use crate::model::id::Mention;
use crate::model::kind::{Classification, Ids, Kind, Reason};
use crate::model::reference::Author;
use crate::syntax::requirements::purpose::{self, is_in_a_workflow};
use crate::syntax::requirements::{family, prefilter};
use crate::syntax::schemes::OPEN;
use crate::text::markdown::Markdown;
use crate::text::path;

static MATRIX: Kind = Kind::new("matrix", "traceability table", Ids::None, &OPEN);
/// Any other Markdown file, for as long as it cites a document of requirements.
pub static CITING: Kind = Kind::new("citing", "citing document", Ids::None, &OPEN);

pub static FORMAT: Format = Format {
    kinds: &[&REQUIREMENTS, &MATRIX, &CITING],
    classify,
    read: |input| Ok(read(input)),
    adopt,
    link,
    ..Format::PLAIN
};

fn classify(file: &str) -> Option<Classification> {
    let is_shared = || path::folders(file).any(|folder| folder == "specs");
    is_free_markdown(file).then(|| match purpose::of_path(file) {
        Purpose::Named if is_shared() => REQUIREMENTS.because(Reason::Possible),
        Purpose::Named => REQUIREMENTS.because(Reason::Likely),
        _ => REQUIREMENTS.because(Reason::Unnamed),
    })
}

fn is_free_markdown(file: &str) -> bool {
    path::is_markdown(file) && !is_in_a_workflow(file)
}

fn read(input: &Input) -> Option<Reading> {
    let Input { source, class, families, .. } = *input;
    let is_wanted = match class.reason {
        Reason::Unnamed | Reason::Included => true,
        _ if is_in_a_workflow(&source.path) && is_archived(&source.path) => false,
        Reason::Mentioned => *class.kind == CITING,
        Reason::Likely | Reason::Possible => prefilter::may_define(source, families),
        _ => false,
    };
    let markdown = input.markdown.filter(|_| is_wanted)?;
    let mut document = numbered::read(input, markdown, &REQUIREMENTS);
    let purpose = document.purpose?;
    // A file that is named as requirements is kept even if it defines none, to report what went unread.
    let is_unread = || purpose == Purpose::Named && prefilter::has_known_ids(source, families);
    let has_cells = || document.references.iter().any(|own| !matches!(own.by, Author::File));
    document.kind = match purpose {
        _ if *class.kind == CITING => &CITING,
        _ if purpose != Purpose::Named
            && class.reason != Reason::Included
            && is_mostly_indented_code(&document, markdown) =>
        {
            return Some(Reading::Skipped("its IDs stand in indented code".into()));
        }
        _ if !document.ids.is_empty() => &REQUIREMENTS,
        Purpose::Matrix if has_cells() => &MATRIX,
        _ if is_unread() => &REQUIREMENTS,
        _ => return why_not(&document, class).map(Reading::Skipped),
    };
    Some(Reading::Fallback(document.into()))
}

fn adopt(file: &str, _: &Files) -> Option<Classification> {
    let may_cite = is_free_markdown(file)
        && formats::owner(file).is_none()
        && purpose::of_path(file) != Purpose::Record;
    may_cite.then(|| CITING.because(Reason::Mentioned))
}

/// A file that only cites is a document for as long as some citation of it has a scope.
fn link(project: &mut Project) {
    let only_cites = |own: &&Document| [&CITING, &MATRIX].contains(&own.kind) && !own.is_copy;
    let mut idle: FxHashSet<_> =
        project.documents().filter(only_cites).map(|own| own.path().clone()).collect();
    if idle.is_empty() {
        return;
    }
    for Scope { path, .. } in &project.scopes {
        for citer in project.cell_citers(path).iter().chain(project.text_citers(path)) {
            idle.remove(citer.document.path());
        }
    }
    idle.iter().for_each(|file| project.forget(file));
}

/// Why a file gives nothing, where its path or its lines might have led a user to expect more.
fn why_not(document: &Document, class: Classification) -> Option<String> {
    let purpose = document.purpose?;
    let mut lines = document.lookalikes.iter().filter(|line| line.text.is_some());
    let known = lines.clone().find(|line| family::is_known(&line.mention.id));
    let first = known.or(lines.next().filter(|_| purpose.is_named()))?;
    let reason = match purpose {
        Purpose::Secondary | Purpose::Record if class.reason != Reason::Included => {
            "the path says that this is a plan, a report or the like"
        }
        _ => &first.reason,
    };
    Some(format!("{} is not a definition: {reason}", first.mention.id))
}

/// An indented list is read as a list, but in a page that is not about requirements it is an example.
fn is_mostly_indented_code(document: &Document, markdown: &Markdown) -> bool {
    let is_code = |own: &&Mention| {
        let line = document.source.line_text(own.span.start);
        let before = markdown.blocks.partition_point(|block| block.span.start <= own.span.start);
        (line.starts_with("    ") || line.starts_with('\t'))
            && markdown.blocks[..before].last().is_some_and(|block| block.depth == 0)
    };
    2 * document.ids.iter().filter(is_code).count() > document.ids.len()
}
