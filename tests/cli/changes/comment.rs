//! What the comment says of a change, and what it leaves to the job summary.

use crate::harness::{PRD, Project, SOURCE, TRD};
use crate::runner::Job;

const TEST: &str = "tests/test_limit.py";
const TESTS: &str = "def test_limit():\n    # AC-001-2\n    assert f()\n\n\
                     def test_race():\n    # AC-001-3\n    assert f()\n";

fn comment(project: &Project, options: &str) -> String {
    project.run(&format!("comment --repo a/b --pr 1 --base HEAD --dry-run {options}")).stdout
}

#[track_caller]
fn has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

#[test]
fn one_changed_number_among_many_documents_makes_a_short_comment() {
    let project = Project::with(&[PRD, TRD]);
    for copy in 0..30 {
        let name = format!("copy-{copy}");
        project.write(&PRD.replace("reservations", &name), project.read(PRD));
        let trd = project.read(TRD).replace("reservations.md", &format!("{name}.md"));
        project.write(
            &TRD.replace("reservations", &name),
            trd.replace("depends: TRD-002", "depends: TRD-020"),
        );
    }
    let job = Job::pull_request(project.commit(), |project| project.edit(PRD, "3 open", "5 open"));
    job.run(&project, "ci").exits(0);
    let comment = job.server.only_comment();
    has(
        &comment,
        &[
            "**1 criterion changed meaning.**",
            "<del>3</del>",
            "<b>5</b>",
            "In `reservations`: ",
            "30 existing findings",
        ],
    );
    assert_eq!(comment.matches("| `REQ-004` |").count(), 1);
    assert!(
        comment.len() < 4000
            && !comment.contains("copy-")
            && !comment.contains("### Removed")
            && !comment.contains("TRD-020"),
        "{comment}"
    );
    assert_eq!(job.summary().matches("| `REQ-004` |").count(), 31);
    assert_eq!(job.summary().matches("`id-dangling`").count(), 30);
}

#[test]
fn removals_are_not_folded_however_many() {
    let project = Project::with(&[PRD]);
    let many: String = (2..40).map(|n| format!("- AC-004-{n}: Rule {n} holds.\n")).collect();
    let comment = comment(project.append(PRD, &many).commit().copy(&[PRD]), "");
    has(
        comment.split("<details").next().unwrap(),
        &["**38 criteria removed.**", "| `AC-004-39` | Rule 39 holds. |"],
    );
}

#[test]
fn several_changes_of_meaning_are_said_once() {
    let project = Project::with(&[PRD]);
    let comment = comment(project.edit(PRD, "3 open", "5 open").edit(PRD, "an hour", "a day"), "");
    has(&comment, &["2 criteria changed meaning", "`id-meaning-changed`, 2 times"]);
    assert_eq!(comment.matches("\"an hour\" became \"a day\"").count(), 1);
}

#[test]
fn a_text_that_may_now_mean_something_else_is_not_folded_away() {
    let project = Project::with(&[PRD]);
    super::replace(
        &project,
        "Members in the queue pay a deposit for the tool before collecting any spare blades.",
    );
    let comment = comment(&project, "");
    let parts =
        ["id-repurposed", "**1 criterion reworded heavily.**", "*Was:* <del>Given a queue,"];
    has(comment.split("<details").next().unwrap(), &parts);
}

#[test]
fn a_change_at_the_end_of_a_long_text_is_shown_and_code_stays_whole() {
    let project = Project::with(&[PRD]);
    let long = format!(
        "- AC-004-2: {}`getReadyTasks()` answers in 500 ms.\n",
        "Much is said here. ".repeat(400)
    );
    let comment = comment(project.append(PRD, &long).commit().edit(PRD, "500 ms", "5000 ms"), "");
    has(
        &comment,
        &["`getReadyTasks()` answers in <del>500</del>", "\"500 ms\" became \"5000 ms\""],
    );
    assert!(comment.len() < 3000, "{comment}");
}

#[test]
fn a_touched_criterion_has_its_tests_and_its_proof() {
    let project = Project::with(&[PRD]);
    let report = r#"<testsuite><testcase classname="tests.test_limit" name="test_limit"/>
        <testcase classname="tests.test_limit" name="test_race"><failure/></testcase></testsuite>"#;
    project.write(TEST, TESTS).commit_on("2026-03-01T00:00:00Z").write("out.xml", report);
    let comment = comment(project.edit(PRD, "3 open", "5 open"), "--results out.xml");
    has(
        &comment,
        &[
            "*Cited by:* test \"`test_limit`\" at `tests/test_limit.py:2`",
            "*Proof:* proven, stale",
            "| `AC-001-3` | failing |",
        ],
    );
}

#[test]
fn a_change_that_only_drops_a_test_is_news() {
    let project = Project::with(&[PRD]);
    let job = Job::pull_request(project.write(TEST, TESTS).commit(), |project| {
        project.delete_line(TEST, "AC-001-3")
    });
    job.run(&project, "ci").exits(0);
    has(&job.server.only_comment(), &["| `AC-001-3` | cited → none |"]);
}

