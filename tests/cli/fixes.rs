//! `check --fix`, `--diff` and `rename`. The harness also proves each fix that any test meets.

use std::fs;

use crate::harness::{BEADS, PRD, Project, TRD, example};
use crate::kairos::{CONSTRAINTS, DECISIONS, FEATURE, REQUIREMENTS, TESTS, feature};
use crate::ordinary::ENCODINGS;
use crate::stability::{shifted, swap};

#[test]
fn a_fix_changes_only_its_own_bytes() {
    let project = feature();
    let clean = example(REQUIREMENTS).replace('\n', "\r\n");
    for encode in ENCODINGS {
        project.write(
            REQUIREMENTS,
            encode(&clean.replace("high: 1", "high: 7").replace("AC-2 — ", "")),
        );
        project.run("check --fix").exits(0).says("Fixed 2 findings");
        assert_eq!(fs::read(project.root.join(REQUIREMENTS)).unwrap(), encode(&clean));
    }
}

#[cfg(unix)]
#[test]
fn the_mode_the_index_and_unstaged_edits_survive() {
    use std::os::unix::fs::PermissionsExt;
    let project = feature();
    let file = project.root.join(CONSTRAINTS);
    fs::set_permissions(&file, fs::Permissions::from_mode(0o750)).unwrap();
    project.edit(CONSTRAINTS, "PRIVACY", "privacy").stage().append(CONSTRAINTS, "\nNot staged.");
    let staged = project.git("write-tree");
    project.run("check --fix --staged").exits(2).says("unstaged edits");
    project.run("check --fix --rev HEAD").exits(2);
    project.run("check --fix").exits(0);
    assert_eq!(project.read(CONSTRAINTS), example(CONSTRAINTS) + "\nNot staged.");
    assert_eq!(
        (file.metadata().unwrap().permissions().mode() & 0o777, project.git("write-tree")),
        (0o750, staged)
    );
}

#[test]
fn diff_shows_a_patch_and_changes_nothing() {
    let project = feature();
    let patch = project.edit(CONSTRAINTS, "PRIVACY", "Privacy").run("check --diff").exits(1).stdout;
    assert!(project.read(CONSTRAINTS).contains("Privacy"));
    project.write("../fix.patch", patch).git("apply ../fix.patch");
    assert_eq!(project.read(CONSTRAINTS), example(CONSTRAINTS));
}

#[test]
fn a_shift_is_put_back_and_its_newcomer_gets_the_next_free_id() {
    let project = Project::traced();
    shifted(&project).fires("id-renumbered");
    project.run("check --fix").exits(0);
    assert_eq!(project.git("diff --numstat"), format!("1\t0\t{PRD}"));
    assert!(project.read(PRD).contains("- AC-002-3: Given expired"));
}

#[test]
fn with_touched_citations_the_printed_commands_are_the_way_back() {
    let project = feature();
    swap(swap(&project, REQUIREMENTS, "- AC-2 ", "- AC-4 "), TESTS, "| AC-2 |", "| AC-4 |").edit(
        CONSTRAINTS,
        "AC-4",
        "AC-2",
    );
    let finding = project.fires("id-renumbered").value;
    assert_eq!(finding["fixable"], false);
    follow_the_help(&project, "");
    project.silent();
    assert_eq!(project.read(TESTS), example(TESTS));
}

#[test]
fn a_missing_id_is_never_one_that_was_used() {
    let project = Project::git_with("");
    project.copy(&[REQUIREMENTS, DECISIONS]).edit(DECISIONS, "online payment", "AC-3").commit();
    project
        .edit(REQUIREMENTS, "## Slices", "## Plan")
        .commit()
        .delete_line(REQUIREMENTS, "- AC-5")
        .commit();
    project
        .edit(REQUIREMENTS, "- AC-4", "- **Receipts** name the tool.\n- AC-4")
        .fires("id-missing")
        .says("AC-6");
    project.run("check --fix").exits(0);
    assert!(project.read(REQUIREMENTS).contains("- AC-6 — **Receipts** name"));
}

