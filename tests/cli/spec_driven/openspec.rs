//! OpenSpec's main specs and deltas.

use super::{committed, items, read_as, states, text};
use crate::harness::Project;

const MAIN: &str = "openspec/specs/loans/spec.md";
const DELTA: &str = "openspec/changes/renewals/specs/loans/spec.md";
const OTHER: &str = "openspec/changes/holidays/specs/loans/spec.md";

const PERIOD: &str = "### Requirement: Loan period\n\nA loan SHALL last a week.\n\n#### Scenario: On time\n\n- **THEN** nothing is owed\n\n";
const FEES: &str = "### Requirement: `late` fees\n\nEach day SHALL cost a coin.\n\n#### Scenario: Overdue\n\n- **THEN** a coin is due\n\n";
const DEPOSIT: &str = "### Requirement: Deposit\n\nA saw SHALL need a pledge.\n\n#### Scenario: Paid\n\n- **THEN** it is lent\n\n";
const LATE: &str = "#### Scenario: Late\n\n- **WHEN** the tool is kept longer\n- **THEN** a reminder is posted\n\n";

fn project() -> Project {
    committed(&[(
        MAIN,
        &format!("# loans\n\n## Purpose\n\nTBD\n\n## Requirements\n\n{PERIOD}{FEES}"),
    )])
}

fn section(operation: &str, body: &str) -> String {
    format!("## {operation} Requirements\n\n{body}")
}

fn renamed(from: &str, to: &str) -> String {
    section(
        "RENAMED",
        &format!("- FROM: `### Requirement: {from}`\n- TO: `### Requirement: {to}`\n\n"),
    )
}

#[test]
fn names_are_read_as_written() {
    let project = project();
    project
        .write(
            DELTA,
            section("ADDED", &DEPOSIT.replace("Requirement: Deposit", "requirement:  续借 ##")),
        )
        .silent();
    assert_eq!(read_as(&project, MAIN), "openspec: Loan period `late` fees");
    assert_eq!(read_as(&project, DELTA), "openspec: 续借");
}

#[test]
fn a_target_must_exist_under_its_exact_name() {
    let project = project();
    let rule = "openspec-target-missing";
    project
        .write(DELTA, section("MODIFIED", &PERIOD.replace("period", "Period")))
        .fires(rule)
        .is("major")
        .says("write \"Loan period\"");
    project.write(DELTA, renamed("Deposit", "Pledge")).fires(rule).at("Deposit").is("major");
    project
        .write(DELTA, section("REMOVED", "- `### Requirement: Deposit`\n"))
        .fires(rule)
        .is("nit");
    project
        .write(DELTA, section("REMOVED", "### Requirement: loan  period\n"))
        .fires(rule)
        .is("major");
    project.write(DELTA, section("MODIFIED", FEES)).commit();
    project.edit(MAIN, FEES, "").fires(rule).at("`late` fees");
}

#[test]
fn a_target_may_be_renamed_added_elsewhere_or_already_applied() {
    let project = project();
    project
        .write(
            DELTA,
            renamed("Loan period", "Loan term")
                + &section("MODIFIED", &PERIOD.replace("period", "term")),
        )
        .silent();
    project.write(DELTA, renamed("Loan term", "Loan period") + &section("ADDED", FEES)).silent();
    project.write(OTHER, section("ADDED", DEPOSIT));
    project.write(DELTA, section("MODIFIED", DEPOSIT)).silent();
}

#[test]
fn a_name_is_taken_once() {
    let project = project();
    project
        .write(DELTA, section("ADDED", &FEES.replace("a coin", "nothing")))
        .fires("id-duplicate")
        .says("with other text");
    project
        .write(DELTA, renamed("`late` fees", "Loan period"))
        .fires("id-duplicate")
        .at("Loan period");
    project.reset().append(MAIN, FEES).fires("id-duplicate").says("merge the two");
}

