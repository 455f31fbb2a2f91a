//! ID stability, from git history.

use crate::harness::{BEADS, Output, PRD, Project, TRD, example};
use crate::kairos::{CONSTRAINTS, DECISIONS, FEATURE, REQUIREMENTS, TESTS, feature};

const REMINDER: &str =
    "Given a loan that ends tomorrow, when the evening job runs, then the borrower gets one email.";
pub const QUEUE: &str =
    "Given a queue, when the tool is returned, then the first person waiting is offered it.";
pub const UNRELATED: &str = "Given expired insurance papers, when volunteers audit ladders, then unsafe ones are quarantined.";
pub const RECEIPT: &str =
    "Given a paid deposit, when the cashier prints a receipt, then it lists the serial number.";

pub fn swap<'a>(project: &'a Project, path: &str, one: &str, other: &str) -> &'a Project {
    project.edit(path, one, "\0").edit(path, other, one).edit(path, "\0", other)
}

pub fn swapped(project: &Project) -> &Project {
    swap(project, PRD, "AC-001-1:", "AC-001-2:")
}

/// Inserts a criterion at the top of REQ-002, and moves the others down.
pub fn shifted(project: &Project) -> &Project {
    project.edit(PRD, "AC-002-2", "AC-002-3").edit(
        PRD,
        "- AC-002-1",
        &format!("- AC-002-1: {UNRELATED}\n- AC-002-2"),
    )
}

pub fn add<'a>(project: &'a Project, id: &str, text: &str) -> &'a Project {
    project.append(PRD, &format!("- {id}: {text}\n"))
}

#[test]
fn a_swap_is_one_finding_with_its_history_and_citations() {
    let project = Project::traced();
    let commit = project.git("rev-parse --short=7 HEAD");
    let finding =
        swapped(&project).fires("id-renumbered").says("AC-001-1 became AC-001-2").says(&commit);
    finding.says("Given a free tool").says("TRD-001 still cites").says("a token on shed-3");
}

#[test]
fn a_shift_is_caught_even_when_reworded() {
    let project = Project::traced();
    shifted(&project).edit(PRD, "stays blocked", "remains locked").edit(
        PRD,
        "right door",
        "correct door",
    );
    project.fires("id-renumbered").says("AC-002-2 became AC-002-3").says("reqgate rename");
    project
        .reset()
        .edit(PRD, "REQ-004", "REQ-005")
        .edit(PRD, "AC-004-1", "AC-005-1")
        .fires("id-renumbered")
        .says("git fetch");
}

#[test]
fn honest_edits_pass() {
    let project = Project::with(&[PRD]);
    project.edit(PRD, REMINDER, "When the evening job finds a loan ending tomorrow,\n  it sends **one** email to the borrower.").silent();
    project.reset().edit(PRD, "Waiting lists", "Queues").silent();
    project
        .reset()
        .delete_line(PRD, "AC-003-1")
        .append(PRD, &format!("- AC-003-1: {REMINDER}\n"))
        .silent();
    add(project.reset(), "AC-004-7", UNRELATED).silent();
    project.reset().delete_line(PRD, "AC-001-2").silent().commit().copy(&[PRD]).silent();
    add(project.reset(), "AC-004-2", "TBD").commit().edit(PRD, "TBD", UNRELATED).silent();
    project.reset().edit(PRD, QUEUE, "*(removed)*").silent();
    project
        .reset()
        .delete_line(PRD, "AC-003-1")
        .edit(PRD, QUEUE, &format!("{QUEUE} {REMINDER}"))
        .silent();
}

#[test]
fn an_id_may_be_respelt_split_or_retired_in_place() {
    let project = Project::with(&[PRD]);
    project.edit(PRD, "AC-004-1", "AC-4.1").silent();
    add(project.reset().edit(PRD, "AC-004-1", "AC-004-1a"), "AC-004-1b", RECEIPT).silent();
    project.reset().edit(PRD, QUEUE, "Deferred to phase 2 by the committee in March.").silent();
    project
        .reset()
        .edit(PRD, QUEUE, "(Deferred to phase 2) Ladders are audited yearly.")
        .fires("id-reused");
    project.reset().edit(PRD, "AC-004-1", "AC-004-11").fires("id-renumbered");
}

