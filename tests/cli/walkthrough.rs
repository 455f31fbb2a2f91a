//! Runs the commands of docs/walkthrough.md in the project that it describes, and compares their output.

use crate::harness::{Output, Project, SOURCE, assert_page};

const PAGE: &str = "docs/walkthrough.md";
const TOOLS: [&str; 6] = ["drill", "ladder", "mower", "saw", "tent", "trailer"];
const DEALS: [&str; 5] = ["booking", "repair", "refund", "loan", "sale"];
/// Each feature's requirements, with the name of the test for each.
const DUTIES: [(&str, &str); 3] = [
    ("be confirmed by email", "is_confirmed_by_email"),
    ("be refused without a member card", "needs_a_member_card"),
    ("appear in the daily log", "appears_in_the_log"),
];
/// The features after this one are planned, and have no tests.
const BUILT: usize = 27;
const DATE: &str = "2025-03-01T09:00:00Z";

/// The project, with a commit for each feature, and the report of a run in which one test fails.
fn tool_library() -> (Project, String) {
    let (project, mut cases) = (Project::git_with(""), String::new());
    project.write(".gitignore", "reports/\n");
    for (number, (tool, deal)) in (1..).zip(TOOLS.iter().flat_map(|t| DEALS.map(|d| (t, d)))) {
        let mut spec = format!("# Feature Specification: {tool} {deal}\n\n## Requirements\n\n");
        let (mut tasks, mut tests) = (String::from("# Tasks\n\n"), String::new());
        for (n, (duty, name)) in (1..).zip(DUTIES) {
            spec += &format!("- **FR-00{n}**: A {tool} {deal} MUST {duty}.\n");
            let tick = if number <= BUILT { 'x' } else { ' ' };
            tasks += &format!("- [{tick}] T00{n} Make it {duty} (FR-00{n})\n");
            if number > BUILT {
                continue;
            }
            if number % 9 != 0 || n != 3 {
                tests += &format!("# FR-00{n}\n");
            }
            tests +=
                &format!("def test_{name}(shed):\n    assert shed.{deal}('{tool}').{name}\n\n");
            let failure = if (number, n) == (12, 1) { "<failure/>" } else { "" };
            cases += &format!(
                r#"<testcase classname="tests.test_{tool}_{deal}" name="test_{name}">{failure}</testcase>"#
            );
        }
        let folder = format!("specs/{number:03}-{tool}-{deal}");
        project.write(&format!("{folder}/spec.md"), spec);
        project.write(&format!("{folder}/tasks.md"), tasks);
        if !tests.is_empty() {
            project.write(&format!("tests/test_{tool}_{deal}.py"), tests);
        }
        project.commit_on(DATE);
    }
    let inserted = "FR-003**: Late fees MUST be fifty cents a day.\n- **FR-004";
    project.edit("specs/004-drill-loan/spec.md", "FR-003", inserted);
    project.edit("specs/004-drill-loan/tasks.md", "FR-003", "FR-004").commit_on(DATE);
    (project, format!("<testsuite>{cases}</testsuite>"))
}

#[test]
fn the_walkthrough_shows_what_its_commands_print() {
    let (project, report) = tool_library();
    let (mut page, mut in_console) = (String::new(), false);
    for line in std::fs::read_to_string(format!("{SOURCE}/{PAGE}")).unwrap().lines() {
        in_console = line == "```console" || in_console && line != "```";
        if in_console && !line.starts_with(['$', '`']) {
            continue;
        }
        page += &format!("{line}\n");
        // What the page asks the reader to do by hand.
        if line.starts_with("Write a JUnit report") {
            project.write("reports/pytest.xml", &report);
        } else if line.starts_with("Tick a task") {
            project.edit("specs/028-trailer-refund/tasks.md", "[ ]", "[x]");
        } else if let Some(command) = line.strip_prefix("$ ") {
            let mut shell = project.command("sh");
            shell.args(["-c", &format!("exec 2>&1; {command}")]).env("COLUMNS", "100");
            shell.envs([("GIT_AUTHOR_DATE", DATE), ("GIT_COMMITTER_DATE", DATE)]);
            page += &Output::of(&mut shell).stdout;
        }
    }
    assert_page(PAGE, &page);
}
