//! Reading PRDs and TRDs, and their rules.

use serde_json::json;

use crate::harness::{PRD, Project, TRD};

fn ids(path: &str, text: &str) -> serde_json::Value {
    Project::plain().write(path, text).json("check")["documents"][0]["ids"].clone()
}

fn documents() -> Project {
    Project::with(&[PRD, TRD])
}

#[test]
fn requirements_and_criteria_are_read_in_every_form() {
    let text = "# Cart\n\n### REQ-001: A\n- AC-001-1: a\n- **AC-001-2:** b\n- **AC-001-3**: c\n- AC-001-10 (new): d\n\n\
                #### REQ-002 (FR1.1): B\n* AC-002.1: e\n\n### REQ-003 -- C\n### 4.2 REQ-NF-001 — D\n### REQ-013b: E\n\
                - AC-013b-1: f\n\n## Limits\n\n| ID | Requirement |\n|---|---|\n| REQ-071 (NFR1) | Fast |\n";
    let expected = "REQ-001 REQ-002 REQ-003 REQ-NF-001 REQ-013b REQ-071 \
                    AC-001-1 AC-001-2 AC-001-3 AC-001-10 AC-002.1 AC-013b-1";
    assert_eq!(ids("prd.md", text), json!(expected.split(' ').collect::<Vec<_>>()));
}

#[test]
fn mentions_code_and_comments_define_nothing() {
    let text = "### REQ-001: A\n\n- AC-001-1: a\n- AC-6.x: legend\n- REQ-002 depends on it\n\n```\n### REQ-003: B\n```\n\n\
                <!--\n### REQ-004: C\n-->\n\n### REQ-NNN: Legend\n\n| ID | Title |\n|---|---|\n| REQ-001 | A |\n\
                | REQ-005 | Gone |\n\n| ID | Title |\n|---|---|\n| REQ-019 | *(Reserved)* |\n\n\
                ## Changelog\n\n- AC-001-1: reworded\n- AC-001-2: dropped for now\n";
    assert_eq!(ids("prd.md", text), json!(["REQ-001", "AC-001-1"]));
}

#[test]
fn tasks_are_read_in_every_form() {
    let text = "- [ ] **TRD-001** (3h): a\n- [x] TRD-002 b\n- [ ] **TRD-003-TEST/TRD-004-TEST**: c\n\n### TRD-001: a\n\n\
                #### TRD-016a: d\n\n**TRD-NF-001: e**\n\n- **TRD-001 through TRD-009**: sprint\n\n# TRD-2026-002: Title\n\n\
                | Task | Hours |\n|---|---|\n| TRD-050 | 2 |\n";
    assert_eq!(
        ids("trd.md", text),
        json!(["TRD-001", "TRD-002", "TRD-003-TEST", "TRD-004-TEST", "TRD-016a", "TRD-NF-001"])
    );
    let tables = "| TRD-001 | Description |\n|---|---|\n| TRD-002 | a |\n\ntext\n\n| TRD-003 | no header | 4h | REQ-001 |\n";
    assert_eq!(ids("trd.md", tables), json!(["TRD-002", "TRD-003"]));
}

#[test]
fn the_prd_link_is_followed_in_every_form() {
    for header in [
        "---\n**PRD Reference: ** reservations.md\n---\n# T",
        "---\nprd_reference: PRD-2026-001\n---\n# T",
        "# T\n\n| Field | Value |\n|---|---|\n| Source PRD | PRD-2026-001 v1.2 (Reservations) |",
        "# T\n\n> **Based on PRD**: [/the PRD](../PRD/reservations.md#top)",
        "# T\n\n- Parent PRD: `docs/PRD/reservations.md` — reservations",
    ] {
        let project = Project::plain();
        let report = project.copy(&[PRD]).write(TRD, header).json("check");
        assert_eq!(
            (&report["documents"][1]["prd"], &report["findings"]),
            (&json!(PRD), &json!([])),
            "{header}"
        );
    }
}

#[test]
fn a_linked_document_is_a_prd_wherever_it_lies() {
    let project = documents();
    project
        .rename(PRD, "product/what we build.md")
        .edit(TRD, PRD, "product/what we build.md")
        .silent();
    project.edit(TRD, "REQ-003]", "REQ-003, REQ-009]").fires("id-dangling").at("REQ-009");
}