#[test]
fn a_dropped_scenario_blocks_only_the_change_that_drops_it() {
    let (project, rule) = (project(), "openspec-scenario-dropped");
    project
        .write(DELTA, section("MODIFIED", &PERIOD.replace("On time", "Renewed")))
        .fires(rule)
        .is("major")
        .says("On time");
    project.write(DELTA, section("MODIFIED", PERIOD)).silent().commit();
    project
        .edit(MAIN, FEES, &format!("#### 场景: 逾期\n\n{FEES}"))
        .fires(rule)
        .is("nit")
        .says("逾期");
}

#[test]
fn what_openspec_cannot_see_is_reported() {
    let (project, rule) = (project(), "openspec-structure");
    project.write(DELTA, "## MODIFIED: Requirement: Loan period\n").fires(rule).is("major");
    let outside = format!("## Requirements\n\n{DEPOSIT}");
    project.write(DELTA, &outside).fires(rule).is("major");
    project.write(DELTA, outside + &section("MODIFIED", PERIOD)).fires(rule).is("nit");
    project
        .write(
            DELTA,
            section("MODIFIED", PERIOD) + "## Modified files\n\n```\n## ADDED: Requirement\n```\n",
        )
        .silent();
    project
        .append(MAIN, "## Notes\n\n### Requirement: Deposit\n")
        .fires(rule)
        .at("Deposit")
        .is("major");
}

#[test]
fn two_changes_of_one_requirement_overlap() {
    let project = project();
    project
        .write(DELTA, section("MODIFIED", PERIOD))
        .write(OTHER, section("MODIFIED", FEES))
        .silent();
    for [one, other] in [
        [section("MODIFIED", PERIOD), section("MODIFIED", PERIOD)],
        [section("MODIFIED", PERIOD), section("REMOVED", PERIOD)],
        [section("MODIFIED", PERIOD), renamed("Loan period", "Term")],
        [section("ADDED", DEPOSIT), section("ADDED", DEPOSIT)],
    ] {
        project.write(DELTA, one).write(OTHER, other);
        assert_eq!(project.new_rules(""), ["openspec-overlap"; 2]);
    }
}

#[test]
fn archiving_a_change_raises_nothing() {
    let (project, added) = (project(), DEPOSIT);
    project.write(DELTA, section("ADDED", added) + &section("REMOVED", FEES));
    project
        .write("openspec/changes/renewals/tasks.md", "- [x]1.1 Ask\n- [ ] **1.2** Refund\n")
        .commit();
    assert_eq!(states(&project, "openspec"), ["renewals IN PROGRESS"]);
    project.rename("openspec/changes/renewals", "openspec/changes/archive/2026-03-01-renewals");
    project.edit(MAIN, FEES, added).has_no_new_finding().run("status").says("No change is active");
}

#[test]
fn what_openspec_refuses_in_a_delta_blocks() {
    let (project, added) = (project(), |block: &str| section("ADDED", block));
    let half = section("RENAMED", "- FROM: `### Requirement: Loan period`\n");
    for (delta, says) in [
        (added(&format!("{DEPOSIT}{LATE}{LATE}")), "the scenario \"Late\" twice"),
        (section("MODIFIED", PERIOD) + &section("REMOVED", PERIOD), "both MODIFIED and REMOVED"),
        (renamed("Loan period", "Term") + &section("MODIFIED", PERIOD), "needs the new name"),
        (renamed("Loan period", "Term") + &section("REMOVED", PERIOD), "both RENAMED and REMOVED"),
        (renamed("Loan period", "Deposit") + &added(DEPOSIT), "both ADDED and the new name"),
        (half, "half of a rename"),
        (section("RENAMED", "- TO: `### Requirement: Term`\n"), "half of a rename"),
        (section("REMOVED", &PERIOD.repeat(2)), "REMOVED twice"),
        (renamed("Loan period", "Term") + &renamed("`late` fees", "Term"), "in two renames"),
        (added(&PERIOD.replace("period", "Period")), "only in case"),
        (added(&[DEPOSIT, &DEPOSIT.replace("Deposit", "deposit")].concat()), "only in case"),
        (added(&DEPOSIT.replacen(": ", "：", 1)), "full-width colon"),
        (added("### Requirement: Deposit\n\nIt SHALL be paid.\n"), "no scenario"),
        (added(&DEPOSIT.replace("- **THEN** it is lent", "")), "no scenario"),
        (added(&DEPOSIT.replace("A saw SHALL need a pledge.", "")), "no text"),
        (added("None.\n"), "no requirement"),
    ] {
        project.write(DELTA, &delta).fires("openspec-structure").is("major").says(says);
    }
    let swap = renamed("Loan period", "Term") + &renamed("`late` fees", "Loan period");
    project
        .write(DELTA, swap + &section("MODIFIED", &PERIOD.replace("Loan period", "Term")))
        .silent();
}

