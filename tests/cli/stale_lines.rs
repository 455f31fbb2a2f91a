//! Which citing lines a fix may edit, and what it does where it cannot be sure.

use std::fs;

use crate::fixes::follow_the_help;
use crate::harness::Project;

const REQUIREMENTS: &str = ".kiro/specs/ferry/requirements.md";
const TASKS: &str = ".kiro/specs/ferry/tasks.md";
const TESTS: &str = "tests/test_ferry.py";

const SCAN: &str = "WHEN a ticket is scanned THEN the gate SHALL open";
const REFUND: &str = "IF a crossing is cancelled, fares SHALL be refunded";
const HORN: &str = "WHILE fog persists the horn SHALL sound";
const RACKS: &str = "Bicycle racks lock before departure";

fn requirement(number: usize, title: &str, criteria: &[&str]) -> String {
    let items: String =
        criteria.iter().zip(1..).map(|(text, n)| format!("{n}. {text}\n")).collect();
    format!("### Requirement {number}: {title}\n\n#### Acceptance Criteria\n\n{items}\n")
}

fn criteria<'a>(project: &'a Project, texts: &[&str]) -> &'a Project {
    project.write(REQUIREMENTS, requirement(1, "Boarding", texts))
}

/// Each test is a name, and the ID that it cites.
fn tests(all: &[(&str, &str)]) -> String {
    let test = |(name, id): &(&str, &str)| {
        format!("\n# Requirements {id}\ndef test_{name}():\n    assert {name}()\n")
    };
    format!("# {REQUIREMENTS}\n") + &all.iter().map(test).collect::<String>()
}

fn ferry() -> Project {
    let project = Project::git_with("");
    criteria(&project, &[SCAN, REFUND]).write(TESTS, tests(&[("scan", "1.1")])).commit();
    project
}

#[test]
fn a_new_test_with_an_equal_line_keeps_it() {
    for command in ["check --fix", "audit --fix"] {
        let project = ferry();
        criteria(&project, &[HORN, SCAN, REFUND])
            .write(TESTS, tests(&[("horn", "1.1"), ("scan", "1.1")]));
        if command.starts_with("audit") {
            project.commit();
        }
        project.run(command).exits(0);
        assert_eq!(project.read(TESTS), tests(&[("horn", "1.1"), ("scan", "1.2")]));
    }
}

#[test]
fn a_test_that_was_written_after_the_shift_is_left() {
    for later in ["horn", "scan"] {
        let project = ferry();
        criteria(&project, &[HORN, SCAN, REFUND]).commit().write(TESTS, tests(&[])).commit();
        project.write(TESTS, tests(&[(later, "1.1")])).commit().run("audit --fix").exits(0);
        assert_eq!(project.read(TESTS), tests(&[(later, "1.1")]));
    }
}

#[test]
fn a_renamed_test_is_listed_and_not_edited() {
    let project = ferry();
    criteria(&project, &[HORN, SCAN, REFUND]).edit(TESTS, "test_scan", "test_gate");
    project.run("check --fix").exits(1).says("it may be a new line");
    project.commit().run("audit --fix").exits(1).says("it may be a new line");
    assert!(project.read(TESTS).contains("1.1"));
}

#[test]
fn a_list_that_gained_a_line_passes_once_it_names_the_moved_texts() {
    let project = ferry();
    let task = |ids: &str| {
        format!(
            "- [ ] 1. Board\n{}",
            ids.split(' ').map(|id| format!("  - Requirements: {id}\n")).collect::<String>()
        )
    };
    project.remove(TESTS).write(TASKS, task("1.1 1.2")).commit();
    criteria(&project, &[HORN, SCAN, REFUND]).write(TASKS, task("1.1 1.2 1.3")).fires("id-moved");
    project
        .write(TASKS, task("1.1 1.1 1.2"))
        .run("check --fix")
        .exits(1)
        .says("several like lines");
}

#[test]
fn a_line_that_was_stale_already_gets_the_id_of_its_own_text() {
    let project = ferry();
    criteria(criteria(&project, &[HORN, SCAN, REFUND]).commit(), &[RACKS, HORN, SCAN, REFUND]);
    project.run("check --fix").exits(0);
    assert_eq!(project.read(TESTS), tests(&[("scan", "1.3")]));
}

