//! Nothing is passed over in silence: the guarded count, `files`, `skipped` and the safety net.

use serde_json::json;

use crate::harness::{PRD, Project, TRD};

#[test]
fn the_summary_counts_what_is_guarded_and_what_gave_nothing() {
    let project = Project::with(&[PRD, TRD]);
    project.run("check").exits(0).says(": 11 IDs guarded.");
    project.write("docs/PRD/ideas.md", "# Ideas\n\nNone yet.\n");
    project.run("check").exits(0).says(": 11 IDs guarded, 1 document gave none.");
    assert_eq!(project.json("check")["guarded"], json!({"ids": 11, "documents_without_ids": 1}));
}

#[test]
fn every_skipped_candidate_is_listed_with_its_reason() {
    let project = Project::with(&[PRD]);
    project.write("docs/PRD/prd-template.md", "# Cart\n").write("README.md", "# Shed\n");
    project.write("docs/design/colours.md", "# Colours\n").write("old/prd.md", "# Old\n");
    project.write(".reqgate.yaml", "exclude: [old]\n").commit();
    let skipped = json!([
        {"path": "docs/PRD/prd-template.md", "reason": "its name says that it is a template"},
        {"path": "docs/design/colours.md", "reason": "it has none of the forms that are read"},
        {"path": "old/prd.md", "reason": "the configuration excludes it"},
    ]);
    for options in ["", "--staged", "--rev HEAD"] {
        assert_eq!(project.json(&format!("check {options}"))["skipped"], skipped, "{options}");
        assert_eq!(project.json(&format!("files {options}"))["skipped"], skipped, "{options}");
    }
    project.run("check").says("Skipped 3 files (see `reqgate files`)");
    project.run("files").exits(0).says("prd            11 IDs  docs/PRD/reservations.md");
    project.run("files README.md").exits(0).says("`include` in .reqgate.yaml has it read");
    project.run("files gone.md").exits(2).says("gone.md is not in the work tree");
}

#[test]
fn one_file_is_shown_with_its_ids_and_their_lookalikes() {
    let project = Project::with(&[PRD]);
    project.append(
        PRD,
        "\n```\n- AC-009-1: An example.\n```\n\n- REQ-001, REQ-002: both ship in May\n",
    );
    let read = &project.json(&format!("files {PRD}"))["documents"][0];
    assert_eq!(read["ids"][0], json!({"line": 9, "id": "REQ-001", "text": "Reserve a tool"}));
    assert_eq!(
        read["lookalikes"][0],
        json!({"line": 45, "id": "AC-009-1", "text": "it is in a code block"})
    );
    assert_eq!(read["lookalikes"][1]["id"], "REQ-001");
    let shown = project.run(&format!("files {PRD}")).says("\n      9  REQ-001   Reserve a tool\n");
    shown.says("Not definitions:\n     45  AC-009-1  it is in a code block\n");
    project.silent();
}

#[test]
fn ids_behind_a_comment_or_a_fence_that_hides_them_are_named() {
    let project = Project::with(&[PRD]);
    let text = project.read(PRD);
    project.edit(PRD, "### REQ-004", "<!-- later\n\n### REQ-004");
    project.fires("nothing-parsed").at("<!--").says("never closed").says("REQ-004, AC-004-1");
    project.append(PRD, "-->\n").silent();
    project.write(PRD, format!("```markdown\n{text}```\n"));
    project.fires("nothing-parsed").says("the whole file is inside this code block");
}

#[test]
fn a_form_that_no_reader_knows_costs_a_nit() {
    let project = Project::with(&[PRD]);
    project
        .append(PRD, "\n<svg>\n<text x='1'>AC-004-2: Members can leave a queue.</text>\n</svg>\n");
    project.fires("nothing-parsed").at("AC-004-2").says("not guarded").is("nit");
    let quiet = project.stage().run("check --staged --quiet").exits(0);
    assert!(quiet.stdout.is_empty() && quiet.stderr.contains("AC-004-2"), "{quiet:?}");
    assert_eq!(quiet.stderr.lines().count(), 1, "{quiet:?}");
    assert_eq!(project.commit().run("check --quiet").stderr, "");
}

#[test]
fn an_included_file_that_gives_nothing_is_said() {
    let project = Project::with(&[PRD]);
    project.write(".reqgate.yaml", "include: [docs/notes.md]\n");
    project.write("docs/notes.md", "# Notes\n\nNothing numbered.\n");
    project.fires("nothing-parsed").says("`include` names this file");
}

#[test]
fn a_move_out_of_sight_is_said_and_a_deletion_is_not() {
    let project = Project::with(&[PRD]);
    for path in ["docs/reservations.txt", "docs/PRD/reservations-template.md"] {
        project.rename(PRD, path).fires("nothing-parsed").says("11 guarded IDs").says(PRD);
        project.reset();
    }
    project.remove(PRD).write("notes.txt", "REQ-001 was dropped.\n").has_no_new_finding();
}

#[test]
fn a_quiet_check_still_says_that_the_configuration_was_loosened() {
    let project = Project::with(&[PRD]);
    project.write("docs/.reqgate.yaml", "rules: { id-reused: off }\n").stage();
    let quiet = project.run("check --staged --quiet").exits(0);
    assert!(quiet.stdout.is_empty() && quiet.stderr.contains("loosened"), "{quiet:?}");
    assert_eq!(project.commit().run("check --quiet").stderr, "");
}

#[test]
fn a_manual_whose_examples_are_indented_code_defines_nothing() {
    let project = Project::git_with("");
    let manual = project.run("explain --markdown").stdout;
    let guide = "## Requirements\n\nNever write this:\n\n    - AC-001-1: It shall keep items.\n    \
        - AC-001-1: It shall show a total.\n    - AC-001-2: It shall print.\n";
    let report = project.write("docs/rules.md", manual).write("docs/guide.md", guide).json("check");
    assert_eq!((&report["documents"], &report["findings"]), (&json!([]), &json!([])));
    assert_eq!(report["skipped"][0]["reason"], "its IDs stand in indented code");
}
