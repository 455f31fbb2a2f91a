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
fn an_id_that_closes_a_wrapped_sentence_defines_nothing() {
    let project = project();
    let wrapped = "\nFR4: Staff can cancel a firing (as they publish it in\nFR9) and say why\n";
    project.append(PRD, wrapped);
    assert_eq!(read_as(&project, PRD), "bmad: FR1 FR2 FR3 FR4");
}

#[test]
fn criteria_are_read_in_each_form() {
    let project = project();
    for (criteria, ids) in [
        (CRITERIA, "AC1 AC2"),
        ("**AC1:** given a shelf\n\n**AC2** given a clash\n\nAC1 matters most.\n", "AC1 AC2"),
        ("**AC1:** Reserve\n\n**AC2:** Refuse (the flow of\nAC1) and say why\n", "AC1 AC2"),
        ("AC1) Reserve a shelf\nAC2) Refuse a clash\n", "AC1 AC2"),
        ("1. **AC1: Reserve**\n2. **AC2: Refuse**\n", "AC1 AC2"),
        ("**AC1 — Reserve:**\nGiven a shelf\n\n**AC2 — Refuse:**\n", "AC1 AC2"),
        ("### AC 1: Reserve\n\n1. Pick\n\n### AC 2: Refuse\n\n1. Say why\n", "AC1 AC2"),
        ("- [ ] AC 1: Reserve\n- [ ] AC 2: Refuse\n\n### Checked\n\n- [x] AC 1: Seen\n", "AC1 AC2"),
        ("1. **1.1.1:** Reserve\n2. **1.1.2:** Refuse\n", "1.1.1 1.1.2"),
    ] {
        project.write(STORY, story(criteria, TASKS) + "\n## Review\n\n- AC1: Fine\n");
        assert_eq!(read_as(&project, STORY), format!("bmad: {ids}"), "{criteria}");
        project.run("status").says("2/2             2/2");
        assert!(!project.new_rules("").contains(&"id-duplicate".into()), "{criteria}");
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

const BOAT: &str = "_bmad-output/planning-artifacts/prds/prd-boat-2026-03-01/prd.md";
const BOAT_TEXT: &str = "# PRD: Boat hire\n\n- **UJ-1. A visitor rows across the lake.**\n\n\
    #### FR-1: Reserve a boat\n\nA visitor picks a free hull. Realizes UJ-1.\n\n\
    #### FR-2: Pay a deposit\n\nThe kiosk holds money until return.\n\n\
    #### FR-3: Report damage\n\nStaff photograph each dent.\n\n\
    ## Success Metrics\n\n- **SM-1**: Half of all hires are booked online.\n";
const BOAT_EPICS: &str = "## Epic 1: Hire\n\n**FRs covered:** FR1\n\n### Story 1.1: Reserve\n\n\
    ## Epic 2: Return\n\n**FRs covered:** FR3\n\n### Story 2.1: Inspect\n";

fn swap_first_two(project: &Project) -> &Project {
    project.edit(BOAT, "FR-1", "FR-9").edit(BOAT, "FR-2", "FR-1").edit(BOAT, "FR-9", "FR-2")
}

#[test]
fn notes_beside_a_prd_are_no_second_product() {
    let notes = "# Notes\n\n- **FR-1**: agrees with the brief\n- **FR-2**: the brief is silent\n";
    for name in ["reconcile-prd.md", "gaps-in-prd.md"] {
        let beside = BOAT.replace("prd.md", name);
        let project = committed(&[(BOAT, BOAT_TEXT), (EPICS, BOAT_EPICS), (&beside, notes)]);
        assert_eq!(read_as(&project, BOAT), "bmad: UJ-1 FR-1 FR-2 FR-3 SM-1");
        swap_first_two(&project).fires("id-renumbered");
    }
}

#[test]
fn epics_find_their_prd_among_several_or_say_that_they_cannot() {
    let shop = PRD.replace("prd", "prd-shop");
    let project = committed(&[(BOAT, BOAT_TEXT), (&shop, PRD_TEXT)]);
    project.write(EPICS, BOAT_EPICS).fires("nothing-parsed").at("FR1").says("several PRDs");
    let named = format!("---\ninputDocuments: ['{BOAT}']\n---\n");
    for opening in [&named, "FR1: Reserve a boat\nFR2: Pay a deposit\n\n"] {
        project.reset().write(EPICS, format!("{opening}{BOAT_EPICS}")).silent().commit();
        swap_first_two(&project).fires("id-renumbered");
    }
}

#[test]
fn a_removal_strands_a_citation_in_another_spelling() {
    let project = committed(&[(BOAT, BOAT_TEXT), (EPICS, BOAT_EPICS)]);
    project.delete_line(BOAT, "FR-2").delete_line(BOAT, "kiosk").silent();
    project.delete_line(BOAT, "FR-3").delete_line(BOAT, "dent").fires("id-dangling").at("FR3");
}

#[test]
fn a_document_whose_parts_remain_may_be_deleted() {
    let folder = EPICS.trim_end_matches(".md");
    let (first, second) = BOAT_EPICS.split_at(BOAT_EPICS.find("## Epic 2").unwrap());
    let contents =
        "- Epic 1: Hire\n  - Story 1.1: Reserve\n- Epic 2: Return\n  - Story 2.1: Inspect\n";
    let project = committed(&[
        (EPICS, BOAT_EPICS),
        (&format!("{folder}/index.md"), contents),
        (&format!("{folder}/epic-1-hire.md"), first),
        (&format!("{folder}/epic-2-return.md"), second),
    ]);
    project.remove(EPICS).silent();
}

#[test]
fn copies_of_a_prd_add_no_rows() {
    let (project, rows) = (project(), |project: &Project| {
        let status = project.json("status");
        super::items(&status["matrix"])
            .filter(|row| super::text(&row["id"]).starts_with("FR"))
            .count()
    });
    project.write(&PRD.replace("prd", "prd-backup"), PRD_TEXT);
    project.write(&PRD.replace("prd", "archive/prd"), PRD_TEXT);
    assert_eq!(rows(&project), 3);
    project.write(BOAT, BOAT_TEXT);
    assert_eq!(rows(&project), 6);
}

#[test]
fn a_story_that_is_done_claims_its_criteria() {
    let story = "_bmad-output/implementation-artifacts/spec-2-1-publish-dates.md";
    let text = "---\ntitle: 'Publish dates'\nstatus: 'in-review' # or done\n---\n\n## Intent\n\nTell all.\n\n\
        ## Tasks & Acceptance\n\n**Execution:**\n- [x] `calendar.py` -- list firings\n\n\
        **Acceptance Criteria:**\n- Given a firing, when it is saved, then it is listed\n";
    let (project, proof) = (project(), |project: &Project| {
        let status = project.json("status");
        super::items(&status["matrix"]).find(|row| row["path"] == story).unwrap()["proof"].clone()
    });
    project.write(story, text).fires("story-status").says("story 2.1 says \"in-review\"");
    assert_eq!(proof(&project), "none");
    project
        .edit(story, "in-review", "done")
        .edit(SPRINT, "backlog", "done")
        .fires("claim-untested");
    assert_eq!(proof(&project), "claimed");
}

#[test]
fn capabilities_belong_to_their_spec() {
    let spec = "_bmad-output/specs/spec-oars/SPEC.md";
    let text = "# Oars\n\n## Capabilities\n\n- **CAP-1**\n  - **intent:** Staff can count the oars\n\
        - **CAP-2**\n  - **intent:** A visitor can borrow a spare\n";
    let (notes, other) = (spec.replace("SPEC", "notes"), spec.replace("oars", "sails"));
    let project = committed(&[
        (spec, text),
        (&other, &text.replace("CAP-2", "CAP-3")),
        (&notes, "See CAP-2.\n"),
    ]);
    assert_eq!(read_as(&project, spec), "bmad: CAP-1 CAP-2");
    project.append(&notes, "And CAP-3.\n").fires("id-unresolved").at("CAP-3");
}

#[test]
fn a_story_that_is_built_may_leave_the_epics() {
    let project = project();
    let next = "# Epics\n\n## Epic 2: Calendar\n\n### Story 2.1: Publish dates\n\nStaff announce when each firing starts.\n";
    project.append(STORY, "\nIt opens Epic 1.\n").commit().write(EPICS, next).silent().reset();
    project.edit(STORY, "review", "in-progress").edit(SPRINT, "review", "in-progress").commit();
    assert!(project.write(EPICS, next).new_rules("").contains(&"id-dangling".into()));
}

#[test]
fn a_story_needs_no_tasks_and_installed_prompts_are_no_prds() {
    let story = |number| {
        format!(
            "# Story {number}: Parser\n\nStatus: done\n\n## Acceptance Criteria\n\n1. A file is read\n"
        )
    };
    let lettered = "_bmad-output/implementation-artifacts/se1-1-parser.md";
    let project = committed(&[
        (lettered, &story("se1-1")),
        ("_bmad-output/implementation-artifacts/1-4-parser.md", &story("1.4")),
        ("_bmad/bmm/workflows/prd/step-01.md", "# Step 1\n\nAsk the user.\n"),
    ]);
    assert_eq!(read_as(&project, lettered), "bmad: AC1");
    assert_eq!(project.json("check")["documents"].as_array().unwrap().len(), 2);
    project.run("status 1.4").exits(0).says("A file is read");
}

#[test]
fn commands_take_the_ids_of_plans_and_stories() {
    let project = project();
    for (path, id, text) in
        [(PRD, "FR2", "Staff can"), (EPICS, "2.1", "Publish dates"), (STORY, "AC2", "Double")]
    {
        project.run(&format!("history {path} {id}")).exits(0).says(&format!("added: \"{text}"));
    }
}

#[test]
fn progress_shows_in_a_requirement_and_against_a_status() {
    let project = project();
    project.edit(
        EPICS,
        "## Epic 2: Calendar\n\n### Story",
        "### Story 1.2: Cancel\n\n## Epic 2: Calendar\n\n### Story",
    );
    assert!(states(&project, "bmad").contains(&"FR1 IN PROGRESS".into()));
    project.reset().remove(SPRINT).edit(STORY, "review", "ready-for-dev");
    project.fires("story-status").says("every task is ticked");
}