#[test]
fn a_line_is_not_moved_after_a_text_that_it_was_not_written_for() {
    for (other, why) in [
        ("WHEN a ticket is refused THEN the gate SHALL beep twice loudly", "was rewritten since"),
        ("WHEN a season pass expires THEN the gate SHALL beep twice", "now means something else"),
    ] {
        let project = ferry();
        criteria(criteria(&project, &[other, REFUND]).commit(), &[HORN, other, REFUND]);
        project.run("check --fix").exits(1).says(why);
        assert_eq!(project.read(TESTS), tests(&[("scan", "1.1")]));
    }

    let project = Project::git_with("");
    project.write(TESTS, tests(&[("scan", "1.1")])).commit();
    criteria(criteria(&project, &[SCAN, REFUND]).commit(), &[HORN, SCAN, REFUND]);
    project.run("check --fix").exits(1).says("older than this document");
    project.commit().run("audit --fix").exits(0);
    assert_eq!(project.read(TESTS), tests(&[("scan", "1.1")]));
}

#[test]
fn a_criterion_that_stands_under_two_requirements_follows_its_own() {
    let project = ferry();
    let spec = |titles: &[&str]| -> String {
        let one = |(title, n): (&&str, usize)| {
            requirement(n, title, &[if *title == "Fog" { HORN } else { SCAN }])
        };
        titles.iter().zip(1..).map(one).collect()
    };
    project
        .write(REQUIREMENTS, spec(&["Cars", "Walkers"]))
        .write(TESTS, tests(&[("car", "1.1"), ("walk", "2.1")]));
    project
        .commit()
        .write(REQUIREMENTS, spec(&["Fog", "Cars", "Walkers"]))
        .run("check --fix")
        .exits(0);
    assert_eq!(project.read(TESTS), tests(&[("car", "2.1"), ("walk", "3.1")]));
}

#[test]
fn an_anchor_moves_with_its_id_unless_it_stands_on_another_line() {
    let project = ferry();
    let task = |link: &str| {
        format!("- [ ] 1. Board\n  - _Requirements: {link}_\n\n[1.2]: requirements.md#1.2\n")
    };
    project.write(TASKS, task("[1.1](requirements.md#1.1)")).commit();
    criteria(&project, &[HORN, SCAN, REFUND]).run("check --fix").exits(0);
    assert_eq!(project.read(TASKS), task("[1.2](requirements.md#1.2)"));
    project.reset().write(TASKS, task("[1.2]")).commit();
    criteria(&project, &[HORN, SCAN, REFUND]).run("check --fix").exits(1).says("by hand");
    assert_eq!(project.read(TASKS), task("[1.2]"));
}

#[test]
fn a_file_that_must_not_be_written_is_refused_with_the_cause() {
    let project = ferry();
    let task =
        b"- [ ] 1. Build the gate, and the caf\xc3\xa9 beside it \xff\n  - _Requirements: 1.1_\n";
    criteria(project.write(TASKS, task).commit(), &[HORN, SCAN, REFUND]);
    project.run("check --fix").exits(2).says("tasks.md: it holds bytes that are not UTF-8");
    let file = project.remove(TASKS).root.join(TESTS);
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(file, permissions).unwrap();
    project.run("check --fix").exits(2).says("test_ferry.py: it is read-only");
    assert_eq!(project.read(TESTS), tests(&[("scan", "1.1")]));
    assert_eq!(project.git("ls-files --others"), "");
}

#[test]
fn audit_says_what_it_could_not_read_and_sees_past_it() {
    let project = ferry();
    let task =
        b"- [ ] 1. Build the gate, and the caf\xc3\xa9 beside it \xff\n  - _Requirements: 1.2_\n";
    criteria(project.write(TASKS, task).commit(), &[HORN, SCAN, REFUND])
        .append(REQUIREMENTS, "\0")
        .commit();
    project.run("audit").exits(1).says("unreadable-file").says("NUL");
    criteria(&project, &[HORN, SCAN, REFUND]).commit();
    project.run("audit").exits(1).says("2 major").says("these bytes are not UTF-8");
    project.remove(TASKS).append(TESTS, "\0").commit().run("audit").says("Skipped 1 file");
}

#[test]
fn a_number_that_is_written_once_is_that_criterion_s_id() {
    let project = ferry();
    criteria(&project, &[SCAN, REFUND, HORN, RACKS, "Dogs ride free"]);
    let renumbered = project.read(REQUIREMENTS);
    project.edit(REQUIREMENTS, "4. ", "3. ").edit(REQUIREMENTS, "5. ", "4. ");
    project.write(TESTS, tests(&[("scan", "1.1"), ("dogs", "1.4")])).fires("id-duplicate");
    project
        .commit()
        .write(REQUIREMENTS, renumbered)
        .fires("id-renumbered")
        .says("1.4, whose text is now 1.5");
}

