//! `reqgate diff`

use serde_json::{Value, json};

use super::swap;
use crate::harness::{PRD, Project, TRD};

fn kinds(project: &Project, arguments: &str) -> Vec<String> {
    let report = project.json(&format!("diff {arguments}"));
    let said = |change: &Value| {
        format!("{} {}", change["id"].as_str().unwrap(), change["change"].as_str().unwrap())
    };
    report["changes"].as_array().unwrap().iter().map(said).collect()
}

fn edit_every_way(project: &Project) -> &Project {
    swap(project, "AC-002-1", "AC-002-2")
        .edit(PRD, "3 open", "5 open")
        .edit(PRD, "picks a day", "chooses a day")
        .delete_line(PRD, "AC-003-1")
        .append(PRD, "- AC-004-2: Given an offer, when it lapses, then the next person gets it.\n")
}

#[test]
fn every_kind_of_change_is_listed_with_both_texts_and_what_cites_it() {
    let project = Project::with(&[PRD, TRD]);
    project.run("diff").exits(0).says("No requirement changed\n");
    assert_eq!(
        kinds(edit_every_way(&project), ""),
        [
            "AC-001-1 reworded",
            "AC-001-2 changed",
            "AC-002-2 moved",
            "AC-002-1 moved",
            "AC-004-2 added",
            "AC-003-1 removed"
        ]
    );
    let changes = &project.json("diff")["changes"];
    assert_eq!(
        changes[1],
        json!({"path": PRD, "line": 16, "id": "AC-001-2", "change": "changed", "old_id": null,
            "old": "Given a member with 3 open reservations, when they ask for another, then the request is refused.",
            "new": "Given a member with 5 open reservations, when they ask for another, then the request is refused.",
            "differences": [{"aspect": "number", "old": "3", "new": "5"}],
            "rewritten": false, "cited_by": [{"path": TRD, "line": 8, "by": "TRD-001"}]})
    );
    assert_eq!(changes[2]["old_id"], "AC-002-1");
    assert_eq!((&changes[4]["old"], &changes[5]["new"]), (&Value::Null, &Value::Null));
    assert_eq!(changes[5]["cited_by"][0]["by"], "TRD-003");

    let headline = "1 criterion changed meaning, 1 removed, 2 moved, 1 added, 1 reworded";
    project
        .run("diff")
        .exits(0)
        .says("a member with [-3-] {+5+} open")
        .says("AC-002-2 (was AC-002-1)")
        .says(headline);
    project
        .run("diff --format markdown")
        .says(headline)
        .says("with <del>3</del> open")
        .says("<ins><b>5</b></ins>");
}

#[test]
fn the_index_a_commit_and_a_branch_can_be_compared() {
    let project = Project::with(&[PRD]);
    project.git("checkout -q -b topic");
    project.edit(PRD, "3 open", "5 open").stage().edit(PRD, "picks", "chooses");
    assert_eq!(kinds(&project, "--staged"), ["AC-001-2 changed"]);
    assert_eq!(kinds(project.commit(), ""), [""; 0]);
    assert_eq!(kinds(&project, "--rev HEAD").len(), 2);
    project.git("checkout -q main");
    project.delete_line(PRD, "AC-004-1").commit();
    assert_eq!(kinds(&project, "--rev topic").len(), 2);
    project.git("checkout -q topic");
    assert_eq!(kinds(&project, "main"), ["AC-001-1 reworded", "AC-001-2 changed"]);
    project.run("diff nowhere").exits(2).says("nowhere");
    Project::plain().run("diff").exits(2);
}

#[test]
fn a_first_commit_adds_everything_and_a_deleted_document_removes_it() {
    let project = Project::git_with("");
    let added = kinds(project.copy(&[PRD, TRD]), "");
    assert!(added.len() == 11 && added.iter().all(|said| said.ends_with("added")), "{added:?}");
    project.commit().remove(PRD).run("diff").says("11 IDs removed").says("cited by TRD-001");
}

#[test]
fn a_description_is_covered() {
    let project = Project::with(&[PRD]);
    assert_eq!(
        kinds(project.edit(PRD, "without meeting", "after meeting"), ""),
        ["REQ-002 changed"]
    );
    project.run("diff").says("[-without-] {+after+}");
}

#[test]
fn a_priority_is_covered() {
    let (project, spec) = (Project::git_with(""), "specs/001-plots/spec.md");
    let text = "# Feature Specification: Plots\n\n### User Story 1 - Apply (Priority: P2)\n\nA gardener applies.\n";
    project
        .write(spec, text)
        .commit()
        .edit(spec, "P2", "P1")
        .fires("id-meaning-changed")
        .says("priority");
    assert_eq!(kinds(&project, ""), ["US1 changed"]);
    project.run("diff").says("Priority: [-P2-] {+P1+}");
}

#[test]
fn a_replaced_text_changed_its_meaning() {
    let project = Project::with(&[PRD]);
    super::replace(&project, "Volunteers can export the member list as a spreadsheet.");
    project.run("diff").says("AC-004-1: its text was replaced");
}

#[test]
fn what_cannot_be_read_does_not_pass_for_unchanged() {
    let project = Project::with(&[PRD]);
    let output = project.write(PRD, b"\xff\x00\xfe\x00\x00").run("diff");
    output.says("reservations.md was not compared").says("in what could be read");
}

#[test]
fn an_ignored_feature_is_compared_with_the_journal_which_stays_as_it_is() {
    let project = Project::git_with("");
    project.write(".gitignore", ".kairos/\n").commit().copy(&[".kairos"]).run("check").exits(0);
    project.edit(".kairos/issue-12_late-fees/01-requirements.md", "add 50 cents", "add 80 cents");
    for _ in 0..2 {
        assert_eq!(kinds(&project, ""), ["AC-1 changed"]);
    }
}

#[test]
fn a_document_cannot_steer_the_terminal() {
    let project = Project::with(&[PRD]);
    let output = project.edit(PRD, "3 open", "5 \x1b[2J open").run("diff").says("{+5");
    assert!(!output.stdout.contains('\x1b'));
}