#[test]
fn id_duplicate() {
    let project = documents();
    project
        .append(PRD, "- AC-004-1: Given a long queue, then it is capped.\n")
        .fires("id-duplicate")
        .says("AC-004-2");
    project
        .reset()
        .append(TRD, "- [ ] **TRD-003**: Again\n")
        .fires("id-duplicate")
        .at("TRD-003**: Again");
    project.reset().append(TRD, "\n### TRD-003: The same task, in detail\n").silent();
    project.append(PRD, "\n## Acceptance Criteria\n\n### REQ-004: Waiting lists\n").silent();
}

#[test]
fn a_repeat_is_a_duplicate_only_when_it_states_something() {
    let project = documents();
    project
        .append(PRD, "- AC-001-1: Given a long queue, then it is capped.\n")
        .fires("id-duplicate");
    project.reset().append(PRD, "\nRelated:\n\n- AC-001-1: the same day\n").silent();
    project.append(TRD, "\n## Sprint 1\n\n- [ ] **TRD-003**: Send the evening reminder\n").silent();
    project.append(TRD, "- [ ] **TRD-002**: Paint the shed\n").fires("id-duplicate");
    let rounds =
        "# Verification report\n\n- [x] **TRD-001**: failed\n\nAgain:\n\n- [x] **TRD-001**: ok\n";
    let path = "docs/TRD/reservations-verification.md";
    project.reset().write(path, rounds).silent();
    project.write(path, rounds.replace("Verification report", "Review findings")).silent();
    project.write(path, rounds.replace("report", "report export")).fires("id-duplicate");
}

#[test]
fn notes_that_quote_an_id_do_not_define_it_again() {
    let project = documents();
    project
        .append(PRD, "\n**Resolved questions:**\n\n- AC-004-1: confirmed by the committee.\n")
        .silent();
    project
        .append(PRD, "\n## Implementation Status\n\n### REQ-001: Reserve\n\n- AC-001-1: done.\n")
        .silent();
    project.append(TRD, "\n## Sprint Plan\n\n- [ ] **TRD-003**: reminder (2h)\n").silent();
    project.append(TRD, "- [ ] **TRD-002**: Paint [satisfies REQ-001]\n").fires("id-duplicate");
}

#[test]
fn a_header_that_a_formatter_rewrapped_still_names_the_prd() {
    let project = documents();
    for header in ["**Version:** 2 **PRD Reference:** ", "**Version:** 2 **PRD\nReference:**\n"] {
        project.reset().edit(TRD, "**PRD Reference:** ", header).silent();
        project
            .edit(TRD, "[satisfies REQ-003]", "[satisfies REQ-003, REQ-030]")
            .fires("id-dangling");
    }
}

#[test]
fn a_field_may_list_its_values_below_and_ends_where_the_relation_turns() {
    let project = documents();
    for (to, cited) in [
        ("ACs:\n    - AC-003-1\n    - AC-003-9: a text", "AC-003-9"),
        ("ACs: AC-003-1\n  - **Depends on:**\n    - TRD-020", "TRD-020"),
    ] {
        project.reset().edit(TRD, "ACs: AC-003-1", to).fires("id-dangling").at(cited);
    }
    project
        .reset()
        .edit(TRD, "ACs: AC-003-1", "ACs:\n    - AC-003-1\n  - AC-003-9 was dropped")
        .silent();
    for turned in ["— **Blocks:** TRD-002", "Redis. Needed by TRD-002."] {
        let line = format!("AC-001-3\n  - **Dependencies:** {turned}");
        project.reset().edit(TRD, "AC-001-3", &line).silent();
    }
}

#[test]
fn a_table_of_tasks_is_read_beside_a_mention_and_past_a_row_number() {
    let project = documents();
    let header = format!("# TRD\n\nPRD Reference: {PRD}\n\n");
    for body in [
        "| ID | Task | Satisfies |\n|-|-|-|\n| TRD-001 | a | REQ-009 |\n| TRD-002 | b | REQ-002 |\n\n- [ ] TRD-002 is reviewed\n",
        "| # | ID | Task | Satisfies |\n|-|-|-|-|\n| 1 | TRD-001 | a | REQ-009 |\n| 2 | TRD-002 | b | REQ-002 |\n",
    ] {
        let report = project.write(TRD, header.clone() + body).run("check").exits(1);
        report.says("TRD-001 satisfies REQ-009");
    }
}

