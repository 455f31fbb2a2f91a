//! Which IDs of other schemes are requirements, and which files are left alone.

use super::{committed, read_in, reads, swap};
use crate::harness::Project;

const SRS: &str = "docs/requirements.md";

#[test]
fn each_form_is_read_and_guarded() {
    let (one, two) = ("Doors open at six in the morning", "Late fees grow with every day");
    for form in [
        "### 3.1 ✅ ID — TEXT\n",
        "### ID\u{3000}TEXT\n",
        "### ID\n\nTEXT\n",
        "| **ID** | SYS-9 | TEXT | Must |\n",
        "- [x] **ID**: TEXT\n",
        "- **ID MUST**: TEXT\n",
        "1. `ID` TEXT\n",
        "**ID** (SHOULD): TEXT\n\n",
        "**ID**\n\nTEXT\n\n",
    ] {
        let line = |id, text| form.replace("ID", id).replace("TEXT", text);
        let header = if form.starts_with('|') {
            "| Nr | Parent | Wortlaut | Prio |\n|-|-|-|-|\n"
        } else {
            ""
        };
        let text = format!(
            "# Shed\n\n## Functional requirements\n\n{header}{}{}",
            line("FR-1.1", one),
            line("FR-1.2", two)
        );
        let project = committed(&[(SRS, &text)]);
        let report = project.json("check");
        assert_eq!(report["documents"][0]["kind"], "requirements");
        assert_eq!(read_in(&report, SRS).unwrap(), "FR-1.1 FR-1.2", "{form}");
        swap(&project, SRS, "FR-1.1", "FR-1.2").fires("id-renumbered");
    }
}

#[test]
fn the_heading_tells_a_requirement_from_a_risk() {
    let text = "# Shed\n\n## Requirements\n\n- R1: Doors open at six\n- R2: Fees grow\n\n\
                ## Risks\n\n- R1: Nobody comes\n- R3: It rains\n\n## Goals\n\n- G-1: Growth\n- G-2: Fame\n";
    reads("docs/PRD.md", text, "R1 R2");
    reads(
        "docs/requisitos.md",
        "## Regras de negócio\n\n- RN-01: Só sócios\n- RN-02: Sem multa\n",
        "RN-01 RN-02",
    );
    reads(
        "docs/設計.md",
        "## 機能要件\n\n- FR-01：扉が開く\n- FR-02：料金が増える\n",
        "FR-01 FR-02",
    );
}

#[test]
fn a_project_may_use_its_own_words() {
    let text = "# Shed\n\n## v1 Requirements\n\n### Doors\n\n- [x] **DOOR-01**: Opens\n- [ ] **DOOR-02**: Shuts\n\n\
                ### Tasks\n\n- [ ] **TASK-01**: A member lists chores\n\n### Keys\n\n- [ ] **KEY-14**: Turns\n\n\
                ## Traceability\n\n| Requirement | Phase |\n|-|-|\n| DOOR-01 | 1 |\n";
    reads(".planning/REQUIREMENTS.md", text, "DOOR-01 DOOR-02 TASK-01 KEY-14");
}

#[test]
fn a_feature_may_be_named_as_a_recap_is() {
    for heading in [
        "Task management",
        "Dependencies",
        "Summary",
        "Version history",
        "Coverage",
        "Plan changes",
    ] {
        let text = format!(
            "# Shed\n\n## Doors\n\n- FR-1: Opens\n\n## {heading}\n\n- FR-2: A member can see them\n"
        );
        reads(SRS, &text, "FR-1 FR-2");
    }
}

#[test]
fn what_only_has_the_shape_defines_nothing() {
    let others = "- UTF-8: text\n- UTF-16: wide\n- CVE-2024-1: patched\n- ADR-001: Rust\n- ADR-002: Git\n\
                  - RTX-3060: fast\n- RTX-4090: faster\n- SHED-482: ticket\n- SHED-517: ticket\n- S3: storage\n\
                  - EC2: hosts\n- V1: first\n- V2: second\n- TASK-1: do\n- TASK-2: redo\n- UC-001: [Title]\n";
    let report = Project::plain()
        .write(SRS, format!("## Requirements\n\n- FR-1: Opens\n{others}"))
        .json("check");
    assert_eq!(read_in(&report, SRS).unwrap(), "FR-1");
    reads("README.md", &format!("# Shed\n\n## Requirements\n\n{others}"), "");
    let real = "## Requirements\n\n- FR-1: Opens\n- FR-2: Shuts\n";
    for path in [
        "CHANGELOG.md",
        "docs/adr/0001-doors.md",
        "docs/audit.md",
        "docs/tasks.md",
        "templates/srs.md",
    ] {
        reads(path, real, "");
    }
    reads("docs/doors.md", real, "FR-1 FR-2");
    reads("docs/doors.md", &real.replace("Requirements", "Findings"), "");
}

