//! Ways to write or edit a document that must not take its IDs out of sight, nor double them.

use crate::harness::Project;

const SPEC: &str = "specs/001-ferry/spec.md";
const TASKS: &str = "specs/001-ferry/tasks.md";
const FERRY: &str = "# Feature Specification: Ferry\n\n## Requirements\n\n\
                     - **FR-001**: Gates MUST scan each ticket.\n- **FR-002**: Kiosks MUST refund a lost crossing.\n";

fn committed(path: &str, text: &str) -> Project {
    let project = Project::git_with("");
    project.write(path, text).commit();
    project
}

fn swap<'a>(project: &'a Project, path: &str, one: &str, other: &str) -> &'a Project {
    project.edit(path, one, "@").edit(path, other, one).edit(path, "@", other)
}

#[test]
fn an_unrelated_document_does_not_hide_a_plan() {
    let project = committed(SPEC, FERRY);
    project.write("specs/001-ferry/plan.md", "The gate serves FR-001.\n").commit();
    project.write(
        "docs/requirements.md",
        "- SYS-1: The hull shall float.\n- SYS-2: The mast shall stand.\n",
    );
    swap(&project, SPEC, "FR-001", "FR-002")
        .fires("id-renumbered")
        .says("plan.md still cites FR-001");
}

#[test]
fn a_swap_is_seen_under_any_emphasis_or_list_mark() {
    for [one, two] in [
        ["- __AC-002-1__", "- __AC-002-2__"],
        ["a. AC-002-1", "b. AC-002-2"],
        ["(a) **AC-002-1**", "(b) **AC-002-2**"],
        ["- Criteria\n  i) AC-002-1", "  ii) AC-002-2"],
        ["2.1 AC-002-1", "2.2 AC-002-2"],
    ] {
        let text =
            format!("### REQ-002: Fees\n\n{one}: Fees grow daily.\n{two}: Receipts are emailed.\n");
        swap(&committed("prd.md", &text), "prd.md", "AC-002-1", "AC-002-2").fires("id-renumbered");
    }
    let text = "# Cart\n\n- __FR-001__: The cart shall keep items.\n- __FR-002__: The till shall print totals.\n";
    swap(&committed("docs/cart.md", text), "docs/cart.md", "FR-001", "FR-002")
        .fires("id-renumbered");
}

#[test]
fn a_family_that_shrinks_to_one_id_is_guarded_or_said() {
    const OTHERS: &str = "\n- NFR-1: Pages shall load fast.\n- NFR-2: Data shall be encrypted.\n";
    for (path, verb, others, rule) in [
        ("docs/requirements.md", "shall", "", "id-renumbered"),
        ("docs/requirements.md", "shall", OTHERS, "id-renumbered"),
        ("docs/requirements.md", "can", OTHERS, "nothing-parsed"),
        ("docs/boat.md", "shall", "", "nothing-parsed"),
    ] {
        let head = "# Boat\n\n## Requirements\n\n";
        let all = format!(
            "{head}- SYS-1: Hulls {verb} float.\n- SYS-2: Masts {verb} stand.\n- SYS-3: Sails {verb} fold away.\n{others}"
        );
        let project = committed(path, &all);
        project
            .write(path, format!("{head}- SYS-2: Sails {verb} fold away.\n{others}"))
            .fires(rule);
        project.write(path, format!("{head}{others}")).has_no_new_finding();
    }
}

#[test]
fn a_swap_is_seen_among_many_like_documents_that_are_renamed_and_edited() {
    let project = Project::git_with("");
    let text = |n: usize, more: &str| {
        format!(
            "# Shed {n}\n\n### REQ-001: Lend\n\n- AC-001-1: Drills stay locked.\n- AC-001-2: Saws get oiled.\n{more}"
        )
    };
    for n in 0..130 {
        project.write(&format!("prd/old-{n}.md"), text(n, ""));
    }
    project.commit().remove("prd");
    for n in 0..130 {
        project.write(&format!("prd/new-{}.md", 500 - n), text(n, "\nReviewed in spring.\n"));
    }
    assert_eq!(
        swap(&project, "prd/new-377.md", "AC-001-1", "AC-001-2").fires("id-renumbered").value["path"],
        "prd/new-377.md"
    );
}

#[test]
fn a_task_number_twice_is_a_duplicate_in_any_phase() {
    let tasks = "## Phase 1\n\n- [ ] T001 Lay out the project\n- [ ] T002 Build the gate scanner in src/gate.py\n";
    let project = committed(SPEC, FERRY);
    project.write(TASKS, tasks).commit();
    for more in [
        "- [ ] T002 Add tests\n",
        "- [ ] **T002** Export the fares\n",
        "\n## Phase 2\n\n- [ ] T002 Build the gate printer in src/print.py\n",
        "\n## Printing\n\n- [ ] T002 Build the gate printer in src/print.py\n- [ ] T003 Load paper\n",
    ] {
        project.reset().append(TASKS, more).fires("id-duplicate");
    }
    for more in
        ["- [ ] T002 passes\n", "\n## Still open\n\n- [ ] **T002**: The gate scanner is pending\n"]
    {
        project.reset().append(TASKS, more).silent();
    }

    let path = ".kiro/specs/ferry/tasks.md";
    let project =
        committed(path, "- [ ] 1. Gate\n  - [ ] 1.1 Scan\n  - [ ] 1.2 Open\n- [ ] 2. Horn\n");
    project.append(path, "- [ ] 2. Racks\n").fires("id-duplicate");
    project.reset().edit(path, "- [ ] 2.", "  - [ ] 1.2 Close\n- [ ] 2.").fires("id-duplicate");
    project
        .reset()
        .append(path, "- [ ] 2 horns sound\n\n## Later\n\n- [ ] 1. Racks\n- [ ] 2. Dogs\n")
        .silent();
}

#[test]
fn a_later_list_that_goes_over_the_ids_defines_none() {
    let project = committed(SPEC, FERRY);
    for lead in ["## Verification", "How each is verified:"] {
        project
            .reset()
            .append(
                SPEC,
                &format!("\n{lead}\n\n- **FR-002**: Checked by a load test on staging.\n"),
            )
            .silent();
    }
    let more = "\n### Fog\n\n- **FR-002**: Horns MUST sound in thick fog.\n- **FR-003**: Lamps MUST shine.\n";
    project.reset().append(SPEC, more).fires("id-duplicate");
}
