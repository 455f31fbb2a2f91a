//! From a file to a design, a plan or a record, where its path does not settle which.

use std::sync::Arc;

use super::design::criteria_cited;
use super::format::{DESIGN, PLAN, RECORD, is_read};
use super::{Design, Plan, Record, compact, prd};
use crate::formats::File;
use crate::formats::format::{Input, Reading};
use crate::formats::numbered::{self, PRD, REQUIREMENTS};
use crate::model::document::Document;
use crate::model::facts::{Facts, Link, Unread};
use crate::model::kind::Reason;
use crate::model::reference::{Author, Reference, Role};
use crate::syntax::requirements::prose;
use crate::text::markdown::Markdown;
use crate::text::source::{Source, Unreadable, UnreadableKind};

/// A data file shorter than this has too little in it to show that it is something else.
const TELLING_BYTES: usize = 100;

pub fn markdown(input: &Input, markdown: &Markdown) -> Option<Reading> {
    let Input { source, class, .. } = *input;
    let as_prd = || numbered::prd(input, markdown).into();
    let reference = || design(source, Design::reference(markdown));
    match class.reason {
        _ if *class.kind == REQUIREMENTS => return None,
        Reason::Mentioned if *class.kind != DESIGN => return None,
        Reason::Mentioned => {
            return Some(reference()).filter(|found| !found.ids.is_empty()).map(Reading::Sure);
        }
        Reason::Named => {
            let has_record = *class.kind == PRD && prd::record(markdown).is_some();
            return has_record.then(as_prd).map(Reading::Sure);
        }
        _ => {}
    }
    let as_design = || design(source, Design::read(markdown));
    let small_task = |record| holding(plan(source, Plan::default(), Vec::new()), record);
    let sure = (Design::record(source, markdown).map(|record| holding(as_design(), record)))
        .or_else(|| Plan::read(markdown).map(|found| plan(source, found, criteria_cited(markdown))))
        .or_else(|| Plan::record(source, markdown).map(small_task));
    if let Some(document) = sure {
        return Some(Reading::Sure(document));
    }
    let has_embedded = || !compact::embedded(source, markdown).is_empty();
    Some(Reading::Fallback(match class.reason {
        _ if prd::record(markdown).is_some() => as_prd(),
        _ if Design::has_form(markdown) && has_embedded() => as_design(),
        Reason::Possible | Reason::Included if has_embedded() => {
            Document::empty(source, &RECORD).into()
        }
        Reason::Governing if prd::is_titled(markdown) => as_prd(),
        Reason::Governing => reference(),
        _ => return None,
    }))
}

fn holding(file: File, record: Record) -> File {
    File { records: vec![record], ..file }
}

fn design(source: &Arc<Source>, (mut facts, design): (Facts, Design)) -> File {
    let definitions = std::mem::take(&mut facts.definitions);
    File::new(Document::new(source, &DESIGN, facts).defining(definitions), design)
}

/// `criteria` are those that it cites.
fn plan(source: &Arc<Source>, plan: Plan, criteria: Vec<Reference>) -> File {
    let depends = plan.tasks.iter().flat_map(|task| task.cites.depends.iter().cloned());
    let depends = depends.map(|own| Reference::new(own, Role::Field, Author::File));
    let ids = plan.tasks.iter().map(|task| task.mention()).collect();
    let facts = Facts { ids, references: depends.chain(criteria).collect(), ..Facts::default() };
    File::new(Document::new(source, &PLAN, facts), plan)
}

pub fn data(input: &Input) -> Result<Option<Reading>, Unreadable> {
    let has_any = |keys: &[&str]| keys.iter().any(|key| input.source.text.contains(key));
    let root = match input.class.reason {
        Reason::Included if has_any(&["nonGoals", "readiness"]) => input.data()?,
        // Other software says "convergence" too.
        Reason::Likely if *input.class.kind == RECORD => input.data().map_err(|error| {
            let is_something_else = match error.kind {
                UnreadableKind::Malformed => input.source.text.len() > TELLING_BYTES,
                kind => kind == UnreadableKind::SeveralDocuments,
            };
            let keys = ["outcome", "nonGoals", "readiness", "convergence\":", "convergence:"];
            match is_something_else && !has_any(&keys) {
                true => Unreadable { kind: UnreadableKind::MaybeForeign, ..error },
                false => error,
            }
        })?,
        _ => return Ok(None),
    };
    let file = |record| holding(Document::empty(input.source, &RECORD).into(), record);
    Ok(compact::read(&root).map(file).map(Reading::Fallback))
}

/// Adds the records that a document of any kind carries, and the links to what they name.
pub fn add_records(input: &Input, document: &mut File) {
    let Input { source, class, .. } = *input;
    let may_carry = class.reason != Reason::Mentioned && document.part.is_none();
    if let Some(markdown) = input.markdown.filter(|_| may_carry) {
        let is_named = class.reason == Reason::Named && document.kind.is_traced;
        let of_prd = [&PRD, &REQUIREMENTS].contains(&document.kind).then(|| prd::record(markdown));
        let of_design = is_named.then(|| Design::record(source, markdown));
        document.records.extend([of_prd, of_design].into_iter().flatten().flatten());
        for embedded in compact::embedded(source, markdown) {
            match embedded {
                Ok(record) => document.records.push(record),
                Err(Unreadable { span, cause, .. }) => {
                    let message = format!("this convergence record was not checked: {cause}");
                    let help = "make the block valid JSON or YAML";
                    document.unread.push(Unread::new(span, "record", message, help));
                }
            }
        }
    }
    let carriers = super::carriers(document).map(|link| (link, Reason::Governing));
    let mentions = super::mentions(document).into_iter().flatten();
    let named = carriers.chain(mentions.map(|link| (link, Reason::Mentioned)));
    let links: Vec<_> =
        named.map(|(link, reason)| Link { path: link.path.clone(), reason }).collect();
    document.links.extend(links);
    document.carries_record = !document.records.is_empty();
    let lacks_prose = document.purpose.is_none() && is_read(document);
    if let Some(markdown) = input.markdown.filter(|_| lacks_prose) {
        prose::add_text(document, source, markdown, input.families);
    }
}
