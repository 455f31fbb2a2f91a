//! Test tasks, a TRD's own matrix, its link, and a PRD that has no TRD.

use serde_json::{Value, json};

use crate::harness::{BEADS, PRD, Project, TRD, example};

fn row(project: &Project, place: usize) -> Value {
    project.json("status")["requirements"][0]["rows"][place].clone()
}

#[test]
fn check_and_status_agree_on_what_a_test_is() {
    let project = Project::with(&[PRD, TRD]);
    for test in
        ["Count the emails [verifies TRD-003]", "End-to-end integration test [satisfies REQ-003]"]
    {
        project
            .reset()
            .delete_line(TRD, "TRD-003-TEST")
            .append(TRD, &format!("- [ ] **TRD-004**: {test}\n"))
            .silent();
        assert_eq!(row(&project, 2)["tests"], json!(["TRD-004"]));
    }
    project.edit(TRD, "End-to-end integration test", "Add a connection test button");
    project.fires("task-untested").says("TRD-003, TRD-004");
    project
        .reset()
        .append(TRD, "- [ ] **TRD-004**: Update the README [satisfies REQ-003]\n")
        .silent();
}

#[test]
fn the_matrix_covers_requirements_and_gives_tasks_their_tests() {
    let project = Project::with(&[PRD, TRD]);
    let matrix = |row: &str| {
        format!(
            "\n## Traceability\n\n| REQ | Implementation Tasks | Test Tasks |\n|-|-|-|\n{row}\n"
        )
    };
    project.edit(TRD, " [satisfies REQ-003]", "").fires("requirement-uncovered");
    project.append(TRD, &matrix("| REQ-003 | TRD-003 | TRD-003-TEST |")).silent();
    assert_eq!(row(&project, 2)["tests"], json!(["TRD-003-TEST"]));
    project
        .edit(TRD, "| TRD-003 | TRD-003-TEST |", "| TRD-009 | — |")
        .fires("requirement-uncovered");
    for (check, is_tested) in [
        ("TRD-002-TEST", true),
        ("— (manual review)", true),
        ("—", false),
        ("TBD", false),
        ("TRD-003-TEST", false),
    ] {
        project
            .reset()
            .delete_line(TRD, "TRD-003-TEST")
            .append(TRD, &matrix(&format!("| REQ-003 | TRD-003 | {check} |")));
        assert_eq!(project.new_rules("").is_empty(), is_tested, "{check}");
    }
}

#[test]
fn a_link_with_backslashes_is_read_as_with_slashes() {
    let project = Project::traced();
    for found in [
        r"docs\PRD\reservations.md",
        r"..\..\docs\PRD\reservations.md",
        r"`..\PRD\reservations.md`",
    ] {
        project.reset().edit(TRD, PRD, found).silent();
    }
    for moved in [r"old\reservations.md", r"C:\my work\docs\PRD\reservations.md"] {
        project.reset().edit(TRD, PRD, moved).fires("prd-link-moved");
    }
    project.reset().edit(TRD, PRD, r"old\bookings.md").fires("prd-link-broken");
}

#[test]
fn among_many_prds_of_one_name_the_likest_is_taken() {
    let project = Project::plain();
    for n in 0..40 {
        project.write(&format!("features/f{n}/prd.md"), format!("# Topic{n}\n\n### REQ-001: A\n"));
    }
    project.write("trd/a.md", "# Topic27\n\nPRD: prd.md\n");
    project.fires("prd-link-ambiguous").says("fits 40 PRDs; taking features/f27/prd.md");
}

#[test]
fn a_prd_with_no_trd_is_not_planned() {
    let project = Project::with(&[PRD, TRD, BEADS]);
    assert_eq!(project.json("status").get("unplanned").and_then(|tables| tables.get(0)), None);
    let status =
        project.write("docs/PRD/fees.md", "# Fees\n\n### REQ-001: Charge a fee\n").json("status");
    assert_eq!(status["requirements"].as_array().unwrap().len(), 1);
    assert_eq!(status["unplanned"][0]["prd"], "docs/PRD/fees.md");
    assert_eq!(status["unplanned"][0]["rows"][0]["status"], "NOT PLANNED");
    project.run("status fees --require-satisfied").exits(1).says("No TRD names this PRD");
}

#[test]
fn a_bead_with_a_damaged_title_is_not_also_missing() {
    let project = Project::traced();
    project
        .edit(BEADS, "reservations:task:TRD-003]", "reservationsask:TRD-003]")
        .fires("bead-title");
}

#[test]
fn a_changed_comparison_is_stale() {
    let project = Project::git_with("");
    let prd = example(PRD).replacen("- AC-001-2:", "- AC-001-2: With at most 3 of 5 tools:", 1);
    project.copy(&[TRD, BEADS]).write(PRD, &prd).commit_on("2020-01-01T00:00:00Z");
    assert_eq!(row(&project, 0)["stale"], false);
    for (from, to) in [("at most 3 of", "at least 3 of"), ("3 of 5", "5 of 3")] {
        project.write(PRD, prd.replacen(from, to, 1));
        assert_eq!(row(&project, 0)["stale"], true, "{to}");
    }
}

#[test]
fn a_stale_proof_stays_stale_while_its_prd_is_being_moved() {
    let project = Project::git_with("");
    project.copy(&[PRD, TRD, BEADS]).commit_on("2020-01-01T00:00:00Z");
    project
        .edit(PRD, "- AC-001-2:", "- AC-001-2: For at most 9 days:")
        .commit_on("2099-01-01T00:00:00Z");
    project.rename(PRD, "docs/PRD/completed/reservations.md").stage();
    assert_eq!(row(&project, 0)["stale"], true);
}
