//! Citations in code take part in the check, and in the commands about one ID.

use super::*;

#[test]
fn a_test_that_cites_what_its_document_lacks_blocks_only_when_it_is_new() {
    let project = ferry();
    project.silent().edit(FARES, "# AC-001-2", "# AC-001-2, AC-001-9");
    project
        .fires("id-dangling")
        .at("AC-001-9")
        .is("major")
        .says(TICKETS)
        .says("did you mean AC-001-3");
    project
        .commit()
        .append(FARES, "# more\n")
        .silent()
        .run("check")
        .exits(0)
        .says("nit id-unresolved");
    // Strings are data, and production code may speak of what is still to come.
    project.append(FARES, "LABEL = 'AC-007-1'\n").append("api/fares.py", "# AC-007-1\n").silent();
}

#[test]
fn a_renumbering_lists_the_tests_that_it_leaves_behind() {
    let project = ferry();
    project.edit(TICKETS, "AC-002-1", "AC-002-x").edit(TICKETS, "AC-002-2", "AC-002-1");
    project.edit(TICKETS, "AC-002-x", "AC-002-2").stage();
    let findings = project.new_findings("--staged");
    let moved = findings.iter().find(|finding| finding["rule"] == "id-renumbered").unwrap();
    let related =
        moved["related"].as_array().unwrap().iter().filter(|related| related["path"] == FARES);
    assert_eq!(
        related.map(|related| related["line"].as_u64().unwrap()).collect::<Vec<_>>(),
        [25, 29]
    );
}

#[test]
fn a_commit_of_code_reads_only_its_own_files() {
    let project = ferry();
    project
        .write("web/other.test.js", "// docs/PRD/boarding.md AC-009-9\n")
        .write("web/blob.test.js", b"\0")
        .commit();
    project
        .append("api/fares.py", "# AC-001-1\n")
        .write("api/tests/test_plain.py", "def test_a(): f()\n")
        .stage();
    project.run("check --staged").exits(0).says("touch no artifact");

    project.edit(BOARD, "// AC-001-1", "// AC-001-1, AC-001-7").stage();
    let report = project.json("check --staged");
    assert_eq!(
        (report["findings"].as_array().unwrap().len(), &report["findings"][0]["path"]),
        (1, &BOARD.into())
    );
    assert_eq!(report["skipped"], serde_json::json!([]));
}

#[test]
fn source_files_that_cannot_be_read_are_listed_and_fail_nothing() {
    let project = tickets();
    project.write("tests/test_broken.py", "def (((\n# AC-001-1\n");
    project.write("tests/test_latin.py", b"# caf\xe9 AC-001-2\n");
    project.write("tests/test_binary.py", b"AC-001-3\0");
    project.write("tests/long.test.js", "/* AC-001-3 */".repeat(1000));
    project.write("tests/test_large.py", "# AC-001-3\n".repeat(400_000));
    project.write("vendor/a/a_test.go", "// AC-001-3\n");
    let skipped =
        project.run("check --strict --format json").exits(0).json()["skipped"].to_string();
    for reason in ["NUL", "minified", "4 MiB", "vendored"] {
        assert!(skipped.contains(reason), "{reason}: {skipped}");
    }
    assert_eq!(proofs(&project, "", TICKETS), "cited cited none none none");
    project.run("status").says("test files were not read");
}

#[test]
fn only_test_code_counts_in_the_matrix_and_ranges_name_each_criterion() {
    let project = tickets();
    project.write("fares.py", "# AC-002-2\n");
    project.write(
        "tests/test_a.py",
        "# AC-001-1 through AC-001-3\ndef test_a():\n    assert f('AC-002-1')\n",
    );
    assert_eq!(proofs(&project, "", TICKETS), "cited cited cited none none");
    project.run("show AC-002-2").exits(0).says("fares.py:1: a comment in code").says("Proof: none");
}

#[test]
fn show_tells_all_about_an_id_in_each_document() {
    let project = ferry();
    project
        .run("show ac-001-1")
        .exits(0)
        .says(TICKETS)
        .says(BOARDING)
        .says("passed: web/board.test.mjs:10");
    let one =
        project.run(&format!("show AC-001-3 {TICKETS}")).says("party of 10").says("Proof: failing");
    assert!(!one.says("assert 4 == 3").stdout.contains(BOARDING));
    project.run(&format!("show REQ-002 {TICKETS}")).says("Criteria: 1 of 2 proven, 1 skipped");
    assert_eq!(project.json("show AC-001-1")["definitions"][1]["matrix"][0]["proof"], "proven");
    project
        .run(&format!("show AC-001-3 {BOARDING}"))
        .exits(2)
        .says("does not define AC-001-3")
        .says("did you mean");
    project.run("show AC-001-1 api").exits(2).says("no document that defines IDs");
}

#[test]
fn rename_edits_prose_and_lists_the_names_that_it_leaves() {
    let project = ferry();
    project.append(FARES, "\n# See AC-001-1.\nLABEL = 'AC-001-1'\n");
    project
        .run(&format!("history {TICKETS} AC-001-1"))
        .says("test_fares.py:8: test \"test_ac_001_1_adult\"");
    let renamed = project.run(&format!("rename {TICKETS} AC-001-1 AC-001-4")).exits(0);
    renamed.says("Not edited").says("test_fares.py:8");
    assert!(project.read(FARES).ends_with("# See AC-001-4.\nLABEL = 'AC-001-1'\n"));
    assert!(project.read(BOARD).contains("// AC-001-1"));

    project.run(&format!("rename {BOARDING} AC-001-2 AC-001-3")).exits(0);
    assert!(project.read(BOARD).contains("has left (AC-001-3)\""));
}

