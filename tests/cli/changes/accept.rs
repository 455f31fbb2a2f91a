//! `reqgate accept FILE ID`, and the waivers that it writes.

use super::{replace, swap};
use crate::harness::{Output, PRD, Project, TRD};
use crate::runner::Job;

const CONFIG: &str = ".reqgate.yaml";
const OTHER: &str = "Volunteers can export the member list as a spreadsheet.";
const THIRD: &str = "Receipts carry the shed's postal address and charity number.";

#[track_caller]
fn accept<'a>(project: &'a Project, ids: &str) -> &'a Project {
    project.run(&format!("accept {PRD} {ids} --reason Agreed")).exits(0).says("Accepted");
    project
}

#[test]
fn the_printed_command_lets_this_wording_through_and_no_later_one() {
    let project = Project::with(&[PRD]);
    let spaced = "docs/PRD/two  [spaces].md";
    replace(&project, OTHER).rename(PRD, spaced);
    let report = project.run("check").exits(1).stdout;
    let command = report.split('`').find(|part| part.starts_with("reqgate accept")).unwrap();
    assert!(project.fires("id-reused").value["help"].as_str().unwrap().contains(command));
    project.run("comment --repo a/b --pr 1 --base HEAD --dry-run").says(command);
    Output::of(project.command("sh").args(["-c", command])).exits(0);
    project.run("check --strict --base HEAD").exits(0);
    project.edit(spaced, "export the", "export\n  the").silent();
    project.commit().silent().edit(
        spaced,
        "Volunteers can export\n  the member list as a spreadsheet.",
        THIRD,
    );
    project.fires("id-reused");
}

#[test]
fn an_agent_is_not_offered_it() {
    let project = Project::with(&[PRD]);
    let event = serde_json::json!({"hook_event_name": "Stop", "cwd": project.root}).to_string();
    let advice = replace(&project, OTHER).run_with_input("agent-hook", &event).exits(2).stderr;
    assert!(
        advice.contains("id-reused") && !advice.contains("accept") && !advice.contains("waive"),
        "{advice}"
    );
}

#[test]
fn a_waiver_of_one_swap_does_not_cover_another() {
    let project = Project::with(&[PRD]);
    project
        .write(CONFIG, "waivers:\n  - { rule: id-renumbered, ids: [AC-001-1], reason: Meant }\n");
    swap(&project, "AC-001-1", "AC-001-2").silent();
    swap(&project, "AC-002-1", "AC-002-2")
        .fires("id-renumbered")
        .says(&format!("accept {PRD} AC-002-1 --reason"));
    assert_eq!(project.run("check --fix").exits(1).says("covers 1 of these 2").stderr, "");
    accept(&project, "ac-002-2").silent();
    assert!(project.read(CONFIG).contains("ids: [AC-002-1, AC-002-2]"));
}

#[test]
fn a_citation_of_nothing_is_accepted_for_its_line_alone() {
    let project = Project::with(&[PRD, TRD]);
    project.edit(TRD, "[depends: TRD-002]", "[depends: TRD-020]");
    project.run(&format!("accept {TRD} TRD-020 --reason Later")).exits(0);
    project
        .silent()
        .edit(TRD, "[verifies TRD-003]", "[verifies TRD-003] [depends: TRD-020]")
        .fires("id-dangling");
}

#[test]
fn the_rest_of_the_file_stays_as_it_is_and_comes_back_when_the_waiver_is_spent() {
    let standing = "{ rule: task-cycle, reason: Known }";
    for (before, after) in [
        ("# Ours\nexclude: [vendor] # big\n", None),
        ("exclude: [vendor]", Some("exclude: [vendor]\n")),
        ("# Only a comment\n", None),
        ("---\nexclude: [vendor]\n...\n", None),
        ("waivers: []\nexclude: [a]\n", Some("exclude: [a]\n")),
        ("waivers: # none yet\nexclude: [a]\n", None),
        (&format!("waivers:\r\n- {standing} # old\r\n\r\n# Next\r\nexclude: [a]\r\n"), None),
        (
            "waivers:\n    - rule: task-cycle\n      reason: |\n        One\n\n        - two\n\n# End\n",
            None,
        ),
        (&format!("waivers: [{standing}] # flow\n"), None),
        (&format!("waivers: [\n  {standing},\n]\n"), None),
        ("{ exclude: [a] }\n", Some("{ waivers: [], exclude: [a] }\n")),
    ] {
        let project = Project::with(&[PRD]);
        replace(project.write(CONFIG, before).commit(), OTHER);
        let mut command = project.command("reqgate");
        Output::of(command.args(["accept", PRD, "AC-004-1", "--reason", "a: \"b\" #c\n{d}"]))
            .exits(0);
        project.run("check").exits(0);
        let written = project.read(CONFIG);
        assert!(
            before.split('#').skip(1).all(|rest| written.contains(rest.lines().next().unwrap())),
            "{written}"
        );
        assert!(
            !before.contains('\r') || !written.replace("\r\n", "").contains('\n'),
            "{written:?}"
        );
        project.commit().run("check --fix").says("Fixed 1 finding in .reqgate.yaml");
        assert_eq!(project.read(CONFIG), after.unwrap_or(before));
    }
}

