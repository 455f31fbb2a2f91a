//! GSD's `.planning/` folder, from its first roadmap to its second milestone.

use super::{committed, items, read_as, states, text};
use crate::harness::Project;

const REQUIREMENTS: &str = ".planning/REQUIREMENTS.md";
const ARCHIVE: &str = ".planning/milestones/v1.0-REQUIREMENTS.md";
const ROADMAP: &str = ".planning/ROADMAP.md";
const PLAN: &str = ".planning/phases/02-hives/02-01-PLAN.md";
const SUMMARY: &str = ".planning/phases/02-hives/02-01-SUMMARY.md";
const VALIDATION: &str = ".planning/phases/02-hives/02-VALIDATION.md";

const LISTED: &str = "# Requirements: Apiary\n\n## v1 Requirements\n\n\
    - [x] **HIVE-01**: A keeper can register a hive with its location\n\
    - [ ] **HIVE-02**: Each inspection records whether the queen was seen\n\
    - [ ] **HIVE-03**: Honey yields are totalled per season\n\
    - [ ] **TLS-07**: Uploads travel over an encrypted connection\n\n\
    ## v2 Requirements\n\n- **SALE-01**: Jars can be sold from a market stall\n";

fn project() -> Project {
    committed(&[
        (REQUIREMENTS, LISTED),
        (
            ROADMAP,
            "# Roadmap\n\n### Phase 2: Hives\n**Goal**: Track\n**Requirements**: HIVE-01, HIVE-02\n",
        ),
        (
            PLAN,
            "---\nphase: 02\nrequirements:\n  - HIVE-02\n  - HIVE-03\ntruth: \"a\" b: [\n---\n\nBuild it.\n",
        ),
    ])
}

fn claimed(project: &Project) -> String {
    let status = project.json("status");
    let rows = items(&status["matrix"]).filter(|row| row["proof"] == "claimed");
    rows.map(|row| text(&row["id"])).collect::<Vec<_>>().join(" ")
}

fn finish_milestone(project: &Project) {
    project
        .write(ARCHIVE, format!("# Requirements Archive: v1.0\n\n{}", project.read(REQUIREMENTS)));
    project.rename(".planning/phases", ".planning/milestones/v1.0-phases").silent().commit();
    project.remove(REQUIREMENTS).silent().commit();
}

#[test]
fn its_files_are_read_and_a_later_version_is_deferred() {
    let project = project();
    project.run("check").says("no findings");
    assert_eq!(read_as(&project, REQUIREMENTS), "gsd: HIVE-01 HIVE-02 HIVE-03 TLS-07 SALE-01");
    assert_eq!(read_as(&project, PLAN), "gsd:");
    let expected = ["HIVE-01 CLAIMED", "HIVE-02 PENDING", "HIVE-03 PENDING", "TLS-07 NOT PLANNED"];
    assert_eq!(states(&project, "gsd"), expected);
    let status = project.json("status");
    let deferred = items(&status["matrix"]).filter(|row| row["deferred"] == true);
    assert_eq!(deferred.map(|row| text(&row["id"])).collect::<Vec<_>>(), ["SALE-01"]);
}

#[test]
fn a_later_version_s_item_is_read_as_the_only_one_of_its_family() {
    let project = project();
    project
        .edit(REQUIREMENTS, "**SALE-01**", "**SALE-02**")
        .append(REQUIREMENTS, "- Labels follow ISO-8601\n");
    assert_eq!(read_as(&project, REQUIREMENTS), "gsd: HIVE-01 HIVE-02 HIVE-03 TLS-07 SALE-02");
}

#[test]
fn a_list_that_names_nothing_blocks_and_prose_does_not() {
    let project = project();
    project.edit(ROADMAP, "HIVE-02", "HIVE-09").fires("id-dangling").at("HIVE-09").says("Phase 2");
    project.reset().edit(PLAN, "HIVE-03", "HIVE-30").fires("id-dangling").at("HIVE-30");
    project
        .reset()
        .write(SUMMARY, "---\nrequirements-completed: [HIVE-08]\n---\n")
        .fires("id-dangling");
    project.reset().append(PLAN, "Perhaps HIVE-09 one day.\n");
    project.edit(ROADMAP, "HIVE-02", "HIVE-02 (once HIVE-09)");
    project.write(".planning/quick/typo/PLAN.md", "---\nrequirements: [QUICK-01]\n---\n").silent();
}

#[test]
fn ticks_summaries_and_green_rows_are_claims() {
    let project = project();
    project.write(
        VALIDATION,
        "| Task | Requirement | Status |\n|-|-|-|\n| 1 | TLS-07 | ⬜ pending |\n",
    );
    assert_eq!(claimed(&project), "HIVE-01");
    project.write(SUMMARY, "---\nrequirements_completed: [HIVE-02]  # not HIVE-03\n---\n");
    project.edit(VALIDATION, "⬜ pending", "✅ green");
    assert_eq!(claimed(&project), "HIVE-01 HIVE-02 TLS-07");
    project.edit(VALIDATION, "✅ green", "Verified");
    assert_eq!(claimed(&project), "HIVE-01 HIVE-02 TLS-07");
    project.edit(VALIDATION, "Verified", "✅ 12 tests");
    assert_eq!(claimed(&project), "HIVE-01 HIVE-02 TLS-07");
    project.edit(VALIDATION, "12 tests", "flaky");
    assert_eq!(claimed(&project), "HIVE-01 HIVE-02");
    project.edit(VALIDATION, "flaky", "failed");
    assert_eq!(claimed(&project), "HIVE-01 HIVE-02");
}

