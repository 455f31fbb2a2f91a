//! What a change claims is checked when it is made.

use super::*;

fn cited() -> String {
    "import os".to_owned() + &test(&format!("{SPEC} FR-001"), "child")
}

#[test]
fn a_tick_with_no_test_is_said_once_with_the_likeliest_test() {
    let project = two_features();
    project.write(TESTS, test("Older.", "child_under_five_rides")).commit();
    project.append(TESTS, &test("Newer.", "free_child")).edit(TASKS, "[ ]", "[x]");
    let finding = project.fires("claim-untested").is("nit").at("FR-001").says("task T001 claims");
    finding
        .says(&format!("# {SPEC} FR-001\n"))
        .says(&format!("reqgate link {SPEC} FR-001 {TESTS}::test_free_child`"));
    project.run("check").says(&format!("checks it:\n        # {SPEC} FR-001\n"));
    assert_eq!(project.stage().new_rules("--staged"), ["claim-untested"]);
    assert_eq!(project.commit().json("check --all")["findings"], serde_json::json!([]));
    assert_eq!(project.new_rules("--base HEAD~"), ["claim-untested"]);
}

#[test]
fn a_tick_is_silent_with_a_test_or_while_another_task_is_open() {
    let project = two_features();
    project.edit(TASKS, "[ ]", "[x]").write(TESTS, cited()).silent().reset();
    project
        .edit(TASKS, "[ ]", "[x]")
        .append(TASKS, "- [ ] T003 Free rides at night (FR-001)\n")
        .silent()
        .reset();
    // Only a report could tell of a test in this language.
    project
        .edit(TASKS, "[ ]", "[x]")
        .write("Tests/FareTests.cs", "void FR_001_Child() {}\n")
        .silent();
}

#[test]
fn another_feature_s_test_in_an_unparsed_language_excuses_no_tick() {
    let project = two_features();
    let test = |spec| format!("// {spec} FR-001\nvoid FR_001_Child() {{}}\n");
    project.edit(TASKS, "[ ]", "[x]").write("Tests/FareTests.cs", test(SPEC)).silent();
    project.write("Tests/FareTests.cs", test("specs/002-cargo/spec.md")).fires("claim-untested");
}

#[test]
fn an_old_claim_is_no_news_when_it_moves() {
    let project = two_features();
    project
        .edit(TASKS, "[ ]", "[x]")
        .commit()
        .rename("specs/001-ferry", "specs/001-people")
        .silent()
        .reset();
    project.run(&format!("rename {SPEC} FR-001 FR-007")).exits(0);
    assert!(!project.new_rules("").contains(&"claim-untested".into()));
}

#[test]
fn one_line_makes_it_block_and_a_waiver_says_verified_by_hand() {
    let project = two_features();
    project
        .remove("specs/002-cargo")
        .write(".reqgate.yaml", "rules: {claim-untested: major}\n")
        .commit();
    project.edit(TASKS, "[ ]", "[x]").edit(TASKS, "[ ]", "[x]").run("check").exits(1);
    project.run(&format!("accept {SPEC} FR-002 --reason Watched")).exits(0);
    assert_eq!(project.fires("claim-untested").value["ids"], serde_json::json!(["FR-001"]));

    let report =
        r#"<testsuite><testcase classname="tests.test_ferry" name="test_child"/></testsuite>"#;
    project.write(TESTS, cited()).commit().write("r.xml", report).run("check --fix").exits(0);
    project.run("status --results r.xml --require-proven").exits(0).says("by hand: Watched");
    assert_eq!(matrix(&project, "")[1]["manual"], "Watched");
    // It was given for one wording.
    project
        .edit(SPEC, "be refunded", "be exchanged")
        .run("status --results r.xml --require-proven")
        .exits(1);

    let waiver = |ids| {
        format!("waivers:\n  - {{rule: claim-untested, path: {SPEC}, {ids} reason: By eye}}\n")
    };
    project.write(".reqgate.yaml", waiver("ids: [FR-002],")).silent();
    project.run("status --results r.xml --require-proven").exits(0);
    project
        .write(".reqgate.yaml", waiver(""))
        .run("status --results r.xml --require-proven")
        .exits(1);
}