#[test]
fn a_waiver_stays_until_its_pull_request_is_merged_and_the_comment_gives_its_reason() {
    let project = Project::with(&[PRD]);
    // Committed first, so that it is a finding only against the default branch.
    let job =
        Job::pull_request(&project, |project| accept(replace(project, OTHER).commit(), "AC-004-1"));
    job.run(&project, "ci").exits(0);
    let comment = job.server.only_comment();
    assert!(
        comment.contains("as now worded: \"Agreed\"") && comment.contains("its text was replaced"),
        "{comment}"
    );

    project.git("checkout -q topic");
    assert_eq!(project.silent().run("check --fix").stderr, "");
    assert!(!project.run("check").stdout.contains("unused-waiver"));
    project.git("branch -f main topic");
    project.run("check --diff").says("-  - rule: id-reused");
    project.run("check --fix").says("Fixed 1");
    assert_eq!(project.read(CONFIG), "");
}

#[test]
fn a_waiver_whose_wording_is_gone_is_spent_at_once() {
    let project = Project::with(&[PRD]);
    accept(replace(&project, OTHER), "AC-004-1").edit(PRD, OTHER, THIRD);
    accept(&project, "AC-004-1").run("check --fix").exits(0).says("Fixed 1");
    assert_eq!(project.silent().read(CONFIG).matches("rule:").count(), 1);
}

#[test]
fn nothing_is_written_without_a_finding_or_a_reason() {
    let project = Project::with(&[PRD]);
    replace(&project, OTHER);
    project
        .run(&format!("accept {PRD} AC-004-1 AC-001-1 --reason Yes"))
        .exits(2)
        .says("no ID finding about AC-001-1");
    project.run(&format!("accept {PRD} AC-004-1")).exits(2).says("--reason");
    project.run(&format!("accept {PRD} AC-004-1 --reason=")).exits(2).says("needs a reason");
    project
        .run("accept docs/PRD/reservation.md AC-004-1 --reason Yes")
        .exits(2)
        .says("did you mean");
    assert!(!project.root.join(CONFIG).exists());
    let once = accept(&project, "AC-004-1").read(CONFIG);
    project.run(&format!("accept {PRD} AC-004-1 --reason Again")).exits(0).says("already");
    assert_eq!(project.read(CONFIG), once);
}

#[test]
fn a_fingerprint_that_was_stored_keeps_its_meaning() {
    let project = Project::with(&[PRD]);
    let waiver = format!(
        "waivers:\n- {{ rule: id-reused, path: {PRD}, ids: [AC-004-1], wording: '038f91ef537eb026', reason: Yes }}\n"
    );
    replace(&project, OTHER).write(CONFIG, waiver).silent();
}

#[test]
fn an_accepted_priority_does_not_cover_the_next_one() {
    let project = Project::with(&[PRD]);
    accept(project.edit(PRD, "**Priority:** Should", "**Priority:** Could"), "REQ-003").silent();
    project.edit(PRD, "**Priority:** Could", "**Priority:** Must").fires("id-meaning-changed");
}

#[test]
fn the_comment_after_an_empty_list_stays() {
    let project = Project::with(&[PRD]);
    project.write(CONFIG, "waivers: [] # ask [the board]\n");
    accept(replace(&project, OTHER), "AC-004-1");
    assert!(project.read(CONFIG).starts_with("waivers: # ask [the board]\n  - rule:"));
}

#[test]
fn what_still_blocks_is_counted() {
    let project = Project::with(&[PRD, TRD]);
    replace(&project, OTHER).delete_line(PRD, "AC-001-3");
    let command = format!("accept {PRD} AC-004-1 --reason Agreed");
    project.run(&command).exits(0).says("That leaves 1 blocking finding");
    replace(project.reset(), OTHER);
    assert!(!project.run(&command).exits(0).stdout.contains("leaves"));
}
