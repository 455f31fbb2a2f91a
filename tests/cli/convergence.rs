//! Convergence records in each carrier, and the designs and plans around them.

use serde_json::{Value, json};

use crate::harness::{Project, example};

const RECORD: &str = "docs/deposits.convergence.yaml";
const DESIGN: &str = "docs/design/locker-doors.md";
const PLAN: &str = "docs/plans/locker-doors.md";

const COVERED: &str = "# Fines\n\n### Requirement Convergence\n\n- **Outcome**: N/A — covered by PRD `product/fines.md` (AC-001)\n\
                       - **Non-Goals**: N/A — covered by PRD [fines](../../product/fines.md#future)\n- **Open questions**: None. All settled.\n";
const CARRIER: &str = "# PRD: Fines\n\n### MVP Requirements\n\n- [ ] Charge\n  - AC-001: A late day costs one pound.\n\n\
                       ### Future / Out of Scope\n\n| Capability | Disposition | Origin | Reason |\n|---|---|---|---|\n\
                       | Bailiffs | out-of-scope | user | Unkind |\n\n## Success Criteria\n\n### Converged Outcome\n\nFewer late loans.\n";

fn records() -> Project {
    Project::with(&[RECORD, DESIGN, PLAN])
}

fn status(project: &Project, path: &str) -> Value {
    project.json(&format!("status {path}"))["convergence"][0].clone()
}

#[test]
fn the_examples_are_recognised_and_clean() {
    let report = records().json("check");
    let documents = report["documents"].as_array().unwrap().iter();
    let found: Vec<_> = documents.map(|d| json!([d["kind"], d["ids"]])).collect();
    let wanted = json!([
        ["convergence", []],
        ["design", ["AC-001", "AC-002", "AC-003"]],
        ["plan", ["P1-T1", "P1-T2"]]
    ]);
    assert_eq!((json!(found), &report["findings"]), (wanted, &json!([])));
}

#[test]
fn each_fault_of_the_compact_record_is_one_finding_at_its_value() {
    let project = records();
    for (from, to, at) in [
        ("Costly tools come back by their due date.", "TBD", "TBD"),
        ("Costly tools come back by their due date.", "''", "''"),
        ("layer: current-state", "layer: today", "today"),
        (", layer: current-state", "", "{ item: Loans"),
        ("Nobody knows yet who counts as a regular.", "null", "null"),
        ("[Late fees]", "[]", "[]"),
        ("[Late fees]", "[{ item: TBD, reason: Too dear }]", "TBD"),
        ("[Late fees]", "Late fees", "Late"),
        ("Loans have a due date", "TBD", "TBD"),
        ("The shed takes no payments today", "TBD", "TBD"),
        ("    band: moderate\n", "", "evidence"),
        ("band: moderate", "<<: [{ band: large }, { band: low }]", "large"),
        ("band: moderate", "band: large", "large"),
        ("    evidence:", "    notes:", "band"),
        ("kind: observed", "kind: guessed", "guessed"),
        ("cost: ready", "cost: fine", "fine"),
        ("    cost: ready\n", "", "outcome: ready"),
        ("  readiness:", "  mood:", "convergence"),
    ] {
        project.reset().edit(RECORD, from, to).fires("convergence-field").at(at).is("major");
        assert_eq!(status(&project, RECORD)["converged"], false, "{to}");
    }
    project.reset().edit(RECORD, "None: false", "None: true").fires("convergence-field").is("nit");
    project
        .edit(RECORD, "[Late fees]", "[]")
        .edit(RECORD, "moderate", "high-irreversible")
        .silent();
}

#[test]
fn readiness_decides_whether_it_has_converged() {
    let project = records();
    project.edit(RECORD, "nonGoals: ready", "nonGoals: weak").edit(RECORD, "[Late fees]", "[]");
    project.fires("convergence-not-converged").at("weak");
    assert_eq!(status(&project, RECORD)["converged"], false);
    project
        .reset()
        .edit(RECORD, "cost: ready", "cost: weak-but-explicit")
        .fires("convergence-open")
        .is("nit");
    let status = status(&project, RECORD);
    assert_eq!((&status["converged"], &status["open_fields"]), (&json!(true), &json!(["cost"])));
    project.run("status").says("Waive the deposit for regulars").says("open: cost");
    project.run("check --format markdown").says("| Late fees | non-goal |");
}

#[test]
fn excluded_work_may_not_be_built() {
    let project = records();
    project
        .edit(RECORD, "Late fees", "hold a deposit for costly tools.")
        .fires("convergence-scope")
        .at("Hold");
    project.reset().edit(RECORD, "Late fees", "Loans have a due date").silent();
}

