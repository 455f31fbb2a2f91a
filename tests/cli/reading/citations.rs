//! Matrices and prose that cite requirements of any scheme.

use super::{committed, read_in, swap};
use crate::harness::Project;

const DOORS: &str = "docs/requirements/doors.md";
const FEES: &str = "docs/requirements/fees.md";
const MATRIX: &str = "docs/traceability.md";

fn set() -> Project {
    committed(&[
        (DOORS, "# Doors\n\n- FR-01: Doors open at six daily\n- FR-02: Keys turn to the left\n"),
        (FEES, "# Fees\n\n- FR-200: Late fees grow every day\n- FR-201: Receipts go out by mail\n"),
        (MATRIX, "| Requirement | Test |\n|-|-|\n| FR-01 | TC-1 |\n| FR-200, -201 | TC-2 |\n"),
        ("docs/plan.md", "# Plan\n\nImplements: FR-02\n"),
        ("README.md", "Text is UTF-8.\n"),
        ("CHANGELOG.md", "- Added FR-02\n"),
    ])
}

fn related(project: &Project, rule: &str) -> Vec<String> {
    let findings = project.new_findings("");
    let finding = findings.iter().find(|finding| finding["rule"] == rule).unwrap();
    let places = finding["related"].as_array().unwrap().iter();
    let mut places: Vec<_> =
        places.map(|at| format!("{}:{}", at["path"].as_str().unwrap(), at["line"])).collect();
    places.retain(|place| !place.starts_with("docs/requirements/"));
    places.sort();
    places
}

#[test]
fn a_matrix_cites_across_a_set_and_defines_nothing() {
    let project = set();
    let report = project.json("check");
    assert_eq!(
        (read_in(&report, MATRIX).unwrap().as_str(), read_in(&report, "README.md")),
        ("", None)
    );
    project.append(MATRIX, "| FR-202 | TC-3 |\n").fires("id-dangling").at("FR-202").says("fees.md");
    project.reset().delete_line(FEES, "FR-201").fires("id-dangling").at("-201");
}

#[test]
fn a_clause_a_promise_and_another_family_do_not_dangle() {
    let rows = "| FR-01.3 | FR-0* |\n| FR-2 | NFR-9 |\n| FR-09 to be added | — |\n| ~~FR-08~~ | — |\n| FR-07 | Removed |\n";
    set().append(MATRIX, rows).append("docs/plan.md", "\nLater, FR-77.\n").silent();
}

#[test]
fn a_renumbering_lists_the_matrix_and_the_prose() {
    let project = set();
    swap(&project, DOORS, "FR-01", "FR-02");
    assert_eq!(related(&project, "id-renumbered"), ["docs/plan.md:3", "docs/traceability.md:3"]);
}

#[test]
fn a_citation_that_fits_two_documents_belongs_to_the_one_that_is_named() {
    let project = set();
    project
        .write(
            "docs/requirements/keys.md",
            "- FR-01: Keys are brass\n- FR-02: Keys have numbered tags\n",
        )
        .commit();
    assert!(related(swap(&project, DOORS, "FR-01", "FR-02"), "id-renumbered").is_empty());
    project.reset().append("docs/plan.md", "\nSee requirements/doors.md.\n").commit();
    assert_eq!(
        related(swap(&project, DOORS, "FR-01", "FR-02"), "id-renumbered"),
        ["docs/plan.md:3"]
    );
}

#[test]
fn a_documents_own_matrix_is_checked() {
    let project = set();
    project
        .append(
            DOORS,
            "\n## Traceability\n\n| Requirement | Phase |\n|-|-|\n| FR-02 | 1 |\n| FR-200 | 2 |\n",
        )
        .silent();
    project.append(DOORS, "| FR-03 | 2 |\n").fires("id-dangling").at("FR-03");
}
