//! Citations that are left behind, the `follow` policy, drafts, and removed IDs.

use crate::harness::{PRD, Project, TRD};

pub const NEWCOMER: &str =
    "- AC-001-1: Broken ladders are quarantined until a volunteer inspects them.\n";

/// Inserts a criterion above the three of REQ-001, and moves those down.
pub fn shift(project: &Project) -> &Project {
    project.edit(PRD, "AC-001-3:", "AC-001-4:").edit(PRD, "AC-001-2:", "AC-001-3:");
    project.edit(PRD, "- AC-001-1:", &format!("{NEWCOMER}- AC-001-2:"))
}

pub fn swap(project: &Project) -> &Project {
    project.edit(PRD, "AC-002-1:", "AC-002-x:").edit(PRD, "AC-002-2:", "AC-002-1:");
    project.edit(PRD, "AC-002-x:", "AC-002-2:")
}

fn following() -> Project {
    let project = Project::with(&[PRD, TRD]);
    project.write(".reqgate.yaml", "renumbering: follow\n").commit();
    project
}

#[test]
fn a_shift_blocks_only_while_a_citation_is_left_behind() {
    let project = following();
    let finding = shift(&project).fires("id-renumbered").is("critical");
    let related = finding.says("AC-001-3, whose text is now AC-001-4").value["related"].clone();
    assert_eq!((related.as_array().unwrap().len(), &related[0]["line"]), (1, &8.into()));
    project.edit(TRD, "- [x] **TRD-001**", "- [ ] **TRD-001**").edit(
        TRD,
        "ACs: AC-001-1 ",
        "ACs:\n    AC-001-1 ",
    );
    project.fires("id-renumbered");
    project.run("check --fix").exits(0);
    assert!(project.read(TRD).contains("AC-001-2 through AC-001-4\n"));
    project.fires("id-moved").is("nit").says("AC-001-1 became AC-001-2");
}

#[test]
fn a_line_that_cites_both_sides_of_a_swap_is_not_left_behind() {
    swap(&following()).fires("id-moved");
    let project = following();
    swap(project.edit(TRD, "AC-002-1, AC-002-2", "AC-002-1").commit()).fires("id-renumbered");
}

#[test]
fn a_replaced_text_blocks_only_where_it_is_cited() {
    let project = following();
    let replace = |id: &str| {
        let line = NEWCOMER.replace("AC-001-1", id);
        project.reset().delete_line(PRD, id).edit(
            PRD,
            "\n### REQ-004",
            &format!("{line}\n### REQ-004"),
        )
    };
    replace("AC-003-1").fires("id-reused").says("TRD-003 still cites AC-003-1");
    project.delete_line(TRD, "ACs: AC-003-1").fires("id-moved").says("took another meaning");
}

#[test]
fn undoing_a_shift_passes_unless_the_citations_had_followed_it() {
    let project = following();
    let original = project.read(PRD);
    shift(&project).commit().write(PRD, &original).silent();
    project.reset().edit(TRD, "AC-001-1 through AC-001-3", "AC-001-2").commit();
    project.write(PRD, &original).fires("id-renumbered").says("whose text is now AC-001-1");
}

#[test]
fn a_merge_leaves_behind_what_the_other_side_cited() {
    let project = following();
    project.git("checkout -q -b topic");
    project.append(TRD, "  - Validates PRD ACs: AC-001-2\n").commit().git("checkout -q main");
    shift(&project).run("check --fix").exits(0);
    project.commit().git("merge -q --no-commit topic");
    let findings = project.new_findings("--staged");
    assert_eq!(
        (findings.len(), &findings[0]["related"][0]["line"]),
        (1, &16.into()),
        "{findings:#?}"
    );
}

#[test]
fn an_id_that_the_default_branch_never_held_is_a_draft() {
    let project = Project::with(&[PRD, TRD]);
    project.git("checkout -q -b topic");
    project.append(PRD, &NEWCOMER.replace("AC-001-1", "AC-004-2")).commit();
    project.edit(PRD, "AC-004-2", "AC-004-3").fires("id-moved");
    project.stage().run("check --staged").exits(0);
    project.reset().append(TRD, "  - Validates PRD ACs: AC-004-2\n").commit();
    project.edit(PRD, "AC-004-2", "AC-004-3").fires("id-renumbered").says("left behind");
    project
        .reset()
        .edit(PRD, "AC-004-1", "AC-004-3")
        .fires("id-renumbered")
        .says("put the IDs back");
    project.reset().git("branch -f main");
    project
        .delete_line(TRD, "AC-004-2")
        .commit()
        .edit(PRD, "AC-004-2", "AC-004-3")
        .fires("id-renumbered");
}