#[test]
fn only_unfinished_work_is_left_behind_by_a_removal() {
    let project = project();
    project.delete_line(REQUIREMENTS, "HIVE-03").fires("id-dangling").at("HIVE-03");
    project.reset().write(SUMMARY, "---\nrequirements-completed: [HIVE-03]\n---\nDid HIVE-03.\n");
    project.write(".planning/phases/02-hives/02-RESEARCH.md", "HIVE-03 needs scales.\n").commit();
    project.delete_line(REQUIREMENTS, "HIVE-03").silent().commit();
    project.run("check").says("no findings");
}

#[test]
fn a_renamed_id_is_followed_into_front_matter() {
    let project = project();
    project.run(&format!("rename {REQUIREMENTS} HIVE-02 HIVE-04")).exits(0);
    assert!(
        project.read(PLAN).contains("- HIVE-04\n") && project.read(ROADMAP).contains("HIVE-04")
    );
}

#[test]
fn milestones_are_one_scope() {
    let project = project();
    finish_milestone(&project);
    project.run(&format!("next-id {ARCHIVE} HIVE")).says("HIVE-04");
    let next = "# Requirements\n\n## v2.0 Requirements\n\n\
        - [ ] **SALE-01**: Jars can be sold from a market stall\n\
        - [ ] **HIVE-04**: Mite counts trigger a treatment reminder\n";
    project.write(REQUIREMENTS, next).silent();
    assert_eq!(claimed(&project), "HIVE-01");
    project.edit(REQUIREMENTS, "HIVE-04", "HIVE-01").fires("id-reused").at("HIVE-01");
}

#[test]
fn archiving_does_not_raise_an_old_fault_again() {
    let project = project();
    project.edit(REQUIREMENTS, "HIVE-03", "HIVE-02").delete_line(PLAN, "HIVE-03").commit();
    finish_milestone(&project);
}

#[test]
fn an_id_that_only_history_has_is_not_given_out_again() {
    let project = project();
    project.delete_line(REQUIREMENTS, "TLS-07").commit().append(PLAN, "More.\n").commit();
    project.run(&format!("next-id {REQUIREMENTS} TLS")).says("TLS-08");
    let reused = "- [ ] **TLS-07**: Expired certificates raise an alarm\n\n## v2";
    project.edit(REQUIREMENTS, "\n## v2", reused).fires("id-reused");
}

#[test]
fn each_workstream_has_its_own_ids() {
    let project = project();
    let shop = ".planning/workstreams/shop";
    project.write(&format!("{shop}/REQUIREMENTS.md"), "- [ ] **HIVE-09**: Sell starter colonies\n");
    project.write(&format!("{shop}/ROADMAP.md"), "**Requirements:** HIVE-09\n").silent();
    project.edit(&format!("{shop}/ROADMAP.md"), "09", "01").fires("id-dangling");
}

#[test]
fn a_waiver_from_before_it_was_a_format_still_holds() {
    let project = project();
    project.edit(
        REQUIREMENTS,
        "Honey yields are totalled per season",
        "Visitors book guided tours online",
    );
    project.fires("id-reused");
    let waiver = format!(
        "{{rule: id-reused, path: {REQUIREMENTS}, ids: [HIVE-03], wording: 8dbe27a1ff571f37, reason: x}}"
    );
    project.write(".reqgate.yaml", format!("waivers:\n  - {waiver}\n")).silent();
}

#[test]
fn archiving_keeps_the_tests_that_a_phase_names() {
    let (project, table) = (project(), "| Requirement | Test |\n|-|-|\n| HIVE-01 | test_adds |\n");
    project.write("tests/test_hives.py", "def test_adds():\n    assert add()\n");
    finish_milestone(project.write(".planning/phases/02-hives/02-VERIFICATION.md", table).commit());
    assert_eq!(project.json("status")["matrix"][0]["proof"], "cited");
}

#[test]
fn one_summary_finishes_all_the_plans_of_its_phase() {
    let project = project();
    project.run("status --all").says("no summary yet");
    project.write(".planning/phases/02-hives/02-SUMMARY.md", "# Done\n");
    assert!(!project.run("status --all").stdout.contains("no summary yet"));
}

#[test]
fn a_pending_row_claims_no_test_though_its_file_exists() {
    let project = project();
    let table = "| Requirement | Command | File Exists | Status |\n|-|-|-|-|\n\
                 | HIVE-02 | `pytest tests/test_a.py::test_sees_queen` | ✅ | ⬜ pending |\n";
    project.write("tests/test_a.py", "def test_a(): f()\n").write(VALIDATION, table).silent();
}

#[test]
fn audit_leaves_a_finished_milestone_alone_when_its_id_is_reused() {
    let project = project();
    finish_milestone(&project);
    let reused = "# Requirements\n\n- [ ] **HIVE-02**: An admin can ban an account\n";
    project.remove(ROADMAP).write(REQUIREMENTS, reused).commit().run("audit").exits(0);
}
