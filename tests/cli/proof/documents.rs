//! Which document a citation means.

use super::*;

const TEST: &str = "tests/test_a.py";

/// Where a test with this header and this ID counts: each document that has a cited row.
fn placed(project: &Project, header: &str, id: &str) -> Vec<Value> {
    project.write(TEST, format!("# {header}\n\ndef test_a():\n    \"\"\"{id}\"\"\"\n"));
    let rows = matrix(project, "").into_iter();
    rows.filter(|row| row["citations"].to_string().contains(TEST))
        .map(|row| row["path"].clone())
        .collect()
}

#[test]
fn a_file_that_names_no_document_proves_nothing_until_it_does() {
    let project = ferry();
    assert!(placed(&project, "Fares.", "AC-001-1, AC-001-2").is_empty());
    project.fires("citation-ambiguous").at("AC-001-1").is("nit").says(TICKETS).says("`# docs/PRD/");
    project.run("status").says("prove nothing");

    project.edit(TICKETS, "\n\n", "\n\n**Document ID:** PRD-2026-004\n\n").commit();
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
    project.fires("id-unresolved").says(BOARDING);
}

#[test]
fn a_plan_that_lists_the_file_settles_it_unless_the_signs_disagree() {
    let project = ferry();
    let trd = format!(
        "# TRD\n\n**Source PRD:** {BOARDING}\n\n- [ ] **TRD-001**: Write `{TEST}` [satisfies REQ-001]\n"
    );
    project.write("docs/TRD/board.md", &trd);
    assert_eq!(placed(&project, "Nothing", "AC-001-1"), [BOARDING]);
    assert_eq!(placed(&project, "docs/TRD/board.md", "AC-001-1"), [BOARDING]);
    assert!(placed(&project, TICKETS, "AC-001-1").is_empty());

    project.write("docs/PRD/copy.md", project.read(BOARDING));
    assert!(placed(&project, "Nothing", "AC-001-1").is_empty());
    project.remove("docs/PRD/copy.md").edit("docs/TRD/board.md", TEST, "test_a.py");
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
fn production_code_cites_only_what_one_document_defines() {
    let project = ferry();
    project.write("api/fares.py", "# docs/PRD/tickets.md\n\n# AC-001-1\n\n# AC-001-3\n").silent();
    assert!(!project.run("show AC-001-1").stdout.contains("api/fares.py"));
    project.run("show AC-001-3").says("api/fares.py:5");
}
