//! The commit that wrote a citation tells its document.

use super::*;

/// Each feature's commit adds a test of its own `FR-001`, under the same comment.
fn written_in_turn() -> Project {
    let project = two_features();
    project
        .append(TASKS, "\n")
        .write(TESTS, "import os".to_owned() + &test("FR-001", "child"))
        .commit();
    let both = project
        .read(TESTS)
        .replace("import os", &("import os".to_owned() + &test("FR-001", "crate")));
    project.append(CARGO, "\n").write(TESTS, both).commit();
    project
}

const BOTH: [&str; 2] = ["001 FR-001 test_child", "002 FR-001 test_crate"];

#[test]
fn equal_lines_each_keep_their_commit_through_edits_moves_and_merges() {
    let project = written_in_turn();
    assert_eq!(links(&project, ""), BOTH);
    // A passing mention of one feature does not decide for the file.
    project.append(TESTS, "\n\ndef helper():\n    # As in specs/002-cargo.\n    pass\n");
    assert_eq!(links(&project, ""), BOTH);
    project.edit(TESTS, "# FR-001\ndef test_child", "#FR-001, for the young\ndef test_child");
    assert_eq!(links(project.append(CARGO, "\n").commit(), ""), BOTH);

    project.git("checkout -q -b side");
    project.rename(TESTS, "tests/unit/test_all.py").append(CARGO, "\n");
    assert_eq!(links(&project, ""), BOTH);
    project.commit().git("checkout -q main");
    project
        .rename("specs/001-ferry", "specs/001-passengers")
        .commit()
        .git("merge -q --no-ff side -m merge");
    for options in ["", "--no-cache", "--rev HEAD", "--staged"] {
        assert_eq!(links(&project, options), BOTH, "{options}");
    }
}

#[test]
fn a_new_line_belongs_to_the_one_feature_of_the_change_at_hand() {
    let project = two_features();
    project
        .write(TESTS, "import os".to_owned() + &test("FR-002", "refund"))
        .fires("citation-ambiguous");
    assert_eq!(links(project.append(TASKS, "\n"), ""), ["001 FR-002 test_refund"]);
    assert_eq!(links(project.append(CARGO, "\n"), ""), [""; 0]);
    assert_eq!(links(project.commit(), ""), [""; 0]);
}

#[test]
fn a_feature_that_lacked_the_id_then_is_not_meant() {
    let project = two_features();
    project.append(CARGO, "- **FR-003**: Fuel MUST be declared.\n").commit();
    project
        .append(TASKS, "\n")
        .write(TESTS, "import os".to_owned() + &test("FR-003", "fuel"))
        .commit();
    project.append(SPEC, "- **FR-003**: Dogs MUST be leashed.\n").commit();
    assert_eq!(links(&project, ""), [""; 0]);
}

#[test]
fn a_comment_or_a_header_overrules_history() {
    let project = written_in_turn();
    project.edit(TESTS, "import os", "\"\"\"Tests of specs/002-cargo.\"\"\"\nimport os").commit();
    assert_eq!(links(&project, ""), ["002 FR-001 test_crate", "002 FR-001 test_child"]);
    project.edit(TESTS, "    assert crate", "    # specs/001-ferry\n    assert crate");
    assert_eq!(links(&project, ""), ["001 FR-001 test_crate", "002 FR-001 test_child"]);
}

#[test]
fn check_fix_and_audit_follow_the_same_answer() {
    let project = written_in_turn();
    let renumber = || project.edit(CARGO, "FR-001", "FR-003");
    renumber().stage().run("check --staged").exits(1).says(&format!("{TESTS}:3"));
    project.run("check --fix").exits(0);
    assert_eq!(links(&project, ""), ["001 FR-001 test_child", "002 FR-003 test_crate"]);

    project.reset();
    renumber().commit().run("audit").exits(1).says("citation-stale");
    assert_eq!(links(&project, ""), ["001 FR-001 test_child"]);
    project.run("audit --fix");
    assert!(project.read(TESTS).contains("# FR-003\ndef test_crate"));
}

#[test]
fn audit_follows_an_id_that_no_document_has_any_longer() {
    let project = with_requirements(2);
    project.commit().write(TESTS, "import os".to_owned() + &test("FR-001", "deck")).commit();
    project.edit(SPEC, "FR-001", "FR-003").commit();
    project.run("audit").exits(1).says("citation-stale").says("FR-001 → FR-003");
}

#[test]
fn a_shallow_clone_says_that_it_cannot_tell() {
    let clone = written_in_turn().clone_with("--depth 1");
    assert_eq!(links(&clone, ""), [""; 0]);
    for command in ["status", "check"] {
        clone.run(command).says("lacks history");
    }
    clone.git("fetch -q --unshallow");
    assert_eq!(links(&clone, ""), BOTH);
}

#[test]
fn a_deleted_document_s_ids_are_named_whole_where_a_list_shortens_them() {
    let project = two_features();
    project.write(TESTS, format!("# {CARGO}{}", test("FR-001 and 002", "crate"))).commit();
    project.remove("specs/002-cargo").fires("id-dangling").says("cites FR-001, FR-002 of");
}

#[test]
fn a_deleted_document_s_tests_prove_no_other() {
    let project = two_features();
    project.write(TESTS, format!("# {CARGO}{}", test("FR-001", "crate"))).commit();
    project.remove("specs/002-cargo").fires("id-dangling").at("FR-001").says("this change deletes");
    project.stage().run("check --staged").exits(1);
    project.commit().run("check").exits(0).says("nit id-unresolved").says("is no document here");
    assert_eq!(links(&project, ""), [""; 0]);

    let project = written_in_turn();
    assert_eq!(links(project.remove("specs/002-cargo").commit(), ""), ["001 FR-001 test_child"]);
}