#[test]
fn a_criterion_may_absorb_the_next_but_not_be_displaced_by_it() {
    let project = Project::with(&[PRD]);
    let short = "Given the shed at opening time on Monday, then the doors respond.";
    add(add(&project, "AC-004-2", short), "AC-004-3", UNRELATED)
        .commit()
        .delete_line(PRD, "AC-004-3");
    project.edit(PRD, short, UNRELATED).fires("id-renumbered");
    project.edit(PRD, "quarantined.", "quarantined, and the doors respond.").run("check").exits(0);
}

#[test]
fn a_criterion_is_compared_wherever_its_text_stands() {
    let forms =
        ["\n#### ID\n\nTEXT\n", "\n**ID:**\n\n- TEXT\n", "- ID:\n  ```gherkin\n  TEXT\n  ```\n"];
    for form in forms {
        let written = |id, text| form.replace("ID", id).replace("TEXT", text);
        let project = Project::with(&[PRD]);
        project.append(PRD, &(written("AC-004-2", RECEIPT) + &written("AC-004-3", UNRELATED)));
        swap(project.commit(), PRD, "AC-004-2", "AC-004-3").fires("id-renumbered");
    }
    let design = "docs/design/locker-doors.md";
    let table = "| ID | Priority | Criterion |\n|-|-|-|\n";
    for (start, form) in
        [("", "### ID: TEXT\n"), ("", "**ID:** TEXT\n\n"), (table, "| ID | Must | TEXT |\n")]
    {
        let written = |id, text| form.replace("ID", id).replace("TEXT", text);
        let text = example(design);
        let before = &text[..text.find("- **AC-001").unwrap()];
        let project = Project::git_with("");
        project.write(
            design,
            [before, start, &written("AC-1", RECEIPT), &written("AC-2", UNRELATED)].concat(),
        );
        swap(project.commit(), design, "AC-1", "AC-2").fires("id-renumbered");
    }
}

#[test]
fn what_a_renumbering_leaves_dangling_is_part_of_its_finding_unless_that_is_waived() {
    let project = Project::with(&[PRD, TRD]);
    project.edit(PRD, "AC-003-1", "AC-003-2").fires("id-renumbered").says("TRD-003 still cites");
    let waiver = "waivers: [{ rule: id-renumbered, reason: Meant }]";
    project.write(".reqgate.yaml", waiver).fires("id-dangling");
}

#[test]
fn siblings_that_differ_by_one_number_are_told_apart() {
    let project = Project::with(&[PRD]);
    let limits = |first, second| {
        let limit = |n| {
            format!("Given a queue of {n} members, when another joins, then the desk is warned.")
        };
        add(add(project.copy(&[PRD]), "AC-004-2", &limit(first)), "AC-004-3", &limit(second))
    };
    limits(10, 20).commit();
    assert_eq!(limits(15, 25).new_rules(""), ["id-meaning-changed"; 2]);
    assert_eq!(limits(20, 30).new_rules(""), ["id-meaning-changed"; 2]);
    limits(20, 20).fires("id-meaning-changed");
    limits(20, 10).fires("id-renumbered");
    limits(30, 20).edit(PRD, "AC-004-2", "AC-004-4").silent();
}

#[test]
fn id_reused() {
    let project = Project::with(&[PRD]);
    project
        .edit(PRD, QUEUE, UNRELATED)
        .fires("id-reused")
        .at("AC-004-1")
        .says("Given a queue")
        .says("AC-004-2");
    project.reset().delete_line(PRD, QUEUE).commit().write("other", "1").commit();
    project
        .rename(PRD, "docs/PRD/completed/bookings.md")
        .edit("docs/PRD/completed/bookings.md", "hope", "wait")
        .commit();
    project
        .append("docs/PRD/completed/bookings.md", &format!("- AC-004-1: {UNRELATED}\n"))
        .fires("id-reused")
        .says("was removed");
    project.edit("docs/PRD/completed/bookings.md", "AC-004-1", "AC-004-2").silent();
}

