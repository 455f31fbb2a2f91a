//! BMAD's PRDs, epics and stories.

use super::{committed, read_as, states};
use crate::harness::Project;

const PRD: &str = "_bmad-output/planning-artifacts/prd.md";
const EPICS: &str = "_bmad-output/planning-artifacts/epics.md";
const STORY: &str = "_bmad-output/implementation-artifacts/1-1-book-a-kiln.md";
const SPRINT: &str = "_bmad-output/implementation-artifacts/sprint-status.yaml";

const PRD_TEXT: &str = "# Pottery studio\n\n## Functional Requirements\n\n- **FR1:** A potter can book a kiln shelf\n- **FR2:** Staff can publish the firing calendar\n- **FR3:** Glaze stock is counted weekly\n";
const EPICS_TEXT: &str = "# Epics\n\nFR1: A potter can book a kiln shelf\n\nFR1: Epic 1 - booking\n\n## Epic List\n\n### Epic 1: Firing\n\n### Epic 2: Calendar\n\n**FRs covered:** FR2\n\n## Epic 1: Firing\n\n### Story 1.1: Book a kiln\n\nA potter reserves room for pots.\n\n**Acceptance Criteria:**\n\n## Epic 2: Calendar\n\n### Story 2.1: Publish dates\n\nStaff announce when each firing starts.\n";
const CRITERIA: &str =
    "1. A free shelf can be reserved\n2. Double bookings are refused with a reason\n";
const TASKS: &str =
    "- [x] Task 1: Store reservations (AC: #1)\n- [x] Task 2: Detect clashes (AC: 2)\n";

fn story(criteria: &str, tasks: &str) -> String {
    format!(
        "# Story 1.1: Book a kiln\n\nStatus: review\n\n## Acceptance Criteria\n\n{criteria}\n## Tasks / Subtasks\n\n{tasks}"
    )
}

fn project() -> Project {
    let sprint = "development_status:\n  epic-1: in-progress\n  1-1-book-a-kiln: review\n  2-1-publish-dates: backlog\n";
    committed(&[
        (PRD, PRD_TEXT),
        (EPICS, EPICS_TEXT),
        (STORY, &story(CRITERIA, TASKS)),
        (SPRINT, sprint),
    ])
}

#[test]
fn copies_define_nothing() {
    let project = project();
    project.run("check").says("no findings");
    assert_eq!(read_as(&project, PRD), "bmad: FR1 FR2 FR3");
    assert_eq!(read_as(&project, EPICS), "bmad: Epic 1 1.1 Epic 2 2.1");
}

#[test]
fn criteria_are_read_in_each_form() {
    let project = project();
    for (criteria, ids) in [
        (CRITERIA, "AC1 AC2"),
        ("**AC1:** given a shelf\n\n**AC2** given a clash\n\nAC1 matters most.\n", "AC1 AC2"),
        ("1. **AC1: Reserve**\n2. **AC2: Refuse**\n", "AC1 AC2"),
        ("**AC1 — Reserve:**\nGiven a shelf\n\n**AC2 — Refuse:**\n", "AC1 AC2"),
        ("### AC 1: Reserve\n\n1. Pick\n\n### AC 2: Refuse\n\n1. Say why\n", "AC1 AC2"),
        ("- [ ] AC 1: Reserve\n- [ ] AC 2: Refuse\n\n### Checked\n\n- [x] AC 1: Seen\n", "AC1 AC2"),
        ("1. **1.1.1:** Reserve\n2. **1.1.2:** Refuse\n", "1.1.1 1.1.2"),
    ] {
        project.write(STORY, story(criteria, TASKS) + "\n## Review\n\n- AC1: Fine\n");
        assert_eq!(read_as(&project, STORY), format!("bmad: {ids}"), "{criteria}");
        project.run("status").says("2/2             2/2");
    }
}

#[test]
fn a_task_that_cites_no_criterion_blocks() {
    let project = project();
    project.append(STORY, "- [x] Task 3: Test (AC: all), as Story 2.1 did for AC7\n").silent();
    project
        .append(STORY, "- [x] Task 4: Notify (AC: 1-3)\n")
        .fires("id-dangling")
        .at("3)")
        .says("task 4");
    project.reset().append(STORY, "\nThis serves FR9.\n").fires("id-unresolved").at("FR9");
}