#[test]
fn the_compact_record_is_found_in_json_front_matter_and_fences() {
    let yaml = example(RECORD).replace("cost: ready", "cost: weak");
    let json = serde_yaml::from_str::<Value>(&yaml).unwrap()["convergence"].to_string();
    for (path, text) in [
        ("a-convergence.json", json.clone()),
        ("docs/plans/a.md", format!("---\n{yaml}---\n# Plan\n")),
        ("docs/a-prd.md", format!("# A\n\n```json\n{json}\n```\n")),
        (
            "docs/design/a.md",
            format!("# A\n\n- Handoff:\n\n  ```yaml\n  {}```\n", yaml.replace('\n', "\n  ")),
        ),
    ] {
        let project = Project::plain();
        project.write(path, &text).fires("convergence-not-converged");
        project.write(path, text.replace("weak", "ready|weak")).has_no_new_finding();
    }
}

#[test]
fn an_embedded_record_that_does_not_parse_is_said_to_be_unchecked() {
    let broken = example(RECORD).replace("[Late fees]", "[Late fees]]");
    let project = Project::plain();
    for text in [format!("# A\n\n```yaml\n{broken}```\n"), format!("---\n{broken}---\n# A\n")] {
        project.write(DESIGN, &text).fires("nothing-parsed").says("not checked").is("nit");
        project.write(DESIGN, text.replace("Late fees", "...")).has_no_new_finding();
        project
            .write(DESIGN, text.replace("cost: ready", "cost: ready | weak"))
            .has_no_new_finding();
    }
}