#[test]
fn proof_is_lost_when_the_last_test_goes_is_skipped_or_cites_no_more() {
    let project = two_features();
    project.write(TESTS, cited()).commit();
    let lost = || {
        assert!(project.stage().new_rules("--staged").contains(&"proof-lost".into()));
        project.fires("proof-lost").is("nit").at("FR-001")
    };
    project.remove(TESTS);
    lost().says("test_child").says(&format!("# {SPEC} FR-001")).says("removed on purpose");
    project.reset().edit(TESTS, "def test", "@pytest.mark.skip\ndef test");
    lost().says("is skipped");
    project.reset().delete_line(TESTS, "FR-001");
    lost();
    assert_eq!(
        project.reset().edit(TESTS, "child()\n", "True\n").new_rules(""),
        ["proof-lost", "test-hollow"]
    );
    assert!(
        project.commit().json("check --all")["findings"].to_string().matches("proof-lost").count()
            == 0
    );
}

#[test]
fn a_test_that_moves_or_has_a_fellow_or_whose_criterion_goes_is_no_loss() {
    let project = two_features();
    project.write(TESTS, cited()).commit();
    project
        .rename(TESTS, "tests/test_moved.py")
        .edit("tests/test_moved.py", "test_child", "test_young")
        .silent();
    project.reset().remove(TESTS).delete_line(SPEC, "FR-001").delete_line(TASKS, "FR-001").silent();
    project.reset().write("tests/test_fellow.py", cited()).commit().remove(TESTS).silent();
    assert_eq!(project.stage().new_rules("--staged"), [""; 0]);
}

#[test]
fn correcting_a_citation_that_was_left_behind_is_no_loss() {
    let project = two_features();
    project.write(TESTS, cited()).commit();
    let inserted = "FR-001**: Bicycles MUST be chained to the rail.\n- **FR-007";
    project.edit(SPEC, "FR-001", inserted).edit(TASKS, "FR-001", "FR-007").commit();
    project.run("audit --fix").exits(0);
    assert!(project.read(TESTS).contains("FR-007"));
    assert_eq!(project.silent().stage().new_rules("--staged"), [""; 0]);
    project.edit(TESTS, "FR-007", "FR-002").fires("proof-lost").at("FR-001");
}

#[test]
fn a_test_that_a_document_names_can_be_lost_or_hollow_too() {
    let project = two_features();
    project
        .edit(TASKS, "Free rides", "Write test_child")
        .write(TESTS, test("Young.", "child"))
        .commit();
    assert_eq!(project.remove(TESTS).stage().new_rules("--staged"), ["proof-lost"]);
    project.reset().edit(TESTS, "child()\n", "True\n").commit().append(TESTS, "# More.\n").silent();
    project.run("check").exits(0).says("nit test-hollow");
    project
        .edit(TESTS, "def test", "@pytest.mark.skip\ndef test")
        .append(TESTS, "def test_free(): pass\n");
    assert_eq!(project.json("check")["findings"], serde_json::json!([]));
}

#[test]
fn a_tick_that_names_only_absent_tests_is_contradicted() {
    let project = two_features();
    project
        .write(".reqgate.yaml", "rules: {claim-untested: off}")
        .write(TESTS, test("A.", "child_rides_free") + &test("B.", "gone"))
        .commit();
    project.write(TESTS, test("A.", "child_rides_free")).commit();
    let tick = |task: &str| project.reset().append(TASKS, &format!("- [x] T003 {task}\n"));
    tick("Write `test_child_travels_free`")
        .fires("claim-contradicted")
        .at("test_child_t")
        .says("test_child_rides_free");
    for innocent in [
        "Write test_child_free",
        "Write test_gone",
        "Remove test_old_way",
        "Write test_absent and test_child_rides_free",
        "Publish on TestPyPI",
    ] {
        tick(innocent).silent();
    }
    project.reset().append(TASKS, "- [ ] T003 Write test_planned_one\n").silent();
    project.append(TASKS, "\n| Test | Result |\n|-|-|\n| test_throwaway | ✅ |\n").silent();
    tick("Write test_never_there").commit().silent().run("check").says("nit claim-contradicted");
}

