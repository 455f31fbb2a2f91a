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
use crate::text::prose::{count, join, list, quote};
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
            let rule = if found.is_named && matches!(found.owner, Owner::Tests(_)) {
                &ID_DANGLING
            } else {
                &ID_UNRESOLVED
            };
            let finding = rule.at(file.source.at(cited.span), message);
            findings.push(finding.id(id).label("not defined").help(help));
        }
    }
    findings
}

fn ambiguous(index: &Index, file: &SourceFile, all: &[Ambiguous]) -> Option<Finding> {
    let first = all.first()?;
    let paths = |scopes: &[usize]| {
        scopes.iter().map(|&scope| &index.scopes[scope].path).collect::<Vec<_>>()
    };
    let (id, candidates) = (&first.id, paths(&first.scopes));
    let mut message = match first.count - candidates.len() {
        _ if first.count == 1 => {
            format!("{id} may be that of {}, but this file does not say so", candidates[0])
        }
        0 => format!(
            "{id} is defined in {}: {}",
            count(first.count, "document"),
            join(&candidates, ", ")
        ),
        more => format!(
            "{id} is defined in {} documents: {} and {more} more",
            first.count,
            join(&candidates, ", ")
        ),
    };
    let ids: BTreeSet<_> = all.iter().map(|other| &other.id).collect();
    if ids.len() > 1 {
        message +=
            &format!(". Nor can {} be placed", list(ids.iter().filter(|other| **other != id), 4));
    }
    let opener = SourceSyntax::of(&file.source.path)?.comments.opener();
    let help = match candidates.first().filter(|_| first.has_evidence) {
        Some(likeliest) => format!(
            "name the document beside the ID or at the top of the file. If it is the likeliest: `{opener} {likeliest}`"
        ),
        None => {
            format!("name the document beside the ID or at the top of the file: `{opener} PATH`")
        }
    };
    Some(CITATION_AMBIGUOUS.at(file.source.at(first.span), message).ids(ids).help(help))
}

/// One finding for each document that a file cites and that is not there.
fn orphans(file: &SourceFile, all: &[Orphan]) -> Vec<Finding> {
    let mut by_document: BTreeMap<_, Vec<_>> = BTreeMap::new();
    all.iter().for_each(|own| by_document.entry(&own.document).or_default().push(own));
    let finding = |(document, all): (&String, Vec<&Orphan>)| {
        let (first, ids) =
            (all[0], all.iter().map(|own| file.source.slice(own.span)).collect::<BTreeSet<_>>());
        let (rule, state) = match first.is_just_deleted {
            true => (&ID_DANGLING, "this change deletes"),
            false => (&ID_UNRESOLVED, "is no document here"),
        };
        let message = format!(
            "{} cites {} of {document}, which {state}",
            citer(file, &first.owner),
            list(&ids, 4)
        );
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
        let (name, linked) = (file.full_name(test), list(&ids, 4));
        let message = format!(
            "test {} checks nothing, so it does not prove {linked}",
            quote(&file.tests[test].title.to_string())
        );
        let help = format!(
            "make it call the code and assert what {linked} asks for, or mark it as skipped"
        );
        TEST_HOLLOW
            .at(file.source.at(Span::empty(file.tests[test].at)), message)
            .ids(ids)
            .subject(name)
            .help(help)
    };
    ids.into_iter().map(finding).collect()
}