#[test]
fn other_fixes_write_the_right_value() {
    let project = feature();
    project.edit(DECISIONS, " Supersedes |", "").edit(DECISIONS, "|---|", "|").edit(
        DECISIONS,
        "| — | — |",
        "| — |",
    );
    project
        .edit(REQUIREMENTS, "{ critical: 0, high: 1, medium: 1, low: 1 }", "\n  low: 1")
        .run("check --fix")
        .exits(0);
    assert_eq!(project.read(DECISIONS), example(DECISIONS).replace("---|\n", " --- |\n"));
    assert!(project.read(REQUIREMENTS).contains("\n  high: 1\n  medium: 1\n  low: 1\n"));

    let project = Project::traced();
    project
        .edit(TRD, PRD, "[the PRD](../PRD/reservations.md)")
        .rename(PRD, "docs/PRD/all done/reservations.md")
        .run("check --fix");
    assert!(project.read(TRD).contains("[the PRD](../PRD/all%20done/reservations.md)"));
}

#[test]
fn rename_takes_citations_along_and_lists_the_beads() {
    let project = Project::traced();
    project
        .run(&format!("rename {PRD} AC-001-3 AC-001-2"))
        .exits(2)
        .says("next free ID is AC-001-4");
    project.run(&format!("rename {PRD} AC-001-9 AC-001-4")).exits(2).says("does not define");
    project.run(&format!("rename {PRD} AC-001-3 AC-001-7")).exits(0).says(".beads/issues.jsonl:3");
    assert!(project.read(TRD).contains("ACs: AC-001-1 to AC-001-2, AC-001-7\n"));
    project.run(&format!("rename {TRD} TRD-002 TRD-009")).exits(0).says("the title of shed-4");
    assert!(project.read(TRD).contains(
        "**TRD-002-TEST**: Type right and wrong codes on a simulated keypad [verifies TRD-009]"
    ));
    assert_eq!(project.read(BEADS), example(BEADS));
}

/// Runs each `reqgate rename` that the help of a new finding prints.
pub fn follow_the_help(project: &Project, options: &str) {
    for finding in project.new_findings(options) {
        let quoted = finding["help"].as_str().unwrap().split('`');
        for command in quoted.filter_map(|text| text.strip_prefix("reqgate rename")) {
            project.run(&format!("rename {command}")).exits(0);
        }
    }
}

#[test]
fn the_way_back_suits_what_the_mapping_did() {
    let project = feature();
    let swap_criteria = || swap(&project, REQUIREMENTS, "- AC-1 ", "- AC-2 ");
    follow_the_help(swap(swap_criteria(), TESTS, "| AC-1 |", "| AC-2 |"), "");
    assert_eq!(project.silent().read(TESTS), example(TESTS));

    project
        .reset()
        .rename(REQUIREMENTS, &format!("{FEATURE}/runs/run-1/01-requirements.md"))
        .commit();
    project.copy(&[REQUIREMENTS]);
    follow_the_help(swap_criteria(), "");
    assert_eq!(
        [project.read(REQUIREMENTS), project.read(TESTS)],
        [REQUIREMENTS, TESTS].map(example)
    );
}

#[test]
fn the_repair_of_a_reused_id_does_not_inherit_its_proof() {
    let project = feature();
    let text = example(REQUIREMENTS);
    let first = text.lines().find(|line| line.starts_with("- AC-1 ")).unwrap();
    follow_the_help(
        project.edit(REQUIREMENTS, first, "- AC-1 — Ladders are inspected every spring."),
        "",
    );
    assert!(project.read(REQUIREMENTS).contains("- AC-6 — Ladders"));
    assert_eq!(project.read(TESTS), example(TESTS));
}

#[test]
fn the_fix_is_offered_with_the_base_that_finds_the_fault() {
    let project = Project::with(&[PRD]);
    project.git("checkout -q -b topic");
    shifted(&project).commit().run("check --base main").says("`reqgate check --fix --base main`");
    project.run("check --fix --base main").exits(0).says("Fixed");
}

#[test]
fn each_id_is_put_back_as_far_as_its_mentions_went() {
    let project = Project::with(&[PRD, TRD]);
    project
        .append(PRD, "\n## Order\n\nBuild AC-002-2 last.\n")
        .edit(TRD, "AC-002-1, AC-002-2", "AC-002-1")
        .commit();
    swap(&project, PRD, "AC-002-1:", "AC-002-2:").edit(PRD, "Build AC-002-2", "Build AC-002-1");
    assert_eq!(project.fires("id-renumbered").says("--this-file").value["fixable"], false);
    follow_the_help(&project, "");
    assert_eq!(project.git("status --porcelain"), "");

    swap(&project, PRD, "AC-002-1:", "AC-002-2:");
    project.edit(PRD, "AC-003-1", "AC-003-2").edit(TRD, "AC-003-1", "AC-003-2");
    follow_the_help(&project, "");
    assert_eq!(project.git("status --porcelain"), "");
}
