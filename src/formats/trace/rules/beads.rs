//! The export itself: its lines and its titles.

use std::collections::BTreeSet;

use crate::formats::Project;
use crate::formats::trace::beads::{Export, ExportFault};
use crate::formats::trace::{TRD, slug};
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::rules::files::conflict_marker;
use crate::text::path::RepoPath;
use crate::text::prose::{count, nearest, quote};
use crate::text::source::Location;

pub static BEAD_MALFORMED: Rule = Rule {
    name: "bead-malformed",
    severity: Severity::Major,
    summary: "A line of a bead export is not a record",
    details: "The tracker will refuse the file or lose that bead. The other lines are still read.",
    example: [r#"{"id":"bd-7","title":"Store the ca"#, r#"{"id":"bd-7","title":"Store the cart"}"#],
    reads: Some(super::is_export),
    ..Rule::PLAIN
};

pub static BEAD_DUPLICATE: Rule = Rule {
    name: "bead-duplicate",
    severity: Severity::Major,
    summary: "One bead has differing records in an export",
    details: "A merge that keeps both sides does this. The record with the newest `updated_at` is used. \
              Identical lines pass.",
    example: [
        "{\"id\":\"bd-7\",\"title\":\"Cart\",\"status\":\"open\"}\n{\"id\":\"bd-7\",\"title\":\"Cart\",\"status\":\"closed\"}",
        "{\"id\":\"bd-7\",\"title\":\"Cart\",\"status\":\"closed\"}",
    ],
    reads: Some(super::is_export),
    ..Rule::PLAIN
};

pub static BEAD_TITLE: Rule = Rule {
    name: "bead-title",
    severity: Severity::Nit,
    summary: "A bead's `[trd:…]` prefix is damaged, or has a slug that no TRD has",
    details: "Beads are found by title, so these count for nothing. Renaming a TRD changes its slug. A \
              TRD that lives on another branch also causes this. Each slug gives one finding.",
    example: ["[trd:cartask:TRD-001] Store it", "[trd:cart:task:TRD-001] Store it"],
    reads: Some(super::is_export),
    ..Rule::PLAIN
};

pub fn check(project: &Project, out: &mut Vec<Finding>) {
    let trds = project.documents().filter(|document| *document.kind == TRD);
    let slugs: BTreeSet<_> = trds.map(|document| slug(document.path())).collect();
    for (document, export) in project.with::<Export>() {
        out.extend(export.faults.iter().map(|fault| describe(document.path(), fault)));
        titles(document.path(), export, &slugs, out);
    }
}

fn describe(path: &RepoPath, fault: &ExportFault) -> Finding {
    let at = |line| Location::line_of(path, line);
    match fault {
        ExportFault::ConflictMarker(at) => conflict_marker(at.clone()),
        ExportFault::Malformed { at, cause } => BEAD_MALFORMED
            .at(at.clone(), format!("this line is not a bead: {cause}"))
            .subject(&at.source.text)
            .help("export again (`br sync --flush-only`, or `bd export -o FILE`), or restore the line"),
        ExportFault::Repeated { id, line, first, used } => BEAD_DUPLICATE
            .at(at(*line), format!("bead {id} already has a different record on line {first}"))
            .id(id)
            .related(at(*first), "its first record")
            .help(format!("keep line {used}, the newest, which is the one used")),
    }
}

fn titles(path: &RepoPath, export: &Export, slugs: &BTreeSet<String>, out: &mut Vec<Finding>) {
    let at = |line| Location::line_of(path, line);
    for (prefix, beads) in &export.damaged_titles {
        let (counted, example) = (count(beads.len(), "bead"), quote(&beads[0].title));
        let message = format!("the title prefix of {counted} is damaged, as in {example}");
        let help = "start each title with `[trd:SLUG:task:ID]`";
        out.push(BEAD_TITLE.at(at(beads[0].line), message).subject(prefix).help(help));
    }
    let strays = export.groups.iter().filter(|(slug, _)| !slugs.contains(*slug));
    for (index, (slug, group)) in strays.enumerate() {
        let Some(first) = group.beads().map(|bead| bead.line).min() else { continue };
        // Looking for the nearest costs a pass over the TRDs, so only the first few get one.
        let near = nearest(slug, slugs.iter().map(String::as_str).filter(|_| index < 20));
        let help = match near.filter(|near| strsim::jaro_winkler(near, slug) > 0.9) {
            Some(near) => format!("did you mean {near}? A slug is the TRD's file name"),
            None => {
                "a slug is the TRD's file name: retitle the beads, or bring the TRD back".into()
            }
        };
        let counted = count(group.beads().count(), "bead");
        let message = format!("no TRD has the slug {slug}, which is on {counted}");
        out.push(BEAD_TITLE.at(at(first), message).subject(slug).help(help));
    }
}
