//! The link from a TRD to its PRD.

use crate::formats::trace::Traced;
use crate::formats::trace::link::Link;
use crate::model::finding::Finding;
use crate::model::rule::{Rule, Severity};
use crate::text::path;
use crate::text::prose::{count, list, quote};

pub static PRD_LINK_BROKEN: Rule = Rule {
    name: "prd-link-broken",
    severity: Severity::Major,
    summary: "A TRD's link leads to no PRD",
    details: "The header's link is tried as a path, as a file name, as a document ID and as the start \
              of a file name. Until it is mended, the TRD's REQ and AC citations are not checked.",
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
    summary: "Tasks satisfy requirements, but no PRD with requirements stands behind them",
    details: "The TRD names no PRD, or one that defines no REQ IDs, so those citations cannot be checked.",
    example: [
        "# TRD: Cart\n\n- [ ] **TRD-001**: Store it [satisfies REQ-001]",
        "# TRD: Cart\n\n**PRD Reference:** docs/PRD/cart.md\n\n- [ ] **TRD-001**: Store it [satisfies REQ-001]",
    ],
    reads: Some(super::is_prd_or_trd),
    ..Rule::PLAIN
};

pub fn check(traced: &Traced, out: &mut Vec<Finding>) {
    let source = traced.source();
    match traced.link {
        Link::Broken(reference) => out.push(
            PRD_LINK_BROKEN
                .at(
                    source.at(reference.span),
                    format!("{} leads to no PRD", quote(&reference.written)),
                )
                .subject(
                    reference
                        .path
                        .as_ref()
                        .map(|path| &path.0)
                        .or(reference.document_id.as_ref())
                        .unwrap_or(&reference.written),
                )
                .label("no PRD has this path, file name or document ID")
                .help("write the PRD's path from the repository root, or N/A if there is none"),
        ),
        Link::Moved { prd, reference } => {
            let Some((written, span)) = &reference.path else { return };
            let mut path = match written.starts_with('.') || reference.is_link {
                true => path::relative(path::parent(&source.path), prd),
                false => prd.to_string(),
            };
            if reference.is_link {
                path = path::percent_encode(&path);
            }
            let mut finding = PRD_LINK_MOVED
                .at(source.at(*span), format!("the PRD has moved to {prd}"))
                .label("this path is gone")
                .help(format!("write {path}"));
            if source.slice(*span) == written {
                finding = finding.fix(source.at(*span), path);
            }
            out.push(finding);
        }
        Link::Ambiguous { prd, others, reference } => out.push(
            PRD_LINK_AMBIGUOUS
                .at(
                    source.at(reference.span),
                    format!(
                        "{} fits {}; taking {prd}",
                        quote(&reference.written),
                        count(others.len() + 1, "PRD")
                    ),
                )
                .label(format!("also fits {}", list(others, 3)))
                .help("link by path, or give each PRD its own document ID"),
        ),
        Link::Absent | Link::Found(_) => {}
    }
    out.extend(missing(traced));
}

fn missing(traced: &Traced) -> Option<Finding> {
    let first = traced.trd.tasks.iter().find_map(|task| task.cites.satisfies.first())?;
    let (cause, help) = match (traced.link, traced.link.prd().zip(traced.prd())) {
        (Link::Absent, _) => {
            ("the TRD names no PRD".into(), "add `PRD Reference: PATH` to its header")
        }
        (_, Some((path, prd))) if prd.requirements.is_empty() => (
            format!("{path} defines no REQ IDs"),
            "give each requirement a heading such as `### REQ-001: Title`",
        ),
        _ => return None,
    };
    let message = format!("tasks satisfy requirements, but {cause}");
    Some(
        PRD_LINK_MISSING
            .at(traced.source().at(first.first.span), message)
            .label("cannot be checked")
            .help(help),
    )
}
