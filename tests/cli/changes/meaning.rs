//! `id-meaning-changed`.

use crate::harness::{PRD, Project, TRD};

const RULE: &str = "id-meaning-changed";

#[test]
fn the_finding_names_the_difference_and_what_cites_the_id() {
    let project = Project::with(&[PRD, TRD]);
    let finding = project.edit(PRD, "3 open", "5 open").fires(RULE).is("nit").at("AC-001-2");
    finding.says(r#""3" became "5""#).says("TRD-001 cites AC-001-2");
    project.run("check").exits(0);
    project.run("check --strict --base HEAD").exits(1);
}

#[test]
fn another_way_to_write_the_same_thing_is_silent() {
    Project::with(&[PRD, TRD]).edit(PRD, "3 open", "three open").silent();
}

#[test]
fn a_sign_that_pairing_does_not_see_is_a_change() {
    let project = Project::git_with("");
    project
        .write("prd.md", "### REQ-001: Alerts\n\n- AC-001-1: It rings at a depth > 9.\n")
        .commit();
    project.edit("prd.md", "> 9", ">= 9").fires(RULE).says(r#"">" became ">=""#);
}

#[test]
fn a_description_counts_and_a_cited_id_does_not() {
    let project = Project::git_with("");
    project
        .write("prd.md", "### REQ-001: Alerts\n\nThe pager must ring, as in TRD-004.\n")
        .commit();
    project.edit("prd.md", "TRD-004", "TRD-005").silent();
    project.edit("prd.md", "must", "may").fires(RULE).at("REQ-001").says(r#""must" became "may""#);
}

#[test]
fn a_merge_is_not_blamed_for_what_one_parent_changed() {
    let project = Project::with(&[PRD]);
    project.git("checkout -q -b topic");
    project.edit(PRD, "3 open", "5 open").commit().git("checkout -q main");
    project.append(PRD, "\nMore words.\n").commit().git("merge -q --no-commit topic");
    project.silent();
}
