//! Whole outputs, compared with the files in pinned/. `INSTA_UPDATE=always cargo test` rewrites those.

use crate::harness::{BEADS, Output, PRD, Project, TRD};

const FEATURE: &str = ".kairos/issue-12_late-fees";

/// The example, in a commit whose ID is always the same.
fn example() -> Project {
    let project = Project::git_with("");
    project.copy(&[""]).commit_on("2026-03-01T00:00:00Z");
    project
}

#[track_caller]
fn pin(name: &str, project: &Project, arguments: &str) {
    let Output { code, stdout, stderr } = project.run(arguments);
    insta::with_settings!({snapshot_path => "pinned", prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, format!("$ reqgate {arguments}\n{stdout}{stderr}exit {code}"));
    });
}

fn break_trace(project: &Project) -> &Project {
    project.edit(PRD, "AC-002-1:", "AC-002-x:").edit(PRD, "AC-002-2:", "AC-002-1:");
    project.edit(PRD, "AC-002-x:", "AC-002-2:").edit(PRD, "with 3 open", "with 5 open");
    project
        .edit(TRD, "[depends: TRD-002]", "[depends: TRD-020]")
        .append(BEADS, "{\"id\":\"shed-8\n")
}

#[test]
fn every_format_of_check() {
    let project = example();
    break_trace(&project);
    for format in ["text", "concise", "json", "markdown", "sarif", "github"] {
        pin(&format!("check-{format}"), &project, &format!("check --format {format}"));
    }
    pin("check-diff", &project, "check --diff");
    pin("check-staged", project.stage(), "check --staged");
}

#[test]
fn every_format_of_status() {
    let project = example();
    for format in ["text", "markdown", "json"] {
        pin(&format!("status-{format}"), &project, &format!("status --format {format}"));
    }
}

#[test]
fn the_comment() {
    let project = example();
    pin("comment", break_trace(&project), "comment --repo shed/tools --pr 7 --base HEAD --dry-run");
}

#[test]
fn every_help() {
    let project = Project::plain();
    pin("help", &project, "--help");
    let help = project.run("--help").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for command in listed.map_while(|line| line.split_whitespace().next()) {
        pin(&format!("help-{command}"), &project, &format!("help {command}"));
    }
}

#[test]
fn a_faulty_kairos_feature() {
    let project = example();
    let file = |name| format!("{FEATURE}/{name}");
    project.edit(&file("01-requirements.md"), "high: 1", "high: 2");
    project.edit(&file("01-requirements.md"), "- AC-5 —", "- AC-6 —");
    project.edit(&file("05-test-verification.md"), "status: READY", "status: ready");
    project.edit(&file("ledger/constraints.md"), "PRIVACY", "Privacy");
    project.edit(&file("ledger/constraints.md"), "one fee", "two fees");
    pin("faulty-kairos", &project, "check .kairos");
}

#[test]
fn a_faulty_record_design_and_plan() {
    let project = example();
    project.edit("docs/deposits.convergence.yaml", "cost: ready", "cost: weak");
    project.edit("docs/design/locker-doors.md", "**AC-003**", "**AC-002**");
    project.edit("docs/plans/locker-doors.md", "**Depends on**: none", "**Depends on**: P1-T2");
    pin(
        "faulty-convergence",
        &project,
        "check docs/design docs/plans docs/deposits.convergence.yaml",
    );
}

#[test]
fn a_faulty_review() {
    let project = example();
    project.edit("docs/reviews/locker-doors.md", "| warn | nit |", "| fail | major |");
    pin("faulty-review", &project, "check docs/reviews");
}

#[test]
fn a_faulty_store() {
    let project = example();
    project.edit("ops/lockers.sequences.yaml", "[LATCH-TEST]", "[]");
    pin("faulty-sequences", &project, "check ops");
    pin("sequences", &project, "sequences ops/lockers.sequences.yaml");
}
