//! Kiro's requirements, whose criteria are places in a list.

use super::{committed, example, read_as, states};

const FOLDER: &str = ".kiro/specs/seed-library";
const REQUIREMENTS: &str = ".kiro/specs/seed-library/requirements.md";
const DESIGN: &str = ".kiro/specs/seed-library/design.md";
const TASKS: &str = ".kiro/specs/seed-library/tasks.md";

#[test]
fn criteria_are_read_in_each_form() {
    let project = example("kiro");
    for (text, ids) in [
        (
            "### Requirement 1\n\n#### Why\n\n1. Old\n2. Slow\n3. Dear\n\n**Acceptance Criteria:**\n1. Ask\n   1. Nested\n\n1. Tell\n",
            "1 1.1 1.2",
        ),
        (
            "### 要件1：貸出\n\n#### 受け入れ基準\n\n1. 記録する\n2. 拒否する\n\n注記\n\n1. 別の話\n",
            "1 1.1 1.2",
        ),
        (
            "### Requisito 2 — Préstamo\n\n#### Criterios de Aceptación\n\n- 2.1 Anota\n- 2.3 Rechaza\n",
            "2 2.1 2.3",
        ),
        ("### 需求 0\n\n#### 验收标准\n\n0.1. 记录\n0.2. 拒绝\n", "0 0.1 0.2"),
        (
            "### Vaatimus 1: Laina\n\n#### Ehdot\n\n1. Kirjaa\n\n### Vaatimus 2: Palautus\n\n1. Tulosta\n",
            "1 1.1 2 2.1",
        ),
        (
            "## 1. Scope\n\n1. Seeds\n\n## 2. Needs\n\n### 1 Borrow\n\n#### Acceptance Criteria\n\n1. Record\n",
            "1 1.1",
        ),
        (
            "### FR-1: Borrow\n\n#### Acceptance Criteria\n\n1. Record\n\n### NFR-1: Speed\n\n#### Acceptance Criteria\n\n1. Hurry\n",
            "1 1.1 NFR-1 NFR-1.1",
        ),
        (
            "### Requirement 1\n\n#### Acceptance Criteria\n\n- Lend\n  - by day\n- Count\n",
            "1 1.1 1.2",
        ),
        ("### Requirement 1\n\n#### Acceptance Criteria\n\n- When asked\n- Then it lends\n", "1"),
        (
            "### Requirement 1\n\n#### Acceptance Criteria\n\n1. 2.5 seconds is the limit\n2. Second\n4. Fourth\n",
            "1 1.1 1.2 1.4",
        ),
        (
            "### Requirement 1\n\n#### Acceptance Criteria\n\n13. One\n15. Two\n14. Three\n",
            "1 1.13 1.15 1.14",
        ),
        (
            "### Requirement 1\n\n#### Acceptance Criteria\n\n1. One\n10. Two\n2. Three\n2. Four\n",
            "1 1.1 1.10 1.2 1.3",
        ),
        (
            "### Requirement 1\n\n#### Acceptance Criteria\n\n1. One\n1a. Inserted\n\n**Errors**\n2. Two\n3. Three\n",
            "1 1.1 1.1a 1.2 1.3",
        ),
        (
            "### Requirement 2\n\n#### Acceptance Criteria\n\n2.1 the desk shall lend\n2.2 It waits\n2.5 seconds at most\n",
            "2 2.1 2.2",
        ),
        (
            "### Requirement 1\n\n#### Acceptance Criteria\n\n1. One\n\n### Requirement 1 in short\n\n1. Lend\n2. Count\n",
            "1 1.1",
        ),
    ] {
        assert_eq!(
            read_as(project.write(REQUIREMENTS, text), REQUIREMENTS),
            format!("kiro: {ids}"),
            "{text}"
        );
    }
}

#[test]
fn a_half_written_spec_passes_unless_it_hides_criteria() {
    let (project, draft) = (example("kiro"), ".kiro/specs/swap-day/requirements.md");
    project
        .write(draft, "# Requirements Document\n\n### Requirement 1\n\n#### Acceptance Criteria\n")
        .silent();
    project
        .write(draft, "## Stalls\n\n**Acceptance Criteria:**\n\n1. Each has a table\n")
        .fires("nothing-parsed")
        .is("nit");
}

#[test]
fn a_bug_is_read_and_cited() {
    let (bug, tasks) = (".kiro/specs/leak/bugfix.md", ".kiro/specs/leak/tasks.md");
    let project = committed(&[(
        bug,
        "### Current Behavior\n\n1.1 WHEN wet THEN it rots\n\n### Expected Behavior\n\n2.1 WHEN wet THEN it SHALL dry\n",
    )]);
    assert_eq!(read_as(&project, bug), "kiro: 1.1 2.1");
    project
        .write(tasks, "- [ ] 1. Dry it\n  - _Requirements: 1.1, 2.1, 2.2_\n")
        .fires("id-dangling")
        .at("2.2");
}

#[test]
fn citations_that_may_mean_a_bug_or_a_requirement_are_said_to_be_unchecked() {
    let project = example("kiro");
    let bug = "### Current Behavior\n\n1.1 WHEN wet THEN it rots\n";
    project.write(".kiro/specs/leak/bugfix.md", bug).silent();
    project.write(&format!("{FOLDER}/bugfix.md"), bug);
    project.fires("nothing-parsed").is("nit").says("citations are not checked");
}

#[test]
fn a_moved_root_is_known_by_its_content() {
    let project = example("kiro");
    project.rename(FOLDER, "docs/specs/seeds").commit();
    project
        .edit("docs/specs/seeds/tasks.md", ": 2.2_", ": 2.2, 2.3_")
        .fires("id-dangling")
        .at("2.3");
}