#[test]
fn a_looser_folder_is_named() {
    let project = Project::with(&[PRD]);
    project.write("docs/.reqgate.yaml", "prefixes: [SYS]\n").commit();
    project.write(
        "docs/.reqgate.yaml",
        "rules: { id-reused: nit }\nrenumbering: follow\nignore-prefixes: [HAZ]\n",
    );
    let said = [
        "Lowers `id-reused` from critical to nit in `docs`",
        "Sets `renumbering: follow` in `docs`",
        "Ignores the prefix `HAZ` in `docs`",
        "Drops `SYS` from `prefixes` in `docs`",
    ];
    has(&comment(&project, ""), &said);
}

/// The first release wrote this file, so it must never be edited.
#[test]
fn a_report_that_the_first_release_saved_still_posts() {
    let report = format!("{SOURCE}/tests/cli/changes/first-release-report.json");
    let server = crate::server::Server::start();
    let folder = Project::plain();
    folder.write("r.json", std::fs::read(report).unwrap());
    crate::comment::post(&server, &folder, "--report r.json").exits(1);
    let parts = [
        "1 ID removed, 2 moved, 1 reworded",
        "id-renumbered",
        "with 5 open",
        "Excludes `vendor`",
        "| `REQ-001` |",
    ];
    has(&server.only_comment(), &parts);
}

#[test]
fn a_comment_is_under_4_kb_for_one_feature_and_under_12_kb_for_any_change() {
    let project = crate::overview::shop(60);
    let more: String = (3..200)
        .map(|n| {
            format!("- **FR-{n:03}**: システムは、{n}件目の注文を受け付けなければならない。\n")
        })
        .collect();
    project.append("specs/7-cart/spec.md", &more).edit("specs/7-cart/spec.md", "a week", "a day");
    let one = comment(project.edit("specs/7-cart/tasks.md", "[ ]", "[x]"), "");
    assert!(one.len() < 4000, "{one}");
    let parts =
        ["In `7-cart`: ", "<del>week.</del>", "PENDING → CLAIMED", "| `FR-001` | The cart MUST"];
    has(&one, &parts);
    has(&one, &["| システムは、3件目の注文を受け付けなければならない。 |", "ID changes"]);

    for n in 1..=60 {
        let (spec, tasks) = (format!("specs/{n}-cart/spec.md"), format!("specs/{n}-cart/tasks.md"));
        project.edit(&spec, "MUST keep", "MAY keep").append(&spec, "- **FR-001**: Twice.\n");
        project.append(&tasks, "- [ ] T003 Undo (FR-001)\n");
    }
    let all = comment(&project, "");
    assert!((8000..12_000).contains(&all.len()), "{all}");
    has(&all, &["60 critical", "`id-duplicate`", "<b>spec-kit feature: ", "Left out to fit"]);
}

#[test]
fn a_dry_run_of_ci_prints_the_comment_of_the_branch_and_leaves_nothing() {
    let project = Project::traced();
    project.run("ci --dry-run").exits(0).says("every finding counts");
    project.git("checkout -q -b topic");
    project.edit(PRD, "3 open", "5 open").commit().write("README.md", "Hello").commit();
    let shown = project.run("ci --dry-run").exits(0).says("against main");
    assert!(
        shown.says("1 criterion changed meaning").stdout.starts_with("<!-- reqgate:comment v1")
    );
    project.run("ci --dry-run --base HEAD~").says("touches no artifact");
    project.git("branch -qD main");
    project.run("ci --dry-run").says("against its parent").says("touches no artifact");
    assert_eq!(project.git("status --short --ignored"), "");

    let project = Project::traced();
    let job = Job::pull_request(&project, crate::snapshots::break_trd);
    job.run(&project, "ci --dry-run").exits(1).says("### New findings");
    assert!(job.server.state().requests.is_empty() && job.summary().is_empty());
}

#[test]
fn tables_that_share_a_folder_are_not_taken_for_each_other() {
    let epics = |name: &str, covered: &str| {
        format!(
            "# {name} - Epic Breakdown\n\n## Requirements Inventory\n\n### Functional Requirements\n\n\
             - FR-D1: The {name} is booked.\n- FR-D2: The {name} is paid for.\n\n## Epic 1: Booking\n\n{covered}\n\n\
             ### Story 1.1: Book the {name}\n"
        )
    };
    let project = Project::git_with("");
    let kiln = "_bmad-output/planning-artifacts/epics-kiln.md";
    project.write(kiln, epics("kiln", "**FRs covered:** FR-D1, FR-D2"));
    project.write("_bmad-output/planning-artifacts/epics-wheel.md", epics("wheel", "")).commit();
    let comment = comment(project.append(kiln, "\nMore.\n"), "");
    assert!(
        comment.contains("kiln") && !comment.contains('→') && !comment.contains("wheel"),
        "{comment}"
    );
}