#[test]
fn id_dangling() {
    let project = documents();
    for (from, to, cited) in [
        ("[satisfies REQ-003]", "`[satisfies REQ-003, REQ-030]`", "REQ-030"),
        ("[verifies TRD-003]", "[verifies TRD-003, TRD-007]", "TRD-007"),
        ("[depends: TRD-002]", "\n  - **Depends:** TRD-020", "TRD-020"),
        ("through AC-001-3", "through AC-001-4", "AC-001-4"),
    ] {
        project.reset().edit(TRD, from, to).fires("id-dangling").at(cited).says("did you mean");
    }
    project.reset().edit(
        TRD,
        "[depends: TRD-002]",
        "[depends: other#TRD-090] [satisfies ARCH, FR-9] as REQ-099 did",
    );
    project
        .edit(TRD, "ACs: AC-003-1", "ACs: AC-003-*, AC-T-009-1")
        .delete_line(PRD, "AC-001-2")
        .silent();
}

#[test]
fn prd_link_broken_is_one_finding() {
    let project = documents();
    project
        .edit(TRD, PRD, "docs/PRD/bookings.md")
        .fires("prd-link-broken")
        .at("docs/PRD/bookings.md");
    project
        .reset()
        .append(TRD, "\n## Example\n\n**PRD Reference:** docs/PRD/example.md\n")
        .silent();
}

#[test]
fn prd_link_moved() {
    let project = documents();
    project
        .rename(PRD, "docs/PRD/completed/reservations.md")
        .fires("prd-link-moved")
        .says("docs/PRD/completed/");
    project.edit(TRD, PRD, "docs/PRD/completed/reservations.md").silent();
}

#[test]
fn prd_link_ambiguous() {
    let project = documents();
    project.write("docs/PRD/billing.md", "# PRD: Billing\n\n**PRD ID:** PRD-2026-001\n").silent();
    project
        .edit(TRD, PRD, "PRD-2026-001")
        .fires("prd-link-ambiguous")
        .says("taking docs/PRD/reservations.md");
}

#[test]
fn prd_link_missing() {
    let project = documents();
    project.edit(TRD, PRD, "N/A (a refactoring)").fires("prd-link-missing");
    project.write(TRD, "# TRD\n\n- [ ] **TRD-001**: Tidy up [satisfies ARCH]\n").silent();
}

#[test]
fn requirement_uncovered() {
    let project = documents();
    project.edit(PRD, "**Priority:** Won't", "").fires("requirement-uncovered").at("REQ-004");
    let second = "**PRD:** PRD-2026-001\n\n- [ ] **TRD-001-TEST**: Queue [satisfies REQ-004]\n";
    project.write("docs/TRD/queues.md", second).silent();
}

#[test]
fn task_untested() {
    let project = documents();
    project.delete_line(TRD, "TRD-003-TEST").fires("task-untested").at("TRD-003");
    project.edit(TRD, "[verifies TRD-002]", "[verifies TRD-002, TRD-003]").silent();
}

#[test]
fn task_cycle() {
    let project = documents();
    project.edit(TRD, "[satisfies REQ-001]", "[satisfies REQ-001] [depends: TRD-003]");
    project.fires("task-cycle").says("TRD-001 → TRD-003 → TRD-002 → TRD-001");
    project.edit(TRD, "[depends: TRD-003]", "[depends: none — runs beside TRD-003]").silent();
    project.edit(TRD, "[depends: TRD-002]", "[depends: TRD-001 through TRD-003]").silent();
}

#[test]
fn conflict_marker_is_one_finding() {
    let project = documents();
    let conflict = "<<<<<<< HEAD\n- AC-004-2: one\n=======\n- AC-004-2: other\n>>>>>>> topic\n";
    project.append(PRD, conflict).fires("conflict-marker").at("<<<<<<<");
    project.reset().append(PRD, &format!("\n```\n{conflict}```\n\nHeading\n=======\n")).silent();
}

#[test]
fn table_row_width() {
    let project = documents();
    let table = "\n## Limits\n\n| ID | Requirement | Priority |\n|---|---|---|\n| REQ-009 | Reads `a|b` | Won't |\n";
    project.append(PRD, table).fires("table-row-width").says("4 cells");
    project
        .edit(PRD, "a|b", "a\\|b")
        .append(PRD, "\n| Term | Meaning |\n|---|---|\n| a | b | c |\n")
        .silent();
}