#[test]
fn a_structured_citation_of_nothing_blocks() {
    let project = example("kiro");
    for (path, text, at) in [
        (TASKS, "  - _Requirements: 1.1 (in part), 1.4_\n", "1.4"),
        (TASKS, "  - _需求: 2.1〜2.5_\n", "2.5"),
        (TASKS, "  - _Requirements:_ 3, 4\n", "4"),
        (DESIGN, "\n**Validates: Requirements 1.1, 3.2**\n", "3.2"),
        (DESIGN, "\n| Field | Detail |\n|---|---|\n| Requirements | 9.1 |\n", "9.1"),
    ] {
        project.reset().append(path, text).fires("id-dangling").at(at).is("major");
    }
    project
        .reset()
        .append(DESIGN, "\nRequirement 2.7 needs a printer.\n")
        .fires("id-unresolved")
        .at("2.7")
        .is("nit");
}

#[test]
fn numbers_that_only_look_like_criteria_pass() {
    let project = example("kiro");
    project
        .append(TASKS, "- [-] 9.9 Use Python 3.11\n  - _Depends: 8.8_\n  - _Requirements: All_\n");
    project.append(DESIGN, "\nRequirements: 16 GB of disk\n\n| Task | Note |\n|---|---|\n| 7.7 | ~~Requirement 8~~ |\n");
    project
        .append(DESIGN, "\nRequirement 9 was removed.\n\nIt feeds Requirement 7 of tool-shed.\n");
    project.write(
        ".kiro/specs/tool-shed/design.md",
        "# Only a design so far\n\n**Validates: Requirements 1.1**\n",
    );
    project.silent();
}

#[test]
fn a_repeated_heading_is_one_duplicate() {
    let project = example("kiro");
    let again = "\n### Requirement 3: Swap days\n\n#### Acceptance Criteria\n\n1. WHEN a fair opens THEN stalls SHALL be listed\n";
    project.append(REQUIREMENTS, again).fires("id-duplicate").at("3: Swap");
}

#[test]
fn a_requirement_is_uncovered_only_once_tasks_cite_any() {
    let project = example("kiro");
    project.delete_line(TASKS, "_Requirements: 3_").fires("requirement-uncovered").at("3: Retire");
    project.delete_line(TASKS, "_Requirements").silent();
    assert_eq!(states(&project, "kiro"), ["1 NOT TRACED", "2 NOT TRACED", "3 NOT TRACED"]);
}

#[test]
fn ticked_boxes_are_a_claim() {
    let project = example("kiro");
    assert_eq!(states(&project, "kiro"), ["1 CLAIMED", "2 IN PROGRESS", "3 PENDING"]);
    project.run("status seed-library").says("optional and open: 1.3").says("3/3");
}

#[test]
fn an_archived_spec_brings_nothing_new() {
    let project = example("kiro");
    project.append(TASKS, "  - _Requirements: 8.1_\n").commit();
    project.rename(FOLDER, ".kiro/specs/completed/seed-library").silent();
}

#[test]
fn damaged_requirements_are_reported_and_their_citations_are_not() {
    let project = example("kiro");
    project.write(REQUIREMENTS, b"# \xc3\xa9\n\xff\n").fires("unreadable-file");
}

const SECOND: &str = "2. IF a member already holds";
const INSERTED: &str =
    "2. WHILE the shed is locked the kiosk SHALL sleep\n3. IF a member already holds";

#[test]
fn an_inserted_criterion_blocks_until_its_citations_follow() {
    let project = example("kiro");
    project.edit(REQUIREMENTS, SECOND, INSERTED).run("check").exits(1).says("id-renumbered");
    project.run("check --fix").exits(0);
    assert!(
        project.read(TASKS).contains("1.2 Count what each member holds\n  - _Requirements: 1.3_")
    );
    assert!(project.read(TASKS).contains("_Requirements: 1.1, 1.4_"));
    assert!(project.read(DESIGN).contains("| 1.1, 1.3-1.4 |"));
    project.fires("id-moved").is("nit");
}

#[test]
fn a_row_says_that_its_citation_is_stale() {
    let project = example("kiro");
    let marks = || {
        super::items(&project.json("status")["kiro"][0]["rows"])
            .map(|row| row["stale"] == true)
            .collect::<Vec<_>>()
    };
    project.edit(REQUIREMENTS, SECOND, INSERTED).commit();
    assert_eq!(marks(), [true, false, false]);
    project.run("status").says("CLAIMED (stale)").says("tasks.md:7");
    project.run("audit --fix");
    assert_eq!(marks(), [false; 3]);
}

#[test]
fn non_functional_requirements_are_counted_and_cited_apart() {
    let project = example("kiro");
    let speed = "\n### NFR 1: Speed\n\n#### Acceptance Criteria\n\n1.1 Pages load quickly\n1.2 Search answers at once\n";
    project.append(REQUIREMENTS, speed).append(TASKS, "  - _Requirements: NFR 1.2, AC 1.2_\n");
    project
        .silent()
        .commit()
        .run(&format!("history {REQUIREMENTS} NFR-1.2"))
        .says("Search answers");
    project.edit(REQUIREMENTS, "1.2 Search", "1.2 Fonts are large\n1.3 Search");
    project.run("check --fix").exits(0);
    assert!(project.read(TASKS).ends_with("NFR 1.3, AC 1.2_\n"));
}

#[test]
fn where_renumbering_is_forbidden_a_list_is_put_back_by_hand() {
    let project = example("kiro");
    project.write(".reqgate.yaml", "renumbering: forbid\n").commit();
    let finding = project.edit(REQUIREMENTS, SECOND, INSERTED).fires("id-renumbered");
    assert_eq!(finding.says("back in their order").value["fixable"], false);
}