#[test]
fn a_contradicted_claim_is_no_news_when_its_line_is_reformatted() {
    let project = two_features();
    project.append(TASKS, "- [X] T003 *Create* the gate in src/gate.py\n").commit();
    project.edit(TASKS, "- [X] T003 *Create*", "* [x]  T003 **Create**").silent();
    project.edit(TASKS, "gate.py", "door.py").fires("claim-contradicted");
}

#[test]
fn a_new_tick_that_created_a_file_which_never_existed_is_contradicted() {
    let project = two_features();
    project
        .write(".gitignore", "src/built/\n")
        .write("src/old.py", "")
        .write("src/api/__init__.py", "")
        .commit()
        .remove("src/old.py")
        .commit();
    let tick = |task: &str| project.reset().append(TASKS, &format!("- [x] T003 {task}\n"));
    tick("Create the gate in src/gate.py")
        .fires("claim-contradicted")
        .says("src/gate.py, which does not exist");
    assert_eq!(project.stage().new_rules("--staged"), ["claim-contradicted"]);
    for innocent in [
        "Create src/fares.py",
        "Create src/old.py",
        "Create src/api/fares.py",
        "Create src/built/a.py",
        "Create elsewhere/a.py",
        "Read src/gate.py",
        "Extend src/gate_create.py",
        "Extend src/gate.py to create passes",
        "Create src/fares.add_fare",
        "Create a `src/gate.py` snippet",
        "Create src/api/__init__.py",
        "src/フォルダを作成しa.pyを配置",
        "Write the created settings to src/gate.yaml",
        "Create src/gate.py, then delete it",
    ] {
        tick(innocent).silent();
    }
    assert_eq!(
        tick("Create src/gate.py").commit().json("check")["findings"],
        serde_json::json!([])
    );
}

#[test]
fn a_commit_is_judged_by_the_files_that_it_ignored_itself() {
    for (ignored, is_contradicted) in [("lib/", false), ("other/", true)] {
        let project = two_features();
        project
            .write("src/.gitignore", ignored)
            .append(TASKS, "- [x] T003 Create src/lib/gate.py\n");
        project.commit().remove("src/.gitignore").commit();
        let rules = project.new_rules("--rev HEAD~ --base HEAD~2");
        assert_eq!(rules == ["claim-contradicted"], is_contradicted, "{ignored}");
    }
}

#[test]
fn work_that_is_no_code_needs_a_test_only_where_the_rule_blocks() {
    let project = two_features();
    let tick = |task: &str| {
        project.reset().edit(TASKS, "[ ] T001 Free rides", &format!("[x] T001 Free rides. {task}"))
    };
    tick("Follow spec.md").fires("claim-untested");
    tick("Read fares.toml in src/fares.py").fires("claim-untested");
    for task in ["Explain it in the README", "Write docs/fares.md", "Set it in fares.toml"] {
        tick(task).silent();
    }
    project.write(".reqgate.yaml", "rules: {claim-untested: major}\n").fires("claim-untested");
}

#[test]
fn a_chore_needs_no_test() {
    for (name, is_chore) in [
        ("001-refactor-fares", true),
        ("001-refund-fares", false),
        ("001-split-fares-module", true),
        ("001-split-fares", false),
    ] {
        let (project, tasks) = (Project::git_with(""), format!("specs/{name}/tasks.md"));
        project.write(&format!("specs/{name}/spec.md"), "# Feature Specification: Fares\n\n## Requirements\n\n- **FR-001**: Fares MUST stay whole.\n");
        project.write(&tasks, "- [ ] T001 Do it (FR-001)\n").commit().edit(&tasks, "[ ]", "[x]");
        assert_eq!(project.new_rules("").is_empty(), is_chore);
    }
}

#[test]
fn a_criterion_about_settings_or_about_the_tests_needs_no_test() {
    for (text, is_asked) in [
        ("be set in `ci.yaml`", false),
        ("have unit tests", false),
        ("have their fares documented", false),
        ("have no class when `src/fares.py` is inspected", false),
        ("show a ticket when they are inspected", true),
        ("be read from `fares.yaml` by `src/fares.py`", true),
    ] {
        let project = two_features();
        project.edit(SPEC, "ride free", text).commit().edit(TASKS, "[ ]", "[x]");
        assert_eq!(!project.new_rules("").is_empty(), is_asked, "{text}");
    }
}