#[test]
fn a_paraphrase_of_a_cited_draft_only_informs() {
    let project = ferry();
    project.git("checkout -q -b topic");
    criteria(&project, &[SCAN, REFUND, HORN])
        .write(TESTS, tests(&[("horn", "1.3"), ("scan", "1.1")]))
        .commit();
    criteria(&project, &[SCAN, REFUND, "Poor visibility triggers an audible warning"])
        .fires("id-repurposed");
    criteria(&project, &[RACKS, REFUND, HORN]).fires("id-reused");
}

const SPEC: &str = "specs/001-ferry/spec.md";

fn spec(texts: &[(u8, &str)]) -> String {
    let items: String = texts.iter().map(|(n, text)| format!("- **FR-00{n}**: {text}\n")).collect();
    format!("# Feature Specification: Ferry\n\n## Requirements\n\n{items}")
}

#[test]
fn the_repair_of_a_doubled_id_takes_this_branch_s_citations_along() {
    let test =
        |name: &str, n: u8| format!("\n# FR-00{n}\ndef test_{name}():\n    assert {name}()\n");
    for (command, is_first) in [("rebase", false), ("rebase", true), ("merge", false)] {
        let project = Project::git_with("");
        project.write(SPEC, spec(&[(1, SCAN)])).commit().git("branch topic");
        project.write(SPEC, spec(&[(1, SCAN), (2, RACKS)])).write(TESTS, test("racks", 2)).commit();
        project.git("checkout -q topic");
        project.write(SPEC, spec(&[(1, SCAN), (2, HORN)])).write(TESTS, test("horn", 2)).commit();
        project.try_git(&format!("{command} main")).exits(1);
        let both = if is_first { [(2, HORN), (2, RACKS)] } else { [(2, RACKS), (2, HORN)] };
        project.write(SPEC, spec(&[(1, SCAN), both[0], both[1]]));
        project.write(TESTS, test("horn", 2) + &test("racks", 2)).stage();
        if command == "rebase" {
            project.git("rebase --continue");
        }
        follow_the_help(&project, if command == "rebase" { "--base main" } else { "" });
        assert_eq!(project.read(TESTS), test("horn", 3) + &test("racks", 2), "{command}");
        assert!(project.read(SPEC).contains(&format!("FR-003**: {HORN}")));
        project.commit().run("check --base main").exits(0);
        project.run("audit").exits(0);
    }
}

#[test]
fn ids_are_not_put_back_under_a_new_test_that_cites_the_newcomer() {
    let project = Project::git_with("");
    project.write("docs/requirements.md", spec(&[(1, SCAN), (2, REFUND)])).commit();
    project.write("docs/requirements.md", spec(&[(1, HORN), (2, SCAN), (3, REFUND)]));
    project.write(TESTS, "# FR-001\ndef test_horn():\n    assert horn()\n");
    assert_eq!(project.fires("id-renumbered").value["fixable"], false);
}

#[test]
fn an_id_that_stands_only_in_an_anchor_moves_too() {
    for folder in ["specs/001-a", "docs"] {
        let (project, spec, plan) =
            (Project::git_with(""), format!("{folder}/spec.md"), format!("{folder}/plan.md"));
        let links = |n| {
            format!(
                "# Plan\n\n[One](spec.md#FR-00{n}), [two](spec.md#fr-00{n}-x), [theirs](https://example.com/spec.md#FR-002)\n"
            )
        };
        project.write(&spec, numbered([SCAN, REFUND])).write(&plan, links(2)).commit();
        project.run(&format!("rename {spec} FR-002 FR-007")).exits(0);
        assert_eq!(project.read(&plan), links(7));
    }
}

#[test]
fn swapped_ids_are_left_behind_in_two_sentences_and_not_in_one_list() {
    let (project, spec, plan) =
        (Project::git_with(""), "specs/001-a/spec.md", "specs/001-a/plan.md");
    let text =
        |a, b| format!("Req. FR-001, Req. FR-002\n\nGates do FR-00{a}. Tills do FR-00{b}.\n");
    project.write(spec, numbered([SCAN, REFUND])).write(plan, text(1, 2)).commit();
    project.write(spec, numbered([REFUND, SCAN])).run("check --fix").exits(0);
    assert_eq!(project.read(plan), text(2, 1));
}

fn numbered([first, second]: [&str; 2]) -> String {
    format!(
        "# Feature Specification: A\n\n## Requirements\n\n- **FR-001**: {first}\n- **FR-002**: {second}\n"
    )
}
