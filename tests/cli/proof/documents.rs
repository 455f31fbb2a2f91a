//! Which document a citation means.

use super::*;

const TEST: &str = "tests/test_a.py";

/// Where a test with this header and this ID counts: each document that has a cited row.
fn placed(project: &Project, header: &str, id: &str) -> Vec<Value> {
    project.write(TEST, format!("# {header}\n\ndef test_a():\n    \"\"\"{id}\"\"\"\n    f()\n"));
    let rows = matrix(project, "").into_iter();
    rows.filter(|row| row["citations"].to_string().contains(TEST))
        .map(|row| row["path"].clone())
        .collect()
}

#[test]
fn a_file_that_names_no_document_proves_nothing_until_it_does() {
    let project = ferry();
    assert!(placed(&project, "Fares.", "AC-001-1, AC-001-2").is_empty());
    project.fires("citation-ambiguous").at("AC-001-1").is("nit").says(TICKETS).says("`# PATH`");
    project.run("status").says("prove nothing");

    project.edit(TICKETS, "\n\n", "\n\n**Document ID:** PRD-2026-004\n\n").remove(TEST).commit();
    for header in [
        TICKETS,
        "See tickets.md.",
        "../docs/PRD/tickets.md#fares",
        "PRD-2026-004",
        "Feature: Tickets",
    ] {
        assert_eq!(placed(&project, header, "AC-001-1"), [TICKETS], "{header}");
        project.silent();
    }
    assert!(placed(&project, "tickets", "AC-001-1").is_empty());
    assert_eq!(placed(&project, "Nothing", "AC-001-3"), [TICKETS]);
}

#[test]
fn a_file_about_two_documents_names_one_beside_each_id() {
    let (project, both) = (ferry(), "tickets.md and boarding.md");
    assert!(placed(&project, both, "AC-001-1").is_empty());
    assert_eq!(placed(&project, both, "boarding.md AC-001-1"), [BOARDING]);
}

#[test]
fn an_id_that_the_named_document_lacks_is_not_taken_from_another() {
    let project = ferry();
    assert!(placed(&project, BOARDING, "AC-001-3").is_empty());
    project.fires("id-dangling").says(BOARDING);
}

#[test]
fn a_plan_that_lists_the_file_settles_it_unless_the_header_names_another() {
    let project = ferry();
    let trd = format!(
        "# TRD\n\n**Source PRD:** {BOARDING}\n\n- [ ] **TRD-001**: Write `{TEST}` [satisfies REQ-001]\n"
    );
    project.write("docs/TRD/board.md", &trd);
    assert_eq!(placed(&project, "Nothing", "AC-001-1"), [BOARDING]);
    assert_eq!(placed(&project, "docs/TRD/board.md", "AC-001-1"), [BOARDING]);
    assert_eq!(placed(&project, TICKETS, "AC-001-1"), [TICKETS]);

    project.write("docs/PRD/copy.md", project.read(BOARDING));
    assert!(placed(&project, "Nothing", "AC-001-1").is_empty());
    project
        .remove("docs/PRD/copy.md")
        .edit("docs/TRD/board.md", TEST, "test_a.py")
        .remove(TEST)
        .commit();
    assert!(placed(&project, "Nothing", "AC-001-1").is_empty());
}

#[test]
fn a_short_id_needs_a_sign_even_when_it_is_unique() {
    let project = Project::with(&[".kairos"]);
    assert!(placed(&project, "Fees.", "AC-2").is_empty());
    project.fires("citation-ambiguous").says("does not say so");
    for (header, id) in
        [("issue-12_late-fees", "AC-2"), ("issue-12", "AC #2"), ("Feature: late-fees", "AC2")]
    {
        assert_eq!(placed(&project, header, id).len(), 1, "{header}");
    }
}

#[test]
fn production_code_cites_the_document_that_its_file_names() {
    let project = ferry();
    project.write("api/fares.py", "import os\n# AC-001-1\n\n# AC-001-3\n").silent();
    assert!(!project.run("show AC-001-1").stdout.contains("api/fares.py"));
    project.run("show AC-001-3").says("api/fares.py:4");

    project.append("api/fares.py", "\n# See docs/PRD/tickets.md.\n").commit();
    project.run(&format!("rename {TICKETS} AC-001-1 AC-001-8")).exits(0);
    assert!(project.read("api/fares.py").contains("# AC-001-8"));
}

#[test]
fn each_workflow_s_documents_go_by_their_own_names() {
    let project = Project::git_with("");
    for (feature, text) in [("001-fares", "charge a fare"), ("002-board", "list each crossing")] {
        let spec = format!(
            "# Feature Specification: A\n\n## Requirements\n\n- **FR-001**: System MUST {text}.\n"
        );
        project.write(&format!("specs/{feature}/spec.md"), spec);
    }
    for (file, number) in [("1-2-2fa-login", "1.2"), ("1-3-logout", "1.3")] {
        let story = format!(
            "# Story {number}: A\n\nStatus: review\n\n## Acceptance Criteria\n\n1. The {file} page opens.\n"
        );
        project.write(&format!("_bmad-output/implementation-artifacts/{file}.md"), story);
    }
    let named =
        "# Login\n\n## Requirements\n\n### Requirement: OAuth2\nThe gate SHALL accept a token.\n";
    project.write("openspec/specs/login/spec.md", named);
    for (header, id, path) in [
        ("002-board", "FR-001", "specs/002-board/spec.md"),
        ("Spec 001", "FR-001", "specs/001-fares/spec.md"),
        ("Story 1.2", "AC #1", "_bmad-output/implementation-artifacts/1-2-2fa-login.md"),
        ("1-3-logout", "AC1", "_bmad-output/implementation-artifacts/1-3-logout.md"),
        ("Nothing", "Requirement: OAuth2", "openspec/specs/login/spec.md"),
    ] {
        assert_eq!(placed(&project, header, id), [path], "{header}");
    }
    assert!(placed(&project, "spec.md", "FR-001").is_empty());
    project.write("specs/002-board/tasks.md", format!("# Tasks\n\n- [ ] T001 Write {TEST}\n"));
    assert_eq!(placed(&project, "Nothing", "FR-001"), ["specs/002-board/spec.md"]);
}

#[test]
fn a_spec_that_is_gone_lends_its_tests_to_no_other_however_it_is_named() {
    let project = two_features();
    project.write(TESTS, test(&format!("{SPEC} FR-001"), "child")).commit();
    project.remove(SPEC).fires("id-dangling").says("this change deletes");
    assert_eq!(links(&project, ""), [""; 0]);
    project.remove("specs/001-ferry").commit();
    for name in ["001-ferry", "Feature: 001-ferry,", "spec 001"] {
        project.write(TESTS, test(&format!("{name} FR-001"), "child"));
        assert_eq!(links(&project, ""), [""; 0], "{name}");
    }
    project.write(TESTS, test("FR-001, after the migration 001-ferry", "child"));
    assert_eq!(links(&project, ""), ["002 FR-001 test_child"]);
}
