//! The link from a TRD to its PRD.

use std::collections::BTreeSet;

use crate::formats::trace::Traced;
use crate::formats::trace::link::{PrdLink, PrdMention};
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::text::path;
use crate::text::prose::{count, join, quote};

pub static PRD_LINK_BROKEN: Rule = Rule {
    name: "prd-link-broken",
    severity: Severity::Major,
    summary: "A TRD's link leads to no PRD",
    details: "The header's link is tried as a path, as a file name, as a document ID and as the start \
              of a file name. Until it is fixed, the TRD's REQ and AC citations are not checked.",
    example: ["**PRD Reference:** docs/PRD/crat.md", "**PRD Reference:** docs/PRD/cart.md"],
    reads: Some(super::is_prd_or_trd),
    ..Rule::PLAIN
};

pub static PRD_LINK_MOVED: Rule = Rule {
    name: "prd-link-moved",
    severity: Severity::Nit,
    summary: "A TRD links to a path that is gone, and one PRD has that file name",
    details: "That PRD is used. This is what archiving a PRD under `completed/` leaves behind.",
    fix: Some("writes the PRD's present path"),
    example: ["prd_reference: docs/PRD/cart.md", "prd_reference: docs/PRD/completed/cart.md"],
    reads: Some(super::is_prd_or_trd),
    ..Rule::PLAIN
};

pub static PRD_LINK_AMBIGUOUS: Rule = Rule {
    name: "prd-link-ambiguous",
    severity: Severity::Nit,
    summary: "A TRD's link fits several PRDs",
    details: "The one whose name and title are nearest to the TRD's is used, and the finding says which.",
    example: [
        "**PRD Reference:** PRD-2026-010",
        "**PRD Reference:** docs/PRD/PRD-2026-010-cart.md",
    ],
    reads: Some(super::is_prd_or_trd),
    ..Rule::PLAIN
};

pub static PRD_LINK_MISSING: Rule = Rule {
    name: "prd-link-missing",
    severity: Severity::Nit,
    summary: "Tasks satisfy requirements, but the TRD names no PRD that defines any",
    details: "Those citations cannot be checked. A TRD passes that gives its PRD as N/A, and lists those \
              requirements in a matrix of its own.",
    example: [
        "# TRD: Cart\n\n- [ ] **TRD-001**: Store it [satisfies REQ-001]",
        "# TRD: Cart\n\n**PRD Reference:** docs/PRD/cart.md\n\n- [ ] **TRD-001**: Store it [satisfies REQ-001]",
    ],
    reads: Some(super::is_prd_or_trd),
    ..Rule::PLAIN
};

pub fn check(traced: &Traced, out: &mut Vec<Finding>) {
    out.extend(faulty(traced));
    out.extend(missing(traced));
}

fn faulty(traced: &Traced) -> Option<Finding> {
    let source = traced.source();
    Some(match traced.link {
        PrdLink::Absent | PrdLink::Found(_) => return None,
        PrdLink::Broken(PrdMention { span, written, path, document_id, .. }) => PRD_LINK_BROKEN
            .at(source.at(*span), format!("{} leads to no PRD", quote(written)))
            .subject(path.as_ref().map(|path| &path.0).or(document_id.as_ref()).unwrap_or(written))
            .label("no PRD has this path, file name or document ID")
            .help("write the PRD's path from the repository root, or N/A if there is none"),
        PrdLink::Moved { prd, reference } => {
            let (written, span) = reference.path.as_ref()?;
            let relative = path::relative(path::parent(&source.path), prd);
            let path = match reference.is_link {
                true => path::percent_encode(&relative),
                false if written.starts_with('.') => relative,
                false => prd.to_string(),
            };
            let finding = PRD_LINK_MOVED
                .at(source.at(*span), format!("the PRD has moved to {prd}"))
                .label("this path is gone")
                .help(format!("write {path}"));
            let is_verbatim = source.slice(*span).replace('\\', "/") == *written;
            if is_verbatim { finding.fix(source.at(*span), path) } else { finding }
        }
        PrdLink::Ambiguous { prd, others, fitting, reference } => {
            let (written, fitting) = (quote(&reference.written), count(*fitting, "PRD"));
            PRD_LINK_AMBIGUOUS
                .at(source.at(reference.span), format!("{written} fits {fitting}; taking {prd}"))
                .label(format!("also fits {}", join(others, ", ")))
                .help("link by path, or give each PRD its own document ID")
        }
    })
}

fn missing(traced: &Traced) -> Option<Finding> {
    let first = traced.tasks.iter().find_map(|task| task.cites.satisfies.first())?;
    let lists_them_itself = || {
        let listed = traced.trd.matrix.iter().flat_map(|row| &row.requirements);
        let listed: BTreeSet<_> = listed.map(|cited| &cited.first.id).collect();
        let mut cited = traced.tasks.iter().flat_map(|task| &task.cites.satisfies);
        cited.all(|cited| listed.contains(&cited.first.id))
    };
    let (cause, help) = match (traced.link, traced.link.prd().zip(traced.prd)) {
        (PrdLink::Absent, _) if traced.trd.disowns_prd && lists_them_itself() => return None,
        (PrdLink::Absent, _) => {
            ("the TRD names no PRD".into(), "add `PRD Reference: PATH` to its header")
        }
        (_, Some((path, prd))) if prd.requirements.is_empty() => (
            format!("{path} defines no REQ IDs"),
            "give each requirement a heading such as `### REQ-001: Title`",
        ),
        _ => return None,
    };
    let message = format!("tasks satisfy requirements, but {cause}");
    let at = traced.source().at(first.first.span);
    Some(PRD_LINK_MISSING.at(at, message).label("cannot be checked").help(help))
}