#[test]
fn prefixes_overrule_the_guess() {
    let project = Project::plain();
    project.write("docs/safety.md", "## Risks\n\n- HAZ-400: Fingers are caught\n");
    project.write(SRS, "## Requirements\n\n- FR-1: Opens\n- JIRA-1: a\n- JIRA-2: b\n");
    let read = |report| (read_in(&report, "docs/safety.md"), read_in(&report, SRS).unwrap());
    assert_eq!(read(project.json("check")), (None, "FR-1 JIRA-1 JIRA-2".into()));
    project.write(".reqgate.yaml", "prefixes: [HAZ]\nignore-prefixes: [JIRA]\n");
    assert_eq!(read(project.json("check")), (Some("HAZ-400".into()), "FR-1".into()));
}

#[test]
fn only_a_repeat_that_states_something_new_is_a_duplicate() {
    let text = "# Shed\n\n## Requirements\n\n### Doors\n\n- FR-1: Doors open at six daily\n- FR-2: Keys turn to the left\n\n\
                ### Fees\n\n- FR-3: Late fees grow every day\n";
    let project = committed(&[(SRS, text)]);
    project.append(SRS, "- FR-3: Receipts go out by mail\n").fires("id-duplicate");
    project.reset().append(SRS, "- FR-2: Receipts go out by mail\n").fires("id-duplicate");
    project
        .reset()
        .append(
            SRS,
            "\n### Checks\n\n- FR-1: Try the handle at dawn\n- FR-2: Use the spare from the desk\n",
        )
        .silent();
    project.append(SRS, "\n| ID | Test |\n|-|-|\n| FR-1 | door_test |\n\n## Detail\n\n### FR-3: Late fees grow every day\n").silent();
}

#[test]
fn a_design_that_restates_requirements_cites_them() {
    let list =
        "## Requirements\n\n- FR-1: Doors open at six daily\n- FR-2: Late fees grow every day\n";
    let project = Project::plain();
    let report = project.write(SRS, list).write("docs/design.md", list).json("check");
    assert_eq!(read_in(&report, "docs/design.md").unwrap(), "");
    let own = "## Requirements\n\n- FR-1: Backups run nightly\n- FR-2: Logs rotate weekly\n";
    let report = project.write("docs/design.md", own).json("check");
    assert_eq!(read_in(&report, "docs/design.md").unwrap(), "FR-1 FR-2");
}

#[test]
fn a_document_of_requirements_that_cannot_be_read_says_so() {
    let project = Project::plain();
    project.write(SRS, "# Shed\n\n<!--\n\n- FR-1: Opens\n- FR-2: Shuts\n").fires("nothing-parsed");
    project.write(SRS, b"- FR-1: Opens\n\0").fires("unreadable-file").is("critical");
}

#[test]
fn another_priority_is_another_meaning() {
    let text = "## Requirements\n\n### FR-1: Doors (P1)\n\n- AC-1: They open at six\n\n\
                ## Future requirements\n\n- FR-2: Late fees grow every day\n";
    let project = committed(&[(SRS, text)]);
    project.edit(SRS, "(P1)", "(P3)").fires("id-meaning-changed").says("P3");
}

#[test]
fn an_id_may_stand_in_a_later_column_or_in_a_field() {
    let text = "# Shed\n\n## Requirements\n\n| Prio | ID | Text |\n|-|-|-|\n| P0 | FR-1 | Opens |\n\n\
                ### Locking\n\n**ID:** FR-2\n\n### Paying\n\n| ID | FR-3 |\n|-|-|\n| Description | By card |\n\n\
                ### Others\n\n- **FR-4** `shed open` unlocks\n- **[FR-5]** keys turn\n";
    reads(SRS, text, "FR-1 FR-2 FR-3 FR-4 FR-5");
}

#[test]
fn a_table_of_statements_is_no_matrix_and_a_second_list_no_duplicate() {
    let text = "# Shed\n\n## Requirements\n\n- FR-1: Doors open at six daily\n- FR-2: Keys turn to the left\n\n\
                The committee had its reasons for each.\n\n- FR-1: Members work early shifts\n- FR-2: The old locks did too\n\n\
                ### Data mapping\n\n| ID | Requirement |\n|-|-|\n| FR-3 | Fields map by name |\n";
    reads(SRS, text, "FR-1 FR-2 FR-3");
}