#[test]
fn deleting_every_criterion_strands_what_cites_them() {
    let project = Project::with(&[PRD, TRD]);
    project.delete_line(PRD, "- AC-");
    assert_eq!(project.new_rules(""), ["id-dangling"; 5]);
    project.delete_line(TRD, "Validates").silent();
}

#[test]
fn a_dangling_citation_is_told_where_the_text_went() {
    let project = Project::with(&[PRD, TRD]);
    project.write(".reqgate.yaml", "rules: { id-renumbered: off }\n");
    project.edit(PRD, "AC-001-3:", "AC-001-9:").fires("id-dangling").says("did you mean AC-001-9?");
    project.commit().commit().run("check").says("did you mean AC-001-9?");

    let project = Project::with(&[PRD, TRD]);
    project.delete_line(PRD, "AC-002-1").delete_line(PRD, "AC-002-2");
    let moved = "- AC-002-1: Too many wrong codes leave the keypad blocked, and the volunteer on call is paged.\n";
    project.edit(PRD, "\n### REQ-003", &format!("{moved}\n### REQ-003"));
    project.run("check").exits(1).says("AC-002-2 seems to have moved, reworded, to AC-002-1");
}

#[test]
fn a_text_that_took_a_removed_id_is_told_to_go_back() {
    let project = Project::with(&[PRD]);
    project.delete_line(PRD, "AC-002-1").delete_line(PRD, "AC-002-2");
    let moved = "- AC-002-1: Too many wrong codes leave the keypad blocked, and the volunteer on call is paged.\n";
    project.edit(PRD, "\n### REQ-003", &format!("{moved}\n### REQ-003"));
    let help =
        format!("give it that ID back: `reqgate rename --definition-only {PRD} AC-002-1 AC-002-2`");
    project.run("check").says("AC-002-2 seems to have moved here").says(&help);
    project.run(&format!("rename --definition-only {PRD} AC-002-1 AC-002-2")).exits(0);
    project.run("check").exits(0);

    project.reset().delete_line(PRD, "AC-002-1").delete_line(PRD, "AC-002-2");
    project.edit(
        PRD,
        "\n### REQ-003",
        "- AC-002-1: Receipts reach the treasurer by post.\n\n### REQ-003",
    );
    project.fires("id-reused").says("the next free ID");
}

#[test]
fn a_requirement_that_keeps_its_title_is_quoted_by_its_description() {
    let project = Project::with(&[PRD]);
    let (old, new) = (
        "Nobody should be late because they forgot.",
        "Each quarter, treasury staff export overdue invoices, fines, deposits plus grants into accounting spreadsheets.",
    );
    project
        .edit(PRD, old, new)
        .fires("id-repurposed")
        .says(&format!("its description was \"{old}\""));
}

#[test]
fn a_swap_is_seen_among_many_documents_that_are_all_renamed() {
    let project = Project::git_with("");
    let word =
        |n: usize| n.to_string().bytes().map(|digit| char::from(digit + 49)).collect::<String>();
    let text = |n, [one, two]: [u8; 2]| {
        let name = word(n);
        format!(
            "### REQ-001: Lend\n\n- AC-001-{one}: Drills q{name} stay locked.\n- AC-001-{two}: Saws z{name} get oiled.\n"
        )
    };
    for n in 0..120 {
        project.write(&format!("prd/old-{n}.md"), text(n, [1, 2]));
    }
    project.commit().remove("prd");
    for n in 0..120 {
        project.write(&format!("prd/new-{n}.md"), text(n, if n == 57 { [2, 1] } else { [1, 2] }));
    }
    assert_eq!(project.fires("id-renumbered").value["path"], "prd/new-57.md");
}

