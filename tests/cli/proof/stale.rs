//! A proof is stale when the criterion's meaning changed after its test last did.

use super::*;

const FRESH: &str = "proven proven failing proven skipped";
const STALE: &str = "proven(stale) proven failing proven skipped";
const REPORT: &str = "reports/pytest.xml";

fn rerun(project: &Project) -> &Project {
    project.append(REPORT, "")
}

fn date(project: &Project, path: &str, time: &str) {
    let time: jiff::Timestamp = time.parse().unwrap();
    let file = std::fs::File::options().write(true).open(project.root.join(path)).unwrap();
    file.set_modified(
        std::time::UNIX_EPOCH + std::time::Duration::from_secs(time.as_second() as u64),
    )
    .unwrap();
}

#[test]
fn another_meaning_makes_a_proof_stale_until_its_own_test_changes() {
    let project = ferry();
    project.edit(TICKETS, "it costs 4 euros", "it costs 5 euros");
    assert_eq!(proofs(&project, "", TICKETS), STALE);
    project.commit().edit(FARES, "[0, 11]", "[0, 5, 11]").commit();
    rerun(&project);
    assert_eq!(proofs(&project, "", TICKETS), STALE);
    project.rename(TICKETS, "docs/PRD/done/tickets.md").commit();
    assert_eq!(proofs(&project, "", "docs/PRD/done/tickets.md"), STALE);
    project.run("status --unproven").says("proven, stale");
    rerun(project.edit(FARES, "fare(age=30) == 4", "fare(age=30) == 5"));
    assert_eq!(proofs(&project, "", "docs/PRD/done/tickets.md"), FRESH);
}

#[test]
fn a_rewording_a_joint_change_and_a_revert_do_not() {
    let project = ferry();
    project.edit(TICKETS, "an adult on foot", "an adult who is on foot").commit();
    assert_eq!(proofs(&project, "", TICKETS), FRESH);
    project.edit(TICKETS, "4 euros", "5 euros").edit(FARES, "30) == 4", "30) == 5").commit();
    rerun(&project);
    assert_eq!(proofs(&project, "", TICKETS), FRESH);
    project
        .edit(TICKETS, "5 euros", "6 euros")
        .commit()
        .edit(TICKETS, "6 euros", "5 euros")
        .commit();
    assert_eq!(proofs(&project, "", TICKETS), FRESH);
}

#[test]
fn a_test_that_was_edited_before_the_change_is_still_stale() {
    let project = ferry();
    project.edit(FARES, "age=30) == 4", "age=31) == 4").commit();
    project.edit(TICKETS, "4 euros", "5 euros").commit();
    assert_eq!(proofs(&project, "", TICKETS), STALE);
}

const TEST: &str = "# FR-001\ndef test_full():\n    assert seats('upper') == 30\n";

fn report(project: &Project, class: &str) -> String {
    project.write(
        "r.xml",
        format!("<testsuite><testcase classname='{class}' name='test_full'/></testsuite>"),
    );
    proofs(project, "--results r.xml", SPEC)
}

/// `FR-001` has come to ask for 50 people, and its test still checks 30.
fn stale() -> Project {
    let project = with_requirements(1);
    project.write("tests/test_decks.py", TEST).commit();
    project.edit(SPEC, "30 people", "50 people").commit();
    assert_eq!(report(&project, "tests.test_decks"), "proven(stale)");
    project
}

#[test]
fn moving_reformatting_or_renaming_its_id_leaves_a_test_stale() {
    let project = stale();
    project.rename("tests/test_decks.py", "tests/upper/test_seats.py");
    assert_eq!(report(&project, "tests.upper.test_seats"), "proven(stale)");
    let moved = "class TestDeck:\n    # FR-001\n    def test_full(self):\n        assert (\n            seats(\"upper\") == 30\n        )\n";
    project.commit().remove("tests").commit().write("tests/test_all.py", moved).commit();
    assert_eq!(report(&project, "tests.test_all.TestDeck"), "proven(stale)");
    project.edit(SPEC, "FR-001", "FR-007").edit("tests/test_all.py", "FR-001", "FR-007");
    assert_eq!(report(&project, "tests.test_all.TestDeck"), "proven(stale)");
    assert_eq!(report(project.commit(), "tests.test_all.TestDeck"), "proven(stale)");
    project.edit("tests/test_all.py", "30", "50");
    assert_eq!(report(&project, "tests.test_all.TestDeck"), "proven");
}

#[test]
fn moving_a_test_that_only_a_document_names_leaves_it_stale() {
    let project = with_requirements(1);
    project.write("specs/001-ferry/tasks.md", "- [x] T001 Write `test_full` (FR-001)\n");
    project.write("tests/test_decks.py", "def test_full():\n    assert is_full(deck())\n").commit();
    project.edit(SPEC, "30 people", "50 people").commit();
    assert_eq!(report(&project, "tests.test_decks"), "proven(stale)");
    project.rename("tests/test_decks.py", "tests/test_seats.py").commit();
    assert_eq!(report(&project, "tests.test_seats"), "proven(stale)");
}

#[test]
fn a_test_that_comes_to_open_a_class_stays_stale() {
    let project = with_requirements(1);
    let body = "def test_full(self):\n  # FR-001\n  f()\n  g()\ndef test_other(self): f()\n";
    project.write(TESTS, body).commit().edit(SPEC, "30 people", "50 people").commit();
    project.write(TESTS, format!("class TestDeck:\n  {}", body.replace('\n', "\n  ")));
    assert_eq!(report(&project, "tests.test_ferry.TestDeck"), "proven(stale)");
}

