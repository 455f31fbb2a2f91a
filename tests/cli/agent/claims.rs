//! What an agent hears, as it stops, of work that it has said to be done.

use serde_json::{Value, json};

use super::{after_editing, answer, payload, send, silent, stop, with};
use crate::ci::TWICE;
use crate::harness::Project;

const TRD: &str = "docs/TRD/fares.md";
const SESSIONS: &str = ".git/reqgate/sessions";

/// Two open tasks, each of which names a test that is still to be written.
fn planned() -> Project {
    let project = Project::git_with("");
    let prd = "# PRD\n\n### REQ-001: Fares\n\n- AC-001-1: A child rides free.\n\n\
               ### REQ-002: Refunds\n\n- AC-002-1: An unused ticket is refunded.\n";
    let trd = "# TRD\n\n**Source PRD:** docs/PRD/fares.md\n\n\
               - [ ] **TRD-001**: Test in `tests/test_fares.py` [satisfies REQ-001]\n\
               - [ ] **TRD-002**: Test in `tests/test_refunds.py` [satisfies REQ-002]\n";
    project.write("docs/PRD/fares.md", prd).write(TRD, trd).write("fares.py", "").commit();
    project
}

fn tick(project: &Project) -> &Project {
    project.edit(TRD, "[ ]", "[x]")
}

fn unmarked_stop(project: &Project) -> Value {
    with(payload(project, "Stop"), json!({"stop_hook_active": null}))
}

#[test]
fn a_tick_with_no_test_is_advised_at_the_stop_and_a_cited_test_ends_it() {
    let project = planned();
    silent(after_editing(tick(&project), TRD));
    silent(send(&with(payload(&project, "Stop"), json!({"permission_mode": "plan"}))));
    let output = stop(&project).exits(2).says(&format!("{TRD}:5: nit claim-contradicted"));
    let advice = output.says("  help: ").says("really checks it").says("untick the task").stderr;
    assert!(!advice.contains("waive") && !advice.contains(".reqgate.yaml"), "{advice}");

    let test = "# docs/PRD/fares.md AC-001-1\ndef test_child():\n    assert fare(age=4) == 0\n";
    project.write("tests/test_fares.py", test);
    silent(send(&with(payload(&project, "Stop"), json!({"session_id": "has heard nothing"}))));
}

#[test]
fn the_advice_on_an_untested_tick_can_be_followed_as_it_is_written() {
    let project = planned();
    project.write(
        "tests/test_fares.py",
        "def test_child_rides_free():\n    assert fare(age=4) == 0\n",
    );
    silent(after_editing(tick(&project), TRD));
    let advice = stop(&project)
        .exits(2)
        .says("nit claim-untested")
        .says("# docs/PRD/fares.md AC-001-1")
        .stderr;
    assert!(!advice.contains("waive") && !advice.contains("accept"), "{advice}");
    let command = advice.split('`').find_map(|part| part.strip_prefix("reqgate ")).unwrap();
    project.run(command).exits(0).says("Linked AC-001-1 to test_child_rides_free");
    silent(after_editing(&project, "tests/test_fares.py"));
    silent(send(&with(payload(&project, "Stop"), json!({"session_id": "has heard nothing"}))));
}

#[test]
fn each_finding_is_heard_once_in_a_session_and_the_work_tree_is_left_alone() {
    let project = planned();
    stop(tick(&project)).exits(2);
    silent(stop(&project));
    silent(stop(project.edit(TRD, "# TRD\n", "# TRD\n\nThe lines move.\n")));
    let advice = stop(tick(&project)).exits(2).says("test_refunds.py").stderr;
    assert!(!advice.contains("test_fares.py"), "{advice}");

    let another = with(payload(&project, "Stop"), json!({"session_id": "../../../escaped"}));
    send(&another).exits(2).says("test_fares.py");
    assert_eq!(project.git("status --porcelain --ignored"), format!("M {TRD}"));
    for record in std::fs::read_dir(project.root.join(SESSIONS)).unwrap() {
        std::fs::write(record.unwrap().path(), "{\"told\": [[").unwrap();
    }
    stop(&project).exits(2);
    silent(stop(&project));
    silent(send(&with(payload(project.commit(), "Stop"), json!({"session_id": "later"}))));
}

#[test]
fn a_rule_that_is_made_to_block_is_told_like_any_other() {
    let project = planned();
    project.write(".reqgate.yaml", "rules: {claim-contradicted: major}").commit();
    after_editing(tick(&project), TRD).exits(2).says("major claim-contradicted").says("untick");
    stop(&project).exits(2);
    stop(&project).exits(2);
}

#[test]
fn with_no_loop_marker_the_agent_is_let_go_even_when_each_repair_breaks_something() {
    let project = planned();
    send(&unmarked_stop(tick(&project).write("docs/PRD/a.md", TWICE))).exits(2);
    silent(send(&unmarked_stop(&project)));
    let codes = ["b", "c", "d", "e"].map(|name| {
        send(&unmarked_stop(project.write(&format!("docs/PRD/{name}.md"), TWICE))).code
    });
    assert_eq!(codes, [2, 2, 2, 0]);
}

#[test]
fn where_nothing_can_be_recorded_only_a_host_with_a_loop_marker_sends_the_agent_back() {
    let project = planned();
    tick(&project).write(SESSIONS, "a file, where the folder should be");
    stop(&project).exits(2).says("claim-contradicted");
    silent(send(&with(payload(&project, "Stop"), json!({"stop_hook_active": true}))));
    let notice = answer(send(&unmarked_stop(&project)), "/systemMessage");
    assert!(notice.contains("claim-contradicted"), "{notice}");
}

#[test]
fn a_hollow_test_that_an_edit_links_is_told_where_that_blocks() {
    let project = planned();
    project.write("tests/test_fares.py", "def test_child():\n    pass\n");
    project.write(".reqgate.yaml", "rules: {test-hollow: major}").commit();
    project.append("docs/PRD/fares.md", "- AC-002-2: A refund is prompt, see `test_child`.\n");
    after_editing(&project, "docs/PRD/fares.md").exits(2).says("major test-hollow");
}
