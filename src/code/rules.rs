//! Citations in tests that lead to no one definition.

use std::collections::{BTreeMap, BTreeSet};

use super::paths::SourceSyntax;
use crate::index::Index;
use crate::index::code::{Ambiguous, Code, Orphan, Resolved, citer};
use crate::model::code::{Owner, SourceFile, TestKind};
use crate::model::finding::Finding;
use crate::model::id::Id;
use crate::rules::ids::{ID_DANGLING, ID_UNRESOLVED};
use crate::rules::proof::{CITATION_AMBIGUOUS, TEST_HOLLOW};
use crate::text::prose::{join, list, quote};
use crate::text::source::Span;

pub fn check(index: &Index, code: &Code) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut known = BTreeMap::new();
    for (file, resolved) in &code.files {
        findings.extend(ambiguous(index, file, &resolved.ambiguous));
        findings.extend(orphans(file, &resolved.orphans));
        findings.extend(hollow(file, resolved));
        for found in resolved.citations.iter().filter(|found| !found.is_defined) {
            let (scope, cited) = (&index.scopes[found.scope], &found.citation.first);
            // A damaged document has a finding of its own, and may well define the ID.
            if !scope.documents.iter().all(|document| document.is_readable()) {
                continue;
            }
            let known = known.entry(found.scope).or_insert_with(|| scope.ids().cloned().collect());
            let (id, by) = (&cited.id, citer(file, &found.owner));
            let help = match id.nearest(known) {
                Some(nearest) => format!("did you mean {nearest}? Until then this proves nothing"),
                None => format!("define {id} there, or remove this citation"),
            };
            let message = format!("{by} cites {id}, which {} does not define", scope.path);
            let blocks = found.is_named && matches!(found.owner, Owner::Tests(_));
            let rule = if blocks { &ID_DANGLING } else { &ID_UNRESOLVED };
            let finding = rule.at(file.source.at(cited.span), message);
            findings.push(finding.id(id).label("not defined").help(help));
        }
    }
    findings
}

fn ambiguous(index: &Index, file: &SourceFile, all: &[Ambiguous]) -> Option<Finding> {
    let first = all.first()?;
    let candidates: Vec<_> = first.scopes.iter().map(|&scope| &index.scopes[scope].path).collect();
    let (id, total, named) = (&first.id, first.count, join(&candidates, ", "));
    let mut message = match total - candidates.len() {
        _ if total == 1 => format!("{id} may be that of {named}, but this file does not say so"),
        0 => format!("{id} is defined in {total} documents: {named}"),
        more => format!("{id} is defined in {total} documents: {named} and {more} more"),
    };
    let ids: BTreeSet<_> = all.iter().map(|other| &other.id).collect();
    if ids.len() > 1 {
        message +=
            &format!(". Nor can {} be placed", list(ids.iter().filter(|other| **other != id), 4));
    }
    let opener = SourceSyntax::of(&file.source.path)?.comments.opener();
    let example = match candidates.first().filter(|_| first.has_evidence) {
        Some(likeliest) => format!(". If it is the likeliest: `{opener} {likeliest}`"),
        None => format!(": `{opener} PATH`"),
    };
    let help = format!("name the document beside the ID or at the top of the file{example}");
    Some(CITATION_AMBIGUOUS.at(file.source.at(first.span), message).ids(ids).help(help))
}

/// One finding for each document that a file cites and that is not there.
fn orphans(file: &SourceFile, all: &[Orphan]) -> Vec<Finding> {
    let mut by_document: BTreeMap<_, Vec<_>> = BTreeMap::new();
    all.iter().for_each(|own| by_document.entry(&own.document).or_default().push(own));
    let finding = |(document, all): (&String, Vec<&Orphan>)| {
        let (first, by) = (all[0], citer(file, &all[0].owner));
        let ids: BTreeSet<_> = all.iter().map(|own| &own.id).collect();
        let (rule, state) = match first.is_just_deleted {
            true => (&ID_DANGLING, "this change deletes"),
            false => (&ID_UNRESOLVED, "is no document here"),
        };
        let message = format!("{by} cites {} of {document}, which {state}", list(&ids, 4));
        let help = "name the document that has the requirement now, or remove the citation. Until then it proves nothing";
        rule.at(file.source.at(first.span), message).ids(ids).subject(document).help(help)
    };
    by_document.into_iter().map(finding).collect()
}

/// A test that is marked as skipped or as a todo does not pretend to check anything.
fn hollow(file: &SourceFile, resolved: &Resolved) -> Vec<Finding> {
    let is_hollow = |&test: &usize| {
        let own = &file.tests[test];
        own.kind == TestKind::Test && own.is_hollow && own.mark.is_none()
    };
    let hollow: Vec<_> = (0..file.tests.len()).filter(is_hollow).collect();
    let cited =
        resolved.citations.iter().filter(|own| own.is_defined).filter_map(|own| match &own.owner {
            Owner::Tests(tests) => Some((tests, &own.citation)),
            _ => None,
        });
    let links = cited.chain(resolved.mapped.iter().map(|own| (&own.tests, &own.citation)));
    let mut ids: BTreeMap<usize, BTreeSet<&Id>> = BTreeMap::new();
    for (tests, citation) in links.filter(|(_, citation)| citation.first.id.kind().is_provable()) {
        let within = hollow[hollow.partition_point(|&test| test < tests.start)..].iter();
        within.take_while(|&&test| test < tests.end).for_each(|&test| {
            ids.entry(test).or_default().extend(citation.ends().map(|end| &end.id))
        });
    }
    let finding = |(test, ids): (usize, BTreeSet<&Id>)| {
        let (own, linked) = (&file.tests[test], list(&ids, 4));
        let title = quote(&own.title.to_string());
        let message = format!("test {title} checks nothing, so it does not prove {linked}");
        let help = format!(
            "make it call the code and assert what {linked} asks for, or mark it as skipped"
        );
        let finding = TEST_HOLLOW.at(file.source.at(Span::empty(own.at)), message);
        finding.ids(ids).subject(file.full_name(test)).help(help)
    };
    ids.into_iter().map(finding).collect()
}