#[test]
fn closed_headings_are_read() {
    let closed = section("MODIFIED", PERIOD).replace("Requirements", "Requirements ##");
    project()
        .write(DELTA, closed.replace("period", "period ###").replace("time", "time ####"))
        .silent();
}

#[test]
fn a_delta_in_the_wrong_place_blocks() {
    let (project, delta) = (project(), section("ADDED", DEPOSIT));
    for place in
        ["specs/spec.md", "specs/loans.md", "specs/loans/delta.md", "spec.md", "loans/spec.md"]
    {
        let path = format!("openspec/changes/renewals/{place}");
        project
            .reset()
            .write(&path, &delta)
            .fires("openspec-structure")
            .is("major")
            .says("CAPABILITY");
    }
    project
        .reset()
        .write(DELTA, &delta)
        .write(&DELTA.replace("spec.md", "notes.md"), "Ask first.\n");
    project.write("openspec/changes/renewals/proposal.md", &delta).silent();
}

#[test]
fn a_dropped_scenario_may_be_retitled_or_removed_on_purpose() {
    let (project, with_late) = (project(), format!("{PERIOD}{LATE}"));
    project.edit(MAIN, PERIOD, &with_late).commit();
    project.write(DELTA, section("MODIFIED", &with_late.replace(": Late", ": Kept too long")));
    project
        .fires("openspec-scenario-dropped")
        .says("\"Late\" looks retitled as \"Kept too long\"")
        .says(MAIN);
    project.edit(MAIN, ": Late", ": Kept too long").silent();
}

#[test]
fn a_block_that_would_undo_a_later_edit_is_reported() {
    let project = project();
    project.write(DELTA, section("MODIFIED", &format!("{PERIOD}{LATE}"))).commit();
    project.edit(MAIN, "a coin is due", "a coin is payable").silent().commit();
    project
        .edit(MAIN, "nothing is owed", "nothing is owed to the shed")
        .fires("openspec-base-moved")
        .at("Loan period");
    project.commit().run("check").exits(0).says("openspec-base-moved");
    project
        .edit(DELTA, "nothing is owed", "nothing is owed to the shed")
        .run("check")
        .says("no findings");
}

#[test]
fn an_archived_delta_must_show_in_the_main_spec() {
    let (project, archived) = (project(), DELTA.replace("renewals", "archive/2026-03-01-renewals"));
    for delta in [
        section("ADDED", DEPOSIT),
        section("MODIFIED", &format!("{PERIOD}{LATE}")),
        section("REMOVED", PERIOD),
        renamed("Loan period", "Term"),
    ] {
        project.write(&archived, delta).fires("openspec-not-applied").is("nit").says(MAIN);
    }
    project
        .commit()
        .rename(&archived, &archived.replace("03-01", "03-02"))
        .stage()
        .has_no_new_finding();
    project.reset().write(&archived.replace("renewals", "first"), section("ADDED", DEPOSIT));
    project
        .write(&archived.replace("renewals", "second"), section("REMOVED", DEPOSIT))
        .has_no_new_finding();
}

fn diff(project: &Project) -> Vec<String> {
    let report = project.json("diff");
    items(&report["changes"])
        .map(|own| format!("{} {}", text(&own["change"]), text(&own["id"])))
        .collect()
}