#[test]
fn id_repurposed() {
    let project = Project::with(&[PRD]);
    let further =
        "Given a damaged tool, when it is returned, then a volunteer inspects its cable and plug.";
    project.edit(PRD, QUEUE, further).fires("id-repurposed").is("nit");
    project.reset().edit(
        PRD,
        REMINDER,
        "Quando un prestito scade domani, il socio riceve una sola mail dal sistema.",
    );
    project
        .edit(PRD, QUEUE, "工具が返却されたとき、最初に待っている人に提供する。")
        .fires("id-repurposed")
        .says("2 texts changed language");
}

#[test]
fn a_free_paraphrase_does_not_block() {
    let project = feature();
    let (old, new) = (
        "When a loan passes its due date, the night job shall add 50 cents for each further day",
        "Overdue loans cost half a euro per day",
    );
    project.edit(REQUIREMENTS, old, new).run("check").exits(0);
    project
        .edit(
            REQUIREMENTS,
            new,
            "When a backup is verified, the night job shall delete old archives",
        )
        .fires("id-reused");
}

#[test]
fn a_name_may_be_spelt_out_but_stock_terms_tie_nothing_together() {
    let project = Project::git_with("");
    let prd = |text: &str| format!("- AC-1.1: {text}\n- AC-1.2: Doors lock at dusk.\n");
    let old = "When the user runs the command, `applyLateFeePolicy` starts on each OverdueLoan.";
    project.write(PRD, prd(old)).commit();
    project.write(PRD, prd("A late loan is charged as the policy says.")).run("check").exits(0);
    let other = "When the user runs the command, shelf labels are printed on thick yellow card.";
    project.write(PRD, prd(other)).fires("id-reused");
}

#[test]
fn text_without_spaces_is_compared_too() {
    let project = Project::git_with("");
    let first = "返却期限を過ぎた場合、夜間処理は延滞料金を加算する。";
    project
        .write(
            PRD,
            format!(
                "- AC-1.1: {first}\n- AC-1.2: 暗証番号を五回間違えた場合、端末は一時間停止する。\n"
            ),
        )
        .commit();
    project.edit(PRD, "を加算する", "を毎日加算する").silent();
    swap(&project, PRD, "AC-1.1", "AC-1.2").fires("id-renumbered");
}

#[test]
fn undoing_a_fault_that_got_in_passes_and_doing_it_again_does_not() {
    for fault in [swapped, shifted] {
        let project = Project::with(&[PRD]);
        fault(&project).commit().write("other", "1").commit().copy(&[PRD]).silent().commit();
        fault(&project).fires("id-renumbered");
    }
    let project = Project::with(&[PRD]);
    shifted(&project)
        .commit()
        .copy(&[PRD])
        .edit(PRD, "- AC-002-1", &format!("- AC-002-3: {UNRELATED}\n- AC-002-1"))
        .silent();
    let project = Project::with(&[PRD]);
    add(project.edit(PRD, QUEUE, UNRELATED).commit().copy(&[PRD]), "AC-004-2", UNRELATED).silent();
}

#[test]
fn a_duplicate_may_move_to_a_fresh_number() {
    let project = Project::with(&[PRD]);
    add(&project, "AC-004-1", UNRELATED).commit();
    add(project.copy(&[PRD]), "AC-004-2", UNRELATED).silent();
}

#[test]
fn a_recreated_document_resumes_its_ids_while_they_are_cited() {
    let project = Project::with(&[PRD, TRD]);
    project.remove(PRD).commit().write("other", "1").commit();
    swapped(project.copy(&[PRD])).fires("id-renumbered");
    project.remove(TRD).silent();
}