#[test]
fn a_row_that_tells_of_another_check_silences_the_nit_and_never_the_gate() {
    let project = two_features();
    let claim = |row: &str| {
        project.reset().edit(TASKS, "[ ]", "[x]");
        project.append(TASKS, &format!("\n| ID | Tests | Notes |\n|-|-|-|\n| {row} |\n"));
        project.new_rules("")
    };
    for told in ["Manual: watched at the gate", "Verified by inspection", "`farelint --strict`"] {
        assert_eq!(claim(&format!("FR-001 | {told} | Pass")), [""; 0], "{told}");
    }
    for row in [
        "FR-001 | | Pass",
        "FR-001 | TBD | Manual for now",
        "FR-001 | Covered by existing tests | Pass",
        "FR-001 | refuses a manual override | Pass",
        "FR-001 | `pytest --quiet` | Pass",
        "FR-002 | Manual | Pass",
    ] {
        assert_eq!(claim(row), ["claim-untested"], "{row}");
    }
    claim("FR-001 | Manual | Pass");
    project.edit(TASKS, "| Tests |", "| Verification |").silent();
    project.edit(TASKS, "| Verification |", "| Gearbox |").fires("claim-untested");
    project.reset().write(".reqgate.yaml", "rules: {claim-untested: major}\n").commit();
    assert_eq!(claim("FR-001 | Manual | Pass"), ["claim-untested"]);
}

#[test]
fn a_feature_that_first_appears_in_an_archive_claims_nothing_new() {
    let spec = "# Requirements\n\n### Requirement 1\n\n#### Acceptance Criteria\n\n1. WHEN a horn sounds THEN the gate SHALL lock\n";
    let tasks = "- [x] 1. Lock the gate\n  - _Requirements: 1.1_\n";
    for (folder, is_new) in [(".kiro/specs/completed/gate", false), (".kiro/specs/gate", true)] {
        let project = two_features();
        project.write(&format!("{folder}/requirements.md"), spec);
        project.write(&format!("{folder}/tasks.md"), tasks);
        assert_eq!(project.new_rules("") == ["claim-untested"], is_new, "{folder}");
    }
    let (project, folder) = (two_features(), ".kiro/specs/gate");
    project.write(&format!("{folder}/requirements.md"), spec);
    project.write(&format!("{folder}/tasks.md"), tasks.replace("[x]", "[ ]")).commit();
    project.write(&format!("{folder}/tasks.md"), tasks);
    project.rename(folder, ".kiro/specs/completed/gate").fires("claim-untested");
}

#[test]
fn the_first_export_of_a_tracker_claims_nothing_new_of_several_old_features() {
    let project = Project::git_with("");
    let bead = |name: &str| {
        let title = format!("[trd:{name}:task:TRD-001] Build it");
        format!("{}\n", serde_json::json!({"id": name, "title": title, "status": "closed"}))
    };
    for name in ["gates", "horns"] {
        let prd = format!("# PRD: {name}\n\n### REQ-001: Lock\n\n- AC-001-1: The {name} lock.\n");
        let task = "- [ ] **TRD-001**: Build it [satisfies REQ-001]\n";
        let trd = format!("# TRD: {name}\n\n**PRD Reference:** docs/PRD/{name}.md\n\n{task}");
        project.write(&format!("docs/PRD/{name}.md"), prd);
        project.write(&format!("docs/TRD/{name}.md"), trd);
    }
    let asked = |export: String| {
        let rules = project.write(".beads/issues.jsonl", export).new_rules("");
        rules.iter().filter(|rule| *rule == "claim-untested").count()
    };
    project.commit();
    assert_eq!(asked(bead("gates") + &bead("horns")), 0);
    assert_eq!(asked(bead("gates")), 1);
    asked((bead("gates") + &bead("horns")).replace("closed", "open"));
    project.commit();
    assert_eq!(asked(bead("gates") + &bead("horns")), 2);
}