#[test]
fn a_proposal_shows_what_it_would_do() {
    let project = project();
    let longer = section("MODIFIED", &PERIOD.replace("a week", "three weeks"));
    project.write(DELTA, longer + &section("REMOVED", FEES) + &section("ADDED", DEPOSIT));
    assert_eq!(diff(&project), ["changed Loan period", "added Deposit", "removed `late` fees"]);
    project
        .run("diff")
        .says(&format!("proposes, for {MAIN}"))
        .says("[-a week")
        .says("{+three weeks");
    project.git("checkout -qb renewals");
    project.commit().run("ci --dry-run").says("(proposed)").says("three weeks");
    project.edit(DELTA, "a pledge", "a signed pledge");
    assert_eq!(diff(&project), ["added Deposit"]);
    assert_eq!(diff(project.write(DELTA, renamed("Loan period", "Term"))), ["moved Term"]);
}

#[test]
fn an_erased_scenario_is_shown_as_removed() {
    let project = project();
    project.edit(MAIN, PERIOD, &format!("{PERIOD}{LATE}")).commit();
    assert_eq!(diff(project.edit(MAIN, LATE, "")), ["removed Loan period / Scenario: Late"]);
    assert_eq!(diff(project.reset().edit(MAIN, ": Late", ": Tardy")), ["reworded Loan period"]);
}

#[test]
fn deleting_a_requirement_strands_its_test() {
    let project = project();
    project
        .write(
            "tests/test_loans.py",
            "def test_week():\n    # Requirement: Loan period\n    assert due()\n",
        )
        .commit();
    project.edit(MAIN, FEES, "").silent();
    project.reset().edit(MAIN, PERIOD, "").fires("id-dangling").at("Loan period");
}

#[test]
fn status_takes_a_change_by_its_name() {
    let project = project();
    project.write(DELTA, section("ADDED", DEPOSIT)).write(OTHER, renamed("Loan period", "Term"));
    project.write("openspec/changes/renewals/tasks.md", "- [x] 1.1 Ask\n- [ ] 1.2 Refund\n");
    for name in ["renewals", "renew", "openspec/changes/renewals"] {
        let shown = project.run(&format!("status {name}")).exits(0).says("Deposit").says("Refund");
        assert!(!shown.stdout.contains("holidays"), "{}", shown.stdout);
    }
    project.run("status holi").exits(0).says("Loan period → Term");
}

#[test]
fn a_test_may_cite_a_scenario_for_its_requirement() {
    let project = project();
    let tests = "# Scenario: Late\ndef test_reminder():\n    assert f()\n\n\
        # Scenario: Twin\ndef test_twin():\n    assert f()\n\n\
        # Requirement: `late` fees, Scenario: Twin\ndef test_coin():\n    assert f()\n";
    let twin = LATE.replace("Late", "Twin");
    project.edit(MAIN, PERIOD, &format!("{PERIOD}{LATE}{twin}")).append(MAIN, &twin);
    let status = project.write("tests/test_loans.py", tests).commit().json("status");
    let linked = items(&status["matrix"]).flat_map(|row| items(&row["tests"]));
    let linked: Vec<_> = linked.map(|test| text(&test["name"])).collect();
    assert_eq!(linked, ["test_reminder", "test_coin"]);

    let shown = project.json("show Late");
    let scenarios = items(&shown["definitions"][0]["scenarios"]);
    assert_eq!(scenarios.map(|own| items(&own["tests"]).count()).collect::<Vec<_>>(), [0, 1, 0]);
    project.run("show Late").says("Scenario: On time\n  THEN nothing is owed\n  No test cites it");

    project.edit(MAIN, ": Loan period", ": Term").silent().reset();
    let rules = project.edit(MAIN, ": Late", ": Tardy").new_rules("");
    assert!(rules.contains(&"id-unresolved".into()), "{rules:?}");
    let whole = format!("{PERIOD}{LATE}{twin}");
    project.reset().edit(MAIN, &whole, "").fires("id-dangling").at("Late");
}

#[test]
fn a_delta_names_each_requirement_once_and_needs_a_main_spec_to_modify() {
    let project = project();
    project.write(DELTA, section("ADDED", &DEPOSIT.repeat(2))).fires("id-duplicate");
    project.reset().write(&DELTA.replace("loans", "keys"), section("MODIFIED", PERIOD));
    project.fires("openspec-target-missing").says("has no main spec");
}
