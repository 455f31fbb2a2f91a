//! Sequence stores and saved reports, through `sequences`, `check` and `status`.

use serde_json::{Value, json};

use crate::harness::Project;

const STORE: &str = "ops/lockers.sequences.yaml";
const SAVED: &str = "ops/lockers.sequence-report.json";

fn store() -> Project {
    Project::with(&[STORE])
}

fn saved() -> Project {
    let project = store();
    let report = project.run(&format!("sequences {STORE} --format json")).exits(0).stdout;
    project.write(SAVED, report).commit();
    project
}

fn statuses(report: &Value) -> Vec<&str> {
    report["entries"].as_array().unwrap().iter().map(|e| e["status"].as_str().unwrap()).collect()
}

#[test]
fn all_six_statuses_are_derived_in_store_order() {
    let project = store();
    let slot = "  - { id: CUT, load_state: loaded, request_count: 9, released_count: 2 }\nengine:";
    let report = project.edit(STORE, "engine:", slot).json(&format!("sequences {STORE}"));
    let wanted = ["executing", "inactive", "completed", "loading", "not-loaded", "aborted"];
    assert_eq!(statuses(&report), wanted);
    let totals = ["sequence_count", "executing_count", "pending_total"].map(|key| &report[key]);
    assert_eq!(totals, [6, 1, 25]);
    assert_eq!(report["verdict"], "consistent");
    project.run(&format!("sequences {STORE}")).exits(0).says("Recovery is outstanding for CUT");
    project.fires("sequence-aborted").at("CUT").is("nit");
    assert_eq!(statuses(&project.json("status")["sequences"][0]), wanted);
}

#[test]
fn the_engine_outranks_the_counts() {
    let project = store();
    project.edit(STORE, "released_count: 5", "released_count: 12").silent();
    assert_eq!(statuses(&project.json(&format!("sequences {STORE}")))[0], "executing");
}

#[test]
fn a_declared_status_is_reconciled_and_never_reported() {
    let project = store();
    project.edit(STORE, "declared_status: executing", "declared_status: completed");
    project.fires("sequence-drift").at("completed").says("is executing");
    let report = project.run(&format!("sequences {STORE} --format json")).exits(1).json();
    assert_eq!(statuses(&report)[0], "executing");
    assert_eq!(
        (&report["verdict"], &report["drifted"]),
        (&json!("inconsistent"), &json!(["LATCH-TEST"]))
    );
}

#[test]
fn each_invalid_slot_or_engine_is_one_finding_at_its_value() {
    let project = store();
    for (from, to, rule, at) in [
        ("id: SPARE", "id: ' NIGHT-LOCK '", "store", "' NIGHT-LOCK"),
        ("id: SPARE", "id: ''", "store", "''"),
        ("released_count: 5", "released_count: 13", "store", "13"),
        ("request_count: 12", "request_count: true", "store", "true"),
        ("request_count: 12", "request_count: 2.5", "store", "2.5"),
        ("request_count: 12", "request_count: -1", "store", "-1"),
        ("request_count: 8, ", "", "store", "{ id: NIGHT"),
        ("request_count: 8", "request_count: 0", "store", "0"),
        ("empty, request_count: 0", "empty, request_count: 7", "store", "7"),
        ("3, released_count: 0", "3, released_count: 2", "store", "2"),
        ("load_state: loaded", "load_state: full", "store", "full"),
        ("status: executing", "status: busy", "store", "busy"),
        ("[LATCH-TEST]", "[LATCH-TEST, LATCH-TEST ]", "engine", "LATCH-TEST ]"),
        ("[LATCH-TEST]", "[GONE]", "engine", "GONE"),
        ("[LATCH-TEST]", "[FIRMWARE]", "engine", "FIRMWARE"),
        ("running_ids", "running", "engine", "running"),
    ] {
        project.reset().edit(STORE, from, to).fires(&format!("sequence-{rule}")).at(at);
    }
}

#[test]
fn an_invalid_store_gives_every_fault_and_no_report() {
    let text = "{\"sequences\": [\n{\"id\": \"A\", \"load_state\": \"empty\", \"request_count\": 1, \"released_count\": 0},\n\
                7],\n\"engine\": {\"running_ids\": [\"B\"]}}";
    let project = Project::plain();
    let output = project.run_with_input("sequences - --format json", text).exits(1).json();
    let lines: Vec<_> = output["findings"].as_array().unwrap().iter().map(|f| &f["line"]).collect();
    assert_eq!(lines, [2, 3, 4]);
    assert!(output.get("entries").is_none());
    project
        .write("a.sequences.json", text)
        .run("sequences a.sequences.json")
        .exits(1)
        .says("a.sequences.json:3:1");
    assert_eq!(project.json("status")["sequences"][0]["verdict"], "invalid");
}