#[test]
fn the_test_of_an_id_that_was_removed_and_reused_is_stale() {
    let project = with_requirements(2);
    project.write("tests/test_decks.py", TEST).commit().delete_line(SPEC, "FR-001").commit();
    project.append(SPEC, "- **FR-001**: The horn MUST sound before each crossing.\n").commit();
    assert_eq!(report(&project, "tests.test_decks"), "none proven(stale)");
}

#[test]
fn a_renumbering_makes_stale_only_the_test_that_was_left_behind() {
    let project = with_requirements(1);
    project.write("tests/test_decks.py", TEST).commit();
    project.edit(SPEC, "- **FR-001**", "- **FR-001**: The horn MUST sound twice.\n- **FR-002**");
    assert_eq!(report(&project, "tests.test_decks"), "proven(stale) none");
    project.edit("tests/test_decks.py", "FR-001", "FR-002").commit();
    assert_eq!(report(&project, "tests.test_decks"), "none proven");
}

#[test]
fn a_shallow_clone_cannot_pass_the_gate() {
    let clone = stale().clone_with("--depth 1");
    assert_eq!(report(&clone, "tests.test_decks"), "proven");
    let output = clone.run("status --results r.xml --require-proven").exits(1);
    assert!(output.stderr.contains("git fetch --unshallow"), "{output:?}");
}

#[test]
fn a_test_that_was_edited_after_its_report_is_stale_and_a_fresh_checkout_is_not() {
    const FILE: &str = "tests/test_decks.py";
    let project = with_requirements(1);
    project.write(FILE, TEST).commit_on("2024-03-01T10:00:00Z");
    report(&project, "tests.test_decks");
    let proof = || proofs(&project, "--results r.xml", SPEC);
    date(&project, "r.xml", "2024-03-01T11:00:00Z");
    assert_eq!(proof(), "proven");
    project.append(FILE, "\ndef test_other():\n    f()\n").edit(FILE, "FR-001", "FR-001, at last");
    assert_eq!(proof(), "proven");

    project.edit(FILE, "== 30", "== 31");
    assert_eq!(proof(), "proven(stale)");
    project
        .run("status --results r.xml --require-proven")
        .exits(1)
        .says("edited after their report");
    project.commit_on("2024-03-01T12:00:00Z");
    assert_eq!(proof(), "proven(stale)");
    // It was edited, run, and then committed.
    date(&project, FILE, "2024-03-01T10:30:00Z");
    assert_eq!(proof(), "proven");
}

#[test]
fn a_linter_s_comment_or_the_document_s_new_path_confirms_nothing() {
    let project = with_requirements(1);
    project.write("tests/test_decks.py", TEST.replace("# ", &format!("# {SPEC} "))).commit();
    project.edit(SPEC, "30 people", "50 people").commit();
    project.edit("tests/test_decks.py", "():", "():  # noqa: D103");
    assert_eq!(report(&project, "tests.test_decks"), "proven(stale)");
    project
        .rename("specs/001-ferry", "specs/004-ferry")
        .edit("tests/test_decks.py", "001-", "004-")
        .commit();
    report(&project, "tests.test_decks");
    assert_eq!(proofs(&project, "--results r.xml", "specs/004-ferry/spec.md"), "proven(stale)");
}

#[test]
fn a_test_that_is_added_after_the_report_makes_its_row_stale() {
    let project = with_requirements(1);
    project.write("tests/test_decks.py", TEST).commit_on("2020-01-01T00:00:00Z");
    assert_eq!(report(&project, "tests.test_decks"), "proven");
    date(&project, "r.xml", "2020-01-02T00:00:00Z");
    assert_eq!(proofs(&project, "--results r.xml", SPEC), "proven");
    project.append("tests/test_decks.py", &test("FR-001", "lower"));
    assert_eq!(proofs(&project, "--results r.xml", SPEC), "proven(stale)");
}

#[test]
fn a_statement_that_moves_into_a_block_is_an_edit_and_a_block_s_layout_is_not() {
    // Each has the body as it ran, then with `g()` moved, and then only reformatted.
    for (path, class, name, frame, [ran, moved, formatted]) in [
        (
            "test_a.py",
            "test_a",
            "test_a",
            "# FR-001\ndef test_a():\n  BODY\n",
            ["if a: f()\n  g()", "if a:\n    f()\n    g()", "'Doc.'\n  if a:\n\n      f()\n  g()"],
        ),
        (
            "a.test.js",
            "a.test.js",
            "a",
            "// FR-001\nit('a', () => { BODY });",
            ["if (a) f(); g()", "if (a) { f(); g() }", "if (a) {\n// Why.\nf();; }\ng();"],
        ),
        (
            "a_test.go",
            "a",
            "TestA",
            "package a\n// FR-001\nfunc TestA(t *T) { BODY }",
            [
                "if a { if b { f() }; g() }",
                "if a { if b { f(); g() } }",
                "if a {\nif b {\nf()\n}\ng()\n}",
            ],
        ),
        (
            "src/lib.rs",
            "a",
            "a",
            "// FR-001\n#[test] fn a() { BODY }",
            [
                "h(|| f()); if a {} g();",
                "h(|| f()); if a { g(); }",
                "h(|| { f() });\nif a {\n}\ng();",
            ],
        ),
    ] {
        let project = with_requirements(1);
        let write = |body| project.write(path, frame.replace("BODY", body));
        write(ran).commit_on("2024-03-01T10:00:00Z");
        let case = format!("<testcase classname='{class}' name='{name}'/>");
        project.write("r.xml", format!("<testsuite>{case}</testsuite>"));
        date(&project, "r.xml", "2024-03-01T11:00:00Z");
        assert_eq!(proofs(write(moved), "--results r.xml", SPEC), "proven(stale)", "{moved}");
        assert_eq!(proofs(write(formatted), "--results r.xml", SPEC), "proven", "{formatted}");
    }
}
