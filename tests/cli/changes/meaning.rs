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
fn the_target_of_a_row_counts_and_its_status_does_not() {
    let project = Project::git_with("");
    let table = "| ID | Requirement | Target | Status |\n|---|---|---|---|\n\
                 | NFR-001 | The search page shall load quickly | < 500 ms | not done |\n\
                 | NFR-002 | The kiosk shall stay up | 99% | not done |\n";
    project.write("requirements.md", format!("# Requirements\n\n{table}")).commit();
    project.edit("requirements.md", "500 ms | not done", "0.5 s | done").silent();
    project.edit("requirements.md", "99%", "95%").fires(RULE).at("NFR-002");
    project.run("diff").says("[-99%-] {+95%+}");
}

#[test]
fn a_table_in_a_description_counts_and_the_bookkeeping_there_does_not() {
    let project = Project::git_with("");
    let prd = "### REQ-001: Loans\n\nEach plan has its limit.\n\n| Plan | Tools |\n|---|---|\n| Free | 2 |\n\n\
               **Estimate:** 3 days\nLast updated: 2026-01-02\n\n| Check | Status |\n|---|---|\n| Audit | not run |\n";
    project.write("prd.md", prd).commit();
    project.edit("prd.md", "3 days", "5 days").edit("prd.md", "01-02", "02-03");
    project.edit("prd.md", "not run", "run").silent();
    project.edit("prd.md", "Free | 2", "Free | 20").fires(RULE).says(r#""2" became "20""#);
}

#[test]
fn struck_words_are_no_longer_said() {
    let project = Project::with(&[PRD]);
    project.edit(PRD, "3 open", "~~5~~ 3 open").silent();
    project.reset().edit(PRD, "3 open", "~~3~~ 5 open").fires(RULE).says(r#""3" became "5""#);
}

#[test]
fn a_priority_that_goes_is_shown_and_is_no_finding() {
    let project = Project::with(&[PRD]);
    project.delete_line(PRD, "**Priority:** Should").silent();
    project.run("diff").says("reworded").says("Priority: Should");
}

#[test]
fn a_merge_is_not_blamed_for_what_one_parent_changed() {
    let project = Project::with(&[PRD]);
    project.git("checkout -q -b topic");
    project.edit(PRD, "3 open", "5 open").commit().git("checkout -q main");
    project.append(PRD, "\nMore words.\n").commit().git("merge -q --no-commit topic");
    project.silent();
}