#[test]
fn unrelated_files_are_no_documents() {
    let project = Project::plain();
    project.write("convergence.json", r#"{"convergence": {"outcome": "diverged", "steps": 40}}"#);
    project.write(
        "docs/design/cache.md",
        "# Cache\n\n## Requirement Convergence\n\nTeams agree.\n\n- AC-1: a\n- AC-1: b\n",
    );
    project.write("docs/design/new.md", COVERED.replace("# Fines", "# [Feature Name] Design"));
    project.write("docs/plans/q3.md", "# Q3\n\n- [ ] P1-T1: Hire\n  - Depends on: P9-T9\n");
    project.write("docs/ui-spec/home.md", "# Home\n\n- AC-001: It loads.\n");
    assert_eq!(project.json("check")["documents"], json!([]));
    project.write("convergence.json", "{").fires("unreadable-file");
}

#[test]
fn markdown_is_judged_only_by_what_it_writes() {
    let project = records();
    let outcome = "A member collects a reserved tool while no volunteer is in the shed.";
    project.edit(DESIGN, outcome, "[one result]").fires("convergence-field").at("[one");
    project.reset().edit(DESIGN, outcome, "").fires("convergence-field").at("Outcome");
    project.reset().delete_line(DESIGN, outcome).fires("convergence-incomplete").says("Outcome");
    project.reset().delete_line(DESIGN, "from a phone").silent();
    project.delete_line(DESIGN, "Cameras").fires("convergence-field").says("non-goals");
    project
        .edit(DESIGN, "- Non-goals:", "- **Non-goals** (asked twice): user confirmed none")
        .silent();
    project.reset().edit(DESIGN, "fields: none", "fields: cost, until the lock is chosen");
    project.fires("convergence-open").at("cost");
    assert_eq!(status(&project, DESIGN)["open_fields"], json!(["cost"]));
}

#[test]
fn a_value_may_follow_its_label_as_a_table_or_a_list() {
    let project = records();
    project.delete_line(DESIGN, "from a phone").delete_line(DESIGN, "Cameras");
    project
        .edit(DESIGN, "- Non-goals:", "- Non-goals:\n\n| Item | Why |\n|-|-|\n| Bells | Loud |\n")
        .silent();
    assert_eq!(status(&project, DESIGN)["excluded"][0]["item"], "Bells");
    project.edit(DESIGN, "fields: none", "fields: No open fields.").silent();
    project.append(DESIGN, "\n### Verification\n\n- AC-001: a unit test\n").silent();
    project.edit(DESIGN, "No open fields.", "outcome, cost");
    assert_eq!(status(&project, DESIGN)["open_fields"], json!(["outcome", "cost"]));
    project
        .reset()
        .edit(PLAN, "on**: P1-T1", "on**:\n    - P1-T9")
        .fires("id-dangling")
        .at("P1-T9");
}

#[test]
fn the_rarer_forms_of_a_design_are_read() {
    let project = Project::plain();
    let design = |body: &str| {
        format!(
            "# Bell design\n\n## Overview\n\n- Outcome: It rings.\n\n## Requirement Boundary\n\n{body}\n\n## Acceptance Criteria\n"
        )
    };
    let table = "| Requirement | State |\n|---|---|\n| Ring | `desired-future` now |\n| Chime | `speculative` |\n\n\
                 Non-goals, as the user gave them:\n\n- Music\n\nCost, roughly: **Medium**";
    project.write(DESIGN, design(table)).silent();
    let excluded = status(&project, DESIGN)["excluded"].clone();
    assert_eq!([&excluded[0]["item"], &excluded[1]["item"]], ["Music", "Chime"]);
    project.edit(DESIGN, "`speculative`", "maybe").fires("convergence-field").at("maybe");
    for body in
        ["In scope: a bell.\n\nOut of scope: music.", "N/A — reverse-engineered as-is document"]
    {
        assert_eq!(status(project.write(DESIGN, design(body)).silent(), DESIGN)["converged"], true);
    }
    let small = "# Fix\n\n## Governing Sources\n\n- Confirmed outcome: TBD\n- Open fields: none\n";
    project.write("docs/plans/tasks/small-fix.md", small).fires("convergence-field").at("TBD");
}

#[test]
fn a_covering_prd_is_followed_wherever_it_stands() {
    let project = Project::plain();
    project.write(DESIGN, COVERED).write("product/fines.md", CARRIER).silent();
    let status = status(&project, DESIGN);
    assert_eq!(
        [&status["outcome"], &status["excluded"][0]["item"]],
        ["Fewer late loans.", "Bailiffs"]
    );
    for (from, to) in
        [("out-of-scope", "never"), ("user", "boss"), ("Fewer late loans.", "[Outcome]")]
    {
        project
            .write("product/fines.md", CARRIER.replace(from, to))
            .fires("convergence-field")
            .at(to);
    }
    let unnamed = |prd: &str| {
        let text = format!("# A\n\n### Requirement Convergence\n\nN/A — covered by PRD {prd}\n");
        project.write("product/fines.md", CARRIER).write(DESIGN, text)
    };
    unnamed("<path>").fires("convergence-field").is("major");
    unnamed("of May").fires("convergence-field").is("nit");
    unnamed("gone.mdがカバー").fires("convergence-carrier");
    project
        .write(DESIGN, COVERED)
        .remove("product")
        .fires("convergence-carrier")
        .at("product/fines.md");
}

#[test]
fn a_carrier_label_is_a_link_only_when_it_opens_with_a_path() {
    let project = records();
    project.edit(DESIGN, "embedded record", "`docs/prd/doors.md`").fires("convergence-carrier");
    project
        .reset()
        .edit(DESIGN, "embedded record", "this file, as `docs/prd/doors.md` is unwritten")
        .silent();
    project.reset().edit(PLAN, "doors.md`", "doors.md` (replaces `docs/design/old.md`)").silent();
    project.reset().remove(DESIGN).fires("convergence-carrier").at("docs/design");
}

#[test]
fn criteria_are_defined_once_and_cited_across_files() {
    let project = records();
    project.append(DESIGN, "- **AC-002** — Again.\n").fires("id-duplicate");
    project.reset().append(DESIGN, "\n## Tests\n\n- AC-002: by the door rig\n").silent();
    project
        .reset()
        .edit(PLAN, "AC-002", "AC-002 to AC-040")
        .fires("id-unresolved")
        .at("AC-040")
        .is("nit");
    project
        .write(
            "docs/ui-spec/keypad.md",
            "# Keypad\n\n| ID | Text |\n|---|---|\n| AC-040 | It beeps |\n",
        )
        .silent();
}

#[test]
fn a_governing_design_of_another_form_raises_nothing() {
    let project = records();
    let text = "# Doors\n\n### REQ 1 Open\n\n- AC-001: a\n- AC-002: b\n- AC-003: c\n- AC-001: tested with AC-900\n";
    project.write(DESIGN, text).commit().run("check --strict").exits(0);
}

#[test]
fn a_plans_dependencies_exist_and_form_no_circle() {
    let project = records();
    project.edit(PLAN, "on**: P1-T1", "on**: P1-T7").fires("id-dangling").at("P1-T7");
    project.reset().edit(PLAN, "on**: none", "on**: P1-T2").fires("task-cycle");
    project
        .reset()
        .edit(PLAN, "P1-T2:", "P1-T1:")
        .delete_line(PLAN, "on**: P1")
        .fires("id-duplicate");
    project.reset().append(PLAN, "\n## Progress\n\n- [x] P1-T1 verified\n").silent();
}

#[test]
fn a_trd_may_name_a_design_as_its_source() {
    let trd =
        format!("# Doors\n\n**PRD Reference:** {DESIGN}\n\n- [ ] **TRD-001**: Wire the latches\n");
    records().write("docs/TRD/doors.md", trd).silent();
}

#[test]
fn a_design_may_cite_the_criteria_of_any_document_that_it_names() {
    let project = records();
    project.write("notes/core.md", "# Core\n\n- AC-062: Failures are retried.\n");
    project.append(DESIGN, "\nRetries follow AC-062.\n").fires("id-unresolved");
    project.append(DESIGN, "See [the core](../../notes/core.md).\n").silent();
}

#[test]
fn remarks_and_paragraphs_raise_nothing() {
    let project = records();
    project.edit(PLAN, "on**: P1-T1", "on**: P1-T1 (beside P1-T2)").silent();
    project
        .edit(DESIGN, "- Outcome: A member", "**Outcome**:\n\nTODO lists aside, a member")
        .silent();
}

#[test]
fn other_softwares_convergence_files_do_not_block() {
    let project = records();
    project
        .write("deploy/convergence-job.yaml", "kind: Job\n---\nkind: Service\n")
        .fires("unreadable-file")
        .is("nit");
    project.reset().append(RECORD, "cost: [\n").fires("unreadable-file").is("critical");
}

#[test]
fn a_prd_may_list_its_exclusions_with_their_origins() {
    const PRD: &str = "docs/prd/fines.md";
    let project = Project::plain();
    let excluding = |item: &str| {
        let text = format!(
            "# PRD: Fines\n\n### MVP\n\n### Out of Scope\n\n- {item}\n\n## Success Criteria\n\n**Outcome**: Fewer late loans.\n"
        );
        project.write(PRD, text)
    };
    for (item, expected) in [
        ("Bailiffs (Origin: user)", json!("Bailiffs")),
        ("Bailiffs – **Origin**: `analysis`", json!("Bailiffs")),
        ("Bailiffs [Origin: user]", json!("Bailiffs")),
        ("Sending Allow-Origin: any", json!("Sending Allow-Origin: any")),
        ("None", Value::Null),
    ] {
        assert_eq!(status(excluding(item).silent(), PRD)["excluded"][0]["item"], expected);
    }
    excluding("Bailiffs — Origin: boss").fires("convergence-field").at("boss");
    excluding("[Capability] — Origin: user").fires("convergence-field").says("placeholder");
}

#[test]
fn only_an_exempt_design_needs_neither_a_prd_nor_labels() {
    let project = Project::plain();
    let carried = |reason: &str| {
        let labels = format!("- Convergence carrier: N/A — {reason}\n- Open fields: none\n");
        project.write(DESIGN, format!("# Bell\n\n## Requirement Boundary\n\n{labels}"))
    };
    carried("reverse-engineered as-is document").silent();
    carried("Reverse engineered from the firmware").silent();
    carried("convergence was not part of this update").silent();
    carried("リバースエンジニアリングによる文書").silent();
    assert_eq!(carried("none was written").new_rules(""), ["convergence-incomplete"; 2]);
}

#[test]
fn older_and_shorter_costs_pass() {
    let project = records();
    project.edit(RECORD, "- { kind", "- No till exists\n      - { kind").silent();
    project.edit(RECORD, "band: moderate", "estimate: a week\n    rationale: one form");
    project.fires("convergence-field").is("nit").says("older form");
}

#[test]
fn what_keeps_a_record_from_being_read_is_named() {
    let project = records();
    project.edit(RECORD, "[Late fees]", "&own [*own]").fires("unreadable-file").at("*own");
    project
        .reset()
        .edit(RECORD, "[Late fees]", "{ a: b }")
        .fires("convergence-field")
        .says("a map");
    project.reset().write("a.convergence.json", "{“outcome”: 1}");
    project.fires("unreadable-file").says("a typeset quotation mark");
}

#[test]
fn an_included_file_of_any_name_may_be_a_record() {
    let project = Project::plain();
    project.write(".reqgate.yaml", "include: [notes/a.yaml]\n");
    project.write("notes/a.yaml", example(RECORD).replace("cost: ready", "cost: weak"));
    project.fires("convergence-not-converged").at("weak");
}

#[test]
fn labels_may_be_subheadings() {
    let text = "# Bell\n\n## Requirement Convergence\n\n### Outcome\n\nIt rings.\n\n### Non-Goals\n\n- Music\n\n\
                ### Speculative\n\n- Chimes\n\n### Open questions\n\n- Which bell?\n";
    let project = Project::plain();
    project.write(DESIGN, text).fires("convergence-open").at("Which bell?");
    let status = status(&project, DESIGN);
    assert_eq!([&status["outcome"], &status["excluded"][1]["item"]], ["It rings.", "Chimes"]);
}

#[test]
fn a_nested_task_keeps_its_dependencies_to_itself() {
    records()
        .append(PLAN, "- [ ] P1-T3: Fit\n  - [ ] P1-T4: Oil\n    - Depends on: P1-T3\n")
        .silent();
}