#[test]
fn nothing_parsed() {
    let project = documents();
    project.write("docs/PRD/fees.md", "# Fees\n\n### REQ 1 Charge them\n").fires("nothing-parsed");
    project
        .write("docs/PRD/fees.md", "# Fees\n\n```\nopen\n\n### REQ-001: Charge them\n")
        .fires("nothing-parsed")
        .says("never closed");
    project.write("docs/PRD/fees.md", "# Fees\n\n### Phase 1 Charge them\n").silent();
}

#[test]
fn unreadable_file_hides_no_other_document_and_echoes_nowhere() {
    let project = documents();
    project.write(PRD, b"# PRD\n\0\0").fires("unreadable-file").says("NUL");
    let checks = project.json("check")["checks"].clone();
    let dangling =
        checks.as_array().unwrap().iter().find(|check| check["rule"] == "id-dangling").unwrap();
    assert_eq!(dangling["status"], "warn");
    project.commit().silent().write(PRD, b"# PRD, edited\n\0").fires("unreadable-file");
    project
        .write(PRD, format!("---\n**Not: ** [yaml\n---\n{}", crate::harness::example(PRD)))
        .silent();
}

#[test]
fn templates_and_agent_instructions_are_not_documents() {
    let project = Project::plain();
    let twice = "### REQ-001: A\n### REQ-001: B\n";
    project
        .write("docs/PRD/new.md", format!("# PRD: [Feature Name]\n{twice}"))
        .write("docs/PRD/prd-template.md", twice);
    project.write(".tools/commands/create-prd.md", twice).write("docs/PRD/AGENTS.md", twice);
    project.run("check").exits(0).says("No artifacts").says("Looked for");
    project.write("docs/PRD/new.md", format!("# [DRAFT] PRD: Cart\n{twice}")).run("check").exits(1);
}

#[test]
fn a_requirement_under_another_heading_is_defined_only_with_criteria() {
    let project = documents();
    project.append(PRD, "\n**REQ-005: Send receipts**\n");
    project.edit(TRD, "[satisfies REQ-003]", "[satisfies REQ-003, REQ-005]");
    assert_eq!(project.new_rules(""), ["nothing-parsed", "id-dangling"]);
    project.append(PRD, "\n- AC-005-1: A receipt is mailed for each loan.\n").silent();
}

#[test]
fn forms_may_be_mixed() {
    let project = documents();
    project.append(PRD, "\n#### AC-004-2: A heading\n\n## Quality\n\n- **REQ-005**: Pages load at once\n\n### Requirement REQ-006: Backups\n");
    project.append(TRD, "- [~] **TRD-004-TEST**: Time it [satisfies REQ-005](3h)\n- **TRD-005-TEST**: Restore [satisfies REQ-006]\n");
    project.edit(TRD, "ACs: AC-003-1", "ACs: AC-003-1, AC-004-2").silent();
    project.append(TRD, "\n### TRD-001: Store\n\n#### TRD-001 Notes\n\n## Release\n\n- [ ] **TRD-001** passes review\n").silent();
    project.append(PRD, "\n## Order\n\n- REQ-001: first\n- REQ-007: dropped\n").silent();
    project.edit(TRD, "REQ-006]", "REQ-006, REQ-007]").fires("id-dangling");
}

#[test]
fn an_annotation_belongs_to_its_task_or_is_said_to_be_unread() {
    let project = documents();
    let with =
        |tasks: &str| project.write(TRD, format!("# T\n\n**PRD Reference:** {PRD}\n\n{tasks}\n"));
    for (tasks, rule, fires) in [
        ("- [ ] Store them [satisfies REQ-001]", "nothing-parsed", true),
        ("| TRD-001 | Store | 4h | REQ-001 | AC-001-9 |", "id-dangling", true),
        ("### TRD-001: Store\n\nIt [satisfies REQ-009]", "id-dangling", true),
        ("### TRD-001: Store\n\n---\n\nIt [satisfies REQ-009]", "id-dangling", false),
        (
            "- [ ] TRD-001: Store [satisfies REQ-001]\n- [ ] TRD-002-TEST: Run",
            "task-untested",
            true,
        ),
        (
            "- [ ] TRD-001: Store [satisfies REQ-001]\n- [ ] TRD-002-TEST: Run [verifies all]",
            "task-untested",
            false,
        ),
    ] {
        assert_eq!(with(tasks).new_rules("").contains(&rule.into()), fires, "{tasks}");
    }
}