#[test]
fn evidence_stale() {
    let project = Project::traced();
    project.write(".reqgate.yaml", "rules: { id-meaning-changed: off }\n");
    let is_stale = || project.json("status")["requirements"][0]["rows"][0]["stale"] == true;
    project
        .edit(PRD, "when they ask for another", "if they ask for another")
        .edit(PRD, "five wrong", "nine wrong")
        .silent();
    assert!(!is_stale());
    project.edit(PRD, "3 open", "5 open").fires("evidence-stale").at("AC-001-2").says("3 open");
    assert!(is_stale());
    project.stage();
    Output::of(project.command("git").args([
        "commit",
        "-qm",
        "limit",
        "--date=2030-01-01T00:00:00Z",
    ]))
    .exits(0);
    project.run("status").says("SATISFIED (stale)");
    project.write(BEADS, example(BEADS).replace("2026-03-09", "2030-02-01"));
    assert!(!is_stale());
}

#[test]
fn a_feature_keeps_its_ids_through_a_rename_and_gaps_are_burned() {
    let project = feature();
    project.rename(FEATURE, ".kairos/feature_fines");
    swap(&project, ".kairos/feature_fines/01-requirements.md", "- AC-1 ", "- AC-2 ")
        .fires("id-renumbered")
        .says("the mapping still cites");
    project.reset().remove(TESTS).commit();
    project
        .edit(REQUIREMENTS, "- AC-4", &format!("- AC-3 — {UNRELATED}\n- AC-4"))
        .fires("id-reused")
        .says("gap")
        .says("AC-6");
    project
        .commit()
        .edit(REQUIREMENTS, "- AC-3", "- AC-6")
        .edit(REQUIREMENTS, "| AC-5 |", "| AC-5, 6 |")
        .silent();
}

#[test]
fn each_run_is_compared_with_the_earlier_ones_even_without_git() {
    let project = Project::plain();
    project
        .copy(&[REQUIREMENTS])
        .rename(REQUIREMENTS, &format!("{FEATURE}/runs/run-1/01-requirements.md"));
    let second = example(REQUIREMENTS).replace("## Slices", "## Earlier");
    let (before, after) = (second.find("- AC-1").unwrap(), second.find("\n## Outcome").unwrap());
    let with = |id| format!("{}- {id} — {UNRELATED}\n{}", &second[..before], &second[after..]);
    project.copy(&[CONSTRAINTS]).write(REQUIREMENTS, with("AC-6")).silent();
    project.write(REQUIREMENTS, with("AC-1")).fires("id-reused");
}

#[test]
fn a_mapping_that_is_older_than_the_criteria_is_a_nit() {
    let project = feature();
    project.edit(REQUIREMENTS, "| AC-5 |", "| AC-5, AC-6 |").edit(
        REQUIREMENTS,
        "- AC-5",
        &format!("- AC-6 — {UNRELATED}\n- AC-5"),
    );
    project.fires("kairos-coverage").is("nit");
    project.commit().run("check").exits(0);
    project.edit(TESTS, "14", "15").run("check").exits(1);
}

#[test]
fn ledger_rewritten() {
    let project = feature();
    project
        .edit(CONSTRAINTS, "PRIVACY", "SECURITY")
        .fires("ledger-rewritten")
        .at("SECURITY")
        .says("it was PRIVACY");
    project
        .reset()
        .edit(DECISIONS, "a later issue", "next spring")
        .fires("ledger-rewritten")
        .at("Scope:");
    project.commit().copy(&[DECISIONS]).silent().commit();
    project.edit(CONSTRAINTS, "At most one fee", "At most **one** fee,").silent();
    project
        .edit(CONSTRAINTS, "loan and date", "member and week")
        .edit(CONSTRAINTS, "✓ resolved", "♻ modified")
        .silent();
    project.reset().edit(CONSTRAINTS, "At most one", "At most 1.5").commit();
    project.edit(CONSTRAINTS, "1.5", "15").fires("ledger-rewritten");
    swap(project.reset(), CONSTRAINTS, "| C1 |", "| C3 |").fires("id-renumbered");
}

