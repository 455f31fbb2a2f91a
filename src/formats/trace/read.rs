//! From a file to a PRD, a TRD or an export.

use std::io::BufRead;
use std::sync::Arc;

use super::beads::{self, Export};
use super::prd::Prd;
use super::trd::Trd;
use super::{BEADS, PRD, TRD};
use crate::model::claim::Reason;
use crate::model::document::{Damage, Document, Link, Unread};
use crate::model::format::{Input, Reading};
use crate::model::id::Mention;
use crate::text::markdown::Markdown;
use crate::text::path::RepoPath;
use crate::text::source::{Location, Source, Span};

pub fn markdown(input: &Input, markdown: &Markdown) -> Option<Reading> {
    let Input { source, claim, .. } = *input;
    let defines = |document: &Document| match document.model::<Prd>() {
        Some(prd) => !prd.requirements.is_empty(),
        None => !document.ids.is_empty(),
    };
    let document = match claim.reason {
        Reason::Named if *claim.kind == PRD => prd(source, markdown),
        Reason::Named if *claim.kind == TRD => trd(source, markdown),
        Reason::Included | Reason::Source => {
            Some(trd(source, markdown)).filter(defines).unwrap_or_else(|| prd(source, markdown))
        }
        _ => return None,
    };
    match claim.reason {
        _ if defines(&document) => Some(Reading::Sure(document)),
        Reason::Included => None,
        // `cart-prd-review.md` is named after what it reviews.
        _ => Some(Reading::Fallback(document)),
    }
}

pub fn prd(source: &Arc<Source>, markdown: &Markdown) -> Document {
    let mut prd = Prd::read(&source.text, markdown);
    let definitions = prd.requirements.iter().chain(&prd.criteria).cloned();
    let mut document = Document::new(source, &PRD).defining(definitions);
    document.tables = std::mem::take(&mut prd.tables);
    document.unread.extend(prd.unread.map(|at| unread(at, "requirement", "### REQ-001: Title")));
    document.with(prd)
}

fn trd(source: &Arc<Source>, markdown: &Markdown) -> Document {
    let mut trd = Trd::read(&source.text, markdown);
    let form = "- [ ] **TRD-001**: Title [satisfies REQ-001]";
    let cited = trd.tasks.iter().flat_map(|task| task.cites.all());
    let named = trd.references.iter().filter_map(|reference| reference.path.clone());
    Document {
        ids: trd
            .tasks
            .iter()
            .map(|task| Mention { id: task.id.clone(), span: task.span })
            .collect(),
        citations: cited.map(|(_, citation)| citation.clone()).collect(),
        links: named.map(|(path, _)| Link { path, claim: PRD.claim(Reason::Source) }).collect(),
        tables: std::mem::take(&mut trd.tables),
        unread: trd.unread.map(|at| unread(at, "task", form)).into_iter().collect(),
        ..Document::new(source, &TRD)
    }
    .with(trd)
}

fn unread(span: Span, noun: &str, form: &str) -> Unread {
    let message = format!("this looks like part of a {noun}, but no {noun} could be read");
    Unread { span, subject: "", message, help: format!("write each as `{form}`") }
}

pub fn export(path: &RepoPath, input: &mut dyn BufRead) -> Document {
    of_beads(path, beads::read_export(path, input))
}

/// The beads that `--beads` names.
pub fn listing(name: &RepoPath, input: &mut dyn BufRead) -> Document {
    of_beads(name, beads::read_listing(name, input))
}

fn of_beads(path: &RepoPath, read: Result<Export, (usize, String)>) -> Document {
    match read {
        Ok(export) => Document::new(&Source::excerpt(path.clone(), 1, ""), &BEADS).with(export),
        Err((line, cause)) => {
            let at = Location::line_of(path, line);
            Document::damaged(&BEADS, Damage { at, cause, is_surely_ours: true })
        }
    }
}
