//! ID stability across branches, merges and incomplete clones.

use crate::fixes::follow_the_help;
use crate::harness::{PRD, Project};
use crate::kairos::{CONSTRAINTS, FEATURE, REQUIREMENTS};
use crate::stability::{QUEUE, RECEIPT, UNRELATED, add, swapped};

/// `main` and `topic` each add AC-004-2, and `topic` is checked out.
fn collided() -> Project {
    let project = Project::with(&[PRD]);
    project.git("branch topic");
    add(&project, "AC-004-2", RECEIPT).commit().git("checkout -q topic");
    add(&project, "AC-004-2", UNRELATED).commit();
    project
}

#[test]
fn id_collision_names_the_next_free_id_and_its_repair_passes() {
    let project = collided();
    project
        .run("check --base main")
        .exits(1)
        .says("id-collision")
        .says("AC-004-3")
        .says("paid deposit");
    project.edit(PRD, "AC-004-2", "AC-004-3").stage().run("check --staged").exits(0);
    project.commit().run("check --base main").exits(0);
}

#[test]
fn a_colliding_requirement_takes_its_criteria_along() {
    let project = Project::with(&[PRD]);
    project.git("branch topic");
    add(project.append(PRD, "\n### REQ-005: Receipts\n\n"), "AC-005-1", RECEIPT).commit();
    project.git("checkout -q topic");
    add(project.append(PRD, "\n### REQ-005: Audits\n\n"), "AC-005-1", UNRELATED);
    follow_the_help(
        add(&project, "AC-005-2", "The auditor signs each sheet.").commit(),
        "--base main",
    );
    assert!(project.read(PRD).contains(&format!("REQ-006: Audits\n\n- AC-006-1: {UNRELATED}")));
    project.edit(PRD, "AC-005-2", "AC-006-2").stage().run("check --staged").exits(0);
    project.commit().run("check --base main").exits(0);
}

#[test]
fn an_id_that_one_parent_burned_collides_whichever_is_merged_into_which() {
    for (into, from) in [("main", "topic"), ("topic", "main")] {
        let project = collided();
        project.git("checkout -q main");
        project.delete_line(PRD, RECEIPT).commit().git(&format!("checkout -q {into}"));
        project.git(&format!("merge -q --no-commit {from}"));
        assert_eq!(project.new_rules("--staged"), ["id-collision"]);
    }
}

#[test]
fn a_merge_is_judged_against_every_parent() {
    let project = collided();
    project.try_git("merge main").exits(1);
    let resolve = |second| {
        add(add(project.copy(&[PRD]), "AC-004-2", RECEIPT), second, UNRELATED)
            .stage()
            .new_rules("--staged")
    };
    assert_eq!(resolve("AC-004-2"), ["id-collision"]);
    let help = project.new_findings("--staged")[0]["help"].as_str().unwrap().to_owned();
    project.run(help.split('`').nth(1).unwrap().trim_start_matches("reqgate ")).exits(0);
    assert!(project.read(PRD).contains(&format!("AC-004-3: {UNRELATED}")));
    assert_eq!(resolve("AC-004-3"), [""; 0]);
    assert_eq!(swapped(&project).stage().new_rules("--staged"), ["id-renumbered"]);
    resolve("AC-004-3");
    project.commit().run("check --rev HEAD").exits(0);
    project.run("check --base main").exits(0);
}

#[test]
fn a_branch_may_go_on_after_its_squash_merge() {
    let project = Project::with(&[PRD]);
    project.git("checkout -q -b topic");
    add(&project, "AC-004-2", UNRELATED).commit().git("checkout -q main");
    project.git("merge -q --squash topic");
    project.commit().edit(PRD, "unsafe ones", "worn ones").commit().git("checkout -q topic");
    add(project.edit(PRD, "are quarantined", "are locked away"), "AC-004-3", RECEIPT).commit();
    assert_eq!(project.new_rules("--base main"), [""; 0]);
}

#[test]
fn history_incomplete() {
    let project = Project::with(&[PRD]);
    project.delete_line(PRD, QUEUE).commit();
    let clone = project.clone_with("--depth 1");
    clone.silent().run("check --rev HEAD").exits(2).says("--unshallow");
    add(&clone, "AC-004-1", UNRELATED)
        .fires("history-incomplete")
        .says("AC-004-1")
        .says("git fetch --unshallow");
    let report = clone.json("check");
    assert!(
        report["checks"]
            .as_array()
            .unwrap()
            .iter()
            .any(|check| check["rule"] == "id-reused" && check["status"] == "warn")
    );
    clone.git("fetch -q --unshallow");
    clone.fires("id-reused");
}

#[test]
fn a_partial_clone_fetches_what_it_lacks_or_says_so() {
    let project = Project::with(&[PRD]);
    project.delete_line(PRD, QUEUE).commit().git("config uploadpack.allowFilter true");
    let clone = project.clone_with("--filter=blob:none");
    project.rename(".git", "away");
    add(&clone, "AC-004-1", UNRELATED).fires("history-incomplete").says("partial clone");
    project.rename("away", ".git");
    clone.fires("id-reused");
}

#[test]
fn next_id_looks_at_history_and_every_branch() {
    let project = collided();
    let next = |arguments: &str| project.run(&format!("next-id {arguments}")).exits(0).stdout;
    project.git("checkout -q main");
    add(&project, "AC-004-6", "Soon gone.")
        .commit()
        .delete_line(PRD, "AC-004-6")
        .commit()
        .git("checkout -q topic");
    assert_eq!(
        [
            next(&format!("{PRD} AC-004")),
            next(&format!("{PRD} REQ")),
            next(&format!("{PRD} AC-005"))
        ],
        ["AC-004-7\n", "REQ-005\n", "AC-005-1\n"]
    );
    project.run(&format!("next-id {PRD}")).exits(2).says("AC-001");
    assert_eq!(next(&format!("{PRD} AC-4")), "AC-004-7\n");
    project.run(&format!("next-id {PRD} REQ-004")).exits(2);
    project.write("docs/PRD/old.md", "# Old\n\n### AC-001 -- Doors\n");
    assert_eq!(next("docs/PRD/old.md"), "AC-002\n");
    project.copy(&[FEATURE]);
    assert_eq!([next(REQUIREMENTS), next(&format!("{CONSTRAINTS} C"))], ["AC-6\n", "C4\n"]);
    project.run("next-id docs/PRD/reservation.md").exits(2).says("did you mean");
}
