//! `agent-hook` with the payloads that Claude Code sends, and `install --agent claude`.

use serde_json::{Value, json};

use crate::ci::TWICE;
use crate::harness::{Output, PRD, Project, TRD};
use crate::kairos::{FEATURE, REQUIREMENTS};
use crate::snapshots::break_trd;
use crate::stability::swap;

const SETTINGS: &str = ".claude/settings.json";

fn payload(project: &Project, event: &str) -> Value {
    let mut payload = json!({
        "session_id": "3f2a",
        "transcript_path": project.root.with_file_name("3f2a.jsonl"),
        "cwd": project.root,
        "permission_mode": "acceptEdits",
        "hook_event_name": event,
    });
    if event == "PostToolUse" {
        payload["tool_name"] = "Edit".into();
        payload["tool_input"] = json!({"file_path": project.root.join("a.txt"), "new_string": "b"});
        payload["tool_response"] = json!({"success": true});
    } else {
        payload["stop_hook_active"] = false.into();
    }
    payload
}

/// From another folder, so that only the payload can say where the project is.
fn send(payload: &Value) -> Output {
    Project::plain().run_with_input("agent-hook", &payload.to_string())
}

fn after_edit(project: &Project) -> Output {
    send(&payload(project, "PostToolUse"))
}

#[track_caller]
fn silent(output: Output) {
    let output = output.exits(0);
    assert_eq!(output.stdout + &output.stderr, "");
}

#[test]
fn a_new_blocking_finding_is_told_with_its_repair_until_it_is_repaired() {
    let project = Project::traced();
    project.write("docs/PRD/old.md", TWICE).commit();
    silent(after_edit(&project));
    swap(&project, PRD, "AC-002-1:", "AC-002-2:");
    for event in ["PostToolUse", "Stop", "SubagentStop"] {
        let mut payload = payload(&project, event);
        payload["cwd"] = json!(project.root.join("docs"));
        let output = send(&payload).exits(2).says(&format!("{PRD}:25: critical id-renumbered"));
        let output = output.says(&format!("  {TRD}:11: ")).says("  help: ").says("check --fix");
        assert!(output.stdout.is_empty() && !output.stderr.contains("old.md"), "{output:?}");
    }
    project.run("check --fix");
    silent(after_edit(&project));
}

#[test]
fn the_advice_offers_no_waiver_and_no_accept_where_a_person_is_offered_them() {
    let project = Project::with(&[PRD]);
    project.write(".gitignore", ".kairos/\n").commit().copy(&[FEATURE]).run("check").exits(0);
    swap(&project, REQUIREMENTS, "- AC-1 ", "- AC-2 ").delete_line(PRD, "AC-004-1");
    project.append(PRD, "- AC-004-1: Volunteers export monthly donation totals as CSV.\n");
    project.run("check").exits(1).says("reqgate accept");
    let advice = after_edit(&project).exits(2).says("id-renumbered").says("id-reused").stderr;
    for offer in ["waive ", "waiver", "accept", ".reqgate.yaml"] {
        assert!(!advice.contains(offer), "{offer}: {advice}");
    }
}

#[test]
fn a_nit_is_no_reason_to_interrupt_and_neither_is_a_second_stop() {
    let project = Project::traced();
    project.append(PRD, "\n### REQ-005: Repairs\n\nA broken tool leaves the catalogue.\n");
    assert!(!project.new_findings("").is_empty());
    silent(after_edit(&project));
    let mut again = payload(break_trd(&project), "Stop");
    send(&again).exits(2);
    again["stop_hook_active"] = true.into();
    silent(send(&again));
}

#[test]
fn untracked_files_count_and_the_advice_stays_short() {
    let project = Project::git_with("");
    for n in 0..25 {
        project.write(&format!("docs/PRD/{n}.md"), TWICE);
    }
    let advice = after_edit(&project).exits(2).says("25 new blocking").says("15 more").stderr;
    assert_eq!(advice.matches("id-duplicate").count(), 10);
}

#[test]
fn what_the_tool_wrote_does_not_matter_even_when_it_is_not_unicode() {
    let project = Project::traced();
    let payload = payload(break_trd(&project), "PostToolUse").to_string();
    let cut_in_half = payload.replace("\"b\"", &format!("\"{}\\ud83d\"", "b".repeat(1 << 20)));
    assert_ne!(cut_in_half, payload);
    project.run_with_input("agent-hook", &cut_in_half).exits(2).says("id-dangling");
}

#[test]
fn when_it_cannot_run_it_says_why_and_blocks_nothing() {
    let project = Project::traced();
    let with = |field: &str, value: Value| {
        let mut payload = payload(&project, "Stop");
        payload[field] = value;
        payload.to_string()
    };
    break_trd(&project);
    for (input, cause) in [
        (String::new(), "EOF"),
        ("Stop".into(), "line 1 column 1"),
        (json!(["Stop", project.root, false]).to_string(), "it is an array"),
        ("{}".into(), "hook_event_name"),
        (json!({"hook_event_name": "Stop"}).to_string(), "cwd"),
        (with("stop_hook_active", "yes".into()), "expected a boolean"),
        (with("hook_event_name", "PreToolUse".into()), "\"PreToolUse\", and not"),
        (with("cwd", json!(project.root.join("gone"))), "cannot change to"),
    ] {
        project.run_with_input("agent-hook", &input).exits(1).says(cause);
    }
    after_edit(&Project::plain()).exits(1).says("needs a git repository");
    after_edit(project.write(".reqgate.yaml", "colour: red")).exits(1).says("colour");
    project.run("-C gone agent-hook").exits(1).says("cannot change to");
}