#[test]
fn a_requirement_s_own_tick_is_a_claim() {
    let project = two_features();
    let listed = "# Requirements\n\n- [ ] **SYS-001**: Gates shall lock.\n- [ ] **SYS-002**: Horns shall sound.\n";
    project.write("docs/requirements.md", listed).commit();
    project.edit("docs/requirements.md", "[ ]", "[x]").fires("claim-untested").at("SYS-001");
    assert_eq!(proofs(&project, "", "docs/requirements.md"), "claimed none");
}

#[test]
fn a_family_of_ids_that_is_named_as_upkeep_needs_no_test() {
    for (family, is_asked) in [("INFRA", false), ("SETUP", false), ("GATE", true)] {
        let listed = format!(
            "# Requirements\n\n- [ ] **{family}-01**: Gates shall lock.\n- [ ] **{family}-02**: Horns shall sound.\n"
        );
        let project = two_features();
        project.write("docs/requirements.md", listed).commit().edit(
            "docs/requirements.md",
            "[ ]",
            "[x]",
        );
        assert_eq!(project.new_rules("") == ["claim-untested"], is_asked, "{family}");
    }
}

#[test]
fn a_row_with_no_status_names_real_tests_once_its_criterion_is_claimed() {
    let project = two_features();
    project.write(TESTS, cited()).commit();
    project.append(TASKS, "\n| ID | Test |\n|-|-|\n| FR-001 | `test_chilled` |\n").silent();
    project.edit(TASKS, "[ ]", "[x]").fires("claim-contradicted").says("test_child");
}

#[test]
fn a_todo_is_no_test_for_a_claim() {
    let project = two_features();
    let todo = format!("// {SPEC}\n\nit.todo('FR-001 rides free');\n");
    project.edit(TASKS, "[ ]", "[x]").write("a.test.js", todo).fires("claim-untested");
}

#[test]
fn only_a_skip_under_no_condition_loses_a_proof() {
    let project = two_features();
    let script = format!("// {SPEC}\n\ntest('FR-002', function () {{\n  refund();\n}});\n");
    project.write(TESTS, cited()).write("a.test.js", script).commit();
    for (path, before, skip, is_lost) in [
        ("a.test.js", "  refund", "  test.skip();\n", true),
        ("a.test.js", "  refund", "  this.skip();\n", true),
        ("a.test.js", "  refund", "  if (offline) { test.skip(); }\n", false),
        ("a.test.js", "  refund", "  ping().catch(() => { this.skip(); });\n", false),
        (TESTS, "    assert", "    pytest.xfail('later')\n", true),
        (TESTS, "import os", "pytest.skip('later', allow_module_level=True)\n", true),
        (TESTS, "def test", "@pytest.mark.skipif(True, reason='later')\n", true),
        (TESTS, "def test", "@pytest.mark.skipif(offline, reason='later')\n", false),
    ] {
        let rules = project.reset().edit(path, before, &format!("{skip}{before}")).new_rules("");
        assert_eq!(rules.contains(&"proof-lost".into()), is_lost, "{skip}");
    }
}

#[test]
fn a_test_whose_document_can_no_longer_be_told_is_not_lost() {
    let project = two_features();
    project.append(TASKS, &format!("- [ ] T003 Write {TESTS}\n")).commit();
    project.write(TESTS, "import os".to_owned() + &test("FR-001", "child")).commit();
    assert_eq!(links(&project, ""), ["001 FR-001 test_child"]);
    project.write("specs/002-cargo/review.md", format!("FR-001 is not in `{TESTS}`.\n"));
    assert_eq!(links(&project, ""), ["001 FR-001 test_child"]);
    assert_eq!(project.reset().rename("tests", "core/tests").new_rules(""), ["citation-ambiguous"]);
}

#[test]
fn a_task_may_give_a_choice_of_test_files() {
    let project = two_features();
    let task = format!("[x] T001 Free rides, in {TESTS} (or unit/test_rides.py)");
    project.write(TESTS, cited()).edit(TASKS, "[ ] T001 Free rides", &task).silent();
}