#[test]
fn criteria_without_numbers_are_said_to_be_unread() {
    let project = project();
    let steps = story("**Given** a shelf\n**Then** it is held\n", TASKS).replace("1.1", "1.2");
    project
        .write("_bmad-output/implementation-artifacts/1-2-hold.md", steps)
        .fires("nothing-parsed")
        .is("nit");
}

#[test]
fn a_story_its_boxes_and_the_sprint_must_agree() {
    let project = project();
    project.edit(STORY, "Status: review", "## Status\n\nReady for Review").silent();
    project
        .edit(SPRINT, "kiln: review", "kiln: done")
        .fires("story-status")
        .says("the sprint has it as \"done\"");
    project.edit(STORY, "Ready for Review", "✅ Completed").silent();
    project.edit(STORY, "[x] Task 2", "[ ] Task 2").fires("story-status").says("1 task open");
    project.reset().append(SPRINT, "  - [\n").fires("nothing-parsed").is("nit");
}

#[test]
fn a_change_that_repeats_a_story_number_blocks() {
    let (project, again) = (project(), "\n### Story 1.1: Sell clay\n\n**Acceptance Criteria:**\n");
    project.append(EPICS, again).fires("id-duplicate").is("critical");
    project.commit().run("check").exits(0).says("id-duplicate");
}

#[test]
fn two_products_keep_their_own_numbers() {
    let project = project();
    project.write(
        &PRD.replace("prd", "prd-shop"),
        "# Shop\n\n- **FR1:** Sell mugs\n- **FR7:** Ship bowls\n",
    );
    project.write(
        &EPICS.replace("epics", "epics-shop"),
        "## Epic 1: Sales\n\n**FRs covered:** FR1, FR7\n\n### Story 1.1: List a mug\n",
    );
    project
        .write("_bmad-output/planning-artifacts/architecture.md", "Either product has FR7.\n")
        .silent();
    project.append(STORY, "\nThis serves FR7.\n").fires("id-unresolved").says("prd.md");
}

#[test]
fn a_requirement_takes_the_status_of_its_epic() {
    let expected =
        ["1.1 CLAIMED", "2.1 NOT PLANNED", "FR1 CLAIMED", "FR2 PENDING", "FR3 NOT PLANNED"];
    assert_eq!(states(&project(), "bmad"), expected);
}

#[test]
fn a_prd_in_docs_is_taken_only_when_it_is_evidently_bmad() {
    let project = committed(&[(
        "docs/prd.md",
        &format!("{PRD_TEXT}\n## Epic 1 Firing\n\n### Story 1.1 Book a kiln\n"),
    )]);
    assert_eq!(read_as(&project, "docs/prd.md"), "bmad: FR1 FR2 FR3 Epic 1 1.1");
    project.write(
        "docs/prd.md",
        "# Kilns\n\n### REQ-001: Book a shelf\n\n## Epic 1: Firing\n\n### Story 1.1: Book\n",
    );
    assert_eq!(read_as(&project, "docs/prd.md"), "prd: REQ-001");
}

#[test]
fn an_inserted_criterion_takes_its_tags_along() {
    let project = project();
    project.edit(STORY, "1. A free", "1. Only members see the kiosk\n2. A free").edit(
        STORY,
        "2. Double",
        "3. Double",
    );
    project.run("check").exits(1).says("id-renumbered");
    project.run("check --fix").exits(0);
    assert!(project.read(STORY).ends_with("(AC: #2)\n- [x] Task 2: Detect clashes (AC: 3)\n"));
}

#[test]
fn a_renumbered_story_leaves_its_file_and_its_sprint_key_to_the_author() {
    let project = project();
    project.edit(
        EPICS,
        "### Story 1.1",
        "### Story 1.1: Sign in\n\nMembers show their cards.\n\n### Story 1.2",
    );
    let finding = project.fires("id-renumbered").value;
    let mut left: Vec<_> =
        super::items(&finding["related"]).map(|place| super::text(&place["path"])).collect();
    left.retain(|path| *path != EPICS);
    assert_eq!((left, &finding["fixable"]), (vec![STORY, SPRINT], &false.into()));
}

#[test]
fn criteria_that_run_on_under_another_heading_do_not_block() {
    let project = project();
    project.edit(STORY, "## Tasks", "## Quality\n\n3. It answers within a second\n\n## Tasks");
    project.append(STORY, "- [x] Task 3: Time it (AC: 3)\n").fires("id-unresolved").is("nit");
}