#[test]
fn install_writes_the_hooks_once_and_uninstall_leaves_nothing() {
    let project = Project::traced();
    project.run("-C docs install --agent claude").exits(0).says("Installed in");
    let written = project.read(SETTINGS);
    let hooks = json!([{"type": "command", "command": "reqgate agent-hook"}]);
    assert_eq!(
        serde_json::from_str::<Value>(&written).unwrap(),
        json!({"hooks": {
            "PostToolUse": [{"matcher": "Edit|Write", "hooks": hooks}],
            "Stop": [{"hooks": hooks}],
        }})
    );
    project.run("install --agent claude").exits(0).says("Already installed");
    project.run("uninstall").exits(0).says("uninstall --agent claude");
    assert_eq!(project.read(SETTINGS), written);
    assert!(!project.root.join(".git/hooks/pre-commit").exists());

    project.run("uninstall --agent claude").exits(0).says("Removed from");
    project.run("uninstall --agent claude").exits(0).says("Not installed");
    assert!(!project.root.join(".claude").exists());
}

#[test]
fn everything_else_in_the_settings_keeps_its_bytes() {
    let project = Project::git_with("");
    let lint = r#"{"matcher": "Write", "hooks": [{"type": "command", "command": "make lint"}]}"#;
    for before in [
        r#"{"z":1.50,"a":"\u00e9","big":12345678901234567890123}"#.into(),
        "{\r\n\t\"permissions\": {\"allow\": [\"Bash(ls)\"]},\r\n\t\"env\": {}\r\n}\r\n".into(),
        format!(
            "{{\n    \"hooks\": {{\n        \"PostToolUse\": [\n            {lint}\n        ]\n    }},\n    \"a\": 1\n}}\n"
        ),
        format!(r#"{{"hooks": {{"Stop": [{lint}, null], "PreToolUse": []}}}}"#),
    ] {
        project.write(SETTINGS, &before).run("install --agent claude").exits(0);
        let installed = project.read(SETTINGS);
        let settings: Value = serde_json::from_str(&installed).unwrap();
        for event in ["PostToolUse", "Stop"] {
            let last = settings["hooks"][event].as_array().unwrap().last().unwrap();
            assert_eq!(last["hooks"][0]["command"], "reqgate agent-hook", "{installed}");
        }
        project.run("install --agent claude").says("Already installed");
        assert_eq!(project.read(SETTINGS), installed);
        project.run("uninstall --agent claude").exits(0);
        assert_eq!(project.read(SETTINGS), before);
    }
}

#[test]
fn a_command_that_was_added_by_hand_is_recognised_unless_it_does_more() {
    let project = Project::git_with("");
    let settings = |commands: &[&str]| {
        let hooks: Vec<_> = commands.iter().map(|line| json!({"command": line})).collect();
        json!({"hooks": {"Stop": [{"hooks": hooks}]}}).to_string()
    };
    let theirs = ["make && reqgate agent-hook", "other agent-hook"];
    project.write(SETTINGS, settings(&["uvx reqgate agent-hook", theirs[0], theirs[1]]));
    project.run("install --agent claude").exits(0);
    assert_eq!(project.read(SETTINGS).matches("\"reqgate agent-hook\"").count(), 1);
    project.run("uninstall --agent claude").exits(0);
    assert_eq!(project.read(SETTINGS), settings(&theirs));
}

#[test]
fn settings_that_do_not_parse_are_refused_and_left_alone() {
    let project = Project::git_with("");
    for (text, cause) in [
        ("{\n\"a\": 1,\n}", "settings.json:3: it is not JSON"),
        ("// mine\n{}", "settings.json:1: it is not JSON"),
        ("[]", "not a JSON object"),
        ("{\n\"hooks\": []}", "settings.json:2: `hooks` is not an object"),
        (r#"{"hooks": {"Stop": {}}}"#, "`Stop` is not an array"),
    ] {
        project.write(SETTINGS, text).run("install --agent claude").exits(2).says(cause);
        assert_eq!(project.read(SETTINGS), text);
    }
    project.write(SETTINGS, "{").run("uninstall --agent claude").exits(2).says("not JSON");
}

#[cfg(unix)]
#[test]
fn linked_settings_stay_linked_and_keep_their_mode() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::git_with("");
    let shared = project.write("team.json", "{}\n").write(".claude/a", "").root.join("team.json");
    set_permissions(&shared, Permissions::from_mode(0o640)).unwrap();
    symlink("../team.json", project.root.join(SETTINGS)).unwrap();
    project.run("install --agent claude").exits(0);
    assert!(project.read("team.json").contains("agent-hook"));
    assert_eq!(shared.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    project.run("uninstall --agent claude").exits(0);
    assert_eq!(project.read(SETTINGS), "{}\n");
}
