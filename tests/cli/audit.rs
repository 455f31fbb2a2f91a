//! `reqgate audit`: the citations that past commits left behind.

use crate::follow::{NEWCOMER, shift, swap};
use crate::harness::{PRD, Project, TRD};

fn cited() -> Project {
    let project = Project::git_with("");
    project.copy(&[PRD, TRD]).edit(TRD, "AC-001-1 through AC-001-3", "AC-001-2");
    project.edit(TRD, "AC-002-1, AC-002-2", "AC-002-1").commit();
    project
}

fn stale_lines(project: &Project) -> Vec<u64> {
    let findings = project.json("audit")["findings"].as_array().unwrap().clone();
    assert!(findings.iter().all(|finding| finding["rule"] == "citation-stale"), "{findings:#?}");
    findings.iter().map(|finding| finding["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_chain_of_moves_is_followed_through_ticks_and_a_moved_folder() {
    let project = cited();
    let commit = shift(&project).commit().git("rev-parse --short=7 HEAD");
    project.edit(TRD, "- [ ] **TRD-003**", "- [x] **TRD-003**").commit();
    project.edit(PRD, "AC-001-3:", "AC-001-8:").commit().rename("docs", "shed/docs").commit();
    let report = project.run("audit").exits(1).says(&format!("until {commit}"));
    report
        .says("Given a member with 3 open")
        .says("which is AC-001-8 today")
        .says("1 major")
        .says("`reqgate audit --fix`");

    project.run("audit --fix").exits(0).says("Fixed 1 finding");
    let fixed = project.read(&format!("shed/{TRD}"));
    assert!(fixed.contains("ACs: AC-001-8\n"), "{fixed}");
    assert_eq!(project.run("audit --fix").exits(0).stderr, "");
    project.commit().run("audit").exits(0);
}

#[test]
fn a_citation_that_followed_or_came_later_is_not_stale() {
    let project = cited();
    swap(shift(&project)).edit(TRD, "ACs: AC-001-2", "ACs: AC-001-3").commit();
    project.append(TRD, "  - Validates PRD ACs: AC-001-1\n").commit();
    assert_eq!(stale_lines(&project), [11]);
    assert_eq!(stale_lines(swap(&project).commit()), [0; 0]);
}

#[test]
fn a_number_that_was_freed_and_later_reused_has_no_fix() {
    let project = cited();
    let original = project.read(PRD);
    project.delete_line(PRD, "AC-003-1").commit();
    let reused = format!("{}\n### REQ-004", NEWCOMER.replace("AC-001-1", "AC-003-1"));
    project.edit(PRD, "\n### REQ-004", &reused).commit();
    project.run("audit --fix").exits(1).says("which has no ID today").says("Broken ladders");
    assert_eq!(stale_lines(project.write(PRD, original).commit()), [0; 0]);
}

#[test]
fn a_shift_inside_a_merged_branch_is_found_once() {
    let project = Project::with(&[PRD]);
    project.git("checkout -q -b topic");
    project.copy(&[TRD]).commit();
    let commit = shift(&project).commit().git("rev-parse --short=7 HEAD");
    project.git("checkout -q main");
    project.edit(PRD, "walk over", "cycle over").commit().git("merge -q topic");
    assert_eq!(stale_lines(&project), [8]);
    project.run("audit").says(&commit);
}

#[test]
fn a_shallow_clone_says_what_it_could_not_see() {
    let project = cited();
    let clone = shift(&project).commit().clone_with("--depth 1");
    clone.run("audit").exits(0).says("history-incomplete").says("git fetch --unshallow");
    assert_eq!(clone.json("audit")["checks"][0]["status"], "warn");
    Project::plain().run("audit").exits(2).says("needs a git repository");
}