#[test]
fn an_empty_store_is_valid() {
    let text = "sequences: []\nengine: {running_ids: []}\n";
    let report = Project::plain().run_with_input("sequences - --format json", text).exits(0).json();
    assert_eq!(
        (&report["sequence_count"], &report["status_counts"]["aborted"]),
        (&json!(0), &json!(0))
    );
}

#[test]
fn identifiers_are_refused_before_the_file_is_opened() {
    let project = Project::plain();
    for arguments in ["absent.yaml RS-1", "absent.yaml --id RS-1"] {
        project.run(&format!("sequences {arguments}")).exits(2).says("whole store");
    }
    project.run("sequences absent.yaml").exits(2).says("cannot open");
}

#[test]
fn a_saved_report_is_checked_against_itself() {
    let project = saved();
    let verify = || project.run(&format!("sequences {SAVED} --verify"));
    verify().exits(0);
    project.delete_line(SAVED, "NIGHT-LOCK").fires("sequence-report").at("5").says("pending_total");
    verify().exits(1).says("sequence_count is 5");
    for (from, to, at) in [
        ("\"executing_count\": 1", "\"executing_count\": 2", "2"),
        ("\"aborted\": 0", "\"aborted\": 3", "3"),
        ("\"pending_count\":7", "\"pending_count\":6", "6"),
        ("\"status\":\"inactive\"", "\"status\":\"completed\"", "\"completed"),
        ("\"consistent\"", "\"inconsistent\"", "\"inconsistent"),
        ("\"sequence_count\": 5,", "", "{"),
    ] {
        project.reset().edit(SAVED, from, to).fires("sequence-report").at(at);
    }
    project
        .write(SAVED, r#"{"entries": [{"id": "A", "status": "loading"}], "sequence_count": 1}"#)
        .silent();
}

#[test]
fn a_file_that_is_only_named_like_a_store_counts_by_its_content() {
    let project = Project::plain();
    project.write("dna/sequences.json", r#"{"sequences": [{"id": "x", "bases": "ACGT"}]}"#);
    assert_eq!(project.write("sequences.yaml", "a: [").json("check")["documents"], json!([]));
    project.write("sequences.yaml", "sequences: [{load_state: ").fires("unreadable-file");
    project.write(
        "sequences.yaml",
        "sequences: [{id: A, load_state: empty, request_count: 0, released_count: 0}]",
    );
    project.fires("sequence-engine");
}

#[test]
fn a_conflict_in_a_store_is_one_finding() {
    let conflict = "<<<<<<< ours\nengine: 1\n=======\nengine:\n>>>>>>> theirs";
    store().edit(STORE, "engine:", conflict).fires("conflict-marker");
}

#[test]
fn the_index_and_a_commit_are_checked_as_they_stand() {
    let project = store();
    project.edit(STORE, "[LATCH-TEST]", "[GONE]").stage().copy(&[STORE]).silent();
    assert_eq!(project.new_rules("--staged"), ["sequence-engine"]);
    project.git("commit -qm broken");
    assert_eq!(project.new_rules("--rev HEAD"), ["sequence-engine"]);
}

#[test]
fn the_report_of_a_large_store_can_be_verified() {
    let slots = (0..100_000).map(|n| {
        format!(r#"{{"id":"S{n}","load_state":"loaded","request_count":3,"released_count":3}}"#)
    });
    let running: Vec<_> = (0..100_000).step_by(2).map(|n| format!("S{n}")).collect();
    let slots = slots.collect::<Vec<_>>().join(",");
    let text =
        format!(r#"{{"sequences":[{slots}],"engine":{{"running_ids":{}}}}}"#, json!(running));
    let project = Project::plain();
    let output = project.write("big.json", text).run("sequences big.json --format json").exits(0);
    assert!(output.stdout.contains("\"executing_count\": 50000"));
    project.write("report.json", output.stdout).run("sequences report.json --verify").exits(0);
}

#[test]
fn a_report_that_is_given_as_a_store_names_the_option() {
    saved().run(&format!("sequences {SAVED}")).exits(1).says("`sequences --verify`");
}

#[test]
fn a_value_of_the_wrong_kind_is_named() {
    let project = saved();
    let report: Value = serde_json::from_str(&project.read(SAVED)).unwrap();
    for (key, value, says) in [
        ("entries", Value::Null, "no list of entries"),
        ("sequence_count", Value::Null, "sequence_count is empty"),
        ("status_counts", json!([1]), "status_counts is a list, not a map"),
        ("drifted", json!("SPARE"), "not a list"),
        ("drifted", json!(["A \" ["]), "which is no entry"),
        ("verdict", json!("fine"), "not consistent or inconsistent"),
    ] {
        let mut altered = report.clone();
        altered[key] = value;
        project.write(SAVED, altered.to_string()).fires("sequence-report").says(says);
    }
    project.reset().edit(STORE, "[LATCH-TEST]", "[7]").fires("sequence-engine").says("id is 7");
}
