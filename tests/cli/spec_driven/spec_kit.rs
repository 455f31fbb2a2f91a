//! spec-kit's features.

use super::{example, read_as, states};

const SPEC: &str = "specs/001-plot-waitlist/spec.md";
const PLAN: &str = "specs/001-plot-waitlist/plan.md";
const TASKS: &str = "specs/001-plot-waitlist/tasks.md";

#[test]
fn definitions_are_read_in_each_form() {
    let project = example("spec-kit");
    for (path, text, ids) in [
        (
            SPEC,
            "### US1: Join\n\n### SC-01：Fast\n\n- FR-006a [draft]: Queue\n- ~~**FR-035**: Gone~~\n- **A-001**: Plots are equal\n",
            "US1 SC-01 FR-006a FR-035 A-001",
        ),
        (
            SPEC,
            "### ユーザーストーリー 1 - 申込\n\n| ID | 需求 |\n|---|---|\n| FR-001 | 排队 |\n",
            "US1 FR-001",
        ),
        (
            SPEC,
            "### Käyttäjätarina 2 - Liity (Prioriteetti: P1)\n\n- FR-001 to FR-003: see below\n- UTF-8: all text\n",
            "US2",
        ),
        (
            TASKS,
            "- [X] **T001 [P]** Dig\n- [/] T020b Rake\n- [ ] T031-MIN Sow\n- ~~T041~~ Weed\n- T050, T051 can overlap\n",
            "T001 T020b T031-MIN T041",
        ),
        (
            SPEC,
            "### US1: Join\n\nNew:\n**FR-001** Queue\n\n- A note\n**FR-002**: Offer\n\nAs in\n**FR-077** and others.\n",
            "US1 FR-001 FR-002",
        ),
        (TASKS, "## T001: Dig\n\n- [x] T001 is signed off\n\n### T002 [P]: Rake\n", "T001 T002"),
    ] {
        assert_eq!(
            read_as(project.reset().write(path, text), path),
            format!("spec-kit: {ids}"),
            "{text}"
        );
    }
}

#[test]
fn a_tag_of_nothing_blocks_and_prose_only_informs() {
    let project = example("spec-kit");
    project
        .edit(TASKS, "T005 [US2]", "T005 [US2+US3]")
        .fires("id-dangling")
        .at("US3")
        .says("task T005");
    for (text, at) in [
        ("FR-004/009", "009"),
        ("SC-001–SC-003", "SC-003"),
        ("T009", "T009"),
        ("User Story 4", "4"),
    ] {
        project
            .reset()
            .append(PLAN, &format!("\nSee {text}.\n"))
            .fires("id-unresolved")
            .at(at)
            .is("nit");
    }
    let contract = "specs/001-plot-waitlist/contracts/api.md";
    project.reset().write(contract, "Serves FR-008.\n").fires("id-unresolved").at("FR-008");
}

#[test]
fn other_features_notes_and_placeholders_pass() {
    let project = example("spec-kit");
    let prose = "\nAs in 051 SC-008.\n\nSee FR-020 of 002-rent-roll.\n\nFR-009 was removed.\n\nT5 and SHA-256.\n";
    project.append(PLAN, prose).append(TASKS, "- [ ] TXXX [USn] [US-Polish] Tidy\n").silent();
}

#[test]
fn a_second_definition_is_a_duplicate_and_a_summary_is_not() {
    let project = example("spec-kit");
    project.edit(TASKS, "\n## Phase 2", "- [x] T001 passes\n\n## Phase 2");
    project.append(TASKS, "\n## Left to do\n\n- [ ] T005 Expire unanswered invitations\n");
    project.append(SPEC, "\n## Coverage\n\n| FR | Story |\n|---|---|\n| FR-001 | US1 |\n").silent();
    let again = "- **FR-004**: Rent MUST be paid before keys are handed out.\n\n## Success";
    project.edit(SPEC, "\n## Success", again).fires("id-duplicate").at("FR-004**: Rent");
}

#[test]
fn only_an_open_question_needs_clarification() {
    let project = example("spec-kit");
    let settled =
        "\n- [x] No [NEEDS CLARIFICATION] markers remain\n- ~~[NEEDS CLARIFICATION: who pays?]~~\n";
    project
        .append(SPEC, settled)
        .append(PLAN, "\n[NEEDS CLARIFICATION: which database?]\n")
        .silent();
    let finding = project
        .edit(SPEC, "each household.", "each household. [NEEDS CLARIFICATION: or person?]")
        .fires("needs-clarification");
    assert_eq!(finding.says("or person?").value["ids"][0], "FR-001");
}

#[test]
fn a_story_needs_a_task_and_a_requirement_does_not() {
    let project = example("spec-kit");
    project
        .append(SPEC, "- **SC-002**: Nine in ten applicants finish the form unaided.\n")
        .silent();
    project
        .append(SPEC, "\n### User Story 3 - Leave the queue (Priority: P3)\n")
        .fires("requirement-uncovered")
        .says("US3");
    project.remove(TASKS).silent();
}

#[test]
fn status_has_the_stories_and_what_tasks_cite() {
    let expected =
        ["US1 CLAIMED", "US2 IN PROGRESS", "FR-001 CLAIMED", "FR-002 CLAIMED", "FR-004 PENDING"];
    assert_eq!(states(&example("spec-kit"), "spec_kit"), expected);
}

#[test]
fn windows_1252_and_a_checklist_are_read() {
    let (project, checklist) =
        (example("spec-kit"), "specs/001-plot-waitlist/checklists/requirements.md");
    project.write(SPEC, [project.read(SPEC).as_bytes(), b"\nCaf\xe9 hours apply.\n"].concat());
    project.write(checklist, "- [x] CHK001 Is Spec §FR-001 clear?\n").silent();
    assert_eq!(read_as(&project, SPEC), "spec-kit: US1 US2 FR-001 FR-002 FR-003 FR-004 SC-001");
    assert_eq!(read_as(&project, checklist), "spec-kit:");
}

#[test]
fn an_archived_feature_brings_nothing_new() {
    example("spec-kit")
        .rename("specs/001-plot-waitlist", "specs/archive/001-plot-waitlist")
        .silent();
}

#[test]
fn a_shift_is_followed_into_tags_and_short_lists() {
    let project = example("spec-kit");
    project.edit(SPEC, "### User Story 2", "### User Story 2 - Pay rent (Priority: P2)\n\nTenants settle up yearly.\n\n### User Story 3");
    project.edit(SPEC, "FR-004", "FR-005").edit(
        SPEC,
        "- **FR-003**",
        "- **FR-003**: Rent MUST be due in March.\n- **FR-004**",
    );
    project.run("check").exits(1).says("id-renumbered");
    project.run("check --fix").exits(0);
    assert!(project.read(TASKS).contains("T005 [US3] Expire unanswered invitations (FR-005)"));
    assert!(project.read(TASKS).contains("Phase 3: User Story 3"));
    assert!(project.read(PLAN).contains("(FR-004/FR-005)"));
}
