//! A row, item or task that has IDs and a test's name links them.

use super::*;

fn project() -> Project {
    let project = two_features();
    let twin = "class TestRefund:\n    def test_twin(self):\n        f()\n";
    project
        .write(TESTS, format!("def test_child():\n    f()\n\n{twin}"))
        .write("tests/test_other.py", "def test_twin():\n    f()\n");
    project.write("lock_test.go", "package a\nfunc TestLock(t *testing.T) {\n\tt.Run(\"is expired\", func(t *testing.T) { f() })\n}\n");
    project.write("web/a.test.js", "it('refunds an unused ticket', f);\n").commit();
    project
}

#[test]
fn a_name_links_when_exactly_one_test_has_it() {
    let project = project();
    for (written, expected) in [
        ("Write `test_child`", Some("test_child")),
        ("Run `pytest tests/test_ferry.py::test_child -x`", Some("test_child")),
        ("Write TestRefund::test_twin", Some("TestRefund > test_twin")),
        ("Write test_twin in tests/test_other.py", Some("test_twin")),
        ("Write TestLock/is_expired", Some("TestLock > is expired")),
        ("Test \"refunds an unused ticket\"", Some("refunds an unused ticket")),
        ("Write test_twin", None),
        ("Write tests/test_ferry.py", None),
        ("Write tests/test_other.py::test_child", None),
        ("Write test_chil*", None),
    ] {
        project.write(TASKS, format!("# Tasks\n\n- [ ] T001 {written} (FR-001)\n"));
        assert_eq!(
            links(&project, ""),
            Vec::from_iter(expected.map(|name| format!("001 FR-001 {name}"))),
            "{written}"
        );
    }
}

#[test]
fn a_table_s_row_links_its_own_ids_and_a_result_proves_them() {
    let project = project();
    let table = "# Plan\n\n| Requirement | Test |\n|---|---|\n| FR-001 | test_child |\n| FR-002 | none yet |\n";
    project.write("specs/002-cargo/plan.md", table);
    let report = |inside| {
        format!(
            r#"<testsuite><testcase classname="tests.test_ferry" name="test_child">{inside}</testcase></testsuite>"#
        )
    };
    assert_eq!(proofs(project.write("r.xml", report("")), "--results r.xml", CARGO), "proven none");
    assert_eq!(
        proofs(project.write("r.xml", report("<failure/>")), "--results r.xml", CARGO),
        "failing none"
    );
    let via = || matrix(&project, "")[2]["tests"][0]["via"].clone();
    assert_eq!(via(), "mapping");
    project.edit(TESTS, "def test_child", &format!("# {CARGO} FR-001\ndef test_child"));
    assert_eq!(via(), "citation");
}

#[test]
fn a_story_s_table_may_give_bare_numbers_which_a_fix_follows() {
    let (project, story) = (project(), "_bmad-output/implementation-artifacts/1-1-fares.md");
    let criteria = "# Story 1.1: Fares\n\nStatus: review\n\n## Acceptance Criteria\n\n1. A child rides free.\n";
    project
        .write(
            story,
            format!(
                "{criteria}\n## Mapping\n\n| AC | Test(s) |\n|---|---|\n| 1 | `test_child` |\n"
            ),
        )
        .commit();
    assert_eq!(proofs(&project, "", story), "cited");
    project
        .edit(story, "1. A child", "1. Tickets are printed at the gate.\n2. A child")
        .run("check --fix");
    assert_eq!(proofs(&project, "", story), "none cited");
}

#[test]
fn many_ids_beside_several_tests_link_nothing() {
    let project = project();
    project.append(SPEC, "- **FR-003**: A dog MUST stay on a lead.\n");
    for (task, count) in [
        ("test_child and TestLock/is_expired (FR-001, FR-002)", 4),
        ("test_child (FR-001 to FR-003)", 3),
        ("test_child and TestLock/is_expired (FR-001 to FR-003)", 0),
    ] {
        project.write(TASKS, format!("# Tasks\n\n- [ ] T001 Write {task}\n"));
        assert_eq!(links(&project, "").len(), count, "{task}");
    }
}