#[test]
fn removing_an_id_that_only_a_test_cites_blocks() {
    let project = tickets();
    project.write("tests/a.test.js", "it('AC-001-3: a party', () => {});\n").commit();
    project.delete_line(TICKETS, "AC-001-3").stage();
    project.run("check --staged").exits(1).says("id-dangling").says("tests/a.test.js");
}

#[test]
fn a_shift_in_a_kiro_spec_is_followed_in_tests_by_the_fix_and_by_the_audit() {
    const SPEC: &str = ".kiro/specs/ferry-fares/requirements.md";
    const TEST: &str = "fares.test.ts";
    let project = Project::git_with("");
    let criteria = "1. WHEN an adult boards THEN the gate SHALL charge the full fare\n\
                    2. WHEN a storm closes the harbour THEN the office SHALL refund each ticket\n";
    project.write(
        SPEC,
        format!(
            "# Requirements\n\n### Requirement 1: Fares\n\n#### Acceptance Criteria\n\n{criteria}"
        ),
    );
    let test = "// Feature: ferry-fares, Property 1\n// Validates: Requirements 1.2\nit('refunds', () => f());\n";
    project.write(TEST, test).commit();
    assert_eq!(proofs(&project, "", SPEC), "none cited");

    project.edit(SPEC, "2. WHEN", "2. IF a bicycle is taken THEN the deck SHALL count it\n3. WHEN");
    project.run("check").exits(1).says(TEST);
    project.commit().run("audit").exits(1).says("citation-stale").says(TEST);
    project.git("reset -q HEAD~1");
    project.run("check --fix").exits(0);
    assert_eq!(project.read(TEST), test.replace("1.2", "1.3"));
}

/// A feature whose two IDs have been swapped since this file was committed.
fn swapped_under(path: &str, text: &str) -> Project {
    let project = two_features();
    project.remove("specs/002-cargo").remove(TASKS).write(path, text).commit();
    project
        .edit(SPEC, "FR-001", "FR-X")
        .edit(SPEC, "FR-002", "FR-001")
        .edit(SPEC, "FR-X", "FR-002");
    project
}

#[test]
fn a_test_is_left_behind_under_another_file_name_and_with_other_quotes() {
    let text =
        "import pytest\n\n@pytest.mark.covers('FR-001')\ndef test_child():\n    assert free()\n";
    let project = swapped_under(TESTS, text);
    project.write(TESTS, text.replace('\'', "\"")).run("check").exits(1).says("test_child");
    project
        .write(TESTS, text)
        .rename(TESTS, "tests/test_fares.py")
        .run("check")
        .exits(1)
        .says("test_child");
    project.commit().rename("tests/test_fares.py", "tests/test_rides.py").commit();
    project.run("audit").exits(1).says("tests/test_rides.py");
}

#[test]
fn a_test_that_moves_to_another_file_takes_its_stale_citation_along() {
    let (child, refund) = (test("FR-001", "child"), test("FR-002", "refund"));
    let project = swapped_under(TESTS, &format!("import os{child}{refund}"));
    let (moved, new) = ("tests/test_moved.py", test("FR-002", "new"));
    project
        .write(TESTS, format!("import os{child}"))
        .write(moved, format!("import re{refund}{new}"));
    project.run("check --fix").exits(0);
    assert_eq!(project.read(moved), format!("import re{}{new}", test("FR-001", "refund")));
}

#[test]
fn a_new_file_is_not_taken_for_a_deleted_one_nor_a_copied_test_for_a_moved_one() {
    let module = |name| format!("# {SPEC} FR-001\nimport os\nimport re\ndef {name}(): go()\n");
    let project = swapped_under("src/old.py", &module("ride"));
    project.remove("src/old.py").write("src/new.py", module("refund")).run("check").exits(0);

    let project = swapped_under(TESTS, &test("FR-001", "child"));
    project.edit(TESTS, "FR-001", "FR-002").write("tests/test_copy.py", test("FR-001", "child"));
    project.run("check").exits(0);
}

#[test]
fn a_title_in_a_language_that_is_not_parsed_is_followed_and_data_is_not() {
    let spec = "it \"FR-001 rides free\" do\n  parse(\"FR-001\")\nend\n";
    let project = swapped_under("spec/fare_spec.rb", spec);
    project.run("check").exits(1).says("fare_spec.rb");
    project.commit().run("audit --fix").exits(0);
    assert_eq!(project.read("spec/fare_spec.rb"), spec.replacen("FR-001", "FR-002", 1));
}

#[test]
fn a_fix_leaves_a_url_as_it_is() {
    let text = test("FR-001, see https://tracker.example/browse/FR-001", "child");
    let project = swapped_under(TESTS, &text);
    project.commit().run("audit --fix").exits(0);
    assert_eq!(project.read(TESTS), text.replacen("FR-001", "FR-002", 1));
}

#[test]
fn the_number_of_a_pull_request_is_no_id() {
    let project = with_requirements(1);
    project
        .append(SPEC, "- **PR-001**: Reviews MUST be done.\n- **PR-002**: Tests MUST come first.\n")
        .commit();
    project.write(TESTS, test(&format!("{SPEC}, as found in PR #101"), "a")).silent();
    project.edit(TESTS, "PR #101", "PR-101").fires("id-dangling");
}
