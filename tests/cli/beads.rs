//! Bead exports, and their rules.

use serde_json::{Value, json};

use crate::harness::{BEADS, PRD, Project, TRD, example};

fn line(number: usize) -> String {
    example(BEADS).lines().nth(number - 1).unwrap().to_owned() + "\n"
}

fn first_status(output: Value) -> Value {
    output["requirements"][0]["rows"][0]["status"].clone()
}

#[test]
fn a_damaged_export_names_each_line_and_is_still_read() {
    let project = Project::traced();
    let newer = line(7).replace("\"open\"", "\"in_progress\"").replace("2026-03-09", "2026-03-10");
    let damage = format!(
        "<<<<<<< HEAD\n{newer}||||||| base\n=======\n{{\"id\":\"shed-9\",\"ti\n>>>>>>> topic\n"
    );
    let findings = project.append(BEADS, &damage).new_findings("");
    let found: Vec<_> = findings
        .iter()
        .map(|f| (f["line"].as_u64().unwrap(), f["rule"].as_str().unwrap()))
        .collect();
    let marker = "conflict-marker";
    assert_eq!(
        found,
        [
            (8, marker),
            (9, "bead-duplicate"),
            (10, marker),
            (11, marker),
            (12, "bead-malformed"),
            (13, marker)
        ]
    );
    let status = project.json("status");
    assert_eq!(status["requirements"][0]["rows"][2]["status"], "IN PROGRESS");
    assert_eq!(first_status(status), "SATISFIED");
}

#[test]
fn bead_malformed() {
    let project = Project::traced();
    project.append(BEADS, "[1, 2]\n").fires("bead-malformed");
    project
        .reset()
        .edit(BEADS, &line(6), &format!("{}\n", &line(6)[..40]))
        .fires("bead-malformed")
        .says("cut off");
    project.reset().append(BEADS, "\n{\"_type\":\"memory\",\"key\":\"k\",\"value\":\"v\"}\n");
    let bd = r#"{"_type": "issue", "id": "x.1", "title": "T", "status": "hooked", "comments": [{"id": "a1", "text": "hi"}]}"#;
    project.append(BEADS, bd).silent();
}

#[test]
fn bead_duplicate() {
    let project = Project::traced();
    project.append(BEADS, &line(6)).silent();
    project
        .append(BEADS, &line(6).replace("Send the", "Post the"))
        .fires("bead-duplicate")
        .says("line 6");
}

#[test]
fn bead_title() {
    let project = Project::traced();
    let stray = |id, status| {
        format!(
            r#"{{"id":"{id}","title":"[trd:reservation:task:TRD-00{id}] A","status":"{status}"}}"#
        ) + "\n"
    };
    project.append(BEADS, &stray(1, "tombstone")).silent();
    project
        .append(BEADS, &(stray(2, "open") + &stray(3, "open")))
        .fires("bead-title")
        .says("2 beads")
        .says("did you mean reservations");
}

#[test]
fn task_bead_mismatch() {
    let project = Project::traced();
    project
        .delete_line(BEADS, "shed-6")
        .fires("task-bead-mismatch")
        .says("no bead for 1 task: TRD-003");
    project
        .reset()
        .append(BEADS, &line(6).replace("shed-6", "shed-8"))
        .fires("task-bead-mismatch")
        .says("more than one");
    project
        .reset()
        .write(".reqgate.yaml", "rules: {claim-untested: off}")
        .edit(TRD, "[ ] **TRD-003**", "[x] **TRD-003**")
        .fires("task-bead-mismatch")
        .says("tick");
    project.delete_line(BEADS, "\"epic\"").silent();
}

#[test]
fn evidence_missing() {
    let project = Project::traced();
    project
        .edit(BEADS, "agent:builder", "reviewer:self verdict:approved req-satisfied:REQ-002")
        .commit();
    assert_eq!(project.json("check")["findings"], json!([]));
    project.edit(BEADS, " verdict:approved", "").fires("evidence-missing").says("TRD-002-TEST");
}

#[test]
fn evidence_unknown_id() {
    let project = Project::traced();
    project.edit(BEADS, "AC-001-3", "AC-001-9").fires("evidence-unknown-id").says("AC-001-9");
    project
        .reset()
        .edit(BEADS, "status:closed agent:builder", "We should add req-satisfied:REQ-099 later")
        .silent();
}

#[test]
fn beads_come_from_a_pipe_in_every_shape() {
    let project = Project::with(&[PRD, TRD]);
    let beads: Vec<Value> =
        example(BEADS).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let status = |input: String| {
        first_status(project.run_with_input("status --beads - --format json", &input).json())
    };
    assert_eq!(status(example(BEADS)), "SATISFIED");
    assert_eq!(status(format!("{:#}", json!(beads))), "SATISFIED");
    assert_eq!(status(json!({"schema_version": 1, "data": beads}).to_string()), "SATISFIED");
    assert_eq!(status(format!("{:#}", json!({"issues": beads, "has_more": false}))), "SATISFIED");
    assert_eq!(status(json!({"issues": beads, "has_more": true}).to_string()), "UNKNOWN");
    assert_eq!(status(json!({"issues": beads, "offset": 50}).to_string()), "UNKNOWN");

    let mut bare = beads.clone();
    bare.iter_mut().for_each(|bead| drop(bead.as_object_mut().unwrap().remove("comments")));
    assert_eq!(status(json!(bare).to_string()), "UNKNOWN");
    project
        .run_with_input("status --beads -", "error: no database\n")
        .exits(2)
        .says("holds no bead");
    project.run("check --beads absent.jsonl").exits(2).says("absent.jsonl");
}

#[test]
fn the_export_is_found_by_its_settings_and_by_nearness() {
    let project = Project::traced();
    project.rename(BEADS, "shared/.beads/work.jsonl").write(".beads/redirect", "shared/.beads\n");
    project
        .write("shared/.beads/metadata.json", r#"{"jsonl_export": "work.jsonl"}"#)
        .write("shared/.beads/deletions.jsonl", "junk");
    assert_eq!(first_status(project.has_no_new_finding().json("status")), "SATISFIED");
    project.write("docs/.beads/issues.jsonl", "");
    assert_eq!(first_status(project.json("status")), "UNKNOWN");
}

#[test]
fn the_table_says_what_its_rows_cannot_show() {
    let project = Project::traced();
    for (from, to, says) in [
        ("req-satisfied:REQ-001", "req-satisfied:REQ-009", "Tokens name REQ-009, which the PRD"),
        ("REQ-001 by:TRD-001-TEST", "REQ-004 by:TRD-001", "but it has no test bead"),
        ("\"epic\"", "\"epic\",\"comment_count\":5", "comments left out of the export"),
    ] {
        project.reset().edit(BEADS, from, to).run("status --format json").says(says);
    }
    project.reset().write(PRD, "# PRD\n\nTo come.\n").run("status").says("defines no REQ IDs");
}
