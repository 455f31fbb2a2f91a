//! From a criterion with no test, through `suggest` and `link`, to a proven one.

use super::*;

fn project() -> Project {
    let project = two_features();
    let class = "class TestTickets:\n    @slow\n    def test_unused_ticket_is_refunded(self):\n        f()\n";
    project.write(TESTS, format!("{class}{}", test("The young.", "child_rides_free"))).commit();
    project
}

/// Runs the first line of an output that is this command.
fn follow(project: &Project, printed: &str, command: &str) -> String {
    let line =
        printed.lines().map(str::trim).find(|line| line.starts_with(command)).expect(printed);
    crate::harness::Output::of(project.command("sh").args(["-c", line])).exits(0).stdout
}

#[test]
fn the_program_s_own_output_leads_to_a_proven_criterion() {
    let project = project();
    project.edit(TASKS, "[ ]", "[x]").commit();
    let suggested = follow(&project, &project.run("status").stdout, "reqgate suggest");
    assert_eq!(links(&project, ""), [""; 0]);
    let linked = follow(&project, &suggested, "reqgate link");
    let report = r#"<testsuite><testcase classname="tests.test_ferry" name="test_child_rides_free"/></testsuite>"#;
    assert!(
        follow(project.write("junit.xml", report), &linked, "reqgate show")
            .contains("Proof: proven")
    );
    assert!(!project.run("suggest ferry").stdout.contains("FR-001"));
}

#[test]
fn a_feature_s_own_tests_come_first() {
    let project = project();
    project.append(TASKS, "\n").write("tests/test_z.py", test("Its own.", "child_free")).commit();
    let found = project.json("suggest");
    let first = &found["suggestions"][0];
    assert_eq!([&first["path"], &first["id"]], [SPEC, "FR-001"]);
    let tests = first["tests"].as_array().unwrap();
    assert_eq!(
        tests.iter().map(|test| &test["name"]).collect::<Vec<_>>(),
        ["test_child_free", "test_child_rides_free"]
    );
    assert!(tests[0]["line"] == 4 && tests[0]["score"].as_f64() > tests[1]["score"].as_f64());
    assert_eq!(found["suggestions"][2]["tests"], serde_json::json!([]));
}

#[test]
fn link_writes_one_comment_in_the_file_s_own_style_and_only_once() {
    let project = project();
    project.write(TESTS, project.read(TESTS).replace('\n', "\r\n"));
    for place in
        ["::TestTickets::test_unused_ticket_is_refunded", ":5", "::test_unused_ticket_is_refunded"]
    {
        project.run(&format!("link {SPEC} fr-2 {TESTS}{place}")).exits(0);
        assert!(
            project
                .read(TESTS)
                .starts_with(&format!("class TestTickets:\r\n    # {SPEC} FR-002\r\n    @slow"))
        );
    }
    project.run(&format!("link {CARGO} FR-001 {TESTS}:5")).exits(0);
    assert_eq!(
        links(&project, "").iter().map(|link| &link[..10]).collect::<Vec<_>>(),
        ["001 FR-002", "002 FR-001"]
    );

    project
        .write("a.test.js", "// TODO: more\nit('a', f);\n")
        .run(&format!("link {SPEC} FR-001 a.test.js::a"))
        .exits(0);
    assert_eq!(
        project.read("a.test.js"),
        format!("// TODO: more\n\n// {SPEC} FR-001\nit('a', f);\n")
    );
}

#[test]
fn link_takes_a_column_and_says_when_the_test_cannot_prove() {
    let project = project();
    project.write(TESTS, "def test_a():\n    pass\n");
    project
        .run(&format!("link {SPEC} FR-001 {TESTS}:2:5"))
        .exits(0)
        .says("cannot prove FR-001 yet");
    project.run(&format!("link {TASKS} T001 {TESTS}:2")).exits(2).says("no test proves it");
}

#[test]
fn link_refuses_what_does_not_exist_with_the_nearest_names() {
    let project = project();
    project.write("a.test.js", "describe('g', () => { it('a', f); it('b', f); });\n").commit();
    for (arguments, said) in [
        (format!("{SPEC} FR-009 {TESTS}:3"), "did you mean FR-002"),
        (format!("{SPEC} FR-001 {TESTS}::test_child_rides"), "did you mean test_child_rides_free"),
        (format!("{SPEC} FR-001 {TESTS}::child"), "did you mean test_child_rides_free"),
        (format!("{SPEC} FR-001 {TESTS}:99"), "no test on line 99"),
        (format!("{SPEC} FR-001 tests/test_fery.py:3"), "did you mean tests/test_ferry.py"),
        (format!("{SPEC} FR-001 {TESTS}"), "PATH::NAME"),
        (format!("{SPEC} FR-001 a.test.js::b"), "a line of its own"),
    ] {
        project.run(&format!("link {arguments}")).exits(2).says(said);
    }
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn link_takes_a_document_with_spaces_in_its_path_and_keeps_a_directive_beside_its_test() {
    let (project, spaced) = (ferry(), "docs/PRD/Fare (v2) boarding.md");
    let test = "// eslint-disable-next-line\nit('boards', () => board())\n";
    project.write(spaced, project.read(TICKETS)).write("a.test.js", test).commit();
    let mut link = project.command(env!("CARGO_BIN_EXE_reqgate"));
    crate::harness::Output::of(link.args(["link", spaced, "AC-001-1", "a.test.js::boards"]))
        .exits(0);
    assert_eq!(project.read("a.test.js"), format!("// {spaced} AC-001-1\n{test}"));
    let rows = matrix(&project, "").into_iter();
    let linked = rows.filter(|row| row["tests"].to_string().contains("a.test.js"));
    assert_eq!(linked.map(|row| row["path"].clone()).collect::<Vec<_>>(), [spaced]);
}

#[test]
fn suggest_says_when_it_has_nothing_to_offer() {
    let said = with_requirements(2).run("suggest").says("No test resembles FR-001, FR-002.");
    said.says("Found no likely test for 2 criteria.");
    Project::git_with("").run("suggest").exits(0).says("No criterion is waiting for a test.");
}

#[test]
fn a_link_does_not_take_over_the_test_s_citation_of_another_feature() {
    let project = two_features();
    let body = "def test_crate():\n    \"\"\"FR-001\"\"\"\n    assert weighs()\n";
    project.write(TESTS, format!("# {CARGO}\nimport os\n\n\n{body}")).commit();
    let link = format!("link {SPEC} FR-002 {TESTS}::test_crate");
    project.run(&link).exits(2).says(&format!("{TESTS}:6 cites FR-001 of {CARGO}"));
    assert_eq!(project.git("status --porcelain"), "");
    project.edit(TESTS, "FR-001", &format!("{CARGO} FR-001")).run(&link).exits(0);
    assert_eq!(links(&project, ""), ["001 FR-002 test_crate", "002 FR-001 test_crate"]);
}
