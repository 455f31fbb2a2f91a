//! Faults of a document that may keep a criterion out of the matrix.

use rustc_hash::FxHashSet;

use super::Revision;
use crate::engine::listing;
use crate::engine::policy::Policy;
use crate::error::{Error, Result};
use crate::index::scope::Item;
use crate::model::document::{Document, has_stable_ids};
use crate::model::finding::Finding;
use crate::model::matrix::Doubt;
use crate::rules::files::{self, NOTHING_PARSED, UNREADABLE_FILE};
use crate::rules::ids::ID_DUPLICATE;
use crate::rules::safety_net;
use crate::syntax::line_scan::line_starts;
use crate::text::source::{self, Location};
use crate::text::{limits, path};

/// What a criterion says in the formats whose criteria do not start with an ID.
const CRITERION_WORDS: [&str; 4] = ["SHALL", "# Scenario:", "# Requirement:", "**Given**"];

/// A waiver of the finding lifts the doubt, as it does in `check`.
pub fn criteria(revision: Revision) -> Result<Vec<Doubt>> {
    let Revision { workspace, origin, config, project, .. } = revision;
    let mut findings = Vec::new();
    safety_net::check(project, &mut findings);
    findings.retain(|finding| project.get(finding.at.path()).is_none_or(has_stable_ids));
    let cache = &workspace.cache;
    for document in project.documents().filter(|document| has_stable_ids(document)) {
        files::check(document, &mut findings);
        let name = ("unclosed", &document.source, document.ids.len());
        let line = cache.get_or(&name, || {
            Ok::<_, Error>(unclosed_fence(&document.source.text, Some(document)))
        })?;
        findings.extend(line.map(|line| hiding(document.path(), (line, None))));
    }
    let is_provable = |finding: &Finding| {
        let mut ids = project.get(finding.at.path()).into_iter().flat_map(|own| &own.ids);
        ids.find(|own| own.span == finding.at.span).is_none_or(|own| own.id.kind().is_provable())
    };
    findings
        .retain(|own| *own.rule == NOTHING_PARSED || *own.rule == ID_DUPLICATE && is_provable(own));

    // A document that is known by its content is not known at all once that cannot be read.
    let is_unknown = |own: &str| {
        path::is_markdown(own)
            && project.get(own).is_none_or(|own| own.damage.is_some() && !has_stable_ids(own))
    };
    for (path, file) in listing::matching(workspace, origin, &is_unknown)? {
        if config.excludes(&path) || crate::code::paths::vendored_folder(&path).is_some() {
            continue;
        }
        let file = workspace.identified(&path, &file)?;
        let fault = cache.get_for(cache.digest_of(&file), &"hidden").unwrap_or_else(|| {
            let bytes = file.read(workspace.git(), limits::DOCUMENT_BYTES).ok()?;
            let (digest, fault) = (cache.digest(workspace.git(), &bytes), fault_in(bytes));
            cache.put_for(digest, &"hidden", &fault);
            fault
        });
        findings.extend(fault.map(|fault| hiding(&path, fault)));
    }
    let (policy, mut seen) = (Policy { config, all: true, strict: false }, FxHashSet::default());
    findings.retain(|finding| {
        let path = finding.at.path();
        !policy.suppresses(finding) && !config.excludes(path) && seen.insert(path.clone())
    });
    findings.sort_by(|a, b| a.at.path().cmp(b.at.path()));
    let doubt = |Finding { at, message, .. }| Doubt {
        reason: format!("{}:{} may hide a criterion: {message}.", at.path(), at.line()),
        path: Some(at.path().clone()),
    };
    Ok(findings.into_iter().map(doubt).collect())
}

/// A line, with the cause if the file cannot be decoded there. Otherwise a fence is left open.
type HidingLine = (usize, Option<String>);

fn hiding(path: &path::RepoPath, (line, cause): HidingLine) -> Finding {
    let at = Location::line_of(path, line);
    match cause {
        Some(cause) => UNREADABLE_FILE.at(at, cause),
        None => NOTHING_PARSED.at(at, "a code block or comment is never closed").subject("lines"),
    }
}

/// What may hide a criterion in a file that was not taken for a document.
fn fault_in(bytes: Vec<u8>) -> Option<HidingLine> {
    let lossy = String::from_utf8_lossy(&bytes).replace('\0', "");
    match source::decode_prose(bytes) {
        Ok((text, _)) => Some((unclosed_fence(&text, None)?, None)),
        Err(fault) => {
            lossy.lines().find_map(defined_id).map(|_| (fault.line, Some(fault.cause.into())))
        }
    }
}

/// The ID that a line seems to define.
fn defined_id(line: &str) -> Option<&str> {
    let start = line_starts(line).pop()?;
    let rest = start.rest.trim_start_matches(['*', '_', '`', ' ']);
    rest.starts_with([':', '|', '—', '–', '-']).then_some(start.word)
}

/// Whether a line seems to define a criterion that is not among a document's `known` IDs. In a file
/// that is no document, only the usual families count, since guides quote `ADR-001` and the like.
fn defines(line: &str, known: Option<&FxHashSet<&str>>) -> bool {
    match (defined_id(line), known) {
        (Some(id), Some(known)) => !known.contains(id),
        (Some(id), None) => safety_net::is_usual(id),
        (None, _) => known.is_some() && CRITERION_WORDS.iter().any(|word| line.contains(word)),
    }
}

/// The line of a fence or comment that was left open, with a definition in what is then taken for code. A fence
/// shows as open when the file ends in it, or when another opens in it.
fn unclosed_fence(text: &str, document: Option<&Document>) -> Option<usize> {
    let known = document.map(|own| own.ids.iter().map(|id| own.source.slice(id.span)).collect());
    let items = document.into_iter().flat_map(Item::all_in);
    let read: FxHashSet<_> = items.map(|item| item.at().line()).collect();
    let (mut open, mut hider, mut is_broken) = (None::<(&str, usize)>, None, false);
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let mark = line.chars().next().filter(|mark| "`~".contains(*mark));
        let (run, info) = line
            .split_at(line.len() - mark.map_or(line, |mark| line.trim_start_matches(mark)).len());
        match open {
            // Markdown also ends a fence with the list item that holds it.
            _ if read.contains(&number) => open = None,
            None if run.len() >= 3 && !info.contains('`') => open = Some((run, number)),
            None if line.starts_with("<!--") && !line.contains("-->") => {
                open = Some(("-->", number))
            }
            None => {}
            Some(("-->", _)) if line.contains("-->") => open = None,
            Some((fence, _)) if run.starts_with(fence) && info.is_empty() => open = None,
            Some((fence, _)) if run.starts_with(fence) => is_broken = true,
            Some((_, from)) => {
                hider = hider.or_else(|| defines(line, known.as_ref()).then_some(from))
            }
        }
    }
    hider.filter(|_| is_broken || open.is_some())
}
