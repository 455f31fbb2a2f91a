//! From code back to requirements.

use super::*;

const CODE: &str = "src/fares.py";

fn project() -> Project {
    let project = two_features();
    let code = format!(
        "import os\n\n# {SPEC} FR-001\ndef fare():\n    return 0\n\ndef other():\n    return 1\n"
    );
    project.write(CODE, code).edit(TASKS, "Refunds", "Refunds in src/fares.py, with test_refund");
    project
        .write(TESTS, test(&format!("{CARGO} FR-001"), "crate") + &test("Money.", "refund"))
        .commit();
    project
}

#[test]
fn show_lists_what_a_file_a_test_or_a_line_serves() {
    let project = project();
    let served = |place: &str| {
        let shown = project.json(&format!("show {place}"));
        let line = |own: &Value| {
            ["path", "id", "proof", "via"].map(|key| own[key].as_str().unwrap()).join(" ")
        };
        shown["requirements"].as_array().unwrap().iter().map(line).collect::<Vec<_>>()
    };
    let (cited, planned) =
        (format!("{SPEC} FR-001 none citation"), format!("{SPEC} FR-002 cited task"));
    assert_eq!(served(CODE), [&*cited, &planned]);
    assert_eq!(served(&format!("{CODE}:5")), [cited]);
    assert_eq!(served(&format!("{CODE}:8")), [planned]);
    assert_eq!(served(&format!("{TESTS}:3")), [format!("{CARGO} FR-001 cited citation")]);
    assert_eq!(served(&format!("{TESTS}:10")), [format!("{SPEC} FR-002 cited mapping")]);
    project.run("-C src show fares.py").exits(0).says("serves 2 requirements").says("ride free");
    project.write("src/new.py", "").run("show src/new.py").exits(0).says("serves no requirement");
    project.run("show src/nope.py").exits(2).says("no file src/nope.py");
    project.run(&format!("show {CODE}:99")).exits(2).says("8 lines");
    assert_eq!(served(&format!("{TESTS}::test_refund")), served(&format!("{TESTS}:10")));
    project.run(&format!("show {TESTS}::test_refunds")).exits(2).says("did you mean test_refund");
    project.run("show src").exits(2).says("src is no ID, source file");
}

#[test]
fn diff_names_what_the_edited_code_and_tests_serve() {
    let project = project();
    let affected = || {
        let diff = project.json("diff");
        let line = |own: &Value| {
            format!("{} {} {}", &own["path"].as_str().unwrap()[6..9], own["id"], own["files"])
        };
        diff["affected"].as_array().unwrap().iter().map(line).collect::<Vec<_>>()
    };
    assert_eq!(affected(), [""; 0]);
    project
        .edit(CODE, "return 0", "return 2")
        .edit(TESTS, "assert refund()", "assert refund(1)")
        .silent();
    assert_eq!(
        affected(),
        [r#"001 "FR-001" ["src/fares.py"]"#, r#"001 "FR-002" ["tests/test_ferry.py"]"#]
    );
    project
        .run("comment --repo o/r --pr 1 --base HEAD --dry-run")
        .says("The changed code serves 2 requirements");
    project.reset().remove(CODE);
    assert_eq!(affected(), [r#"001 "FR-001" ["src/fares.py"]"#]);
}