#[test]
fn ledger_row_removed() {
    let project = feature();
    project.delete_line(DECISIONS, "| D1 |").fires("ledger-row-removed").says("D1");
    project
        .commit()
        .append(DECISIONS, "| D1 | Fees round to whole coins | pm | Simple | — | — |\n")
        .fires("id-reused");
    project.remove(DECISIONS).silent();
}

#[test]
fn history_tells_an_ids_life() {
    let project = Project::traced();
    project.edit(PRD, "one email", "one text message").commit().delete_line(PRD, "AC-003-1");
    let output = project
        .run(&format!("history {PRD} AC-003-1"))
        .exits(0)
        .says("docs/TRD/reservations.md:14: TRD-003");
    let events: Vec<_> = output
        .stdout
        .lines()
        .skip(1)
        .take(3)
        .map(|line| line[22..].split(':').next().unwrap())
        .collect();
    assert_eq!(events, ["added", "reworded", "removed"]);
    project.run(&format!("history {PRD} AC-003-2")).exits(2);
}

#[test]
fn another_document_at_the_same_path_starts_afresh_unless_the_old_one_is_cited() {
    let other =
        format!("# PRD: Audits\n\n### REQ-001: Inspect ladders\n\n- AC-001-1: {UNRELATED}\n");
    Project::with(&[PRD]).write(PRD, &other).silent();
    assert!(
        Project::with(&[PRD, TRD]).write(PRD, &other).new_rules("").contains(&"id-reused".into())
    );

    let project = Project::git_with("");
    project.write("booking/prd.md", example(PRD)).commit().remove("booking");
    project.write("audit/prd.md", other.replace("Audits", "Tool reservations")).silent();
}

#[test]
fn a_mistyped_id_is_one_duplicate() {
    feature().edit(REQUIREMENTS, "- AC-5", "- AC-2").fires("id-duplicate").says("was AC-5");
}

#[test]
fn history_tells_where_a_text_went_before_what_took_its_place() {
    let project = Project::with(&[PRD]);
    swapped(&project).commit().rename(PRD, "docs/PRD/loans.md").commit();
    for (id, other) in [("AC-001-1", "AC-001-2"), ("AC-001-2", "AC-001-1")] {
        let log = project.run(&format!("history docs/PRD/loans.md {id}")).exits(0).stdout;
        let events = log.lines().filter_map(|line| line.split("  ").nth(2)?.split(':').next());
        let expected = format!(
            "added; moved to {other}; moved here from {other}; {PRD} moved to docs/PRD/loans.md"
        );
        assert_eq!(events.collect::<Vec<_>>().join("; "), expected);
    }
    let clone = project.clone_with("--depth 1");
    clone.run("history docs/PRD/loans.md AC-001-1").says("older history is unknown");
}

#[test]
fn a_text_that_is_neither_the_same_nor_unrelated_is_a_nit() {
    const SRS: &str = "srs.md";
    let project = Project::git_with("");
    let export = "### FR-1: Export\n\nMembers download their loans as a spreadsheet with dates and fees.\n\n";
    let mail = "### FR-2: The night job shall email each borrower a reminder about overdue tools\n";
    project.write(SRS, [export, mail].concat()).commit().write(SRS, export).commit();
    for text in [
        "The night job shall email volunteers a summary of broken tools",
        "夜间任务应向每位借用者发送逾期工具提醒",
    ] {
        project
            .reset()
            .append(SRS, &format!("### FR-2: {text}\n"))
            .fires("id-repurposed")
            .at("FR-2");
    }
    let shipping = "### FR-1: Export\n\nVolunteers ship surplus ladders abroad by freight, clearing customs first.\n";
    project.write(SRS, shipping).fires("id-repurposed").at("FR-1");
}

#[test]
fn a_new_citation_of_a_reused_id_is_not_called_an_old_one() {
    let project = Project::with(&[PRD, TRD]);
    project.append(TRD, "  - Validates PRD ACs: AC-004-1\n").edit(PRD, QUEUE, UNRELATED);
    project.fires("id-reused").says("TRD-003-TEST may cite AC-004-1 in its old meaning");
}