#[test]
fn a_stacked_branch_may_take_the_text_that_was_squashed_under_it() {
    let project = Project::with(&[PRD, TRD]);
    project.git("checkout -q -b a");
    let first = NEWCOMER.replace("AC-001-1", "AC-004-2");
    project
        .append(PRD, &first)
        .append(TRD, "  - Validates PRD ACs: AC-004-2\n")
        .commit()
        .git("branch b");
    project
        .edit(PRD, &first, "- AC-004-2: Unsafe equipment cannot be lent.\n")
        .commit()
        .git("checkout -q main");
    project.git("merge -q --squash a");
    project.commit().git("checkout -q b");
    project.write("other.txt", "b").commit().git("merge -q --no-commit -X theirs main");
    assert_eq!(project.new_rules("--staged"), [""; 0]);
    // With nothing left to show that the two were one, a cited criterion has been lost.
    project.git("branch -D a");
    project.run("check --staged").exits(1).says("id-collision").says("Broken ladders");
}

#[test]
fn rename_keeps_a_list_whole_and_leaves_a_short_id_in_prose() {
    let project = Project::with(&[PRD, TRD, ".kairos"]);
    project.edit(TRD, "AC-002-1, AC-002-2", "AC-002-1, 2");
    project.run(&format!("rename {PRD} AC-002-1 AC-002-7")).exits(0);
    assert!(project.read(TRD).contains("ACs: AC-002-7, AC-002-2\n"));

    let file = |name| format!(".kairos/issue-12_late-fees/{name}");
    let requirements = file("01-requirements.md");
    project.edit(&requirements, "at the shed.", "at the shed. We go live in Q1 2027.");
    let renamed = project.run(&format!("rename {} Q1 Q9", file("ledger/open-questions.md")));
    renamed.exits(0).says("01-requirements.md:18: prose that may not mean the ID");
    assert!(project.read(&requirements).contains("in Q1 2027"));
    assert!(project.read(&file("ledger/constraints.md")).contains("see Q9"));
}

#[test]
fn a_removed_id_is_reported_once_where_prose_cites_it() {
    let project = Project::git_with("");
    let spec = "# Feature Specification: Fees\n\n## Requirements\n\n- **FR-001**: Fees grow daily.\n- **FR-002**: Receipts are emailed.\n";
    project
        .write("specs/001-fees/spec.md", spec)
        .write("specs/001-fees/plan.md", "A queue serves FR-002.\n");
    project.commit().delete_line("specs/001-fees/spec.md", "FR-002");
    project.fires("id-dangling").says("which this change removed");
    project.commit().run("check").exits(0).says("id-unresolved");
}

#[test]
fn the_way_back_names_the_requirement_where_criteria_start_again() {
    let project = Project::git_with("");
    let prd = "### REQ-001: Fees\n\n- AC-1: Fees grow daily.\n- AC-2: Totals are capped at the price.\n\n\
               ### REQ-002: Mail\n\n- AC-1: Receipts are emailed.\n- AC-2: Bounces are logged for volunteers.\n";
    project.write("prd.md", prd).commit();
    project.edit("prd.md", "AC-2: Bounces are logged", "AC-5: Bounces are always logged");
    project.fires("id-renumbered").says("REQ-002/AC-2 became REQ-002/AC-5");
    crate::fixes::follow_the_help(&project, "");
    assert!(project.silent().read("prd.md").contains("- AC-2: Bounces"));
}

#[test]
fn a_range_over_two_requirements_parts_round_a_newcomer() {
    let project = following();
    project.edit(TRD, "AC-002-1, AC-002-2", "AC-001-3 through AC-002-2").commit();
    let newcomer = NEWCOMER.replace("AC-001-1", "AC-002-2");
    project.edit(PRD, "- AC-002-2:", &format!("{newcomer}- AC-002-3:")).run("check --fix").exits(0);
    assert!(project.read(TRD).contains("AC-001-3 through AC-002-1, AC-002-3\n"));
}

#[test]
fn a_line_is_left_behind_though_it_moves_under_another_heading() {
    let (project, line) = (following(), "The latch motor is driven as FR-2 asks of it.\n");
    project.write("srs.md", "- FR-1: Doors shall open at six\n- FR-2: Keys shall turn left\n");
    project.write("notes.md", format!("# Locks\n\n{line}\n# Costs\n\nFew.\n")).commit();
    project.write("notes.md", format!("# Costs\n\nFew.\n\n# Hardware\n\n{line}"));
    project.edit("srs.md", "FR-2", "FR-3").fires("id-renumbered").says("still cites FR-2");
}