#[test]
fn an_id_that_is_only_a_test_s_data_is_no_citation() {
    let project = with_requirements(1);
    for (comment, body, cites) in [
        ("Parses FR-001 from a heading.", "parse('FR-001')", false),
        ("The row of FR-001 is kept.", "parse('- FR-001: text')", false),
        ("Gives \"FR-001\" back.", "parse(x)", false),
        ("FR-001: IDs are parsed.", "parse('FR-001')", true),
        ("Needed for FR-001 too.", "board(), 'breaks FR-001 again'", true),
    ] {
        project.write(TESTS, format!("def test_a():\n    # {comment}\n    assert {body}\n"));
        assert_eq!(links(&project, "").len(), usize::from(cites), "{comment}");
    }
}

#[test]
fn in_a_group_of_several_ids_the_tests_that_cite_one_are_its_tests() {
    let (project, path) = (with_requirements(2), "a.test.js");
    project.write(
        path,
        "describe('FR-001, FR-002', () => {\n  it('a FR-001', f);\n  it('b', f);\n});\n",
    );
    let tested = || {
        matrix(&project, "")
            .iter()
            .map(|row| row["tests"].as_array().unwrap().len())
            .collect::<Vec<_>>()
    };
    assert_eq!(tested(), [1, 2]);
    project.edit(path, ", FR-002", "");
    assert_eq!(tested(), [2, 0]);
}

#[test]
fn a_later_feature_that_extends_an_old_test_file_does_not_take_its_citations() {
    let project = with_requirements(1);
    project.commit().write(TESTS, "import os".to_owned() + &test("FR-001", "deck")).commit();
    project.write(CARGO, project.read(SPEC).replace("hold 30 people", "weigh each crate"));
    project.write("specs/002-cargo/plan.md", format!("Extend `{TESTS}`.\n")).commit();
    assert_eq!(links(&project, ""), [""; 0]);
    project.run("check").says("citation-ambiguous");
    project.append(TESTS, &test(&format!("{CARGO} FR-001"), "crate")).commit();
    assert_eq!(links(&project, ""), ["002 FR-001 test_crate"]);
}

#[test]
fn a_feature_that_is_not_committed_yet_takes_no_old_citation() {
    let project = with_requirements(1);
    project.commit().write(TESTS, "import os".to_owned() + &test("FR-001", "deck")).commit();
    project.write(CARGO, project.read(SPEC).replace("FR-001", "FR-002"));
    project.append(TESTS, &test(&format!("{CARGO} FR-002"), "crate"));
    let expected = ["001 FR-001 test_deck", "002 FR-002 test_crate"];
    assert_eq!(links(project.silent(), ""), expected);
    assert_eq!(links(project.stage(), "--staged"), expected);
    assert_eq!(links(project.commit(), ""), expected);
    project.rename("specs/002-cargo", "specs/002-cargo-holds");
    assert_eq!(links(&project, "")[0], expected[0]);
}

#[test]
fn a_comment_still_names_its_feature_while_that_is_being_moved() {
    let project = two_features();
    project.write(TESTS, test("specs/001-ferry/contracts/cli-spec.md FR-001", "child")).commit();
    assert_eq!(links(&project, ""), ["001 FR-001 test_child"]);
    project.rename("specs", "app/specs").silent();
}

#[test]
fn a_commit_that_touched_two_features_tells_nothing_after_they_move() {
    let project = Project::git_with("");
    let prd =
        |name| format!("### REQ-001: {name}\n\n- AC-001-1: Given {name}, then it is counted.\n");
    project
        .write("docs/PRD/deck.md", prd("a deck"))
        .write("docs/PRD/hold.md", prd("a crate in the hold"));
    let trd = "PRD: ../PRD/deck.md\n\n- [ ] **TRD-001**: Count [satisfies REQ-001]\n";
    project.commit().write("docs/TRD/deck.md", trd).append("docs/PRD/hold.md", "\nA note.\n");
    project.write(TESTS, "import os".to_owned() + &test("AC-001-1", "deck")).commit();
    assert_eq!(links(&project, ""), [""; 0]);
    assert_eq!(links(project.rename("docs", "app/docs").commit(), ""), [""; 0]);
}

#[test]
fn a_feature_is_no_younger_for_having_been_renamed() {
    let project = two_features();
    project.append(TASKS, &format!("- [ ] T003 Write {TESTS}\n")).commit();
    project.write(TESTS, "import os".to_owned() + &test("FR-001", "child")).commit();
    project.rename("specs/001-ferry", "specs/001-people");
    assert_eq!(links(&project, ""), ["001 FR-001 test_child"]);
    assert_eq!(links(project.commit(), ""), ["001 FR-001 test_child"]);
}

#[test]
fn an_old_citation_of_nothing_does_not_block_when_its_test_moves() {
    let project = with_requirements(2);
    let cites = |id, name| test(&format!("{SPEC} {id}"), name);
    let (sound, faulty) = (cites("FR-001", "deck"), cites("FR-009", "mast"));
    project.write(TESTS, format!("import os{sound}{faulty}")).commit();
    let passes = |project: &Project| {
        assert_eq!(project.silent().stage().new_rules("--staged"), [""; 0]);
        project.reset();
    };
    passes(project.rename(TESTS, "tests/unit/test_boat.py"));
    let moved = format!("import sys{faulty}");
    passes(project.write(TESTS, format!("import os{sound}")).write("tests/test_a.py", &moved));

    // A copy is a second fault, and the one that is new.
    project.append(TESTS, "\n# Edited\n").write("tests/test_a.py", &moved);
    assert_eq!(project.fires("id-dangling").value["path"], "tests/test_a.py");
}
